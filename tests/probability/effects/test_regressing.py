import json

import numpy as np
import pandas as pd
import pytest

import ontobn
from benchmarks.cohorts import SPARSE_DESIGNS
from benchmarks.effects import coverage, estimated
from tests.probability.effects.test_effects import adjusted, cohort


def sparse(rows=300):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.integers(4, size=rows) for name in "ABC"})
    frame["X"] = 1 * (random.random(rows) < 0.3 + 0.1 * frame.A)
    return frame.assign(Y=frame.A * (1 + frame.X) + frame.B + random.normal(size=rows))


def test_means_and_their_noise_equal_those_of_least_squares_at_each_level():
    frame = sparse()
    terms = pd.get_dummies(frame[list("ABC")].astype(str), drop_first=True).assign(one=1).to_numpy(float)
    expected, noise = [], 0
    for level in 0, 1:
        own, outcome = terms[level == frame.X], frame.Y[level == frame.X].to_numpy()
        inverse = np.linalg.pinv(own)
        expected.append(terms @ inverse @ outcome)
        squares = (outcome - own @ inverse @ outcome) ** 2 / (1 - np.diag(own @ inverse))
        noise += (terms.mean(axis=0) @ inverse) ** 2 @ squares
    found = estimated(frame, main_effects=True)
    assert [one.mean.value for one in found.adjusted] == pytest.approx(np.mean(expected, axis=1), abs=1e-5)
    value, _, high = found.adjusted[1].difference
    assert high - value == pytest.approx(
        1.97 * (noise + np.var(expected[1] - expected[0]) / 300) ** 0.5, rel=0.005
    )
    assert found.uncompared == (frame.groupby(list("ABC")).X.transform("nunique") == 1).sum() > 0


def test_with_one_confounder_risks_are_those_of_its_strata():
    found, crossed = estimated(cohort(), main_effects=True), estimated(cohort())
    assert found.adjusted[1].difference.value == pytest.approx(crossed.adjusted[1].difference.value, abs=1e-5)
    assert found.adjusted[1].difference == pytest.approx(crossed.adjusted[1].difference, abs=0.01)


def test_intervals_hold_the_true_risk_difference():
    shares = coverage(SPARSE_DESIGNS["Main effects: a risk"], 300, 100, 0, 100_000, main_effects=True)
    assert shares.difference >= 0.9 > shares.crude


def test_the_refusal_names_the_way_out_which_says_what_it_did(tmp_path, run):
    (hub := tmp_path / "hub.csv").write_text(
        "cause,effect\nX,Y\n" + "".join(f"{c},X\n{c},Y\n" for c in "ABC")
    )
    sparse().to_csv(table := tmp_path / "t.csv", index=False)
    asked = ("adjust", hub, "--exposure", "X", "--outcome", "Y", "--data", table)
    refused, served = run(*asked), run(*asked, "--main-effects", "-o", tmp_path / "e.json")
    assert (refused.code, served.code) == (1, 0) and "use --main-effects" in refused.out
    effects = json.loads((tmp_path / "e.json").read_text())["effects"]
    assert effects["main_effects"] and f"in their stratum: {effects['uncompared']} of 300" in served.out


@pytest.mark.parametrize(("rows", "is_chance"), [(3, True), (25, False)])
def test_a_whole_category_may_lack_a_level_only_by_chance(rows, is_chance):
    frame = cohort().astype(int)
    frame.loc[frame.index[frame.X == 0][:rows], "A"] = 2
    result = adjusted(frame, main_effects=True)
    assert bool(result.effects.adjusted) == is_chance == ("main_effects" in adjusted(frame).summary())
    assert ("3 rows with A = 2" if is_chance else "A = 2 (25 rows, none with X = 1)") in result.summary()


def test_a_stretch_with_nobody_to_compare_is_still_refused():
    frame = cohort("Age as a confounder", 2000)
    frame.loc[frame.Age > 70, "X"] = 0
    assert not estimated(frame, main_effects=True).adjusted


def test_a_level_with_no_events_has_no_risk():
    frame = sparse().assign(Y=lambda own: own.X * (own.Y > 4))
    none, some = estimated(frame, main_effects=True).adjusted
    assert none.mean.value == 0 < none.mean.high < some.mean.low


def test_a_category_for_each_pair_of_rows_is_refused():
    frame = sparse(60).assign(
        A=[f"ward {chr(97 + row // 26)}{chr(97 + row % 26)}" for row in np.arange(60) // 2]
    )
    with pytest.raises(ontobn.OntobnError, match="too many categories"):
        estimated(frame, main_effects=True)
