"""The existing terms in which a phrase can be grounded."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import Literal

from ontobn.graphs import reachable
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import OBO, curie
from ontobn.translators.prose.phrases import Words, head_of
from ontobn.translators.prose.term_names import is_abbreviation
from ontobn.translators.prose.terms import TermFinder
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
# The Human Phenotype Ontology's clinical modifiers and frequencies, such as "Chronic", are no findings.
_HP_MODIFIERS = {f"{OBO}HP_0012823", f"{OBO}HP_0040279"}
_TOO_GENERAL = {"disease", "syndrome", "symptom", "disorder", "transmission", "root", "process"}
_ROUTE_WORDS = {"transmission", "borne", "vehicle", "vector", "method", "route"}
# Not the same words, but near enough for a parent: "stomach pain" lies under abdominal pain.
_BROADER = {
    **{"stomach": "abdomen", "swollen": "edema", "swelling": "edema", "poor": "difficulty"},
    **{"difficulty": "problem", "change": "alteration", "deterioration": "impairment"},
}
# The Symptom Ontology gives these as exact synonyms of diarrhea and of overweight, which they are not.
_FALSE_SYNONYMS = {"fecal incontinence", "incontinence of feces", "bacterial gastroenteritis", "obesity"}
RANKS = frozenset({"genus", "family", "species", "strain", "type"})
_NAMESAKE = re.compile(r" <.*>$")  # NCBI tells namesakes apart: "Aedes <genus>".
_LONGEST_NAME = 8


def is_effect(category: Category) -> bool:
    return category in ("Symptom", "Result")


class Lexicon:
    """Finds terms by label, then by synonym, then by ever looser spellings of these."""

    def __init__(self, concepts: Mapping[str, Concept], children: Mapping[str, list[str]]) -> None:
        self.concepts = concepts
        self.ancestors = cache(self._ancestors)
        self.find = cache(self._find)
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
        self.kind |= dict.fromkeys(
            reachable(_HP_MODIFIERS & concepts.keys(), lambda up: children.get(up, ())), "unfit"
        )
        labels = ((concept.label, iri) for iri, concept in concepts.items())
        others = ((name, iri) for iri, one in concepts.items() for name in (*one.other_labels, *one.synonyms))
        for name, iri in (*labels, *others):
            self._index(name, iri)

    def _find(self, phrase: str, category: Category) -> str | None:
        """The term that a phrase names."""
        return self._lookup(words_of(phrase), category, _exact_key(phrase))

    def at_place(self, phrase: str, place: str) -> str | None:
        """The finding that a phrase names together with a part of the body."""
        return self.find(f"{place} {phrase}", "Symptom") or self.find(f"{phrase} of {place}", "Symptom")

    def holds_term(self, phrase: str, category: Category) -> bool:
        """Whether a phrase names a term, or a kind of one."""
        return bool(self.find(phrase, category) or self.general(words_of(phrase), category))

    def is_finding(self, iri: str) -> bool:
        """A substance is none, nor an age of onset, nor a heading such as "eye symptom"."""
        label = self.concepts[iri].label.lower()
        if self.kind[iri] == "other" and iri.startswith(OBO):
            return False
        return label not in _TOO_GENERAL and not label.endswith(("onset", " symptom", "inheritance"))

    def is_kind_of(self, narrow: str, broad: str) -> bool:
        """By the hierarchy or by name: the Symptom Ontology does not put nasal bleeding beneath bleeding."""
        return broad in self.ancestors(narrow) or self.concepts[narrow].label.endswith(
            f" {self.concepts[broad].label}"
        )

    def _ancestors(self, iri: str) -> frozenset[str]:
        def parents(low: str) -> tuple[str, ...]:
            return self.concepts[low].parents if low in self.concepts else ()

        return frozenset(reachable(parents(iri), parents))

    def named(self, identifier: str) -> str | None:
        """The term with a CURIE, as in "Brucella abortus [NCBITaxon:235]"."""
        iri = OBO + identifier.replace(":", "_")
        return iri if iri in self.concepts else None

    def paraphrased(self, words: Words) -> str | None:
        """The finding that a phrase names in nearly the same words."""
        broader = tuple(_BROADER.get(word, word) for word in words)
        return self._lookup(broader, "Symptom") if len(words) > 1 and broader != words else None

    def general(
        self, words: Words, category: Category, minted: Callable[[Words], str | None] = lambda _: None
    ) -> str | None:
        """The longest term that a phrase holds, and of which it names a kind."""
        if is_effect(category) and (iri := self.paraphrased(words)):
            return iri
        for span in head_spans(words):
            if (iri := self._lookup(span, category) or minted(span)) and span[-1] not in _TOO_GENERAL:
                return iri
        if is_effect(category):
            return None
        # An organism is named anywhere: "bacteria of the genus Salmonella", "Aedes mosquitoes".
        stop = next((at for at, word in enumerate(words) if word in PREPOSITIONS - {"of"}), len(words))
        if "of" in words[:stop] and RANKS.isdisjoint(words):
            return None
        found = self._organisms.find(" ".join(words[:stop]))
        return max(found, key=lambda match: (match.end - match.start, match.start)).iris[0] if found else None

    @cached_property
    def _organisms(self) -> TermFinder:
        return TermFinder(
            Concept(iri, _NAMESAKE.sub("", one.label), synonyms=one.synonyms)
            for iri, one in self.concepts.items()
            if self.kind[iri] == "taxon" and one.label not in _TOO_GENERAL
        )

    def _lookup(self, words: Words, category: Category, exact: str | None = None) -> str | None:
        strict = strict_key(words)
        for kind in _KINDS[category]:
            iri = self._exact.get(kind, {}).get(exact or "") or self._strict.get(kind, {}).get(strict)
            if iri := iri or (kind in self._loose and self._loose[kind].get(_loose(words, kind))) or None:
                return iri
        return None

    def _index(self, name: str, iri: str) -> None:
        kind = self.kind[iri]
        words = words_of(_NAMESAKE.sub("", name))
        is_false = kind == "symptom" and name in _FALSE_SYNONYMS and name != self.concepts[iri].label
        if kind == "unfit" or not words or is_false:
            return
        self._exact.setdefault(kind, {}).setdefault(_exact_key(name), iri)
        if not is_abbreviation(name):
            self._strict.setdefault(kind, {}).setdefault(strict_key(words), iri)
            if kind in ("symptom", "transmission") and (key := _loose(words, kind)):
                self._loose.setdefault(kind, {}).setdefault(key, iri)


def _exact_key(name: str) -> str:
    """An abbreviation keeps its capitals: "AIDS" is not "aids", nor "FACE" a face."""
    return name if is_abbreviation(name) else folded(name)


def _loose(words: Words, kind: str) -> str:
    if kind == "transmission":
        return " ".join(word.removesuffix("ly") for word in words if word not in _ROUTE_WORDS)
    return loose_key(words)


def head_spans(words: Words) -> Iterator[Words]:
    """The shorter phrases that keep the head word, longest first.

    >>> [" ".join(span) for span in head_spans(words_of("red rash on legs"))]
    ['rash on leg', 'red rash', 'rash']
    """
    head = head_of(words)
    for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
        for start in range(min(head, len(words) - length), max(head - length, -1), -1):
            if words[start + length - 1] not in PREPOSITIONS:
                yield words[start : start + length]
