"""Narrowing all equations among some columns, half a million for a hundred, to a few that are worth counting."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.expressions import Expression
from ontobn.probability.arithmetic.equations import FORMS, Equation, Form, Rounding, error_of
from ontobn.probability.arithmetic.quantities import Quantity
from ontobn.probability.data.source import Source
from ontobn.probability.data.table import Table
from ontobn.probability.inference.contraction import Array

MAX_EQUATIONS = 100
_ROWS_SEEN = 2048
_CELLS_AT_ONCE = 1 << 17
_MOST_CELLS = 1 << 22
_FULL = 0.98
_LIKELY_MISMATCH = 0.3
_FEWEST_CENTIGRAYS = 100
_LEAST_TERM = 0.01
"""A term that is a smaller share of a sum hides in its rounding."""
Triples = NDArray[np.intp]
"""(3, equations): the places of the result, and of the two terms."""


def screened(source: Source, columns: Sequence[Quantity]) -> tuple[list[Equation], bool]:
    """The likeliest first, and whether they are all that may hold."""
    sample = _sample(source, columns) if isinstance(source, Table) else None
    is_named, ranked = np.array([one.is_prescribed for one in columns]), []
    for form in FORMS:
        triples = _in_range(columns, form)
        if sample is None:
            # A few odd rows can move a mean far, so this only sets the order.
            scores = np.nan_to_num(_mismatch(columns, form, triples), nan=np.inf)
            scores -= (is_named[triples].sum(axis=0) >= 2) & (scores < 0.05)
        else:
            triples, scores = _probed(sample, columns, form, triples)
        best = np.argsort(scores, kind="stable")[: MAX_EQUATIONS + 1]
        ranked += [
            (score, Equation(columns[result], columns[first], columns[second], form))
            for score, (result, first, second) in zip(scores[best], triples.T[best].tolist(), strict=True)
        ]
    equations = [one for _, one in sorted(ranked, key=lambda pair: pair[0])[:MAX_EQUATIONS]]
    if sample is None:
        likely = sum(score < _LIKELY_MISMATCH for score, _ in ranked)
        return _counted(source, equations), likely <= MAX_EQUATIONS
    return equations, len(ranked) <= MAX_EQUATIONS


def _in_range(columns: Sequence[Quantity], form: Form) -> Triples:
    """Those where the result's median lies between what low and high terms give.

    With blanks, the complete rows may be any part of a column, so only the extremes tell.
    """
    count = len(columns)
    quantiles, full = (
        np.array([one.quantiles for one in columns]),
        np.array([one.filled > _FULL for one in columns]),
    )
    is_symmetric = form.is_product or form.left == form.right
    first, second = np.nonzero(np.triu(np.ones((count, count)), 1) if is_symmetric else 1 - np.eye(count))
    if form.is_product:
        kept = (quantiles[first, 1] >= 0) & (quantiles[second, 1] >= 0)
        first, second, quantiles = first[kept], second[kept], quantiles.clip(0)
    ends = _combined(form, quantiles[first], quantiles[second])
    both = full[first] & full[second]
    sizes = np.array([one.size for one in columns])
    smaller = np.inf if form.is_product else np.minimum(form.left * sizes[first], form.right * sizes[second])
    centigrays = [sizes[term] for term, factor in ((first, form.left), (second, form.right)) if factor < 1]
    is_sensible = form.is_product or np.all(np.array(centigrays) >= _FEWEST_CENTIGRAYS, axis=0)
    triples = [np.zeros((3, 0), np.intp)]
    for place, result in enumerate(columns):
        if not result.is_code and (max(form.left, form.right) <= 1 or result.size >= 3 * _FEWEST_CENTIGRAYS):
            least, _, median, _, most = result.quantiles
            slack = 0.1 * result.size
            fits = (ends[:, 0] <= most + slack) & (ends[:, 4] >= least - slack)
            fits &= is_sensible & (smaller >= _LEAST_TERM * result.size)
            if full[place]:
                fits &= ~both | ((ends[:, 1] <= median + slack) & (ends[:, 3] >= median - slack))
            pairs = np.flatnonzero(fits & (first != place) & (second != place))
            triples.append(np.array([np.full(len(pairs), place), first[pairs], second[pairs]]))
    return np.hstack(triples)


def _combined(form: Form, first: Array, second: Array) -> Array:
    return form.left * first * second if form.is_product else form.left * first + form.right * second


def _sample(table: Table, columns: Sequence[Quantity]) -> Array:
    """(columns, rows), in random order. A zero fits too much to tell anything, and so is a blank here."""
    rows = np.random.default_rng(0).choice(table.rows, min(table.rows, _ROWS_SEEN), replace=False)
    sample = np.array([one.numbers[table.columns[one.column].codes[rows]] for one in columns])
    return np.where(sample == 0, np.nan, sample)


def _probed(
    sample: Array, columns: Sequence[Quantity], form: Form, triples: Triples
) -> tuple[Triples, Array]:
    """Those that most rows of the sample meet, and their ranks. Nearly all are out after a few rows."""
    own, errors = (
        np.array(
            [error_of(one, Rounding.COARSE, is_product=form.is_product, is_result=side) for one in columns]
        )
        for side in (True, False)
    )
    hits, misses = np.zeros((2, triples.shape[1]), np.int32)
    start = work = 0
    while start < sample.shape[1] and triples.size:
        rows = sample[:, start : start + max(1, _CELLS_AT_ONCE // triples.shape[1])]
        start, work = start + rows.shape[1], work + rows.shape[1] * triples.shape[1]
        result, first, second = rows[triples]
        one, other = errors[triples[1:], None]
        slack = form.left * (one * second + other * first) if form.is_product else _combined(form, one, other)
        excess = np.abs(result - _combined(form, first, second)) - 1.001 * (own[triples[0], None] + slack)
        hits, misses = hits + (excess <= 0).sum(axis=1), misses + (excess > 0).sum(axis=1)
        kept = misses <= 3 + hits / 4
        if work > _MOST_CELLS:  # Columns that are seldom filled in are slow to refute.
            kept &= hits > misses
        if not kept.all():
            triples, hits, misses = triples[:, kept], hits[kept], misses[kept]
    kept = (hits > misses) & (misses <= 3 + hits / 10)
    return triples[:, kept], ((misses + 1) / (hits + 1))[kept]


def _mismatch(columns: Sequence[Quantity], form: Form, triples: Triples) -> Array:
    """How far the means are from meeting each equation, as a share of the result."""
    if form.is_product:
        result, first, second = np.array([one.log_mean for one in columns])[triples]
        return np.asarray(np.abs(result - first - second - np.log(form.left)))
    result, first, second = np.array([one.mean for one in columns])[triples]
    sizes = np.array([one.size for one in columns])[triples[0]]
    return np.asarray(np.abs(result - _combined(form, first, second)) / sizes)


def _counted(source: Source, equations: Sequence[Equation]) -> list[Equation]:
    """Those that the first rows of a database do not refute."""
    if not equations:
        return []
    numbers = {one.name: (one.column, one.numbers) for equation in equations for one in equation.quantities}
    tests = [Expression(f"{one.gap()} > {one.tolerance(Rounding.COARSE)}") for one in equations]
    rows = min(_ROWS_SEEN, source.counts(equations[0].result.column).sum())
    misses = source.how_many(numbers, tests, among_first=_ROWS_SEEN)
    return [
        one
        for count, one in sorted(zip(misses, equations, strict=True), key=lambda pair: pair[0])
        if count < rows / 2
    ]
