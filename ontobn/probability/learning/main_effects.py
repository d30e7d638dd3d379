"""What smoothing takes from a parent's main effect, and tables that have it back.

Smoothing is chosen to predict single cases, which a modest effect hardly helps with, so it may shrink one by half or
more. A table keeps the main effects if, among the cases with any one state of any one parent, it expects each of its
own states as often as that was counted. A logistic regression does the same.
"""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import Counts, Estimate, leaning, normalised, summed
from ontobn.probability.network import Network, Variable
from ontobn.reasoning.wording import listed

_LEANING_CASES = 4.0
"""What the smoothed row counts for beside a row's own cases, so that one case makes nothing certain."""
_IMAGINED = 0.01
"""The share of a case in each row that stays with the smoothed table, so that no state becomes impossible."""
_MOST_SWEEPS, _SETTLED = 100, 1e-4
_ROUNDING = 1e-6
_MOST_FILLED_IN, _NEGLIGIBLE = 1 / 3, 0.01
_Z_1_PERCENT, _Z_5_PERCENT = 2.326, 1.645
_LOST = 0.25
"""The share of an effect whose loss is worth telling."""

_restored: WeakKeyDictionary[Variable, Array | None] = WeakKeyDictionary()


def with_main_effects(variable: Variable) -> Variable:
    """Only smoothing that `fit` chose is undone. A prior that the user gave is meant to count."""
    if variable not in _restored:
        counts = _counts_behind(variable)
        _restored[variable] = None if counts is None else _raked(np.asarray(variable.table), counts)
    table = _restored[variable]
    return variable if table is None else replace(variable, table=table, estimate=None)


def stays_shrunk(variable: Variable) -> bool:
    """EM filled blanks in by the smoothed table, so that share of the cases cannot give an effect back."""
    if variable.seen is None or variable.experience is None:
        return True
    cases = variable.experience.sum()
    if variable.seen.counts.sum() >= (1 - _MOST_FILLED_IN) * cases:
        return False
    moved = (
        np.abs(np.asarray(with_main_effects(variable).table) - np.asarray(variable.table)).sum(axis=-1) / 2
    )
    return bool((moved * variable.experience).sum() > _NEGLIGIBLE * variable.seen.counts.sum())


def _counts_behind(variable: Variable) -> Array | None:
    """The cases in each cell, with those that EM shared out. None unless a chosen smoothing gives this table.

    A file keeps neither the smoothing nor EM's cases of a small table, but both follow from what it does keep.
    """
    table, seen, experience = variable.table, variable.seen, variable.experience
    if table is None or seen is None or experience is None or not len(seen.cells):
        return None
    counts = seen.dense(table.shape)
    shared_out = (experience - counts.sum(axis=-1))[..., None]
    for estimate in _choices(seen, table.shape):
        smoothed = estimate.smoothed(table.shape)
        totals = smoothed.sum(axis=-1, keepdims=True) + shared_out
        inferred = table * totals - smoothed
        if (inferred >= -_ROUNDING * totals).all():
            return counts + np.where(shared_out > _ROUNDING, inferred.clip(0), 0)
    return None


def _choices(seen: Counts, shape: tuple[int, ...]) -> Iterator[Estimate]:
    yield leaning(seen, shape)
    from ontobn.probability.learning.flat_priors import flat_or_leaning

    yield flat_or_leaning(seen, shape)


def _by_state(states: NDArray[np.intp], rows: Array, size: int) -> Array:
    """The sum of the rows that have each state of a parent."""
    width = rows.shape[1]
    cells = states[:, None] * width + np.arange(width)
    return summed(cells.ravel(), rows.ravel(), size * width).reshape(size, width)


def _raked(table: Array, counts: Array) -> Array:
    """Iterative proportional fitting, on the rows that have cases. Its factors then apply to all rows."""
    start = normalised(counts + _LEANING_CASES * table)
    held = counts.sum(axis=-1).nonzero()
    rows, wanted = start[held], counts[held]
    cases = wanted.sum(axis=-1, keepdims=True)
    wanted = wanted + _IMAGINED * (cases * table[held] - wanted) / np.maximum(cases, 1)
    margins = [_by_state(states, wanted, size) for states, size in zip(held, table.shape, strict=False)]
    factors = [np.ones_like(margin) for margin in margins]
    for _ in range(_MOST_SWEEPS):
        before = rows
        for states, margin, factor in zip(held, margins, factors, strict=True):
            expected = _by_state(states, cases * rows, len(margin))
            step = np.divide(margin, expected, out=np.ones_like(margin), where=expected > 0)
            factor *= step
            rows = normalised(rows * step[states])
        if np.abs(rows - before).max() < _SETTLED:
            break
    for axis, factor in enumerate(factors):
        start *= np.expand_dims(factor, [other for other in range(len(factors)) if other != axis])
    return normalised(start)


def flattening_notes(network: Network) -> Iterator[str]:
    for variable in network.variables:
        if parents := list(_flattened(variable)):
            yield (
                f"Check: in the table of {variable.id}, smoothing flattens the effect of "
                f"{listed(parents)}, which the data show. Predictions will understate it. "
                "Use fewer parents or states, or estimate the effect with 'adjust'."
            )


def _flattened(variable: Variable) -> Iterator[str]:
    """The parents with an evident effect, much of which the table lacks, and more than chance would explain."""
    table, estimate, experience = variable.table, variable.estimate, variable.experience
    if table is None or experience is None or not (estimate and estimate.levels) or table.ndim < 3:
        return
    cells, counts = estimate.seen.plus(estimate.inferred)
    *parents, own = np.unravel_index(cells, table.shape)
    held, width = experience.nonzero(), table.shape[-1]
    rows = table[held]
    cases = rows * experience[held][:, None]
    noise = cases * (1 - rows)
    for name, states, of_rows, size in zip(variable.parents, parents, held, table.shape, strict=False):
        counted = summed(states * width + own, counts, size * width).reshape(size, width)
        expected, variance = _by_state(of_rows, cases, size), _by_state(of_rows, noise, size) + 1
        unrelated = counted.sum(axis=1, keepdims=True) * normalised(counted.sum(axis=0))
        lost, whole = (
            ((counted - other) ** 2 / variance).sum() * (width - 1) / width for other in (expected, unrelated)
        )
        freedom = (size - 1) * (width - 1)
        is_evident = freedom and max(whole, lost) > _by_chance(freedom, _Z_1_PERCENT)
        if is_evident and lost > max(_by_chance(freedom, _Z_5_PERCENT), _LOST**2 * whole):
            yield name


def _by_chance(freedom: int, z: float) -> float:
    """The critical value of chi-square, by Wilson and Hilferty's formula.

    >>> round(_by_chance(1, _Z_1_PERCENT), 1), round(_by_chance(10, _Z_1_PERCENT), 1)
    (6.6, 23.2)
    """
    spread = 2 / (9 * freedom)
    return float(freedom * (1 - spread + z * spread**0.5) ** 3)
