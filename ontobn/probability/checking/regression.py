"""Which prescriptions go with which findings, whatever arcs the network has.

Each common prescription is a group, and the others are grouped by the size of their dose. A multinomial logistic
regression gives each group's probability. Its weights add up over the findings, so it learns from far fewer plans
than a table does, which has a row for each combination.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.numbers import Amounts, Numbers
from ontobn.probability.data.kept_check import DoseRegression
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array

Groups = NDArray[np.intp]


class Fits(NamedTuple):
    """How much likelier each plan's prescription is for its own findings than for any, and than as another's."""

    scores: Array
    ratios: Array

    def of(self, cut: int) -> "Fits":
        return Fits(self.scores[cut], self.ratios[cut])


class Regression(NamedTuple):
    """`doses` are in the order of those that are `kept`, and each weight is of one of the `states`: (variable, state)."""

    kept: DoseRegression
    doses: Mapping[int, Numbers]
    states: Sequence[tuple[int, int]]

    def groups(self, amounts: Amounts) -> Groups:
        """That of each case, or -1 if it lacks a dose."""
        return groups_of(rounded_doses(self.doses, amounts), self.kept.common, self.kept.edges)

    def chances(self, codes: Codes) -> Array:
        """(cases, groups). A finding that is blank or has no weight counts as an average one."""
        weights = np.array(self.kept.weights)
        logits = np.tile(weights[-1], (codes.shape[1], 1))
        for (variable, state), own in zip(self.states, weights, strict=False):
            logits[codes[variable] == state] += own
        return softmax(logits)

    def fits(self, codes: Codes, amounts: Amounts) -> Fits:
        return fits_of(self.chances(codes), self.groups(amounts), self.kept.counts, len(self.kept.common))


def rounded_doses(doses: Mapping[int, Numbers], amounts: Amounts) -> Array:
    """(cases, doses)"""
    return np.column_stack([numbers.rounded(amounts[variable]) for variable, numbers in doses.items()])


def groups_of(doses: Array, common: Sequence[Sequence[float]], edges: Sequence[float]) -> Groups:
    """
    >>> groups_of(np.array([[70, 35], [70, 33], [50, 25], [70, np.nan]]), [(70, 35)], [60]).tolist()
    [0, 2, 1, -1]
    """
    groups = len(common) + np.searchsorted(edges, doses[:, 0], side="right")
    for group, prescription in enumerate(common):
        groups[(doses == prescription).all(axis=1)] = group
    return np.where(np.isnan(doses).any(axis=1), -1, groups)


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=1, keepdims=True))
    found: Array = raised / raised.sum(axis=1, keepdims=True)
    return found


def group_shares(counts: Sequence[int]) -> Array:
    return (np.array(counts) + 0.5) / (sum(counts) + len(counts) / 2)


def fits_of(chances: Array, groups: Groups, counts: Sequence[int], common: int) -> Fits:
    """NaN for a case in no group. The first groups are `common`, and an error changes those into another group."""
    shares, cases = group_shares(counts), np.arange(len(groups))
    is_common = np.arange(len(shares)) < common
    exposures = chances / (1 - shares * is_common)
    exposures[cases, groups] *= ~is_common[groups]
    scores = np.where(groups >= 0, chances[cases, groups] / shares[groups], np.nan)
    return Fits(scores, scores / np.maximum(exposures.sum(axis=1), 1e-12))


def blended(network: Fits, regression: Fits, weight: float) -> Fits:
    """The geometric mean, in which the regression has this `weight` wherever it has an answer."""
    return Fits._make(
        np.where(np.isnan(other) | np.isinf(one), one, one ** (1 - weight) * other**weight)
        for one, other in zip(network, regression, strict=True)
    )
