"""Cases as numbers, for the rivals of a network. They get each measurement itself, where the network has its bin."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.data.binding import Binding
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.limits import check_result

_FEW_LEVELS = range(3, 9)
"""So many exact numbers may be codes, so each also gets a mark."""


def measured(binding: Binding, name: str) -> Array:
    """A variable's number in each of its rows, or NaN. A value like <3 counts as its limit."""
    values, rows = binding.values(name), binding.source_of(name)
    assert isinstance(rows, Table)
    found = values.numbers.copy()
    for place, one in values.ranges.items():
        found[place] = np.mean([end for end in one[:2] if np.isfinite(end)] or [np.nan])
    return rows.columns[values.column].through(found)


def features_of(binding: Binding, names: Sequence[str], numbers: Iterator[Array], codes: Codes) -> Array:
    """(cases, features), from the `numbers` and `codes` of some variables. A state that is no number gets a mark."""
    columns: list[NDArray[np.floating]] = []
    for name, own, states in zip(names, numbers, codes, strict=True):
        values = binding.values(name)
        is_exact = np.isfinite(values.state_numbers) & (not values.is_coded)
        is_number = is_exact | [span is not None for span in values.state_intervals]
        is_marked = ~is_number | (is_exact & (is_exact.sum() in _FEW_LEVELS))
        if is_number.any():
            columns.append(own)
            is_marked &= [state != values.node.blank for state in values.states]  # The NaN says as much.
        check_result((len(columns) + int(is_marked.sum())) * len(states))
        columns += [np.where(states < 0, np.nan, states == state) for state in np.flatnonzero(is_marked)]
    return np.array(columns).reshape(len(columns), codes.shape[1]).T


def over_stays(features: Array, starts: NDArray[np.intp], ends: NDArray[np.intp], *, is_long: bool) -> Array:
    """For each stay, those of its first slice and of that at one of the `ends`; and their means, if stays are long."""
    parts = [features[starts], features[ends]]
    if is_long:
        totals, counts = (
            np.vstack([np.zeros(features.shape[1]), one.cumsum(axis=0)])
            for one in (np.nan_to_num(features), ~np.isnan(features))
        )
        with np.errstate(invalid="ignore"):
            parts.append((totals[ends + 1] - totals[starts]) / (counts[ends + 1] - counts[starts]))
    return np.hstack(parts)
