"""A huge learnt table in a model's JSON: as the few counts, and the smoothing, that it is made from."""

from dataclasses import replace
from math import inf, prod
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np

from ontobn.errors import FileError
from ontobn.probability.from_structure import check_sizes
from ontobn.probability.learning.main_effects import FURTHEST
from ontobn.probability.learning.smoothing import Counts, Estimate, Factors, Level
from ontobn.probability.network import Variable
from ontobn.translators.validation import Constraint


def _below(limit: float) -> Constraint:
    return Constraint(f"a number from 0 to below {limit}", lambda value: 0 <= value < min(limit, 1e300))


class SavedLevel(NamedTuple):
    weight: Annotated[float, _below(inf)]
    discount: Annotated[float, _below(1)]
    power: Annotated[float, _below(2)]
    axis: int | None = None
    even: Annotated[float, _below(1)] = 0.0


class SavedFactors(NamedTuple):
    cells: tuple[int, ...]
    values: tuple[float, ...]
    axis: int | None = None


class SavedCounts(NamedTuple):
    cells: tuple[int, ...]
    counts: tuple[float, ...]


class SavedEstimate(NamedTuple):
    prior: Annotated[float, _below(inf)]
    seen: SavedCounts
    inferred: SavedCounts
    levels: tuple[SavedLevel, ...] = ()
    factors: tuple[SavedFactors, ...] = ()


def plain_seen(seen: Counts) -> dict[str, Any]:
    return {"cells": seen.cells.tolist(), "counts": seen.counts.astype(int).tolist()}


def with_seen(variable: Variable, saved: SavedCounts, file: str | Path, place: str) -> Variable:
    """A table that is listed whole keeps only these counts, for intervals."""
    size = 0 if variable.table is None else variable.table.size
    return replace(variable, seen=_counts(saved, size, file, place)) if size else variable


def plain_estimate(estimate: Estimate) -> dict[str, Any]:
    return {
        "prior": estimate.prior,
        "levels": [level._asdict() for level in estimate.levels],
        "factors": [
            {"axis": one.axis, "cells": one.cells.tolist(), "values": one.values.tolist()}
            for one in estimate.factors
        ],
        "seen": plain_seen(estimate.seen),
        "inferred": {"cells": estimate.inferred.cells.tolist(), "counts": estimate.inferred.counts.tolist()},
    }


def with_estimate(
    variable: Variable, saved: SavedEstimate, shape: tuple[int, ...], file: str | Path, place: str
) -> Variable:
    check_sizes({variable.id: shape})
    levels = tuple(Level(**one._asdict()) for one in saved.levels)
    axes = [level.axis for level in levels]
    if not all(shape) or (
        levels
        and (axes[0] is not None or set(axes[1:]) != set(range(len(shape) - 1)) or len(axes) != len(shape))
    ):
        raise FileError(
            file, f"{place}levels must start with the axis null, and then name each parent's axis once."
        )
    seen = _counts(saved.seen, prod(shape), file, f"{place}seen.")
    inferred = _counts(saved.inferred, prod(shape), file, f"{place}inferred.")
    if (seen.counts < 1).any():
        raise FileError(file, f"{place}seen must hold whole cases.")
    if len({one.axis for one in saved.factors}.intersection(axes)) < len(saved.factors):
        raise FileError(file, f"{place}factors must each name another axis of the levels.")
    factors = (_factors(one, shape, file, f"{place}factors[{at}].") for at, one in enumerate(saved.factors))
    estimate = Estimate(seen, inferred, saved.prior, levels, factors=tuple(factors))
    return replace(
        variable,
        table=estimate.table(shape),
        experience=estimate.experience(shape),
        estimate=estimate,
        seen=seen,
    )


def _factors(saved: SavedFactors, shape: tuple[int, ...], file: str | Path, place: str) -> Factors:
    if len(saved.values) != len(saved.cells) or not all(
        1 / FURTHEST <= one <= FURTHEST for one in saved.values
    ):
        raise FileError(
            file, f"{place}values must hold a number from {1 / FURTHEST:g} to {FURTHEST:g} for each cell."
        )
    size = shape[-1] * (1 if saved.axis is None else shape[saved.axis])
    return Factors(saved.axis, *_counts(SavedCounts(saved.cells, saved.values), size, file, place))


def _counts(saved: SavedCounts, size: int, file: str | Path, place: str) -> Counts:
    cells, counts = saved.cells, np.array(saved.counts, np.float64)
    if list(cells) != sorted(set(cells)) or (cells and not 0 <= cells[0] <= cells[-1] < size):
        raise FileError(file, f"{place}cells must list numbers from 0 to {size - 1} in order.")
    if len(counts) != len(cells) or not ((counts >= 0) & (counts < 1e300)).all():
        raise FileError(file, f"{place}counts must hold a count for each of the cells.")
    return Counts(np.array(cells, np.intp), counts)
