"""The risks that a dynamic model gives held-out patients, each slice judged on the evidence so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontobn.errors import OntobnError
from ontobn.probability.checking.classifiers import Features, rival_forecasts
from ontobn.probability.checking.features import features_of, measured, over_stays
from ontobn.probability.checking.prediction import Forecast, Remarks
from ontobn.probability.data.series import Part
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK
from ontobn.probability.inference.contraction import Array
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.temporal.cohort import Cohort, Places
from ontobn.probability.temporal.long_tables import SlicedCases, one_slice, sliced_cases
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.slices import first_node
from ontobn.reasoning.wording import counted

_SLICES_SHOWN = 5


class _Stays(NamedTuple):
    """The target's `truth` in each slice has been taken out of the cohort. `ends` are each stay's last known one."""

    read: SlicedCases
    truth: Places
    ends: Places


def forecasts_in_time(
    model: BayesianNetwork,
    tables: tuple[Table, Table | None],
    target: str,
    given: Sequence[str],
    timing: tuple[str, str],
    seed: int,
) -> tuple[Forecast, Remarks]:
    """For the first table, from the variables `given` or else from all. Rivals learn from the second."""
    row = one_slice(model)
    if target in given:
        raise OntobnError(f"{target} cannot be both a target and given.")
    unused = [name for name in row.by_id if given and name not in (*given, target)]
    new, past = (table and _stays(row, table, target, unused, timing) for table in tables)
    assert new
    cohort, place, states = new.read.line.cohort, list(row.by_id).index(target), row.by_id[target].states
    (spread,) = Passes(model.process, cohort, [place]).run().marginals
    prior = _prior(model, row, target, int(cohort.lengths.max()))
    scored = (new.truth >= 0) & ~np.isnan(spread[0])
    ends, steps, notes = new.ends[scored[new.ends]], cohort.steps, new.read.notes
    if unknown := len(cohort.lengths) - len(new.ends):
        notes.append(f"Left out, with no value for {target}: {counted(unknown, 'patient')}.")
    if len(ends) < len(new.ends):
        notes.append(
            f"Left out as impossible under the model: {counted(len(new.ends) - len(ends), 'patient')}."
        )

    def at(columns: Places) -> Forecast:
        return Forecast(states, spread.T[columns], prior.T[steps[columns]], new.truth[columns])

    early = {step + 1: np.flatnonzero(scored & (steps == step)) for step in range(_SLICES_SHOWN)}
    found = at(ends)._replace(slices={step: at(columns) for step, columns in early.items() if len(columns)})
    if past:
        names = [name for name in past.read.cases.columns if name != target]
        is_long = bool(past.read.line.cohort.lengths.max() > 2)
        learnt = Features(_features(row, past, names, past.ends, is_long), past.truth[past.ends])
        found = found._replace(
            rivals=rival_forecasts(learnt, _features(row, new, names, ends, is_long), len(states), seed)
        )
    doubts = new.read.cases.doubt_notes()
    return found, Remarks([note for note in notes if note not in doubts], doubts)


def _prior(model: BayesianNetwork, row: BayesianNetwork, target: str, slices: int) -> Array:
    """(states, slices), with no evidence."""
    if row.by_id[target].constant:
        engine = model.engine
        (first,) = engine.posteriors(
            np.full((len(engine.sizes), 1), BLANK), [engine.index[first_node(target)]]
        ).marginals
        return first.repeat(slices, axis=1)
    nothing = Cohort(np.full((len(row.variables), slices), BLANK, np.int8), np.array([0, slices]))
    return Passes(model.process, nothing, [list(row.by_id).index(target)]).run().marginals[0]


def _stays(
    row: BayesianNetwork, table: Table, target: str, unused: Sequence[str], timing: tuple[str, str]
) -> _Stays:
    read = sliced_cases(row, table, id=timing[0], time=timing[1], ignoring=unused)
    cohort, place = read.line.cohort, list(row.by_id).index(target)
    if target not in read.cases.columns:
        raise OntobnError(f"There is no column for {target} in {table.title}.")
    truth = cohort.codes[place].astype(np.intp)
    if row.by_id[target].constant:  # An outcome that is noted at discharge holds from the first slice.
        truth = np.maximum.reduceat(truth, cohort.starts[:-1]).repeat(cohort.lengths)
    cohort.codes[place] = BLANK
    ends = np.maximum.reduceat(np.where(truth >= 0, np.arange(len(truth)), -1), cohort.starts[:-1])
    return _Stays(read, truth, ends[ends >= 0])


def _features(
    row: BayesianNetwork, stays: _Stays, names: Sequence[str], ends: Places, is_long: bool
) -> Array:
    line, _, cases, slicing = stays.read
    cohort, places = line.cohort, {name: place for place, name in enumerate(row.by_id)}

    def numbers(name: str) -> Array:
        """The mean of each slice's rows, of which a variable with a summary has only one."""
        if name not in cases.columns:
            return np.full(cohort.starts[-1], np.nan)
        rows, own = cases.binding.source_of(name), measured(cases.binding, name)
        columns = slicing.columns[rows.origins] if isinstance(rows, Part) else slicing.columns
        kept = (columns >= 0) & ~np.isnan(own)
        totals, counts = (np.bincount(columns[kept], one, cohort.starts[-1]) for one in (own[kept], None))
        return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)

    features = features_of(
        cases.binding, names, map(numbers, names), cohort.codes[[places[one] for one in names]]
    )
    return over_stays(features, ends - cohort.steps[ends], ends, is_long=is_long)
