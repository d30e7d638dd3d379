"""Rows with named columns, found beneath any title rows and kept by column."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, groupby, islice, repeat
from pathlib import Path
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from ontobn.errors import FileError
from ontobn.ontology.expressions import grouped
from ontobn.probability.data.omissions import Omissions, RowKind, unused_notes
from ontobn.reasoning.wording import listed
from ontobn.translators.tables.cells import from_cell
from ontobn.translators.tables.grid import Line, column_letters
from ontobn.translators.tables.reader import TableReader, find_header, grids_of

_FAULTS_SHOWN = 200

Value = TypeVar("Value", bound=Hashable)
Record = TypeVar("Record", bound=tuple[object, ...])
Result = TypeVar("Result")


class Columns(NamedTuple):
    """The columns of a kind of sheet. `aliases` maps other spellings to these names.

    Each of `stand_ins` names the required columns otherwise, and counts where a header has none of them.
    `screen` looks at the table once its header is found, and raises if it is another kind of sheet.
    """

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    aliases: Mapping[str, str] = {}
    stand_ins: tuple[tuple[str, ...], ...] = ()
    screen: Callable[[TableReader], None] | None = None

    @property
    def known(self) -> tuple[str, ...]:
        return *self.required, *self.optional


class Row(NamedTuple):
    """`cells` has every known column, empty if the file lacks it, and then the file's other columns."""

    number: int
    cells: dict[str, str]
    fault: str | None = None


class RowFault(NamedTuple):
    """`sheet` is empty for the main sheet."""

    row: int
    message: str
    sheet: str = ""


class SheetError(FileError):
    """Some rows of a sheet are faulty. `faults` holds them all, and the message has a line for each different one."""

    def __init__(self, path: str | Path, faults: Sequence[RowFault]) -> None:
        self.faults = tuple(sorted(faults, key=lambda fault: (fault.sheet, fault.row)))
        alike = grouped(((sheet, message), row) for row, message, sheet in self.faults)
        lines = [
            f"  {sheet and f'{sheet}, '}{_rows_in_words(rows)}: {message}"
            for (sheet, message), rows in islice(alike.items(), _FAULTS_SHOWN)
        ]
        if len(alike) > _FAULTS_SHOWN:
            lines.append(f"  and {len(alike) - _FAULTS_SHOWN:,} more")
        super().__init__(path, "\n".join(["these rows need mending:", *lines]))


def _rows_in_words(numbers: Iterable[int]) -> str:
    """
    >>> _rows_in_words([2]), _rows_in_words([2, 3, 4, 9])
    ('row 2', 'rows 2-4, 9')
    """
    rows = sorted(set(numbers))
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs]
    return f"{'rows' if rows[1:] else 'row'} {listed(spans, _FAULTS_SHOWN)}"


class NoHeaderError(FileError):
    """No row of a file has the headings that its kind of sheet needs."""


@dataclass(frozen=True)
class Rows:
    """The rows of a sheet, and its `worksheet` if it has one. `omissions` has all else that its file holds.

    `columns` has the cells under each of the file's headings, and `numbers` the line of each row. `faults` tells, by
    line, what is wrong with a row's layout.
    """

    columns: Mapping[str, list[str]] = field(default_factory=dict)
    numbers: Sequence[int] = ()
    faults: Mapping[int, str] = field(default_factory=dict)
    omissions: Omissions = field(default_factory=Omissions)
    worksheet: str = ""
    known: tuple[str, ...] = ()
    separator: str = ""

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Row]:
        blank = dict.fromkeys(self.known, "")
        for number, *cells in zip(self.numbers, *self.columns.values(), strict=True):
            yield Row(number, blank | dict(zip(self.columns, cells, strict=True)), self.faults.get(number))

    def column(self, heading: str) -> list[str]:
        """Empty cells, if the file lacks it."""
        return self.columns.get(heading) or [""] * len(self)

    def notes(self, *, used: Collection[str] | None = None, worksheets: Collection[str] = ()) -> list[str]:
        """What is left out, but for some `worksheets`; and unless all are, the filled columns that are not `used`."""
        others = [title for title in self.omissions.worksheets if title not in worksheets]
        notes = replace(self.omissions, worksheets=others).notes(empty=False)
        if used is not None:
            notes += unused_notes(
                [key for key, cells in self.columns.items() if key not in used and any(cells)]
            )
        return notes


def per_value(function: Callable[[Value], Result], values: Sequence[Value]) -> list[Result]:
    """As `map`, with one call for each distinct value. Equal values share their result, which saves memory too."""
    results = {value: function(value) for value in dict.fromkeys(values)}
    if len(results) == 1:
        return [*results.values()] * len(values)
    return list(map(results.__getitem__, values))


