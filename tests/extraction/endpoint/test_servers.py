"""Virtuoso and Oxigraph give the hub that the file does, or a refusal."""

import gzip
import os
import re

import pytest

import ontobn
from ontobn.extraction.endpoint import tables
from ontobn.extraction.endpoint.access import EndpointError
from ontobn.extraction.endpoint.mirror import mirror
from ontobn.ontology.vocabulary import Rule
from tests.extraction.endpoint.test_endpoint import ALL_SHAPES, DEPENDS, EITHER, MEASURES, from_text, graph_of
from tests.extraction.test_triples import EVENTS, EVENTS_QUERY, VOCABULARY
from tests.hubs import NS, TURTLE, cited, reified, some
from tests.servers import Mock, oxigraph, upload
from tests.virtuoso import virtuoso

CAP = 60
RULES = [Rule("leadsTo", "cause", 2), Rule("inhibits", "cause", 3, "-")]
TRIPLES = (
    "".join(f":A{n} :leadsTo :B{n} ; rdfs:label 'Ä {n}' . " for n in range(CAP + 9))
    + reified(":A1 :leadsTo :B1", MEASURES)
    + reified(":A2 :leadsTo :B2", "ontobn:level 4 ; ontobn:heritable false", form="owl", name=":finding")
    + reified(":C :inhibits :D", "dcterms:source [ rdfs:label 'One (2001)' ]") * 2
    + reified(":C :inhibits 'text'", "a rdf:Statement")
    + reified(":C :inhibits :E", ":negated true")
    + ":D rdfs:label 'Dee' . :A3 rdfs:subClassOf :C . [] rdf:predicate :leadsTo ."
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with virtuoso(tmp_path_factory.mktemp("virtuoso"), cap=CAP) as server:
        yield server


@pytest.fixture
def serve(server):
    """Each test has the server's only graphs."""
    used = set()

    def serve(body, graph="urn:hub"):
        used.add(graph)
        server.upload((TURTLE + body).encode(), graph=graph)
        return server.url

    yield serve
    server.run(*(f"SPARQL CLEAR GRAPH <{graph}>" for graph in used))


def contents(hub):
    """An endpoint has no files whose names could be origins."""
    statements = {one._replace(origins=()) for one in hub.statements}
    return dict(hub.concepts), statements, hub.problems, dict(hub.deprecated), tuple(hub.undeclared)


def test_all_shapes_behind_the_cap_without_the_system_graphs(serve):
    assert graph_of(mirror(serve(ALL_SHAPES)).quads) == from_text(ALL_SHAPES)


def test_a_list_that_is_longer_than_the_cap(serve):
    members = " ".join(f":Y{n}" for n in range(2 * CAP))
    body = cited(":X", some(":dependsOn", f"[ owl:unionOf ({members}) ]"), "dcterms:source 'One'")
    found = graph_of(mirror(serve(body)).quads)
    assert (len(found[1]), found) == (2 * CAP, from_text(body))


def test_graphs_that_overlap(serve):
    shared = ":X a owl:Class ; rdfs:label 'Ex' ; :leadsTo :Q . "
    one, two = f"{shared} :W rdfs:subClassOf {DEPENDS} . ", f"{shared} :X rdfs:subClassOf {EITHER} . "
    serve(one, "urn:one"), serve(two, "urn:two")
    url = serve(":Other a owl:Class .")
    for graphs, body in ((["urn:one"], one), (["urn:one", "urn:two"], one + two)):
        assert graph_of(mirror(url, graphs=graphs, rules=RULES).quads, rules=RULES) == from_text(
            body, rules=RULES
        )
    with pytest.raises(
        EndpointError, match=r"urn:tow is empty or missing.*among: urn:hub, urn:one, urn:two$"
    ):
        mirror(url, graphs=["urn:tow"])


def test_the_system_graphs_alone_are_no_hub(server):
    with pytest.raises(EndpointError, match="default graph is empty"):
        mirror(server.url)


def test_plain_triples_from_virtuoso(serve):
    assert graph_of(mirror(serve(TRIPLES), rules=RULES).quads, rules=RULES) == from_text(TRIPLES, rules=RULES)


def test_plain_triples_from_a_standard_server():
    with Mock(TRIPLES, cap=5) as mock:
        found = graph_of(mirror(mock.url, rules=RULES).quads, rules=RULES)
    assert (len(found[1]), found) == (CAP + 10, from_text(TRIPLES, rules=RULES))


def test_a_query_and_a_vocabulary(serve, turtle, tmp_path):
    (tmp_path / "q.rq").write_text(EVENTS_QUERY)
    (tmp_path / "v.csv").write_text(VOCABULARY)
    options = {"query": tmp_path / "q.rq", "vocabulary": tmp_path / "v.csv"}
    body = f"{EVENTS} :B :inhibits :C ."
    expected = contents(ontobn.load(turtle(body), **options))
    with Mock(body) as mock:
        for url in (serve(body), mock.url):
            assert contents(ontobn.load(url, **options)) == expected


def test_the_compound_case(serve, data):
    path = data.parent / "cases" / "hubs" / "compound.ttl"
    expected, body = ontobn.load(path), path.read_text(encoding="utf-8")
    assert len(expected.statements) == 4
    with oxigraph() as address:
        upload(address, path.read_bytes())
        for url in (serve(body), f"{address}/query"):
            assert contents(ontobn.load(url)) == contents(expected)


IN_A_LIST = f":X owl:equivalentClass [ owl:intersectionOf (:K {DEPENDS}) ] ."
IN_A_FILLER = f":X rdfs:subClassOf {some(':dependsOn', '[ owl:unionOf (:Y :Z) ]')} ."


def test_a_query_that_virtuoso_gets_wrong_is_refused(serve, monkeypatch):
    select = tables.UNNAMED_PARTS.select.replace("rdf:rest,", "")
    monkeypatch.setattr(tables, "UNNAMED_PARTS", tables.UNNAMED_PARTS._replace(select=select))
    with pytest.raises(EndpointError, match="incomplete list"):
        mirror(serve(IN_A_LIST))


@pytest.mark.parametrize(
    ("body", "right", "wrong", "message"),
    [
        (IN_A_LIST, "|rdf:rest)+", ")+", f"counts 1 restrictions on {NS}dependsOn2, but sent 0"),
        (IN_A_FILLER, "|rdf:rest)+", ")+", "incomplete list"),
        (IN_A_FILLER, "|owl:someValuesFrom|", "|", "counts 1 compound fillers"),
        (IN_A_LIST, "isIRI(?top)", "false", "counts 1 intersections under"),
        (
            cited(":X", DEPENDS, "ontobn:lag 1"),
            "?axiom ?key ?value .",
            "FILTER (false)",
            "counts 2 restrictions",
        ),
        (":A :leadsTo :B .", "?left ?p ?right .", "FILTER (false)", "counts 1 triples of"),
        (reified(":A :leadsTo :B", "a :B"), "?axiom ?key ?value .", "FILTER (false)", "counts 1 reified"),
    ],
)
def test_a_server_that_loses_rows_and_miscounts_them_alike_is_refused(body, right, wrong, message):
    def spoil(handler):
        handler.query = handler.query.replace(right, wrong)

    with Mock(body, before=spoil) as mock, pytest.raises(EndpointError, match=re.escape(message)):
        mirror(mock.url, rules=RULES)


@pytest.mark.skipif(not os.environ.get("ONTOBN_TEST_SLOW"), reason="takes minutes; set ONTOBN_TEST_SLOW=1")
def test_the_whole_disease_ontology(data, tmp_path):
    folder = data / "disease-ontology"
    main = folder / "doid-2021-03-29.owl.gz"
    imports = [folder / "ext.owl", *sorted((folder / "imports").iterdir())]
    documents = [gzip.decompress(main.read_bytes()), *(path.read_bytes() for path in imports)]
    graphs = {f"urn:document:{n}": content for n, content in enumerate(documents)}
    expected = contents(ontobn.load(main))
    with virtuoso(tmp_path) as server, oxigraph() as address:
        for graph, content in graphs.items():
            server.upload(content, graph=graph, kind="application/rdf+xml")
            upload(address, content, graph=graph, kind="application/rdf+xml")
        for url in (server.url, f"{address}/query"):
            assert contents(ontobn.load(url, graphs=graphs)) == expected
