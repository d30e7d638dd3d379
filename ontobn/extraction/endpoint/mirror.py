"""Copying from an endpoint the triples that the dependency graph is made of, and no instance data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from ontobn.extraction.endpoint import tables
from ontobn.extraction.endpoint.access import EndpointError
from ontobn.extraction.endpoint.axioms import read_axioms, read_reifications, read_triples
from ontobn.extraction.endpoint.census import Counts, census_queries, counts_in, differences
from ontobn.extraction.endpoint.client import Client
from ontobn.extraction.endpoint.paging import Reader, consistently
from ontobn.extraction.endpoint.virtuoso import SYSTEM_GRAPHS
from ontobn.extraction.properties import read_meanings, read_scale
from ontobn.messages import Message, Setting
from ontobn.ontology.concepts import DEFINITIONS, LABELS, SYNONYMS, XREFS, key_of, read_labels
from ontobn.ontology.store import Store
from ontobn.ontology.terms import OBO_IN_OWL, ONTOBN, OWL, RDF, RDFS
from ontobn.ontology.vocabulary import Meaning, Rule, plain_properties
from ontobn.runtime import collector_paused

BATCH = 1000
"""The most IRIs that one query lists."""

_TYPE = NamedNode(f"{RDF}type")
_PROPERTY_LINKS = {f"{RDFS}subPropertyOf", f"{OWL}equivalentProperty", f"{OWL}inverseOf"}


class Mirror(NamedTuple):
    """A hub's triples, and the IRIs that it imports but that name no ontology in the chosen graphs."""

    quads: list[Quad]
    missing_imports: tuple[str, ...]


@collector_paused()
def mirror(
    url: str,
    *,
    graphs: Sequence[str] = (),
    timeout: float = 60,
    rules: Sequence[Rule] = (),
    also: Iterable[str] = (),
) -> Mirror:
    """All that `construct` reads of the hub at `url`, or an error; never a part of it.

    `timeout` bounds each request, in seconds. `rules` tell which further properties are dependencies,
    so that their plain triples come too. `also` names further IRIs whose labels are wanted.
    """
    client = Client(url, graphs=graphs, timeout=timeout)
    for chosen in [[graph] for graph in graphs] or [[]]:
        _require_triples(client, chosen)
    quads, faults = consistently(client, partial(_checked_copy, rules=rules, also=set(also)))
    if faults:
        reason = "; ".join(faults[:3])
        raise EndpointError(url, f"{reason}. Statements could be lost. Load the hub from a file instead.")
    present = _instances(quads, f"{OWL}Ontology") | _objects(quads, f"{OWL}versionIRI")
    return Mirror(quads, tuple(sorted(_objects(quads, f"{OWL}imports") - present)))


def _require_triples(client: Client, graphs: Sequence[str]) -> None:
    """A misspelt graph reads as an empty one, which would lose its statements unnoticed."""
    if client.within(graphs).select("SELECT ?p { ?s ?p ?o } LIMIT 1", ["p"]):
        return
    rows = client.within(()).select(f"{tables.GRAPHS.select} LIMIT {21 + len(SYSTEM_GRAPHS)}", ["g"])
    names = sorted({name.value for (name,) in rows if name is not None} - set(SYSTEM_GRAPHS))
    choice = Message(
        "Choose with ",
        Setting("graphs"),
        f" among: {', '.join(names[:20])}{' and more' if names[20:] else ''}",
    )
    which = f"the graph {graphs[0]} is empty or missing" if graphs else "its default graph is empty"
    raise EndpointError(client.url, Message(f"{which}. ", choice if names else "It shows no named graphs."))


def _checked_copy(reader: Reader, *, rules: Sequence[Rule], also: set[str]) -> tuple[list[Quad], list[str]]:
    """The triples, and the ways in which they differ from what the endpoint counts."""
    quads, meanings = _copy(reader, rules=rules, also=also)
    queries = list(census_queries(meanings, plain_properties(meanings)))
    there: Counts = Counter()
    for what, query in queries:
        there += counts_in(what, reader.rows(query))
    return quads, list(differences(quads, queries, there, paged=reader.may_repeat_blanks))


def _copy(
    reader: Reader, *, rules: Sequence[Rule], also: set[str]
) -> tuple[list[Quad], dict[str, set[Meaning]]]:
    """The triples, and the meanings of the dependency properties."""
    # The endpoint lists them, since a faulty copy might lack all uses of one, and the census would pass it over.
    listings = [tables.PREDICATES, tables.RESTRICTED, *([tables.REIFIED_PREDICATES] if rules else [])]
    predicates = {name.value for table in listings for (name,) in reader.rows(table) if name is not None}
    quads = [*read_triples(reader, tables.STRUCTURE, tables.DECLARATIONS), *read_axioms(reader)]
    custom = filter(key_of, _instances(quads, f"{OWL}AnnotationProperty") & predicates)
    describing = {*LABELS, *SYNONYMS, *XREFS, *DEFINITIONS, f"{OBO_IN_OWL}id", *custom}
    described: set[str] = set()

    def describe(iris: set[str]) -> None:
        fresh = sorted(iris - described)
        described.update(fresh)
        for start in range(0, len(fresh), BATCH):
            quads.extend(read_triples(reader, tables.descriptions(describing, fresh[start : start + BATCH])))

    describe(predicates | also | _mentioned(quads))
    meanings = _dependencies(quads, predicates, rules)
    own = {iri for iri in predicates if iri.startswith(ONTOBN)}
    assertions = read_triples(reader, tables.assertions({f"{OWL}imports", *own, *meanings}))
    if plain := plain_properties(meanings):
        assertions += read_reifications(reader, plain)
    describe(_mentioned(assertions))
    return quads + assertions, meanings


def _dependencies(
    quads: Sequence[Quad], predicates: set[str], rules: Sequence[Rule]
) -> dict[str, set[Meaning]]:
    """Those of the predicates that state a dependency, by the same logic as for a file."""
    links = [quad for quad in quads if quad.predicate.value in _PROPERTY_LINKS]
    named = predicates | _mentioned(links)
    labels = [quad for quad in quads if quad.predicate.value in LABELS and quad.subject.value in named]  # type: ignore[union-attr]
    with Store([links + labels]) as store:
        meanings, _ = read_meanings(
            store, read_scale(store), read_labels(store), rules=rules, also=predicates
        )
    return {iri: meanings[iri] for iri in predicates if iri in meanings}


def _mentioned(quads: Iterable[Quad]) -> set[str]:
    return {end.value for quad in quads for end in (quad.subject, quad.object) if type(end) is NamedNode}


def _instances(quads: Iterable[Quad], kind: str) -> set[str]:
    node = NamedNode(kind)
    found = (quad.subject for quad in quads if quad.predicate == _TYPE and quad.object == node)
    return {subject.value for subject in found if isinstance(subject, NamedNode)}


def _objects(quads: Iterable[Quad], predicate: str) -> set[str]:
    node = NamedNode(predicate)
    found = (quad.object for quad in quads if quad.predicate == node)
    return {end.value for end in found if isinstance(end, NamedNode | Literal)}
