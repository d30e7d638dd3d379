"""`fit --refine` on networks that lack a fifth of their arcs, beside structure learning from the same 500 cases.

A score is the mean log-likelihood of 10,000 new cases, over the seeds. Each peer is run with several searches and
scores, and each structure gets several priors. The setting with the best held-out score for a network is shown, which
favours the peer. "From the cut" also gives pyAgrum the arcs that are left, as mandatory ones.
"""

import logging
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ontobn
from benchmarks.harness import DATA
from ontobn.probability.network import Network
from tests.networks import log_likelihood, with_arcs_cut

HEADER = (
    "| Network | Method | Held-out log-likelihood | Seeds where ontobn is better | CPU time of the search |\n"
    "|---|---|---|---|---|"
)
NETWORKS = {
    "asia": "asia.bif.gz",
    "alarm": "alarm.bif.gz",
    "hepar2": "hepar2.bif.gz",
    "child": "child.bif.gz",
    "lungcancer": "lungcancer.net",
    "pathfinder": "pathfinder.bif.gz",
    "munin": "munin.bif.gz",
}
"""The design was settled on the first three, with other seeds."""
_SEEDS, _CASES = range(100, 105), 500
_LARGEST = {"pgmpy": 40, "pyAgrum": 70}
"""The most nodes on which a peer runs with every setting. Beyond, some take minutes and gigabytes."""
_LIGHT, _LARGEST_LIGHT = "GreedyHillClimbing, ScoreBIC", 110
_PRIORS = [
    ("BDeu", 1),
    ("BDeu", 5),
    ("BDeu", 10),
    ("BDeu", 20),
    ("each cell", 0.1),
    ("each cell", 0.5),
    ("each cell", 1),
]

Arcs = list[tuple[str, str]]


def agrum_arcs(search: str, score: str, cases: pd.DataFrame, stated: Arcs) -> Arcs:
    import pyagrum

    template = pyagrum.BayesNet()
    for name in cases:
        template.add(pyagrum.LabelizedVariable(name, name, len(cases[name].cat.categories)))
    learner = pyagrum.BNLearner(cases.apply(lambda column: column.cat.codes), template)
    learner.setNumberOfThreads(1)
    getattr(learner, f"use{search}")()
    getattr(learner, f"use{score}")()
    for cause, effect in stated:
        learner.addMandatoryArc(cause, effect)
    return [
        (learner.nameFromId(cause), learner.nameFromId(effect)) for cause, effect in learner.learnDAG().arcs()
    ]


def pgmpy_arcs(score: str, cases: pd.DataFrame, stated: Arcs) -> Arcs:
    from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch

    search = HillClimbSearch(
        scoring_method=score,
        expert_knowledge=ExpertKnowledge(required_edges=stated),
        return_type="dag",
        show_progress=False,
    )
    return list(search.fit(cases).causal_graph_.edges())


_PEERS: dict[str, dict[str, Callable[[pd.DataFrame, Arcs], Arcs]]] = {
    "pyAgrum": {
        f"{search}, {score}": partial(agrum_arcs, search, score)
        for search, score in [
            ("GreedyHillClimbing", "ScoreBDeu"),
            ("GreedyHillClimbing", "ScoreBIC"),
            ("GreedyHillClimbing", "ScoreAIC"),
            ("GreedyHillClimbing", "ScoreK2"),
            ("LocalSearchWithTabuList", "ScoreBDeu"),
            ("MIIC", "NMLCorrection"),
        ]
    },
    "pgmpy": {
        f"HillClimbSearch, {score}": partial(pgmpy_arcs, score) for score in ("bic-d", "aic-d", "bdeu")
    },
}


def with_prior(arcs: Arcs, cases: pd.DataFrame, test: pd.DataFrame, kind: str, weight: float) -> float:
    """The held-out score under a Dirichlet prior, as both peers' estimators have it."""
    both, total = pd.concat([cases, test]), 0.0
    for name in cases:
        size, rows, combinations = len(cases[name].cat.categories), np.zeros(len(both), np.intp), 1
        for parent in (cause for cause, effect in arcs if effect == name):
            combinations *= (states := len(cases[parent].cat.categories))
            rows = np.unique(rows * states + both[parent].cat.codes.to_numpy(), return_inverse=True)[1]
        own = both[name].cat.codes.to_numpy()
        counts = np.full((rows.max() + 1, size), weight / (size * combinations if kind == "BDeu" else 1))
        np.add.at(counts, (rows[: len(cases)], own[: len(cases)]), 1)
        total += np.log(counts[rows, own] / counts.sum(axis=1)[rows])[len(cases) :].mean()
    return total


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def _compared(name: str, truth: Network) -> Iterator[str]:
    test = ontobn.sample(truth, 10_000, seed=1)
    runs: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    needless = 0
    for seed in _SEEDS:
        cases, cut = ontobn.sample(truth, _CASES, seed=seed), with_arcs_cut(truth, seed)
        for method, start, refine in ("refined", cut, True), ("cut", cut, False), ("true arcs", truth, False):
            model, seconds = _timed(partial(ontobn.fit, start, cases, refine=refine))
            runs[method][""].append((log_likelihood(model, test), seconds))
        needless += len(ontobn.fit(truth, cases, refine=True).arcs) - len(truth.arcs)
        for peer, searches in _PEERS.items():
            starts = {peer: []} | ({"pyAgrum, from the cut": list(cut.arcs)} if peer == "pyAgrum" else {})
            for setting, search in searches.items():
                if len(truth.variables) > (_LARGEST_LIGHT if setting == _LIGHT else _LARGEST[peer]):
                    continue
                for method, stated in starts.items():
                    arcs, seconds = _timed(partial(search, cases, stated))
                    for kind, weight in _PRIORS:
                        score = with_prior(arcs, cases, test, kind, weight)
                        runs[method][f" ({setting}; {kind} {weight})"].append((score, seconds))
    ours = np.array(runs["refined"][""])[:, 0]
    for method, settings in runs.items():
        setting, found = max(settings.items(), key=lambda item: np.mean(item[1], axis=0)[0])
        scores, seconds = np.array(found).T
        wins = "" if method == "refined" else f"{(ours > scores).sum()} of {len(ours)}"
        yield f"| {name} | {method}{setting} | {scores.mean():.3f} | {wins} | {seconds.mean():.3g} s |"
    yield f"| {name} | Arcs added to the true network in {len(_SEEDS)} runs: {needless} | | | |"


def _at_scale() -> Iterator[str]:
    alarm, munin = (ontobn.load_network(DATA / "networks" / NETWORKS[name]) for name in ("alarm", "munin"))
    for name, truth, count in ("alarm", alarm, 1_000_000), ("munin", munin, 5000):
        cases, cut = ontobn.sample(truth, count), with_arcs_cut(truth, 0)
        model, seconds = _timed(partial(ontobn.fit, cut, cases, refine=True))
        added = len(model.arcs) - len(cut.arcs)
        job = f"{count:,} cases of {len(truth.variables):,} columns; {added} arcs added"
        yield f"| {name} | {job} | | | {seconds:.3g} s |"


def rows(folder: Path, only: str = "") -> Iterator[str]:
    warnings.simplefilter("ignore")
    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    for name, file in NETWORKS.items():
        if only in name and (only or name != "munin"):  # No peer runs on it.
            yield from _compared(name, ontobn.load_network(DATA / "networks" / file))
    if only in "scale":
        yield from _at_scale()
