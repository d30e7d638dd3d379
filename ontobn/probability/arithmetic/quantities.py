"""The columns of numbers, as their counts alone describe them."""

import math
from typing import NamedTuple

import numpy as np

from ontobn.cells.values import ColumnError
from ontobn.probability.checking.prescriptions import is_dose
from ontobn.probability.data.binding import Binding
from ontobn.probability.inference.contraction import Array

_NUMERIC_SHARE = 0.9
_MOST_DIGITS = 6
_VALUES_SEEN = 2000
"""So many of a column's different values show how it is rounded."""
TAIL = 0.15


class Quantity(NamedTuple):
    """A variable's `numbers`, one for each value of its `column`, all of them multiples of `step`.

    `quantiles` are at 0, `TAIL`, 0.5, 1 - `TAIL` and 1. `size` is the median of the sizes that are not zero.
    The means leave out the extremes, and `filled` is the share of the rows that have a number. What
    `is_prescribed` comes first where not everything can be tried.
    """

    name: str
    column: str
    numbers: Array
    step: float
    quantiles: Array
    size: float
    mean: float
    log_mean: float
    filled: float
    is_prescribed: bool

    @property
    def third_digit(self) -> float:
        """The step of three significant digits, to which people round a quotient: 2.12, or 212."""
        return float(10.0 ** (math.floor(math.log10(self.size)) - 2))

    @property
    def is_count(self) -> bool:
        return self.step == 1 and self.size < 100

    @property
    def is_code(self) -> bool:
        """Single digits, which add up and multiply to each other by chance."""
        return self.step == 1 and bool(np.abs(self.quantiles).max() < 10)


def quantities(binding: Binding, variables: list[str]) -> list[Quantity]:
    """Those of the variables that hold numbers, neither always the same nor only 0 and 1."""
    source = binding.source
    numeric = [
        name
        for name in variables
        if "`" not in name  # No expression can name it.
        and any(text.strip()[:1].isdecimal() for text in source.values(binding.columns[name])[:_VALUES_SEEN])
    ]
    by_column = {binding.columns[name]: name for name in reversed(numeric)}
    found = (_quantity(binding, name) for name in numeric if by_column[binding.columns[name]] == name)
    return list(filter(None, found)) if len(by_column) >= 3 else []


def _quantity(binding: Binding, name: str) -> Quantity | None:
    try:
        values = binding.values(name)
        numbers, counts = values.numbers, binding.source.counts(values.column)
    except ColumnError:  # As the names of states, its values need no unit or decimal mark.
        return None
    is_number = np.isfinite(numbers)
    held = np.flatnonzero(is_number & (counts > 0))
    words = sum(counts[place] for place in np.flatnonzero(~is_number).tolist() if values.texts[place])
    held = held[np.argsort(numbers[held])]
    levels, weights = numbers[held], counts[held]
    if not len(held) or levels[0] == levels[-1] or weights.sum() < _NUMERIC_SHARE * (weights.sum() + words):
        return None
    if np.isin(levels, (0, 1)).all():
        return None
    low, *quantiles, high = _quantiles(levels, weights, [0.01, 0, TAIL, 0.5, 1 - TAIL, 1, 0.99])
    sized = np.flatnonzero(levels)[np.argsort(np.abs(levels[levels != 0]))]
    (size,) = _quantiles(np.abs(levels[sized]), weights[sized], [0.5])
    clipped = levels.clip(low, high)
    return Quantity(
        name,
        values.column,
        np.where(is_number, numbers, np.nan),
        _step(levels[:: -(-len(levels) // _VALUES_SEEN)], size),
        np.array(quantiles),
        size,
        float(np.average(clipped, weights=weights)),
        float(np.average(np.log(np.maximum(clipped, size / 1000)), weights=weights)),
        float(weights.sum() / counts.sum()),
        is_dose([name, values.column]),
    )


def _quantiles(levels: Array, weights: Array, shares: list[float]) -> Array:
    places = np.searchsorted(weights.cumsum(), np.array(shares) * weights.sum())
    return np.asarray(levels[np.minimum(places, len(levels) - 1)])


def _step(levels: Array, size: float) -> float:
    """The last decimal place that is in use.

    >>> _step(np.array([2, 2.12, 1.8]), 2), _step(np.array([200.0, 300]), 200), _step(np.array([70 / 33]), 2)
    (0.01, 1.0, 1e-05)
    """
    most = max(0, _MOST_DIGITS - 1 - math.floor(math.log10(size)))
    fitting = (n for n in range(most) if np.allclose(levels.round(n), levels, rtol=1e-9, atol=0))
    return float(f"1e-{next(fitting, most)}")
