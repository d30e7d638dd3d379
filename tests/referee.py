"""The pruning rules stated plainly, with no thought for speed and no code from the package."""

from itertools import combinations

import networkx as nx


def name(iri):
    return iri.split("#")[1]


def links(hub, selected, min_level=None, until=None, passes=lambda statement: True, avoid=()):
    """Steps 1 to 3, as (cause, effect, level, lag, statement)."""
    hierarchy = nx.DiGraph((name(up), c.label) for c in hub.concepts.values() for up in c.parents)
    hierarchy.add_nodes_from(c.label for c in hub.concepts.values())

    def stand_ins(concept):
        if concept in selected:
            return {concept}
        unselected = set(hierarchy) - set(selected)
        return {up for up in selected if nx.has_path(hierarchy.subgraph(unselected | {up}), up, concept)} or {
            concept
        }

    stands = {concept: stand_ins(concept) for concept in hierarchy}
    avoided = set(avoid).union(*(nx.descendants(hierarchy, top) for top in avoid))
    found = set()
    for statement in hub.statements:
        if statement.level < (min_level or 1) or (until and statement.year and statement.year > until):
            continue
        if not passes(statement) or avoided & {name(statement.cause), name(statement.effect)}:
            continue
        ends = {"cause": {name(statement.cause)}, "effect": {name(statement.effect)}}
        if statement.heritable:
            ends[statement.stated_on] |= nx.descendants(
                hierarchy, name(getattr(statement, statement.stated_on))
            )
        causes, effects = (
            {a for end in ends[key] - avoided for a in stands[end]} for key in ("cause", "effect")
        )
        found |= {
            (a, b, statement.level, statement.lag, statement)
            for a in causes
            for b in effects
            if a != b or statement.lag
        }
    return found


def reach(all_links, nodes, start, lag=0, most=None):
    """The nodes that paths from `start` lead to, each with (level, -length) of its strongest, shortest."""
    best = {}
    for least in (1, 2, 3, 4):
        usable = [link for link in all_links if link[2] >= least]
        layer = {b for a, b, _, step, _ in usable if a == start and step == lag}
        seen, length = set(), 1
        while layer and length <= (most or length):
            best.update(dict.fromkeys(layer & nodes, (least, -length)))
            seen |= layer
            layer = {b for a, b, _, step, _ in usable if a in layer - nodes and not step} - seen
            length += 1
    return best


def with_lagged_causes(all_links, selected, most=None):
    nodes = set(selected)
    while more := {
        a for a, _, _, lag, _ in all_links if lag and a not in nodes and reach(all_links, nodes, a, 1, most)
    }:
        nodes |= more
    return nodes


def arcs(all_links, nodes, most=None):
    return {
        (a, b, lag): best
        for a in nodes
        for lag in (0, 1)
        for b, best in reach(all_links, nodes, a, lag, most).items()
        if a != b or lag
    }


def hidden_effects(all_links, nodes, most=None):
    return {a: set(reach(all_links, nodes, a, most=most)) for a in {link[0] for link in all_links} - nodes}


def pairs(groups):
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def supporting(all_links, nodes, cause, effect, lag):
    """The statements on any route from cause to effect."""
    inner = nx.DiGraph((a, b) for a, b, _, step, _ in all_links if not step and {a, b}.isdisjoint(nodes))
    first = {b for a, b, _, step, _ in all_links if a == cause and step == lag} - nodes
    inner.add_nodes_from(first)
    after = first.union(*(nx.descendants(inner, b) for b in first))
    return {
        statement
        for a, b, _, step, statement in all_links
        if ((a == cause and step == lag) or (a in after and not step))
        and (b == effect or (b not in nodes and effect in reach(all_links, nodes, b)))
    }


def same_slice_graph(all_links):
    return nx.DiGraph((a, b) for a, b, _, lag, _ in all_links if not lag)


def kept(all_links, selected, most=None):
    nodes = set(selected)
    for concept in reversed(list(nx.topological_sort(same_slice_graph(all_links)))):
        if len(reach(all_links, nodes, concept, most=most)) > 1:
            nodes.add(concept)
    return nodes


def pooled_links(all_links):
    """The statements of each cause, effect and lag."""
    pooled = {}
    for a, b, _, lag, statement in all_links:
        pooled.setdefault((a, b, lag), []).append(statement)
    return pooled


def routes(pooled, nodes, cause, lag, most, *, repeats=False):
    """Every path from a node to a node, as a list of keys of `pooled`. With `repeats`, it may go round cycles."""
    pending = [[key] for key in pooled if key[0] == cause and key[2] == lag]
    while pending:
        path = pending.pop()
        if path[-1][1] in nodes:
            yield path
        elif len(path) < most:
            passed = () if repeats else [key[1] for key in path]
            pending += [
                [*path, key]
                for key in pooled
                if key[0] == path[-1][1] and not key[2] and key[1] not in passed
            ]


def support(statements):
    counts = [one.count for one in statements if one.count is not None]
    return sum(counts) if counts else len({citation for one in statements for citation in one.citations})


def sign(pooled, nodes, cause, effect, lag, most=None):
    """Follows the products of signs, with 0 for none, step by step until nothing new comes."""
    signs = {key: {int(f"{one.sign}1") for one in ones if one.sign} or {0} for key, ones in pooled.items()}
    layer = seen = {
        (b, own) for (a, b, step), owns in signs.items() if (a, step) == (cause, lag) for own in owns
    }
    for _ in range((most or 100) - 1):
        layer = {
            (b, product * own)
            for point, product in layer
            for (a, b, step), owns in signs.items()
            if a == point and a not in nodes and not step
            for own in owns
        } - seen
        seen = seen | layer
    found = {product for point, product in seen if point == effect}
    return "mixed" if found >= {1, -1} else "+" if found == {1} else "-" if found == {-1} else None
