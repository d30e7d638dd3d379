"""The concepts of a hub with terminologies: what its own documents say, together with what their indexes hold.

A concept is put together when it is first asked for. To list them all is slow, and keeps them all in memory.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from typing import Any

from ontobn.graphs import reachable
from ontobn.ontology.concepts import (
    DECLARED,
    DEPRECATED,
    Description,
    Labels,
    best_label,
    concept_of,
    has_mark,
    is_concept,
)
from ontobn.ontology.expressions import grouped
from ontobn.ontology.lookalikes import halves_near
from ontobn.ontology.names import IndexedConcepts, folded, lookup_keys
from ontobn.ontology.records import Concept
from ontobn.ontology.terminology.index import Terminology
from ontobn.runtime import collector_paused, progress

_COMMON = 5000


class LayeredConcepts(IndexedConcepts):
    """`own` has the descriptions from the documents with statements."""

    def __init__(
        self,
        own: Mapping[Any, Description],
        terminologies: Sequence[Terminology],
        annotation_properties: Sequence[str],
    ) -> None:
        self.own, self.terminologies, self.annotation_properties = own, terminologies, annotation_properties
        self._described: dict[Any, Description | None] = {} if terminologies else dict(own)
        self._concepts: dict[str, Concept] = {}
        self._is_whole = not terminologies
        self._many = max(1000, sum(one.summary.rows for one in terminologies) // 3)

    def describe(self, iri: Any) -> Description | None:
        if iri in self._described or self._is_whole:
            return self._described.get(iri)
        if len(self._described) > self._many:  # By now it is quicker to read all than to look up the rest.
            self._read_all()
            return self._described.get(iri)
        parts = (
            [part for one in self.terminologies for part in one.descriptions(iri)]
            if isinstance(iri, str)
            else []
        )
        said = self.own.get(iri)
        for part in parts:
            said = _together(said, part)
        self._described[iri] = said
        return said

    def __getitem__(self, iri: str) -> Concept:
        if iri not in self._concepts:
            if not ((said := self.describe(iri)) and is_concept(iri, said)):
                raise KeyError(iri)
            self._concepts[iri] = concept_of(iri, said, self.describe, self.annotation_properties)
        return self._concepts[iri]

    def __contains__(self, iri: object) -> bool:
        return is_concept(iri, self.describe(iri))

    def __iter__(self) -> Iterator[str]:
        return iter(self._iris)

    def __len__(self) -> int:
        return self._count

    def __eq__(self, other: object) -> bool:
        if isinstance(other, LayeredConcepts) and (iris := self.beyond(other)) is not None:
            return all(self.get(iri) == other.get(iri) for iri in iris)
        return super().__eq__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)

    @property
    def makeup(self) -> tuple[object, ...]:
        """All that decides the concepts, in a form that is small."""
        own = sorted(
            (iri, key, sorted(texts)) for iri, said in self.own.items() for key, texts in said.items()
        )
        return own, [one.digest for one in self.terminologies], list(self.annotation_properties)

    def named(self, key: str) -> list[Concept]:
        found = (iri for one in self.terminologies for iri in one.named(key))
        return self._among(chain(self._own_by_key.get(key, ()), found))

    @cached_property
    def own_iris(self) -> list[str]:
        """The concepts that the documents with statements say something of, or have in a statement."""
        return sorted(filter(self.__contains__, self.own))

    def labelled(self, label: str) -> list[str]:
        """The concepts whose label folds to the same."""
        key = folded(label)
        return [one.iri for one in self.named(key) if folded(one.label) == key]

    def spelt_like(self, labels: Iterable[str]) -> list[Concept]:
        """Some concepts, among which are all whose labels are `lookalikes` of these."""
        halves = set().union(*map(halves_near, labels))
        return self._among(chain(self.own_iris, *(one.with_halves(halves) for one in self.terminologies)))

    def holding(self, words: Sequence[str]) -> list[Concept]:
        own = (iris for key, iris in self._own_by_key.items() if all(word in key for word in words))
        return self._among(chain(*own, *(one.holding(words) for one in self.terminologies)))

    def is_common(self, words: Sequence[str]) -> bool:
        return any(len(one.holding(words, _COMMON)) == _COMMON for one in self.terminologies)

    def beyond(self, other: "LayeredConcepts") -> set[str] | None:
        """The only IRIs whose concepts can differ in the two. None, if they have other terminologies."""
        if self.makeup[1:] != other.makeup[1:]:
            return None
        own = {*self.own, *other.own}

        def orphans(up: str) -> Iterable[str]:
            is_retired = any(has_mark(one.describe(up), DEPRECATED) for one in (self, other))
            return chain(*(one.beneath(up) for one in self.terminologies)) if is_retired else ()

        return set(reachable(own, orphans))

    def renamed(self, iris: Mapping[str, str]) -> "LayeredConcepts | None":
        """The same with new IRIs for some. None, if a terminology speaks of any of them."""
        if any(one.descriptions(iri) for one in self.terminologies for iri in (*iris, *iris.values())):
            return None
        own = {
            iri: said | {"parent": [iris.get(up, up) for up in said["parent"]]} if "parent" in said else said
            for iri, said in self.own.items()
        }
        own |= {new: own.pop(old) for old, new in iris.items()}
        return LayeredConcepts(own, self.terminologies, self.annotation_properties)

    def with_those_of(self, other: "LayeredConcepts") -> "LayeredConcepts | None":
        """The same with the concepts that only the other has. None, if that has other terminologies."""
        if (iris := self.beyond(other)) is None:
            return None
        more = {iri: other.own.get(iri, {}) for iri in iris if iri in other and iri not in self}
        return LayeredConcepts({**self.own, **more}, self.terminologies, self.annotation_properties)

    def keys_of_length(self, shortest: int, longest: int) -> Iterable[str]:
        return chain(self._own_by_key, *(one.keys(shortest, longest) for one in self.terminologies))

    def beneath(self, iri: str) -> list[str]:
        """Its direct subclasses, with those of any that are deprecated."""

        def stated(up: str) -> Iterable[str]:
            if up != iri and not has_mark(self.describe(up), DEPRECATED):
                return ()
            return chain(self._own_beneath.get(up, ()), *(one.beneath(up) for one in self.terminologies))

        return sorted(filter(self.__contains__, reachable([iri], stated)[1:])) if iri in self else []

    def near_top(self) -> list[str]:
        """Some concepts, among which are all that have no parent, and some of each circle at the top."""
        retired = (iri for iri in self._beside_largest if has_mark(self.describe(iri), DEPRECATED))
        orphans = (low for iri in retired for one in self.terminologies for low in one.beneath(iri))
        return [one.iri for one in self._among(chain(self._largest.tops, self._beside_largest, orphans))]

    @property
    def _largest(self) -> Terminology:
        return max(self.terminologies, key=lambda one: one.summary.rows)

    @cached_property
    def _beside_largest(self) -> set[str]:
        """The IRIs that the other documents describe."""
        return set(self.own).union(*(one.iris() for one in self.terminologies if one is not self._largest))

    @cached_property
    def _count(self) -> int:
        def is_counted(iri: str) -> bool:
            return is_concept(iri, reduce(_together, self._largest.descriptions(iri), None))

        return self._largest.summary.concepts + sum(
            (iri in self) - is_counted(iri) for iri in self._beside_largest
        )

    def _among(self, iris: Iterable[str]) -> list[Concept]:
        return [self[iri] for iri in sorted(set(iris)) if iri in self]

    @cached_property
    def _own_by_key(self) -> dict[str, list[str]]:
        named = ((iri, said) for iri, said in self.own.items() if isinstance(iri, str))
        return grouped((key, iri) for iri, said in named for key in lookup_keys(iri, said))

    @cached_property
    def _own_beneath(self) -> dict[str, list[str]]:
        return grouped((up, iri) for iri, said in self.own.items() for up in said.get("parent", ()))

    @cached_property
    def _iris(self) -> list[str]:
        self._read_all()
        return sorted(iri for iri, said in self._described.items() if is_concept(iri, said))

    @collector_paused()
    def _read_all(self) -> None:
        if not self._is_whole:
            progress.info("Reading all the concepts of the terminologies")
            described: dict[Any, Description | None] = dict(self.own)
            for iri, part in chain.from_iterable(one.everything() for one in self.terminologies):
                described[iri] = _together(described.get(iri), part)
            self._described, self._is_whole = described, True


class Children(Mapping[str, list[str]]):
    """Of the concepts that have any."""

    def __init__(self, concepts: LayeredConcepts) -> None:
        self._concepts = concepts
        self._known: dict[str, list[str]] = {}

    def __getitem__(self, iri: str) -> list[str]:
        if iri not in self._known:
            self._known[iri] = self._concepts.beneath(iri)
        if not self._known[iri]:
            raise KeyError(iri)
        return self._known[iri]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(up for one in self._concepts.values() for up in one.parents))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Deprecated(Mapping[str, str]):
    """The labels of retired classes."""

    def __init__(self, concepts: LayeredConcepts) -> None:
        own = (
            iri for iri, said in concepts.own.items() if isinstance(iri, str) and has_mark(said, DEPRECATED)
        )
        self._iris = set(chain(own, *(one.summary.deprecated for one in concepts.terminologies)))
        self._labels = Labels(concepts.describe)

    def __getitem__(self, iri: str) -> str:
        if iri not in self._iris:
            raise KeyError(iri)
        return best_label(iri, self._labels)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._iris))

    def __len__(self) -> int:
        return len(self._iris)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)


class Replacements(Mapping[str, list[str]]):
    """What replaces each retired class, of those that say so."""

    def __init__(self, concepts: LayeredConcepts, deprecated: Deprecated) -> None:
        self._concepts, self._deprecated = concepts, deprecated

    def __getitem__(self, iri: str) -> list[str]:
        return sorted((self._concepts.describe(iri) or {})["replacement"])

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._deprecated)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)


class Undeclared(Collection[str]):
    def __init__(self, concepts: LayeredConcepts) -> None:
        self._concepts = concepts

    def __contains__(self, iri: object) -> bool:
        return iri in self._concepts and not has_mark(self._concepts.describe(iri), DECLARED)

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._concepts)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


def _together(first: Description | None, second: Description) -> Description:
    if first is None:
        return second
    return {key: first.get(key, []) + second.get(key, []) for key in first | second}
