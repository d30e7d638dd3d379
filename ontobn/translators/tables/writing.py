"""Writing rows as CSV, TSV or xlsx, with all text kept as text."""

import csv
import datetime
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ontobn.errors import LimitError
from ontobn.translators.tables.cells import to_cell

Cell = str | int | float | None
MAX_ROWS = 1 << 20
MAX_CELL_TEXT = (1 << 15) - 1


class Verbatim(str):
    """A text of our own that is known to be no formula, and so needs no apostrophe."""

    __slots__ = ()


class Worksheet(NamedTuple):
    """`hints` are shown when a column's cell is entered, and `choices` are offered there. Long text is `wrapped`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    hints: Mapping[str, str] = {}
    choices: Mapping[str, Sequence[Cell]] = {}
    wrapped: Sequence[str] = ()


def to_delimited(header: Sequence[str], rows: Iterable[Sequence[Cell]], *, separator: str = ",") -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(map(to_cell, header))
    writer.writerows(
        [to_cell(cell) if isinstance(cell, str) and type(cell) is not Verbatim else cell for cell in row]
        for row in rows
    )
    return stream.getvalue()


def to_workbook(sheets: Iterable[Worksheet]) -> bytes:
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same rows give the same bytes.
        heading = book.add_format({"bold": True, "bg_color": "#dfe7ef", "bottom": 1})
        text = book.add_format({"num_format": "@", "valign": "top"})
        prose = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        for sheet in sheets:
            _check_size(sheet)
            page = book.add_worksheet(sheet.title)
            page.freeze_panes(1, 0)
            for column, name in enumerate(sheet.header):
                cells = [row[column] for row in sheet.rows]
                width = max((len(str(cell)) for cell in cells[:500] if cell is not None), default=16)
                style = prose if name in sheet.wrapped else text
                page.set_column(column, column, min(max(width, len(name)) + 3, 70), style)
                page.write_string(0, column, name, heading)
                for number, cell in enumerate(cells, 1):
                    if cell not in (None, ""):
                        (page.write_string if isinstance(cell, str) else page.write_number)(
                            number, column, cell
                        )
                rule = (
                    {"validate": "list", "source": list(sheet.choices[name])} if name in sheet.choices else {}
                )
                if name in sheet.hints:
                    rule = {
                        "validate": "any",
                        "input_title": name[:32],
                        "input_message": sheet.hints[name],
                    } | rule
                if rule:
                    page.data_validation(1, column, MAX_ROWS - 1, column, rule)
    return stream.getvalue()


def _check_size(sheet: Worksheet) -> None:
    subject = f"The worksheet '{sheet.title}'"
    if len(sheet.rows) >= MAX_ROWS:
        raise LimitError(subject, limit=MAX_ROWS - 1, unit="rows", way_out="Write .csv instead.")
    if any(isinstance(cell, str) and len(cell) > MAX_CELL_TEXT for row in sheet.rows for cell in row):
        raise LimitError(
            subject, limit=MAX_CELL_TEXT, unit="characters in a cell", way_out="Write .csv instead."
        )
