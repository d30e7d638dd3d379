import random

import pytest

import ontobn
from ontobn.ontology import names
from tests.hubs import NS, some

BODY = f"""
obo:DOID_1 a owl:Class ; rdfs:label "Windpocken"@de , "chickenpox"@en , "varicelle"@fr ;
    oboInOwl:hasExactSynonym "varicella" ; oboInOwl:hasDbXref "NCI:C97132" , "SNOMEDCT_US_2020_09_01:1234" .
:T_Stage a owl:Class ; rdfs:subClassOf {some(":dependsOn", "obo:DOID_1")} ; :NCI_id "C1" .
:NCI_id a owl:AnnotationProperty .
:P1 rdfs:label "pneumonia" ; rdfs:subClassOf :Disease .
:P2 rdfs:label "pneumonia" ; rdfs:subClassOf :Symptom , {some(":dependsOn", ":P1")} .
:Other a owl:Class ; rdfs:label "Disease" ; oboInOwl:hasExactSynonym "chickenpox" .
:Old a owl:Class ; rdfs:label "obsolete dropsy" ; owl:deprecated true .
"""
POX = "http://purl.obolibrary.org/obo/DOID_1"


@pytest.fixture
def hub(turtle):
    return ontobn.load(turtle(BODY + "@prefix my: <http://example.org/hub#> ."))


@pytest.mark.parametrize(
    "name",
    [POX, f"<{POX}>", "DOID:1", "doid:1", "obo:DOID_1", "doid_1", " ChickenPox ", "windpocken", "Varicella",
     "NCI:C97132", "NCIT:C97132", "c97132", "SNOMEDCT:1234"],
)  # fmt: skip
def test_every_kind_of_name(hub, name):
    assert hub[name].iri == POX


def test_order_of_kinds_and_missing_labels(hub):
    assert hub["Disease"].iri == NS + "Disease"
    assert hub["t stage"] == hub["NCIt:C1"] == hub["my:T_Stage"]
    assert (hub["t stage"].label, hub[POX].label) == ("T Stage", "chickenpox")


def test_all_bad_names_are_reported_at_once(hub):
    with pytest.raises(ontobn.ConceptNameError) as caught:
        hub.extract(["chikenpox", "pneumonia", "T Stage"], exclude="dropsy")
    unknown, ambiguous, retired = caught.value.faults
    assert [concept.iri for concept in unknown.candidates] == [POX]
    assert [concept.iri for concept in ambiguous.candidates] == [NS + "P1", NS + "P2"]
    assert retired.deprecated
    assert "(under Symptom)" in str(caught.value)


def test_two_concepts_with_one_label_are_two_nodes(hub):
    assert [node.id for node in hub.extract(["P1", "P2"]).nodes] == ["pneumonia_P1", "pneumonia_P2"]
    assert "pneumonia (P1) -> pneumonia (P2)" in str(hub.extract(["P1", "P2"]))


def test_search_puts_the_best_first(hub):
    assert [(hit.concept.label, hit.name) for hit in hub.search("pox")] == [
        ("chickenpox", "chickenpox"),
        ("Disease", "chickenpox"),
    ]
    assert [hit.concept.iri for hit in hub.search("C97132")] == [POX]
    assert hub.search("stage t")[0].concept.label == "T Stage"


def test_a_search_of_the_text_finds_what_the_indexes_do(monkeypatch):
    rng = random.Random(0)
    pieces = ["a", "B", "ß", "ss", "ﬁ", "fi", " ", "_", "/", "#", ":", "é", "e\u0301", "\0", "1"]

    def text():
        return "".join(rng.choices(pieces, k=rng.randint(1, 3)))

    concepts = {
        iri: ontobn.Concept(iri, text(), other_labels=(text(),))
        for iri in {f"x:y/{text()}" for _ in range(300)}
    }
    indexed = names.Names(concepts)
    monkeypatch.setattr(names, "_MANY_CONCEPTS", 0)
    monkeypatch.setattr(names, "_SEARCHES", 10**6)
    searched = names.Names(concepts)
    asked = [prefix + text() for prefix in ("", "X:y/") for _ in range(500)]
    assert list(map(searched.candidates, asked)) == list(map(indexed.candidates, asked))
    assert sum(bool(indexed.candidates(name)) for name in asked) > 300
