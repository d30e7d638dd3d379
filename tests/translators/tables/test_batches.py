"""Batches of any size, from a database or a file, give what the whole of a CSV file gives."""

import gzip
import pickle
from pathlib import Path

import duckdb
import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ontobn
from ontobn.translators.outputs import streams
from ontobn.translators.reports import flag_report
from ontobn.translators.reports.flags import flag_lines
from ontobn.translators.tables.batches import cutting, wholes
from ontobn.translators.tables.databases import fetching

pytestmark = pytest.mark.filterwarnings("ignore:::ibis")

RULES = {"rules": ["stop - start < 20"]}
STAYS = {"id": "id", "time": "time", "targets": "VAP"}


def assert_same_result(found, expected, *, notes=True):
    pd.testing.assert_frame_equal(found, expected, check_categorical=False, rtol=1e-9)
    skipped = {"source": None} | ({} if notes else {"notes": None})
    assert found.attrs | skipped == expected.attrs | skipped


def in_duckdb(frame):
    backend = ibis.duckdb.connect()
    backend.con.from_arrow(pa.table(frame)).create("cases")
    return backend.table("cases")


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetching, "_CELLS_AT_ONCE", 100)
    monkeypatch.setattr(wholes, "_CELLS_KEPT", 0)
    monkeypatch.setattr(wholes, "_TELLING_VALUES", 5)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    (arcs := tmp_path_factory.mktemp("batches") / "arcs.csv").write_text(
        "cause,effect\nSite,Dose\nAge,Site\n"
    )
    ages = np.random.default_rng(0).uniform(40, 80, 90).round(2)
    past = {"Site": ["lung", "bone", "skin"] * 30, "Dose": [2.125, 8, 3] * 30, "Age": ages}
    return ontobn.fit(arcs, pd.DataFrame(past))


@pytest.fixture
def plans():
    """Only the last row shows that a comma is the decimal mark, and that the day comes first."""
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "Plan": 2**60 + np.arange(60),
            "Site": random.choice(["lung", "Lung ", "bone", "=eye", None], 60),
            "Dose": [*random.choice(["2,125", "8", "3", "lots"], 59), "3,0"],
            "Age": np.where(random.random(60) < 0.1, np.nan, random.uniform(40, 85, 60).round(2)),
            "start": [*["01/02/2026"] * 59, "13/02/2026"],
            "stop": [*random.choice(["10/02/2026", "02/03/2026", "soon"], 59), "14/02/2026"],
        }
    )


@pytest.fixture
def stays():
    """In no order, with one long stay, one id in two spellings, two ids that look alike, and odd cells."""
    rows = pd.concat(
        [
            ontobn.sample("example:vap-dynamic", 9, slices=4),
            ontobn.sample("example:vap-dynamic", 1, slices=40).assign(id=10),
        ]
    )
    rows = rows.drop(columns="VAP").astype(str).sample(frac=1, random_state=0).reset_index(drop=True)
    rows.loc[rows.index[rows["id"] == "3"][:2], "id"] = " 3.0"
    rows.loc[rows["id"] == "9", "id"] = "001"
    rows.loc[::9, "Chest_X_Ray"] = "blurred"
    rows.loc[[5, 30, 50], "time"] = ["late", "late", "early"]
    return rows


@pytest.mark.parametrize("rows", [2, 25])
def test_a_column_is_read_alike_in_every_batch(model, plans, rows):
    options = {"id": "Plan", "mapping": RULES}
    expected = ontobn.flag(model, plans, **options)
    assert {"rule", "unreadable", "never seen", ""} <= set(expected["reason_kind"])
    assert not expected.query("value == '2,125'")["reason"].str.contains("never").any()
    batches = ontobn.in_batches(ontobn.flag, model, in_duckdb(plans), rows=rows, **options)
    assert_same_result(batches.to_frame(), expected)


