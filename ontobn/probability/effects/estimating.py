"""The crude and adjusted effects in a cohort, on the first valid adjustment set that its rows can serve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import LimitError, OntobnError
from ontobn.probability.effects.columns import Cohort, Column, Variable
from ontobn.probability.effects.contrasts import known_states, outcome_of, reference_of
from ontobn.probability.effects.intervals import (
    mean_difference,
    mean_of,
    risk_difference,
    risk_of,
    risk_ratio,
)
from ontobn.probability.effects.overlap import MOST_GAPS, empty_strata, empty_stretches
from ontobn.probability.effects.results import Choice, Effects, Gap, Level, Refused
from ontobn.probability.effects.standardising import Covariates, standardised, strata_of
from ontobn.reasoning.wording import counted, listed
from ontobn.runtime import progress

MAX_LEVELS = 20
MOST_SETS_TRIED = 100
_FEW_VALUES = 10
_FULL_CELL = 5
_MOST_EXTRAPOLATED = 0.05
"""The share of the rows that may lie in a stretch of a measurement with nobody to compare."""
_ROWS_KEPT = 0.9
"""A set waits its turn if blanks leave it a smaller share of the rows that another set has."""
_FEW_EVENTS = 5


class Candidate(NamedTuple):
    """A valid adjustment set, by the ids of its variables."""

    names: Sequence[str]
    choice: Choice


class _Sample(NamedTuple):
    """The complete rows under one set. `gaps` are the largest of `gap_count` that forbid it; `thin` ones do not."""

    rows: NDArray[np.bool_]
    exposure: Variable
    variables: Sequence[Variable]
    covariates: Covariates
    gaps: Sequence[Gap] = ()
    gap_count: int = 0
    thin: Sequence[Gap] = ()


def effects_of(
    cohort: Cohort,
    exposure: str,
    outcome: str,
    candidates: Sequence[Candidate],
    *,
    reference: object = None,
    outcome_state: object = None,
) -> Effects:
    """The `candidates` come in order of preference. With none, there is only the crude comparison."""
    response, state = outcome_of(cohort[outcome], outcome_state)
    exposed = cohort[exposure].stated_as
    known = (exposed.codes >= 0) & (response.codes >= 0)
    _check_levels(exposed.within(known).compacted(), response.label)
    chosen, sample, refused = _first_served(cohort, exposed, known, candidates)
    assert response.numbers is not None
    numbers, is_risk = response.numbers[sample.rows], state is not None
    base = reference_of(cohort[exposure], sample.exposure, reference)
    crude = levels_of(sample.exposure, base, numbers, Covariates.of(len(numbers)), is_risk=is_risk)
    adjusted = levels_of(sample.exposure, base, numbers, sample.covariates, is_risk=is_risk) if chosen else ()
    names = chosen.names if chosen else ()
    continuous = tuple(one.label for one in sample.variables if one.numbers is not None)
    uncut = {*continuous, *([] if is_risk else [response.label])}
    blanks = map(cohort.blanks, [exposed, response, *(cohort[name].stated_as for name in names)])
    return Effects(
        exposure=exposed.label,
        outcome=response.label,
        reference=sample.exposure.states[base],
        outcome_state=state,
        outcome_states=known_states(response, state) if is_risk else (),
        crude=crude,
        adjusted=adjusted,
        adjusted_for=tuple(map(cohort.label, names)) if chosen else None,
        choice=chosen.choice if chosen else None,
        continuous=continuous,
        refused=tuple(refused),
        rows=len(numbers),
        incomplete=len(known) - len(numbers),
        filtered=cohort.filtered,
        blanks=tuple(one for one in blanks if one.rows),
        matched=tuple((cohort.label(name), heading) for name, heading in cohort.columns.items()),
        unused=tuple(cohort.binding.unused),
        columns=tuple(
            one._replace(treatment="numbers") if one.node in uncut else one
            for one in (cohort[name].summary for name in (exposure, outcome, *names))
        ),
        notes=(
            *_cautions([cohort[name] for name in names], sample, crude),
            *_censoring([cohort[name] for name in (outcome, *names)], uncut),
            *cohort.table.omissions.notes(),
            *cohort.binding.unreadable_notes(),
        ),
    )


def levels_of(
    exposure: Variable, reference: int, outcome: NDArray[np.float64], covariates: Covariates, *, is_risk: bool
) -> tuple[Level, ...]:
    """Each level's standardised risk or mean, set against that of the reference, which comes first."""
    levels, base = [], None
    for code in sorted(range(len(exposure.states)), key=lambda code: code != reference):
        group = exposure.codes == code
        own = standardised(outcome, group, covariates, is_risk=is_risk)
        name, rows = exposure.states[code], int(group.sum())
        if is_risk:
            contrasts = (risk_difference(own, base), risk_ratio(own, base)) if base else (None, None)
            levels.append(Level(name, rows, int(outcome[group].sum()), risk_of(own), *contrasts))
        elif rows < 2:
            raise OntobnError(
                f"Only one row has {exposure.label} = {name}, which gives a mean no interval. "
                "In a mapping file, recode that level or filter it out."
            )
        else:
            levels.append(Level(name, rows, None, mean_of(own), mean_difference(own, base) if base else None))
        base = base or own
    return tuple(levels)


