"""What `fit` does for a target, before and after it has counted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.names import resolved
from ontobn.probability.data.source import Lookup, Source
from ontobn.probability.data.table import Table
from ontobn.probability.learning.targeted.search import tuned
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network
from ontobn.probability.temporal.cohort import Cohort
from ontobn.probability.temporal.slices import folded_in_time
from ontobn.reasoning.wording import counted, listed


def with_target(model: BayesianNetwork, row: BayesianNetwork, mapping: DataMapping, name: str) -> DataMapping:
    """The mapping with the target's id, and with fine bins for each node that is tied to the target alone."""
    (target,) = resolved(row.aliases, name)
    arcs = [(cause, effect) for cause, effect, _ in folded_in_time(model)[1]]
    parents = {cause for cause, effect in arcs if effect == target} - {target}
    children = {effect for cause, effect in arcs if cause == target} - {target}
    if not parents | children:
        raise OntobnError(f"{target} has no arc to or from another node, so nothing can predict it.")
    near = {target, *parents, *children, *(cause for cause, effect in arcs if effect in children)}
    if hidden := sorted(one for one in near if mapping.nodes[one].hidden):
        raise OntobnError(
            f"To learn for {target}, it needs a column, as do its parents, its children and their parents. "
            f"Hidden among these: {listed(hidden)}. Prune them, or fit without a target."
        )
    alone = children - {end for arc in arcs if arc[0] != target for end in arc}
    nodes = {
        one: replace(node, fine_bins=True) if one in alone else node for one, node in mapping.nodes.items()
    }
    return replace(mapping, nodes=nodes, target=target)


def cases_as_cohort(source: Source, lookups: Sequence[Lookup]) -> Cohort:
    if not isinstance(source, Table):
        raise OntobnError(
            Message(
                "Learning for a target needs the rows, and a database is only counted. ",
                "Export its table first, or leave out ",
                Setting("target"),
                ".",
            )
        )
    return Cohort(np.array(source.coded(lookups)), np.arange(source.rows + 1))


def for_target(
    network: Network, names: Sequence[str], cohort: Cohort, mapping: DataMapping, seed: int
) -> tuple[Network, str]:
    """The network with its tables learnt anew, and a note. `names` are those of the cohort's rows."""
    target = mapping.target
    if target not in names:
        raise OntobnError(f"There are no values for the target {target}.")
    places = {name: place for place, name in enumerate(network.by_id)}
    nodes, fixed = [places[target]], set[int]()
    found = tuned(network, cohort, names.index(target), nodes, fixed, seed)
    return found.network, (
        f"{counted(found.tables, 'table')} were then learnt anew to predict {target}, from {counted(found.patients, 'known outcome')}, "
        f"and shrunk towards {'no effect' if found.flat else 'the counts'} as far as cross-validation asked. "
        "The model is for that prediction only."
    )
