"""Minimal adjustment sets, as the minimal separators of an undirected graph (Textor and Liśkiewicz).

That graph is the moral graph of the ancestors of exposure and outcome, without the first arc of each causal path.
Nodes that cannot be chosen are taken out, and their neighbours joined. Sets of what is left are bits of an integer.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import chain, compress, islice, product
from operator import or_

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.pruning.reach import bits

_NEAREST = 16
_WIDENING = 4
_EXPOSURE, _OUTCOME = 0, 1
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def minimal_sets(
    effect: Effect, most: int, *, among: Collection[int] | None = None, given: Collection[int] = ()
) -> list[list[int]]:
    """Up to `most` minimal sets `among` some ancestors, which are valid together with those that are `given`.

    A set that is minimal among a few nodes is minimal among all. So in a large diagram the nodes nearest to the
    exposure are tried first, and often give enough.

    >>> from ontobn.reasoning.causal.diagram import Diagram
    >>> minimal_sets(Effect(Diagram.of("XYAB", ["AX", "BA", "BY", "XY"]), 0, 1), 10)
    [[2], [3]]
    """
    among = effect.candidates if among is None else among
    for nearest in _surroundings(effect, among, given, min(most, _NEAREST)):
        if len(found := _separators(effect, nearest, given, most)) == most:
            return found
        if not found:  # The exposure's neighbours are among them, and are valid if any set is.
            return []
    return _separators(effect, sorted(among), given, most)


def smallest_set(effect: Effect) -> list[int]:
    """A valid set with the fewest members, for an effect that has one. It is a minimum cut, found by maximum flow.

    >>> from ontobn.reasoning.causal.diagram import Diagram
    >>> smallest_set(Effect(Diagram.of("XYABC", ["AX", "BX", "CA", "CB", "CY", "XY"]), 0, 1))
    [4]
    """
    import networkx as nx

    graph = nx.DiGraph()  # An edge with no capacity cannot be cut.
    graph.add_edges_from((((node, "in"), (node, "out")) for node in sorted(effect.candidates)), capacity=1)
    source, sink = (effect.exposure, "out"), (effect.outcome, "in")
    graph.add_nodes_from([source, sink])
    for number, clique in enumerate(_cliques(effect, {*effect.ends, *effect.candidates}, ())):
        graph.add_edges_from(((node, "out"), number) for node in clique)
        graph.add_edges_from((number, (node, "in")) for node in clique)
    near, far = nx.minimum_cut(graph, source, sink)[1]
    return sorted(node for node in effect.candidates if (node, "in") in near and (node, "out") in far)


def _surroundings(
    effect: Effect, among: Collection[int], given: Collection[int], count: int
) -> Iterator[list[int]]:
    """The neighbours of the exposure and of its `count` nearest nodes, then of ever more, until they are many."""
    parents, children = effect.diagram.parents, effect.diagram.children
    unseen = set(effect.is_ancestor).difference(given, effect.causal, effect.ends)
    met: list[int] = []
    for passed, start in enumerate(chain([effect.exposure], met)):
        for node in (through := [start]):
            own = [one for one in children[node] if one in effect.is_ancestor and one not in effect.causal]
            near = unseen.intersection(chain(own, parents[node], *map(parents.__getitem__, own)))
            unseen -= near
            for other in sorted(near):
                (met if other in among else through).append(other)
        if 2 * len(met) > len(among):
            return
        if passed == count:
            yield met
            count *= _WIDENING


def _separators(effect: Effect, among: Sequence[int], given: Collection[int], most: int) -> list[list[int]]:
    cliques = _cliques(effect, {*effect.ends, *among}, given)
    if any(clique.issuperset(effect.ends) for clique in cliques):
        return []
    at = grouped((node, number) for number, clique in enumerate(cliques) for node in clique)
    beside = [set().union(*(cliques[number] for number in at.get(end, ()))) for end in effect.ends]
    needed = beside[0] & beside[1]
    # A node in only one clique separates nothing. The parts that the rest falls into are cut one by one.
    left = {node for node in among if len(at.get(node, ())) > 1} - needed
    choices, unseen = [], set(range(len(cliques)))
    for start in sorted(beside[0]):
        if start not in left:
            continue
        left.remove(start)
        numbers: list[int] = []
        for node in (part := [start]):
            for number in unseen.intersection(at[node]):
                part += (new := cliques[number] & left)
                left -= new
                numbers.append(number)
            unseen.difference_update(at[node])
        if not beside[1].isdisjoint(part):
            choices.append(_cuts(part, [*effect.ends], [cliques[number] for number in numbers]))
    # Each part is asked for no more cuts than the product still lacks.
    lists, lacking = [], most
    for cuts in choices:
        lists.append(list(islice(cuts, lacking)))
        lacking = -(-lacking // len(lists[-1]))
    return [[*needed, *chain.from_iterable(cuts)] for cuts in islice(product(*lists), most)]


def _cliques(effect: Effect, kept: set[int], given: Collection[int]) -> list[set[int]]:
    """Each node forms a clique with its parents. Two that share a node that is not `kept` become one."""
    parents, causal, exposure = effect.diagram.parents, effect.causal, effect.exposure
    members: dict[int, set[int]] = defaultdict(set)
    home: dict[int, int] = {}
    joins = set()
    stops = kept.union(given)
    for node in reversed(effect.ancestors):
        if node in stops:
            members[own := node].add(node)
        else:
            own = home.setdefault(node, node)
        for parent in parents[node]:
            if parent not in stops:
                if (other := home.setdefault(parent, own)) != own:
                    joins.add((own, other))
            elif parent != exposure or node not in causal:
                members[own].add(parent)
    joined = grouped(chain(joins, ((other, own) for own, other in joins)))
    cliques = []
    for start in list(members):
        if start in members:
            group = reachable([start], lambda one: joined.get(one, ())) if start in joined else [start]
            cliques.append(kept.intersection(chain.from_iterable(members.pop(one, ()) for one in group)))
    return cliques


def _cuts(part: list[int], ends: list[int], cliques: list[set[int]]) -> Iterator[list[int]]:
    """The minimal separators within one part, from the exposure outwards (Kloks and Kratsch).

    Each further one comes of moving a node of an earlier one to the exposure's side, so the delay is polynomial.
    """
    nodes = [*ends, *sorted(part)]
    place = {node: bit for bit, node in enumerate(nodes)}
    adjacent = [0] * len(nodes)
    for clique in cliques:
        own = [place[node] for node in clique if node in place]
        mask = sum(1 << bit for bit in own)
        for bit in own:
            adjacent[bit] |= mask

    rim = adjacent[_OUTCOME]

    def touching(these: int, those: int) -> int:
        """Those of `these` that have a neighbour among `those`, found from the side that has fewer."""
        if these.bit_count() <= those.bit_count():
            return sum(1 << bit for bit in bits(these) if adjacent[bit] & those)
        return these & reduce(or_, map(adjacent.__getitem__, bits(those)), 0)

    def nearest(region: int, outside: int) -> tuple[int, int]:
        """Of some nodes `outside` a region, those next to what the outcome reaches within it; and what it reaches."""
        side = layer = rim & region
        while layer := touching(region & ~side, layer):
            side |= layer
        return outside & rim | touching(outside & ~rim, side), side

    def members(cut: int) -> list[int]:
        return list(compress(nodes, f"{cut:b}"[::-1].encode().translate(_FLAGS)))

    found = [nearest((1 << len(nodes)) - 1 & ~adjacent[_EXPOSURE], adjacent[_EXPOSURE])]
    known = {found[0][0]}
    yield members(found[0][0])
    for cut, side in found:
        for moved in bits(cut & ~rim):
            other = nearest(side & ~adjacent[moved], cut | side & adjacent[moved])
            if other[0] not in known:
                known.add(other[0])
                found.append(other)
                yield members(other[0])
