"""Which values of which plans are flagged, and for what reasons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.judging import plan_fits, ratios_of
from ontobn.probability.checking.numbers import Amounts
from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.reasons import Kind, Parameter, Reason
from ontobn.probability.checking.scores import Checker, Thresholds
from ontobn.probability.data.encoding import Doubt
from ontobn.probability.inference.codes import BLANK, UNSEEN
from ontobn.probability.inference.contraction import Array

_TINY = 1e-30
CERTAIN = 1 / _TINY
"""The suspicion of a plan that is flagged at any threshold."""

Reasons = dict[tuple[Parameter, int], list[Reason]]
"""By parameter and plan, the gravest first."""


class Flags(NamedTuple):
    """The scores as in `Scores`, and the reasons of each value that is flagged.

    `margins` has each checked value's score or ratio over its threshold, so it is flagged below 1. `suspicion` ranks
    whole plans: it is above 1 for those that are flagged, and highest for those that would be at any threshold.
    """

    cells: Array
    plans: Array
    reasons: Reasons
    margins: Array
    suspicion: Array


def flags_of(plans: Plans, limits: Thresholds) -> Flags:
    """No plan's result depends on the others."""
    checker, codes = plans.checker, plans.cases.codes
    if limits.for_ratios:
        judge, amounts = plans.judge, plans.amounts()
        cells, judged = ratios_of(judge, checker, codes, amounts)
        scores, by_cut = plan_fits(judge, checker, codes, amounts)
    else:
        cells = judged = checker.probabilities(codes)
        scores = by_cut = np.array([split.scores for split in checker.splits(codes)])
        amounts = {}
    margins, fits = judged / np.maximum(limits.cells, _TINY)[:, None], by_cut.min(axis=0)
    lowest = np.fmin(np.fmin.reduce(margins, axis=0), fits / max(limits.plans, _TINY))
    low = (judged < limits.cells[:, None]) | (judged == 0)
    reasons: Reasons = {}
    for parameter, case, reason in _broken_rules(plans):
        reasons.setdefault((parameter, case), []).append(reason)
        lowest[case] = 0
    for parameter, case, reason in _suspect_values(plans, low, amounts):
        reasons.setdefault((parameter, case), []).append(reason)
        if reason.kind <= Kind.NEVER_SEEN and not _has_number(amounts, parameter.variable, case):
            lowest[case] = 0
    cuts, findings = by_cut.argmin(axis=0), checker.cuts() if limits.for_ratios else []
    # A flagged finding does not explain a misfit: the prescription may as well be what is wrong.
    explained = [case for one, case in reasons if not (findings and one.variable in findings[cuts[case]])]
    misfits = np.setdiff1d(np.flatnonzero(fits < limits.plans), np.array(explained, np.intp))
    for cell in _least_fitting(plans, misfits, cuts):
        reasons[cell] = [Reason(Kind.WHOLE_PLAN)]
    return Flags(cells, scores.min(axis=0), reasons, margins, 1 / np.maximum(lowest, _TINY))


def _has_number(amounts: Amounts, variable: int | None, case: int) -> bool:
    return variable is not None and variable in amounts and not np.isnan(amounts[variable][case])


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
    plans: Plans, is_low: NDArray[np.bool_], amounts: Amounts
) -> Iterator[tuple[Parameter, int, Reason]]:
    """Each value that is unreadable, was never seen or is improbable, with the first of these that holds.

    A new number is flagged only if it is improbable as a number.
    """
    model, cases, checker, _ = plans
    unreadable = {
        (parameter, case)
        for column, places in cases.binding.unreadable.items()
        for parameter in plans.parameters_in([column])
        for case in np.flatnonzero(np.isin(cases.table.columns[column].codes, places)).tolist()
    }
    for parameter, case in sorted(unreadable, key=lambda cell: (cell[0].name, cell[1])):
        yield parameter, case, Reason(Kind.UNREADABLE)
    low = dict(zip(checker.checked, is_low, strict=True))
    for name in cases.columns:
        variable, states = model.engine.index[name], model.by_id[name].states
        parameter = plans.parameter(variable)
        absent = [states.index(state) for state in cases.binding.values(name).node.absent if state in states]
        unseen = np.isin(cases.codes[variable], [UNSEEN, *absent])
        is_name = np.isnan(amounts[variable]) if variable in amounts else True
        suspects = np.flatnonzero((unseen & is_name) | low.get(variable, False))
        is_binned = variable in amounts and plans.judge.numbers[variable].usual.step
        for case, doubt in zip(suspects.tolist(), cases.doubts(name)[suspects].tolist(), strict=True):
            if (parameter, case) in unreadable:
                continue
            if doubt == Doubt.UNREADABLE:
                yield parameter, case, Reason(Kind.UNREADABLE)
            elif unseen[case]:
                yield parameter, case, Reason(Kind.NEVER_SEEN)
            elif is_binned and _has_number(amounts, variable, case):
                yield parameter, case, Reason(Kind.UNUSUAL_NUMBER)
            else:
                yield parameter, case, Reason(Kind.IMPROBABLE)


def _least_fitting(
    plans: Plans, misfits: NDArray[np.intp], cuts: NDArray[np.intp]
) -> Iterator[tuple[Parameter, int]]:
    """In each plan that does not fit its findings, the value that fits them least."""
    for cut, findings in enumerate(plans.checker.cuts()):
        rest = [variable for variable in plans.checker.checked if variable not in findings]
        if not (len(own := misfits[cuts[misfits] == cut]) and rest):
            continue
        codes = plans.cases.codes[:, own]
        general = codes.copy()
        general[findings] = BLANK
        checker = Checker(plans.model.engine, rest, findings)
        ratios = checker.probabilities(codes) / np.maximum(checker.probabilities(general), 1e-300)
        worst = np.nan_to_num(np.where(codes[rest] >= 0, ratios.round(9), np.nan), nan=np.inf).argmin(axis=0)
        for case, at in zip(own.tolist(), worst.tolist(), strict=True):
            if plans.cases.codes[rest[at], case] != BLANK:
                yield plans.parameter(rest[at]), case
