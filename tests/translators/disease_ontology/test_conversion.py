"""convert-do, on a made-up ontology and on the three real releases."""

import csv
import re
import shutil

import pytest
import rdflib

import ontobn
from benchmarks.conversion import exact_labels, grounded, precision_and_recall
from ontobn.ontology.syntax.canonical import facts
from ontobn.ontology.syntax.imports import gather
from ontobn.ontology.syntax.triples import IMPORTS, Triples
from ontobn.translators.disease_ontology.mentions import RESTATES
from ontobn.translators.disease_ontology.report import token_statuses
from tests.hubs import arcs_of, cited, some

TERMS = """<urn:terms> a owl:Ontology .
obo:SYMP_0 a owl:Class ; rdfs:label "symptom" .
obo:SYMP_1 a owl:Class ; rdfs:label "fever" ; rdfs:subClassOf obo:SYMP_0 .
obo:SYMP_2 a owl:Class ; rdfs:label "rash" ; rdfs:subClassOf obo:SYMP_0 .
obo:SYMP_3 a owl:Class ; rdfs:label "cough" ; rdfs:subClassOf obo:SYMP_0 .
obo:SYMP_4 a owl:Class ; rdfs:label "itch" ; rdfs:subClassOf obo:SYMP_0 .
"""
POX = "It has_symptom fever, has_symptom scaly rash, and has_symptom no cough."
DISEASES = f"""<urn:diseases> a owl:Ontology . obo:RO_0002452 a owl:ObjectProperty .
obo:DOID_1 a owl:Class ; rdfs:label "plague" ; obo:IAO_0000115 "A disease caused by viruses or bacteria." .
obo:DOID_2 a owl:Class ; rdfs:label "pox" ; obo:IAO_0000115 "{POX}" ; rdfs:subClassOf
    {some("obo:RO_0002452", "obo:SYMP_1")} ;
    owl:equivalentClass [ a owl:Class ; owl:intersectionOf (obo:DOID_1 {some("obo:RO_0002452", "obo:SYMP_3")}) ] .
[] a owl:Axiom ; owl:annotatedSource obo:DOID_2 ; owl:annotatedProperty obo:IAO_0000115 ;
    owl:annotatedTarget "{POX}" ; oboInOwl:hasDbXref "url:https://example.org/pox" .
obo:DOID_3 a owl:Class ; rdfs:label "flux" ; obo:IAO_0000115 "It has_symptom scaly rashes." .
obo:DOID_4 a owl:Class ; owl:deprecated true ; obo:IAO_0000115 "It has_symptom vapours." .
obo:DOID_5 a owl:Class ; rdfs:label "idle" .
"""


@pytest.fixture
def convert(turtle, tmp_path):
    def convert(name="hub.owl", body=DISEASES, **options):
        done = ontobn.convert_do(
            turtle(body, "in.ttl"), tmp_path / name, terms=turtle(TERMS, "t.ttl"), **options
        )
        return done, ontobn.load(tmp_path / name)

    return convert


def test_axioms_citations_and_report(convert, tmp_path):
    _, hub = convert(report=tmp_path / "r.csv")
    assert [(step.effect.label, step.citations) for step in hub.show("pox").effects] == [
        ("cough", ()),
        ("fever", ("url:https://example.org/pox",)),
        ("scaly rash", ("url:https://example.org/pox",)),
    ]
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert list(rows[0])[:5] == ["disease", "relation", "phrase", "term", "source"]
    assert [(row["phrase"], row["source"], row["status"]) for row in rows if row["disease"] == "DOID:2"] == [
        ("fever", "both", "grounded"),
        ("scaly rash", "text", "minted"),
        ("no cough", "text", "not understood"),
        ("", "axiom", "curated"),
    ]
    assert all(row["term"] in hub for row in rows if row["term"])
    assert "vapours" not in hub


