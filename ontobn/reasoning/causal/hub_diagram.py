"""A hub's links as a diagram, after filtering, inheritance and roll-up. Only what a question touches is listed."""

from collections.abc import Callable, Collection
from functools import cache

from ontobn.errors import LimitError
from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.ontology.terms import local_name
from ontobn.reasoning.causal.cited import CitedDiagram, OnDemand, titles_of
from ontobn.reasoning.causal.diagram import Diagram
from ontobn.reasoning.pruning.deduce import named_nodes
from ontobn.reasoning.pruning.explain import remoteness, step_of
from ontobn.reasoning.pruning.links import Link
from ontobn.reasoning.pruning.roll_up import Frame
from ontobn.reasoning.structure import Arc, KnownEvidence

MAX_INHERITED_LINKS = 20_000_000


def cited_hub(
    frame: Frame,
    *,
    latent: Collection[int],
    unmeasurable: Collection[int],
    without: Collection[tuple[int, int]] = (),
) -> CitedDiagram:
    """Each concept is a node with its own number, unless it is rolled up. `without` are links to leave out."""
    flow = frame.flow
    concepts = flow.concepts
    parents = _neighbours(frame, {(effect, cause) for cause, effect in without}, upwards=True)
    children = _neighbours(frame, without, upwards=False)
    titles = titles_of([one.label for one in concepts], lambda one: local_name(concepts[one].iri))
    links_to = cache(lambda effect: _strongest_links(frame, effect))

    @cache
    def arc(cause: int, effect: int) -> Arc:
        if cause not in links_to(effect):  # A constant keeps its value.
            return Arc("", "", None, lag=1)
        step = step_of(frame, links_to(effect)[cause])
        return Arc("", "", step.level, step.lag, evidence=KnownEvidence((step,)), sign=step.sign)

    return CitedDiagram(
        diagram=Diagram(titles, OnDemand(parents), OnDemand(children), frozenset(latent)),
        size=flow.size,
        node=lambda concept: named_nodes(flow, [concept], [concept])[concept],
        arc=arc,
        scale=flow.graph.scale,
        unmeasurable=unmeasurable,
        lagged=flow.lagged,
    )


def _stand_ins(frame: Frame) -> dict[int, list[int]]:
    """For each point that is rolled up, the points of its nodes."""
    size = frame.flow.size
    return {
        point: [node + point // size * size for node in nodes]
        for point, nodes in frame.stands_as.items()
        if nodes != [point % size]
    }


def _neighbours(
    frame: Frame, without: Collection[tuple[int, int]], *, upwards: bool
) -> Callable[[int], list[int]]:
    """A function for the nodes one link from a node, in one direction. A constant causes its own next value."""
    flow = frame.flow
    edges_at, far = (flow.into, flow.tails) if upwards else (flow.out_of, flow.heads)
    strengths, size, first_funnel = frame.strengths, flow.size, flow.first_funnel
    members, stand_ins = frame.members, _stand_ins(frame)
    inherited = 0

    def step(point: int) -> list[int]:
        return [far[edge] for edge in edges_at[point] if strengths[edge]]

    def beyond(funnel: int) -> list[int]:
        if max(near := step(funnel), default=0) < first_funnel:
            return near
        points = reachable(near, lambda point: step(point) if point >= first_funnel else ())
        return [point for point in points if point < first_funnel]

    through = OnDemand(beyond)

    def neighbours(node: int) -> list[int]:
        nonlocal inherited
        if (concept := node % size) in members:
            near = [point for member in members[concept] for point in step(member + node - concept)]
        else:
            near = step(node)
        found = set(near)
        for point in near:
            if point >= first_funnel:
                found.discard(point)
                found.update(ends := through[point])
                inherited += len(ends)
        if inherited > MAX_INHERITED_LINKS:
            way_out = Message("Leave out statements with ", Setting("where"), " or ", Setting("avoid"), ".")
            raise LimitError(
                "What the subclasses inherit", limit=MAX_INHERITED_LINKS, unit="links", way_out=way_out
            )
        if not stand_ins.keys().isdisjoint(found):
            found = {one for point in found for one in stand_ins.get(point, (point,))}
        found.discard(node)
        if flow.lagged and (node < size) == upwards and flow.concepts[concept].constant:
            found.add((node + size) % (2 * size))
        return sorted([one for one in found if (node, one) not in without] if without else found)

    return neighbours


def _strongest_links(frame: Frame, effect: int) -> dict[int, Link]:
    """From each of a node's causes."""
    flow = frame.flow

    def earlier(link: Link) -> list[Link]:
        point, target, statement = link
        return [
            (flow.tails[edge], target, edge if edge < flow.stated else statement)
            for edge in (flow.into[point] if point >= flow.first_funnel or statement < 0 else ())
            if frame.strengths[edge]
        ]

    reached = reachable([(member, member, -1) for member in frame.members.get(effect, [effect])], earlier)
    links = [link for link in reached if link[0] < flow.first_funnel and link[2] >= 0]
    links.sort(key=lambda link: (-frame.strengths[link[2]], remoteness(frame, link)))
    return {
        node + link[0] // flow.size * flow.size: link
        for link in reversed(links)
        for node in frame.stands_as.get(link[0], [link[0] % flow.size])
    }
