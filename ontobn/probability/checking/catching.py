"""Putting one error into each plan of a fold, for the check and its rivals to find."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.catches import FoldVerdicts, Verdicts
from ontobn.probability.checking.flagging import flags_of
from ontobn.probability.checking.plans import Plans
from ontobn.probability.checking.planting import KINDS
from ontobn.probability.checking.rivals import rival_scores
from ontobn.probability.checking.scores import Thresholds
from ontobn.probability.checking.spoiling import Prescription, copied, with_errors
from ontobn.probability.data.cases import Cases
from ontobn.runtime import stage

_ERRORS_WANTED = 3000
"""Of each kind, in all folds together. A short table is used several times over, and a long one in part."""


def one_error_each(
    plans: Plans,
    limits: Thresholds,
    past: Cases | None,
    prescription: Prescription,
    kinds: Sequence[str],
    total: int,
    seeds: tuple[int, int],
) -> FoldVerdicts:
    """The `plans` are a part of so many in `total`. Rivals learn from the `past` ones. No `kinds` means all."""
    rows, repeated = _rows(plans, total, seeds)
    copies = {"": (copied(plans, rows, {}), np.ones(len(rows), bool))}
    for place, kind in enumerate(KINDS):
        if kind in kinds or not kinds:
            rng = np.random.default_rng([*seeds, place + 1, 1])
            spoilt, wrong = with_errors(plans, repeated, prescription, kind, None, rng)
            if wrong.any():
                copies[KINDS[kind]] = spoilt, np.logical_or.reduce(wrong)
    with stage("Trying the rivals"):
        tables = [copy.cases for copy, _ in copies.values()]
        scores = rival_scores(past, tables, prescription.variables, seeds[0]) if past else [{}] * len(tables)
    verdicts = {}
    for (words, (copy, kept)), own in zip(copies.items(), scores, strict=True):
        with stage(f"Checking plans with {words or 'no error'}"):
            verdicts[words] = Verdicts(
                len(np.unique(repeated[: len(kept)][kept])),
                _flagged(copy, limits)[kept],
                {setting: found[kept] for setting, found in own.items()},
            )
    return FoldVerdicts(verdicts.pop(""), verdicts, tuple(prescription.variables), prescription.dose)


def one_error_seconds(plans: Plans, kinds: Sequence[str], total: int) -> float:
    """An estimate for the check's part."""
    _, repeated = _rows(plans, total, (0, 0))
    return len(set(kinds or KINDS)) * plans.checker.seconds(plans.cases.codes[:, repeated])


def _rows(plans: Plans, total: int, seeds: tuple[int, int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Those that take part, and their copies."""
    count, share = plans.cases.table.rows, _ERRORS_WANTED / total
    rows = np.random.default_rng(seeds).permutation(count)[: max(1, round(count * share))]
    return rows, np.tile(rows, max(1, round(share)))


def _flagged(plans: Plans, limits: Thresholds) -> NDArray[np.bool_]:
    cases = [case for _, case in flags_of(plans, limits).reasons]
    return np.isin(np.arange(plans.cases.table.rows), cases)
