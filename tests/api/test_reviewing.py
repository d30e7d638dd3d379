"""From a review sheet into a hub. All papers and findings here are made up."""

import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

import ontobn
from ontobn import OntobnError, OverwriteError, Review, ReviewError, SheetError, Statement, Suggestion
from ontobn.extraction import terminologies
from ontobn.extraction.construct import Construction
from ontobn.reasoning.editing import journal
from ontobn.reasoning.review.standing import against_hub
from ontobn.reasoning.structure import Term
from tests.hubs import NS, hub_of, sketch
from tests.reasoning.test_standing import suggested
from tests.syntaxes import HUBS

HEADER = "cause,effect,citation,accept\n"
TERMS = "\n[Term]\nid: EX:1\nname: A\n\n[Term]\nid: EX:2\nname: C\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ontobn.save(sketch("A>B C>D E<D"), "hub.ttl")


def rejected(hub):
    return sorted(f"{one.cause.label}>{one.effect.label} {one.citation}" for one in ontobn.rejections(hub))


def cited(hub):
    hub = hub if isinstance(hub, ontobn.Hub) else ontobn.load(hub)
    links = ((">".join(map(hub.label_of, one[:2])), one.citations) for one in hub.statements)
    return sorted(f"{link} {text}" for link, citations in links for text in citations)


def filled(path, *changes):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        rows = [row | change for row, change in zip(csv.DictReader(stream), changes, strict=True)]
    with Path(path).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, sorted(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_each_row_is_accounted_for_and_a_second_time_changes_nothing(file, run):
    file(HEADER + "a,C,PMID:1,Y\nB,C,PMID:2,FALSE\nA,D,PMID:3,\nA,C,pmid 1,x\nno such,D,PMID:4,\n")
    assert "5 rows: 1 added, 1 rejected, 1 settled by another row, 2 undecided." in (
        run("add", "hub.ttl", "--sheet", "t.csv").out
    )
    assert (cited("hub.ttl"), rejected("hub.ttl")) == (["A>C PMID:1"], ["B>C PMID:2"])
    again = ontobn.add_reviewed("hub.ttl", "t.csv")
    assert not again
    assert again.outcomes == {"already there": (2, 5), "rejected before": (3,), "undecided": (4, 6)}
    change = ontobn.add_reviewed("hub.ttl", file(HEADER + "A,C,PMID:1,no\n"))
    assert "Row 2: the hub has this link from this source" in change.summary


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_sheet_keeps_all_and_so_does_the_statement(suffix):
    one = suggested("A>C", sign="-", year=2001, level=3, reference="Made up (1999)", accept=True)
    one = one._replace(sentence='=1+1; "A" <b>lowers</b> C, ß', remarks=("note: mine",), cause_words="A")
    ontobn.save(Review([one]), f"review{suffix}")
    assert list(ontobn.read_review(f"review{suffix}", "hub.ttl")) == [one._replace(row=2)]
    remarks = ("note: mine", "reference: Made up (1999)", f"sentence: {one.sentence}")
    assert ontobn.add_reviewed("hub.ttl", f"review{suffix}").added == (
        Statement(*one.link, 3, ("PMID:1",), 2001, remarks=remarks, sign="-"),
    )
    ontobn.save(ontobn.load("hub.ttl"), f"hub{suffix}")
    assert ontobn.load(f"hub{suffix}").statements == ontobn.load("hub.ttl").statements


def test_what_a_curator_reversed_or_retyped_wins_and_is_not_offered_again():
    rows = [suggested("A>C", score=0.9), suggested("B>C", "PMID:2", 0.8), suggested("A>D", "PMID:3")]
    ontobn.save(Review(rows), "review.csv")
    filled("review.csv", {"cause": "C", "effect": "A", "accept": "1"}, {"effect": "e", "accept": "yes"}, {})
    ontobn.add_reviewed("hub.ttl", "review.csv")
    assert cited("hub.ttl") == ["B>E PMID:2", "C>A PMID:1"]
    other_source = suggested("B>C", "PMID:9")
    assert against_hub(ontobn.load("hub.ttl"), [*rows, other_source]) == ([rows[2], other_source], 2, 0)


def test_a_copied_row_does_not_reject_its_undecided_original():
    ontobn.save(Review([suggested("A>C")] * 2), "review.xlsx")
    book = openpyxl.load_workbook("review.xlsx")
    book.active["B3"], book.active["D3"] = "D", True
    book.save("review.xlsx")
    assert ontobn.add_reviewed("hub.ttl", "review.xlsx").outcomes == {"added": (3,), "undecided": (2,)}
    assert (cited("hub.ttl"), rejected("hub.ttl")) == (["A>D PMID:1"], [])


def test_the_identifier_chooses_between_namesakes(turtle, file):
    hub = turtle("".join(f':{key} a owl:Class ; rdfs:label "{name}" .' for key, name in ("xM", "yM", "zZ")))
    ontobn.save(Review([Suggestion(Term(NS + "y", "M"), Term(NS + "z", "Z"), "PMID:1", 1, "")]), "review.csv")
    filled("review.csv", {"cause": "Z", "effect": "M", "accept": "yes"})
    assert ontobn.add_reviewed(hub, "review.csv").added[0][:2] == (NS + "z", NS + "y")
    with pytest.raises(ReviewError, match="'M' may be any of"):
        ontobn.add_reviewed(hub, file(HEADER + "M,Z,PMID:2,yes\n"))


@pytest.mark.parametrize(
    ("rows", "faulty", "words"),
    [
        ("B,A,PMID:2,yes\nE,C,PMID:3,yes\n", [3, 4], "inherited by E"),
        ("B,Cc,PMID:2,yes\nQ,A,PMID:3,no\n", [3, 4], "no concept is called 'Cc'"),
        ("A,C,PMID:1,no\n", [3], "row 2 has the same link and source"),
        ("B,B,PMID:1,yes\n", [3], "itself"),
    ],
)
def test_all_rows_that_cannot_be_followed_are_named_and_nothing_is_done(file, tmp_path, rows, faulty, words):
    before = (tmp_path / "hub.ttl").read_bytes()
    with pytest.raises(ReviewError, match=words) as caught:
        ontobn.add_reviewed("hub.ttl", file(f"{HEADER}A,C,PMID:1,yes\n{rows}"))
    assert (list(caught.value.faults), (tmp_path / "hub.ttl").read_bytes()) == (faulty, before)


def test_cells_that_do_not_fit_are_named(file):
    rows = "A,C,,maybe,,\nA,C,,?,,\nA,C,,y,5,\nA,C,,y,,#NAME?\n,C,,y,,\nA,C,PMID:1; PMID:2,y,,\nA,C,,y,,−\n"
    with pytest.raises(SheetError) as caught:
        ontobn.read_review(file(f"cause,effect,citation,accept,level,sign\n{rows}"))
    assert [fault.row for fault in caught.value.faults] == [2, 3, 4, 5, 6, 7]


def test_an_uncited_statement_does_not_take_the_date_of_a_supporting_paper():
    change = ontobn.add_reviewed("hub.ttl", [suggested("A>B", year=2020, accept=True)])
    assert not change.removed
    assert ontobn.load("hub.ttl").extract(["A", "B"], until=2000).arcs


@pytest.mark.parametrize("syntax", HUBS)
def test_every_syntax_is_edited_and_a_later_yes_wins(file, syntax, monkeypatch, tmp_path):
    hub = file(HUBS[syntax], "mine.owl")
    rows = "smoking,tooth decay,PMID:1,yes\ndose,smoking,PMID:2,no\ndose,tooth decay,PMID:3,no\n"
    ontobn.add_reviewed(hub, file(HEADER + rows))
    ontobn.add_reviewed(hub, file(HEADER + "dose,smoking,PMID:2,yes\n"))
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "empty"))
    assert {"smoking>tooth decay PMID:1", "dose>smoking PMID:2"} < set(cited(hub))
    assert rejected(hub) == ["dose>tooth decay PMID:3"]
    assert not ontobn.load(hub)["smoking"].rejected


