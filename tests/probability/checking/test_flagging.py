"""query, predict and flag. All plans are synthetic."""

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.models import as_model
from ontobn.probability.network import Network
from tests import cohorts
from tests.networks import joint, marginal, random_network
from tests.probability.inference.test_inference import variable
from tests.probability.learning.test_fitting import bare, blanked

PRESCRIPTIONS = {"cure": [(70, 35, 2), (66, 33, 2), (69.96, 33, 2.12)], "relief": [(30, 10, 3), (20, 5, 4)]}
STRUCTURE = bare(intent="", age="", dose="intent", size="dose", fractions="dose size")
RULE = "abs(dose - fractions * size) <= 0.5"


def clinic(count, seed):
    rng = np.random.default_rng(seed)
    intents = rng.choice(list(PRESCRIPTIONS), count)
    rows = [PRESCRIPTIONS[intent][rng.integers(len(PRESCRIPTIONS[intent]))] for intent in intents]
    return pd.DataFrame(rows, columns=["dose", "fractions", "size"]).assign(
        intent=intents, age=rng.integers(30, 90, count)
    )


def plans(*rows):
    return pd.DataFrame(rows, columns=["intent", "dose", "fractions", "size", "age"])


@pytest.fixture(scope="module")
def model():
    return ontobn.fit(STRUCTURE, clinic(1000, 0), mapping={"find_rules": False})


def flags(frame):
    return [(one.row, one.variable, one.reason) for one in frame[frame["flagged"]].itertuples()]


@pytest.mark.parametrize("given", [(), ("V0", "V1")])
def test_probabilities_equal_enumeration(given):
    network = random_network(2, size=6)
    frame = blanked(ontobn.sample(network, 30), 0.2)
    names = list(network.by_id)
    codes = np.array([frame[name].cat.codes for name in names]).T
    found = ontobn.flag(network, frame, given=given, threshold=0.1)
    assert list(found)[:5] == ["row", "variable", "value", "probability", "flagged"]
    assert len(found) == frame.drop(columns=list(given)).notna().sum().sum()
    for cell in found.itertuples():
        at, case = names.index(cell.variable), codes[cell.row - 1]
        evidence = [
            code if place != at and (not given or names[place] in given) else -1
            for place, code in enumerate(case)
        ]
        assert cell.probability == pytest.approx(marginal(joint(network, evidence), at)[case[at]])
        assert cell.flagged == (cell.probability < 0.1) or "as a whole" in cell.reason


def test_a_flag_tells_what_was_expected_and_why(model):
    found = ontobn.flag(model, plans(("cure", 69.96, 33, 2.12, 50), ("cure", 66, 10, 2, 50)))
    (cell,) = found[found["flagged"] & (found["variable"] == "fractions")].itertuples()
    assert (cell.row, cell.value, cell.expected) == (2, "10", "33 (100%)")
    assert "dose = 66" in cell.against or "size = 2" in cell.against
    assert found.groupby("row")["plan_flagged"].first().tolist() == [False, True]


def test_another_patients_prescription_is_caught_by_default():
    frame = clinic(1000, 0)
    frame.loc[:9, "intent"] = frame.loc[:9, "intent"].map({"cure": "relief", "relief": "cure"})
    model = ontobn.fit(bare(intent="", dose="intent", size="dose", fractions="dose size"), frame)
    found = ontobn.flag(model, plans(("relief", 70, 35, 2, 0), ("cure", 70, 35, 2, 0)))
    assert {row for row, _, _ in flags(found)} == {1}
    assert found["plan_score"].iloc[0] < 0.1 < 1 < found["plan_score"].iloc[-1]


def test_a_plan_can_be_wrong_as_a_whole_while_no_value_is():
    """B and C always agree, so each vouches for the other."""
    close, same = [[0.99, 0.01], [0.01, 0.99]], [[0.9999, 0.0001], [0.0001, 0.9999]]
    network = Network((variable("A", [0.7, 0.3]), variable("B", close, "A"), variable("C", same, "B")))
    found = ontobn.flag(network, pd.DataFrame({"B": [1], "C": [1], "A": [0]}), threshold=0.02)
    assert found["plan_score"].iloc[0] == pytest.approx(0.01 / (0.7 * 0.01 + 0.3 * 0.99))
    assert flags(found) == [(1, "B", "the plan as a whole does not fit the findings")]
    assert found["against"].iloc[1] == "A = 0"


