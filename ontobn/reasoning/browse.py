"""Looking at a hub: one concept with its statements, and the tree of concepts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.graphs import components, reachable
from ontobn.ontology.records import Concept, Problem, Scale
from ontobn.ontology.terminology.layers import LayeredConcepts
from ontobn.reasoning.structure import Support, Term


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A concept, its place in the hierarchy, and the statements that hold for it, inherited ones too."""

    concept: Concept
    parents: tuple[Concept, ...]
    children: tuple[Concept, ...]
    causes: tuple[Support, ...]
    effects: tuple[Support, ...]
    problems: tuple[Problem, ...]
    scale: Scale


class Branch(NamedTuple):
    """A line of the tree. `folded` counts the children left out, being too deep or `repeated`."""

    concept: Concept
    depth: int
    folded: int = 0
    repeated: bool = False


def profile(graph: DependencyGraph, concept: Concept) -> Profile:
    ancestry = set(reachable([concept.iri], lambda iri: graph.concepts[iri].parents))
    own = Term(concept.iri, concept.label)
    found: dict[str, list[Support]] = {"cause": [], "effect": []}
    for statement in graph.statements:
        for end, supports in found.items():
            iri = getattr(statement, end)
            if iri == concept.iri or (iri in ancestry and statement.heritable and statement.stated_on == end):
                cause, effect = (Term(iri, graph.concepts[iri].label) for iri in statement[:2])
                link = (own, effect) if end == "cause" else (cause, own)
                if link[0] != link[1] or statement.lag:
                    supports.append(Support.of([statement], (cause, effect, *link)))

    def in_order(supports: list[Support]) -> tuple[Support, ...]:
        return tuple(sorted(supports, key=lambda step: (step.inherited, step.cause.label, step.effect.label)))

    return Profile(
        concept=concept,
        parents=_by_label(graph, concept.parents),
        children=_by_label(graph, graph.children.get(concept.iri, ())),
        causes=in_order(found["effect"]),
        effects=in_order(found["cause"]),
        problems=tuple(problem for problem in graph.problems if problem.subject == concept.iri),
        scale=graph.scale,
    )


def roots(graph: DependencyGraph) -> tuple[Concept, ...]:
    """The concepts with no parent, and one from each top-level circle of classes beneath each other."""
    starts = graph.concepts.near_top() if isinstance(graph.concepts, LayeredConcepts) else graph.concepts
    groups = components(starts, lambda iri: graph.concepts[iri].parents)
    home = {iri: group for group in groups for iri in group}
    tops = (g for g in groups if all(home[up] is g for iri in g for up in graph.concepts[iri].parents))
    return _by_label(graph, [min(group) for group in tops])


def tree(graph: DependencyGraph, top: Concept | None = None, *, depth: int | None = None) -> Iterator[Branch]:
    """The hierarchy, line by line. A concept with several parents shows its children once."""
    pending = [(concept, 0) for concept in reversed([top] if top else roots(graph))]
    opened = set()
    while pending:
        concept, level = pending.pop()
        children = graph.children.get(concept.iri, ())
        repeated = bool(children) and concept.iri in opened
        if repeated or (depth is not None and level >= depth):
            yield Branch(concept, level, len(children), repeated)
        else:
            yield Branch(concept, level)
            opened.add(concept.iri)
            pending += [(child, level + 1) for child in reversed(_by_label(graph, children))]


def _by_label(graph: DependencyGraph, iris: Iterable[str]) -> tuple[Concept, ...]:
    return tuple(
        sorted((graph.concepts[iri] for iri in iris), key=lambda one: (one.label.casefold(), one.iri))
    )
