"""`audit --data` on 5,000 synthetic cases: what it finds in true and in cut networks, and how fast.

A cut passes if all its five arcs are among at most seven named, in either direction. A direction is stated if the
audit calls it favoured or forced. Times are CPU times. A whole audit reads a data frame, and includes the search. A
peer's is its G² tests alone, of a random sample of the independences that the network implies, scaled to all.
"""

import os
import random
import subprocess
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

import ontobn
from benchmarks import harness
from benchmarks.harness import DATA, Cost, Row
from ontobn.probability.network import Network
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.implied import Implied
from ontobn.probability.structure.independence import dependences_of_each
from ontobn.reasoning.causal.diagram import Diagram
from tests.cuts import strong_cuts, without

HEADER = (
    "| Network | Nodes | Missing from the true network, by seed | True arcs called not needed | Cuts passed: "
    "most information | Most, given the other parents | Random | Into the same nodes | Arcs found | "
    "Stated directions that are wrong |\n" + "|---" * 10 + "|"
)
SETTLED_ON = ("alarm", "child", "hepar2", "insurance", "pathfinder")
CONFIRMED_ON = (
    "asia",
    "sachs",
    "water",
    "mildew",
    "barley",
    "hailfinder",
    "win95pts",
    "munin1",
    "andes",
    "pigs",
    "munin",
)
_CASES, _FIRST_SEED = 5000, 100
_BNLEARN = """
suppressMessages(library(bnlearn))
paths <- commandArgs(TRUE)
cases <- read.csv(paths[1], colClasses = "factor", na.strings = "", check.names = FALSE)
tests <- strsplit(readLines(paths[2]), ",")
cases <- cases[, sapply(cases, nlevels) > 1]
tests <- Filter(function(one) all(one %in% names(cases)), tests)
run <- function(one) {
  if (length(one) > 2) ci.test(one[1], one[2], one[-(1:2)], data = cases[one], test = "mi")
  else ci.test(one[1], one[2], data = cases[one], test = "mi")
}
cat(min(replicate(3, sum(system.time(for (one in tests) run(one))[1:2]))) / length(tests))
"""


def network_named(name: str) -> Network:
    """Those that the shared folder lacks come with pgmpy."""
    own = DATA / "networks" / f"{name}.bif.gz"
    return ontobn.load_network(
        own if own.exists() else str(files("pgmpy") / "utils" / "example_models" / own.name)
    )


def _accuracy(name: str) -> str:
    truth, false_alarms, passed, counts = network_named(name), [], Counter[str](), Counter[str]()
    seeds = 5 if len(truth.variables) < 150 else 2 if len(truth.variables) < 400 else 1
    for seed in range(_FIRST_SEED, _FIRST_SEED + seeds):
        cases = ontobn.sample(truth, _CASES, seed=seed)
        verdicts = Counter(arc.verdict for arc in ontobn.audit(truth, data=cases).data.arcs)
        false_alarms.append(str(verdicts["missing"]))
        counts["not needed"] += verdicts["not needed"]
        for meaning, cut in strong_cuts(truth, cases, seed).items():
            named = ontobn.audit(without(truth, cut), data=cases).data.missing
            right = [arc for arc in named if arc[:2] in cut or arc[1::-1] in cut]
            stated = [arc for arc in right if arc.direction in ("favoured", "forced")]
            passed[meaning] += len(right) == len(cut) and len(named) <= 7
            counts.update(cut=len(cut), found=len(right), stated=len(stated))
            counts["wrong"] += sum(arc[:2] not in cut for arc in stated)
    cells = (
        name,
        f"{len(truth.variables):,}",
        " ".join(false_alarms),
        f"{counts['not needed']} of {seeds * len(truth.arcs):,}",
        *(f"{count} of {seeds}" for count in passed.values()),
        f"{counts['found']} of {counts['cut']}",
        f"{counts['wrong']} of {counts['stated']}",
    )
    return f"| {' | '.join(cells)} |"


def independences(network: Network) -> list[list[str]]:
    """Each as its two nodes, followed by those that are given."""
    implied, names = Implied(Diagram.of(network.by_id, network.arcs)), list(network.by_id)
    return [
        [names[node] for node in (cause, effect, *given)]
        for effect in range(len(names))
        for given, causes in implied.independences(effect, range(len(names))).items()
        for cause in causes
    ]


def _cpu(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _pgmpy_seconds(cases: pd.DataFrame, tests: list[list[str]]) -> float:
    from pgmpy.ci_tests import GSq

    test = GSq(cases)
    return _cpu(lambda: [test.run_test(one[0], one[1], one[2:]) for one in tests]) / len(tests)


def _bnlearn_seconds(rscript: str, cases: pd.DataFrame, tests: list[list[str]], folder: Path) -> float:
    cases.to_csv(folder / "cases.csv", index=False)
    (folder / "tests.txt").write_text("".join(",".join(one) + "\n" for one in tests))
    (folder / "tests.R").write_text(_BNLEARN)
    return float(subprocess.check_output([rscript, "tests.R", "cases.csv", "tests.txt"], cwd=folder))


def _our_tests(network: Network, cases: pd.DataFrame) -> Callable[[], object]:
    names = list(network.by_id)
    codes = np.array([cases[name].cat.codes for name in names])
    sizes = np.array([len(one.states) for one in network.variables])
    effects = [(at, [names.index(name) for name in one.parents]) for at, one in enumerate(network.variables)]
    return lambda: list(dependences_of_each(CodedCases(codes, sizes), range(len(names)), effects))


def _speed(name: str, folder: Path) -> Iterator[Row]:
    truth = network_named(name)
    cases, tests = ontobn.sample(truth, _CASES), independences(truth)
    cut = without(truth, strong_cuts(truth, cases, 0)["random"])
    random.Random(0).shuffle(tests)
    peers = [("pgmpy", _pgmpy_seconds(cases, tests[:1000]), 10)]
    if rscript := os.environ.get("ONTOBN_TEST_RSCRIPT"):
        peers.append(("bnlearn", _bnlearn_seconds(rscript, cases, tests[:1000], folder), 2))
    for job, work, count in (
        (f"its {len(tests):,} tests alone", _our_tests(truth, cases), len(tests)),
        ("the whole audit", partial(ontobn.audit, truth, data=cases), len(tests)),
        ("the whole audit, less five arcs", partial(ontobn.audit, cut, data=cases), len(independences(cut))),
    ):
        ours = Cost(_cpu(work, 3 if count < 1e5 else 1))
        for peer, seconds, target in peers:
            yield Row(f"{name}, {job}", ours, peer, Cost(count * seconds), target)


def rows(folder: Path, only: str = "") -> Iterator[str | Row]:
    """`only` is a network's name, or `speed`."""
    warnings.simplefilter("ignore")
    yield from (_accuracy(name) for name in (*SETTLED_ON, *CONFIRMED_ON) if only in ("", name))
    if only in ("", "speed"):
        yield f"\n{harness.HEADER}"
        for name in "child", "alarm", "hepar2", "pathfinder", "munin":
            yield from _speed(name, folder)
