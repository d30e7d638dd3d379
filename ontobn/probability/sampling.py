"""Drawing synthetic cases from a network."""

import numpy as np

from ontobn.probability.from_structure import parents_first
from ontobn.probability.inference import Codes, Engine


def sampled(engine: Engine, count: int, *, seed: int = 0) -> Codes:
    """Each variable is drawn after its parents, by bisecting its rows' running sums."""
    rng = np.random.default_rng(seed)
    codes = np.zeros((len(engine.sizes), count), code_type(max(engine.sizes, default=1)))
    for name in parents_first({one.id: one.parents for one in engine.network.variables}):
        variable = engine.index[name]
        table = engine.tables[variable]
        size = table.shape[-1]
        start = np.zeros(count, np.intp)
        for parent in engine.families[variable][:-1]:
            start = start * engine.sizes[parent] + codes[parent]
        start *= size
        running = table.cumsum(axis=-1).ravel()
        draws = rng.random(count) * running[start + size - 1]
        place = start.copy()
        while size > 1:
            half = size // 2
            place += half * (running[place + half - 1] <= draws)
            size -= half
        codes[variable] = place - start
    return codes


def code_type(states: int) -> type[np.signedinteger]:
    return np.int8 if states <= 127 else np.int16 if states <= 32767 else np.int32