@pytest.mark.parametrize("suffix", sorted(set(ontobn.Hub.SUFFIXES) - {".obo"}))
def test_rejections_survive_edits_and_every_format(suffix, file):
    odd = 'Made; up | "2001" according to \\ me'
    hub = file("format-version: 1.2\nontology: ex\n" + TERMS, "mine.obo")
    ontobn.add_reviewed(hub, [suggested("A>C", text, accept=False) for text in ("", odd)])
    ontobn.add_concept(hub, "C", synonyms="sea", output="edited.ttl")
    ontobn.save(ontobn.load("edited.ttl"), f"other{suffix}")
    assert rejected(f"other{suffix}") == ["A>C ", f"A>C {odd}"]


def test_more_rejections_than_a_cell_holds_survive_a_workbook():
    ontobn.add_reviewed("hub.ttl", [suggested("A>C", f"{n} {'x' * 500}", accept=False) for n in range(100)])
    ontobn.save(ontobn.load("hub.ttl"), "hub.xlsx")
    assert rejected("hub.xlsx") == rejected("hub.ttl")


def test_rejections_follow_their_concepts_into_a_merge_and_a_grounding(file):
    mine = file("cause,effect\nA,B\nB,D\n", "mine.csv")
    ontobn.add_reviewed(mine, file(HEADER + "A,D,PMID:1,no\n"))
    merged = ontobn.merge(mine, "hub.ttl", same=[("A", "A"), ("D", "D")])
    for hub in merged, ontobn.build(mine, terms="hub.ttl"):
        assert against_hub(hub, [suggested("A>D")]).rejected == 1


