"""Each row, cell and column of a table is used, named as left out, or refused. All cases are made up."""

import os
import random
import threading

import openpyxl
import pytest
import xlsxwriter

import ontobn
from ontobn.cells.values import tidy
from ontobn.probability.data.omissions import RowKind
from ontobn.translators.tables import bulk, case_files
from tests.habits import clean_table, written
from tests.networks import tables_equal
from tests.probability.learning.test_fitting import bare

PLAN = bare(Intent="", Dose="Intent")
ARCS = "cause,effect\nIntent,Dose\n"


@pytest.fixture(params=["row by row", "in bulk", "in tiny pieces"])
def path_taken(request, monkeypatch):
    """Small files stand for long ones, which pyarrow splits."""
    if request.param != "row by row":
        monkeypatch.setattr(case_files, "_SMALL", 1)
    if request.param == "in tiny pieces":
        monkeypatch.setattr(bulk, "_PIECE", 40)


def workbook(path, *sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets:
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    for span in merged:
        book.worksheets[0].merge_cells(span)
    book.save(path)
    return path


def left_out(model):
    return {kind: sorted(lines) for kind, lines in model.summary.omissions.rows.items() if lines}


@pytest.mark.parametrize("seed", range(150))
def test_any_mix_of_habits_gives_the_clean_model_or_a_refusal(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    network, table = clean_table(rng)
    clean = ontobn.fit(network, written(table, tmp_path / "clean", rng, share=0).path)
    if seed % 3:
        monkeypatch.setattr(case_files, "_SMALL", 1)
        monkeypatch.setattr(bulk, "_PIECE", rng.choice([64, 500, 1 << 22]))
    file = written(table, tmp_path / "messy", rng, share=0.3)
    try:
        model = ontobn.fit(network, file.path)
    except ontobn.OntobnError:
        assert file.may_be_refused, file.habits
        return
    assert [one.states for one in model.variables] == [one.states for one in clean.variables], file.habits
    assert tables_equal(model, clean), file.habits
    assert model.summary.rows == clean.summary.rows
    assert model.summary.rows + len(model.summary.omissions.lines) + 1 == file.rows, file.habits
    assert set(model.summary.unused) == {"Patient", "Note"}


@pytest.mark.parametrize(
    "rows",
    [
        ['1\tcur\t60\t"see chart', "2\tcur\t60\tok", '3\tpal\t30\t2" bolus'],
        ['1\tcur\t60\t"see chart', "2\tcur\t60\tok", '3\tpal\t30\tbolus 2"'],
        ['1\tcur\t60\t"see chart', '2\tcur\t60\t"ok"', "3\tpal\t30\t"],
        ['1\t"cur\t60\t', '2\tcur"\t60\t', "3\tpal\t30\t"],
        ['1\tcur\t60\t"see chart', "2\tcur\t60\tok", "3\tpal\t30\t"],
    ],
)
@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
def test_a_stray_quote_swallows_no_patient(file, path_taken, rows, separator):
    text = "\n".join(["Plan\tIntent\tDose\tNote", *rows, ""]).replace("\t", separator)
    with pytest.raises(ontobn.FileError, match=r"line 2: a quotation mark"):
        ontobn.fit(PLAN, file(text))


def test_a_stray_quote_at_the_command_line(file, run, tmp_path):
    plans = file('Intent\tDose\tNote\ncur\t60\t"see\ncur\t60\tok\npal\t30\t2" bolus\n', "plans.tsv")
    hub = file('cause,effect,level,citation\nA,B,4,"One\nC,B,3,Two\nD,B,2,over 5" long\n', "hub.csv")
    for command in ("fit", file(ARCS, "arcs.csv"), plans), ("extract", hub, "--all"):
        outcome = run(*command, "-o", tmp_path / "out.json")
        assert (outcome.code, "line 2" in outcome.err, (tmp_path / "out.json").exists()) == (2, True, False)
    with pytest.raises(ontobn.FileError, match="line 2"):
        ontobn.load(hub)


def test_cells_of_several_lines_and_inch_marks_are_read(file, path_taken):
    rows = ['cur,60,"first, second, third\nfourth, fifth, sixth"', 'cur,60,2" bolus', 'pal,30,"a ""b""\n\nc"']
    assert ontobn.fit(PLAN, file("\n".join(["Intent,Dose,Note", *rows * 5]))).summary.rows == 15


@pytest.mark.parametrize(
    ("text", "rows", "lines"),
    [
        ("Intent,Dose\ncur,60\ncur,60\npal,30\nTotal,150\n", 3, [5]),
        (
            "Id,Intent,Dose\n1,cur,60\n2,pal,30\n3,pal,30\nSumme,,120\nMittelwert,,40\nSD,,17\n,,\n",
            3,
            [5, 6, 7],
        ),
        ("Id,Intent,Dose\n1,cur,60\n2,pal,30\n3,pal,30\nTotal (n=3),,\n", 3, [5]),
        ("Intent,Dose\nAll patients,150\ncur,60\ncur,60\npal,30\n", 3, [2]),
        ("Intent,Dose\ncur,60\ncur,66\ncur Total,126\npal,30\npal Total,30\nGrand Total,156\n", 3, [4, 6, 7]),
        ("Intent,Dose\n" + "cur,60\n" * 9 + "Total,600\n", 9, [11]),
        ("Intent;Dose\n" + "cur;60,5\n" * 20 + "Gesamt;1.210\n", 20, [22]),
    ],
)
def test_totals_are_no_patients(file, path_taken, text, rows, lines):
    model = ontobn.fit(PLAN, file(text))
    assert (model.summary.rows, left_out(model)[RowKind.TOTAL]) == (rows, lines)
    assert set(model.by_id["Intent"].states) <= {"cur", "pal"}


@pytest.mark.parametrize(
    "text",
    [
        "Intent,Dose\nSubtotal,60\nTotal,60\nBiopsy,40\nSubtotal,54\nTotal,60\n",
        "Intent,Dose\nPartial,54\nPartial,60\nBiopsy,40\nPartial,54\nTotal,60\n",
        "Intent,Dose\nTotal,60\nPartial,60\nTotal,60\nPartial,60\nTotal,60\n",
        "Intent,Dose\nCR,60\nPR,54\nPD,40\nCR,66\nSD,50\n",
        "Name,Intent,Dose\nAnn,1,60\nBo,1,60\nCy,2,30\nDee,2,30\nMax,1,60\n",
    ],
)
def test_a_total_resection_is_a_patient(file, path_taken, text):
    assert ontobn.fit(PLAN, file(text)).summary.rows == 5


def test_the_command_names_what_it_left_out(file, run, tmp_path):
    text = "Our plans\nId,Intent,Dose,\n1,cur,60,\n2,cur,60,x\n,,,\n3,pal,30,\nTotal,,150,\n\nMade by our office\n"
    outcome = run("fit", file(ARCS, "arcs.csv"), file(text), "-o", tmp_path / "m.json")
    assert "from 3 rows" in outcome.out
    assert outcome.err.splitlines()[1:] == [
        "Note: Left out: 1 title row (line 1); 2 empty rows (lines 5, 8); 1 summary row (line 7); "
        "1 footnote (line 9); column D, which has no heading.",
        "Note: Columns not used: Id.",
    ]


def test_pages_repeat_their_title_header_and_units(file, path_taken):
    top = "Our plans,\nIntent,Dose\n,cGy\n"
    model = ontobn.fit(PLAN, file(f"{top}cur,6000\nPage 1 of 2,\n{top.upper()}pal,3000\n* As prescribed,\n"))
    assert left_out(model) == {
        RowKind.TITLE: [1, 6],
        RowKind.SUBHEADING: [3, 8],
        RowKind.HEADER: [7],
        RowKind.REMARK: [5, 10],
    }
    assert ontobn.query(model, {"Dose": "60 Gy"}, targets="Dose")["Dose"]["6000"] == 1


def test_joined_exports_with_other_columns_are_refused(file, path_taken):
    with pytest.raises(ontobn.FileError, match="line 3: this is a second header"):
        ontobn.fit(PLAN, file("Intent,Dose\ncur,60\nDose,Intent\n30,pal\n"))
    with pytest.raises(ontobn.FileError, match="line 3: this is a second header"):
        ontobn.load(file("cause,effect\nA,B\nEffect,Cause\nC,B\n"))


def test_a_second_header_row_is_no_patient(file, run, tmp_path):
    rows = [["Intent", "Dose"], [None, "planned", "given"], ["cur", 60, 58], ["pal", 30, 30]]
    book = workbook(tmp_path / "w.xlsx", ("s", rows), merged=["A1:A2", "B1:C1"])
    for path in book, file("Intent,Dose,\n,planned,given\ncur,60,58\npal,30,30\n"):
        outcome = run("fit", file(ARCS, "arcs.csv"), path, "-o", tmp_path / "m.json")
        assert (outcome.code, "no values for Dose (is it 'Dose " in outcome.err) == (2, True)
        model = ontobn.fit(PLAN, path, mapping={"nodes": {"Dose": "Dose given"}})
        assert (model.summary.rows, model.by_id["Dose"].states) == (2, ("30", "58"))
    labelled = file("Intent,Dose\nAim of the treatment,Prescribed dose\n" + "cur,60\npal,30\n" * 6)
    assert left_out(ontobn.fit(PLAN, labelled)) == {RowKind.SUBHEADING: [2]}
    assert ontobn.fit(PLAN, file("Intent,Dose\ncur,see chart\n" + "cur,60\npal,30\n" * 6)).summary.rows == 13


def test_other_worksheets_are_named(tmp_path):
    path = workbook(
        tmp_path / "w.xlsx",
        ("Codes", [["Intent", "Meaning"], ["c", "x"]]),
        ("Plans", [["Intent", "Dose"], ["c", 60]]),
    )
    assert ontobn.fit(PLAN, path).summary.notes == ("Left out: the worksheet Codes.",)


def test_a_formula_with_no_value_is_refused_by_its_cell(run, tmp_path):
    hub = workbook(tmp_path / "hub.xlsx", ("s", [["cause", "effect", "level"], ["A", "B", "=2+2"]]))
    outcome = run("extract", hub, "--all")
    assert (outcome.code, "cell C2" in outcome.err) == (2, True)
    with pytest.raises(ontobn.FileError, match="cell C2"):
        ontobn.load(hub)
    for rows, cell in ([["cur", "=6*10"], ["pal", 30]], "B2"), ([["cur", 60], ["=A2", "=B2"]], "A3"):
        with pytest.raises(ontobn.FileError, match=f"cell {cell}"):
            ontobn.fit(PLAN, workbook(tmp_path / "w.xlsx", ("s", [["Intent", "Dose"], *rows])))
    unused = workbook(tmp_path / "w.xlsx", ("s", [["Intent", "Dose", "BED"], ["cur", 60, "=B2*1.2"]]))
    assert ontobn.fit(PLAN, unused).summary.unused == ("BED",)


@pytest.mark.parametrize("stored", [0, 60])
def test_the_zero_that_a_library_stores_for_a_formula_is_no_value(tmp_path, stored):
    with xlsxwriter.Workbook(tmp_path / "w.xlsx") as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["Intent", "Dose"])
        page.write_string(1, 0, "cur")
        page.write_formula(1, 1, "=6*10", None, stored)
    if stored:
        assert ontobn.fit(PLAN, tmp_path / "w.xlsx").by_id["Dose"].states == ("60",)
    else:
        with pytest.raises(ontobn.FileError, match="cell B2"):
            ontobn.fit(PLAN, tmp_path / "w.xlsx")


def test_a_sheet_names_what_it_left_out(file, run):
    hub = file("Our hub\n,cause,effect\n1,A,B\n,Cause,Effect\n\n2,B,C\n")
    note = "Left out: 1 title row (line 1); 1 repeated header (line 4); column A, which has no heading."
    assert note in run("extract", hub, "--all").err
    assert len(ontobn.load(hub).statements) == 2
    assert note in " ".join(map(str, ontobn.load_network(hub).notes))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_loses_no_rows(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    writer = threading.Thread(
        target=pipe.write_text, args=["Intent,Dose\n" + "cur,60\n" * 50_000], daemon=True
    )
    writer.start()
    assert ontobn.fit(PLAN, pipe).summary.rows == 50_000


RADIOTHERAPY = bare(Site="", Dose="Site", Fractions="Dose")


@pytest.mark.parametrize(
    "last",
    [
        "Plan Sum,,700,35",
        "P4,Total body,90,6",
        "P4,Total body,120,",
        "ALL,,120,6",
        "Sum Wei,,700,",
        "P4,Total,90,30",
    ],
)
def test_a_last_plan_is_not_taken_for_a_total(file, path_taken, last):
    past = file("Site,Dose,Fractions\nbone,30,10\nTotal,12,6\nlung,60,30\n", "past.csv")
    today = file("Plan,Site,Dose,Fractions\n" + "".join(f"P{n},bone,30,10\n" for n in range(3)) + last)
    assert ontobn.flag(ontobn.fit(RADIOTHERAPY, past), today).query("plan_flagged")["row"].max() == 4


def test_patients_are_not_taken_for_totals_or_units(file, path_taken):
    stays = "Intent,Side,Dose\nLobectomy,left,5\nWedge,right,3\nTotal laryngectomy,,12\nGross total,,8\n"
    assert ontobn.fit(PLAN, file(stays)).summary.rows == 4
    assert ontobn.fit(PLAN, file("Intent,Dose\nL,\nR,60\n")).summary.rows == 2
    assert ontobn.fit(bare(Sex="", Side=""), file("Sex,Side,Smoker\nM,L,Y\nF,R,N\n")).summary.rows == 2
    assert ontobn.fit(bare(A="", B=""), file("A,B\na,b\nb,a\nB,A\n")).summary.rows == 3
    assert ontobn.fit(bare(**{"1": "", "2": ""}), file(",1,2,3\n1,3,2,1\n2,1,1,3\n")).summary.rows == 2


@pytest.mark.parametrize(
    "end",
    [
        ",,181\n",
        ",,45.25\n",
        "Count,4,4\n",
        "N,4,4\n",
        "Std. Deviation,,24\n",
        "Report generated,2026-01-02,\n",
        ",,\nSummary,,\n,cur,131\n,pal,50\n",
        "\nLegend\ncur,curative intent\npal,palliative intent\n",
        "Plan,,Dose\n",
        "\x1a",
    ],
)
def test_what_reports_put_beneath_the_cases(file, path_taken, end):
    model = ontobn.fit(PLAN, file("Plan,Intent,Dose\n1,cur,61\n2,cur,70\n3,pal,30\n4,pal,20\n" + end))
    assert (model.summary.rows, model.by_id["Intent"].states) == (4, ("cur", "pal"))


def test_the_headers_of_a_registry_and_an_sql_client(file, path_taken):
    top = "Plan,Intent,Dose\nplan_barcode,therapy_intent,radiation_dosage\nCDE_ID:1,CDE_ID:22,CDE_ID:333\n"
    model = ontobn.fit(PLAN, file(top + "P1,cur,60\nP2,[Not Available],[Unknown]\nP3,pal,30\n" * 4))
    assert (model.summary.rows, model.by_id["Dose"].states) == (12, ("30", "60"))
    assert (
        ontobn.fit(
            PLAN, file(" Intent | Dose\n--------+-----\n cur | 60\n pal | 30\n(2 rows)\n")
        ).summary.rows
        == 2
    )
    with pytest.raises(ontobn.FileError, match="as R writes them"):
        ontobn.fit(PLAN, file('"Intent" "Dose"\n"1" "cur" 60\n"2" "pal" 30\n'))


def test_a_row_of_blanks_between_plans_is_not_checked(file, path_taken):
    model = ontobn.fit(PLAN, file("Intent,Dose\n" + "cur,60\npal,30\n" * 5, "past.csv"))
    found = ontobn.flag(model, file("Plan,Intent,Dose\n,,\nP1,cur,60\n\n,,\nP2,pal,30\n,,\n"), id="Plan")
    plans = found.drop_duplicates("row")
    assert list(zip(plans["Plan"], plans["plan_status"], strict=True)) == [
        ("P1", "passed"),
        ("", "not checked"),
        ("P2", "passed"),
    ]
    assert found.attrs["notes"] == ["Left out: 3 empty rows (lines 2, 4, 7)."]


def test_a_sheet_repeats_part_of_its_header(file):
    assert len(ontobn.load(file("cause,effect,level\nA1,B1,4\nCause,Effect,\nB1,C1,2\n")).statements) == 2


@pytest.mark.parametrize("seed", range(40))
def test_long_and_short_files_are_read_alike(file, monkeypatch, seed):
    """The cells are those on which two parsers may differ."""
    rng = random.Random(seed)
    odd = [
        "",
        " ",
        '"a"',
        ' "a"',
        '"l\nm"',
        '"s\r"',
        '2"',
        '"x',
        '"a""b"',
        '"p,q"',
        "A",
        "B",
        "MRN",
        "* note",
        "Total",
    ]

    def outcome(path):
        try:
            table = case_files.read_case_file(path, ["A", "B"])
            table.fetch(["A", "B"])
        except ontobn.FileError:
            return "refused"
        return [
            [tidy(values[code]) for code in codes] for values, codes in table.columns.values()
        ], table.omissions.lines

    for _ in range(25):
        separator, end = rng.choice(",;\t"), rng.choice(["\n", "\r\n", "\r", "\r\r\n"])
        rows = [
            [rng.choice(odd) if rng.random() < 0.25 else rng.choice("xyz1") for _ in range(3)]
            for _ in range(6)
        ]
        path = file(end.join(map(separator.join, [["A", "B", "ID"], *[["x", "y", "1"]] * 8, *rows, []])))
        short = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr(case_files, "_SMALL", 1)
            patch.setattr(bulk, "_PIECE", rng.choice([30, 1 << 22]))
            assert outcome(path) == short, path.read_bytes()
