"""Values and headings as people write them. All cases are made up."""

import datetime

import pandas as pd
import pytest

import ontobn
from ontobn.cells.dates import days
from ontobn.cells.values import key
from ontobn.probability.data.intervals import intervals
from ontobn.probability.network import Network, Variable
from tests.probability.data.test_data import states
from tests.probability.learning.test_fitting import bare
from tests.translators.tables.test_table_reader import ARCS, PLAN

WARD = """net {}
node Risk_0 { states = ("no" "yes"); }
node Risk_t { states = ("no" "yes"); }
node CRP_0 { states = ("<5" "5-50" ">50"); }
node CRP_t { states = ("<5" "5-50" ">50"); }
potential (Risk_0) { data = (0.8 0.2); }
potential (Risk_t | Risk_0) { data = ((0.8 0.2) (0.3 0.7)); }
potential (CRP_0 | Risk_0) { data = ((0.6 0.3 0.1) (0.1 0.3 0.6)); }
potential (CRP_t | Risk_t) { data = ((0.6 0.3 0.1) (0.1 0.3 0.6)); }
"""


def declared(name, own):
    frame = pd.DataFrame({name: own})
    fitted = ontobn.fit(bare(**{name: ""}), frame, mapping={"nodes": {name: {"states": own}}})
    return Network(fitted.variables)  # As from another program, with no mapping.


def read_as(model, name, value):
    """The state that a finding counts as, and whether that got a note."""
    found = ontobn.query(model, {name: value}, targets=name)
    return next((state for state, chance in found[name].items() if chance > 0.999), None), bool(found.notes)


@pytest.fixture
def fitted(file, run, tmp_path):
    """The model that the command makes of a table, which must equal that of Python; and what it printed."""

    def fit(text, name="t.csv"):
        outcome = run("fit", file(ARCS, "arcs.csv"), file(text, name), "-o", tmp_path / "m.json")
        assert outcome.code == 0, outcome.err
        model, own = ontobn.load_network(tmp_path / "m.json"), ontobn.fit(PLAN, tmp_path / name)
        assert [one.states for one in model.variables] == [one.states for one in own.variables]
        return model, outcome.out

    return fit


def test_a_column_feeds_one_node(file, run, tmp_path):
    arcs = file("cause,effect\nDose (planned),Dose (delivered)\n", "arcs.csv")
    for heading in ("Dose (planned)", "Dose"):
        plans = file(f"{heading},Intent\n60,cur\n30,pal\n")
        outcome = run("fit", arcs, plans, "-o", tmp_path / "m.json")
        assert (outcome.code, (tmp_path / "m.json").exists()) == (2, False)
        with pytest.raises(ontobn.MissingColumnsError) as fault:
            ontobn.fit(arcs, plans)
        assert "Dose (delivered)" in fault.value.nodes
    with pytest.raises(ontobn.ColumnError, match="cannot hold both"):
        ontobn.fit(arcs, plans, mapping={"nodes": {"Dose (planned)": "Dose", "Dose (delivered)": "Dose"}})


@pytest.mark.parametrize(
    ("node", "heading", "fits"),
    [
        ("ER+", "ER-", False),
        ("ER+", "ER", False),
        ("ER+ status", "er+_status", True),
        ("Age <50", "Age >50", False),
        ("V2.0", "V20", False),
        ("V20 (%)", "V20 (cc)", False),
        ("Dose", "Dose (boost)", False),
        ("Stage", "Stage (N)", False),
        ("Dose", "DOSE [cGy]", True),
        ("Dose (Gy)", "dose", True),
        ("Sex", "Sex (m/f)", True),
        ("T Stage", "t-stage", True),
    ],
)
def test_a_near_miss_is_offered_and_never_taken(node, heading, fits):
    network, frame = Network((Variable(id=node, label=node),)), pd.DataFrame({heading: [1, 2]})
    if fits:
        assert ontobn.fit(network, frame).summary.columns[0].column == heading
    else:
        with pytest.raises(ontobn.MissingColumnsError):
            ontobn.fit(network, frame)


