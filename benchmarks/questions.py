"""Likelihood evidence, explanations, sensitivity and intervals, for one case at a time.

Each case has findings on five other variables, and ontobn starts with no plans. Where a peer has no call for the job,
it does what its user would: one inference for each finding, parameter or draw.
"""

import logging
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyagrum
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination

import ontobn
from benchmarks.harness import Cost, Row
from benchmarks.probability import both, per_case
from ontobn.probability.inference.credible_intervals import DRAWS

_CASES, _PEER_DRAWS = 20, 20


class Case(NamedTuple):
    given: dict[str, str]
    weighted: str
    weights: dict[str, float]
    targets: list[str]


def _cases(model: ontobn.Model) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for row in ontobn.sample(model, _CASES).to_dict("records"):
        weighted, *names = rng.permutation(list(row))[:9].tolist()
        weights = {state: rng.random() for state in model.by_id[weighted].states}
        yield Case({name: row[name] for name in names[:5]}, weighted, weights, names[5:])


def _engine(network: Any, given: dict[str, Any], targets: list[str]) -> Any:
    engine = pyagrum.LazyPropagation(network)
    engine.setEvidence(given)
    if targets:
        engine.setTargets(set(targets))
    return engine


def _posterior(network: Any, given: dict[str, Any], target: str) -> Any:
    return _engine(network, given, [target]).posterior(target)


def _agrum_map(network: Any, case: Case) -> object:
    engine = _engine(network, case.given, [])
    engine.addJointTarget(set(case.targets))
    return engine.jointPosterior(set(case.targets)).argmax()


def _agrum_sensitivity(network: Any, case: Case) -> None:
    target = case.targets[0]
    for name in case.given:
        _posterior(network, {other: state for other, state in case.given.items() if other != name}, target)
    for name in _above(network, case):
        table = network.cpt(name)
        before = table.toarray()
        for cell in np.ndindex(*before.shape[:-1], before.shape[-1] - 1):
            changed = before.copy()
            changed[cell] += 1e-6
            table.fillWith((changed / changed.sum(axis=-1, keepdims=True)).ravel().tolist())
            _posterior(network, case.given, target)
        table.fillWith(before.ravel().tolist())


def _agrum_draws(network: Any, case: Case) -> None:
    rng, own = np.random.default_rng(0), pyagrum.BayesNet(network)
    counts = {name: 100 * network.cpt(name).toarray() + 0.5 for name in _above(network, case)}
    for _ in range(_PEER_DRAWS):
        for name, cases in counts.items():
            drawn = rng.standard_gamma(cases)
            own.cpt(name).fillWith((drawn / drawn.sum(axis=-1, keepdims=True)).ravel().tolist())
        _posterior(own, case.given, case.targets[0])


def _above(network: Any, case: Case) -> set[str]:
    names = {*case.given, case.targets[0]}
    return names | {network.variable(one).name() for name in names for one in network.ancestors(name)}


def _of_network(name: str, folder: Path) -> Iterator[Row]:
    model, agrum = both(name, folder)
    fitted = ontobn.fit(model, ontobn.sample(model, 1000))
    cases, pgmpy = list(_cases(model)), model.to_pgmpy()

    def ours(ask: Callable[[ontobn.Model, Case], object], asked: ontobn.Model = model) -> Cost:
        def run() -> None:
            fresh = replace(asked)
            for case in cases:
                ask(fresh, case)

        return per_case(run, len(cases))

    def theirs(ask: Callable[[Case], object], repeats: int = 3) -> Cost:
        return per_case(lambda: list(map(ask, cases)), len(cases), repeats)

    def pgmpy_weighted(case: Case) -> object:
        states, weights = list(case.weights), [[weight] for weight in case.weights.values()]
        virtual = TabularCPD(case.weighted, len(states), weights, state_names={case.weighted: states})
        return VariableElimination(pgmpy).query(case.targets[:1], case.given, [virtual], show_progress=False)

    job = f"Likelihood evidence, {name}"
    cost = ours(lambda own, case: own.query(case.given | {case.weighted: case.weights}, case.targets[0]))
    peer = theirs(lambda c: _posterior(agrum, c.given | {c.weighted: list(c.weights.values())}, c.targets[0]))
    yield Row(job, cost, "pyAgrum", peer, 2)
    yield Row(job, cost, "pgmpy", theirs(pgmpy_weighted, 1), 2)

    # pyAgrum 3.3.1 stops with "Empty tensor" on alarm and hepar2, and pgmpy would write out the whole joint.
    yield Row(f"`mpe`, {name}", ours(lambda own, case: own.mpe(case.given)))

    job, cost = f"`mpe` of three targets, {name}", ours(lambda own, case: own.mpe(case.given, case.targets))
    yield Row(job, cost, "pyAgrum", theirs(lambda case: _agrum_map(agrum, case)), 2)
    peer = theirs(lambda c: VariableElimination(pgmpy).map_query(c.targets, c.given, show_progress=False), 1)
    yield Row(job, cost, "pgmpy", peer, 2)

    if name == "pathfinder":  # Its 72,000 parameters would take the peer hours.
        return
    cost = ours(lambda own, case: own.sensitivity(case.given, target=case.targets[0]))
    peer = theirs(lambda case: _agrum_sensitivity(agrum, case), 1)
    yield Row(f"`sensitivity`, {name}", cost, "pyAgrum, by finite differences", peer, 2)

    cost = ours(lambda own, case: own.query(case.given, case.targets[0], interval=0.95), fitted)
    peer = Cost(theirs(lambda case: _agrum_draws(agrum, case), 1).seconds * DRAWS / _PEER_DRAWS)
    yield Row(f"An interval, {name}", cost, f"pyAgrum, scaled up from {_PEER_DRAWS} draws", peer, 2)


def rows(folder: Path) -> Iterator[Row]:
    warnings.simplefilter("ignore")
    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    for name in ("alarm", "hepar2", "pathfinder"):
        yield from _of_network(name, folder)
