import json

import numpy as np
import pandas as pd
import pytest

import ontobn
from benchmarks.cohorts import DESIGNS
from benchmarks.effects import estimated
from ontobn.probability.effects.columns import Variable
from ontobn.probability.effects.estimating import levels_of
from ontobn.probability.effects.standardising import Covariates
from ontobn.reasoning.structure import Arc, Node, Structure
from tests.hubs import sketch

DRUG = """net {}
node Ill { states = ("no" "yes"); }
node Drug { states = ("no" "yes"); }
node Death { states = ("no" "yes"); }
potential (Ill) { data = (0.6 0.4); }
potential (Drug | Ill) { data = ((0.8 0.2) (0.1 0.9)); }
potential (Death | Ill Drug) { data = (((0.9 0.1) (0.95 0.05)) ((0.3 0.7) (0.5 0.5))); }
"""


def diagram(text="A>X A>Y X>Y"):
    arcs = [pair.split(">") for pair in text.split()]
    names = sorted({name for pair in arcs for name in pair})
    return Structure(
        nodes=tuple(Node(one, "", one) for one in names), arcs=tuple(Arc(*pair, None) for pair in arcs)
    )


def cohort(name="One strong confounder", rows=600):
    return pd.DataFrame(DESIGNS[name].cohort(np.random.default_rng(0), rows))


def adjusted(frame, text="A>X A>Y X>Y", **options):
    return ontobn.adjust(diagram(text), exposure="X", outcome="Y", data=frame, **options)


@pytest.mark.parametrize(
    "name",
    ["Three confounders that interact", "Three levels of exposure", "A numeric outcome in small strata"],
)
def test_points_equal_those_of_pandas(name):
    frame = cohort(name)
    strata = [column for column in frame if column not in "XY"]
    means = frame.groupby([*strata, "X"]).Y.mean().unstack()
    expected = means.mul(frame.groupby(strata).size() / len(frame), axis=0).sum()
    found = estimated(frame)
    assert [one.mean.value for one in found.adjusted] == pytest.approx(list(expected), abs=1e-10)
    assert [one.mean.value for one in found.crude] == pytest.approx(list(frame.groupby("X").Y.mean()))
    assert found.adjusted[-1].difference.value == pytest.approx(expected.iloc[-1] - expected[0])
    if found.outcome_state:
        assert found.adjusted[-1].ratio.value == pytest.approx(expected.iloc[-1] / expected[0])


def test_a_crude_difference_has_newcombes_interval():
    """56 of 70 against 48 of 80 gives 0.0524 to 0.3339 by Wilson's intervals."""
    frame = pd.DataFrame(
        np.repeat([(1, 1), (1, 0), (0, 1), (0, 0)], [56, 14, 48, 32], axis=0), columns=["X", "Y"]
    )
    assert estimated(frame).crude[1].difference == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("24 small strata", 400),
        ("A rare outcome, of 1% to 2%", 1000),
        ("Age as a confounder", 300),
        ("A numeric outcome in small strata", 300),
    ],
)
def test_intervals_hold_the_true_effect(name, rows):
    design, random, held = DESIGNS[name], np.random.default_rng(3), []
    untreated, treated = design.truth(300_000)
    while len(held) < 1000:
        columns = design.cohort(random, rows)
        levels, outcome = columns.pop("X"), 1.0 * columns.pop("Y")
        measurements = [columns.pop("Age")] if "Age" in columns else []
        covariates = Covariates.of(rows, list(columns.values()), measurements)
        if all(set(covariates.strata[levels == level]) == set(covariates.strata) for level in (0, 1)):
            exposure = Variable("X", ("0", "1"), levels)
            found = levels_of(exposure, 0, outcome, covariates, is_risk=not design.noise)[1].difference
            held.append(found.low <= treated - untreated <= found.high)
    assert 0.93 <= np.mean(held) <= 0.97


def test_a_drug_that_seems_to_kill_shows_its_benefit(tmp_path, run):
    (network := tmp_path / "drug.net").write_text(DRUG)
    ontobn.sample(network, 20_000, seed=1).to_csv(table := tmp_path / "cases.csv", index=False)
    outcome = run(
        "adjust",
        network,
        "--exposure",
        "Drug",
        "--outcome",
        "Death",
        "--data",
        table,
        "-o",
        tmp_path / "e.json",
    )
    effects = json.loads((tmp_path / "e.json").read_text())["effects"]
    assert outcome.code == 0 and "Risk of Death = yes in 20,000 rows, against Drug = no" in outcome.out
    difference = effects["adjusted"][1]["difference"]
    assert difference["low"] < 0.23 - 0.34 < difference["high"] < 0 < effects["crude"][1]["difference"]["low"]


@pytest.mark.parametrize("mapping", [None, {"nodes": {"Age": {"bins": [60]}}}])
def test_a_numeric_confounder_leaves_no_confounding_within_bins(mapping):
    random = np.random.default_rng(0)
    age = random.uniform(30, 90, 5000).round(1)
    treated = random.random(5000) < (age - 25) / 70
    frame = pd.DataFrame({"Age": age, "X": treated, "Y": (age**2 / 50 + random.normal(size=5000)).round(1)})
    effects = adjusted(frame, "Age>X Age>Y", mapping=mapping).effects
    assert effects.continuous == ("Age",)
    assert effects.adjusted[1].difference == pytest.approx((0, 0, 0), abs=0.15)