def test_every_command_names_spare_columns_and_nodes_with_none(file, run, tmp_path):
    (model,) = ontobn.save(
        ontobn.fit(bare(A="", B="A", Dose="A"), pd.DataFrame({"A": [1, 2], "B": [1, 2], "Dose": [1, 2]})),
        tmp_path / "m.json",
    )
    table = file("A,B,Dose (boost),id,day\n" + "1,1,1,p,1\n2,2,2,q,1\n" * 20)
    timed = ["--id", "id", "--time", "day", "--target", "A"]
    for command in (
        ["predict", "--target", "A"],
        ["flag"],
        ["evaluate"],
        ["evaluate", "--target", "A"],
        ["evaluate", *timed],
    ):
        err = run(command[0], model, table, *command[1:]).err
        assert "no column for Dose (is it 'Dose (boost)'?)" in err
        assert "Columns not used: Dose (boost)" in err
    err = run(
        "monitor", file(WARD, "w.net"), file("id,day,CRP,Risks\np,1,3,no\n"), *timed[:4], "--target", "Risk"
    ).err
    assert "no column for Risk (is it 'Risks'?)" in err and "Columns not used: Risks" in err
    taken = run(
        "flag", model, file("A,B,Boost\n1,1,2\n"), "--mapping", file('nodes.Dose = "Boost"', "m.toml")
    )
    assert (taken.code, taken.err) == (0, "")


def test_thousands_are_one_dose_or_refused(file, run, tmp_path):
    plans = file("Intent\tDose\ncur\t7.000\ncur\t7000\n", "t.tsv")
    outcome = run("fit", file(ARCS, "arcs.csv"), plans, "-o", tmp_path / "m.json")
    assert (outcome.code, 'decimal = ","' in outcome.err) == (2, True)
    assert ontobn.fit(PLAN, plans, mapping={"decimal": ","}).by_id["Dose"].states == ("7000",)


@pytest.mark.parametrize(
    ("separator", "doses", "expected"),
    [
        (";", ["7.000", "7000"], ("7000",)),
        (";", ["7,000", "7000"], None),
        (",", ["7.000", "7000"], None),
        (",", ['"7,000"', "6600"], ("6600", "7000")),
        ("\t", ["7.000", "6.600"], None),
        ("\t", ["2.125", "2"], ("2", "2.125")),
        ("\t", ["1,800", "2"], ("1.8", "2")),
        ("\t", ["7 000", "7'000", "7’000", "7\u202f000"], ("7000",)),
        (",", ["60.000", "70.000"], ("60", "70")),
    ],
)
def test_marks_between_digits(file, separator, doses, expected):
    path = file(
        "\n".join(
            f"{intent}{separator}{dose}"
            for intent, dose in [("Intent", "Dose"), *(("c", one) for one in doses)]
        )
    )
    if expected:
        assert ontobn.fit(PLAN, path).by_id["Dose"].states == expected
    else:
        with pytest.raises(ontobn.ColumnError, match="may group thousands"):
            ontobn.fit(PLAN, path)


@pytest.mark.parametrize("sign", ["011", "V10.3"])
def test_codes_that_look_like_numbers(fitted, sign):
    model, _ = fitted(f"Intent,Dose\n174.1,60\n174.10,60\n{sign},30\n11,30\n")
    assert set(model.by_id["Intent"].states) == {"174.1", "174.10", sign, "11"}
    assert read_as(model, "Intent", "174.10") == ("174.10", False)
    with pytest.raises(ontobn.OntobnError, match="no state"):
        ontobn.query(model, {"Intent": "11.0"})


def test_elsewhere_two_spellings_are_one_number(fitted):
    model, out = fitted("Intent,Dose\ncur,1.8\ncur,1.80\n")
    assert (model.by_id["Dose"].states, "read 1.80 as 1.8" in out) == (("1.8",), True)
    assert states(["1.1", "1.10"], codes=True) == ("1.1", "1.10")
    assert states(["05", "5"], codes=False) == ("5",)
    assert states(["011", "11"], recode={"11": "other"}) == ("011", "other")
    assert len(states(["123456789012345678", "123456789012345679"])) == 2


def test_centigray(fitted):
    model, _ = fitted("Intent,Dose\ncur,60 Gy\ncur,60\ncur,6000 cGy\npal,30Gy\npal,<5\n")
    assert model.by_id["Dose"].states == ("30", "60", "<5")
    assert states(["6000", "60 Gy", "3000"], "Dose") == ("3000", "6000")


