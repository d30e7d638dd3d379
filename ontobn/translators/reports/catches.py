"""The share of wrong plans that a check and its rivals catch, as text."""

from collections.abc import Iterator

from ontobn.probability.checking.catches import Catches, RivalShare, Share
from ontobn.probability.checking.planting import FACTORS, KINDS
from ontobn.reasoning.wording import counted, listed
from ontobn.translators.reports.columns import aligned

CHECK = "this check"


def catches_lines(found: Catches) -> Iterator[str]:
    yield f"\n{headline(found)}"
    yield "Share of plans caught, with one error in each (95% interval)"
    yield from aligned([["", CHECK, *found.rivals], *catches_rows(found)])
    yield from catches_remarks(found)


def headline(found: Catches) -> str:
    return f"Of {counted(found.clean, 'clean plan')}, {share_text(found.false_alarms)} were flagged."


def catches_rows(found: Catches) -> list[list[str]]:
    return [
        [name, share_text(one.check), *(share_text(one.rivals[rival]) for rival in found.rivals)]
        for name, one in found.kinds.items()
    ]


def catches_remarks(found: Catches) -> Iterator[str]:
    if KINDS["prescription"] in found.kinds:
        yield f"Taken from another plan: {listed(found.prescription, 10)}."
    if any(KINDS[kind] in found.kinds for kind in FACTORS):
        yield f"Doubled or raised: {found.dose}."
    if found.rivals:
        yield "Each rival flags as many clean plans, has no rules, and takes its best setting for each kind."
    else:
        yield "Rivals are tried only in cross-validation, where they can learn from the same plans."


def share_text(one: Share | RivalShare) -> str:
    """
    >>> share_text(Share(0.05, (0.036, 0.071)))
    '5.0% (3.6 to 7.1)'
    """
    low, high = one.interval
    return f"{one.share:.1%} ({100 * low:.1f} to {100 * high:.1f})"
