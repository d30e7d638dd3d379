"""The statements behind arcs, found on demand (step 5)."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from ontobn.graphs import reachable
from ontobn.reasoning.pruning.links import Link, statements_towards
from ontobn.reasoning.pruning.nearness import Nearness
from ontobn.reasoning.pruning.reach import Sweep, bits
from ontobn.reasoning.pruning.roll_up import Frame
from ontobn.reasoning.structure import Arc, Support
from ontobn.runtime import collector_paused, progress

Path = tuple[Support, ...]

_EXPLAINING = threading.Lock()
_LONG = 500
"""To keep each ending of a longer path would take too much memory."""


class Chains:
    """The shortest paths of at least some strength, to the nodes of one sweep. They share their endings."""

    def __init__(self, sweep: Sweep, least: int) -> None:
        self.sweep, self.least = sweep, least
        self._steps: dict[Link, Support] = {}
        self.explainers: list[Explainer] = []

    @collector_paused()
    def explain_all(self) -> None:
        """One arc would cost nearly as much. Each path leaves from the first of the nearest starts."""
        with _EXPLAINING:
            for size in (4,) if self.sweep.distances else (1, 2, 4):  # Few paths are too long for the first.
                if not (
                    asked := {one: question for one in self.explainers if (question := one.unexplained())}
                ):
                    break
                progress.info("Finding the statements behind the arcs")
                nearness, endings = Nearness(self.sweep, self.least, size), dict[int, Any]()
                for explainer, (starts, wanted) in asked.items():
                    rows = nearness.leaving(starts)
                    for bit in wanted if rows else ():
                        start, row = rows[0] if len(rows) == 1 else max(rows, key=lambda pair: pair[1][bit])
                        if row[bit]:
                            explainer.paths[bit] = self._path(
                                nearness, endings.setdefault(bit, {}), start, bit, row[bit]
                            )

    def step(self, link: Link) -> Support:
        if link not in self._steps:
            self._steps[link] = step_of(self.sweep.frame, link)
        return self._steps[link]

    def _path(self, nearness: Nearness, endings: dict[int, Path], point: int, bit: int, near: int) -> Path:
        last = nearness.top - 1
        links = []
        while point not in endings:
            if near == last:
                links.append(
                    min(self._last_links(nearness, point, bit), key=partial(remoteness, self.sweep.frame))
                )
                break
            links.append(link := self._next_link(nearness, point, bit, near))
            point, near = link[1], near + 1
        path = endings.get(point, ())
        if len(links) + len(path) > _LONG:
            return (*map(self.step, links), *path)
        for link in reversed(links):
            path = endings[link[0]] = (self._steps.get(link) or self.step(link), *path)
        return path

    def _next_link(self, nearness: Nearness, source: int, bit: int, near: int) -> Link:
        """The first that leads nearer. Funnels may form circles, so none is entered twice."""
        frame, least = self.sweep.frame, self.least
        flow, strengths = frame.flow, frame.strengths
        heads, stated = flow.heads, flow.stated
        pending, seen = [(source, -1)], set()
        while True:
            point, statement = pending.pop()
            for edge in flow.out_of[point]:
                taken = edge if edge < stated else statement
                if strengths[edge] >= least and nearness[head := heads[edge]][bit] == near + (taken >= 0):
                    if head < flow.first_funnel:
                        return source, head, taken
                    if head not in seen:
                        seen.add(head)
                        pending.append((head, taken))

    def _last_links(self, nearness: Nearness, source: int, bit: int) -> list[Link]:
        frame, flow = self.sweep.frame, self.sweep.frame.flow

        def onward(place: tuple[int, int]) -> Iterator[tuple[int, int]]:
            point, statement = place
            for edge in flow.out_of[point] if point >= flow.first_funnel or statement < 0 else ():
                head, taken = flow.heads[edge], edge if edge < flow.stated else statement
                if frame.strengths[edge] >= self.least and nearness[head][bit] == nearness.top - (taken < 0):
                    yield head, taken

        places = reachable([(source, -1)], onward)[1:]
        return [(source, point, statement) for point, statement in places if point < flow.first_funnel]


class Explainer:
    """The evidence of all arcs that share a cause, a lag and a strength.

    `bit_of` gives each effect's bit in the sweep, by node id.
    """

    def __init__(self, chains: Chains, cause: int, lag: int, bit_of: Mapping[str, int]) -> None:
        self._bit_of = bit_of
        self._chains, self._sweep = chains, chains.sweep
        self._cause = cause
        self._lag = lag
        chains.explainers.append(self)

    def strongest_path(self, arc: Arc) -> tuple[Support, ...]:
        if (bit := self._bit_of[arc.effect]) not in self.paths:
            self._chains.explain_all()
        return self.paths[bit]

    def all_statements(self, arc: Arc) -> tuple[Support, ...]:
        uses = self._first_uses[self._bit_of[arc.effect]]
        return tuple(support_of(self._sweep.frame, link) for link in uses.values())

    @cached_property
    def _first_uses(self) -> dict[int, dict[int, Link]]:
        """For each effect's bit, one link for each statement on the way to it."""
        return statements_towards(self._sweep, self._starts(), self._bit_of.values())

    def _starts(self) -> list[int]:
        frame = self._sweep.frame
        return [member + self._lag * frame.flow.size for member in frame.members[self._cause]]

    def unexplained(self) -> tuple[list[int], list[int]] | None:
        """The stops of the cause, and the bits of the effects whose path is not known yet."""
        wanted = [bit for bit in self._bit_of.values() if bit not in self.paths]
        return (self._starts(), wanted) if wanted else None

    @cached_property
    def paths(self) -> dict[int, Path]:
        """By the bit of the effect. Those of one statement are there from the start."""
        return {bit: (self._chains.step(link),) for bit, link in self._single_links().items()}

    def _single_links(self) -> dict[int, Link]:
        """For the effects that one statement reaches. Of several, the one that speaks of the nodes themselves wins."""
        sweep, least = self._sweep, self._chains.least
        frame, flow = sweep.frame, sweep.frame.flow
        shift = (least - 1) * sweep.width
        wanted = sum(1 << bit for bit in self._bit_of.values()) << shift
        came_by: dict[int, int] = {}
        own, *subtypes = self._starts()
        arrivals: list[int] = []
        for layer in ([own], subtypes, arrivals):  # Each grows while it is read.
            for point in layer:
                for edge in () if layer is arrivals and point < flow.first_funnel else flow.out_of[point]:
                    head = flow.heads[edge]
                    if (
                        frame.strengths[edge] >= least
                        and head not in came_by
                        and wanted & sweep.entering(head)
                    ):
                        came_by[head] = edge
                        (layer if edge >= flow.stated else arrivals).append(head)
        links = [_link_to(point, came_by, frame) for point in arrivals if point in frame.stands_as]
        if not all(link[1] in frame.members for link in links):
            links.sort(key=partial(remoteness, frame))
        return {
            bit: link for link in reversed(links) for bit in bits((wanted & sweep.entering(link[1])) >> shift)
        }


