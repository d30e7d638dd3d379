"""Each rule of a merge, on hubs of a few concepts."""

import csv
import json

import pytest

import ontobn
from ontobn import Concept, Hub, Statement
from ontobn.extraction import terminologies
from ontobn.ontology.terms import OBO
from tests.hubs import NS, arcs_of, hub_of, sketch, some


def terms(base, prefixes=None, **xrefs):
    """Concepts with no statements, by local name or IRI."""
    concepts = {
        base + name: Concept(base + name, base + name, xrefs=tuple(sorted(own.split())))
        for name, own in sorted(xrefs.items())
    }
    return Hub(concepts=concepts, statements=(), prefixes=prefixes or {})


def joined(*hubs, **decisions):
    return {one[:2] for one in ontobn.merge(*hubs, **decisions).report.joins}


def link(**fields):
    return Statement("A", "B", **fields)


def kinds(merged):
    return [one.kind for one in merged.report.conflicts]


@pytest.mark.parametrize(
    ("first", "second", "joins"),
    [
        ("NCI:C3262", "NCIt:C3262", True),
        ("NCIT:C3262", "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#C3262", True),
        ("SNOMEDCT_US_2020_09_01:22253000", "http://snomed.info/id/22253000", True),
        ("MSH:D010146", "https://identifiers.org/mesh/D010146", True),
        ("CHEBI:15377", "https://identifiers.org/chebi/CHEBI:15377", True),
        ("UMLS_CUI:C0030193", "UMLS:C0030193", True),
        ("ORDO:558", "http://www.orpha.net/ORDO/Orphanet_558", True),
        ("http://example.org/terms#x", "http://example.org/terms#x", True),
        ("OMIM:558", "ORDO:558", False),
        ("ICD9CM:V10.3", "ICD10CM:V10.3", False),
        *((text, text, False) for text in ("PMID:12", "doi:10.1/x", "https://pubmed.ncbi.nlm.nih.gov/12")),
        *((text, text, False) for text in ("url:http://example.org/x", "C3262", "NCIT:n/a")),
    ],
)
def test_spellings_of_an_identifier(first, second, joins):
    assert bool(joined(terms("a:/", x=first), terms("b:/", y=second))) == joins


def test_a_curie_names_an_iri():
    merged = ontobn.merge(terms("a:/", x="DOID:1"), terms(OBO, DOID_1=""))
    assert list(merged.concepts) == [f"{OBO}DOID_1"]
    assert merged["a:/x"] == merged["DOID:1"]
    assert joined(terms("a:/", x="b:y"), terms("urn:b#", {"b": "urn:b#"}, y="")) == {("a:/x", "urn:b#y")}
    assert not joined(terms("a:/", {"p": "urn:one#"}, x="p:1"), terms("b:/", {"p": "urn:two#"}, y="p:1"))


def test_a_decision_holds_in_a_later_merge():
    first, second = terms("urn:a#", x=""), terms("urn:terms.html#", unknown="")
    merged = ontobn.merge(first, second, same=[(*first.concepts, *second.concepts)])
    assert ontobn.merge(merged, second).concepts == merged.concepts


def test_what_several_concepts_of_a_hub_share_identifies_nothing():
    hubs = (
        terms("a:/", x="ICD10:C61", y="ICD10:C61"),
        terms("b:/", x="ICD10:C61"),
        terms("c:/", x="ICD10:C61"),
    )
    report = ontobn.merge(*hubs).report
    assert (report.joins, report.ambiguous) == ((), ("ICD10:C61",))


def test_a_code_for_a_group_of_diseases_joins_only_with_a_name():
    def hub(iri, label):
        return Hub(concepts={iri: Concept(iri, label, xrefs=("ICD10:Q20.6",))}, statements=())

    assert joined(hub("a:/x", "Right isomerism"), hub("b:/x", "right isomerism"))
    report = ontobn.merge(hub("a:/x", "Right isomerism"), hub("b:/x", "Left isomerism")).report
    assert (report.joins, len(report.offers)) == ((), 1)


