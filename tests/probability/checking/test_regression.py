"""Prescriptions set against findings that the network has no arcs for. All plans are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

import ontobn
from ontobn.probability.checking import regression_learning
from ontobn.probability.checking.regression import fits_of, group_shares, softmax
from tests.probability.checking.test_numbers import flagged
from tests.probability.learning.test_fitting import bare

UNLINKED = bare(site="", stage="site", dose="", fractions="dose")
SCHEDULES = np.array([(70, 35), (55, 20), (30, 10)])


def cohort(count, seed):
    """The stage nearly settles the prescription."""
    rng = np.random.default_rng(seed)
    stage = rng.integers(3, size=count)
    dose, fractions = SCHEDULES[np.where(rng.random(count) < 0.03, rng.integers(3, size=count), stage)].T
    findings = {
        "site": rng.choice(list("abcd"), count),
        "stage": np.array(["early", "late", "spread"])[stage],
    }
    return pd.DataFrame({**findings, "dose": dose, "fractions": fractions})


@pytest.fixture(scope="module")
def model():
    past = cohort(400, 0)
    past.loc[:3, "site"] = "rare"
    return ontobn.fit(UNLINKED, past)


def test_another_prescription_is_caught_and_explained_with_no_arc_to_it(model):
    new = cohort(1000, 1)
    assert flagged(model, new).mean() < 0.07 and model.mapping.check.regression.weight > 0.95
    moved = new.assign(stage=new["stage"].map({"early": "late", "late": "spread", "spread": "early"}))
    assert flagged(model, moved).mean() > 0.9
    plan = pd.DataFrame({"site": ["a"], "stage": "early", "dose": 30, "fractions": 10})
    (cell,) = ontobn.flag(model, plan).query("flagged").itertuples()
    assert (cell.reason_kind, cell.variable, cell.expected) == ("whole plan", "dose", "70 (97%)")
    assert "early" in cell.against and cell.plan_score < 0.1


@pytest.mark.parametrize("suffix", [".json", ".net"])
def test_a_saved_model_gives_each_plan_its_verdict_in_a_batch(model, tmp_path, suffix):
    plans = cohort(6, 2).assign(stage="late").astype(object)
    plans.loc[0, "stage"] = plans.loc[1, "fractions"] = plans.loc[2, "site"] = None
    saved = ontobn.load_network(*ontobn.save(model, tmp_path / f"m{suffix}"))
    alone = pd.concat(ontobn.flag(saved, plans[row : row + 1]) for row in range(6))
    batch = ontobn.flag(model, plans)
    assert alone["reason"].tolist() == batch["reason"].tolist() and batch["flagged"].any()
    np.testing.assert_allclose(alone["plan_score"], batch["plan_score"], rtol=1e-4)


def test_a_part_of_the_prescription_is_judged_too(model):
    plans = pd.DataFrame({"site": "a", "stage": "late", "dose": [55, 70]})
    assert (
        flagged(model, plans).tolist()
        == flagged(model, plans.assign(fractions=None)).tolist()
        == [False, True]
    )


def test_a_finding_of_few_patients_gets_no_weight(model):
    kept = model.mapping.check.regression
    states = {model.by_id[name].states[state] for name, state in zip(kept.findings, kept.states, strict=True)}
    assert states == {*"abcd", "early", "late", "spread"}


def test_a_damaged_regression_is_not_used(model):
    check = model.mapping.check
    check = replace(check, regression=replace(check.regression, weights=check.regression.weights[1:]))
    found = ontobn.flag(replace(model, mapping=replace(model.mapping, check=check)), cohort(3, 1))
    assert "Fit it again" in found.attrs["notes"][-1]


@pytest.mark.parametrize("strength", [0.5, 20])
def test_the_weights_are_those_that_scipy_finds(strength):
    rng = np.random.default_rng(0)
    design = np.column_stack([rng.integers(2, size=(300, 5)) - 0.5, np.ones(300)])
    logits = strength * design @ rng.normal(size=(6, 4)) + rng.gumbel(size=(300, 4))
    groups, prior = logits.argmax(axis=1), np.linalg.cholesky(0.3 * np.eye(4) + 0.2)
    start = np.log(group_shares(np.bincount(groups, minlength=4).tolist()))

    def logs(flat):
        return log_softmax(start + design @ flat.reshape(6, 4) @ prior.T, axis=1)

    best = minimize(lambda flat: flat @ flat / 2 - logs(flat)[np.arange(300), groups].sum(), np.zeros(24)).x
    found = softmax(design @ regression_learning._weights(design, groups, prior))
    np.testing.assert_allclose(found, np.exp(logs(best)), atol=0.03)


def test_the_ratio_is_that_of_right_to_swapped_prescriptions():
    rng, counts, own = np.random.default_rng(0), [7000, 2000, 1000], [0.2, 0.5, 0.3]
    had, got = rng.choice(3, 100_000, p=own), rng.choice(3, (40, 100_000), p=group_shares(counts))
    swapped = got[(got != had).argmax(axis=0), np.arange(len(had))]
    found = fits_of(np.tile(own, (3, 1)), np.eye(3, dtype=bool), counts, 3).ratios
    np.testing.assert_allclose(found, np.bincount(had) / np.bincount(swapped), rtol=0.04)
