"""What the annotations on an axiom say: citations, year, lag, sign and the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ontobn.extraction.years import earliest_year, year_of_date
from ontobn.ontology.records import Sign
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import DC, DCTERMS, OBO_IN_OWL, ONTOBN, OWL, RDF, RDFS, local_name

_OWN = {ONTOBN + name: name for name in ("remark", "sign", "probability", "count", "origin")}
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\+?0*(\d{1,18})(?:\.0*)?", re.ASCII)
_DATES = {f"{DCTERMS}date", f"{DC}date", f"{DCTERMS}issued"}
# A link is a citation only under a property with such a name; elsewhere it is a term, such as a type of evidence.
_SOURCE_NAME = re.compile(
    "cit|source|publication|ref|comment|derived|definedby|seealso|doi|url|pmid|IAO_0000119", re.IGNORECASE
)
# Who edited the axiom, and when, says nothing of its evidence.
_BOOKKEEPING = {
    *(DCTERMS + name for name in ("created", "modified", "creator", "contributor")),
    *(DC + name for name in ("creator", "contributor")),
    *(OBO_IN_OWL + name for name in ("created_by", "creation_date", "is_inferred")),
    # Nor do the qualifiers with which OBO shapes a restriction.
    *(OBO_IN_OWL + name for name in ("all_only", "all_some", "minCardinality", "maxCardinality")),
}


class Annotation(NamedTuple):
    property: str
    value: str
    is_text: bool


class Notes(NamedTuple):
    """`fault` tells why the annotations cannot be read, if so. Only a reified triple has its own `level`."""

    citations: tuple[str, ...] = ()
    year: int | None = None
    lag: int = 0
    remarks: tuple[str, ...] = ()
    sign: Sign | None = None
    probability: float | None = None
    count: int | None = None  # type: ignore[assignment]  # It hides the method of a tuple.
    origins: tuple[str, ...] = ()
    fault: str | None = None
    level: int | None = None


def _probability(text: str) -> float | None:
    return abs(float(text)) if _NUMBER.fullmatch(text) and 0 <= float(text) <= 1 else None


def _count(text: str) -> int | None:
    return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(text)) else None


_SINGLE_VALUES: dict[str, tuple[Callable[[str], Any], str]] = {
    "lag": ({"0": 0, "0.0": 0, "1": 1, "1.0": 1}.get, "0 or 1"),
    "sign": ({"+": "+", "-": "-"}.get, "+ or -"),
    "probability": (_probability, "one number from 0 to 1"),
    "count": (_count, "one whole number, 0 or more"),
}
"""For each, what reads its text or gives None, and what it must be."""


def annotations_of(
    store: Store, axioms: Collection[Resource], labels: Mapping[Resource, list[str]]
) -> Iterator[tuple[Resource, Annotation]]:
    for iri in store.predicates:
        if _role(iri, True):
            for axiom, text, _ in store.literals(iri):
                if axiom in axioms:
                    yield axiom, Annotation(iri, text, True)
        if _role(iri, False):
            for axiom, value in store.links(iri):
                if axiom in axioms:
                    name = (
                        value if isinstance(value, str) else labels.get(value, ["A source with no label"])[0]
                    )
                    yield axiom, Annotation(iri, name, False)


def read_notes(annotations: Iterable[Annotation]) -> Notes:
    """
    >>> notes = read_notes([Annotation(DCTERMS + "source", "An example (2007)", True)])
    >>> notes.citations, notes.year
    (('An example (2007)',), 2007)
    """
    said: defaultdict[str | None, set[str]] = defaultdict(set)
    for iri, value, is_text in annotations:
        said[_role(iri, is_text)].add(value.strip())
    sources = said["source"] - {""}
    citations = sources | said["comment"] - {""}
    years = {date: year_of_date(date) for date in said["date"]}
    faults = [f"its date {date!r} holds no year" for date, year in years.items() if not year]
    single = {}
    for name, (read, expected) in _SINGLE_VALUES.items():
        values = set(map(read, said[name]))
        if None in values or len(values) > 1:
            faults.append(f"its {name} is {' and '.join(sorted(said[name]))}, but must be {expected}")
        elif values:
            single[name] = values.pop()
    return Notes(
        citations=tuple(sorted(citations)),
        # A comment may hold any year, so it dates a statement only if no source does.
        year=min(filter(None, years.values()), default=None)
        or earliest_year(sources)
        or earliest_year(citations),
        remarks=tuple(sorted(said["remark"])),
        origins=tuple(sorted(said["origin"] - {""})),
        fault=min(faults, default=None),
        **single,
    )


@lru_cache(maxsize=1024)
def _role(iri: str, is_text: bool) -> str | None:
    if iri in _DATES:
        return "date"
    if iri in _OWN:
        return _OWN[iri]
    if local_name(iri).lower() == "lag":
        return "lag"
    if iri.startswith((ONTOBN, OWL, RDF)) or iri in _BOOKKEEPING:
        return None
    if iri == f"{RDFS}comment":
        return "comment"
    return "source" if is_text or _SOURCE_NAME.search(local_name(iri)) else None
