"""Learning and inference, beside the faster of pgmpy and pyAgrum. Slow peers are timed on fewer cases."""

import gzip
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyagrum

import ontobn
from benchmarks.harness import DATA, ONTOBN, Cost, Row, call, command
from ontobn.probability.inference.engine import Engine
from tests.networks import grid

_REFUSED = 2
_GRIDS = [  # The side, the cases, the shares of blank cells and of absent columns, and the jobs that are refused.
    (30, 2000, 0, 0, ()),
    (30, 2000, 0.01, 0, ()),
    (30, 2000, 0.1, 0, ()),
    (30, 2000, 0.5, 0, ("fit", "flag")),
    (30, 20, 0.4, 0, ()),
    (30, 2000, 0, 0.5, ()),
    (20, 2000, 0.4, 0, ("fit", "flag")),
    (15, 2000, 0.4, 0, ("fit", "flag")),
]
_TEN_MILLION = """import ontobn, sys
model = ontobn.load_network(sys.argv[1])
with open(sys.argv[2], "wb") as file:
    for seed in range(10):
        (part,) = ontobn.save(ontobn.sample(model, 1_000_000, seed=seed), sys.argv[2] + ".part.csv")
        file.write(part.read_bytes().partition(b"\\n")[2] if seed else part.read_bytes())
"""


def both(name: str, folder: Path) -> tuple[ontobn.Model, Any]:
    path = folder / f"{name}.bif"
    path.write_bytes(gzip.decompress((DATA / "networks" / f"{name}.bif.gz").read_bytes()))
    return ontobn.load_network(path), pyagrum.loadBN(str(path))


def blanked(frame: pd.DataFrame, share: float) -> pd.DataFrame:
    return frame.mask(np.random.default_rng(0).random(frame.shape) < share)


def fastest(job: str, ours: Cost, peers: dict[str, Cost], target: float | None) -> Row:
    name = min(peers, key=peers.__getitem__)
    return Row(job, ours, name, peers[name], target)


def per_case(function: Callable[[], object], cases: int, repeats: int = 3) -> Cost:
    return Cost(call(function, repeats=repeats).seconds / cases)


def findings(frame: pd.DataFrame) -> list[dict[str, str]]:
    return [
        {name: value for name, value in row.items() if value == value} for row in frame.to_dict("records")
    ]


def agrum_posteriors(engine: Any, network: Any, cases: list[dict[str, str]]) -> None:
    for case in cases:
        engine.setEvidence(case)
        engine.makeInference()
        for name in network.names():
            engine.posterior(name)


def agrum_given_others(engine: Any, cases: list[dict[str, str]]) -> None:
    for case in cases:
        engine.setEvidence(case)
        for name, value in case.items():
            engine.eraseEvidence(name)
            engine.posterior(name)
            engine.addEvidence(name, value)


def learning(folder: Path) -> Iterator[Row]:
    from pgmpy.models import DiscreteBayesianNetwork

    model, theirs = both("alarm", folder)
    frame = ontobn.sample(model, 1_000_000)
    (path,) = ontobn.save(frame, folder / "alarm.csv")

    def agrum(source: object) -> None:
        learner = pyagrum.BNLearner(source, theirs)
        learner.useSmoothingPrior(1)
        learner.learnParameters(theirs.dag())

    def pgmpy(table: pd.DataFrame) -> None:
        DiscreteBayesianNetwork(model.arcs).fit(table)

    for kind, table in (("categories", frame), ("strings", frame.astype(str))):
        peers = {
            "pgmpy": call(lambda t=table: pgmpy(t), repeats=2),
            "pyAgrum": call(lambda t=table: agrum(t), repeats=1),
        }
        yield fastest(
            f"Tables for alarm, 1M rows, data frame of {kind}",
            call(lambda t=table: ontobn.fit(model, t)),
            peers,
            3,
        )
    peers = {
        "pyAgrum": call(lambda: agrum(str(path))),
        "pgmpy": call(lambda: pgmpy(pd.read_csv(path, dtype="category")), repeats=1),
    }
    yield fastest("The same from CSV", call(lambda: ontobn.fit(model, path)), peers, 2)

    (few,) = ontobn.save(frame[:2000], folder / "few.csv")
    for name, prior in (("a prior of 1", 1), ("the smoothing chosen", None)):
        ours = call(lambda p=prior: ontobn.fit(model, few, prior=p), repeats=20)
        theirs_few = call(lambda: agrum(str(few)), repeats=20)
        yield Row(
            f"Tables for alarm, 2,000 rows of CSV, {name}", ours, "pyAgrum, a prior of 1", theirs_few, 1
        )

    holes = blanked(frame[:5000], 0.1)
    holes.to_csv(folder / "holes.csv", index=False, na_rep="?")
    fitted = ontobn.fit(model, holes, prior=1)
    learner = pyagrum.BNLearner(str(folder / "holes.csv"), theirs, ["?"])
    learner.useSmoothingPrior(1)
    learner.useEM(1e-12)
    learner.EMsetMaxIter(2)
    agrum_pass = (
        call(lambda: learner.learnParameters(theirs.dag()), repeats=1).seconds / learner.EMnbrIterations()
    )
    ours = per_case(lambda: ontobn.fit(model, holes, prior=1), fitted.summary.passes)
    yield Row(
        "One EM pass, alarm, 5,000 rows, 10% blank (a whole `fit` over its passes)",
        ours,
        "pyAgrum",
        Cost(agrum_pass),
        100,
    )

    command(sys.executable, "-c", _TEN_MILLION, folder / "alarm.bif", folder / "big.csv", repeats=1)
    yield Row(
        "`fit`, alarm, 10M rows from CSV",
        command(*ONTOBN, "fit", folder / "alarm.bif", folder / "big.csv", "-o", folder / "m.json", repeats=1),
    )


