"""Which identifiers a terminology defines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ontobn.extraction.files import KeptImport, graph_of
from ontobn.extraction.graph import DependencyGraph, layered_graph
from ontobn.ontology.cross_references import Identifier, identifier_of_iri
from ontobn.ontology.editing.authoring import DEFAULT_BASE
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.terminology.layers import LayeredConcepts


class DefinedTerms(NamedTuple):
    """A terminology's `graph`. The IRI of a code of its `source` is that code after the `stem`."""

    source: str
    stem: str
    graph: DependencyGraph


def defined_terms(graph: DependencyGraph) -> Iterator[DefinedTerms]:
    """Those of the source that most of its classes have. Of any other it has only borrowed a few terms."""
    undeclared = () if graph.terminologies else set(graph.undeclared)
    iris: Iterable[str] = (
        (iri for one in graph.terminologies for iri in one.sample())
        if graph.terminologies
        else (iri for iri in (*graph.concepts, *graph.deprecated) if iri not in undeclared)
    )
    keys = ((identifier_of_iri(iri), iri) for iri in iris)
    for (source, stem), _ in Counter(
        (key.source, iri.removesuffix(key.code)) for key, iri in keys
    ).most_common(1):
        yield DefinedTerms(source, stem, graph)


def terms_of_documents(documents: Iterable[Document]) -> Iterator[DefinedTerms]:
    """Each is read alone, or a class that only a hub declares would pass for one of its terms."""
    for document in documents:
        yield from defined_terms(graph_of([document]))


def terms_of_imports(hub: DependencyGraph, unindexed: Sequence[KeptImport]) -> Iterator[DefinedTerms]:
    """An import that is a part of the hub, by its statements or its namespace, defines nothing."""
    indexed = (
        layered_graph(LayeredConcepts({}, [one], ()), statements=())
        for one in hub.terminologies
        if one.is_imported
    )
    graphs = *indexed, *(one.graph for one in unindexed)
    for terms in (terms for graph in graphs for terms in defined_terms(graph)):
        is_part = terms.graph.statements or terms.stem in (DEFAULT_BASE, hub.prefixes.get(""))
        if Identifier(terms.source, "").is_curie or not is_part:
            yield terms
