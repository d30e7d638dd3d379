"""Hubs from other people's tables: mappings, names in other files, and grounding."""

import csv

import pytest

import ontobn
from ontobn import MemoryFile
from ontobn.extraction import terminologies
from ontobn.ontology.terms import OBO, curie

ENDS = {"cause": "From", "effect": "To"}
TERMS = """ontology: hp

[Term]
id: HP:1
name: Finding

[Term]
id: HP:2
name: Fever
synonym: "Pyrexia" EXACT []
synonym: "Heat" RELATED []
xref: MESH:D005334
is_a: HP:1

[Term]
id: HP:3
name: Cough
synonym: "Cold" EXACT []
xref: ICD10:57
xref: PMID:7
is_a: HP:1

[Term]
id: HP:4
name: Chill
synonym: "Cold" EXACT []
synonym: "CO" EXACT []

[Term]
id: HP:5
name: obsolete Ague
is_obsolete: true
replaced_by: HP:2
"""


def table(*lines, name="links.csv"):
    return MemoryFile(name, "\n".join(lines).encode())


def links(hub):
    return {(hub.concepts[one.cause].label, hub.concepts[one.effect].label) for one in hub.statements}


def refused_rows(*arguments, **options):
    with pytest.raises(ontobn.SheetError) as refusal:
        ontobn.build(*arguments, **options)
    return {fault.row: fault.message for fault in refusal.value.faults}


@pytest.fixture(params=["whole", "indexed"])
def terms(request, tmp_path, monkeypatch):
    if request.param == "indexed":
        monkeypatch.setattr(terminologies, "LARGE", 0)
    (tmp_path / "terms.obo").write_text(f"remark: {request.param}\n{TERMS}")
    assert bool(ontobn.load(tmp_path / "terms.obo").terminologies) == (request.param == "indexed")
    return tmp_path / "terms.obo"


@pytest.mark.parametrize(
    ("more", "levels"),
    [
        ({"levels": {"1": 4, "Low": 2, "5": "ungraded"}}, [4, 2, 1, 1, 1]),
        ({"levels": {"1": 1, "*": "ungraded"}, "constants": {"strongest_level": 1}}, [1, 4, 4, 4, 4]),
    ],
)
def test_ungraded_rows_are_the_weakest(more, levels):
    rows = table("From,To,Grade", "A,B,1.0", "A,C,LOW", "A,D,5", "A,E,", "A,F,n.a.")
    hub = ontobn.build(rows, mapping={"columns": ENDS | {"level": "grade"}, **more})
    assert [one.level for one in hub.statements] == levels
    assert hub.statements[2].remarks == ("Grade: 5",)


def test_a_value_that_the_mapping_does_not_explain_is_a_fault():
    rows = table(
        "From,To,Grade,Verb,N", "A,B,4,,", "A,B,1,binds,", "A,B,1,,many", "A,B,1,inhibits,2", "A,A,1,,"
    )
    columns = ENDS | {"level": "Grade", "sign": "Verb", "count": "N"}
    faults = refused_rows(rows, mapping={"columns": columns, "levels": {"1": 4}, "signs": {"treats": "-"}})
    assert list(faults) == [2, 3, 4, 5, 6]
    assert "[levels]" in faults[2]
    assert "keep_loops" in faults[6]


def test_signs_constants_citations_and_a_heading_that_is_one_of_ours():
    rows = table(
        "# A download",
        "# From\tIDA\tTo\tIDB\tEFFECT\tPMID\tSentence",
        "#",
        "p53\tP1\tMDM2\tP2\traises it\t11|12\tlong",
        "TP53\tP1\tTP53\tP1\tbinds\t-\tlong",
    )
    mapping = {
        "keep_loops": True,
        "drop": "Sentence",
        "columns": ENDS | {"cause_id": "IDA", "effect_id": "IDB", "sign": "EFFECT", "citation": "PMID"},
        "signs": {"raises it": "+", "*": "none"},
        "constants": {"level": 2, "database": "Ours"},
        "prefixes": {"citation": "PMID:", "cause_id": "UniProt:", "effect_id": "UniProt:"},
        "separators": {"citation": "|"},
    }
    hub = ontobn.build(rows, mapping=mapping)
    assert links(hub) == {("TP53", "TP53"), ("TP53", "MDM2")}
    loop, link = hub.statements
    assert (link.sign, link.level, link.citations, loop.citations) == ("+", 2, ("PMID:11", "PMID:12"), ())
    assert link.remarks == ("EFFECT: raises it", "database: Ours")
    assert (hub["p53"], hub["p53"].xrefs) == (hub["UniProt:P1"], ("UniProt:P1",))
    assert "Columns not used: Sentence." in hub.doubts


