"""The axioms and reifications at an endpoint, as triples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontobn.extraction.endpoint import tables
from ontobn.extraction.endpoint.access import EndpointError
from ontobn.extraction.endpoint.paging import PagedQuery, Reader
from ontobn.extraction.patterns import REIFICATIONS
from ontobn.ontology.expressions import grouped
from ontobn.ontology.terms import OWL, RDFS

_ON_PROPERTY, _SOME = NamedNode(f"{OWL}onProperty"), NamedNode(f"{OWL}someValuesFrom")
_STATEMENT, _AXIOM = ([NamedNode(iri) for iri in form] for form in REIFICATIONS)


def read_axioms(reader: Reader) -> list[Quad]:
    """Those that hold blank nodes or have annotations."""
    if not reader.client.is_virtuoso:
        return [*_restrictions(reader), *_expressions(reader)]
    notes = tables.notes_on([f"{RDFS}subClassOf", f"{OWL}equivalentClass"])
    return read_triples(reader, tables.UNNAMED_PARTS, tables.OTHER_HOLDERS, *notes)


def read_reifications(reader: Reader, properties: Collection[str]) -> list[Quad]:
    if reader.client.is_virtuoso:
        return read_triples(reader, *tables.notes_on(properties))
    rows = _with_notes(reader, tables.reifications(properties))
    return [quad for triple, notes in rows for quad in _reified(_STATEMENT, triple, notes)]


def read_triples(reader: Reader, *wanted: PagedQuery) -> list[Quad]:
    """An end that is unbound stands for a blank node."""
    rows: list[Any] = [row for table in wanted for row in reader.rows(table)]
    return [
        Quad(BlankNode() if subject is None else subject, predicate, BlankNode() if value is None else value)
        for subject, predicate, value in rows
    ]


def _restrictions(reader: Reader) -> Iterator[Quad]:
    """The axioms `class subClassOf property some filler`, and their annotations, as triples again."""
    nodes: dict[tuple[Any, Any, int], BlankNode] = defaultdict(BlankNode)
    rows: list[Any] = reader.rows(tables.RESTRICTIONS)
    numbers = [max(1, int(row[-1].value)) for row in rows]
    reader.expect(sum(numbers))
    for (owner, relation, name, filler, _), number in zip(rows, numbers, strict=True):
        yield from (Quad(owner, relation, nodes[name, filler, copy]) for copy in range(number))
    for (owner, relation, name, filler), notes in _with_notes(reader, tables.ANNOTATED):
        yield from _reified(_AXIOM, (owner, relation, nodes[name, filler, 0]), notes)
    for (name, filler, _), node in nodes.items():
        yield Quad(node, _ON_PROPERTY, name)
        yield Quad(node, _SOME, filler)


def _with_notes(reader: Reader, table: PagedQuery) -> Iterator[tuple[list[Any], list[str]]]:
    rows: list[Any] = reader.rows(table)
    for *claim, _, size, notes in rows:
        if notes is None or size is None or str(len(notes.value) + 1) != size.value:
            raise EndpointError(
                reader.client.url, f"it cuts the citations of {claim[0]} short. Load a file instead."
            )
        # "-" stands for the triples that reify, so that an axiom with no notes has a row.
        yield claim, [note for note in notes.value.split() if note != "-"]


def _reified(form: Iterable[NamedNode], triple: Iterable[Any], notes: Iterable[str]) -> Iterator[Quad]:
    axiom = BlankNode()
    yield from (Quad(axiom, key, end) for key, end in zip(form, triple, strict=True) if end is not None)
    for note in notes:
        yield from _annotation(axiom, *map(unquote, note.split(":")))


def _annotation(axiom: BlankNode, key: str, kind: str, value: str) -> Iterator[Quad]:
    """The value of a blank node is its label."""
    if kind != "blank":
        yield Quad(axiom, NamedNode(key), NamedNode(value) if kind == "iri" else Literal(value))
        return
    yield Quad(axiom, NamedNode(key), source := BlankNode())
    if value:
        yield Quad(source, NamedNode(f"{RDFS}label"), Literal(value))


def _expressions(reader: Reader) -> Iterator[Quad]:
    rows: list[Any] = reader.rows(tables.EXPRESSIONS)
    marked = [(start.value == "yes", Quad(*triple)) for _, _, start, *triple in rows]
    parts: dict[Any, list[Quad]] = grouped((quad.subject, quad) for is_start, quad in marked if not is_start)
    pending = [quad for is_start, quad in marked if is_start]
    while pending:
        yield (quad := pending.pop())
        pending += parts.pop(quad.object, ())
