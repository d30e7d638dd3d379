"""The existing terms in which a phrase can be grounded."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal

from ontobn.graphs import reachable
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import OBO, curie
from ontobn.translators.prose.words import PREPOSITIONS, loose_key, strict_key, words_of

Category = Literal["Symptom", "Result", "Cause", "Transmission"]
CATEGORY_OF: dict[str, Category] = {
    "has_symptom": "Symptom",
    "results_in": "Result",
    "results_in_formation_of": "Result",
    "caused_by": "Cause",
    "has_material_basis_in": "Cause",
    "transmitted_by": "Transmission",
}

# A cause is never grounded in a symptom: "caused by inflammation" would make every inflammation its cause.
_KINDS: dict[Category, tuple[str, ...]] = {
    "Symptom": ("symptom", "disease", "phenotype", "other"),
    "Result": ("symptom", "disease", "phenotype", "other"),
    "Cause": ("taxon", "disease", "agent", "other"),
    "Transmission": ("transmission", "taxon", "other"),
}
_KIND_OF_PREFIX = {
    "SYMP": "symptom",
    "HP": "phenotype",
    "DOID": "disease",
    "MONDO": "disease",
    "TRANS": "transmission",
    "NCBITaxon": "taxon",
    **dict.fromkeys(("CHEBI", "FOODON", "CL", "GENO", "DISDRIV", "ExO"), "agent"),
    **dict.fromkeys(("UBERON", "ECO", "SO", "BFO", "IAO", "RO"), "unfit"),
}
_KIND_OF_ROOT = {"symptom": "symptom", "disease": "disease", "transmission process": "transmission"}
_TOO_GENERAL = {"disease", "syndrome", "symptom", "disorder", "transmission", "root", "process"}
_ROUTE_WORDS = {"transmission", "borne", "vehicle", "vector", "method", "route"}
# Not the same words, but near enough for a parent: "stomach pain" lies under abdominal pain.
_BROADER = {
    **{"stomach": "abdomen", "swollen": "edema", "swelling": "edema", "poor": "difficulty"},
    **{"difficulty": "problem", "change": "alteration", "deterioration": "impairment"},
}
_LONGEST_NAME = 8

Words = tuple[str, ...]


def is_effect(category: Category) -> bool:
    return category in ("Symptom", "Result")


class Lexicon:
    """Finds terms by label, then by synonym, then by ever looser spellings of these."""

    def __init__(self, concepts: Mapping[str, Concept], children: Mapping[str, list[str]]) -> None:
        self.concepts = concepts
        rooted = {
            iri: _KIND_OF_ROOT[concept.label.lower()]
            for concept in concepts.values()
            if concept.label.lower() in _KIND_OF_ROOT
            for iri in reachable([concept.iri], lambda up: children.get(up, ()))
        }
        self._exact: dict[str, dict[str, str]] = {}
        self._strict: dict[str, dict[str, str]] = {}
        self._loose: dict[str, dict[str, str]] = {}
        self.kind = {
            iri: _KIND_OF_PREFIX.get(curie(iri).partition(":")[0]) or rooted.get(iri, "other")
            for iri in concepts
        }
        labels = ((concept.label, iri) for iri, concept in concepts.items())
        others = ((name, iri) for iri, one in concepts.items() for name in (*one.other_labels, *one.synonyms))
        for name, iri in (*labels, *others):
            self._index(name, iri)

    def find(self, phrase: str, category: Category) -> str | None:
        """The term that a phrase names."""
        return self._lookup(words_of(phrase), category, _exact_key(phrase))

    def named(self, identifier: str) -> str | None:
        """The term with a CURIE, as in "Brucella abortus [NCBITaxon:235]"."""
        iri = OBO + identifier.replace(":", "_")
        return iri if iri in self.concepts else None

    def general(self, words: Words, category: Category, minted: Callable[[Words], str | None]) -> str | None:
        """The longest term that a phrase holds, and of which it names a kind."""
        broader = tuple(_BROADER.get(word, word) for word in words)
        if (
            len(words) > 1
            and broader != words
            and is_effect(category)
            and (iri := self._lookup(broader, category))
        ):
            return iri
        for span in head_spans(words):
            if (iri := self._lookup(span, category) or minted(span)) and span[-1] not in _TOO_GENERAL:
                return iri
        if is_effect(category):
            return None
        # An organism is named anywhere: "bacteria of the genus Salmonella", "Aedes mosquitoes".
        stop = next((at for at, word in enumerate(words) if word in PREPOSITIONS - {"of"}), len(words))
        names = (strict_key(span) for span in _spans(words[:stop], range(stop)))
        fits = "of" not in words[:stop] or not {"genus", "family", "species", "strain", "type"}.isdisjoint(
            words
        )
        return next(filter(None, map(self._strict.get("taxon", {}).get, names)), None) if fits else None

    def _lookup(self, words: Words, category: Category, exact: str | None = None) -> str | None:
        strict = strict_key(words)
        for kind in _KINDS[category]:
            iri = self._exact.get(kind, {}).get(exact or "") or self._strict.get(kind, {}).get(strict)
            if iri := iri or (kind in self._loose and self._loose[kind].get(_loose(words, kind))) or None:
                return iri
        return None

    def _index(self, name: str, iri: str) -> None:
        kind = self.kind[iri]
        words = words_of(re.sub(r" <.*>$", "", name))  # NCBI tells namesakes apart: "Aedes <genus>".
        if kind == "unfit" or not words:
            return
        self._exact.setdefault(kind, {}).setdefault(_exact_key(name), iri)
        if not _is_abbreviation(name):
            self._strict.setdefault(kind, {}).setdefault(strict_key(words), iri)
            if kind in ("symptom", "transmission") and (key := _loose(words, kind)):
                self._loose.setdefault(kind, {}).setdefault(key, iri)


def _is_abbreviation(name: str) -> bool:
    return name.isupper() and len(name) <= 5


def _exact_key(name: str) -> str:
    """An abbreviation keeps its capitals: "AIDS" is not "aids", nor "FACE" a face."""
    return name if _is_abbreviation(name) else folded(name)


def _loose(words: Words, kind: str) -> str:
    if kind == "transmission":
        return " ".join(word.removesuffix("ly") for word in words if word not in _ROUTE_WORDS)
    return loose_key(words)


def head_of(words: Words) -> int:
    """The place of the word that says what a phrase is a kind of: the last before any preposition."""
    return next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words)) - 1


def head_spans(words: Words) -> Iterator[Words]:
    """The shorter phrases that keep the head word, longest first.

    >>> [" ".join(span) for span in head_spans(words_of("red rash on legs"))]
    ['rash on leg', 'red rash', 'rash']
    """
    head = head_of(words)
    spans = _spans(words, [head]) if words else ()
    return (span for span in spans if len(span) < len(words) and span[-1] not in PREPOSITIONS)


def _spans(words: Words, covering: Iterable[int]) -> Iterator[Words]:
    places = set(covering)
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        for start in range(len(words) - length, -1, -1):
            if not places.isdisjoint(range(start, start + length)):
                yield words[start : start + length]
