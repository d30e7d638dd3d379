"""Prescribed doses are whole multiples of a few fraction sizes, which shows even with no column of fractions.

So of two doses that were never seen, 61.2 Gy, being 34 times 1.8 Gy, is more likely meant than 61.3 Gy.
"""

from dataclasses import replace

import numpy as np

from ontobn.probability.data.kept_check import UsualNumbers
from ontobn.probability.inference.contraction import Array

_FEWEST_LEVELS, _MOST_SOURCES, _MOST_FRACTIONS, _MOST_SIZES, _FEWEST_MULTIPLES = 15, 100, 50, 8, 4
_ROUND = (0.1, 0.2, 0.5, 1.0)
_TOLERANCE = 0.0101
"""These two are for doses in the tens, as in Gy."""
_TRIAL_SHARES = (0.05, 0.1, 0.2, 0.4, 0.8)
_LEAST_GAIN = 10.0
"""In log-likelihood. The best of thousands of sizes gains nearly so much by chance."""
_LEAST_UNEVEN = 0.05


def with_fraction_sizes(usual: UsualNumbers) -> UsualNumbers:
    """Each size explains a share of the different doses. They are a mixture, which is grown one by one."""
    levels = np.array(
        [level for level, count in zip(usual.levels, usual.counts, strict=True) if min(level, count) > 0]
    )
    if len(levels) < _FEWEST_LEVELS:
        return usual
    scale, sources = _scale(usual), levels[:: -(-len(levels) // _MOST_SOURCES)]
    parts = (sources[:, None] / np.arange(1, _MOST_FRACTIONS + 1)).ravel()
    sizes = np.unique(np.round(np.append(parts[parts >= scale] / scale, _ROUND), 5)) * scale
    lifts = _lifts(levels, sizes, scale)
    is_shared = np.count_nonzero(lifts, axis=1) >= _FEWEST_MULTIPLES
    sizes, lifts = sizes[is_shared], lifts[is_shared]
    size, level = lifts.nonzero()
    chosen, shares, mixed = list[int](), np.zeros(0), np.ones(len(levels))
    while len(sizes) and len(chosen) < _MOST_SIZES:
        raised = lifts[size, level] / mixed[level]
        trials = (
            len(levels) * np.log(1 - share) + np.bincount(size, np.log1p(share / (1 - share) * raised))
            for share in _TRIAL_SHARES
        )
        gains = np.max(list(trials), axis=0).round(6)
        if gains.max() < _LEAST_GAIN:
            break
        chosen.append(int(gains.argmax()))
        shares = np.full(len(chosen), 1 / (len(chosen) + 1))
        for _ in range(20):  # EM.
            mixed = 1 - shares.sum() + shares @ lifts[chosen]
            shares = shares * (lifts[chosen] / mixed).mean(axis=1)
            shares *= min(1, (1 - _LEAST_UNEVEN) / shares.sum())
    found = tuple(float(f"{one:.6g}") for one in sizes[chosen])
    return replace(usual, sizes=found, shares=tuple(shares.round(3).tolist()))


def evenness(usual: UsualNumbers, amounts: Array) -> Array:
    """How much more the last digits of new doses look like those of a right dose than of a wrong one.

    A wrong one is as likely to be a wrong number of fractions, a number with the usual digits, or any number.
    """
    if not usual.sizes:
        return np.ones(len(amounts))
    scale, shares = _scale(usual), np.array(usual.shares)
    right = 1 - shares.sum() + (shares[:, None] * _lifts(amounts, np.array(usual.sizes), scale)).sum(axis=0)
    typed = _lifts(amounts, np.array([usual.grain or _ROUND[0] * scale]), scale)[0]
    found: Array = 3 * right / (right + typed + 1)
    return found


def _scale(usual: UsualNumbers) -> float:
    return float(10 ** np.floor(np.log10(np.median([level for level in usual.levels if level > 0]) / 10)))


def _lifts(amounts: Array, sizes: Array, scale: float) -> Array:
    """(sizes, amounts): how many times likelier an amount is among the multiples of a size than among all numbers."""
    sizes, tolerance = sizes[:, None], _TOLERANCE * scale
    is_multiple = np.abs(amounts - np.round(amounts / sizes) * sizes) <= tolerance
    found: Array = is_multiple * sizes / (2 * tolerance)
    return found
