"""A statement whose concept has become obsolete can be removed."""

import pytest

import ontobn
from ontobn.extraction import terminologies
from tests.hubs import NS, cited, some


@pytest.fixture(params=["whole", "indexed", "our layout"])
def hub(request, turtle, monkeypatch):
    if request.param == "indexed":
        monkeypatch.setattr(terminologies, "LARGE", 0)
    turtle(
        """:Old a owl:Class ; rdfs:label 'obsolete ache' ; owl:deprecated true ; rdfs:subClassOf :Top ;
        <http://purl.obolibrary.org/obo/IAO_0100001> <http://purl.obolibrary.org/obo/EX_2> . :Top a owl:Class .""",
        "terms.ttl",
    )
    statement = cited(":Pain", some(":dependsOn3", ":Old"), "rdfs:comment 'Made up (2001)'")
    path = turtle(
        f"""<x:/hub> a owl:Ontology ; owl:imports <x:/terms> . {statement}
        :Pain a owl:Class ; rdfs:subClassOf {some(":dependsOn", ":Top")} . :Kind a owl:Class ; rdfs:subClassOf :Old ."""
    )
    if request.param == "our layout":
        ontobn.add_concept(path, "Other")
    return path


def test_messages_name_the_replacement(hub):
    loaded = ontobn.load(hub)
    assert "replaced by EX:2" in loaded.problems[0].message
    with pytest.raises(ontobn.OntobnError, match="replaced by EX:2"):
        loaded.extract(["ache"])


def test_removing_the_statement(hub):
    with pytest.raises(ontobn.OntobnError, match="Made up"):
        ontobn.remove_statement(hub, ":Old", "Pain", level=1)
    assert "Removed obsolete ache -> Pain (level 3" in ontobn.remove_statement(hub, ":Old", "Pain").summary
    assert (ontobn.load(hub).problems, len(ontobn.load(hub).statements)) == ((), 1)
    with pytest.raises(ontobn.OntobnError, match=r"no statement.*replaced by EX:2"):
        ontobn.remove_statement(hub, ":Old", "Pain")


def test_removing_the_class_keeps_the_hierarchy(hub):
    copy = ontobn.working_copy(hub)
    for source in copy, hub:
        assert len(ontobn.remove_concept(source, "ache").removed) == 1
    for after in copy.hub, ontobn.load(hub):
        assert (after.problems, after["Kind"].parents) == ((), (f"{NS}Top",))
    with pytest.raises(ontobn.OntobnError, match="only an import"):
        ontobn.remove_concept(hub, "ache")