def test_numbers_that_may_be_codes_get_a_stratum_each():
    random = np.random.default_rng(0)
    hospital = random.integers(1, 25, 3000)
    frame = pd.DataFrame(
        {"A": hospital, "X": random.random(3000) < 0.3 + 0.4 * (hospital % 2), "Y": hospital % 2}
    )
    assert adjusted(frame).effects.adjusted[1].difference.value == pytest.approx(0, abs=1e-9)


def test_a_stratum_with_nobody_to_compare_is_named_and_other_sets_are_tried():
    frame = cohort().assign(B=lambda own: own.A)
    frame.loc[frame.index[frame.X == 0][:7], "B"] = 2
    effects = adjusted(frame, "A>X A>B B>Y X>Y").effects
    assert (effects.adjusted_for, effects.choice.value) == (("A",), "minimal")
    assert effects.refused[0].gaps == (("B = 2", 7, "1"),)
    refused = adjusted(frame.drop(columns="A"), "A>X A>B B>Y X>Y")
    assert not refused.effects.adjusted
    assert "B = 2 (7 rows, none with X = 1)" in refused.summary()


def test_a_stretch_of_a_measurement_with_nobody_to_compare_is_refused():
    frame = cohort("Age as a confounder", 2000)
    frame.loc[frame.Age > 70, "X"] = 0
    effects = estimated(frame)
    assert not effects.adjusted
    assert effects.refused[0].gaps[0].stratum.startswith("Age from 70.1 to")


def test_the_extreme_of_several_measurements_is_one_gap():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 4000))
    is_barred = (a + b < -2.6) | (abs(a + b + 2) < 0.2)
    x = np.where(is_barred, 0, rng.logistic(size=4000) < 0.2 * (a + b)).astype(int)
    x[np.argmin(abs(a + b + 2.4))] = 1
    frame = pd.DataFrame({"A": a, "B": b, "X": x, "Y": rng.integers(0, 2, 4000)})
    assert str(adjusted(frame, "A>X A>Y B>X B>Y X>Y")).count("an extreme of A and B together") == 1


def test_only_concepts_with_columns_are_measured():
    result = adjusted(cohort().rename(columns={"A": "Other"}))
    assert (result.minimal_sets, result.to_measure, result.effects.adjusted) == ([], ["A"], ())
    assert result.effects.unused == ("Other",)
    mapped = adjusted(cohort().rename(columns={"A": "Other"}), mapping={"nodes": {"A": {"column": "Other"}}})
    assert ("A", "Other") in mapped.effects.matched and mapped.effects.adjusted
    assert not adjusted(cohort(), unmeasured="A").effects.adjusted
    with pytest.raises(ontobn.OntobnError, match="no values for A"):
        adjusted(cohort().drop(columns="A"), measured="A")


def test_rows_with_blanks_are_counted_and_named(tmp_path):
    frame = cohort().astype("Int64")
    frame.loc[[2, 5], "A"] = frame.loc[[5, 9], "Y"] = None
    frame.to_csv(table := tmp_path / "t.csv", index=False)
    result = adjusted(table)
    assert (result.effects.rows, result.effects.incomplete) == (597, 3)
    assert "A has no value in row 3 (line 4), row 6 (line 7)." in result.summary()
    assert result.effects.adjusted == adjusted(frame.dropna()).effects.adjusted


def test_a_set_whose_blanks_cost_many_rows_waits_its_turn():
    frame = cohort().assign(B=np.resize([0, 1, np.nan], 600))
    effects = adjusted(frame, "A>X A>Y B>Y X>Y").effects
    assert (effects.adjusted_for, effects.rows, effects.refused[0].variables) == (("A",), 600, ("A", "B"))


def test_the_reference_the_state_and_the_set_can_be_chosen():
    frame = cohort().replace({"X": {0: "placebo", 1: "active"}, "Y": {0: "alive", 1: "dead"}})
    usual = adjusted(frame).effects
    assert (usual.reference, usual.outcome_state) == ("placebo", "dead")
    turned = adjusted(frame, reference="Active", outcome_state="alive", adjust_for="A").effects
    assert turned.adjusted[1].difference == pytest.approx(usual.adjusted[1].difference)
    for options, words in [
        ({"adjust_for": []}, "Open: X <- A -> Y"),
        ({"reference": "other"}, "give one of active, placebo"),
        ({"data": None, "reference": "active"}, "Give a table"),
    ]:
        with pytest.raises(ontobn.OntobnError, match=words):
            ontobn.adjust(diagram(), exposure="X", outcome="Y", **{"data": frame, **options})


