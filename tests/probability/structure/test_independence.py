from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from ontobn.probability.structure.auditing import q_values
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.implied import Implied
from ontobn.probability.structure.independence import (
    P,
    dependence,
    dependences,
    dependences_of_each,
    separate_dependences,
)
from ontobn.reasoning.causal.diagram import Diagram


def coded(*columns):
    return CodedCases(np.array(columns), np.max(columns, axis=1) + 1)


def test_a_full_table_with_blanks_gives_scipys_test():
    rng = np.random.default_rng(0)
    x, z = rng.integers(-1, 3, (2, 6000))
    y = np.where(rng.random(6000) < 0.05, x, rng.integers(-1, 4, 6000))
    tables = [
        stats.contingency.crosstab(x[rows], y[rows]).count
        for one in range(3)
        for rows in [(z == one) & (x >= 0) & (y >= 0)]
    ]
    g = sum(stats.chi2_contingency(table, lambda_="log-likelihood").statistic for table in tables)
    test = dependence(coded(x, y, z), 0, 1, [2])
    assert (test.g, test.rows) == (pytest.approx(g), np.sum(tables))
    assert test.chance == pytest.approx(18, rel=0.02)
    assert test.p == pytest.approx(stats.chi2.sf(g - test.chance + test.freedom, test.freedom), rel=0.02)


@pytest.mark.parametrize("x", [[0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 0, 1], [0, 1, 2, 3, 4, 5]])
def test_chance_is_the_mean_over_all_shuffles(x):
    y = [0, 0, 0, 0, 1, 1]
    shuffles = sorted(set(permutations(x)))
    tests = dependences(coded(y, *shuffles), range(1, len(shuffles) + 1), 0, [])
    assert tests[0, 1] == pytest.approx(tests[:, 0].mean(), rel=0.06)


@pytest.mark.parametrize(
    ("strata", "shares"), [(1, [0.5, 0.5]), (100, [0.25] * 4), (5, [0.97, 0.01, 0.01, 0.01])]
)
def test_chance_findings_keep_to_the_level(strata, shares):
    rng = np.random.default_rng(1)
    cases = coded(rng.integers(strata, size=600), *rng.choice(len(shares), (4001, 600), p=shares))
    ps = dependences(cases, range(2, 4002), 1, [0])[:, P]
    assert np.mean(ps < 0.05) < 0.062
    assert np.sum(ps < 0.001) <= 9
    assert dependence(coded(*cases.codes[[0, 1, 1]]), 2, 1, [0]).p < 1e-9


def test_any_number_of_variables_can_be_given():
    codes = np.random.default_rng(0).integers(5, size=(80, 50))
    assert dependence(coded(*codes), 0, 1, range(2, 80))[3:] == (50, 0, 1)


def test_all_ways_of_counting_agree():
    rng = np.random.default_rng(0)
    cases = coded(*(rng.integers(-1, size, 300) for size in (2, 3, 4, 2, 30, 5)), np.r_[0, np.full(299, -1)])
    effects = [(0, []), (1, [2]), (3, [2, 4]), (0, [6]), (5, [4, 1])]
    questions = [(cause, *one) for one in effects for cause in range(7)]
    singly = np.array([dependence(cases, *one) for one in questions])
    assert np.vstack(list(dependences_of_each(cases, range(7), effects))) == pytest.approx(singly, abs=1e-6)
    assert np.array(list(separate_dependences(cases, questions))) == pytest.approx(singly, abs=1e-6)


def test_q_values_are_scipys():
    ps = np.random.default_rng(0).random(50) ** 3
    assert q_values(list(ps)) == pytest.approx(stats.false_discovery_control(ps))


def test_a_pair_is_tested_just_if_measured_nodes_can_separate_it():
    rng = np.random.default_rng(0)
    for _ in range(150):
        graph = nx.DiGraph([(a, b) for b in range(8) for a in range(b) if rng.random() < 0.3])
        graph.add_nodes_from(range(8))
        measured = {node for node in range(8) if rng.random() < 0.7}
        implied = Implied(Diagram.numbered("abcdefgh", graph.edges, set(graph) - measured))

        def separable(own, cause, effect, measured=measured):
            return (
                nx.find_minimal_d_separator(own, cause, effect, restricted=measured - {cause, effect})
                is not None
            )

        for effect in measured:
            tested = {
                cause: set(given)
                for given, causes in implied.independences(effect, measured).items()
                for cause in causes
            }
            others = measured - nx.descendants(graph, effect) - {effect}
            assert set(tested) == {cause for cause in others if separable(graph, cause, effect)}
            assert all(
                given <= measured and nx.is_d_separator(graph, cause, effect, given)
                for cause, given in tested.items()
            )
            for cause in measured & set(graph.predecessors(effect)):
                rest, separates = implied.rest_of(cause, effect)
                cut = nx.restricted_view(graph, [], [(cause, effect)])
                assert (
                    separates
                    == separable(cut, cause, effect)
                    == nx.is_d_separator(cut, cause, effect, set(rest))
                )
