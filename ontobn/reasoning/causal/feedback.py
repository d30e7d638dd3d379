"""Which cycles bear on an effect."""

from collections.abc import Callable

from ontobn.graphs import components
from ontobn.reasoning.causal.criterion import Effect


def cycles_that_matter(effect: Effect, is_node: Callable[[int], bool]) -> list[list[int]]:
    """The strongly connected components that hold an end, or have an arc on a path between the ends.

    Only ancestors of the ends count. As in `extract`, a cycle must pass two concepts that are nodes.
    """
    if effect.order:
        return []
    parents = effect.diagram.parents
    groups = [one for one in components(effect.ends, parents.__getitem__) if sum(map(is_node, one)) > 1]
    if not groups:
        return []
    import networkx as nx

    links = nx.Graph([effect.ends])
    links.add_edges_from((parent, node) for node in effect.ancestors for parent in parents[node])
    between = next(block for block in nx.biconnected_components(links) if block.issuperset(effect.ends))
    return [
        one for one in groups if len(between.intersection(one)) > 1 or not set(one).isdisjoint(effect.ends)
    ]
