"""Which nodes each point reaches, and how strongly (step 4; dissertation, section 4.5).

One sweep from effects to causes serves all nodes and levels at once. Each point gets an integer
with one *plane* of bits per strength: bit i of plane s says that a path of at least that strength
leads to node i. An edge lets through only the planes up to its own strength.

Among cycles, and where paths are limited in length, rounds.py finds the same integers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ontobn.graphs import postorder
from ontobn.reasoning.pruning.roll_up import Frame

if TYPE_CHECKING:
    from ontobn.reasoning.pruning.rounds import Distances

BLOCK = 1024
"""Nodes per sweep. With more in one integer, a huge selection would take quadratic memory."""


def bits(mask: int) -> Iterator[int]:
    """
    >>> list(bits(0b1010))
    [1, 3]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Sweep:
    """The reach of every point towards some nodes.

    `leaving` holds what each point reaches by its edges, and `arriving` what a path gets on
    coming to a stop. `order` lists the points passed through, effects first. `distances` has those by paths
    of at least each strength, if they were needed to find the reach.
    """

    def __init__(self, frame: Frame, nodes: Sequence[int]) -> None:
        self.frame = frame
        self.nodes = nodes
        self.width = width = len(nodes)
        self.plane = (1 << width) - 1
        self._passes = [(1 << strength * width) - 1 for strength in range(5)]
        self.arriving: dict[int, int] = defaultdict(int)
        self.leaving: dict[int, int] = defaultdict(int)
        self.order: list[int] = []
        self.distances: dict[int, Distances] = {}

        in_all_planes = sum(1 << plane * width for plane in range(4))
        for bit, node in enumerate(nodes):
            for member in frame.members[node]:
                self.arriving[member] |= in_all_planes << bit
        order = None
        if frame.max_steps is None:
            self._push(self.arriving, self.arriving)
            order = postorder([point for point in self.leaving if point not in frame.stands_as], frame.causes)
        if order is None:
            self._search()
        else:
            self.order = order[::-1]
            self._push(self.order, self.leaving)

    def entering(self, point: int) -> int:
        """What a path reaches by coming to this point."""
        return (self.arriving if point in self.frame.stands_as else self.leaving).get(point, 0)

    def arcs(self) -> Iterator[tuple[int, int, int, list[int]]]:
        """Each cause, lag and strength, with the bits of the effects that have such an arc."""
        stands_as, size = self.frame.stands_as, self.frame.flow.size
        masks: dict[tuple[int, int], int] = defaultdict(int)
        for point in self.leaving.keys() & stands_as.keys():
            for node in stands_as[point]:
                masks[node, point // size] |= self.leaving[point]
        for (cause, lag), mask in masks.items():
            stronger = 0
            for strength in (4, 3, 2, 1):
                reached = mask >> (strength - 1) * self.width & self.plane
                if effects := [bit for bit in bits(reached & ~stronger) if lag or self.nodes[bit] != cause]:
                    yield cause, lag, strength, effects
                stronger = reached

    def _push(self, points: Iterable[int], masks: Mapping[int, int]) -> None:
        into, tails, strengths = self.frame.flow.into, self.frame.flow.tails, self.frame.strengths
        passes, leaving = self._passes, self.leaving
        for point in points:
            mask = masks[point]
            for edge in into[point]:
                if strength := strengths[edge]:
                    leaving[tails[edge]] |= mask & passes[strength]

    def _search(self) -> None:
        from ontobn.reasoning.pruning.rounds import Distances

        frame, leaving = self.frame, self.leaving
        goals = [frame.members[node] for node in self.nodes]
        for least in (4, 3, 2, 1):
            if least == 4 or frame.strengths.find(least, 0, frame.flow.stated) >= 0:
                distances = Distances(frame.search(least), goals, frame.max_steps, 5 * frame.flow.size)
                reach = distances.reach()
            self.distances[least] = distances
            for point, mask in reach.items():
                leaving[point] |= mask << (least - 1) * self.width
        self.order = [point for point in distances.nearest_first() if point not in frame.stands_as]


def sweeps(frame: Frame) -> list[Sweep]:
    nodes = sorted(frame.members)
    return [Sweep(frame, nodes[start : start + BLOCK]) for start in range(0, len(nodes), BLOCK)]
