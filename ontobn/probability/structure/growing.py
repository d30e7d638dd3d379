"""Adding arcs to a network one at a time, the most useful first.

An arc must pass two checks. A test of independence, given the effect's other parents, must reject: that keeps chance
findings out, and is quick enough to try on every pair. And the effect's table must then predict each case better from
all the others, under the smoothing that it will really get. So a many-valued parent pays only for what it costs in
predictions, and not for each cell that it adds, as it would under BIC.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.graphs import reachable
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.learning.counting import counted
from ontobn.probability.learning.smoothing import Counts
from ontobn.probability.structure.cliques import CliqueLimit
from ontobn.probability.structure.family_counts import FamilyCounts
from ontobn.probability.structure.independence import Dependence, P, evidence_of
from ontobn.runtime import tell_count

_SHORTLIST = 4
_LEAST_GAIN = 1.0
"""In log-likelihood. The smoothing is chosen on the same cases, which gains about this much from nothing."""

Score = Callable[[int, Counts, tuple[int, ...]], float]
"""The leave-one-out log-likelihood of an effect's table, from its counts and its shape."""


class Grown(NamedTuple):
    """An added arc. Its `gain` in leave-one-out log-likelihood and its `test` are `given` the other parents."""

    cause: int
    effect: int
    gain: float
    test: Dependence
    given: Scope