def test_a_chain_never_joins_two_concepts_of_a_hub():
    hubs = terms("a:/", x="M:1", y="M:3"), terms("b:/", p="M:1 M:2"), terms("c:/", q="M:2 M:3")
    report = ontobn.merge(*hubs).report
    assert (report.joins, len(report.offers)) == ((), 3)
    assert joined(*hubs, apart=[("a:/y", "c:/q")]) == {("a:/x", "b:/p"), ("b:/p", "c:/q")}
    with pytest.raises(ontobn.OntobnError, match="two concepts of one hub"):
        ontobn.merge(*hubs, same=[("a:/x", "b:/p"), ("a:/y", "b:/p")])


def test_joined_concepts_pool_all_that_is_said_of_them():
    first = Concept("a:/x", "Ache", ("a:/up",), (), ("hurt",), ("M:1",), ("One.",), ("no", "yes"))
    second = Concept("b:/x", "Pain", ("b:/up",), (), ("dolor",), ("M:1",), ("Two.",), ("mild", "bad"))
    hubs = (
        Hub(concepts={one.parents[0]: Concept(*one.parents * 2), one.iri: one}, statements=())
        for one in (first, second)
    )
    merged = ontobn.merge(*hubs)
    assert merged["Pain"] == first._replace(
        parents=("a:/up", "b:/up"),
        other_labels=("Pain",),
        synonyms=("dolor", "hurt"),
        xrefs=("M:1", "b:/x"),
        definitions=("One.", "Two."),
        remarks=("other states: mild; bad",),
    )
    assert kinds(merged) == ["states"]
    assert "no name is the same (1)\n  Ache = Pain (both have M:1)" in str(merged.report)


def test_equal_statements_pool_their_citations_within_a_year():
    first = hub_of([link(citations=("One",), year=2010)])
    second = hub_of([link(citations=("Two",), year=2010), link(citations=("Three",), year=2015)])
    merged = ontobn.merge({"a": first, "b": second})
    assert [(one.citations, one.origins) for one in merged.statements] == [
        (("One", "Two"), ("a", "b")),
        (("Three",), ("b",)),
    ]
    cited = {
        until: merged.extract(["A", "B"], until=until).arcs[0].support[0].citations for until in (2010, 2015)
    }
    assert cited == {2010: ("One", "Two"), 2015: ("One", "Three", "Two")}


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (hub_of([link(sign="+")]), hub_of([link(sign="-"), link()]), "sign"),
        (hub_of([link(probability=0.0)]), hub_of([link(probability=0.5)]), "probability"),
        (*(hub_of([link(citations=("One",), count=count)]) for count in (5, 7)), "count"),
        (sketch("A>B:1"), sketch("A>B:2"), "level"),
        (sketch("A>B"), sketch("B>A"), "direction"),
        (sketch("A>B B>C"), sketch("C>A"), "cycle"),
        (sketch("A<B X>Y"), sketch("B<A"), "hierarchy-cycle"),
    ],
)
def test_a_conflict_is_listed_once_and_loses_nothing(first, second, kind):
    merged = ontobn.merge(first, second)
    assert kinds(merged) == [kind]
    assert len(merged.statements) == len(first.statements) + len(second.statements)
    assert not kinds(ontobn.merge(merged, first))


def test_counts_are_added_up_but_never_doubled():
    first, second = (hub_of([link(citations=(text,), count=5)]) for text in ("One", "Two"))
    again = ontobn.merge(ontobn.merge(first, second), first)
    assert (again.extract(["A", "B"]).arcs[0].support[0].count, again.report.counted_once) == (10, 1)


def test_a_concept_that_another_hub_has_made_obsolete_stays(turtle):
    merged = ontobn.merge(sketch("A>B"), turtle(":A a owl:Class ; owl:deprecated true ."))
    assert (kinds(merged), len(merged.statements)) == (["obsolete"], 1)


