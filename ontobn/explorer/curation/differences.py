"""The differences between two hubs or networks, as rows of plain text."""

from collections.abc import Iterator, Sequence

from ontobn.api.curation import Diff
from ontobn.ontology.listing import joined_names
from ontobn.reasoning.structure import ArcSign, Support
from ontobn.reasoning.wording import sign_in_words, support_lines
from ontobn.translators.reports.diffs import statement_in_words

Row = dict[str, str]
_MOST_STEPS = 3
_SIGNS = {"added": "+ Added", "removed": "− Removed", "changed": "~ Changed"}


def arc_rows(diff: Diff) -> Iterator[Row]:
    """Each arc that came, went or changed level or sign, with the statements that made it so."""
    for arc in diff.arcs or ():
        if arc.kind != "same":
            before, after = _arc(arc.old_level, arc.old_sign), _arc(arc.new_level, arc.new_sign)
            why = [*_steps("New", arc.added), *_steps("Gone", arc.removed), *_steps("Rerouted", arc.rerouted)]
            what = f"{arc.cause.label} → {arc.effect.label}"
            if arc.lag:
                what += ", one step later"
            yield _row(arc.kind, what, before, after) | {"why": "\n".join(why)}


def hub_rows(diff: Diff) -> Iterator[Row]:
    """Each link and concept that came, went or changed."""
    for link in diff.hub.links:
        before, after = ("\n".join(map(statement_in_words, side)) for side in (link.removed, link.added))
        yield _row(link.kind, f"{link.cause.label} → {link.effect.label}", before, after)
    yield from (_row("added", term.label, "", "A concept") for term in diff.hub.added_concepts)
    yield from (_row("removed", term.label, "A concept", "") for term in diff.hub.removed_concepts)
    for concept, field, *sides in diff.hub.changed_concepts:
        before, after = (
            joined_names(side, "; ") if isinstance(side, tuple) else side or "" for side in sides
        )
        yield _row("changed", f"{concept.label}: {field.replace('_', ' ')}", before, after)


def _arc(level: int | None, sign: ArcSign | None) -> str:
    if not level:
        return ""
    return f"Level {level}, {sign_in_words(sign)}" if sign else f"Level {level}"


def _row(kind: str, what: str, before: str, after: str) -> Row:
    return {"change": _SIGNS[kind], "what": what, "before": before or "—", "after": after or "—"}


def _steps(why: str, steps: Sequence[Support]) -> Iterator[str]:
    for head, *citations in map(support_lines, steps[:_MOST_STEPS]):
        yield from (f"{why}: {head.replace(' -> ', ' → ')}", *citations)
    if len(steps) > _MOST_STEPS:
        yield f"and {len(steps) - _MOST_STEPS:,} more, in the JSON file"
