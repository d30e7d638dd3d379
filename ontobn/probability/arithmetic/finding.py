"""Which equations hold in the past plans, beyond coincidence."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontobn.cells.expressions import Expression
from ontobn.probability.arithmetic.equations import FORMS, Equation, Rounding
from ontobn.probability.arithmetic.quantities import quantities
from ontobn.probability.arithmetic.results import Arithmetic, PastRule
from ontobn.probability.arithmetic.screening import MAX_EQUATIONS, screened
from ontobn.probability.checking.found_rules import is_stated
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.source import ReadyOperands, Source
from ontobn.probability.data.table import Table

MAX_COLUMNS = 120
_FEWEST_ROWS = 10
_FEWEST_COMBINATIONS = 4
_FEWEST_TELLING = 3
_BROKEN_SHARE = 0.05
_WIDEST = 0.05
"""A tolerance of more than this share of the result is no longer rounding."""
_SURE = 1000
"""The odds against any of the equations that were tried holding by chance."""
_NAMED = 10


def with_found_rules(
    mapping: DataMapping, binding: Binding, variables: Sequence[str]
) -> tuple[DataMapping, Arithmetic]:
    found = _arithmetic_in(binding, variables) if mapping.find_rules else Arithmetic()
    return replace(mapping, found_rules=tuple(one.rule for one in found.rules)), found


def _arithmetic_in(binding: Binding, variables: Sequence[str]) -> Arithmetic:
    """The products and sums of two variables that give a third in nearly all rows, and that no rule states yet."""
    columns, notes = quantities(binding, list(variables)), []
    if len(columns) < 3:
        return Arithmetic()
    if len(columns) > MAX_COLUMNS:
        notes.append(f"Arithmetic was sought among {MAX_COLUMNS} of the {len(columns):,} columns of numbers.")
        columns = sorted(columns, key=lambda one: (not one.is_prescribed, one.is_code))[:MAX_COLUMNS]
    equations, is_whole = screened(binding.source, columns)
    if not is_whole:
        notes.append(f"Of the products and sums that might hold, the {MAX_EQUATIONS} likeliest were tested.")
    tried = len(FORMS) * 3 * math.comb(len(columns), 3)
    rules: dict[frozenset[str], PastRule] = {}
    for equation in equations:
        names = frozenset(one.name for one in equation.quantities)
        if names in rules or is_stated(binding, names, is_product=equation.form.is_product):
            continue
        if rule := _tested(binding.source, equation, tried):
            rules[names] = rule
    return Arithmetic(tuple(sorted(rules.values())), tuple(notes))


def _tested(source: Source, equation: Equation, tried: int) -> PastRule | None:
    numbers = {one.name: (one.column, one.numbers) for one in equation.quantities}
    gap = equation.gap()
    tests = [f"{gap} >= 0", *(f"{gap} > {equation.tolerance(rounding)}" for rounding in Rounding)]
    rows, *counts = source.how_many(numbers, list(map(Expression, tests)))
    broken = dict(zip(Rounding, counts, strict=True))
    allowed = max(_BROKEN_SHARE * rows, min(3, rows // 10))
    rounding = Rounding.WRITTEN if broken[Rounding.WRITTEN] <= allowed else Rounding.COARSE
    if broken[Rounding.FINE] <= broken[rounding]:
        rounding = min(Rounding.FINE, rounding, key=equation.usual_tolerance)
    if rows < _FEWEST_ROWS or broken[rounding] > allowed or _is_too_wide(equation, rounding):
        return None
    rule = equation.rule(rounding)
    varied = (
        source.how_many(numbers, [Expression(rule)], different=True, among_first=n) for n in (1000, None)
    )
    if not any(_is_surprising(equation, rounding, combinations, tried) for (combinations,) in varied):
        return None
    if not _needs_each(source, equation, rounding):
        return None
    return PastRule(str(equation), rule, rows, broken[rounding], *_breakers(source, equation, rounding))


def _is_too_wide(equation: Equation, rounding: Rounding) -> bool:
    """A result that is rounded to whole numbers may always be off by a half."""
    return equation.usual_tolerance(rounding) > _WIDEST * equation.result.size + equation.result.step / 2


def _is_surprising(equation: Equation, rounding: Rounding, combinations: int, tried: int) -> bool:
    """Copies of a plan prove nothing. Each different one would fit by chance if its result fell within tolerance."""
    result = equation.result
    width = max(result.step, 2 * equation.usual_tolerance(rounding))
    places = (result.quantiles[-1] - result.quantiles[0] + result.step) / width
    return combinations >= _FEWEST_COMBINATIONS and combinations * math.log(places) > math.log(_SURE * tried)


def _needs_each(source: Source, equation: Equation, rounding: Rounding) -> bool:
    """Whether it fits clearly worse with any variable held at its median, as it does not if that hardly varies."""
    gap, tolerance, tests = equation.gap(), equation.tolerance(rounding), []
    for one in equation.quantities:
        simpler = equation.gap({one.name: one.quantiles[2]})
        tests += [
            f"{gap} <= {tolerance} and {simpler} > {tolerance}",
            f"{gap} > {tolerance} and {simpler} <= {tolerance}",
        ]
    numbers = {one.name: (one.column, one.numbers) for one in equation.quantities}
    counts = source.how_many(numbers, list(map(Expression, tests)))
    return all(
        better >= max(_FEWEST_TELLING, 2 * worse)
        for better, worse in zip(counts[::2], counts[1::2], strict=True)
    )


def _breakers(
    source: Source, equation: Equation, rounding: Rounding
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The rows that break it, and the first of them in words. Those of a database have no numbers."""
    if not isinstance(source, Table):
        return (), ()
    values = {one.name: source.columns[one.column].through(one.numbers) for one in equation.quantities}
    test = Expression(f"{equation.gap()} > {equation.tolerance(rounding)}")
    rows = np.flatnonzero(test.evaluate(ReadyOperands(values)))
    words = (
        f"{source.place_of(row)}: " + ", ".join(f"{name} {own[row]:g}" for name, own in values.items())
        for row in rows[:_NAMED].tolist()
    )
    return tuple((source.places[rows] + 1).tolist()), tuple(words)