@pytest.mark.parametrize(
    ("heading", "scale"), [("Dose", 1), ("Dose (Gy)", 1), ("Dose", 100), ("Dose [cGy]", 100)]
)
def test_later_plans_come_in_the_models_unit(heading, scale):
    past = pd.DataFrame({"Intent": ["cur", "pal"] * 20, heading: [60 * scale, 30 * scale] * 20})
    model = ontobn.fit(PLAN, past, mapping={"rules": [f"Dose < {70 * scale}"]})
    for column, right, wrong in (
        ("Dose", "6000 cGy", "60 cGy"),
        ("Dose (cGy)", 6000, 60),
        ("Dose (Gy)", 60, 6000),
    ):
        found = ontobn.flag(model, pd.DataFrame({"Intent": "cur", column: [right, wrong]}))
        assert found.drop_duplicates("row")["plan_status"].tolist() == ["passed", "flagged"]


def test_a_rule_keeps_the_unit_of_a_column_that_is_no_node():
    past = pd.DataFrame({"Intent": "cur", "Dose": 60, "Cord (Gy)": [40, 42]})
    model = ontobn.fit(PLAN, past, mapping={"rules": ["Cord <= 45"]})
    today = pd.DataFrame({"Intent": "cur", "Dose": 60, "Cord (cGy)": [4400, 4600, None]})
    assert ontobn.flag(model, today).drop_duplicates("row")["plan_status"].tolist() == [
        "passed",
        "flagged",
        "not checked",
    ]


def test_other_units():
    assert states(["3D", "6 MV", "6 MeV", "5FU"]) == ("3D", "5FU", "6 MeV", "6 MV")
    assert states(["6 months", "1 year", "18 months"]) == ("6", "12", "18")
    assert states(["10 mg", "10 mL"]) == ("10 mg", "10 mL")
    assert states(["80 mg/L", "8 mg/dL", "80"], unit="mg/L") == ("80",)
    with pytest.raises(ontobn.ColumnError, match="unit ="):
        states(["80 mg/L", "8 mg/dL", "80"])


def test_local_marks_of_a_blank(fitted):
    marks = ["n.a.", "#NV", "N.A", "k.A.", "#N/B", "#WERT!", "NULL", "-"]
    model, _ = fitted(
        "Intent,Dose\n" + "".join(f"{text},60\n" for text in ["None", "N0", "NX", "unknown", *marks])
    )
    assert model.by_id["Intent"].states == ("N0", "None", "NX", "unknown")
    assert states(["+", "-", "++"]) == ("+", "++", "-")
    assert states([1, 2, "unknown"]) == ("1", "2")


def test_censored_values_in_training():
    found = states([*["<3"] * 30, *[">200"] * 20, *range(3, 200, 4)], "CRP", bins=5)
    assert (found[0], found[-1], len(found)) == ("<3", ">=200", 5)
    assert states(["<5", "< 5", "<5 Gy", "60"], "Dose") == ("60", "<5")


@pytest.mark.parametrize(
    ("bins", "value", "state", "noted"),
    [
        (["<5", "5-50", ">50"], "<3", "<5", False),
        (["<5", "5-50", ">50"], "≥ 200", ">50", False),
        (["<5", "5-50", ">50"], "<10", None, True),
        (["<5", "5-50", ">50"], "10-20", "5-50", False),
        (["0-5", "5-50"], "<0,5", "0-5", False),
        (["<5", "5-50", ">50"], "80 mg/L", ">50", True),
        (["<5 mg/L", ">=5 mg/L"], "0.6 mg/dL", ">=5 mg/L", False),
        (["0 - 40", "40 - 65", "65 - infinity"], 90, "65 - infinity", False),
        (["(-Inf,0]", "(0,40]", "(40,Inf]"], 40, "(0,40]", False),
        (["[0;1.5[", "[1.5;3]"], 1.5, "[1.5;3]", False),
        (["under 40", "40 to 64", "65 and over"], 65, "65 and over", False),
        (["0-4", "5-9"], 4.4, "0-4", True),
        (["0-4", "5-9"], 4.5, "5-9", True),
        (["1.0-1.8", "1.9-2.5"], 1.84, "1.0-1.8", True),
        (["0-4", "5-9"], 11, "5-9", True),
        (["0-4", "5-9"], 90, None, True),
        (["0-4", "5-9"], -1, None, True),
        (["<5", "5-9"], 900, None, True),
    ],
)
def test_a_value_finds_its_bin(bins, value, state, noted):
    assert read_as(declared("X", bins), "X", value) == (state, noted)


def test_gaps_between_bins():
    assert read_as(declared("Age", ["40-64", "65-79"]), "Age", 64.9) == ("40-64", True)
    with pytest.raises(ontobn.OntobnError, match="no state '15'"):
        ontobn.query(declared("X", ["0-10", "20-30"]), {"X": 15})
    assert intervals(["1,8", "T1-2", "2020-01-03", "1.8"]) == [None] * 4


