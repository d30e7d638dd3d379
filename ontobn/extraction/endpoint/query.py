"""A user's CONSTRUCT query at an endpoint.

A graph that was cut short looks like a whole one. So the endpoint is asked for the query's solutions,
which can be counted and paged, and the template is filled in here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Quad
from rdflib.plugins.sparql import prepareQuery

from ontobn.errors import OntobnError
from ontobn.extraction.endpoint.access import EndpointError
from ontobn.extraction.endpoint.client import Client, Row, Term
from ontobn.extraction.endpoint.paging import PagedQuery, Reader, consistently
from ontobn.extraction.queries import with_prefixes

# Comments, IRIs, strings and names are matched whole, so that a brace or keyword in them is passed over.
_TOKEN = re.compile(
    r"""\#[^\r\n]* | <[^<>"{}|^`\\\s]*> | (\"{3}|'{3}|"|')(?:\\.|[^\\])*?\1 | (?:[\w:.?$-]|\\.)+ | [{}]""",
    re.VERBOSE | re.DOTALL,
)


def run_construct(url: str, query: str, *, graphs: Sequence[str] = (), timeout: float = 60) -> list[Quad]:
    """All the triples that `query` constructs, or an error. The standard prefixes need no declaration."""
    query = with_prefixes(query, {})
    prologue, body, is_short = _split(query)
    algebra = prepareQuery(query).algebra
    template = (algebra.p.p.triples if is_short else algebra.template) or []
    names = sorted({str(term) for triple in template for term in triple if isinstance(term, rdflib.Variable)})
    names = names or ["ontobn_unbound"]
    columns = " ".join(f"?{name}" for name in names)
    # DISTINCT goes outside, as it would change what the query's own LIMIT counts.
    select = f"SELECT DISTINCT {columns} {{ SELECT {columns} {body}\n}}"
    table = PagedQuery("the query's results", names, select, prologue, values=names)

    def read(reader: Reader) -> list[Row]:
        rows = reader.rows(table)
        if reader.may_repeat_blanks and any(type(cell) is BlankNode for row in rows for cell in row):
            raise EndpointError(
                url,
                "the results take several replies, and hold blank nodes that cannot be matched between "
                "them. In the template, write [] in place of each variable that stands for a blank node.",
            )
        return rows

    rows = consistently(Client(url, graphs=graphs, timeout=timeout), read)
    quads = (quad for row in rows for quad in _filled(template, dict(zip(names, row, strict=True))))
    return list(dict.fromkeys(quads))


def _split(query: str) -> tuple[str, str, bool]:
    """The text before CONSTRUCT, the text after its template, and whether the WHERE is its template.

    >>> _split('BASE <a:construct> CONSTRUCT { ?a ?b "}" } WHERE { ?a ?b 1 }')
    ('BASE <a:construct> ', ' WHERE { ?a ?b 1 }', False)
    """
    tokens = (token for token in _TOKEN.finditer(query) if not token[0].startswith("#"))
    keyword = next(token for token in tokens if token[0].upper() == "CONSTRUCT")
    is_short = next(tokens)[0] != "{"
    end = keyword if is_short else next(token for token in tokens if token[0] == "}")
    return query[: keyword.start()], query[end.end() :], is_short


def _filled(template: Sequence[Any], solution: Mapping[str, Term | None]) -> Iterator[Quad]:
    blanks: dict[str, BlankNode] = defaultdict(BlankNode)

    def term(node: Any) -> Term | None:
        if isinstance(node, rdflib.Variable):
            return solution[str(node)]
        if isinstance(node, rdflib.BNode):
            return blanks[node]
        if isinstance(node, rdflib.Literal):
            datatype = NamedNode(node.datatype) if node.datatype else None
            return Literal(str(node), language=node.language, datatype=datatype)
        return NamedNode(node)

    for triple in template:
        try:
            subject, predicate, value = map(term, triple)
        except ValueError as error:
            raise OntobnError(f"The query's template holds an IRI that is not valid: {error}.") from error
        # SPARQL leaves out the triples that a solution does not complete.
        if (
            isinstance(subject, NamedNode | BlankNode)
            and isinstance(predicate, NamedNode)
            and value is not None
        ):
            yield Quad(subject, predicate, value)
