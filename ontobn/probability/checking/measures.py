"""How well scores and probabilities agree with what was true. A higher score speaks for a positive case."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import summed

Places = NDArray[np.intp]

_LEVEL = 0.95
_WORTH_HASHING = 1 << 20
_MOST_PAIRED = 4096
"""Up to so many groups, a table of all their pairs fits in memory."""


class Roc(NamedTuple):
    """From (0, 0) to (1, 1). At each point, the cases that score at least its threshold are called positive."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array


class Ranking(NamedTuple):
    """The distinct scores in rising order, and how many negative and positive cases have each."""

    levels: Array
    negative: Array
    positive: Array

    @classmethod
    def of(cls, scores: ArrayLike, truth: ArrayLike) -> "Ranking":
        values, marks = np.asarray(scores, np.float64), np.asarray(truth, bool)
        levels, counts = np.unique(values, return_counts=True)
        positive = summed(np.searchsorted(levels, values[marks]), None, len(levels))
        return cls(levels, counts - positive, positive)

    @property
    def roc(self) -> Roc:
        false, true = (np.append(0, side[::-1].cumsum()) for side in (self.negative, self.positive))
        with np.errstate(invalid="ignore"):
            return Roc(false / false[-1], true / true[-1], np.append(np.inf, self.levels[::-1]))

    @property
    def auc(self) -> float:
        return _area(self.negative, self.positive)


def roc(scores: ArrayLike, truth: ArrayLike) -> Roc:
    """One point for each distinct score, so that ties make a slope. A rate is NaN if its class is empty."""
    return Ranking.of(scores, truth).roc


def auc(scores: ArrayLike, truth: ArrayLike) -> float:
    """The chance that a positive case outscores a negative one, a tie counting half. NaN without both.

    >>> auc([0.1, 0.4, 0.4, 0.8], [False, False, True, True])
    0.875
    """
    return Ranking.of(scores, truth).auc