@pytest.fixture
def followed(file, run):
    """The time and state of CRP in each slice, which the command and Python must agree on."""

    def follow(*rows, **options):
        model, table = file(WARD, "ward.net"), file("\n".join(["id,day,CRP", *(f"A,{row}" for row in rows)]))
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        outcome = run("monitor", model, table, "--id", "id", "--time", "day", "--target", "CRP", *flags)
        frame = ontobn.monitor(model, table, id="id", time="day", targets="CRP", **options)
        assert len(outcome.out.splitlines()) == len(frame) + 1
        assert all(note in outcome.err for note in frame.attrs["notes"])
        return [(str(one.time), one.state) for one in frame.query("probability > 0.999").itertuples()]

    return follow


def test_times_and_values_on_a_ward(followed):
    assert (
        followed("2026-03-01 8:00 a.m.,3", "2026-03-02 8:00 p.m.,80", slice="12h")[-1][0]
        == "2026-03-02 12:00"
    )
    assert followed("01MAR2026:08:00:00,3", "02MAR2026:08:00:00,80") == [
        ("2026-03-01", "<5"),
        ("2026-03-02", ">50"),
    ]
    assert [state for _, state in followed("1,<3", "2,>200", "3,80 mg/L", "4,< 5")] == [
        "<5",
        ">50",
        ">50",
        "<5",
    ]
    short = "26-03-01,3", "26-03-02,80", "26-03-03,80"
    with pytest.raises(ontobn.OntobnError, match="year first"):
        followed(*short)
    assert [time for time, _ in followed(*short, dates="year first")] == [
        "2026-03-01",
        "2026-03-02",
        "2026-03-03",
    ]


def test_one_bad_time_spoils_its_own_row(followed, tmp_path):
    rows = [f"{day},3" for day in range(1, 12)]
    assert len(followed(*rows, "see chart,80")) == 11
    table, options = tmp_path / "t.csv", {"id": "id", "time": "day", "targets": "CRP"}
    assert (
        "'see chart' in row 12 (line 13)"
        in ontobn.monitor(tmp_path / "ward.net", table, **options).attrs["notes"][0]
    )
    with pytest.raises(ontobn.ColumnError, match="row 12"):
        ontobn.monitor(tmp_path / "ward.net", table, **options, beliefs=ontobn.Beliefs())


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14 20:30",
        "3/14/2026 8:30 PM",
        "3/14/26 8:30:00 p.m.",
        "14.03.2026 20.30",
        "14.03.26, 20:30 Uhr",
        "14/03/2026 20h30",
        "14MAR2026:20:30:00",
        "14MAR26:20:30",
        "14-Mar-26 8:30pm",
        "Sat, March 14th, 2026 at 8:30 P.M.",
        "2026-03-14T20:30:00.000+01:00",
        "2026/03/14 20:30 CET",
        "14. März 2026 20:30",
        "14-Mrz-26 20:30",
    ],
)
def test_spellings_of_a_time(text):
    (day,) = days([key(text)], "time")
    assert datetime.datetime(1970, 1, 1) + datetime.timedelta(
        seconds=round(day * 86400)
    ) == datetime.datetime(2026, 3, 14, 20, 30)


def test_noon_midnight_and_words_after_a_time():
    found = days(
        [key(f"1970-01-01 {time}") for time in ("12:00 a.m.", "12 PM", "8:00 evening", "13:00 am")], "time"
    )
    assert found[:2] == [0, 0.5] and all(day != day for day in found[2:])


def test_short_years():
    assert days(["1970-01-01 24:00:00", "1970-01-01 24:00"], "day") == [1, 1]
    assert days(["13-01-26", "14-01-26"], "day") == days(["2026-01-13", "2026-01-14"], "day")
    assert days(["98-03-01"], "day") == days(["1998-03-01"], "day")
    with pytest.raises(ontobn.ColumnError, match="year"):
        days(["26.03.01", "26.03.02"], "day")


@pytest.mark.parametrize("order", ["highest", "<5;5-50;>50", ["<5", "5-50", ">50"]])
def test_one_text_is_never_read_letter_by_letter(file, order):
    table = pd.DataFrame({"id": 1, "day": 1, "CRP": [3, 80]})
    for options in {"severity": {"CRP": order}}, {"mapping": {"nodes": {"CRP": {"severity": order}}}}:
        found = ontobn.monitor(file(WARD, "w.net"), table, id="id", time="day", targets="CRP", **options)
        assert found.query("probability == 1")["state"].tolist() == [">50"]


