"""Whose each row of a long table is, and when it was taken."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ontobn.cells.dates import days
from ontobn.cells.durations import elapsed_days, elapsed_text
from ontobn.cells.numbers import numbers
from ontobn.cells.values import ColumnError, is_blank_mark, key, tidy
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.identifiers import refuse_rounded
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.table import Table
from ontobn.probability.inference.contraction import Array
from ontobn.probability.temporal.cohort import Places

_UNITS = {"w": 7.0, "d": 1.0, "h": 1 / 24, "m": 1 / 1440}
_LENGTH = re.compile(r"(\d*\.?\d+)? ?(?:(w)(?:eeks?)?|(d)(?:ays?)?|(h)(?:ours?)?|(m)in(?:utes?)?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[t ]?(\d\d)(\d\d)(\d\d)?)?(?:\.0+)?")
_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?(?:z|utc|gmt|(?:utc|gmt)?([+-])(\d\d):?(\d\d)?)$")


class Clock(NamedTuple):
    """Slice n starts at `origin` + n × `length`: in the table's own unit, or in days since 1970 if it is `dated`.

    If it is also `elapsed`, the days count from the start of the stay.
    """

    length: float
    dated: bool
    elapsed: bool = False

    @property
    def origin(self) -> int:
        """Whole weeks start on a Monday, and 1970 began on a Thursday."""
        return -3 if self.dated and not self.elapsed and self.length % 7 == 0 else 0

    def times(self, slices: Places) -> Any:
        """The start of each slice: whole numbers where they are whole, and other times as text."""
        if not self.dated:
            return (
                slices * int(self.length) if self.length.is_integer() else np.round(slices * self.length, 9)
            )
        levels, places = np.unique(slices, return_inverse=True)
        if self.elapsed:
            return np.array([elapsed_text(level * self.length) for level in levels.tolist()], object)[places]
        moments = (
            np.round((self.origin + levels * self.length) * 86400).astype(np.int64).astype("datetime64[s]")
        )
        texts = np.datetime_as_string(moments, "D" if self.length.is_integer() else "m")
        return np.array([text.replace("T", " ") for text in texts.tolist()], object)[places]


def slice_length(text: str | None) -> Clock:
    """A length with a unit is `dated`, and counts in days.

    >>> slice_length("12h")[:2], slice_length("24")[:2]
    ((0.5, True), (24.0, False))
    """
    match = _LENGTH.fullmatch((text or "1").lower().strip())
    if not match or not float(match[1] or 1):
        raise OntobnError(f"The length of a slice is a number, or such as 1d, 12h or 30min; not '{text}'.")
    unit = next(filter(None, match.groups()[1:]), None)
    return Clock(float(match[1] or 1) * _UNITS[unit or "d"], bool(unit))


def patients_of(table: Table, name: str) -> tuple[list[str], Places]:
    """The ids in order, so that the order of the rows makes no difference; and each row's place among them."""
    column = table.columns[name]
    # 7.0 is how a program writes 7, but 7.000 may be seven thousand.
    texts = [re.sub(r"^(\d+)[.,]00?$", r"\1", tidy(text)) for text in column.values]
    used = table.counts(name) > 0
    if (nameless := np.array([is_blank_mark(key(text)) for text in texts]) & used).any():
        raise ColumnError(name, f"row {_first(table, name, nameless)[0]} names no patient.")
    refuse_rounded(table, name)
    ids = sorted(
        {text for text, is_used in zip(texts, used, strict=True) if is_used},
        key=lambda text: (len(text) if text.isdecimal() else 0, text),
    )
    places = {text: place for place, text in enumerate(ids)}
    return ids, column.through(np.array([places.get(text, 0) for text in texts], np.intp))


def lookalikes(ids: Sequence[str]) -> tuple[str, str] | None:
    """Two ids that differ only in case or leading zeros.

    >>> lookalikes(["7", "70", "007"])
    ('7', '007')
    """
    seen: dict[str, str] = {}
    for name in ids:
        if (other := seen.setdefault(name.casefold().lstrip("0"), name)) != name:
            return other, name
    return None


