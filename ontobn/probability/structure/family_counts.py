"""What a search for arcs asks of the data, answered in memory or by a database's engine."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ontobn.probability.data.source import Lookup, Source
from ontobn.probability.data.table import Table
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.learning.counting import counted, observed_counts
from ontobn.probability.learning.smoothing import Counts
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.independence import Tests, dependences


class FamilyCounts(Protocol):
    def counts(self, family: Scope) -> Counts:
        """Of the cases that have a value for each of these variables."""

    def tests(self, causes: Sequence[int], effect: int, given: Scope) -> Tests: ...


def family_counts(source: Source, lookups: Sequence[Lookup], sizes: Sequence[int]) -> FamilyCounts:
    if isinstance(source, Table):
        return InMemory(CodedCases.of(source, lookups, sizes))
    return _InEngine(source, lookups, sizes)


class InMemory:
    def __init__(self, cases: CodedCases) -> None:
        self.cases = cases

    def counts(self, family: Scope) -> Counts:
        cases = self.cases
        return observed_counts(cases.codes[list(family)], cases.sizes[list(family)].tolist(), cases.weights)

    def tests(self, causes: Sequence[int], effect: int, given: Scope) -> Tests:
        return dependences(self.cases, causes, effect, given)


class _InEngine:
    """Only the counts of single families leave the database, and each does so once."""

    def __init__(self, source: Source, lookups: Sequence[Lookup], sizes: Sequence[int]) -> None:
        self._source, self._lookups, self._sizes = source, lookups, sizes
        self._known: dict[Scope, Counts] = {}

    def counts(self, family: Scope) -> Counts:
        self._fetch([family])
        return self._known[family]

    def tests(self, causes: Sequence[int], effect: int, given: Scope) -> Tests:
        families = [(*given, cause, effect) for cause in causes]
        self._fetch(families)
        last = len(given)
        return np.vstack([dependences(self._cases(one), [last], last + 1, range(last)) for one in families])

    def _cases(self, family: Scope) -> CodedCases:
        shape = [self._sizes[one] for one in family]
        cells, counts = self._known[family]
        return CodedCases(np.array(np.unravel_index(cells, shape)), np.array(shape), counts)

    def _fetch(self, families: Sequence[Scope]) -> None:
        """A blank is counted as one more state, so that the engine has no incomplete cases to send."""
        if not (wanted := [family for family in families if family not in self._known]):
            return
        place = {variable: at for at, variable in enumerate(sorted(set().union(*wanted)))}
        lookups = [
            (one[0], np.where(one[1] < 0, self._sizes[variable], one[1].astype(np.intp)))
            for variable in place
            if (one := self._lookups[variable])
        ]
        sizes = [self._sizes[variable] + 1 for variable in place]
        tally = self._source.tally(lookups, [tuple(map(place.__getitem__, one)) for one in wanted], sizes)
        for family, (cells, counts) in zip(wanted, tally.complete, strict=True):
            shape = np.array([self._sizes[one] for one in family])
            codes = np.array(np.unravel_index(cells, tuple(shape + 1)))
            whole = (codes < shape[:, None]).all(axis=0)
            self._known[family] = counted(list(codes[:, whole]), shape.tolist(), counts[whole])
