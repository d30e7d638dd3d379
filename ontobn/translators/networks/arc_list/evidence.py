"""The statements behind an arc, from the arc's rows in a sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ontobn.extraction.years import earliest_year
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.reasoning.structure import Arc, KnownEvidence, Support, Term
from ontobn.translators.tables.sheets.hub_values import level_in, year_in


class ArcRow(NamedTuple):
    cells: Mapping[str, str]
    citations: tuple[str, ...]


def evidence_of(arc: Arc, ends: tuple[Term, Term], rows: Sequence[ArcRow], scale: Scale) -> KnownEvidence:
    """The strongest path, and the statements between the arc's own ends.

    A row is one of the latter, unless it names another statement, as `to_arc_csv` does.
    """
    steps = [_statement(row, ends, scale) for row in rows]
    if len(rows) == 1 and not (arc.lag or rows[0].cells["statement_cause"]):  # Most arcs are like this.
        return (
            KnownEvidence(tuple(steps), tuple(steps))
            if steps[0].citations or steps[0].year
            else KnownEvidence()
        )
    direct = [
        replace(step, lag=arc.lag)
        for step in steps
        if (step.cause.label, step.effect.label) == (ends[0].label, ends[1].label)
    ]
    if any(row.cells["statement_cause"] for row in rows):
        strongest = [
            step
            for step, row in zip(steps, rows, strict=True)
            if row.cells["on_strongest_path"].lower() == "true"
        ]
    elif any(step.citations or step.year for step in steps):
        strongest = [step for step in steps if step.level == (arc.level or scale.strength(1))]
    else:
        return KnownEvidence()
    path = list(_chained(_gathered(strongest), ends[0]))
    path[:1] = [replace(step, lag=arc.lag) for step in path[:1]]
    indirect = [
        step for step in path if (step.cause.label, step.effect.label) != (ends[0].label, ends[1].label)
    ]
    return KnownEvidence(tuple(path), tuple(dict.fromkeys([*direct, *indirect])))


def _statement(row: ArcRow, ends: tuple[Term, Term], scale: Scale) -> Support:
    cells, citations = row
    if cells["statement_cause"]:
        ends = (
            Term(cells["statement_cause_iri"], cells["statement_cause"]),
            Term(cells["statement_effect_iri"], cells["statement_effect"]),
        )
    level = level_in(cells["statement_level"] or cells["level"]) or scale.strength(1)
    return Support(*ends, *ends, level, citations, year_in(cells["year"]) or earliest_year(citations))


def _gathered(steps: Sequence[Support]) -> list[Support]:
    """One step for each link, with all its citations."""
    alike = grouped((replace(step, citations=(), year=None), step) for step in steps)
    return [
        replace(
            bare,
            citations=tuple(sorted({text for step in same for text in step.citations})),
            year=min((step.year for step in same if step.year), default=None),
        )
        for bare, same in alike.items()
    ]


def _chained(steps: list[Support], start: Term) -> Iterator[Support]:
    """From cause to effect. Where the names do not meet, as with an inherited statement, in the order of the rows."""
    while steps:
        step = next((one for one in steps if one.cause.label == start.label), steps[0])
        steps.remove(step)
        start = step.effect
        yield step
