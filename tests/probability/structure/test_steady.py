"""A forgotten risk factor of an outcome that has many others."""

import networkx as nx
import numpy as np
import pandas as pd

import ontobn


def missing(seed, effect, *, also_through_a):
    rng, size = np.random.default_rng(seed), 1600
    cases = {name: rng.integers(0, 3, size) for name in "ABCD"} | {"Sex": rng.integers(0, 2, size)}
    arcs = [(name, "Death") for name in "ABCD"]
    if also_through_a:
        cases["A"] = np.where(rng.random(size) < 0.3, 2 * cases["Sex"], cases["A"])
        arcs.append(("Sex", "A"))
    log_odds = -2.5 + 0.35 * sum(cases[name] for name in "ABCD") + effect * cases["Sex"]
    cases["Death"] = (rng.logistic(size=size) < log_odds).astype(int)
    network = nx.DiGraph(arcs)
    network.add_node("Sex")
    return ontobn.audit(network, data=pd.DataFrame(cases)).data.missing


def test_a_steady_effect_among_many_strata_is_found():
    def times_found(effect):
        found = (missing(seed, effect, also_through_a=True) for seed in range(20))
        return sum(arc[:2] == ("Sex", "Death") for arcs in found for arc in arcs)

    assert times_found(0.6) >= 12
    assert times_found(0) <= 1


def test_among_very_many_strata_the_pooled_test_does_not_wait_for_a_sign_from_g_squared():
    def is_found(seed):
        rng = np.random.default_rng(seed)
        cases = pd.DataFrame(rng.integers(0, [7, 7, 7, 2, 6], (4000, 5)), columns=[*"ABCD", "BMI"])
        log_odds = -2.5 + 0.15 * cases.sum(axis=1)
        cases["Death"] = (rng.logistic(size=len(cases)) < log_odds).astype(int)
        network = nx.DiGraph([("BMI", "A"), *((name, "Death") for name in "ABCD")])
        return any({*arc[:2]} == {"BMI", "Death"} for arc in ontobn.audit(network, data=cases).data.missing)

    assert sum(map(is_found, range(10))) >= 9


def test_the_direction_with_fewer_parameters_is_not_favoured_for_that():
    found = [arc for seed in range(20) for arc in missing(seed, 0.6, also_through_a=False)]
    assert sum({*arc[:2]} == {"Sex", "Death"} for arc in found) >= 18
    assert sum(arc[:2] == ("Death", "Sex") and arc.direction == "favoured" for arc in found) <= 1
