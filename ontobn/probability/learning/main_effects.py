"""Keeping each parent's main effect in a smoothed table.

Leaning is chosen to predict single cases, which a modest effect hardly helps with, so it may shrink one by half or
more. A table keeps the main effects if, among the cases with any one state of any one parent, it expects each of its
own states as often as that was counted. A logistic regression does the same.

So the rows that the table leans on are raked, by iterative proportional fitting, until that holds but for a slack.
The slack is a quarter of a case between two nodes of two states. It grows with their states, since many small counts
are mostly chance. Counts within it need no factor, so a huge table has few.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import Counts, Estimate, Factors, normalised, ranked, summed

_SLACK, _GROWTH = 0.25, 0.75
"""The cases for one degree of freedom, and the power by which they grow with more."""
_SETTLED = 0.4
"""The share of the slack by which a count must be off to be worth a step."""
_MOST_SWEEPS = 30
_TINY = 1e-12
FURTHEST = 1e9
"""No factor makes a state impossible."""


def with_main_effects(estimate: Estimate, shape: tuple[int, ...]) -> Estimate:
    """With factors that suit its seen and inferred cases. If those that it has do, it is the same object."""
    if not estimate.levels or not len(estimate.seen.cells):
        return estimate
    width = shape[-1]
    held, wanted, leaning = _left_to_leaning(estimate, width)
    if leaning.sum() < _SLACK:
        return estimate
    states = np.unravel_index(held, (*shape[:-1], 1))
    below = estimate.below(shape)
    rows = below[tuple(at % size for at, size in zip(states, below.shape[:-1], strict=False))].reshape(
        -1, width
    )
    margins = [_Margin(None, states[-1], 1, wanted)]
    margins += [_Margin(axis, states[axis], size, wanted) for axis, size in enumerate(shape[:-1])]
    for factors in estimate.factors:
        margin = margins[0 if factors.axis is None else factors.axis + 1]
        margin.factors[factors.cells] = factors.values
        rows *= margin.factors[margin.cells]
    expected, steps, unmoved = leaning * normalised(rows), 0, 0
    for margin in margins * _MOST_SWEEPS:
        if margin.rake(expected):
            expected *= leaning / expected.sum(axis=1, keepdims=True)
            steps, unmoved = steps + 1, 0
        elif (unmoved := unmoved + 1) == len(margins):
            break
    if not steps:
        return estimate
    return replace(estimate, factors=tuple(one for one in map(_Margin.listed, margins) if len(one.cells)))


def _left_to_leaning(estimate: Estimate, width: int) -> tuple[NDArray[np.intp], Array, Array]:
    """The rows with cases; the cases in their cells that their own share does not account for; and the sum in each."""
    seen, inferred = estimate.seen, estimate.inferred
    held = ranked(np.concatenate([seen.cells, inferred.cells]) // width)[0]

    def dense(part: Counts) -> Array:
        rows = np.zeros((len(held), width))
        rows[held.searchsorted(part.cells // width), part.cells % width] = part.counts
        return rows

    own = dense(seen)
    counts = own + dense(inferred) if len(inferred.cells) else own.copy()
    wanted = counts - own
    leaning = estimate.levels[-1].split(own)
    own += wanted
    cases = counts.sum(axis=1, keepdims=True)
    share = cases / (cases + estimate.levels[-1].weight)
    return held, counts - share * own, share * leaning


class _Margin:
    """The node's states by those of one parent, or by themselves."""

    def __init__(self, axis: int | None, states: NDArray[np.intp], size: int, wanted: Array) -> None:
        width = wanted.shape[1]
        self.cells = states[:, None] * width + np.arange(width)
        self.factors = np.ones(size * width)
        self._axis = axis
        self._slack = _SLACK * (max(size - 1, 1) * max(width - 1, 1)) ** _GROWTH
        counted = self._sums(wanted)
        self._least, self._most = counted - self._slack, counted + self._slack

    def _sums(self, rows: Array) -> Array:
        return summed(self.cells.ravel(), rows.ravel(), len(self.factors))

    def rake(self, expected: Array) -> bool:
        """Scales the cases `expected` by factors as near to 1 as the slack allows. Tells whether any changed."""
        now = self._sums(expected) + _TINY
        aim = np.minimum(np.maximum(now / self.factors, self._least), self._most)
        if np.abs(aim - now).max() < _SETTLED * self._slack:
            return False
        factors = (self.factors * aim / now).clip(1 / FURTHEST, FURTHEST)
        expected *= (factors / self.factors)[self.cells]
        self.factors = factors
        return True

    def listed(self) -> Factors:
        (cells,) = (np.abs(self.factors - 1) > 1e-9).nonzero()
        return Factors(self._axis, cells, self.factors[cells])