def _check_levels(exposure: Variable, outcome: str) -> None:
    if not exposure.states:
        raise OntobnError(f"No row has both {exposure.label} and {outcome}.")
    if len(exposure.states) == 1:
        raise OntobnError(
            f"There is nobody to compare: every row with a known {outcome} has {exposure.label} = "
            f"{exposure.states[0]}. If a blank means something, give it a state in a mapping file."
        )
    if len(exposure.states) > MAX_LEVELS:
        way_out = "Recode or bin it in a mapping file."
        raise LimitError(f"The exposure {exposure.label}", limit=MAX_LEVELS, unit="levels", way_out=way_out)


def _first_served(
    cohort: Cohort, exposed: Variable, known: NDArray[np.bool_], candidates: Sequence[Candidate]
) -> tuple[Candidate | None, _Sample, list[Refused]]:
    """The set to use, its rows, and the sets that were passed over. With no set, the rows are all that are known."""

    def complete(candidate: Candidate) -> NDArray[np.bool_]:
        rows: NDArray[np.bool_] = np.all(
            [known, *(cohort[one].stated_as.codes >= 0 for one in candidate.names)], 0
        )
        return rows

    def labels(candidate: Candidate) -> tuple[str, ...]:
        return tuple(map(cohort.label, candidate.names))

    whole = exposed.within(known).compacted()
    sizes = [int(complete(one).sum()) for one in candidates]
    least = _ROWS_KEPT * max(sizes, default=0)
    refused: dict[int, Refused] = {}
    for place in sorted(range(len(candidates)), key=lambda place: sizes[place] < least):
        candidate, rows = candidates[place], complete(candidates[place])
        progress.info("Standardising")
        refused[place] = Refused(labels(candidate))
        if sizes[place]:
            sample = _sample(rows, whole.within(rows[known]), [cohort[name] for name in candidate.names])
            if not sample.gaps:
                passed = [refused.get(before, Refused(labels(candidates[before]))) for before in range(place)]
                return candidate, sample, passed
            refused[place] = Refused(labels(candidate), tuple(sample.gaps), sample.gap_count)
    sample = _Sample(known, whole, (), Covariates.of(len(whole.codes)))
    return None, sample, [refused[place] for place in sorted(refused)]


def _sample(rows: NDArray[np.bool_], exposure: Variable, columns: Sequence[Column]) -> _Sample:
    size = len(exposure.codes)
    variables = [_covariate(one, rows) for one in columns]
    # Numbers may be codes, such as those of hospitals. A stratum for each value is right either way.
    for place, one in enumerate(variables):
        if one.numbers is not None:
            tried = [*variables[:place], _by_value(one), *variables[place + 1 :]]
            cells = strata_of(size, [own.codes for own in tried]) * len(exposure.states) + exposure.codes
            counts = np.bincount(cells)
            if len(counts) % len(exposure.states) == 0 and counts.min() >= _FULL_CELL:
                variables = tried
    measurements = [one.numbers for one in variables if one.numbers is not None]
    covariates = Covariates.of(size, [one.codes for one in variables], measurements)
    gaps, count = empty_strata(exposure, variables, covariates.strata)
    if gaps:
        return _Sample(rows, exposure, variables, covariates, gaps, count)
    stretches = empty_stretches(exposure, variables, covariates)
    gaps = [gap for gap in stretches if gap.rows > _MOST_EXTRAPOLATED * size]
    return _Sample(rows, exposure, variables, covariates, gaps[:MOST_GAPS], len(gaps), stretches)


def _covariate(column: Column, rows: NDArray[np.bool_]) -> Variable:
    """Numbers are never taken in bins, even if the hub or the mapping has some for them."""
    if not column.measured or (column.graded and not column.binned):
        return column.stated_as.within(rows)
    measured = column.measured.within(rows)
    assert measured.numbers is not None
    if len(np.unique(measured.numbers)) > _FEW_VALUES:
        return measured
    return _by_value(measured) if column.binned else column.stated_as.within(rows)


def _by_value(measured: Variable) -> Variable:
    assert measured.numbers is not None
    values, places = np.unique(measured.numbers, return_inverse=True)
    codes = np.where(measured.codes == 0, len(measured.states) + places, measured.codes)
    states = (*measured.states, *(f"{value:.12g}" for value in values.tolist()))
    return replace(measured, states=states, codes=codes, numbers=None)


def _cautions(columns: Sequence[Column], sample: _Sample, crude: Sequence[Level]) -> Iterator[str]:
    exposure = sample.exposure.label
    if ranged := [one.stated_as.label for one in columns if one.binned and not one.measured]:
        yield (
            f"The table has only ranges for {listed(ranged)}, so confounding within a range remains. "
            "Give the numbers themselves if you have them."
        )
    for gap in sample.thin[:3]:
        yield (
            f"Nobody has {exposure} = {gap.level} among the {gap.rows:,} rows with {gap.stratum}. "
            "For these, the curve is carried on from the rest."
        )
    for level in crude:
        if level.events is not None and level.events < _FEW_EVENTS:
            yield f"{exposure} = {level.level} has only {counted(level.events, 'event')}, so its intervals are rough."


def _censoring(columns: Sequence[Column], uncut: set[str]) -> Iterator[str]:
    for one in columns:
        if one.censored and one.stated_as.label in uncut:
            yield (
                f"{one.stated_as.label} has a limit or a range in {counted(one.censored, 'row')}, "
                "which counts as that limit or as the middle of the range."
            )
