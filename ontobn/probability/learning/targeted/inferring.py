"""The part of the conditional likelihood that takes inference, since it sums over blanks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from ontobn.graphs import components
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.engine import Engine
from ontobn.probability.learning.targeted.layout import Block, stacked
from ontobn.probability.network import Network, Variable
from ontobn.probability.temporal.cohort import Cohort
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.slices import (
    folded_in_time,
    is_dynamic,
    is_later,
    later_node,
    repeats,
    variable_of,
)

_USUAL_PASSES = 2000


class Core:
    """The `target` and some other variables of a network, by their `names`; over time, with both copies of each.

    Only the core that `owns` the target has its table. In another, all its states are as likely.
    """

    def __init__(
        self, network: Network, blocks: Sequence[Block], names: Collection[str], target: str, *, owns: bool
    ) -> None:
        dynamic = is_dynamic(network)
        kept = {
            place: one if owns or name != target or repeats(one) else _as_root(one)
            for place, one in enumerate(network.variables)
            if (name := variable_of(one.id) if dynamic else one.id) == target or name in names
        }
        self.network = Network(tuple(kept.values()))
        self.process = Process(self.network) if dynamic else None
        self.places = {place: now for now, place in enumerate(kept)}
        self.blocks = [one for one in blocks if one.table in kept and (owns or not one.is_own)]
        of_rows = [place for place, one in enumerate(network.variables) if not dynamic or is_later(one.id)]
        self.rows = [row for row, place in enumerate(of_rows) if place in kept]
        self.states = blocks[0].shape[blocks[0].axis]
        own = later_node(target) if dynamic else target
        self.target = [kept[of_rows[row]].id for row in self.rows].index(own)


def cores_of(network: Network, blocks: Sequence[Block], leaves: Collection[str]) -> list[Core]:
    """A network without some `leaves`. Over time it is cut into parts that only the target ties together.

    Those are independent once the target is known, and a belief over all of them at once could be huge.
    """
    target = network.variables[next(one.table for one in blocks if one.is_own)].id
    variables, arcs = folded_in_time(network)
    names = {one.id for one in variables}.difference(leaves)
    if not is_dynamic(network):
        return [Core(network, blocks, names, target, owns=True)]
    target = variable_of(target)
    near: dict[str, list[str]] = {name: [] for name in sorted(names)}
    for cause, effect, _ in arcs:
        if cause != target and effect in names:
            near[cause].append(effect)
            near[effect].append(cause)
    parts = components(near, near.__getitem__)
    return [Core(network, blocks, part, target, owns=target in part) for part in parts]


def _as_root(one: Variable) -> Variable:
    return replace(one, parents=(), table=np.full(len(one.states), 1 / len(one.states)), experience=None)


class Inferred:
    """Some patients in a `Core`, once with each state of the target."""

    def __init__(self, core: Core, cohort: Cohort) -> None:
        self._core, states = core, core.states
        own = cohort._replace(codes=cohort.codes[core.rows])
        self._cohort = own.pieces(own.starts[:-1].repeat(states), own.lengths.repeat(states))
        self._cohort.codes[core.target] = np.tile(np.arange(states), len(own.lengths)).repeat(
            self._cohort.lengths
        )
        self._weights = np.ones(len(self._cohort.lengths))
        self._tables = [np.asarray(one.table) for one in core.network.variables]
        self._expected: Callable[[], tuple[list[Array], Array]] = self._expected_in_time
        self._engine = core.process or Engine(core.network)
        if isinstance(self._engine, Engine):
            self._expected = self._engine.expectation(self._cohort.codes, self._weights, _USUAL_PASSES)

    def scores(self, logs: Array) -> Array:
        """The log-likelihood of each patient with each state, under these stacked tables."""
        for block in self._core.blocks:
            self._tables[self._core.places[block.table]] = np.exp(block.table_in(logs))
        self._engine.set_tables(self._tables)
        if isinstance(self._engine, Engine):
            found = self._engine.posteriors(self._cohort.codes).log_likelihood
        else:
            found = Passes(self._engine, self._cohort).run().log_likelihood
        return found.reshape(-1, logs.shape[1])

    def add_gradient(self, weights: Array, gradient: Array) -> None:
        """That of a weighted sum of the last `scores`: the counts that are expected under those weights."""
        self._weights[:] = weights.ravel()
        counts = self._expected()[0]
        for block in self._core.blocks:
            gradient[block.rows] += stacked([block], [counts[self._core.places[block.table]]])

    def _expected_in_time(self) -> tuple[list[Array], Array]:
        assert self._core.process
        counts = [np.zeros(table.shape) for table in self._tables]
        passes = Passes(self._core.process, self._cohort, counts=counts, weights=self._weights)
        return counts, passes.run().log_likelihood
