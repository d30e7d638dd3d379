"""The rivals of a network that predicts: logistic regression and boosted trees, on the numbers and not their bins."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.runtime import stage

Outcomes = NDArray[np.intp]
_FEWEST = 5
"""A state with fewer cases to learn from gets its plain share, since each rival holds some out."""
_MOST_CASES, _RARE = 50_000, 30
_PENALTIES = np.geomspace(1e-3, 10, 9)


class Features(NamedTuple):
    """(cases, features), with NaN for a blank; and each case's state of the target, or a negative code."""

    values: Array
    outcomes: Outcomes


def rival_forecasts(learnt: Features, new: Array, states: int, seed: int) -> dict[str, Array]:
    """For each rival, (cases, states). There is none if fewer than two states have cases enough."""
    known = learnt.outcomes >= 0
    learnt = Features(learnt.values[known], learnt.outcomes[known])
    shares = np.bincount(learnt.outcomes, minlength=states) / max(len(learnt.outcomes), 1)
    rows = np.random.default_rng(seed).permutation(len(learnt.outcomes))[:_MOST_CASES]
    usual = np.flatnonzero(np.bincount(learnt.outcomes[rows]) >= _FEWEST)
    rows = rows[np.isin(learnt.outcomes[rows], usual)]
    values = learnt.values[rows]
    useful = ~np.isnan(values).all(axis=0)
    if len(usual) < 2 or not useful.any() or not len(new):
        return {}
    found = {}
    for name, rival in _RIVALS.items():
        found[name] = np.tile(shares, (len(new), 1))
        with stage(name, within="Rivals"):
            chances = rival(values[:, useful], learnt.outcomes[rows], new[:, useful], seed)
        found[name][:, usual] = chances * shares[usual].sum()
    return found


def _logistic_regression(values: Array, outcomes: Outcomes, new: Array, seed: int) -> Any:
    """A ridge, whose penalty is cross-validated. Outliers are drawn in, and a blank is the median with a mark."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.preprocessing import StandardScaler

    low, middle, high = np.nanquantile(values, [0.01, 0.5, 0.99], axis=0)
    is_mark = (np.isin(values, (0, 1)) | np.isnan(values)).all(axis=0)
    low[is_mark], high[is_mark] = 0, 1
    gaps = np.isnan(values).any(axis=0)

    def filled(some: Array) -> Array:
        return np.hstack([np.where(np.isnan(some), middle, some.clip(low, high)), np.isnan(some[:, gaps])])

    scaler = StandardScaler().fit(filled(values))
    search = GridSearchCV(LogisticRegression(max_iter=2000), {"C": _PENALTIES}, scoring="neg_log_loss", cv=3)
    return search.fit(scaler.transform(filled(values)), outcomes).predict_proba(scaler.transform(filled(new)))


def _boosted_trees(values: Array, outcomes: Outcomes, new: Array, seed: int) -> Any:
    """The mean of three models, each of which stops adding trees by a fifth of the cases that it holds out."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    # The cases that a model keeps may have no value of a rare feature, which scikit-learn cannot bin.
    lowest = np.where((~np.isnan(values)).sum(axis=0) < _RARE, np.nanmin(values, axis=0) - 1, np.nan)
    values, new = (np.where(np.isnan(some), lowest, some) for some in (values, new))
    settings = {"learning_rate": 0.05, "max_depth": 4, "max_features": 0.3, "max_bins": 63, "max_iter": 1000}
    settings["min_samples_leaf"] = min(20, 1 + len(outcomes) // 20)
    stopping = {"early_stopping": True, "validation_fraction": 0.2, "n_iter_no_change": 20, "tol": 1e-4}
    models = (
        HistGradientBoostingClassifier(**settings, **stopping, random_state=(seed + more) % 2**32)
        for more in range(3)
    )
    return np.mean([model.fit(values, outcomes).predict_proba(new) for model in models], axis=0)


_RIVALS: Mapping[str, Callable[[Array, Outcomes, Array, int], Array]] = {
    "logistic regression": _logistic_regression,
    "boosted trees": _boosted_trees,
}
