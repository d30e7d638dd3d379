"""The tables that a target appears in, as one array with a column for each of its states."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from ontobn.probability.inference.contraction import Array


class Block(NamedTuple):
    """One table: its place in the network, its shape, and the axis that is the target's.

    It has a row, from `start` on, for each combination of its other variables.
    """

    table: int
    shape: tuple[int, ...]
    axis: int
    start: int

    @property
    def is_own(self) -> bool:
        """Whether this is the target's own table, and not a child's."""
        return self.axis == len(self.shape) - 1

    @property
    def others(self) -> tuple[int, ...]:
        return self.shape[: self.axis] + self.shape[self.axis + 1 :]

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + prod(self.others))

    def table_in(self, stacked: Array) -> Array:
        return np.moveaxis(stacked[self.rows].reshape(*self.others, -1), -1, self.axis)


def stacked(blocks: Sequence[Block], tables: Sequence[Array]) -> Array:
    """From a table for each block."""
    pairs = zip(blocks, tables, strict=True)
    return np.vstack(
        [np.moveaxis(table, one.axis, -1).reshape(-1, one.shape[one.axis]) for one, table in pairs]
    )
