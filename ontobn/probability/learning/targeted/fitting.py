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
from ontobn.probability.learning.targeted.search import TargetError, tuned
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network
from ontobn.probability.temporal.cohort import Cohort
from ontobn.probability.temporal.slices import SLICES, folded_in_time, is_dynamic, is_later, node_in
from ontobn.reasoning.wording import listed


def with_target(model: BayesianNetwork, row: BayesianNetwork, mapping: DataMapping, name: str) -> DataMapping:
    """The mapping with the target's id, and with fine bins for each node that is tied to the target alone."""
    (target,) = resolved(row.aliases, name)
    # A node's arc to itself ties it to nothing new, unless its blanks must be summed over, which fine bins slow.
    arcs = [
        (cause, effect)
        for cause, effect, _ in folded_in_time(model)[1]
        if cause != effect or (cause != target and not mapping.nodes[cause].blank)
    ]
    parents = {cause for cause, effect in arcs if effect == target}
    children = {effect for cause, effect in arcs if cause == target}
    if not parents | children:
        raise TargetError(f"{target} has no arc to or from another node, so nothing can predict it.")
    near = {target, *parents, *children, *(cause for cause, effect in arcs if effect in children)}
    if hidden := sorted(one for one in near if mapping.nodes[one].hidden):
        raise TargetError(
            f"To learn for {target}, it needs a column, as do its parents, its children and their parents. "
            f"Hidden among these: {listed(hidden)}. Prune them, or fit without a target."
        )
    alone = children - {end for arc in arcs if arc[0] != target for end in arc}
    nodes = {
        one: replace(node, fine_bins=True) if one in alone else node for one, node in mapping.nodes.items()
    }
    if nodes[target].constant is None and any(nodes[one].constant for one in children):
        nodes[target] = replace(nodes[target], constant=True)  # Only a constant can be the parent of one.
    return replace(mapping, nodes=nodes, target=target, check=None)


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
    if target is None or target not in names:
        raise OntobnError(f"There are no values for the target {target}.")
    own, fixed = [target], list[int]()
    if is_dynamic(network):
        own = [node_in(target, time) for time in SLICES]
        fixed = [at for at, one in enumerate(network.variables) if one.constant and is_later(one.id)]
        if not network.by_id[own[0]].constant:
            raise TargetError(
                f"Over time, a target must be constant over a stay, as an outcome is. If {target} is, "
                "put constant = true under its node in a mapping file. If not, fit without a target."
            )
    nodes = [at for at, name in enumerate(network.by_id) if name in own]
    if len(network.variables) == len(own):
        raise TargetError(f"No other node has values, so nothing can predict {target}.")
    found = tuned(network, cohort, names.index(target), nodes, fixed, seed)
    return found.network, (
        f"The tables around {target} were then learnt anew to predict it, from {found.patients:,} known outcomes, "
        f"and shrunk towards {'no effect' if found.flat else 'the counts'} as far as cross-validation asked. "
        "The model is for that prediction only."
    )
