"""The result of a plan check, as text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from ontobn.ontology.listing import joined_names
from ontobn.probability.checking.reasons import REASON_KINDS, Kind
from ontobn.reasoning.wording import counted, listed

MOST_NAMED = 100
_DETAILS = ("usual_range", "expected", "against")


class PlanTotals(NamedTuple):
    """A plan that was not checked in full may be flagged too."""

    plans: int
    flagged: int
    unchecked: int
    passed: int


class FlagCounts(NamedTuple):
    """`gaps` has the number of plans that lack each set of values, in the order in which these first occur."""

    totals: PlanTotals
    flags: int
    gaps: Counter[str]


def counts_of(frame: Any) -> FlagCounts:
    plans = frame[["row", "plan_flagged", "plan_status", "not_checked"]].drop_duplicates("row")
    gaps = Counter(unchecked_plans(plans)["not_checked"].tolist())
    return FlagCounts(totals_of(plans), int(frame["flagged"].sum()), gaps)


def totals_of(frame: Any) -> PlanTotals:
    """Of the rows that are given, so that a selection gets its own."""
    plans = frame.drop_duplicates("row")
    return PlanTotals(
        len(plans),
        int(plans["plan_flagged"].sum()),
        len(unchecked_plans(plans)),
        int((plans["plan_status"] == "passed").sum()),
    )


def method_of(frame: Any) -> Mapping[str, Any]:
    """How the check was made, or nothing if the frame has lost its `attrs`."""
    return frame.attrs if "thresholds" in frame.attrs else {}


def id_column(frame: Any) -> str | None:
    """Without `attrs`, its place tells it."""
    if method_of(frame):
        return frame.attrs["id"] if frame.attrs.get("id") in frame else None
    names = list(frame.columns)
    between = names[names.index("plan_flagged") + 1 : names.index("plan_status")]
    return between[0] if len(between) == 1 else None


def unchecked_plans(frame: Any) -> Any:
    """One line of each plan that lacks a value, flagged or not."""
    return frame[frame["not_checked"] != ""].drop_duplicates("row")


def headline(frame: Any, totals: PlanTotals | None = None) -> str:
    totals = totals or totals_of(frame)
    line = f"{totals.flagged:,} of {counted(totals.plans, 'plan')} flagged"
    if method := method_of(frame):
        line += f", given {listed(method['given'], 50) or 'all other values'}, with {method['basis']}"
    if totals.unchecked:
        line += f". {counted(totals.unchecked, 'plan')} not checked in full"
    return f"{line}."


def _plan(cell: Any, ids: str | None) -> str:
    return f"row {cell['row']} ({cell[ids]})" if ids else f"row {cell['row']}"


def flag_lines(frame: Any, *, most: int | None = None, counts: FlagCounts | None = None) -> Iterator[str]:
    """The `most` least probable flags, with those of a plan together; and the plans that were not checked in full.

    An excerpt comes with the `counts` of the whole.
    """
    totals, count, gaps = counts or counts_of(frame)
    yield headline(frame, totals)
    ids, checked = id_column(frame), method_of(frame).get("thresholds", ())
    flags = frame[frame["flagged"]].sort_values("probability", kind="stable")
    cells, places = flags.iloc[:most].to_dict("records"), dict[int, int]()
    for cell in sorted(cells, key=lambda cell: places.setdefault(cell["row"], len(places))):
        is_told = cell["variable"] in checked and cell["reason_kind"] != REASON_KINDS[Kind.UNUSUAL_NUMBER]
        chance = f", p = {cell['probability']:.2g}" if is_told else ""
        yield f"  {_plan(cell, ids)}: {cell['variable']} = {cell['value']}{chance}, {cell['reason']}"
        yield from (f"      {part.replace('_', ' ')}: {cell[part]}" for part in _DETAILS if cell.get(part))
    if most is not None and count > most:
        yield f"  and {count - most:,} more flags"
    for lacking, plans in islice(
        unchecked_plans(frame).groupby("not_checked", sort=False, observed=True), most
    ):
        names = [_plan(cell, ids) for cell in plans.iloc[: most or MOST_NAMED].to_dict("records")]
        more = f" and {gaps[lacking] - len(names):,} more" if gaps[lacking] > len(names) else ""
        yield f"  not checked, with no value for {lacking}: {joined_names(names)}{more}"
