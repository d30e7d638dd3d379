"""What a table's file holds besides its data, so that nothing in it is passed over without a word."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import ClassVar

from ontobn.reasoning.wording import counted, listed


class RowKind(Enum):
    """A kind of row that holds no case."""

    TITLE = "title row"
    SUBHEADING = "further header row"
    HEADER = "repeated header"
    EMPTY = "empty row"
    TOTAL = "summary row"
    REMARK = "footnote"


@dataclass
class Omissions:
    """The `rows` that were set aside, by line; the other `worksheets`; and filled columns that are `headless`.

    Lines are numbered as a spreadsheet numbers its rows. `header` is the header's, or 0 if there is no file.
    """

    NAMES_FILES: ClassVar[bool] = False
    """Whether its places and notes say which file they are about."""

    header: int = 0
    rows: dict[RowKind, set[int]] = field(default_factory=dict)
    worksheets: list[str] = field(default_factory=list)
    headless: set[str] = field(default_factory=set)

    def set_aside(self, kind: RowKind, lines: Iterable[int]) -> None:
        self.rows.setdefault(kind, set()).update(lines)

    @property
    def lines(self) -> list[int]:
        """All that were set aside."""
        return sorted(set().union(*self.rows.values()))

    def lines_of(self, rows: Iterable[int]) -> list[int]:
        """Those of some cases, which count from 1."""
        beneath = [line for line in self.lines if line > self.header]
        cases_before = [line - self.header - 1 - place for place, line in enumerate(beneath)]
        return [self.header + row + bisect_left(cases_before, row) for row in rows]

    def place_of(self, row: int) -> str:
        """A case, counted from 1, with its line in the file.

        >>> Omissions(2, {RowKind.TITLE: {1}, RowKind.EMPTY: {4}}).place_of(2)
        'row 2 (line 5)'
        """
        return f"row {row} (line {self.lines_of([row])[0]})" if self.header else f"row {row}"

    def place_in(self, title: str, row: int) -> str:
        """As `place_of`, among several tables. This one has the `title`."""
        return self.place_of(row) if self.NAMES_FILES else f"{self.place_of(row)} of {title}"

    def notes_on(self, title: str, *, empty: bool = True) -> list[str]:
        """As `notes`, among several tables."""
        return [note if self.NAMES_FILES else f"{title}: {note}" for note in self.notes(empty=empty)]

    def notes(self, *, empty: bool = True) -> list[str]:
        """
        >>> Omissions(2, {RowKind.TITLE: {1}, RowKind.EMPTY: {4, 9}}, ["Codes"]).notes()
        ['Left out: 1 title row (line 1); 2 empty rows (lines 4, 9); the worksheet Codes.']
        """
        parts = []
        for kind in RowKind:
            lines = [str(line) for line in sorted(self.rows.get(kind, ()))]
            if lines and (empty or kind is not RowKind.EMPTY):
                where = f"line {lines[0]}" if len(lines) == 1 else f"lines {listed(lines)}"
                parts.append(f"{counted(len(lines), kind.value)} ({where})")
        parts += [f"the worksheet {title}" for title in self.worksheets]
        parts += [f"column {letters}, which has no heading" for letters in sorted(self.headless)]
        return [f"Left out: {'; '.join(parts)}."] if parts else []


def unused_notes(columns: Sequence[str]) -> list[str]:
    return [f"Columns not used: {listed(columns, 50)}."] if columns else []