def test_a_table_with_no_header_loses_no_row():
    rows = table("1\t2\ta, b", "A, x\tB\tc", name="links.txt")
    hub = ontobn.build(rows, mapping={"header": False, "columns": {"cause": 1, "effect": 2}})
    assert links(hub) == {("1", "2"), ("A, x", "B")}


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".omn", ".csv"])
def test_names_are_looked_up_in_turn(tmp_path, suffix):
    rows = table("From,To", "Event:1,Event:2", "Event:2,Event:3", "Event:3,Event:4")
    files = [
        table("ID;Title", "1;Rain", "2;Mud", "3;", name="a.csv"),
        table("event_1\tNo", "Event:3\tMud", name="b"),
    ]
    names = [
        {"file": "a.csv", "id": "ID", "name": "Title"},
        {"file": "b", "header": False, "id": 1, "name": 2},
    ]
    hub = ontobn.build(rows, mapping={"columns": ENDS, "names": names}, files=files)
    assert (hub.report.unnamed, hub.report.shared_names) == (["Event:4"], {"Mud": ["Event:2", "Event:3"]})
    back = ontobn.load(ontobn.save(hub, tmp_path / f"hub{suffix}")[0])
    assert [(one.label, *one.xrefs) for one in back.concepts.values()] == [
        ("Rain", "Event:1"),
        ("Mud", "Event:2"),
        ("Mud", "Event:3"),
        ("Event:4", "Event:4"),
    ]
    assert back.statements == hub.statements


def test_identifiers_that_a_program_took_for_numbers_still_meet():
    rows = table("From;To;PMID", "57;1364.0;12.345.678", "1,364;58.0;12345678.0")
    prefixes = {"cause_id": "E:", "effect_id": "E:", "citation": "PMID:"}
    hub = ontobn.build(rows, mapping={"columns": ENDS | {"citation": "PMID"}, "prefixes": prefixes})
    assert links(hub) == {("E:57", "E:1364"), ("E:1364", "E:58")}
    assert {one.citations for one in hub.statements} == {("PMID:12345678",)}


def test_a_bare_identifier_is_not_guessed_among_several_prefixes():
    rows, file = table("From,To", "Gene:1,Drug:1"), table("id,name", "1,Aspirin", name="a.csv")
    source = {"file": "a.csv", "id": "id", "name": "name"}
    hub = ontobn.build(rows, mapping={"columns": ENDS, "names": source}, files=[file])
    assert (links(hub), "names[0].prefix" in hub.doubts[0]) == ({("Gene:1", "Drug:1")}, True)
    hub = ontobn.build(rows, mapping={"columns": ENDS, "names": source | {"prefix": "Drug:"}}, files=[file])
    assert links(hub) == {("Gene:1", "Aspirin")}


def test_a_sheet_of_concepts_describes_identified_ones():
    rows = table("From,To,A,B", "Rain,Mud,X:1,X:2", "Mud,Slip,X:2,")
    concepts = table("concept,states,xrefs", "Rain,no;yes,", "Wet earth,dry;wet,X:2", name="concepts.csv")
    hub = ontobn.build(
        rows, mapping={"columns": ENDS | {"cause_id": "A", "effect_id": "B"}}, concepts=concepts
    )
    assert links(hub) == {("Rain", "Wet earth"), ("Wet earth", "Slip")}
    assert hub["X:1"].states == ("no", "yes")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[colums]", "colums is not known. The keys here are: .*columns"),
        ("cause = 'From'", r"Put cause under \[columns\]"),
        ("[columns]\ncuase = 'From'", "columns.cuase is not known. The keys here are: cause, effect"),
        ("[columns]\nheader = false", "above the first"),
        ("[columns]\ncause = 'Form'", "columns.cause is 'Form', but links.csv .* It has: From, To"),
        ("[columns]\ncause = 1", "header = false"),
        ("[columns]\ncause = 'From'", "columns.effect is missing"),
        ("[levels]\nhigh = 5", 'levels.high must be 1, 2, 3, 4 or "ungraded"'),
        ("[levels]\nhigh = 4", "needs columns.level"),
        ("[constants]\nlevle = 4", "constants.levle looks like level"),
        (
            "[[names]]\nfile = 'a'\nid = 1\nlabel = 2",
            r"names\[0\].label is not known. The keys here are: file",
        ),
        ("[[names]]\nfile = 'a'\nid = 1\nname = 2", "the file a, which is not among"),
        ("[columns", "is not TOML"),
    ],
)
def test_a_slip_in_the_mapping_is_named(text, said):
    with pytest.raises(ontobn.FileError, match=f"map.toml: .*{said}"):
        ontobn.build(table("From,To", "A,B"), mapping=table(text, name="map.toml"))


