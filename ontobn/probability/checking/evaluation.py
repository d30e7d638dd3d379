"""How well a plan check finds errors, and how well a model predicts a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.catches import Catches
from ontobn.probability.checking.measures import (
    Ranking,
    Roc,
    accuracy_by_threshold,
    auc,
    auc_interval,
    bootstrap,
    brier_scores,
    roc,
)
from ontobn.probability.inference.contraction import Array

THRESHOLDS = np.arange(21) / 20
_RESAMPLES = 500


class Trials(NamedTuple):
    """Cells or plans: how suspect each is to the model and to plain frequency, and the row that it came from."""

    suspicion: Array
    baseline: Array
    flagged: NDArray[np.bool_]
    wrong: NDArray[np.bool_]
    rows: NDArray[np.signedinteger]

    def where(self, kept: NDArray[np.bool_]) -> "Trials":
        return self if kept.all() else Trials._make(part[kept] for part in self)


class Detection(NamedTuple):
    """`flagged`, `sensitivity`, `false_alarms` and `predictive_value` are shares, at `flag`'s own thresholds."""

    checked: int
    errors: int
    auc: float
    auc_interval: tuple[float, float]
    baseline_auc: float
    flagged: float
    sensitivity: float
    false_alarms: float
    predictive_value: float
    roc: Roc
    baseline_roc: Roc


class StateScore(NamedTuple):
    """One state against all others. `accuracy` holds a share for each of the `THRESHOLDS`."""

    cases: int
    auc: float
    auc_interval: tuple[float, float]
    accuracy: list[float]
    roc: Roc


class Prediction(NamedTuple):
    """`accuracy` is that of the likeliest state. The baseline is the model's prior, with no evidence."""

    cases: int
    brier: float
    brier_interval: tuple[float, float]
    baseline_brier: float
    accuracy: float
    baseline_accuracy: float
    states: Mapping[str, StateScore]


@dataclass(frozen=True)
class Metrics:
    """`cells` and `plans` hold "all", and each kind and severity of error. `method` says what was done, in words."""

    method: tuple[str, ...]
    cells: Mapping[str, Detection]
    plans: Mapping[str, Detection]
    targets: Mapping[str, Prediction]
    notes: tuple[str, ...]
    caught: Catches | None = field(default=None, kw_only=True)
    """With one error in each plan: the share of each kind that the check and its rivals catch."""


def detection(trials: Trials, seed: int) -> Detection:
    suspicion, baseline, flagged, wrong, rows = trials
    own, plain = Ranking.of(suspicion, wrong), Ranking.of(baseline, wrong)
    return Detection(
        len(wrong),
        int(wrong.sum()),
        own.auc,
        auc_interval(suspicion, wrong, rows, resamples=_RESAMPLES, seed=seed),
        plain.auc,
        _share(flagged),
        _share(flagged[wrong]),
        _share(flagged[~wrong]),
        _share(wrong[flagged]),
        own.roc,
        plain.roc,
    )


def prediction(
    states: Sequence[str], spread: Array, prior: Array, outcomes: NDArray[np.intp], seed: int
) -> Prediction:
    """`spread` is (cases, states). An outcome below zero is none of the states, and so was given no chance."""
    count, rows = len(outcomes), np.arange(len(outcomes))
    outcomes = np.where(outcomes < 0, len(states), outcomes)
    losses, prior_losses = (
        brier_scores(np.column_stack([side, np.zeros(count)]), outcomes)
        for side in (spread, np.broadcast_to(prior, spread.shape))
    )
    scores = {}
    for place in np.unique(outcomes[outcomes < len(states)]).tolist():
        chances, truth = spread[:, place].round(12), outcomes == place
        scores[states[place]] = StateScore(
            int(truth.sum()),
            auc(chances, truth),
            auc_interval(chances, truth, rows, resamples=_RESAMPLES, seed=seed),
            accuracy_by_threshold(chances, truth, THRESHOLDS).tolist(),
            roc(chances, truth),
        )
    return Prediction(
        count,
        float(losses.mean()),
        bootstrap(
            lambda weights: float(np.average(losses, weights=weights)), rows, resamples=_RESAMPLES, seed=seed
        ),
        float(prior_losses.mean()),
        _share(spread.argmax(axis=1) == outcomes),
        _share(prior.argmax(axis=-1) == outcomes),
        scores,
    )


def _share(marks: NDArray[np.bool_]) -> float:
    return float(marks.mean()) if len(marks) else np.nan
