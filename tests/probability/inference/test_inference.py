"""The engine against enumeration and pyAgrum."""

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.probability.inference import batching, components, contraction, enumeration, planning
from ontobn.probability.inference.engine import Engine
from ontobn.probability.network import Network, Variable
from ontobn.probability.sampling import sampled
from tests.networks import grid, joint, marginal, random_cases, random_network, with_blanks


@pytest.fixture(params=["as it is", "every shortcut", "small components", "components of both sizes"])
def shortcuts(request, monkeypatch):
    """Small networks would never be split, merged, chunked, scaled or multiplied as logarithms."""
    if request.param == "every shortcut":
        monkeypatch.setattr(batching, "_STEP_WORK", 1)
        monkeypatch.setattr(batching, "_WORTH_MERGING", 3)
        monkeypatch.setattr(batching, "_CASES_AT_ONCE", 5)
        monkeypatch.setattr(contraction, "_FLOOR", -1)
        monkeypatch.setattr(planning, "_LONG_PRODUCT", 1)
    if "components" in request.param:
        monkeypatch.setattr(batching, "_WORTH_COMPONENTS", -1)
        monkeypatch.setattr(batching, "_MANY_UNOBSERVED", 0)
        monkeypatch.setattr(batching, "_beats", lambda *_: True)
        monkeypatch.setattr(enumeration, "_CELLS_AT_ONCE", 50)
    if request.param == "components of both sizes":
        monkeypatch.setattr(components, "MOST_COMBINATIONS", 3)
        monkeypatch.setattr(batching, "_WORTH_MERGING", 3)


def test_everything_equals_enumeration(shortcuts):
    for seed in range(150):
        network = random_network(seed, zeros=seed % 2)
        engine = Engine(network)
        codes = random_cases(network, 12, seed)
        joints = [joint(network, case) for case in codes.T]
        totals = np.array([whole.sum() for whole in joints])
        every = list(range(len(codes)))
        for targets in (every, every[:1], []):
            found = engine.posteriors(codes, targets)
            np.testing.assert_allclose(np.exp(found.log_likelihood), totals, atol=1e-14)
            for target, values in zip(targets, found.marginals, strict=True):
                np.testing.assert_allclose(
                    values.T, [marginal(whole, target) for whole in joints], atol=1e-12
                )

        weights = np.arange(1.0, 13)
        counts, likelihoods = engine.expectation(codes, weights)()
        np.testing.assert_allclose(np.exp(likelihoods), totals, atol=1e-14)
        for family, found in zip(engine.families, counts, strict=True):
            expected = sum(
                w * marginal(whole, *family) for w, whole in zip(weights, joints, strict=True) if whole.any()
            )
            np.testing.assert_allclose(found, expected, atol=1e-10)

        for target, found in zip(every, engine.given_the_rest(codes, every), strict=True):
            others = codes.copy()
            others[target] = -1
            expected = np.array([marginal(joint(network, case), target) for case in others.T])
            defined = ~np.isnan(expected[:, 0])
            np.testing.assert_allclose(found.T[defined], expected[defined], atol=1e-12)


def test_a_query_equals_enumeration():
    for seed in range(150):
        network = random_network(seed)
        case = random_cases(network, 1, seed)[:, 0]
        case[seed % 4 :] = -1
        given = {
            one.id: one.states[code] for one, code in zip(network.variables, case, strict=True) if code >= 0
        }
        found, whole = ontobn.query(network, given, list(network.by_id)), joint(network, case)
        for place, own in enumerate(found.values()):
            np.testing.assert_allclose(list(own.values()), marginal(whole, place), atol=1e-12)


@pytest.mark.parametrize(
    "name",
    [
        "asia.net",
        "alarm.bif.gz",
        "child.bif.gz",
        "hepar2.bif.gz",
        "lungcancer.net",
        "pathfinder.bif.gz",
        "munin.bif.gz",
    ],
)
def test_real_networks_equal_pyagrum(data, name):
    import pyagrum

    model = ontobn.load_network(data / "networks" / name)
    theirs = pyagrum.BayesNet()
    for one in model.variables:
        theirs.add(pyagrum.RangeVariable(one.id, "", 0, len(one.states) - 1))
    theirs.addArcs(list(model.arcs))
    for one in model.variables:
        axes = [(*one.parents, one.id).index(name) for name in theirs.cpt(one.id).names[::-1]]
        theirs.cpt(one.id).fillWith(one.table.transpose(axes).ravel().tolist())
    engine = Engine(model)
    count = 2 if "munin" in name else 200
    codes = sampled(engine, count)
    codes[np.random.default_rng(0).random(codes.shape) < 0.3] = -1
    found = engine.posteriors(codes, range(len(codes)))
    for case in range(0, count, 50):
        referee = pyagrum.LazyPropagation(theirs)
        referee.setEvidence(
            {
                one.id: int(code)
                for one, code in zip(model.variables, codes[:, case], strict=True)
                if code >= 0
            }
        )
        for one, values in zip(model.variables, found.marginals, strict=True):
            np.testing.assert_allclose(values[:, case], referee.posterior(one.id).toarray(), atol=1e-6)


def variable(name, table, *parents):
    states = tuple(map(str, range(np.shape(table)[-1])))
    return Variable(id=name, label=name, states=states, parents=parents, table=np.array(table, float))


