"""The arcs that a recipe's level left out, and which answers they would change.

An intervention is worked out from tables that were learnt without it. A table still holds afterwards if, given its
parents, its variable is d-separated from the act of setting. A weak arc may open a path between the two.

Where a table has a parent that is no measured cause, the formula takes all that the parent tells for confounding. Any
weak arc into such a table may make that wrong.
"""

from collections.abc import Collection
from functools import cache
from itertools import chain
from typing import NamedTuple

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.probability.model import BayesianNetwork
from ontobn.reasoning.causal.diagram import Diagram
from ontobn.reasoning.pruning.removal import weak_paths


class WeakArcs(NamedTuple):
    """Each as its cause and effect. The `level` is the recipe's."""

    arcs: tuple[tuple[str, str], ...]
    level: int | None


class Bias:
    """Of setting some variables. These go by their place in the model, as they do in the causal `diagram`."""

    def __init__(self, model: BayesianNetwork, diagram: Diagram, settings: Collection[int]) -> None:
        skeleton = model.skeleton
        assert skeleton
        self._model, self._diagram, self._settings = model, diagram, settings
        self._level = skeleton.recipe.min_level
        weak = weak_paths(skeleton, model.by_id)
        left_out = [name for name in dict.fromkeys(chain.from_iterable(weak)) if name not in diagram.number]
        names = [*diagram.names, *left_out, "the act of setting"]
        number = {name: place for place, name in enumerate(names)}
        self._act = len(names) - 1
        ends = [(number[cause], number[effect]) for cause, effect in weak]
        self._weak = grouped((effect, cause) for cause, effect in ends)
        arcs = [(cause, node) for node in range(len(diagram.names)) for cause in diagram.parents[node]]
        self._whole = Diagram.numbered(names, [*arcs, *ends, *((self._act, one) for one in settings)])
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
        between = set[int]()
        if variable in reached:
            between = reached & whole.connected([variable], parents) & whole.ancestors([variable, *parents])
        arcs = {(cause, effect) for effect in between for cause in self._weak.get(effect, ())}
        arcs = {(cause, effect) for cause, effect in arcs if cause in between and cause not in parents}
        if parents - (set(self._diagram.parents[variable]) - self._diagram.latent):
            arcs.update((cause, variable) for cause in self._weak.get(variable, ()))
        return [(whole.names[cause], whole.names[effect]) for cause, effect in arcs]
