"""What the annotations on an axiom say: citations, year, lag, sign and the rest."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ontobn.extraction.years import earliest_year, year_of_date
from ontobn.ontology.records import LEVELS, End, Sign, Statement
from ontobn.ontology.terms import DC, DCTERMS, OBO_IN_OWL, ONTOBN, OWL, RDF, RDFS, local_name

_OWN = {ONTOBN + name: name for name in ("remark", "level", "sign", "probability", "count", "origin")}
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
    """`fault` tells why the annotations cannot be read, if so. A `level` stands in for the property's."""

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

    def statement(self, cause: str, effect: str, level: int, stated_on: End, heritable: bool) -> Statement:
        """The one that has these notes."""
        return Statement._make(
            (cause, effect, self.level or level, *self[:3], stated_on, heritable, *self[3:-2])
        )


def _probability(text: str) -> float | None:
    return abs(float(text)) if _NUMBER.fullmatch(text) and 0 <= float(text) <= 1 else None


def _count(text: str) -> int | None:
    return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(text)) else None


_SINGLE_VALUES: dict[str, tuple[Callable[[str], Any], str]] = {
    "lag": ({"0": 0, "0.0": 0, "1": 1, "1.0": 1}.get, "0 or 1"),
    "level": ({text: level for level in LEVELS for text in (f"{level}", f"{level}.0")}.get, "1, 2, 3 or 4"),
    "sign": ({"+": "+", "-": "-"}.get, "+ or -"),
    "probability": (_probability, "one number from 0 to 1"),
    "count": (_count, "one whole number, 0 or more"),
}
"""For each, what reads its text or gives None, and what it must be."""


def read_notes(annotations: Iterable[tuple[str, str, bool]]) -> Notes:
    """Each is an `Annotation`, or a plain tuple of its fields.

    >>> notes = read_notes([Annotation(DCTERMS + "source", "An example (2007)", True)])
    >>> notes.citations, notes.year
    (('An example (2007)',), 2007)
    """
    said: dict[str, list[str]] = {}
    for iri, value, is_text in annotations:
        said.setdefault(role_of(iri, is_text), []).append(value.strip())
    faults, single = [], {}
    for name in said.keys() & _SINGLE_VALUES:
        read, expected = _SINGLE_VALUES[name]
        single[name], *others = set(map(read, said[name]))
        if others or single[name] is None:
            faults.append(f"its {name} is {' and '.join(_ordered(said[name]))}, but must be {expected}")
    sources, comments, years = said.get("source", []), said.get("comment", []), []
    for date in said.get("date", ()):
        if year := year_of_date(date):
            years.append(year)
        else:
            faults.append(f"its date {date!r} holds no year")
    return Notes(
        _ordered(filter(None, sources + comments)),
        # A comment may hold any year, so it dates a statement only if no source does.
        min(years) if years else earliest_year(sources) or earliest_year(comments),
        single.get("lag") or 0,
        _ordered(said["remark"]) if "remark" in said else (),
        single.get("sign"),
        single.get("probability"),
        single.get("count"),
        _ordered(filter(None, said["origin"])) if "origin" in said else (),
        min(faults) if faults else None,
        single.get("level"),
    )


def _ordered(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)))


@lru_cache(maxsize=1024)
def role_of(iri: str, is_text: bool) -> str:
    """What an annotation by a property tells of its axiom. Empty if nothing."""
    if iri in _DATES:
        return "date"
    if iri in _OWN:
        return _OWN[iri]
    if local_name(iri).lower() == "lag":
        return "lag"
    if iri.startswith((ONTOBN, OWL, RDF)) or iri in _BOOKKEEPING:
        return ""
    if iri == f"{RDFS}comment":
        return "comment"
    return "source" if is_text or _SOURCE_NAME.search(local_name(iri)) else ""
