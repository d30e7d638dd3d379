"""The conditional likelihood: how probable some tables make each patient's outcome, given the findings."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.engine import Engine
from ontobn.probability.learning.estimation import Expectation, families_of
from ontobn.probability.learning.targeted.layout import Block, stacked
from ontobn.probability.network import Network
from ontobn.probability.temporal.cohort import Cohort, Places
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.slices import is_dynamic

Likelihood = Callable[[Array], tuple[float, Array]]
"""From the logarithms of the stacked tables to the conditional log-likelihood, and its gradient."""
_USUAL_PASSES = 1000


class _Sighting(NamedTuple):
    """Some columns of a cohort, and the codes that a table's other variables have in each."""

    columns: Places
    codes: Codes


class Examples:
    """Patients whose outcome is known. For a static network, each case is a patient with one slice.

    `target` is the outcome's row in the cohort's codes. A stay is scored at two slices, one as far from its start as
    the other from its end, so that early and late risks count alike and each patient counts the same.
    """

    def __init__(
        self, network: Network, blocks: Sequence[Block], cohort: Cohort, target: int, seed: int
    ) -> None:
        self._network, self._blocks, self._cohort, self._target = network, blocks, cohort, target
        self._process = Process(network) if is_dynamic(network) else None
        self.outcomes = cohort.codes[target, cohort.starts[:-1]].astype(np.intp)
        self._truth = np.eye(blocks[0].shape[blocks[0].axis])[self.outcomes]
        lengths, everyone = cohort.lengths, np.arange(len(self.outcomes))
        early = np.random.default_rng(seed).integers(lengths)
        self._scored = np.concatenate([early + 1, lengths - early]) if self._process else lengths
        self._patients = np.tile(everyone, len(self._scored) // len(everyone))
        by_column, tangled = self._rows_by_column()
        self._whole = self._sums(everyone, lengths) @ by_column
        so_far = self._sums(self._patients, self._scored)
        self._seen, self._needs_inference = so_far @ by_column, so_far @ tangled > 0

    def counts(self, chosen: NDArray[np.bool_]) -> Array:
        """In each cell of the stacked tables, how often the chosen patients have a value for the whole family."""
        found: Array = self._whole.T @ (self._truth * chosen[:, None])
        return found

    def likelihood(self, chosen: NDArray[np.bool_]) -> Likelihood:
        """Where the target's neighbours are all known, its odds are a product of cells. The rest takes inference."""
        kept = chosen[self._patients]
        plain, rest = (
            np.flatnonzero(kept & ~self._needs_inference),
            np.flatnonzero(kept & self._needs_inference),
        )
        seen, truth = self._seen[plain], self._truth[self._patients[plain]]
        inferred = self._by_inference(rest) if len(rest) else None

        def likelihood(logs: Array) -> tuple[float, Array]:
            posteriors = log_softmax(seen @ logs, axis=1) if len(plain) else truth
            value, gradient = float((truth * posteriors).sum()), seen.T @ (truth - np.exp(posteriors))
            more = inferred(logs) if inferred else (0.0, 0.0)
            return value + more[0], gradient + more[1]

        return likelihood

    def _sums(self, patients: Places, lengths: Places) -> csr_array:
        """The matrix that adds up the first slices of some patients."""
        ends = np.cumsum(lengths)
        columns = np.arange(ends[-1]) + np.repeat(self._cohort.starts[patients] - ends + lengths, lengths)
        shape = (len(patients), int(self._cohort.starts[-1]))
        return csr_array((np.ones(len(columns)), columns, np.append(0, ends)), shape)

    def _rows_by_column(self) -> tuple[csr_array, Array]:
        """The rows of the stacked tables that each slice falls in, and whether a blank in it must be summed over."""
        count = int(self._cohort.starts[-1])
        parents = {name for one in self._network.variables for name in one.parents}
        columns, rows, tangled = [], [], np.zeros(count)
        for block, (where, codes) in zip(self._blocks, self._sightings(), strict=True):
            whole = (codes >= 0).all(axis=0)
            columns.append(where[whole].astype(np.int32))
            own = (
                np.ravel_multi_index(tuple(codes[:, whole]), block.others) if len(codes) else 0 * columns[-1]
            )
            rows.append((block.start + own).astype(np.int32))
            matters = ~whole
            if not block.is_own and self._is_leaf(block.table, parents):
                matters &= codes[-1] >= 0  # The table of a blank with no children sums to 1.
            tangled[where[matters]] = 1
        places = np.concatenate(columns), np.concatenate(rows)
        return csr_array((np.ones(len(places[0])), places), (count, self._blocks[-1].rows.stop)), tangled

    def _is_leaf(self, table: int, parents: set[str]) -> bool:
        copies = [table]
        if (process := self._process) and table in process.new:
            copies.append(process.old[process.new.index(table)])
        return parents.isdisjoint(self._network.variables[one].id for one in copies)

    def _sightings(self) -> Iterator[_Sighting]:
        codes, process, families = self._cohort.codes, self._process, families_of(self._network)
        firsts, later = self._cohort.starts[:-1], np.flatnonzero(self._cohort.steps)
        old, new = (process.old, process.new) if process else (list(range(len(codes))), [])
        row_of = {place: row for places in (old, new) for row, place in enumerate(places)}
        for block in self._blocks:
            family, is_later = families[block.table], block.table in new
            columns = later if is_later else firsts
            others = family[: block.axis] + family[block.axis + 1 :]
            found = [codes[row_of[one], columns - (is_later and one in old)] for one in others]
            yield _Sighting(columns, np.array(found, codes.dtype).reshape(len(others), len(columns)))

    def _by_inference(self, cases: Places) -> Likelihood:
        """The gradient is the counts that are expected with the outcome, less those expected without it."""
        known = self._cohort.pieces(self._cohort.starts[self._patients[cases]], self._scored[cases])
        unknown = known._replace(codes=known.codes.copy())
        unknown.codes[self._target] = BLANK
        with_outcome, without = self._expectation(known), self._expectation(unknown)
        tables = [np.asarray(one.table) for one in self._network.variables]

        def likelihood(logs: Array) -> tuple[float, Array]:
            chances = np.exp(logs)
            for block in self._blocks:
                tables[block.table] = block.table_in(chances)
            (counts, joint), (fewer, marginal) = with_outcome(tables), without(tables)
            gains = [counts[block.table] - fewer[block.table] for block in self._blocks]
            return joint - marginal, stacked(self._blocks, gains)

        return likelihood

    def _expectation(self, cohort: Cohort) -> Expectation:
        if process := self._process:

            def in_time(tables: Sequence[Array]) -> tuple[list[Array], float]:
                process.set_tables(tables)
                counts = [np.zeros(table.shape) for table in tables]
                return counts, float(Passes(process, cohort, counts=counts).run().log_likelihood.sum())

            return in_time
        engine = Engine(self._network)
        expected = engine.expectation(cohort.codes, np.ones(len(cohort.lengths)), _USUAL_PASSES)

        def at_once(tables: Sequence[Array]) -> tuple[list[Array], float]:
            engine.set_tables(tables)
            counts, likelihoods = expected()
            return counts, float(likelihoods.sum())

        return at_once
