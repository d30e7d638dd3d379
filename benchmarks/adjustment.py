"""Adjustment sets: against referees, against `extract`, and against dagitty and pgmpy. All times are CPU times."""

import os
import random
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import networkx as nx

import ontobn
from benchmarks.harness import ONTOBN, Cost, Row
from benchmarks.synthetic import layered_hub, some_concepts
from tests.reasoning.causal import referee

_SCRIPT = Path(__file__).parent / "peers" / "adjustment_sets.R"
_DIAGRAMS = {100: 3, 300: 3, 1000: 1}


def rows(folder: Path, only: str = "") -> Iterator[Row | str]:
    for part in (subsets, variances, dagitty, diagrams, hubs):
        if only in part.__name__:
            yield from part(folder)


def subsets(folder: Path) -> Iterator[str]:
    plain = ((referee.hub_of_graph(one[0]), {}, one) for one in map(referee.random_dag, range(3000)))
    for title, cases in (
        ("flat", plain),
        ("hierarchical, filtered", map(referee.random_question, range(3000))),
    ):
        agree = [
            _adjusted(hub, question, **filters).minimal_sets == referee.minimal_sets(*question)
            for hub, filters, question in cases
            if nx.is_directed_acyclic_graph(question[0])
        ]
        yield _remark(f"Random hubs, {title}: {sum(agree):,} of {len(agree):,} as by trying every subset")


def variances(folder: Path) -> Iterator[str]:
    tally = Counter[str]()
    for question in map(referee.confounded_dag, range(1000)):
        result = _adjusted(referee.hub_of_graph(question[0]), question)
        if result.minimal_sets:
            sets, is_best = referee.valid_sets(*question), result.best_set is not None
            best = referee.always_best(*question[:3], sets, models=30 if is_best else 1000)
            tally[
                f"{result.optimality}, "
                + ("confirmed" if (result.best_set in best if is_best else not best) else "not confirmed")
            ] += 1
    yield _remark(f"Best sets by variances in linear models: {dict(sorted(tally.items()))}")


def dagitty(folder: Path) -> Iterator[str]:
    questions = [referee.random_dag(seed, most=25) for seed in range(300)]
    results = [_adjusted(referee.hub_of_graph(one[0]), one) for one in questions]
    files = [_saved(folder / f"{number}.dagitty", *one) for number, one in enumerate(questions)]
    agree = [
        sorted(ours.minimal_sets) == sets
        for ours, (_, sets) in zip(results, _dagitty(files, 1000), strict=True)
    ]
    yield _remark(f"Random hubs of up to 25 concepts: {sum(agree)} of {len(agree)} as dagitty")


def diagrams(folder: Path) -> Iterator[Row]:
    """Each program starts from its own graph object. The times for diagrams of one size are summed."""
    from pgmpy.base import DAG
    from pgmpy.identification import Adjustment

    for size, count in _DIAGRAMS.items():
        questions = [_random_diagram(size, seed) for seed in range(count)]
        files = [_saved(folder / f"{size}-{seed}.dagitty", *one) for seed, one in enumerate(questions)]
        models = list(map(ontobn.load_network, files))
        for most, job in ((1000, "up to 1,000 minimal sets"), (1, "one minimal set")):
            ours = sum(_seconds(partial(ontobn.adjust, model, max_sets=most)) for model in models)
            peers = {"dagitty": sum(seconds for seconds, _ in _dagitty(files, most))}
            if most == 1:  # pgmpy lists no more than one, but by trying every subset.
                dags = [DAG(graph.edges, exposures={x}, outcomes={y}) for graph, x, y, _ in questions]
                peers["pgmpy"] = sum(_seconds(partial(Adjustment("minimal").identify, dag)) for dag in dags)
            peer = min(peers, key=peers.__getitem__)
            yield Row(f"{size:,} nodes, {job}", Cost(ours), peer, Cost(peers[peer]), 10)


def hubs(folder: Path) -> Iterator[Row]:
    hub = layered_hub(100_000, 300_000)
    exposure, outcome = (hub[f"concept {number}"].iri for number in (50_001, 90_001))
    ontobn.save(hub, file := folder / "hub.nt")
    for measured, title in ((None, "all measured"), (some_concepts(hub, 300), "300 measured")):
        ask = partial(ontobn.adjust, exposure=exposure, outcome=outcome, measured=measured)
        selected = [exposure, outcome, *(measured or ())]
        ours = _seconds(lambda ask=ask: ask(replace(hub)), repeats=2)
        theirs = _seconds(lambda selected=selected: replace(hub).extract(selected), repeats=2)
        yield Row(f"100,000 concepts, {title}: the call", Cost(ours), "extract", Cost(theirs), 0.5)
        flags = [word for iri in measured or () for word in ("-s", iri)]
        ours = _command(folder, "adjust", file, "--exposure", exposure, "--outcome", outcome, *flags)
        theirs = _command(folder, "extract", file, "-s", exposure, "-s", outcome, *flags)
        yield Row(
            f"100,000 concepts, {title}: the command, to .json", Cost(ours), "extract", Cost(theirs), 0.5
        )


def _adjusted(hub: ontobn.Hub, question: Sequence, **filters: int) -> ontobn.Adjustment:
    return ontobn.adjust(hub, exposure=question[1], outcome=question[2], measured=question[3], **filters)


def _remark(text: str) -> str:
    return f"| {text} | | | | | |"


def _random_diagram(size: int, seed: int) -> tuple[nx.DiGraph, str, str, list[str]]:
    """Each node has up to three earlier ones as parents. The exposure is at nine tenths, and causes the last."""
    rng, names = random.Random(seed), [f"V{number}" for number in range(size)]
    graph = nx.DiGraph(
        (rng.choice(names[:place]), names[place]) for place in range(1, size) for _ in range(3)
    )
    graph.add_edge(exposure := names[size * 9 // 10], names[-1])
    return graph, exposure, names[-1], names


def _saved(path: Path, graph: nx.DiGraph, exposure: str, outcome: str, measured: Sequence[str]) -> Path:
    marks = dict.fromkeys(set(graph) - set(measured), "[latent]") | {
        exposure: "[exposure]",
        outcome: "[outcome]",
    }
    lines = [*(f"{node} {marks.get(node, '')}" for node in graph), *map(" -> ".join, graph.edges)]
    path.write_text("\n".join(["dag {", *lines, "}\n"]))
    return path


def _dagitty(files: Sequence[Path], most: int) -> list[tuple[float, list[list[str]]]]:
    rscript = os.environ.get("ONTOBN_TEST_RSCRIPT", "Rscript")
    lines = subprocess.check_output([rscript, _SCRIPT, str(most), *files], text=True).splitlines()
    return [
        (float(seconds), sorted(sorted(filter(None, one[1:-1].split(","))) for one in sets))
        for seconds, *sets in map(str.split, lines)
    ]


def _seconds(function: Callable[[], object], *, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def _command(folder: Path, name: str, *arguments: str | Path) -> float:
    """With the hub in the cache."""
    times = []
    for _ in range(2):
        start = sum(os.times()[2:4])
        subprocess.run(
            [*ONTOBN, name, *arguments, "-o", folder / f"{name}.json"], check=True, capture_output=True
        )
        times.append(sum(os.times()[2:4]) - start)
    return min(times)
