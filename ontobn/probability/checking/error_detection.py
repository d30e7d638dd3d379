"""Running the plan check on a table whose errors are planted, or known (dissertation, section 3.2.3)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import OntobnError
from ontobn.probability.checking.evaluation import Detection, Trials, detection
from ontobn.probability.checking.flagging import flags_of
from ontobn.probability.checking.known_errors import KnownError, Marks, marks_of
from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.planting import FACTORS, KINDS
from ontobn.probability.checking.scores import Thresholds
from ontobn.probability.checking.spoiling import Prescription, with_errors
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
    """Each of the `kinds` goes into so many `copies` of the table, at a `rate`."""

    kinds: Sequence[str]
    rate: float
    copies: int
    seed: int


def planting_of(kinds: Sequence[str], rate: float | None, plans: int, seed: int) -> Planting:
    """For so many `plans` in all folds together. Errors in the dose alone are planted at a rate only if asked for."""
    rate = ERROR_RATE if rate is None else rate
    if unknown := sorted(set(kinds) - set(KINDS)):
        raise OntobnError(f"There is no kind of error '{unknown[0]}'. The kinds are {listed(list(KINDS))}.")
    if not 0 < rate < 1:
        raise OntobnError(f"The rate of errors is a share between 0 and 1, such as 0.015, not {rate:g}.")
    chosen = [kind for kind in KINDS if kind in kinds or not (kinds or kind in FACTORS)]
    return Planting(chosen, rate, max(1, round(_PLANS_WANTED / plans)), seed)


def detection_seconds(plans: Plans, planting: Planting | None) -> float:
    """An estimate for either way to measure."""
    checker, codes = plans.checker, plans.cases.codes
    priors = checker.engine.seconds_for_posteriors(np.full_like(codes[:, :1], BLANK), checker.checked)
    if not planting:
        return priors + checker.seconds(codes)
    return len(planting.kinds) * (priors + checker.seconds(np.tile(codes, planting.copies)))


def planted_trials(
    plans: Plans, limits: Thresholds, planting: Planting, prescription: Prescription, fold: int
) -> dict[str, Levels]:
    rows = np.tile(np.arange(plans.cases.table.rows), planting.copies)
    groups = {}
    for kind in planting.kinds:
        rng = np.random.default_rng([planting.seed, list(KINDS).index(kind), fold])
        with stage(f"Planting {KINDS[kind]}"):
            spoilt, wrong = with_errors(plans, rows, prescription, kind, planting.rate, rng)
            if wrong.any():
                groups[KINDS[kind]] = _trials(spoilt, limits, wrong, plans.cases.table.places[rows])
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
    for parameter, case in flags.reasons:
        flagged_plans[case] = True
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
            np.log(flags.suspicion).round(6),
            -np.fmin.reduce(common, axis=0, initial=1),
            flagged_plans,
            np.logical_or.reduce(wrong),
            rows,
        ),
    )
