"""From time-stamped rows to slices of one length (section 3.2)."""

import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ontobn.errors import LimitError, OntobnError
from ontobn.probability.contraction import Array
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.table import Table
from ontobn.probability.data.values import ColumnError, days, key, numbers, tidy
from ontobn.probability.inference import BLANK, Codes
from ontobn.probability.temporal.cohort import Cohort, Places, starts_of

MAX_SLICES = 200_000
MAX_COHORT_CELLS = 1 << 30
_UNITS = {"w": 7.0, "d": 1.0, "h": 1 / 24, "m": 1 / 1440}
_EPOCH = datetime.datetime(1970, 1, 1)


class Clock(NamedTuple):
    """Slice n starts at n × `length`: in the table's own unit, or in days since 1970 if it is `dated`."""

    length: float
    dated: bool

    def times(self, slices: Places) -> Any:
        """The start of each slice: whole numbers where they are whole, and dates as text."""
        if not self.dated:
            return (
                slices * int(self.length) if self.length.is_integer() else np.round(slices * self.length, 9)
            )
        levels, places = np.unique(slices, return_inverse=True)
        moments = (
            _EPOCH + datetime.timedelta(seconds=round(level * self.length * 86400))
            for level in levels.tolist()
        )
        texts = [
            one.date().isoformat() if self.length.is_integer() else one.isoformat(" ", "minutes")
            for one in moments
        ]
        return np.array(texts, object)[places]


class Timeline(NamedTuple):
    """The `cohort`, with each patient's id and the number of the first slice."""

    cohort: Cohort
    ids: Sequence[str]
    firsts: Places
    clock: Clock


class TieError(OntobnError):
    def __init__(self, variable: str, states: Sequence[str], patient: str, time: object) -> None:
        super().__init__(
            f"Patient {patient} has {variable} as {' and '.join(map(repr, states))} equally often "
            f'in the slice at {time}. List its states from best to worst: --severity "{variable}=a;b;c", '
            "or severity = [...] in a mapping file."
        )


def timeline(
    table: Table,
    codes: Codes,
    states: Mapping[str, Sequence[str]],
    mapping: DataMapping,
    *,
    id: str,
    time: str,
    after: Mapping[str, int] | None = None,
) -> Timeline:
    """Rows may come in any order. A slice with no row has no evidence. `after` gives patients' last known slices."""
    if not table.rows:
        raise OntobnError(f"{table.title} has no rows.")
    ids, patients = _patients(table, id)
    moments, clock = _moments(table, time, mapping)
    if np.abs(moments).max() / clock.length > 1e15:
        raise ColumnError(time, "its times are too large for slices of this length.")
    slices = np.floor(moments / clock.length + 1e-7).astype(np.intp)
    firsts, lasts = np.full(len(ids), slices.max()), np.full(len(ids), slices.min())
    np.minimum.at(firsts, patients, slices)
    np.maximum.at(lasts, patients, slices)
    for place, name in enumerate(ids if after else ()):
        if after and name in after:
            if firsts[place] <= after[name]:
                (known,) = clock.times(np.array([after[name]]))
                raise OntobnError(
                    f"The saved belief of patient {name} already holds the slice at {known}. Give later rows only."
                )
            firsts[place] = after[name] + 1
    lengths = lasts - firsts + 1
    way_out = f"Check the column '{time}' for a slip, or take longer slices."
    if lengths.max() > MAX_SLICES:
        raise LimitError(
            f"The stay of patient {ids[lengths.argmax()]}", limit=MAX_SLICES, unit="slices", way_out=way_out
        )
    if lengths.sum() * len(codes) > MAX_COHORT_CELLS:
        raise LimitError("The cohort", limit=MAX_COHORT_CELLS, unit="values in all slices", way_out=way_out)
    starts = starts_of(lengths)
    columns = starts[patients] + slices - firsts[patients]
    sliced = np.full((len(codes), starts[-1]), BLANK, codes.dtype)
    if np.bincount(columns).max() == 1:
        sliced[:, columns] = codes
        return Timeline(Cohort(sliced, starts), ids, firsts, clock)
    for row, own, (name, names) in zip(sliced, codes, states.items(), strict=True):
        severity = mapping.nodes[name].severity if name in mapping.nodes else ()
        if tie := _fill_with_modes(row, columns[own >= 0], own[own >= 0], _ranks(name, names, severity)):
            patient = int(np.searchsorted(starts, tie[0], side="right")) - 1
            (when,) = clock.times(np.array([tie[0] - starts[patient] + firsts[patient]]))
            raise TieError(name, [names[state] for state in tie[1:]], ids[patient], when)
    return Timeline(Cohort(sliced, starts), ids, firsts, clock)


