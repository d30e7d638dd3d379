"""The numbers that a state, or a censored value, stands for."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import numbers
from ontobn.cells.values import key
from ontobn.probability.data.units import without_unit
from ontobn.probability.inference.contraction import Array


class Interval(NamedTuple):
    low: float
    high: float
    has_low: bool = True
    has_high: bool = True

    def holds(self, found: Array) -> NDArray[np.bool_]:
        above = found >= self.low if self.has_low else found > self.low
        return above & (found <= self.high if self.has_high else found < self.high)

    def scaled(self, factor: float) -> "Interval":
        return self._replace(low=float(f"{self.low * factor:.12g}"), high=float(f"{self.high * factor:.12g}"))

    @property
    def least(self) -> float:
        """The first number that lies within it."""
        return self.low if self.has_low else math.nextafter(self.low, math.inf)

    @property
    def greatest(self) -> float:
        return self.high if self.has_high else math.nextafter(self.high, -math.inf)


_N = r"(-?\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?(?:e[+-]?\d+)?|-?\.\d+|[+-]?(?:infinity|inf|∞))"
_BELOW = re.compile(
    rf"(?:(<=|=<|≤|up to)|<|under|below|less than) ?{_N}|{_N} ?(?:or less|and (?:under|below))"
)
_ABOVE = re.compile(rf"(?:(>=|=>|≥)|>|over|above|more than) ?{_N}|{_N} ?(?:\+|or more|and (?:over|above))")
_BETWEEN = re.compile(rf"([\[(\]]?) ?(>?){_N} ?(?:-|–|—|to|,|;|\.\.) ?(<=?|≤)? ?{_N} ?([\])\[]?)")


def intervals(states: Sequence[str]) -> list[Interval | None]:
    """The numbers that each state stands for. Where "0-24" meets "24-48", 24 belongs to the second.

    >>> intervals(["<5", "5-12", "12 - infinity", "none"])[1]
    Interval(low=5.0, high=12.0, has_low=True, has_high=False)
    """
    texts = [without_unit(key(state))[0] for state in states]
    found = bounds(texts, "states", decimal=".")  # A comma then groups thousands, or else is a decimal one.
    if _is_empirical(states) and (first := found[0]) and (last := found[-1]):
        found[0], found[-1] = first._replace(low=-math.inf), last._replace(high=math.inf)
    starts = {one.low for one in found if one and one.has_low}
    return [
        one._replace(has_high=False) if one and one.high in starts and not _says_its_end(state) else one
        for one, state in zip(found, states, strict=True)
    ]


def bounds(
    keys: Sequence[str], column: str, *, decimal: str | None = None, usual: str | None = None
) -> list[Interval | None]:
    """The interval that each key is, if any. The arguments are those of `numbers`.

    >>> [(one.low, one.high) for one in bounds(["< 0,5", "70+", "(0,40]"], "CRP")]
    [(-inf, 0.5), (70.0, inf), (0.0, 40.0)]
    """
    parts = list(map(_parts, keys))
    texts = [text for one in parts if one for text in one[:2]]
    ends = iter(numbers(texts, column, decimal=decimal, usual=usual))
    found: list[Interval | None] = []
    for one in parts:
        if one is None:
            found.append(None)
            continue
        low, high = (
            _infinite(text) or number for text, number in zip(one[:2], (next(ends), next(ends)), strict=True)
        )
        found.append(Interval(low, high, *one[2:]) if low < high else None)
    return found


def rounding_gaps(found: Sequence[Interval | None]) -> list[tuple[int, int]]:
    """Neighbours that lie one last digit apart, as published bins do: "0-4" and "5-9". Each is given by its place."""
    ordered = sorted((one, place) for place, one in enumerate(found) if one)
    gaps = []
    for (lower, below), (upper, above) in pairwise(ordered):
        if lower.high < upper.low:
            ends = [Decimal(repr(end)).normalize() for end in (lower.high, upper.low)]
            if ends[1] - ends[0] <= Decimal(10) ** min(0, *(int(end.as_tuple().exponent) for end in ends)):
                gaps.append((below, above))
    return gaps


def _is_empirical(states: Sequence[str]) -> bool:
    """pyAgrum gives the outer bins round brackets if they have no end: `(0;1[`, `[1;2[`, `[2;3)`."""
    return len(states) > 1 and (states[0][:1], states[0][-1:], states[-1][-1:]) == ("(", "[", ")")


def _says_its_end(state: str) -> bool:
    return key(state).startswith(("<", "≤", "=<"))


def _parts(text: str) -> tuple[str, str, bool, bool] | None:
    if len(text) > 100:
        return None
    if match := _BELOW.fullmatch(text):
        return "-inf", match[2] or match[3], True, bool(match[1] or match[3])
    if match := _ABOVE.fullmatch(text):
        return match[2] or match[3], "inf", bool(match[1] or match[3]), True
    if (
        text[:1] in ("[", "(", "]")
        and text.count(",") == 1
        and ";" not in text
        and not re.search(r"\d ?(-|to)", text)
    ):
        text = text.replace(",", ";")
    elif "," in text and ", " not in text and not re.search(r"[-–—;]|to|\.\.", text[1:]):
        return None  # 1,8 is a number.
    if match := _BETWEEN.fullmatch(text):
        has_low = match[1] in ("", "[") and not match[2]
        return match[3], match[5], has_low, match[4] != "<" and match[6] in ("", "]")
    return None


def _infinite(text: str) -> float:
    """0 for a finite number."""
    if not text.endswith(("inf", "infinity", "∞")):
        return 0
    return -math.inf if text[0] == "-" else math.inf
