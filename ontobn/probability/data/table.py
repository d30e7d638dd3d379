"""Cases in memory, each column as its distinct values and a small number for each row."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import compress, count
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.expressions import Expression
from ontobn.cells.numbers import derived_text
from ontobn.probability.data.omissions import Omissions
from ontobn.probability.data.source import Lookup, NumberColumns, ReadyOperands, Source
from ontobn.probability.data.sums import Cells, Summed
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.learning.counting import Tally, counted, tallied
from ontobn.probability.sampling import code_type
from ontobn.runtime import in_parallel

Made = TypeVar("Made")


class Column(NamedTuple):
    values: Sequence[Any]
    """Texts, but for a reader that has yet to decode them."""
    codes: NDArray[np.signedinteger]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        cells = list(texts)
        places = dict(zip(dict.fromkeys(cells), count()))
        return cls(
            list(places), np.fromiter(map(places.__getitem__, cells), code_type(len(places)), len(cells))
        )

    def through(self, results: NDArray[Any]) -> NDArray[Any]:
        """For each row, the result that stands at its value's place."""
        if results.dtype == self.codes.dtype == np.int8:  # Bytes are translated several times as fast.
            return np.frombuffer(self.codes.tobytes().translate(results.tobytes().ljust(256)), np.int8)
        return results.take(self.codes)

    def compacted(self) -> "Column":
        """Without the values that no row holds."""
        held = np.zeros(len(self.values), bool)
        held[self.codes] = True
        places = (np.cumsum(held) - 1).astype(self.codes.dtype)
        return Column(list(compress(self.values, held)), self.through(places))


class PlanColumns(NamedTuple):
    """Where each row is a plan in a file of its own: the headings of its `file` and its `patient`.

    Some columns hide a name or a birth date. They are also here `whole`, which is only for joining.
    """

    file: str
    patient: str
    whole: Mapping[str, Column]


class Longer(Protocol):
    """A table that is gone through in batches. It keeps what was `made` once, and may know all its `patients`."""

    made: dict[Hashable, Any]
    patients: Sequence[str]

    @property
    def is_last(self) -> bool:
        """Whether the present batch is."""

    def pairs(self, name: str, other: str) -> NDArray[np.intp]:
        """(2, pairs): the places of two columns' values that stand in one row somewhere."""


