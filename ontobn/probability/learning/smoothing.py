"""Tables from sparse counts.

By default a row leans on the same row with one parent fewer, and so on down to the plain frequencies. A rare
combination of parents then looks like its nearest common one: neither uniform, where anything passes, nor
certain, where everything else is wrong. How far each level leans is chosen by leave-one-out likelihood.
Where the parents act together, a coarser row is sure and wrong about a rare combination, so the last level may
lean in part on even shares.

A value that is new in its row is more like the values that turn up in many rows than like the favourite of one big
row. So in a sparse table the lower levels may count each cell for less than its cases, as Kneser-Ney smoothing does.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import exp, log, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array

_WEIGHTS = np.geomspace(0.03, 3000, 11)
_DISCOUNTS = (0.0, 0.3, 0.6, 0.9)
_EVEN_SHARES = (0.0, 0.1, 0.3)
"""With more, a rare row is too near uniform to tell a wrong value by."""
_DOUBT = 0.5
"""A weight below 1 makes a few cases nearly certain, so it has the prior probability weight ** _DOUBT."""
_COMMON = 5
"""A node with no parents, and so many cases of each state, has nothing to choose: it gets Jeffreys' prior."""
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
    Each cell of the whole table counts as its cases to this `power`. The share `even` of the level below is spread
    over all states alike.
    """

    axis: int | None
    weight: float
    discount: float
    power: float = 1.0
    even: float = 0.0

    def leant(self, counts: Array, below: Array) -> Array:
        """The `counts`, changed in place, less the discount and with the level below."""
        occupied = counts > 0
        counts -= self.discount * occupied
        counts += (self.weight + self.discount * occupied.sum(axis=-1, keepdims=True)) * below
        return counts


class Factors(NamedTuple):
    """Multipliers by a parent's state and the node's own, as cells of that flat table. Those not listed are 1.

    With no `axis`, they go by the node's own state alone.
    """

    axis: int | None
    cells: NDArray[np.intp]
    values: Array

    def dense(self, shape: tuple[int, ...]) -> Array:
        """With as many axes as the table."""
        factors = np.ones(
            [size if at == self.axis else 1 for at, size in enumerate(shape[:-1])] + [shape[-1]]
        )
        factors.ravel()[self.cells] = self.values
        return factors


@dataclass(frozen=True, eq=False)
class Estimate:
    """All that a learnt table is made from, which is far smaller than a huge table itself.

    `seen` counts the cases that observe the whole family, and `inferred` those that EM has shared out.
    With no `levels`, `prior` is added to each cell. So is `belief`: an earlier table, counted as cases.
    The `factors` scale what the last level leans on.
    """

    seen: Counts
    inferred: Counts = NO_COUNTS
    prior: float = 0.0
    levels: tuple[Level, ...] = ()
    belief: Array | None = None
    factors: tuple[Factors, ...] = ()

    def smoothed(self, shape: tuple[int, ...]) -> Array:
        """The seen counts, with what smoothing adds and takes."""
        seen = self.seen.dense(shape)
        if not self.levels:
            return seen + (self.prior if self.belief is None else self.prior + self.belief)
        below = self.below(shape)
        for factors in self.factors:
            below = below * factors.dense(shape)
        return self.levels[-1].leant(seen, normalised(below) if self.factors else below)

    def below(self, shape: tuple[int, ...]) -> Array:
        """The rows that the last level leans on, before any factors. Its own parent's axis has the length 1."""
        *parents, cells = np.unravel_index(self.seen.cells, shape)
        sizes, places = [1] * len(parents), [0 * cells] * len(parents)
        below = np.full((*sizes, shape[-1]), 1 / shape[-1])
        for level in self.levels:
            if level.even:
                below = (1 - level.even) * below + level.even / shape[-1]
            if level is self.levels[-1]:
                break
            if level.axis is not None:
                sizes[level.axis], places[level.axis] = shape[level.axis], parents[level.axis]
            coarse = (*sizes, shape[-1])
            merged = np.ravel_multi_index((*places, cells), coarse)
            counts = summed(merged, self.seen.counts**level.power, prod(coarse)).reshape(coarse)
            below = normalised(level.leant(counts, below))
        return below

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
    rows = ranked(seen.cells // shape[-1])[1]
    novel = (seen.counts == 1) & (summed(rows, seen.counts)[rows] > 1)
    sparse = len(shape) > 1 and novel.sum() > _SPARSE * seen.counts.sum()
    trials = (_levels(seen, shape, power) for power in (_POWERS if sparse else _POWERS[:1]))
    return max(trials, key=lambda trial: trial[0])[1]


def ranked(keys: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The different keys in order, and each key's place among them. Small keys need no sorting.

    >>> [part.tolist() for part in ranked(np.array([7, 2, 7]))]
    [[2, 7], [1, 0, 1]]
    """
    if keys.max(initial=0) > _SMALL_KEYS + len(keys):
        return np.unique(keys, return_inverse=True)
    (held,) = np.bincount(keys).nonzero()
    return held, held.searchsorted(keys)


class _Choices(NamedTuple):
    """Ways for a level to lean, one to a line, with the log of their prior probabilities.

    `scaled` has the log of the weight, the discount and the even share. `terms` are those of `_terms`.
    """

    scaled: Array
    terms: Array
    priors: Array


def _terms(weight: float, discount: float, even: float) -> tuple[float, ...]:
    """What a cell gets from the level below is these times the `parts` of its `_Tallies`."""
    return weight, discount, weight * even, discount * even


@cache
def _choices(weights: int, evens: tuple[float, ...]) -> _Choices:
    ways = list(product(_WEIGHTS[:weights], _DISCOUNTS, evens))
    scaled = np.array([(log(weight), discount, even) for weight, discount, even in ways])
    return _Choices(scaled, np.array([_terms(*way) for way in ways]), _DOUBT * np.minimum(scaled[:, 0], 0))


class _Tallies(NamedTuple):
    """At one level: each cell's row, and for a case of each scored cell, what all other cases hold."""

    rows: NDArray[np.intp]
    in_cell: Array
    in_row: Array
    parts: Array

    def predicted(self, terms: Array) -> Array:
        """The probability of each case, by one line of `terms` or by each of several."""
        counts: Array = terms @ self.parts
        counts += np.maximum(self.in_cell - terms[..., 1:2], 0)
        counts /= self.in_row + terms[..., :1]
        return counts


class _LeaveOneOut:
    """Predicts a case of each `scored` cell from all other cases, one level after another."""

    def __init__(self, seen: Counts, shape: tuple[int, ...], scored: slice) -> None:
        self._seen, self._shape, self._scored = seen, shape, scored
        *self._parents, self._own = np.unravel_index(seen.cells, shape)
        self._rows = np.zeros_like(self._own)
        self.held_out: Array = np.full(len(self._own[scored]), 1 / shape[-1])

    def tallies(self, axis: int | None, power: float) -> _Tallies:
        """Of the level that adds this parent."""
        shape, scored, rows, counts = self._shape, self._scored, self._rows, self._seen.counts**power
        if axis is not None:
            rows = ranked(rows * shape[axis] + self._parents[axis])[1]
        held, cells = ranked(rows * shape[-1] + self._own)
        in_cell = summed(cells, counts)[cells[scored]] - 1
        in_row = summed(rows, counts)[rows[scored]] - 1
        occupied = np.bincount(held // shape[-1])[rows[scored]] - (in_cell == 0)
        below, to_even = self.held_out, 1 / shape[-1] - self.held_out
        parts = below, occupied * below, to_even, occupied * to_even
        return _Tallies(rows, in_cell, in_row, np.array(parts))

    def scores(self, at: _Tallies, power: float, choices: _Choices) -> Array:
        logs = np.log(at.predicted(choices.terms))
        scores: Array = (logs @ self._seen.counts[self._scored] ** power).round(6) + choices.priors
        return scores

    def add(self, at: _Tallies, level: Level) -> None:
        self._rows = at.rows
        self.held_out = at.predicted(np.array(_terms(level.weight, level.discount, level.even)))


def _levels(seen: Counts, shape: tuple[int, ...], power: float) -> tuple[float, tuple[Level, ...]]:
    """The best levels if all but the last count by this power, and their leave-one-out score."""
    remaining = list(range(len(shape) - 1))
    if not len(seen.cells):
        return 0.0, tuple(Level(axis, 1.0, 0.0) for axis in (None, *remaining))
    cases = _LeaveOneOut(seen, shape, slice(None, None, len(seen.cells) // _CELLS_SCORED + 1))
    # A handful of cases must not set a prior that outweighs all those which EM will add.
    weights = max(4, int(_WEIGHTS.searchsorted(seen.counts.sum())))
    levels: list[Level] = []
    while len(levels) < len(shape):
        is_last = len(levels) == len(shape) - 1
        own_power = 1.0 if is_last else power
        choices = _choices(weights, _EVEN_SHARES if is_last and levels else _EVEN_SHARES[:1])
        trials = ((axis, cases.tallies(axis, own_power)) for axis in (remaining if levels else [None]))
        scored = ((cases.scores(at, own_power, choices), axis, at) for axis, at in trials)
        scores, axis, at = max(scored, key=lambda trial: trial[0].max())
        levels.append(_averaged(axis, own_power, choices, scores))
        remaining = [other for other in remaining if other != axis]
        if not is_last:
            cases.add(at, levels[-1])
    return float(scores.max()), tuple(levels)


def _averaged(axis: int | None, power: float, choices: _Choices, scores: Array) -> Level:
    """Each choice counts by its likelihood. With few rows, the best one alone is often extreme by chance."""
    shares = np.exp(scores - scores.max())
    weight, discount, even = (shares @ choices.scaled / shares.sum()).tolist()
    return Level(axis, float(f"{exp(weight):.3g}"), round(discount, 3), power, round(even, 3))


def leaning(seen: Counts, shape: tuple[int, ...]) -> Estimate:
    if shape == seen.cells.shape and seen.counts.min() >= _COMMON:
        return Estimate(seen, prior=0.5)
    return Estimate(seen, levels=chosen_levels(seen, shape))


def held_out_score(estimate: Estimate, shape: tuple[int, ...]) -> float:
    """The log-likelihood of the seen cases, each under the table that all others give.

    >>> round(held_out_score(Estimate(Counts.of(np.array([2, 1])), prior=1), (2,)), 3)  # Of 1/2, 1/2 and 1/4.
    -2.773
    """
    seen = estimate.seen
    if estimate.levels:
        cases = _LeaveOneOut(seen, shape, slice(None))
        for level in estimate.levels:
            cases.add(cases.tallies(level.axis, level.power), level)
        return float(np.log(cases.held_out) @ seen.counts)
    rows = ranked(seen.cells // shape[-1])[1]
    in_cell = seen.counts - 1 + estimate.prior
    in_row = summed(rows, seen.counts)[rows] - 1 + estimate.prior * shape[-1]
    if estimate.belief is not None:
        at = np.unravel_index(seen.cells, shape)
        in_cell += np.broadcast_to(estimate.belief, shape)[at]
        in_row += np.broadcast_to(estimate.belief.sum(axis=-1), shape[:-1])[at[:-1]]
    return float(np.log(np.maximum(in_cell / in_row, _IMPOSSIBLE)) @ seen.counts)