def _ranks(name: str, states: Sequence[str], severity: Sequence[str]) -> Places:
    order = {key(state): rank for rank, state in enumerate(severity, 1)}
    if severity and order.keys() != set(map(key, states)) and not order.keys() > set(map(key, states)):
        raise OntobnError(
            f"The severity of {name} must list all its states, from best to worst: {'; '.join(states)}."
        )
    return np.array([order.get(key(state), 0) for state in states])


def _fill_with_modes(row: Codes, columns: Places, codes: Codes, ranks: Places) -> tuple[int, int, int] | None:
    """The most frequent state of each slice, and on a tie the worst. Gives a tie that the ranks leave open."""
    cells, counts = np.unique(columns * len(ranks) + codes, return_counts=True)
    places, states = np.divmod(cells, len(ranks))
    order = np.lexsort((ranks[states], counts, places))
    places, states, counts = places[order], states[order], counts[order]
    best = np.flatnonzero(np.append(places[1:] != places[:-1], True)) if len(places) else places
    row[places[best]] = states[best]
    best = best[best > 0]
    tied = best[
        (places[best] == places[best - 1]) & (counts[best] == counts[best - 1]) & (ranks[states[best]] == 0)
    ]
    return (int(places[tied[0]]), int(states[tied[0] - 1]), int(states[tied[0]])) if len(tied) else None


def _patients(table: Table, name: str) -> tuple[list[str], Places]:
    """The ids in order, so that the order of the rows makes no difference."""
    column = table.columns[name]
    texts = [re.sub(r"^(\d+)[.,]0+$", r"\1", tidy(text)) for text in column.values]
    used = {text for text, count in zip(texts, table.counts(name), strict=True) if count}
    if "" in used:
        raise ColumnError(name, f"row {_first_row(column, [not text for text in texts])} names no patient.")
    ids = sorted(used, key=lambda text: (len(text) * text.isdecimal(), text))
    places = {text: place for place, text in enumerate(ids)}
    return ids, column.through(np.array([places.get(text, 0) for text in texts], np.intp))


def _moments(table: Table, name: str, mapping: DataMapping) -> tuple[Array, Clock]:
    column = table.columns[name]
    keys, used = list(map(key, column.values)), table.counts(name) > 0
    found = np.array(numbers(keys, name, decimal=mapping.decimal, usual=table.usual))
    dated = bool(np.isnan(found[used]).all())
    if dated:
        found = np.array(days(keys, name, order=mapping.dates))
    if (unread := np.isnan(found) & used).any():
        row = _first_row(column, unread)
        raise ColumnError(
            name,
            f"row {row} has '{column.values[column.codes[row - 1]]}', which is no {'date' if dated else 'number'}.",
        )
    match = re.fullmatch(
        r"(\d*\.?\d+)? ?(?:(w)(?:eeks?)?|(d)(?:ays?)?|(h)(?:ours?)?|(m)in(?:utes?)?)?",
        (mapping.slice or "1").lower().strip(),
    )
    unit = match and next(filter(None, match.groups()[1:]), None)
    if not match or not float(match[1] or 1):
        raise OntobnError(
            f"The length of a slice is a number, or such as 1d, 12h or 30min; not '{mapping.slice}'."
        )
    if unit and not dated:
        raise ColumnError(
            name,
            "its times are plain numbers, so give the slice's length as a number in their unit.",
        )
    return column.through(found), Clock(float(match[1] or 1) * _UNITS[unit or "d"], dated)


def _first_row(column: Any, faulty: Any) -> int:
    return int(np.argmax(column.through(np.array(faulty, np.int8)))) + 1
