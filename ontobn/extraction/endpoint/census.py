"""Counting a hub's dependencies in a second way, both at the endpoint and in the copy.

A server that gets a query wrong gets its count wrong too, so paging cannot notice. These queries share no
pattern with those that copy the hub, and use nothing but joins.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from ontobn.extraction.endpoint.paging import PagedQuery
from ontobn.extraction.endpoint.tables import PROLOGUE, listed
from ontobn.extraction.patterns import REIFICATIONS
from ontobn.ontology.terms import OWL, RDF, curie

Counts = Counter[tuple[str, str]]
"""By what was counted, and for which property."""

_ON = "?node owl:onProperty ?property"
_HELD = "?link IN (rdfs:subClassOf, owl:equivalentClass, owl:annotatedTarget, rdf:first)"
_FILLED = "?node ?quantifier ?filler FILTER (?quantifier IN (owl:someValuesFrom, owl:onClass) && !isLiteral(?filler))"
_OPERATORS = (NamedNode(f"{OWL}unionOf"), NamedNode(f"{OWL}intersectionOf"))
_FIRST, _REST, _NIL = (NamedNode(RDF + name) for name in ("first", "rest", "nil"))


def census_queries(dependencies: Collection[str], plain: Collection[str]) -> Iterator[tuple[str, PagedQuery]]:
    """What each counts. The `plain` ones are the dependency properties whose triples are statements."""
    operators = [one.value for one in _OPERATORS]
    held = f"?holder ?link ?node FILTER ({_HELD})"
    counted = [
        ("restrictions on", dependencies, "?holder ?link ?node ?filler", f"{_ON} . {held} {_FILLED}"),
        (
            "compound fillers of",
            dependencies,
            "?node ?filler",
            f"{_ON} . {_FILLED} ?filler ?operator ?list FILTER (?operator IN ({listed(operators, ', ')}))",
        ),
        (
            "axioms with",
            operators,
            "?holder ?link ?node",
            f"?node ?property ?list . {held} FILTER (?link != rdf:first && isBlank(?node))",
        ),
        ("triples of", plain, "?s ?o", "?s ?property ?o FILTER (isIRI(?s) && isIRI(?o))"),
        (
            "reified triples of",
            plain,
            "?note",
            f"?note ?link ?property FILTER (?link IN ({listed((form[1] for form in REIFICATIONS), ', ')}))",
        ),
    ]
    for what, properties, distinct, pattern in counted:
        if properties:
            # Some servers give a triple once for each graph that holds it.
            select = f"""
                SELECT ?property (COUNT(*) AS ?number) {{ SELECT DISTINCT ?property {distinct} {{
                    {pattern} FILTER (?property IN ({listed(properties, ", ")}))
                }} }} GROUP BY ?property
            """
            yield (
                what,
                PagedQuery(f"the number of {what} each property", ("property", "number"), select, PROLOGUE),
            )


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