def test_notes_are_summed_and_rows_run_on(model, plans):
    plans.to_csv("plans.csv", index=False)
    Path("plans.csv").write_text("Our plans,,,,,\n" + Path("plans.csv").read_text())
    for data, whole in (("plans.csv", "plans.csv"), (in_duckdb(plans), plans)):
        expected = ontobn.predict(model, whole, "Site", id="Plan")
        batches = ontobn.in_batches(ontobn.predict, model, data, targets="Site", id="Plan", rows=20)
        assert [frame["row"].min() for frame in batches] == [1, 21, 41]
        assert_same_result(pickle.loads(pickle.dumps(batches.to_frame())), expected)
        assert "rows had a problem" in batches.attrs["notes"][-1]


def test_held_out_plans_are_read_once_and_may_be_in_a_database(model, plans, monkeypatch):
    clean = ontobn.sample(model, 50).astype(str).assign(Age=60)
    expected = ontobn.flag(model, plans, held_out=clean)
    surveys, survey = [], wholes.Fetched.survey
    monkeypatch.setattr(wholes.Fetched, "survey", lambda *one, **more: surveys.append(survey(*one, **more)))
    batches = ontobn.in_batches(ontobn.flag, model, plans, held_out=in_duckdb(clean), rows=20)
    assert_same_result(batches.to_frame(), expected)
    assert len(surveys) == 1


@pytest.mark.parametrize("options", [{"window": 2}, {"accuracy": 0.1}, {"forecast": 1}])
def test_a_patients_rows_stay_together(stays, monkeypatch, options):
    monkeypatch.setattr(cutting, "_BYTES_HELD", 400)
    expected = ontobn.monitor("example:vap-dynamic", stays, **STAYS, **options)
    assert "The like holds" in str(expected.attrs) and "two patients" in str(expected.attrs)
    found = ontobn.in_batches(
        ontobn.monitor, "example:vap-dynamic", in_duckdb(stays), rows=8, **STAYS, **options
    ).to_frame()
    assert sorted(found.attrs.pop("notes")) == sorted(expected.attrs["notes"])
    assert_same_result(found, expected, notes=False)


