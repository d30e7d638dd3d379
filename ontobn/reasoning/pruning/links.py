"""The links, or only the statements, that lie on the way from a node to others."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator

from ontobn.errors import LimitError
from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.reasoning.pruning.nearness import Nearness
from ontobn.reasoning.pruning.reach import Sweep
from ontobn.reasoning.pruning.roll_up import Frame

Link = tuple[int, int, int]
"""Two points, and the number of the statement that joins them."""

MAX_LINKS = 1_000_000


def links_towards(sweep: Sweep, starts: list[int], bit: int, nearness: Nearness | None = None) -> list[Link]:
    """Every link on the way from some stops to the node of a bit, nearest first."""
    frame, wanted = sweep.frame, 1 << bit
    links: list[Link] = []
    links_from = frame.flow.links(frame.strengths, lambda point: sweep.entering(point) & wanted)
    steps = dict.fromkeys(starts, 0)
    if frame.max_steps and nearness is None:
        nearness = Nearness(sweep, 1, 4)

    def onward(point: int) -> Iterator[int]:
        for head, index in links_from(point):
            if len(links) >= MAX_LINKS:
                way_out = Message("Take narrower concepts, or a higher ", Setting("min_level"), ".")
                raise LimitError(
                    "What lies between these concepts", limit=MAX_LINKS, unit="links", way_out=way_out
                )
            if nearness is not None and steps[point] + nearness.top - nearness[head][bit] >= (
                frame.max_steps or 0
            ):
                continue
            if _stays(frame, (point, head, index)):
                links.append((point, head, index))
                if head not in frame.stands_as:
                    steps.setdefault(head, steps[point] + 1)
                    yield head

    reachable((start for start in starts if sweep.leaving.get(start, 0) & wanted), onward)
    return links


def statements_towards(
    sweep: Sweep, starts: list[int], wanted: Collection[int]
) -> dict[int, dict[int, Link]]:
    """For each wanted bit, one link for each statement on the way to its node, nearest first.

    An inherited statement may give millions of links, so this walks the funnels and never lists them.
    """
    frame, flow = sweep.frame, sweep.frame.flow
    if frame.max_steps:
        nearness = Nearness(sweep, 1, 4)
        return {bit: _first_links(links_towards(sweep, starts, bit, nearness)) for bit in wanted}
    mask = sum(1 << bit for bit in wanted)
    taken: list[int] = []

    def take(point: int) -> list[int]:
        edges = [
            edge
            for edge in flow.out_of[point]
            if frame.strengths[edge] and sweep.entering(flow.heads[edge]) & mask
        ]
        taken.extend(edges)
        return [flow.heads[edge] for edge in edges]

    firsts = [head for start in starts for head in take(start)]
    reached = reachable(firsts, lambda point: () if point in frame.stands_as else take(point))
    concepts = [point for point in reached if point < flow.first_funnel]
    after: dict[int, list[int]] = {}
    before: dict[int, list[int]] = {}
    for edge in taken:
        if edge >= flow.stated:
            after.setdefault(flow.tails[edge], []).append(flow.heads[edge])
            before.setdefault(flow.heads[edge], []).append(flow.tails[edge])
    senders = [*starts, *(point for point in concepts if point not in frame.stands_as)]
    sources = _two_nearest(senders, lambda point: after.get(point, ()))
    stated = [edge for edge in taken if edge < flow.stated]
    uses: dict[int, dict[int, Link]] = {}
    for bit in wanted:
        ends = (point for point in concepts if sweep.entering(point) >> bit & 1)
        targets = _two_nearest(ends, lambda point: before.get(point, ()))
        uses[bit] = {}
        for edge in stated:
            links = (
                (a, b, edge) for b in targets.get(flow.heads[edge], ()) for a in sources[flow.tails[edge]]
            )
            if link := next((link for link in links if _stays(frame, link)), None):
                uses[bit][edge] = link
    return uses


def _first_links(links: Iterable[Link]) -> dict[int, Link]:
    first: dict[int, Link] = {}
    for link in links:
        first.setdefault(link[2], link)
    return first


def _stays(frame: Frame, link: Link) -> bool:
    """A link from a concept to itself vanishes, unless it is lagged."""
    return link[0] != link[1] or link[1] in frame.stands_as or bool(frame.flow.graph.statements[link[2]].lag)


def _two_nearest(origins: Iterable[int], onward: Callable[[int], Iterable[int]]) -> dict[int, list[int]]:
    """For each point, origins that lead to it. With two, a link that is no loop can be made if there is any."""
    found: dict[int, list[int]] = {}
    queue = deque((origin, origin) for origin in origins)
    while queue:
        point, origin = queue.popleft()
        own = found.setdefault(point, [])
        if len(own) < 2 and origin not in own:
            own.append(origin)
            queue.extend((other, origin) for other in onward(point))
    return found
