"""Tables from sparse counts.

By default a row leans on the same row with one parent fewer, and so on down to the plain frequencies. A rare
combination of parents then looks like its nearest common one: neither uniform, where anything passes, nor
certain, where everything else is wrong. How far each level leans is chosen by leave-one-out likelihood.

A value that is new in its row is more like the values that turn up in many rows than like the favourite of one big
row. So in a sparse table the lower levels may count each cell for less than its cases, as Kneser-Ney smoothing does.
"""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array

_WEIGHTS = np.geomspace(0.03, 3000, 11)[:, None, None]
_DISCOUNTS = np.array([0.0, 0.25, 0.5, 0.75, 0.9])[:, None]
_PENALTIES = 1e-3 * (np.abs(np.log(_WEIGHTS[..., 0])) + _DISCOUNTS[:, 0])
"""Where the data cannot tell, the mildest choice wins."""
_CELLS_SCORED = 4000
_SMALL_KEYS = 4096
_IMPOSSIBLE = 1e-12
_POWERS = (1.0, 0.5)
_SPARSE = 0.05
"""The share of cases that must be new in a known row. A table with fewer, such as one that does arithmetic, leans
mainly where a parent's value is wrong, and there the whole counts tell best which one it is."""


def summed(groups: NDArray[np.integer], weights: Array | None, size: int = 0) -> Array:
    """The weight in each group."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)


class Counts(NamedTuple):
    """The cells of a flat table that hold any cases, in order, and how many each holds."""

    cells: NDArray[np.intp]
    counts: Array

    @classmethod
    def of(cls, dense: NDArray[np.number]) -> "Counts":
        (cells,) = dense.ravel().nonzero()
        return cls(cells, dense.ravel()[cells].astype(np.float64))

    def dense(self, shape: tuple[int, ...]) -> Array:
        table = np.zeros(shape)
        table.ravel()[self.cells] = self.counts
        return table

    def plus(self, other: "Counts") -> "Counts":
        if not len(other.cells):
            return self
        cells, place = np.unique(np.concatenate([self.cells, other.cells]), return_inverse=True)
        return Counts(cells, summed(place, np.concatenate([self.counts, other.counts]), len(cells)))


NO_COUNTS = Counts(np.zeros(0, np.intp), np.zeros(0))


class Level(NamedTuple):
    """One step of leaning: the axis of the parent that it adds, or None for the plain frequencies.

    A row with n cases in t cells gives the level below the share (weight + discount × t) / (n + weight).
    Each cell of the whole table counts as its cases to this `power`.
    """

    axis: int | None
    weight: float
    discount: float
    power: float = 1.0


@dataclass(frozen=True, eq=False)
class Estimate:
    """All that a learnt table is made from, which is far smaller than a huge table itself.

    `seen` counts the cases that observe the whole family, and `inferred` those that EM has shared out.
    With no `levels`, `prior` is added to each cell. So is `belief`: an earlier table, counted as cases.
    """

    seen: Counts
    inferred: Counts = NO_COUNTS
    prior: float = 0.0
    levels: tuple[Level, ...] = ()
    belief: Array | None = None

    def smoothed(self, shape: tuple[int, ...]) -> Array:
        """The seen counts, with what smoothing adds and takes."""
        seen = self.seen.dense(shape)
        if not self.levels:
            return seen + (self.prior if self.belief is None else self.prior + self.belief)
        below: Array | float = 1 / shape[-1]
        left_out = set(range(len(shape) - 1))
        for axis, weight, discount, power in self.levels:
            left_out.discard(axis)
            counts = seen if power == 1 else self.seen._replace(counts=self.seen.counts**power).dense(shape)
            counts = counts.sum(axis=tuple(left_out), keepdims=True) if left_out else counts
            occupied = counts > 0
            counts -= discount * occupied
            counts += (weight + discount * occupied.sum(axis=-1, keepdims=True)) * below
            below = normalised(counts) if left_out else below
        return counts

    def table(self, shape: tuple[int, ...]) -> Array:
        counts = self.smoothed(shape)
        counts.ravel()[self.inferred.cells] += self.inferred.counts
        return normalised(counts)

    def experience(self, shape: tuple[int, ...]) -> Array:
        cells, counts = self.seen.plus(self.inferred)
        return summed(cells // shape[-1], counts, prod(shape[:-1])).reshape(shape[:-1])


def normalised(counts: Array) -> Array:
    """Rows that sum to 1. An empty row becomes uniform."""
    totals = counts.sum(axis=-1, keepdims=True)
    if not totals.all():
        counts, totals = counts + (totals == 0), np.where(totals == 0, counts.shape[-1], totals)
    rows: Array = counts / totals
    return rows


def chosen_levels(seen: Counts, shape: tuple[int, ...]) -> tuple[Level, ...]:
    """Add the parents one by one, the most telling first, each with the leaning that best predicts unseen cases."""
    rows = _ranked(seen.cells // shape[-1])[1]
    novel = (seen.counts == 1) & (summed(rows, seen.counts)[rows] > 1)
    sparse = len(shape) > 1 and novel.sum() > _SPARSE * seen.counts.sum()
    trials = (_levels(seen, shape, power) for power in (_POWERS if sparse else _POWERS[:1]))
    return max(trials, key=lambda trial: trial[0])[1]


def _ranked(keys: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The different keys in order, and each key's place among them. Small keys need no sorting.

    >>> [part.tolist() for part in _ranked(np.array([7, 2, 7]))]
    [[2, 7], [1, 0, 1]]
    """
    if keys.max(initial=0) > _SMALL_KEYS + len(keys):
        return np.unique(keys, return_inverse=True)
    (held,) = np.bincount(keys).nonzero()
    return held, held.searchsorted(keys)