def records(kind: type[Record], columns: Iterable[Iterable[object]]) -> list[Record]:
    """Named tuples from a column for each field, in a third of the time that `_make` takes."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))


def read_rows(data: bytes, name: str | Path, columns: Columns) -> Rows:
    """The rows beneath the header that has the required columns."""
    rows = find_rows(data, name, columns)
    if rows is None:
        raise NoHeaderError(name, f"no header row names the columns {', '.join(columns.required)}.")
    return rows


def find_rows(
    data: bytes, name: str | Path, columns: Columns, *, unless: Columns | None = None
) -> Rows | None:
    """As `read_rows`, but None if there is no such header.

    Only one worksheet may have it; those that also have the columns of `unless` do not count.
    """
    known = columns.known

    def fit(cells: Sequence[str]) -> tuple[int, int]:
        header = set(known_names(cells, columns))
        is_other = unless and set(unless.required) <= set(known_names(cells, unless))
        is_unsplit = len(cells) == 1 and re.search(r"[,;\t|]", cells[0])
        if is_other or is_unsplit or not set(columns.required) <= header:
            return 0, 0
        return 1, len(header.intersection(known))

    reader = find_header(grids_of(data, name), name, fit)
    if reader is None or not fit(reader.header)[0]:
        return None
    if columns.screen:
        columns.screen(reader)
    header = known_names(reader.header, columns)
    refuse_doubled(header, known, name, reader.header_line)
    return replace(rows_beneath(reader, header), known=known)


def refuse_doubled(header: Sequence[str], known: Iterable[str], name: str | Path, line: int) -> None:
    if doubled := [column for column in known if header.count(column) > 1]:
        raise FileError(name, f"two columns mean '{doubled[0]}'. Keep one.", line=line)


def known_names(cells: Sequence[str], columns: Columns) -> list[str]:
    """Headings, with each that means a known column spelt as that is."""
    spellings, plain = _spellings(columns), list(map(plain_heading, cells))
    if set(columns.required).isdisjoint(map(spellings.get, plain)):
        others = next((names for names in columns.stand_ins if set(names) <= set(plain)), ())
        spellings.update(zip(others, columns.required, strict=False))
    return [spellings.get(key, cell.strip()) for key, cell in zip(plain, cells, strict=True)]


def _spellings(columns: Columns) -> dict[str, str]:
    return {
        plain_heading(key): column
        for key, column in (*columns.aliases.items(), *((one, one) for one in columns.known))
    }


def rows_beneath(reader: TableReader, headings: Sequence[str]) -> Rows:
    """A reader's rows, with these headings in place of its header's."""
    header = _distinct(headings)
    width = len(header)
    columns: list[list[str]] = [[] for _ in header]
    numbers: list[int] = []
    faults: dict[int, str] = {}
    seen: list[dict[str, str]] = [{} for _ in header]
    for batch in filter(None, map(partial(_data_lines, reader), reader.batches())):
        for number, cells in batch:
            if len(cells) != width:
                if extra := next(filter(None, map(str.strip, cells[width:])), None):
                    faults[number] = (
                        f"'{extra}' lies beyond the last column. Put text with a separator in quotes."
                    )
                cells[width:] = [""] * (width - len(cells))
        numbers += [number for number, _ in batch]
        for place, part in enumerate(zip(*[cells for _, cells in batch], strict=True)):
            columns[place] += _texts(part, seen[place])
    margin = next(place for place, key in enumerate(header) if key)  # It may hold row numbers.
    reader.omissions.headless.update(column_letters(place) for place in range(margin) if any(columns[place]))
    for key, column in zip(header[margin:], columns[margin:], strict=True):
        for number, cell in () if key else zip(numbers, column, strict=True):
            if cell:
                faults.setdefault(number, f"'{cell}' lies in a column with no heading. Give it one.")
    named = {key: column for key, column in zip(header, columns, strict=True) if key}
    return Rows(
        named, numbers, faults, reader.omissions, reader.grid.worksheet, separator=reader.grid.separator
    )


def _texts(cells: Sequence[str], seen: dict[str, str]) -> Iterable[str]:
    """What some cells say. Equal ones share the text that was `seen` first."""
    if not (whole := "".join(cells)):
        return cells
    texts = list(map(str.strip, cells))
    if "'" in whole:
        texts = list(map(from_cell, texts))
    return map(seen.setdefault, texts, texts)


def _data_lines(reader: TableReader, lines: list[Line]) -> list[Line]:
    if reader.header[0].startswith("# "):  # As in CTD's files, whose header is one of their comments.
        comments = {number for number, cells in lines if cells[0].startswith("#") and not any(cells[1:])}
        reader.omissions.set_aside(RowKind.REMARK, comments)
        lines = [line for line in lines if line[0] not in comments]
    if reader.grid.worksheet:
        lines = [(number, list(map(reader.computed, cells))) for number, cells in lines]
    return lines


def _distinct(headings: Sequence[str]) -> list[str]:
    """The copies of a heading are numbered, and empty ones at the end are dropped."""
    header = list(headings)
    while header and not header[-1]:
        header.pop()
    copies: dict[str, Iterator[int]] = {}
    for place, key in enumerate(header):
        while key and header[place] in copies:
            header[place] = f"{key} {next(copies[key])}"
        copies[header[place]] = count(2)
    return header


def plain_heading(heading: str) -> str:
    """Without case, separators, and any hint in brackets: `Level (1-4)` is `level`."""
    return re.sub(r"\(.*\)|[\W_]", "", normalize("NFKC", heading[:300])).lower()
