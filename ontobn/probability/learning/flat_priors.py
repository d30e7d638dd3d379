"""The wider choice of smoothing that a refined network gets: leaning on fewer parents, or one count for each cell.

Leaning suits a sparse table whose rows are alike. Where the parents act together, a coarser row is sure and wrong about
a rare combination, and a flat prior predicts better.
"""

from math import lgamma

import numpy as np

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import Counts, Estimate, held_out_score, leaning, summed

_COUNTS = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2])
_CHOICES = 2
"""Each level has a weight and a discount. As in Akaike's criterion, choosing one flatters the score by about 1."""


def flat_or_leaning(seen: Counts, shape: tuple[int, ...]) -> Estimate:
    return scored_estimate(seen, shape)[1] if len(seen.cells) else leaning(seen, shape)


def scored_estimate(seen: Counts, shape: tuple[int, ...]) -> tuple[float, Estimate]:
    """The one with the better leave-one-out likelihood, and that."""
    levelled, flat = leaning(seen, shape), Estimate(seen, prior=_likeliest_count(seen, shape[-1]))
    own, other = held_out_score(levelled, shape) - _CHOICES * len(shape), held_out_score(flat, shape)
    return (own, levelled) if own > other else (other, flat)


def _likeliest_count(seen: Counts, states: int) -> float:
    """By the marginal likelihood of a symmetric Dirichlet prior."""
    totals = summed(np.unique(seen.cells // states, return_inverse=True)[1], seen.counts)
    likelihoods = _log_rising(_COUNTS, seen.counts) - _log_rising(states * _COUNTS, totals)
    return float(_COUNTS[likelihoods.round(6).argmax()])


def _log_rising(starts: Array, counts: Array) -> Array:
    """For each start, the sum over the counts n of log(start × (start + 1) × ... × (start + n - 1))."""
    values, copies = (part.tolist() for part in np.unique(counts, return_counts=True))
    return np.array(
        [
            sum(times * (lgamma(start + n) - lgamma(start)) for n, times in zip(values, copies, strict=True))
            for start in starts.tolist()
        ]
    )
