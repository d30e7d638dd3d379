"""The fewest arcs that explain the independences which fail.

One missing arc makes many independences fail. So the arc that gains most is added, and the tests are made again,
until none fails; arcs that later ones made needless are pruned. A first choice can be wrong, so each arc is then
banned, turned round and replaced, to see whether the search finds a better whole from there.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import Counts, Estimate, chosen_levels, held_out_score
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.findings import Direction
from ontobn.probability.structure.implied import Given, Implied, Link
from ontobn.probability.structure.independence import (
    ERROR_RATE,
    FREEDOM,
    Dependence,
    P,
    Tests,
    dependence,
    dependences,
    dependences_of_each,
    separate_dependences,
    too_few_rows,
)
from ontobn.reasoning.causal.diagram import Diagram
from ontobn.runtime import tell_count

_PRICE = 3
"""An arc must pay this many times the log-likelihood that a test asks of it, so that one cause beats its stand-ins."""
_CLEARLY_BETTER = 5.0
"""In log-likelihood. A direction takes twice as much."""
_SOLE_CAUSES = 2
_FEWEST_TRIALS, _TRIAL_WORK = 10, 1500
"""A trial takes longer the more arcs are missing. So where there are many, only the strongest get one."""
_MANY_DEGREES, _MOST_DILUTED = 10, 20
Arcs = frozenset[Link]


class Found(NamedTuple):
    """An arc to add, with its `test` given the `rest` of the network, save the `sparse` nodes that have too few rows.

    `rivals` are other arcs that would do about as well in its place.
    """

    cause: int
    effect: int
    rest: Given
    sparse: Given
    test: Dependence
    direction: Direction
    rivals: tuple[Link, ...]


class _Gain(NamedTuple):
    """What an arc gains in log-likelihood: `held_out`, and by AIC, which is the same for equivalent networks.

    `variance` comes of comparing arcs on different rows, where there are blanks.
    """

    held_out: float
    aic: float
    variance: float


class _Score(NamedTuple):
    """The sums of some `gains`."""

    held_out: float
    aic: float
    gains: frozenset[_Gain]

    def clearly_beats(self, other: "_Score", by: float = _CLEARLY_BETTER) -> bool:
        margin = by + 3 * sqrt(sum(max(one.variance, 0) for one in self.gains ^ other.gains))
        return min(self.held_out - other.held_out, self.aic - other.aic) >= margin


class _Outcome(NamedTuple):
    """Of the tests of one node: the causes that `failed`, and those with too few rows.

    `diluted` are the few likeliest to hide a steady dependence among many strata, with their p.
    """

    failed: list[tuple[int, Dependence]]
    untested: NDArray[np.int32]
    given: Given
    diluted: list[tuple[float, int]]


class Search:
    """A search among the measured nodes of a diagram, whose numbers are those of the cases' variables.

    `tests` is the number of independences that it implies. One fails if its p is below `level`, so the chance that
    a true network has any failure is at most `ERROR_RATE` (Bonferroni).
    """

    def __init__(self, cases: CodedCases, diagram: Diagram) -> None:
        self._cases, self._diagram = cases, diagram
        self._measured = [node for node in range(len(cases.sizes)) if node not in diagram.latent]
        stated = Implied(diagram)
        self._causes = {
            node: sorted(
                cause for causes in stated.independences(node, self._measured).values() for cause in causes
            )
            for node in self._measured
        }
        self.tests = sum(map(len, self._causes.values()))
        self.level = ERROR_RATE / max(self.tests, 1)
        self._blanks = np.count_nonzero(cases.codes < 0, axis=1).tolist()
        self._known: dict[tuple[int, int, Given], Dependence] = {}
        self._outcomes: dict[tuple[int, Given, Given | None], _Outcome] = {}
        self._scores: dict[Arcs, _Score] = {}
        self._turned: set[Link] = set()
        self._gain = cache(self._gain_of)
        self._test_all(stated)
        self._suspects = {
            node for node in self._measured if stated.is_confounded(node) or self._failing(stated, node)
        }

    def _test_all(self, stated: Implied) -> None:
        """The nodes with no latent parent, and their arcs. It is quicker to test each against all, and drop some."""
        plain = [
            (node, tuple(sorted(stated.parents[node])))
            for node in self._measured
            if not stated.is_confounded(node)
        ]
        for (effect, given), tests in zip(
            plain, dependences_of_each(self._cases, self._measured, plain), strict=True
        ):
            tell_count(f"node {effect + 1:,} of {len(self._blanks):,}", within="Testing")
            causes = self._causes[effect]
            self._record((effect, given, None), causes, tests[np.searchsorted(self._measured, causes)])
        arcs = [
            (cause, effect, stated.rest_of(cause, effect)[0]) for effect, given in plain for cause in given
        ]
        self._known.update(zip(arcs, separate_dependences(self._cases, arcs), strict=True))

    def test(self, cause: int, effect: int, given: Given) -> Dependence:
        if (key := (cause, effect, given)) not in self._known:
            self._known[key] = dependence(self._cases, *key)
        return self._known[key]

    def missing(self) -> list[Found]:
        """The arcs to add, the strongest first. Together they close no cycle."""
        best, tried = self._settled(frozenset()), set[Link]()
        for _ in range(max(_FEWEST_TRIALS, _TRIAL_WORK // max(len(best), 1))):
            if not (untried := sorted(best - tried)):
                break
            implied = Implied(self._diagram, best)
            tried.add(arc := max(untried, key=lambda link: self.test_of(implied, *link)[1].evidence))
            tell_count(f"{len(best & tried):,} of {len(best):,}", within="Trying other arcs")
            for other in self._alternatives(best, arc):
                if self._scores[other].held_out > self._scores[best].held_out + 1:
                    ends = {node for link in best ^ other for node in link}
                    best, tried = other, {link for link in tried if ends.isdisjoint(link)}
        return sorted(self._found(best, tried), key=lambda one: -one.test.evidence)

    def untested(self, arcs: Arcs) -> list[Link]:
        """The pairs that should be independent once some arcs are added, but have too few rows to show otherwise."""
        implied = Implied(self._diagram, arcs)
        return [
            (cause, effect)
            for effect in self._measured
            for outcome in self._tested(implied, effect)
            for cause in outcome.untested.tolist()
            if not implied.leads(effect, cause)
        ]

    def diluted(self, arcs: Arcs) -> list[tuple[int, int, Given]]:
        """The independences that hold once some arcs are added, but most deserve a test pooled over the strata."""
        implied = Implied(self._diagram, arcs)
        found = [
            (p, cause, effect, outcome.given)
            for effect in self._measured
            for outcome in self._tested(implied, effect)
            for p, cause in outcome.diluted
            if not implied.leads(effect, cause)
        ]
        return [one[1:] for one in sorted(found)[:_MOST_DILUTED]]

    def _alternatives(self, arcs: Arcs, arc: Link) -> Iterator[Arcs]:
        cause, effect = arc
        rest, apart = arcs - {arc}, frozenset(link for link in arcs if set(link).isdisjoint(arc))
        yield self._settled(rest, banned={arc, (effect, cause)})
        for others in dict.fromkeys([rest, apart]):
            if Implied(self._diagram, others).independences(cause, [effect]):
                self._turned.add(arc)
                yield self._settled(others | {(effect, cause)}, banned={arc})
        implied = Implied(self._diagram, others := frozenset(link for link in arcs if link[1] != effect))
        rivals = [
            (-test.g, other) for other, test in self._failing(implied, effect) if (other, effect) not in arcs
        ]
        for _, other in sorted(rivals)[:_SOLE_CAUSES]:
            yield self._settled(others | {(other, effect)})

    def _settled(self, arcs: Arcs, banned: Collection[Link] = ()) -> Arcs:
        """Grown and pruned until no independence fails. A ban holds only while other arcs can be added."""
        seen = set()
        while arcs not in seen and (banned or arcs not in self._scores):
            seen.add(arcs)
            while arc := self._best_addition(arcs, banned):
                arcs |= {arc}
                if not self._scores:
                    tell_count(f"{len(arcs):,} found", within="Looking for missing arcs")
            arcs = self._pruned(arcs)
            if banned:
                banned, seen = (), set()
        if arcs not in self._scores:
            self._scores[arcs] = self._score(arcs)
        return arcs

    def _best_addition(self, arcs: Arcs, banned: Collection[Link]) -> Link | None:
        implied = Implied(self._diagram, arcs)
        options = [
            (round(test.chance - test.g, 6), cause, effect)
            for effect in self._suspects.union(effect for _, effect in arcs)
            for cause, test in self._failing(implied, effect)
            if (cause, effect) not in banned
        ]
        return min(options)[1:] if options else None

    def _failing(self, implied: Implied, effect: int) -> list[tuple[int, Dependence]]:
        outcomes = self._tested(implied, effect)
        return [one for outcome in outcomes for one in outcome.failed if not implied.leads(effect, one[0])]

    def _tested(self, implied: Implied, effect: int) -> list[_Outcome]:
        """Of all that should be independent of a node, and perhaps of some that added arcs made its descendants."""
        if not implied.is_confounded(effect):
            return [self._outcome(effect, tuple(sorted(implied.parents[effect])), None)]
        groups = implied.independences(effect, self._causes[effect])
        return [self._outcome(effect, given, tuple(causes)) for given, causes in groups.items()]

    def _outcome(self, effect: int, given: Given, only: Given | None) -> _Outcome:
        if (key := (effect, given, only)) not in self._outcomes:
            causes: Sequence[int] = only or [cause for cause in self._causes[effect] if cause not in given]
            self._record(key, causes, dependences(self._cases, causes, effect, given))
        return self._outcomes[key]

    def _record(self, key: tuple[int, Given, Given | None], causes: Sequence[int], tests: Tests) -> None:
        fails = tests[:, P] < self.level
        failed = [(causes[at], Dependence(*tests[at].tolist())) for at in np.flatnonzero(fails).tolist()]
        self._known.update(((cause, *key[:2]), test) for cause, test in failed)
        untested = np.array(causes, np.int32)[too_few_rows(tests, self.level) & ~fails]
        places = np.flatnonzero(~fails & (tests[:, FREEDOM] >= _MANY_DEGREES))
        nearest = places[tests[places, P].argsort(kind="stable")[:_MOST_DILUTED]] if key[1] else places[:0]
        diluted = [(tests[at, P], causes[at]) for at in nearest.tolist()]
        self._outcomes[key] = _Outcome(failed, untested, key[1], diluted)

    def _pruned(self, arcs: Arcs) -> Arcs:
        while arcs:
            implied = Implied(self._diagram, arcs)
            p, arc = max((self.test_of(implied, *arc)[1].p, arc) for arc in arcs)
            if p < self.level:
                break
            arcs -= {arc}
        return arcs

    def test_of(self, implied: Implied, cause: int, effect: int) -> tuple[Given, Dependence]:
        """Of an arc, given the rest. The blanks of an added arc must not take away the rows that show it."""
        rest = implied.rest_of(cause, effect)[0]
        test = self.test(cause, effect, rest)
        if test.p >= self.level:
            fewer = tuple(
                node for node in rest if not (self._blanks[node] and (node, effect) in implied.added)
            )
            if (wider := self.test(cause, effect, fewer)).rows > 2 * test.rows:
                same_rows = self._cases.where(self._cases.complete(rest))
                if dependence(same_rows, cause, effect, fewer).p >= self.level:
                    return fewer, wider
        return rest, test

    def _score(self, arcs: Arcs) -> _Score:
        """The gains of adding the arcs one by one, those with the most rows first."""
        implied, later, gains = Implied(self._diagram, arcs), set(arcs), []
        for cause, effect in sorted(arcs, key=lambda arc: (self._blanks[arc[0]], arc)):
            rest = tuple(node for node in implied.rest_of(cause, effect)[0] if (node, effect) not in later)
            gains.append(self._gain(cause, effect, rest))
            later.remove((cause, effect))
        return _Score(sum(one.held_out for one in gains), sum(one.aic for one in gains), frozenset(gains))

    def _gain_of(self, cause: int, effect: int, given: Given) -> _Gain:
        """Scaled to the rows that have both ends, so that the other parents' blanks favour neither direction."""
        cases, test = self._cases, self.test(cause, effect, given)
        scale = np.count_nonzero(cases.complete([cause, effect])) / max(test.rows, 1)
        if self._blanks[cause]:
            cases = cases.where(cases.complete([cause]))
        wide, narrow = (_held_out(cases.family(effect, parents)) for parents in ((*given, cause), given))
        price, ratio = -_PRICE * log(self.level), test.g / 2 - test.chance
        return _Gain(scale * (wide - narrow) - price, scale * ratio - price, scale * (scale - 1) * test.g)

    def _found(self, best: Arcs, tried: Collection[Link]) -> Iterator[Found]:
        implied, stated = Implied(self._diagram, best), Implied(self._diagram)
        close = [
            other for other, score in self._scores.items() if not self._scores[best].clearly_beats(score)
        ]
        near = {
            link
            for other, score in self._scores.items()
            if not self._scores[best].clearly_beats(score, 2 * _CLEARLY_BETTER)
            for link in other
        }
        for arc in sorted(best):
            cause, effect = arc
            rivals = {link for other in close if best - other == {arc} for link in other - best}
            rest, test = self.test_of(implied, cause, effect)
            sparse = tuple(node for node in implied.rest_of(cause, effect)[0] if node not in rest)
            direction: Direction = "favoured"
            if stated.leads(cause, effect):
                direction = "forced"
            # Next to a latent cause, each direction is tested given its own set, so the scores do not compare.
            elif (effect, cause) in near or any(map(stated.is_confounded, arc)):
                direction = "either"
            elif arc not in tried or arc not in self._turned:
                direction = "unsettled"
            elif _is_only_simpler(test, self.test(effect, cause, implied.rest_of(effect, cause)[0])):
                direction = "either"
            yield Found(
                cause, effect, rest, sparse, test, direction, tuple(sorted(rivals - {(effect, cause)}))
            )


def _is_only_simpler(test: Dependence, reverse: Dependence) -> bool:
    """An arc into a node with many parents costs many parameters, which is no sign that it runs the other way."""
    gain = 2 * log(2) * (test.bits - reverse.bits) * min(test.rows, reverse.rows)
    return reverse.freedom > test.freedom and gain < 2 * sqrt(2 * (test.freedom + reverse.freedom))


def _held_out(table: Array) -> float:
    if not table.any():
        return 0
    seen = Counts.of(table)
    return held_out_score(Estimate(seen, levels=chosen_levels(seen, table.shape)), table.shape)
