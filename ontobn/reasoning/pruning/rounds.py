"""Breadth-first search from many goals at once, on arrays, with one statement in each round.

It serves where a sweep in topological order cannot: among cycles, and where the length of a path counts.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
WORD = 64
"""So many goals are searched from at once."""


def distinct(numbers: Array) -> Array:
    """As `np.unique`, which hashes before it sorts, and takes several times as long.

    >>> distinct(np.array([3, 1, 3])).tolist()
    [1, 3]
    """
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class Edges:
    """Edges by one of their ends. `order` has their numbers, grouped by that end."""

    def __init__(self, ends: Array, size: int) -> None:
        # Sorting an edge's number along with its end is several times as fast as a stable argsort.
        self.order = np.sort(ends.astype(np.int64) << 32 | np.arange(len(ends))) & 0xFFFFFFFF
        self.counts = np.bincount(ends, minlength=size)
        self.stops = np.cumsum(self.counts)

    def at(self, points: Array) -> tuple[Array, Array]:
        """The places in `order` of the edges at some points, and how many each point has."""
        counts = self.counts[points]
        ends = counts.cumsum()
        places = (self.stops[points] - ends).repeat(counts)
        return places + np.arange(len(places)), counts


class EdgeLists(dict[int, Sequence[int]]):
    """The numbers of the edges at each point, listed when they are asked for."""

    def __init__(self, ends: Array, size: int) -> None:
        edges = Edges(ends, size)
        self._order, self._bounds = edges.order, [0, *edges.stops.tolist()]

    def __missing__(self, point: int) -> Sequence[int]:
        found: list[int] = self._order[self._bounds[point] : self._bounds[point + 1]].tolist()
        self[point] = found
        return found


class Search:
    """Goes against the edges of a graph. Those that are `free` take no round, and paths end at the `stops`."""

    def __init__(self, tails: Array, heads: Array, stops: Array, *, free: Array | None = None) -> None:
        self._passable = ~stops
        self._kinds = []
        for kind in (slice(None), slice(0)) if free is None else (~free, free):
            edges = Edges(heads[kind], len(stops))
            self._kinds.append((edges, tails[kind][edges.order]))

    def rounds(self, goals: Sequence[Sequence[int]], most: int | None) -> Iterator[tuple[int, Array, Array]]:
        """Numbers of steps, up to `most`, each with points and the goals to which that is their shortest way.

        A goal is some stops. The goals are the bits of a `WORD`.
        """
        seen, gathered = (np.zeros(len(self._passable), np.uint64) for _ in range(2))
        slots = np.empty(len(seen), np.intp)

        def merged(points: Array, masks: Array) -> tuple[Array, Array]:
            np.bitwise_or.at(gathered, points, masks)
            slots[points] = places = np.arange(len(points))
            points = points[slots[points] == places]
            masks = gathered[points]
            gathered[points] = 0
            return points, masks

        def upstream(points: Array, masks: Array, edges: Edges, tails: Array) -> tuple[Array, Array]:
            places, counts = edges.at(points)
            points = tails[places]
            masks = masks.repeat(counts) & ~seen[points]
            new = (masks != 0).nonzero()[0]
            points, masks = merged(points[new], masks[new])
            seen[points] |= masks
            return points, masks

        bits = np.repeat(np.arange(len(goals), dtype=np.uint64), list(map(len, goals)))
        layer = merged(np.concatenate(goals, dtype=np.intp), np.uint64(1) << bits)
        stated, free = self._kinds
        steps = 0
        while len(layer[0]):
            parts = [layer]
            while len(free[1]) and len((found := upstream(*parts[-1], *free))[0]):
                yield steps, *found
                parts.append(self._onward(*found))
            if steps == most:
                return
            steps += 1
            points, masks = map(np.concatenate, zip(*parts, strict=True))
            found = upstream(points, masks, *stated)
            yield steps, *found
            layer = self._onward(*found)

    def _onward(self, points: Array, masks: Array) -> tuple[Array, Array]:
        passable = self._passable[points]
        return points[passable], masks[passable]


class Distances:
    """The number of steps from each point to each goal.

    One more than each is kept in binary: a bit of `digits[d][word]` is its digit d, and all are 0 if there is no way.
    """

    def __init__(self, search: Search, goals: Sequence[Sequence[int]], most: int | None, size: int) -> None:
        self._goals = len(goals)
        # A word may reach few points, so all words use the same arrays, and each clears only its own places.
        words, digits, is_reached = [], [np.zeros(size, np.uint64)], np.zeros(size, bool)
        for start in range(0, len(goals), WORD):
            fresh = []
            for steps, points, masks in search.rounds(goals[start : start + WORD], most):
                if (steps + 1).bit_length() > len(digits):
                    digits.append(np.zeros(size, np.uint64))
                for place, digit in enumerate(digits):
                    if steps + 1 >> place & 1:
                        digit[points] |= masks
                fresh.append(points[~is_reached[points]])
                is_reached[points] = True
            reached = np.sort(np.concatenate(fresh))
            words.append((reached, [digit[reached] for digit in digits]))
            for used in (is_reached, *digits):
                used[reached] = 0
        self.points = distinct(np.concatenate([reached for reached, _ in words]))
        """Those with a way to some goal."""
        depth = max(len(digits) for _, digits in words)
        self._digits = np.zeros((len(self.points), depth, len(words)), "<u8")
        for word, (reached, digits) in enumerate(words):
            self._digits[self.points.searchsorted(reached), : len(digits), word] = np.transpose(digits)
        self._weights = 1 << np.arange(depth)

    def reach(self) -> dict[int, int]:
        """For each point, a bit for each goal to which it has a way."""
        words = np.bitwise_or.reduce(self._digits, axis=1)
        if words.shape[1] == 1:
            masks = words[:, 0].tolist()
        else:
            masks = [int.from_bytes(row.tobytes(), "little") for row in words]
        return dict(zip(self.points.tolist(), masks, strict=True))

    def nearest_first(self) -> list[int]:
        """The points, by the steps to the farthest goal that each reaches."""
        farthest = np.zeros(len(self.points), np.int64)
        rivals = np.bitwise_or.reduce(self._digits, axis=1)
        for place in reversed(range(len(self._weights))):
            having = rivals & self._digits[:, place]
            has = having.any(axis=1)
            farthest |= has.astype(np.int64) << place
            rivals[has] = having[has]
        return self.points[farthest.argsort(kind="stable")].tolist()  # type: ignore[no-any-return]

    def nearness(self, point: int, top: int) -> list[int]:
        """For each goal, `top` less the steps to it, or 0 if there is no way. The point is one of the `points`."""
        digits = self._digits[self.points.searchsorted(point)]
        values = self._weights @ np.unpackbits(
            digits.view(np.uint8), axis=1, count=self._goals, bitorder="little"
        )
        return [value and top + 1 - value for value in values.tolist()]