def test_scales_are_brought_to_one():
    reversed_ = sketch("A>B:1", scale=1)
    merged = ontobn.merge({"a": reversed_, "b": sketch("A>B:4")})
    assert ([one.level for one in merged.statements], merged.report.rescaled) == ([4], ("a",))
    assert ontobn.merge(reversed_, sketch("B>C:2", scale=1)).scale == reversed_.scale


def test_an_origin_has_no_folder(tmp_path):
    for folder, text in ("one", "A>B"), ("two", "B>C"):
        (tmp_path / folder).mkdir()
        ontobn.save(sketch(text), tmp_path / folder / "hub.ttl")
    merged = ontobn.merge(list(tmp_path.glob("*/hub.ttl")))
    origins = {origin for one in merged.statements for origin in one.origins}
    assert [origin.split()[0] for origin in origins] == ["hub.ttl", "hub.ttl"]


def test_a_large_terminology_gives_what_either_hub_needs(turtle, monkeypatch):
    monkeypatch.setattr(terminologies, "LARGE", 0)
    turtle(
        "obo:T_2 rdfs:subClassOf obo:T_1 . obo:T_1 rdfs:subClassOf obo:T_0 . obo:T_9 a owl:Class .", "t.ttl"
    )
    first = turtle(f"<x:/a> owl:imports <t.ttl> . :B rdfs:subClassOf {some(':dependsOn', ':A')} .", "a.ttl")
    second = turtle(f':C oboInOwl:hasDbXref "T:1" ; rdfs:subClassOf {some(":dependsOn", ":B")} .', "b.ttl")
    merged = ontobn.merge(first, second)
    assert arcs_of(merged.extract(["A", "T:2"])) == {"A>T_2:1"}
    assert set(merged.concepts) == {f"{NS}A", f"{NS}B", *(f"{OBO}T_{n}" for n in range(3))}
    assert merged.report.left_out == {"a.ttl": 1}


