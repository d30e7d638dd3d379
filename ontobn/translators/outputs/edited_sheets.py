"""Writing a hub back into the sheets that it was read from."""

from pathlib import Path

from ontobn.errors import FileError
from ontobn.extraction.graph import DependencyGraph
from ontobn.files import format_suffix, read_bytes, write_all
from ontobn.messages import Message, Setting
from ontobn.translators.outputs import kinds
from ontobn.translators.outputs.origins import TABLES, origin_of
from ontobn.translators.outputs.records import record
from ontobn.translators.tables.rows import read_rows
from ontobn.translators.tables.sheets import SHEET_SUFFIXES
from ontobn.translators.tables.sheets.hub_columns import STATEMENTS
from ontobn.translators.tables.sheets.hub_files import concept_notes, find_concept_rows, sheet_files


def rewrite_sheets(hub: DependencyGraph, path: Path, *, force: bool) -> None:
    """The order of rows and columns may change. If more than that would be lost, it takes `force`."""
    suffix, data = format_suffix(path), read_bytes(path)
    way_out = Message("Write the hub to a new file, as with ", Setting("output", "new-hub.xlsx"))
    if suffix not in SHEET_SUFFIXES[:3]:
        raise FileError(path, Message("is in a format that ontobn reads but does not write. ", way_out, "."))
    rows = read_rows(data, path, STATEMENTS)
    if suffix in TABLES:
        lost = " ".join([*rows.notes(), *concept_notes(*find_concept_rows(data, path, None))])
    elif origin_of(path).verified:
        lost = ""
    else:
        lost = "Its formatting, formulas, comments and any other worksheets would be lost."
    if lost and not force:
        choices = Message(way_out, ", or replace it with ", Setting("force", True), ".")
        raise FileError(path, Message(f"would be written anew, with only the hub in it. {lost} ", choices))
    contents = sheet_files(hub, path, rows.separator if rows.separator in (",", ";", "\t") else "")
    write_all(contents)
    for file, content in contents.items():
        record(file, kinds.EDITED, content.encode() if isinstance(content, str) else content)
