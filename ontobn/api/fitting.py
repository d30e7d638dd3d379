"""Learning a model's tables from data."""

import difflib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontobn.api.cases import Data, Names, column_of, expected_names, matched, names_of, open_source, resolved
from ontobn.api.cohorts import Severity, one_slice, pruned_in_time, source_timeline, with_states, with_timing
from ontobn.api.models import Model, ModelSource, as_model
from ontobn.errors import OntobnError
from ontobn.files import as_path, read_bytes
from ontobn.probability.data.encoding import Values, lookup
from ontobn.probability.data.expressions import Expression
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.source import Lookup, Source
from ontobn.probability.data.states import choose_states, suspicions
from ontobn.probability.data.summary import ColumnSummary, FitSummary
from ontobn.probability.data.values import ColumnError
from ontobn.probability.from_structure import check_sizes
from ontobn.probability.inference import BLANK, UNSEEN
from ontobn.probability.learning import families_of, learn, shapes_of
from ontobn.probability.network import Network, Variable
from ontobn.probability.slices import is_dynamic
from ontobn.probability.temporal.learning import learn_process
from ontobn.reasoning.removal import without_nodes
from ontobn.reasoning.wording import counted, listed
from ontobn.runtime import progress
from ontobn.translators.cases.mapping_file import mapping_of, read_mapping

MappingSource = str | os.PathLike[str] | Mapping[str, Any]

_HIDDEN_STATES = ("state_1", "state_2")


class MissingColumnsError(OntobnError):
    """Some `nodes` have no column, or an empty one."""

    def __init__(self, nodes: Sequence[str], source: Source, spare: Sequence[str]) -> None:

        def hint(node: str) -> str:
            near = difflib.get_close_matches(node, spare, 1, 0.5)
            return " (its column is empty)" if node in spare else f" (is it '{near[0]}'?)" if near else ""

        names = [node + hint(node) for node in nodes]
        super().__init__(
            f"{source.title} has no values for {listed(names, 20)}. Name the column in a mapping file, "
            "prune such nodes by deduction with --prune-missing, or learn one as hidden with --hidden NAME."
        )
        self.nodes = tuple(nodes)


def fit(
    network: ModelSource,
    data: Data,
    *,
    table: str | None = None,
    query: str | None = None,
    mapping: MappingSource | None = None,
    prior: float | None = None,
    prior_cases: float | None = None,
    hidden: Names = (),
    prune_missing: bool = False,
    id: str | None = None,
    time: str | None = None,
    slice: str | float | None = None,
    severity: Severity | None = None,
    seed: int = 0,
) -> Model:
    """Learn the tables of a skeleton or any network. The model's `summary` tells what was done to each column.

    `prior` is a pseudo-count for each cell, and 0 gives maximum likelihood; by default the smoothing is chosen by
    held-out likelihood. `mapping` is a TOML file, or the same as a dictionary. A model keeps its own mapping.
    With `prior_cases`, each table that the network has, such as an elicited one, counts as that many cases per row.

    `data` may be a database's URL, with a `table` or a `query`, or an Ibis table. Its rows are counted where they are.
    A dynamic network learns from a long table, with the columns `id` and `time`, sliced as by `monitor`.
    """
    if prior is not None and not 0 <= prior < np.inf:
        raise OntobnError(f"The prior must be a count of 0 or more, not {prior}.")
    model = as_model(network)
    timing = [name for name in (id, time) if name is not None]
    if len(timing) == 1 or (not timing and (slice is not None or severity)):
        raise OntobnError("A long table needs both --id and --time.")
    row = one_slice(model) if timing else model
    known = names_of(row)
    settings = with_timing(row, settings_of(row, known, mapping, hidden), slice, severity)
    options: dict[str, Any] = {"prior": prior, "prior_cases": prior_cases, "seed": seed}
    with open_source(data, [*expected_names(known, settings), *timing], table=table, query=query) as source:
        columns, total = prepared(source, known, settings, timing)
        lacking = [name for name in known if name not in columns and not settings.nodes[name].hidden]
        if lacking and is_dynamic(row):
            raise OntobnError(
                "The network is dynamic. Give the columns of the patient and the time, with --id and --time."
            )
        if lacking and (not prune_missing or not columns):
            spare = [name for name in source.names if name not in columns.values()]
            raise MissingColumnsError(lacking, source, spare)
        if lacking:
            model = pruned_in_time(model, lacking) if timing else _pruned(model, lacking)
            row = one_slice(model) if timing else model
            kept = {name: replace(settings.nodes[name], hidden=True) for name in lacking if name in row.by_id}
            settings = replace(settings, nodes={**settings.nodes, **kept})
            lacking = [name for name in lacking if name not in kept]
        progress.info("Counting")
        variables, nodes, lookups, summaries = zip(
            *(encoded(one, known[one.id], columns.get(one.id), source, settings) for one in row.variables),
            strict=True,
        )
        shaped = Model(variables, model.name)
        settings = replace(settings, nodes=dict(zip(shaped.by_id, nodes, strict=True)))
        if id is not None and time is not None:
            line = source_timeline(shaped, source, lookups, settings, id=id, time=time)
            cohort = line.cohort
            *others, last = summaries
            summaries = (*others, last._replace(doubts=(*last.doubts, *line.doubts)))
            learnt = learn_process(_checked(with_states(model, shaped)), cohort, **options)
            patients, incomplete = len(cohort.lengths), int(cohort.incomplete.sum())
            rows = int(source.counts(next(iter(columns.values()))).sum())
        else:
            tally = source.tally(
                lookups, families_of(_checked(shaped)), [len(one.states) for one in variables]
            )
            learnt = learn(shaped, tally, **options)
            patients, incomplete = None, int(tally.weights.sum())
            rows = int(tally.complete[0].counts.sum()) + incomplete
    summary = FitSummary(
        rows,
        total - rows,
        incomplete,
        summaries,
        tuple(lacking),
        prior,
        learnt.objective,
        prior_cases,
        patients,
    )
    return Model(learnt.network.variables, model.name, model.skeleton, mapping=settings, summary=summary)


