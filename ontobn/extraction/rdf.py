"""The dependency graph as RDF."""

from rdflib import DCTERMS, OWL, RDF, RDFS, XSD, BNode, Graph, Literal, Namespace, URIRef

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.terms import ONTOBN

_OURS = Namespace(ONTOBN)


def to_rdflib(graph: DependencyGraph) -> Graph:
    """One triple `effect ontobn:dependsOnN cause` for each link, as in the dissertation's section 5.1.

    Each statement is also an `rdf:Statement` with its level and all its annotations. The hierarchy
    and labels come along; nothing is inherited or deduced.
    """
    rdf = Graph()
    rdf.bind("ontobn", _OURS)
    rdf.add((_OURS["hub"], _OURS["strongestLevel"], Literal(graph.scale.strongest)))
    for concept in graph.concepts.values():
        term = URIRef(concept.iri)
        rdf.add((term, RDF.type, OWL.Class))
        rdf.add((term, RDFS.label, Literal(concept.label)))
        for parent in concept.parents:
            rdf.add((term, RDFS.subClassOf, URIRef(parent)))
    for number, statement in enumerate(graph.statements):
        link = URIRef(statement.effect), _OURS[f"dependsOn{statement.level}"], URIRef(statement.cause)
        rdf.add(link)
        facts = [
            (RDF.type, RDF.Statement),
            *zip((RDF.subject, RDF.predicate, RDF.object), link, strict=True),
            (_OURS["level"], Literal(statement.level)),
            (_OURS["lag"], Literal(statement.lag)),
            (_OURS["statedOn"], URIRef(getattr(statement, statement.stated_on))),
            (_OURS["heritable"], Literal(statement.heritable)),
            *((DCTERMS.source, Literal(citation)) for citation in statement.citations),
            *((_OURS["remark"], Literal(remark)) for remark in statement.remarks),
            *((_OURS["origin"], Literal(origin)) for origin in statement.origins),
        ]
        for name in ("sign", "probability", "count"):
            if (value := getattr(statement, name)) is not None:
                facts.append((_OURS[name], Literal(value)))
        if statement.year:
            facts.append((DCTERMS.date, Literal(str(statement.year), datatype=XSD.gYear)))
        for key, value in facts:
            rdf.add((BNode(f"statement{number}"), key, value))
    return rdf
