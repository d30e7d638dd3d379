"""The parts that variables play in a dynamic network (Charitos and others, section 3.1)."""

from collections.abc import Iterable
from typing import NamedTuple


class Roles(NamedTuple):
    """Each variable is one of `inputs`, `hidden` and `observed`. Those of the `interface` affect the next slice."""

    inputs: tuple[str, ...]
    hidden: tuple[str, ...]
    observed: tuple[str, ...]
    interface: tuple[str, ...]


def roles_of(names: Iterable[str], links: Iterable[tuple[str, str, int]]) -> Roles:
    """The roles that the arcs, as (cause, effect, lag), suggest. Inference takes findings on any variable.

    A variable that affects no other is observed. One that no other affects is an input, unless it persists and
    affects only observed ones, as the state of a hidden Markov model does. The rest are hidden.

    >>> links = [("Drug", "Illness", 0), ("Illness", "Illness", 1), ("Illness", "Fever", 0)]
    >>> roles_of(["Drug", "Illness", "Fever"], links)
    Roles(inputs=('Drug',), hidden=('Illness',), observed=('Fever',), interface=('Illness',))
    """
    ordered, arcs = sorted(names), list(links)
    between = [(cause, effect) for cause, effect, _ in arcs if cause != effect]
    causes, effects = {cause for cause, _ in between}, {effect for _, effect in between}
    persistent = {cause for cause, effect, _ in arcs if cause == effect}
    driving = {cause for cause, effect in between if effect in causes}
    inputs = causes - effects - (persistent - driving)
    groups = inputs, causes - inputs, set(ordered) - causes, {cause for cause, _, lag in arcs if lag}
    return Roles._make(tuple(name for name in ordered if name in group) for group in groups)
