"""The terms by which measurements enter a regression uncut, since a few bins leave confounding within each."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ontobn.probability.inference.contraction import Array

_MOST_KNOTS = 20
_ROWS_PER_PRODUCT = 50
_MOST_PRODUCTS = 40


def scaled(numbers: Array) -> Array:
    """With mean 0 and deviation 1. Skewed numbers go by their ranks, so that no far one steers a curve."""
    standard: Array = (numbers - numbers.mean()) / (numbers.std() or 1)
    if abs((standard**3).mean()) < 1 and np.abs(standard).max() < 6:
        return standard
    _, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    scores: Array = ndtri((np.cumsum(counts) - counts / 2) / len(numbers))[places]
    return scores


def bends(numbers: Array, knots: Array) -> list[Array]:
    """What a natural cubic spline adds to a line (Hastie, Tibshirani and Friedman, section 5.2.1).

    >>> [term.tolist() for term in bends(np.array([0.0, 1.0, 2.0]), np.array([0.0, 1.0, 2.0]))]
    [[0.0, 0.5, 3.0]]
    """
    cubes = [np.maximum(numbers - knot, 0) ** 3 for knot in knots]
    steps = [
        (cube - cubes[-1]) / (knots[-1] - knot) for cube, knot in zip(cubes[:-1], knots[:-1], strict=True)
    ]
    return [step - steps[-1] for step in steps[:-1]]


def curved_terms(
    lines: Sequence[Array], indicators: Sequence[Array], group: NDArray[np.bool_]
) -> list[Array]:
    """The bends of each measurement, and its products with the other variables: as many as a group's rows bear."""
    if not lines:
        return []
    rows = int(group.sum())
    knots = int(
        np.clip(round(0.8 * (rows / len(lines)) ** (1 / 3)), 3 if rows >= 20 * len(lines) else 2, _MOST_KNOTS)
    )
    shares = (np.arange(knots) + 0.5) / knots
    terms = [term for line in lines for term in bends(line, np.unique(np.quantile(line[group], shares)))]
    pairs = [*combinations(lines, 2), *((line, indicator) for indicator in indicators for line in lines)]
    return terms + [one * other for one, other in pairs[: min(rows // _ROWS_PER_PRODUCT, _MOST_PRODUCTS)]]
