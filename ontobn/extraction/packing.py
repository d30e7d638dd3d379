"""A dependency graph as plain lists, by column, which JSON reads back fastest."""

from typing import Any

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.records import Concept, Problem, Scale, Statement


def packed(graph: DependencyGraph) -> dict[str, Any]:
    number = {iri: index for index, iri in enumerate(graph.concepts)}
    concepts = _columns(graph.concepts.values(), Concept._fields)
    concepts["parents"] = [[number[iri] for iri in parents] for parents in concepts["parents"]]
    statements = _columns(graph.statements, Statement._fields)
    for end in ("cause", "effect"):
        statements[end] = [number[iri] for iri in statements[end]]
    return {
        "concepts": concepts,
        "statements": statements,
        "strongest": graph.scale.strongest,
        "problems": graph.problems,
        "deprecated": graph.deprecated,
        "prefixes": graph.prefixes,
        "undeclared": graph.undeclared,
    }


def unpacked(data: dict[str, Any]) -> DependencyGraph:
    concepts, statements = data["concepts"], data["statements"]
    iris = concepts["iri"]
    iri_of = iris.__getitem__
    concepts["parents"] = [map(iri_of, parents) for parents in concepts["parents"]]
    for name in Concept._fields[2:-1]:
        concepts[name] = map(tuple, concepts[name])
    for end in ("cause", "effect"):
        statements[end] = map(iri_of, statements[end])
    for name in ("citations", "remarks"):
        statements[name] = map(tuple, statements[name])
    return DependencyGraph(
        concepts=dict(zip(iris, map(Concept._make, zip(*concepts.values(), strict=True)), strict=True)),
        statements=tuple(map(Statement._make, zip(*statements.values(), strict=True))),
        scale=Scale(data["strongest"]),
        problems=tuple(map(Problem._make, data["problems"])),
        deprecated=data["deprecated"],
        prefixes=data["prefixes"],
        undeclared=tuple(data["undeclared"]),
    )


def _columns(rows: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