def test_a_chain_of_25_without_its_joint():
    step = np.random.default_rng(0).dirichlet(np.ones(5), 5)
    chain = [variable("X0", step[0]), *(variable(f"X{n + 1}", step, f"X{n}") for n in range(24))]
    found = Engine(Network(tuple(chain))).posteriors(np.full((25, 1), -1, np.int8), range(25))
    np.testing.assert_allclose(found.marginals[24][:, 0], step[0] @ np.linalg.matrix_power(step, 24))


@pytest.mark.parametrize("blank", [False, True])
def test_2000_findings_that_first_point_one_way_and_then_the_other(blank):
    signs = [variable(f"S{n}", [[0.9, 0.1], [0.1, 0.9]], "D") for n in range(2001)]
    codes = np.array([[-1, *[0] * 1000, *[1] * 1001], [-1] * 2002], np.int16).T[:, : 1 + blank]
    found = Engine(Network((variable("D", [0.5, 0.5]), *signs))).posteriors(codes, [0, 1])
    np.testing.assert_allclose(found.marginals[0][:, 0], [0.1, 0.9])
    assert found.log_likelihood[0] == pytest.approx(1000 * np.log(0.09) + np.log(0.5))


def test_a_hidden_chain_of_2000_does_not_underflow():
    step, sign = np.array([[0.8, 0.2], [0.3, 0.7]]), np.array([[0.99, 0.01], [0.9, 0.1]])
    hidden = [variable("H0", step[0]), *(variable(f"H{n + 1}", step, f"H{n}") for n in range(1999))]
    network = Network((*hidden, *(variable(f"S{n}", sign, f"H{n}") for n in range(2000))))
    found = Engine(network).posteriors(np.array([[-1] * 2000 + [1] * 2000], np.int8).T, [0, 1999])
    belief = np.array([1.0, 0.0])
    for _ in range(2000):
        belief = belief @ step * sign[:, 1]
        belief /= belief.sum()
    np.testing.assert_allclose(found.marginals[1][:, 0], belief)
    assert np.isfinite(found.marginals[0]).all()


def test_a_hopeless_clique_is_refused_beforehand():
    roots = [variable(f"R{n}", np.full(4, 0.25)) for n in range(20)]
    pairs = [
        variable(f"P{a}_{b}", np.full((4, 4, 2), 0.5), f"R{a}", f"R{b}") for a in range(20) for b in range(a)
    ]
    codes = np.array([[-1] * 20 + [0] * len(pairs)], np.int8).T
    with pytest.raises(ontobn.LimitError, match="clique of R"):
        Engine(Network((*roots, *pairs))).posteriors(codes, [0])


def test_samples_follow_the_joint():
    network = random_network(3, size=4, zeros=True, states=5)
    whole = joint(network)
    found = np.bincount(
        np.ravel_multi_index(sampled(Engine(network), 200_000), whole.shape), minlength=whole.size
    )
    np.testing.assert_allclose(found / 200_000, whole.ravel(), atol=0.004)
    assert not found[whole.ravel() == 0].any()


def test_components_of_a_grid_equal_each_case_alone(monkeypatch):
    monkeypatch.setattr(batching, "_WORTH_COMPONENTS", 0)
    monkeypatch.setattr(batching, "_beats", lambda *_: True)
    engine = Engine(grid(12))
    codes = sampled(engine, 12)
    codes[np.random.default_rng(0).random(codes.shape) < 0.35] = -1
    small, large = components.Blanks(engine.layout, codes, range(144)).components.by_size(np.full(144, 2))
    assert len(small.cases) and len(large.cases) and engine.if_worth_components(codes, None)
    targets = range(0, 144, 7)
    found, rest = engine.posteriors(codes, targets), np.array(list(engine.given_the_rest(codes, targets)))
    for case in range(12):
        alone = engine.posteriors(codes[:, [case]], targets)
        np.testing.assert_allclose(np.array(found.marginals)[..., [case]], alone.marginals)
        assert found.log_likelihood[case] == pytest.approx(alone.log_likelihood[0])
        np.testing.assert_allclose(rest[..., [case]], list(engine.given_the_rest(codes[:, [case]], targets)))


def test_a_grid_of_30_by_30_answers_with_few_blanks():
    network = grid(30)
    few = with_blanks(network, 40, 0.05)
    assert ontobn.fit(network, few, prior=1).summary.incomplete == 40
    assert ontobn.probabilities(network, few)[few.columns].notna().equals(few.notna())


@pytest.mark.parametrize("others", [0, 3, 125])
@pytest.mark.parametrize("child", [None, "a"])
def test_an_impossible_value_that_does_not_bear_on_another_leaves_it_alone(others, child):
    def node(name, parents, table):
        return Variable(id=name, label=name, states=("a", "b"), parents=parents, table=np.array(table, float))

    spare = [f"X{number}" for number in range(others)]
    core = node("T", (), [0.3, 0.7]), node("P", (), [1, 0]), node("Q", ("P",), np.eye(2))
    network = Network(
        (*core, node("C", ("T", "P"), np.full((2, 2, 2), 0.5)), *(node(one, (), [0.5, 0.5]) for one in spare))
    )
    cells = {"T": ["b", "b"], "P": [None, None], "Q": ["b", "a"], "C": [None, child]}
    found = ontobn.probabilities(network, pd.DataFrame(cells | {one: ["a", None] for one in spare}))
    assert list(found["T"]) == pytest.approx([0.7, 0.7])