def test_rejections_come_back_from_the_cache(monkeypatch, tmp_path):
    ontobn.add_reviewed("hub.ttl", [suggested("A>C", accept=False)])
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "empty"))
    ontobn.load("hub.ttl")
    monkeypatch.delattr(Construction, "__init__")  # So it cannot be read anew.
    assert against_hub(ontobn.load("hub.ttl"), [suggested("A>C")]).rejected == 1


def test_rejections_are_found_in_a_terminology_index(monkeypatch, tmp_path):
    ontobn.save(hub_of([], names="ABC"), "terms.ttl")
    ontobn.add_reviewed("terms.ttl", [suggested("A>C", accept=False)])
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(terminologies, "LARGE", 0)
    hub = ontobn.load("terms.ttl")
    assert hub.terminologies
    assert (rejected(hub), against_hub(hub, [suggested("A>C")]).rejected) == (["A>C PMID:1"], 1)


def test_a_hub_remembers_rejections_between_the_terms_that_it_imports(monkeypatch, turtle):
    monkeypatch.setattr(terminologies, "LARGE", 0)
    turtle("<urn:terms> a owl:Ontology . :A a owl:Class . :B a owl:Class . :C a owl:Class .", "terms.ttl")
    hub = turtle("<urn:mine> a owl:Ontology ; owl:imports <terms.ttl> .", "mine.ttl")
    ontobn.add_reviewed(hub, [suggested("A>C", accept=False), suggested("B>C", accept=True)])
    assert ontobn.load(hub).terminologies
    ontobn.save(ontobn.load(hub), "mine.csv")
    ontobn.save(ontobn.merge(hub, "hub.ttl"), "merged.ttl")
    assert rejected(hub) == rejected("mine.csv") == rejected("merged.ttl") == ["A>C PMID:1"]


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".nt"])
def test_many_rows_give_the_same_file_from_an_excerpt_as_from_the_whole(suffix, monkeypatch):
    ontobn.save(sketch(" ".join(f"C{n}>C{n + 1} K{n}<C{n}" for n in range(60))), f"chain{suffix}")
    rows = [suggested(f"C0>C{n}", accept=bool(n % 4)) for n in range(2, 60, 2)]
    ontobn.add_reviewed(f"chain{suffix}", rows, output=f"part{suffix}")
    monkeypatch.setattr(journal, "_MOST_CLASSES", 0)
    ontobn.add_reviewed(f"chain{suffix}", rows, output=f"whole{suffix}")
    assert Path(f"part{suffix}").read_bytes() == Path(f"whole{suffix}").read_bytes()


def test_a_rejection_is_listed_and_taken_back(run):
    ontobn.add_reviewed("hub.ttl", [suggested("A>C", f"PMID:{n}", accept=False) for n in (1, 12)])
    assert run("rejections", "hub.ttl").out == "A -> C (PMID:1)\nA -> C (PMID:12)\n2 rejected suggestions.\n"
    line = "remove", "hub.ttl", "--rejection", "--cause", "A", "--effect", "C", "--citation", "PMID:1"
    assert run(*line).out == "Took back the rejection of A -> C (PMID:1)\n"
    assert (run(*line).code, rejected("hub.ttl")) == (2, ["A>C PMID:12"])


def test_a_copy_s_review_is_made_again_in_a_file_that_has_changed(tmp_path):
    workspace = ontobn.Workspace(tmp_path / "workspace")
    rows = [suggested("C>A", accept=True).reversed(), suggested("B>C", accept=False)]
    entry, _ = workspace.edit_copy(
        ontobn.load("hub.ttl"), "hub.ttl", lambda copy: ontobn.add_reviewed(copy, rows), "mine"
    )
    ontobn.add_reviewed("hub.ttl", [suggested("D>C", accept=False)])
    workspace.save_in_place(entry, "hub.ttl")
    assert cited("hub.ttl") == ["A>C PMID:1"]
    assert rejected("hub.ttl") == ["B>C PMID:1", "C>A PMID:1", "D>C PMID:1"]


