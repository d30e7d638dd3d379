"""Whether a dependence may be made by which rows have blanks.

A test uses the rows that have all its variables. That is sound unless being blank depends on an effect of both ends:
the rows are then selected on a collider. So such a dependence is tested again, on rows that are thinned at random
until all kinds were as likely to be complete. Tu and others (AISTATS 2019) correct the PC algorithm likewise.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.independence import ERROR_RATE, P, dependence, dependences, evidence_of

_MOST_REASONS = 3
_FEWEST_ROWS = 20
"""A stratum with fewer tells too little of how often a cell is blank."""
_SEED = 2_718_281_828
"""None that synthetic cases are likely to have been drawn with, or the thinning would follow their values."""
_LEVEL = 0.001
"""That of the second test. There are few, and each has fewer rows."""


class Blanks:
    def __init__(self, cases: CodedCases) -> None:
        self._cases = cases
        self._reasons = cache(self._reasons_of)

    def to_blame(
        self, cause: int, effect: int, given: Sequence[int], leads: Callable[[int, int], bool]
    ) -> tuple[int, ...]:
        """The variables whose blanks may have made a dependence. `leads` tells if there is a path between two."""
        cases = self._cases
        suspects = tuple(
            one
            for one in (cause, effect, *given)
            if any(leads(effect, other) for other in self._reasons(one)) and self._reasons(one) != (effect,)
        )
        if not suspects:
            return ()
        kept = np.ones(cases.rows)
        for one in suspects:
            strata, seen = cases.strata(self._reasons(one))[0], cases.complete([one])
            rows = np.bincount(strata)
            shares = np.where(
                rows < _FEWEST_ROWS, seen.mean(), np.bincount(strata, seen) / np.maximum(rows, 1)
            )
            # Where a reason is blank itself, the other blanks of its row tell more than it could.
            least = shares[strata[cases.complete(self._reasons(one))]].min()
            kept *= least / np.maximum(shares[strata], 1e-9)
        thinned = cases.where(np.random.default_rng(_SEED).random(cases.rows) < kept)
        return () if dependence(thinned, cause, effect, given).p < _LEVEL else suspects

    def _reasons_of(self, variable: int) -> tuple[int, ...]:
        """The few variables that best tell whether this one is blank."""
        cases, count = self._cases, len(self._cases.sizes)
        if (seen := cases.complete([variable])).all():
            return ()
        marked = CodedCases(np.vstack([cases.codes, seen]), np.append(cases.sizes, 2))
        reasons: list[int] = []
        while len(reasons) < _MOST_REASONS:
            tests = dependences(marked, range(count), count, reasons)
            if tests[best := int(evidence_of(tests).argmax()), P] >= ERROR_RATE / count:
                break
            reasons.append(best)
        return tuple(reasons)
