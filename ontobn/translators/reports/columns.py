"""Tables of figures as plain text."""

from collections.abc import Sequence
from math import isfinite


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column holds names, and the others numbers.

    >>> aligned([["a", "1"], ["bb", "22"]])
    ['  a    1', '  bb  22']
    """
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join(["", row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in rows]


def with_interval(value: float, interval: tuple[float, float], form: str = ".3f") -> str:
    """A dash stands for what is not defined.

    >>> with_interval(0.5, (0.25, float("nan")), ".0%")
    '50% (25% to -)'
    """
    low, high = (format(end, form) if isfinite(end) else "-" for end in interval)
    return f"{value:{form}} ({low} to {high})" if isfinite(value) else "-"
