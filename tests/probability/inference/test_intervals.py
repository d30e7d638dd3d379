"""Intervals on posteriors: their coverage, and the counts that they rest on."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import ontobn
from ontobn.api.models import as_model
from ontobn.probability.network import Network, Variable
from tests.calibration import covered, many_causes
from tests.networks import random_network


def node(name, table, *parents, experience=None):
    counts = None if experience is None else np.array(experience, float)
    return Variable(
        id=name, label=name, states=("no", "yes"), parents=parents, table=np.array(table), experience=counts
    )


PAIR = Network((node("A", [0.5, 0.5]), node("B", [[0.8, 0.2], [0.3, 0.7]], "A")))


def interval(model, target, given=None, **options):
    return ontobn.query(model, given, target, interval=0.95, **options).intervals[target]["yes"]


def test_intervals_cover_the_truth():
    truth = as_model(random_network(1, size=6, states=3, parents=2))
    found = [hit for size in (100, 2000) for hit, _ in covered(truth, size, 100, questions=2)]
    assert 0.93 <= np.mean(found) <= 0.97


def test_hugins_experience_gives_the_beta_interval(tmp_path):
    (path := tmp_path / "m.net").write_text(
        'node A { states = ("no" "yes"); } node B { states = ("no" "yes"); }'
        "potential (A) { data = (0.5 0.5); } potential (B | A) { data = ((0.8 0.2) (0.1 0.9)); experience = (200 0); }"
    )
    assert interval(path, "B", {"A": "no"}) == pytest.approx(beta.interval(0.95, 40.5, 160.5), abs=0.005)
    low, high = interval(path, "B", {"A": "yes"})
    assert low < 0.01 and high > 0.99
    with pytest.raises(ontobn.OntobnError, match=r"No cases were counted for the numbers of A\."):
        interval(path, "B")


def test_only_targets_that_rest_on_counts_or_rules_get_one():
    counted, rule = node("A", [0.5, 0.5], experience=100), node("Copy", [[1.0, 0], [0, 1]], "A")
    found = ontobn.query(Network((counted, PAIR.variables[1], rule)), interval=0.95)
    assert list(found.intervals) == ["A", "Copy"] and "no interval for B" in found.notes[0]
    assert found.intervals["Copy"]["yes"] == pytest.approx(found.intervals["A"]["yes"])
    with pytest.raises(ontobn.OntobnError, match="not 95"):
        ontobn.query(Network((counted,)), interval=95)


def test_it_is_repeatable_whatever_else_is_asked_and_after_saving(tmp_path):
    model = ontobn.fit(PAIR, ontobn.sample(PAIR, 60))
    given = {"B": {"no": 1, "yes": 4}}
    (path,) = ontobn.save(model, tmp_path / "m.json")
    first = interval(model, "A", given)
    assert first == interval(path, "A", given) != interval(model, "A", given, seed=1)
    assert first == pytest.approx(model.query(given, interval=0.95).intervals["A"]["yes"])
    assert first == pytest.approx(interval(ontobn.from_pgmpy(model.to_pgmpy()), "A", given))


def test_the_cases_that_em_fills_in_do_not_count(tmp_path):
    few = ontobn.sample(PAIR, 30)
    model = ontobn.fit(PAIR, pd.concat([few, ontobn.sample(PAIR, 3000, seed=1).assign(B=None)]))
    alone = interval(ontobn.fit(PAIR, few), "B", {"A": "yes"})
    assert model.by_id["B"].experience.sum() == pytest.approx(3030)
    found = interval(ontobn.save(model, tmp_path / "m.json")[0], "B", {"A": "yes"})
    assert 1 <= np.ptp(found) / np.ptp(alone) < 1.1
    for suffix in (".net", ".xdsl", ".bif"):
        with pytest.raises(ontobn.OntobnError, match="No cases were counted for the numbers of B"):
            interval(ontobn.save(model, tmp_path / f"m{suffix}")[0], "B", {"A": "yes"})


def test_many_empty_rows_do_not_average_out():
    causes = [node(f"C{n}", [0.5, 0.5], experience=1000) for n in range(6)]
    cases = np.zeros([2] * 6)
    cases.flat[0] = 5
    effect = node("E", np.full([2] * 7, 0.5), *(one.id for one in causes), experience=cases)
    low, high = interval(Network((*causes, effect)), "E")
    assert low < 0.05 and high > 0.95


def test_a_sparse_table_gives_an_interval_as_wide_as_its_counts_warrant():
    truth = many_causes()
    cases = ontobn.sample(truth, 1500)
    model = ontobn.fit(truth, cases)
    for given, group in ({}, cases), ({"C2": "0"}, cases[cases.C2 == "0"]):
        found = model.query(given, "Y", interval=0.95).intervals["Y"]["1"]
        plain = beta.interval(0.95, (group.Y == "1").sum(), (group.Y == "0").sum())
        assert 0.85 < np.ptp(found) / np.ptp(plain) < 1.25
        assert found.low < truth.query(given, "Y")["Y"]["1"] < found.high


def test_imagined_cases_in_many_sparse_tables_do_not_push_the_interval_aside():
    model = ontobn.fit("example:vap-static", ontobn.sample("example:vap-static", 500))
    low, high = interval(model, "VAP")
    assert low < model.query(targets="VAP")["VAP"]["yes"] < high


def test_slices_that_share_a_table_err_together():
    step = node("X_1", [[0.95, 0.05], [0.001, 0.999]], "X_0", experience=[100, 1e6])
    later = [replace(step, id=f"X_{n}", parents=(f"X_{n - 1}",)) for n in range(1, 11)]
    ends = 1 - (1 - np.array(beta.interval(0.95, 5.5, 95.5))) ** 10
    found = interval(Network((node("X_0", [1.0, 0]), *later)), "X_10")
    assert found == pytest.approx(ends, abs=0.03)


def test_blanks_that_follow_another_column_do_not_push_the_interval_aside():
    rng, hits = np.random.default_rng(0), []
    for seed in range(20):
        cases = ontobn.sample(PAIR, 1000, seed=seed)
        cases["A"] = cases.A.mask((cases.B == "no") & (rng.random(1000) < 0.5))
        low, high = interval(ontobn.fit(PAIR, cases), "A")
        hits.append(low < 0.5 < high)
    assert sum(hits) >= 18


def test_a_fitted_file_without_its_complete_cases_gets_none(tmp_path):
    cases = ontobn.sample(PAIR, 500)
    (path,) = ontobn.save(ontobn.fit(PAIR, cases.assign(B=cases.B[:20])), tmp_path / "m.json")
    saved = json.loads(path.read_text())
    for one in saved["variables"]:
        del one["seen"]
    path.write_text(json.dumps(saved))
    with pytest.raises(ontobn.OntobnError, match="No cases were counted"):
        interval(path, "B", {"A": "yes"})


def test_a_constant_column_is_not_taken_for_certain():
    model = ontobn.fit(nx.DiGraph([("A", "B")]), ontobn.sample(PAIR, 20).assign(B="no"))
    found = model.query(interval=0.95)
    assert list(found.intervals) == ["A"] and "no interval for B" in found.notes[0]