def test_a_statement_quotes_its_sentence(convert):
    body = """obo:DOID_1 a owl:Class ; rdfs:label "pox" ;
        obo:IAO_0000115 "A pox. It has sypmtom fever. It is caused by S. aureus. It has_symptom itch or rash." ."""
    profile = convert(body=body)[1].show("pox")
    assert [step.remarks for step in (*profile.causes, *profile.effects)] == [
        ("sentence: It is caused by S. aureus.",),
        ("sentence: It has sypmtom fever.",),
        *[("sentence: It has_symptom itch or rash.",)] * 2,
    ]


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".ofn", ".owx"])
def test_a_defining_axiom_gains_the_sentence_and_sources(convert, tmp_path, suffix):
    body = DISEASES.replace("no cough", "cough")
    _, hub = convert(f"one{suffix}", body=body)
    (cough,) = (step for step in hub.show("pox").effects if step.effect.label == "cough")
    assert (cough.citations, len(cough.remarks)) == (("url:https://example.org/pox",), 1)
    assert [parent.label for parent in hub.show("pox").parents] == ["plague"]
    ontobn.convert_do(tmp_path / f"one{suffix}", tmp_path / f"two{suffix}")
    assert (tmp_path / f"two{suffix}").read_bytes() == (tmp_path / f"one{suffix}").read_bytes()


def test_variants_become_one_class_beneath_the_general_term(convert):
    done, hub = convert()
    minted = hub.show("scaly rashes")
    assert [parent.label for parent in minted.parents] == ["rash", "symptom"]
    assert {row.parents for row in done.rows if row.term_label == minted.concept.label} == {"rash; symptom"}
    assert arcs_of(hub.extract(["pox", "flux", "rash"])) == {"pox>rash:4", "flux>rash:4"}
    assert [tuple(one)[1:] for one in done.disagreements] == [
        ("pox", "has_symptom", ("scaly rash",), ("cough",))
    ]
    _, other = convert(body='obo:DOID_9 a owl:Class ; obo:IAO_0000115 "has_symptom a scaly-rash" .')
    assert other["scaly-rash"].iri == minted.concept.iri


def test_alternatives_are_not_inherited(convert):
    hub = convert()[1]
    assert arcs_of(hub.extract(["viruses", "bacteria", "plague", "pox"])) == {
        "viruses>plague:4",
        "bacteria>plague:4",
    }


def test_an_alternative_that_the_curators_state_is_one_statement(convert):
    body = f"""obo:DOID_1 rdfs:label "pox" ; obo:IAO_0000115 "has_symptom fever or rash" ;
        rdfs:subClassOf {some("obo:RO_0002452", "obo:SYMP_1")} ."""
    assert [step.effect.label for step in convert(body=body)[1].show("pox").effects] == ["fever", "rash"]


def pox(definition, axioms=""):
    return f'obo:DOID_1 a owl:Class ; rdfs:label "pox" ; obo:IAO_0000115 "{definition}" . {axioms}'


GRADED = pox(
    "It is characterized by severe cough and fever. It has_symptom fever and possibly rash on the arms."
)


@pytest.mark.parametrize(
    ("header", "levels"), [("", [3, 4, 2]), ("<urn:x> <urn:ontobn:vocabulary#strongestLevel> 1 .", [2, 1, 3])]
)
def test_levels_and_qualifiers(convert, tmp_path, header, levels):
    done, hub = convert(body=GRADED + header)
    effects = sorted(hub.show("pox").effects, key=lambda step: step.effect.label)
    assert [step.level for step in effects] == levels
    assert [step.remarks[:-1] for step in effects] == [
        ("qualifier: severe",),
        (),
        ("qualifier: on the arms",),
    ]
    assert [(row.token, row.level, row.cue) for row in done.rows if row.term_label == "cough"] == [
        (None, levels[0], "characterized by")
    ]
    kept = hub.extract(["pox", "cough", "fever", "rash"], min_level=levels[0])
    assert arcs_of(kept) == {f"pox>cough:{levels[0]}", f"pox>fever:{levels[1]}"}
    ontobn.convert_do(tmp_path / "hub.owl", tmp_path / "again.owl")
    assert (tmp_path / "again.owl").read_bytes() == (tmp_path / "hub.owl").read_bytes()


