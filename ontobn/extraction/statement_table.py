"""Statements by column, so that a million of them can be stored and filtered with no record made for each."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from ontobn.ontology.records import Statement
from ontobn.runtime import collector_paused

_PAGE = 1024
_MOST_HEADINGS = 64
"""So many of the curator's headings are stored as columns. Free text with a colon could make one for each row."""
_OTHER_REMARKS = "remarks"


class Column(NamedTuple):
    """The distinct values of a column, and for each row the place of its value among them."""

    values: Sequence[Any]
    codes: Sequence[int]

    @classmethod
    def of(cls, cells: Iterable[Any]) -> "Column":
        """
        >>> Column.of("aba")
        Column(values=['a', 'b'], codes=b'\\x00\\x01\\x00')
        """
        cells = list(cells)
        places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
        codes = map(places.__getitem__, cells)
        return cls(list(places), bytes(codes) if len(places) <= 256 else array("I", codes))

    def cells(self) -> Iterator[Any]:
        return map(list(self.values).__getitem__, self.codes)

    def mapped(self, function: Callable[[Any], Any]) -> "Column":
        """Its values need then not be distinct."""
        return Column(list(map(function, self.values)), self.codes)

    def as_bytes(self) -> bytes:
        """The cells, if they are truth values or small numbers."""
        if isinstance(self.codes, bytes):
            return self.codes.translate(bytes(self.values).ljust(256))
        return bytes(self.cells())


class StatementTable(Sequence[Statement]):
    """Some statements, with a column for each of their fields, and for each heading of their remarks."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._rows = statements
        self._columns: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def __iter__(self) -> Iterator[Statement]:
        return iter(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | StatementTable) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __add__(self, other: Iterable[Statement]) -> tuple[Statement, ...]:
        return (*self, *other)

    def __radd__(self, other: Iterable[Statement]) -> tuple[Statement, ...]:
        return (*other, *self)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} statements>"

    def column(self, field: str) -> Column:
        if field not in self._columns:
            self._columns[field] = Column.of(map(attrgetter(field), self._rows))
        return self._columns[field]

    def headings(self) -> list[str]:
        """Those of the curator's own columns."""
        others = chain.from_iterable(self._remarks[_OTHER_REMARKS].values)
        return sorted(
            {*(name[:-2] for name in self._remarks if name != _OTHER_REMARKS), *map(_heading, others)}
        )

    def own_column(self, heading: str) -> Column:
        """Each cell is a tuple of texts."""
        return self._remarks.get(f"{heading}: ", self._remarks[_OTHER_REMARKS]).mapped(
            lambda remarks: tuple([one.split(": ", 1)[-1] for one in remarks if _heading(one) == heading])
        )

    @cached_property
    def _remarks(self) -> dict[str, Column]:
        """By their heading, with its colon."""
        whole = self.column("remarks")
        parts: dict[str, list[tuple[str, ...]]] = {_OTHER_REMARKS: [()] * len(whole.values)}
        part_of: dict[str, list[tuple[str, ...]]] = {}
        for place, remarks in enumerate(whole.values):
            for remark in remarks:
                if (heading := _heading(remark)) not in part_of:
                    name = f"{heading}: " if len(parts) <= _MOST_HEADINGS else _OTHER_REMARKS
                    part_of[heading] = parts[name] = parts.get(name) or [()] * len(whole.values)
                part_of[heading][place] += (remark,)
        return {name: Column.of(map(part.__getitem__, whole.codes)) for name, part in parts.items()}

    @collector_paused()
    def stored(self) -> tuple[dict[str, Any], bytes]:
        """The arguments of a `StoredTable`. The remarks of each statement must be sorted."""
        columns = {field: self.column(field) for field in Statement._fields if field != "remarks"}
        layout: dict[str, Any] = {}
        data = bytearray()

        def place_of(part: bytes) -> tuple[int, int]:
            data.extend(part)
            return len(data) - len(part), len(data)

        for name, column in (columns | self._remarks).items():
            values = list(column.values)
            pages = (json.dumps(values[at : at + _PAGE]).encode() for at in range(0, len(values), _PAGE))
            layout[name] = len(values), place_of(bytes(column.codes)), list(map(place_of, pages))
        return layout, bytes(data)


class StoredTable(StatementTable):
    """A value is decoded, and a record made, only when it is asked for."""

    def __init__(self, layout: dict[str, Any], data: bytes | memoryview) -> None:
        view = memoryview(data)
        columns = {
            name: Column(
                _Pages(count, [view[start:stop] for start, stop in pages]),
                bytes(view[slice(*codes)]) if count <= 256 else view[slice(*codes)].cast("I"),
            )
            for name, (count, codes, pages) in layout.items()
        }
        self._columns = {field: columns.pop(field) for field in Statement._fields if field != "remarks"}
        self._remarks = columns

    def __len__(self) -> int:
        return len(self._columns["level"].codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or "_rows" in vars(self):
            return self._rows[index]
        cells = {field: values[codes[index]] for field, (values, codes) in self._columns.items()}
        cells["remarks"] = _joined(*(values[codes[index]] for values, codes in self._remarks.values()))
        return Statement(**cells)

    @cached_property
    @collector_paused()
    def _rows(self) -> tuple[Statement, ...]:  # type: ignore[override]
        cells = {field: column.cells() for field, column in self._columns.items()}
        remarks = [column.cells() for column in self._remarks.values()]
        cells["remarks"] = map(_joined, *remarks) if len(remarks) > 1 else remarks[0]
        return tuple(map(Statement._make, zip(*map(cells.__getitem__, Statement._fields), strict=True)))


class PartialTable(StatementTable):
    """Some rows of a table. Its columns may have values that none of these rows has."""

    def __init__(self, whole: StatementTable, rows: Sequence[int]) -> None:
        self._whole, self._places = whole, rows
        self._columns = {}

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return self._whole[self._places[index]]

    def __iter__(self) -> Iterator[Statement]:
        return map(self._whole.__getitem__, self._places)

    def column(self, field: str) -> Column:
        if field not in self._columns:
            values, codes = self._whole.column(field)
            taken = map(codes.__getitem__, self._places)
            self._columns[field] = Column(
                values, bytes(taken) if isinstance(codes, bytes) else array("I", taken)
            )
        return self._columns[field]


class _Pages(Sequence[Any]):
    """Values in JSON, of which the lists stand for tuples."""

    def __init__(self, count: int, pages: list[memoryview]) -> None:
        self._count, self._pages = count, pages
        self._read: dict[int, list[Any]] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._page(index // _PAGE)[index % _PAGE]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(self._page, range(len(self._pages))))

    def _page(self, number: int) -> list[Any]:
        if number not in self._read:
            values = json.loads(bytes(self._pages[number]))
            self._read[number] = list(map(tuple, values)) if isinstance(values[0], list) else values
        return self._read[number]


def _heading(remark: str) -> str:
    heading, colon, _ = remark.partition(": ")
    return heading if colon else "remark"


def _joined(*parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(sum(parts, ())))
