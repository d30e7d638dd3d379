"""Standardisation, or the g-formula: the mean outcome if the whole cohort had one level of the exposure.

Those who had the level are weighted so that they match the cohort: exactly in each stratum, and in the curves of
each measurement. A regression within the level takes up what the weights leave, and gives the variance where a stratum
is too small to show its own. With no measurements it cancels, and the estimate is the weighted mean of the strata.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ontobn.probability.effects.curves import curved_terms, scaled
from ontobn.probability.inference.contraction import Array

Codes = NDArray[np.intp]

_MOST_INDICATORS = 40
_PRIOR_ROWS = 8
"""A stratum of so many rows is trusted as far as the regression, for its variance."""
MAIN_PENALTY, CURVE_PENALTY = 0.25, 4.0
"""One over the prior variance of a coefficient, for log odds."""


class Covariates(NamedTuple):
    """Each row's stratum, counted from 0; `indicators` of the commoner categories; and the scaled measurements."""

    strata: Codes
    indicators: Sequence[Array] = ()
    lines: Sequence[Array] = ()

    @classmethod
    def of(
        cls, rows: int, categories: Sequence[Codes] = (), measurements: Sequence[Array] = ()
    ) -> "Covariates":
        commoner = ranked_categories(categories)[:_MOST_INDICATORS]
        indicators = [1.0 * (categories[place] == code) for place, code in commoner]
        return cls(strata_of(rows, categories), indicators, [scaled(one) for one in measurements])


class Standardised(NamedTuple):
    """`noise` is the variance that the outcomes bring to the `mean`, with its degrees of `freedom`.

    `expected` has the outcome that each row of the cohort would have at this level. Where all levels come from one
    regression, `errors` has the deviation that each row's outcome brings to the mean.
    """

    mean: float
    noise: float
    freedom: float
    expected: Array
    errors: Array | None = None

    @property
    def variance(self) -> float:
        return self.noise + self._mix(self)

    def covariance(self, other: "Standardised") -> float:
        shared = 0 if self.errors is None or other.errors is None else self.errors @ other.errors
        return self._mix(other) + float(shared)

    def _mix(self, other: "Standardised") -> float:
        """What two levels share, since the cohort's mix of patients is itself a sample."""
        return float((self.expected - self.expected.mean()) @ other.expected) / len(self.expected) ** 2


def ranked_categories(categories: Sequence[Codes]) -> list[tuple[int, int]]:
    """The variable and the code of each category but a variable's commonest. The commoner come first."""
    counted = [
        (-count, place, code)
        for place, codes in enumerate(categories)
        for count, code in sorted((count, code) for code, count in enumerate(np.bincount(codes)) if count)[
            :-1
        ]
    ]
    return [(place, code) for _, place, code in sorted(counted)]


def strata_of(rows: int, categories: Sequence[Codes]) -> Codes:
    """
    >>> strata_of(3, [np.array([0, 0, 1]), np.array([5, 5, 5])]).tolist()
    [0, 0, 1]
    """
    strata = np.zeros(rows, np.intp)
    for codes in categories:
        joint = strata * (int(codes.max()) + 1) + codes
        strata = np.unique(joint, return_inverse=True)[1]
    return strata


