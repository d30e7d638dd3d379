"""Interventions beside pgmpy's and pyAgrum's, and a count of right answers on random models with latent variables."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum

import ontobn
from benchmarks.harness import Row, call
from benchmarks.probability import both, findings
from ontobn.api.models import as_model
from tests.probability.interventions import worlds
from tests.probability.interventions.test_random_models import outcomes

_PLAIN = [("alarm", "CO", "BP"), ("hepar2", "Cirrhosis", "bilirubin"), ("child", "LungParench", "XrayReport")]
_CONFOUNDED = {
    "front door": ("XMY", ["XM", "MY"], ["XY"]),
    "napkin": ("WRXY", ["WR", "RX", "XY"], ["WX", "WY"]),
}
_MODELS, _ROWS = 2000, 10_000


def plain(folder: Path, name: str, cause: str, target: str) -> Iterator[Row]:
    from pgmpy.inference import CausalInference

    model, network = both(name, folder)
    do = {cause: model.by_id[cause].states[0]}
    causal, inference = pyagrum.CausalModel(network), CausalInference(model.to_pgmpy())
    peers = {
        "pyAgrum": lambda: pyagrum.causalImpact(causal, on=target, doing=cause, values=do)[1].toarray(),
        "pgmpy": lambda: inference.query([target], do=do, show_progress=False).values,
    }
    for peer, theirs in peers.items():
        yield _compared(name, model, do, target, peer, theirs)


def _compared(
    name: str, model: ontobn.Model, do: dict[str, str], target: str, peer: str, theirs: Callable[[], Any]
) -> Row:
    def ours() -> list[float]:
        return list(ontobn.query(model, targets=target, do=do)[target].values())

    peer += "" if np.allclose(ours(), theirs(), atol=1e-5) else ", with another answer"
    return Row(f"One intervention, {name}", call(ours, repeats=10), peer, call(theirs, repeats=10), 2)


def table(folder: Path) -> Iterator[Row]:
    model, network = both("alarm", folder)
    cases = ontobn.sample(model, _ROWS)[["HISTORY", "CVP", "PCWP", "ANAPHYLAXIS"]]
    causal, known = pyagrum.CausalModel(network), set(cases)

    def agrum() -> None:
        """The formula is evaluated once for all findings, and each case is looked up in it."""
        found = pyagrum.causalImpact(causal, on="BP", doing="CO", knowing=known)[1]
        for case in findings(cases):
            found.extract(
                {name: state for name, state in (case | {"CO": "LOW"}).items() if name in found.names}
            )

    ours = call(lambda: ontobn.predict(model, cases, "BP", do={"CO": "LOW"}))
    yield Row(
        f"predict with an intervention, alarm, {_ROWS:,} cases", ours, "pyAgrum", call(agrum, repeats=1), 2
    )


def confounded(folder: Path, name: str) -> Row:
    """pgmpy's `query` has no answer here: it only adjusts."""
    world = worlds.world(*_CONFOUNDED[name])
    model = as_model(worlds.observed_model(world))
    network = pyagrum.BayesNet()
    for one in model.variables:
        network.add(pyagrum.LabelizedVariable(one.id, one.id, list(one.states)))
    for one in model.variables:
        for parent in reversed(one.parents):
            network.addArc(parent, one.id)
        network.cpt(one.id).fillWith(one.table.ravel().tolist())
    causal = pyagrum.CausalModel(network, [(cause, list(own)) for cause, own in world.hidden.items()], True)
    for arc in model.skeleton.arcs:
        if not arc.causal:
            causal.eraseCausalArc(arc.cause, arc.effect)

    def agrum() -> object:
        found = pyagrum.causalImpact(causal, on="Y", doing="X", values={"X": "a"})[1]
        return found.extract({other: 0 for other in found.names if other != "Y"}).toarray()

    return _compared(name, model, {"X": "a"}, "Y", "pyAgrum", agrum)


def rows(folder: Path, *only: str) -> Iterator[Row | str]:
    warnings.simplefilter("ignore")
    for question in _PLAIN:
        yield from plain(folder, *question)
    yield from table(folder)
    yield from (confounded(folder, name) for name in _CONFOUNDED)
    if only != ("speed",):
        yield ""
        for title, options in (
            ("Hidden causes", {}),
            ("Variables with no data", {"learnt": True}),
            ("Tables with zeros", {"zeros": True}),
        ):
            yield f"- {title}, {_MODELS:,} random models: {dict(outcomes(range(_MODELS), **options))}"
