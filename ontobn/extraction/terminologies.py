"""The index of a large document, from the cache or made for it."""

import sqlite3
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ontobn.errors import FileError
from ontobn.extraction import cache
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.terminology.index import Terminology

LARGE = 4 << 20
"""Bytes from which a document is indexed. A gzipped one is taken to be ten times its size."""
_TRIES = 3


class _CachedTerminology(Terminology):
    """If its file is damaged while it is in use, the index is made anew from the document."""

    def __init__(self, file: cache.KeptFile, document: Document, *, is_imported: bool) -> None:
        self._file = file
        self._source = document.name, document.path, None if document.path else document.stored
        super().__init__(file.path, document.digest, is_imported=is_imported)

    @cached_property
    def tops(self) -> list[str]:
        """To find them takes the whole hierarchy, so it is done once, and only if they are asked for."""
        tops: list[str] | None = cache.recall("tops", self.digest)
        if tops is None:
            cache.remember(tops := super().tops, "tops", self.digest)
        return tops

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        """Damage need not give an error, so an answer counts only if the file is still whole after it."""
        with self._asking:
            for _ in range(_TRIES):
                with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                    rows = super()._rows(query, *values)
                    if self._file.is_whole():
                        return rows
                with suppress(sqlite3.Error):
                    self._renew()
        raise FileError(self._source[0], "has an index in the cache that cannot be read. Open the hub again.")

    def _renew(self) -> None:
        self._disconnect()
        self._file.close()
        if (document := Document(*self._source)).digest != self.digest:
            raise FileError(document.name, "has changed, and its old index is damaged. Open the hub again.")
        if file := _index_file(document):
            self._file = file
            self._connect(file.path)


def is_large(document: Document) -> bool:
    return document.size * (10 if document.name.lower().endswith(".gz") else 1) >= LARGE


def terminology_of(document: Document, *, root: Path | None = None) -> Terminology | None:
    """None if it is small or has statements, or the cache has no room. It is then read whole.

    The `root` is the file that was opened, of which all others are imports.
    """
    if not is_large(document) or cache.recall("has statements", document.digest):
        return None
    with suppress(sqlite3.Error):
        if file := _index_file(document):
            return _CachedTerminology(file, document, is_imported=not root or document.path != root)
    return None


def _index_file(document: Document) -> cache.KeptFile | None:
    key = "terminology", document.digest
    return cache.recall_file(*key) or cache.remember_file(lambda path: _index(document, path), *key)


def _index(document: Document, path: Path) -> bool:
    from ontobn.ontology.terminology.digesting import HasStatementsError
    from ontobn.ontology.terminology.indexing import write_index

    try:
        write_index(document, path)
    except HasStatementsError:
        cache.remember(True, "has statements", document.digest)
        return False
    return True