def _checked(network: Network) -> Network:
    check_sizes(dict(zip(network.by_id, shapes_of(network), strict=True)))
    return network


def settings_of(
    model: Model, known: Mapping[str, Sequence[str]], mapping: MappingSource | None, hidden: Names
) -> DataMapping:
    """The mapping with an entry for each node, by id."""
    if isinstance(mapping, str | os.PathLike):
        settings = read_mapping(read_bytes(as_path(mapping)), as_path(mapping))
    else:
        settings = model.mapping or DataMapping() if mapping is None else mapping_of(mapping, "The mapping")
    nodes = dict.fromkeys(known, NodeMapping()) | dict(
        zip(resolved(known, settings.nodes), settings.nodes.values(), strict=True)
    )
    nodes |= {name: replace(nodes[name], hidden=True) for name in resolved(known, hidden)}
    return replace(settings, nodes=nodes)


def prepared(
    source: Source, known: Mapping[str, Sequence[str]], settings: DataMapping, extra: Sequence[str] = ()
) -> tuple[dict[str, str], int]:
    """Fetch, derive and filter. Gives the column of each node that has values, and the rows before the filter."""
    sheet, columns = matched(source, known, settings)
    for node in settings.nodes.values():
        if node.column and not node.hidden and not source.column_named(node.column) and not node.fitted:
            column_of(source, node.column)
    conditions = [Expression(text, condition=True) for text in filter(None, [settings.filter])]
    for rule in map(
        Expression, settings.rules
    ):  # A misspelt name is better found now than at the first check.
        for name in rule.names:
            sheet.column_for(name, rule)
    sheet.prepare([*columns.values(), *(column_of(source, name) for name in extra)], conditions)
    if not columns:
        return {}, 0
    first = next(iter(columns.values()))
    total = int(source.counts(first).sum())
    for condition in conditions:
        source.keep(condition.evaluate(sheet))
    if not source.counts(first).any():
        raise OntobnError(
            f"The filter keeps none of the {total:,} rows." if total else f"{source.title} has no rows."
        )

    def filled(name: str, column: str) -> bool:
        return any(
            count and text.strip()
            for text, count in zip(source.values(column), source.counts(column), strict=True)
        )

    return {
        name: column for name, column in columns.items() if settings.nodes[name].blank or filled(name, column)
    }, total


def encoded(
    variable: Variable, names: Sequence[str], column: str | None, source: Source, settings: DataMapping
) -> tuple[Variable, NodeMapping, Lookup, ColumnSummary]:
    """A variable with its states, and how its column gives them. States that the network declares win."""
    node = settings.nodes[variable.id]
    states = variable.states or node.states
    if column is None:
        states = states or _HIDDEN_STATES
        return (
            replace(variable, states=states),
            node,
            None,
            ColumnSummary(variable.id, None, f"hidden, {len(states)} states"),
        )
    values = Values(source.values(column), column, node, settings, states, source.usual)
    counts = source.counts(column)
    treatment = f"its {counted(len(states), 'declared state')}"
    if not states:
        states, node, treatment = choose_states(values, counts, node, [*names[:2], column])
    if not states:
        raise ColumnError(
            column, "every cell is a mark for a missing value. Leave its node out, or make it hidden."
        )
    codes = lookup(values, states, node)
    if strangers := sorted(
        {values.texts[place] for place in np.flatnonzero((codes == UNSEEN) & (counts > 0))}
    ):
        raise ColumnError(
            column,
            f"{listed(list(map(repr, strangers)), 5)} is none of the states of {variable.id} ({listed(states, 10)}). "
            "In a mapping file, recode it or list it under missing.",
        )
    per_state = np.bincount(codes[codes >= 0], counts[codes >= 0], len(states))
    absent = tuple(state for state, count in zip(states, per_state, strict=True) if not count)
    marks = sorted(
        {
            raw.strip()
            for raw, code, count in zip(source.values(column), codes, counts, strict=True)
            if code == BLANK and count
        }
        - {""}
    )
    doubts = tuple(suspicions(values, counts, states, binned=bool(node.span)))
    summary = ColumnSummary(
        variable.id, column, treatment, int(counts[codes == BLANK].sum()), tuple(marks), doubts
    )
    return (
        replace(variable, states=states),
        replace(node, column=column, absent=absent, fitted=True),
        (column, codes),
        summary,
    )


def _pruned(model: Model, names: Sequence[str]) -> Model:
    structure = without_nodes(model.structure, names)
    parents: dict[str, list[str]] = {node.id: [] for node in structure.nodes}
    for arc in structure.arcs:
        parents[arc.effect].append(arc.cause)
    variables = (
        one
        if set(parents[one.id]) == set(one.parents)
        else replace(one, parents=tuple(parents[one.id]), table=None)
        for one in model.variables
        if one.id in parents
    )
    return Model(tuple(variables), model.name, structure if model.skeleton else None)
