"""The several ways in which one table may spell an identifier."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote

from ontobn.ontology.cross_references import Identifier, identifier_of_xref
from ontobn.ontology.expressions import grouped
from ontobn.ontology.grounding import is_of_a_group
from ontobn.reasoning.merging.joining import iri_order

IRI = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`]+")


class Spelling(NamedTuple):
    """The `code` that stands for all the spellings of an identifier, and its `iri` if that is known."""

    code: str
    iri: str


def spellings_of(codes: Iterable[str], namespaces: Mapping[str, str]) -> dict[str, Spelling]:
    """`namespaces` has the start of the IRIs for each prefix.

    >>> set(spellings_of(["hp:2", "HP:2", "http://purl.obolibrary.org/obo/HP_2"], {}).values())
    {Spelling(code='HP:2', iri='http://purl.obolibrary.org/obo/HP_2')}
    """
    starts = {prefix_of(prefix): start for prefix, start in namespaces.items()}
    iris = {code: _iri(code, starts) for code in codes if code}
    spellings = {}
    for alike in grouped((_key(iri or code), code) for code, iri in iris.items()).values():
        known = (one for one in alike if iris[one])
        best = min(known, key=lambda one: (iris[one] == one, iri_order(iris[one])), default="")
        code = min(alike, key=lambda one: (iris[one] == one, one))
        spellings.update(dict.fromkeys(alike, Spelling(code, iris.get(best, ""))))
    return spellings


def prefix_of(code: str) -> str:
    return code.partition(":")[0].lower()


def _iri(code: str, starts: Mapping[str, str]) -> str:
    local = code.partition(":")[2].strip()
    if local and (start := starts.get(prefix_of(code))):
        return start + quote(local, safe=":/")
    return code if IRI.fullmatch(code) else ""


def _key(code: str) -> Identifier | str:
    """The editions of a classification may give one code to different things."""
    key = identifier_of_xref(code)
    if key and is_of_a_group(key) and not IRI.fullmatch(code):
        return key._replace(source=prefix_of(code))
    return key or code
