"""The fewest arcs that explain the independences which fail.

One missing arc makes many independences fail. So the arc that gains most is added, and the tests are made again,
until none fails; arcs that later ones made needless are pruned. A first choice can be wrong, so each arc is then
turned round, and banned, to see whether the search finds a better whole from there.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.implied import Given, Implied, Link
from ontobn.probability.structure.independence import Dependence, P, Tests, dependence, dependences
from ontobn.reasoning.causal.diagram import Diagram
from ontobn.runtime import progress

ERROR_RATE = 0.05
_PENALTY = 2.0
"""A gain is the log likelihood ratio, less this many times its mean by chance."""
_CLEARLY_BETTER = 5.0
_TIE = 1e-6
Arcs = frozenset[Link]


class Found(NamedTuple):
    """An arc to add, with its `test` given the `rest` of the network.

    Unless it is `directed`, the other direction fits about as well. It is `forced` if that would close a cycle.
    `rivals` are other arcs that would do about as well in its place.
    """

    cause: int
    effect: int
    rest: Given
    test: Dependence
    directed: bool
    forced: bool
    rivals: tuple[Link, ...]


class Search:
    """A search among the measured nodes of a diagram, whose numbers are those of the cases' variables.

    `tests` is the number of independences that it implies. One fails if its p is below `ERROR_RATE` over that number,
    so the chance that a true network has any failure is at most `ERROR_RATE` (Bonferroni).
    """

    def __init__(self, cases: CodedCases, diagram: Diagram) -> None:
        self.cases, self.diagram = cases, diagram
        self.measured = [node for node in range(len(cases.sizes)) if node not in diagram.latent]
        stated = Implied(diagram)
        self.implied = {node: stated.independences(node, self.measured) for node in self.measured}
        self._causes = {
            node: sorted(cause for causes in groups.values() for cause in causes)
            for node, groups in self.implied.items()
        }
        self.tests = sum(map(len, self._causes.values()))
        self.level = ERROR_RATE / max(self.tests, 1)
        self._blanks = np.count_nonzero(cases.codes < 0, axis=1).tolist()
        self._batches: dict[tuple[int, Given, tuple[int, ...]], Tests] = {}
        self._single: dict[tuple[int, int, Given], Dependence] = {}
        self._failures: dict[tuple[int, Given], list[tuple[float, int]]] = {}
        self._scores: dict[Arcs, float] = {}

    def batch(self, causes: Sequence[int], effect: int, given: Given) -> Tests:
        if (key := (effect, given, tuple(causes))) not in self._batches:
            self._batches[key] = dependences(self.cases, causes, effect, given)
        return self._batches[key]

    def test(self, cause: int, effect: int, given: Given) -> Dependence:
        if (key := (cause, effect, given)) not in self._single:
            self._single[key] = dependence(self.cases, *key)
        return self._single[key]

    def missing(self) -> list[Found]:
        """The arcs to add, the strongest first. Together they close no cycle."""
        best, tried = self._settled(frozenset()), set[Link]()
        while untried := sorted(best - tried):
            tried.add(arc := untried[0])
            progress.info("Trying other arcs for %d of %d", len(best & tried), len(best))
            for other in self._alternatives(best, arc):
                if self._scores[other] > self._scores[best] + _TIE:
                    ends = {node for link in best ^ other for node in link}
                    best, tried = other, {link for link in tried if ends.isdisjoint(link)}
        return sorted((self._found(best, arc) for arc in sorted(best)), key=lambda one: -one.test.evidence)

    def _alternatives(self, arcs: Arcs, arc: Link) -> Iterator[Arcs]:
        cause, effect = arc
        rest = arcs - {arc}
        if self._may_add(rest, effect, cause):
            yield self._settled(rest | {(effect, cause)}, banned={arc})
        yield self._settled(rest, banned={arc, (effect, cause)})

    def _may_add(self, arcs: Arcs, cause: int, effect: int) -> bool:
        return bool(Implied(self.diagram, arcs).independences(effect, [cause]))

    def _settled(self, arcs: Arcs, banned: Collection[Link] = ()) -> Arcs:
        """Grown and pruned until no independence fails. A ban holds only while other arcs can be added."""
        seen = set()
        while arcs not in seen:
            seen.add(arcs)
            while arc := self._best_addition(arcs, banned):
                arcs |= {arc}
                if not self._scores:
                    progress.info("Found %d missing arcs", len(arcs))
            arcs = self._pruned(arcs)
            if banned:
                banned, seen = (), set()
        if arcs not in self._scores:
            self._scores[arcs] = self._score(arcs)
        return arcs

    def _best_addition(self, arcs: Arcs, banned: Collection[Link]) -> Link | None:
        implied = Implied(self.diagram, arcs)
        options = [
            (-round(gain, 6), cause, effect)
            for effect in self.measured
            for gain, cause in self._failing(implied, effect)
            if (cause, effect) not in banned and not implied.leads(effect, cause)
        ]
        return min(options)[1:] if options else None

    def _failing(self, implied: Implied, effect: int) -> list[tuple[float, int]]:
        """The gain of each cause that is not independent. Added arcs may have made it a descendant."""
        if implied.is_confounded(effect):
            groups = implied.independences(effect, self._causes[effect])
            return [one for given, causes in groups.items() for one in self._failed(causes, effect, given)]
        if (key := (effect, tuple(sorted(implied.parents[effect])))) not in self._failures:
            if not self._scores and not implied.added:
                progress.info("Testing node %d of %d", len(self._failures) + 1, len(self.measured))
            causes = [cause for cause in self._causes[effect] if cause not in key[1]]
            self._failures[key] = list(self._failed(causes, *key))
        return self._failures[key]

    def _failed(self, causes: Sequence[int], effect: int, given: Given) -> Iterator[tuple[float, int]]:
        tests = self.batch(causes, effect, given)
        for place in np.flatnonzero(tests[:, P] < self.level).tolist():
            test = self._single[causes[place], effect, given] = Dependence(*tests[place].tolist())
            yield _gain(test), causes[place]

    def _pruned(self, arcs: Arcs) -> Arcs:
        while arcs:
            implied = Implied(self.diagram, arcs)
            p, arc = max((self._test_of(implied, *arc)[1].p, arc) for arc in arcs)
            if p < self.level:
                break
            arcs -= {arc}
        return arcs

    def _test_of(self, implied: Implied, cause: int, effect: int) -> tuple[Given, Dependence]:
        """Of an added arc. Another one's blanks must not take away the rows that show it."""
        rest = implied.rest_of(cause, effect)[0]
        test = self.test(cause, effect, rest)
        if test.p >= self.level:
            fewer = tuple(
                node for node in rest if not (self._blanks[node] and (node, effect) in implied.added)
            )
            if (wider := self.test(cause, effect, fewer)).rows > test.rows:
                same_rows = self.cases.where(self.cases.complete(rest))
                if dependence(same_rows, cause, effect, fewer).evidence < test.evidence + _CLEARLY_BETTER / 5:
                    return fewer, wider
        return rest, test

    def _score(self, arcs: Arcs) -> float:
        """The gains of adding the arcs one by one, those with the most rows first, less a price for each."""
        implied, total = Implied(self.diagram, arcs), 0.0
        later = set(arcs)
        for cause, effect in sorted(arcs, key=lambda arc: (self._blanks[arc[0]], arc)):
            rest = tuple(node for node in implied.rest_of(cause, effect)[0] if (node, effect) not in later)
            total += _gain(self.test(cause, effect, rest)) + float(np.log(self.level))
            later.remove((cause, effect))
        return total

    def _found(self, best: Arcs, arc: Link) -> Found:
        cause, effect = arc
        close = [
            other
            for other, score in self._scores.items()
            if score > self._scores[best] - _CLEARLY_BETTER and arc not in other
        ]
        rivals = {
            link
            for other in close
            if best - other == {arc}
            for link in other - best
            if link != (effect, cause)
        }
        forced = Implied(self.diagram, best - {arc}).leads(cause, effect)
        rest, test = self._test_of(Implied(self.diagram, best), cause, effect)
        directed = not any((effect, cause) in other for other in close)
        return Found(cause, effect, rest, test, directed, forced, tuple(sorted(rivals)))


def _gain(test: Dependence) -> float:
    return (test.g - _PENALTY * test.chance) / 2
