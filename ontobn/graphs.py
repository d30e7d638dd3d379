"""Walks over a graph that is given by a function, and never built.

networkx needs the whole graph in its own form first, which takes longer than all of pruning.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)
_DONE = 1 << 62


def components(
    roots: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]
) -> list[list[Vertex]]:
    """The components that the roots reach, each after all those that it leads to (Tarjan's method).

    >>> components("a", {"a": "b", "b": "ac", "c": ""}.get)
    [['c'], ['a', 'b']]
    """
    found: list[list[Vertex]] = []
    low: dict[Vertex, int] = {}
    open_vertices: list[Vertex] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        open_vertices.append(root)
        trail = [(root, 0, iter(neighbours(root)))]
        while trail:
            vertex, place, rest = trail[-1]
            for other in rest:
                mark = low.get(other)
                if mark is None:
                    low[other] = mark = len(open_vertices)
                    open_vertices.append(other)
                    trail.append((other, mark, iter(neighbours(other))))
                    break
                if mark < low[vertex]:
                    low[vertex] = mark
            else:
                trail.pop()
                if low[vertex] == place:
                    members = open_vertices[place:]
                    del open_vertices[place:]
                    for member in members:
                        low[member] = _DONE
                    found.append(members)
                elif low[vertex] < low[trail[-1][0]]:
                    low[trail[-1][0]] = low[vertex]
    return found


def postorder(
    roots: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]
) -> list[Vertex] | None:
    """The vertices that the roots reach, each after all those that it leads to. None as soon as a cycle shows.

    >>> postorder("a", {"a": "bc", "b": "c", "c": ""}.get), postorder("a", {"a": "b", "b": "a"}.get)
    (['c', 'b', 'a'], None)
    """
    found: list[Vertex] = []
    is_open: dict[Vertex, bool] = {}
    trail: list[Vertex] = []
    rests = [iter(roots)]
    while True:
        for other in rests[-1]:
            if (mark := is_open.get(other)) is None:
                is_open[other] = True
                trail.append(other)
                rests.append(iter(neighbours(other)))
                break
            if mark:
                return None
        else:
            if not trail:
                return found
            rests.pop()
            found.append(vertex := trail.pop())
            is_open[vertex] = False


def reachable(roots: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]) -> list[Vertex]:
    """The roots and all that they lead to, nearest first.

    >>> reachable("a", {"a": "bc", "b": "d", "c": "", "d": "a"}.get)
    ['a', 'b', 'c', 'd']
    """
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for vertex in found:
        for other in neighbours(vertex):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
