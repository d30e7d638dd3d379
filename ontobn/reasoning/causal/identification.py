"""Whether an effect follows from what can be observed, and by which steps.

This is Tian and Pearl's algorithm, which Shpitser and Pearl call ID, with their IDC for findings. It is complete:
where it fails, two models with this diagram agree on all that can be observed, and differ in the effect.

A *district* is a set of measured nodes that chains of latent common causes join.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ontobn.graphs import reachable
from ontobn.reasoning.causal.diagram import Diagram

Nodes = frozenset[int]


class Derivation(NamedTuple):
    """How a district behaves when all else is set, from how the `whole` district around it does.

    Each of the `steps` sums out all but some ancestors, and then keeps one district among those.
    """

    whole: Nodes
    steps: tuple[tuple[Nodes, Nodes], ...]

    @property
    def district(self) -> Nodes:
        return self.steps[-1][1] if self.steps else self.whole


class Formula(NamedTuple):
    """The product of some districts. The `exchanged` findings count as set, which gives the same answer."""

    factors: tuple[Derivation, ...]
    exchanged: Nodes = frozenset()


class Hedge(NamedTuple):
    """The proof that there is no formula: a district whose `nodes` all lead to the `roots`, though some are `set`."""

    nodes: Nodes
    roots: Nodes
    set: Nodes


class Identification:
    """The effects of setting some measured nodes.

    >>> front_door = Diagram.of("XMY", ["XM", "MY"], hidden=["XY"])
    >>> [sorted(factor.district) for factor in Identification(front_door, [0]).of(2).factors]
    [[2], [1]]
    >>> sorted(Identification(Diagram.of("XY", ["XY"], hidden=["XY"]), [0]).of(1).nodes)
    [0, 1]
    """

    def __init__(self, diagram: Diagram, causes: Iterable[int]) -> None:
        self._diagram = diagram
        self._causes = frozenset(causes)
        measured = [node for node in range(len(diagram.names)) if node not in diagram.latent]
        self._whole = {node: district for district in self._districts(measured) for node in district}
        self._derived: dict[Nodes, Derivation | Hedge] = {}
        self._cut: Diagram | None = None

    def of(self, target: int, findings: Collection[int] = ()) -> Formula | Hedge:
        """For the target's distribution, given findings that are made after the intervention."""
        found = self.of_all([target, *findings])
        if isinstance(found, Hedge) and (exchanged := self._exchangeable(target, findings)):
            return self.of_all([target, *(one for one in findings if one not in exchanged)], exchanged)
        return found

    def of_all(self, targets: Iterable[int], exchanged: Nodes = frozenset()) -> Formula | Hedge:
        """For the joint distribution of the targets."""
        diagram, fixed = self._diagram, self._causes | exchanged
        above = reachable(targets, lambda node: (one for one in diagram.parents[node] if one not in fixed))
        factors = []
        for district in self._districts([node for node in above if node not in diagram.latent]):
            if district not in self._derived:
                self._derived[district] = self._derivation(district)
            found = self._derived[district]
            if isinstance(found, Hedge):
                return found._replace(set=found.nodes & fixed)
            factors.append(found)
        return Formula(tuple(factors), exchanged)

    def _exchangeable(self, target: int, findings: Collection[int]) -> Nodes:
        """The findings into which no open path leads from the target: rule 2 of the do-calculus."""
        diagram = self._diagram
        if self._cut is None:
            nodes = (node for node in range(len(diagram.names)) if node not in self._causes)
            arcs = ((parent, node) for node in nodes for parent in diagram.parents[node])
            self._cut = Diagram.numbered(diagram.names, arcs)
        given = self._causes.union(findings) - {target}
        opened = self._cut.connected([target], given) - given
        return frozenset(one for one in findings if one != target and opened.isdisjoint(diagram.parents[one]))

    def _derivation(self, district: Nodes) -> Derivation | Hedge:
        member = min(district)
        whole = current = self._whole[member]
        steps = []
        while current != district:
            above = self._ancestors(district, current)
            if above == current:
                return Hedge(current, district, frozenset())
            current = next(self._districts([member, *above]))
            steps.append((above, current))
        return Derivation(whole, tuple(steps))

    def _ancestors(self, nodes: Nodes, within: Nodes) -> Nodes:
        parents, latent = self._diagram.parents, self._diagram.latent
        found = reachable(
            nodes, lambda node: (one for one in parents[node] if one in within or one in latent)
        )
        return within.intersection(found)

    def _districts(self, nodes: Collection[int]) -> Iterator[Nodes]:
        diagram = self._diagram
        within = set(reachable(nodes, lambda node: diagram.latent.intersection(diagram.parents[node])))
        done: set[int] = set()
        for node in nodes:
            if node not in done:
                done |= (district := self._district(node, within))
                yield district

    def _district(self, node: int, within: Collection[int]) -> Nodes:
        diagram = self._diagram
        if diagram.latent.isdisjoint(diagram.parents[node]):
            return frozenset([node])

        def joined(node: int) -> list[int]:
            below = diagram.children[node] if node in diagram.latent else ()
            return [
                *diagram.latent.intersection(diagram.parents[node]),
                *(one for one in below if one in within),
            ]

        return frozenset(reachable([node], joined)) - diagram.latent
