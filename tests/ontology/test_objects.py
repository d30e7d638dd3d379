"""An owlready2 ontology or an rdflib graph is the hub that its file is."""

import gzip
import io
import socket

import owlready2
import pytest
import rdflib

import ontobn
from ontobn import Concept, Hub, Statement
from ontobn.extraction.files import closure_of

OWL = rdflib.OWL
TOP, MORE = "http://example.org/top", "http://example.org/more"


@pytest.fixture(autouse=True)
def no_connections(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a connection was tried"))


def meaning(hub):
    return hub.concepts, [one.content for one in hub.statements], hub.scale


def triples_in(source):
    if isinstance(source, rdflib.Graph):
        return set(source), list(source.store.namespaces())
    source.world.save(stream := io.BytesIO(), format="ntriples")
    return stream.getvalue(), list(source.world.ontologies)


def in_owlready2(content):
    return owlready2.World().get_ontology("urn:test#").load(fileobj=io.BytesIO(content))


def without_imports(path):
    """owlready2 would download them."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return b"\n".join(line for line in content.split(b"\n") if b"<owl:imports" not in line)


@pytest.fixture(params=["rdflib", "owlready2"])
def radonc(request):
    graph = rdflib.Graph().parse(data=ontobn.working_copy("example:radonc").data, format="turtle")
    return (
        graph if request.param == "rdflib" else in_owlready2(graph.serialize(format="nt", encoding="utf-8"))
    )


def test_every_call_that_takes_a_hub_takes_the_object_and_leaves_it_alone(radonc, tmp_path):
    hub, before = ontobn.load("example:radonc"), triples_in(radonc)
    skeleton = hub.extract(["T Stage", "Disease Free Survival"], until=2015)
    assert meaning(ontobn.load(radonc)) == meaning(hub)
    assert not ontobn.diff(radonc, hub) and not ontobn.diff(hub, radonc)
    assert ontobn.check(radonc).counts == ontobn.check(hub).counts
    assert repr(ontobn.audit(skeleton, radonc)) == repr(ontobn.audit(skeleton, hub))
    assert repr(ontobn.bundle(radonc)) == repr(ontobn.bundle(hub))
    assert ontobn.import_network(skeleton, hub=radonc).concepts.keys() <= hub.concepts.keys()
    assert ontobn.load(ontobn.save(radonc, tmp_path / "hub.csv")[0]).statements == hub.statements

    copy = ontobn.working_copy(radonc)
    assert (copy.rebuilt, bool(ontobn.add_concept(copy, "Travel Time"))) == (False, True)
    ontobn.add_concept(radonc, "Travel Time", output=tmp_path / "more.owl")
    assert meaning(ontobn.load(tmp_path / "more.owl")) == meaning(copy.hub)
    with pytest.raises(ontobn.OntobnError, match="never changed"):
        ontobn.remove_concept(radonc, "T Stage")
    assert triples_in(radonc) == before


@pytest.mark.parametrize(
    "name",
    ["ontologies/ROO.owl", "disease-ontology/DO_infectious_disease_slim.owl", "disease-ontology/ext.owl"],
)
def test_a_published_file_is_the_same_hub_by_every_way(data, tmp_path, name):
    (path := tmp_path / "hub.owl").write_bytes(content := without_imports(data / name))
    hub = ontobn.load(path)
    for source in (rdflib.Graph().parse(path, format="xml"), in_owlready2(content), hub.to_owlready2()):
        assert meaning(ontobn.load(source)) == meaning(hub)


def test_convert_do_takes_an_object(data, tmp_path):
    path = data / "disease-ontology/DO_infectious_disease_slim.owl"
    ours, theirs = (
        ontobn.convert_do(source, tmp_path / f"{number}.nt", imports="skip")
        for number, source in enumerate([rdflib.Graph().parse(path, format="xml"), path])
    )
    assert set(ours.rows) == set(theirs.rows)


@pytest.mark.parametrize("name", ["radonc", "vap"])
def test_to_owlready2_gives_a_working_ontology_in_a_world_of_its_own(name):
    hub = ontobn.load(f"example:{name}")
    ontology = hub.to_owlready2()
    assert ontology.world not in (owlready2.default_world, hub.to_owlready2().world)
    assert {one.iri for one in ontology.classes()} == hub.concepts.keys()
    one = hub.statements[0]
    owner = ontology.world[getattr(one, one.stated_on)]
    assert any(isinstance(parent, owlready2.Restriction) for parent in owner.is_a)
    assert meaning(ontobn.load(ontology)) == meaning(hub)


@pytest.mark.parametrize(
    "text", ["007", "1.50", 'say "hi" \\n \\', "a\r\nb\tc", "Névé 雪 🌨", "a\x01b\u2028c", "x . y ."]
)
def test_any_text_comes_back_from_owlready2(text):
    concepts = [Concept(f"{TOP}#a", text, synonyms=(text,)), Concept(f"{TOP}#é", "B")]
    statement = Statement(f"{TOP}#a", f"{TOP}#é", 2, (text,), 2001, 1, heritable=False)
    hub = Hub(concepts={one.iri: one for one in concepts}, statements=(statement,))
    direct = ontobn.load(rdflib.Graph().parse(data=ontobn.working_copy(hub).data, format="turtle"))
    assert direct.statements == (statement,)
    assert meaning(ontobn.load(hub.to_owlready2())) == meaning(direct)


def test_an_owlready2_import_counts_if_it_is_held():
    world = owlready2.World()
    top, more, apart = map(world.get_ontology, (f"{TOP}#", f"{MORE}#", "http://example.org/apart#"))
    top.imported_ontologies.append(more)
    with top:
        rain = type("Rain", (owlready2.Thing,), {})
    with apart:
        type("Frost", (owlready2.Thing,), {})
    for imports in ("local", "fetch"):
        with pytest.raises(ontobn.UnresolvedImportError, match="does not hold") as refusal:
            ontobn.load(top, imports=imports)
        assert refusal.value.iris == (MORE,)
    assert ontobn.load(top, imports="skip").skipped_imports == (MORE,)
    more.imported_ontologies.append(top)
    with more:
        depends = type("dependsOn2", (owlready2.ObjectProperty,), {})
        type("Mud", (owlready2.Thing,), {}).is_a.append(depends.some(rain))
    hub = ontobn.load(top)
    assert (hub.statements, "Frost" in hub) == ((Statement(f"{TOP}#Rain", f"{MORE}#Mud", 2),), False)
    assert "Frost" in ontobn.load(world)


def test_an_owlready2_ontology_that_was_never_loaded_is_refused():
    with pytest.raises(ontobn.OntobnError, match=r"load\(\)"):
        ontobn.load(owlready2.World().get_ontology(TOP))


@pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset])
def test_an_rdflib_import_counts_if_it_is_held(kind):
    head = f"@prefix owl: <{OWL}> . @prefix rdfs: <{rdflib.RDFS}> . @prefix more: <{MORE}#> ."
    graph = kind()
    graph.parse(
        data=f"{head} <{TOP}> a owl:Ontology ; owl:imports <{MORE}> . <{MORE}> a owl:Ontology .", format="ttl"
    )
    graph.parse(data=f'{head} more:Rain a owl:Class ; rdfs:label "A borrowed class" .', format="ttl")
    with pytest.raises(ontobn.UnresolvedImportError, match="does not hold"):
        ontobn.load(graph)
    assert ontobn.load(graph, imports="skip").skipped_imports == (MORE,)
    link = "[ owl:onProperty more:dependsOn2 ; owl:someValuesFrom more:Rain ]"
    part = graph.graph(rdflib.URIRef(MORE)) if kind is rdflib.Dataset else graph
    header = f'<{MORE}> a owl:Ontology ; rdfs:label "More" .' if kind is rdflib.Graph else ""
    part.parse(data=f"{head} {header} more:Mud rdfs:subClassOf {link} .", format="ttl")
    hub = ontobn.load(graph)
    assert (len(hub.statements), hub["more:Mud"].iri) == (1, f"{MORE}#Mud")


def test_a_published_file_with_its_imports(data):
    folder = data / "disease-ontology"
    hub = ontobn.load(folder / "ext.owl")
    graph, world = rdflib.Graph().parse(folder / "ext.owl", format="xml"), owlready2.World()
    with pytest.raises(ontobn.UnresolvedImportError):
        ontobn.load(graph)
    for document in closure_of(folder / "ext.owl", "local").documents[:0:-1]:
        graph.parse(document.path, format="xml")
        world.get_ontology(min(document.names, key=len)).load(fileobj=io.BytesIO(document.stored))
    ontology = world.get_ontology("urn:test#").load(fileobj=io.BytesIO((folder / "ext.owl").read_bytes()))
    assert len(hub.statements) > 200
    for source in (graph, ontology, hub.to_owlready2()):
        assert meaning(ontobn.load(source)) == meaning(hub)


def test_an_owlready2_ontology_may_cite_an_axiom_of_its_import():
    world = owlready2.World()
    top, more = map(world.get_ontology, (f"{TOP}#", f"{MORE}#"))
    top.imported_ontologies.append(more)
    with more:
        rain, mud = (type(name, (owlready2.Thing,), {}) for name in ("Rain", "Mud"))
        mud.is_a.append(type("dependsOn2", (owlready2.ObjectProperty,), {}).some(rain))
    with top:
        owlready2.comment[mud, owlready2.rdfs_subclassof, mud.is_a[-1]] = ["An example"]
    for source in (top, world):
        assert [one.citations for one in ontobn.load(source).statements] == [("An example",)]


def test_an_aggregate_is_its_graphs_and_an_empty_graph_is_refused():
    graph = rdflib.Graph().parse(data=ontobn.working_copy("example:vap").data, format="turtle")
    whole = rdflib.graph.ReadOnlyGraphAggregate([graph, rdflib.Graph()])
    assert meaning(ontobn.load(whole)) == meaning(ontobn.load("example:vap"))
    with pytest.raises(ontobn.OntobnError, match="empty"):
        ontobn.load(rdflib.Graph())
