"""How well a plan check finds errors, and how well a model predicts a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.values import key
from ontobn.probability.checking.catches import Catches
from ontobn.probability.checking.measures import (
    Ranking,
    Roc,
    accuracy_by_threshold,
    auc,
    auc_gain,
    auc_interval,
    bootstrap,
    brier_scores,
    roc,
)
from ontobn.probability.checking.reliability import Reliability, reliability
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
    calibration: Reliability


class RiskScore(NamedTuple):
    """That of a rival, or of the network at one slice. All but `brier` are about the prediction's own `state`.

    `auc_gain_interval` is that of the network's AUC less a rival's.
    """

    cases: int
    brier: float
    auc: float
    auc_interval: tuple[float, float]
    calibration: Reliability
    roc: Roc
    auc_gain_interval: tuple[float, float] | None = None


class Prediction(NamedTuple):
    """`accuracy` is that of the likeliest state. The baseline is the model's prior, with no evidence.

    `state` is the one whose risk is shown. Over time, each patient's last slice is scored, and `slices` has the
    scores at the first few, counted from 1.
    """

    cases: int
    brier: float
    brier_interval: tuple[float, float]
    baseline_brier: float
    accuracy: float
    baseline_accuracy: float
    states: Mapping[str, StateScore]
    state: str | None = None
    rivals: Mapping[str, RiskScore] = MappingProxyType({})
    slices: Mapping[int, RiskScore] = MappingProxyType({})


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
            reliability(chances, truth),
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
        states[state_of_interest(states, outcomes[outcomes < len(states)])] if scores else None,
    )


def state_of_interest(states: Sequence[str], outcomes: NDArray[np.integer]) -> int:
    """Of two states, "yes" or the like; or else the rarest outcome."""
    keys = list(map(key, states))
    if len(keys) == 2 and (plain := {"yes", "true", "present", "positive", "1"}.intersection(keys)):
        return keys.index(min(plain))
    found, counts = np.unique(outcomes, return_counts=True)
    return int(found[counts.argmin()])


def risk_score(
    spread: Array, outcomes: NDArray[np.intp], state: int, seed: int, *, against: Array | None = None
) -> RiskScore:
    """As for `prediction`. `against` is the network's spread, if this one is a rival's."""
    chances, truth = spread[:, state].round(12), outcomes == state
    padded = np.column_stack([spread, np.zeros(len(spread))])
    return RiskScore(
        len(truth),
        float(brier_scores(padded, np.where(outcomes < 0, spread.shape[1], outcomes)).mean()),
        auc(chances, truth),
        auc_interval(chances, truth, np.arange(len(truth)), resamples=_RESAMPLES, seed=seed),
        reliability(chances, truth),
        roc(chances, truth),
        None
        if against is None
        else auc_gain(against[:, state].round(12), chances, truth, resamples=_RESAMPLES, seed=seed),
    )


def _share(marks: NDArray[np.bool_]) -> float:
    return float(marks.mean()) if len(marks) else np.nan
