"""A whole table from which batches are cut: one in memory, or one that is fetched chunk by chunk.

How a column is read, such as its decimal mark or its order of dates, depends on all its different values. So these are
gathered first, and each batch is given them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ontobn.errors import LimitError, OntobnError
from ontobn.probability.data.stacking import fetch_for
from ontobn.probability.data.table import Column, Table
from ontobn.probability.inference.contraction import Array
from ontobn.probability.sampling import code_type
from ontobn.runtime import progress

MAX_DIFFERENT_TEXTS = 200_000
_TELLING_VALUES = 20_000
"""Typed numbers and dates have one spelling, so this many of them tell how all are read."""
_CELLS_KEPT = 2_000_000
"""A table of no more is fetched only once."""

Chunk = Any
"""An Arrow table of some rows."""


class Whole(ABC):
    """Once it is surveyed, it has its number of `rows`, and the different `values` of its columns.

    The `table` tells all that is known before, such as the headings.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.rows = 0
        self.values: dict[str, Sequence[str]] = {}

    @abstractmethod
    def survey(self, names: Sequence[str], like: Table, id: str | None, *, by_patient: bool) -> None:
        """Get ready to give these columns, read as for the table `like`. The values of `id` are needed `by_patient`."""

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """All rows, in a form that `column` reads. For a column whose `values` are all known, it is their places."""

    @abstractmethod
    def counts(self, name: str) -> Array:
        """How many rows hold each of the `values`."""

    @abstractmethod
    def first_row(self, name: str, place: int) -> int:
        """The first, from 1, that holds one of the `values`."""

    def column(self, name: str, cells: Any) -> Column:
        """Its values begin with the whole table's."""
        return Column(self.values[name], cells.to_numpy())

    def pairs(self, name: str, other: str) -> NDArray[np.intp]:
        """(2, pairs): the places of two columns' values that stand in one row somewhere."""
        found, size = np.zeros(0, np.intp), len(self.values[other])
        for chunk in self.chunks():
            found = np.union1d(found, chunk[name].to_numpy().astype(np.intp) * size + chunk[other].to_numpy())
        return np.array(np.divmod(found, size))

    def changed(self) -> OntobnError:
        return OntobnError(f"The rows of {self.table.title} changed while they were read. Use a fixed copy.")


class InMemory(Whole):
    """A file or a data frame, which takes a byte or two for each cell."""

    def survey(self, names: Sequence[str], like: Table, id: str | None, *, by_patient: bool) -> None:
        fetch_for(like, table := self.table, names)
        self.rows, self.values = table.rows, {name: table.values(name) for name in names}

    def chunks(self) -> Iterator[Chunk]:
        yield pa.table({name: column.codes for name, column in self.table.columns.items()})

    def counts(self, name: str) -> Array:
        return self.table.counts(name)

    def first_row(self, name: str, place: int) -> int:
        return self.table.first_row(name, place)


class Selection(NamedTuple):
    """Some columns of a table. `chunks` fetches them anew each time; `spelt` gives a cell's text, column by column."""

    schema: Any
    chunks: Callable[[], Generator[Chunk]]
    spelt: Sequence[Callable[[Any], str]]


class _Census:
    """A column's different values as they first occur, after a null. Past the `most` that it takes, it `is_open`."""

    def __init__(self, kind: Any, most: int | None) -> None:
        self.keys = pa.nulls(1, kind)
        self.counts, self.firsts = np.zeros(1), np.zeros(1, np.int64)
        self.is_open = most == 0
        self._most = most

    def add(self, cells: Any, start: int) -> None:
        places = self.places(cells)
        if (unknown := places < 0).any() and not self.is_open:
            keys = pa.concat_arrays([self.keys, pc.unique(cells.filter(unknown))])
            self.keys = keys[: None if self._most is None else self._most + 1]
            self.is_open = len(self.keys) < len(keys)
            more = 0, len(self.keys) - len(self.counts)
            self.counts, self.firsts = np.pad(self.counts, more), np.pad(self.firsts, more)
            places = self.places(cells)
        counts = np.bincount(places + 1, minlength=len(self.keys) + 1)[1:]
        if (is_new := (counts > 0) & (self.counts == 0)).any():
            rows = np.flatnonzero(np.append(is_new, False)[places])
            new, firsts = np.unique(places[rows], return_index=True)
            self.firsts[new] = start + rows[firsts] + 1
        self.counts += counts

    def places(self, cells: Any) -> NDArray[np.int32]:
        """Among the `keys`, or else -1."""
        places: NDArray[np.int32] = pc.index_in(cells, self.keys).fill_null(-1).to_numpy()
        return places


