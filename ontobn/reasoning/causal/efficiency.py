"""The valid set that gives the most precise estimate, whatever the strengths of the effects.

Without latent nodes it is the parents of the mediators and the outcome (Henckel, Perković and Maathuis). With them, it
is Runge's O-set, if his two conditions hold; else no set is best for all strengths. Among minimal sets one always is
(Smucler, Sapienza and Rotnitzky). Forbidden nodes are treated as latent, which changes no set's validity.
"""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from ontobn.graphs import reachable
from ontobn.reasoning.causal.criterion import Effect

Optimality = Literal["best", "depends", "unsettled"]
MAX_VISITS = 500_000
"""The search for a rival of the O-set tries paths, of which there may be exponentially many."""


class Efficient(NamedTuple):
    optimal: set[int]
    optimality: Optimality


class _Blanket(NamedTuple):
    """Along chains of hidden common causes: the `colliders` passed, their `parents`, and where the chains `ended`."""

    parents: set[int]
    colliders: set[int]
    ended: set[int]


def efficient_set(effect: Effect) -> Efficient:
    """Runge's O-set, for an effect that has a valid set, and whose outcome is no cause of its exposure."""
    near = _blanket(effect, effect.outcome, effect.candidates.__contains__)
    if not near.ended:
        return Efficient(near.parents | near.colliders, "best")
    tied = effect.reached(effect.candidates)
    whole = _blanket(effect, effect.outcome, lambda node: node in effect.candidates or node not in tied)
    optimal = whole.parents | whole.colliders
    far = optimal.difference(*near)
    if far and not far.isdisjoint(effect.reached(optimal)):  # Runge's condition II.
        return Efficient(optimal, "depends")
    return Efficient(optimal, _rivalry(effect, whole))


def best_minimal_set(effect: Effect) -> set[int]:
    """The minimal set that is nearest to the outcome."""
    near = _blanket(effect, effect.outcome, effect.candidates.__contains__)
    border = near.parents | near.colliders
    return border & effect.reached(border)


def _blanket(effect: Effect, start: int, passes: Callable[[int], bool]) -> _Blanket:
    parents, children, latent = effect.diagram.parents, effect.diagram.children, effect.diagram.latent
    found = _Blanket(set(), set(), set())
    rising, falling = [start], list[int]()
    risen, fallen = {start, effect.exposure}, {start, *effect.ends, *effect.causal}
    spoilt: Collection[int] | None = None
    while rising or falling:
        if rising:
            for parent in parents[rising.pop()]:
                if parent in latent or parent in effect.causal:
                    if parent not in risen:
                        risen.add(parent)
                        rising.append(parent)
                        if parent not in fallen:
                            fallen.add(parent)
                            falling.append(parent)
                elif parent != effect.exposure:
                    found.parents.add(parent)
            continue
        if spoilt is None:
            spoilt = effect.forbidden or effect.diagram.descendants([effect.outcome])
        for child in children[falling.pop()]:
            if child in fallen or child in spoilt:
                continue
            fallen.add(child)
            if child in latent:
                falling.append(child)
            elif passes(child):
                found.colliders.add(child)
                rising.append(child)
            else:
                found.ended.add(child)
    return found


def _rivalry(effect: Effect, whole: _Blanket) -> Optimality:
    """Runge's condition I: no valid set holds a node that the O-set lacks, with a chain from it to the outcome."""
    diagram, visits = effect.diagram, 0
    chains: list[tuple[int, ...]] = [(node,) for node in sorted(whole.ended, reverse=True)]
    beside_outcome = _blanket(effect, effect.outcome, lambda _: False).ended
    while chains:
        chain = chains.pop()
        ancestors = reachable([*effect.ends, *chain], diagram.parents.__getitem__)
        if (visits := visits + len(ancestors)) > MAX_VISITS:
            return "unsettled"
        # If any valid set holds these nodes, the one with all their measured ancestors is valid.
        if effect.outcome in effect.reached(
            set(ancestors).difference(diagram.latent, effect.causal, effect.ends)
        ):
            continue
        if chain[-1] in beside_outcome:
            return "depends"
        onward = _blanket(effect, chain[-1], lambda _: False).ended & whole.colliders
        chains += [(*chain, node) for node in sorted(onward.difference(chain))]
    return "best"
