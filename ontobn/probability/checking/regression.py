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
from ontobn.probability.checking.scores import most_telling, only
from ontobn.probability.data.kept_check import DoseRegression
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array

_AT_ONCE = 4096

Groups = NDArray[np.bool_]
"""(cases, groups): those that each case may be in. That is one, unless a dose is blank."""


class Fits(NamedTuple):
    """How much likelier a prescription is for its findings: than for any (`scores`), and than as a swap (`ratios`)."""

    scores: Array
    ratios: Array

    def of(self, cut: int) -> "Fits":
        return Fits(self.scores[cut], self.ratios[cut])


class Regression(NamedTuple):
    """`doses` are in the order of those that are `kept`. `states` has the variable and state of each row of weights."""

    kept: DoseRegression
    doses: Mapping[int, Numbers]
    states: Sequence[tuple[int, int]]

    @property
    def findings(self) -> list[int]:
        return sorted({variable for variable, _ in self.states})

    def chances(self, codes: Codes) -> Array:
        """(cases, groups). A finding that is blank or has no weight counts as an average one."""
        weights = np.array(self.kept.weights)
        logits = np.tile(weights[-1], (codes.shape[1], 1))
        for variable in self.findings:
            rows = {state: row for row, (own, state) in enumerate(self.states) if own == variable}
            table = np.zeros((max(rows) + 2, weights.shape[1]))
            table[list(rows)] = weights[list(rows.values())]
            logits += table[codes[variable].astype(np.intp).clip(-1, max(rows) + 1)]
        return softmax(logits)

    def fits(self, codes: Codes, amounts: Amounts) -> Fits:
        kept, doses, found = self.kept, rounded_doses(self.doses, amounts), np.empty((2, codes.shape[1]))
        for part in (slice(start, start + _AT_ONCE) for start in range(0, len(doses), _AT_ONCE)):
            groups = groups_of(doses[part], kept.common, kept.edges)
            found[:, part] = fits_of(self.chances(codes[:, part]), groups, kept.counts, len(kept.common))
        return Fits(*found)

    def expected(self, variable: int, spread: Array, codes: Codes) -> Array:
        """The network's `spread` of a dose given the findings, (states, cases), blended with the regression's."""
        kept, numbers, place = self.kept, self.doses[variable], list(self.doses).index(variable)
        levels, common = numbers.rounded(numbers.levels), np.array([one[place] for one in kept.common])
        bands = np.arange(len(kept.edges) + 1)[:, None]
        # Only the first dose tells a band. Of the others, a rare number may be in any.
        in_band = (np.searchsorted(kept.edges, levels, side="right") == bands) | (place > 0)
        in_common = common[:, None] == levels
        members = np.vstack([in_common, in_band & ~in_common.any(axis=0)]) * numbers.counts
        members /= np.maximum(members.sum(axis=1, keepdims=True), 1)
        own = (numbers.states == np.arange(len(spread))[:, None]) @ members.T @ self.chances(codes).T
        found: Array = spread ** (1 - kept.weight) * own**kept.weight
        found /= np.maximum(found.sum(axis=0), 1e-300)
        return found

    def against(self, codes: Codes, amounts: Amounts) -> list[list[int]]:
        """For each case, the findings without which its prescription would be much likelier."""
        findings, own = self.findings, self.fits(codes, amounts).scores
        others = (only(codes, [one for one in findings if one != variable]) for variable in findings)
        return most_telling(findings, np.array([self.fits(one, amounts).scores for one in others]) / own)


def rounded_doses(doses: Mapping[int, Numbers], amounts: Amounts) -> Array:
    """(cases, doses). One that has no `amounts` is blank."""
    blank = np.full_like(next(iter(amounts.values())), np.nan)
    return np.column_stack(
        [numbers.rounded(amounts.get(variable, blank)) for variable, numbers in doses.items()]
    )


def groups_of(doses: Array, common: Sequence[Sequence[float]], edges: Sequence[float]) -> Groups:
    """
    >>> doses = np.array([[70, 35], [70, 33], [50, 25], [70, np.nan], [np.nan, 20]])
    >>> groups_of(doses, [(70, 35)], [60]).astype(int).tolist()
    [[1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 1]]
    """
    is_blank = np.isnan(doses)
    alike = [((doses == prescription) | is_blank).all(axis=1) for prescription in common]
    bands = np.searchsorted(edges, doses[:, :1], side="right") == np.arange(len(edges) + 1)
    found: Groups = np.column_stack([*alike, (bands | is_blank[:, :1]) & ~np.any(alike, axis=0)[..., None]])
    found[is_blank.all(axis=1)] = False
    return found


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=1, keepdims=True))
    found: Array = raised / raised.sum(axis=1, keepdims=True)
    return found


def group_shares(counts: Sequence[int]) -> Array:
    found: Array = (np.array(counts) + 0.5) / (sum(counts) + len(counts) / 2)
    return found


def fits_of(chances: Array, groups: Groups, counts: Sequence[int], common: int) -> Fits:
    """NaN for a case in no group. The first groups are `common`, and an error changes those into another group."""
    shares, is_common = group_shares(counts), np.arange(len(counts)) < common
    exposed = (chances / (1 - shares * is_common) * ~(groups & is_common)).sum(axis=1)
    scores = (chances * groups).sum(axis=1) / np.where(groups.any(axis=1), groups @ shares, np.nan)
    return Fits(scores, scores / np.maximum(exposed, 1e-12))


def blended(network: Fits, regression: Fits, weight: float) -> Fits:
    """The geometric mean, in which the regression has this `weight` wherever it has an answer."""
    return Fits._make(
        np.where(np.isnan(other) | np.isinf(one), one, one ** (1 - weight) * other**weight)
        for one, other in zip(network, regression, strict=True)
    )
