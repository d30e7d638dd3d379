"""A diagram that knows what its nodes mean and what its arcs rest on, and its unrolling in time."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from ontobn.ontology.records import Scale
from ontobn.ontology.terms import local_name
from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.causal.diagram import Diagram, confounding
from ontobn.reasoning.structure import Arc, HiddenCause, Node, Structure
from ontobn.reasoning.wording import counted


class OnDemand(dict[int, Sequence[int]]):
    """Neighbours that are listed when they are first asked for."""

    def __init__(self, find: Callable[[int], Sequence[int]]) -> None:
        self._find = find

    def __missing__(self, node: int) -> Sequence[int]:
        found = self[node] = self._find(node)
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class CitedDiagram:
    """Of `size` variables. With `lagged` arcs, node `n + k * size` is variable n, taken k time steps earlier.

    The diagram's names are labels, no two alike. `node` gives a variable's record, and `arc` the arc between two
    nodes, with its evidence. The `unmeasurable` nodes are latent ones that nobody could be told to measure.
    """

    diagram: Diagram
    size: int
    node: Callable[[int], Node]
    arc: Callable[[int, int], Arc]
    scale: Scale
    unmeasurable: Collection[int] = frozenset()
    lagged: bool = False
    dropped: tuple[Arc, ...] = ()


def titles_of(labels: Sequence[str], detail: Callable[[int], str]) -> list[str]:
    """
    >>> titles_of(["Pain", "Cold", "Pain"], str)
    ['Pain (0)', 'Cold', 'Pain (2)']
    """
    uses = Counter(labels)
    if len(uses) == len(labels):
        return list(labels)
    titles = [
        label if uses[label] == 1 else f"{label} ({detail(place)})" for place, label in enumerate(labels)
    ]
    return titles_of(titles, str)


def cited_structure(
    structure: Structure,
    measured: Collection[str] | None = None,
    *,
    hidden_arc: Callable[[HiddenCause, Node], Arc] | None = None,
) -> CitedDiagram:
    """Its nodes in the order of `by_id`, and then its hidden causes. `measured` has ids, and outranks latent marks."""
    nodes, causes = list(structure.by_id.values()), confounding(structure)
    number = {node.id: place for place, node in enumerate(nodes)}
    size, hidden = len(nodes) + len(causes), range(len(nodes), len(nodes) + len(causes))
    arcs = {
        (number[arc.cause] + arc.lag * size, number[arc.effect]): arc for arc in structure.arcs if arc.causal
    }
    links = [
        *arcs,
        *((place + size, place) for place, node in enumerate(nodes) if node.constant and structure.dynamic),
        *(
            (place + size, place)
            for place in hidden
            if causes[place - hidden.start].constant and structure.dynamic
        ),
        *(
            (place, number[effect])
            for place, cause in zip(hidden, causes, strict=True)
            for effect in cause.effects
        ),
    ]
    latent = [
        number[node.id] for node in nodes if not (node.selected if measured is None else node.id in measured)
    ]
    nodes += [Node("", cause.iri, cause.label, selected=False) for cause in causes]
    lagged = structure.dynamic
    titles = titles_of(
        [node.label for node in nodes], lambda one: local_name(nodes[one].iri) or nodes[one].id or str(one)
    )

    def arc_of(cause: int, effect: int) -> Arc:
        if cause in hidden and hidden_arc:
            return hidden_arc(causes[cause - hidden.start], nodes[effect])
        return arcs.get((cause, effect)) or Arc("", "", None)

    return CitedDiagram(
        diagram=Diagram.numbered(titles * 2 if lagged else titles, links, [*latent, *hidden]),
        size=size,
        node=nodes.__getitem__,
        arc=arc_of,
        scale=structure.scale,
        unmeasurable=frozenset(hidden),
        lagged=lagged,
        dropped=structure.dropped,
    )


def least_lag(cited: CitedDiagram, exposure: int, outcome: int) -> int:
    """The fewest time steps in which one variable acts on another, or 0 if it never does."""
    queue, seen = deque([(outcome, 0)] if cited.lagged else ()), set()
    while queue:
        node, steps = queue.popleft()
        if node == exposure:
            return steps
        if node not in seen:
            seen.add(node)
            for parent in cited.diagram.parents[node]:
                if parent < cited.size:
                    queue.appendleft((parent, steps))
                else:
                    queue.append((parent - cited.size, steps + 1))
    return 0


def in_time(cited: CitedDiagram, exposure: int, outcome: int, lag: int) -> tuple[CitedDiagram, Effect]:
    """The effect of an exposure that is taken `lag` steps before the outcome.

    The slices go back to one before the exposure. All earlier ones are one latent slice, in which each arc holds
    whether lagged or not. So it has every dependence that the whole past could bring about.
    """
    if not cited.lagged:
        return cited, Effect(cited.diagram, exposure, outcome)
    base, size, history = cited.diagram, cited.size, lag + 2

    def parents(node: int) -> list[int]:
        back, own = divmod(node, size)
        found = (one % size + size * min(history, back + one // size) for one in base.parents[own])
        return [one for one in dict.fromkeys(found) if one != node]

    def children(node: int) -> list[int]:
        back, own = divmod(node, size)
        lagged = base.children[own + size]
        found = [one + back * size for one in (*base.children[own], *(lagged if back == history else ()))]
        found += [one + (back - 1) * size for one in lagged if back]
        return [one for one in dict.fromkeys(found) if one != node]

    def arc(cause: int, effect: int) -> Arc:
        tail, head = cause % size, effect % size
        is_lagged = cause // size != effect // size or tail not in base.parents[head]
        return cited.arc(tail + size * is_lagged, head)

    def in_slices(variables: Collection[int]) -> frozenset[int]:
        earlier = (one + back * size for back in range(history) for one in variables)
        return frozenset([*earlier, *range(history * size, (history + 1) * size)])

    times = ["", *(f" ({counted(back, 'step')} earlier)" for back in range(1, history)), " (earlier still)"]
    names = [title + time for time in times for title in base.names[:size]]
    diagram = Diagram(names, OnDemand(parents), OnDemand(children), in_slices(base.latent))
    unrolled = replace(cited, diagram=diagram, arc=arc, unmeasurable=in_slices(cited.unmeasurable))
    return unrolled, Effect(diagram, exposure + lag * size, outcome)
