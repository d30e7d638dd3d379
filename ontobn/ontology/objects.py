"""Ontologies that owlready2 or rdflib holds in memory. They are only read: nothing is changed, opened or fetched."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ontobn.errors import OntobnError
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.imports import Closure, Imports, UnresolvedImportError, plain_iri
from ontobn.ontology.terms import ONTOBN, OWL

if TYPE_CHECKING:
    import rdflib
    from typing_extensions import TypeIs

    from ontobn.ontology.syntax.triples import Triples


class Owlready2Ontology(Protocol):
    """An `owlready2.Ontology`, or a `World` for all its ontologies. That library has no type annotations."""

    @property
    def world(self) -> Any: ...

    def save(self, file: Any, format: str) -> None: ...


OntologyObject: TypeAlias = "Owlready2Ontology | rdflib.Graph"

_PREFIX = re.compile(r"(?:[A-Za-z](?:[\w.-]*\w)?)?", re.ASCII)
_NAMESPACE = re.compile(r"[a-z]+:[^\s<>\"{}|\\^`]*")


def is_ontology_object(source: object) -> TypeIs[OntologyObject]:
    """Whoever has one has imported its library, so this need not."""
    return _is_a(source, "rdflib", "Graph") or _is_a(source, "owlready2", "Ontology", "World")


def closure_of_object(source: OntologyObject, imports: Imports) -> Closure:
    """The object's triples as one document, with those imports that it holds."""
    document, missing = (_of_rdflib if _is_a(source, "rdflib", "Graph") else _of_owlready2)(source)
    skipped = tuple(sorted(missing))
    if skipped and imports != "skip":
        raise UnresolvedImportError(document.name, skipped, {}, in_memory=True)
    return Closure((document,), skipped)


def to_owlready2(triples: Triples) -> Any:
    """An ontology in a new `World`. The triples must name no import and no module, which owlready2 would load."""
    import owlready2

    lines = "".join(f"{subject} {predicate} {target} .\n" for subject, predicate, target in triples)
    # It takes the IRI that the triples give it. Asked for under a well-known one, it might be downloaded instead.
    ontology = owlready2.World().get_ontology("urn:ontobn:hub#")
    return ontology.load(fileobj=io.BytesIO(lines.encode()), format="ntriples")


def _is_a(source: object, library: str, *classes: str) -> bool:
    module = sys.modules.get(library)
    return any(isinstance(source, getattr(module, name, ())) for name in classes)


def _of_owlready2(source: Any) -> tuple[Document, set[str]]:
    is_world = _is_a(source, "owlready2", "World")
    known = dict((source if is_world else source.world).ontologies)
    ontologies = list(dict.fromkeys(known.values())) if is_world else [source]
    documents = [_owlready2_document(one) for one in ontologies]
    if not any(map(_has_content, ontologies, documents)):
        raise OntobnError("The owlready2 ontology is empty. Call its load() first.")
    missing = set()
    for importer, document in zip(ontologies, documents, strict=True):  # Both grow on the way.
        known |= {one.base_iri: one for one in importer.imported_ontologies}
        for iri in document.imports:
            held = next((known[name] for name in (iri, f"{iri}#", f"{iri}/") if name in known), None)
            found = (
                documents[ontologies.index(held)]
                if held in ontologies
                else held and _owlready2_document(held)
            )
            if not found or not _has_content(held, found):
                missing.add(iri)
            elif held not in ontologies:
                ontologies.append(held)
                documents.append(found)
    if len(documents) == 1:
        return documents[0], missing
    # One ontology may cite an axiom of another, by a blank node. Of two prefixes with one name, the last holds.
    return Document(documents[0].name, None, b"\n".join(one.stored for one in reversed(documents))), missing


def _owlready2_document(ontology: Any) -> Document:
    stream = io.BytesIO()
    ontology.save(stream, format="ntriples")
    triples = stream.getvalue().replace(b"\r", b"\\r")  # It leaves these unescaped.
    return _document(f"The owlready2 ontology {ontology.base_iri}", triples, {"": ontology.base_iri})


def _has_content(ontology: Any, document: Document) -> bool:
    """Merely naming an ontology makes one, which says only that it is one."""
    return bool(ontology.loaded) or len(document.triples) > 1


def _of_rdflib(source: Any) -> tuple[Document, set[str]]:
    import rdflib

    if (None, rdflib.URIRef(f"{ONTOBN}statedOn"), None) in source and not any(
        source.subjects(rdflib.OWL.onProperty)
    ):
        raise OntobnError(
            "This graph is from to_rdflib(), which gives plain triples for queries and no OWL axioms. "
            "For a hub that can be loaded again, take to_owlready2()."
        )
    graphs = _graphs_in(source)
    if not any(map(len, graphs)):
        raise OntobnError("The rdflib graph is empty. Call its parse() first.")
    try:
        triples = b"\n".join(graph.serialize(format="nt", encoding="utf-8") for graph in graphs)
    except Exception as error:  # rdflib raises plain exceptions, as for an IRI with a space.
        raise OntobnError(f"The rdflib graph is not valid RDF: {error}") from error
    # rdflib leaves an IRI such as #Age as it is where the base is a URN.
    ontologies = [
        str(one) for graph in graphs for one in graph.subjects(rdflib.RDF.type, rdflib.OWL.Ontology)
    ]
    if len(ontologies) == 1 and _NAMESPACE.fullmatch(ontologies[0]):
        triples = f"@base <{ontologies[0].partition('#')[0]}> .\n".encode() + triples
    document = _document(
        "The rdflib graph", triples, {name: str(iri) for name, iri in source.store.namespaces()}
    )
    held = {plain_iri(iri) for graph in graphs for iri in _ontologies_in(graph)}
    return document, {iri for iri in document.imports if plain_iri(iri) not in held}


def _graphs_in(source: rdflib.Graph) -> list[rdflib.Graph]:
    from rdflib.graph import ConjunctiveGraph, ReadOnlyGraphAggregate

    if isinstance(source, ReadOnlyGraphAggregate):
        return [graph for part in source.graphs for graph in _graphs_in(part)]
    return list(source.store.contexts()) if isinstance(source, ConjunctiveGraph) else [source]


def _ontologies_in(graph: rdflib.Graph) -> Iterable[str]:
    """Some tools type each import as an ontology, so that alone does not show that it was parsed into the graph."""
    from rdflib import OWL, RDF

    if len(graph):
        yield str(graph.identifier)
    ontologies = set(graph.subjects(RDF.type, OWL.Ontology))
    for ontology in ontologies:
        yield from map(str, graph.objects(ontology, OWL.versionIRI))
        if len(ontologies) == 1 or set(graph.predicates(ontology)) != {RDF.type}:
            yield str(ontology)


def _document(name: str, triples: bytes, prefixes: Mapping[str, str]) -> Document:
    """N-Triples beneath some prefixes are Turtle."""
    usable = {
        key: iri for key, iri in prefixes.items() if _PREFIX.fullmatch(key) and _NAMESPACE.fullmatch(iri)
    }
    head = "".join(f"@prefix {key}: <{iri}> .\n" for key, iri in (usable | {"owl": OWL}).items())
    return Document(name, None, head.encode() + triples)
