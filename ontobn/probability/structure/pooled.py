"""A test for a dependence that runs the same way in all strata.

G² spends degrees of freedom on each stratum, so among many it overlooks a modest, steady effect. The statistic of
general association by Cochran, Mantel and Haenszel adds the strata up first (Landis, Heyman and Koch, International
Statistical Review 1978).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.independence import Dependence, chi_squared_tail

_MOST_STATES = 12
_LEAST_VARIANCE = 3
"""A count that varies less is too far from normal for a chi-squared tail."""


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
