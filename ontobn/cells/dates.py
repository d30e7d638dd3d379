"""Dates and times as people write them, in days since 1970."""

import datetime
import math
import re
from collections.abc import Sequence
from contextlib import suppress

from ontobn.cells.values import ColumnError

ORDERS = ("day first", "month first", "year first")

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ t](?!24)\d\d:\d\d:\d\d(?:\.\d{1,6})?)?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_MONTH_FIRST = re.compile(r"^([^\W\d]{3,9})[-./ ]*(\d{1,2})(?:st|nd|rd|th)?[-./, ]+(?=\d)")
_DATE = re.compile(
    r"""(\d{1,4})(?:st|nd|rd|th)?(?:[-./ ]+(\d{1,2})[-./ ]+|[-./ ]*([^\W\d]{3,9})[-./, ]*)(\d{1,4})
        (?:(?:[ t,:]+|[ ]?at[ ])(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?|(?=[ ]?[ap]\.?[ ]?m))
           [ ]?(?:([ap])\.?[ ]?m\.?)?
           [ ]?(?:z|utc|[a-z]{1,4}t|mes?z|uhr|h|hrs)?[ ]?(?:[+-]\d\d?(?::?\d\d)?)?(?:[ ]?[\[(][\w/ ]+[\])])?)?""",
    re.VERBOSE,
)
_MONTHS = {
    name: number
    for number, names in enumerate(
        "jan jän,feb,mar mär mrz,apr,may mai,jun,jul,aug,sep,oct okt,nov,dec dez".split(","), 1
    )
    for name in names.split()
}
_EPOCH = datetime.datetime(1970, 1, 1)

Readings = tuple[float | None, ...]
"""A date in each of the `ORDERS`."""


def compact_day(number: float) -> float:
    """A date in DICOM's form as days since 1970, or NaN.

    >>> compact_day(19700201), compact_day(19701301)
    (31.0, nan)
    """
    if 19000000 < number < 21000000 and number % 1 == 0:
        with suppress(ValueError):
            return float((datetime.datetime.fromisoformat(str(int(number))) - _EPOCH).days)
    return math.nan


def days(keys: Sequence[str], column: str, *, order: str | None = None) -> list[float]:
    """Each key's date, or NaN. The column as a whole tells which of the `ORDERS` it has.

    >>> days(["1970-01-03", "02/01/1970", "13.1.1970 12:00 p.m", "04jan1970:18:00:00"], "start")
    [2.0, 1.0, 12.5, 3.75]
    """
    readings = list(map(_readings, keys))
    doubtful = [(text, own) for text, own in zip(keys, readings, strict=True) if len(set(own)) > 1]
    place = ORDERS.index(order) if order else _order_of(doubtful, column) if doubtful else 0
    return [math.nan if (day := own[place]) is None else day for own in readings]


def _order_of(dates: Sequence[tuple[str, Readings]], column: str) -> int:
    by_order = [[own[place] for _, own in dates] for place in range(len(ORDERS))]
    fitting = [place for place, found in enumerate(by_order) if None not in found]
    if not fitting:  # Mixed orders, or a slip in one cell.
        fewest = min(found.count(None) for found in by_order)
        fitting = [place for place, found in enumerate(by_order) if found.count(None) == fewest]
        if fewest > len(dates) / 10:
            fitting = list(range(len(ORDERS)))
    if 0 in fitting and all("." in text[:3] for text, _ in dates):
        fitting = [place for place in fitting if place != 1]  # Nobody puts the month first with points.
    if 2 in fitting and len(fitting) > 1:
        spans = [_span(by_order[place]) for place in fitting]
        # A short year is seldom first but with dashes. In the wrong order, days in a row lie years apart.
        has_dashes = any(re.match(r"\d\d-\d", text) for text, _ in dates)
        if spans[-1] > 20 * min(spans[:-1]) if has_dashes else spans[-1] >= min(spans[:-1]):
            fitting.pop()
    rivals = [place for place in fitting if by_order[place] != by_order[fitting[0]]]
    if rivals:
        text = next(text for text, own in dates if own[fitting[0]] != own[rivals[0]])
        orders = [ORDERS[place] for place in (fitting[0], *rivals)]
        parts = " or the ".join(order.split()[0] for order in orders)
        settings = " or ".join(f'dates = "{order}"' for order in orders)
        raise ColumnError(
            column,
            f"in '{text}' the {parts} may come first.",
            key="dates",
            way_out=f"Put {settings} in a mapping file.",
        )
    return fitting[0]


def _span(found: Sequence[float | None]) -> float:
    dates = [day for day in found if day is not None]
    return max(dates, default=0) - min(dates, default=0)


def _readings(text: str) -> Readings:
    if _ISO.fullmatch(text):
        try:
            return ((datetime.datetime.fromisoformat(text) - _EPOCH).total_seconds() / 86400,) * len(ORDERS)
        except ValueError:
            return (None,) * len(ORDERS)
    text, is_month_first = _MONTH_FIRST.subn(r"\2 \1 ", _WEEKDAY.sub("", text))
    if not (match := _DATE.fullmatch(text)):
        return (None,) * len(ORDERS)
    first, number, name, last, *clock = match.groups()
    middle = number or name
    if len(first) == 4:
        return (_day(first, middle, last, clock),) * len(ORDERS)
    day_first = _day(last, middle, first, clock)
    if name and (is_month_first or len(last) == 4):
        return (day_first,) * len(ORDERS)
    month_first = day_first if name else _day(last, first, middle, clock)
    return day_first, month_first, _day(first, middle, last, clock) if len(last) <= 2 else None


def _day(year: str, month: str, day: str, clock: Sequence[str | None]) -> float | None:
    hour, minute, second, half = clock
    hours = int(hour or 0)
    if len(year) not in (2, 4) or (half == "a" and hours > 12):
        return None
    if half:
        hours = hours % 12 + (12 if half == "p" else 0)
    # No record is from later than next year, so 55 is a birth in 1955.
    century = 0 if len(year) == 4 else 2000 if 1999 + int(year) <= datetime.date.today().year else 1900
    with suppress(ValueError):
        number = _MONTHS.get(month[:3], 0) if month.isalpha() else int(month)
        is_midnight = hours == 24 and not int(minute or 0)
        moment = datetime.datetime(
            century + int(year), number, int(day), 0 if is_midnight else hours, int(minute or 0)
        )
        moment += datetime.timedelta(days=is_midnight)
        return ((moment - _EPOCH).total_seconds() + float((second or "0").replace(",", "."))) / 86400
    return None
