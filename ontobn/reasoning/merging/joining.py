"""Which concepts of several hubs are one. Two concepts of one hub never are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, product
from operator import or_
from typing import Literal, NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.graphs import components
from ontobn.ontology.cross_references import Identifier, expanded, identifier_of_iri, identifier_of_xref
from ontobn.ontology.expressions import grouped
from ontobn.ontology.grounding import is_of_a_group
from ontobn.ontology.lookalikes import lookalikes
from ontobn.ontology.names import folded
from ontobn.ontology.terms import OBO

Pair = tuple[str, str]
Ground = Literal["decision", "identifier", "label", "synonym", "spelling"]
_CROWD = 3
"""A name that more concepts of one hub have is too vague for an offer."""


class Match(NamedTuple):
    """Two IRIs that are or may be one concept, on some `ground`. `shared` is the identifier or the name."""

    first: str
    second: str
    ground: Ground
    shared: str = ""


class Joining:
    """The `joins` that were made, the `offers` left to a person, and the identifiers that were `ambiguous`.

    Surer grounds come first. Where the matches of one ground would together join two concepts of a hub,
    none of them is taken, since to choose would make the result depend on their order.
    """

    def __init__(
        self, hubs: Sequence[DependencyGraph], *, same: Iterable[Pair], apart: Iterable[Pair]
    ) -> None:
        self._hubs = hubs
        self._leaders: dict[str, str] = {}
        self._bits: dict[str, int] = defaultdict(int)
        """A leader has a bit for each hub of its concepts, and for each pair kept apart. Like bits never join."""
        for number, iris in enumerate([*(hub.concepts for hub in hubs), *apart]):
            for iri in iris:
                self._bits[iri] |= 1 << number
        self.joins: list[Match] = []
        self.ambiguous: list[str] = []

        accepted = [_match(*pair, "decision") for pair in same]
        self.unfit = [one for one in accepted if not self._can_join(one)] + self._join(accepted)
        """The decisions that would join two concepts of one hub, or two that are to stay apart."""
        *steps, grouping = self._by_identifier()
        steps[-1] += filter(self.shares_a_name, grouping)
        refused = [one for matches in steps for one in self._join(matches)]
        offers: dict[frozenset[str], Match] = {}
        for one in (*refused, *sorted(grouping), *self._by_name()):
            if self._can_join(one):
                offers.setdefault(frozenset(map(self.iri, one[:2])), one)
        self.offers = list(offers.values())

    def iri(self, old: str) -> str:
        """The one that a concept has after joining."""
        while old in self._leaders:
            old = self._leaders[old]
        return old

    def shares_a_name(self, match: Match) -> bool:
        first, second = (
            {
                folded(name)
                for one in (hub.concepts[iri] for hub in self._hubs if iri in hub.concepts)
                for name in (one.label, *one.other_labels, *one.synonyms)
            }
            for iri in match[:2]
        )
        return not first.isdisjoint(second)

    def _can_join(self, match: Match) -> bool:
        return not self._bits[self.iri(match.first)] & self._bits[self.iri(match.second)]

    def _join(self, matches: Iterable[Match]) -> list[Match]:
        """Gives those that could each be taken, but not together."""
        fitting = sorted(filter(self._can_join, set(matches)))
        for group in chained((self.iri(one.first), self.iri(one.second)) for one in fitting):
            bits = [self._bits[iri] for iri in group]
            if sum(bits) == reduce(or_, bits):
                leader, *others = sorted(group, key=iri_order)
                self._leaders.update(dict.fromkeys(others, leader))
                self._bits[leader] = sum(bits)
        taken = {one[:2]: one for one in reversed(fitting) if self.iri(one.first) == self.iri(one.second)}
        self.joins += taken.values()
        return [one for one in fitting if one[:2] not in taken]

    def _by_identifier(self) -> list[list[Match]]:
        """By an xref that spells out an IRI, as those of an earlier merge do; by one that names an IRI; by a shared
        one; and by a shared code of a classification."""
        owners = grouped((identifier_of_iri(iri), iri) for iri in sorted(self._bits))
        holders: dict[Identifier, dict[str, str]] = defaultdict(dict)
        vague: dict[Identifier, str] = {}
        exact = []
        for hub in self._hubs:
            uses = grouped(_xref_uses(hub, self._hubs))
            for key, found in uses.items():
                xrefs = {iri: xref for iri, xref in found if iri not in owners.get(key, ())}
                spelt_out = [(iri, xref) for iri, xref in found if xref in self._bits and xref != iri]
                if len(spelt_out) == 1:
                    exact.append(_match(*spelt_out[0], "identifier", spelt_out[0][1]))
                if len(xrefs) > 1:
                    vague[key] = min(vague.get(key, found[0][1]), *xrefs.values())
                for iri, xref in xrefs.items():
                    holders[key][iri] = min(xref, holders[key].get(iri, xref))
        named = [
            _match(*pair, "identifier", pair[0]) for iris in owners.values() for pair in combinations(iris, 2)
        ]
        shared: list[Match] = []
        grouping: list[Match] = []
        for key, xrefs in holders.items():
            if key in vague:
                continue
            named += [_match(a, b, "identifier", xrefs[a]) for a, b in product(xrefs, owners.get(key, ()))]
            # Were its owner in a hub with a holder, they would be two concepts of one hub that have it.
            if not any(self._bits[a] & self._bits[b] for a, b in product(xrefs, owners.get(key, ()))):
                step = grouping if is_of_a_group(key) else shared
                step += [
                    _match(a, b, "identifier", min(xrefs[a], xrefs[b])) for a, b in combinations(xrefs, 2)
                ]
        self.ambiguous = sorted(
            xref
            for key, xref in vague.items()
            if not reduce(int.__and__, (self._bits[iri] for iri in (*holders[key], *owners.get(key, ()))))
        )
        return [exact, named, shared, grouping]

    def _by_name(self) -> Iterator[Match]:
        labelled: dict[str, set[str]] = defaultdict(set)
        synonymous: dict[str, set[str]] = defaultdict(set)
        vague = set()
        for hub in self._hubs:
            concepts = hub.concepts.values()
            labels = grouped(
                (folded(name), one.iri) for one in concepts for name in (one.label, *one.other_labels)
            )
            synonyms = grouped((folded(name), one.iri) for one in concepts for name in one.synonyms)
            for every, own in (labelled, labels), (synonymous, synonyms):
                for name, iris in own.items():
                    if len(set(iris)) > _CROWD:
                        vague.add(name)
                    every[name].update(iris)
        names = sorted(labelled.keys() - vague)
        for name in names:
            yield from (_match(*pair, "label", name) for pair in combinations(sorted(labelled[name]), 2))
        for name in names:
            pairs = product(sorted(labelled[name]), sorted(synonymous.get(name, ())))
            yield from (_match(*pair, "synonym", name) for pair in pairs)
        for first, second in lookalikes(names):
            pairs = product(sorted(labelled[first]), sorted(labelled[second]))
            yield from (_match(*pair, "spelling") for pair in pairs)


def iri_order(iri: str) -> tuple[bool, bool, bool, str]:
    """Joined concepts keep the first: an OBO term's, a known terminology's, and last one that we minted."""
    return not iri.startswith(OBO), not identifier_of_iri(iri).is_curie, iri.startswith("urn:ontobn:"), iri


def chained(pairs: Iterable[Pair]) -> list[list[str]]:
    """The groups of concepts that some pairs would make one."""
    neighbours = grouped(pair for first, second in pairs for pair in ((first, second), (second, first)))
    return [sorted(group) for group in components(neighbours, neighbours.__getitem__)]


def agreed_prefixes(hubs: Iterable[DependencyGraph]) -> dict[str, str]:
    """Those that no two hubs declare differently."""
    declared = grouped(sorted({pair for hub in hubs for pair in hub.prefixes.items()}))
    return {prefix: iris[0] for prefix, iris in declared.items() if len(iris) == 1}


def _xref_uses(hub: DependencyGraph, hubs: Sequence[DependencyGraph]) -> Iterator[tuple[Identifier, Pair]]:
    """Each identifier with a concept that has it, and its spelling there."""
    agreed = agreed_prefixes(hubs)
    prefixes: Mapping[str, str] = {**agreed, **hub.prefixes}
    disputed = hub.prefixes.keys() - agreed.keys()
    for concept in hub.concepts.values():
        for xref in concept.xrefs:
            is_iri = any(xref in one.concepts for one in hubs)
            if key := identifier_of_iri(xref) if is_iri else identifier_of_xref(xref):
                keys = set() if xref.partition(":")[0] in disputed else {key}
                if iri := expanded(xref, prefixes):
                    keys.add(identifier_of_iri(iri))
                yield from ((one, (concept.iri, xref)) for one in keys)


def _match(first: str, second: str, ground: Ground, shared: str = "") -> Match:
    return Match(min(first, second), max(first, second), ground, shared)
