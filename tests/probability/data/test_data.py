"""Tables of cases as people really save them, and mapping files. All cases are made up."""

import gzip

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.cells.expressions import Expression
from ontobn.translators.tables import bulk, case_files
from tests.networks import tables_equal
from tests.probability.learning.test_fitting import bare

NETWORK = bare(Site="", Dose="Site", Drug="Dose")
CLEAN = "Site,Dose,Drug\nLung,2,None\nLung,1.8,Café\nBrain,2,None\nBrain,,Café\nLung,2,\n"


def states(values, name="X", **mapping):
    model = ontobn.fit(bare(**{name: ""}), pd.DataFrame({name: values}), mapping={"nodes": {name: mapping}})
    return model.variables[0].states


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        gzip.compress(CLEAN.encode(), mtime=0),
        'Dose export;;;\n\n"SITE ";"Dose\n(Gy)"; drug;\n lung ;2,0;None;\nLung;1,80;Café;\n'
        ";;;\nBrain;2; None\n\nBrain;NA;Café;\nLung;2.0;;\n",
        '"Site" "Dose" "Drug"\n"Lung" 2 "None"\n"Lung" 1.8 "Café"\n"Brain" 2 "None"\n"Brain" NA "Café"\n"Lung" 2 NA\n',
        CLEAN.replace("Brain,2", "Site,Dose,Drug\nBrain,2 Gy").replace(",None", ', "None"'),
    ],
)
@pytest.mark.parametrize("piece", [0, 1 << 22, 24])
def test_a_table_as_people_save_it(file, monkeypatch, content, piece):
    clean = ontobn.fit(NETWORK, file(CLEAN, "clean.csv"))
    monkeypatch.setattr(bulk, "_PIECE", piece)
    monkeypatch.setattr(case_files, "_SMALL", 1 if piece else 1 << 14)
    messy = ontobn.fit(NETWORK, file(content))
    assert [one.states for one in clean.variables] == [("Brain", "Lung"), ("1.8", "2"), ("Café", "None")]
    assert (tables_equal(clean, messy), messy.summary.rows) == (True, 5)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".tsv", ".csv.gz"])
def test_other_formats_and_data_frames(file, tmp_path, suffix):
    frame = pd.read_csv(file(CLEAN), keep_default_na=False, na_values=[""]).astype({"Dose": "float32"})
    clean = ontobn.fit(NETWORK, file(CLEAN))
    assert tables_equal(clean, ontobn.fit(NETWORK, frame))
    saved = frame.astype({"Dose": float}).round(3) if suffix == ".xlsx" else frame
    assert tables_equal(clean, ontobn.fit(NETWORK, ontobn.save(saved, tmp_path / f"t{suffix}")[0]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("Site,Dose,Drug\n", "no rows"),
        (CLEAN + "Lung,2,5,None\n", "has 4 cells"),
        (CLEAN + "Total: 5\n", "has 1 cells"),
        (CLEAN + 'Lung,2,"None\nLung,2,None\n', "quotation mark"),
        ('Site,Dose,Drug\nLung,"1,800",None\n', "decimal"),
        ("site,SITE ,Dose,Drug\na,b,1,c\n", "all fit"),
    ],
)
def test_what_would_be_a_guess_is_an_error(file, content, message):
    with pytest.raises(ontobn.OntobnError, match=message):
        ontobn.fit(NETWORK, file(content))


def test_states():
    rng = np.random.default_rng(0)
    assert states([1, 2, None]) == ("1", "2")
    assert states(["IMRT ", "imrt", "IMRT", "T10", "T2"]) == ("IMRT", "T2", "T10")
    assert states([69.96, 70, 70.2, 1.8, 2, 2.333, 2.33], "dose") == ("1.8", "2", "2.33", "70", "70.2")
    assert len(states(rng.choice(np.arange(20, 80, 0.5), 2000), "dose")) == 120
    assert states(np.arange(20, 92), "age") == ("<44", "44 to <68", ">=68")
    assert len(states(rng.normal(30, 5, 500), "mean_dose")) == 4
    assert len(states(np.arange(20, 92), "age", bins=False)) == 72
    assert states([1, 2, 3, "x"], bins=[1.5]) == ("<1.5", ">=1.5", "x")
    assert states(
        ["Y", None, "n.a.", "2.0"], blank="no", missing=["N.A."], recode={"y": "yes", "2": "yes"}
    ) == ("no", "yes")


