"""Running the plan check on a table whose errors are planted, or known (dissertation, section 3.2.3)."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import rounded
from ontobn.errors import OntobnError
from ontobn.probability.checking.evaluation import Detection, Trials, detection
from ontobn.probability.checking.flagging import flags_of
from ontobn.probability.checking.known_errors import KnownError, Marks, marks_of
from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.planting import KINDS, planted
from ontobn.probability.checking.reasons import Kind
from ontobn.probability.checking.scores import Checker, Thresholds
from ontobn.probability.data.cases import cases_of
from ontobn.probability.data.cells import Values
from ontobn.probability.data.mapping import NodeMapping
from ontobn.probability.data.table import Column, Table
from ontobn.probability.inference.codes import BLANK
from ontobn.reasoning.wording import listed
from ontobn.runtime import progress, stage

ERROR_RATE = 0.015
_PLANS_WANTED = 5000
"""A small table is used several times over, so that the result does not hang on where a few errors fell."""


class ErrorDetection(NamedTuple):
    """Each holds "all", and each kind and severity of error."""

    cells: Mapping[str, Detection]
    plans: Mapping[str, Detection]


class Levels(NamedTuple):
    cells: Trials
    plans: Trials


class Planting(NamedTuple):
    """`moved` names the variables of the prescription. No `kinds` means all."""

    kinds: Sequence[str]
    rate: float
    moved: Sequence[str]
    copies: int
    seed: int


def planting_of(
    kinds: Sequence[str], rate: float | None, moved: Sequence[str], plans: int, seed: int
) -> Planting:
    """For so many `plans` in all folds together."""
    rate = ERROR_RATE if rate is None else rate
    if unknown := sorted(set(kinds) - set(KINDS)):
        raise OntobnError(f"There is no kind of error '{unknown[0]}'. The kinds are {listed(list(KINDS))}.")
    if not 0 < rate < 1:
        raise OntobnError(f"The rate of errors is a share between 0 and 1, such as 0.015, not {rate:g}.")
    return Planting(kinds, rate, moved, max(1, round(_PLANS_WANTED / plans)), seed)


def detection_seconds(plans: Plans, planting: Planting | None) -> float:
    """An estimate for either way to measure."""
    checker, codes = plans.checker, plans.cases.codes
    priors = checker.engine.seconds_for_posteriors(np.full_like(codes[:, :1], BLANK), checker.checked)
    if not planting:
        return priors + checker.seconds(codes)
    return len(set(planting.kinds or KINDS)) * (priors + checker.seconds(np.tile(codes, planting.copies)))


def planted_trials(plans: Plans, limits: Thresholds, planting: Planting, fold: int) -> dict[str, Levels]:
    """Each kind goes into its own copies of the table."""
    moved = [plans.model.engine.index[name] for name in planting.moved]
    if unchecked := [one for one in moved if one not in plans.checker.checked]:
        name = plans.model.variables[unchecked[0]].id
        raise OntobnError(f"{name} is given or has no column, so it cannot be part of the prescription.")
    rows = np.tile(np.arange(plans.cases.table.rows), planting.copies)
    groups = {}
    for place, (kind, words) in enumerate(KINDS.items()):
        if not planting.kinds or kind in planting.kinds:
            rng = np.random.default_rng([planting.seed, place, fold])
            with stage(f"Planting {words}"):
                spoilt, wrong = _with_errors(
                    plans, rows, _prescription_of(plans.checker, moved), kind, planting.rate, rng
                )
                if wrong.any():
                    groups[words] = _trials(spoilt, limits, wrong, plans.cases.table.places[rows])
    return groups


def known_trials(plans: Plans, limits: Thresholds, errors: Sequence[KnownError]) -> dict[str, Levels]:
    """The errors of each kind or severity are set against all that is clean."""
    marks = marks_of(plans, errors)
    cells, whole = _trials(plans, limits, marks["all"], plans.cases.table.places)
    return {
        name: Levels(cells.where(own.ravel() | ~cells.wrong), whole.where(own.any(axis=0) | ~whole.wrong))
        for name, own in marks.items()
    }


def error_detection(folds: Sequence[Mapping[str, Levels]], seed: int) -> ErrorDetection:
    """The figures of all folds together."""
    names = dict.fromkeys(name for fold in folds for name in fold)
    groups = {name: _pooled([fold[name] for fold in folds if name in fold]) for name in names}
    if not groups:
        raise OntobnError(
            "No error could be planted. Try a higher rate, more plans, or another kind of error."
        )
    if "all" not in groups:
        groups = {"all": _pooled(list(groups.values())), **(groups if len(groups) > 1 else {})}
    progress.info("Resampling")
    return ErrorDetection(
        {
            name: detection(cells.where(~np.isnan(cells.suspicion)), seed)
            for name, (cells, _) in groups.items()
        },
        {name: detection(plans, seed) for name, (_, plans) in groups.items()},
    )


def _pooled(parts: Sequence[Levels]) -> Levels:
    if len(parts) == 1:
        return parts[0]
    return Levels._make(
        Trials._make(map(np.concatenate, zip(*level, strict=True))) for level in zip(*parts, strict=True)
    )


def _trials(plans: Plans, limits: Thresholds, wrong: Marks, rows: NDArray[np.intp]) -> Levels:
    """A cell is as suspect as it is improbable. A plan is as suspect as its lowest score over that score's threshold.

    The cells are flat, variable by variable, and a blank's suspicion is NaN.
    """
    checker, codes = plans.checker, plans.cases.codes
    flags = flags_of(plans, limits)
    flagged, flagged_plans = np.zeros_like(wrong), np.zeros(len(rows), bool)
    scores = np.vstack([flags.cells, flags.plans])
    margins = np.fmin.reduce(scores / np.maximum([*limits.cells, limits.plans], 1e-8)[:, None], axis=0)
    for (parameter, case), why in flags.reasons.items():
        flagged_plans[case] = True
        if why[0].kind <= Kind.NEVER_SEEN:
            margins[case] = 0
        if parameter.variable is not None and parameter.variable in checker.checked:
            flagged[checker.checked.index(parameter.variable), case] = True
    priors = checker.engine.posteriors(np.full_like(codes[:, :1], BLANK), checker.checked).marginals
    # UNSEEN and BLANK, being -2 and -1, pick the two added values.
    common = np.array(
        [
            np.append(prior, [0, np.nan])[codes[one]]
            for prior, one in zip(priors, checker.checked, strict=True)
        ]
    )
    return Levels(
        Trials(
            -flags.cells.ravel().round(14),
            -common.ravel(),
            flagged.ravel(),
            wrong.ravel(),
            np.tile(rows.astype(np.int32), len(wrong)),
        ),
        Trials(
            -margins.astype(np.float32).astype(np.float64),
            -np.fmin.reduce(common, axis=0, initial=1),
            flagged_plans,
            np.logical_or.reduce(wrong),
            rows,
        ),
    )


def _with_errors(
    plans: Plans,
    rows: NDArray[np.intp],
    prescription: Collection[int],
    kind: str,
    rate: float,
    rng: np.random.Generator,
) -> tuple[Plans, Marks]:
    """Some rows of the table, with errors planted in their text, so that rules and bins meet them as real ones."""
    model, cases, checker, _ = plans
    mapping = cases.binding.mapping
    variables = [model.variables[one] for one in checker.checked]
    nodes = [mapping.nodes.get(one.id, NodeMapping()) for one in variables]
    names = [cases.columns[one.id] for one in variables]
    columns = {name: Column(values, codes[rows]) for name, (values, codes) in cases.table.columns.items()}
    changed, wrong = planted(
        [columns[name] for name in names],
        [_meanings(cases.binding.values(one.id), node) for one, node in zip(variables, nodes, strict=True)],
        [place for place, one in enumerate(checker.checked) if one in prescription],
        kind,
        rate,
        rng,
    )
    columns.update(zip(names, changed, strict=True))
    table = Table(
        cases.table.title,
        list(columns),
        cases.table.usual,
        lambda wanted: ([columns[one] for one in wanted], len(rows)),
    )
    spoilt = cases_of(
        table, model, model.aliases, replace(mapping, derived={}), rules=plans.rules, strict=True
    )
    return plans._replace(cases=spoilt._replace(absent=cases.absent)), wrong


def _meanings(values: Values, node: NodeMapping) -> NDArray[np.intp]:
    places: dict[float | str, int] = {"": BLANK}
    meant: Iterator[float | str] = (
        key if number != number else rounded(number) if node.rounded else number
        for key, number in zip(values.keys, values.numbers, strict=True)
    )
    return np.array([places.setdefault(one, len(places)) for one in meant], np.intp)


def _prescription_of(checker: Checker, named: Sequence[int]) -> list[int]:
    """What moves as a whole from one patient to another: by default, all that is checked but the first findings."""
    findings = next(iter(checker.cuts()), [])
    return list(named) or [one for one in checker.checked if one not in findings]
