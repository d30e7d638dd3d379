"""Several tables as one. Those with the same columns are stacked, and the others are joined by an identifier."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.values import is_blank_mark, key, tidy
from ontobn.errors import OntobnError
from ontobn.probability.data.identifiers import (
    id_numbers,
    key_columns,
    names_identifier,
    shared_columns,
    spare_columns,
)
from ontobn.probability.data.omissions import Omissions
from ontobn.probability.data.stacking import column_keys, concatenated, fetch_for, stacked
from ontobn.probability.data.table import Column, Table
from ontobn.probability.sampling import code_type
from ontobn.reasoning.wording import counted, listed

Rows = NDArray[np.intp]
_DECIMAL = re.compile(r"-?\d+[.,]\d+")


@dataclass
class JoinOmissions(Omissions):
    """Those of both `parts`, by title, of which the first gives the rows; and `remarks` on what joining did."""

    NAMES_FILES = True

    parts: list[tuple[str, Omissions]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def place_of(self, row: int) -> str:
        return self.parts[0][1].place_in(self.parts[0][0], row)

    def notes(self, *, empty: bool = True) -> list[str]:
        return [
            *(note for title, own in self.parts for note in own.notes_on(title, empty=empty)),
            *self.remarks,
        ]


class _Side(NamedTuple):
    """A fetched table, with its `column` of identifiers. `ids` numbers them alike on both sides; -1 is a blank."""

    table: Table
    column: str
    ids: Rows

    def text(self, row: int) -> str:
        values, codes = self.table.columns[self.column]
        return tidy(values[codes[row]])

    def place(self, row: int) -> str:
        return self.table.omissions.place_in(self.table.title, int(row) + 1)

    def texts(self, rows: Rows) -> list[str]:
        values, codes = self.table.columns[self.column]
        return [tidy(values[code]) for code in np.unique(codes[rows[self.ids[rows] >= 0]])]

    def in_words(self, rows: Rows) -> str:
        """The first few identifiers of some rows, each with its place."""
        firsts = np.sort(rows[np.unique(self.ids[rows], return_index=True)[1]])
        shown = [
            f"{repr(self.text(row)) if self.ids[row] >= 0 else 'a blank'} in {self.table.place_of(row)}"
            for row in firsts[:5]
        ]
        return "; ".join(shown) + (f"; and {len(firsts) - 5:,} more" if len(firsts) > 5 else "")

    @property
    def rows_per_id(self) -> float:
        known = self.ids[self.ids >= 0]
        return len(known) / max(1, int(np.count_nonzero(np.bincount(known))))


def combined(tables: Sequence[Table], ids: Sequence[str], expected: Collection[str]) -> Table:
    """`ids` are names that the identifier may have, and `expected` are those of the variables."""
    groups: dict[frozenset[str], list[Table]] = {}
    for table in sorted(tables, key=lambda table: not table.plans):
        groups.setdefault(column_keys(table), []).append(table)
    stacks = map(stacked, groups.values())
    return reduce(lambda first, second: _Join(first, second, ids, expected).table, stacks)


class _Join:
    """Each row of one table gains the cells of its partner in the other. Many rows may have the same partner."""

    def __init__(self, first: Table, second: Table, ids: Sequence[str], expected: Collection[str]) -> None:
        self._tables, self._keys = (first, second), key_columns(first, second, ids, expected)
        self._shared = shared_columns(first, second)
        others = [name for name in self._shared if name != self._keys[0]]
        self._further = [name for name in spare_columns(others, expected) if _may_tell_apart(first, name)]
        added = [name for name in second.names if name and name not in self._shared.values()]
        self._headings: tuple[dict[str, str], ...] = (
            {name: name for name in first.names},
            {**self._shared, **{name: name for name in added}},
        )
        """For each table, its own name of each column that it gives."""
        self._omissions = JoinOmissions()
        title = f"{first.title} with {second.title}"
        self.table = Table(title, [*first.names, *added], first.usual, self._read, self._omissions)
        self.table.marks = {**first.marks, **{name: second.usual_in(name) for name in added}}
        self.table.durations = {*first.durations, *set(added).intersection(second.durations)}
        self.table.plans, self.table.units, self.table.computed = first.plans, first.units, first.computed
        # Rows may also be joined by a variable, as to look up the region of a site.
        is_id = any(map(names_identifier, self._keys)) or spare_columns(self._keys, expected)
        self.table.identifiers = {*first.identifiers, *(self._keys if is_id else ())}

    def _read(self, names: Sequence[str]) -> tuple[list[Column], int]:
        wanted = [*names, *self._further]
        for table, gives, id in zip(self._tables, self._headings, self._keys, strict=True):
            fetch_for(self.table, table, [id, *(gives[name] for name in wanted if name in gives)])
        sides = _sides(self._tables, self._keys)
        by = " = ".join(dict.fromkeys(self._keys))
        if self._further and sides[1].rows_per_id > 1 and (sides[0].rows_per_id > 1 or self._tables[0].plans):
            sides = self._told_apart(sides)
            by += f" and {listed(self._further)}"
        is_turned = not self._tables[0].plans and sides[0].rows_per_id <= 1 and sides[1].rows_per_id > 2
        order = slice(None, None, -1 if is_turned else 1)
        (many, one), (own, other) = sides[order], self._headings[order]
        self._omissions.parts = [(side.table.title, side.table.omissions) for side in (many, one)]
        self._omissions.remarks = remarks = self._partner_notes(many, one, by)
        columns = []
        for name in names:
            if name in self._keys:
                column = many.table.columns[many.column]
            elif name not in other or (many.table.plans and name in many.table.identifiers):
                column = many.table.columns[own[name]]
            elif name not in own:
                column = _looked_up(many, one, other[name])
                self.table.joined.add(name)
            else:
                column, remark = _merged(many, own[name], _looked_up(many, one, other[name]), one.table.title)
                remarks.append(remark)
                if many.rows_per_id <= 1:
                    self.table.joined.add(name)
            if name in own and own[name] in many.table.joined:
                self.table.joined.add(name)
            columns.append(column)
        return columns, many.table.rows

    def _told_apart(self, sides: list[_Side]) -> list[_Side]:
        """As when a patient has a row for each plan, with its label."""
        ids = np.concatenate([side.ids for side in sides])
        for name in self._further:
            more = np.concatenate([side.ids for side in _sides(self._tables, (name, self._shared[name]))])
            pairs = np.unique(ids * (more.max(initial=0) + 2) + more + 1, return_inverse=True)[1]
            ids = np.where(ids < 0, -1, pairs)
        parts = np.split(ids, [len(sides[0].ids)])
        return [side._replace(ids=own) for side, own in zip(sides, parts, strict=True)]

    def _partner_notes(self, many: _Side, one: _Side, by: str) -> list[str]:
        alone, unused = (
            np.flatnonzero((own.ids < 0) | ~np.isin(own.ids, other.ids))
            for own, other in ((many, one), (one, many))
        )
        rows, titles = many.table.rows, (many.table.title, one.table.title)
        share = f"{rows - len(alone):,} of {counted(rows, 'row')}"
        notes = [
            f"Joined by {by}: {share} of {titles[0]} {'has' if rows == 1 else 'have'} a partner in {titles[1]}."
        ]
        if len(alone):
            notes.append(f"With no partner, and so with blanks for its columns: {many.in_words(alone)}.")
        near = _near_miss_notes(many.texts(alone), one.texts(unused))
        if len(unused):
            # The report on a plan may go into its patient's chart, where the ids of others have no place.
            ids = "" if many.table.plans and len(alone) < rows else f" ({one.in_words(unused)})"
            notes.append(f"Left out, as no row's partner: {counted(len(unused), 'row')} of {titles[1]}{ids}.")
        partners = np.delete(one.ids, unused)
        if repeats := len(partners) - len(np.unique(partners)):
            notes.append(
                f"Counted once, as an earlier row has the same identifier: {counted(repeats, 'row')} of {titles[1]}."
            )
        are_alike = len(self._shared) > 2 and 2 * len(alone) > rows and 2 * len(unused) > one.table.rows
        if rows and (len(alone) == rows or (are_alike and not many.table.plans)):
            if not near and len(self._shared) > 1:
                odd = [name for name in self.table.names if name and name not in self._shared]
                near = [
                    f"To stack the tables instead, give them the same columns. Only one has {listed(odd)}."
                ]
            raise OntobnError(" ".join([f"The tables do not fit together. {notes[0]}", *near, *notes[1:]]))
        return [*notes, *near]


def _may_tell_apart(table: Table, name: str) -> bool:
    return name in table.identifiers or names_identifier(name)


def _sides(tables: Sequence[Table], columns: Sequence[str]) -> list[_Side]:
    numbers: dict[str, int] = {}
    pairs = zip(tables, columns, strict=True)
    return [_Side(table, column, id_numbers(table, column, numbers)) for table, column in pairs]


def _near_miss_notes(alone: Sequence[str], unused: Sequence[str]) -> list[str]:
    """They are offered and never taken, since they may be two patients.

    >>> _near_miss_notes(["007", "8"], ["7", "9"])[0][:33]
    "Not joined: '007' and '7'. Identi"
    """

    def loose(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold().removesuffix(".0")).lstrip("0")

    others = {loose(text): text for text in unused}
    pairs = [f"'{text}' and '{other}'" for text in alone if (other := others.get(loose(text), text)) != text]
    way_out = "Identifiers are text, so write them alike. A spreadsheet drops leading zeros unless the column is text."
    return [f"Not joined: {listed(pairs, 3)}. {way_out}"] if pairs else []


def _meanings(values: Sequence[str]) -> Rows:
    """A number for each value, the same for those that are only spelt differently; -1 for a blank.

    >>> _meanings(["70", "70,0", "IMRT", "imrt ", "n/a"]).tolist()
    [0, 0, 1, 1, -1]
    """
    places: dict[str, int] = {}
    keys = (
        one.replace(",", ".").rstrip("0").rstrip(".") if _DECIMAL.fullmatch(one) else one
        for one in map(key, values)
    )
    return np.array(
        [-1 if is_blank_mark(one) else places.setdefault(one, len(places)) for one in keys], np.intp
    )


def _looked_up(many: _Side, one: _Side, name: str) -> Column:
    """For each of the many rows, its partner's cell. Rows with the same identifier must agree, or be blank."""
    values, codes = one.table.columns[name]
    rows = np.flatnonzero((one.ids >= 0) & np.isin(one.ids, many.ids))
    partner = np.full(max(many.ids.max(initial=0), one.ids.max(initial=0)) + 2, -1)  # The last is for blanks.
    partner[one.ids[rows]] = rows
    if np.count_nonzero(partner >= 0) < len(rows):
        meant = _meanings(values)[codes]
        rows = rows[meant[rows] >= 0]
        partner[one.ids[rows]] = rows
        if len(odd := rows[meant[rows] != meant[partner[one.ids[rows]]]]):
            cells = [
                f"'{tidy(values[codes[row]])}' in {one.place(row)}"
                for row in (odd[0], partner[one.ids[odd[0]]])
            ]
            others = len(np.unique(one.ids[odd])) - 1
            raise OntobnError(
                f"The rows with the {one.column} '{one.text(odd[0])}' disagree on {name}: {' and '.join(cells)}. "
                + (f"So do those of {counted(others, 'more identifier')}. " if others else "")
                + "Keep one row for each"
                + (
                    ", or tell a patient's plans apart by a column Plan Label."
                    if many.table.plans
                    else ". If these rows are the cases, give their table first."
                )
            )
    found = np.append(codes.astype(code_type(len(values) + 1)), len(values))[partner][many.ids]
    return concatenated([Column([*values, ""], np.asarray(found))]).compacted()


def _merged(many: _Side, name: str, other: Column, title: str) -> tuple[Column, str]:
    """A column that both tables have. The partners fill its blanks, unless they ever disagree with it."""
    values, codes = concatenated([many.table.columns[name], other])
    (own, theirs), (meant, meant_there) = np.split(codes, 2), np.split(_meanings(values)[codes], 2)
    lead = f"Both tables have {name}."
    if len(odd := np.flatnonzero((meant != meant_there) & (meant >= 0) & (meant_there >= 0))):
        here, there = (tidy(values[side[odd[0]]]) for side in (own, theirs))
        first = f"{many.place(odd[0])} has '{here}', and its partner '{there}'"
        remark = f"{lead} That of {title} is left out. They disagree in {counted(len(odd), 'row')}: {first}."
        return many.table.columns[name], remark
    fills = (meant < 0) & (meant_there >= 0)
    filled = f", and {title} fills {counted(int(fills.sum()), 'blank')}" if fills.any() else ""
    merged = Column(values, np.asarray(np.where(fills, theirs, own)))
    return merged.compacted(), f"{lead} They agree{filled}."