class Table(Source):
    """`read` gives the named columns, and the number of rows."""

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        usual: str | None,
        read: Callable[[Sequence[str]], tuple[list[Column], int]],
        omissions: Omissions | None = None,
    ) -> None:
        super().__init__(title, names, usual, omissions)
        self._kept: NDArray[np.intp] | None = None
        self.keeps_blank_rows = False
        """Whether a row of empty cells between two cases of a file is a case too, as it is in a data frame."""
        self.plans: PlanColumns | None = None
        self.joined: set[str] = set()
        """The fetched columns that came from a table with one row for each identifier."""
        self._read = read
        self._counts: dict[str, Array] = {}
        self.columns: dict[str, Column] = {}
        self.rows = 0
        self.longer: Longer | None = None
        """The table of which this is one batch."""

    def fetch(self, names: Iterable[str]) -> None:
        wanted = sorted(names, key=self.names.index)
        columns, self.rows = self._read(wanted)
        self.columns = dict(zip(wanted, columns, strict=True))
        self._counts.clear()

    def values(self, name: str) -> Sequence[str]:
        return self.columns[name].values

    def counts(self, name: str) -> Array:
        if name not in self._counts:  # All at once, since the others will be asked for next.
            names = [other for other in self.columns if other not in self._counts]
            self._counts.update(zip(names, in_parallel(self._count, names, self.rows), strict=True))
        return self._counts[name]

    def looked_up(self, name: str, results: NDArray[Any]) -> Any:
        import pandas as pd

        return pd.array(self.columns[name].through(results.astype(np.float64)), dtype="Float64")

    def derive(self, name: str, operand: Any) -> None:
        found = operand.to_numpy(np.float64, na_value=np.nan)
        levels, codes = np.unique(np.where(np.isfinite(found), found, np.nan), return_inverse=True)
        truth = operand.dtype == "boolean"
        texts = [derived_text(level, truth=truth) for level in levels.tolist()]
        self.columns[name] = Column(texts, codes.astype(code_type(len(texts))))

    def keep(self, condition: Any) -> None:
        kept = condition.to_numpy(bool, na_value=False)
        self.columns = {name: Column(values, codes[kept]) for name, (values, codes) in self.columns.items()}
        self._kept = np.flatnonzero(kept) if self._kept is None else self._kept[kept]
        self.rows = len(self._kept)
        self._counts.clear()

    def part(self, rows: NDArray[np.intp]) -> "Table":
        """Some rows of the fetched columns, as a table that knows no other row's values. They keep their numbers."""
        columns = self.columns

        def read(names: Sequence[str]) -> tuple[list[Column], int]:
            picked = [Column(columns[name].values, columns[name].codes[rows]) for name in names]
            return [column.compacted() for column in picked], len(rows)

        part = Table(self.title, self.names, self.usual, read, self.omissions)
        part._kept, part.marks, part.joined = self.places[rows], self.marks, self.joined
        part.durations = self.durations
        part.units, part.computed, part.identifiers = self.units, self.computed, self.identifiers
        return part

    @property
    def places(self) -> NDArray[np.intp]:
        """Those of the rows in the whole table, from 0."""
        return np.arange(self.rows) if self._kept is None else self._kept

    def first_row(self, name: str, place: int) -> int:
        return self._number(int(np.argmax(self.columns[name].codes == place)))

    def place_of(self, row: int) -> str:
        """Where the file has one of the rows that are kept, which count from 0."""
        return self.omissions.place_of(self._number(row))

    def _number(self, row: int) -> int:
        return 1 + (row if self._kept is None else int(self._kept[row]))

    def once(self, name: Hashable, make: Callable[[], Made]) -> Made:
        """Something that does not depend on the rows, and so is made for only the first batch of a longer table."""
        made: dict[Hashable, Any] = self.longer.made if self.longer else {}
        found: Made = made[name] if name in made else made.setdefault(name, make())
        return found

    def totals(self, name: Hashable, *amounts: Any) -> tuple[Any, ...] | None:
        """Numbers or lists, added up over the batches of a longer table. They are None before its last batch."""
        if not self.longer:
            return amounts
        if (earlier := self.longer.made.get(name)) is not None:
            amounts = tuple(own + more for own, more in zip(earlier, amounts, strict=True))
        self.longer.made[name] = amounts
        return amounts if self.longer.is_last else None

    def note_on(self, name: str, rows: NDArray[np.intp], words: Callable[[str], str]) -> str:
        """What `words` makes of a column's cells in some rows, as `cells_in_words` gives them. Batches add up."""
        values, codes = self.columns[name]
        found = (one.tolist() for one in np.unique(codes[rows], return_index=True, return_counts=True))
        cells = Cells(
            {values[place]: (self._number(int(rows[at])), n) for place, at, n in zip(*found, strict=True)}
        )
        omissions = self.omissions
        return Summed(words(""), lambda all: words(all.in_words(omissions)), cells)

    def coded(self, lookups: Sequence[Lookup]) -> list[NDArray[np.signedinteger]]:
        """Each variable's state in each row."""
        return [
            self.columns[one[0]].through(one[1]) if one else np.full(self.rows, -1, np.int8)
            for one in lookups
        ]

    def tally(self, lookups: Sequence[Lookup], families: Sequence[Scope], sizes: Sequence[int]) -> Tally:
        return tallied(self.coded(lookups), families, sizes)

    def how_many(
        self,
        numbers: NumberColumns,
        tests: Sequence[Expression],
        *,
        different: bool = False,
        among_first: int | None = None,
    ) -> list[int]:
        rows = {
            name: own[self.columns[column].codes[:among_first]] for name, (column, own) in numbers.items()
        }
        if different:
            whole = np.array(list(rows.values()))
            whole = whole[:, np.lexsort(whole)]
            is_new = np.append(True, (whole[:, 1:] != whole[:, :-1]).any(axis=0))
            rows = dict(zip(rows, whole[:, is_new], strict=True))
        return [int(np.count_nonzero(test.evaluate(ReadyOperands(rows)))) for test in tests]

    def sample(self, lookups: Sequence[Lookup], most: int) -> Codes:
        rows = np.random.default_rng(0).choice(self.rows, min(most, self.rows), replace=False)
        blank = np.full(len(rows), -1)
        return np.array(
            [one[1][self.columns[one[0]].codes[rows]] if one else blank for one in lookups], np.int32
        )

    def _count(self, name: str) -> Array:
        values, codes = self.columns[name]
        if len(values) <= 8:  # A few passes over bytes beat one that must widen them.
            return np.array([np.count_nonzero(codes == code) for code in range(len(values))], np.float64)
        return counted([codes], [len(values)]).dense((len(values),))
