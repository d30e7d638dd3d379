"""Adjustment by its definitions, with every path and every subset tried, and no code from the package."""

import random
from itertools import combinations, pairwise

import networkx as nx
import numpy as np

from tests import referee
from tests.hubs import random_hub, sketch


def random_dag(seed, *, most=9):
    """A graph, an exposure, an outcome, and the other nodes that are measured."""
    rng = random.Random(seed)
    names = [f"V{number}" for number in range(rng.randint(4, most))]
    rng.shuffle(names)
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    density = rng.uniform(1.6, 3.6) / len(names)
    graph.add_edges_from(pair for pair in combinations(names, 2) if rng.random() < density)
    exposure, outcome = sorted(
        rng.sample(names[len(names) // 3 :], 2), key=names.index, reverse=seed % 11 == 0
    )
    if seed % 11 and rng.random() < 0.5:
        graph.add_edge(exposure, outcome)
    share = rng.choice([1, 0.8, 0.6])
    return (
        graph,
        exposure,
        outcome,
        [one for one in names if one not in (exposure, outcome) and rng.random() < share],
    )


def hub_of_graph(graph):
    return sketch(" ".join(f"{cause}>{effect}" for cause, effect in graph.edges), names=list(graph))


def random_question(seed):
    """A hub with a hierarchy and filters, and as `random_dag`, its links after inheritance and roll-up."""
    hub, selected, filters = random_hub(seed)
    selected = selected[:9]
    graph = nx.DiGraph(link[:2] for link in referee.links(hub, set(selected), **filters))
    graph.add_nodes_from(selected)
    return hub, filters, (graph, selected[0], selected[1], selected[2:])


def paths_between(graph, exposure, outcome):
    return list(nx.all_simple_paths(graph.to_undirected(), exposure, outcome))


def is_causal(graph, path):
    return all(graph.has_edge(*pair) for pair in pairwise(path))


def colliders_on(graph, path):
    return [
        b
        for a, b, c in zip(path, path[1:], path[2:], strict=False)
        if graph.has_edge(a, b) and graph.has_edge(c, b)
    ]


def is_open(graph, path, given):
    colliders = colliders_on(graph, path)
    return all(
        not {one, *nx.descendants(graph, one)}.isdisjoint(given) if one in colliders else one not in given
        for one in path[1:-1]
    )


def valid_sets(graph, exposure, outcome, measured):
    causal = nx.descendants(graph, exposure) & {outcome, *nx.ancestors(graph, outcome)}
    forbidden = causal.union(*(nx.descendants(graph, one) for one in causal))
    cut = graph.copy()
    cut.remove_edges_from([(exposure, one) for one in causal])
    allowed = sorted(set(measured) - forbidden)
    subsets = (set(one) for size in range(len(allowed) + 1) for one in combinations(allowed, size))
    return [one for one in subsets if nx.is_d_separator(cut, exposure, outcome, one)]


def minimal_sets(*question):
    valid = valid_sets(*question)
    return [sorted(one) for one in valid if not any(other < one for other in valid)]


def variances(graph, exposure, outcome, sets, rng):
    """The asymptotic variance of the least-squares estimate with each set, in a linear model drawn at random."""
    place = {name: number for number, name in enumerate(graph)}
    weights = np.zeros((len(place), len(place)))
    for cause, effect in graph.edges:
        weights[place[effect], place[cause]] = rng.choice([-1, 1]) * np.exp(rng.uniform(-2.5, 1.5))
    mixing = np.linalg.inv(np.eye(len(place)) - weights)
    covariance = mixing * np.exp(rng.uniform(-2, 2, len(place))) @ mixing.T

    def residual(name, given):
        own = [place[one] for one in (name, *given)]
        return 1 / np.linalg.inv(covariance[np.ix_(own, own)])[0, 0]

    return np.array([residual(outcome, [exposure, *one]) / residual(exposure, one) for one in sets])


def always_best(graph, exposure, outcome, sets, *, models):
    """Those of the sets that no other beats in any of the models."""
    rng, unbeaten = np.random.default_rng(0), np.ones(len(sets), bool)
    for _ in range(models):
        found = variances(graph, exposure, outcome, sets, rng)
        unbeaten &= found <= found.min() * (1 + 1e-6)
    return [sorted(one) for one, stands in zip(sets, unbeaten, strict=True) if stands]


def confounded_dag(seed):
    """As `random_dag`, with an effect, and with hidden causes of pairs, where the best set is hard to tell."""
    graph, exposure, outcome, _ = random_dag(11 * seed + 1, most=7)
    rng, names = random.Random(seed), list(graph)
    graph.add_edge(exposure, outcome)
    for number in range(rng.randint(0, 4)):
        graph.add_edges_from((f"U{number}", one) for one in rng.sample(names, 2))
    return graph, exposure, outcome, [one for one in names if one not in (exposure, outcome)]
