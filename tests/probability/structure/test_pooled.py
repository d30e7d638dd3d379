import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency, spearmanr

import ontobn
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.independence import dependence
from ontobn.probability.structure.pooled import pooled_dependence, pooled_trend
from tests.probability.structure.test_auditing import network


def pooled(*codes):
    cases = CodedCases(np.array(codes), np.max(codes, axis=1) + 1)
    return pooled_dependence(cases, 0, 1, range(2, len(codes)))


def test_two_states_give_the_statistic_of_mantel_and_haenszel():
    rng = np.random.default_rng(0)
    cause, effect, stratum = rng.integers(-1, [2, 2, 9], (900, 3)).T
    excess = variance = 0
    for one in range(9):
        x, y = (end[(stratum == one) & (cause >= 0) & (effect >= 0)] for end in (cause, effect))
        excess += x @ y - x.sum() * y.mean()
        variance += x.var() * y.var() * len(x) ** 2 / (len(x) - 1)
    test = pooled(cause, effect, stratum)
    assert test.g == pytest.approx(excess**2 / variance)
    assert test.p == pytest.approx(chi2.sf(test.g, 1), abs=0.02)


def test_one_stratum_gives_pearsons_statistic():
    cause, effect = np.random.default_rng(0).integers(0, [3, 4], (600, 2)).T
    test = pooled(cause, effect)
    assert test.g == pytest.approx(chi2_contingency(pd.crosstab(cause, effect)).statistic * 599 / 600)
    assert test.freedom == 6


@pytest.mark.parametrize("states", [2, 5, 40])
def test_chance_is_not_taken_for_a_dependence_where_states_are_rare(states):
    rng, ps = np.random.default_rng(1), []
    for _ in range(400):
        stratum = rng.integers(0, 60, 500)
        ends = np.minimum(rng.geometric(0.3 + stratum / 100, (2, 500)), states) - 1
        ps.append(pooled(*ends, stratum).p)
    assert 0.02 < np.mean(np.less(ps, 0.05)) < 0.08
    assert min(ps) > 1e-4


def test_an_end_that_hardly_varies_has_no_test():
    rare = (np.arange(500) == 0).astype(int)
    assert pooled(rare, rare, np.arange(500) % 2) is None


def test_a_steady_effect_among_many_strata_is_never_called_not_needed():
    overlooked, verdicts = 0, []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        codes = rng.integers(0, [2, 2, 6, 6, 6], (20_000, 5)).T
        codes[1] = rng.random(20_000) < 0.46 + 0.03 * codes[0]
        test = dependence(CodedCases(codes, codes.max(axis=1) + 1), 0, 1, [2, 3, 4])
        overlooked += test.p > 0.05 and test.rules_out(0.009)
        cases = pd.DataFrame(np.array(list("uvwxyz"))[codes.T], columns=list("ABCDE"))
        arcs = ontobn.audit(network("AB CB DB EB"), data=cases).data.arcs
        verdicts += [arc.verdict for arc in arcs if arc[:2] == ("A", "B")]
    assert overlooked >= 3
    assert "not needed" not in verdicts and verdicts.count("supported") >= 6


def test_the_trend_in_one_stratum_is_spearmans_and_chance_shows_none_in_many():
    rng, ps = np.random.default_rng(2), []
    codes = rng.integers(0, [5, 3], (600, 2)).T
    test = pooled_trend(CodedCases(codes, np.array([5, 3])), 0, 1, [])
    assert test.g == pytest.approx(599 * spearmanr(*codes).statistic ** 2)
    for _ in range(400):
        stratum = rng.integers(0, 60, 500)
        ends = np.minimum(rng.geometric(0.3 + stratum / 100, (2, 500)), 5) - 1
        ps.append(pooled_trend(CodedCases(np.array([*ends, stratum]), np.array([5, 5, 60])), 0, 1, [2]).p)
    assert 0.02 < np.mean(np.less(ps, 0.05)) < 0.08
