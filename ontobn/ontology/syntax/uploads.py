"""An ontology's imports among files in memory, such as uploads. No local file is read, and no connection opened."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ontobn.errors import FileError, LimitError, OntobnError
from ontobn.files import MAX_BYTES, MemoryFile, format_suffix, plain_name
from ontobn.graphs import reachable
from ontobn.ontology.listing import joined_names
from ontobn.ontology.syntax.catalog import CATALOG, catalog_in, path_in
from ontobn.ontology.syntax.detect import is_other_json
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.imports import (
    MAX_DOCUMENTS,
    SUFFIXES,
    Closure,
    UnresolvedImportError,
    file_stem,
    is_named,
)
from ontobn.runtime import progress


class Upload(NamedTuple):
    """The `closure` of the one ontology that imports the others, and the names of the files that it has no use for."""

    closure: Closure
    catalogs: tuple[MemoryFile, ...]
    unused: tuple[str, ...]


def gather_upload(files: Iterable[MemoryFile], *, skip_imports: bool = False) -> Upload:
    """The files come in any order, and may be zipped.

    >>> hub = MemoryFile("hub.nt", b"<x:hub> <http://www.w3.org/2002/07/owl#imports> <x:/more.nt> .")
    >>> gather_upload([hub], skip_imports=True).closure.skipped
    ('x:/more.nt',)
    >>> more = MemoryFile("more.nt", b"<x:a> <x:b> <x:c> .")
    >>> [one.name for one in gather_upload([more, hub]).closure.documents]
    ['hub.nt', 'more.nt']
    """
    found = _Files(files)
    closures = sorted(map(found.closure_of, found.documents), key=_reach, reverse=True)
    best = closures[0]
    if rivals := [
        one for one in closures if _reach(one) == _reach(best) and one.documents[0] not in best.documents
    ]:
        names = joined_names([one.documents[0].name for one in (best, *rivals[:4])])
        raise OntobnError(
            f"Give one ontology at a time, with its imports. None of these imports another: {names}."
        )
    if best.skipped and not skip_imports:
        raise UnresolvedImportError(best.documents[0].name, best.skipped, {})
    return Upload(
        best,
        found.catalogs,
        (*(one.name for one in found.documents if one not in best.documents), *found.strays),
    )


def documents_in(files: Iterable[MemoryFile], *, skip_imports: bool = False) -> Closure:
    """All the ontologies among the files, however they import each other."""
    found = _Files(files)
    missing = {
        one: sorted(iri for iri, match in found.imports[one].items() if not match) for one in found.documents
    }
    for document, iris in missing.items():
        if iris and not skip_imports:
            raise UnresolvedImportError(document.name, iris, {})
    return Closure(found.documents, tuple(sorted({iri for iris in missing.values() for iri in iris})))


def _reach(closure: Closure) -> tuple[int, bool]:
    return len(closure.documents), bool(closure.skipped)


class _Files:
    def __init__(self, files: Iterable[MemoryFile]) -> None:
        given = list(dict.fromkeys(one for file in files for one in _unzipped(file)))
        self.catalogs = tuple(one for one in given if PurePosixPath(one.name).name == CATALOG)
        self.strays = [
            one.name for one in given if len(given) > 1 and one not in self.catalogs and _is_stray(one)
        ]
        self.documents = tuple(
            Document(one.name, None, one.stored)
            for one in given
            if one not in self.catalogs and one.name not in self.strays
        )
        if not self.documents:
            raise OntobnError("There is no ontology among these files.")
        if len(self.documents) > MAX_DOCUMENTS:
            raise LimitError("The upload", limit=MAX_DOCUMENTS, unit="files", way_out="Merge some.")
        self._catalogs = [catalog_in(one) for one in self.catalogs]
        self.imports = {}
        for one in self.documents:
            progress.info("Reading %s", one.name)
            self.imports[one] = {iri: self._meant(one, iri) for iri in one.imports}

    def closure_of(self, root: Document) -> Closure:
        documents = tuple(reachable([root], lambda one: filter(None, self.imports[one].values())))
        missing = {iri for one in documents for iri, match in self.imports[one].items() if not match}
        return Closure(documents, tuple(sorted(missing)))

    def _meant(self, importer: Document, iri: str) -> Document | None:
        for fitting in self._fitting(importer, iri):
            if len({one.digest for one in fitting}) > 1:
                names = joined_names([one.name for one in fitting])
                raise OntobnError(f"The import {iri} could be any of {names}. Give only one of them.")
            if fitting:
                return fitting[0]
        return None

    def _fitting(self, importer: Document, iri: str) -> Iterator[Sequence[Document]]:
        """The documents that an import may mean, by one rule after another, the surest first."""
        others = [one for one in self.documents if one is not importer]
        paths = [path for one in self._catalogs for url in one.locations(iri) if (path := path_in(url))]
        yield [one for one in others if Path("/", one.name) in paths]
        yield [
            one
            for one in self.documents
            if is_named(one, iri) and (one is importer or iri not in one.imports)
        ]
        yield [one for one in others if Path(one.name).name in (path.name for path in paths)]
        # Where the name could mean two ontologies, the file must say that it is this one.
        if [file_stem(one) for one in importer.imports].count(file_stem(iri)) == 1:
            yield [one for one in others if file_stem(one.name) == file_stem(iri)]


def _unzipped(file: MemoryFile) -> list[MemoryFile]:
    """The files in a zip file, by their paths in it. Those that no ontology is named like are left empty."""
    if format_suffix(Path(file.name)) != ".zip":
        return [file]
    try:
        with zipfile.ZipFile(io.BytesIO(file.stored)) as archive:
            members = [
                one for one in archive.infolist() if not (one.is_dir() or _is_hidden(Path(one.filename)))
            ]
            wanted = {one for one in members if format_suffix(Path(one.filename)) in SUFFIXES}
            if sum(one.file_size for one in wanted) > MAX_BYTES:
                raise LimitError(
                    file.name, limit=MAX_BYTES, unit="bytes after decompression", way_out="Zip less."
                )
            return [
                MemoryFile(
                    "/".join(map(plain_name, one.filename.split("/"))),
                    archive.read(one) if one in wanted else b"",
                )
                for one in members
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FileError(file.name, "is damaged, has a password, or is no zip file.") from error


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _is_stray(file: MemoryFile) -> bool:
    """Empty, or XML or JSON of another kind. A damaged ontology is not passed over, since it may be the hub."""
    is_xml = file.name.lower().endswith(".xml")
    if not file.name.endswith(".gz") and is_other_json(file.name, file.stored):
        return True
    return not file.stored or (
        is_xml and b"w3.org/1999/02/22-rdf" not in file.stored and b"w3.org/2002/07/owl" not in file.stored
    )
