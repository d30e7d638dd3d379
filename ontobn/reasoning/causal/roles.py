"""Confounders, mediators, colliders and descendants of the outcome, each with a path that makes it so."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.causal.routes import Onward, came_by, forks, separate_routes, way_back

_RISING, _TURNING, _FALLING = range(3)


class Trail(NamedTuple):
    """A path by numbers. `forward` says of each step whether its arc points the way that the path runs."""

    nodes: tuple[int, ...]
    forward: tuple[bool, ...]

    @classmethod
    def along(cls, nodes: Sequence[int], *, against: int = 0) -> "Trail":
        """Along the arcs, after some steps `against` them."""
        return cls(tuple(nodes), (False,) * against + (True,) * (len(nodes) - against - 1))


class Roles:
    """No path is enumerated: each role takes one or two searches, and a path is found when it is asked for."""

    def __init__(self, effect: Effect) -> None:
        self._effect, self._ends = effect, effect.ends
        self._parents, self._children = effect.diagram.parents, effect.diagram.children
        self._colliders: dict[int, Trail | None] = {}

    @cached_property
    def confounders(self) -> list[int]:
        """The common causes: each has a path to the exposure and one to the outcome, and the two do not meet."""
        return forks(self._ends, self._parents.__getitem__, order=self._effect.order)

    def confounding(self, node: int) -> Trail:
        routes = [way_back(node, before) for before in self._towards]
        if not set(routes[0][1:]).isdisjoint(routes[1]):
            routes = separate_routes(node, self._ends, self._among_ancestors) or routes
        return Trail.along([*routes[0][::-1], *routes[1][1:]], against=len(routes[0]) - 1)

    @cached_property
    def mediators(self) -> list[int]:
        return list(self._effect.causal - {self._effect.outcome})

    def mediation(self, node: int) -> Trail:
        return Trail.along(
            [*way_back(node, self._from_exposure)[::-1], *way_back(node, self._to_outcome)[1:]]
        )

    @cached_property
    def descendants(self) -> list[int]:
        """Of the outcome."""
        return [node for node in self._from_outcome if node not in self._ends]

    def descent(self, node: int) -> Trail:
        return Trail.along(way_back(node, self._from_outcome)[::-1])

    def forbidding(self, node: int) -> Trail:
        """From the exposure to a forbidden node, by way of a causal path."""
        tail = way_back(node, self._from_causal)[::-1]
        return Trail.along([*way_back(tail[0], self._from_exposure)[::-1], *tail[1:]])

    def colliders(self) -> Iterator[int]:
        """Nearest first: each is the only collider on some path, which adjusting for it alone would open."""
        starts = [2 * end for end in self._ends]
        possible = set(forks(starts, self._trek_step))
        for place in came_by(starts, self._trek_step):
            if place & 1 and place in possible and self.collision(place >> 1):
                yield place >> 1

    def collision(self, node: int) -> Trail | None:
        if node not in self._colliders:
            routes = self._shortest_treks(node) or self._separate_treks(node)
            self._colliders[node] = (
                routes
                and Trail(
                    (*routes[0].nodes, *routes[1].nodes[-2::-1]),
                    (*routes[0].forward, *(not step for step in routes[1].forward[::-1])),
                )
            ) or None
        return self._colliders[node]

    def _trek_step(self, place: int) -> list[int]:
        """A trek has no collider: it rises against the arcs at even places, and then falls along them at odd ones."""
        node, ends = place >> 1, self._ends
        if place & 1:
            return [2 * child + 1 for child in self._children[node] if child not in ends]
        return [place + 1, *(2 * parent for parent in self._parents[node] if parent not in ends)]

    @cached_property
    def _treks(self) -> list[dict[int, int]]:
        return [came_by([2 * end], self._trek_step) for end in self._ends]

    def _shortest_treks(self, node: int) -> list[Trail] | None:
        """From each end to the node, if the shortest ones to two of its parents happen not to meet."""
        sides = []
        for before in self._treks:
            ways = (
                way_back(2 * one + 1, before)[::-1] for one in self._parents[node] if 2 * one + 1 in before
            )
            treks = (_trek([*(place >> 1 for place in way), node], way) for way in sorted(ways, key=len)[:8])
            sides.append([trek for trek in treks if len(set(trek.nodes)) == len(trek.nodes)])
        pairs = ([one, other] for one in sides[0] for other in sides[1])
        return next((pair for pair in pairs if set(pair[0].nodes[:-1]).isdisjoint(pair[1].nodes)), None)

    def _separate_treks(self, node: int) -> list[Trail] | None:
        """A node has three places, of which a path may take one. Where two are taken, each is barred in turn."""
        pending: list[frozenset[int]] = [frozenset()]
        goals = [3 * end + _FALLING for end in self._ends]
        while pending:
            barred = pending.pop()
            routes = separate_routes(3 * node + _RISING, goals, self._leaving(node, barred))
            taken: dict[int, int] = {}
            places = (place for route in routes or () for place in route[1:])
            if clash := next(
                ([one, taken[one // 3]] for one in places if taken.setdefault(one // 3, one) != one), None
            ):
                pending += [barred | {place} for place in clash]
            elif routes:
                return [
                    Trail(
                        tuple(place // 3 for place in route[::-1]),
                        tuple(place % 3 == _RISING for place in route[-2::-1]),
                    )
                    for route in routes
                ]
        return None

    def _leaving(self, collider: int, barred: frozenset[int]) -> Onward:
        ends, is_ancestor = self._ends, self._effect.is_ancestor

        def onward(place: int) -> Iterator[int]:
            node, way = divmod(place, 3)
            for other in self._parents[node] if way == _RISING else self._among_ancestors(node):
                if way != _RISING or other in ends:
                    ways: tuple[int, ...] = (_FALLING,)
                else:
                    ways = (_TURNING, _RISING) if other in is_ancestor else (_RISING,)
                yield from (
                    3 * other + one for one in ways if other != collider and 3 * other + one not in barred
                )

        return onward

    def _among_ancestors(self, node: int) -> Iterator[int]:
        return filter(self._effect.is_ancestor.__contains__, self._children[node])

    @cached_property
    def _towards(self) -> list[dict[int, int]]:
        def avoiding(other: int) -> Onward:
            return lambda node: () if node == other else self._parents[node]

        return [came_by([end], avoiding(other)) for end, other in (self._ends, self._ends[::-1])]

    @cached_property
    def _to_outcome(self) -> dict[int, int]:
        causal = self._effect.causal
        return came_by([self._effect.outcome], lambda node: filter(causal.__contains__, self._parents[node]))

    @cached_property
    def _from_exposure(self) -> dict[int, int]:
        causal, outcome = self._effect.causal, self._effect.outcome
        return came_by(
            [self._effect.exposure],
            lambda node: () if node == outcome else filter(causal.__contains__, self._children[node]),
        )

    @cached_property
    def _from_outcome(self) -> dict[int, int]:
        return came_by([self._effect.outcome], self._children.__getitem__)

    @cached_property
    def _from_causal(self) -> dict[int, int]:
        return came_by(list(self._from_exposure)[1:], self._children.__getitem__)


def _trek(nodes: list[int], places: list[int]) -> Trail:
    """The node at which it turns has two places, and is named once."""
    top = sum(not place & 1 for place in places) - 1
    return Trail.along([*nodes[:top], *nodes[top + 1 :]], against=top)
