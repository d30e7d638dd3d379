"""Whether risks are calibrated: of the cases given 20%, about a fifth should have the outcome."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontobn.probability.inference.contraction import Array

_Z = 1.959964
_SUREST = 1e-9
_GROUPS, _FEWEST_IN_A_GROUP = 10, 20
_MOST_STEPS = 50


class RiskGroup(NamedTuple):
    """Cases of like risk: their mean risk, and the share with the outcome, with its 95% Wilson interval."""

    cases: int
    predicted: float
    observed: float
    observed_interval: tuple[float, float]


class Reliability(NamedTuple):
    """The `slope` is 1 if risks are calibrated, and less if they are too extreme.

    The `intercept` is 0 if they are right on the whole, and more if they are too low. Intervals are 95%.
    """

    slope: float
    slope_interval: tuple[float, float]
    intercept: float
    intercept_interval: tuple[float, float]
    groups: list[RiskGroup]


def reliability(chances: Array, truth: NDArray[np.bool_], patients: ArrayLike | None = None) -> Reliability:
    """By logistic regression of the outcome on the log odds; for the intercept, with the slope held at 1.

    The intervals allow for several cases of one of the `patients`. What the cases cannot tell is NaN.

    >>> found = reliability(np.repeat([0.1, 0.9], 4), np.array([0, 0, 0, 1, 1, 1, 1, 0], bool))
    >>> round(found.slope, 3), abs(round(found.intercept, 3))  # Odds of 9 were given where they are 3.
    (0.5, 0.0)
    """
    bounded = np.clip(chances, _SUREST, 1 - _SUREST)
    odds, ones = np.log(bounded / (1 - bounded)), np.ones(len(chances))
    own = np.arange(len(chances)) if patients is None else np.unique(patients, return_inverse=True)[1]
    unknown = (np.nan, (np.nan, np.nan))
    if truth.all() or not truth.any():
        return Reliability(*unknown, *unknown, _groups(chances, truth))
    overlap = odds[truth].min() < odds[~truth].max() and odds[~truth].min() < odds[truth].max()
    slope = _last_coefficient(np.column_stack([ones, odds]), 0 * ones, truth, own) if overlap else unknown
    return Reliability(*slope, *_last_coefficient(ones[:, None], odds, truth, own), _groups(chances, truth))


def _last_coefficient(
    terms: Array, offset: Array, truth: NDArray[np.bool_], patients: NDArray[np.intp]
) -> tuple[float, tuple[float, float]]:
    """Newton's method with halved steps, and the sandwich estimate of the variance."""

    def loss(coefficients: Array) -> float:
        return float(np.logaddexp(0, (terms @ coefficients + offset) * np.where(truth, -1, 1)).sum())

    found = np.zeros(terms.shape[1])
    for _ in range(_MOST_STEPS):
        chances = (1 + np.tanh((terms @ found + offset) / 2)) / 2
        inverse = np.linalg.pinv(terms.T @ (terms * (chances * (1 - chances))[:, None]))
        step, before = inverse @ (terms.T @ (truth - chances)), loss(found)
        while loss(found + step) > before:
            step /= 2
        found += step
        if np.abs(step).max() < 1e-8:
            break
    influence = np.bincount(patients, (terms @ inverse[-1]) * (truth - chances))
    value, margin = float(found[-1]), _Z * float(np.linalg.norm(influence))
    return value, (value - margin, value + margin)


def _groups(chances: Array, truth: NDArray[np.bool_]) -> list[RiskGroup]:
    """Tenths of the cases by risk, or fewer and larger shares of a few cases. Equal risks stay together."""
    count = int(np.clip(len(chances) // _FEWEST_IN_A_GROUP, 1, _GROUPS))
    below = np.searchsorted(np.sort(chances), chances)
    places = below * count // max(len(chances), 1)
    return [_group(chances[places == one], truth[places == one]) for one in np.unique(places)]


def _group(chances: Array, truth: NDArray[np.bool_]) -> RiskGroup:
    cases, share = len(truth), float(truth.mean())
    middle = (cases * share + _Z**2 / 2) / (cases + _Z**2)
    margin = _Z * (cases * share * (1 - share) + _Z**2 / 4) ** 0.5 / (cases + _Z**2)
    return RiskGroup(cases, float(chances.mean()), share, (max(middle - margin, 0), min(middle + margin, 1)))
