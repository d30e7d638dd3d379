"""What `fit` does about hidden common causes."""

from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.probability.inference.planning import Plan
from ontobn.probability.learning.estimation import families_of
from ontobn.probability.learning.smoothing import Counts, Estimate, held_out_score, leaning
from ontobn.probability.structure import cliques
from tests.hubs import sketch
from tests.networks import tables_equal

RNG = np.random.default_rng


def copies(names, rows=400, seed=0, noise=0.1):
    """Noisy copies of one coin."""
    rng = RNG(seed)
    coin = rng.random(rows) < 0.5
    return pd.DataFrame({name: np.where(coin ^ (rng.random(rows) < noise), "y", "n") for name in names})


def connecting(model):
    return sorted(arc.cause + arc.effect + "'" * arc.lag for arc in model.structure.arcs if arc.connecting)


def test_only_supported_arcs_are_added_and_named(tmp_path):
    skeleton = sketch("H>A:3 H>B:3 K>C:3 K>D:3").extract(list("ABCD"))
    frame = copies("ABC").join(copies("D", seed=1))
    model = ontobn.fit(skeleton, frame)
    assert connecting(model) == ["AB"]  # No hidden cause joins C to them.
    assert model.structure.hidden_causes == skeleton.hidden_causes
    assert "bits, for H\nThe data support no connecting arc for these hidden causes: K" in str(model.summary)
    assert ontobn.fit(skeleton, frame, connect=False).arcs == ()
    for path in ontobn.save(model, tmp_path / "model.json", tmp_path / "model.net"):
        again = ontobn.fit(path, frame)
        assert connecting(again) == ["AB"]
        assert tables_equal(again, model)


def test_real_doses_no_longer_look_independent(data):
    names = ["Total Dose", "Dose per Fraction", "Fractions"]
    skeleton = ontobn.load("example:radonc").extract(names)
    model = ontobn.fit(skeleton, data / "tables" / "oropharynx-plans.csv")
    dose, fraction = model.by_id["Total_Dose"], model.by_id["Dose_per_Fraction"]
    joint = fraction.table[:, None] * dose.table
    assert (joint * np.log2(dose.table / joint.sum(axis=0))).sum() > 1


def test_a_parent_of_one_effect_may_connect_to_the_other():
    frame = copies("Z", 2000).join(copies("P", 2000, seed=1))
    frame["A"] = np.where((frame.Z == "y") | (frame.P == "y"), "y", "n")
    model = ontobn.fit(sketch("H>A:3 H>Z:3 P>A:3").extract(list("AZP")), frame)
    assert connecting(model) == ["AZ", "PZ"]
    assert {arc.hidden_causes for arc in model.summary.added.connecting} == {("H",)}


def test_weak_causes_count_and_vetoes_hold():
    hub = sketch("H>A:1 H>B:1 A>C:3 B>C:3")
    assert connecting(ontobn.fit(hub.extract(list("ABC"), min_level=2), copies("ABC"))) == ["AB"]
    vetoed = sketch("H>A:3 H>B:3 A>B:3").extract(list("AB"), vetoes=[("A", "B", "no")])
    assert connecting(ontobn.fit(vetoed, copies("AB"))) == []


def test_each_bidirected_edge_is_a_cause_of_its_own(tmp_path):
    (path := tmp_path / "two.dagitty").write_text("dag { A <-> B  C <-> D }")
    assert connecting(ontobn.fit(path, copies("ABCD"))) == ["AB", "CD"]


def test_blanks_hidden_nodes_and_pruned_ones():
    skeleton = sketch("H>A:3 H>M:3 M>X:3 M>Y:3").extract(list("AMXY"))
    frame = copies("AXY").mask(RNG(0).random((400, 3)) < 0.2)
    hidden = ontobn.fit(skeleton, frame, hidden="M")
    assert {"AX", "AY"} & set(connecting(hidden))
    for model in hidden, ontobn.fit(skeleton, frame, prune_missing=True):
        assert model.query({"A": "y"})["Y"]["y"] == pytest.approx(0.82, abs=0.07)


def test_prior_cases_count_in_each_new_row():
    skeleton = sketch("H>A:3 H>B:3").extract(list("AB"))
    old, frame = ontobn.fit(skeleton, copies("AB"), connect=False), copies("AB", seed=1)
    counts = pd.crosstab(frame.A, frame.B).to_numpy() + 10 * old.by_id["B"].table
    table = ontobn.fit(old, frame, prior_cases=10).by_id["B"].table
    np.testing.assert_allclose(table, counts / counts.sum(axis=1, keepdims=True))
    assert ontobn.fit(old, frame, prior_cases=1e9).arcs == ()


def test_a_cause_of_many_nodes_leaves_inference_feasible(monkeypatch):
    monkeypatch.setattr(cliques, "ADDED_CELLS", 32 * 30**1.5)
    names = [f"V{number}" for number in range(30)]
    model = ontobn.fit(
        sketch(" ".join(f"H>{name}:3" for name in names)).extract(names), copies(names, 1000, noise=0.2)
    )
    assert sum(not one.parents for one in model.variables) == 1
    assert max(Plan(families_of(model), [False] * 30, [2] * 30).cells) <= 4 * 32
    assert "To keep inference feasible" in str(model.summary)


@pytest.mark.parametrize("persists", [False, True])
def test_in_time_an_arc_holds_in_both_slices(persists):
    """What never changes shows its hidden cause only in the first slice."""
    skeleton = sketch("H>A:3 H>B:3 A~A:3 B~B:3").extract(list("AB"))
    frame = copies("AB", 600).assign(id=np.arange(600) // 3, day=np.arange(600) % 3)
    if persists:
        frame[["A", "B"]] = frame.groupby("id")[["A", "B"]].transform("first")
    model = ontobn.fit(skeleton, frame, id="id", time="day")
    assert connecting(model) == ["AB"]
    assert {("A_0", "B_0"), ("A_t", "B_t")} <= set(model.arcs)
    with pytest.raises(ontobn.OntobnError, match="dynamic network cannot be refined"):
        ontobn.fit(skeleton, frame, id="id", time="day", refine=True)


@pytest.mark.parametrize("seed", range(5))
def test_the_score_is_that_of_leaving_each_case_out(seed):
    rng, shape = RNG(seed), (3, 2, 4)
    dense = rng.poisson(4 * rng.random(shape) + 3) * (rng.random(shape) < 0.8)
    seen = Counts.of(dense)
    levels = tuple(level._replace(power=1.0) for level in leaning(seen, shape).levels)
    for estimate in (
        Estimate(seen, levels=levels),
        Estimate(seen, prior=0.3),
        Estimate(seen, belief=rng.random(shape)),
    ):
        score = 0
        for cell, count in zip(*seen, strict=True):
            rest = Counts.of(dense.ravel() - (np.arange(prod(shape)) == cell))
            score += count * np.log(replace(estimate, seen=rest).table(shape).ravel()[cell])
        assert held_out_score(estimate, shape) == pytest.approx(score)
