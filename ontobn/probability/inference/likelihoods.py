"""Likelihood evidence, as Pearl's virtual findings.

A weight for each state of a variable is the same as an observed child of it, whose table holds those weights.
So every question that takes findings takes weights too.
"""

from copy import copy

import numpy as np

from ontobn.probability.data.evidence import Observations
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.engine import Engine


def with_likelihoods(engine: Engine, observed: Observations) -> tuple[Engine, Codes]:
    """The engine and the case, with a virtual finding for each of the weights, in order, after the real variables."""
    if not observed.weights:
        return engine, observed.codes
    widened = copy(
        engine.with_children(tuple(observed.weights))
    )  # The plans are shared, the weights are not.
    virtual = [np.column_stack([weights, 1 - weights]) for weights in observed.weights.values()]
    widened.set_tables([*engine.tables, *virtual])
    return widened, np.vstack([observed.codes, np.zeros((len(virtual), 1), observed.codes.dtype)])
