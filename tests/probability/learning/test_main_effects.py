"""The default smoothing keeps what the counts show, with and without blanks."""

import json

import numpy as np
import pandas as pd
import pytest

import ontobn
from tests.calibration import many_causes
from tests.networks import log_likelihood
from tests.probability.learning.test_fitting import bare, blanked


@pytest.mark.parametrize("states", [2, 3])
def test_predictions_add_up_to_the_counts_in_each_state_of_each_parent(states):
    truth = many_causes(states=states)
    cases = ontobn.sample(truth, 1500)
    table = ontobn.fit(truth, cases).by_id["Y"].table
    parents = list(truth.by_id["Y"].parents)
    errors = table[tuple(cases[name].cat.codes for name in parents)] - pd.get_dummies(cases.Y)
    for name in parents:
        assert errors.groupby(cases[name], observed=True).sum().abs().max(axis=None) < states


def test_parents_that_act_together_do_not_make_a_rare_row_sure_and_wrong(data):
    truth = ontobn.load_network(data / "networks" / "alarm.bif.gz")
    train, test = ontobn.sample(truth, 500, seed=1), ontobn.sample(truth, 5000, seed=2)
    plain = max(log_likelihood(ontobn.fit(truth, train, prior=prior), test) for prior in (0.1, 0.3, 1))
    assert log_likelihood(ontobn.fit(truth, train), test) > plain - 0.15  # Leaning alone is 0.4 behind.


@pytest.mark.parametrize("cause", ["", "A"])
@pytest.mark.parametrize("count", [500, 5000])
def test_blanks_that_follow_another_column_do_not_bias_what_a_table_leans_on(cause, count):
    rng = np.random.default_rng(0)
    ill = rng.random(count) < 0.3
    sign = ill ^ (rng.random(count) < 0.15)
    recorded = pd.Series(ill).mask(~sign & (rng.random(count) < 0.8))
    cases = pd.DataFrame({"A": rng.random(count) < 0.5, "Y": recorded, "S": sign})
    model, plain = (ontobn.fit(bare(A="", Y=cause, S="Y"), cases, prior=prior) for prior in (None, 0))
    found = model.query()["Y"]["true"]
    assert found == pytest.approx(plain.query()["Y"]["true"], abs=0.005)
    assert found == pytest.approx(0.3, abs=1.5 / count**0.5)
    assert np.diff(model.summary.objective).min() >= -1e-7


@pytest.mark.parametrize("blank", [0, 0.05])
def test_a_huge_table_is_stored_with_its_factors(tmp_path, blank):
    truth = many_causes(sizes=(6, 6, 6, 6, 3))
    model = ontobn.fit(truth, blanked(ontobn.sample(truth, 600), blank))
    (path,) = ontobn.save(model, tmp_path / "model.json")
    assert np.array_equal(ontobn.load_network(path).by_id["Y"].table, model.by_id["Y"].table)
    saved = json.loads(path.read_text())
    factors = saved["variables"][-1]["estimate"]["factors"]
    for fault in ({"axis": 9}, {"values": [0.0] * len(factors[0]["cells"])}, {"cells": [99], "values": [2]}):
        saved["variables"][-1]["estimate"]["factors"] = [factors[0] | fault]
        path.write_text(json.dumps(saved))
        with pytest.raises(ontobn.FileError, match=r"estimate\.factors"):
            ontobn.load_network(path)
