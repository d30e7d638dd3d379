"""The adjustment criterion (Shpitser, VanderWeele and Robins; as made constructive by van der Zander and others).

A set is valid if and only if it has no *forbidden* node, and blocks every path that is not causal.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ontobn.graphs import postorder, reachable
from ontobn.reasoning.causal.diagram import Diagram


@dataclass(frozen=True, eq=False)
class Effect:
    """The total effect of one node on another. All that it knows is worked out on demand."""

    diagram: Diagram
    exposure: int
    outcome: int

    @property
    def ends(self) -> tuple[int, int]:
        return self.exposure, self.outcome

    @cached_property
    def order(self) -> list[int] | None:
        """The ancestors of the two ends, causes first. None if there is a cycle among them."""
        return postorder(self.ends, self.diagram.parents.__getitem__)

    @cached_property
    def ancestors(self) -> list[int]:
        """With the two ends. No other node is in a minimal set."""
        return self.order or reachable(self.ends, self.diagram.parents.__getitem__)[::-1]

    @cached_property
    def is_ancestor(self) -> frozenset[int]:
        return frozenset(self.ancestors)

    @cached_property
    def causal(self) -> frozenset[int]:
        """The nodes on causal paths, after the exposure: the mediators and the outcome, or none."""
        parents, children = self.diagram.parents, self.diagram.children
        if self.order:
            reached = {self.exposure}
            for node in self.order[self.order.index(self.exposure) :]:
                if not reached.isdisjoint(parents[node]):
                    reached.add(node)
            return frozenset(reached - {self.exposure})
        causes = set(reachable([self.outcome], lambda node: () if node == self.exposure else parents[node]))
        onward = reachable(
            [self.exposure],
            lambda node: () if node == self.outcome else filter(causes.__contains__, children[node]),
        )
        return frozenset(onward[1:])

    @cached_property
    def forbidden(self) -> frozenset[int]:
        """The nodes on causal paths, and all their descendants."""
        children = self.diagram.children
        return frozenset(reachable(self.causal, lambda node: () if node == self.exposure else children[node]))

    @cached_property
    def candidates(self) -> frozenset[int]:
        """The ancestors that may be adjusted for. If any set is valid, this one is."""
        return self.is_ancestor.difference(self.diagram.latent, self.causal, self.ends)

    def reached(self, given: Collection[int]) -> set[int]:
        """The nodes to which a path from the exposure is open that does not start like a causal one."""
        return self.diagram.connected([self.exposure], given, shunning=self.causal)

    def is_valid(self, given: Collection[int]) -> bool:
        """
        >>> fork = Effect(Diagram.of("XYC", ["CX", "CY", "XY"]), 0, 1)
        >>> fork.is_valid(set()), fork.is_valid({2})
        (False, True)
        """
        return self.forbidden.isdisjoint(given) and self.outcome not in self.reached(given)