def test_a_hub_in_a_spreadsheet_is_rewritten_only_if_nothing_is_lost(file):
    review = file(HEADER + "A,C,PMID:1,yes\nC,B,PMID:2,no\n", "review.csv")
    mine = file("cause;effect;ward\nA;B;east\nB;C;\n", "mine.csv")
    ontobn.add_reviewed(mine, review)
    assert "A;B;1;;;;;east" in mine.read_text()
    assert (cited(mine), rejected(mine)) == (["A>C PMID:1"], ["C>B PMID:2"])

    book = openpyxl.Workbook()
    for row in ("cause", "effect"), "AB", "BC":
        book.active.append(list(row))
    book.save("mine.xlsx")
    for source in "mine.xlsx", file("Our hub\n\ncause,effect\nA,B\nB,C\n", "titled.csv"):
        with pytest.raises(OntobnError, match="would be written anew"):
            ontobn.add_reviewed(source, review)
    ontobn.add_reviewed("mine.xlsx", review, output="new.xlsx")
    ontobn.add_reviewed("new.xlsx", file(HEADER + "C,A,PMID:3,no\n"))
    assert rejected("new.xlsx") == ["C>A PMID:3", "C>B PMID:2"]


def test_no_command_takes_a_review_sheet_for_statements(run, file):
    ontobn.save(Review([suggested("A>C")]), "review.xlsx")
    file("cause,effect,citation,score,sentence,accept\nA,C,PMID:1,0.9,Made up.,no\n", "short.csv")
    file("[constants]\nlevel = 2\n", "mapping.toml")
    for sheet in "review.xlsx", "short.csv":
        for line in (
            f"build {sheet} -o new.ttl",
            f"build {sheet} --mapping mapping.toml -o new.ttl",
            f"extract {sheet} --all",
            f"merge {sheet} hub.ttl -o new.ttl",
            f"import {sheet} -o new.ttl",
        ):
            assert "is a review sheet" in run(*line.split()).err, line


def test_a_curator_s_own_column_accept_stays_their_own(file):
    hub = ontobn.load(file(HEADER + "A,B,x,no\nB,C,y,\n"))
    assert len(hub.statements) == 2
    assert "every row is a statement" in " ".join(hub.doubts)
    hub = ontobn.load(file("cause,effect,score,sentence,accept\nA,B,1,Made up.,in May\n"))
    ontobn.save(hub, "again.csv")
    assert ontobn.load("again.csv").statements == hub.statements


def test_a_sheet_with_decisions_is_not_replaced():
    fresh = Review([suggested("A>C")])
    ontobn.save(Review([suggested("A>D")]), "review.csv")
    ontobn.save(fresh, "review.csv")
    filled("review.csv", {"accept": "no"})
    shutil.copy("review.csv", "mailed.csv")
    ontobn.save(ontobn.read_review("review.csv"), "saved.csv")
    for name in "review.csv", "mailed.csv", "saved.csv":
        with pytest.raises(OverwriteError):
            ontobn.save(fresh, name)


@pytest.mark.parametrize(("column", "cell"), [("inherited", "no"), ("Strongest level", "1")])
def test_what_a_statement_sheet_would_follow_is_not_taken_for_a_remark(file, column, cell):
    with pytest.raises(SheetError, match=r"row 2: .*delete"):
        ontobn.add_reviewed("hub.ttl", file(f"cause,effect,accept,level,{column}\nA,D,yes,1,{cell}\n"))
    (added,) = ontobn.add_reviewed(
        "hub.ttl", file("cause,effect,accept,inherited\nA,D,yes,yes\nB,D,,\n")
    ).added
    assert added.remarks == ()


def test_a_choice_among_namesakes_survives_saving_the_review(file):
    file("concept,iri\nanemia,http://x.org/disease\nanemia,http://x.org/sign\n", "twins.concepts.csv")
    hub = ontobn.load(file("cause,effect\nA,B\n", "twins.csv"))
    disease, sign = "http://x.org/disease", "http://x.org/sign"
    retyped = file(f"cause,effect,accept,cause_id,effect_id\n{sign},B,yes,{disease},{hub['B'].iri}\n")
    turned = Suggestion(Term(sign, "anemia"), Term(disease, "anemia"), "PMID:1", 1, "").reversed()
    ontobn.save(Review([*ontobn.read_review(retyped, hub), turned]), "saved.csv")
    assert {one.link for one in ontobn.read_review("saved.csv", hub)} == {
        (sign, hub["B"].iri),
        (disease, sign),
    }


@pytest.mark.parametrize("column", ["expected causes", "selected causes", "rejected cases"])
def test_a_concept_s_own_column_is_no_misspelling_of_rejected_causes(file, column):
    file(f"concept,{column}\nA,made up\n", "mine.concepts.csv")
    assert ontobn.load(file("cause,effect\nA,B\n", "mine.csv"))["A"].remarks == (f"{column}: made up",)


def test_diff_names_a_rejected_cause(file):
    ontobn.add_reviewed("hub.ttl", file(HEADER + "B,C,PMID:2,no\n"), output="new.ttl")
    assert "C, rejected: +'B according to PMID:2'" in str(ontobn.diff("hub.ttl", "new.ttl"))
