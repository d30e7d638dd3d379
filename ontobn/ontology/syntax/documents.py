"""One document of an ontology. No parser is loaded until its triples are needed."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ontobn.decoding import document_text
from ontobn.errors import FileError, LimitError
from ontobn.files import MemoryFile, read_stored, stream_of, streamed_text, unpacked
from ontobn.ontology.syntax.detect import BASE
from ontobn.ontology.syntax.prefixes import declared_prefixes
from ontobn.ontology.terms import OWL, RDF
from ontobn.runtime import progress

if TYPE_CHECKING:
    from pyoxigraph import Quad

    from ontobn.ontology.syntax.columns import Columns
    from ontobn.ontology.terminology.index import Terminology

Recall = Callable[[str], Sequence[str] | None]
"""Gives what is remembered about the document with some digest, or None."""

Indexer = Callable[["Document"], "Terminology | None"] | None

Keeper = Callable[["Document", Callable[[], "Columns"]], "Columns"] | None
"""Gives the columns of a document, by the function that parses it unless they are known."""

_READ_AT_ONCE = 4 << 20
_TYPE = f"{RDF}type"


def unknown(_: object) -> None:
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
        known_imports: Recall = unknown,
        known_names: Recall = unknown,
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

        if self._indexer and is_streamed(self.size) and "content" not in vars(self):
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


def _absolute(names: list[str]) -> list[str]:
    return [iri for iri in names if ":" in iri and iri != BASE]


def is_streamed(size: int) -> bool:
    """Whether a document of so many bytes is read in pieces."""
    return size > _READ_AT_ONCE