def test_a_wrong_unit_passes_no_plan_and_spoils_no_other():
    past = pd.DataFrame({"Total Dose": [70, 60] * 10, "Days": [49, 42] * 10, "Duration": [49, 42] * 10})
    network = Network(tuple(Variable(id=name, label=name) for name in past))
    model, usual = ontobn.fit(network, past), {"Total Dose": 70, "Days": 49, "Duration": 49}
    changes = [
        ({"Total Dose": "70 GyE", "Days": "7 weeks"}, "passed"),
        ({"Total Dose": "70 MU"}, "flagged"),
        ({"Total Dose": "70%"}, "flagged"),
        ({"Days": "49 weeks"}, "flagged"),
        ({"Days": "49 Gy"}, "flagged"),
        ({"Duration": "49 weeks"}, "flagged"),
        ({}, "passed"),
    ]
    found = ontobn.flag(model, pd.DataFrame([usual | change for change, _ in changes]))
    assert found.drop_duplicates("row")["plan_status"].tolist() == [status for _, status in changes]
    assert read_as(model, "Duration", "49 days") == ("49", True)
    with pytest.raises(ontobn.ColumnError, match="is in %"):
        ontobn.flag(model, past.rename(columns={"Total Dose": "Total Dose (%)"}))
    assert (
        "Total Dose"
        in ontobn.flag(model, past.rename(columns={"Total Dose": "Total Dose (Gy/fx)"}))["not_checked"][0]
    )


def test_one_cell_does_not_set_the_unit_of_its_column():
    ages = ontobn.fit(bare(Age=""), pd.DataFrame({"Age": [*range(1, 18), "6 months"]}))
    assert (ages.mapping.nodes["Age"].span, read_as(ages, "Age", "24 months")) == (
        (0.5, 17),
        read_as(ages, "Age", 2),
    )
    weights = ontobn.fit(bare(Weight=""), pd.DataFrame({"Weight": [*range(50, 90), "80 lb"]}))
    assert weights.mapping.nodes["Weight"].unit is None
    assert "not known: '80 lb' in row 41" in repr(weights.summary)
    assert states([60, 70, 66, "70 mg"], "Dose") == ("60", "66", "70", "70 mg")
    assert states(["none", "low", "high", "10 mg"]) == ("10 mg", "high", "low", "none")


def test_a_mapping_cannot_change_a_fitted_unit():
    model = ontobn.fit(bare(Weight="", Frail=""), pd.DataFrame({"Weight (kg)": range(50, 90), "Frail": "no"}))
    with pytest.raises(ontobn.OntobnError, match="heading instead"):
        ontobn.predict(
            model, pd.DataFrame({"Weight": [110]}), "Frail", mapping={"nodes": {"Weight": {"unit": "lb"}}}
        )


def test_one_decimal_comma_makes_no_thousands(file):
    path = file("Intent,Dose\n" + "".join(f"c,{1 + n / 8:.3f}\n" for n in range(20)) + 'c,"1,8"\n')
    assert max(map(float, ontobn.fit(PLAN, path).by_id["Dose"].states)) < 4


def test_a_missing_value_is_not_what_an_empty_cell_means():
    frame = pd.DataFrame({"X": ["yes", None, "unknown", "unknown"]})
    model = ontobn.fit(bare(X=""), frame, mapping={"nodes": {"X": {"blank": "no", "missing": "unknown"}}})
    assert model.summary.columns[0].blanks == 2
    assert ontobn.query(model, {"X": pd.NA}, targets="X")["X"]["no"] == 1


def test_a_date_among_doses_spoils_its_own_row():
    model = ontobn.fit(
        PLAN, pd.DataFrame({"Intent": "c", "Dose": [60, 30]}), mapping={"rules": ["Dose <= 80"]}
    )
    found = ontobn.flag(model, pd.DataFrame({"Intent": "c", "Dose": ["60", "1/2/2020"]}), threshold=0)
    assert found.query("flagged")["row"].tolist() == [2]


def test_long_cells_take_no_time_out_of_proportion(file):
    assert len(states(["1" * 200_000 + " 1", "<" + "1" * 200_000 + " x", "2"])) == 3
    assert len(ontobn.load_network(file("cause,effect,note\nA,B," + "(" * 200_000)).arcs) == 1
    assert ontobn.fit(PLAN, file("Intent,Dose,note\nc,1," + "( " * 100_000)).summary.rows == 1
