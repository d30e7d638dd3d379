"""A test for a dependence that runs the same way in all strata.

G² spends degrees of freedom on each stratum, so among many it overlooks a modest, steady effect. The statistic of
general association by Cochran, Mantel and Haenszel adds the strata up first (Landis, Heyman and Koch, International
Statistical Review 1978).
"""

from collections.abc import Sequence
from math import erfc, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import summed
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.independence import Dependence, chi_squared_tail

_MOST_STATES = 12
_LEAST_VARIANCE = 3
"""A count that varies less is too far from normal for a chi-squared tail."""
_LEAST_TREND_VARIANCE = 3
"""Likewise, in steps of the most that one case can add."""


def pooled_dependence(cases: CodedCases, cause: int, effect: int, given: Sequence[int]) -> Dependence | None:
    """Rare states are merged until each count varies enough. None if even two of each do not."""
    whole = cases.complete([cause, effect, *given])
    if not whole.any():
        return None
    strata, count = cases.strata(given)
    ends = [_by_frequency(cases.codes[end, whole]) for end in (cause, effect)]
    shape = (count, ends[0].max() + 1, ends[1].max() + 1)
    cells = np.ravel_multi_index((strata[whole], *ends), shape)
    weights = None if cases.weights is None else cases.weights[whole]
    counts = np.bincount(cells, weights, int(np.prod(shape))).reshape(shape).astype(np.float64)
    rows, sizes = float(counts.sum()), counts.sum(axis=(1, 2))
    counts = counts[sizes > 1]
    while min(counts.shape[1:]) > 1:
        n = counts.sum(axis=(1, 2))[:, None]
        causes, effects = counts.sum(axis=2) / n, counts.sum(axis=1) / n
        weight = n * n / (n - 1)
        variances = (weight * causes * (1 - causes)).T @ (effects * (1 - effects))
        if variances.min() >= _LEAST_VARIANCE:
            excess = (counts.sum(axis=0) - (n * causes).T @ effects)[1:, 1:].ravel()
            covariance = np.tensordot(weight[:, None] * _spread(causes), _spread(effects), (0, 0))
            square = covariance.transpose(0, 2, 1, 3).reshape(len(excess), -1)
            values, vectors = np.linalg.eigh(square)
            free = values > 1e-9 * values[-1]
            statistic, freedom = float(((excess @ vectors[:, free]) ** 2 / values[free]).sum()), free.sum()
            p = chi_squared_tail(np.array([statistic - freedom]), np.array([freedom])).item()
            paired = rows - np.count_nonzero(sizes)
            return Dependence(statistic, float(freedom), float(freedom), rows, float(paired), p)
        counts = _merged(counts, variances)
    return None


def pooled_trend(cases: CodedCases, cause: int, effect: int, given: Sequence[int]) -> Dependence | None:
    """Mantel's test of whether one rises with the other, over the ranks of their states. None if too few rows vary.

    It is valid in whatever order the states are, and has most power where that order means something, as for bins.
    """
    whole = cases.complete([cause, effect, *given])
    strata, count = cases.strata(given)
    strata = strata[whole]
    weights = np.ones(len(strata)) if cases.weights is None else cases.weights[whole]
    sizes = summed(strata, weights, count)

    def deviations(end: int) -> Array:
        codes = cases.codes[end, whole]
        counts = summed(codes, weights)
        ranks = (counts.cumsum() - counts / 2)[codes]
        return np.asarray(ranks - (summed(strata, weights * ranks, count) / np.maximum(sizes, 1))[strata])

    x, y = deviations(cause), deviations(effect)
    variances = summed(strata, weights * x * x, count) * summed(strata, weights * y * y, count)
    variance = (variances / np.maximum(sizes - 1, 1)).sum()
    if variance <= _LEAST_TREND_VARIANCE * max(np.abs(x).max(initial=0) * np.abs(y).max(initial=0), 1) ** 2:
        return None
    statistic, rows = float((weights * x * y).sum() ** 2 / variance), float(sizes.sum())
    return Dependence(statistic, 1, 1, rows, rows - np.count_nonzero(sizes), erfc(sqrt(statistic / 2)))


def best_pooled(cases: CodedCases, cause: int, effect: int, given: Sequence[int]) -> Dependence | None:
    """The more significant of the two tests, with its p doubled if they differ."""
    if max(cases.sizes[[cause, effect]]) <= 2:
        return pooled_dependence(cases, cause, effect, given)
    tests = [test for way in (pooled_dependence, pooled_trend) if (test := way(cases, cause, effect, given))]
    best = min(tests, key=lambda test: test.p, default=None)
    return best and best._replace(p=min(len(tests) * best.p, 1))


def _by_frequency(codes: NDArray[Any]) -> NDArray[np.intp]:
    """The states numbered from the commonest, with the rarest as one."""
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.asarray(np.minimum(ranks[codes], _MOST_STATES - 1))


def _spread(shares: Array) -> Array:
    """For each stratum, the covariance of one case's states but the first."""
    rest = shares[:, 1:, None]
    return rest * (np.eye(rest.shape[1]) - shares[:, None, 1:])


def _merged(counts: Array, variances: Array) -> Array:
    """With the two states that vary least as one. An end with only two states is the last to lose one."""
    by_state = {1: variances.sum(axis=1), 2: variances.sum(axis=0)}
    axis = min(by_state, key=lambda one: (len(by_state[one]) == 2, by_state[one].min()))
    ordered = np.take(counts, np.argsort(by_state[axis]), axis)
    return np.add.reduceat(ordered, [0, *range(2, counts.shape[axis])], axis)
