"""Tests of conditional independence that stay calibrated in sparse tables.

The statistic is the likelihood ratio G². Its usual degrees of freedom are too many where states are rare or
determined, and too few where cells hold a case or two. So G² is held against the mean that it has when the cause is
shuffled within each stratum, which follows from the margins (Vinh, Epps and Bailey, JMLR 2010, section 4.1).
Around that mean it is given a chi-squared tail.
"""

from collections.abc import Sequence
from functools import cache
from math import erfc, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.structure.coded import CodedCases

CLEAR_BITS = 0.05
_CELLS_AT_ONCE = 1 << 17
_STEPS = 4096


class Dependence(NamedTuple):
    """One test, on the `rows` that have all its variables.

    `g` is G², and `chance` its mean under independence. `freedom` is the degrees of freedom of its tail.
    `paired` leaves one row of each stratum out of the rows, since a case on its own shows nothing.
    """

    g: float
    chance: float
    freedom: float
    rows: float
    paired: float
    p: float

    @property
    def bits(self) -> float:
        """The conditional mutual information, less what chance gives."""
        return max(self.g - self.chance, 0) / (2 * log(2) * max(self.rows, 1))

    @property
    def evidence(self) -> float:
        """Minus the log of Chernoff's bound on `p`. It still tells tests apart where `p` rounds to zero."""
        return float(evidence_of(np.array(self)))

    def rules_out(self, bits: float) -> bool:
        """Whether the dependence is less than this, with 95% confidence.

        The root of a shifted noncentral chi-squared is nearly normal, with variance 1 (Sankaran, Biometrika 1963).
        """
        seen = sqrt(max(self.g - self.chance + (self.freedom + 1) / 2, 0))
        return sqrt(2 * log(2) * self.paired * bits + (self.freedom - 1) / 2) - seen > 1.645


Tests = Array
"""A row for each test, with the fields of `Dependence`."""
G, CHANCE, FREEDOM, ROWS, PAIRED, P = range(6)


def dependence(cases: CodedCases, cause: int, effect: int, given: Sequence[int]) -> Dependence:
    """Whether one variable tells anything about another, once some are known.

    >>> coin = np.arange(40) % 2
    >>> cases = CodedCases(np.array([coin, coin, coin]), np.array([2, 2, 2]))
    >>> dependence(cases, 0, 1, []).p < 1e-9, dependence(cases, 0, 1, [2]).p
    (True, 1.0)
    """
    return Dependence(*dependences(cases, [cause], effect, given)[0].tolist())


