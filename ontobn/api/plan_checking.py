"""Checking treatment plans (dissertation, chapter 3), and measuring a model on held-out cases."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ontobn.api.cases import (
    Data,
    MappingSource,
    ModelSource,
    mapping_for,
    open_network,
    open_table,
    read_cases,
)
from ontobn.cells.expressions import Expression
from ontobn.errors import OntobnError
from ontobn.files import format_suffix
from ontobn.messages import Message, Setting
from ontobn.probability.checking.calibration import ThresholdOptions, calibrating
from ontobn.probability.checking.error_detection import (
    ERROR_RATE,
    detection_seconds,
    with_known_errors,
    with_planted_errors,
)
from ontobn.probability.checking.evaluation import Metrics
from ontobn.probability.checking.explanations import check_plans
from ontobn.probability.checking.plans import Plans, plans_of
from ontobn.probability.checking.prediction import prediction_scores
from ontobn.probability.data.names import Names, resolved
from ontobn.probability.model import BayesianNetwork
from ontobn.translators.reports.evaluation import metrics_json, metrics_lines
from ontobn.translators.reports.methods import detection_method, prediction_method

if TYPE_CHECKING:
    import pandas as pd


def flag(
    model: ModelSource,
    data: Data,
    *,
    given: Names = (),
    threshold: float | None = None,
    false_alarms: float | None = None,
    held_out: Data = None,
    id: str | None = None,
    mapping: MappingSource | None = None,
    held_out_mapping: MappingSource | None = None,
) -> pd.DataFrame:
    """Check each recorded value against the findings that are `given`, or else against all other values.

    A cell is flagged if it breaks a rule, is a name never seen, or is unlikely; a number is judged by how far it lies
    from the usual ones. A share `false_alarms` (0.05) of clean plans get any flag, as the fit's cross-validation
    showed, or else the clean plans in `held_out`. With `given`, and for a model from elsewhere, synthetic plans stand
    in for the former. A `threshold` flags each value that is less probable instead. `mapping` says how this table
    differs from the one that the model was fitted on, and holds for the clean plans too unless they have a
    `held_out_mapping`. docs/plan-checking.md describes the columns.
    """
    from ontobn.translators.frames.flags import flag_frame

    plans = _read_plans(open_network(model), data, given, mapping, id=id)
    options = _threshold_options(plans, threshold, false_alarms, held_out, held_out_mapping)
    return flag_frame(check_plans(plans, options), id)


def probabilities(
    model: ModelSource, data: Data, *, given: Names = (), mapping: MappingSource | None = None
) -> pd.DataFrame:
    """The probability of each recorded value, in the table's own shape: `flag` without the judgement."""
    from ontobn.translators.frames.flags import probability_frame

    plans = _read_plans(open_network(model), data, given, mapping, with_rules=False)
    return probability_frame(plans, plans.checker.probabilities(plans.cases.codes))


@dataclass(frozen=True, repr=False)
class Evaluation(Metrics):
    """Prints as tables, and saves as text, JSON or plots."""

    SUFFIXES: ClassVar[Collection[str]] = (".txt", ".json", ".svg", ".png", ".pdf")

    def _files(self, path: Path) -> Mapping[Path, str | bytes]:
        suffix = format_suffix(path)
        if suffix in (".txt", ".json"):
            return {path: metrics_json(self) if suffix == ".json" else f"{self}\n"}
        from ontobn.translators.pictures.plots.curves import metrics_chart

        return {path: metrics_chart(self, suffix)}

    def __repr__(self) -> str:
        return "\n".join(metrics_lines(self))


def evaluate(
    model: ModelSource,
    data: Data,
    *,
    targets: Names = (),
    given: Names = (),
    errors: Data = None,
    kinds: Names = (),
    rate: float | None = None,
    prescription: Names = (),
    threshold: float | None = None,
    false_alarms: float | None = None,
    held_out: Data = None,
    mapping: MappingSource | None = None,
    seed: int = 0,
) -> Evaluation:
    """Measure how well `flag` finds errors in cases that the model has not seen, or how well it predicts `targets`.

    Errors of some `kinds` (value, digit, prescription) are planted at a `rate` (0.015), unless `errors` lists the
    known ones by row and variable. `given`, `mapping` and the thresholds are those of `flag`. Targets are predicted
    from the variables `given`, or else from all others.
    """
    model = open_network(model)
    model.require_tables()
    chosen = [kinds] if isinstance(kinds, str) else list(kinds)
    moved = [model.engine.index[name] for name in resolved(model.aliases, prescription)]
    planting = bool(chosen or moved) or rate is not None
    if seed < 0:
        raise OntobnError("The seed cannot be negative.")
    if asked := resolved(model.aliases, targets):
        if planting or any(one is not None for one in (errors, threshold, false_alarms, held_out)):
            raise OntobnError(
                "Errors and thresholds belong to plan checking. Leave out either them or the targets."
            )
        cases = read_cases(model, data, mapping=mapping_for(model, mapping))
        findings = resolved(model.aliases, given)
        scores, notes = prediction_scores(model, cases, asked, findings, seed)
        return Evaluation(prediction_method(findings), {}, {}, scores, tuple(notes))
    if planting and errors is not None:
        raise OntobnError("Give either a list of known errors, or the kinds and rate of those to plant.")

    plans = _read_plans(model, data, given, mapping)
    if not plans.cases.table.rows:
        raise OntobnError(f"{plans.cases.table.title} has no rows.")
    options = _threshold_options(plans, threshold, false_alarms, held_out)
    with calibrating(
        plans, options, lambda: detection_seconds(plans, chosen, planting=errors is None)
    ) as calibration:
        if errors is None:
            rate = ERROR_RATE if rate is None else rate
            found = with_planted_errors(plans, calibration.thresholds, chosen, rate, moved, seed)
        else:
            known = open_table(errors, ["row", "variable", "severity", "kind"])
            found = with_known_errors(plans, calibration.thresholds, known, seed)
    notes = [*plans.cases.notes, *calibration.notes, *found.notes]
    return Evaluation(detection_method(plans, calibration, found), found.cells, found.plans, {}, tuple(notes))


def _read_plans(
    model: BayesianNetwork,
    data: Data,
    given: Names,
    mapping: MappingSource | None,
    *,
    id: str | None = None,
    with_rules: bool = True,
) -> Plans:
    model.require_tables()
    settings, findings = mapping_for(model, mapping), resolved(model.aliases, given)
    rules = [Expression(text) for text in settings.rules] if with_rules else []
    cases = read_cases(model, data, mapping=settings, extra=[id] if id else (), rules=rules, strict=True)
    return plans_of(model, cases, findings, rules)


def _threshold_options(
    plans: Plans,
    threshold: float | None,
    false_alarms: float | None,
    held_out: Data,
    mapping: MappingSource | None = None,
) -> ThresholdOptions:
    if threshold is not None and (false_alarms is not None or held_out is not None):
        raise OntobnError(
            Message(
                "Give either ",
                Setting("threshold"),
                ", or ",
                Setting("false_alarms"),
                " and ",
                Setting("held_out"),
                ", which set the thresholds for you.",
            )
        )
    if held_out is None:
        if mapping is not None:
            raise OntobnError(Message(Setting("held_out_mapping"), " goes with ", Setting("held_out"), "."))
        return ThresholdOptions(threshold, false_alarms)
    settings = plans.cases.binding.mapping if mapping is None else mapping_for(plans.model, mapping)
    clean = read_cases(plans.model, held_out, mapping=settings, rules=plans.rules, strict=True)
    return ThresholdOptions(threshold, false_alarms, clean)
