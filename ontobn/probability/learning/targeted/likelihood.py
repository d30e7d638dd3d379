"""The conditional likelihood: how probable some tables make each patient's outcome, given the findings."""

from collections.abc import Callable, Collection, Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.estimation import families_of
from ontobn.probability.learning.targeted.inferring import Inferred, cores_of
from ontobn.probability.learning.targeted.layout import Block
from ontobn.probability.network import Network
from ontobn.probability.temporal.cohort import Cohort, Places
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.slices import folded_in_time, is_dynamic, variable_of

Likelihood = Callable[[Array], tuple[float, Array]]
"""From the logarithms of the stacked tables to the conditional log-likelihood, and its gradient."""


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
        self._network, self._blocks, self._cohort = network, blocks, cohort
        self._process = Process(network) if is_dynamic(network) else None
        self._names = [variable_of(one.id) if self._process else one.id for one in network.variables]
        self.outcomes = cohort.codes[target, cohort.starts[:-1]].astype(np.intp)
        self._truth = np.eye(blocks[0].shape[blocks[0].axis])[self.outcomes]
        lengths, everyone = cohort.lengths, np.arange(len(self.outcomes))
        early = np.random.default_rng(seed).integers(lengths)
        self._scored = np.concatenate([early + 1, lengths - early]) if self._process else lengths
        self._patients = np.tile(everyone, len(self._scored) // len(everyone))
        by_column, tangled, leaves = self._rows_by_column()
        self._whole = self._sums(everyone, lengths) @ by_column
        so_far = self._sums(self._patients, self._scored)
        self._seen, self._needs_inference = so_far @ by_column, so_far @ tangled > 0
        self._cores = cores_of(network, blocks, leaves, cohort, target) if self._needs_inference.any() else []
        self._without_core(leaves)

    def counts(self, chosen: NDArray[np.bool_]) -> Array:
        """In each cell of the stacked tables, how often the chosen patients have a value for the whole family."""
        found: Array = self._whole.T @ (self._truth * chosen[:, None])
        return found

    def scored(self, chosen: NDArray[np.bool_]) -> Array:
        """For each state of the target, how many of the chosen patients' risks should predict it."""
        found: Array = chosen[self._patients] @ self._truth[self._patients]
        return found

    def likelihood(self, chosen: NDArray[np.bool_]) -> Likelihood:
        """Where the target's neighbours are all known, its odds are a product of cells. The rest takes inference."""
        cases = np.flatnonzero(chosen[self._patients])
        seen, truth = self._seen[cases], self._truth[self._patients[cases]]
        rest, inferred = np.flatnonzero(self._needs_inference[cases]), []
        if len(rest):
            starts = self._cohort.starts[self._patients[cases[rest]]]
            pieces = self._cohort.pieces(starts, self._scored[cases[rest]])
            inferred = [Inferred(core, pieces) for core in self._cores]
        transposed = seen.T

        def likelihood(logs: Array) -> tuple[float, Array]:
            scores = np.zeros(truth.shape)  # Only odds matter, which saves a column of the large products.
            scores[:, 1:] = seen @ (logs[:, 1:] - logs[:, :1])
            for part in inferred:
                scores[rest] += part.scores(logs)
            posteriors = log_softmax(scores, axis=1)
            errors = truth - np.exp(posteriors)
            by_odds = transposed @ errors[:, 1:]
            gradient = np.column_stack([-by_odds.sum(axis=1), by_odds])
            for part in inferred:
                part.add_gradient(errors[rest], gradient)
            return float(posteriors[truth > 0].sum()), gradient

        return likelihood

    def _without_core(self, leaves: Collection[str]) -> None:
        """A case that takes inference keeps only the cells of the `leaves`, since the core gives it the others."""
        in_core = np.concatenate(
            [np.full(prod(one.others), self._names[one.table] not in leaves) for one in self._blocks]
        )
        seen = self._seen
        seen.data[self._needs_inference.repeat(np.diff(seen.indptr)) & in_core[seen.indices]] = 0

    def _sums(self, patients: Places, lengths: Places) -> csr_array:
        """The matrix that adds up the first slices of some patients."""
        ends = np.cumsum(lengths)
        columns = np.arange(ends[-1]) + np.repeat(self._cohort.starts[patients] - ends + lengths, lengths)
        shape = (len(patients), int(self._cohort.starts[-1]))
        return csr_array((np.ones(len(columns)), columns, np.append(0, ends)), shape)

    def _rows_by_column(self) -> tuple[csr_array, Array, set[str]]:
        """The rows of the stacked tables that each slice falls in, and whether a blank in it must be summed over.

        Also the target's children that bear on no other variable, and never take such a sum.
        """
        count, variables, names = int(self._cohort.starts[-1]), self._network.variables, self._names
        arcs = folded_in_time(self._network)[1]
        leaves = {names[one.table] for one in self._blocks if not one.is_own}
        leaves -= {cause for cause, effect, _ in arcs if cause != effect}
        childless = leaves - {cause for cause, _, _ in arcs}
        columns, rows, tangled, knotted = [], [], np.zeros(count), set()
        for block, (where, codes) in zip(self._blocks, self._sightings(), strict=True):
            whole = (codes >= 0).all(axis=0)
            columns.append(where[whole].astype(np.int32))
            own = (
                np.ravel_multi_index(tuple(codes[:, whole]), block.others) if len(codes) else 0 * columns[-1]
            )
            rows.append((block.start + own).astype(np.int32))
            # The table of a blank with no children sums to 1.
            matters = ~whole & (codes[-1] >= 0) if names[block.table] in childless else ~whole
            tangled[where[matters]] = 1
            if matters.any():
                knotted.add(names[block.table])
        tuned = {one.table for one in self._blocks}
        knotted.update(
            names[place] for place, one in enumerate(variables) if place not in tuned and not one.constant
        )
        places = np.concatenate(columns), np.concatenate(rows)
        by_column = csr_array((np.ones(len(places[0])), places), (count, self._blocks[-1].rows.stop))
        return by_column, tangled, leaves - knotted

    def _sightings(self) -> Iterator[_Sighting]:
        codes, process, families = self._cohort.codes, self._process, families_of(self._network)
        firsts, later = self._cohort.starts[:-1], np.flatnonzero(self._cohort.steps)
        old, new = (process.old, process.new) if process else (list(range(len(codes))), [])
        row_of = {place: row for places in (old, new) for row, place in enumerate(places)}
        for block in self._blocks:
            family, in_later = families[block.table], block.table in new
            columns = later if in_later else firsts
            others = family[: block.axis] + family[block.axis + 1 :]
            found = [codes[row_of[one], columns - (in_later and one in old)] for one in others]
            yield _Sighting(columns, np.array(found, codes.dtype).reshape(len(others), len(columns)))
