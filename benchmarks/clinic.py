"""The plan check of the synthetic clinic, beside the faster of pgmpy and pyAgrum. Peers are timed on fewer plans."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum

import ontobn
from benchmarks.harness import ONTOBN, Cost, Row, call, command
from benchmarks.probability import fastest

GIVEN = ["Histology", "Intent", "Laterality"]
PLANS = 4990


def in_agrum(model: ontobn.Model) -> Any:
    network = pyagrum.BayesNet()
    for one in model.variables:
        network.add(pyagrum.LabelizedVariable(one.id, one.id, list(one.states)))
    for one in model.variables:
        for parent in reversed(one.parents):
            network.addArc(parent, one.id)
        network.cpt(one.id).fillWith(one.table.ravel().tolist())
    return network


def rows(folder: Path) -> Iterator[Row]:
    clinic = ontobn.synthetic_clinic()
    frame = ontobn.sample(clinic, PLANS)
    (plans,) = ontobn.save(frame, folder / "plans.csv")
    skeleton = ontobn.load("example:radonc").extract([one.label for one in clinic.variables])
    (skeleton_file,) = ontobn.save(skeleton, folder / "skeleton.json")
    model_file = folder / "model.json"
    yield Row(
        "`fit`, 4,990 plans", command(*ONTOBN, "fit", skeleton_file, plans, "-o", model_file, repeats=1)
    )
    for job, options in (("3 given", [f"--given={name}" for name in GIVEN]), ("given all others", [])):
        cost = command(*ONTOBN, "flag", model_file, plans, *options, "-o", folder / "flags.html", repeats=1)
        yield Row(f"`flag` with its report, {job}", cost)

    warnings.simplefilter("ignore")
    from pgmpy.inference import VariableElimination

    model = ontobn.load_network(model_file)
    ours = ontobn.probabilities(model, frame, given=GIVEN)
    cases, network = frame.to_dict("records"), in_agrum(model)
    elimination = VariableElimination(model.to_pgmpy())

    def agrum(kind: Any, count: int) -> None:
        engine = kind(network)
        found = []
        for case in cases[:count]:
            engine.setEvidence({name: case[name] for name in GIVEN})
            found.append([engine.posterior(name)[network[name].index(case[name])] for name in ours])
        np.testing.assert_allclose(found, ours[:count], rtol=1e-6)

    def pgmpy(count: int) -> None:
        for case in cases[:count]:
            for name in ours:
                elimination.query([name], {one: case[one] for one in GIVEN}, show_progress=False)

    trials = {
        "pyAgrum LazyPropagation": (lambda count: agrum(pyagrum.LazyPropagation, count), 200),
        "pyAgrum ShaferShenoy": (lambda count: agrum(pyagrum.ShaferShenoyInference, count), 20),
        "pgmpy": (pgmpy, 100),
    }
    peers = {
        f"{name}, scaled from {count} plans": Cost(
            call(lambda r=run, c=count: r(c), repeats=1).seconds * PLANS / count
        )
        for name, (run, count) in trials.items()
    }
    job = "Plan check, 4,990 plans, 3 given, 6 checked"
    yield fastest(job, call(lambda: ontobn.probabilities(model, frame, given=GIVEN)), peers, 10)
    job = "The same with thresholds, plan scores and explanations, which the peer does not give"
    yield fastest(job, call(lambda: ontobn.flag(model, frame, given=GIVEN), repeats=1), peers, None)
