"""A causal diagram: numbered nodes, the arcs that carry effects, and latent nodes for all that confounds."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.reasoning.structure import Arc, HiddenCause, Structure

Neighbours = Sequence[Sequence[int]] | Mapping[int, Sequence[int]]


@dataclass(frozen=True, eq=False)
class Diagram:
    """Node n is called `names[n]`. A hidden common cause is a `latent` node like any other, with no parent.

    >>> collider = Diagram.of("ABC", [("A", "C"), ("B", "C")])
    >>> a, b, c = collider.numbers("ABC")
    >>> collider.separated([a], [b]), collider.separated([a], [b], given={c})
    (True, False)
    """

    names: Sequence[str]
    parents: Neighbours
    children: Neighbours
    latent: frozenset[int] = frozenset()

    @classmethod
    def of(
        cls,
        names: Iterable[str],
        arcs: Iterable[tuple[str, str]],
        *,
        hidden: Iterable[Iterable[str]] = (),
        latent: Iterable[str] = (),
    ) -> "Diagram":
        """Each of `hidden` lists the effects of a hidden cause. These causes are numbered after the named nodes."""
        every = list(names)
        number = {name: place for place, name in enumerate(every)}
        pairs = [(number[cause], number[effect]) for cause, effect in arcs]
        unmeasured = {number[name] for name in latent}
        for effects in hidden:
            unmeasured.add(cause := len(every))
            every.append(f"<hidden {cause}>")
            pairs += [(cause, number[effect]) for effect in effects]
        return cls.numbered(every, pairs, unmeasured)

    @classmethod
    def numbered(
        cls, names: Sequence[str], arcs: Iterable[tuple[int, int]], latent: Iterable[int] = ()
    ) -> "Diagram":
        parents: list[list[int]] = [[] for _ in names]
        children: list[list[int]] = [[] for _ in names]
        for cause, effect in arcs:
            parents[effect].append(cause)
            children[cause].append(effect)
        return cls(names, parents, children, frozenset(latent))

    @cached_property
    def number(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def numbers(self, names: Iterable[str]) -> list[int]:
        return [self.number[name] for name in names]

    def ancestors(self, nodes: Iterable[int]) -> set[int]:
        """With the nodes themselves."""
        return set(reachable(nodes, self.parents.__getitem__))

    def descendants(self, nodes: Iterable[int]) -> set[int]:
        """With the nodes themselves."""
        return set(reachable(nodes, self.children.__getitem__))

    def connected(
        self, sources: Iterable[int], given: Collection[int] = frozenset(), *, shunning: Iterable[int] = ()
    ) -> set[int]:
        """The nodes to which a path from a source is open, given a set (Shachter's Bayes ball).

        They include the sources, and the given nodes at which such a path ends. No path enters one of
        `shunning` from a source by an arc that points away from that source.
        """
        rising, falling = list(sources), list[int]()
        starts, shunned = set(rising), set(shunning)
        risen, fallen = set(rising), starts.difference(given)
        while rising or falling:
            if rising:
                node = rising.pop()
                up = down = node not in given
            else:
                up = (node := falling.pop()) in given
                down = not up
            for parent in self.parents[node] if up else ():
                if parent not in risen:
                    risen.add(parent)
                    rising.append(parent)
            for child in self.children[node] if down else ():
                if child not in fallen and not (child in shunned and node in starts):
                    fallen.add(child)
                    falling.append(child)
        return risen | fallen

    def separated(
        self, these: Iterable[int], those: Iterable[int], given: Collection[int] = frozenset()
    ) -> bool:
        """Whether two sets of nodes are d-separated by a third."""
        return self.connected(these, given).isdisjoint(those)


def confounding(structure: Structure) -> list[HiddenCause]:
    """The hidden causes, and then what the arcs that are not causal stand for."""
    return [*structure.hidden_causes, *implied_causes(structure).values()]


def implied_causes(structure: Structure) -> dict[Arc, HiddenCause]:
    """One for each arc that is not causal, unless a listed hidden cause accounts for it.

    A connecting arc also comes from each parent of the node that really shares the hidden cause. So any node that
    lies between its ends may be that one.
    """
    confounded = {effect for cause in structure.hidden_causes for effect in cause.effects}
    arcs = [arc for arc in structure.arcs if arc.learnt or (arc.connecting and arc.effect not in confounded)]
    parents = grouped((arc.effect, arc.cause) for arc in structure.arcs) if arcs else {}

    def cause_of(arc: Arc) -> HiddenCause:
        between = [one for one in parents[arc.effect] if arc.connecting and arc.cause in parents.get(one, ())]
        effects = tuple(dict.fromkeys([arc.cause, *between, arc.effect]))
        return HiddenCause("", f"Cause of {arc.cause} and {arc.effect}", effects)

    return {arc: cause_of(arc) for arc in arcs}