def test_an_uploaded_mapping_reads_no_file_of_this_disk(tmp_path):
    (path := tmp_path / "names.csv").write_text("A,Rain\n")
    mapping = table("[[names]]", f"file = '{path}'", "header = false", "id = 1", "name = 2", name="map.toml")
    with pytest.raises(ontobn.FileError, match="not among"):
        ontobn.build_files([table("From,To", "A,B"), mapping])
    files = [
        table("A,Rain", name="names.csv"),
        mapping,
        table("From,To", "A,Pyrexia"),
        table(TERMS, name="t.obo"),
    ]
    upload, _ = ontobn.build_files(files)
    assert links(upload.hub) == links(ontobn.load_files(upload.files).hub) == {("Rain", "Fever")}


@pytest.mark.parametrize(
    ("name", "outcome", "found"),
    [
        (f"{OBO}HP_2", "grounded by identifier", ["HP:2"]),
        ("HP:2", "grounded by identifier", ["HP:2"]),
        ("HP_2", "grounded by identifier", ["HP:2"]),
        ("mesh:D005334", "grounded by cross-reference", ["HP:2"]),
        ("FEVER", "grounded by label", ["HP:2"]),
        ("pyrexia", "grounded by synonym", ["HP:2"]),
        ("Cold", "ambiguous", ["HP:3", "HP:4"]),
        ("Co", "ambiguous", ["HP:4"]),
        ("HP:5", "obsolete", ["HP:2"]),
        ("Ague", "obsolete", ["HP:2"]),
        *((name, "not found", []) for name in ("Heat", "Fevers", "57", "OMIM:57", "HP:9")),
    ],
)
def test_grounding(terms, name, outcome, found):
    hub = ontobn.build(table("cause,effect", f"{name},Worry"), terms=terms)
    (one,) = (one for one in hub.report.groundings if one.concept.label != "Worry")
    assert (one.outcome.value, [curie(term.iri) for term in one.terms]) == (outcome, found)
    assert (hub.statements[0].cause == f"{OBO}HP_2") == outcome.startswith("grounded")
    assert len(hub.concepts) == (3 if outcome.startswith("grounded") else 2)


def test_terms_bring_ancestors_and_synonyms(terms):
    rows = table("cause,effect,count", "Flu,Finding,", "Fever,Sweat,2", "Pyrexia,Sweat,2")
    hub = ontobn.build(rows, terms=[terms])
    assert (hub["pyrexia"].parents, "Cough" in hub) == ((f"{OBO}HP_1",), False)
    assert len(hub.extract(["Flu", "Sweat"]).arcs) == 1
    assert {one.count for one in hub.statements} == {None, 4}
    assert "one term (1): 'Fever' and 'Pyrexia'" in str(hub.report)


def test_a_name_does_not_join_two_identifiers(terms):
    rows = table("From,To,A,B", "Fever,Fever,X:1,X:2", "Fever,Cough,X:1,X:3")
    hub = ontobn.build(rows, mapping={"columns": ENDS | {"cause_id": "A", "effect_id": "B"}}, terms=terms)
    assert [curie(hub[f"X:{at}"].iri)[:3] for at in (1, 2, 3)] == ["urn", "urn", "HP:"]


def test_the_command_writes_long_lists_whole(run, terms, tmp_path):
    (path := tmp_path / "links.csv").write_text(
        "cause,effect\n" + "".join(f"Drug {at},Fever\n" for at in range(9))
    )
    command = "build", path, "--terms", terms, "-o", tmp_path / "hub.ttl"
    outcome = run(*command)
    assert ("and 4 more" in outcome.out, "--report" in outcome.err) == (True, True)
    for _ in range(2):
        assert run(*command, "--report", tmp_path / "report.csv").code == 0
    with (tmp_path / "report.csv").open() as stream:
        assert [row["finding"] for row in csv.DictReader(stream)].count("not found") == 9
    assert run(*command, "--report", path).code == 2


