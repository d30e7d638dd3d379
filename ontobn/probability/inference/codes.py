"""Cases as the numbers of their states."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.signedinteger[Any]]
"""One row for each variable and one column for each case: the number of a state, or below zero for a blank."""

BLANK, UNSEEN = -1, -2
"""A value that is none of the states is no evidence either."""


def observed(codes: Codes) -> tuple[NDArray[np.intp], frozenset[int], frozenset[int]]:
    """How many cases observe each variable; those that all of them observe, and those that only some do."""
    seen = np.count_nonzero(codes >= 0, axis=1)
    fixed = frozenset(np.flatnonzero(seen == codes.shape[1]).tolist())
    return seen, fixed, frozenset(np.flatnonzero(seen).tolist()) - fixed


def distinct(codes: Codes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first of each set of equal cases, and for each case the number of its set."""
    rows = np.ascontiguousarray(np.vstack([np.maximum(codes, -1), np.zeros(codes.shape[1], codes.dtype)]).T)
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, first, copies = np.unique(keys, return_index=True, return_inverse=True)
    return first, copies


def without(codes: Codes, variable: int, cases: NDArray[np.intp]) -> Codes:
    """Some cases, with one variable made blank."""
    rest = codes[:, cases]
    rest[variable] = BLANK
    return rest