def step_of(frame: Frame, link: Link) -> Support:
    """A link at its strongest level, with all its citations at that level."""
    best, *alike = _strongest_alike(frame, link[2])
    return support_of(frame, (*link[:2], best), alike)


def support_of(frame: Frame, link: Link, alike: Iterable[int] = ()) -> Support:
    """A link as a user sees it, with the citations of any statements that say the same."""
    flow = frame.flow
    source, target, index = link
    statements = [flow.graph.statements[number] for number in (index, *alike)]
    term, number = flow.term, flow.number
    return Support.of(
        statements,
        (term(number[statements[0].cause]), term(number[statements[0].effect]), term(source), term(target)),
        tuple([term(end) for end in (source % flow.size, target) if _is_rolled_up(frame, end)]),
    )


def _is_rolled_up(frame: Frame, concept: int) -> bool:
    return concept in frame.stands_as and concept not in frame.members


def remoteness(frame: Frame, link: Link) -> tuple[bool, bool, bool]:
    """A node's own axiom comes before one that it inherits, and that before a subtype's."""
    source, target, index = link
    statement = frame.flow.graph.statements[index]
    holder = source % frame.flow.size if statement.stated_on == "cause" else target
    inherited = holder != frame.flow.number[getattr(statement, statement.stated_on)]
    return _is_rolled_up(frame, holder), inherited, _is_rolled_up(frame, target)


def _link_to(target: int, came_by: Mapping[int, int], frame: Frame) -> Link:
    flow, point = frame.flow, target
    while True:
        point = flow.tails[edge := came_by[point]]
        if edge < flow.stated:
            statement = edge
        if point < flow.first_funnel:
            return point, target, statement


def _strongest_alike(frame: Frame, index: int) -> list[int]:
    """The strongest of the statements that give this very link. Sorting has put them side by side."""
    flow, column = frame.flow, frame.flow.graph.table.column
    lags, ends, heritable = column("lag").codes, column("stated_on").codes, column("heritable").codes

    def link(number: int) -> tuple[int, ...] | None:
        if not 0 <= number < flow.stated:
            return None
        return flow.tails[number], flow.heads[number], lags[number], ends[number], heritable[number]

    start, end, key = index, index + 1, link(index)
    while link(start - 1) == key:
        start -= 1
    while link(end) == key:
        end += 1
    best = max(frame.strengths[start:end])
    return [number for number in range(start, end) if frame.strengths[number] == best]
