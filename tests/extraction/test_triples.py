"""RDF that is not OWL: plain triples through a vocabulary, and all that a query can construct."""

import gzip

import pyoxigraph
import pytest

import ontobn
from ontobn import MemoryFile
from ontobn.extraction import terminologies
from tests.hubs import NS, TURTLE, arcs_of, cited, reified, some

VOCABULARY = "property,direction,level,sign\nleadsTo,causes,2,\ninhibits,causes,3,-\n"


@pytest.fixture
def load(turtle, tmp_path):
    def load(body, *, vocabulary=VOCABULARY, query=None):
        options = {}
        for key, text, name in (("vocabulary", vocabulary, "v.csv"), ("query", query, "q.rq")):
            if text:
                options[key] = tmp_path / name
                options[key].write_text(text, encoding="utf-8")
        return ontobn.load(turtle(body), **options)

    return load


def links(hub):
    return [f"{one.cause}>{one.effect}:{one.level}{one.sign or ''}".replace(NS, "") for one in hub.statements]


def faults(hub):
    return [one.message for one in hub.problems if one.kind != "unused-rule"]


def test_only_the_properties_that_a_vocabulary_names_give_statements(load):
    hub = load(
        ":A :leadsTo :B ; :near :Z . :B :blocks :C . :blocks rdfs:subPropertyOf :inhibits ."
        ":D :inhibitedBy :C . :inhibitedBy owl:inverseOf :inhibits . :E :dependsOn2 :D ."
        f":D rdfs:subClassOf {some(':inhibits', ':F')} ."
    )
    assert links(hub) == ["A>B:2", "B>C:3-", "C>D:3-", "D>F:3-"]
    (fault,) = faults(hub)
    assert fault.startswith("'E dependsOn2 D' gives no statement")


@pytest.mark.parametrize("form", ["rdf", "owl"])
@pytest.mark.parametrize("asserted", [":A :inhibits :B .", ""])
@pytest.mark.parametrize("name", ["[]", ":finding"])
def test_a_reification_annotates_its_triple(load, form, asserted, name):
    notes = (
        "dcterms:source 'One (2001)' ; :publications <a:paper> ; ontobn:level 4 ; ontobn:lag 1 ; ontobn:count 7 ;"
        "ontobn:probability 0.25 ; ontobn:origin 'lab' ; ontobn:remark 'Species: rat' ; :negated false"
    )
    hub = load(asserted + reified(":A :inhibits :B", notes, form=form, name=name))
    said = {"lag": 1, "count": 7, "probability": 0.25, "origins": ("lab",), "remarks": ("Species: rat",)}
    citations = ("One (2001)", "a:paper")
    assert hub.statements == (
        ontobn.Statement(f"{NS}A", f"{NS}B", 4, citations, 2001, stated_on="cause", sign="-", **said),
    )
    assert (len(hub.concepts), faults(hub)) == (2, [])


def test_each_reification_is_a_statement_and_its_own_sign_comes_first(load):
    hub = load(reified(":A :inhibits :B", "ontobn:sign '+'") + reified(":A :inhibits :B", "ontobn:level 1"))
    assert links(hub) == ["A>B:1-", "A>B:3+"]


def test_a_property_beneath_both_signs_has_none(load):
    body = ":A :alters :B . :alters rdfs:subPropertyOf :raises, :inhibits ."
    assert links(load(body, vocabulary=f"{VOCABULARY}raises,causes,3,+")) == ["A>B:3"]


def test_a_triple_is_inherited_unless_it_says_otherwise(load):
    body = ":A :leadsTo :B . :Kind rdfs:subClassOf :A ."
    chosen = ["Kind", "B"]
    assert arcs_of(load(body).extract(chosen)) == {"Kind>B:2"}
    hub = load(body + reified(":A :leadsTo :B", "ontobn:heritable false"))
    assert not hub.extract(chosen, keep_unconnected=True).arcs


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (":A :leadsTo 'cancer' .", "concepts with an IRI"),
        (f":A :leadsTo '{NS}B' .", "concepts with an IRI"),
        ("[] :leadsTo :B .", "concepts with an IRI"),
        (":A :leadsTo owl:Thing .", "concepts with an IRI"),
        ("[] rdf:subject :A ; rdf:predicate :leadsTo .", "concepts with an IRI"),
        (":A :leadsTo :B . :B owl:deprecated true .", "B is deprecated"),
        (reified(":A :leadsTo :B", "ontobn:level 5"), "its level is 5"),
        (reified(":A :leadsTo :B", "ontobn:level 1, 2"), "its level is 1 and 2"),
        (reified(":A :leadsTo :B", ":negated true"), "it is negated"),
    ],
)
def test_a_triple_that_gives_no_statement_is_reported(load, body, why):
    hub = load(body)
    (fault,) = faults(hub)
    assert why in fault
    assert not hub.statements