def inference(folder: Path) -> Iterator[Row]:
    engines = {
        "pyAgrum ShaferShenoy": pyagrum.ShaferShenoyInference,
        "pyAgrum LazyPropagation": pyagrum.LazyPropagation,
    }
    for name, count, target in (("alarm", 20_000, 50), ("hepar2", 20_000, 50), ("pathfinder", 2000, 2)):
        model, theirs = both(name, folder)
        frame = blanked(ontobn.sample(model, count), 0.2)
        codes = np.array([frame[one.id].cat.codes for one in model.variables])
        cases = findings(frame[:200])
        peers = {
            key: per_case(lambda k=kind, n=theirs, c=cases: agrum_posteriors(k(n), n, c), 200, 2)
            for key, kind in engines.items()
        }
        ours = per_case(lambda m=model, c=codes: Engine(m).posteriors(c, range(len(c))), count)
        yield fastest(f"All posteriors, {name}, 20% blank, per case", ours, peers, target)

    model, theirs = both("alarm", folder)
    frame = ontobn.sample(model, 200_000)
    cases = findings(frame[:100])
    peers = {
        key: per_case(lambda k=kind: agrum_given_others(k(theirs), cases), 100, 2)
        for key, kind in engines.items()
    }
    yield fastest(
        "Each value given all others, alarm, per case",
        per_case(lambda: ontobn.probabilities(model, frame), len(frame)),
        peers,
        1000,
    )
    yield Row(
        "`flag` on the same, with thresholds and explanations",
        per_case(lambda: ontobn.flag(model, frame), len(frame), 1),
    )

    case = dict(list(cases[0].items())[:5])

    def one_query(kind: Any) -> None:
        engine = kind(theirs)
        engine.setEvidence(case)
        engine.posterior("BP")

    peers = {key: call(lambda k=kind: one_query(k), repeats=20) for key, kind in engines.items()}
    yield fastest(
        "One `query` on one case, alarm",
        call(lambda: ontobn.query(model, case, targets="BP"), repeats=20),
        peers,
        None,
    )


def dense(folder: Path) -> Iterator[Row]:
    """Whole commands on grids, which answer or are refused."""
    model, cases = folder / "grid.json", folder / "grid.csv"
    for side, count, share, absent, refused in _GRIDS:
        ontobn.convert(grid(side), model, force=True)
        frame = blanked(ontobn.sample(model, count), share)
        hidden = frame.columns[:-1][np.random.default_rng(0).random(side * side - 1) < absent]
        frame.drop(columns=hidden).to_csv(cases, index=False)
        jobs = {
            "fit": [*(f"--hidden={name}" for name in hidden), "-o", str(folder / "fitted.json")],
            "flag": ["-o", str(folder / "flags.csv")],
            "predict": [f"--target={frame.columns[-1]}", "-o", str(folder / "predictions.csv")],
        }
        gaps = f"{absent:.0%} of the columns absent" if absent else f"{share:.0%} blank"
        for job, options in jobs.items():
            cost = command(
                *ONTOBN, job, model, cases, *options, repeats=1, exit_code=_REFUSED * (job in refused)
            )
            outcome = ", refused" if job in refused else ""
            yield Row(f"`{job}`, a grid of {side} by {side}, {count:,} cases, {gaps}{outcome}", cost)


def rows(folder: Path) -> Iterator[Row]:
    warnings.simplefilter("ignore")
    yield from inference(folder)
    yield from learning(folder)
    yield from dense(folder)
