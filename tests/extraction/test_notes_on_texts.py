"""The store leaves out most of the notes on texts, but no dependency."""

import ontobn


def test_a_dependency_on_a_note_about_a_text_is_reported(turtle):
    note = (
        "[] a owl:Axiom ; owl:annotatedSource :B ; owl:annotatedProperty rdfs:label ; owl:annotatedTarget 'B'"
    )
    (problem,) = ontobn.load(turtle(f":B rdfs:label 'B' . {note} ; :dependsOn2 :A .")).problems
    assert "plain assertion" in problem.message
