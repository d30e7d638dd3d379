"""Two routes from one vertex to two goals that share no other vertex: who has them, and what they are."""

from collections.abc import Callable, Iterable, Sequence

from ontobn.graphs import postorder, reachable

Onward = Callable[[int], Iterable[int]]


def forks(goals: Sequence[int], behind: Onward, *, order: Sequence[int] | None = None) -> list[int]:
    """The vertices from which no single other one bars the way to both goals. `order` is their `postorder`, if known.

    >>> forks([0, 1], [[2], [2], [3], []].__getitem__)
    [2]
    """
    if (order := order or postorder(goals, behind)) is None:
        import networkx as nx

        graph = nx.DiGraph([(-1, goal) for goal in goals])
        graph.add_edges_from((one, other) for one in reachable(goals, behind) for other in behind(one))
        return [
            one
            for one, gate in nx.immediate_dominators(graph, -1).items()
            if gate == -1 and one not in (-1, *goals)
        ]
    gates = {goal: goal for goal in goals}
    found = []
    for vertex in reversed(order):
        if (gate := gates[vertex]) == vertex and vertex not in goals:
            found.append(vertex)
        for other in behind(vertex):
            if gates.setdefault(other, gate) != gate:
                gates[other] = other
    return found


def came_by(starts: Iterable[int], onward: Onward) -> dict[int, int]:
    """For each vertex that is reached, nearest first, the one before it. A start has itself."""
    before = {start: start for start in starts}
    for vertex in (queue := list(before)):
        for other in onward(vertex):
            if other not in before:
                before[other] = vertex
                queue.append(other)
    return before


def way_back(vertex: int, before: dict[int, int]) -> list[int]:
    way = [vertex]
    while before[vertex] != vertex:
        way.append(vertex := before[vertex])
    return way


def separate_routes(start: int, goals: Sequence[int], onward: Onward) -> list[list[int]] | None:
    """One to each of two goals, in their order, by two augmenting paths. Neither passes a goal.

    >>> separate_routes(0, [3, 4], [[1, 2], [3, 4], [3], [], []].__getitem__)
    [[0, 2, 3], [0, 1, 4]]
    """
    used: set[tuple[int, int]] = set()
    open_goals = set(goals)
    for _ in goals:
        entered_from = {head: tail for tail, head in used}
        before = {
            2 * start + 1: 2 * start + 1
        }  # A vertex is entered at an even place, and left at an odd one.
        for place in (queue := list(before)):
            vertex = place >> 1
            if place & 1:
                nexts = [
                    2 * other for other in onward(vertex) if (vertex, other) not in used and other != start
                ]
                if vertex in entered_from:
                    nexts.append(place - 1)
            elif vertex in open_goals:
                break
            else:
                nexts = [2 * entered_from[vertex] + 1 if vertex in entered_from else place + 1]
            for other in nexts:
                if other not in before:
                    before[other] = place
                    queue.append(other)
        else:
            return None
        open_goals.remove(vertex)
        while (earlier := before[place]) != place:
            if earlier >> 1 != place >> 1:
                if earlier & 1:
                    used.add((earlier >> 1, place >> 1))
                else:
                    used.remove((place >> 1, earlier >> 1))
            place = earlier
    before = {start: start} | {head: tail for tail, head in used}
    return [way_back(goal, before)[::-1] for goal in goals]
