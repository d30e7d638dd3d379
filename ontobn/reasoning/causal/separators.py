"""Minimal adjustment sets, as the minimal separators of an undirected graph (Textor and Liśkiewicz).

That graph is the moral graph of the ancestors of exposure and outcome, without the first arc of each causal path.
Nodes that cannot be chosen are taken out, and their neighbours joined. Sets of what is left are bits of an integer.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, product

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.pruning.reach import bits

_NEAREST = 128
_WIDENING = 16
_EXPOSURE, _OUTCOME = 0, 1


def minimal_sets(
    effect: Effect, most: int, *, among: Collection[int] | None = None, given: Collection[int] = ()
) -> list[list[int]]:
    """Up to `most` minimal sets `among` some ancestors, which are valid together with those that are `given`.

    A set that is minimal among a few nodes is minimal among all. So in a large diagram the nearest causes of the
    exposure are tried first, and often give enough.

    >>> from ontobn.reasoning.causal.diagram import Diagram
    >>> minimal_sets(Effect(Diagram.of("XYAB", ["AX", "BA", "BY", "XY"]), 0, 1), 10)
    [[2], [3]]
    """
    among = effect.candidates if among is None else among
    parents, count = (
        effect.diagram.parents,
        min(most, _NEAREST) + len(effect.diagram.parents[effect.exposure]),
    )
    while 4 * count < len(among):
        nearest, seen = list[int](), {effect.exposure}
        for node in (queue := [effect.exposure]):
            if len(nearest) >= count:
                break
            queue += (new := [parent for parent in parents[node] if parent not in seen])
            seen.update(new)
            nearest += filter(among.__contains__, new)
        if len(found := _separators(effect, nearest, given, most)) == most:
            return found
        if len(nearest) < count:
            break
        count *= _WIDENING
    return _separators(effect, sorted(among), given, most)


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

    def nearest(region: int) -> tuple[int, int]:
        """What the outcome reaches within a region, and the nodes that border on that."""
        side = touched = 0
        layer = 1 << _OUTCOME
        while layer:
            side |= layer
            while layer:
                touched |= adjacent[bit := layer.bit_length() - 1]
                layer ^= 1 << bit
            layer = touched & region & ~side
        return touched & ~side, side

    found = [nearest(~adjacent[_EXPOSURE])]
    known = {found[0][0]}
    yield [nodes[bit] for bit in bits(found[0][0])]
    for cut, side in found:
        for moved in bits(cut & ~adjacent[_OUTCOME]):
            other = nearest(side & ~adjacent[moved])
            if other[0] not in known:
                known.add(other[0])
                found.append(other)
                yield [nodes[bit] for bit in bits(other[0])]