def test_a_statement_with_its_own_level_can_be_removed(convert, run, tmp_path):
    convert(body=GRADED)
    assert run("remove", tmp_path / "hub.owl", "--cause", "pox", "--effect", "rash", "--level", "2").code == 0
    assert {step.effect.label for step in ontobn.load(tmp_path / "hub.owl").show("pox").effects} == {
        "cough",
        "fever",
    }


def test_a_level_of_its_own_hides_no_bare_statement_with_the_same_property(turtle):
    path = turtle(cited(":B", some(":dependsOn", ":A"), "<urn:ontobn:vocabulary#level> 3"))
    ontobn.add_statement(path, "A", "B", level=1)
    assert sorted(one.level for one in ontobn.load(path).statements) == [1, 3]
    ontobn.remove_statement(path, "A", "B", level=3)
    assert [one.level for one in ontobn.load(path).statements] == [1]


def test_findings_alone_are_something_to_convert(convert):
    done, hub = convert(body=pox("A disease that is characterized by fever, cough and spindle cells."))
    assert [step.effect.label for step in hub.show("pox").effects] == ["cough", "fever"]
    assert "3 phrases with no token in 1 definition: 2 grounded, 0 minted, 1 not understood" in str(done)


def test_a_clinical_modifier_is_no_finding(convert):
    modifiers = """obo:HP_0012823 a owl:Class .
        obo:HP_1 a owl:Class ; rdfs:label "Chronic" ; rdfs:subClassOf obo:HP_0012823 ."""
    done, _ = convert(body=pox("It is characterized by chronic, severe cough.", modifiers))
    assert [(row.term_label, row.qualifier) for row in done.rows] == [("cough", "chronic, severe")]


def test_an_alternative_to_what_is_not_understood_is_not_inherited(convert):
    hub = convert(body=pox("It is caused by soot or certain diseases."))[1]
    assert [(one.heritable, hub.concepts[one.cause].label) for one in hub.statements] == [(False, "soot")]
    assert not hub.problems


@pytest.mark.parametrize("owner", ["obo:DOID_1", "obo:DOID_2"])
def test_no_second_parent_beside_the_curators_under_another_relation(convert, tmp_path, owner):
    axioms = f"""obo:SO_1 a owl:Class ; rdfs:label "deletion" . obo:HP_1 a owl:Class ; rdfs:label "Fever" .
        obo:DOID_1 rdfs:subClassOf obo:DOID_2 . obo:DOID_2 a owl:Class .
        {owner} rdfs:subClassOf {some("obo:RO_0004019", "obo:SO_1")}, {some("obo:RO_0002200", "obo:HP_1")} ."""
    done, hub = convert(body=pox("It has_material_basis_in deletions and is characterized by fever.", axioms))
    assert [row.term for row in done.rows] == ["SO:1", "HP:1"]
    assert len(hub.statements) == (2 if owner == "obo:DOID_1" else 4)
    ontobn.convert_do(tmp_path / "hub.owl", tmp_path / "again.owl")
    assert (tmp_path / "again.owl").read_bytes() == (tmp_path / "hub.owl").read_bytes()


