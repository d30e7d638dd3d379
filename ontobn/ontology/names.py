"""Finding concepts by name."""

import difflib
import re
import unicodedata
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ontobn.errors import OntobnError
from ontobn.ontology.concepts import Description, labels_in
from ontobn.ontology.expressions import grouped
from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import OBO, PREFIXES, curie, local_name
from ontobn.runtime import collector_paused

_COMMON_WORD = 1000
_IRIS, _LABELS, _SYNONYMS, _XREFS = 0, 2, 3, 4
_MANY_CONCEPTS, _SEARCHES = 5000, 120
"""Places among the tiers."""
_Row = tuple[str, str, Concept]
"""A name, folded and as it is, with its concept."""


class BadName(NamedTuple):
    """A name that fits no concept or, if `ambiguous`, several. `candidates` are those, or suggestions."""

    name: str
    candidates: tuple[Concept, ...]
    ambiguous: bool = False
    deprecated: bool = False
    replacements: tuple[str, ...] = ()


class ConceptNameError(OntobnError):
    """Some names do not each pick out one concept."""

    def __init__(self, faults: Sequence[BadName], concepts: Mapping[str, Concept]) -> None:
        super().__init__("\n".join(line for fault in faults for line in _explained(fault, concepts)))
        self.faults = tuple(faults)


class Match(NamedTuple):
    """A search result, with the name by which it was found."""

    concept: Concept
    name: str