def standardised(
    outcome: Array, group: NDArray[np.bool_], covariates: Covariates, *, is_risk: bool
) -> Standardised:
    """`group` marks the rows that had the level. Every stratum must have some."""
    strata, indicators, lines = covariates
    own, own_strata, rows = outcome[group], strata[group], len(outcome)
    sizes = np.bincount(own_strata)
    main = np.column_stack([np.ones(rows), *indicators, *lines])
    curved = beyond(main, curved_terms(lines, indicators, group), group)
    balanced = np.column_stack([main[:, main.shape[1] - len(lines) :], curved])
    weights = _balancing_weights(balanced, strata, group)

    design = np.column_stack([main, curved])
    penalties = np.repeat([0, MAIN_PENALTY, CURVE_PENALTY], [1, main.shape[1] - 1, curved.shape[1]])
    own_design = design[group]
    if is_risk:
        fitted = expit(design @ logistic(own_design, own, penalties))
        slopes = fitted * (1 - fitted)
    else:
        ridge = own_design.T @ own_design + np.diag(penalties)
        fitted, slopes = design @ np.linalg.solve(ridge, own_design.T @ own), np.ones(rows)
    residuals = own - fitted[group]
    # If all had the same outcome, any other mean would come from the regression's prior alone.
    mean = float(fitted.mean() + weights @ residuals if np.ptp(own) else own[0])

    # An outcome also moves the mean through the regression, as far as the weights do not cancel that.
    spread = own_design @ np.linalg.inv((own_design.T * slopes[group]) @ own_design + np.diag(penalties))
    weights = weights + spread @ (slopes @ design / rows - (weights * slopes[group]) @ own_design)
    trust = sizes / (sizes + _PRIOR_ROWS)
    expected = fitted + (trust * np.bincount(own_strata, residuals) / sizes)[strata]
    leverage = np.einsum("ij,ij->i", spread, own_design) * slopes[group]
    leverage = (leverage + (trust**2)[own_strata] * np.maximum(1 / sizes[own_strata] - leverage, 0)).clip(
        max=0.9
    )
    if is_risk:
        expected = expected.clip(fitted / 10, 1 - (1 - fitted) / 10)
        variances = expected[group] * (1 - expected[group]) / (1 - leverage)
    else:
        squares = (own - expected[group]) ** 2
        variances = squares + leverage * squares.sum() / (1 - leverage).sum()
    freedom = min((weights**2).sum() ** 2 / (weights**4).sum(), (1 - leverage).sum())
    return Standardised(mean, float(weights**2 @ variances), max(float(freedom), 1), expected)


def beyond(main: Array, terms: Sequence[Array], group: NDArray[np.bool_]) -> Array:
    """What some terms add to the main ones within a group, as uncorrelated columns with deviation 1."""
    if not terms:
        return main[:, :0]
    whole = np.column_stack(terms)
    added = whole - main @ np.linalg.lstsq(main[group], whole[group])[0]
    _, sizes, directions = np.linalg.svd(added[group] / np.sqrt(group.sum()), full_matrices=False)
    kept = sizes > 1e-6
    columns: Array = added @ (directions[kept].T / sizes[kept])
    return columns


def _balancing_weights(terms: Array, strata: Codes, group: NDArray[np.bool_]) -> Array:
    """The most even weights that give a group the cohort's share of each stratum, and its mean of each term."""
    own_strata, own = strata[group], terms[group]
    sizes = np.bincount(own_strata)
    weights: Array = (np.bincount(strata) / len(strata) / sizes)[own_strata]
    if not terms.shape[1]:
        return weights
    centred = own - np.column_stack([np.bincount(own_strata, term) / sizes for term in own.T])[own_strata]
    lacking = terms.mean(axis=0) - weights @ own
    shift: Array = centred @ (np.linalg.pinv(centred.T @ centred, 1e-10, hermitian=True) @ lacking)
    return weights + shift


def logistic(design: Array, events: Array, penalties: Array) -> Array:
    """Penalised coefficients, by Newton's method. Half an event each way keeps them finite where there is none."""
    shares = (events + 0.5 / len(events)) / (1 + 1 / len(events))
    coefficients = np.zeros(design.shape[1])
    coefficients[penalties == 0] = np.log(shares.mean() / (1 - shares.mean()))
    for _ in range(100):
        risks = expit(design @ coefficients)
        curvature = (design.T * (risks * (1 - risks))) @ design + np.diag(penalties)
        step = np.linalg.solve(curvature, design.T @ (shares - risks) - penalties * coefficients)
        coefficients += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    return coefficients
