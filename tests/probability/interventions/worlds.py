"""True models with latent variables, the models that a user would have of them, and two referees."""

from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np

from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.learning.smoothing import normalised
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network, Variable
from ontobn.reasoning.pruning.hidden import connecting_arcs
from ontobn.reasoning.structure import Arc, HiddenCause, Node, Structure
from tests.networks import joint, marginal


class World(NamedTuple):
    """`hidden` has the effects of each latent variable."""

    truth: Network
    arcs: list[tuple[str, str]]
    hidden: dict[str, tuple[str, ...]]

    @property
    def measured(self):
        return [name for name in self.truth.by_id if name not in self.hidden]


def world(names, arcs, hidden, seed=0, *, zeros=False):
    rng = np.random.default_rng(seed)
    causes = {f"U{number}": tuple(effects) for number, effects in enumerate(hidden)}
    links = [*map(tuple, arcs), *((cause, effect) for cause in causes for effect in causes[cause])]
    sizes = {name: 2 + (rng.random() < 0.2) for name in (*causes, *names)}
    variables = []
    for name, size in sizes.items():
        parents = tuple(cause for cause, effect in links if effect == name)
        table = rng.dirichlet(np.ones(size), [sizes[parent] for parent in parents])
        if zeros and name not in causes:
            table = normalised(np.where(table < 0.25, 0, table))
        states = tuple("abc"[:size])
        variables.append(Variable(id=name, label=name, states=states, parents=parents, table=table))
    return World(Network(tuple(variables)), list(map(tuple, arcs)), causes)


def random_world(seed, *, zeros=False):
    rng = np.random.default_rng(seed)
    names = rng.permutation(list("ABCDEFG"))[: rng.integers(3, 8)].tolist()
    arcs = [pair for pair in combinations(names, 2) if rng.random() < 0.4]
    hidden = [rng.permutation(names)[: 2 + (rng.random() < 0.2)].tolist() for _ in range(rng.integers(0, 5))]
    return world(names, arcs, hidden, seed, zeros=zeros)


def observed_model(world, *, learnt=()):
    """With connecting arcs and exact tables. The variables in `learnt` are nodes that have no data."""
    causes = [
        HiddenCause("urn:" + name, name, own) for name, own in world.hidden.items() if name not in learnt
    ]
    names = [name for name in world.truth.by_id if name in learnt or name not in world.hidden]
    arcs = [Arc(cause, effect, 4) for cause, effect in world.truth.arcs if cause in names]
    arcs += connecting_arcs([Node(name, name, name) for name in names], arcs, causes)
    whole, place = joint(world.truth), list(world.truth.by_id).index
    variables = []
    for name in names:
        parents = tuple(sorted(arc.cause for arc in arcs if arc.effect == name))
        table = normalised(marginal(whole, *map(place, (*parents, name))))
        states = world.truth.by_id[name].states
        variables.append(Variable(id=name, label=name, states=states, parents=parents, table=table))
    nodes = tuple(Node(name, "", name) for name in names)
    return BayesianNetwork(
        tuple(variables),
        skeleton=Structure(nodes=nodes, arcs=tuple(arcs), hidden_causes=tuple(causes)),
        mapping=DataMapping(nodes={name: NodeMapping(hidden=True) for name in learnt}),
    )


def enumerated(world, do, given, target):
    """In the true model, with the arcs into what is set cut."""
    variables = [
        Variable(id=one.id, label="", states=one.states, table=np.ones(len(one.states)))
        if one.id in do
        else one
        for one in world.truth.variables
    ]
    known = do | given
    case = [one.states.index(known[one.id]) if one.id in known else -1 for one in variables]
    return marginal(joint(Network(tuple(variables)), case), list(world.truth.by_id).index(target))


def is_identified(world, do, given, target):
    """Rule 2 for one finding at a time, by networkx; then every pair of node sets is tried as a hedge."""
    graph = nx.DiGraph(world.truth.arcs)
    graph.add_nodes_from(world.truth.by_id)
    for finding in given:
        cut = nx.restricted_view(graph, [], [*graph.in_edges(do), *graph.out_edges(finding)])
        if nx.is_d_separator(cut, {target}, {finding}, {*do, *given} - {finding}):
            return is_identified(world, {*do, finding}, set(given) - {finding}, target)
    cut = nx.restricted_view(graph, do, [])
    relevant = {target, *given}.union(*(nx.ancestors(cut, one) for one in (target, *given)))

    def is_joined(nodes):
        pairs = nx.Graph(pair for own in world.hidden.values() for pair in combinations(nodes & set(own), 2))
        pairs.add_nodes_from(nodes)
        return nx.is_connected(pairs)

    names = world.measured
    sets = [
        own
        for size in range(len(names))
        for one in combinations(names, size + 1)
        if is_joined(own := set(one))
    ]
    return not any(
        large <= small.union(*(nx.ancestors(graph.subgraph(large), one) for one in small))
        for small in sets
        if small <= relevant
        for large in sets
        if small < large and not large.isdisjoint(do)
    )


def random_question(world, seed):
    rng = np.random.default_rng([seed, 1])
    names = world.measured
    first = names[rng.integers(0, len(names) - 1)]
    rest = [name for name in rng.permutation(names).tolist() if name != first]
    do = [first, *rest[: int(rng.random() < 0.25)]]
    given = rest[len(do) - 1 : -1][: rng.integers(0, 3)]
    return tuple({name: "ab"[rng.integers(2)] for name in own} for own in (do, given))
