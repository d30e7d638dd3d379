"""Learning tables."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.models import as_model
from ontobn.probability.network import Network, Variable
from tests.hubs import sketch
from tests.networks import random_network, tables_equal


def bare(**parents):
    return Network(
        tuple(Variable(id=name, label=name, parents=tuple(own.split())) for name, own in parents.items())
    )


def blanked(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


@pytest.mark.parametrize("prior", [0, 1])
def test_tables_equal_pgmpys(data, prior):
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator, DiscreteMLE

    real = [
        ontobn.load_network(data / "networks" / name)
        for name in ("alarm.bif.gz", "child.bif.gz", "lungcancer.net")
    ]
    for network in [*real, *(random_network(seed, size=6) for seed in range(1, 4))]:
        frame = ontobn.sample(network, 800)
        states = {one.id: list(one.states) for one in network.variables}
        theirs = DiscreteBayesianNetwork(network.arcs)
        theirs.add_nodes_from(states)
        theirs.fit(
            frame, DiscreteBayesianEstimator(states, prior_type="K2") if prior else DiscreteMLE(states)
        )
        assert tables_equal(ontobn.fit(network, frame, prior=prior), ontobn.from_pgmpy(theirs))


def held_out_likelihood(model, frame):
    codes = np.array([frame[one.id].cat.codes for one in model.variables])
    return model.engine.posteriors(codes).log_likelihood.mean()


def test_the_default_smoothing_predicts_better_than_any_plain_prior(data):
    truth = ontobn.load_network(data / "networks" / "lungcancer.net")
    train, test = ontobn.sample(truth, 500, seed=1), ontobn.sample(truth, 5000, seed=2)
    plain = [
        held_out_likelihood(ontobn.fit(truth, train, prior=prior), test)
        for prior in (0.01, 0.03, 0.1, 0.3, 1)
    ]
    assert held_out_likelihood(ontobn.fit(truth, train), test) > max(plain)


def test_a_rare_combination_looks_like_the_nearest_common_one():
    rng = np.random.default_rng(0)
    intent = rng.choice(["cure", "relief"], 400)
    frame = pd.DataFrame(
        {"I": intent, "S": rng.choice(list("abcd"), 400), "D": np.where(intent == "cure", "70", "30")}
    )
    frame.loc[400] = ["relief", "rare", "30"]
    model = ontobn.fit(bare(I="", S="", D="S I"), frame)
    assert ontobn.query(model, {"I": "cure", "S": "rare"})["D"]["70"] > 0.95


@pytest.mark.parametrize("prior", [None, 0, 1])
def test_em_learns_when_every_row_lacks_a_cell(prior):
    truth = random_network(5, size=5, states=3, parents=2)
    frame = ontobn.sample(truth, 20_000)
    frame = frame.mask(np.eye(5, dtype=bool)[np.random.default_rng(0).integers(0, 5, len(frame))])
    model = ontobn.fit(truth, frame, prior=prior)
    assert model.summary.incomplete == 20_000
    assert (np.diff(model.summary.objective) >= -1e-7).all()
    test = ontobn.sample(truth, 5000, seed=1)
    assert held_out_likelihood(model, test) > held_out_likelihood(as_model(truth), test) - 0.01


def test_em_corrects_for_blanks_that_depend_on_another_column():
    rng = np.random.default_rng(0)
    cause = rng.random(20_000) < 0.5
    effect = cause ^ (rng.random(20_000) < 0.1)
    frame = pd.DataFrame({"A": pd.Series(cause).mask(effect & (rng.random(20_000) < 0.8)), "B": effect})
    assert ontobn.query(ontobn.fit(bare(A="", B="A"), frame))["A"]["true"] == pytest.approx(0.5, abs=0.02)


def test_a_hidden_parent_leaves_the_symmetric_start():
    rng = np.random.default_rng(0)
    hidden = rng.random(3000) < 0.5
    frame = pd.DataFrame({name: hidden ^ (rng.random(3000) < 0.1) for name in "ABC"})
    model = ontobn.fit(bare(H="", A="H", B="H", C="H"), frame, hidden="H")
    assert sorted(model.by_id["A"].table[:, 0]) == pytest.approx([0.1, 0.9], abs=0.04)


def test_a_node_with_no_column_can_be_pruned():
    skeleton = sketch("A>M:3 M>B:2 M>C:4").extract(all=True)
    frame = pd.DataFrame({"a": [1, 1, 2, 2], "B": [1, 2, 1, 2], "C": [1, 2, 1, 2], "Mm": 1}).loc[
        [0, 1, 2, 3] * 10
    ]
    with pytest.raises(ontobn.MissingColumnsError, match=r"M \(is it 'Mm'\?\).*prune_missing=True.*`hidden`"):
        ontobn.fit(skeleton, frame)
    model = ontobn.fit(skeleton, frame, prune_missing=True)
    assert [(a.cause, a.effect, a.level, len(a.support)) for a in model.structure.arcs] == [
        ("A", "B", 2, 2),
        ("A", "C", 3, 2),
        ("B", "C", None, 0),
    ]
    assert [(one.label, one.effects) for one in model.structure.hidden_causes] == [("M", ("B", "C"))]


def test_pruning_keeps_hidden_causes():
    skeleton = sketch("H>A:3 H>M:3 M>B:2 A>C:1").extract(list("AMBC"))
    model = ontobn.fit(skeleton, pd.DataFrame({name: [1, 2] for name in "ABC"}), prune_missing=True)
    assert [(one.label, one.effects) for one in model.structure.hidden_causes] == [("H", ("A", "B"))]


def test_columns_match_by_synonym(tmp_path):
    (path,) = ontobn.save(
        ontobn.load("example:radonc").extract(["Intent", "Total Dose"]), tmp_path / "s.json"
    )
    model = ontobn.fit(path, pd.DataFrame({"TX_INTENT": ["a", "b"], "Total dose (Gy)": [70, 30]}))
    assert [one.column for one in model.summary.columns] == ["TX_INTENT", "Total dose (Gy)"]


@pytest.mark.parametrize("share", [0, 0.01])
def test_a_huge_table_is_saved_small_and_comes_back_exactly(tmp_path, share):
    rng = np.random.default_rng(0)
    site = rng.integers(0, 73, 3000)
    frame = pd.DataFrame(
        {
            "site": site,
            "histology": site * 3 + rng.integers(0, 3, 3000),
            "dose": site + rng.integers(0, 9, 3000),
        }
    )
    model = ontobn.fit(bare(site="", histology="site", dose="site histology"), blanked(frame, share))
    (path,) = ontobn.save(model, tmp_path / "m.json")
    back = ontobn.load_network(path)
    assert model.by_id["dose"].table.size > 1_000_000
    assert path.stat().st_size < (1_500_000 if share else 100_000)
    assert all(np.array_equal(one.table, back.by_id[one.id].table) for one in model.variables)
    assert back.mapping == model.mapping


def test_a_damaged_estimate_is_refused(tmp_path):
    frame = pd.DataFrame({name: [f"v{n}" for n in range(80)] for name in "AB"})
    (path,) = ontobn.save(ontobn.fit(bare(A="", B="A"), frame), tmp_path / "m.json")
    for damage in (
        {"levels": [{"axis": 5, "weight": 1, "discount": 0}]},
        {"seen": {"cells": [10**9], "counts": [1]}},
        {"prior": -1},
    ):
        document = json.loads(path.read_text())
        document["variables"][1]["estimate"] |= damage
        (tmp_path / "bad.json").write_text(json.dumps(document))
        with pytest.raises(ontobn.FileError):
            ontobn.load_network(tmp_path / "bad.json")


@pytest.mark.parametrize("suffix", [".net", ".xdsl", ".bif", ".xmlbif"])
def test_an_exported_model_reads_raw_numbers_too(tmp_path, suffix):
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 90, 300)
    frame = pd.DataFrame({"age": age, "frail": age + rng.normal(0, 10, 300) > 70})
    model = ontobn.fit(bare(age="", frail="age"), frame)
    (path,) = ontobn.save(model, tmp_path / f"m{suffix}")
    pd.testing.assert_frame_equal(ontobn.predict(path, frame, "frail"), ontobn.predict(model, frame, "frail"))


def test_the_physionet_table_needs_no_cleaning(data):
    path = data / "tables" / "PhysionetChallenge2012-set-a.csv.gz"
    frame = pd.read_csv(path)
    signs = [
        name for name in frame if name not in ("recordid", "Survival", "Length_of_stay", "In-hospital_death")
    ]
    network = bare(death="", **dict.fromkeys(signs, "death"))
    network = Network((replace(network.variables[0], label="In hospital death"), *network.variables[1:]))
    model = ontobn.fit(network, frame[:3000])
    risks = ontobn.predict(model, path, "death", id="recordid").query("state == '1' and row > 3000")
    died = frame["In-hospital_death"][3000:].to_numpy() == 1
    ranks = risks["probability"].rank().to_numpy()
    assert (ranks[died].mean() - (died.sum() + 1) / 2) / (~died).sum() > 0.8
    assert risks["recordid"].tolist() == frame["recordid"][3000:].astype(str).tolist()
    assert tables_equal(ontobn.fit(network, path), ontobn.fit(network, frame))
