"""Tests of conditional independence that stay calibrated in sparse tables.

The statistic is the likelihood ratio G². Its usual degrees of freedom are too many where states are rare or
determined, and too few where cells hold a case or two. So G² is held against the mean that it has when the cause is
shuffled within each stratum, which follows from the margins (Vinh, Epps and Bailey, JMLR 2010, section 4.1).
Around that mean it is given a chi-squared tail.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import erfc, log, prod, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import summed
from ontobn.probability.structure.coded import CodedCases, Crosstab

ERROR_RATE = 0.05
CLEAR_BITS = 0.05
_MOST_CELLS, _CELLS_TOGETHER, _QUESTIONS_TOGETHER = 1 << 18, 1 << 13, 50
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
    return next(dependences_of_each(cases, causes, [(effect, given)]))


def dependences_of_each(
    cases: CodedCases, causes: Sequence[int], effects: Iterable[tuple[int, Sequence[int]]]
) -> Iterator[Tests]:
    """The same for each of some effects, with what is given for it. Small tables are worked out together."""
    variables = np.asarray(causes, np.intp)
    sizes, waiting = cases.sizes[variables], list[Crosstab]()
    for effect, given in effects:
        if not len(variables):
            yield np.zeros((0, len(Dependence._fields)))
        elif (most := _most_causes(cases, sizes, (*given, effect))) < len(variables):
            yield from _tests(waiting, sizes)
            waiting = []
            pieces = (variables[at : at + most] for at in range(0, len(variables), most))
            yield np.vstack(
                [_tests([cases.crosstab(some, effect, given)], cases.sizes[some])[0] for some in pieces]
            )
        else:
            waiting.append(cases.crosstab(variables, effect, given))
            if sum(one.counts.size for one in waiting) > _CELLS_TOGETHER:
                yield from _tests(waiting, sizes)
                waiting = []
    yield from _tests(waiting, sizes)


def separate_dependences(
    cases: CodedCases, questions: Sequence[tuple[int, int, Sequence[int]]]
) -> Iterator[Dependence]:
    """`dependence` for each cause, effect and given set."""
    for start in range(0, len(questions), _QUESTIONS_TOGETHER):
        some = questions[start : start + _QUESTIONS_TOGETHER]
        tables = [cases.crosstab(np.array([cause]), effect, given) for cause, effect, given in some]
        height = max(len(one.counts) for one in tables)
        even = [
            Crosstab(
                np.concatenate([counts, np.zeros((height - len(counts), len(opens)), counts.dtype)]), opens
            )
            for counts, opens in tables
        ]
        yield from (Dependence(*test) for test in _tests(even, np.array([height]))[:, 0].tolist())


def _most_causes(cases: CodedCases, sizes: NDArray[np.intp], family: Sequence[int]) -> int:
    """So many can be counted at once, in bounded memory."""
    columns = min(prod(cases.sizes[list(family)].tolist()), cases.codes.shape[1]) or 1
    return max(1, int(_MOST_CELLS * len(sizes) // (columns * sizes.sum())))


def evidence_of(tests: Tests) -> Array:
    """`Dependence.evidence` for each test."""
    ratio = np.maximum(tests[..., G] - tests[..., CHANCE], 0) / tests[..., FREEDOM]
    evidence: Array = tests[..., FREEDOM] * (ratio - np.log1p(ratio)) / 2
    return evidence


def too_few_rows(tests: Tests, level: float) -> NDArray[np.bool_]:
    """Whether a test at this level would more often than not miss a dependence of `CLEAR_BITS`."""
    ratio = 2 * log(2) * CLEAR_BITS * tests[:, PAIRED] / tests[:, FREEDOM]
    few: NDArray[np.bool_] = tests[:, FREEDOM] * (ratio - np.log1p(ratio)) / 2 < -log(
        level
    )  # By Chernoff's bound.
    if few.any():
        few[few] = _chi_squared_tail(ratio[few] * tests[few, FREEDOM], tests[few, FREEDOM]) >= level
    return few


def _chi_squared_tail(excess: Array, freedom: Array) -> Array:
    """The chance of so much above the mean, by Barndorff-Nielsen's r*. Importing scipy would outlast most audits."""
    ratio = np.maximum(excess / freedom, 1e-9 - 1)
    ratio[np.abs(ratio) < 1e-4] = 1e-4
    root = np.sign(ratio) * np.sqrt(freedom * (ratio - np.log1p(ratio)))
    deviate = root + np.log(ratio * np.sqrt(freedom / 2) / root) / root
    return np.array([erfc(one) / 2 for one in (deviate / sqrt(2)).tolist()])


def _tests(tables: Sequence[Crosstab], sizes: NDArray[np.intp]) -> Array:
    """By table and cause. The causes have `sizes` states in each table."""
    tests = np.zeros((len(tables), len(sizes), len(Dependence._fields)))
    tests[..., FREEDOM] = 1
    if filled := [at for at, one in enumerate(tables) if len(one.opens)]:
        tests[filled, :, :P] = _statistics([tables[at] for at in filled], sizes)
    flat = tests.reshape(-1, len(Dependence._fields))
    flat[:, P] = np.where(
        flat[:, G] > 1e-6, _chi_squared_tail(flat[:, G] - flat[:, CHANCE], flat[:, FREEDOM]), 1
    )
    return tests


def _statistics(tables: Sequence[Crosstab], sizes: NDArray[np.intp]) -> Array:
    counts = np.concatenate([one.counts for one in tables], axis=1, dtype=np.float64)
    opens_stratum = np.concatenate([one.opens for one in tables])
    tops, lefts = np.cumsum(sizes) - sizes, np.flatnonzero(opens_stratum)
    table_of = np.repeat(np.arange(len(tables)), [len(one.opens) for one in tables])
    firsts = np.searchsorted(table_of[lefts], np.arange(len(tables)))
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
    test, shape = cause * len(tables) + table_of[column], (len(sizes), len(tables))

    def by_test(cells: Array) -> Array:
        return summed(test, cells, prod(shape)).reshape(shape)

    g = 2 * by_test(observed * (np.log(np.maximum(observed, 1)) - log_expected))
    chance = 2 * by_test(expected * (_mean_log(a, b, n) - log_expected))
    # A cell that is seldom filled adds far more to the variance than to the mean: about twice `rare`.
    rare = 2 * by_test(expected * np.minimum(log_expected + 1, 0) ** 2)
    full, rows, strata = (
        np.add.reduceat(one, firsts, axis=1, dtype=np.float64) for one in (freedoms, totals, totals > 0)
    )
    freedom = np.maximum(np.minimum(full, 2 + chance + rare), np.maximum(chance, 1))
    return np.array([g, chance, freedom, rows, rows - strata]).T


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
    table: Array = np.interp(np.arange(_STEPS + 1) / _STEPS, [0, *1 / (1 + means)], [0.5, *lowering])
    return table
