"""A file of cases as columns."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from ontobn.cells.numbers import proven_mark, unmistakable
from ontobn.decoding import encoding_of
from ontobn.errors import FileError
from ontobn.files import File, path_of, read_bytes, stream_of
from ontobn.probability.data.omissions import Omissions, RowKind
from ontobn.probability.data.table import Column, Table
from ontobn.probability.sampling import code_type
from ontobn.translators.tables.blocks import (
    Block,
    Body,
    block_of,
    body_of,
    misplaced_headings,
    suspects_among,
)
from ontobn.translators.tables.case_reader import CaseReader, naming
from ontobn.translators.tables.delimited import DOUBLED_END
from ontobn.translators.tables.grid import NumberText, column_letters
from ontobn.translators.tables.reader import find_header, grids_of, is_workbook
from ontobn.translators.tables.totals import summary_rows

_SMALL = 1 << 14
"""A text of fewer bytes is read sooner row by row."""
_HEAD = 1 << 18
_LINE_END = re.compile(rb"\r{,2}\n|\r")


def read_case_file(source: File, expected: Collection[str]) -> Table:
    """`expected` are names that the header may hold, by which it is told from a title."""
    file, path = _File(source), path_of(source)
    reader = find_header(grids_of(file.top, path), path, naming(expected), CaseReader)
    if not isinstance(reader, CaseReader):
        raise FileError(path, "is empty.")

    def read(names: Sequence[str]) -> tuple[list[Column], int]:
        columns = _cases(file, reader, [reader.names.index(name) for name in names], table)
        return columns[: len(names)], len(columns[0].codes)

    table = Table(str(path), reader.names, _usual_mark(reader), read, reader.omissions)
    return table


class _File:
    """`top` is the whole of a file, or if it is a long text, its first lines. UTF-16 becomes UTF-8 on the way."""

    def __init__(self, source: File) -> None:
        self._source, self._is_wide = source, False
        is_pipe = isinstance(source, Path) and not source.is_file()  # It can be read only once.
        self.top = b"" if is_pipe else self._first_lines()
        self.is_whole = len(self.top) < _SMALL or is_workbook(self.top)
        if self.is_whole:
            self.top = read_bytes(source)
            return
        self._encoding = encoding_of(self.top, path_of(source))
        if self._encoding == "utf_16":
            self._encoding, self._is_wide = "utf_8", True
            self.top = self._first_lines()

    def body(self, reader: CaseReader, places: Sequence[int]) -> Body:
        if self.is_whole:
            return _whole_body(reader, places)
        from ontobn.translators.tables.bulk import Bulk

        bulk = Bulk(reader, places, self._encoding, doubled_ends=DOUBLED_END.encode() in self.top)
        with self._opened() as stream:
            stream.read(self._header_end(reader))
            body = body_of(reader, bulk.blocks(stream), len(places))
        texts = bulk.texts([column.values for column in body.columns])
        columns = [Column(values, column.codes) for values, column in zip(texts, body.columns, strict=True)]
        return body._replace(columns=columns)

    def _header_end(self, reader: CaseReader) -> int:
        rows = islice(reader.grid.lines(), reader.header_line)
        lines = sum(1 + "".join(cells).count("\n") for _, cells in rows)
        return [0, *(match.end() for match in islice(_LINE_END.finditer(self.top), lines))][-1]

    def _first_lines(self) -> bytes:
        with self._opened() as stream:
            head = stream.read(_HEAD)
        end = max(head.rfind(b"\n"), head.rfind(b"\r", 0, -2)) + 1
        if end % 2 and head[end : end + 1] == b"\0":  # UTF-16 ends a line with two bytes.
            end += 1
        return head[:end]

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with stream_of(self._source) as raw:
                stream: Any = gzip.open(raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw  # noqa: SIM115
                if self._is_wide:
                    import pyarrow as pa

                    stream = pa.transcoding_input_stream(pa.input_stream(stream), "utf-16", "utf-8")
                yield stream
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise FileError(path_of(self._source), getattr(error, "strerror", None) or str(error)) from error


def _whole_body(reader: CaseReader, places: Sequence[int]) -> Body:
    rows = [cells for number, cells in reader.grid.lines() if number > reader.header_line]
    if not reader.grid.worksheet:
        return body_of(reader, [block_of(rows, places)], len(places))

    def typed(cell: str) -> str:
        return unmistakable(str(cell)) if isinstance(cell, NumberText) else reader.computed(cell)

    columns = [Column.of(typed(cells[place]) for cells in rows) for place in places]
    moved = misplaced_headings(columns, reader.other_headings(places))
    suspects = np.union1d(suspects_among(columns, reader.may_be_no_data), moved).tolist()
    return body_of(reader, [Block(columns, len(rows), rows.__getitem__, suspects)], len(places))


def _cases(file: _File, reader: CaseReader, places: list[int], table: Table) -> list[Column]:
    """The columns at some places, and perhaps more, without the rows that sum up others."""
    omissions = reader.omissions
    headless = [place for place, name in enumerate(reader.names) if not name]
    filled = {
        place
        for place in headless
        if any("".join(row[place : place + 1]).strip() for _, row in reader.beneath)
    }
    wanted = [*places, *(place for place in headless if place not in filled and place not in places)] or [0]
    columns, first, tail, blank = file.body(reader, wanted)
    known = dict(zip(wanted, columns, strict=True))
    filled.update(place for place in headless if place in known and any(map(str.strip, known[place].values)))
    omissions.headless.update(map(column_letters, filled))

    def read(others: Sequence[int]) -> list[Column]:
        if new := [place for place in others if place not in known]:
            known.update(zip(new, file.body(reader, new).columns, strict=True))
        return [known[place] for place in others]

    count = len(columns[0].codes)
    ends = {count - len(tail) + place: cells for place, (_, cells) in enumerate(tail)}
    if first:
        ends[0] = first[1]
    named = [place for place, name in enumerate(reader.names) if name]
    omissions.rows.pop(RowKind.TOTAL, None)
    if totals := summary_rows(ends, named, places, table.states, read):
        omissions.set_aside(RowKind.TOTAL, omissions.lines_of([row + 1 for row in totals]))
        columns = [Column(values, np.delete(codes, totals)) for values, codes in columns]
    if table.keeps_blank_rows and blank and len(columns[0].codes):
        columns = _with_blank_rows(columns, blank, omissions)
    if any(
        max(lines, default=0) > omissions.header
        for kind, lines in omissions.rows.items()
        if kind is not RowKind.EMPTY
    ):
        return [column.compacted() for column in columns]  # A heading or a total must not pass for a value.
    return columns


def _with_blank_rows(columns: list[Column], blank: Sequence[int], omissions: Omissions) -> list[Column]:
    """Those that lie between two cases. They no longer count as left out."""
    first, last = omissions.lines_of([1, len(columns[0].codes)])
    if not (between := [line for line in blank if first < line < last]):
        return columns
    set_aside = [line for line in omissions.lines if line > omissions.header]
    places = np.subtract(between, omissions.header + 1) - np.searchsorted(set_aside, between)
    omissions.rows[RowKind.EMPTY].difference_update(between)
    return [
        Column([*values, ""], np.insert(codes.astype(code_type(len(values) + 1)), places, len(values)))
        for values, codes in columns
    ]


def _usual_mark(reader: CaseReader) -> str | None:
    """Programs that write decimal commas put semicolons between cells, and no others put commas."""
    grid = reader.grid
    if grid.separator in (",", ";"):
        return "." if grid.separator == "," else ","
    cells = {
        cell.strip() for _, row in reader.beneath[:20] for cell in row if not isinstance(cell, NumberText)
    }
    return proven_mark(cells)
