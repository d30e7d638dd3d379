"""Which relations of the Relation Ontology are causes."""

import pytest
from pyoxigraph import RdfFormat, parse

import ontobn
from ontobn.ontology.records import Scale
from ontobn.ontology.terms import OBO, OWL, RDFS
from ontobn.ontology.vocabulary import built_in
from tests.hubs import some


@pytest.fixture
def with_ro(data, turtle):
    ro = (data / "ontologies" / "ro.owl").as_uri()
    return lambda body: turtle(f"<urn:hub> a owl:Ontology ; owl:imports <{ro}> . {body}")


def test_parts_and_functions_are_no_causes_and_ros_own_axioms_get_no_note(with_ro, run):
    relations = [f"obo:RO_000{number}" for number in (2012, 2331, 2431, 2215, 2327, 2502)]
    axioms = ", ".join(some(relation, ":B") for relation in [*relations, ":partakes"])
    path = with_ro(
        f":partakes rdfs:subPropertyOf obo:RO_0002331 . :A rdfs:subClassOf {axioms}, {some('obo:RO_0002428', ':C')} ."
    )
    hub = ontobn.load(path)
    assert ([one[:2] for one in hub.statements], hub.problems) == ([(hub["A"].iri, hub["C"].iri)], ())
    code, out, err = run("extract", path, "-s", "A", "-s", "C")
    assert (code, out.count("->"), err) == (0, 1, "")


def test_a_users_axiom_on_no_class_is_still_reported(turtle):
    (problem,) = ontobn.load(turtle(f"{some('obo:RO_0002566', ':B')} rdfs:subClassOf :A .")).problems
    assert "gives no statement" in problem.message


def test_every_relation_and_its_inverse_state_the_same(data, with_ro):
    triples = parse(path=data / "ontologies" / "ro.owl", format=RdfFormat.RDF_XML, lenient=True)
    pairs = [(s, o) for s, p, o, _ in triples if p.value == f"{OWL}inverseOf" and s.value.startswith(OBO)]
    body = "".join(
        f":A{n} rdfs:subClassOf {some(one, f':B{n}')} . :B{n} rdfs:subClassOf {some(other, f':A{n}')} ."
        for n, (one, other) in enumerate(pairs)
    )
    statements = ontobn.load(with_ro(body)).statements
    on_cause, on_effect = (
        {(*s[:3], s.sign) for s in statements if s.stated_on == end} for end in ("cause", "effect")
    )
    assert on_cause == on_effect
    assert {level for _, _, level, _ in on_cause} == {1, 4}


def test_a_vocabulary_sets_the_level_of_the_inverse_too(with_ro, tmp_path):
    (rules := tmp_path / "rules.csv").write_text("property,direction,level\nhas symptom,causes,2\n")
    hub = ontobn.load(with_ro(f":B rdfs:subClassOf {some('obo:RO_0017007', ':A')} ."), vocabulary=rules)
    assert [one[:3] for one in hub.statements] == [(hub["A"].iri, hub["B"].iri, 2)]


def test_signs_agree_with_the_labels_and_the_hierarchy(data):
    signs = {iri: one.sign for iri, one in built_in(Scale()).by_iri.items() if one.level}
    for s, p, o, _ in parse(path=data / "ontologies" / "ro.owl", format=RdfFormat.RDF_XML, lenient=True):
        if p.value == f"{RDFS}subPropertyOf" and s.value in signs and signs.get(o.value):
            assert signs[s.value] == signs[o.value], s
        if p.value == f"{RDFS}label" and s.value in signs:
            assert "positive" not in o.value or signs[s.value] == "+", s
            assert "negative" not in o.value or signs[s.value] == "-", s


def test_a_users_sub_property_has_the_sign(turtle):
    body = f":blocks rdfs:subPropertyOf obo:RO_0002212 . :A rdfs:subClassOf {some(':blocks', ':B')} ."
    assert [one.sign for one in ontobn.load(turtle(body)).statements] == ["-"]
