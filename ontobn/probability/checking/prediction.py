"""How well a model predicts some targets in a table of held-out cases."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import OntobnError
from ontobn.probability.checking.evaluation import Prediction, prediction
from ontobn.probability.data.cases import Cases
from ontobn.probability.inference.codes import BLANK
from ontobn.probability.inference.contraction import Array
from ontobn.probability.limits import check_result
from ontobn.probability.model import BayesianNetwork
from ontobn.reasoning.wording import counted, listed


class Forecast(NamedTuple):
    """For one target: its `states`, and the `spread` (cases, states), `prior` and `outcomes` as for `prediction`."""

    states: Sequence[str]
    spread: Array
    prior: Array
    outcomes: NDArray[np.intp]


def forecasts(
    model: BayesianNetwork, cases: Cases, targets: Sequence[str], given: Sequence[str]
) -> tuple[dict[str, Forecast], list[str]]:
    """Those of each target, from the variables `given` or else from all others; and notes."""
    engine = model.engine
    if lacking := [name for name in (*targets, *given) if name not in cases.columns]:
        raise OntobnError(f"There is no column for {listed(lacking)} in {cases.table.title}.")
    if both := [name for name in targets if name in given]:
        raise OntobnError(f"{both[0]} cannot be both a target and given.")
    places = [engine.index[name] for name in targets]
    check_result(cases.table.rows * sum(engine.sizes[place] for place in places))
    evidence = cases.codes.copy()
    evidence[
        [at for name, at in engine.index.items() if name in targets or (given and name not in given)]
    ] = BLANK
    found = engine.posteriors(evidence, places)
    priors = engine.posteriors(np.full((len(evidence), 1), BLANK), places).marginals
    possible = np.isfinite(found.log_likelihood)
    notes, scores = [*cases.notes, *cases.doubt_notes()], {}
    if not possible.all():
        notes.append(f"Left out as impossible under the model: {counted(int((~possible).sum()), 'case')}.")
    for name, place, spread, prior in zip(targets, places, found.marginals, priors, strict=True):
        kept = possible & (cases.codes[place] != BLANK)
        outcomes = cases.codes[place, kept].astype(np.intp)
        if strangers := int((outcomes < 0).sum()):
            notes.append(
                f"In {counted(strangers, 'case')}, {name} has none of its states, which counts as a miss."
            )
        scores[name] = Forecast(model.by_id[name].states, spread.T[kept], prior[:, 0], outcomes)
    return scores, notes


def prediction_scores(folds: Sequence[Mapping[str, Forecast]], seed: int) -> dict[str, Prediction]:
    """The scores of each target in all folds together."""
    return {name: _scored(name, [fold[name] for fold in folds], seed) for name in folds[0]}


def _scored(name: str, folds: Sequence[Forecast], seed: int) -> Prediction:
    """A state that one fold's model lacks has no chance there."""
    states = list(dict.fromkeys(state for fold in folds for state in fold.states))
    spreads, priors, outcomes = [], [], []
    for fold in folds:
        places = np.array([states.index(state) for state in fold.states])
        spread, prior = np.zeros((2, len(fold.outcomes), len(states)))
        spread[:, places], prior[:, places] = fold.spread, fold.prior
        spreads.append(spread)
        priors.append(prior)
        outcomes.append(np.where(fold.outcomes < 0, -1, places[np.maximum(fold.outcomes, 0)]))
    if not sum(map(len, outcomes)):
        raise OntobnError(f"No case that the model holds possible has a value for {name}.")
    return prediction(states, np.vstack(spreads), np.vstack(priors), np.concatenate(outcomes), seed)
