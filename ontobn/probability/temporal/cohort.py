"""Patients' sequences of slices, laid end to end."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope

Places = NDArray[np.intp]


class Belief(NamedTuple):
    """All that one patient's past tells: the joint of the `held` interface variables, and the last slice's codes."""

    held: Scope
    joint: Array
    codes: Codes


class Cohort(NamedTuple):
    """Patient p has the columns from `starts[p]` up to `starts[p + 1]`, and may go on from a belief."""

    codes: Codes
    starts: Places
    beliefs: Sequence[Belief | None] | None = None

    @property
    def lengths(self) -> Places:
        return np.diff(self.starts)

    @property
    def steps(self) -> Places:
        """Each column's place within its patient's sequence."""
        return np.arange(self.starts[-1]) - np.repeat(self.starts[:-1], self.lengths)

    @property
    def incomplete(self) -> NDArray[np.bool_]:
        """Whether each patient has a blank."""
        return np.logical_or.reduceat((self.codes < 0).any(axis=0), self.starts[:-1])

    def pieces(self, firsts: Places, lengths: Places) -> "Cohort":
        """Runs of columns, each as a patient of its own."""
        starts = starts_of(lengths)
        return Cohort(self.codes[:, np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)], starts)

    def distinct(self) -> tuple["Cohort", Array]:
        """Each different stay once, and how many patients have it."""
        columns, places = np.ascontiguousarray(self.codes.T), dict[bytes, int]()
        firsts = [
            places.setdefault(columns[start:end].tobytes(), patient)
            for patient, (start, end) in enumerate(pairwise(self.starts.tolist()))
        ]
        patients, copies = np.unique(np.array(firsts, np.intp), return_counts=True)
        return self.pieces(self.starts[patients], self.lengths[patients]), copies.astype(np.float64)

    def carry_on(self, variables: Sequence[int]) -> None:
        """Fill the blanks of some variables with the last value before them in the stay."""
        for variable in variables:
            row = self.codes[variable]
            sources = np.where((row >= 0) | (self.steps == 0), np.arange(len(row)), 0)
            row[:] = row[np.maximum.accumulate(sources)]

    def extended(self, slices: int) -> "Cohort":
        """With blank slices after each patient's last."""
        starts = starts_of(self.lengths + slices)
        codes = np.full((len(self.codes), starts[-1]), BLANK, self.codes.dtype)
        codes[:, self.steps + np.repeat(starts[:-1], self.lengths)] = self.codes
        return Cohort(codes, starts, self.beliefs)


def ends_in_stays(codes: Codes, firsts: Places) -> tuple[Codes, Codes]:
    """Of one variable, the lowest and the highest state in each stay. The highest is negative if there is none."""
    return np.minimum.reduceat(np.where(codes < 0, codes.max(), codes), firsts), np.maximum.reduceat(
        codes, firsts
    )


def starts_of(lengths: Places) -> Places:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.intp)
