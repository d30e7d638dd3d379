"""The shapes that a finding's effect on the target may take, before any outcome is seen.

An effect is a sum of basis functions, whose coefficients have equal normal priors. Across ordered bins these are the
leading eigenvectors of a kernel, so that neighbouring bins share their cases, and a U is as likely as a slope.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.sparse import csr_array, hstack, kron
from scipy.special import ndtri

from ontobn.cells.numbers import numbers
from ontobn.cells.values import key
from ontobn.probability.data.intervals import intervals
from ontobn.probability.inference.contraction import Array

_FEWEST_SMOOTHED = 5
_LINEAR, _CURVED, _REACH = 0.3, 3.0, 1.5
"""The kernel over normal scores: the variances of a line and of a curve, and the curve's length scale."""
_NEGLIGIBLE = 0.01
_OWN, _OWN_OF_A_BIN, _INTERACTION = 1.5, 0.2, 0.3
"""The standard deviations of a state's effect, of a bin's departure from the curve, and of an interaction."""


def state_basis(states: Sequence[str], counts: Array) -> csr_array:
    """(states, functions). A state that is no number, such as "not measured", stands apart from the curve."""
    exact = numbers(list(map(key, states)), "states", decimal=".")
    sizes = np.array(
        [span.low if span else number for span, number in zip(intervals(states), exact, strict=True)]
    )
    ordered = np.argsort(sizes, kind="stable")[: np.count_nonzero(~np.isnan(sizes))]
    own = np.full(len(states), _OWN)
    curves = np.zeros((len(states), 0))
    if len(ordered) >= _FEWEST_SMOOTHED:
        own[ordered] = _OWN_OF_A_BIN
        found = _curves((counts[ordered] + 0.5) / (counts[ordered] + 0.5).sum())
        curves = np.zeros((len(states), found.shape[1]))
        curves[ordered] = found
    places = np.arange(len(states))
    return hstack([csr_array(curves), csr_array((own, (places, places)))], format="csr")


def _curves(shares: Array) -> Array:
    scores = ndtri(shares.cumsum() - shares / 2)
    kernel = _LINEAR * np.outer(scores, scores) + _CURVED * np.exp(
        -(((scores[:, None] - scores) / _REACH) ** 2) / 2
    )
    kernel -= shares @ kernel
    kernel -= (kernel @ shares)[:, None]
    variances, shapes = np.linalg.eigh(kernel)
    kept = variances > _NEGLIGIBLE * variances[-1]
    curves: Array = shapes[:, kept] * np.sqrt(variances[kept])
    return curves


def is_curved(basis: csr_array) -> bool:
    """Whether a `state_basis` is that of a measurement."""
    return bool(basis.shape[1] > basis.shape[0])


def table_basis(axes: Sequence[csr_array], *, is_own: bool, interacts: bool = True) -> csr_array:
    """(combinations, functions), from the `state_basis` of each of a table's variables but the target.

    In the target's own table each parent has an effect. In a child's, the child has one, which each other parent may
    change, if it `interacts`.
    """

    def term(*varying: int) -> csr_array:
        parts = [
            one if at in varying else csr_array(np.ones((one.shape[0], 1))) for at, one in enumerate(axes)
        ]
        return reduce(lambda left, right: kron(left, right, format="csr"), parts)

    last = len(axes) - 1
    if is_own:
        return hstack([term(at) for at in range(len(axes))], format="csr") if axes else csr_array((1, 0))
    return hstack(
        [term(last), *(_INTERACTION * term(at, last) for at in range(last) if interacts)], format="csr"
    )
