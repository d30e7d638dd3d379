"""What a curator's decisions ask of a hub, and what becomes of each row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.years import earliest_year
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Statement
from ontobn.ontology.rejections import Rejection, rejections_of
from ontobn.reasoning.checks.findings import own_concepts
from ontobn.reasoning.checks.loops import described, new_cycles
from ontobn.reasoning.editing.adding import fault_of_values
from ontobn.reasoning.references import pmids_in
from ontobn.reasoning.review.resolving import ROWS_SHOWN, ReviewError, resolved
from ontobn.reasoning.review.sources import citation_and_reference, sought_keys, stored_keys
from ontobn.reasoning.review.standing import Knowledge
from ontobn.reasoning.review.suggestions import Outcome, Suggestion
from ontobn.reasoning.structure import Term

_COMPARED = ("level", "sign", "probability", "count")


class Decided(NamedTuple):
    """The `statements` to add with their rows, the `rejections` to keep, those `withdrawn`, and rows by outcome."""

    statements: Mapping[Statement, int]
    rejections: Sequence[Rejection]
    withdrawn: Sequence[Rejection]
    outcomes: Mapping[Outcome, Sequence[int]]


def decided(graph: DependencyGraph, suggestions: Sequence[Suggestion]) -> Decided:
    """Those that have no `row` are numbered from 1. One error names all rows that cannot be followed."""
    numbered = {one.row or place: one for place, one in enumerate(suggestions, 1)}
    answered = [one._replace(row=row) for row, one in numbered.items() if one.accept is not None]
    found, faults = resolved(graph, answered)
    rows = {one.row: one for one in found if one.row and one.row not in faults}
    papers = _papers_of(found)
    if faults := faults | _faults(rows, papers):
        raise ReviewError(faults)
    tally = _Tally(graph, Knowledge(graph, found), papers)
    for row, one in sorted(rows.items(), key=lambda pair: not pair[1].accept):
        tally.outcomes[row] = tally.accept(row, one) if one.accept else tally.reject(one.source, one.link)
    # What a curator has reversed or retyped is not to be offered again either, unless it still has an open row.
    originals, _ = resolved(graph, [one for one in bearing_rows(suggestions) if one.accept is None])
    still_open = {(one.link, one.citation) for one in originals}
    for one in found:
        if one.first_link and (one.first_link, one.citation) not in still_open:
            tally.reject(one.source, one.first_link)
    outcomes = grouped((tally.outcomes.get(row, "undecided"), row) for row in numbered)
    return Decided(tally.statements, tally.rejections, list(tally.withdrawn), outcomes)


def bearing_rows(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """The decided ones, and any others that these may be copies of."""
    answered = {(one.first_link or one.link, one.citation) for one in suggestions if one.accept is not None}
    return [one for one in suggestions if (one.first_link or one.link, one.citation) in answered]


def refuse_cycles(
    before: DependencyGraph, after: DependencyGraph, statements: Mapping[Statement, int]
) -> None:
    """Name the row of each new statement that lies on a cycle."""
    faults: dict[int, str] = {}
    in_order = sorted(statements, key=statements.__getitem__)
    for one, loop in new_cycles(before, after, [(one, getattr(one, one.stated_on)) for one in in_order]):
        shown = f": {described(loop())}" if len(faults) < ROWS_SHOWN else "."
        faults[statements[one]] = (
            f"it would close a cycle, unless it is reversed, rejected or given lag 1{shown}"
        )
    if faults:
        raise ReviewError(faults)


def with_decisions(graph: DependencyGraph, decisions: Decided) -> DependencyGraph:
    """For a hub that has no document to edit."""
    concepts = dict(graph.concepts)
    withdrawn = set(decisions.withdrawn)
    new = grouped((one.effect, one) for one in decisions.rejections)
    for iri in {*new, *(one.effect for one in withdrawn)}:
        kept = {*rejections_of(concepts[iri]), *new.get(iri, ())} - withdrawn
        concepts[iri] = concepts[iri]._replace(rejected=tuple(sorted(one.text for one in kept)))
    statements = tuple(sorted([*graph.statements, *decisions.statements], key=statement_order))
    return replace(graph, concepts=concepts, statements=statements)


def rejected_suggestions(graph: DependencyGraph) -> list[Suggestion]:
    """All that a hub remembers, but for links that it has since come to state, or whose cause it no longer has."""
    concepts = graph.concepts
    effects = (concepts[iri] for iri in own_concepts(graph) if iri in concepts)
    found = [
        Suggestion(
            Term(*concepts[cause][:2]),
            Term(*concepts[effect][:2]),
            citation,
            None,
            "",
            reference=reference,
            accept=False,
        )
        for cause, effect, source in chain.from_iterable(map(rejections_of, effects))
        if cause in concepts
        for citation, reference in [citation_and_reference(source)]
    ]
    knowledge = Knowledge(graph, found)
    return [
        knowledge.with_standing(one) for one in found if not knowledge.statements_from(one.source, one.link)
    ]


@dataclass
class _Tally:
    """All rows with a yes must come first."""

    graph: DependencyGraph
    knowledge: Knowledge
    papers: Mapping[str, int]
    statements: dict[Statement, int] = field(default_factory=dict)
    rejections: list[Rejection] = field(default_factory=list)
    withdrawn: dict[Rejection, None] = field(default_factory=dict)
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    _settled: set[object] = field(default_factory=set)

    def accept(self, row: int, one: Suggestion) -> Outcome:
        self._settled.add((one.link, self.papers[one.source]))
        self.withdrawn |= dict.fromkeys(self.knowledge.rejections_from(one.source, one.link))
        if held := [
            old for old in self.knowledge.statements_from(one.source, one.link) if old.lag == one.lag
        ]:
            is_same = any(
                all(getattr(one, key) in (None, getattr(old, key)) for key in _COMPARED) for old in held
            )
            return "already there" if is_same else "differs"
        if _claim(one, self.papers) in self._settled:
            return "repeated"
        self._settled.add(_claim(one, self.papers))
        self.statements[_statement(one, self.graph)] = row
        return "added"

    def reject(self, source: str, link: tuple[str, str]) -> Outcome:
        if (key := (link, self.papers[source])) in self._settled:
            return "repeated"
        self._settled.add(key)
        if self.knowledge.statements_from(source, link):
            return "still stated"
        if self.knowledge.rejections_from(source, link):
            return "rejected before"
        self.rejections.append(Rejection(*link, _one_line(source)))
        return "rejected"


def _papers_of(suggestions: Iterable[Suggestion]) -> dict[str, int]:
    """A number for each source, which those that name one paper share."""
    papers: dict[str, int] = {}
    filed: dict[str, int] = {}
    # Those with a PMID come first, so that a DOI that two of them share does not join them.
    for source in sorted(
        {one.source for one in suggestions}, key=lambda one: (not pmids_in(one), -len(one), one)
    ):
        papers[source] = min((filed[key] for key in sought_keys(source) if key in filed), default=len(papers))
        filed.update(dict.fromkeys(stored_keys(source), papers[source]))
    return papers


def _claim(one: Suggestion, papers: Mapping[str, int]) -> tuple[object, ...]:
    return one.link, papers[one.source], one.sign, one.lag


def _faults(rows: Mapping[int, Suggestion], papers: Mapping[str, int]) -> dict[int, str]:
    faults = {}
    first: dict[object, int] = {}
    for row, one in rows.items():
        earlier = first.setdefault(_claim(one, papers), row)
        if (one.accept, one.accept and one.level) != (
            rows[earlier].accept,
            one.accept and rows[earlier].level,
        ):
            faults[row] = (
                f"row {earlier} has the same link and source, and another decision or level. Keep one."
            )
        elif one.accept and one.cause == one.effect and not one.lag:
            faults[row] = f"'{one.cause.label}' can cause itself only one step later, with lag 1."
        elif fault := fault_of_values(
            one.level, one.year, one.lag, one.stated_on, one.sign, one.probability, one.count
        ):
            faults[row] = fault
    return faults


def _statement(one: Suggestion, graph: DependencyGraph) -> Statement:
    cited = _filled([one.citation])
    texts = {"sentence": _one_line(one.sentence), "reference": _one_line(one.reference)}
    remarks = [f"{heading}: {text}" for heading, text in texts.items() if text and text not in cited]
    return Statement(
        *one.link,
        level=one.level or graph.scale.strength(1),
        citations=cited,
        year=one.year or earliest_year(cited),
        lag=one.lag,
        stated_on=one.stated_on,
        remarks=_filled([*remarks, *one.remarks]),
        sign=one.sign,
        probability=one.probability,
        count=one.count,
    )


def _filled(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(_one_line, texts)) - {""}))


def _one_line(text: str) -> str:
    """Exports hold control characters, which XML cannot."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(text.split())
