"""Hubs from files in memory, such as uploads. No other file is read, and nothing is cached on the disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ontobn.api.hubs import Hub, read_sheet
from ontobn.errors import OntobnError
from ontobn.extraction.files import ExtractionOptions, graph_of_documents
from ontobn.files import MemoryFile, format_suffix
from ontobn.ontology.syntax.imports import Document
from ontobn.ontology.syntax.uploads import gather_upload
from ontobn.runtime import collector_paused
from ontobn.translators.tables.sheets import SHEET_SUFFIXES


class UploadedHub(NamedTuple):
    """A hub with the `files` that give it, the main one first. `unused` names those that it does not import."""

    hub: Hub
    files: tuple[MemoryFile, ...]
    catalogs: tuple[MemoryFile, ...] = ()
    unused: tuple[str, ...] = ()


@collector_paused()
def load_files(files: MemoryFile | Iterable[MemoryFile], *, skip_imports: bool = False) -> UploadedHub:
    """Load an ontology with its imports, which may be zipped; or a sheet of statements with its sheet of concepts."""
    given = [files] if isinstance(files, MemoryFile) else list(files)
    if not any(map(is_sheet, given)):
        (documents, skipped), catalogs, unused = gather_upload(given, skip_imports=skip_imports)
        used = tuple(MemoryFile(one.name, one.stored) for one in documents)
        return UploadedHub(hub_of(documents, skipped), used, catalogs, unused)
    first, *rest = sheets = tuple(sorted(given, key=is_of_concepts))
    if rest and not (
        len(rest) == 1 and all(map(is_sheet, sheets)) and is_of_concepts(rest[0]) > is_of_concepts(first)
    ):
        raise OntobnError(
            "Give a sheet of statements alone, or with one sheet that has 'concepts' in its name."
        )
    return UploadedHub(hub_in(sheets, ()), sheets)


@collector_paused()
def hub_in(files: Sequence[MemoryFile], skipped_imports: tuple[str, ...]) -> Hub:
    """The hub of files that are known to belong together, the main one first."""
    if is_sheet(files[0]):
        return read_sheet(files[0], concepts=next(iter(files[1:]), None))
    return hub_of([Document(one.name, None, one.stored) for one in files], skipped_imports)


def is_sheet(file: MemoryFile) -> bool:
    return format_suffix(Path(file.name)) in SHEET_SUFFIXES


def is_of_concepts(file: MemoryFile) -> bool:
    return "concept" in file.name.lower()


def hub_of(documents: Sequence[Document], skipped_imports: tuple[str, ...]) -> Hub:
    return Hub.of(graph_of_documents(documents, ExtractionOptions()), skipped_imports=skipped_imports)