def dependences(cases: CodedCases, causes: Sequence[int], effect: int, given: Sequence[int]) -> Tests:
    """The same for many causes at once, which is much quicker."""
    groups, count = cases.strata([*given, effect])
    tests = np.zeros((len(causes), len(Dependence._fields)))
    tests[:, FREEDOM] = tests[:, P] = 1
    if not (count and len(causes)):
        return tests
    example = np.zeros(count + 1, np.intp)
    example[groups] = np.arange(len(groups))
    states = cases.codes[list(given)][:, example[:-1]]
    opens_stratum = np.append(True, (states[:, 1:] != states[:, :-1]).any(axis=0))
    variables = np.asarray(causes, np.intp)
    step = max(1, _CELLS_AT_ONCE // max(len(groups), count * int(cases.sizes[variables].mean())))
    for start in range(0, len(variables), step):
        some = variables[start : start + step]
        counts = cases.crossed(groups, count, some)
        tests[start : start + step, :P] = _statistics(counts, cases.sizes[some], opens_stratum)
    tail = _chi_squared_tail(tests[:, G] - tests[:, CHANCE], tests[:, FREEDOM])
    tests[:, P] = np.where(tests[:, G] > 1e-6, tail, 1)
    return tests


def evidence_of(tests: Tests) -> Array:
    """`Dependence.evidence` for each test."""
    ratio = np.maximum(tests[..., G] - tests[..., CHANCE], 0) / tests[..., FREEDOM]
    evidence: Array = tests[..., FREEDOM] * (ratio - np.log1p(ratio)) / 2
    return evidence


def too_few_rows(tests: Tests, level: float) -> NDArray[np.bool_]:
    """Whether a test at this level would more often than not miss a dependence of `CLEAR_BITS`."""
    return _chi_squared_tail(2 * log(2) * CLEAR_BITS * tests[:, PAIRED], tests[:, FREEDOM]) >= level


def _chi_squared_tail(excess: Array, freedom: Array) -> Array:
    """The chance of so much above the mean, by Barndorff-Nielsen's r*. Importing scipy would outlast most audits."""
    ratio = np.maximum(excess / freedom, 1e-9 - 1)
    ratio[np.abs(ratio) < 1e-4] = 1e-4
    root = np.sign(ratio) * np.sqrt(freedom * (ratio - np.log1p(ratio)))
    deviate = root + np.log(ratio * np.sqrt(freedom / 2) / root) / root
    return np.array([erfc(one) for one in (deviate / sqrt(2)).tolist()]) / 2


def _statistics(counts: NDArray[Any], sizes: NDArray[np.intp], opens_stratum: NDArray[np.bool_]) -> Array:
    """`counts` has a row for each state of each cause, and a column for each state of the effect in each stratum."""
    tops, lefts = np.cumsum(sizes) - sizes, np.flatnonzero(opens_stratum)
    cause_of, stratum_of = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(opens_stratum) - 1
    of_cause = np.add.reduceat(counts, lefts, axis=1)
    of_effect = np.add.reduceat(counts, tops, axis=0)
    totals = np.add.reduceat(of_cause, tops, axis=0)
    heights = np.add.reduceat(of_cause > 0, tops, axis=0, dtype=np.intp)
    widths = np.add.reduceat(of_effect > 0, lefts, axis=1, dtype=np.intp)
    freedoms = np.maximum(heights - 1, 0) * np.maximum(widths - 1, 0)

    # Only the cells that shuffling could change take part.
    row, column = np.nonzero(((of_cause > 0) & (freedoms > 0)[cause_of])[:, stratum_of])
    cause, stratum = cause_of[row], stratum_of[column]
    a, b = of_cause[row, stratum], np.maximum(of_effect[cause, column], 1e-300)
    n, observed = totals[cause, stratum], counts[row, column]
    expected = a * b / n
    log_expected = np.log(expected)
    g = np.bincount(cause, observed * (np.log(np.maximum(observed, 1)) - log_expected), len(sizes))
    chance = np.bincount(cause, expected * (_mean_log(a, b, n) - log_expected), len(sizes))
    # A cell that is seldom filled adds far more to the variance than to the mean: about twice `rare`.
    rare = np.bincount(cause, 2 * expected * np.minimum(log_expected + 1, 0) ** 2, len(sizes))
    freedom = np.maximum(np.minimum(freedoms.sum(axis=1), 2 + 2 * chance + rare), np.maximum(2 * chance, 1))
    rows = totals.sum(axis=1)
    return np.column_stack([2 * g, 2 * chance, freedom, rows, rows - np.count_nonzero(totals, axis=1)])


def _mean_log(a: Array, b: Array, n: Array) -> Array:
    """The mean log of the count in a case's own cell, if that has the margins `a` and `b` among `n` cases.

    The other cases in the cell are hypergeometric. Their spread lowers the mean as a Poisson count's does,
    in proportion to the variance.
    """
    others = (a - 1) * np.maximum(b - 1, 0) / (n - 1)
    variance = others * (n - a) * (n - b) / ((n - 1) * np.maximum(n - 2, 1))
    inverse = 1 / (1 + others)
    lowering = _poisson_lowering()[(inverse * _STEPS).astype(np.intp)]
    mean: Array = np.log1p(others) - variance * inverse * inverse * lowering
    return mean


@cache
def _poisson_lowering() -> Array:
    """log(1 + m) - E log(1 + K) for a Poisson count K of mean m, over m / (1 + m)², by steps of 1 / (1 + m)."""
    means, counts = np.geomspace(100, 1e-4, 120), np.arange(200)[:, None]
    chances = np.exp(counts * np.log(means) - means - np.log(np.maximum(counts, 1)).cumsum(axis=0))
    lowering = (np.log1p(means) - (chances * np.log1p(counts)).sum(axis=0)) * (1 + means) ** 2 / means
    return np.interp(np.arange(_STEPS + 1) / _STEPS, [0, *1 / (1 + means)], [0.5, *lowering])
