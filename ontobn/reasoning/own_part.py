"""A hub's own part: all but the bulk of the terminologies that it imports.

It has the concepts that the hub's own documents describe, those in its statements and those that inherit one, with
their namesakes and ancestors. No link touches or passes any other concept, so the part gives all the arcs of the whole.
"""

from collections.abc import Iterable
from dataclasses import replace

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.rejections import rejections_in
from ontobn.ontology.terminology.layers import LayeredConcepts
from ontobn.reasoning.pruning.flow import Flow
from ontobn.reasoning.recipe import Recipe


def imported_layers(graph: DependencyGraph) -> LayeredConcepts | None:
    """Its concepts, if it has terminologies and is none itself."""
    concepts = graph.concepts
    if isinstance(concepts, LayeredConcepts) and all(one.is_imported for one in concepts.terminologies):
        return concepts
    return None


def flow_covering(flow: Flow, *recipes: Recipe) -> Flow:
    """As `Flow.covering`, but "all" means the hub's own part, unless unconnected concepts are wanted too."""
    layers = imported_layers(flow.graph)
    if layers is None or not any(one.all for one in recipes) or any(one.keep_unconnected for one in recipes):
        return flow.covering(*recipes)
    # A node's identifier depends on whether another selected concept has its label.
    labels = {layers[iri].label for iri in (*layers.own_iris, *flow.number)}
    part = Recipe(select=tuple(iri for label in labels for iri in layers.labelled(label)))
    return flow.covering(part, *(replace(one, all=False) for one in recipes))


def own_part(graph: DependencyGraph, also: Iterable[str] = ()) -> DependencyGraph:
    """It has the concepts named `also`, and the causes that the hub has rejected, with their ancestors."""
    if (layers := imported_layers(graph)) is None:
        return graph
    texts = (text for said in layers.own.values() for text in said.get("rejectedCause", ()))
    also = [*also, *filter(layers.__contains__, {one.cause for one in rejections_in(texts, "")})]
    flow = flow_covering(Flow(graph), Recipe(all=True), Recipe(select=tuple(also)))
    concepts = {one.iri: one for one in flow.concepts}
    return replace(
        graph, concepts=concepts, undeclared=tuple(filter(graph.undeclared.__contains__, concepts))
    )
