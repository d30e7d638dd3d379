"""The effects that a cohort shows, in words, as a table and as JSON."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import fields
from enum import Enum
from typing import Any

from ontobn.messages import Message, Setting
from ontobn.probability.data.omissions import unused_notes
from ontobn.probability.effects.results import Choice, Effects, Estimate, Level, Refused
from ontobn.reasoning.wording import counted, listed

_CHOICES = {
    Choice.GIVEN: "as you chose",
    Choice.BEST: "the best set",
    Choice.MINIMAL: "a minimal set",
}
_NAMED_GAPS, _NAMED_SETS = 5, 3


def effects_lines(effects: Effects) -> Iterator[str]:
    yield effects_title(effects)
    table = effects_table(effects)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    yield from adjustment_lines(effects)
    yield from data_lines(effects)


def effects_title(effects: Effects) -> str:
    what = (
        f"Mean of {effects.outcome}"
        if effects.outcome_state is None
        else f"Risk of {effects.outcome} = {effects.outcome_state}"
    )
    return (
        f"{what} in {counted(effects.rows, 'row')}, against {effects.exposure} = {effects.reference}, "
        "with 95% intervals:"
    )


def effects_table(effects: Effects) -> list[list[str]]:
    """The headings, and then a row for each level: crude, and then adjusted."""
    is_risk = effects.outcome_state is not None
    measures = ["Events", "Risk", "Difference", "Ratio"] if is_risk else ["Rows", "Mean", "Difference"]
    table = [["", effects.exposure, *measures]]
    for kind, levels in ("Crude", effects.crude), ("Adjusted", effects.adjusted):
        places = _decimals(levels)
        for level in levels:
            rows = f"{level.events:,} of {level.rows:,}" if is_risk else f"{level.rows:,}"
            cells = [_text(level.mean, places), _text(level.difference, places, "+")]
            cells += [_ratio_text(level.ratio)] if is_risk else []
            table.append([kind, level.level, rows, *cells])
    return table


def adjustment_lines(effects: Effects) -> Iterator[str]:
    """Which set was used, or why none was."""
    if effects.choice and effects.adjusted_for:
        curves = f"; {listed(effects.continuous, 20)} as numbers, not in bins" if effects.continuous else ""
        yield f"Adjusted for {listed(effects.adjusted_for, 50)} ({_CHOICES[effects.choice]}{curves})."
    elif effects.choice:
        yield "No adjustment is needed, so the crude figures are the effect."
    else:
        why = "the data have nobody to compare" if effects.refused else "no valid set exists"
        yield f"There is no adjusted effect, since {why}. The crude figures are not the effect."
    for refused in effects.refused[:_NAMED_SETS]:
        yield from _refusal_lines(effects.exposure, refused)
    if more := effects.refused[_NAMED_SETS:]:
        yield f"{counted(len(more), 'further set')} did no better."
    if effects.refused and not effects.choice:
        yield "In a mapping file, filter the rows to patients who could have had each level, or join rare states."


def data_lines(effects: Effects) -> Iterator[str]:
    """What was made of the table, and what a person should check."""
    others = [state for state in effects.outcome_states if state != effects.outcome_state]
    if len(others) > 1:
        yield Message(
            f"{effects.outcome} can also be {listed(others)}, which count as no event. Choose another with ",
            Setting("outcome_state"),
            ".",
        )
    matched = [name if name == column else f"{name} (from '{column}')" for name, column in effects.matched]
    yield f"Concepts with a column: {listed(matched, 50)}."
    yield from unused_notes(effects.unused)
    if effects.filtered:
        yield f"The filter leaves out {counted(effects.filtered, 'row')}."
    if effects.incomplete:
        yield (
            f"Left out for blanks: {counted(effects.incomplete, 'row')}. "
            "The figures hold for the others, who may differ from them."
        )
    for name, rows, first in effects.blanks:
        more = f" and {rows - len(first):,} more" if rows > len(first) else ""
        yield f"  {name} has no value in {', '.join(first)}{more}."
    for column in effects.columns:
        yield from (f"Check {column.node}: {doubt}." for doubt in column.doubts)
    yield from effects.notes


def effects_json(effects: Effects) -> dict[str, Any]:
    """JSON has no infinity, so a ratio or an end that is infinite is null."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            items = list(map(plain, value))
            return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items
        return value.value if isinstance(value, Enum) else None if value == math.inf else value

    document = {field.name: plain(getattr(effects, field.name)) for field in fields(effects)}
    return document | {"matched": dict(effects.matched), "adjusted": document["adjusted"] or None}


def _refusal_lines(exposure: str, refused: Refused) -> Iterator[str]:
    names = listed(refused.variables, 20)
    if not refused.gaps:
        yield f"Not adjusted for {names}: blanks would leave too few rows."
        return
    yield f"Not adjusted for {names}: there is nobody to compare in"
    for stratum, rows, level in refused.gaps[:_NAMED_GAPS]:
        yield f"  {stratum or 'the complete rows'} ({counted(rows, 'row')}, none with {exposure} = {level})"
    if refused.gap_count > _NAMED_GAPS:
        yield f"  and {refused.gap_count - _NAMED_GAPS:,} more"


def _decimals(levels: Sequence[Level]) -> int:
    """Enough for two digits of the narrowest interval's width, and three for a risk."""
    width = min((level.mean.high - level.mean.low for level in levels), default=0)
    least = 3 if levels and levels[0].events is not None else 0
    return min(max(least, 1 - math.floor(math.log10(width)) if width > 1e-9 else 3), 10)


def _text(estimate: Estimate | None, places: int, sign: str = "") -> str:
    """
    >>> _text(Estimate(-0.125, -0.16, 0.01), 3, "+")
    '-0.125 (-0.160 to +0.010)'
    """
    return "{} ({} to {})".format(*(f"{one:{sign}.{places}f}" for one in estimate)) if estimate else ""


def _ratio_text(ratio: Estimate | None) -> str:
    texts = ("infinite" if one == math.inf else f"{one:.{3 if 0 < one < 0.1 else 2}f}" for one in ratio or ())
    return "{} ({} to {})".format(*texts) if ratio else ""
