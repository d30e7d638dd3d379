"""Roll-up: which concepts each node of a network stands for. Also the nodes that a lag adds (steps 3 and 9)."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

from ontobn.graphs import reachable
from ontobn.reasoning.pruning.flow import Flow

if TYPE_CHECKING:
    from ontobn.reasoning.pruning.rounds import Array, Search


class Frame:
    """A filtered flow with its nodes. Paths end at the *stops*: the nodes and what is rolled up into them.

    `members` gives the stops of each node, itself first, and `stands_as` the nodes of each stop.
    The past of a stop is a stop too. A path has at most `max_steps` statements.
    """

    def __init__(
        self,
        flow: Flow,
        strengths: bytes,
        selected: Iterable[int],
        *,
        roll_up: bool = True,
        max_steps: int | None = None,
    ) -> None:
        self.flow = flow
        self.strengths, self.max_steps = strengths, max_steps
        self._searches: dict[int, Search] = {}
        self.selected = frozenset(selected)
        self.members: dict[int, list[int]] = {}
        self.stands_as: dict[int, list[int]] = {}

        # Going down through unselected concepts only, a node finds those of which it is a nearest selected ancestor.
        def unselected_children(concept: int) -> list[int]:
            return [child for child in flow.children.get(concept, ()) if child not in self.selected]

        for node in sorted(self.selected):
            self._add(node, reachable([node], unselected_children) if roll_up else [node])
        self.keep_lagged_causes()

    def keep(self, concepts: Iterable[int]) -> None:
        """Make nodes of further concepts, with no new roll-up."""
        for concept in sorted(concepts):
            self._add(concept, [concept])

    def under(self, strengths: bytes) -> "Frame":
        """The same nodes under other filters."""
        other = copy(self)
        other.strengths, other._searches = strengths, {}
        return other

    @cached_property
    def stop_flags(self) -> "Array":
        """Whether each point is a stop, once all nodes are there."""
        import numpy as np

        flags = np.zeros(5 * self.flow.size, bool)
        flags[list(self.stands_as)] = True
        return flags

    def search(self, least: int) -> "Search":
        """Along the edges of at least some strength, once all nodes are there."""
        import numpy as np

        from ontobn.reasoning.pruning.rounds import Search

        if least not in self._searches:
            edges = (np.frombuffer(self.strengths, np.uint8) >= least).nonzero()[0]
            tails, heads = (ends[edges] for ends in self.flow.arrays)
            self._searches[least] = Search(tails, heads, self.stop_flags, free=edges >= self.flow.stated)
        return self._searches[least]

    def approaches(self, stops: Iterable[int], most: int) -> Iterator[tuple[int, int, int]]:
        """Steps, a point, and a node that it reaches in so many by way of some stops; the nearest first.

        Each point comes with its two nearest nodes.
        """
        flow, reached = self.flow, defaultdict[int, list[int]](list)
        queue = deque((0, stop, node) for stop in stops for node in self.stands_as[stop])
        while queue:
            steps, point, node = queue.popleft()
            if point not in self.stands_as:
                if len(reached[point]) == 2 or node in reached[point]:
                    continue
                reached[point].append(node)
                yield steps, point, node
            for edge in flow.into[point]:
                if self.strengths[edge] and (tail := flow.tails[edge]) not in self.stands_as:
                    if edge >= flow.stated:
                        queue.appendleft((steps, tail, node))
                    elif steps < most:
                        queue.append((steps + 1, tail, node))

    def keep_lagged_causes(self) -> None:
        """Make nodes of the concepts whose past leads to a node, or to another such concept."""
        flow, size = self.flow, self.flow.size
        most, cost = (0, 0) if self.max_steps is None else (self.max_steps, 1)
        # A point is passed again only with more steps to spare, which a new node may give it.
        spare = dict.fromkeys(self.stands_as if flow.lagged else (), most)
        queue, found = deque(spare), set()
        while queue:
            for edge in flow.into[point := queue.popleft()]:
                tail, steps = flow.tails[edge], spare[point] - (cost if edge < flow.stated else 0)
                if not self.strengths[edge] or steps <= spare.get(tail, -1):
                    continue
                if size <= tail < 2 * size:
                    spare[tail] = steps = most
                    found.add(tail := tail - size)
                spare[tail] = steps
                queue.append(tail)
        self.keep(found)

    def causes(self, point: int) -> list[int]:
        """The points one edge upstream, stops left out."""
        strengths, stops, tails = self.strengths, self.stands_as, self.flow.tails
        return [tails[edge] for edge in self.flow.into[point] if strengths[edge] and tails[edge] not in stops]

    def _add(self, node: int, members: list[int]) -> None:
        self.members[node] = members
        for member in members:
            self.stands_as.setdefault(member, []).append(node)
            if self.flow.lagged:
                self.stands_as[member + self.flow.size] = self.stands_as[member]
