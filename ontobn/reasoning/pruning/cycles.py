"""Cycles among a network's arcs: finding, explaining and breaking them (step 8)."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ontobn.errors import OntobnError
from ontobn.graphs import components
from ontobn.messages import Message, Setting, joined
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.reasoning.structure import Arc, Structure, Term
from ontobn.reasoning.wording import support_lines


class CycleError(OntobnError):
    """The arcs form a `loop`. If roll-up made it, `select` holds the concepts that would undo that."""

    def __init__(self, loop: Sequence[Arc], scale: Scale, *, select: Sequence[Term] = ()) -> None:
        lines = [
            f"The arcs form a cycle, which a Bayesian network cannot have ({scale}):",
            "  " + " -> ".join([loop[0].cause, *(arc.effect for arc in loop)]),
        ]
        for arc in loop:
            lines += [f"    {line}" for step in arc.support for line in support_lines(step)]
        if select:
            names = ", ".join(f"'{term.label}'" for term in select)
            lines.append(
                Message(
                    "Roll-up made this cycle: a selected concept stands for its unselected subtypes. ",
                    f"Select {names} as well, or use ",
                    Setting("break_cycles", True),
                    ".",
                )
            )
        else:
            lines.append(
                Message(
                    "Leave out one of these concepts, ask for a stronger level, or use ",
                    Setting("break_cycles", True),
                    ".",
                )
            )
        super().__init__(joined("\n", lines))
        self.loop = tuple(loop)
        self.select = tuple(select)


def cyclic_components(arcs: Iterable[Arc]) -> list[list[Arc]]:
    """The arcs that lie on a cycle, in one list for each strongly connected component."""
    same_slice = [arc for arc in arcs if not arc.lag]
    effects = grouped((arc.cause, arc.effect) for arc in same_slice)
    groups = components(effects, lambda node: effects.get(node, ()))
    home = {node: number for number, group in enumerate(groups) if len(group) > 1 for node in group}
    inside = ((home[arc.cause], arc) for arc in same_slice if home.get(arc.cause, -1) == home.get(arc.effect))
    return list(grouped(inside).values())


def short_loop(component: Sequence[Arc]) -> list[Arc]:
    """A short cycle within one of the `cyclic_components`."""
    import networkx as nx

    arc_of = {(arc.cause, arc.effect): arc for arc in component}
    graph = nx.DiGraph(list(arc_of))
    mutual = ([arc.cause, arc.effect] for arc in component if (arc.effect, arc.cause) in arc_of)
    nodes = next(mutual, None) or min(
        (nx.shortest_path(graph, arc.effect, arc.cause) for arc in component[:100]), key=len
    )
    return [arc_of[pair] for pair in nx.utils.pairwise(nodes, cyclic=True)]


def rolled_up_in(loop: Sequence[Arc]) -> list[Term]:
    """The subtypes through which a loop enters or leaves a node, where it does not use one for both."""
    terms: list[Term] = []
    for entering, leaving in zip(loop, [*loop[1:], loop[0]], strict=True):
        last, first = entering.support[-1], leaving.support[0]
        if last.target != first.source:
            terms += [
                term for term in (last.target, first.source) if term in last.rolled_up + first.rolled_up
            ]
    every = [term for arc in loop for step in arc.support for term in step.rolled_up]
    return sorted(set(terms or every))


def opposing_arcs(dropped: Arc, structure: Structure) -> list[Arc]:
    """A shortest way back along arcs that were kept, none of which is weaker than the one that was dropped."""

    def merit(arc: Arc) -> tuple[int, int]:
        return structure.scale.strength(arc.level) if arc.level else 0, arc.weight or 0

    least = merit(dropped)
    # From both ends at once, since thousands of arcs may ask, and one end reaches most of a large network.
    ways: list[dict[str, Arc | None]] = [{dropped.effect: None}, {dropped.cause: None}]
    layers = [[dropped.effect], [dropped.cause]]
    while all(layers):
        back = len(layers[1]) < len(layers[0])
        own, layer = ways[back], []
        for node in layers[back]:
            for arc in (structure.arcs_to if back else structure.arcs_from).get(node, ()):
                far = arc.cause if back else arc.effect
                if far not in own and arc.causal and not arc.lag and merit(arc) >= least:
                    own[far] = arc
                    if far in ways[not back]:
                        return [*reversed([*_trail(far, ways[0], "cause")]), *_trail(far, ways[1], "effect")]
                    layer.append(far)
        layers[back] = layer
    return []


def _trail(node: str, came_by: Mapping[str, Arc | None], end: str) -> Iterator[Arc]:
    while arc := came_by[node]:
        yield arc
        node = getattr(arc, end)


def weakest_arcs(component: Sequence[Arc], merit: Callable[[Arc], Any]) -> list[Arc]:
    """The arcs to drop. Each is the weakest of a cycle whose other arcs stay."""
    nodes = dict.fromkeys(arc.cause for arc in component)
    bit = {node: 1 << number for number, node in enumerate(nodes)}
    reach = dict(bit)
    causes: dict[str, list[str]] = {node: [] for node in nodes}
    dropped = []
    for arc in sorted(component, key=merit, reverse=True):
        gained = reach[arc.effect]
        if gained & bit[arc.cause]:
            dropped.append(arc)
            continue
        causes[arc.effect].append(arc.cause)
        pending = [arc.cause]
        while pending:
            node = pending.pop()
            if not reach[node] & bit[arc.effect]:
                reach[node] |= gained
                pending += causes[node]
    return dropped
