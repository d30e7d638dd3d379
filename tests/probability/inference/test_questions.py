"""Likelihood evidence, explanations and sensitivity, against the whole joint and finite differences."""

import json
from dataclasses import replace
from math import log

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.models import as_model
from ontobn.cli import main
from ontobn.probability.network import Network, Variable
from tests.networks import grid, joint, marginal, random_network

VAP = "example:vap-static"


def some_findings(network, seed):
    """Each variable has a state, weights or nothing. Also gives the joint with them."""
    rng = np.random.default_rng(seed)
    given = {}
    for one in network.variables:
        kind = rng.integers(4)
        if kind == 0:
            given[one.id] = str(rng.choice(one.states))
        elif kind == 1:
            weights = 5 * rng.random(len(one.states)) * (rng.random(len(one.states)) > 0.2)
            weights[rng.integers(len(weights))] = 0.3
            given[one.id] = dict(zip(one.states, weights.tolist(), strict=True))
    return given, weighed(network, given)


def weighed(network, given):
    whole = joint(network)
    for axis, one in enumerate(network.variables):
        if one.id in given:
            value = given[one.id]
            weights = [value[s] if isinstance(value, dict) else float(s == value) for s in one.states]
            whole = whole * np.reshape(weights, [-1 if at == axis else 1 for at in range(whole.ndim)])
    return whole


def node(name, table, *parents):
    table = np.array(table, float)
    return Variable(id=name, label=name, states=tuple("abc"[: table.shape[-1]]), parents=parents, table=table)


def test_likelihood_evidence_and_explanations_equal_enumeration():
    impossible = 0
    for seed in range(300):
        model = as_model(random_network(seed, zeros=seed % 3 == 0))
        given, whole = some_findings(model, seed)
        names = list(model.by_id)
        some = names[:: 1 + seed % 3]
        if not whole.any():
            impossible += 1
            for ask in (ontobn.query, ontobn.mpe):
                with pytest.raises(ontobn.ImpossibleEvidenceError):
                    ask(model, given, some)
            continue
        for name, states in model.query(given).items():
            np.testing.assert_allclose(list(states.values()), marginal(whole, names.index(name)), atol=1e-12)
        for targets in ((), some):
            found = model.mpe(given, targets)
            asked = targets or [name for name in names if not isinstance(given.get(name), str)]
            assert list(found.states) == asked
            table = marginal(whole, *map(names.index, asked))
            chosen = tuple(model.by_id[name].states.index(state) for name, state in found.states.items())
            assert found.probability == pytest.approx(table.max()) == table[chosen]
    assert impossible > 3


def test_weights_on_one_model_do_not_carry_over_and_reach_rank_and_voi():
    model = ontobn.load_network(VAP)
    terms = pd.DataFrame({"choice": ["wait"], "VAP": ["yes"], "utility": [1]})
    for state, other in (("positive", "negative"), ("negative", "positive")):
        hard, sure = {"Chest X-Ray": state}, {"Chest X-Ray": {state.upper(): 7, other: 0}}
        risk = model.query(hard)["VAP"]["yes"]
        assert model.query(sure)["VAP"]["yes"] == pytest.approx(risk)
        assert ontobn.rank(model, terms, given=sure)["expected_utility"][0] == pytest.approx(risk)
        one, two = (ontobn.voi(model, given, targets="VAP").targets["VAP"] for given in (hard, sure))
        assert two.posterior_information == pytest.approx(one.posterior_information, abs=1e-12)
        assert two.prior_information == pytest.approx(one.prior_information, abs=1e-12)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ({"yes": 1}, "no weight for no"),
        ({"yes": 1, "no": -1}, "from 0 up, not -1"),
        ({"yes": 1, "no": float("nan")}, "from 0 up"),
        ({"yes": 1, "no": float("inf")}, "from 0 up"),
        ({"yes": 1, "no": "much"}, "not 'much'"),
        ({"yes": 0, "no": 0}, "all 0"),
        ({"yes": 1, "no": 1e-200}, "differ more than"),
        ({"yes": 1, "YES": 2, "no": 1}, "two weights"),
        ({"yes": 1, "maybe": 1}, "no state 'maybe'"),
        ({"yes": 1, None: 1}, "no state"),
        ([0.2, 0.8], "a mapping"),
    ],
)
def test_bad_weights(weights, words):
    with pytest.raises(ontobn.OntobnError, match=words):
        ontobn.query(VAP, {"VAP": weights})


def test_the_command_line_takes_weights_for_any_state(tmp_path, capsys):
    odd = replace(node("X", [0.5, 0.5]), states=("1:2", ">=3, a=b:0.5"))
    (path,) = ontobn.save(as_model(Network((odd,))), tmp_path / "m.json")

    def run(*options):
        with pytest.raises(SystemExit) as end:
            main(["query", str(path), "--json", *options])
        out, err = capsys.readouterr()
        return err if end.value.code else list(json.loads(out)["X"].values())

    assert run("--likelihood", "X=1:2:3", "--likelihood", "X=>=3, a=b:0.5:1") == pytest.approx([0.75, 0.25])
    assert run("--given", "X=1:2", "--target", "X") == [1, 0]
    assert "X=x:WEIGHT" in run("--likelihood", "X=high")
    assert "Keep one" in run("--given", "X=1:2", "--likelihood", "X=1:2:3")
    assert "two weights" in run("--likelihood", "X=1:2:3", "--likelihood", "X=1:2:4")


