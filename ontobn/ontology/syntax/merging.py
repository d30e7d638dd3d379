"""An ontology and its imports as one document, which opens by itself."""

from collections.abc import Sequence

from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.triples import (
    ANNOTATION_PROPERTY,
    IMPORTS,
    ONTOLOGY,
    TYPE,
    Triples,
    is_blank,
    node,
)
from ontobn.ontology.terms import DCTERMS, OWL

_SOURCE = node(f"{DCTERMS}source")
_VERSION = node(f"{OWL}versionIRI")


def merged(documents: Sequence[Document]) -> Triples:
    """All their triples under the first one's header, which credits the others as its sources."""
    triples = Triples.of(documents[0].triples)
    headers = triples.having(TYPE, ONTOLOGY)
    own = next((one for one in headers if one[1:-1] in documents[0].names), None) or min(
        headers, default=None
    )
    for document in documents[1:]:
        triples.merge(document.triples)
    header = own or triples.blank((TYPE, ONTOLOGY))
    others = [other for other in triples.having(TYPE, ONTOLOGY) if other != header]
    credited = [name for other in others for name in triples.objects(other, _VERSION) or [other]]
    triples.drop(
        [other for other in others if is_blank(other)],
        [(header, IMPORTS, iri) for iri in triples.objects(header, IMPORTS)]
        + [
            (one, p, o)
            for one in others
            for p, o in triples.pairs(one)
            if p in (IMPORTS, _VERSION) or o == ONTOLOGY
        ],
    )
    if sources := [(_SOURCE, name) for name in credited if not is_blank(name)]:
        triples.add(header, *sources)
        triples.declare(_SOURCE, ANNOTATION_PROPERTY)
    return triples
