"""Standardisation by one regression, in which the categories of the confounders add up and are not crossed.

So a stratum that lacks a level of the exposure borrows from those that share its categories. A term has a coefficient
for each level where the rows bear that, so that an effect that varies is averaged over the whole cohort.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ontobn.errors import LimitError, OntobnError
from ontobn.probability.effects.curves import curved_terms
from ontobn.probability.effects.standardising import (
    CURVE_PENALTY,
    MAIN_PENALTY,
    Codes,
    Standardised,
    beyond,
    logistic,
    ranked_categories,
)
from ontobn.probability.inference.contraction import Array

MAX_CATEGORIES = 200
_ROWS_PER_TERM = 5
_MOST_PRODUCTS = 100
_TIE_BREAK = 1e-6
"""Where the rows cannot tell a level's own coefficient from the shared one, this penalty makes them the same."""


def regressed(
    outcome: Array, levels: Codes, categories: Sequence[Codes], lines: Sequence[Array], *, is_risk: bool
) -> list[Standardised]:
    """The mean outcome if the whole cohort had each level. `lines` are the scaled measurements."""
    rows, groups = len(outcome), np.equal.outer(np.arange(levels.max() + 1), levels)
    indicators, everyone = _indicators(categories), np.ones(rows, np.bool_)
    main = np.column_stack([np.ones(rows), *indicators, *lines])
    curved = beyond(main, curved_terms(lines, (), everyone), everyone)
    shared = np.column_stack([main, curved])
    own = np.column_stack([np.ones(rows), *_own_terms(indicators, lines, groups)])
    _check_separable(shared, groups)

    # All levels have a block, so that the figures do not depend on which is the reference.
    design = np.column_stack([shared[:, 1:], *(own * group[:, None] for group in groups)])
    common, width = shared.shape[1] - 1, own.shape[1]
    blocks = [slice(common + code * width, common + (code + 1) * width) for code in range(len(groups))]

    def penalties(on_main: float, on_curves: float, on_own: float) -> Array:
        first = np.repeat([on_main, on_curves], [main.shape[1] - 1, curved.shape[1]])
        return np.append(first, np.tile([0, *[on_own] * (width - 1)], len(groups)))

    def mean_terms(block: slice, weights: Array) -> Array:
        """The cohort's weighted terms, if all had one level."""
        terms = np.zeros(design.shape[1])
        terms[:common], terms[block] = weights @ shared[:, 1:] / rows, weights @ own / rows
        return terms

    ridge = np.diag(penalties(_TIE_BREAK / 100, _TIE_BREAK / 100, _TIE_BREAK))
    spread = plain = np.linalg.solve(design.T @ design + ridge, design.T).T
    if is_risk:
        priors = penalties(MAIN_PENALTY, CURVE_PENALTY, CURVE_PENALTY / 4)
        # Half an event each way at each level keeps its intercept finite where it has none.
        sizes = groups.sum(axis=1)[levels]
        coefficients = logistic(design, (outcome + 0.5 / sizes) / (1 + 1 / sizes), priors)
        fitted = expit(design @ coefficients)
        slopes = fitted * (1 - fitted)
        spread = np.linalg.solve((design.T * slopes) @ design + np.diag(priors), design.T).T
    else:
        coefficients = outcome @ plain
        fitted, slopes = design @ coefficients, np.ones(rows)
    residuals = outcome - fitted
    leverage = (np.einsum("ij,ij->i", spread, design) * slopes).clip(max=0.9)
    deviations = np.sqrt((slopes if is_risk else residuals**2) / (1 - leverage))

    found = []
    for group, block in zip(groups, blocks, strict=True):
        expected = shared[:, 1:] @ coefficients[:common] + own @ coefficients[block]
        expected = expit(expected) if is_risk else expected
        # These weights match the cohort in every term, so they take up what the penalties leave of a risk.
        weights = plain @ mean_terms(block, np.ones(rows))
        mean = expected.mean() + weights @ residuals if np.ptp(outcome[group]) else outcome[group][0]
        if is_risk:
            moves = mean_terms(block, expected * (1 - expected)) - (weights * slopes) @ design
            weights = weights + spread @ moves
        errors = weights * deviations
        freedom = min((weights**2).sum() ** 2 / (weights**4).sum(), (1 - leverage).sum())
        found.append(Standardised(float(mean), float(errors @ errors), max(freedom, 1), expected, errors))
    return found


def _indicators(categories: Sequence[Codes]) -> list[Array]:
    held = ranked_categories(categories)
    if len(held) > MAX_CATEGORIES:
        way_out = "Join rare states in a mapping file."
        raise LimitError(
            "The main-effects regression", limit=MAX_CATEGORIES, unit="categories", way_out=way_out
        )
    return [1.0 * (categories[place] == code) for place, code in held]


def _own_terms(indicators: Sequence[Array], lines: Sequence[Array], groups: np.ndarray) -> list[Array]:
    """Those that get a coefficient for each level."""
    full = [
        one for one in indicators if min((groups @ one).min(), (groups @ (1 - one)).min()) >= _ROWS_PER_TERM
    ]
    most = min(int(groups.sum(axis=1).min()) // _ROWS_PER_TERM, _MOST_PRODUCTS // len(groups))
    return [*lines, *full][:most]


def _check_separable(shared: Array, groups: np.ndarray) -> None:
    """The confounders must not fix the exposure, and must leave rows to show the noise."""
    exposed = 1.0 * groups[1:].T
    fit, _, rank, _ = np.linalg.lstsq(shared, exposed)
    left = np.linalg.svd(exposed - shared @ fit, compute_uv=False)
    if left.min() < 1e-6 or len(shared) < 2 * (rank + len(groups)):
        raise OntobnError(
            "The regression cannot tell the exposure from the confounders: together they fix it, or they have too "
            "many categories for so few rows. Join rare states in a mapping file."
        )
