"""Models side by side on one cohort (Charitos and others, section 4). Every resample draws whole patients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.evaluation import THRESHOLDS
from ontobn.probability.checking.measures import (
    accuracy_by_threshold,
    auc,
    auc_interval,
    bootstrap,
    brier_scores,
    roc,
)
from ontobn.probability.checking.reliability import Reliability, reliability
from ontobn.probability.inference.contraction import Array

FALSE_POSITIVE_RATES = np.arange(101) / 100
_CURVES_AVERAGED = 200
_SLICES_TRACED = 30

Places = NDArray[np.intp]


class Truth(NamedTuple):
    """For each slice, in order: its patient, its true state (below 0 if unknown), and whether it is scored.

    `positive` is the state that curves set against the rest.
    """

    patients: Places
    outcomes: Places
    scored: NDArray[np.bool_]
    positive: int


class Estimated(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Performance(NamedTuple):
    """One model's results.

    `accuracy` has a share for each of the `THRESHOLDS`, and `roc` the mean true-positive rate at each of the
    `FALSE_POSITIVE_RATES`. `courses` has the mean probability 0, 1, ... slices before the last scored one, of the
    patients who are then positive, and of the others.
    """

    brier: Estimated
    auc: Estimated
    by_patient: list[float]
    accuracy: list[float]
    roc: list[Estimated]
    courses: tuple[list[float], list[float]]
    calibration: Reliability


@dataclass(frozen=True, repr=False)
class Benchmark:
    """`difference` is the first model's Brier score less the second's. `positives` counts the slices in `state`."""

    target: str
    state: str
    every_slice: bool
    patients: list[str]
    slices: int
    positives: int
    models: Mapping[str, Performance]
    difference: Estimated | None
    notes: tuple[str, ...]


def performance(probabilities: Array, truth: Truth, seed: int) -> Performance:
    """`probabilities` is (slices, states). Each patient counts once in the Brier score, however long the stay."""
    outcomes, scored = truth.outcomes[truth.scored], probabilities[truth.scored]
    patients = np.unique(truth.patients[truth.scored], return_inverse=True)[1]
    losses = np.bincount(patients, brier_scores(scored, outcomes)) / np.bincount(patients)
    chances, positive = scored[:, truth.positive], outcomes == truth.positive
    return Performance(
        estimated_mean(losses, seed),
        Estimated(auc(chances, positive), *auc_interval(chances, positive, patients, seed=seed)),
        losses.tolist(),
        accuracy_by_threshold(chances, positive, THRESHOLDS).tolist(),
        _averaged_roc(chances, positive, patients, seed),
        _courses(probabilities[:, truth.positive], truth),
        reliability(chances, positive, patients),
    )


def estimated_mean(values: Array, seed: int) -> Estimated:
    """The mean of one value for each patient."""
    interval = bootstrap(
        lambda weights: float(weights @ values) / len(values), np.arange(len(values)), seed=seed
    )
    return Estimated(float(values.mean()), *interval)


def _averaged_roc(
    chances: Array, positive: NDArray[np.bool_], patients: Places, seed: int
) -> list[Estimated]:
    """The curves of resamples, averaged vertically. Empty unless both classes occur."""
    rng, count = np.random.default_rng(seed), int(patients.max()) + 1
    curves = []
    for _ in range(_CURVES_AVERAGED):
        drawn = np.bincount(rng.integers(count, size=count), minlength=count)[patients]
        truth = positive.repeat(drawn)
        if truth.any() and not truth.all():
            false, true, _ = roc(chances.repeat(drawn), truth)
            curves.append(np.interp(FALSE_POSITIVE_RATES, false, true))
    if not curves:
        return []
    figures = np.vstack([np.mean(curves, axis=0), np.quantile(curves, [0.025, 0.975], axis=0)])
    return list(map(Estimated._make, figures.T.tolist()))


def _courses(chances: Array, truth: Truth) -> tuple[list[float], list[float]]:
    lasts = np.full(truth.patients.max() + 1, -1)
    np.maximum.at(lasts, truth.patients[truth.scored], np.flatnonzero(truth.scored))
    ends = lasts[truth.patients]
    before = ends - np.arange(len(ends))
    kept = (before >= 0) & (before < _SLICES_TRACED) & ~np.isnan(chances)
    ill = truth.outcomes[ends] == truth.positive

    def means(group: NDArray[np.bool_]) -> list[float]:
        with np.errstate(invalid="ignore"):
            found: list[float] = (
                np.bincount(before[group], chances[group]) / np.bincount(before[group])
            ).tolist()
        return found

    return means(kept & ill), means(kept & ~ill)
