"""Learning what is usual for a number. Each choice is made by leave-one-out likelihood."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.fraction_sizes import with_fraction_sizes
from ontobn.probability.checking.numbers import Numbers, snapped
from ontobn.probability.checking.prescriptions import is_dose
from ontobn.probability.data.cells import Values
from ontobn.probability.data.kept_check import UsualNumbers
from ontobn.probability.inference.codes import BLANK
from ontobn.probability.inference.contraction import Array

_MOST_LEVELS = 150
_MOST_EXACT = 1000
_FEW = 10
_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_WIDTHS = (0.02, 0.04, 0.08, 0.16, 0.32)
"""As shares of the standard deviation."""
_LENT = (0.0, 0.1, 0.5, 0.9, 1.0)
_DISCOUNTS = (0.05, 0.5, 0.75, 0.95)
_WEIGHTS = (1.0, 4.0, 16.0, 64.0)
_STRAYS = 0.01
"""The share of past numbers that may be slips, and so must not widen the kernel."""
_MOST_NEIGHBOURS, _MOST_CELLS = 3, 200_000
_LEAST_GAIN = 3.0

Places = NDArray[np.signedinteger]


class Levelled(NamedTuple):
    """`places` has the level of each distinct value of the column. One past the last is for those that lie apart."""

    usual: UsualNumbers
    places: Places


def levelled(values: Values, states: Places, counts: Array, span: tuple[float, ...]) -> Levelled | None:
    """The levels of a column whose distinct values are in these `states`, unless its numbers are only names."""
    amounts = np.where((states >= 0) & (counts > 0), values.numbers, np.nan)
    is_binned = any(values.state_intervals)
    if not is_binned:
        amounts = np.where(np.isnan(amounts), np.nan, np.take(values.state_numbers, states))
    is_apart = (
        (values.numbers < span[0]) | (values.numbers > span[1]) if span else np.zeros(len(states), bool)
    )
    is_used = np.isfinite(amounts) & ~is_apart
    different = np.unique(amounts[is_used])
    if values.is_coded or len(different) < 2 or 2 * counts[is_used].sum() < counts[states >= 0].sum():
        return None
    is_quantity = is_dose([values.column]) or values.hints.dose or values.hints.measured
    if not is_binned and (
        len(different) > _MOST_EXACT
        or not (is_quantity or (len(different) > _FEW and not values.hints.counted))
    ):
        return None
    step = _step(different) if is_binned else 0.0
    repeats = not is_binned or len(different) <= min(_MOST_LEVELS, counts[is_used].sum() / 4)
    rounded = amounts[is_used] if repeats else snapped(amounts[is_used], step)
    pairs, own = np.unique(rounded + 1j * states[is_used], return_inverse=True)
    places = np.where(is_apart, len(pairs), BLANK)
    places[is_used] = own
    usual = UsualNumbers(
        levels=tuple(level if repeats else float(f"{level:.12g}") for level in pairs.real.tolist()),
        states=tuple(map(int, pairs.imag.tolist())),
        counts=tuple(map(int, np.bincount(own, counts[is_used]).tolist())),
        step=step,
        grain=next((grain for grain in (100.0, 10.0, 1.0, 0.1) if _are_multiples(different, grain)), 0.0),
    )
    usual = _with_kernel(usual)
    return Levelled(with_fraction_sizes(usual) if repeats and usual.lent < 0.5 else usual, places)


def _are_multiples(amounts: Array, grain: float) -> bool:
    return bool(np.abs(amounts / grain - np.round(amounts / grain)).max() < 1e-6)


def _step(different: Array) -> float:
    """Three digits or fewer, not counting those that all numbers share, as years do."""
    shared = max(0, int(np.log10(np.abs(different).max() / np.ptp(different))))
    steps = [step / 10.0**shared for step in _STEPS]
    return next((one for one in steps if len(np.unique(snapped(different, one))) <= _MOST_LEVELS), steps[-1])


def _widths(usual: UsualNumbers) -> list[float]:
    deviation = max(float(np.cov(Numbers(usual).places, fweights=usual.counts)) ** 0.5, 1e-6)
    return [float(f"{share * deviation:.2g}") for share in _WIDTHS]


def _strays(usual: UsualNumbers) -> Array:
    numbers = Numbers(usual)
    return _STRAYS * numbers.slips(numbers.levels) @ numbers.frequencies + 1e-300


def _with_kernel(usual: UsualNumbers) -> UsualNumbers:
    levels, counts = np.array(usual.levels), np.array(usual.counts, np.float64)
    strays = _strays(usual)
    choices = list(product(_LENT, _DISCOUNTS))
    lent, discount = np.array(choices).T[..., None]
    given, left = (own * np.minimum(1, lent + discount / np.maximum(own, 1)) for own in (counts, counts - 1))
    trials = []
    for width in _widths(usual):
        near = Numbers(replace(usual, width=width, lent=1.0)).transitions(levels)
        held_out = counts - 1 - left + given @ near.T - (given - left) * near.diagonal()
        scores = (np.log(np.maximum(held_out, 0) / (counts.sum() - 1) + strays) @ counts).round(6)
        trials.append((scores.max(), width, choices[int(scores.argmax())]))
    _, width, best = max(trials)
    return replace(usual, width=width, lent=best[0], discount=best[1])


def with_neighbours(
    usual: UsualNumbers, own: Places, others: Mapping[str, tuple[Places, int]]
) -> UsualNumbers:
    """Counted by those of some `others`, each with its codes and size, that tell most about a case's `own` level."""
    known = (own >= 0) & (own < len(usual.levels))
    own, levels, counts = own[known].astype(np.intp), np.array(usual.levels), np.array(usual.counts)
    widths = sorted({usual.width, *_widths(usual)})
    moves = np.array([Numbers(replace(usual, width=width)).transitions(levels) for width in widths])
    itself, strays = moves[:, own, own], _strays(usual)[own]

    def scored(held_out: Array) -> tuple[float, float]:
        scores = np.log(np.maximum(held_out, 0) + strays).sum(axis=1).round(6)
        return float(scores.max()), widths[int(scores.argmax())]

    below = ((moves @ counts)[:, own] - itself) / (counts.sum() - 1)
    rows, size, score = np.zeros(len(own), np.intp), 1, scored(below)[0]
    while len(usual.by) < _MOST_NEIGHBOURS:
        trials = []
        for name, (codes, states) in others.items():
            if name in usual.by or prod((size, states + 1, len(levels))) > _MOST_CELLS:
                continue
            finer = rows * (states + 1) + np.where(codes[known] < 0, states, codes[known].astype(np.intp))
            held, row = np.unique(finer, return_inverse=True)
            cases = np.bincount(row * len(levels) + own, minlength=len(held) * len(levels)).reshape(
                len(held), -1
            )
            alike, total = (moves @ cases.T)[:, own, row] - itself, cases.sum(axis=1)[row] - 1
            for weight in _WEIGHTS:
                held_out = (alike + weight * below) / (total + weight)
                trials.append((*scored(held_out), name, weight, finer, held_out))
        if not trials or (best := max(trials, key=lambda trial: trial[0]))[0] < score + _LEAST_GAIN:
            break
        score, width, name, weight, rows, below = best
        size *= others[name][1] + 1
        cells, copies = np.unique(rows * len(levels) + own, return_counts=True)
        usual = replace(
            usual,
            width=width,
            by=(*usual.by, name),
            weights=(*usual.weights, weight),
            cells=tuple(cells.tolist()),
            cases=tuple(copies.tolist()),
        )
    return usual
