"""`evaluate` on folds. All plans are synthetic."""

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.cases import open_table
from ontobn.probability.data.folds import split
from tests.probability.checking.test_flagging import STRUCTURE, clinic
from tests.probability.learning.test_fitting import bare


def by_hand(frame, folds):
    table = open_table(frame, [])
    table.fetch(frame.columns[:1])
    return [(frame.iloc[learnt], frame.iloc[new]) for learnt, new in split(table, folds, 0)]


def test_folds_give_what_fit_and_flag_give_by_hand():
    frame = clinic(200, 1)
    frame.loc[[3, 50], "dose"] = 7
    found = ontobn.evaluate(STRUCTURE, frame, folds=2, errors={"row": [4, 51], "variable": ["dose"] * 2})
    flags = [ontobn.flag(ontobn.fit(STRUCTURE, learnt), new) for learnt, new in by_hand(frame, 2)]
    flagged = pd.concat(one.groupby("row")["plan_flagged"].first() for one in flags)
    assert (found.plans["all"].checked, found.plans["all"].errors) == (200, 2)
    assert found.plans["all"].flagged == flagged.mean()
    assert "2 folds" in found.method[0]


def test_nothing_is_learnt_from_the_fold_that_is_held_out():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": [f"n{n}" for n in range(60)], "b": rng.choice(["x", "y"], 60)})
    model = ontobn.fit(bare(a="", b="a"), frame, prior=0.01)
    assert ontobn.evaluate(model, frame, targets="b").targets["b"].accuracy == 1
    assert ontobn.evaluate(model, frame, targets="b", folds=3, prior=0.01).targets["b"].accuracy < 0.7


def test_the_filter_picks_the_cohort():
    frame = clinic(100, 1)
    found = ontobn.evaluate(STRUCTURE, frame, targets="dose", mapping={"filter": "intent = 'cure'"})
    assert found.targets["dose"].cases == (frame["intent"] == "cure").sum()
    assert "5 folds" in found.method[0] and "The filter left out" in found.method[0]


@pytest.mark.parametrize(("folds", "message"), [(1, "from 2 to 100"), (30, "too few for 30 folds")])
def test_bad_folds_are_explained(folds, message):
    with pytest.raises(ontobn.OntobnError, match=message):
        ontobn.evaluate(STRUCTURE, clinic(20, 1), folds=folds)


def test_options_of_fit_need_folds():
    with pytest.raises(ontobn.OntobnError, match="goes with `folds`"):
        ontobn.evaluate("example:clinic", clinic(20, 1), refine=True)


def test_a_patient_is_not_predicted_from_their_other_rows():
    patients = pd.DataFrame({"MRN": range(60), "b": np.random.default_rng(0).choice(["x", "y"], 60)})
    visits = pd.DataFrame({"MRN": range(60), "a": [f"n{n}" for n in range(60)]}).loc[np.arange(240) // 4]
    for data, id in ([visits, patients], None), (visits.merge(patients), "MRN"):
        found = ontobn.evaluate(bare(a="", b="a"), data, id=id, targets="b", counted=True, rivals=False)
        assert found.targets["b"].accuracy < 0.7


def test_a_fitted_model_takes_inputs_that_are_joined_by_the_id():
    frame = clinic(60, 1).assign(who=range(60), other=range(60))
    parts = [frame.drop(columns="dose"), frame[["who", "other", "dose"]]]
    model, options = ontobn.fit(STRUCTURE, clinic(200, 0)), {"kinds": "value", "false_alarms": 0.1}
    joined = ontobn.evaluate(model, parts, held_out=parts, id="who", **options)
    assert joined.caught == ontobn.evaluate(model, frame, held_out=frame, **options).caught


def test_tables_that_each_fold_takes_over_are_named():
    model = ontobn.fit(STRUCTURE, frame := clinic(60, 1))
    found = ontobn.evaluate(model, frame, targets="dose", folds=2, prior_cases=10, rivals=False)
    assert "each fold kept the model's tables" in found.method[0]
