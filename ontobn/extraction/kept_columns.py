"""The columns of a large import that has no index, from the cache. An edit of the hub leaves them valid."""

from array import array
from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING, Any

from ontobn.extraction import cache
from ontobn.extraction.terminologies import is_large
from ontobn.ontology.syntax.documents import Document

if TYPE_CHECKING:
    from ontobn.ontology.syntax.columns import Columns


def kept_columns(document: Document, parsed: Callable[[], "Columns"]) -> "Columns":
    if not is_large(document):
        return parsed()
    key = "columns", document.digest
    if (kept := cache.recall(*key)) is not None:
        return _unpacked(kept)
    cache.remember(_packed(columns := parsed()), *key)
    return columns


def _packed(columns: "Columns") -> dict[str, Any]:
    """The label of a blank node is in a list, to tell it from an IRI."""
    terms, links, literals = columns
    return {
        "terms": [one if isinstance(one, str) else [one.decode()] for one in terms],
        "links": {predicate: len(pairs) for predicate, pairs in links.items()},
        "literals": [(kind, texts) for kind, (_, texts) in literals.items()],
        cache.BINARY: b"".join(chain(links.values(), (subjects for subjects, _ in literals.values()))),
    }


def _unpacked(data: dict[str, Any]) -> "Columns":
    from ontobn.ontology.syntax.columns import Columns, LiteralKind

    numbers, end = array("i"), 0
    numbers.frombytes(data[cache.BINARY])

    def taken(count: int) -> "array[int]":
        nonlocal end
        end += count
        return numbers[end - count : end]

    return Columns(
        [one if isinstance(one, str) else one[0].encode() for one in data["terms"]],
        {predicate: taken(count) for predicate, count in data["links"].items()},
        {LiteralKind(*kind): (taken(len(texts)), texts) for kind, texts in data["literals"]},
    )
