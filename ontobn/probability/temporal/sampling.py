"""Drawing a synthetic cohort."""

import numpy as np

from ontobn.probability.inference.codes import Codes
from ontobn.probability.sampling import code_type, draw, in_drawing_order
from ontobn.probability.temporal.process import Process


def sampled_cohort(process: Process, patients: int, slices: int, *, seed: int = 0) -> Codes:
    """Each patient's slices in turn, laid end to end."""
    rng = np.random.default_rng(seed)
    kind = code_type(max(process.sizes))
    pair = np.zeros((len(process.sizes), patients), kind)
    codes: Codes = np.zeros((len(process.names), patients, slices), kind)
    order = in_drawing_order(process)
    for slice_ in range(slices):
        own = process.new if slice_ else process.old
        for variable in filter(set(own).__contains__, order):
            draw(process, variable, pair, rng)
        pair[process.old] = codes[:, :, slice_] = pair[own]
    return codes.reshape(len(codes), -1)