def test_an_owl_hub_keeps_its_individuals_out(load):
    axiom = cited(":A", some(":leadsTo", ":B"), "dcterms:source 'One'")
    hub = load(
        f"{axiom} :A a owl:Class ; :leadsTo :B, :C . :B a owl:Class . :C a owl:Class ."
        + "".join(f":smoking{n} a :A ; :leadsTo :tumour{n} . " for n in range(50))
    )
    assert links(hub) == ["A>B:2", "A>C:2"]
    assert len(hub.concepts) == 3
    (fault,) = faults(hub)
    assert "not both of these are classes. The same goes for 49 more" in fault


def test_a_query_that_constructs_a_property_chooses_among_its_triples(load):
    query = "CONSTRUCT { ?a :leadsTo ?b } { ?a :leadsTo ?b FILTER (?b != :C) }"
    hub = load(":A :leadsTo :B, :C .", query=query)
    assert links(hub) == ["A>B:2"]
    (fault,) = faults(hub)
    assert fault.startswith("'A leadsTo C'")


def test_triples_that_a_query_has_read_are_no_problem(load):
    query = "CONSTRUCT { ?b ontobn:dependsOn3 ?a } { ?a obo:RO_0002411 ?b }"
    hub = load(":A obo:RO_0002411 :B .", vocabulary=None, query=query)
    assert (links(hub), hub.problems) == (["A>B:3"], ())


def test_only_owl_needs_declarations(load):
    body = ":A :leadsTo :B ; rdfs:subClassOf :Top . :Kind rdfs:subClassOf :B ."
    assert not load(body).undeclared
    assert load(f"{body} :Top a owl:Class . :Other rdfs:subClassOf :Tpo .").undeclared == tuple(
        NS + name for name in ("Kind", "Other", "Tpo")
    )


def test_a_large_file_of_reifications_is_no_terminology(turtle, tmp_path, monkeypatch):
    monkeypatch.setattr(terminologies, "LARGE", 0)
    (tmp_path / "more.ttl").write_text(TURTLE + ":A a owl:Class . " + reified(":A :leadsTo :B", "a :Finding"))
    (tmp_path / "v.csv").write_text(VOCABULARY)
    hub = turtle("<a:hub> a owl:Ontology ; owl:imports <http://example.org/more.ttl> .")
    assert links(ontobn.load(hub, vocabulary=tmp_path / "v.csv")) == ["A>B:2"]


def test_the_triples_of_an_import_know_their_origin(load, turtle):
    more = (
        ":A :leadsTo :B . " + reified(":B :leadsTo :C", "a :F") + reified(":C :leadsTo :D", "a :F", name=":f")
    )
    turtle(more, "more.ttl")
    hub = load("<a:hub> owl:imports <http://example.org/more.ttl> . :D :leadsTo :E .")
    assert [one.origins for one in hub.statements] == [("more.ttl",)] * 3 + [()]


def test_a_sign_that_is_none_is_refused(load):
    with pytest.raises(ontobn.SheetError, match="the sign 'down' must be"):
        load("", vocabulary="property,direction,sign\ninhibits,causes,down")


EVENTS = """
:A rdfs:label "KE 1"@en ; :title "Zinc, Decreased"@de ; :aka "low zinc" ; :about "Too little." ; :group :G .
:B rdfs:label "KE 2" . :G :title "Metals" .
:r :up :A ; :down :B ; :grade 3 ; :trend "-" ; :reports 12 ; :share 1.23456789e-1 .
"""
EVENTS_QUERY = f"""PREFIX : <{NS}>
CONSTRUCT {{
  [] rdf:subject ?e ; rdf:predicate ontobn:dependsOn ; rdf:object ?c ; dcterms:source ?r ; ontobn:level ?grade ;
     ontobn:sign ?trend ; ontobn:count ?reports ; ontobn:probability ?share .
  ?c rdfs:label ?title ; skos:altLabel ?aka ; skos:definition ?about ; rdfs:subClassOf ?g . ?g rdfs:label ?name
}} WHERE {{
  ?r :up ?c ; :down ?e ; :grade ?grade ; :trend ?trend ; :reports ?reports ; :share ?share .
  ?c :title ?title ; :aka ?aka ; :about ?about ; :group ?g . ?g :title ?name
}}"""


