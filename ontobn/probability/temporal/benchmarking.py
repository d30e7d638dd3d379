"""Scoring a model and a rival on one long table, as Charitos and others do in their section 4."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ontobn.cells.values import key
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.checking.evaluation import state_of_interest
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.names import Names
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.temporal.comparison import Benchmark, Truth, estimated_mean, performance
from ontobn.probability.temporal.long_tables import Severity, slice_names, sliced_cases, with_timing
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.slices import is_dynamic
from ontobn.probability.temporal.timeline import Timeline
from ontobn.reasoning.wording import counted, listed


class Candidate(NamedTuple):
    """A model with the cohort as it reads it. The `truth` has been taken out of the `line`."""

    model: BayesianNetwork
    target: str
    place: int
    states: tuple[str, ...]
    line: Timeline
    truth: Codes
    notes: list[str]


def row_models(
    rows: Sequence[BayesianNetwork],
    target: str,
    slice: str | float | None,
    severity: Severity | None,
    given: DataMapping | None,
) -> list[BayesianNetwork]:
    """What a row holds for each model, such that both cut time alike, and read the target even if it is hidden."""
    mappings = [row.mapping or DataMapping() for row in rows]
    if given is not None:
        mappings = [own.updated(given) for own in mappings]
    lengths = {one.slice for one in mappings if one.slice}
    if slice is None and len(lengths) > 1:
        raise OntobnError(
            Message(
                f"The models have slices of {' and '.join(sorted(lengths))}. Choose one with ",
                Setting("slice"),
                ".",
            )
        )
    length = min(lengths, default=None) if slice is None else slice
    orders = {name: node.severity for one in mappings for name, node in one.nodes.items() if node.severity}
    found = []
    for place, (row, mapping) in enumerate(zip(rows, mappings, strict=True)):
        own: dict[str, Sequence[str]] = {name: order for name, order in orders.items() if name in row.by_id}
        for name, order in (severity or {}).items():
            own |= dict.fromkeys(_in_each(rows, name)[place], order)
        (node,) = slice_names(row, target)
        nodes = {**mapping.nodes, node: replace(mapping.nodes.get(node, NodeMapping()), hidden=False)}
        found.append(replace(row, mapping=with_timing(row, replace(mapping, nodes=nodes), length, own)))
    return found


def unused_variables(
    rows: Sequence[BayesianNetwork], target: str, given: Names, ignore: Names
) -> list[set[str]]:
    """For each model, the variables whose columns are not read."""
    shown, unused = _in_each(rows, given), _in_each(rows, ignore)
    for row, only, own in zip(rows, shown, unused, strict=True):
        if any(shown):
            own.update(row.by_id.keys() - only)
        own.difference_update(slice_names(row, target))
    return unused


def candidate_of(
    model: BayesianNetwork,
    row: BayesianNetwork,
    table: Table,
    target: str,
    *,
    id: str,
    time: str,
    ignoring: Collection[str] = (),
) -> Candidate:
    (name,) = slice_names(row, target)
    place = list(row.by_id).index(name)
    line, notes, *_ = sliced_cases(row, table, id=id, time=time, ignoring=ignoring)
    codes = line.cohort.codes
    truth = codes[place].copy()
    codes[place] = BLANK
    if is_dynamic(model):
        hidden = [one for one in model.roles.hidden if not row.by_id[one].constant]
        if seen := [
            one for one, own in zip(row.by_id, codes, strict=True) if one in hidden and own.max() >= 0
        ]:
            notes.append(
                Message(
                    f"The evidence includes {listed(seen)}. If these are not known at the time, ",
                    Setting("ignore"),
                    " them.",
                )
            )
    return Candidate(model, name, place, row.by_id[name].states, line, truth, notes)


def benchmark(
    candidates: Sequence[Candidate], state: str | None, *, every_slice: bool, seed: int
) -> Benchmark:
    """The last slice with a known truth is scored, or every one. Curves set the `state` against the rest."""
    first, last = candidates[0], candidates[-1]
    if sorted(map(key, first.states)) != sorted(map(key, last.states)):
        raise OntobnError(
            f"{first.target} has the states {listed(first.states)} in one model, and {listed(last.states)} "
            "in the other. Make them agree."
        )
    if not (first.truth >= 0).any():
        raise OntobnError(f"The table never gives {first.target}, which is the truth to score against.")
    patients = np.repeat(np.arange(len(first.line.ids)), first.line.cohort.lengths)
    known = np.flatnonzero(first.truth >= 0)
    scored = np.zeros(len(patients), bool)
    scored[known if every_slice else known[np.diff(patients[known], append=-1) != 0]] = True
    positive = _positive(first, state, first.truth[scored])
    notes = list(dict.fromkeys(note for one in candidates for note in one.notes))
    if unknown := len(first.line.ids) - len(np.unique(patients[known])):
        notes.append(f"Left out, with no value for {first.target}: {counted(unknown, 'patient')}.")

    beliefs = [_probabilities(one, first.states) for one in candidates]
    impossible = scored & np.isnan(np.hstack(beliefs)).any(axis=1)
    if impossible.any():
        ids = [first.line.ids[one] for one in np.unique(patients[impossible])]
        notes.append(f"Left out for both models, as impossible under one: findings of {listed(ids)}.")
    scored &= ~impossible
    if not scored.any():
        raise OntobnError("The findings of every patient are impossible under a model. Check its zeros.")
    truth = Truth(patients, first.truth.astype(np.intp), scored, positive)
    results = [performance(one, truth, seed) for one in beliefs]
    losses = [np.array(one.by_patient) for one in results]
    return Benchmark(
        first.target,
        first.states[positive],
        every_slice,
        [first.line.ids[one] for one in np.unique(patients[scored])],
        int(scored.sum()),
        int((first.truth[scored] == positive).sum()),
        dict(zip(_titles([one.model for one in candidates]), results, strict=True)),
        estimated_mean(losses[0] - losses[1], seed) if len(candidates) > 1 else None,
        tuple(notes),
    )


def _in_each(rows: Sequence[BayesianNetwork], names: Names) -> list[set[str]]:
    """The variables that some names mean in each model. A name need only be known to one."""
    found: list[set[str]] = [set() for _ in rows]
    for name in [names] if isinstance(names, str) else names:
        faults = []
        for row, own in zip(rows, found, strict=True):
            try:
                own.update(slice_names(row, name))
            except OntobnError as error:
                faults.append(error)
        if len(faults) == len(rows):
            raise faults[0]
    return found


def _probabilities(candidate: Candidate, states: Sequence[str]) -> Array:
    """(slices, states), in the order of `states`."""
    model, cohort = candidate.model, candidate.line.cohort
    if is_dynamic(model):
        (found,) = Passes(model.process, cohort, [candidate.place]).run().marginals
    else:
        (found,) = model.engine.posteriors(cohort.codes, [candidate.place]).marginals
    own = list(map(key, candidate.states))
    return found[[own.index(key(state)) for state in states]].T


def _positive(candidate: Candidate, state: str | None, outcomes: Codes) -> int:
    keys = list(map(key, candidate.states))
    if state is not None:
        if key(state) not in keys:
            raise OntobnError(
                f"{candidate.target} has no state '{state}'. Its states are {listed(candidate.states, 20)}."
            )
        return keys.index(key(state))
    return state_of_interest(candidate.states, outcomes)


def _titles(models: Sequence[BayesianNetwork]) -> list[str]:
    """The first way to call the models that tells them apart."""
    ways = (
        ["dynamic" if is_dynamic(one) else "static" for one in models],
        [one.name for one in models],
        ["model", "rival"],
    )
    return next(names for names in ways if all(names) and len(set(names)) == len(names))
