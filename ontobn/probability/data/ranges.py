"""The range of a variable in training, which a mistyped row must not stretch; and how far a number lies outside."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import number_text
from ontobn.probability.inference.contraction import Array

BLANK_NUMBERS = (-1, -9, -99, -999, -9999, 99, 999, 9999)
"""Those that registries put for a missing value."""
_MARGIN = 0.025
"""So much of the width, or of the end if that is less, is no more than the next case would add by chance."""
_FAR = 3
"""No patient is so many widths beyond all others."""

Apart = Callable[[Array, Array, Array, Array], NDArray[np.bool_]]
"""Whether the outer of two neighbours lies apart: by their gap, the width so far, and their sizes in order."""


def usual_range(levels: Array, weights: Array, *, measured: bool, doses: bool = False) -> tuple[float, float]:
    """From the rising distinct numbers of a column and their counts, without those that lie apart from the rest.

    A few lie apart if a digit slipped, and any number if they mark a blank or are `doses` in the other unit.
    Prescribed numbers leave wide gaps by nature, so a smaller slip shows only in `measured` ones.

    >>> usual_range(np.array([*range(20, 70), 6000.0]), np.ones(51), measured=True)
    (20.0, 69.0)
    """
    for keep in (_without_marks, _in_one_unit) if doses else (_without_marks,):
        kept = keep(levels, weights)
        levels, weights = levels[kept], weights[kept]
    total = weights.sum()
    tests: list[tuple[float, Apart]] = [(max(1, min(2, total / 50), total / 500), _of_another_size)]
    if measured and total >= 20:
        tests.append((max(2, total / 100), partial(_beyond_a_gap, 1 / 20 if doses else 1 / 3)))
    for spare, apart in tests:
        kept = _grown(levels, weights, min(spare, (weights.sum() - 2) // 2), apart)
        levels, weights = levels[kept], weights[kept]
    return float(levels[0]), float(levels[-1])


class Span(NamedTuple):
    """A variable's range, which may be open. `width` is that of its finite part."""

    low: float
    high: float
    width: float

    def outside(self, found: Array) -> NDArray[np.bool_]:
        low, high, width = self
        return (found < low - _MARGIN * min(width, abs(low))) | (
            found > high + _MARGIN * min(width, abs(high))
        )

    def far_outside(self, found: Array) -> NDArray[np.bool_]:
        """A negative number where there was none is most likely a mark for a blank."""
        low, high, width = self
        below, above = (_FAR * max(width, abs(end) / 10) for end in (low, high))
        return (found < low - below) | (found > high + above) | ((found < 0) & (low >= 0))

    def __str__(self) -> str:
        return f"{number_text(self.low)} to {number_text(self.high)}"


def _without_marks(levels: Array, weights: Array) -> slice:
    """Such as -1 or 999, at an end and beyond a gap."""
    low, high = 0, len(levels)
    while high - low > 3 and levels[low] in BLANK_NUMBERS and levels[low] < 0 < levels[low + 1]:
        low += 1
    while (
        high - low > 3 and levels[high - 1] in BLANK_NUMBERS and levels[high - 1] > 2 * levels[high - 2] > 0
    ):
        high -= 1
    return slice(low, high)


def _in_one_unit(levels: Array, weights: Array) -> slice:
    """The larger of two groups, if one is about a hundred times the other."""
    start = int(np.searchsorted(levels, 0, side="right"))
    ratios = levels[start + 1 :] / levels[start:-1]
    if len(ratios) and ratios.max() > 8:
        cut = start + 1 + int(ratios.argmax())
        lower, upper = (
            np.average(levels[part], weights=weights[part]) for part in (slice(start, cut), slice(cut, None))
        )
        if 50 <= upper / lower <= 200:
            return slice(cut) if weights[:cut].sum() >= weights[cut:].sum() else slice(cut, None)
    return slice(None)


def _grown(levels: Array, weights: Array, spare: float, apart: Apart) -> slice:
    """From all but `spare` cases on each side, it takes in neighbours until one lies apart."""
    low = int(np.searchsorted(np.cumsum(weights), spare, side="right"))
    high = len(levels) - 1 - int(np.searchsorted(np.cumsum(weights[::-1]), spare, side="right"))
    for _ in range(2):  # What one side gains widens the range that the other's gaps are set against.
        high += _steps(levels[high:], levels[low], apart)
        low -= _steps(levels[low::-1], levels[high], apart)
    return slice(low, high + 1)


def _steps(outwards: Array, other_end: float, apart: Apart) -> int:
    inner, outer = outwards[:-1], outwards[1:]
    smaller, larger = np.sort(np.abs([inner, outer]), axis=0)
    return int(
        np.argmax(np.append(apart(np.abs(outer - inner), np.abs(inner - other_end), smaller, larger), True))
    )


def _of_another_size(gap: Array, width: Array, smaller: Array, larger: Array) -> NDArray[np.bool_]:
    return (gap > _FAR * width) & (larger > 8 * smaller) & (smaller > 0)


def _beyond_a_gap(share: float, gap: Array, width: Array, smaller: Array, larger: Array) -> NDArray[np.bool_]:
    """Wider than the range or, beside a much smaller or larger number, than a `share` of it."""
    return (gap > width) | ((larger > 1.5 * smaller) & (gap > share * width))