def test_the_command_offers_names_and_takes_decisions(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("cause,effect\nDose,Xerostomia\n")
    (tmp_path / "b.csv").write_text("cause,effect\ndose,Pain\nXerostomias,Pain\n")
    for name, code in ("a", "C1"), ("b", "C2"):
        (tmp_path / f"{name}.concepts.csv").write_text(f"concept,ncit\nDose,{code}\n")
    command = "merge", "a.csv", "b.csv", "-o", "both.ttl"
    outcome = run(*command, "--report", "review.csv", "--report", "report.json")
    assert "1 only have the same name" in outcome.out
    assert "Xerostomia = Xerostomias (spelt alike)" in outcome.out
    assert [one["kind"] for one in json.loads((tmp_path / "report.json").read_text())["conflicts"]] == [
        "identifier"
    ]
    assert len(ontobn.load("both.ttl").concepts) == 4

    assert "3 concepts" in run(*command, "--same", "Xerostomia = Xerostomias").out
    (row,) = csv.DictReader((tmp_path / "review.csv").read_text("utf-8-sig").splitlines())
    for answer, told in ("Yes", "3 concepts"), ("no", "4 concepts"), ("perhaps", "row 2"):
        (tmp_path / "review.csv").write_text(
            f"first,second,accept\n{row['first']},{row['second']},{answer}\n"
        )
        outcome = run(*command, "--decisions", "review.csv")
        assert told in outcome.out + outcome.err
        assert "perhaps the same" not in outcome.out
    assert run("merge", "a.csv", "b.csv", "-o", "new.ttl", "--report", "review.csv").code == 2
    assert not (tmp_path / "new.ttl").exists()
    assert "Did you mean" in run(*command, "--same", "Xerostomi = Pain").err
    assert "another base" in run(*command, "--apart", "Dose = Dose").err


def built(row, **mapping):
    header = "cause,effect,a,b" if mapping else "cause,effect"
    mapping = mapping and {"columns": {"cause_id": "a", "effect_id": "b"}} | mapping
    return ontobn.build(ontobn.MemoryFile("t.csv", f"{header}\n{row}".encode()), mapping=mapping or None)


def test_different_names_that_made_one_iri_are_a_conflict():
    assert kinds(ontobn.merge(built("Smoke,CO"), built("Co,Rash"))) == ["name"]
    assert kinds(ontobn.merge(built("Smoke,Age"), built("age,Rash"))) == []
    first, second = built("Smoke,Cough,1,57", prefixes={}), built("Rain,Mud,57,3", prefixes={})
    assert kinds(ontobn.merge(first, second)) == ["name"]


def test_an_identifier_is_no_name():
    prefixes = {"cause_id": "E:", "effect_id": "E:"}
    merged = ontobn.merge(built("Smoke,,1,2", prefixes=prefixes), built("Wheeze,Rash,2,3", prefixes=prefixes))
    assert (merged["E:2"].label, merged.report.minted, kinds(merged)) == ("Wheeze", (), [])


@pytest.mark.parametrize("suffix", [".ttl", ".csv"])
def test_a_recipe_and_a_diff_follow_a_join(tmp_path, suffix):
    def hub(*rows):
        return ontobn.build(ontobn.MemoryFile("t.csv", "\n".join(["cause,effect", *rows]).encode()))

    old = hub("Dose,Xerostomia", "Xerostomia,Thirst", "Xerostomia,Caries")
    recipe = old.extract(all=True, vetoes=[("Xerostomia", "Caries", "no")], keep_unconnected=True)
    chosen = old.extract(["Dose", "Xerostomia"])
    merged = ontobn.merge(old, hub("Age,Dry Mouth"), same=[("Dry Mouth", "Xerostomia")])
    merged = ontobn.load(ontobn.save(merged, tmp_path / f"hub{suffix}")[0])
    assert [(arc.cause, arc.effect) for arc in merged.extract(recipes=chosen).arcs] == [("Dose", "Dry_Mouth")]
    assert "Caries" not in {arc.effect for arc in merged.extract(recipes=recipe).arcs}
    assert "0 added, 0 removed, 0 changed, 1 the same" in str(ontobn.diff(old, merged, recipes=chosen))


def test_a_recipe_does_not_choose_among_concepts_that_keep_its_iri():
    recipe = sketch("A>B").extract(["A", "B"])
    later = sketch("A>C A>D")
    concepts = {
        iri: one if one.label == "A" else one._replace(xrefs=(NS + "B",))
        for iri, one in later.concepts.items()
    }
    with pytest.raises(ontobn.LostConceptError):
        Hub(concepts=concepts, statements=later.statements).extract(recipes=recipe)


def test_all_bad_decisions_are_reported_with_their_rows(tmp_path):
    rows = "a:/x,b:/p,yes", "a:/z,b:/q,yes", "a:/y,b:/p,yes", "Nothing,b:/q,no", "a:/x,b:/q,maybe"
    (path := tmp_path / "decided.csv").write_text("\n".join(["first,second,accept", *rows]))
    with pytest.raises(ontobn.SheetError, match="rows 2, 4: These cannot all") as refusal:
        ontobn.merge(terms("a:/", x="", y="", z=""), terms("b:/", p="", q=""), decisions=path)
    assert [one.row for one in refusal.value.faults] == [2, 4, 5, 6]


def test_the_cycle_that_is_shown_needs_several_hubs():
    looped = sketch("A>B B>C C>A")
    (conflict,) = ontobn.merge(looped, sketch("B>X X>C")).report.conflicts
    assert conflict.message.startswith("B -> X -> C -> A -> B")
    assert not kinds(ontobn.merge(looped, sketch("C>X X>Y Y>C")))


def test_a_rule_is_unused_only_if_no_hub_uses_it(run, turtle, tmp_path):
    (rules := tmp_path / "rules.csv").write_text("property,direction\nleadsTo,causes\nblocks,causes\n")
    hubs = turtle(":A :leadsTo :B ."), "example:vap"
    said = run("merge", *hubs, "--vocabulary", rules, "-o", tmp_path / "both.ttl").err
    assert ("'blocks' is used in none" in said, "leadsTo" in said) == (True, False)
