"""Short Ibis expressions that give each row the result for its value."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import ibis
import numpy as np
from numpy.typing import NDArray

NULL = ibis.null("float64")


def looked_up(key: Any, keys: Sequence[Any], results: NDArray[Any], unit: float | None) -> Any:
    """`keys` are the values of `key` in order, with None for a null last. A result of NaN is a null.

    Numbers are compared, so a bin costs one comparison however many values it holds. With a `unit`, results that are
    just the key in that unit are computed.
    """
    if not keys:
        return NULL
    if key.type().is_string():
        return _by_text(key, keys, results)
    if keys[-1] is None:
        return key.isnull().ifelse(_constant(results[-1]), looked_up(key, keys[:-1], results[:-1], unit))
    levels = np.clip(np.array(keys, np.float64), -1e300, 1e300)
    same = np.isclose(results, levels / unit, rtol=1e-11, atol=0) if unit else np.zeros(len(keys), bool)
    marks = np.where(same, np.inf, np.where(np.isnan(results), -np.inf, results))
    starts = np.flatnonzero(np.r_[True, marks[1:] != marks[:-1]])

    def search(runs: NDArray[np.intp]) -> Any:
        if len(runs) == 1:
            return (key if unit == 1 else key / unit) if same[runs[0]] else _constant(results[runs[0]])
        half = len(runs) // 2
        # Halfway between two values, so that the last digit of a literal does not matter.
        edge = float(levels[runs[half] - 1] + levels[runs[half]]) / 2
        return (key < edge).ifelse(search(runs[:half]), search(runs[half:]))

    return search(starts).cast("float64")


def seconds(column: Any) -> Any:
    """A date or timestamp as seconds since 1970. Ibis's own count has 32 bits, and so ends in 2038."""
    years = column.year().cast("float64") - 1
    days = years * 365 + years // 4 - years // 100 + years // 400 + column.day_of_year() - 719163
    if column.type().is_date():
        return days * 86400
    minutes = (days * 24 + column.hour()) * 60 + column.minute()
    whole = column.second().cast("float64").floor()  # Spark's seconds come with their fraction.
    return minutes * 60 + whole + column.millisecond().cast("float64") / 1000


def _by_text(key: Any, keys: Sequence[str], results: NDArray[Any]) -> Any:
    groups: dict[float | None, list[str]] = defaultdict(list)
    for text, result in zip(keys, results.tolist(), strict=True):
        groups[result if result == result else None].append(text)
    usual = max(groups, key=lambda result: len(groups[result]))
    others = {result: texts for result, texts in groups.items() if result != usual}
    if 0 < sum(map(len, others.values())) <= 3 * len(others):
        # PostgreSQL works out the key once here, but anew for each condition below.
        pairs = [(text, _constant(result)) for result, texts in others.items() for text in texts]
        return key.cases(*pairs, else_=_constant(usual)).cast("float64")
    branches = [(key.isin(texts), _constant(result)) for result, texts in others.items()]
    # A lone constant could not be grouped by, so there is always a branch.
    return ibis.cases(*(branches or [(key.isnull(), _constant(usual))]), else_=_constant(usual)).cast(
        "float64"
    )


def _constant(result: Any) -> Any:
    if result is None or result != result:
        return NULL
    # Engines read a bare 1.8 as a decimal, with arithmetic of its own.
    return (
        ibis.literal(repr(float(result))).cast("float64")
        if isinstance(result, float)
        else ibis.literal(int(result))
    )
