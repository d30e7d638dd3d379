import pickle

import pytest

import ontobn
from ontobn import MemoryFile, Statement
from ontobn.extraction import terminologies
from tests.hubs import hub_of, some

TERMS = """
obo:T_1 a owl:Class ; oboInOwl:hasAlternativeId "T:7" ; oboInOwl:hasDbXref "T:404" .
obo:T_2 a owl:Class ; owl:deprecated true . obo:T_3 a owl:Class ; rdfs:subClassOf obo:T_1 . obo:U_1 a owl:Class .
"""
HUB = f"""
obo:T_1 a owl:Class ; rdfs:subClassOf {some(":dependsOn", "obo:T_9")} . obo:T_9 a owl:Class .
:A a owl:Class ; oboInOwl:hasDbXref "T:2", "t:3", "T:7", "U:2", "PMID:1" .
"""


def messages(findings, name):
    return [one.message for one in findings if one.check == name]


def test_each_disagreement_is_told_once_and_the_closest_first():
    stray = [Statement("B", "A", count=1, citations=(str(n),)) for n in range(3)]
    hub = hub_of(
        [
            *(Statement("A", "B", 2, count=900), Statement("A", "B", 1, count=100), *stray),
            *(Statement("C", "D", count=22), Statement("D", "C", count=276), Statement("D", "E", lag=1)),
            *(
                Statement("E", "D", 3, ("One", "Two"), sign="-"),
                Statement("E", "D", sign="+", origins=("b",)),
            ),
            *(Statement("F", "G", sign="+"), Statement("F", "G"), Statement("F", "G", lag=1, sign="-")),
        ]
    )
    findings = ontobn.check(hub)
    assert [text.partition(". ")[0] for text in messages(findings, "opposite-directions")] == [
        "D -> C (level 1, support 276) opposes C -> D (level 1, support 22)",
        "A -> B (level 2, support 1,000) opposes B -> A (level 1, support 3)",
    ]
    assert messages(findings, "opposite-signs") == [
        "E -> D both lowers (level 3, support 2) and raises (level 1, support 0, from b)."
    ]


@pytest.mark.parametrize("own", [{"sign": "-"}, {"sign": "+", "count": 3}, {"sign": "+", "probability": 0.1}])
def test_a_statement_that_says_more_is_not_already_inherited(own):
    hub = hub_of([Statement("A", "B", sign="+"), Statement("A", "C", **own)], [("C", "B")])
    assert not messages(ontobn.check(hub), "already-inherited")


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("way", ["import", "terms", "upload", "edited"])
def test_identifiers_are_looked_up(turtle, monkeypatch, way, indexed):
    if indexed:
        monkeypatch.setattr(terminologies, "LARGE", 0)
    terms = turtle(f"<x:/terms> a owl:Ontology . {TERMS}", "terms.ttl")
    path = turtle(HUB if way == "terms" else f"<x:/hub> owl:imports <terms.ttl> . {HUB}")
    hub = pickle.loads(pickle.dumps(ontobn.load(path))) if not indexed else ontobn.load(path)
    if way == "upload":
        hub = ontobn.load_files([MemoryFile(one.name, one.read_bytes()) for one in (path, terms)]).hub
    elif way == "edited":
        ontobn.add_concept(copy := ontobn.working_copy(hub, path), "New")
        hub = copy.hub
    findings = ontobn.check(hub, terms=[terms] if way == "terms" else [])
    alternative, lacking = messages(findings, "unknown-identifier")
    assert "'A' refers to T:7" in alternative
    assert "alternative identifier of T:1" in alternative
    assert "is T:9, which its terminology does not have" in lacking
    (obsolete,) = messages(findings, "obsolete-identifier")
    assert "'A' refers to T:2" in obsolete


def test_an_extract_of_a_terminology_is_one_finding(run, turtle):
    path = turtle("".join(f':C{n} a owl:Class ; oboInOwl:hasDbXref "T:{n}" . ' for n in range(100, 130)))
    told = run("check", path, "--terms", turtle(TERMS, "terms.ttl")).out
    assert "unknown-identifier (1)" in told
    assert "lacks 30 of the hub's 30" in told
    assert "declares no class" in run("check", path, "--terms", turtle("", "empty.ttl")).err


def test_an_imported_part_of_the_hub_is_no_terminology(turtle):
    turtle(":A a owl:Class .", "part.ttl")
    findings = ontobn.check(turtle("<x:/hub> owl:imports <part.ttl> . :B a owl:Class ."))
    assert not messages(findings, "unknown-identifier")