def test_a_tie_is_told_and_settled_jointly():
    opposite = Network((node("A", [0.5, 0.5]), node("B", [[0, 1], [1, 0]], "A"), node("C", [0.2, 0.8])))
    found = ontobn.mpe(opposite)
    assert found.states["A"] != found.states["B"] and found.probability == pytest.approx(0.4)
    assert found.states[found.tied[0]] == "a" and "C" not in found.tied and "tie" in str(found)
    assert ontobn.mpe(Network((node("A", [0.3, 0.1 + 0.2, 0.3]),))).states == {"A": "a"}


def test_two_thousand_nodes_do_not_underflow():
    signs = [node(f"S{n}", [[0.5, 0.3, 0.2], [0.2, 0.3, 0.5]], "D") for n in range(2000)]
    model = as_model(Network((node("D", [0.4, 0.6]), *signs)))
    found = model.mpe()
    assert found.log_probability == pytest.approx(log(0.6) + 2000 * log(0.5)) and "5.23e-603" in str(found)
    given = {f"S{n}": "ac"[n % 2] for n in range(2000)}
    assert model.mpe(given).probability == pytest.approx(0.6)
    assert model.mpe(given, "D").states == {"D": "b"}
    few = model.sensitivity(dict(list(given.items())[:700]), target="D", top=2)
    assert few.findings[0].likelihood_ratio == pytest.approx(2.5) and few.findings[0].variable == "S1"
    assert [abs(one.derivative) for one in few.parameters] == pytest.approx([1, 0.24 / 0.2])


def test_explanations_past_the_limit_are_refused():
    with pytest.raises(ontobn.LimitError, match="clique"):
        ontobn.mpe(grid(26))
    signs = [node(f"S{n}", [[0.9, 0.1], [0.2, 0.8]], "D") for n in range(30)]
    with pytest.raises(ontobn.LimitError, match="Name fewer targets"):
        ontobn.mpe(Network((node("D", [0.4, 0.6]), *signs)), targets=[one.id for one in signs])


def with_parameter(network, name, cell, value):
    table = network.by_id[name].table.copy()
    table[cell[:-1]] *= (1 - value) / (1 - table[cell])
    table[cell] = value
    return Network(tuple(replace(one, table=table) if one.id == name else one for one in network.variables))


def test_sensitivity_equals_finite_differences_and_leaving_out():
    checked = 0
    for seed in range(70):
        network = random_network(seed, size=5, zeros=seed % 3 == 0, states=3, parents=2)
        given, whole = some_findings(network, seed)
        free = [at for at, one in enumerate(network.variables) if not isinstance(given.get(one.id), str)]
        if not (whole.any() and free):
            continue

        def result(network, given, axis=free[0]):
            return marginal(weighed(network, given), axis)[0]

        found = ontobn.sensitivity(network, given, target=network.variables[free[0]].id, state="s0", top=999)
        assert (found.probability, found.prior) == pytest.approx(
            (result(network, given), result(network, {}))
        )
        assert {one.variable for one in found.findings} == set(given)
        for one in found.findings:
            without = result(network, {name: given[name] for name in given if name != one.variable})
            assert (one.without, one.change) == pytest.approx((without, found.probability - without))
        swings = [abs(one.result_at_high - one.result_at_low) for one in found.parameters]
        assert swings == pytest.approx(sorted(swings, reverse=True))
        listed = {(one.variable, *one.parents.values(), one.state): one for one in found.parameters}
        for variable in network.variables:
            for cell, value in np.ndenumerate(variable.table):
                (possible,) = variable.table[cell[:-1]].nonzero()
                if not 1e-4 < value < 1 - 1e-4 or (len(possible) == 2 and cell[-1] == possible[0]):
                    continue

                def at(value, name=variable.id, cell=cell, network=network, given=given):
                    return result(with_parameter(network, name, cell, value), given)

                one = listed.get((variable.id, *(f"s{code}" for code in cell)))
                slope = (at(value + 1e-7) - at(value - 1e-7)) / 2e-7
                assert (one.derivative if one else 0) == pytest.approx(slope, rel=1e-5, abs=1e-7)
                if one:
                    checked += 1
                    ours = one.result_at_low, one.result_at_high, one.result_at(0.9)
                    assert ours == pytest.approx((at(one.low), at(one.high), at(0.9)))
    assert checked > 400


def test_a_certain_result_and_bad_questions(tmp_path):
    copy = Network((node("A", [0.3, 0.7]), node("B", [[1, 0], [0, 1]], "A")))
    found = ontobn.sensitivity(copy, {"B": "a"}, target="A")
    assert found.findings[0][2:] == pytest.approx((0.3, 0.7, None)) and "No number" in str(found)
    for result in (found, ontobn.sensitivity(copy, {"A": "a"}, target="B", state="b")):
        assert ontobn.save(result, tmp_path / "t.svg")[0].read_text().count("without each finding") == 1
    for options, words in (
        ({"target": "B"}, "is given"),
        ({"target": "A", "state": "z"}, "no state 'z'"),
        ({"target": "A", "factor": 1}, "above 1"),
        ({"target": ["A", "B"]}, "one target"),
    ):
        with pytest.raises(ontobn.OntobnError, match=words):
            ontobn.sensitivity(copy, {"B": "a"}, **options)
