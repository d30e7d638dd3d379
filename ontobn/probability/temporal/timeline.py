"""From time-stamped rows to slices of one length (section 3.2)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontobn.cells.numbers import numbers
from ontobn.cells.values import ColumnError, key
from ontobn.errors import LimitError, OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.intervals import intervals
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.temporal.cohort import Cohort, Places, starts_of
from ontobn.probability.temporal.stamps import Clock, lookalikes, moments_of, patients_of

MAX_SLICES = 200_000
MAX_COHORT_CELLS = 1 << 30
_DIRECTIONS = {"highest": 1, "lowest": -1}
_UNTIMED = 0.1
"""With a larger share of rows that have no readable time, the column is at fault, and not some cells."""
_SPARSE = 3
"""Over this many slices for each one that has a row suggests a slip, or the wrong unit of time."""
_NEARLY_EMPTY, _VERY_MANY = 100, 5_000
"""So many for each one that has a row, among so many in all, take long and are hardly ever meant."""


class Timeline(NamedTuple):
    """The `cohort`, with each patient's id and the number of the first slice. `doubts` are for the user to check."""

    cohort: Cohort
    ids: Sequence[str]
    firsts: Places
    clock: Clock
    doubts: tuple[str, ...] = ()


class TieError(OntobnError):
    def __init__(self, variable: str, states: Sequence[str], patient: str, time: object) -> None:
        self.variable = variable
        self.problem = (
            f"Patient {patient} has {variable} as {' and '.join(map(repr, states))} equally often "
            f"in the slice at {time}."
        )
        super().__init__(
            Message(
                f"{self.problem} List its states from best to worst: ",
                Setting("severity", {variable: "a;b;c"}),
                ", or severity = [...] in a mapping file. For numbers, give 'highest' or 'lowest' as the worst.",
            )
        )


class EmptySlicesError(OntobnError):
    """Only so many of the `slices` are `filled`, and nobody has said how long a slice is."""

    def __init__(self, column: str, filled: int, slices: int, clock: Clock) -> None:
        if clock.dated:
            unit, longer, same = "one day", Message(", such as ", Setting("slice", "7d")), "1d"
        else:
            unit, longer, same = (
                "one unit",
                Message(" (for days, if the times are seconds: ", Setting("slice", 86400), ")"),
                "1",
            )
        super().__init__(
            Message(
                f"Only {filled:,} of {slices:,} slices have a row, when a slice is {unit} of the column '{column}'. ",
                "Check it for a slip, or give the length of a slice",
                longer,
                ". To keep these slices, give ",
                Setting("slice", same),
                ".",
            )
        )
        self.filled = filled
        self.slices = slices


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
    ids, patients = patients_of(table, id)
    # A saved belief takes a slice in once, so a row that is left out could never be given again.
    moments, clock = moments_of(table, time, mapping, patients, spare=_UNTIMED if after is None else 0)
    doubts = []
    if (untimed := np.isnan(moments)).any():
        cells = table.cells_in_words(time, np.unique(table.columns[time].codes[untimed]).tolist())
        doubts.append(f"Left out, with no time that can be read: {cells}.")
        timed, patients = np.unique(patients[~untimed], return_inverse=True)
        ids, moments, codes = [ids[place] for place in timed], moments[~untimed], codes[:, ~untimed]
    if np.abs(moments).max() / clock.length > 1e15:
        raise ColumnError(time, "its times are too large for slices of this length.")
    slices = np.floor((moments - clock.origin) / clock.length + 1e-7).astype(np.intp)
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
    way_out = Message(
        f"Check the column '{time}' for a slip, or take longer slices with ", Setting("slice"), "."
    )
    if lengths.max() > MAX_SLICES:
        raise LimitError(
            f"The stay of patient {ids[lengths.argmax()]}", limit=MAX_SLICES, unit="slices", way_out=way_out
        )
    if lengths.sum() * len(codes) > MAX_COHORT_CELLS:
        raise LimitError("The cohort", limit=MAX_COHORT_CELLS, unit="values in all slices", way_out=way_out)
    starts = starts_of(lengths)
    columns = starts[patients] + slices - firsts[patients]
    rows = np.bincount(columns)
    filled = int(np.count_nonzero(rows))
    if mapping.slice is None and len(rows) > max(_VERY_MANY, _NEARLY_EMPTY * filled):
        raise EmptySlicesError(time, filled, len(rows), clock)
    sliced = np.full((len(codes), starts[-1]), BLANK, codes.dtype)
    if alike := lookalikes([*ids, *(after or ())]):
        doubts.append(f"The ids '{alike[0]}' and '{alike[1]}' count as two patients.")
    if len(rows) > _SPARSE * filled:
        longest = f"patient {ids[lengths.argmax()]} has {lengths.max():,} slices"
        doubts.append(Message(f"Only {filled:,} of {len(rows):,} slices have a row; {longest}. ", way_out))
    line = Timeline(Cohort(sliced, starts), ids, firsts, clock, tuple(doubts))
    if rows.max() == 1:
        sliced[:, columns] = codes
        return line
    for row, own, (name, names) in zip(sliced, codes, states.items(), strict=True):
        severity = mapping.nodes[name].severity if name in mapping.nodes else ()
        if tie := _fill_with_modes(row, columns[own >= 0], own[own >= 0], _ranks(name, names, severity)):
            patient = int(np.searchsorted(starts, tie[0], side="right")) - 1
            (when,) = clock.times(np.array([tie[0] - starts[patient] + firsts[patient]]))
            raise TieError(name, [names[state] for state in tie[1:]], ids[patient], when)
    return line


def _ranks(name: str, states: Sequence[str], severity: Sequence[str]) -> Places:
    if len(severity) == 1 and (sign := _DIRECTIONS.get(key(severity[0]))):
        # Bins are not known before the fit, so they cannot be listed.
        pairs = zip(intervals(states), numbers(list(map(key, states)), name, usual="."), strict=True)
        sizes = np.array([(span.low + span.high) / 2 if span else number for span, number in pairs])
        if not np.isnan(sizes).any():
            return np.argsort(np.argsort(sign * sizes)) + 1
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
