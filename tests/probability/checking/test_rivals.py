"""One error in each plan, for the check and its rivals. Plans are synthetic, but for the oropharynx cohort."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import ontobn
from ontobn.api.plan_checking import _read_plans
from ontobn.probability.checking.catches import caught_at, share_of
from ontobn.probability.checking.planting import planted
from ontobn.probability.checking.rivals import rival_scores
from ontobn.probability.checking.spoiling import prescription_of, with_errors
from ontobn.probability.data.table import Column
from tests.probability.checking.test_flagging import STRUCTURE, clinic
from tests.probability.learning.test_fitting import bare


def test_real_plans(data, tmp_path, monkeypatch):
    monkeypatch.setattr("ontobn.probability.checking.rivals._TREES", 5)
    arcs = data.parent / "cases" / "plans" / "oropharynx-arcs.csv"
    found = ontobn.evaluate(
        arcs, data / "tables" / "oropharynx-plans.csv", refine=True, kinds=["prescription", "high"]
    )
    caught = found.caught
    assert (caught.clean, caught.dose) == (606, "Total Dose")
    assert set(caught.prescription) == {"Total Dose", "Fractions", "Dose per Fraction"}
    assert caught.false_alarms.share <= 0.07 and caught.kinds["a dose 10% high"].check.share >= 0.99
    swapped = caught.kinds["another prescription"]
    assert swapped.check.share > 0.45 and swapped.rivals["nearest neighbours"].share > 0.45
    saved, chart = ontobn.save(found, tmp_path / "e.json", tmp_path / "e.svg")
    assert json.loads(saved.read_text())["caught"]["kinds"]["another prescription"]["plans"] == 606
    assert "isolation forest" in chart.read_text(encoding="utf-8") and "isolation forest" in str(found)


def test_shares_equal_their_referees():
    assert share_of(0.25, 40).interval == pytest.approx(binomtest(10, 40).proportion_ci(method="wilson"))
    clean, wrong = np.arange(100.0), np.arange(80.5, 120)
    assert caught_at(clean, wrong, 0.05) == (wrong > 94).mean()
    assert caught_at(np.zeros(50), np.zeros(9), 0.06) == pytest.approx(0.06)


def test_each_plan_gets_one_error_and_a_whole_prescription():
    rows = [("70", "35", "a"), ("30", "10", "b"), ("60", "", "a"), ("70", "35", "b")] * 50
    columns = [Column.of(texts) for texts in zip(*rows, strict=True)]
    meanings = [np.array([place if text else -1 for place, text in enumerate(one.values)]) for one in columns]
    for kind in "value", "digit":
        assert (
            planted(columns, meanings, [], kind, None, np.random.default_rng(0)).wrong.sum(axis=0) == 1
        ).all()
    changed, _ = planted(columns, meanings, [0, 1], "prescription", None, np.random.default_rng(0))
    new = list(zip(*(np.array(one.values)[one.codes] for one in changed), strict=True))
    for before, after in zip(rows, new, strict=True):
        assert before[:2] != after[:2] and before[2] == after[2]
        assert after[:2] in ({("70", "35"), ("30", "10")} if before[1] else {("70", ""), ("30", "")})


@pytest.mark.parametrize(
    ("heading", "texts"),
    [("dose", ["50,4", "60"]), ("dose (cGy)", ["5040", "6000"]), ("dose", ["50.4 Gy", "6000 cGy"])],
)
def test_the_total_dose_is_raised_however_it_is_written(heading, texts):
    frame = pd.DataFrame({"dose per fraction (cGy)": [180, 200], heading: texts})
    model = ontobn.fit(bare(dose_per_fraction="", dose=""), frame)
    plans = _read_plans(model, frame, (), None)
    prescription = prescription_of(plans, (), (), ())
    spoilt, _ = with_errors(plans, np.arange(2), prescription, "high", None, np.random.default_rng(0))
    before, after = (
        one.table.columns[heading].through(one.binding.values("dose").numbers)
        for one in (plans.cases, spoilt.cases)
    )
    assert after == pytest.approx(1.1 * before)


def test_rivals_find_a_far_dose_and_a_swap():
    past, new = clinic(200, 0), clinic(40, 1)
    model = ontobn.fit(STRUCTURE, past)
    swapped = new.assign(intent=new["intent"].map({"cure": "relief", "relief": "cure"}))
    learnt, *tables = (
        _read_plans(model, one, (), None).cases for one in (past, new, new.assign(dose=200), swapped)
    )
    clean, far, other = rival_scores(learnt, tables, ["dose", "fractions", "size"], 0)
    assert max(caught_at(clean[key], far[key], 0.2) for key in clean if key[0] == "isolation forest") > 0.3
    for rival in "frequency", "nearest neighbours":
        assert max(caught_at(clean[key], far[key], 0) for key in clean if key[0] == rival) == 1
        assert max(caught_at(clean[key], other[key], 0) for key in clean if key[0] == rival) == 1


def test_a_fitted_model_has_no_rivals_and_a_dose_can_be_named():
    frame = clinic(200, 0)[["intent", "age"]]
    model = ontobn.fit(bare(intent="", age="intent"), frame)
    with pytest.raises(ontobn.OntobnError, match="Name one with"):
        ontobn.evaluate(model, frame, kinds="doubled")
    found = ontobn.evaluate(model, frame, kinds="doubled", dose="age").caught
    flags = ontobn.flag(model, frame.assign(age=2 * frame["age"]))
    assert found.kinds["a dose doubled"].check.share == flags.groupby("row")["plan_flagged"].first().mean()
    assert found.rivals == []