def test_declared_states_win():
    def counted(declared, values):
        model = ontobn.fit(
            bare(X=""), pd.DataFrame({"X": values}), mapping={"nodes": {"X": {"states": declared}}}, prior=0
        )
        return (model.variables[0].table * len(values)).round().tolist()

    assert counted(["0", "0-24", "24-48", ">48"], [0, 3, 24, 48, 49, "0-24"]) == [1, 2, 2, 1]
    assert counted(["NA", "None", "yes"], ["NA", "none", "YES"]) == [1, 1, 1]
    assert counted(["absent", "present"], [0, 1, True]) == [1, 2]
    assert counted(["1.8", "70"], [69.96, "1,8"]) == [1, 1]
    with pytest.raises(ontobn.ColumnError, match="'maybe' is none of the states"):
        counted(["no", "yes"], ["no", "maybe"])


def test_suspect_columns_are_pointed_out():
    frame = pd.DataFrame(
        {
            "constant": "a",
            "ticked": ["x", None] * 20,
            "status": ["alive", "alvie", "dead", "dead"] * 10,
            "name": [f"p{n}" for n in range(40)],
            "stay": [-1, *range(1, 40)],
        }
    )
    doubts = [
        " ".join(one.doubts) for one in ontobn.fit(bare(**dict.fromkeys(frame, "")), frame).summary.columns
    ]
    for doubt, word in zip(
        doubts, ["constant", "blank means", "'alvie'", "identifier", "-1 may mark"], strict=True
    ):
        assert word in doubt


DATED = "site;start;end\nLung;13.01.2020;23.01.2020\n"
DATED += "lung;01.02.2020;03.02.2020\nLung;01.02.2019;09.02.2019\nbrain;05.05.2020;\n"
MAPPING = {
    "derived": {"duration": "end - start", "long": "duration > 5"},
    "filter": "start >= '2020-01-01' AND site = 'LUNG'",
}


def test_derived_columns_and_a_filter_that_later_data_escapes(file):
    model = ontobn.fit(bare(duration="", long="duration"), file(DATED), mapping=MAPPING)
    assert ([one.states for one in model.variables], model.summary.filtered) == (
        [("2", "10"), ("no", "yes")],
        2,
    )
    assert ontobn.predict(model, file(DATED), "long")["row"].nunique() == 4
    assert ontobn.predict(model, ontobn.sample(model, 3), "long")["row"].nunique() == 3


def test_ambiguous_dates_are_not_guessed(file):
    path = file("start,end\n01/02/2020,03/02/2020\n")
    mapping = {"derived": {"days": "end - start"}}
    with pytest.raises(ontobn.ColumnError, match="day first"):
        ontobn.fit(bare(days=""), path, mapping=mapping)
    assert ontobn.fit(bare(days=""), path, mapping=mapping | {"dates": "month first"}).variables[
        0
    ].states == ("60",)


