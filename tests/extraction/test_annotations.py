"""A statement's sign, probability, count and origins, in OWL."""

import pytest
import rdflib

import ontobn
from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.ontology.records import Concept, Statement
from ontobn.ontology.syntax.writing import SYNTAX_OF_SUFFIX
from ontobn.ontology.terms import OBO, ONTOBN
from ontobn.translators.hub_documents import ontology_document
from tests.extraction.test_statements import DEPENDS, cited

A, B, C = (f"{OBO}X_{number}" for number in (1, 2, 3))
STATEMENTS = (
    Statement(A, B),
    Statement(A, B, sign="+", probability=0.0, count=0),
    Statement(A, B, sign="-", probability=1e-12, count=10**12),
    Statement(A, C, 2, ("One (2001)",), 2001, 1, probability=1 / 3, origins=("a.owl", "urn:x:b")),
    Statement(B, C, probability=1.0, remarks=("kind: mined",)),
)


def written(path):
    graph = DependencyGraph(
        concepts={iri: Concept(iri, iri[-3:]) for iri in (A, B, C)}, statements=STATEMENTS
    )
    path.write_bytes(ontology_document(graph, path))
    return path


@pytest.mark.parametrize("suffix", sorted(SYNTAX_OF_SUFFIX.keys() - {".rdf", ".obo"}))
def test_every_syntax_keeps_them(suffix, tmp_path):
    hub = ontobn.load(written(tmp_path / f"hub{suffix}"))
    assert list(hub.statements) == sorted(STATEMENTS, key=statement_order)


def test_the_rdf_graph_has_them(tmp_path):
    graph = ontobn.load(written(tmp_path / "hub.ttl")).to_rdflib()

    def values(name):
        return {value.toPython() for value in graph.objects(None, rdflib.URIRef(ONTOBN + name))}

    assert (values("sign"), values("count")) == ({"+", "-"}, {0, 10**12})
    assert (values("probability"), values("origin")) == ({0, 1e-12, 1 / 3, 1}, {"a.owl", "urn:x:b"})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("sign", value) for value in ('"up"', '""', '"+" , "-"')),
        *(("probability", value) for value in ("1.5", "-0.1", '"NaN"', '"0_1"', "0.1 , 0.2", ":Y")),
        *(("count", value) for value in ("-1", "2.5", '"many"', "1 , 2", "9" * 30)),
    ],
)
def test_a_value_that_does_not_fit_is_reported(turtle, name, value):
    hub = ontobn.load(turtle(cited(":X", DEPENDS, f"ontobn:{name} {value}")))
    assert not hub.statements
    assert [f"its {name} is" in problem.message for problem in hub.problems] == [True]


def test_two_spellings_of_one_value_agree(turtle):
    hub = ontobn.load(turtle(cited(":X", DEPENDS, 'ontobn:count 3 , " 3.0" ; ontobn:probability 0.5 , 5e-1')))
    assert [(one.count, one.probability) for one in hub.statements] == [(3, 0.5)]


def test_obo_has_them_as_qualifiers(tmp_path):
    path = tmp_path / "hub.obo"
    path.write_text(
        f"format-version: 1.2\nidspace: ontobn {ONTOBN}\nontology: x\n\n[Term]\nid: X:1\nrelationship: RO:0002452 X:2 "
        '{ontobn:sign="-", ontobn:probability="1e-12", ontobn:count="0", ontobn:origin="a.owl"}\n'
    )
    assert [one[-4:] for one in ontobn.load(path).statements] == [("-", 1e-12, 0, ("a.owl",))]
