"""A user's own CONSTRUCT query, for dependencies in shapes that are not built in."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, Quad, RdfFormat, parse
from rdflib import Variable
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import expandUnicodeEscapes, parseQuery

from ontobn.errors import OntobnError
from ontobn.extraction.patterns import REIFICATIONS
from ontobn.extraction.triples import Triple, described_triples, reified_properties, text_of
from ontobn.ontology.concepts import Description, Labels, key_of, read_descriptions
from ontobn.ontology.expressions import Expressions
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OWL, PREFIXES, RDF, RDFS, local_name
from ontobn.ontology.vocabulary import is_dependency_name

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
        parsed = parseQuery(whole)
        unbound = _unbound(parsed[1])
        algebra = translateQuery(parsed).algebra
    except Exception as error:  # rdflib raises plain exceptions, as for an unknown prefix.
        place = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise OntobnError(
            f"The query is not valid SPARQL{place}: {str(error).partition('(at char')[0]}"
        ) from error
    if algebra.name != "ConstructQuery":
        raise OntobnError("The query must be a CONSTRUCT query.")
    if unbound:
        raise OntobnError(
            f"The query constructs {' and '.join(unbound)}, which its WHERE never mentions. "
            "Every triple with such a variable would be lost, so check its spelling, or bind it inside the WHERE."
        )
    return whole


def _unbound(query: Mapping[str, Any]) -> list[str]:
    """The variables that only the template of a parsed query has. rdflib drops those of a VALUES after the WHERE."""

    def variables(parts: list[Any]) -> set[str]:
        found: set[str] = set()
        traverse(parts, visitPre=lambda node: found.add(node.n3()) if isinstance(node, Variable) else None)
        return found

    template = [part for key, part in query.items() if key == "template"]
    rest = [part for key, part in query.items() if key not in ("template", "valuesClause")]
    return sorted(variables(template) - variables(rest))


def run_locally(store: Store, query: str) -> list[Quad]:
    try:
        graph = store.world.as_rdflib_graph().query(query).graph
        return list(parse(graph.serialize(format="nt"), RdfFormat.N_TRIPLES, lenient=True))
    except Exception as error:
        raise OntobnError(f"The query failed: {error}") from error


class Constructed(NamedTuple):
    """What a query gives: dependencies, and what it says of concepts."""

    triples: list[Triple]
    descriptions: dict[Resource, Description]

    @property
    def iris(self) -> set[str]:
        ends = (end for one in self.triples for end in one[:3])
        return {iri for iri in (*ends, *self.descriptions) if isinstance(iri, str)}


def read_constructed(quads: Sequence[Quad]) -> Constructed:
    """Any triple that describes neither a concept nor a reified triple must be a dependency."""
    reifying = {predicate for _, predicate, _ in REIFICATIONS}
    notes = {
        quad.subject for quad in quads if quad.predicate.value in reifying and type(quad.object) is NamedNode
    }
    # On a reification, any other predicate is a note.
    properties = {
        quad.predicate.value
        for quad in quads
        if not _describes(quad) and (quad.subject not in notes or _is_dependency(quad.predicate.value))
    }
    with Store([quads]) as store:
        descriptions = read_descriptions(store, Expressions(store.links))
        properties |= {iri for _, iri in reified_properties(store)}
        triples = described_triples(store, properties, Labels(descriptions.get))
    if faulty := [" ".join(map(text_of, one[:3])) for one in triples if not one.claim()]:
        raise OntobnError(
            f"The query constructs '{min(faulty)}', but a dependency must link two IRIs. "
            "Besides those, it may construct labels, synonyms, definitions, cross-references and parents."
        )
    return Constructed(triples, {iri: said for iri, said in descriptions.items() if isinstance(iri, str)})


@cache
def _is_dependency(iri: str) -> bool:
    return is_dependency_name(local_name(iri))


def _describes(quad: Quad) -> bool:
    iri = quad.predicate.value
    if iri == f"{RDFS}subClassOf":
        return type(quad.object) is NamedNode
    return iri in (f"{RDF}type", f"{OWL}deprecated") or key_of(iri) not in (None, iri)