@pytest.mark.parametrize(
    ("condition", "effects", "note"),
    [
        ("Qualifier != 'NOT' or qualifier = ''", "BD", ""),
        ("qualifier != 'not'", "D", "1 row for lack of a value under qualifier"),
        ("`Seen in` >= 1000 and qualifier in ('', 'NEVER')", "B", "No row has 'NEVER'"),
    ],
)
def test_a_filter_leaves_out_rows_and_counts_them(condition, effects, note):
    rows = table("From,To,Qualifier,Seen in,level", "A,B,,1200,1", "A,C,NOT,3,bad", "A,D,often,7,1")
    hub = ontobn.build(rows, mapping={"columns": ENDS, "filter": condition, "drop": "Qualifier"})
    assert [one.label for one in hub.concepts.values()] == ["A", *effects]
    assert (hub.report.rows, hub.report.filtered_out) == (3, 3 - len(effects))
    assert f"{3 - len(effects)} left out by the filter" in str(hub.report)
    assert note in " ".join(hub.doubts)


def test_a_filter_keeps_the_lines_of_faults_and_hides_no_shifted_row():
    rows = table("From,To,Verb", "A,B,no", "A,A,yes", "A,B, or C,yes")
    assert list(refused_rows(rows, mapping={"columns": ENDS, "filter": "Verb = 'yes'"})) == [3, 4]


@pytest.mark.parametrize(
    ("condition", "said"),
    [("Verb != 'NOT'", "keeps none of 2 rows.*or `Verb` = ''"), ("Verv = 'a'", "It has: From, To")],
)
def test_a_filter_that_cannot_be_meant_is_refused(condition, said):
    with pytest.raises(ontobn.FileError, match=said):
        ontobn.build(table("From,To,Verb", "A,B,", "A,C,NOT"), mapping={"columns": ENDS, "filter": condition})


def test_a_code_with_decimals_is_one_concept_at_either_end():
    rows = table("From,To", "278.0,250.0", "250.0,401.9")
    prefixes = {"cause_id": "ICD9:", "effect_id": "ICD9:"}
    hub = ontobn.build(rows, mapping={"columns": ENDS, "prefixes": prefixes})
    assert links(hub) == {("ICD9:278.0", "ICD9:250.0"), ("ICD9:250.0", "ICD9:401.9")}


def test_a_name_that_lacks_its_identifier_in_some_rows_is_noted():
    rows = table("From,To,A,B,level,citation", "Smoke,Cough,X:1,X:2,1,a", "Cough,Pain,,X:3,1,b")
    mapping = {"columns": ENDS | {"cause_id": "A", "effect_id": "B"}}
    (note,) = ontobn.build(rows, mapping=mapping).doubts
    assert "two concepts each: 'Cough'" in note
    hub = ontobn.build(rows, mapping=mapping, concepts=table("concept,xrefs", "Cough,X:2"))
    assert (len(hub.concepts), hub.doubts) == (3, ())


@pytest.mark.parametrize(
    ("name", "xref", "outcome", "found"),
    [
        ("Rain", "PMID:7", "not found", []),
        ("Whooping cough", "ICD10:57", "ambiguous", ["HP:3"]),
        ("Fever", "ICD10:57", "grounded by label", ["HP:2"]),
        ("Cold", "ICD10:57", "grounded by cross-reference", ["HP:3"]),
        ("Fever", "HP:9", "ambiguous", ["HP:2"]),
    ],
)
def test_a_loose_or_contrary_code_grounds_nothing(terms, name, xref, outcome, found):
    concepts = table("concept,xrefs", f"{name},{xref}")
    hub = ontobn.build(table("cause,effect", f"{name},Worry"), concepts=concepts, terms=terms)
    (one,) = (one for one in hub.report.groundings if one.concept.label == name)
    assert (one.outcome.value, [curie(term.iri) for term in one.terms]) == (outcome, found)


def test_a_filter_reads_numbers_as_the_sheet_does():
    rows = table("From,To,N,Size", 'A,B,"1,200","1,200"', 'A,C,3,"2,400"', "A,D,,few")
    mapping = {"columns": ENDS | {"count": "N"}}
    assert [one.count for one in ontobn.build(rows, mapping=mapping | {"filter": "N > 5"}).statements] == [
        1200
    ]
    with pytest.raises(ontobn.FileError, match="may group thousands"):
        ontobn.build(rows, mapping=mapping | {"filter": "Size > 2"})
    rows = table("From,To,Size", "A,B,3", "A,C,few")
    assert "'few' in row 3" in ontobn.build(rows, mapping={"columns": ENDS, "filter": "Size > 2"}).doubts[0]