def test_values_never_seen_are_flagged_and_spoil_nothing_else(model):
    found = ontobn.flag(
        model,
        plans(("cure", 700, 35, 2, 50), ("new", 70, 35, 2, 50), ("cure", 70, 35, 2, 650)),
        given="intent",
        threshold=0,
    )
    assert flags(found) == [
        (row, name, "never seen in training") for row, name in ((1, "dose"), (2, "intent"), (3, "age"))
    ]
    assert found.loc[~found["flagged"], "probability"].min() > 0.1


def test_rules_come_first(tmp_path):
    mapping = {"rules": [RULE, "0 < weight < 300"]}
    (path,) = ontobn.save(
        ontobn.fit(STRUCTURE, clinic(200, 0).assign(weight=70), mapping=mapping), tmp_path / "m.json"
    )
    today = plans(("cure", 70, 33, 2, 50), ("cure", 70, None, 2, 50), ("cure", 70, 35, 2, 50)).assign(
        weight=[70, None, 700]
    )
    assert flags(ontobn.flag(path, today, threshold=0)) == [
        *((1, name, f"breaks the rule {RULE}") for name in ("dose", "size", "fractions")),
        (3, "weight", "breaks the rule 0 < weight < 300"),
    ]
    with pytest.raises(ontobn.OntobnError, match="no column 'weight'"):
        ontobn.flag(path, today.drop(columns="weight"))


@pytest.mark.parametrize("rate", [0.02, 0.1])
@pytest.mark.parametrize("held_out", [False, True])
def test_the_false_alarm_rate_is_for_plans(data, rate, held_out):
    truth = ontobn.load_network(data / "networks" / "alarm.bif.gz")
    model = ontobn.fit(truth, ontobn.sample(truth, 5000, seed=1))
    clean = ontobn.sample(truth, 4000, seed=2) if held_out else None
    found = ontobn.flag(model, ontobn.sample(truth, 5000, seed=3), false_alarms=rate, held_out=clean)
    assert found.groupby("row")["flagged"].any().mean() == pytest.approx(rate, rel=0.35)


def test_one_impossible_case_leaves_the_others_scored(run, tmp_path):
    network = Network(
        (
            variable("A", [0.5, 0.5]),
            variable("B", np.eye(2), "A"),
            variable("C", [[0.9, 0.1], [0.2, 0.8]], "B"),
        )
    )
    (path,) = ontobn.save(as_model(network), tmp_path / "m.json")
    (tmp_path / "d.csv").write_text("row,A,B,C\n=1,0,1,0\n007,1,,0\nx,9,0,\n")
    assert run("predict", path, tmp_path / "d.csv", "--target", "c", "--id", "row").out.replace(
        '"', ""
    ).splitlines() == [
        "row,variable,state,probability,note,row_id",
        "1,C,0,,impossible under the model,'=1",
        "1,C,1,,impossible under the model,'=1",
        "2,C,0,0.2,,007",
        "2,C,1,0.8,,007",
        "3,C,0,0.9,A '9' was never seen, and is not used,x",
        "3,C,1,0.1,A '9' was never seen, and is not used,x",
    ]
    assert "impossible together" in run("query", path, "--given", "A=0", "--given", "B=1").err
    assert "Its states are 0, 1" in run("query", path, "--given", "A=2").err
    run("flag", path, tmp_path / "d.csv", "--threshold", 0.01, "-o", tmp_path / "f.csv")
    cells = pd.read_csv(tmp_path / "f.csv", dtype=str)
    assert cells.query("flagged == 'true'")["row"].tolist() == ["1", "1", "3"]


def test_a_query_bins_a_number(model):
    assert ontobn.query(model, {"Age": 45.5}, targets="age")["age"][model.by_id["age"].states[1]] == 1


def test_default_thresholds_of_a_learnt_model_flag_near_the_rate_asked_for():
    shares = []
    for seed in range(6):
        plans = cohorts.head_and_neck(2000, seed)
        flags = ontobn.flag(ontobn.fit(cohorts.STRUCTURE, plans[:385]), plans[385:])
        shares.append(flags.groupby("row")["flagged"].any().mean())
    assert 0.035 < np.mean(shares) < 0.08
