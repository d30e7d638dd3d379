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
from ontobn.probability.learning.smoothing import Counts, Estimate, Factors, ranked, summed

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
    held, leaning, wanted = _left_to_leaning(estimate, width)
    if leaning.sum() < _SLACK:
        return estimate
    states = np.unravel_index(held, (*shape[:-1], 1))
    below, last = estimate.below(shape), estimate.levels[-1].axis
    rows = below[tuple(0 if axis == last else at for axis, at in enumerate(states[:-1]))].reshape(-1, width)
    rows = rows if len(rows) == len(held) else rows.repeat(len(held), axis=0)
    margins = [_Margin(axis, states[axis], size, width, wanted) for axis, size in enumerate(shape[:-1])]
    if 2 not in shape[:-1]:  # Else a parent's counts hold the overall ones as tightly.
        margins.insert(0, _Margin(None, states[-1], 1, width, wanted))
    earlier = {factors.axis: factors for factors in estimate.factors}
    for margin in margins:
        if factors := earlier.get(margin.axis):
            margin.factors[factors.cells] = factors.values
            rows *= margin.factors[margin.cells]
    rows *= leaning / rows.sum(axis=1, keepdims=True)
    steps = unmoved = 0
    for margin in margins * _MOST_SWEEPS:
        if margin.rake(rows):
            rows *= leaning / rows.sum(axis=1, keepdims=True)
            steps, unmoved = steps + 1, 0
        elif (unmoved := unmoved + 1) == len(margins):
            break
    if not steps:
        return estimate
    return replace(estimate, factors=tuple(one for one in map(_Margin.listed, margins) if len(one.cells)))


def _left_to_leaning(estimate: Estimate, width: int) -> tuple[NDArray[np.intp], Array, Counts]:
    """The rows with cases, and the cases that their own counts do not account for: in each row, and in each cell."""
    seen, level = estimate.seen, estimate.levels[-1]
    cells, counts = seen.plus(estimate.inferred)
    held, places = ranked(cells // width)
    share = level.weight / (summed(places, counts) + level.weight)
    left = counts * share[places]
    at = cells.searchsorted(seen.cells)
    left[at] += level.discount * (1 - share[places[at]])
    return held, summed(places, left)[:, None], Counts(places * width + cells % width, left)


class _Margin:
    """The node's states by those of one parent, or by themselves."""

    def __init__(
        self, axis: int | None, states: NDArray[np.intp], size: int, width: int, wanted: Counts
    ) -> None:
        self.axis = axis
        self.cells = (states * width)[:, None] + np.arange(width)
        self.factors = np.ones(size * width)
        self._slack = _SLACK * (max(size - 1, 1) * max(width - 1, 1)) ** _GROWTH
        counted = summed(self.cells.ravel()[wanted.cells], wanted.counts, size * width)
        self._least, self._most = counted - self._slack, counted + self._slack

    def rake(self, expected: Array) -> bool:
        """Scales the cases `expected` by factors as near to 1 as the slack allows. Tells whether any changed."""
        now = summed(self.cells.ravel(), expected.ravel(), len(self.factors)) + _TINY
        aim = np.minimum(np.maximum(now / self.factors, self._least), self._most)
        if np.abs(aim - now).max() < _SETTLED * self._slack:
            return False
        factors = np.minimum(np.maximum(self.factors * aim / now, 1 / FURTHEST), FURTHEST)
        expected *= (factors / self.factors)[self.cells]
        self.factors = factors
        return True

    def listed(self) -> Factors:
        (cells,) = (np.abs(self.factors - 1) > 1e-9).nonzero()
        return Factors(self.axis, cells, self.factors[cells])