@pytest.mark.parametrize("name", ["One strong confounder", "Age as a confounder"])
def test_a_level_with_no_events_has_an_open_ended_ratio(name):
    frame = cohort(name)
    frame.loc[frame.X == 0, "Y"] = 0
    none, some = estimated(frame).adjusted
    assert none.mean.value == 0 < none.mean.high
    assert 1 < some.ratio.low < some.ratio.value == some.ratio.high == np.inf


def test_a_hub_matches_headings_as_fit_does(tmp_path):
    (hub := tmp_path / "hub.csv").write_text("cause,effect\nT Stage,X\nT Stage,Y\nX,Y\n")
    frame = cohort().rename(columns={"A": "t_stage"})
    effects = ontobn.adjust(hub, exposure="X", outcome="Y", data=frame).effects
    assert effects.adjusted == adjusted(cohort()).effects.adjusted


def test_an_effect_across_time_steps_is_refused(tmp_path):
    (hub := tmp_path / "hub.csv").write_text("cause,effect,lag\nX,Y,1\n")
    with pytest.raises(ontobn.OntobnError, match="one patient at one time"):
        ontobn.adjust(hub, exposure="X", outcome="Y", data=cohort())


@pytest.mark.parametrize("hub", ["S<Y A>S A>X X>Y", "S<X A>S A>Y X>Y", "X<S A>S A>Y S>Y"])
def test_a_column_for_a_subtype_or_a_category_of_an_end_changes_nothing(hub):
    def answer(frame):
        result = ontobn.adjust(sketch(hub), exposure="X", outcome="Y", data=frame)
        return result.minimal_sets, result.best_set, result.effects.adjusted

    assert answer(cohort().assign(S=np.resize([0, 1], 600))) == answer(cohort())
    assert answer(cohort())[0] == [["A"]]


@pytest.mark.parametrize("word", ["Unknown", "lost to follow-up"])
@pytest.mark.parametrize("states", [("no", "yes"), ("stable", "relapse")])
def test_an_outcome_that_is_not_known_is_a_blank(word, states):
    frame = cohort().replace({"Y": dict(enumerate(states))})
    lost = frame.index[frame.X == 1][:40]
    frame.loc[lost, "Y"] = word
    effects = adjusted(frame).effects
    assert effects.adjusted == adjusted(frame.drop(lost)).effects.adjusted
    assert (effects.incomplete, set(effects.outcome_states)) == (40, set(states))


@pytest.mark.parametrize("arcs", ["X>M M>Y", "X>Y Y>M", "X>Y U>X U>M V>M V>Y"])
@pytest.mark.parametrize(
    "mapping", [{"filter": "M = 1"}, {"derived": {"Twice": "2 * M"}, "filter": "Twice > 1"}]
)
def test_a_filter_that_biases_the_comparison_is_refused(arcs, mapping):
    frame = cohort().assign(M=np.resize([0, 1], 600))
    with pytest.raises(ontobn.OntobnError, match="The filter picks rows by M"):
        adjusted(frame, f"A>X A>Y {arcs}", mapping=mapping)
    assert adjusted(frame, "A>X A>Y X>Y M>X M>Y", mapping=mapping).effects.rows == 300


def test_a_variable_that_was_learnt_with_no_data_is_not_measured():
    mapping = {"nodes": {"A": {"hidden": True, "states": ["a", "b"]}}}
    model = ontobn.fit(sketch("A>X A>Y X>Y").extract(list("AXY")), cohort()[["X", "Y"]], mapping=mapping)
    result = ontobn.adjust(model, exposure="X", outcome="Y")
    assert (result.minimal_sets, result.to_measure) == ([], ["A"])


def test_a_code_for_an_unknown_outcome_is_not_averaged():
    frame = cohort().astype(int)
    frame.loc[:19, "Y"] = 9
    with pytest.raises(ontobn.OntobnError, match="also 9"):
        adjusted(frame)
    effects = adjusted(frame, mapping={"nodes": {"Y": {"missing": [9]}}}).effects
    assert effects.adjusted == adjusted(frame[20:]).effects.adjusted


def test_an_exposure_with_many_heaped_numbers_is_binned():
    frame = cohort().assign(X=np.resize([*range(1, 41), *[10, 20, 20, 30, 40] * 32], 600))
    assert (
        adjusted(frame).effects.adjusted
        == adjusted(frame, mapping={"nodes": {"X": {"bins": True}}}).effects.adjusted
    )
    for setting in {"bins": False}, {"codes": True}:
        with pytest.raises(ontobn.OntobnError, match="limit of 20 levels"):
            adjusted(frame, mapping={"nodes": {"X": setting}})


@pytest.mark.parametrize(("name", "verdict"), [("a", "valid."), ("m", "not valid.")])
def test_the_set_that_a_diagram_marks_is_checked(tmp_path, name, verdict):
    path = tmp_path / "marked.dagitty"
    path.write_text(
        f"dag {{\nx [exposure]\ny [outcome]\n{name} [adjusted]\na -> x\na -> y\nx -> m\nm -> y\n}}"
    )
    result = ontobn.adjust(path)
    assert f"marks {name} as adjusted.\nAdjusting for {name} is {verdict}" in result.summary()
    assert (result.marked.valid, result.minimal_sets) == (name == "a", [["a"]])
