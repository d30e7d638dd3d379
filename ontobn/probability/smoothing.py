"""Tables from sparse counts.

By default a row leans on the same row with one parent fewer, and so on down to the plain frequencies. A rare
combination of parents then looks like its nearest common one: neither uniform, where anything passes, nor
certain, where everything else is wrong. How far each level leans is chosen by leave-one-out likelihood.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.contraction import Array

_WEIGHTS = np.geomspace(0.03, 3000, 11)[:, None, None]
_DISCOUNTS = np.array([0.0, 0.25, 0.5, 0.75, 0.9])[:, None]
_CELLS_SCORED = 4000


def summed(groups: NDArray[np.integer], weights: Array | None, size: int = 0) -> Array:
    """The weight in each group."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)


class Counts(NamedTuple):
    """The cells of a flat table that hold any cases, in order, and how many each holds."""

    cells: NDArray[np.intp]
    counts: Array

    @classmethod
    def of(cls, dense: NDArray[np.number]) -> "Counts":
        cells = np.flatnonzero(dense)
        return cls(cells, dense.ravel()[cells].astype(np.float64))

    def dense(self, shape: tuple[int, ...]) -> Array:
        table = np.zeros(shape)
        table.ravel()[self.cells] = self.counts
        return table

    def plus(self, other: "Counts") -> "Counts":
        cells, place = np.unique(np.concatenate([self.cells, other.cells]), return_inverse=True)
        return Counts(cells, summed(place, np.concatenate([self.counts, other.counts]), len(cells)))


NO_COUNTS = Counts(np.zeros(0, np.intp), np.zeros(0))


class Level(NamedTuple):
    """One step of leaning: the axis of the parent that it adds, or None for the plain frequencies.

    A row with n cases in t cells gives the level below the share (weight + discount × t) / (n + weight).
    """

    axis: int | None
    weight: float
    discount: float


@dataclass(frozen=True, eq=False)
class Estimate:
    """All that a learnt table is made from, which is far smaller than a huge table itself.

    `seen` counts the cases that observe the whole family, and `inferred` those that EM has shared out.
    With no `levels`, `prior` is added to each cell.
    """

    seen: Counts
    inferred: Counts = NO_COUNTS
    prior: float = 0.0
    levels: tuple[Level, ...] = ()

    def smoothed(self, shape: tuple[int, ...]) -> Array:
        """The seen counts, with what smoothing adds and takes."""
        seen = self.seen.dense(shape)
        if not self.levels:
            return seen + self.prior
        below: Array | float = 1 / shape[-1]
        left_out = set(range(len(shape) - 1))
        for axis, weight, discount in self.levels:
            left_out.discard(axis)
            counts = seen.sum(axis=tuple(left_out), keepdims=True) if left_out else seen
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
        return summed(cells // shape[-1], counts, int(np.prod(shape[:-1]))).reshape(shape[:-1])


def normalised(counts: Array) -> Array:
    """Rows that sum to 1. An empty row becomes uniform."""
    totals = counts.sum(axis=-1, keepdims=True)
    if not totals.all():
        counts, totals = counts + (totals == 0), np.where(totals == 0, counts.shape[-1], totals)
    rows: Array = counts / totals
    return rows


def chosen_levels(seen: Counts, shape: tuple[int, ...]) -> tuple[Level, ...]:
    """Add the parents one by one, the most telling first, each with the leaning that best predicts unseen cases."""
    *parents, own = np.unravel_index(seen.cells, shape)
    scored = slice(None, None, len(own) // _CELLS_SCORED + 1)
    # A handful of cases must not set a prior that outweighs all those which EM will add.
    weights = _WEIGHTS[: max(4, int(np.searchsorted(_WEIGHTS.ravel(), seen.counts.sum())))]

    def tried(
        axis: int | None, rows: NDArray[np.intp], below: Array | float
    ) -> tuple[float, Level, NDArray[np.intp], Array]:
        if axis is not None:
            rows = np.unique(rows * shape[axis] + parents[axis], return_inverse=True)[1]
        _, first, cells = np.unique(rows * shape[-1] + own, return_index=True, return_inverse=True)
        in_cell = np.bincount(cells, seen.counts)[cells[scored]] - 1
        in_row = np.bincount(rows, seen.counts)[rows[scored]] - 1
        occupied = np.bincount(rows[first])[rows[scored]] - (in_cell == 0)
        held_out = (in_cell - _DISCOUNTS * (in_cell > 0) + (weights + _DISCOUNTS * occupied) * below) / (
            in_row + weights
        )
        scores = np.round(np.log(held_out) @ seen.counts[scored], 6)
        # Where the data cannot tell, the mildest choice wins.
        scores -= 1e-3 * (np.abs(np.log(weights[..., 0])) + _DISCOUNTS[:, 0])
        at, step = np.unravel_index(scores.argmax(), scores.shape)
        level = Level(axis, float(f"{weights[at, 0, 0]:.3g}"), float(_DISCOUNTS[step, 0]))
        return float(scores[at, step]), level, rows, held_out[at, step]

    if not len(own):
        return tuple(Level(axis, 1.0, 0.0) for axis in (None, *range(len(parents))))
    _, level, rows, below = tried(None, np.zeros_like(own), 1 / shape[-1])
    levels = [level]
    remaining = list(range(len(parents)))
    while remaining:
        _, level, rows, below = max(
            (tried(axis, rows, below) for axis in remaining), key=lambda trial: trial[0]
        )
        levels.append(level)
        remaining = [axis for axis in remaining if axis != level.axis]
    return tuple(levels)
