"""A plan check for each request, with the thresholds of earlier ones."""

from __future__ import annotations

import math
import threading
from collections.abc import Hashable

from ontobn.api.cases import column_of
from ontobn.api.flagging import Setup, _explanations, set_up, thresholds_for, verdict_on
from ontobn.api.models import Model
from ontobn.errors import OntobnError
from ontobn.explorer.json_forms import MAX_NAMES, CheckedPlan, CheckedValue, FlagRequest, PlanCheck
from ontobn.probability.flagging import Thresholds

_MOST_KEPT = 256


class Calibrations:
    """Setting thresholds scores thousands of synthetic plans, which costs far more than checking a few."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Thresholds, str]] = {}
        self._lock = threading.Lock()

    def thresholds(self, setup: Setup, request: FlagRequest) -> tuple[Thresholds, str]:
        checker = setup.checker
        key = (
            setup.model,
            tuple(checker.checked),
            tuple(checker.given),
            request.threshold,
            request.false_alarms,
        )
        if found := self._kept.get(key):
            return found
        with self._lock:
            if key not in self._kept:
                if len(self._kept) >= _MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
                self._kept[key] = thresholds_for(setup, request.threshold, request.false_alarms, None)
            return self._kept[key]


def plan_check(model: Model, request: FlagRequest, calibrations: Calibrations) -> PlanCheck:
    """What `ontobn.flag` gives, plan by plan."""
    import pandas as pd

    keys = list(dict.fromkeys(key for plan in request.plans for key in plan))
    if len(keys) > MAX_NAMES:
        raise OntobnError(f"The plans have over {MAX_NAMES:,} different keys. Give each plan the same ones.")
    rows = [[plan.get(key) for key in keys] for plan in request.plans]
    extra = [request.id] if request.id else []
    setup = set_up(model, pd.DataFrame(rows, columns=keys, dtype=object), request.given, extra=extra)
    cases, checked = setup.cases, setup.checker.checked
    limits, basis = calibrations.thresholds(setup, request)
    cells, scores, reasons, outside = verdict_on(setup, limits)
    expected, against = _explanations(setup, reasons)

    # A finding is not checked, but is listed if it was never seen or breaks a rule.
    shown = [*checked, *sorted({variable for variable, _ in reasons} - set(checked))]
    values: list[list[CheckedValue]] = [[] for _ in scores]
    for place, variable in enumerate(shown):
        name = model.variables[variable].id if variable >= 0 else outside[~variable]
        for case, text in enumerate(cases.texts(cases.columns[name] if variable >= 0 else name)):
            cell = variable, case
            probability = cells[place, case] if place < len(checked) else 0 if cell in reasons else math.nan
            if not math.isnan(probability):
                values[case].append(
                    CheckedValue(
                        variable=name,
                        value=text,
                        probability=probability,
                        flagged=cell in reasons,
                        reason="; ".join(reasons.get(cell, ())),
                        expected=expected.get(cell, ""),
                        against=against.get(cell, ""),
                    )
                )
    named = [column_of(cases.table, name) for name in extra]
    ids = list(cases.texts(named[0])) if named else [None] * len(values)
    flagged = {case for _, case in reasons}
    plans = [
        CheckedPlan(
            row=case + 1,
            id=ids[case],
            flagged=case in flagged,
            score=score if math.isfinite(score) else None,
            values=values[case],
        )
        for case, score in enumerate(scores.tolist())
    ]
    if empty := [plan.row for plan in plans if not plan.values]:
        raise OntobnError(f"Plan {empty[0]} has no value to check. Give it one, or leave it out.")
    used = {*cases.columns.values(), *named}
    unchecked = [name for name in cases.table.names if name not in used]
    return PlanCheck(plans=plans, basis=basis, unchecked=unchecked, notes=cases.notes)
