"""The blanks of each case as connected components. Two blanks are linked if one table holds both.

Observed values shield the components from each other. So a case with scattered blanks is many small problems,
however dense the network is.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.elimination import Scope

Places = NDArray[np.intp]

MOST_COMBINATIONS = 1 << 12
"""A component whose states combine in no more ways is small, and is enumerated."""
TABLE_WORK, _COMBINATION_WORK = 200, 10
"""To enumerate a table takes as long as so many multiplications, and so many more for each combination."""
_LISTING_WORK = 200
"""That of listing one blank of a large component."""


class Families:
    """The variables of each table, and their `strides` in it, as arrays. A stride of 0 is padding.

    With all tables laid end to end, each begins at its place in `offsets`.
    """

    def __init__(self, families: Sequence[Scope], sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes)
        self.members = np.zeros((len(families), max(map(len, families))), np.intp)
        self.strides = np.zeros_like(self.members)
        self.offsets = np.zeros(len(families) + 1, np.intp)
        for table, family in enumerate(families):
            *strides, cells = np.cumprod([1, *(sizes[one] for one in family[::-1])])
            self.members[table, : len(family)] = family[::-1]
            self.strides[table, : len(family)] = strides
            self.offsets[table + 1] = self.offsets[table] + cells
        tables, axes = np.nonzero(self.strides)
        order = np.argsort(self.members[tables, axes], kind="stable")
        self._tables, self._strides = tables[order], self.strides[tables, axes][order]
        self.degrees = np.bincount(self.members[tables, axes])
        self._starts = self.degrees.cumsum() - self.degrees

    def holding(self, variables: Places) -> tuple[Places, Places, Places]:
        """For each table that holds one of some variables: which of them, the table, and the stride."""
        which, places = spans(self._starts[variables], self.degrees[variables])
        return which, self._tables[places], self._strides[places]


class Cost(NamedTuple):
    """The `work` that needs no plan, in multiplications, and the `blanks` in the different large components."""

    work: float
    blanks: int


class Components(NamedTuple):
    """Each has a case, and so many of the `variables`, which follow each other."""

    cases: Places
    lengths: Places
    variables: Places

    def by_size(self, sizes: Places) -> tuple["Components", "Components"]:
        """The small ones and the large ones."""
        owners = np.repeat(np.arange(len(self.cases)), self.lengths)
        large = _is_large(np.bincount(owners, _bits(sizes)[self.variables]))
        small, others = (
            Components(self.cases[own], self.lengths[own], self.variables[own[owners]])
            for own in (~large, large)
        )
        return small, others

    def by_shape(self, sizes: Places) -> Iterator[tuple[Places, Places]]:
        """The cases and the variables, (components, variables), of all that have the same numbers of states."""
        starts = self.lengths.cumsum() - self.lengths
        for length in np.unique(self.lengths).tolist():
            own = np.flatnonzero(self.lengths == length)
            members = self.variables[starts[own, None] + np.arange(length)]
            members = np.take_along_axis(members, np.argsort(sizes[members], axis=1), axis=1)
            order = np.lexsort(sizes[members].T)
            changes = np.flatnonzero(np.diff(sizes[members[order]], axis=0).any(axis=1)) + 1
            for alike in np.split(order, changes):
                yield self.cases[own[alike]], members[alike]

    def by_variables(self) -> list[tuple[frozenset[int], Places]]:
        """Each different set of variables with its cases, the largest first."""
        cases: dict[frozenset[int], list[int]] = {}
        for case, own in zip(
            self.cases.tolist(), np.split(self.variables, self.lengths.cumsum()), strict=False
        ):
            cases.setdefault(frozenset(own.tolist()), []).append(case)
        return [(own, np.array(cases[own])) for own in sorted(cases, key=len, reverse=True)]


class Blanks:
    """The `components` of some cases. Only the `tables` that take part, and their variables, count."""

    def __init__(self, families: Families, codes: NDArray[Any], tables: Iterable[int]) -> None:
        self.families, self.codes = families, codes
        self.takes_part = np.zeros(len(codes), bool)
        self.takes_part[list(tables)] = True
        blank = (codes < 0) & self.takes_part[:, None]
        variables, cases = np.nonzero(blank)
        self._labels = np.full(codes.shape, -1, np.int32 if len(cases) < 1 << 31 else np.intp)
        self._labels[blank] = np.arange(len(cases))
        roots = _roots(len(cases), *self._links())
        is_root = roots == np.arange(len(cases))
        self._labels[blank] = labels = (is_root.cumsum() - 1)[roots]
        lengths = np.bincount(labels)
        self.components = Components(cases[is_root], lengths, variables[np.argsort(labels, kind="stable")])
        self._starts = lengths.cumsum() - lengths
        # Sums of random numbers tell different sets apart well enough for a cost.
        marks = np.random.default_rng(0).integers(1 << 36, size=len(codes))
        self._traits = np.column_stack([_bits(families.sizes), families.degrees, np.ones(len(codes)), marks])
        self._sums = np.column_stack(  # With a last row of zeros, for the label -1.
            [np.bincount(labels, trait[variables], len(lengths) + 1) for trait in self._traits.T]
        )

    @property
    def cost(self) -> Cost:
        return _cost(self._sums)

    def cost_around(self, target: int) -> Cost:
        """That of `around`, in all cases that need it."""
        labels = self._labels_around(target, slice(None))
        labels = labels[:, (labels >= 0).any(axis=0)]
        sums = self._sums[labels].sum(axis=0)
        return _cost(sums + self._traits[target])

    def around(self, target: int, cases: Places) -> Components:
        """In each of some cases, the component that a variable is in if it counts as blank."""
        labels = self._labels_around(target, cases).T
        owners, labels = np.nonzero(labels >= 0)[0], labels[labels >= 0]
        which, places = spans(self._starts[labels], self.components.lengths[labels])
        others = self.components.variables[places] != target
        lengths = np.bincount(owners[which[others]], minlength=len(cases))
        variables = self.components.variables[places[others]]
        return Components(cases, lengths + 1, np.insert(variables, lengths.cumsum() - lengths, target))

    def _labels_around(self, target: int, cases: Places | slice) -> NDArray[Any]:
        """(neighbours, cases): each component that shares a table with the target once, and else -1."""
        tables = self.families.holding(np.array([target]))[1]
        tables = tables[self.takes_part[tables]]
        neighbours = np.unique(self.families.members[tables][self.families.strides[tables] > 0])
        labels = np.sort(self._labels[neighbours][:, cases], axis=0)
        labels[1:][labels[1:] == labels[:-1]] = -1
        return labels

    def _links(self) -> tuple[Places, Places]:
        """In each table and case, each blank with the one before it."""
        tables = np.flatnonzero(self.takes_part)
        last = self._labels[tables]
        ones, others = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
        for members, strides in zip(self.families.members.T[1:], self.families.strides.T[1:], strict=True):
            goes_on = strides[tables] > 0
            tables, last = tables[goes_on], last[goes_on]
            own = self._labels[members[tables]]
            both = (own >= 0) & (last >= 0)
            ones.append(own[both])
            others.append(last[both])
            last = np.maximum(own, last)
        return np.concatenate(ones), np.concatenate(others)


def spans(starts: Places, lengths: Places) -> tuple[Places, Places]:
    """All places in some ranges, each with the number of its range.

    >>> [part.tolist() for part in spans(np.array([5, 0]), np.array([2, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    which = np.repeat(np.arange(len(starts)), lengths)
    return which, np.arange(len(which)) + (starts - lengths.cumsum() + lengths)[which]


def _roots(count: int, ones: Places, others: Places) -> Places:
    """For each node of a graph, the lowest that it is connected with."""
    roots = np.arange(count)
    while len(ones):
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        apart = roots[ones] != roots[others]
        ones, others = roots[ones[apart]], roots[others[apart]]
    return roots


def _bits(sizes: Places) -> NDArray[np.float64]:
    bits: NDArray[np.float64] = np.log2(np.maximum(sizes, 2))
    return bits


def _is_large(bits: NDArray[Any]) -> NDArray[np.bool_]:
    large: NDArray[np.bool_] = bits > np.log2(MOST_COMBINATIONS + 0.5)
    return large


def _cost(sums: NDArray[Any]) -> Cost:
    bits, tables, lengths, marks = sums.T
    large = _is_large(bits)
    work = (TABLE_WORK + _COMBINATION_WORK * 2 ** bits[~large]) * tables[~large]
    listing = _LISTING_WORK * lengths[large].sum()
    return Cost(
        float(work.sum() + listing), int(lengths[large][np.unique(marks[large], return_index=True)[1]].sum())
    )
