"""`fit(refine=True)`, and the way of its arcs into the hub."""

import pickle

import duckdb
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ontobn
from benchmarks.refining import agrum_arcs, with_prior
from tests.hubs import sketch
from tests.networks import log_likelihood, with_arcs_cut
from tests.probability.structure.test_connecting import connecting, copies


def learnt(model):
    return sorted(arc.cause + arc.effect for arc in model.structure.arcs if arc.learnt)


def pair_among(names, pair="AB"):
    """Only these two go together."""
    others = (copies(name, seed=ord(name)) for name in names if name not in pair)
    return pd.concat([copies(pair), *others], axis=1)


@pytest.mark.parametrize("name", ["alarm", "child"])
def test_it_beats_the_cut_network_and_structure_learning(data, name):
    truth = ontobn.load_network(data / "networks" / f"{name}.bif.gz")
    test, scores = ontobn.sample(truth, 5000, seed=9), []
    for seed in range(3):
        cases, cut = ontobn.sample(truth, 500, seed=seed), with_arcs_cut(truth, seed)
        model = ontobn.fit(cut, cases, refine=True)
        assert {(arc.cause, arc.effect) for arc in model.structure.arcs if arc.causal} == set(cut.arcs)
        theirs = agrum_arcs("GreedyHillClimbing", "ScoreBDeu", cases, [])
        ours, plain = (log_likelihood(one, test) for one in (model, ontobn.fit(cut, cases)))
        scores.append((ours, plain, with_prior(theirs, cases, test, "BDeu", 5)))
        assert learnt(ontobn.fit(truth, cases, refine=True)) == []
    ours, *others = np.mean(scores, axis=0)
    assert ours > max(others)


def test_a_many_valued_parent_is_taken_from_few_rows():
    rng = np.random.default_rng(0)
    site = rng.integers(0, 25, 300)
    frame = pd.DataFrame({"A": site, "B": np.where(rng.random(300) < 0.6, site, rng.integers(0, 25, 300))})
    skeleton = sketch("A>X:3 B>X:3").extract(list("AB"), keep_unconnected=True)
    assert len(learnt(ontobn.fit(skeleton, "s" + frame.astype(str), refine=True))) == 1


@pytest.mark.parametrize(("cause", "effect"), ["AB", "BA"])
def test_it_follows_statements_that_a_filter_left_out(tmp_path, cause, effect):
    hub = sketch(f"{cause}>M:1 M>{effect}:1 A>C:3 B>C:3")
    skeleton, frame = hub.extract(list("ABC"), min_level=2), pair_among("ABC")
    (path,) = ontobn.save(skeleton, tmp_path / "skeleton.json")
    assert learnt(ontobn.fit(skeleton, frame, refine=True)) == [cause + effect]
    assert learnt(ontobn.fit(path, frame, refine=True, hub=hub)) == [cause + effect]
    assert "checked only against statements at least as strong" in str(
        ontobn.fit(path, frame, refine=True).summary
    )


def test_no_vetoed_or_dropped_arc_comes_back_either_way(tmp_path):
    vetoed = sketch("A>B:3 A>C:3 B>C:3").extract(all=True, vetoes=[("A", "B", "no")])
    dropped = sketch("A>B:1 B>C:3 C>A:3").extract(all=True, break_cycles=True)
    for name, skeleton in ("dropped", dropped), ("vetoed", vetoed):
        model = ontobn.fit(*ontobn.save(skeleton, tmp_path / f"{name}.json"), pair_among("ABC"), refine=True)
        assert learnt(model) == []
    assert "The data show A -> B, but it is vetoed." in str(model.summary)


@pytest.mark.parametrize("connect", [True, False])
def test_the_work_of_a_hidden_cause_is_not_offered(connect):
    model = ontobn.fit(sketch("H>A:3 H>B:3").extract(list("AB")), copies("AB"), refine=True, connect=connect)
    assert (learnt(model), connecting(model), len(model.review)) == ([], ["AB"] * connect, 0)


def test_nor_is_that_of_a_hidden_node():
    model = ontobn.fit(sketch("H>A:3 H>B:3 H>C:3").extract(all=True), copies("ABC"), hidden="H", refine=True)
    assert learnt(model) == []
    assert "No parent was sought" in str(model.summary)


def test_a_database_gives_the_same_model(tmp_path):
    skeleton = sketch("H>A:3 H>B:3 B>C:3 C>D:3").extract(list("ABCD"))
    frame = pair_among("ABC").assign(D=copies("ABD").D).mask(np.random.default_rng(0).random((400, 4)) < 0.1)
    frame.to_csv(cases := tmp_path / "cases.csv", index=False)
    with duckdb.connect(database := tmp_path / "cases.duckdb") as connection:
        connection.read_csv(str(cases), all_varchar=True).create("cases")
    ours = ontobn.fit(skeleton, cases, refine=True)
    theirs = ontobn.fit(skeleton, f"duckdb://{database}", table="cases", refine=True)
    assert connecting(ours) == ["AB"]
    assert learnt(ours) == ["AD", "BD"]
    one, other = (ontobn.save(model, tmp_path / "model.json")[0].read_bytes() for model in (ours, theirs))
    assert one == other
    assert pickle.loads(pickle.dumps(ours)).review == ours.review


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_the_round_trip_through_the_hub(tmp_path, monkeypatch, run, answer):
    def command(line):
        outcome = run(*line.split())
        assert outcome.code == 0, outcome
        return outcome.out

    def refined():
        command("extract hub.csv --all -o skeleton.json")
        return command("fit skeleton.json cases.csv --refine --review review.csv -o model.json --force")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "hub.csv").write_text("cause,effect\nA,C\nB,C\n")
    pair_among("ABC").to_csv("cases.csv", index=False)
    assert "Added 1 learnt arc" in refined()
    (arc,) = learnt(ontobn.load_network("model.json"))
    command("fit model.json cases.csv --refine --review review.csv -o model.json")
    sheet = pd.read_csv("review.csv")
    assert [*(sheet.cause + sheet.effect), *sheet.citation] == [arc, "Data: cases.csv"]
    sheet.assign(accept=answer).to_csv("review.csv", index=False)
    command("add hub.csv --sheet review.csv")
    assert ("the hub has rejected it" in refined()) == (answer == "no")
    arcs = {one.cause + one.effect: one.causal for one in ontobn.load_network("model.json").structure.arcs}
    assert arcs == {"AC": True, "BC": True} | ({arc: True} if answer == "yes" else {})
    assert pd.read_csv("review.csv").empty


def test_an_arc_that_blanks_make_is_left_out():
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 2, (2, 4000))
    z = (x | y) ^ (rng.random(4000) < 0.1)
    cases = pd.DataFrame({"X": np.where(rng.random(4000) < np.where(z, 0.9, 0.2), x, None), "Y": y, "Z": z})
    model = ontobn.fit(nx.DiGraph(["XZ", "YZ"]), cases, refine=True)
    assert learnt(model) == [] and not model.review
    assert "which rows have blanks" in str(model.summary)
