"""Reading a table whose headings a mapping names, or that has no header."""

from collections.abc import Sequence
from pathlib import Path

from ontobn.errors import FileError
from ontobn.reasoning.wording import listed
from ontobn.translators.tables.reader import TableReader, find_header, grids_of, spelling
from ontobn.translators.tables.rows import Rows, known_names, rows_beneath
from ontobn.translators.tables.sheets.hub_columns import STATEMENTS
from ontobn.translators.tables.sheets.unreviewed import refuse_review_sheet


def read_table(
    data: bytes, name: str | Path, wanted: Sequence[str], *, header: bool, screened: bool = False
) -> Rows:
    """The rows beneath the header with most of the `wanted` headings. With none, they are `column 1` and so on.

    A table that is `screened` must be no review sheet.
    """
    keys = set(map(_key, wanted))

    def fit(cells: Sequence[str]) -> tuple[int, int]:
        if not header:
            return 0, 0
        ends = set(STATEMENTS.required).intersection(known_names(cells, STATEMENTS))
        return len(keys.intersection(map(_key, cells))) + len(ends), 0

    # With no header to tell them apart, a tab is likelier to part cells than a comma, which names often hold.
    grids = sorted(grids_of(data, name), key=lambda grid: not header and grid.separator != "\t")
    reader = find_header(grids, name, fit)
    if reader is None:
        raise FileError(name, "is empty.")
    if screened:
        refuse_review_sheet(reader)
    if not header:
        width = max(len(cells) for cells in (reader.header, *(cells for _, cells in reader.beneath)))
        others = reader.omissions.worksheets
        reader = TableReader(name, reader.grid, [(0, [f"column {at + 1}" for at in range(width)])], 0)
        reader.omissions.worksheets += others
    return rows_beneath(reader, [cell.strip().removeprefix("# ") for cell in reader.header])


def heading_in(rows: Rows, wanted: str, *, key: str, table: str, mapping: str | Path) -> str:
    """The heading that a mapping's `key` means: in any letter case or, with no header, by its number from 1."""
    headings = list(rows.columns)
    if wanted in headings:
        return wanted
    if len(alike := [one for one in headings if _key(one) == _key(wanted)]) == 1:
        return alike[0]
    if not rows.omissions.header and f"column {wanted}" in headings:
        return f"column {wanted}"
    hint = (
        " If it has no header row, say header = false."
        if wanted.isdecimal() and rows.omissions.header
        else ""
    )
    raise FileError(
        mapping, f"{key} is '{wanted}', but {table} has no such column. It has: {listed(headings, 50)}.{hint}"
    )


def _key(heading: str) -> str:
    return spelling(heading).removeprefix("# ")