class Growth:
    """A network that gains arcs. `crowded` are the effects that lack a supported arc only for want of room.

    `families` end with their effect. An `unseen` variable has no values, so nothing is judged given it.
    The first scopes of `room` are the families.
    """

    def __init__(
        self,
        data: FamilyCounts,
        families: Sequence[Scope],
        sizes: Sequence[int],
        score: Score,
        unseen: Collection[int],
        room: CliqueLimit,
    ) -> None:
        self._data, self._sizes, self._score, self._unseen = data, sizes, score, unseen
        self._parents = [family[:-1] for family in families]
        self._room = room
        self.crowded: set[int] = set()

    def grown(
        self, allowed: NDArray[np.bool_], levels: Array, ordered: Collection[tuple[int, int]] = ()
    ) -> list[Grown]:
        """Add arcs of those `allowed`, by effect and cause, whose p is below their effect's level.

        No arc closes a cycle, even with the `ordered` pairs taken as arcs. An added arc goes again if later ones
        make it needless, and turns round if it is then of more use that way.
        """
        self._allowed, self._levels = allowed.copy(), levels
        self._children: list[list[int]] = [[] for _ in self._parents]
        present = [(cause, effect) for effect, parents in enumerate(self._parents) for cause in parents]
        for cause, effect in (*present, *ordered):
            self._children[cause].append(effect)
        self._added: dict[int, dict[int, Grown]] = {effect: {} for effect in range(len(allowed))}
        self._refusals = Counter[int]()
        self._tested: dict[int, tuple[Scope, NDArray[np.intp], Array]] = {}
        self._gains: dict[Scope, float] = {}
        effects = np.flatnonzero(allowed.any(axis=1)).tolist()
        while effects:
            self._add_to(effects)
            effects = sorted({end for arc in self._arcs() if self._turns(arc) for end in arc[:2]})
        return self._arcs()

    def _arcs(self) -> list[Grown]:
        return [arc for own in self._added.values() for arc in own.values()]

    def _add_to(self, effects: Sequence[int]) -> None:
        waiting: list[tuple[float, Grown]] = []

        def offer(effect: int) -> None:
            if best := max(self._offers(effect), key=lambda arc: arc.gain, default=None):
                heapq.heappush(waiting, (-best.gain, best))

        for done, effect in enumerate(effects):
            tell_count(f"{done:,} of {len(effects):,} nodes tested", within="Looking for arcs")
            offer(effect)
        while waiting:
            _, arc = heapq.heappop(waiting)
            if not self.leads(arc.effect, arc.cause) and self.takes(arc):
                self._drop_needless(arc.effect)
                added = sum(map(len, self._added.values()))
                tell_count(f"{added:,} added, {len(waiting):,} nodes to go", within="Looking for arcs")
            offer(arc.effect)

    def _offers(self, effect: int) -> Iterator[Grown]:
        """Of the few causes that the test favours, those that help."""
        given = self._given(effect)
        is_open = self._allowed[effect].copy()
        is_open[[*self._parents[effect], *self._below(effect)]] = False
        causes, tests = self._rejecting(effect, given, is_open)
        for cause, test in zip(causes[:_SHORTLIST].tolist(), tests.tolist(), strict=False):
            if (gain := self._gain(cause, effect, given)) > _LEAST_GAIN:
                yield Grown(cause, effect, gain, Dependence(*test), given)

    def _rejecting(
        self, effect: int, given: Scope, is_open: NDArray[np.bool_]
    ) -> tuple[NDArray[np.intp], Array]:
        """The open causes whose tests reject, the clearest first. Tests are kept until the parents change."""
        if effect not in self._tested or self._tested[effect][0] != given:
            causes = np.flatnonzero(is_open)
            fits = np.take(self._sizes, causes) <= self._room.largest_table // self._cells(effect)
            if not fits.all():
                self.crowded.add(effect)
            if not len(causes := causes[fits]):
                return causes, np.zeros(0)
            tests = self._data.tests(causes.tolist(), effect, given)
            order = np.argsort(-evidence_of(tests).round(6), kind="stable")
            order = order[tests[order, P] < self._levels[effect]]
            self._tested[effect] = given, causes[order], tests[order]
        _, causes, tests = self._tested[effect]
        return causes[is_open[causes]], tests[is_open[causes]]

    def _gain(self, cause: int, effect: int, given: Scope) -> float:
        """Both tables are scored on the same cases."""
        family = (*given, cause, effect)
        if family not in self._gains:
            shape = tuple(self._sizes[one] for one in family)
            narrow = (*shape[:-2], shape[-1])
            seen = self._data.counts(family)
            *others, _, own = np.unravel_index(seen.cells, shape)
            without = counted([*others, own], narrow, seen.counts)
            gain = self._score(effect, seen, shape) - self._score(effect, without, narrow)
            self._gains[family] = round(gain, 6)
        return self._gains[family]

    def _judged(self, cause: int, effect: int) -> Grown | None:
        """An arc, given all other parents, if it passes both checks."""
        given = tuple(one for one in self._given(effect) if one != cause)
        test = Dependence(*self._data.tests([cause], effect, given)[0].tolist())
        if test.p < self._levels[effect] and (gain := self._gain(cause, effect, given)) > _LEAST_GAIN:
            return Grown(cause, effect, gain, test, given)
        return None

    def takes(self, arc: Grown) -> bool:
        """Add an arc, if there is room."""
        cause, effect = arc[:2]
        if not self._room.takes(effect, (*self._parents[effect], cause, effect)):
            self._allowed[effect, cause] = False
            self.crowded.add(effect)
            self._refusals[effect] += 1
            if self._refusals[effect] >= _SHORTLIST and self._added[effect]:  # The rest would fare no better.
                self._allowed[effect] = False
            return False
        self._parents[effect] += (cause,)
        self._children[cause].append(effect)
        self._added[effect][cause] = arc
        return True

    def _drop(self, cause: int, effect: int) -> None:
        """It does not come back, so the search ends."""
        self._parents[effect] = tuple(one for one in self._parents[effect] if one != cause)
        self._children[cause].remove(effect)
        self._room.takes(effect, (*self._parents[effect], effect))
        self._allowed[effect, cause] = False
        del self._added[effect][cause]

    def _drop_needless(self, effect: int) -> None:
        for cause in list(self._added[effect]):
            if arc := self._judged(cause, effect):
                self._added[effect][cause] = arc
            else:
                self._drop(cause, effect)
                self._drop_needless(effect)
                return

    def _turns(self, old: Grown) -> bool:
        cause, effect = old[:2]
        if not (self._allowed[cause, effect] and (arc := self._added[effect].get(cause))):
            return False
        others = list(self._children[cause])
        others.remove(effect)  # If the pair is `ordered` too, it is still there.
        if effect in reachable(others, self._children.__getitem__):
            return False
        if self._cells(cause) * self._sizes[effect] > self._room.largest_table:
            return False
        turned = self._judged(effect, cause)
        if not (turned and turned.gain > arc.gain + _LEAST_GAIN and self.takes(turned)):
            return False
        self._drop(cause, effect)
        self._drop_needless(effect)
        self._drop_needless(cause)
        return True

    def leads(self, cause: int, effect: int) -> bool:
        return effect in self._below(cause)

    def _given(self, effect: int) -> Scope:
        return tuple(one for one in self._parents[effect] if one not in self._unseen)

    def _below(self, variable: int) -> list[int]:
        return reachable([variable], self._children.__getitem__)

    def _cells(self, effect: int) -> int:
        return prod(self._sizes[one] for one in (*self._parents[effect], effect))