class Fetched(Whole):
    """A table in a database. `select` takes the names of some columns, and that of the ids among them."""

    def __init__(
        self, title: str, names: Sequence[str], select: Callable[[Sequence[str], str | None], Selection]
    ) -> None:
        super().__init__(Table(title, names, ".", lambda _: ([], 0)))
        self._select = select
        self._censuses: dict[str, _Census] = {}

    def survey(self, names: Sequence[str], like: Table, id: str | None, *, by_patient: bool) -> None:
        schema, self._fetch, spelt = self._select(names, id)
        self._spelt = dict(zip(names, spelt, strict=True))
        self._censuses = {}
        for name, kind in zip(names, schema.types, strict=True):
            most = MAX_DIFFERENT_TEXTS if pa.types.is_string(kind) else _TELLING_VALUES
            self._censuses[name] = _Census(kind, most if name != id else None if by_patient else 0)
        self.rows, kept = 0, list[Chunk]()
        for chunk in self._fetch():
            for (name, census), cells in zip(self._censuses.items(), chunk.columns, strict=True):
                census.add(cells, self.rows)
                if census.is_open and name != id and pa.types.is_string(cells.type):
                    raise LimitError(
                        f"The text column '{name}'",
                        limit=MAX_DIFFERENT_TEXTS,
                        unit="different values",
                        way_out="If they are numbers or dates, cast them in a query.",
                    )
            self.rows += chunk.num_rows
            kept = [*kept, chunk] if self.rows * len(names) <= _CELLS_KEPT else []
            progress.info("Looking through %s: %s rows", self.table.title, f"{self.rows:,}")
        if kept or not self.rows:
            self._fetch = lambda: (chunk for chunk in kept or [schema.empty_table()])
        self.values = {name: self._texts(name, census.keys) for name, census in self._censuses.items()}

    def chunks(self) -> Iterator[Chunk]:
        rows = 0
        with closing(self._fetch()) as chunks:
            for chunk in chunks:
                if (rows := rows + chunk.num_rows) > self.rows:
                    break
                yield pa.table(list(map(self._coded, self._censuses, chunk.columns)), list(self._censuses))
        if rows != self.rows:
            raise self.changed()

    def counts(self, name: str) -> Array:
        """The last of an open column's values stands for all that came after it."""
        counts = self._censuses[name].counts.copy()
        counts[-1] += self.rows - counts.sum()
        return counts

    def first_row(self, name: str, place: int) -> int:
        return int(self._censuses[name].firsts[place])

    def column(self, name: str, cells: Any) -> Column:
        if not (census := self._censuses[name]).is_open:
            return super().column(name, cells)
        others = pc.unique(cells.filter(census.places(cells) < 0))
        places = pc.index_in(cells, pa.concat_arrays([census.keys, others])).to_numpy()
        values = [*self.values[name], *self._texts(name, others)]
        return Column(values, places.astype(code_type(len(values))))

    def pairs(self, name: str, other: str) -> NDArray[np.intp]:
        """None are needed for an open column, whose values are typed."""
        is_open = self._censuses[name].is_open or self._censuses[other].is_open
        return np.zeros((2, 0), np.intp) if is_open else super().pairs(name, other)

    def _coded(self, name: str, cells: Any) -> Any:
        if (census := self._censuses[name]).is_open:
            return cells
        if (places := census.places(cells)).min(initial=0) < 0:
            raise self.changed()
        return places.astype(code_type(len(census.keys)))

    def _texts(self, name: str, keys: Any) -> list[str]:
        spelt = self._spelt[name]
        return ["" if key is None else spelt(key) for key in keys.to_pylist()]
