"""The cells of a CSV, TSV or xlsx file, as people really save them."""

import csv
import datetime
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontobn.errors import FileError, LimitError
from ontobn.files import MAX_BYTES

Line = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

SEPARATORS = ",;\t|"
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK)


def decoded(data: bytes, name: str | Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if best is None:
        raise FileError(name, "is not text in UTF-8. Save it as CSV UTF-8.")
    return str(best)


def text_lines(text: str, separator: str, name: str | Path) -> Iterator[Line]:
    """Rows are numbered as a spreadsheet shows them, so a cell of several lines counts once."""
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        if cells and "\n" in cells[-1] and text.endswith(cells[-1]):
            raise FileError(name, "a quotation mark opens a cell here, and nothing closes it.", line=number)
        yield number, cells


def workbook_sheets(data: bytes, name: str | Path) -> Iterator[tuple[str, Iterable[Line]]]:
    """Each worksheet's title and rows."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_WORKBOOK[0]):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                    unit = "bytes after decompression"
                    raise LimitError(str(name), limit=MAX_BYTES, unit=unit, way_out="Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title)
            rows = sheet.iter_rows() if sheet.start else ()
            yield title, ((number, [cell_text(cell) for cell in row]) for number, row in enumerate(rows, 1))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise FileError(name, f"cannot be read as a workbook ({error})") from error


def cell_text(cell: object) -> str:
    """
    >>> [cell_text(cell) for cell in (2007.0, 1.8, datetime.date(2007, 3, 1), True)]
    ['2007', '1.8', '2007-03-01', 'true']
    """
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