def test_a_namespace_makes_iris_that_join_another_hub():
    start = "https://identifiers.org/aop.events/"
    rows = table("From,To", "Event:1,event:2", f"{start}2,Other:3")
    hub = ontobn.build(rows, mapping={"columns": ENDS, "namespaces": {"Event": start, "Evnet": start}})
    assert (len(hub.concepts), hub["Event:1"].iri) == (3, f"{start}1")
    assert "namespaces.Evnet is not used" in hub.doubts[0]
    assert ontobn.merge(hub, ontobn.build(table("cause,effect", f"{start}1,{start}2"))).report.same_iri == 2
    with pytest.raises(ontobn.FileError, match="Event must be an IRI"):
        ontobn.build(rows, mapping={"columns": ENDS, "namespaces": {"Event": "aop events"}})


@pytest.mark.parametrize("mapping", [None, {"columns": {"cause_id": "cause"}}])
def test_the_spellings_of_an_identifier_are_one_concept(mapping):
    hub = ontobn.build(table("cause,effect", "HP:2,A", "hp:2,B", f"{OBO}HP_2,C"), mapping=mapping)
    assert ({one.cause for one in hub.statements}, len(hub.concepts)) == ({f"{OBO}HP_2"}, 4)


def test_rows_with_one_fault_share_a_line():
    rows = table("cause,effect,sign", *(f"A,B,{word}" for word in ("isA", "isA", "binds", "isA")))
    with pytest.raises(ontobn.SheetError, match=r"\n  rows 2-3, 5: .*'isA'.*\n  row 4: .*'binds'.*$"):
        ontobn.build(rows, mapping={"signs": {"up": "+"}})


def test_a_table_with_no_known_header_is_pointed_to_a_mapping(run, tmp_path):
    (path := tmp_path / "links.sif").write_text("A\t1\tB\n")
    assert "--mapping" in run("build", path, "-o", tmp_path / "hub.ttl").err


@pytest.mark.parametrize("constants", [{}, {"inherited": "no"}, {"stated_on": "effect"}])
def test_inheritance_through_terms_is_told_unless_it_was_chosen(terms, constants):
    rows = table("cause,effect", "Flu,Finding", "Smoke,Cough", "Fever,Sweat")
    said = str(ontobn.build(rows, terms=terms, mapping={"constants": constants}).report)
    told = "2 grounded concepts beneath their effects: Flu -> Finding also gives Flu -> Fever."
    assert (told in said) == ('inherited = "no"' in said) == (not constants)


@pytest.mark.parametrize(
    ("cells", "is_needless"),
    [("a,,x", True), (",,", True), ("b,,x", False), ("a,2,x", False), ("a,,y", False)],
)
def test_a_row_that_says_more_than_an_inherited_one_is_needed(terms, cells, is_needless):
    rows = table("cause,effect,citation,count,tissue", "Flu,Finding,a,,x", f"Flu,Fever,{cells}")
    findings = ontobn.check(ontobn.build(rows, terms=terms))
    assert any(one.check == "already-inherited" for one in findings) == is_needless


@pytest.mark.parametrize("word", ["decreases", "-"])
def test_an_unlisted_sign_is_refused_or_is_one_of_the_others(word):
    rows = table("cause,effect,sign", f"A,B,{word}")
    assert "[signs]" in refused_rows(rows, mapping={"signs": {"up": "+"}})[2]
    assert ontobn.build(rows, mapping={"signs": {"*": "none"}}).statements[0].sign is None


@pytest.mark.parametrize(
    ("prefix", "bare"), [("PMID:", ["12"]), ("doi:", ["10.1000/x1"]), ("Ours:", ["12", "R7"])]
)
def test_only_a_bare_code_takes_the_citations_prefix(prefix, bare):
    texts = "12", "10.1000/x1", "R7", "J Virol 1991 Jan", "unpublished"
    rows = table("cause,effect,citation", *(f"A,B,{text}" for text in texts))
    hub = ontobn.build(rows, mapping={"prefixes": {"citation": prefix}})
    assert {one.citations[0] for one in hub.statements} == {
        prefix + one if one in bare else one for one in texts
    }


@pytest.mark.parametrize("size", ['"1,200"', "1.200"])
def test_a_filter_guesses_no_decimal_mark(size):
    mapping = {"filter": "Size > 2"}
    rows = "cause,effect,Size", f"A,B,{size}", "A,C,3"
    with pytest.raises(ontobn.FileError, match=r"may group thousands.*decimal ="):
        ontobn.build(table(*rows), mapping=mapping)
    proven = ontobn.build(table(*rows, "A,D,0.5"), mapping=mapping)
    told = ontobn.build(table(*rows), mapping=mapping | {"decimal": "."})
    assert len(proven.statements) == len(told.statements) == (2 if "," in size else 1)