def test_text_only_and_abridged(convert):
    done, hub = convert(text_only=True)
    assert [step.effect.label for step in hub.show("pox").effects] == ["fever", "scaly rash"]
    assert [parent.label for parent in hub.show("pox").parents] == ["plague"]
    assert {row.source for row in done.rows} == {"text"}
    short, whole = convert("short.owl", abridged=True)[1], convert()[1]
    assert short.statements == whole.statements
    assert {whole.concepts[iri].label for iri in whole.concepts.keys() - short.concepts.keys()} == {
        "idle",
        "itch",
    }


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".nt", ".jsonld", ".owl.gz", ".ofn", ".owx"])
@pytest.mark.parametrize("options", [{}, {"abridged": True}])
def test_converting_again_changes_nothing(convert, tmp_path, suffix, options):
    first, hub = convert(f"one{suffix}", **options)
    again = ontobn.convert_do(tmp_path / f"one{suffix}", tmp_path / f"two{suffix}", **options)
    assert again.rows == first.rows
    assert (tmp_path / f"two{suffix}").read_bytes() == (tmp_path / f"one{suffix}").read_bytes()
    assert hub.statements == convert(**options)[1].statements


def test_abridging_again_with_an_inheritance_pattern_and_an_idle_namesake(convert, tmp_path):
    body = """obo:GENO_1 a owl:Class ; rdfs:label "recessive inheritance" . obo:DOID_1 a owl:Class ;
        obo:IAO_0000115 "has_symptom fever, is caused by itch, has_material_basis_in recessive inheritance" ."""
    convert(body=body, abridged=True)
    ontobn.convert_do(tmp_path / "hub.owl", tmp_path / "again.owl", abridged=True)
    assert (tmp_path / "again.owl").read_bytes() == (tmp_path / "hub.owl").read_bytes()


def test_no_empty_parents_and_no_imported_definitions(convert):
    body = """obo:NCIT_1 a owl:Class ; obo:IAO_0000115 "It is caused by soot." . obo:DOID_1 a owl:Class ;
        obo:IAO_0000115 "has_symptom dry skin, red skin, thin skin, hair loss, sight loss and nail loss." ."""
    done, hub = convert(body=body)
    assert {row.disease for row in done.rows} == {"DOID:1"}
    assert {up.label for row in done.rows for up in hub.show(row.term).parents} == {"symptom"}


def test_a_minted_label_takes_no_name_that_is_in_use(convert):
    body = """obo:DOID_1 a owl:Class ; rdfs:label "pox" ;
        obo:IAO_0000115 "It is caused by fever and soot, and results_in soot and pox." ."""
    labels = [row.term_label for row in convert(body=body)[0].rows]
    assert labels == ["fever (as cause)", "soot (as cause)", "soot", "pox (as effect)"]


@pytest.mark.parametrize(
    ("label", "definition", "kept", "restating"),
    [
        ("earitis", "A disease marked by inflammation of the ear and fever.", ["fever"], ["inflammation of the ear"]),
        ("earitis", "It has_symptom fever. It results_in inflammation of the eye.", ["fever", "inflammation of the eye"], []),  # noqa: E501
        ("pox", "An infectious disease that results_in infection.", ["infection"], []),
        ("pox", "An infectious disease that results_in infection located_in skin.", ["skin infection"], []),
        ("pox", "An infectious disease that causes secondary ear infection.", ["secondary ear infection"], []),
        ("cleft toe", "It is marked by a congenital defect in the toe and rash.", ["rash"], ["congenital defect in the toe"]),  # noqa: E501
        ("night cough", "It is marked by cough and rash.", ["rash"], ["cough"]),
        ("night cough", "It has_symptom cough.", ["cough"], []),
    ],
)  # fmt: skip
def test_a_restatement_is_reported_and_is_no_effect(convert, label, definition, kept, restating):
    done, hub = convert(body=pox(definition).replace('"pox"', f'"{label}"'))
    assert sorted(step.effect.label for step in hub.show(label).effects) == kept
    assert [row.phrase for row in done.rows if row.note == RESTATES] == restating


def test_a_hint_to_give_terms(turtle, run, tmp_path):
    command = "convert-do", turtle(DISEASES.replace("obo:SYMP_", "obo:X_")), "-o", tmp_path / "x.owl"
    assert "with --terms" in run(*command).err
    assert "with --terms" not in run(*command, "--terms", turtle(TERMS, "t.ttl")).err


