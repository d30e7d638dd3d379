"""The arcs that a recipe's level left out, and which answers they would change.

An intervention is worked out from tables that were learnt without it. A table still holds afterwards if, given its
parents, its variable is d-separated from the act of setting. A weak arc may open a path between the two.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from ontobn.graphs import reachable
from ontobn.probability.model import BayesianNetwork
from ontobn.reasoning.causal.diagram import Diagram


class WeakArcs(NamedTuple):
    """Each as its cause and effect. The `level` is the recipe's."""

    arcs: tuple[tuple[str, str], ...]
    level: int | None


class Bias:
    """Of setting some variables. These go by their place in the model, as they do in the causal `diagram`."""

    def __init__(self, model: BayesianNetwork, diagram: Diagram, settings: Collection[int]) -> None:
        assert model.skeleton
        self._model, self._settings, self._level = model, settings, model.skeleton.recipe.min_level
        ends = (name for arc in model.skeleton.weak_arcs for name in arc)
        left_out = [name for name in dict.fromkeys(ends) if name not in diagram.number]
        names = [*diagram.names, *left_out, "the act of setting"]
        number = {name: place for place, name in enumerate(names)}
        self._act = len(names) - 1
        self._weak = [(number[cause], number[effect]) for cause, effect in model.skeleton.weak_arcs]
        arcs = [(cause, node) for node in range(len(diagram.names)) for cause in diagram.parents[node]]
        self._whole = Diagram.numbered(names, [*arcs, *self._weak, *((self._act, one) for one in settings)])
        self._in_table = cache(self._bearing_on)

    def of(self, variables: list[int]) -> WeakArcs | None:
        """Those that bear on a table which the answer about some variables needs."""
        families = self._model.engine.families
        needed = reachable(variables, lambda one: () if one in self._settings else families[one][:-1])
        arcs = {arc for one in needed if one not in self._settings for arc in self._in_table(one)}
        return WeakArcs(tuple(sorted(arcs)), self._level) if arcs else None

    def _bearing_on(self, variable: int) -> list[tuple[str, str]]:
        whole, parents = self._whole, set(self._model.engine.families[variable][:-1])
        reached = whole.connected([self._act], parents)
        if variable not in reached:
            return []
        between = reached & whole.connected([variable], parents) & whole.ancestors([variable, *parents])
        return [
            (whole.names[cause], whole.names[effect])
            for cause, effect in self._weak
            if cause not in parents and cause in between and effect in between
        ]
