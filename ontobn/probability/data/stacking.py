"""Tables with the same columns, one beneath the other."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from ontobn.cells.numbers import number_text, numbers, unmistakable
from ontobn.cells.values import key, name_key
from ontobn.probability.data.omissions import Omissions
from ontobn.probability.data.table import Column, Table
from ontobn.probability.sampling import code_type
from ontobn.reasoning.wording import listed

_TWO_READINGS = re.compile(r"[1-9]\d{,2}[.,]\d{3}")


@dataclass
class StackOmissions(Omissions):
    """Those of each of the `parts`, by its title. `ends` has the number of each part's last row in the stack."""

    NAMES_FILES = True

    parts: list[tuple[str, Omissions]] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def place_of(self, row: int) -> str:
        part = bisect_left(self.ends, row)
        title, own = self.parts[part]
        return own.place_in(title, row - [0, *self.ends][part])

    def notes(self, *, empty: bool = True) -> list[str]:
        spans = [
            f"{title} (rows {start + 1:,} to {end:,})" if end > start else f"{title} (no rows)"
            for (title, _), start, end in zip(self.parts, [0, *self.ends], self.ends, strict=False)
        ]
        own = [note for title, part in self.parts for note in part.notes_on(title, empty=empty)]
        return [f"Stacked: {listed(spans, 50)}.", *own]


def column_keys(table: Table) -> frozenset[str]:
    """The same for tables that can be stacked, whatever the order and spelling of their headings."""
    return frozenset(name_key(name) for name in table.names if name)


def fetch_for(whole: Table, part: Table, names: Collection[str]) -> None:
    """Read a table as the one that it is a part of is to be read."""
    part.states, part.keeps_blank_rows = whole.states, whole.keeps_blank_rows
    part.fetch(set(names))


def stacked(parts: Sequence[Table]) -> Table:
    """With the headings of the first."""
    if len(parts) == 1:
        return parts[0]
    omissions = StackOmissions(parts=[(part.title, part.omissions) for part in parts])
    marks = {part.usual for part in parts} - {None}

    def read(names: Sequence[str]) -> tuple[list[Column], int]:
        pieces = []
        for part in parts:
            own = list(map(part.column, names))
            fetch_for(table, part, own)
            pieces.append(
                [_with_plain_marks(part, one) if len(marks) > 1 else part.columns[one] for one in own]
            )
        omissions.ends = list(accumulate(part.rows for part in parts))
        return [concatenated(columns) for columns in zip(*pieces, strict=True)], omissions.ends[-1]

    title = listed([part.title for part in parts], 3)
    table = Table(title, parts[0].names, next(iter(marks)) if len(marks) == 1 else None, read, omissions)
    table.durations = set(table.names).intersection(*(part.durations for part in parts))
    table.identifiers = {table.column(name) for part in parts for name in part.identifiers}
    return table


def concatenated(columns: Iterable[Column]) -> Column:
    places: dict[str, int] = {}
    moved = [(one, [places.setdefault(text, len(places)) for text in one.values]) for one in columns]
    kind = code_type(len(places))
    return Column(list(places), np.concatenate([np.array(own, kind)[one.codes] for one, own in moved]))


def _with_plain_marks(part: Table, name: str) -> Column:
    """7.000 is read by the decimal mark of its own file, since the other files have another."""
    values, codes = part.columns[name]
    keys = list(map(key, values))
    if not any(map(_TWO_READINGS.fullmatch, keys)):
        return part.columns[name]
    found = numbers(keys, name, usual=part.usual)
    texts = [
        unmistakable(number_text(number)) if _TWO_READINGS.fullmatch(spelt) else text
        for text, spelt, number in zip(values, keys, found, strict=True)
    ]
    return Column(texts, codes)
