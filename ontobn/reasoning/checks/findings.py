"""What a check finds."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.records import Statement
from ontobn.reasoning.own_part import imported_layers
from ontobn.reasoning.structure import Support, Term
from ontobn.reasoning.wording import support_lines

Grade = Literal["error", "warning", "info"]
GRADES: tuple[Grade, ...] = ("error", "warning", "info")

Fault = tuple[tuple[str, ...], str]
"""The IRIs concerned, and a message."""


class Finding(NamedTuple):
    """One fault. `subjects` are IRIs, and the `message` says what is wrong and how to mend it."""

    check: str
    grade: Grade
    subjects: tuple[str, ...]
    message: str


def linked(graph: DependencyGraph) -> set[str]:
    """The concepts that take part in a statement."""
    return {iri for one in graph.statements for iri in one[:2]}


def own_concepts(graph: DependencyGraph) -> Collection[str]:
    """The concepts to find fault with. Those that only an imported terminology speaks of are not the curator's."""
    layers = imported_layers(graph)
    return graph.concepts.keys() if layers is None else layers.own_iris


def support_of(graph: DependencyGraph, statement: Statement, link: tuple[str, str] | None = None) -> Support:
    """A statement as it gives a link: its own, unless an inherited one is named."""
    ends = statement[:2]
    cause, effect, source, target = (Term(iri, graph.label_of(iri)) for iri in (*ends, *(link or ends)))
    return Support.of([statement], (cause, effect, source, target))


def worded(graph: DependencyGraph, statement: Statement) -> str:
    return support_lines(support_of(graph, statement))[0]