@pytest.mark.parametrize(
    "text",
    ["__import__('os').getcwd()", "a.b > 1", "a[0] > 1", "9 ** 9 ** 9 > a", "[x for x in a]", "a > ", "1 < 2",
     "a is None",
     "(" * 500 + "a" + ")" * 500, "-" * 1500 + "a", "a > 1 / 0",
     "lambda: a"],
)  # fmt: skip
def test_an_expression_is_never_code(text):
    with pytest.raises(ontobn.OntobnError, match="In the expression"):
        Expression(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fliter = 'a > 1'", "fliter is not known"),
        ("[nodes.Dose]\nbins = [3, 1]", "rising list"),
        ("[nodes.Dose]\nrules = []", "above the first"),
        ("[nodes.Dos]\nbins = 3", "Did you mean Dose"),
        ("[nodes.Dose]\ncolumn = 'Gy'", "no column 'Gy'"),
        ("rules = ['Dos > 1']", "no column 'Dos'"),
        ("filter = 'Dose > 99'", "keeps none of the 5"),
        ("filter = 'Drug > 1'", "needs its numbers"),
        ("filter = ", "not TOML"),
        pytest.param(f"[nodes.Dose]\nbins = [{'9' * 400}]", "rising list", id="huge edge"),
        pytest.param(f"[nodes.Dose]\nbins = {'9' * 5000}", "not TOML", id="huge number"),
    ],
)
def test_faults_in_a_mapping(file, text, message):
    with pytest.raises(ontobn.OntobnError, match=message):
        ontobn.fit(NETWORK, file(CLEAN), mapping=file(text, "m.toml"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("Drug\n", "Drug\n,(Gy),\n"),
        CLEAN.replace("Brain,2", "\ufeffSite,Dose,Drug\nBrain\0,2"),
        CLEAN.replace("Brain,NA", "Brain.,#DIV/0!"),
    ],
)
def test_units_joined_files_and_debris(file, content):
    clean, messy = ontobn.fit(NETWORK, file(CLEAN, "clean.csv")), ontobn.fit(NETWORK, file(content))
    assert (tables_equal(clean, messy), messy.summary.rows) == (True, 5)


def test_a_value_like_its_heading_is_no_second_header(file):
    model = ontobn.fit(bare(Boost=""), file("id,Boost\n1,Boost\n2,none\nid,Boost\n3,Boost\n"), prior=0)
    assert model.variables[0].table.ravel().tolist() == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize("piece", [0, 1 << 22, 24])
def test_a_ragged_row_is_named_by_its_line_alone(file, monkeypatch, piece):
    monkeypatch.setattr(bulk, "_PIECE", piece)
    monkeypatch.setattr(case_files, "_SMALL", 1 if piece else 1 << 14)
    with pytest.raises(ontobn.OntobnError, match="line 8: the row has 4") as fault:
        ontobn.fit(NETWORK, file("Title\n" + CLEAN + "Doe,Jane,2,None\n"))
    assert "Jane" not in str(fault.value)


def test_an_open_quote_near_the_top_of_a_long_file(file):
    with pytest.raises(ontobn.OntobnError, match="quotation mark"):
        ontobn.fit(NETWORK, file(CLEAN + 'Lung,2,"None\n' + "Lung,2,None\n" * 15000))


@pytest.mark.parametrize(
    ("start", "end", "expected"), [("20200131", "20200201", "1"), ("31.12.68", "01.01.69", "1")]
)
def test_compact_dates_and_short_years(file, start, end, expected):
    mapping = {"derived": {"X": "end - start"}}
    model = ontobn.fit(bare(X=""), file(f"start,end\n{start},{end}\n"), mapping=mapping)
    assert model.variables[0].states == (expected,)


def test_a_compact_date_is_no_constant():
    with pytest.raises(ontobn.OntobnError, match="2020-01-31"):
        Expression("start < 20200101")


def test_typed_values_need_no_setting():
    model = ontobn.fit(bare(X=""), pd.DataFrame({"X": [2.125, 2.0]}), mapping={"decimal": ","})
    assert model.variables[0].states == ("2", "2.125")
    assert states(pd.to_timedelta([36, 48, None], unit="h")) == ("1.5", "2")


def test_symbols_in_utf_8_stay_as_they_are(file):
    assert ontobn.fit(bare(X=""), file("X\nµ\n1\n≥5\n")).variables[0].states == ("1", "µ", "≥5")
