"""A user's own CONSTRUCT query, for dependencies in shapes that are not built in."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rdflib import RDF, BNode, Graph, Literal, URIRef
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.parser import expandUnicodeEscapes

from ontobn.errors import OntobnError
from ontobn.extraction.annotations import Annotation, Notes, read_notes
from ontobn.extraction.statements import Claim
from ontobn.ontology.store import Store
from ontobn.ontology.terms import PREFIXES

_NOT_KEYWORDS = re.compile(
    r"""<[^<>\s]*>|\"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*"""
)  # IRIs, strings, comments


def with_prefixes(query: str, prefixes: Mapping[str, str]) -> str:
    """The query, checked, behind the standard prefixes and the hub's own."""
    if re.search(r"(?i)(?<![\w?$:-])(FROM|SERVICE)\b", _NOT_KEYWORDS.sub(" ", expandUnicodeEscapes(query))):
        raise OntobnError("The query may not use FROM or SERVICE: it reads only the hub.")
    names = {**prefixes, **PREFIXES}
    whole = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in names.items()) + query
    try:
        algebra = prepareQuery(whole).algebra
    except Exception as error:  # rdflib raises plain exceptions, as for an unknown prefix.
        place = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise OntobnError(
            f"The query is not valid SPARQL{place}: {str(error).partition('(at char')[0]}"
        ) from error
    if algebra.name != "ConstructQuery":
        raise OntobnError("The query must be a CONSTRUCT query.")
    return whole


def run_locally(store: Store, query: str) -> Graph:
    try:
        return store.world.as_rdflib_graph().query(query).graph  # type: ignore[no-any-return]
    except Exception as error:
        raise OntobnError(f"The query failed: {error}") from error


def claims_of(graph: Graph) -> list[tuple[Claim, Notes]]:
    """Each constructed triple as `subject property some object`, with the notes of any `rdf:Statement` on it."""
    described = set(graph.subjects(RDF.predicate))
    noted: list[tuple[tuple[Any, Any, Any], Notes]] = [
        (
            (graph.value(note, RDF.subject), graph.value(note, RDF.predicate), graph.value(note, RDF.object)),
            read_notes(_annotations(graph.predicate_objects(note))),
        )
        for note in described
    ]
    cited = {triple for triple, _ in noted}
    noted += [(triple, Notes()) for triple in graph if triple[0] not in described and triple not in cited]
    if faulty := [triple for triple, _ in noted if not all(isinstance(term, URIRef) for term in triple)]:
        shown = min(
            " ".join("[]" if isinstance(term, BNode) else str(term) for term in triple) for triple in faulty
        )
        raise OntobnError(f"The query constructs '{shown}', but a dependency must link two IRIs.")
    return [((str(owner), str(name), str(filler), True), notes) for (owner, name, filler), notes in noted]


def _annotations(pairs: Iterable[tuple[Any, Any]]) -> list[Annotation]:
    return [Annotation(str(key), str(value), isinstance(value, Literal)) for key, value in pairs]
