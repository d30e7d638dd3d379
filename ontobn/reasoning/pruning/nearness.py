"""How many statements lie between each point and each node, found for all nodes of a sweep in one pass.

A point's *nearness* to a node is a top value less the statements on a shortest path, or 0 if there is no path that
short. Those to all nodes lie side by side in one integer. The high bit of each stays free, so that all can be
compared at once.
"""

import struct
from collections.abc import Iterable, Sequence

from ontobn.reasoning.pruning.reach import Sweep, bits


class Nearness(dict[int, Sequence[int]]):
    """By paths of at least some strength, for each point that a path comes to, by the node's bit.

    Each value takes `size` bytes. `top` is the nearness of a stop to its own nodes. If the sweep has the
    distances, they are only looked up.
    """

    def __init__(self, sweep: Sweep, least: int, size: int) -> None:
        super().__init__()
        self._sweep, self._least, self._size = sweep, least, size
        self.top = (1 << 8 * size - 1) - 1
        self._none = self._unpacked(0)
        self._leaving: dict[int, int] = {}
        if not sweep.distances:
            arriving = {stop: self._on_arriving(stop) for stop in sweep.arriving}
            self._push(arriving, arriving)
            self._push(filter(self._leaving.__contains__, sweep.order), self._leaving)

    def __missing__(self, point: int) -> Sequence[int]:
        if point not in self._sweep.frame.stands_as:
            row = self._on_leaving(point)
        else:
            row = self._unpacked(self._on_arriving(point)) if point in self._sweep.arriving else self._none
        self[point] = row
        return row

    def leaving(self, stops: Iterable[int]) -> list[tuple[int, Sequence[int]]]:
        """Those of some stops from which a path leads, with their nearness by such paths."""
        return [(stop, row) for stop in stops if (row := self._on_leaving(stop)) is not self._none]

    def _on_arriving(self, stop: int) -> int:
        nodes = bits(self._sweep.arriving[stop] & self._sweep.plane)
        return sum(self.top << 8 * self._size * bit for bit in nodes)

    def _on_leaving(self, point: int) -> Sequence[int]:
        sweep = self._sweep
        if not sweep.distances:
            return self._unpacked(self._leaving[point]) if point in self._leaving else self._none
        if sweep.leaving.get(point, 0) >> (self._least - 1) * sweep.width:
            return sweep.distances[self._least].nearness(point, self.top)
        return self._none

    def _unpacked(self, packed: int) -> Sequence[int]:
        row = packed.to_bytes(self._sweep.width * self._size, "little")
        if self._size == 1:
            return row
        return struct.unpack(f"<{self._sweep.width}{'H' if self._size == 2 else 'I'}", row)

    def _push(self, points: Iterable[int], packed: dict[int, int]) -> None:
        """Each point comes once, after all that it leads to."""
        frame, leaving, least = self._sweep.frame, self._leaving, self._least
        into, tails, stated, strengths = frame.flow.into, frame.flow.tails, frame.flow.stated, frame.strengths
        shift = 8 * self._size - 1
        ones = int.from_bytes((1).to_bytes(self._size) * self._sweep.width)
        high, low = ones << shift, ones * self.top
        for point in points:
            nearness, further = packed[point], None
            for edge in into[point]:
                if strengths[edge] < least:
                    continue
                if edge >= stated:
                    new = nearness
                else:
                    new = further = further or nearness - (((nearness + low) & high) >> shift)
                if old := leaving.get(tail := tails[edge]):
                    if (kept := ((old | high) - new) & high) == high:
                        continue
                    new ^= (old ^ new) & (kept - (kept >> shift))
                if new:
                    leaving[tail] = new
