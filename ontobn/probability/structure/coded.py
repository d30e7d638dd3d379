"""Cases as state numbers, from which any family is counted quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.data.source import Lookup
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array


@dataclass(frozen=True, eq=False)
class CodedCases:
    """Variables go by their place in `codes`, and have `sizes` states. A case counts `weights` times, or once."""

    codes: Codes
    sizes: NDArray[np.intp]
    weights: Array | None = None

    @classmethod
    def of(cls, table: Table, lookups: Sequence[Lookup], sizes: Sequence[int]) -> "CodedCases":
        return cls(np.maximum(np.array(table.coded(lookups)), BLANK), np.array(sizes, np.intp))

    @property
    def rows(self) -> int:
        return int(self.codes.shape[1]) if self.weights is None else round(float(self.weights.sum()))

    def complete(self, variables: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each case has a value for all these."""
        return np.asarray((self.codes[list(variables)] >= 0).all(axis=0))

    def where(self, kept: NDArray[np.bool_]) -> "CodedCases":
        return CodedCases(
            self.codes[:, kept], self.sizes, None if self.weights is None else self.weights[kept]
        )

    def strata(self, variables: Sequence[int]) -> tuple[NDArray[np.intp], int]:
        """The number of each case's combination of states, in their order, and how many combinations occur.

        A case with a blank has the number after the last. Those that do not occur take no room, so there can be
        any number of variables.

        >>> CodedCases(np.array([[2, 0, 2, -1], [1, 1, 1, 0]]), np.array([3, 2])).strata([0, 1])
        (array([1, 0, 1, 2]), 2)
        """
        whole = self.complete(variables)
        keys, count = np.zeros(len(whole), np.intp), 1
        for variable in variables:
            if count * self.sizes[variable] > 4 * len(keys):
                keys, count = _renumbered(keys, count, whole)
                count += 1
            keys = keys * self.sizes[variable] + self.codes[variable]
            count *= int(self.sizes[variable])
        return _renumbered(keys, count, whole)

    def crossed(self, strata: NDArray[np.intp], count: int, variables: NDArray[np.intp]) -> NDArray[Any]:
        """Counts, with a row for each state of each variable, and a column for each stratum."""
        heights = self.sizes[variables] + 1  # Blanks are counted too, in a first row and a last column.
        starts = np.cumsum(heights) - heights
        cells = np.multiply(self.codes[variables], count + 1, dtype=np.intp)
        cells += strata
        cells += ((starts + 1) * (count + 1))[:, None]
        weights = None if self.weights is None else np.tile(self.weights, len(variables))
        counts = np.bincount(cells.ravel(), weights, heights.sum() * (count + 1))
        return np.delete(counts.reshape(-1, count + 1)[:, :-1], starts, axis=0)

    def family(self, child: int, parents: Sequence[int]) -> Array:
        """The counts of a child's states, in a row for each combination of the parents that occurs."""
        return self.crossed(*self.strata(parents), np.array([child])).T.astype(np.float64)

    def entropy(self, variable: int, given: Sequence[int] = ()) -> float:
        """What is left to know of a variable, in bits."""
        counts = self.family(variable, given)
        shares = np.maximum(counts, 1) / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return float(-(counts * np.log2(shares)).sum() / max(counts.sum(), 1))


def _renumbered(keys: NDArray[np.intp], count: int, whole: NDArray[np.bool_]) -> tuple[NDArray[np.intp], int]:
    keys = np.where(whole, keys, count)
    occurs = np.zeros(count + 1, bool)
    occurs[keys] = occurs[count] = True
    numbers = np.cumsum(occurs) - 1
    return numbers[keys], int(numbers[-1])
