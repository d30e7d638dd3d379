"""Finding an ontology's imports."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import unquote, urljoin

from ontobn.errors import FileError, LimitError, OntobnError
from ontobn.files import check_streamable, read_stored
from ontobn.messages import Message, Setting
from ontobn.ontology.syntax.catalog import is_file, local_path, read_catalog
from ontobn.ontology.syntax.detect import BASE, is_other_json
from ontobn.ontology.syntax.documents import Document, Indexer, Keeper, Recall, is_streamed, unknown

if TYPE_CHECKING:
    pass

Imports = Literal["local", "fetch", "skip"]
"""What to do about an import with no local copy: stop, download it, or go on without it."""

Digester = Callable[[Path, Callable[[], str]], str]
"""Gives the digest of a large file, by the function that computes it unless it is known."""

MAX_DOCUMENTS = 1_000

SUFFIXES = (".owl", ".rdf", ".ttl", ".owx", ".ofn", ".omn", ".obo", ".nt", ".jsonld", ".xml", ".json")
_SUFFIX = re.compile(rf"(?:{'|'.join(map(re.escape, SUFFIXES))})?(?:\.gz)?$")


class UnresolvedImportError(OntobnError):
    """Some imports were not found. `failures` tells why, for those whose download was tried."""

    def __init__(
        self, name: str, iris: Sequence[str], failures: Mapping[str, str], *, in_memory: bool = False
    ) -> None:
        listed = "".join(
            f"\n  {iri.removeprefix(BASE)}" + (f" ({failures[iri]})" if iri in failures else "")
            for iri in iris
        )
        if in_memory:
            where, way_out = "that it does not hold", "Load them into it, "
        else:
            where, way_out = (
                "with no local copy",
                "Put the files beside it or name them in catalog-v001.xml, ",
            )
            if not failures:
                way_out = Message(way_out, "download them with ", Setting("imports", "fetch"), ", ")
        super().__init__(
            Message(
                f"{name} has imports {where}, and they may hold statements:{listed}\n",
                way_out,
                "or go on without them with ",
                Setting("imports", "skip"),
                ".",
            )
        )
        self.name = name
        self.iris = tuple(iris)
        self.failures = dict(failures)


class Closure(NamedTuple):
    """A document, first, with all that it imports, and the IRIs of the imports left out."""

    documents: tuple[Document, ...]
    skipped: tuple[str, ...]


def gather(
    path: Path,
    *,
    imports: Imports = "local",
    known_imports: Recall = unknown,
    known_names: Recall = unknown,
    indexer: Indexer = None,
    digester: Digester | None = None,
    keeper: Keeper = None,
) -> Closure:
    """Read a file and its imports.

    A cache that answers `known_imports` and `known_names`, with a document's `imports` and `names`
    from an earlier run, spares all parsing. The imports are still looked for anew. Only they get the `keeper`.
    """
    search = _Search(path, known_imports, known_names, indexer, digester, keeper)
    root = search.read(path)
    search.add(root)
    failures: dict[str, str] = {}
    missing = search.follow()
    while imports == "fetch" and (untried := [pair for pair in missing if pair[1] not in failures]):
        importer, iri = untried[0]
        try:
            search.download(importer, iri)
        except FileError as error:
            failures[iri] = error.reason
        missing = search.follow()
    return _closure(search.documents, [iri for _, iri in missing], imports, failures)


def _closure(documents: list[Document], missing: list[str], imports: Imports, why: dict[str, str]) -> Closure:
    skipped = tuple(sorted(set(missing)))
    if skipped and imports != "skip":
        raise UnresolvedImportError(documents[0].name, skipped, why)
    return Closure(tuple(documents), skipped)


class _Search:
    """A breadth-first walk over imports."""

    def __init__(
        self,
        root: Path,
        known_imports: Recall,
        known_names: Recall,
        indexer: Indexer,
        digester: Digester | None,
        keeper: Keeper,
    ) -> None:
        self.documents: list[Document] = []
        self._root, self._digester, self._keeper = root, digester, keeper
        self._recall = known_imports, known_names, indexer
        self._catalog = cache(read_catalog)
        self._files: dict[Path, Document] = {}
        self._found: set[str] = set()
        self._waiting: deque[tuple[Document, str]] = deque()
        self._missing: list[tuple[Document, str]] = []

    def read(self, path: Path) -> Document:
        key = path.resolve()
        if key not in self._files:
            is_large = is_file(path) and is_streamed(check_streamable(path))
            keeper = self._keeper if self._files else None
            document = Document(
                str(path), path, None if is_large else read_stored(path), *self._recall, keeper
            )
            if is_large and self._digester:
                document.digest = self._digester(path, lambda: document.digest)
            self._files[key] = document
        return self._files[key]

    def add(self, document: Document) -> None:
        if document in self.documents:
            return
        if len(self.documents) == MAX_DOCUMENTS:
            raise LimitError(
                f"{self._root} with its imports", limit=MAX_DOCUMENTS, unit="files", way_out="Merge some."
            )
        self._waiting.extend((document, iri) for iri in document.imports)
        self.documents.append(document)

    def follow(self) -> list[tuple[Document, str]]:
        """Add all that is here, and give each import that is not, with its importer."""
        while self._waiting:
            importer, iri = self._waiting.popleft()
            if iri in self._found:
                continue
            if document := next(self._matches(importer, iri), None):
                self.add(document)
                if not iri.startswith(BASE):  # A relative import means another file in another folder.
                    self._found.add(iri)
            else:
                self._missing.append((importer, iri))
        self._missing = [
            (importer, iri)
            for importer, iri in self._missing
            if iri not in self._found and not any(is_named(document, iri) for document in self.documents)
        ]
        return self._missing

    def download(self, importer: Document, iri: str) -> None:
        from ontobn.ontology.syntax.fetch import download

        url = iri
        if iri.startswith(BASE):
            url = "" if importer.path else urljoin(importer.name, iri.removeprefix(BASE))
        urls = [url for url in (*self._locations(importer, iri), url) if url.startswith(("http:", "https:"))]
        if not urls:
            raise FileError(iri, "only http and https are downloaded")
        if not any(document.name == urls[0] for document in self.documents):
            self.add(Document(urls[0], None, download(urls[0]), *self._recall, self._keeper))
        self._missing.remove((importer, iri))
        if not iri.startswith(BASE):
            self._found.add(iri)

    def _locations(self, importer: Document, iri: str) -> list[str]:
        folders = (self._root.parent, importer.path.parent) if importer.path else ()
        return [location for folder in folders for location in self._catalog(folder).locations(iri)]

    def _matches(self, importer: Document, iri: str) -> Iterator[Document]:
        """The documents that an import may mean, the surest first."""
        if importer.path is None:  # A download never leads to a local file.
            return
        folder = importer.path.parent
        own = f"file:{iri.removeprefix(BASE)}" if iri.startswith(BASE) else iri
        urls = (*self._locations(importer, iri), own)
        stated = [local_path(url, importer.path) or local_path(url, self._root) for url in urls]
        yield from (self.read(folder / path) for path in stated if path and is_file(folder / path))
        yield from (one for one in self.documents if iri not in one.imports and is_named(one, iri))

        segment = _last_segment(iri)
        stem = _SUFFIX.sub("", segment)
        rivals = [importer.path.name, *(other for other in importer.imports if other != iri)]
        namesake = file_stem(iri) in map(file_stem, rivals)
        for name in dict.fromkeys([segment, *(stem + suffix for suffix in SUFFIXES)]):
            for path in filter(is_file, (folder / name, folder / f"{name}.gz")):
                document = self.read(path)
                if name != segment and _is_other_json(document):
                    continue
                # Where the name could mean two ontologies, the file must say that it is this one.
                taken = document in self.documents and not iri.startswith("file:")
                if not (namesake or taken) or is_named(document, iri):
                    yield document


def _is_other_json(document: Document) -> bool:
    """One that is not in UTF-8 is for the parser to judge."""
    with suppress(UnicodeError):
        return is_other_json(document.name, next(document.texts(), "").encode())
    return False


def _last_segment(iri: str) -> str:
    return re.split(r"[/\\:]", unquote(re.split(r"[?#]", iri)[0]).rstrip("/"))[-1]


def file_stem(iri: str) -> str:
    """
    >>> file_stem("http://example.org/imports/Symptoms.owl?v=2")
    'symptoms'
    """
    return _SUFFIX.sub("", _last_segment(iri).lower())


def is_named(document: Document, iri: str) -> bool:
    return plain_iri(iri) in map(plain_iri, document.names)


def plain_iri(iri: str) -> str:
    """An ontology's IRI without what varies between its name and its address."""
    return _SUFFIX.sub("", iri.rstrip("#/")).replace("https:", "http:", 1)
