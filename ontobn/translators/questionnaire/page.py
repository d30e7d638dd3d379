"""The questionnaire as a page to print: each question beside its own scale, as in Figure 4 of Charitos and others."""

from collections.abc import Sequence
from html import escape

from ontobn.probability.elicitation.scale import SCALE
from ontobn.reasoning.wording import counted
from ontobn.translators.questionnaire.wording import HOW_TO_ANSWER, Clause, Question, Section

_STYLE = """
@page { margin: 13mm 16mm; @bottom-right { content: counter(page) " / " counter(pages); font: 9pt sans-serif } }
body { font: 11pt/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 178mm;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 20pt; line-height: 1.2; margin: 0 0 .3em }
h2 { font-size: 13pt; color: #1f4e79; margin: 1.2em 0 .3em }
p, ul { margin: .4em 0 } ul { padding-left: 1.3em }
a { color: inherit; text-decoration: none }
small, .remark, th { color: #566070 }
table { border-collapse: collapse; width: 100%; margin: 1.2em 0; font-size: 10pt }
th, td { text-align: left; padding: .15em 0; border-bottom: 1px solid #dde2e8 }
tr > :last-child { text-align: right; white-space: nowrap }
tr, .whole { break-inside: avoid }
article { display: flex; gap: 8mm; border-top: 1px solid #aab3bf; padding: 3mm 0 }
article > div { flex: 1; display: flex; flex-direction: column; min-width: 0 }
.ask { font-size: 1.08em } .blanks + ul { margin-top: 1.2em }
.blanks { display: flex; gap: 2mm; margin-top: auto; padding-top: 6mm; font-size: 9pt; color: #566070 }
.blanks span { flex: 1; border-bottom: 1px solid #aab3bf } .blanks span + span { flex: 2.5 }
svg { flex: none; width: 50mm; height: 50mm; font-size: 12px; fill: #1c2430 }
svg path { stroke: #1c2430; fill: none }
@media print { body { margin: 0; padding: 0; max-width: none; font-size: 10pt; line-height: 1.35 }
  svg { width: 46mm; height: 46mm } }
@media screen and (max-width: 520px) { article { flex-direction: column; gap: 3mm } }
"""


def to_page(name: str, sections: Sequence[Section], notes: Sequence[str]) -> str:
    total = counted(sum(len(section.questions) for section in sections), "question")
    title = escape("How likely is it?" + ("" if name == "network" else f" Questions on {name}"))
    advice = (
        "You may mark a scale anywhere along its line.",
        *HOW_TO_ANSWER,
        *notes,
    )
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            f"<h1>{title}</h1>\n<p>{total}. Give your own judgement, from knowledge and experience.</p>",
            '<p class="blanks"><span>Date</span><span>Name</span></p>',
            f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in advice)}</ul>",
            "<table>\n<tr><th>About</th><th>Questions</th></tr>",
            *(
                f'<tr><td><a href="#s{place}">{escape(section.title)}</a></td><td>{_span(section)}</td></tr>'
                for place, section in enumerate(sections)
            ),
            "</table>",
            *(_section(place, section) for place, section in enumerate(sections)),
            "</body>\n</html>\n",
        ]
    )


def _span(section: Section) -> str:
    ends = (*section.questions[:1], *section.questions[1:][-1:])
    return "–".join(str(question.number) for question in ends) or "none"


def _section(place: int, section: Section) -> str:
    """The heading shares a block with the first question, so that it never ends a page."""
    head = f'<h2 id="s{place}">{escape(section.title)}</h2>'
    if section.remark:
        head += f'<p class="remark">{escape(section.remark)}</p>'
    first, *rest = [_question(question, section.title) for question in section.questions] or [""]
    return "\n".join(f'<div class="whole">{block}</div>' for block in (head + first, *rest))


def _question(question: Question, title: str) -> str:
    conditions = "".join(f"<li>{_clause(clause)}</li>" for clause in question.conditions)
    return (
        f"<article><div><small><b>{question.number}</b> · {escape(title)}</small>"
        f"<p>{escape(question.lead)}</p>{conditions and f'<ul>{conditions}</ul>'}"
        f'<p class="ask">{_clause(question.ask)}</p>'
        f'<p class="blanks"><span>Answer</span><span>Comment</span></p></div>{_SCALE}</article>'
    )


def _clause(clause: Clause) -> str:
    """An absence is not stressed, so that the one cause among many stands out."""
    state = clause.state if clause.state == "absent" else f"<b>{escape(clause.state)}</b>"
    return f"{escape(clause.before)}{state}{escape(clause.after)}"


def _anchor(word: str, mark: int) -> str:
    y = 180 - 1.7 * mark
    return (
        f'<path d="M138 {y:g}h10"/><text x="132" y="{y + 4:g}" text-anchor="end">{word}</text>'
        f'<text x="154" y="{y + 4:g}">{mark}%</text>'
    )


_SCALE = (
    '<svg viewBox="0 0 190 190" role="img" aria-label="A scale from 0 to 100%"><path d="M143 10v170"/>'
    f"{''.join(_anchor(anchor.word, anchor.mark) for anchor in SCALE)}</svg>"
)
