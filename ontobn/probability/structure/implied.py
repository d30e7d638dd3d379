"""The independences that a network implies among its measured nodes.

They are those of the ordered local Markov property (Richardson, Scandinavian Journal of Statistics 2003). With
nothing latent, a node is independent of all but its descendants, given its parents.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ontobn.graphs import postorder
from ontobn.reasoning.causal.diagram import Diagram

Link = tuple[int, int]
Given = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Implied:
    """Those of an acyclic diagram, with some arcs `added`."""

    diagram: Diagram
    added: frozenset[Link] = frozenset()

    @cached_property
    def parents(self) -> Sequence[Sequence[int]]:
        parents = [self.diagram.parents[node] for node in range(len(self.diagram.names))]
        for cause, effect in sorted(self.added):
            parents[effect] = [*parents[effect], cause]
        return parents

    @cached_property
    def ancestors(self) -> Sequence[int]:
        """Of each node, with itself, as a bit set."""
        found = [1 << node for node in range(len(self.parents))]
        for node in postorder(range(len(found)), self.parents.__getitem__) or ():
            for parent in self.parents[node]:
                found[node] |= found[parent]
        return found

    def leads(self, cause: int, effect: int) -> bool:
        return bool(self.ancestors[effect] >> cause & 1)

    def is_confounded(self, node: int) -> bool:
        return not self.diagram.latent.isdisjoint(self.parents[node])

    def independences(self, effect: int, causes: Iterable[int]) -> dict[Given, list[int]]:
        """Those of the causes that should be independent of a node, by the set that makes them so."""
        found: dict[Given, list[int]] = {}
        blankets: dict[int, Given] = {}
        near = self._district(effect, -1)[0] if self.is_confounded(effect) else 0
        for cause in causes:
            if not self.leads(effect, cause):
                key = self.ancestors[cause] & near
                if key not in blankets:
                    blankets[key] = self._blanket(effect, self.ancestors[effect] | key)
                if cause not in (given := blankets[key]):
                    found.setdefault(given, []).append(cause)
        return found

    def rest_of(self, cause: int, effect: int) -> tuple[Given, bool]:
        """The set given which an arc is tested, and whether that would separate its ends if it were gone."""
        if not self.is_confounded(effect):
            return tuple(sorted(set(self.parents[effect]) - {cause})), True
        blanket = self._blanket(effect, self.ancestors[effect], without=cause)
        return tuple(node for node in blanket if node != cause), cause not in blanket

    def _blanket(self, effect: int, within: int, without: int = -1) -> Given:
        if not self.is_confounded(effect):
            return tuple(sorted(self.parents[effect]))
        return tuple(sorted(self._district(effect, within, without)[1] - {effect}))

    def _district(self, effect: int, within: int, without: int = -1) -> tuple[int, set[int]]:
        """What latent nodes join to a node, `within` a bit set; and the measured among those and their parents."""
        latent, district, measured, queue = self.diagram.latent, 1 << effect, set[int](), [effect]
        for node in queue:
            parents = [one for one in self.parents[node] if (one, node) != (without, effect)]
            measured.update(one for one in (node, *parents) if one not in latent)
            children = self.diagram.children[node] if node in latent else ()
            for other in (*latent.intersection(parents), *children):
                if within >> other & 1 and not district >> other & 1:
                    district |= 1 << other
                    queue.append(other)
        return district, measured