def folded(name: str) -> str:
    """
    >>> folded(" T_Stage ") == folded("t stage")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def is_short(name: str) -> bool:
    """Whether a name has so few letters that capitals may give it another meaning, as with CO and Co."""
    return sum(map(str.isalpha, name)) <= 3


def _compact(xref: str) -> str:
    return local_name(xref) if "://" in xref and "://" in curie(xref) else xref


def _xref_keys(xref: str) -> tuple[str, str]:
    """With and without its source, whose spelling varies: NCI or NCIt, SNOMEDCT_US_2020_09_01 or SNOMED."""
    source, _, code = _compact(xref).rpartition(":")
    source = re.sub(r"^(nci|snomed|icd.?10|icd.?9).*", r"\1", source.lower()).replace("-", "")
    return f"{source}:{folded(code)}", folded(code)


_TIERS: tuple[Callable[[Concept], Iterable[str]], ...] = (
    lambda concept: (folded(concept.iri),),
    lambda concept: (folded(local_name(concept.iri)),),
    lambda concept: map(folded, (concept.label, *concept.other_labels)),
    lambda concept: map(folded, concept.synonyms),
    lambda concept: (key for xref in concept.xrefs for key in _xref_keys(xref)),
    lambda concept: (folded(concept.node_id),) if concept.node_id else (),
)


def lookup_keys(iri: str, said: Description) -> list[str]:
    """Keys under which an index lists a class. Whatever name fits it in some tier leads to one of them."""
    names = [local_name(iri), *said.get("synonym", ()), *said.get("nodeId", ()), *labels_in(iri, said)]
    for key, texts in said.items():
        if key == "xref" or (":" in key and key.lower().endswith("id")):
            names += [_compact(text).rpartition(":")[2] for text in texts]
    return list(dict.fromkeys(map(folded, names)))


class IndexedConcepts(Mapping[str, Concept]):
    """Too many concepts to go through. They are found by their `lookup_keys`, and come sorted by IRI."""

    @abstractmethod
    def named(self, key: str) -> list[Concept]: ...

    @abstractmethod
    def holding(self, words: Sequence[str]) -> list[Concept]:
        """Those with a key that holds all the words."""

    @abstractmethod
    def is_common(self, words: Sequence[str]) -> bool:
        """Whether thousands do."""

    @abstractmethod
    def keys_of_length(self, shortest: int, longest: int) -> Iterable[str]: ...


class Names:
    """Looks up an IRI, CURIE, local name, label, exact synonym, cross-reference or node id, in that order."""

    def __init__(
        self,
        concepts: Mapping[str, Concept],
        *,
        prefixes: Mapping[str, str] | None = None,
        deprecated: Mapping[str, str] | None = None,
        replacements: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._concepts = concepts
        self._prefixes = {key.lower(): iri for key, iri in {**PREFIXES, **(prefixes or {})}.items()}
        self._deprecated = deprecated or {}
        self._replacements = {} if replacements is None else replacements
        is_large = not isinstance(concepts, IndexedConcepts) and len(concepts) > _MANY_CONCEPTS
        self._searches_left = _SEARCHES if is_large else 0
        self._indexes: dict[int, dict[str, list[Concept]]] = {}

    def updated(self, concepts: Mapping[str, Concept], changed: Iterable[str]) -> "Names":
        """The names of nearly the same concepts, of which some are new or changed. The indexes are kept."""
        names = Names(
            concepts, prefixes=self._prefixes, deprecated=self._deprecated, replacements=self._replacements
        )
        names._indexes = {tier: index.copy() for tier, index in self._indexes.copy().items()}
        for iri, (tier, index) in product(changed, names._indexes.items()):
            for key in _TIERS[tier](self._concepts[iri]) if iri in self._concepts else ():
                index[key] = [one for one in index[key] if one.iri != iri]
            for key in _TIERS[tier](concepts[iri]):
                index[key] = sorted([*index.get(key, ()), concepts[iri]])
        return names

    def resolve(self, names: Iterable[str]) -> list[Concept]:
        """The concept of each name. One error reports all the names that fail."""
        found = [(name, self.candidates(name)) for name in names]
        if faults := [self._fault(name, matches) for name, matches in found if len(matches) != 1]:
            raise ConceptNameError(faults, self._concepts)
        return [matches[0] for _, matches in found]

    def candidates(self, name: str) -> list[Concept]:
        """The concepts that a name fits, by the first kind of name that fits any."""
        iris = self.iris_for(name)
        if exact := [self._concepts[iri] for iri in iris if iri in self._concepts]:
            return exact[:1]
        key = folded(name)
        keys = (map(folded, iris), [key], [key], [key], [_xref_keys(name)[":" not in name]], [key])
        for tier, wanted in enumerate(keys):
            for each in wanted:
                if matches := self._fitting(tier, each):
                    return self._spelt(name) or list(dict.fromkeys(matches))
        return []

    def meanings(self, name: str) -> list[Concept]:
        """As `candidates`; but a person who types a label that several have may mean any, whatever their IRIs."""
        found = self.candidates(name)
        labelled = [one for one in self._fitting(_LABELS, folded(name)) if folded(one.label) == folded(name)]
        is_doubled = len(found) == 1 and found[0] in labelled and not self._spelt(name)
        return list(dict.fromkeys(labelled)) if is_doubled else found

    def called(self, name: str) -> list[Concept]:
        """All the concepts with this label or exact synonym, in any letter case."""
        return [one for tier in (_LABELS, _SYNONYMS) for one in self._fitting(tier, folded(name))]

    def citing(self, code: str) -> list[Concept]:
        """The concepts with this CURIE or IRI as a cross-reference."""
        found = self._fitting(_XREFS, _xref_keys(code)[0])
        # Of an IRI that is no OBO term's, the key has only the end, which many terminologies may share.
        return found if ":" in _compact(code) else [one for one in found if code in one.xrefs]

    def name_of(self, concept: Concept) -> str:
        """The most readable name that picks out this concept alone: its label, or else an identifier."""
        names = (
            concept.label,
            *(() if "://" in curie(concept.iri) else [curie(concept.iri)]),
            local_name(concept.iri),
        )
        return next((name for name in names if self.meanings(name) == [concept]), concept.iri)

    def _spelt(self, name: str) -> list[Concept]:
        """The concepts with this very label, if it is short and another's differs from it only in case."""
        alike = self._fitting(_LABELS, folded(name)) if is_short(name) else []
        exact = [concept for concept in alike if concept.label == name]
        others = [one for one in alike if one.label != name and folded(one.label) == folded(name)]
        return (
            list(dict.fromkeys(exact)) if any(one.label.isupper() != name.isupper() for one in others) else []
        )

    def search(self, text: str) -> list[Match]:
        """The concepts that the text names, then those with a name that holds all its words, best first."""
        query = folded(text)
        words = query.split()
        if isinstance(self._concepts, IndexedConcepts):
            rows = _name_rows(self._concepts.holding(words))
        else:
            rows = self._all_names
        for word in words:
            rows = [row for row in rows if word in row[0]]

        def rank(row: tuple[str, str, Concept]) -> tuple[object, ...]:
            key, name, concept = row
            padded = f" {key} "
            fit = [key == query, f" {query} " in padded, f" {query}" in padded, True].index(True)
            return fit, name != concept.label, len(key), key

        found = {concept.iri: Match(concept, text) for concept in self.candidates(text)} if words else {}
        for _, name, concept in sorted(rows, key=rank):
            found.setdefault(concept.iri, Match(concept, name))
        return list(found.values())

    def is_vague(self, text: str) -> bool:
        """Whether a search would take too long to be made at each key, since much of a terminology holds the text."""
        return isinstance(self._concepts, IndexedConcepts) and self._concepts.is_common(folded(text).split())

    def suggestions(self, name: str, most: int = 5) -> list[Concept]:
        """The concepts that may have been meant."""
        key = folded(name)
        rows = (
            self._all_names
            if not isinstance(self._concepts, IndexedConcepts)
            else _rows_near(self._concepts, key)
        )
        by_key = {
            other: concept for other, _, concept in sorted(rows, key=lambda row: row[1] == row[2].label)
        }
        close = [by_key[other] for other in _closest(key, by_key, most)]
        holding = [hit.concept for hit in self.search(name)[:most]]
        return list(dict.fromkeys([*close[:3], *holding, *close, *self._sharing_words(key)[:3]]))[:most]

    def _sharing_words(self, key: str) -> list[Concept]:
        """Those with the most, and the rarest, words in common: "T Stage" for "T class"."""
        scores: Counter[_Row] = Counter()
        for word in set(key.split()):
            if len(rows := self._rows_with(word)) <= _COMMON_WORD:
                scores.update(dict.fromkeys(rows, _COMMON_WORD // max(1, len(rows))))
        return [row[2] for row in sorted(scores, key=lambda row: (-scores[row], len(row[0]), row[2].iri))]

    def _rows_with(self, word: str) -> Sequence[_Row]:
        if isinstance(self._concepts, IndexedConcepts):
            rows = _name_rows(() if self._concepts.is_common([word]) else self._concepts.holding([word]))
            return [row for row in rows if word in row[0].split()]
        return self._rows_by_word.get(word, ())

    @cached_property
    def _rows_by_word(self) -> dict[str, list[_Row]]:
        return grouped((word, row) for row in self._all_names for word in set(row[0].split()))

    @cached_property
    def _all_names(self) -> list[_Row]:
        return _name_rows(self._concepts.values())

    def _fitting(self, tier: int, key: str) -> list[Concept]:
        if not isinstance(self._concepts, IndexedConcepts):
            if (few := self._maybe_named(tier, key)) is None:
                return self._index(tier).get(key, [])
            return [one for one in few if key in _TIERS[tier](one)]
        listed_as = {_IRIS: folded(local_name(key)), _XREFS: key.rpartition(":")[2]}.get(tier, key)
        return [one for one in self._concepts.named(listed_as) if key in _TIERS[tier](one)]

    def _maybe_named(self, tier: int, key: str) -> list[Concept] | None:
        """In a large hub, a few names are found sooner by a search of the text than by making an index."""
        self._searches_left -= 1
        wanted = key.replace(" ", "").replace("\0", "")
        if self._searches_left < 0 or tier > _LABELS or tier in self._indexes or not wanted:
            return None
        concepts, text = self._text
        found, number, start = {}, 0, 0
        for match in re.finditer(re.escape(wanted) + "[/#]*[\0\1]", text):
            number, start = number + text.count("\0", start, match.start()), match.start()
            found[number] = concepts[number]
        return list(found.values())

    @cached_property
    def _text(self) -> tuple[list[Concept], str]:
        """The concepts, and a line for each with its IRI and labels, folded and without spaces."""
        concepts = list(self._concepts.values())
        lines = ["\1".join((one.iri, one.label, *one.other_labels)).replace("\0", "") for one in concepts]
        return concepts, folded("\0".join(lines)).replace(" ", "") + "\0"

    def _index(self, tier: int) -> dict[str, list[Concept]]:
        if tier not in self._indexes:
            keys = _TIERS[tier]
            with collector_paused():
                self._indexes[tier] = grouped(
                    (key, one) for one in self._concepts.values() for key in keys(one)
                )
        return self._indexes[tier]

    def iris_for(self, name: str) -> list[str]:
        """The IRIs that an IRI or a CURIE may stand for."""
        name = name.strip().removeprefix("<").removesuffix(">")
        prefix, colon, local = name.partition(":")
        if not colon:
            return []
        namespace = self._prefixes.get(prefix.lower())
        return [name, *([namespace + local] if namespace else []), f"{OBO}{prefix}_{local}"]

    def obsolete(self, name: str) -> list[Concept]:
        """The deprecated classes that a name fits. Only by its IRI or CURIE does one come before a concept."""
        iris = [iri for iri in self.iris_for(name) if iri in self._deprecated][:1]
        if not iris and not self.candidates(name):
            keys = {folded(name), folded(f"obsolete {name}"), *map(folded, self.iris_for(name))}
            iris = [
                iri
                for iri, label in self._deprecated.items()
                if not keys.isdisjoint(map(folded, (iri, local_name(iri), label)))
            ]
        return [Concept(iri, self._deprecated[iri]) for iri in iris]

    def resolve_with_obsolete(self, names: Sequence[str]) -> list[Concept]:
        """As `resolve`, but a name may also be that of one deprecated class."""
        obsolete = {name: found[0] for name in names if len(found := self.obsolete(name)) == 1}
        live = iter(self.resolve(name for name in names if name not in obsolete))
        return [obsolete.get(name) or next(live) for name in names]

    def _fault(self, name: str, matches: list[Concept]) -> BadName:
        if matches:
            return BadName(name, tuple(matches), ambiguous=True)
        retired = self.obsolete(name)
        codes = tuple(code for one in retired for code in self._replacements.get(one.iri, ()))
        return BadName(name, tuple(self.suggestions(name)), deprecated=bool(retired), replacements=codes)


def replaced_by(codes: Iterable[str]) -> str:
    """The end of a sentence about an obsolete class, given the IRIs or CURIEs of any that replace it.

    >>> replaced_by([f"{OBO}MONDO_0019369"]), replaced_by([])
    (', and replaced by MONDO:0019369', '')
    """
    names = joined_names(sorted(set(map(curie, codes))), " and ")
    return names and f", and replaced by {names}"


@collector_paused()
def _name_rows(concepts: Iterable[Concept]) -> list[_Row]:
    return [
        (folded(name), name, concept)
        for concept in concepts
        for name in (concept.label, *concept.other_labels, *concept.synonyms)
    ]


def _slack(key: str) -> int:
    """By how many characters a name that was meant may be longer or shorter."""
    return 2 + len(key) // 3


def _closest(key: str, others: Iterable[str], most: int) -> list[str]:
    letters = set(key)
    near = {
        other
        for other in others
        if abs(len(other) - len(key)) <= _slack(key) and len(letters.symmetric_difference(other)) <= 6
    }
    return difflib.get_close_matches(key, near, most, 0.7)


def _rows_near(concepts: IndexedConcepts, key: str) -> list[_Row]:
    """More are taken than will be shown, since some keys are codes and not names."""
    keys = concepts.keys_of_length(len(key) - _slack(key), len(key) + _slack(key))
    return _name_rows(one for other in _closest(key, keys, 50) for one in concepts.named(other))


def _explained(fault: BadName, concepts: Mapping[str, Concept]) -> Iterator[str]:
    if fault.ambiguous:
        yield f"'{fault.name}' is ambiguous. Give one of these identifiers instead:"
        for concept in fault.candidates:
            parents = joined_names(concepts[iri].label for iri in concept.parents)
            line = f"  {curie(concept.iri)}  {concept.label}"
            yield f"{line} (under {parents})" if parents else line
        return
    if fault.replacements:
        yield f"'{fault.name}' is deprecated{replaced_by(fault.replacements)}."
        return
    head = f"'{fault.name}' is deprecated." if fault.deprecated else f"No concept is called '{fault.name}'."
    labels = ", ".join(f"'{label}'" for label in dict.fromkeys(concept.label for concept in fault.candidates))
    yield f"{head} Did you mean {labels}?" if labels else f"{head} Search for a part of the name."