def test_each_parameter_of_a_series_is_read_alike_in_every_batch(tmp_path):
    """Only the last patient shows that the comma in a lactate is a decimal one; in a count, it is not."""
    (arcs := tmp_path / "arcs.csv").write_text(
        "cause,effect,lag\nLactate,Shock,0\nCount,Shock,0\nShock,Shock,1\n"
    )
    random = np.random.default_rng(2)
    values = {"Lactate": [1.125, 3.5], "Count": [1125, 2500], "Shock": ["no", "yes"]}
    past = {"id": np.arange(80) // 4, "time": np.arange(80) % 4} | {
        name: random.choice(own, 80) for name, own in values.items()
    }
    model = ontobn.fit(arcs, pd.DataFrame(past), id="id", time="time")
    rows = [(id, day, name, "1,125") for day in (0, 1) for id in range(5) for name in ("Lactate", "Count")]
    rows += [
        (5, 0, "Lactate", "3,5"),
        (5, 0, "Count", "2,500.0"),
        (4, 1, "", "7"),
        (0, 1, "", "7"),
        (3, 2, "Count", "?!"),
    ]
    series = pd.DataFrame(rows, columns=["id", "time", "Parameter", "Value"])
    options = {"id": "id", "time": "time", "targets": "Shock"}
    expected = ontobn.monitor(model, series, **options)
    assert "1,125" not in str(expected.attrs) and "2 rows, the first in row 23" in str(expected.attrs)
    found = ontobn.in_batches(ontobn.monitor, model, in_duckdb(series), rows=5, **options).to_frame()
    assert sorted(found.attrs["notes"]) == sorted(expected.attrs["notes"])
    assert_same_result(found, expected, notes=False)


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    (arcs := tmp_path_factory.mktemp("ward") / "arcs.csv").write_text(
        "cause,effect,lag\nSex,Shock,0\nShock,Shock,1\n"
    )
    past = {"id": np.arange(16) // 2, "time": [0, 1] * 8, "Sex": [*"ffmm"] * 4, "Shock": [*"abba"] * 4}
    mapping = {"nodes": {"Sex": {"constant": True}}}
    return ontobn.fit(arcs, pd.DataFrame(past), id="id", time="time", mapping=mapping, prior=1)


@pytest.mark.parametrize(
    ("column", "last", "said", "is_said"),
    [
        ("Shock", "bbbbbb", "only repeats", True),
        ("Shock", "aabbab", "only repeats", False),  # Though it changes in no stay of the first batch.
        ("time", [0, 9, 0, 9, 0, 9], "slices have a row", False),
        ("time", [0, 300, 0, 300, 0, 300], "Only 300 of 1,197", True),
        ("Sex", "fmfmff", "unknown for 2 patients", True),  # Over 2% of a batch, but not of the table.
    ],
)
def test_stays_are_judged_all_together(ward, column, last, said, is_said):
    stays = pd.DataFrame({"id": np.arange(300) // 2, "time": [0, 1] * 150, "Sex": "f", "Shock": "a"})
    if column == "Shock":
        stays.loc[150 if is_said else 100 :, "Shock"] = "b"
    stays.loc[294:, column] = list(last)
    options = {"id": "id", "time": "time", "targets": "Shock"}
    notes = ontobn.in_batches(ontobn.monitor, ward, stays, rows=150, **options).to_frame().attrs["notes"]
    assert sorted(notes) == sorted(ontobn.monitor(ward, stays, **options).attrs["notes"])
    assert (said in str(notes)) == is_said


def test_an_interval_is_an_elapsed_time_and_the_first_batch_may_have_no_lines(ward):
    query = """SELECT id, TIMESTAMP '2026-01-01' + to_hours(hour) - TIMESTAMP '2026-01-01' AS time, 'f' AS Sex
               FROM range(2) a(id), (VALUES (3), (24), (51)) b(hour)"""
    options = {"id": "id", "time": "time", "targets": "Shock", "patients": ["1"], "rows": 3}
    ontobn.save(ontobn.in_batches(ontobn.monitor, ward, "duckdb://", query=query, **options), "risk.parquet")
    assert list(pd.read_parquet("risk.parquet")["time"][::2]) == ["00:00", "24:00", "48:00"]


def test_text_may_first_come_in_a_later_batch():
    with Path("lines.parquet").open("w+b") as spool:
        sink = streams.Streamed(Path("lines.parquet"), "courses", spool)
        for texts in ([], ["24:00"]):
            sink.add(pd.DataFrame({"time": pd.Series(texts, dtype=object)}))
        sink.output({})
    assert list(pd.read_parquet("lines.parquet")["time"]) == ["24:00"]


def test_beliefs_stay_as_they_were_if_the_result_cannot_be_saved(ward):
    stays, beliefs = pd.DataFrame({"id": range(61), "time": 0, "Sex": "f"}), ontobn.Beliefs()
    batches = ontobn.in_batches(
        ontobn.monitor, ward, stays, id="id", time="time", targets="Shock", beliefs=beliefs
    )
    with pytest.raises(ontobn.LimitError, match="60 patients"):
        ontobn.save(batches, "risk.svg")
    assert not beliefs.patients
    ontobn.save(batches, "risk.csv")
    assert len(beliefs.patients) == 61


def test_beliefs_change_only_after_the_last_batch(stays):
    stays = stays[stays["time"].str.isdecimal()]
    whole, batched = ontobn.Beliefs(), ontobn.Beliefs()
    for rows in (stays[stays["time"].astype(int) <= 2], stays[stays["time"].astype(int) > 2]):
        expected = ontobn.monitor("example:vap-dynamic", rows, beliefs=whole, **STAYS)
        batches = ontobn.in_batches(
            ontobn.monitor, "example:vap-dynamic", rows, beliefs=batched, rows=10, **STAYS
        )
        before = dict(batched.patients)
        next(iter(batches))
        assert batched.patients == before
        assert_same_result(batches.to_frame(), expected, notes=False)
        assert not any("anew" in note for note in batches.attrs["notes"])
    assert batched.patients.keys() == whole.patients.keys()


@pytest.mark.parametrize("held", [0, 1 << 20])
def test_files_and_summary_are_those_of_the_whole(model, plans, monkeypatch, held):
    monkeypatch.setattr(streams, "_HELD_BYTES", held)
    monkeypatch.setattr(flag_report, "_MOST_PLANS", 4)
    monkeypatch.setattr(flag_report, "_MOST_PASSED", 2)
    whole = ontobn.flag(model, plans, id="Plan")
    ontobn.save(whole, "whole.csv", "whole.html")
    batches = ontobn.in_batches(ontobn.flag, model, plans, id="Plan", rows=6)
    for _ in range(1 if held else 2):  # Its own output is replaced.
        ontobn.save(batches, "flags.csv.gz", "flags.parquet", "flags.html", "flags.xlsx")
    pd.testing.assert_frame_equal(pd.read_csv("flags.csv.gz"), pd.read_csv("whole.csv"))
    assert_same_result(pd.read_parquet("flags.parquet"), whole)
    assert Path("flags.html").read_text() == Path("whole.html").read_text()
    assert batches.flag_lines() == list(flag_lines(whole, most=20))
    Path("flags.csv.gz").write_bytes(
        gzip.compress(gzip.decompress(Path("flags.csv.gz").read_bytes()) + b"mine\n")
    )
    with pytest.raises(ontobn.OverwriteError):
        ontobn.save(batches, "flags.csv.gz")


def test_the_command_can_skip_the_plans_that_passed(model, plans, run):
    ontobn.save(model, "model.json")
    with duckdb.connect("clinic.duckdb") as clinic:
        clinic.from_df(plans.astype(object)).create("plans")
    outcome = run(
        "flag", "model.json", "duckdb://clinic.duckdb", "--table", "plans", "--skip-passed", "-o", "a.csv"
    )
    whole = ontobn.flag(model, plans)
    assert "passed" in set(whole["plan_status"]) and " of 60 plans flagged" in outcome.out
    assert list(pd.read_csv("a.csv")["row"]) == list(whole.query("plan_status != 'passed'")["row"])


@pytest.mark.parametrize(
    "change", ["DELETE FROM cases WHERE Age > 70", "UPDATE cases SET Site = 'x' WHERE Age > 80"]
)
def test_a_table_that_changes_leaves_no_file(model, plans, monkeypatch, tmp_path, change):
    table, chunks = in_duckdb(plans), wholes.Fetched.chunks
    monkeypatch.setattr(
        wholes.Fetched, "chunks", lambda self: table.get_backend().raw_sql(change) and chunks(self)
    )
    with pytest.raises(ontobn.OntobnError, match="changed while they were read"):
        ontobn.save(ontobn.in_batches(ontobn.flag, model, table, rows=10), "flags.csv", "flags.parquet")
    assert not [path for path in tmp_path.iterdir() if path.is_file()]


def test_limits_are_named_and_no_rows_are_no_error(model, plans, monkeypatch):
    table = in_duckdb(plans)
    assert_same_result(ontobn.flag(model, table.limit(0)), ontobn.flag(model, plans[:0]))
    monkeypatch.setattr("ontobn.api.batches.MAX_RESULT_CELLS", 1000)
    with pytest.raises(ontobn.LimitError, match="in_batches"):
        ontobn.in_batches(ontobn.flag, model, table, rows=10).to_frame()
    monkeypatch.setattr(wholes, "MAX_DIFFERENT_TEXTS", 3)
    with pytest.raises(ontobn.LimitError, match="text column 'Site'"):
        ontobn.flag(model, table)
