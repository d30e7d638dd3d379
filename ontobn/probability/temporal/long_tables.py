"""A dynamic model and a long table, with a row for each patient and time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontobn.cells.dates import ORDERS
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.ontology.listing import split_states
from ontobn.probability.data.cases import Cases
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.names import Names, resolved
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import Codes
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network
from ontobn.probability.temporal.slices import completed, folded_in_time, is_later, later_node
from ontobn.probability.temporal.stamps import slice_length
from ontobn.probability.temporal.timeline import Timeline, timeline

Severity = Mapping[str, Sequence[str]]


def one_slice(model: BayesianNetwork) -> BayesianNetwork:
    """Each variable once, under its plain name and in the order of its process: what a row of the table holds."""
    network = completed(model)
    variables, _ = folded_in_time(Network(tuple(one for one in network.variables if is_later(one.id))))
    skeleton = model.skeleton if model.skeleton and model.skeleton.dynamic else None
    return BayesianNetwork(tuple(variables), model.name, skeleton, mapping=model.mapping)


def slice_names(row: BayesianNetwork, names: Names) -> list[str]:
    """A variable may also go by the name of its later copy."""
    known = {name: [*own, later_node(name)] for name, own in row.aliases.items()}
    return list(dict.fromkeys(resolved(known, names)))


def with_timing(
    row: BayesianNetwork,
    mapping: DataMapping,
    slice: str | float | None,
    severity: Severity | None,
    dates: str | None = None,
) -> DataMapping:
    if dates not in (None, *ORDERS):
        raise OntobnError(f"Dates are 'day first', 'month first' or 'year first', not '{dates}'.")
    nodes = dict(mapping.nodes)
    for name, order in (severity or {}).items():
        (node,) = slice_names(row, name)
        nodes[node] = replace(
            nodes.get(node, NodeMapping()),
            severity=split_states(order) if isinstance(order, str) else tuple(order),
        )
    return replace(
        mapping,
        nodes=nodes,
        slice=mapping.slice if slice is None else str(slice),
        dates=dates or mapping.dates,
    )


def check_slice(model: BayesianNetwork, slice: str | float | None) -> None:
    """Tables hold for one length of step. Lengths with no unit cannot be compared, since tables differ in theirs."""
    learnt = model.mapping and (model.mapping.slice or (model.mapping.dated and "1d"))
    if slice is not None and learnt:
        own, asked = slice_length(learnt), slice_length(str(slice))
        if own.dated and asked.dated and not np.isclose(own.length, asked.length):
            raise OntobnError(
                Message(
                    f"The model was learnt with slices of {learnt}, not {slice}. ",
                    "Leave out ",
                    Setting("slice"),
                    ", or fit it anew.",
                )
            )


def sliced(
    row: BayesianNetwork,
    table: Table,
    codes: Codes,
    mapping: DataMapping,
    *,
    id: str,
    time: str,
    **options: Any,
) -> Timeline:
    states = {one.id: one.states for one in row.variables}
    return timeline(table, codes, states, mapping, id=table.column(id), time=table.column(time), **options)


def timeline_of(
    row: BayesianNetwork, cases: Cases, *, id: str, time: str, after: Mapping[str, int] | None = None
) -> tuple[Timeline, list[str]]:
    """The table in slices, and notes on what in it is no evidence."""
    line = sliced(row, cases.table, cases.codes, row.mapping or DataMapping(), id=id, time=time, after=after)
    return line, [*line.doubts, *cases.notes, *cases.doubt_notes()]
