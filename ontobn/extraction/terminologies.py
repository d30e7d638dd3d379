"""The index of a large document, from the cache or made for it."""

import sqlite3
from functools import cached_property
from pathlib import Path

from ontobn.extraction import cache
from ontobn.ontology.syntax.imports import Document
from ontobn.ontology.terminology.index import Terminology

LARGE = 4 << 20
"""Bytes from which a document is indexed. A gzipped one is taken to be ten times its size."""


class _CachedTerminology(Terminology):
    @cached_property
    def tops(self) -> list[str]:
        """To find them takes the whole hierarchy, so it is done once, and only if they are asked for."""
        tops: list[str] | None = cache.recall("tops", self.digest)
        if tops is None:
            cache.remember(tops := super().tops, "tops", self.digest)
        return tops


def is_large(document: Document) -> bool:
    return document.size * (10 if document.name.lower().endswith(".gz") else 1) >= LARGE


def terminology_of(document: Document, *, root: Path | None = None) -> Terminology | None:
    """None if it is small or has statements, or the cache has no room. It is then read whole.

    The `root` is the file that was opened, of which all others are imports.
    """
    if not is_large(document) or cache.recall("has statements", document.digest):
        return None
    key = "terminology", document.digest
    try:
        path = cache.recall_file(*key) or cache.remember_file(lambda path: _index(document, path), *key)
        return (
            _CachedTerminology(path, document.digest, is_imported=not root or document.path != root)
            if path
            else None
        )
    except sqlite3.Error:
        return None


def _index(document: Document, path: Path) -> bool:
    from ontobn.ontology.terminology.digesting import HasStatementsError
    from ontobn.ontology.terminology.indexing import write_index

    try:
        write_index(document, path)
    except HasStatementsError:
        cache.remember(True, "has statements", document.digest)
        return False
    return True
