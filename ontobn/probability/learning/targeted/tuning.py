"""Tables that stay normalised, as a function of coefficients; and the coefficients that best predict the target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import block_diag, csr_array

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import normalised
from ontobn.probability.learning.targeted.layout import Block
from ontobn.probability.learning.targeted.likelihood import Likelihood

_FLOOR = 1e-9
_FREE = 3.0
"""The standard deviation of the prior on intercepts and tilts, which the data should settle."""
_STRENGTH = 0.25
"""A table's prior is as wide as this power of its score statistic, so that noise is shrunk more than signal."""
_MAX_STEPS, _TOLERANCE = 300, 1e-6


class Design(NamedTuple):
    """Each block's `table_basis`, and its slice: 0 for the first or only one, and 1 for later ones."""

    blocks: Sequence[Block]
    bases: Sequence[csr_array]
    slices: Sequence[int]


class Tuner:
    """A table is its centre times the exponential of an effect, normalised again.

    The centre is the `counted` table or, if `flat`, that table with the target's part taken out. Effects average to 0
    over the target's states, so a finding keeps about its frequency. A target with no parents keeps its counted
    table, so that the risk with no findings is the share in the data. An intercept's work is then done by a tilt:
    all rows of a child's table lean alike along its effect, which moves their normalising sums apart.
    """

    def __init__(self, design: Design, counted: Array, counts: Array, *, flat: bool) -> None:
        blocks = design.blocks
        own = next(one for one in blocks if one.is_own)
        self._shares = normalised(counts[own.rows].sum(axis=0) + 0.5)
        self._own, self._has_parents = own.rows, bool(own.others)
        lengths = [np.full(len(counts[one.rows]) // (size := _row_length(one)), size) for one in blocks]
        self._lengths = np.concatenate(lengths)
        self._starts = self._lengths.cumsum() - self._lengths
        self._slices = np.repeat(design.slices, [len(counts[one.rows]) for one in blocks])
        self._in_slice = np.eye(2)[self._slices]
        self._in_slice[own.rows] = 0
        self._centre = np.log(np.maximum(self._flattened(counted, counts) if flat else counted, _FLOOR))
        widths = np.array(
            [self._strength(basis, counts[one.rows]) for one, basis in zip(blocks, design.bases, strict=True)]
        )
        widths /= np.sqrt(np.mean(widths**2))
        self._basis = csr_array(
            block_diag([basis * width for basis, width in zip(design.bases, widths, strict=True)])
        )
        self.start = np.zeros((self._basis.shape[1] + 3, len(self._shares)))
        """The coefficients that give the centre: those of the basis, two tilts, and an intercept."""

    def logs(self, coefficients: Array, scale: float) -> Array:
        """Of the stacked tables. `scale` is the width of the prior on effects."""
        return self._forward(coefficients, scale)[0]

    def objective(self, coefficients: Array, scale: float, likelihood: Likelihood) -> tuple[float, Array]:
        """The negative logarithm of the posterior, and its gradient."""
        logs, effects, tilts = self._forward(coefficients, scale)
        value, by_logs = likelihood(logs)
        totals = np.add.reduceat(by_logs, self._starts).repeat(self._lengths, axis=0)
        totals[self._own] = by_logs[self._own].sum(axis=1, keepdims=True)
        by_logits = by_logs - np.exp(logs) * totals
        by_lean = by_logits.sum(axis=1, keepdims=True)
        by_effects = by_logits + by_lean * tilts
        by_effects -= by_effects.sum(axis=1, keepdims=True) * self._shares
        gradient = np.vstack(
            [
                scale * (self._basis.T @ by_effects),
                _FREE * (self._in_slice.T @ (by_lean * effects)),
                _FREE * self._has_parents * by_logits[self._own].sum(axis=0),
            ]
        )
        return float((coefficients**2).sum() / 2 - value), coefficients - gradient

    def best(self, start: Array, scale: float, likelihood: Likelihood) -> Array:
        def flat_objective(values: Array) -> tuple[float, Array]:
            value, gradient = self.objective(values.reshape(start.shape), scale, likelihood)
            return value, gradient.ravel()

        options = {"maxiter": _MAX_STEPS, "ftol": _TOLERANCE}
        found: Array = minimize(flat_objective, start.ravel(), jac=True, method="L-BFGS-B", options=options).x
        return found.reshape(start.shape)

    def _forward(self, coefficients: Array, scale: float) -> tuple[Array, Array, Array]:
        effects = scale * (self._basis @ coefficients[:-3])
        effects -= (effects @ self._shares)[:, None]
        tilts = _FREE * (self._in_slice @ coefficients[-3:-1])
        logits = self._centre + effects + (effects * tilts).sum(axis=1, keepdims=True)
        logits[self._own] += _FREE * self._has_parents * coefficients[-1]
        totals = np.logaddexp.reduceat(logits, self._starts).repeat(self._lengths, axis=0)
        totals[self._own] = np.logaddexp.reduce(logits[self._own], axis=1, keepdims=True)
        return logits - totals, effects, tilts

    def _flattened(self, counted: Array, counts: Array) -> Array:
        cases = np.add.reduceat(counts, self._starts).repeat(self._lengths, axis=0)
        mixed = (counted * normalised(cases + self._shares)).sum(axis=1, keepdims=True)
        flat: Array = mixed.repeat(len(self._shares), axis=1)
        flat[self._own] = self._shares if self._has_parents else counted[self._own]
        return flat

    def _strength(self, basis: csr_array, counts: Array) -> float:
        cases = counts.sum(axis=1)
        shares = normalised(counts.sum(axis=0) + 0.5)
        scores = basis.T @ (counts - np.outer(cases, shares))
        spread = (basis.power(2).T @ cases - (basis.T @ cases) ** 2 / max(cases.sum(), 1)).sum()
        by_chance = spread * (shares @ (1 - shares))
        return float((1 + (scores**2).sum() / max(by_chance, _FLOOR)) ** _STRENGTH)


def _row_length(block: Block) -> int:
    """So many rows of the stacked tables hold one distribution of a child."""
    return 1 if block.is_own else block.shape[-1]
