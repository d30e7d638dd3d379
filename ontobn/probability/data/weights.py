"""Likelihood evidence as it is given: a weight for each state of a variable."""

from collections.abc import Callable, Mapping
from math import inf
from numbers import Real

import numpy as np

from ontobn.errors import OntobnError
from ontobn.probability.inference.contraction import Array
from ontobn.probability.network import Variable
from ontobn.reasoning.wording import listed

MAX_RATIO = 1e30


def weights_of(variable: Variable, given: Mapping[object, object], code_of: Callable[[object], int]) -> Array:
    """In the order of the states, and scaled so that the largest is 1. `code_of` finds a state by its name."""
    name, states = variable.id, variable.states
    weights = np.full(len(states), np.nan)
    for state, weight in given.items():
        code = code_of(state)
        if not np.isnan(weights[code]):
            raise OntobnError(f"{name}={states[code]} has two weights. Give each state one.")
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= float(weight) < inf:
            raise OntobnError(
                f"The weight of {name}={states[code]} must be a number from 0 up, not {weight!r}."
            )
        weights[code] = weight
    if lacking := [state for state, weight in zip(states, weights, strict=True) if np.isnan(weight)]:
        raise OntobnError(
            f"{name} has no weight for {listed(lacking, 20)}. Give each state one; 0 rules a state out."
        )
    if not weights.any():
        raise OntobnError(f"The weights of {name} are all 0, which rules out every state. Raise one.")
    if weights[weights > 0].min() < weights.max() / MAX_RATIO:
        raise OntobnError(
            f"The weights of {name} differ more than {MAX_RATIO:g} times. Give 0 to rule a state out."
        )
    scaled: Array = weights / weights.max()
    return scaled