class _Trial(NamedTuple):
    """A level with its leave-one-out score, each cell's row there, and the probabilities of the cells scored."""

    score: float
    level: Level
    rows: NDArray[np.intp]
    held_out: Array


class _LeaveOneOut:
    """Predicts a case of each `scored` cell from all other cases."""

    def __init__(self, seen: Counts, shape: tuple[int, ...], scored: slice) -> None:
        self._seen, self._shape, self._scored = seen, shape, scored
        *self._parents, self._own = np.unravel_index(seen.cells, shape)

    def best(
        self, axis: int | None, last: _Trial | None, power: float, weights: Array, discounts: Array
    ) -> _Trial:
        """The level that adds a parent to the `last`, with the best of some weights and discounts."""
        shape, scored, counts = self._shape, self._scored, self._seen.counts**power
        rows, below = (last.rows, last.held_out) if last else (np.zeros_like(self._own), 1 / shape[-1])
        if axis is not None:
            rows = _ranked(rows * shape[axis] + self._parents[axis])[1]
        held, cells = _ranked(rows * shape[-1] + self._own)
        in_cell = np.bincount(cells, counts)[cells[scored]] - 1
        in_row = np.bincount(rows, counts)[rows[scored]] - 1
        occupied = np.bincount(held // shape[-1])[rows[scored]] - (in_cell == 0)
        held_out = (in_cell - np.minimum(discounts, in_cell) + (weights + discounts * occupied) * below) / (
            in_row + weights
        )
        scores = (np.log(held_out) @ counts[scored]).round(6) - _PENALTIES[: len(weights), : len(discounts)]
        at, step = divmod(int(scores.argmax()), len(discounts))
        level = Level(axis, float(f"{weights[at, 0, 0]:.3g}"), float(discounts[step, 0]), power)
        return _Trial(float(scores[at, step]), level, rows, held_out[at, step])


def _levels(seen: Counts, shape: tuple[int, ...], power: float) -> tuple[float, tuple[Level, ...]]:
    """The best levels if all but the last count by this power, and their leave-one-out score."""
    remaining = list(range(len(shape) - 1))
    if not len(seen.cells):
        return 0.0, tuple(Level(axis, 1.0, 0.0) for axis in (None, *remaining))
    cases = _LeaveOneOut(seen, shape, slice(None, None, len(seen.cells) // _CELLS_SCORED + 1))
    # A handful of cases must not set a prior that outweighs all those which EM will add.
    weights = _WEIGHTS[: max(4, int(np.searchsorted(_WEIGHTS.ravel(), seen.counts.sum())))]
    last = cases.best(None, None, power, weights, _DISCOUNTS)
    levels = [last.level]
    while remaining:
        own_power = power if len(remaining) > 1 else 1.0
        trials = [cases.best(axis, last, own_power, weights, _DISCOUNTS) for axis in remaining]
        last = max(trials, key=lambda trial: trial.score)
        levels.append(last.level)
        remaining = [axis for axis in remaining if axis != last.level.axis]
    return last.score, tuple(levels)


def leaning(seen: Counts, shape: tuple[int, ...]) -> Estimate:
    return Estimate(seen, levels=chosen_levels(seen, shape))


def held_out_score(estimate: Estimate, shape: tuple[int, ...]) -> float:
    """The log-likelihood of the seen cases, each under the table that all others give.

    >>> round(held_out_score(Estimate(Counts.of(np.array([2, 1])), prior=1), (2,)), 3)  # Of 1/2, 1/2 and 1/4.
    -2.773
    """
    seen, last = estimate.seen, None
    cases = _LeaveOneOut(seen, shape, slice(None))
    for axis, weight, discount, power in estimate.levels:
        last = cases.best(axis, last, power, np.full((1, 1, 1), weight), np.full((1, 1), discount))
    if last:
        return float(np.log(last.held_out) @ seen.counts)
    rows = _ranked(seen.cells // shape[-1])[1]
    in_cell = seen.counts - 1 + estimate.prior
    in_row = summed(rows, seen.counts)[rows] - 1 + estimate.prior * shape[-1]
    if estimate.belief is not None:
        at = np.unravel_index(seen.cells, shape)
        in_cell += np.broadcast_to(estimate.belief, shape)[at]
        in_row += np.broadcast_to(estimate.belief.sum(axis=-1), shape[:-1])[at[:-1]]
    return float(np.log(np.maximum(in_cell / in_row, _IMPOSSIBLE)) @ seen.counts)