def auc_interval(
    scores: ArrayLike, truth: ArrayLike, groups: ArrayLike, *, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The `bootstrap` of the AUC.

    The cases are ranked once. With many in each group, the pairs that a positive case wins are also counted once, for
    each two groups, and a resample only weights these counts. They are whole numbers, so both ways agree exactly.
    """
    values, marks = np.asarray(scores, np.float64), np.asarray(truth, bool)
    places, count = _numbered(groups)
    levels = np.unique(values[marks])
    ranks = _ranks(values, levels)
    draws = _draws(count, resamples, seed)
    if 0 < count <= _MOST_PAIRED and count * (count + np.count_nonzero(marks)) < resamples * len(values):
        weights = np.array(list(draws))
        wins = ((weights @ _doubled_wins(ranks, marks, places, count)) * weights).sum(axis=1) / 2
        positive = summed(places[marks], None, count)
        with np.errstate(invalid="ignore"):
            return _percentiles(wins / (weights @ positive * (weights @ (summed(places, None) - positive))))
    size = 2 * len(levels) + 1
    cells = ranks + size * marks
    return _percentiles([_area(*summed(cells, drawn[places], 2 * size).reshape(2, size)) for drawn in draws])


def auc_gain(
    scores: Array, rivals: Array, truth: NDArray[np.bool_], *, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The `bootstrap` of one AUC less another, on the same cases."""
    size = len(truth)
    cells = [np.unique(one, return_inverse=True)[1] + size * truth for one in (scores, rivals)]

    def gain(weights: Array) -> float:
        own, other = (_area(*summed(one, weights, 2 * size).reshape(2, size)) for one in cells)
        return own - other

    return bootstrap(gain, np.arange(size), resamples=resamples, seed=seed)


def _ranks(values: Array, levels: Array) -> Places:
    """Odd at one of the levels, and even between two, where all scores rank alike."""
    places: Places | slice = slice(None)
    if len(values) > _WORTH_HASHING:  # The cells of a table have few different scores.
        import pandas as pd

        places, values = pd.factorize(values, use_na_sentinel=False)
    return (np.searchsorted(levels, values) + np.searchsorted(levels, values, "right"))[places]


def _doubled_wins(ranks: Places, marks: NDArray[np.bool_], places: Places, count: int) -> Array:
    """For the positive cases of one group and the negative ones of another: 2 for each win, and 1 for each tie."""
    top, most = int(ranks.max()), int(np.bincount(places).max())
    kind: type[np.signedinteger] = np.int32 if max((top + 2) * count, 2 * most * most) < 1 << 31 else np.int64
    keys = ranks.astype(kind)
    keys *= count
    keys += places
    negative, positive = keys[~marks], np.sort(keys[marks])
    negative.sort()
    tied = np.arange(1, top + 1, 2)
    ends = np.searchsorted(negative, np.arange(top + 2, dtype=kind) * count).tolist()
    winners = np.split(positive % count, np.searchsorted(positive, tied[1:] * count))
    losers = (negative % count).astype(np.intp)
    wins, beaten = np.zeros((count, count), kind), np.zeros(count, kind)
    rows, start, once = list(wins), 0, kind(1)
    for rank, groups in zip(tied.tolist(), winners, strict=False):
        # A negative case counts once on reaching its rank, and once on passing it.
        np.add.at(beaten, losers[start : ends[rank]], once)
        np.add.at(beaten, losers[ends[rank - 1] : ends[rank + 1]], once)
        start = ends[rank]
        for group in groups.tolist():
            rows[group] += beaten
    return wins.astype(np.float64)


def _area(negative: Array, positive: Array) -> float:
    """From the weight of each class at each rank."""
    pairs = negative.sum() * positive.sum()
    return float((positive * (negative.cumsum() - negative / 2)).sum() / pairs) if pairs else np.nan


def bootstrap(
    statistic: Callable[[Array], float],
    groups: ArrayLike,
    *,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[float, float]:
    """A 95% percentile interval, drawing whole groups, since the cases of one plan or patient are not independent.

    `statistic` gets the number of times that each case was drawn; a resample for which it is NaN is left out.
    To compare two models on the same cases, let it return their difference.

    >>> losses = np.array([0.0, 0.0, 1.0, 1.0])
    >>> bootstrap(lambda weights: np.average(losses, weights=weights), ["a", "a", "b", "b"])
    (0.0, 1.0)
    """
    places, count = _numbered(groups)
    return _percentiles([statistic(drawn[places]) for drawn in _draws(count, resamples, seed)])


def _numbered(groups: ArrayLike) -> tuple[Places, int]:
    """Each case's group by its place among the sorted groups, and how many there are."""
    names = np.asarray(groups)
    if names.dtype.kind == "i" and len(names) and 0 <= names.min() <= names.max() < len(names):
        numbers = (np.bincount(names) > 0).cumsum()  # Sorting millions of row numbers takes far longer.
        return (numbers - 1)[names], int(numbers[-1])
    distinct, places = np.unique(names, return_inverse=True)
    return places, len(distinct)


def _draws(count: int, resamples: int, seed: int) -> Iterator[Array]:
    """How often each resample draws each group."""
    rng = np.random.default_rng(seed)
    return (summed(rng.integers(count, size=count), None, count) for _ in range(resamples if count else 0))


def _percentiles(found: ArrayLike) -> tuple[float, float]:
    if np.isnan(found).all():
        return np.nan, np.nan
    low, high = np.nanquantile(np.asarray(found, np.float64), [(1 - _LEVEL) / 2, (1 + _LEVEL) / 2])
    return float(low), float(high)


def brier_scores(probabilities: ArrayLike, outcomes: ArrayLike) -> Array:
    """Each case's squared error over all states, from 0 to 2; their mean is the Brier score.

    `probabilities` is (cases, states), and `outcomes` holds the number of each case's true state.

    >>> brier_scores([[1, 0], [0.5, 0.5], [1, 0]], [0, 0, 1]).tolist()
    [0.0, 0.5, 2.0]
    """
    errors = np.array(probabilities, np.float64)
    errors[np.arange(len(errors)), np.asarray(outcomes, np.intp)] -= 1
    scores: Array = (errors**2).sum(axis=1)
    return scores


def accuracy_by_threshold(scores: ArrayLike, truth: ArrayLike, thresholds: ArrayLike) -> Array:
    """The share of cases called rightly, if those that score at least a threshold are called positive.

    >>> accuracy_by_threshold([0.2, 0.6, 0.7, 0.9], [False, False, True, True], [0, 0.5, 0.7]).tolist()
    [0.5, 0.75, 1.0]
    """
    values = np.asarray(scores, np.float64)
    positive: NDArray[np.bool_] = np.asarray(truth, bool)
    missed, cleared = (
        np.searchsorted(np.sort(values[side]), np.asarray(thresholds, np.float64))
        for side in (positive, ~positive)
    )
    shares: Array = (positive.sum() - missed + cleared) / len(values)
    return shares
