"""The part of the conditional likelihood that takes inference, since it sums over blanks."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.engine import Engine
from ontobn.probability.learning.targeted.layout import Block, stacked
from ontobn.probability.network import Network
from ontobn.probability.temporal.cohort import Cohort
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.slices import is_dynamic, is_later

_USUAL_PASSES = 2000


class Core:
    """A network without some `leaves`, which are places of its variables; over time, of both copies."""

    def __init__(
        self, network: Network, blocks: Sequence[Block], leaves: Collection[int], target: int
    ) -> None:
        kept = [place for place in range(len(network.variables)) if place not in leaves]
        self.network = Network(tuple(network.variables[place] for place in kept))
        self.process = Process(self.network) if is_dynamic(network) else None
        self.blocks, self.places = blocks, {place: now for now, place in enumerate(kept)}
        of_rows = [
            place for place, one in enumerate(network.variables) if not self.process or is_later(one.id)
        ]
        self.rows = [row for row, place in enumerate(of_rows) if place not in leaves]
        self.target = self.rows.index(target)


class Inferred:
    """Some patients in a `Core`, once with each state of the target."""

    def __init__(self, core: Core, cohort: Cohort) -> None:
        self._core, states = core, core.blocks[0].shape[core.blocks[0].axis]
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
        chances = np.exp(logs)
        for block in self._core.blocks:
            if block.table in self._core.places:
                self._tables[self._core.places[block.table]] = block.table_in(chances)
        self._engine.set_tables(self._tables)
        if isinstance(self._engine, Engine):
            found = self._engine.posteriors(self._cohort.codes).log_likelihood
        else:
            found = Passes(self._engine, self._cohort).run().log_likelihood
        return found.reshape(-1, logs.shape[1])

    def gradient(self, weights: Array) -> Array:
        """That of a weighted sum of the last `scores`: the counts that are expected under those weights."""
        self._weights[:] = weights.ravel()
        counts, blocks, places = self._expected()[0], self._core.blocks, self._core.places
        return stacked(
            blocks,
            [counts[places[one.table]] if one.table in places else np.zeros(one.shape) for one in blocks],
        )

    def _expected_in_time(self) -> tuple[list[Array], Array]:
        assert self._core.process
        counts = [np.zeros(table.shape) for table in self._tables]
        passes = Passes(self._core.process, self._cohort, counts=counts, weights=self._weights)
        return counts, passes.run().log_likelihood
