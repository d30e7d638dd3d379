"""A copy of some plans with errors in their text, so that rules and bins meet them as real ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.expressions import Expression
from ontobn.cells.numbers import proven_mark, rounded
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.checking.known_errors import Marks
from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.planting import FACTORS, Planted, planted, rewritten
from ontobn.probability.checking.prescriptions import is_dose
from ontobn.probability.data.cases import Cases, cases_of
from ontobn.probability.data.cells import Values
from ontobn.probability.data.table import Column, Table
from ontobn.probability.data.units import dose_unit
from ontobn.probability.inference.codes import BLANK


class Prescription(NamedTuple):
    """The `variables` that move as a whole from one patient to another, and the total `dose` if there is one."""

    variables: Sequence[str]
    dose: str | None


def prescription_of(
    plans: Plans, named: Sequence[str], dose: Sequence[str], kinds: Sequence[str]
) -> Prescription:
    """By default the doses and fractions, and what a rule ties to them; else all but the first findings."""
    checked = {one.name: one for one in plans.checked}
    if unchecked := [name for name in (*named, *dose) if name not in checked]:
        raise OntobnError(
            f"{unchecked[0]} is given or has no column, so it cannot be part of the prescription."
        )
    following = _following(plans)
    if computed := [name for name in dose if plans.cases.columns[name] in following]:
        raise OntobnError(f"{computed[0]} is computed from other values, so it cannot be wrong by itself.")
    doses = {name for name, one in checked.items() if name in dose or is_dose([name, one.column])}
    for rule in plans.rules:
        involved = {one.name for one in plans.parameters_in(plans.rule_columns(rule))}
        if (
            involved & doses
            and len(involved) > 2
            and all(_size(plans.cases, one) for one in involved & checked.keys())
        ):
            doses |= involved
    findings = next(iter(plans.checker.cuts()), [])
    variables = named or [
        name for name, one in checked.items() if (name in doses if doses else one.variable not in findings)
    ]
    entered = [name for name in variables if plans.cases.columns[name] not in following]
    candidates = dose or [name for name in entered if plans.cases.binding.values(name).hints.dose]
    sizes = {name: size for name in candidates if (size := _size(plans.cases, name))}
    if not sizes and (dose or FACTORS.keys() & kinds):
        raise OntobnError(
            Message(
                "No checked variable is known to hold doses as numbers. Name one with ", Setting("dose"), "."
            )
        )
    return Prescription(variables, max(sizes, key=sizes.__getitem__, default=None))


def _size(cases: Cases, name: str) -> float:
    """The median of a variable's numbers, taken as doses, in Gy; or 0 if it has none."""
    values = cases.binding.values(name)
    numbers = cases.table.columns[values.column].through(values.numbers)
    if not len(numbers := numbers[numbers > 0]):
        return 0
    median = float(np.median(numbers))
    return median * (values.unit or dose_unit([median])).size


def _following(plans: Plans) -> dict[str, str]:
    """The computed columns that a real error would change too, with their expressions.

    A variable that is also made from something unchecked is not among them. It takes the errors in that one's place.
    """
    cases, found = plans.cases, dict[str, str]()
    binding, checked = cases.binding, {cases.columns[one.name] for one in plans.checked}
    for column, text in {**cases.table.computed, **binding.mapping.derived}.items():
        if column in cases.table.columns:
            expression = Expression(text)
            inputs = {binding.column_for(name, expression) for name in expression.names}
            if inputs <= checked | found.keys() or (
                column not in checked and inputs <= cases.table.columns.keys()
            ):
                found[column] = text
    return found


def with_errors(
    plans: Plans,
    rows: NDArray[np.intp],
    prescription: Prescription,
    kind: str,
    rate: float | None,
    rng: np.random.Generator,
) -> tuple[Plans, Marks]:
    """Some rows of the table, with errors at a `rate`, or else one in each."""
    cases, following = plans.cases, _following(plans)
    is_entered = np.array([cases.columns[one.name] not in following for one in plans.checked])
    names = [one.name for one in compress(plans.checked, is_entered)]
    headings = [cases.columns[name] for name in names]
    clean = [Column(values, codes[rows]) for values, codes in map(cases.table.columns.__getitem__, headings)]
    moved = [names.index(name) for name in prescription.variables if name in names]
    if kind not in FACTORS:
        meanings = [_numbered(meanings_of(cases.binding.values(name))) for name in names]
        changed = planted(clean, meanings, moved, kind, rate, rng)
    elif dose := prescription.dose:
        changed = rewritten(clean, names.index(dose), _multiples(cases, dose, FACTORS[kind]), rate, rng)
    else:
        changed = Planted(clean, np.zeros((len(names), len(rows)), bool))
    spoilt = copied(plans, rows, dict(zip(headings, changed.columns, strict=True)))
    wrong = np.zeros((len(is_entered), len(rows)), bool)
    wrong[is_entered] = changed.wrong
    for place in np.flatnonzero(~is_entered).tolist():
        before, after = (_meant(one.cases, plans.checked[place].name) for one in (plans, spoilt))
        wrong[place] = (before[rows] != after) & changed.wrong.any(axis=0)
    return spoilt, wrong


def copied(plans: Plans, rows: NDArray[np.intp], changed: dict[str, Column]) -> Plans:
    """Some rows, with other cells in some columns, and in those that are computed from them."""
    model, cases, following = plans.model, plans.cases, _following(plans)
    columns = {name: Column(values, codes[rows]) for name, (values, codes) in cases.table.columns.items()}
    columns |= changed
    table = Table(
        cases.table.title,
        list(columns),
        cases.table.usual,
        lambda wanted: ([columns[one] for one in wanted], len(rows)),
    )
    units = dict(cases.table.units)
    for column in following.keys() & cases.table.computed.keys():
        units[column] = cases.binding.unit_of(Expression(following[column]).names[0]) or units[column]
    table.marks, table.units = cases.table.marks, units
    mapping = replace(cases.binding.mapping, derived=following)
    copy = cases_of(table, model, model.aliases, mapping, rules=plans.rules, strict=True)
    return plans._replace(cases=copy._replace(absent=cases.absent))


def _meant(cases: Cases, name: str) -> NDArray[np.object_]:
    values = cases.binding.values(name)
    return cases.table.columns[values.column].through(np.array(meanings_of(values), object))


def meanings_of(values: Values) -> list[float | str]:
    """Alike for the distinct values that mean the same, and "" for a blank."""
    return [
        key if number != number else rounded(number) if values.node.rounded else number
        for key, number in zip(values.keys, values.numbers.tolist(), strict=True)
    ]


def _numbered(meanings: Sequence[float | str]) -> NDArray[np.intp]:
    places: dict[float | str, int] = {"": BLANK}
    return np.array([places.setdefault(one, len(places)) for one in meanings], np.intp)


def _multiples(cases: Cases, name: str, factor: float) -> list[str]:
    """Of each distinct value, as its column would write it, to two decimals; "" if it is no dose."""
    values = cases.binding.values(name)
    mark = cases.binding.mapping.decimal or proven_mark(values.keys) or cases.table.usual or "."
    unit = f" {values.unit.name}" if values.unit else ""
    return [
        f"{round(number * factor, 2):.10g}".replace(".", mark) + unit if number >= 0.1 else ""
        for number in values.numbers.tolist()
    ]
