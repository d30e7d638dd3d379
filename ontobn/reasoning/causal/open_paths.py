"""The shortest paths between exposure and outcome that are causal, or that are open and not causal."""

from collections.abc import Callable, Collection, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, pairwise

from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.causal.roles import Trail

MAX_TRIES = 20_000
"""Beginnings of paths that are followed between one path and the next."""

# A place is a node, and how the path came to it: against an arc, along one, or along nothing but arcs.
_RISING, _FALLING, _CAUSAL = range(3)


def causal_paths(effect: Effect) -> Iterator[Trail]:
    parents, causal = effect.diagram.parents, effect.causal

    def earlier(place: int) -> list[int]:
        return [3 * one + _CAUSAL for one in parents[place // 3] if one in causal or one == effect.exposure]

    return _shortest_first(effect, [3 * effect.outcome + _CAUSAL], earlier)


def biasing_paths(effect: Effect, given: Collection[int]) -> Iterator[Trail]:
    """Those that are open, given some nodes. Unless one of these is forbidden, the first is found if there is any."""
    diagram, exposure = effect.diagram, effect.exposure
    opened = diagram.ancestors(given)
    relevant = effect.is_ancestor | opened
    shunned = () if given and not effect.forbidden.isdisjoint(given) else effect.causal

    def earlier(place: int) -> Iterator[int]:
        node, way = divmod(place, 3)
        for other in diagram.children[node] if way == _RISING else diagram.parents[node]:
            if other == exposure:
                if way == _RISING or (way == _CAUSAL and node not in shunned):
                    yield 3 * other + _CAUSAL
            elif way != _RISING:
                if other not in given:
                    yield from [3 * other + way, *([3 * other + _RISING] if way == _FALLING else ())]
            elif other in relevant:
                if other not in given:
                    yield 3 * other + _RISING
                if other in opened:
                    yield from (3 * other + _FALLING, 3 * other + _CAUSAL)

    return _shortest_first(effect, [3 * effect.outcome + way for way in (_RISING, _FALLING)], earlier)


def closers(trail: Trail, given: Collection[int], opened: Collection[int]) -> list[int]:
    """The nodes at which a path is closed. `opened` are the given nodes with their ancestors."""
    return [
        node
        for node, (entering, leaving) in zip(trail.nodes[1:], pairwise(trail.forward), strict=False)
        if (node not in opened if entering and not leaving else node in given)
    ]


def _shortest_first(
    effect: Effect, goals: list[int], earlier: Callable[[int], Iterable[int]]
) -> Iterator[Trail]:
    """A* search, guided by the exact length of the shortest walk from each place."""
    start, distance = 3 * effect.exposure + _CAUSAL, dict.fromkeys(goals, 0)
    later: dict[int, list[int]] = {}
    for place in (queue := list(goals)):
        for other in () if place == start else earlier(place):
            if other // 3 != effect.outcome:
                later.setdefault(other, []).append(place)
                if other not in distance:
                    distance[other] = distance[place] + 1
                    queue.append(other)
    ticket, tries = count(), 0
    heap: list[tuple[int, int, int, tuple[int, ...]]] = [(0, 0, 0, (start,))] if start in distance else []
    while heap and (tries := tries + 1) < MAX_TRIES:
        places = heappop(heap)[-1]
        nodes = tuple(place // 3 for place in places)
        if nodes[-1] == effect.outcome:
            yield Trail(nodes, tuple(place % 3 != _RISING for place in places[1:]))
            tries = 0
            continue
        for place in later[places[-1]]:
            if place // 3 not in nodes:
                heappush(heap, (len(places) + distance[place], -len(places), next(ticket), (*places, place)))
