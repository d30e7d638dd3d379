"""Finding an ontology's imports. No parser is loaded until some document's triples are needed."""

import hashlib
import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import unquote, urljoin

from ontobn.decoding import document_text
from ontobn.errors import FileError, LimitError, OntobnError
from ontobn.files import MemoryFile, check_streamable, read_stored, stream_of, streamed_text, unpacked
from ontobn.messages import Message, Setting
from ontobn.ontology.syntax.catalog import is_file, local_path, read_catalog
from ontobn.ontology.syntax.detect import BASE, is_other_json
from ontobn.ontology.syntax.prefixes import declared_prefixes
from ontobn.ontology.terms import OWL, RDF
from ontobn.runtime import progress

if TYPE_CHECKING:
    from pyoxigraph import Quad

    from ontobn.ontology.syntax.columns import Columns
    from ontobn.ontology.terminology.index import Terminology

Imports = Literal["local", "fetch", "skip"]
"""What to do about an import with no local copy: stop, download it, or go on without it."""

Recall = Callable[[str], Sequence[str] | None]
"""Gives what is remembered about the document with some digest, or None."""

Indexer = Callable[["Document"], "Terminology | None"] | None

Digester = Callable[[Path, Callable[[], str]], str]
"""Gives the digest of a large file, by the function that computes it unless it is known."""

Keeper = Callable[["Document", Callable[[], "Columns"]], "Columns"] | None
"""Gives the columns of a document, by the function that parses it unless they are known."""

_READ_AT_ONCE = 4 << 20
MAX_DOCUMENTS = 1_000

_TYPE = f"{RDF}type"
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


def _unknown(_: object) -> None:
    return None


class Document:
    """One file, download or upload. It is parsed at most once, and only on demand.

    With no `stored` bytes, its path is read when they are needed. `indexer` gives its index, if it is a terminology.
    With none, all its `triples` are taken to be needed, so it is never read in parts.
    """

    def __init__(
        self,
        name: str,
        path: Path | None,
        stored: bytes | None = None,
        known_imports: Recall = _unknown,
        known_names: Recall = _unknown,
        indexer: Indexer = None,
        keeper: Keeper = None,
    ) -> None:
        self.name, self.path, self._stored, self._keeper = name, path, stored, keeper
        self.known_imports, self.known_names, self._indexer = known_imports, known_names, indexer

    def __repr__(self) -> str:
        return f"Document({self.name!r})"

    @property
    def stored(self) -> bytes:
        if self._stored is None:
            stored = read_stored(self.path or Path())
            self._check(hashlib.sha256(stored).hexdigest())
            self._stored = stored
        return self._stored

    @cached_property
    def size(self) -> int:
        with self._opened() as stream:
            return stream.seek(0, io.SEEK_END)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the stored bytes."""
        with self._opened() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    @property
    def triples(self) -> "list[Quad]":
        return self.content[0]

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes that it declares."""
        if self.terminology:
            return dict(self.terminology.summary.prefixes)
        if self._keeper:
            return declared_prefixes(self.text())
        return declared_prefixes(next(self.texts())) if self._in_parts else self.content[1]

    @cached_property
    def columns(self) -> "Columns":
        """Its triples, as a store takes them."""
        from ontobn.ontology.syntax.columns import columns_of

        def parsed() -> "Columns":
            return self._in_parts or columns_of(self.triples)

        if self.path:
            progress.info("Reading %s", self.path.name)
        return self._keeper(self, parsed) if self._keeper else parsed()

    @cached_property
    def _in_parts(self) -> "Columns | None":
        """None if it is to be read whole, which also finds the place of any fault."""
        from ontobn.ontology.syntax.columns import columns_in_parts
        from ontobn.ontology.syntax.parts import IndivisibleError

        if self._indexer and self.size > _READ_AT_ONCE and "content" not in vars(self):
            with suppress(IndivisibleError, UnicodeError, FileError, LimitError):
                return columns_in_parts(self.texts, Path(self.name).name)
        return None

    @cached_property
    def terminology(self) -> "Terminology | None":
        return self._indexer(self) if self._indexer else None

    @cached_property
    def outline(self) -> "Document":
        """Of a terminology, only its header and properties. Any other document is its own outline."""
        if self.terminology is None:
            return self
        return Document(self.name, None, f"@base <{BASE}> .\n{self.terminology.summary.outline}".encode())

    def text(self) -> str:
        return document_text(unpacked(self.stored, self.name), self.name)

    def texts(self) -> Iterator[str]:
        """Its text in pieces, if it is in UTF-8."""
        with self._opened() as stream:
            yield from streamed_text(stream, self.name)
            stream.seek(0)
            self._check(hashlib.file_digest(stream, "sha256").hexdigest())

    @cached_property
    def content(self) -> "tuple[list[Quad], dict[str, str]]":
        """Its triples and its prefixes."""
        from ontobn.ontology.syntax.reading import parse_text

        text = self.text()
        return parse_text(text, self.name), declared_prefixes(text)

    @contextmanager
    def _opened(self) -> Iterator[io.BufferedReader]:
        try:
            with stream_of(
                self.path or Path() if self._stored is None else MemoryFile(self.name, self._stored)
            ) as stream:
                yield stream
        except OSError as error:
            raise FileError(self.name, error.strerror or str(error)) from error

    def _check(self, digest: str) -> None:
        if digest != self.digest:
            raise FileError(self.name, "was changed while it was being read. Try again.")

    @cached_property
    def imports(self) -> tuple[str, ...]:
        """The IRIs that it imports, sorted."""
        known = self.known_imports(self.digest)
        if known is None:
            known = self.outline.columns.objects(f"{OWL}imports")
        return tuple(sorted(set(known)))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The ontology IRIs and version IRIs that it gives itself, sorted."""
        known = self.known_names(self.digest)
        if known is None:
            known = [*self._ontology_iris(), *_absolute(self.outline.columns.objects(f"{OWL}versionIRI"))]
        return tuple(sorted(set(known)))

    @property
    def origin(self) -> str:
        """What its statements are said to come from: its ontology IRI, or else its file's name. Never a path."""
        iris = [iri for iri in self._ontology_iris() if not iri.lower().startswith((BASE, "file:"))]
        return min(iris, default=Path(self.name).name)

    def _ontology_iris(self) -> list[str]:
        own = self.outline.columns.subjects(_TYPE, f"{OWL}Ontology")
        # Some tools also type each import as an ontology, which does not make it this one.
        return _absolute([iri for iri in own if len(own) == 1 or iri not in self.imports])


class Closure(NamedTuple):
    """A document, first, with all that it imports, and the IRIs of the imports left out."""

    documents: tuple[Document, ...]
    skipped: tuple[str, ...]


def gather(
    path: Path,
    *,
    imports: Imports = "local",
    known_imports: Recall = _unknown,
    known_names: Recall = _unknown,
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
            is_large = is_file(path) and check_streamable(path) > _READ_AT_ONCE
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


def _absolute(names: list[str]) -> list[str]:
    return [iri for iri in names if ":" in iri and iri != BASE]
