"""Smoothing and filtering, beside pyagrum.ktbn. Both start from a built model, plan, and give every hidden marginal."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ontobn
from benchmarks.harness import Row, call, command
from ontobn.api.models import as_model
from ontobn.probability.network import Network
from tests.processes import chains, random_process, two_slices

_SMOOTH = """import ontobn
from benchmarks.temporal import smoothing
smoothing(ontobn.load_network("example:vap-dynamic"), 1, 10)[0]()
"""


def ring(count: int) -> Network:
    parents = {f"H{n}": [f"H{n}-", f"H{(n + 1) % count}-"] for n in range(count)}
    parents |= {f"S{n}": [f"H{n}", f"H{(n + 2) % count}"] for n in range(0, count, 2)}
    return two_slices(parents, dict.fromkeys(parents, 2))


def as_ktbn(network: Network) -> Any:
    import pyagrum
    from pyagrum.ktbn import KTBN

    def named(id: str) -> str:
        return f"{id[:-2]}[{int(id[-1] == 't')}]"

    model = KTBN(2)
    for one in network.variables:
        if one.id.endswith("_t"):
            model.addTemporal(pyagrum.LabelizedVariable(one.id[:-2], "", list(one.states)))
    for cause, effect in network.arcs:
        model.addArc(named(cause), named(effect))
    for one in network.variables:
        table, axes = model.cpt(named(one.id)), [named(name) for name in (*one.parents, one.id)]
        table.fillWith(one.table.transpose([axes.index(name) for name in table.names[::-1]]).ravel().tolist())
    return model


def smoothing(
    network: Network, patients: int, days: int, **options: Any
) -> tuple[Callable[[], Any], pd.DataFrame, list[str]]:
    """Variables with no children are observed, or else the last one; and so are a hub's inputs and signs."""
    names = [one.id[:-2] for one in network.variables if one.id.endswith("_t")]
    causes = {cause[:-2] for cause, _ in network.arcs}
    hidden = [name for name in names if name in causes]
    hidden = hidden[:-1] if hidden == names else hidden
    if isinstance(network, ontobn.Model):
        hidden = list(network.roles.hidden)
    table = ontobn.sample(network, patients, slices=days).drop(columns=hidden)
    options = {"id": "id", "time": "time", "targets": hidden, "smooth": True} | options
    return lambda: ontobn.monitor(as_model(Network(network.variables)), table, **options), table, hidden


def compared(job: str, network: Network, patients: int, target: float, repeats: int) -> Row:
    from pyagrum.ktbn import KTBNInference

    ours, table, hidden = smoothing(network, patients, 10)
    model, found = as_ktbn(network), []
    stays = [
        {
            (name, day): state
            for day, row in enumerate(stay.iloc[:, 2:].to_dict("records"))
            for name, state in row.items()
        }
        for _, stay in table.groupby("id")
    ]

    def theirs() -> None:
        found.clear()
        engine = KTBNInference(model)
        for name in hidden:
            engine.addTarget(name)
        for stay in stays:
            engine.addObservations(stay)
            engine.makeInference(10)
            found.extend(engine.posterior(name, day).tolist() for day in range(10) for name in hidden)

    row = Row(job, call(ours, repeats=5), "pyagrum.ktbn", call(theirs, repeats=repeats), target)
    assert np.allclose(ours()["probability"], np.concatenate(found)), job
    return row


def rows(folder: Path) -> Iterator[Row]:
    small = {
        "3 coupled chains": chains(3),
        "A ring of 6": ring(6),
        "8 random variables": random_process(7, 8),
    }
    for name, network in small.items():
        yield compared(f"{name}: smooth 1 patient, 10 days", network, 1, 2, 5)
        yield compared(f"{name}: smooth 200 patients", network, 200, 2, 1)
    for patients, days in ((1000, 10), (10_000, 10), (1000, 100)):
        filtering = smoothing(chains(6), patients, days, smooth=False)[0]
        yield Row(f"6 coupled chains: filter {patients:,} patients, {days} days", call(filtering))
    yield Row(
        "example:vap-dynamic: a whole process that smooths 10 days", command(sys.executable, "-c", _SMOOTH)
    )
    vap = ontobn.load_network("example:vap-dynamic")
    yield compared("example:vap-dynamic: smooth 1 patient, 10 days", vap, 1, 300, 1)
    yield compared("17 coupled chains: smooth 1 patient, 10 days", chains(17), 1, 300, 1)
    yield compared("A ring of 17: smooth 1 patient, 10 days", ring(17), 1, 300, 1)
