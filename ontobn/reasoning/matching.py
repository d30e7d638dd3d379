"""Matching a network's nodes to a hub's concepts."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ontobn.errors import OntobnError
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept
from ontobn.reasoning.structure import Node


class NodeMatch(NamedTuple):
    """A node with its concept and the kind of name that found it, or else with suggestions."""

    node: str
    label: str
    concept: Concept | None = None
    by: str = ""
    suggestions: tuple[Concept, ...] = ()


def match_nodes(nodes: Sequence[Node], hub: DependencyGraph, mapping: Mapping[str, str]) -> list[NodeMatch]:
    """What the `mapping` says of a node holds, and an empty concept there means none."""
    given = _given(nodes, hub, mapping)

    def matched(node: Node) -> NodeMatch:
        match = NodeMatch(node.id, node.label)
        if node.id in given:
            return match._replace(concept=given[node.id], by="mapping")
        if node.iri and node.iri in hub.concepts:
            return match._replace(concept=hub.concepts[node.iri], by="IRI")
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|[-.]", " ", node.id)
        doubtful: list[Concept] = []
        for name in filter(None, (node.iri, node.label, node.id, spaced)):
            found = hub.names.candidates(name)
            if len(found) == 1:
                return match._replace(concept=found[0], by=_kind_of_name(name, found[0]))
            doubtful += found
        near = [one for name in dict.fromkeys((node.label, spaced)) for one in hub.names.suggestions(name, 4)]
        return match._replace(suggestions=tuple(dict.fromkeys(doubtful or near))[:5])

    return [matched(node) for node in nodes]


def _given(
    nodes: Sequence[Node], hub: DependencyGraph, mapping: Mapping[str, str]
) -> dict[str, Concept | None]:
    ids = {folded(one.label): one.id for one in nodes} | {folded(one.id): one.id for one in nodes}
    ids |= {one.id: one.id for one in nodes}
    meant = {name: ids.get(name) or ids.get(folded(name)) for name in mapping}
    if strangers := [name for name, node in meant.items() if node is None]:
        raise OntobnError(
            f"The mapping names {', '.join(map(repr, strangers))}, but the network has no such node."
        )
    concepts = iter(hub.names.resolve(filter(None, mapping.values())))
    return {str(meant[name]): next(concepts) if concept else None for name, concept in mapping.items()}


def _kind_of_name(name: str, concept: Concept) -> str:
    kinds = {"label": (concept.label, *concept.other_labels), "synonym": concept.synonyms}
    return next((kind for kind, names in kinds.items() if folded(name) in map(folded, names)), "identifier")
