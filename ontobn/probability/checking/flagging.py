"""Which values of which plans are flagged, and for what reasons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.reasons import Kind, Parameter, Reason
from ontobn.probability.checking.scores import Checker, Thresholds
from ontobn.probability.data.encoding import Doubt
from ontobn.probability.inference.codes import BLANK, UNSEEN
from ontobn.probability.inference.contraction import Array

Reasons = dict[tuple[Parameter, int], list[Reason]]
"""By parameter and plan, the gravest first."""


class Flags(NamedTuple):
    """The scores as in `Scores`, and the reasons of each value that is flagged."""

    cells: Array
    plans: Array
    reasons: Reasons


def flags_of(plans: Plans, limits: Thresholds) -> Flags:
    cells = plans.checker.probabilities(plans.cases.codes)
    scores, cuts = plans.checker.plan_scores(plans.cases.codes)
    reasons: Reasons = {}
    for parameter, case, reason in (*_broken_rules(plans), *_suspect_values(plans, cells, limits)):
        reasons.setdefault((parameter, case), []).append(reason)
    checked = plans.checked
    for place, case in np.argwhere(cells == 0).tolist():
        reasons.setdefault((checked[place], case), [Reason(Kind.IMPROBABLE)])
    flagged = np.array([case for _, case in reasons], np.intp)
    misfits = np.setdiff1d(np.flatnonzero(scores < limits.plans), flagged)
    for cell in _least_fitting(plans, misfits, cuts):
        reasons[cell] = [Reason(Kind.WHOLE_PLAN)]
    return Flags(cells, scores, reasons)


def _broken_rules(plans: Plans) -> Iterator[tuple[Parameter, int, Reason]]:
    """The blame goes to a rule's checked variables if it has any, and among these to those that are filled in."""
    cases = plans.cases
    for rule in plans.rules:
        involved = plans.parameters_in(plans.rule_columns(rule))
        blamed = [one for one in involved if one.variable in plans.checker.checked] or involved
        holds = rule.evaluate(cases.binding).to_numpy(bool, na_value=True)
        for case in np.flatnonzero(~holds).tolist():
            filled = [
                one for one in blamed if one.variable is None or cases.codes[one.variable, case] != BLANK
            ]
            for parameter in filled or blamed:
                yield parameter, case, Reason(Kind.RULE, rule.text)


def _suspect_values(
    plans: Plans, cells: Array, limits: Thresholds
) -> Iterator[tuple[Parameter, int, Reason]]:
    """Each value that is unreadable, was never seen or is improbable, with the first of these that holds."""
    model, cases, checker, _ = plans
    unreadable = {
        (parameter, case)
        for column, places in cases.binding.unreadable.items()
        for parameter in plans.parameters_in([column])
        for case in np.flatnonzero(np.isin(cases.table.columns[column].codes, places)).tolist()
    }
    for parameter, case in sorted(unreadable, key=lambda cell: (cell[0].name, cell[1])):
        yield parameter, case, Reason(Kind.UNREADABLE)
    low = dict(zip(checker.checked, cells < limits.cells[:, None], strict=True))
    for name in cases.columns:
        variable, states = model.engine.index[name], model.by_id[name].states
        parameter = plans.parameter(variable)
        absent = [states.index(state) for state in cases.binding.values(name).node.absent if state in states]
        unseen = np.isin(cases.codes[variable], [UNSEEN, *absent])
        suspects = np.flatnonzero(unseen | low.get(variable, False))
        for case, doubt in zip(suspects.tolist(), cases.doubts(name)[suspects].tolist(), strict=True):
            if (parameter, case) in unreadable:
                continue
            if doubt == Doubt.UNREADABLE:
                yield parameter, case, Reason(Kind.UNREADABLE)
            elif unseen[case]:
                yield parameter, case, Reason(Kind.NEVER_SEEN)
            else:
                yield parameter, case, Reason(Kind.IMPROBABLE)


def _least_fitting(
    plans: Plans, misfits: NDArray[np.intp], cuts: NDArray[np.intp]
) -> Iterator[tuple[Parameter, int]]:
    """In each plan that does not fit its findings, the value that fits them least."""
    for cut, findings in enumerate(plans.checker.cuts()):
        if not len(own := misfits[cuts[misfits] == cut]):
            continue
        rest = [variable for variable in plans.checker.checked if variable not in findings]
        codes = plans.cases.codes[:, own]
        general = codes.copy()
        general[findings] = BLANK
        checker = Checker(plans.model.engine, rest, findings)
        ratios = checker.probabilities(codes) / np.maximum(checker.probabilities(general), 1e-300)
        worst = np.nan_to_num(ratios, nan=np.inf).argmin(axis=0)
        for case, at in zip(own.tolist(), worst.tolist(), strict=True):
            if plans.cases.codes[rest[at], case] != BLANK:
                yield plans.parameter(rest[at]), case
