"""The audit of a network against data, in words and in cells."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ontobn.probability.structure.added import REFUSALS
from ontobn.probability.structure.findings import DataAudit, DataFinding, Verdict
from ontobn.reasoning.wording import counted, listed

COLUMNS = ("data", "bits", "p", "q", "rows", "direction", "given")
_SHOWN, _NODES_SHOWN = 40, 5
_TITLES: dict[Verdict, str] = {
    "missing": "Shown by the data, but missing from the network",
    "not needed": "Not needed: the data rule out more than a small dependence",
    "undecided": "Undecided",
    "supported": "Supported by the data",
}
_DOUBTS = {
    "latent": "no values for {}",
    "confounded": "a hidden or latent cause could explain the dependence",
    "determined": "{} does not vary, given the effect's other parents",
    "few rows": "too few rows to tell",
    "slight": "a dependence shows, but among so many tests it may be chance",
    "blanks": "not in the network; the dependence may come of which rows lack {}",
}
_DIRECTIONS = {
    "favoured": "fits better this way if all other arcs are right, which does not show the cause",
    "either": "the data cannot tell the direction",
    "forced": "the other direction would close a cycle",
    "unsettled": "the other direction was not tried",
}


def note_on(arc: DataFinding) -> str:
    parts = []
    if arc.doubt:
        parts.append(_DOUBTS[arc.doubt].format(listed(arc.about)))
    if arc.refused:
        parts.append(REFUSALS[arc.refused])
    if arc.direction:
        parts.append(_DIRECTIONS[arc.direction])
    if arc.rivals:
        parts.append(f"{listed([' -> '.join(rival) for rival in arc.rivals], 3)} would do about as well")
    if arc.sparse:
        parts.append(f"too few rows have {listed(arc.sparse)} to allow for that")
    return "; ".join(parts)


def by_verdict(audit: DataAudit) -> list[DataFinding]:
    """What needs attention comes first."""
    return sorted(audit.arcs, key=lambda arc: list(_TITLES).index(arc.verdict))


def cells(arc: DataFinding) -> dict[str, Any]:
    numbers = (None if number is None else float(f"{number:.3g}") for number in (arc.bits, arc.p, arc.q))
    return dict(zip(COLUMNS, (arc.verdict, *numbers, arc.rows, arc.direction, list(arc.given)), strict=True))


def overview(audit: DataAudit) -> dict[str, Any]:
    names = "source", "rows", "filtered", "tests", "untested", "latent", "hidden_causes", "notes"
    return {name: getattr(audit, name) for name in names}


def headline(audit: DataAudit) -> str:
    counts = Counter(arc.verdict for arc in audit.arcs)
    filtered = f" ({audit.filtered:,} more filtered out)" if audit.filtered else ""
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _TITLES)
    return f"{counted(audit.rows, 'row')} of {audit.source}{filtered}. Arcs: {tally}"


def coverage(audit: DataAudit) -> Iterator[str]:
    """What could be tested, and what could not."""
    unseen = [
        *([counted(len(audit.latent), "latent node")] if audit.latent else []),
        *([counted(audit.hidden_causes, "hidden cause")] if audit.hidden_causes else []),
    ]
    allowing = f", allowing for {' and '.join(unseen)}" if unseen else ""
    yield f"The network implies {counted(audit.tests, 'independence')}{allowing}."
    if audit.untested:
        worst = sorted(audit.untested, key=lambda name: -len(audit.untested[name]))
        count = sum(map(len, audit.untested.values()))
        yield f"Too few rows to test {count:,}, so an arc may yet be missing between:"
        yield from (f"  {name} and: {listed(audit.untested[name], 4)}" for name in worst[:_NODES_SHOWN])
        if rest := worst[_NODES_SHOWN:]:
            yield f"  and likewise for {listed(rest)}"


def data_lines(audit: DataAudit) -> Iterator[str]:
    yield headline(audit)
    yield from coverage(audit)
    for verdict, title in _TITLES.items():
        if arcs := [arc for arc in audit.arcs if arc.verdict == verdict]:
            yield f"{title}:"
            yield from map(_line, arcs[:_SHOWN])
            if len(arcs) > _SHOWN:
                yield f"  and {len(arcs) - _SHOWN:,} more"


def _line(arc: DataFinding) -> str:
    facts = [] if arc.bits is None else [f"{arc.bits:.3f} bits in {counted(arc.rows, 'row')}"]
    return f"  {arc.cause} -> {arc.effect} ({'; '.join(filter(None, [*facts, note_on(arc)]))})"
