"""From time-stamped rows to slices of one length (section 3.2)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import numbers
from ontobn.cells.values import ColumnError, key
from ontobn.errors import LimitError, OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.intervals import intervals
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.sums import Summed
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.network import Variable
from ontobn.probability.sampling import code_type
from ontobn.probability.temporal.cohort import Cohort, Places, starts_of
from ontobn.probability.temporal.stamps import Clock, lookalikes, moments_of, patients_of
from ontobn.reasoning.wording import counted, listed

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
    """The `cohort`, with each patient's id and the number of the first slice. `doubts` are for the user to check.

    The columns of the `withheld` variables were left blank, since these are targets that cannot change.
    """

    cohort: Cohort
    ids: Sequence[str]
    firsts: Places
    clock: Clock
    doubts: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slicing:
    """Where a table's rows lie in a timeline: each has one of the `patients`, `columns` and `moments`.

    A row whose time cannot be read has -1 for the first two.
    """

    ids: Sequence[str]
    firsts: Places
    starts: Places
    clock: Clock
    patients: Places
    columns: Places
    moments: Array
    doubts: tuple[str, ...]

    @cached_property
    def slice_rows(self) -> Places:
        """A row of each slice that has one."""
        columns, rows = np.unique(self.columns, return_index=True)
        timed: Places = rows[columns >= 0]
        return timed

    @cached_property
    def stay_rows(self) -> Places:
        """A row of each stay's first slice."""
        rows: Places = self.slice_rows[np.diff(self.patients[self.slice_rows], prepend=-1) != 0]
        return rows

    def time_of(self, column: int) -> tuple[str, object]:
        """A column's patient, and the start of its slice."""
        patient = int(np.searchsorted(self.starts, column, side="right")) - 1
        return self.ids[patient], self.clock.times(self.firsts[[patient]] + column - self.starts[patient])[0]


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
                ", or severity = [...] in a mapping file. For numbers, give 'highest' or 'lowest' as the worst. ",
                "Or settle it for all variables at once, with ",
                Setting("summary", "last"),
                " (or mean, lowest or highest).",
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


def slicing_of(
    table: Table, mapping: DataMapping, *, id: str, time: str, after: Mapping[str, int] | None = None
) -> Slicing:
    """Rows may come in any order. `after` gives patients' last known slices."""
    id, time = table.column(id), table.column(time)
    if not table.rows:
        raise OntobnError(f"{table.title} has no rows.")
    ids, patients = patients_of(table, id)
    # A saved belief takes a slice in once, so a row that is left out could never be given again.
    moments, clock = moments_of(table, time, mapping, patients, spare=_UNTIMED if after is None else 0)
    doubts, all_moments = list[str](), moments
    if (untimed := np.isnan(moments)).any():
        if untimed.all():  # As in a batch it may be.
            raise ColumnError(time, f"no time can be read for the patients {listed(ids)}. Leave them out.")
        doubts.append(
            table.note_on(
                time, np.flatnonzero(untimed), "Left out, with no time that can be read: {}.".format
            )
        )
        timed, patients = np.unique(patients[~untimed], return_inverse=True)
        ids, moments = [ids[place] for place in timed], moments[~untimed]
    if np.abs(moments).max() / clock.length > 1e15:
        raise ColumnError(time, "its times are too large for slices of this length.")
    slices = np.floor((moments - clock.origin) / clock.length + 1e-7).astype(np.intp)
    if clock.elapsed and (closing := _closing(moments / clock.length, slices, patients)).any():
        slices[closing] -= 1
        (end,) = clock.times(slices[closing][:1] + 1)
        said = "Counted in the slice that ends then, as the last of a stay"
        doubts.append(
            Summed(
                said, lambda n: f"{said}: {counted(n, 'row')} at a time such as {end}.", int(closing.sum())
            )
        )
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
    if lengths.sum() > MAX_COHORT_CELLS:
        raise LimitError("The cohort", limit=MAX_COHORT_CELLS, unit="values in all slices", way_out=way_out)
    starts = starts_of(lengths)
    columns = starts[patients] + slices - firsts[patients]
    rows = np.bincount(columns)
    filled = int(np.count_nonzero(rows))
    if mapping.slice is None and len(rows) > max(_VERY_MANY, _NEARLY_EMPTY * filled):
        raise EmptySlicesError(time, filled, len(rows), clock)
    everyone = table.longer.patients if table.longer else ids
    if alike := table.once("lookalikes", lambda: lookalikes([*everyone, *(after or ())])):
        doubts.append(f"The ids '{alike[0]}' and '{alike[1]}' count as two patients.")
    if totals := table.totals("slices", filled, len(rows), [(int(lengths.max()), ids[lengths.argmax()])]):
        doubts += _sparse(way_out, *totals)
    places = np.full((2, len(untimed)), -1)
    places[:, ~untimed] = patients, columns
    return Slicing(ids, firsts, starts, clock, places[0], places[1], all_moments, tuple(doubts))


def _sparse(way_out: str, filled: int, slices: int, stays: list[tuple[int, str]]) -> list[str]:
    if slices <= _SPARSE * filled:
        return []
    length, patient = max(stays, key=lambda stay: stay[0])
    said = f"Only {filled:,} of {slices:,} slices have a row; patient {patient} has {length:,} slices. "
    return [Message(said, way_out)]


def _closing(moments: Array, slices: Places, patients: Places) -> NDArray[np.bool_]:
    """The rows that end a stay just as a slice ends, as 48:00 ends the second day. Times are in slices.

    A stay that has rows only at the starts of slices has none such.
    """
    lasts, is_irregular = np.full(patients.max() + 1, -np.inf), np.zeros(patients.max() + 1, bool)
    np.maximum.at(lasts, patients, moments)
    is_within = moments - slices > 1e-7
    is_irregular[patients[is_within]] = True
    closing: NDArray[np.bool_] = (
        (slices != 0) & ~is_within & (moments == lasts[patients]) & is_irregular[patients]
    )
    return closing


def timeline(
    slicing: Slicing,
    variables: Sequence[Variable],
    findings: Iterable[tuple[Places, Codes]],
    mapping: DataMapping,
) -> Timeline:
    """`findings` has, for each variable, some columns and a code for each. A slice with none has no evidence.

    A constant holds from the slice in which it is found.
    """
    if slicing.starts[-1] * len(variables) > MAX_COHORT_CELLS:
        way_out = Message("Take longer slices with ", Setting("slice"), ", or fewer patients at a time.")
        raise LimitError("The cohort", limit=MAX_COHORT_CELLS, unit="values in all slices", way_out=way_out)
    kind = code_type(max(len(one.states) for one in variables))
    cohort = Cohort(np.full((len(variables), slicing.starts[-1]), BLANK, kind), slicing.starts)
    is_sparse = np.count_nonzero(slicing.columns >= 0) == len(slicing.slice_rows)
    for row, one, (columns, codes) in zip(cohort.codes, variables, findings, strict=True):
        known = (codes >= 0) & (columns >= 0)
        if is_sparse:
            row[columns[known]] = codes[known]
            continue
        ranks = _ranks(one.id, one.states, mapping.nodes[one.id].severity if one.id in mapping.nodes else ())
        if tie := _fill_with_modes(row, columns[known], codes[known], ranks):
            raise TieError(one.id, [one.states[state] for state in tie[1:]], *slicing.time_of(tie[0]))
    cohort.carry_on([place for place, one in enumerate(variables) if one.constant])
    return Timeline(cohort, slicing.ids, slicing.firsts, slicing.clock, slicing.doubts)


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