def moments_of(
    table: Table, name: str, mapping: DataMapping, patients: Places, *, spare: float
) -> tuple[Array, Clock]:
    """Each row's time in the clock's unit. A date and time counts as it is written, whatever its zone.

    A share `spare` of the rows may have none that can be read, and get NaN.
    """
    column, counts = table.columns[name], table.counts(name)
    keys, used = list(map(key, column.values)), counts > 0
    spelt = list(map(_spelt_out, keys))
    # A few among other numbers only happen to look like dates.
    if counts[np.array(spelt) != np.array(keys)].sum() * 2 > counts.sum():
        keys = spelt
    found = np.array(numbers(keys, name, decimal=mapping.decimal, usual=table.usual_in(name)))
    dated = bool(counts[np.isnan(found)].sum() * 2 > counts.sum())
    durations = np.array(list(map(elapsed_days, keys))) if dated else found
    elapsed = dated and bool(counts[np.isnan(durations)].sum() * 2 < counts.sum())
    length, has_unit, _ = slice_length(mapping.slice)
    if name in table.durations and (has_unit or (mapping.elapsed and length == 1)):
        dated = elapsed = True
    elif elapsed:
        found = durations
        if not (mapping.elapsed or ((found > 1) | (found < 0))[used].any()):
            _check_elapsed(name, column.through(found), patients)
    elif dated:
        found = np.array(_days(spelt, name, mapping.dates))
        _check_zones(name, column.through(np.array(list(map(_offset, keys)))), patients)
    if counts[unread := np.isnan(found) & used].sum() > spare * counts.sum():
        row, text = _first(table, name, unread)
        kind = "elapsed time" if elapsed else "date" if dated else "number"
        raise ColumnError(name, f"row {row} has '{text}', which is no {kind}.")
    if has_unit and not dated:
        raise ColumnError(
            name, "its times are plain numbers, so give the slice's length as a number in their unit."
        )
    if dated and not has_unit and length != 1:
        kind = "hours and minutes" if elapsed else "dates"
        raise ColumnError(
            name, f"its times are {kind}, so give the slice's length a unit: {length:g}h or {length:g}d."
        )
    return column.through(found), Clock(length, dated, elapsed)


def _check_elapsed(name: str, moments: Array, patients: Places) -> None:
    """A clock never shows more than 24:00, and patients do not all arrive at midnight."""
    starts = np.full(patients.max() + 1, np.nan)
    np.fmin.at(starts, patients, moments)
    if (starts == 0).mean() <= 0.5:
        error = ColumnError(name, "no time is past 24:00, so these may be times of day, with no date.")
        way_out = "Give a column with both date and time. If they count from the start of the stay, give "
        error.args = (Message(f"{error} {way_out}", Setting("dates", "elapsed"), "."),)
        raise error


def _days(keys: Sequence[str], name: str, order: str | None) -> list[float]:
    try:
        return days(keys, name, order=order)
    except ColumnError as error:
        error.args = (Message(f"{error} For fit and monitor, ", Setting("dates"), " takes the same words."),)
        raise


def _spelt_out(text: str) -> str:
    """As numbers, 20260131 and 20260201 would be 70 days apart.

    >>> _spelt_out("202601310830"), _spelt_out("20260132")
    ('2026-01-31 08:30:00', '20260132')
    """
    if match := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            return str(datetime.datetime(year, month, day, hour, minute, second))
    return text


def _offset(text: str) -> float:
    """Hours ahead of UTC, or NaN if the time does not say."""
    if not (match := _OFFSET.search(text)):
        return np.nan
    return (int(match[2] or 0) + int(match[3] or 0) / 60) * (-1 if match[1] == "-" else 1)


def _check_zones(name: str, offsets: Array, patients: Places) -> None:
    """Summer time moves a ward's clock by an hour. More than that within a stay means two clocks."""
    least = np.full(patients.max() + 1, np.nan)
    np.fmin.at(least, patients, offsets)
    if (apart := offsets - least[patients] > 1).any():
        raise ColumnError(
            name,
            f"row {apart.argmax() + 1} is in another time zone than other rows of its patient. "
            "Give all times in the ward's zone.",
        )


def _first(table: Table, name: str, faulty: Any) -> tuple[int, str]:
    """The first row, from 1, that has one of the faulty values; and that value."""
    column = table.columns[name]
    rows = column.through(np.array(faulty, np.int8))
    # It may be in another batch.
    place = int(column.codes[rows.argmax()] if rows.any() else np.argmax(faulty))
    return table.first_row(name, place), column.values[place]
