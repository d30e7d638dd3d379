"""A dependency graph as plain lists, by column, which JSON reads back fastest."""

from collections.abc import Sequence
from typing import Any

from ontobn.extraction.cache import BINARY
from ontobn.extraction.graph import DependencyGraph, layered_graph
from ontobn.extraction.statement_table import StoredTable
from ontobn.ontology.records import Concept, Problem, Scale
from ontobn.ontology.terminology.index import Terminology
from ontobn.ontology.terminology.layers import LayeredConcepts

MANY = 20_000
"""From so many statements on, they stay in their columns."""


def packed(graph: DependencyGraph) -> dict[str, Any]:
    """Of a graph with terminologies, only what its other documents say is packed."""
    statements, binary = graph.table.stored()
    rest = {
        "statements": statements,
        BINARY: binary,
        "strongest": graph.scale.strongest,
        "problems": graph.problems,
        "prefixes": graph.prefixes,
    }
    if isinstance(layers := graph.concepts, LayeredConcepts):
        digests = [one.digest for one in layers.terminologies]
        return rest | {
            "own": layers.own,
            "terminologies": digests,
            "properties": layers.annotation_properties,
        }
    number = {iri: index for index, iri in enumerate(graph.concepts)}
    concepts = _columns(graph.concepts.values(), Concept._fields)
    concepts["parents"] = [[number[iri] for iri in parents] for parents in concepts["parents"]]
    rest["replacements"] = graph.replacements
    return rest | {"concepts": concepts, "deprecated": graph.deprecated, "undeclared": graph.undeclared}


def unpacked(data: dict[str, Any], terminologies: Sequence[Terminology] = ()) -> DependencyGraph:
    """The `terminologies` are those whose digests the data has under that key."""
    table = StoredTable(data["statements"], data[BINARY])
    if not terminologies:
        concepts = data["concepts"]
        iris = concepts["iri"]
        iri_of = iris.__getitem__
        concepts["parents"] = [map(iri_of, parents) for parents in concepts["parents"]]
        for name in set(Concept._fields[2:]) - {"node_id", "constant"}:
            concepts[name] = map(tuple, concepts[name])
    rest: dict[str, Any] = {
        "statements": table if len(table) >= MANY else tuple(table),
        "scale": Scale(data["strongest"]),
        "problems": tuple(map(Problem._make, data["problems"])),
        "prefixes": data["prefixes"],
    }
    if terminologies:
        return layered_graph(LayeredConcepts(data["own"], terminologies, data["properties"]), **rest)
    return DependencyGraph(
        concepts=dict(zip(iris, map(Concept._make, zip(*concepts.values(), strict=True)), strict=True)),
        deprecated=data["deprecated"],
        replacements=data["replacements"],
        undeclared=tuple(data["undeclared"]),
        **rest,
    )


def _columns(rows: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