def test_refusals(turtle, run, tmp_path):
    source = turtle(DISEASES)
    before = source.read_bytes()
    assert "is an input" in run("convert-do", source, "-o", source, "--text-only").err
    assert "nothing to convert" in run("convert-do", turtle(TERMS, "t.ttl"), "-o", tmp_path / "x.owl").err
    assert "Turtle" in run("convert-do", source, "-o", tmp_path / "x.obo").err
    assert (source.read_bytes(), list(tmp_path.glob("x.*"))) == (before, [])


RELEASES = {
    2015: "HumanDO-2015-03-27.obo.gz",
    2021: "doid-2021-03-29.owl.gz",
    2026: "DO_infectious_disease_slim.owl",
}
HEPATITIS = "fever|fatigue|loss of appetite|nausea|vomiting|abdominal pain|"
HEPATITIS += "clay-colored bowel movements|joint pain|jaundice"
TOKEN = r"has.symptom|results.in|transmitted.by|caused.by|material.basis|located.in|_"


@pytest.mark.parametrize("year", RELEASES)
def test_real_release(year, data, tmp_path):
    import owlready2
    import pyhornedowl

    source = data / "disease-ontology" / RELEASES[year]
    output = tmp_path / "hub.owl"
    done = ontobn.convert_do(source, output, terms=[] if year == 2021 else [source.with_name("ext.owl")])
    hub = ontobn.load(output)

    def phrases(disease, relation):
        rows = [row for row in done.rows if (row.disease, row.relation) == (disease, relation) and row.token]
        linked = {
            iri
            for step in (*hub.show(disease).causes, *hub.show(disease).effects)
            for iri in (step.cause_iri, step.effect_iri)
        }
        assert all(hub[row.term].iri in linked for row in rows)
        return "|".join(row.phrase for row in rows)

    assert (
        phrases("DOID:8659", "has_symptom") == "anorexia|myalgia|nausea|fever|headache|sore throat|blisters"
    )
    assert phrases("DOID:2043", "has_symptom") == HEPATITIS
    assert (
        phrases("DOID:2043", "transmitted_by")
        == "sexual contact|blood transfusions|fomites like needles or syringes"
    )

    with_statement = {
        (row.disease, row.token) for row in done.rows if row.token and row.term and not row.note
    }
    assert len(with_statement) >= 0.99 * token_statuses(done.rows).total()
    assert [
        row.phrase
        for row in done.rows
        if (row.token or row.term) and re.search(rf"{TOKEN}|^(and|or)\b|\b(and|or)$", row.phrase)
    ] == []

    (written,) = gather(output).documents
    lost = (
        facts(Triples.of(gather(source).documents[0].triples)).keys()
        - facts(Triples.of(written.triples)).keys()
    )
    assert {fact[1] for fact in lost} <= {IMPORTS}
    if year == 2026:
        assert len(rdflib.Graph().parse(output)) == len(written.triples)
        assert len(list(owlready2.World().get_ontology(output.as_uri()).load().classes())) >= len(
            hub.concepts
        )
        assert (
            pyhornedowl.open_ontology_from_file(str(output), "rdf").save_to_string("ofn").count("#phrase>")
            > 1500
        )
        again = shutil.copy(output, tmp_path / "again.owl")
        ontobn.convert_do(again, again, force=True)
        assert again.read_bytes() == output.read_bytes()


def test_symptoms_against_the_curators(data, tmp_path):
    folder = data / "disease-ontology"
    terms = folder / "imports" / "symp_import.owl"
    done = ontobn.convert_do(folder / RELEASES[2026], tmp_path / "hub.nt", terms=terms, text_only=True)
    precision, recall = precision_and_recall(grounded(done))
    assert precision >= 0.898
    assert precision_and_recall(grounded(done, qualified=False))[0] >= 0.90
    assert recall >= 0.913 > precision_and_recall(exact_labels())[1]
