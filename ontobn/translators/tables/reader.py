"""The one reader of tables. It finds the header, and each row beneath it is given, set aside by name, or refused."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from ontobn.decoding import decoded
from ontobn.errors import FileError
from ontobn.probability.data.omissions import Omissions, RowKind
from ontobn.translators.tables.delimited import Unclosed, text_grids
from ontobn.translators.tables.grid import Grid, Line, Uncomputed

TITLE_ROWS = 50
_BATCH = 250
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Fit = Callable[[Sequence[str]], tuple[int, int]]
"""How well a row would do as the header: 0 for not at all, and a second number that settles ties."""


class OpenQuoteError(FileError):
    def __init__(self, name: str | Path, line: int) -> None:
        super().__init__(name, "a quotation mark opens a cell here, and nothing closes it.", line=line)


class TableReader:
    """A table whose `header` is found. `above` and `beneath` are the filled rows around it, as far as looked at."""

    def __init__(self, name: str | Path, grid: Grid, rows: Sequence[Line], place: int) -> None:
        self.name, self.grid = name, grid
        self.above, self.beneath = rows[:place], rows[place + 1 :]
        self.header_line, self.header = rows[place]
        self.omissions = Omissions(header=self.header_line)
        titles = [number for number, _ in self.above]
        self.omissions.set_aside(RowKind.TITLE, titles)
        self.omissions.set_aside(RowKind.EMPTY, set(range(1, self.header_line)).difference(titles))
        self._headings = list(map(spelling, self.header))
        self._named = set(self._headings) - {""}
        self._telling = {one for one in self._named if len(one) > 2 and not one[0].isdecimal()}
        self._spelt = spelt_row(self.header)
        for number, cells in rows[: place + 1]:
            if isinstance(cells, Unclosed):
                raise OpenQuoteError(name, number)
        self._check_quotes(self.header_line, self.header)

    def rows(self) -> Iterator[Line]:
        """Those that hold data."""
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[Line]]:
        """As `rows`, some at a time. Only those that may be no data are looked at one by one."""
        lines = dropwhile(lambda line: line[0] <= self.header_line, self.grid.lines())
        while batch := list(islice(lines, _BATCH)):
            rows = [cells for _, cells in batch]
            starts = {cells[0] if cells else "" for cells in rows}
            if isinstance(rows[-1], Unclosed) or "\n" in "".join(map("".join, rows)):
                doubtful = starts
            else:
                doubtful = {one for one in starts if not one.strip() or spelling(one) in self._named}
            if doubtful:
                batch = [line for line in batch if "".join(line[1][:1]) not in doubtful or self.admits(*line)]
            yield batch

    def admits(self, number: int, cells: Sequence[str]) -> bool:
        """Whether a row holds data. If not, `omissions` says what it is."""
        if isinstance(cells, Unclosed):
            raise OpenQuoteError(self.name, number)
        self._check_quotes(number, cells)
        kind = self.kind_of(number, cells)
        if kind:
            self.omissions.set_aside(kind, [number])
        return kind is None

    def kind_of(self, number: int, cells: Sequence[str]) -> RowKind | None:
        first = next(filter(str.strip, cells), None)
        if first is None:
            return RowKind.EMPTY
        if spelling(first) not in self._named:
            return None
        spelt = spelt_row(cells)
        if not self._telling.intersection(spelt):  # Columns A and B may well hold the values b and a.
            return RowKind.HEADER if _unpadded(cells) == _unpadded(self.header) else None
        if spelt == self._spelt and (len(self._named) > 1 or first.strip() in map(str.strip, self.header)):
            return RowKind.HEADER
        filled = set(spelt) - {""}
        pairs = [(place, own) for place, own in enumerate(spelt) if own]
        in_place = [place for place, own in pairs if self._headings[place : place + 1] == [own]]
        if len(in_place) == len(pairs) > 1 and self.are_no_values(in_place):
            return RowKind.HEADER
        moved = any(own in self._telling and place not in in_place for place, own in pairs)
        if moved and len(filled & self._named) > max(1, len(filled) / 2):
            raise FileError(
                self.name,
                "this is a second header, with its columns in another order. Give all rows the same columns.",
                line=number,
            )
        return None

    def are_no_values(self, places: Sequence[int]) -> bool:
        """Whether a row that has just these of the headings is a header, and no data."""
        return True

    def computed(self, cell: str) -> str:
        """A cell that is to be used."""
        if isinstance(cell, Uncomputed):
            raise FileError(
                self.name,
                f"cell {cell} of the worksheet '{self.grid.worksheet}' is a formula with no stored value. "
                "Open the workbook in a spreadsheet program, recalculate it and save it.",
            )
        return cell

    def _check_quotes(self, number: int, cells: Sequence[str]) -> None:
        """A stray quotation mark may be closed by another, rows later. The cell between them then holds those rows."""
        separator = self.grid.separator
        if not separator or "\n" not in "".join(cells):
            return
        for cell in cells:
            if "\n" in cell.strip():
                count = cell.count(separator)
                if separator in ",;|" and not self.grid.padded:
                    count -= cell.count(f"{separator} ")  # Those of prose.
                if count >= min(len(cells), len(self.header)) - 1 and (count or number != self.header_line):
                    raise FileError(
                        self.name,
                        "a quotation mark opens a cell here that swallows the next rows. Delete the mark or, "
                        "if the cell is meant to hold these lines, save the table as .xlsx.",
                        line=number,
                    )


class _Trial(NamedTuple):
    rank: tuple[int, ...]
    fit: int
    grid: Grid
    rows: list[Line]
    place: int


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK)


def grids_of(data: bytes, name: str | Path) -> list[Grid]:
    if not is_workbook(data):
        return text_grids(decoded(data, name))
    from ontobn.translators.tables.workbook import worksheet_grids

    return worksheet_grids(data, name)


def find_header(
    grids: Iterable[Grid], name: str | Path, fit: Fit, kind: type[TableReader] = TableReader
) -> TableReader | None:
    """The table under the row that fits best, of any worksheet or separator; None for an empty file."""
    trials = [trial for grid in grids if (trial := _trial(grid, fit))]
    if not trials:
        return None
    best = max(trials, key=lambda trial: trial.rank)
    others = [one for one in trials if one.grid.worksheet != best.grid.worksheet]
    for other in others:
        if other.fit == best.fit > 0 and other.rows[other.place + 1 :]:
            titles = f"{best.grid.worksheet} and {other.grid.worksheet}"
            raise FileError(name, f"the worksheets {titles} have the same columns. Keep one.")
    reader = kind(name, best.grid, best.rows, best.place)
    reader.omissions.worksheets += [one.grid.worksheet for one in others]
    return reader


def _trial(grid: Grid, fit: Fit) -> _Trial | None:
    rows = list(islice((line for line in grid.lines() if "".join(line[1]).strip()), 2 * TITLE_ROWS))
    if not rows:
        return None
    widths = [len(list(filter(str.strip, cells))) for _, cells in rows]
    usual = max(Counter(widths).items(), key=lambda pair: pair[::-1])[0]

    def rank(place: int) -> tuple[int, int, int]:
        # A title can hold a column's name too, but it is shorter than the rows beneath it.
        is_full = 2 * widths[place] > usual or widths[place] > 1
        fits = fit(rows[place][1]) if is_full else (0, 0)
        return *fits, usual if fits[0] and 2 * widths[place] > usual else min(widths[place], usual)

    ranks = list(map(rank, range(min(len(rows), TITLE_ROWS))))
    place = ranks.index(max(ranks))
    (fits, detail, _), width = ranks[place], min(widths[place], usual)
    if grid.worksheet:
        return _Trial((fits, place + 1 < len(rows), detail, width), fits, grid, rows, place)
    even = sum(len(cells) == len(rows[place][1]) for _, cells in rows[place:])
    splits = width > 1 and grid.separator != " "  # Spaces split any title or heading.
    return _Trial((splits and fits > 0, fits, detail, splits, even), fits, grid, rows, place)


def spelling(cell: str) -> str:
    """What stays the same when an export repeats a row on its next page, or two exports are joined."""
    return " ".join(cell.replace("\ufeff", "").split()).strip('"').casefold()


def _unpadded(cells: Sequence[str]) -> list[str]:
    return [cell.strip("\ufeff ") for cell in cells]


def spelt_row(cells: Sequence[str]) -> tuple[str, ...]:
    spelt = list(map(spelling, cells))
    while spelt and not spelt[-1]:
        spelt.pop()
    return tuple(spelt)
