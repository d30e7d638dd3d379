import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.files import MemoryFile

EXPORT = "Clinic export\nMRN;Aim;Dose;Fx;Code;Note\n007;Cur;70,0;35;011;a\n8;pal;n/a;10;11;-1\n9;test;2,125;1;12;=1+1\n"


def test_a_table_is_shown_as_it_is_read_and_reads_back_the_same(tmp_path):
    frame = ontobn.cases(MemoryFile("a.csv", EXPORT.encode()))
    assert frame["MRN"].tolist() == ["007", "8", "9"]
    assert frame["Code"].tolist() == ["011", "11", "12"]
    assert frame["Dose"].fillna(0).tolist() == [70, 0, 2.125]
    assert frame.attrs["notes"] == ["Left out: 1 title row (line 1)."]
    for suffix in ".csv", ".xlsx", ".parquet":
        pd.testing.assert_frame_equal(ontobn.cases(*ontobn.save(frame, tmp_path / f"b{suffix}")), frame)


def test_a_mapping_renames_recodes_derives_and_filters():
    mapping = {
        "missing": ["-1"],
        "filter": "Aim != 'test'",
        "derived": {"Each": "Dose / Fx"},
        "nodes": {"Intent": {"column": "Aim", "recode": {"cur": "curative"}}, "Stage": {}},
    }
    frame = ontobn.cases(MemoryFile("a.csv", EXPORT.encode()), mapping=mapping)
    assert frame[["Intent", "Each", "Note"]].astype(object).fillna(0).to_numpy().tolist() == [
        ["curative", 2, "a"],
        ["pal", 0, 0],
    ]
    assert "leaves out 1 row" in frame.attrs["notes"][1]
    assert "no column for Stage" in frame.attrs["notes"][2]


def test_a_database(tmp_path):
    duckdb = pytest.importorskip("duckdb")
    with duckdb.connect(tmp_path / "c.duckdb") as connection:
        connection.execute(
            "create table plans as select '00' || range as MRN, range / 2 as Dose from range(3)"
        )
    frame = ontobn.cases(f"duckdb://{tmp_path}/c.duckdb", table="plans")
    assert frame.to_numpy().tolist() == [["000", 0], ["001", 0.5], ["002", 1]]


def test_slices_of_a_series_agree_with_a_pivot_by_pandas():
    random = np.random.default_rng(0)
    hours, stays = random.permutation(4000)[:300] / 100, random.choice(["01", "02", "03"], 300)
    series = pd.DataFrame(
        {
            "Stay": stays,
            "Time": hours,
            "Parameter": random.choice(["HR", "Urea"], 300),
            "Value": random.integers(50, 99, 300),
        }
    )
    outcomes = pd.DataFrame({"Stay": ["03", "02", "01", "04"], "Died": ["yes", "no", "no", "no"]})
    frame = ontobn.cases([series, outcomes], id="Stay", time="Time", slice=24, summary="mean")
    pivot = series.pivot_table("Value", ["Stay", hours // 24], "Parameter")
    assert frame[["HR", "Urea"]].to_numpy() == pytest.approx(pivot.to_numpy())
    assert frame["Stay"].tolist() == ["01", "01", "02", "02", "03", "03"]
    assert frame["Died"].tolist() == ["no"] * 4 + ["yes"] * 2
