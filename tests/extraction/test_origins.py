"""A statement knows the import that it came from, and that is no part of its meaning."""

import pytest

import ontobn
from tests.extraction.test_statements import DEPENDS, cited

BARE = f":X rdfs:subClassOf {DEPENDS} ."
LAGGED = cited(":X", DEPENDS, "ontobn:lag 1")


def hub_with(turtle, own, **imports):
    for name, body in imports.items():
        turtle(body, f"{name}.ttl")
    return turtle(f"<x:/hub> owl:imports {' , '.join(f'<{name}.ttl>' for name in imports)} . {own}")


def origins(path):
    return [one.origins for one in ontobn.load(path).statements]


@pytest.mark.parametrize(
    ("imported", "origin"),
    [
        (f"<x:/part> a owl:Ontology ; owl:versionIRI <x:/1/part> . {BARE}", "x:/part"),
        (BARE, "part.ttl"),
        (f"<file:///home/me/part.ttl> a owl:Ontology . {BARE}", "part.ttl"),
        (f"<part> a owl:Ontology . {LAGGED}", "part.ttl"),
        (":X rdfs:subClassOf :R . :R owl:onProperty :dependsOn2 ; owl:someValuesFrom :Y .", "part.ttl"),
        (cited(":X", DEPENDS, 'ontobn:origin "older.owl"'), "older.owl"),
    ],
)
def test_an_import_is_the_origin(turtle, imported, origin):
    path = hub_with(turtle, f":Z rdfs:subClassOf {DEPENDS} .", part=imported)
    assert origins(path) == [(origin,), ()]


@pytest.mark.parametrize("said", [BARE, LAGGED])
def test_what_several_documents_state_is_one_statement(turtle, said):
    assert origins(hub_with(turtle, said, a=said, empty=":X a owl:Class .", b=said)) == [("a.ttl", "b.ttl")]


def test_a_lagged_twin_has_its_own_origin(turtle):
    assert origins(hub_with(turtle, "", a=LAGGED, b=BARE)) == [("b.ttl",), ("a.ttl",)]


def test_the_cache_follows_a_renamed_import(turtle):
    path = turtle("<x:/hub> owl:imports <x:/part> .")
    part = turtle(BARE, "part.ttl")
    assert origins(path) == [("part.ttl",)]
    part.rename(part.with_suffix(".owl"))
    assert origins(path) == [("part.owl",)]


def test_moving_a_statement_to_an_import_changes_nothing(turtle):
    old, new = turtle(BARE, "old.ttl"), hub_with(turtle, "", part=BARE)
    assert not ontobn.diff(old, new)
    assert not ontobn.add_statement(new, cause="Y", effect="X", level=2)


def test_an_edit_may_make_a_statement_equal_to_an_imported_one(turtle):
    own, imported = (cited(":X", DEPENDS, f"dcterms:source {texts}") for texts in ('"One" , "Two"', '"One"'))
    path = hub_with(turtle, own, part=imported)
    ontobn.remove_statement(path, cause="Y", effect="X", citation="Two")
    assert [(one.citations, one.origins) for one in ontobn.load(path).statements] == [
        (("One",), ("part.ttl",))
    ]
