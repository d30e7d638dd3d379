"""Likelihoods that are kept from one batch of a long table to the next, since most of its cases recur."""

import math

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.engine import Engine

_MOST_CASES = 2_000_000


class Remembered:
    """For one engine. It has only states and no ids, and it stops growing when it is full."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._keys, self._found = np.array([np.iinfo(np.int64).max]), np.zeros(1)

    def log_likelihood(self, codes: Codes) -> Array:
        sizes = [size + 1 for size in self._engine.sizes]
        if math.prod(sizes) >= 1 << 62:  # Cases of so many variables seldom recur.
            return self._engine.posteriors(codes).log_likelihood
        keys: NDArray[np.int64] = np.zeros(codes.shape[1], np.int64)
        for own, size in zip(codes, sizes, strict=True):
            keys = keys * size + np.maximum(own, BLANK) + 1
        keys, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
        places = np.searchsorted(self._keys, keys)
        found = self._found[places]
        if len(new := np.flatnonzero(self._keys[places] != keys)):
            found[new] = self._engine.posteriors(codes[:, firsts[new]]).log_likelihood
            if len(self._keys) < _MOST_CASES:
                self._keys = np.insert(self._keys, places[new], keys[new])
                self._found = np.insert(self._found, places[new], found[new])
        return found[copies]
