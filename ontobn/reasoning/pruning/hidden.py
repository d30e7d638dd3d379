"""Hidden common causes, and the three ways to treat them (step 6)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ontobn.graphs import components, reachable
from ontobn.reasoning.pruning.reach import BLOCK, Sweep, bits
from ontobn.reasoning.pruning.roll_up import Frame
from ontobn.reasoning.structure import Arc, HiddenCause, Node


def covering_causes(
    frame: Frame, sweeps: Sequence[Sweep], *, covered: Iterable[Iterable[int]] = ()
) -> dict[int, list[int]]:
    """Unselected concepts with the nodes that each reaches: enough to cover every pair, and none to spare.

    Two nodes that are in one of the `covered` groups need no further cause.
    """
    reach: dict[int, int] = defaultdict(int)
    for block, sweep in enumerate(sweeps):
        for point in sweep.order:
            if point < frame.flow.first_funnel:
                reach[point] |= (sweep.leaving[point] & sweep.plane) << block * BLOCK

    nearest: dict[int, int] = {}
    outdone = set()  # A cause of a concept may reach all that the concept does, and more.
    into, tails, strengths = frame.flow.into, frame.flow.tails, frame.strengths
    for concept, mask in reach.items():
        if mask & (mask - 1) and mask not in outdone:
            nearest.setdefault(mask, concept)
            for edge in into[concept]:
                if strengths[edge] and (more := reach.get(tails[edge], 0)) != mask and more & mask == mask:
                    outdone.add(mask)
                    break
    candidates = sorted((mask for mask in nearest if mask not in outdone), key=int.bit_count, reverse=True)
    nodes = [node for sweep in sweeps for node in sweep.nodes]
    place = {node: bit for bit, node in enumerate(nodes)}
    known: dict[int, int] = defaultdict(int)
    for group in covered:
        mask = sum(1 << place[node] for node in group)
        for bit in bits(mask):
            known[bit] |= mask
    return {nearest[mask]: [nodes[bit] for bit in bits(mask)] for mask in _cover(candidates, known)}


def constant_causes(frame: Frame, sweeps: Sequence[Sweep]) -> dict[int, list[int]]:
    """The unselected constants that reach two nodes. They link different slices, so no other cause covers them."""
    flow, reach = frame.flow, defaultdict[int, list[int]](list)
    for sweep in sweeps:
        for point in sweep.order:
            if point < flow.size and flow.concepts[point].constant:
                reach[point] += (sweep.nodes[bit] for bit in bits(sweep.leaving[point] & sweep.plane))
    return {concept: nodes for concept, nodes in reach.items() if len(nodes) > 1}


def _cover(groups: Iterable[int], known: dict[int, int]) -> list[int]:
    """Take each group that adds a pair; then drop those whose pairs later groups have covered anyway."""
    partners = defaultdict(int, known)
    taken = []
    for group in groups:
        if new := [(bit, added) for bit in bits(group) if (added := group & ~partners[bit] & ~(1 << bit))]:
            taken.append((group, new))
            for bit, _ in new:
                partners[bit] |= group
    partners.clear()
    needed = []
    for group, new in reversed(taken):
        if any(added & ~partners[bit] for bit, added in new):
            needed.append(group)
            for bit in bits(group):
                partners[bit] |= group
    return needed[::-1]


def keep_common_causes(frame: Frame) -> None:
    """Going from effects to causes, make a node of each concept that reaches two nodes."""
    if frame.max_steps is None:
        frame.keep(_common_causes(frame))
        return
    while nearest := _nearest_common_causes(frame, frame.max_steps):
        frame.keep(nearest)
        frame.keep_lagged_causes()


def _nearest_common_causes(frame: Frame, most: int) -> list[int]:
    """Those that reach a second node in the fewest steps. So none reaches both only by way of another."""
    reaching, found = set(), []
    for steps, point, _ in frame.approaches(list(frame.stands_as), most):
        if steps > most:
            break
        if point in reaching and point < frame.flow.size:
            found.append(point)
            most = steps
        reaching.add(point)
    return found


def _common_causes(frame: Frame) -> set[int]:
    flow = frame.flow
    reached: dict[int, set[int]] = defaultdict(set)  # Two are enough to decide.
    kept: set[int] = set()

    def tell(causes: Iterable[int], nodes: Iterable[int]) -> None:
        for cause in causes:
            if len(reached[cause]) < 2:
                reached[cause].update(nodes)

    for stop, nodes in frame.stands_as.items():
        tell(frame.causes(stop), nodes[:2])
    pending = components(list(reached), frame.causes)
    while pending:
        group = pending.pop()
        nodes = sorted(set().union(*(reached[point] for point in group)))[:2]
        gates = _gates(group, reached, frame) if len(nodes) > 1 else []
        if not gates:
            tell((cause for point in group for cause in frame.causes(point)), nodes)
            continue
        kept.update(gates)
        for gate in gates:
            tell(frame.causes(gate), [gate])
        if len(group) > len(gates):  # What is left of a cycle is taken apart anew.
            rest = set(group) - kept
            within = {point: [tail for tail in frame.causes(point) if tail in rest] for point in sorted(rest)}
            pending += components(within, within.__getitem__)
    return {concept for concept in kept if concept < flow.size}


def _gates(group: list[int], reached: dict[int, set[int]], frame: Frame) -> list[int]:
    """The concepts from which a link leaves a group of points, directly or through its funnels."""
    first_funnel = frame.flow.first_funnel
    inside = set(group)

    def feeders(point: int) -> list[int]:
        return [tail for tail in frame.causes(point) if tail in inside] if point >= first_funnel else []

    exits = reachable((point for point in group if reached[point]), feeders)
    return [point for point in exits if point < first_funnel]


def connecting_arcs(nodes: Iterable[Node], arcs: Sequence[Arc], causes: Iterable[HiddenCause]) -> list[Arc]:
    """The further arcs that let a plain network carry the dependence that hidden causes make."""
    return [
        Arc(cause, node, None, lag, connecting=True)
        for node, parents in connecting_parents(nodes, arcs, causes)
        for cause, lag in parents
    ]


def connecting_parents(
    nodes: Iterable[Node], arcs: Sequence[Arc], causes: Iterable[HiddenCause]
) -> Iterator[tuple[str, set[tuple[str, int]]]]:
    """Each node, with the cause and the lag of each connecting arc into it.

    In topological order, a node's *district* is itself and the earlier nodes joined to it by a chain
    of hidden pairs. Given the district and its parents, the node is independent of all earlier ones.
    Constants come first, since nothing that changes may bear on them.
    """
    import networkx as nx

    graph = nx.DiGraph([(arc.cause, arc.effect) for arc in arcs if not arc.lag])
    changes = {node.id: not node.constant for node in nodes}
    graph.add_nodes_from(changes)
    parents = defaultdict(set)
    for arc in arcs:
        parents[arc.effect].add((arc.cause, arc.lag))
    causes_of = defaultdict(list)
    for number, cause in enumerate(causes):  # One that stands for DAGitty's <-> has no IRI.
        for effect in cause.effects:
            causes_of[effect].append(number)

    districts = nx.utils.UnionFind()
    first_effect: dict[int, str] = {}
    blankets: dict[str, set[tuple[str, int]]] = {}
    for node in nx.lexicographical_topological_sort(graph, key=lambda name: (changes[name], name)):
        joined = {districts[first_effect.setdefault(number, node)] for number in causes_of[node]} - {node}
        blanket = set().union(*(blankets.pop(district) for district in joined))
        yield node, blanket - parents[node]
        districts.union(node, *joined)
        blankets[districts[node]] = blanket | parents[node] | {(node, 0)}
