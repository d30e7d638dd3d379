"""The files of a hub's sheets: one workbook, or a sheet of statements with one of concepts beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ontobn.errors import OntobnError
from ontobn.extraction.graph import DependencyGraph
from ontobn.files import File, format_suffix, path_of, read_bytes
from ontobn.ontology.editing.authoring import DEFAULT_BASE
from ontobn.ontology.grounding import Terms
from ontobn.probability.data.omissions import RowKind
from ontobn.runtime import collector_paused, progress
from ontobn.translators.tables.reader import is_workbook
from ontobn.translators.tables.rows import Rows, SheetError, find_rows, read_rows
from ontobn.translators.tables.sheets.build_report import BuildReport
from ontobn.translators.tables.sheets.hub_columns import CONCEPTS, STATEMENTS
from ontobn.translators.tables.sheets.hub_reading import graph_of_rows
from ontobn.translators.tables.sheets.hub_writing import worksheets_of
from ontobn.translators.tables.sheets.mapped_rows import MappingFile, mapped_rows
from ontobn.translators.tables.writing import Worksheet, to_delimited, to_workbook


@collector_paused()
def graph_of_sheet(
    file: File,
    *,
    concepts: File | None = None,
    base: str | None = None,
    mapping: MappingFile | None = None,
    terms: Sequence[Terms] = (),
) -> tuple[DependencyGraph, tuple[str, ...], BuildReport]:
    """The graph, notes on what was left out or may be misread, and the account of its rows and names."""
    base = base or DEFAULT_BASE
    if ":" not in base or any(character in base for character in ' <>"{}|\\^`'):
        raise OntobnError(f"The base must be an IRI such as https://example.org/hub#, not {base!r}.")
    base = base if base[-1] in "#/_:" else f"{base}#"
    path = path_of(file)
    progress.info("Reading %s", path.name)
    data = read_bytes(file)
    rows, mapped, faults, notes, filtered_out = (
        mapped_rows(data, path, mapping) if mapping else (read_rows(data, path, STATEMENTS), None, [], [], 0)
    )
    # Another's workbook may have any worksheet with a column `name`.
    where, concept_rows = find_concept_rows(data, file, concepts, in_workbook=not mapping)
    read = graph_of_rows(rows, concept_rows, base=base, mapped=mapped, terms=terms)
    faults += [*read.statement_faults, *(fault._replace(sheet=where) for fault in read.concept_faults)]
    if faults:
        raise SheetError(path, faults)
    report = BuildReport(
        rows=len(rows) + filtered_out,
        filtered_out=filtered_out,
        empty_rows=sum(line > rows.omissions.header for line in rows.omissions.rows.get(RowKind.EMPTY, ())),
        has_counts=any(one.count for one in read.graph.statements),
        repeats=read.repeats,
        names=mapped.names if mapped else {},
        groundings=read.groundings,
        lookalikes=read.lookalikes,
        inheritance=read.inheritance,
    )
    left_out = [*rows.notes(worksheets=[concept_rows.worksheet]), *concept_notes(where, concept_rows)]
    return read.graph, (*left_out, *notes, *read.notes, *read.lookalikes), report


def concept_notes(where: str, rows: Rows) -> list[str]:
    """The notes on the statements name the other worksheets."""
    return [f"In {where}: {note}" for note in rows.notes(worksheets=rows.omissions.worksheets)]


def find_concept_rows(
    data: bytes, file: File, concepts: File | None, *, in_workbook: bool = True
) -> tuple[str, Rows]:
    """The name of the sheet of concepts, and its rows. Nothing lies beside a file in memory."""
    path = path_of(file)
    if concepts is None and is_workbook(data):
        rows = find_rows(data, path, CONCEPTS, unless=STATEMENTS) if in_workbook else None
        return "concepts", Rows() if rows is None else rows
    beside = concepts_beside(path)
    if concepts is None and not (isinstance(file, Path) and beside.exists()):
        return beside.name, Rows()
    concepts = concepts or beside
    return concepts.name, read_rows(read_bytes(concepts), path_of(concepts), CONCEPTS)


def sheet_files(graph: DependencyGraph, path: Path, separator: str = "") -> Mapping[Path, str | bytes]:
    sheets = worksheets_of(graph)
    if format_suffix(path) == ".xlsx":
        return {path: to_workbook(sheets)}
    contents = (worksheet_content(sheet, path, separator) for sheet in sheets)
    return dict(zip((path, concepts_beside(path)), contents, strict=True))


def worksheet_content(sheet: Worksheet, path: Path, separator: str = "") -> str | bytes:
    """As a file of its own. By default, the suffix gives the separator."""
    if format_suffix(path) == ".xlsx":
        return to_workbook([sheet])
    separator = separator or ("\t" if format_suffix(path) == ".tsv" else ",")
    text = to_delimited(sheet.header, sheet.rows, separator=separator)
    # Without the byte-order mark, Excel takes UTF-8 for another encoding. Other programs dislike it.
    return text if text.isascii() else "\ufeff" + text


def concepts_beside(path: Path) -> Path:
    """
    >>> concepts_beside(Path("hub.v2.csv.gz")).name
    'hub.v2.concepts.csv.gz'
    """
    place = path.name.lower().rfind(format_suffix(path))
    return path.with_name(f"{path.name[:place]}.concepts{path.name[place:]}")