def test_a_query_describes_concepts_and_statements(load):
    hub = load(EVENTS, vocabulary=None, query=EVENTS_QUERY)
    assert hub["KE 1"] == ontobn.Concept(
        f"{NS}A", "Zinc, Decreased", (f"{NS}G",), ("KE 1",), ("low zinc",), definitions=("Too little.",)
    )
    assert [one.label for one in hub.concepts.values()] == ["Zinc, Decreased", "KE 2", "Metals"]
    (one,) = hub.statements
    assert (links(hub), one.citations, one.count, one.probability) == (
        ["A>B:3-"],
        (f"{NS}r",),
        12,
        0.123456789,
    )
    assert not (hub.problems or hub.undeclared)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (MemoryFile("q.rq", EVENTS_QUERY.encode()), "A>B:3-"),
        (MemoryFile("v.csv", VOCABULARY.encode()), "X>Y:3-"),
    ],
)
def test_an_upload_with_a_query_or_a_vocabulary(more, expected):
    graph = MemoryFile("events.ttl", f"{TURTLE}{EVENTS} :X :inhibits :Y . :Z :dependsOn 1 .".encode())
    upload = ontobn.load_files([more, graph])
    assert links(upload.hub) == [expected]
    assert any("'Z dependsOn 1'" in note for note in upload.notes)
    assert ontobn.load_files(upload.files).hub.statements == upload.hub.statements


def test_the_cases(data):
    cases = data.parent / "cases" / "hubs"
    hub = ontobn.load(cases / "plain-triples.ttl", vocabulary=cases / "plain-triples.vocabulary.csv")
    assert arcs_of(hub.extract(all=True)) == {"Smoking>Cancer:2"}
    hub = ontobn.load(cases / "titles.ttl", query=cases / "titles.rq")
    assert len(hub.extract(all=True).arcs) == 1
    assert [one.label for one in hub.concepts.values()] == [
        "Thyroid hormone synthesis, Decreased",
        "Thyroxine (T4) in serum, Decreased",
    ]


AOP_QUERY = """PREFIX sbdbel: <https://www.sbd4nano.eu/bel/#>
CONSTRUCT { [] rdf:subject ?effect ; rdf:predicate ontobn:dependsOn ; rdf:object ?cause ; dcterms:source ?link }
WHERE { ?link a sbdbel:CausalAssertion
    OPTIONAL { ?link sbdbel:cause ?cause } OPTIONAL { ?link sbdbel:outcome ?effect } }
"""


def test_every_relationship_of_the_aop_wiki_is_a_statement(data, tmp_path):
    path = data / "aop" / "aopwiki-relationships.ttl.gz"
    (tmp_path / "aop.rq").write_text(AOP_QUERY)
    hub = ontobn.load(path, query=tmp_path / "aop.rq")
    store = pyoxigraph.Store()
    store.load(gzip.decompress(path.read_bytes()), pyoxigraph.RdfFormat.TURTLE)
    rows = store.query(
        "PREFIX : <https://www.sbd4nano.eu/bel/#> SELECT ?c ?e ?r { ?r :cause ?c ; :outcome ?e }"
    )
    assert {(one.cause, one.effect, *one.citations) for one in hub.statements} == {
        tuple(term.value for term in row) for row in rows
    }
    assert (
        hub["https://identifiers.org/aop.events/2253"].label == "Gluten-reactive T cell receptors, generation"
    )
    assert not (hub.problems or hub.undeclared or any(one.year for one in hub.statements))


def test_a_variable_that_only_the_template_has_is_refused(load):
    query = (
        "CONSTRUCT { [] rdf:subject ?e ; rdf:predicate ontobn:dependsOn ; rdf:object ?c ; ontobn:sign ?sign } "
        "WHERE { ?c :leadsTo ?e %s"
    )
    for end in ("BIND('-' AS ?s) } # ?sign", "} VALUES ?sign { '-' }"):
        with pytest.raises(ontobn.OntobnError, match=r"constructs \?sign, which"):
            load(":A :leadsTo :B .", vocabulary=None, query=query % end)
    for end in ("BIND('-' AS $sign) }", "VALUES (?sign) { ('-') } }"):
        assert links(load(":A :leadsTo :B .", vocabulary=None, query=query % end)) == ["A>B:1-"]


def test_a_query_may_give_a_dependency_of_what_is_a_reification_too(turtle, tmp_path):
    (query := tmp_path / "both.rq").write_text(
        "CONSTRUCT { ?k rdf:subject ?e ; rdf:predicate ontobn:dependsOn2 ; rdf:object ?c ; ontobn:dependsOn3 ?n } "
        "WHERE { ?k :up ?c ; :down ?e ; :next ?n }"
    )
    hub = ontobn.load(turtle(":K :up :A ; :down :B ; :next :C ."), query=query)
    assert arcs_of(hub.extract(all=True)) == {"A>B:2", "C>K:3"}
