"""Cases as state numbers, from which any family is counted quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.data.source import Lookup
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array

_CELLS_AT_ONCE = 1 << 17
_MOST_CELLS_BY_BITS = 150
"""A table costs a step for each cell and 64 cases by bit sets, or else a slower step for each case."""


class Crosstab(NamedTuple):
    """`counts` has a row for each state of each cause, and a column for each state of an effect in each stratum.

    Only the columns that hold any case are there. `opens` marks the first of each stratum.
    """

    counts: NDArray[Any]
    opens: NDArray[np.bool_]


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

    def crosstab(self, causes: NDArray[np.intp], effect: int, given: Sequence[int]) -> Crosstab:
        most = _MOST_CELLS_BY_BITS * len(causes) / self.sizes[causes].sum()
        if (
            self.weights is None
            and len(causes) > 1
            and (found := self._by_bits(causes, (*given, effect), most))
        ):
            return found
        groups, count = self.strata([*given, effect])
        example = np.zeros(count + 1, np.intp)
        example[groups] = np.arange(len(groups))
        states = self.codes[:, example[:-1]][list(given)]
        opens = np.append(True, (states[:, 1:] != states[:, :-1]).any(axis=0))[:count]
        step = max(1, _CELLS_AT_ONCE // max(len(groups), 1))
        pieces = [self._crossed(groups, count, causes[at : at + step]) for at in range(0, len(causes), step)]
        return Crosstab(np.concatenate(pieces), opens)

    @cached_property
    def _bits(self) -> list[NDArray[np.uint64]]:
        """For each variable, the cases of each state as a bit set."""
        padded = np.pad(self.codes, ((0, 0), (0, -self.codes.shape[1] % 64)), constant_values=BLANK)
        return [
            np.packbits(codes == np.arange(size, dtype=codes.dtype)[:, None], axis=1).view(np.uint64)
            for codes, size in zip(
                padded, np.where(self.sizes > _MOST_CELLS_BY_BITS, 0, self.sizes), strict=True
            )
        ]

    def _by_bits(self, causes: NDArray[np.intp], family: Sequence[int], most: float) -> Crosstab | None:
        """None if the family has more than so many combinations."""
        if not self.codes.size or self.sizes[[*causes, *family]].max() > _MOST_CELLS_BY_BITS:
            return None
        groups = np.full((1, self._bits[0].shape[1]), np.iinfo(np.uint64).max, np.uint64)
        for variable in family:
            both = groups[:, None] & self._bits[variable]
            strata, states = np.nonzero(both.any(axis=2))
            if not 0 < len(strata) <= most:
                return None
            groups = both[strata, states]
        rows = np.concatenate([self._bits[cause] for cause in causes.tolist()])
        step = max(1, _CELLS_AT_ONCE // groups.size)
        counts = [
            np.bitwise_count(rows[at : at + step, None] & groups).sum(axis=2, dtype=np.uint32)
            for at in range(0, len(rows), step)
        ]
        return Crosstab(np.concatenate(counts), np.append(True, strata[1:] != strata[:-1]))

    def _crossed(self, strata: NDArray[np.intp], count: int, variables: NDArray[np.intp]) -> NDArray[Any]:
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
        return self._crossed(*self.strata(parents), np.array([child])).T.astype(np.float64)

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
