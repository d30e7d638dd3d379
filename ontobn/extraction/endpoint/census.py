"""Counting a hub's dependencies in a second way, both at the endpoint and in the copy.

A server that gets a query wrong gets its count wrong too, so paging cannot notice. These queries are apart
from those that copy the hub, and use nothing but short joins.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from ontobn.extraction.endpoint.paging import PagedQuery
from ontobn.extraction.endpoint.tables import PROLOGUE, listed
from ontobn.extraction.patterns import REIFICATIONS
from ontobn.ontology.terms import OWL, RDF, RDFS, curie

Counts = Counter[tuple[str, str]]
"""By what was counted, and for which property."""

_HOLDING = (f"{RDFS}subClassOf", f"{OWL}equivalentClass", f"{OWL}annotatedTarget")
_QUANTIFIERS = ("owl:someValuesFrom", "owl:onClass")
_OPERATORS = (NamedNode(f"{OWL}unionOf"), NamedNode(f"{OWL}intersectionOf"))
_FIRST, _REST, _NIL = (NamedNode(RDF + name) for name in ("first", "rest", "nil"))


def census_queries(dependencies: Collection[str], plain: Collection[str]) -> Iterator[tuple[str, PagedQuery]]:
    """What each counts. The `plain` ones are the dependency properties whose triples are statements."""
    restrictions = [f"?node owl:onProperty ?property ; {one} ?filler ." for one in _QUANTIFIERS]
    held = [
        f'?holder <{link}> ?node . {one} FILTER (!isLiteral(?filler)) BIND ("{link}" AS ?link)'
        for one in restrictions
        for link in (*_HOLDING, _FIRST.value)
    ]
    filled = [f"{one} ?filler {operator} ?list" for one in restrictions for operator in _OPERATORS]
    compound = "?node {} ?list . ?holder ?property ?node FILTER isBlank(?node)".format
    counted: list[tuple[str, Collection[str], str, list[str]]] = [
        ("restrictions on", dependencies, "?holder ?link ?node ?filler", held),
        ("compound fillers of", dependencies, "?node ?filler", filled),
        ("unions under", _HOLDING, "?holder ?node", [compound("owl:unionOf")]),
        ("intersections under", _HOLDING, "?holder ?node", [compound("owl:intersectionOf")]),
        ("triples of", plain, "?s ?o", ["?s ?property ?o FILTER (isIRI(?s) && isIRI(?o))"]),
        ("reified triples of", plain, "?note", [f"?note <{link}> ?property" for _, link, _ in REIFICATIONS]),
    ]
    for what, properties, distinct, patterns in counted:
        if properties:
            # Some servers give a triple once for each graph that holds it.
            select = f"""
                SELECT ?property (COUNT(*) AS ?number) {{ SELECT DISTINCT ?property {distinct} {{
                    {{ {" } UNION { ".join(patterns)} }} FILTER (?property IN ({listed(properties, ", ")}))
                }} }} GROUP BY ?property
            """
            subject = f"the number of {what} each property"
            yield what, PagedQuery(subject, ("property", "number"), select, PROLOGUE)


def counts_in(what: str, rows: Iterable[Any]) -> Counts:
    return Counter({(what, row[0].value): int(row[1].value) for row in rows})


def differences(
    quads: Sequence[Quad], queries: Iterable[tuple[str, PagedQuery]], there: Counts, *, paged: bool
) -> Iterator[str]:
    """In words, where the copy differs from the counts at the endpoint.

    An expression that several classes share comes once with each page, so a `paged` copy may have more.
    """
    copy = pyoxigraph.Store()
    copy.extend(quad for quad in quads if type(quad.object) is not pyoxigraph.Literal)
    here: Counts = Counter()
    for what, query in queries:
        here += counts_in(what, copy.query(query.prologue + query.select))  # type: ignore[arg-type]
    for key in sorted(here.keys() | there.keys()):
        if here[key] < there[key] or (here[key] > there[key] and not paged):
            yield f"it counts {there[key]:,} {key[0]} {curie(key[1])}, but sent {here[key]:,}"
    if broken := _broken_lists(quads):
        yield f"{broken:,} of its unions and intersections came with an incomplete list"


def _broken_lists(quads: Sequence[Quad]) -> int:
    """No join reaches the end of a list, but a whole one ends in rdf:nil."""
    filled = {quad.subject for quad in quads if quad.predicate == _FIRST}
    rest: dict[Any, Any] = {
        quad.subject: quad.object for quad in quads if quad.predicate == _REST and quad.subject in filled
    }

    def is_whole(cell: Any) -> bool:
        seen = set()
        while cell in rest and cell not in seen:
            seen.add(cell)
            cell = rest[cell]
        return bool(cell == _NIL)

    return sum(not is_whole(head) for head in {quad.object for quad in quads if quad.predicate in _OPERATORS})
