"""What lies in an import does not bury the hub's own findings."""

import ontobn
from tests.hubs import some

IMPORT = "<x:/hub> a owl:Ontology ; owl:imports <x:/terms> . "


def messages(path, check):
    return [one.message for one in ontobn.check(path) if one.check == check]


def test_own_findings_come_first_and_an_import_lacks_citations_once(turtle):
    turtle("".join(f":{name} rdfs:subClassOf {some(':dependsOn', ':A')} ." for name in "BCD"), "terms.ttl")
    path = turtle(f"{IMPORT} :Z rdfs:subClassOf {some(':dependsOn', ':Y')} .")
    own, theirs = messages(path, "no-citation")
    assert own.startswith("Y -> Z")
    assert theirs.startswith("In the import terms.ttl, A -> B") and "2 more statements" in theirs
    assert [text[1] for text in messages(path, "no-definition")] == list("YZABCD")


def test_two_terms_of_a_terminology_are_not_to_be_merged(turtle):
    term = "<http://purl.obolibrary.org/obo/CHEBI_{}>".format
    labels = "ethanol", "methanol", "ethanol"
    turtle(
        "".join(f"{term(n)} a owl:Class ; rdfs:label '{one}' ." for n, one in enumerate(labels)), "terms.ttl"
    )
    own = f"{IMPORT} :A rdfs:subClassOf {some(':dependsOn', term(0))}, {some(':dependsOn', term(1))} ."
    assert messages(turtle(own), "lookalike-names") == messages(turtle(own), "doubled-label") == []
    assert messages(turtle(f"{own} :B a owl:Class ; rdfs:label 'methannol' ."), "lookalike-names")
