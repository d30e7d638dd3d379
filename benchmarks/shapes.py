"""Synthetic inputs of awkward shapes. Each function writes its files into the current folder."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np

import ontobn
from ontobn.probability.network import Network, Variable
from tests.processes import chains

Links = list[tuple[int, int]]
ROWS = 2000


def deep_chain(size: int) -> None:
    _hub(size, [(n, n + 1) for n in range(size - 1)], {})


def wide_fan(size: int) -> None:
    """The first concept causes all in the middle, and each of those the last."""
    _hub(size, [link for n in range(1, size - 1) for link in ((0, n), (n, size - 1))], {})


def dense_hierarchy(size: int) -> None:
    """Causes, then effects. Within each half, a class has three parents among the hundred before it."""
    rng, half = random.Random(0), size // 2
    parents = {n: rng.sample(range(max(n - n % half, n - 100), n), min(3, n % half)) for n in range(size)}
    _hub(size, [(0, size - 1), *((n, half + rng.randrange(half)) for n in range(1, half))], parents)


def _hub(size: int, links: Links, parents: dict[int, list[int]]) -> None:
    rows = [
        f"C{cause},C{effect},{cause % 4 + 1},Synthetic source {cause} ({1990 + cause % 30})\n"
        for cause, effect in links
    ]
    concepts = "".join(f"C{n},{';'.join(f'C{up}' for up in parents.get(n, ()))}\n" for n in range(size))
    for name, kept in (("hub", rows), ("old", rows[:-1])):
        Path(f"{name}.csv").write_text("cause,effect,level,citation\n" + "".join(kept))
        Path(f"{name}.concepts.csv").write_text("concept,parents\n" + concepts)
        ontobn.save(ontobn.load(f"{name}.csv"), f"{name}.owl")
    chosen = [f"C{n}" for n in sorted({*range(0, size, max(1, size // 20)), size - 1})]
    skeleton = ontobn.load("hub.owl").extract(chosen)
    ontobn.save(skeleton, "recipe.json")
    Path("arcs.csv").write_text(
        "cause,effect\n" + "".join(f"{arc.cause},{arc.effect}\n" for arc in skeleton.arcs)
    )


def long_definitions(size: int) -> None:
    """Diseases in one deep line, each with ten symptoms in its definition."""
    lines = [
        "@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
    ]
    lines += ["@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]
    for n in range(size):
        signs = ", ".join(f"has_symptom sign {(n * 7 + k) % size}" for k in range(10))
        lines += [
            f'obo:SYMP_{n} a owl:Class ; rdfs:label "sign {n}" .',
            f'obo:DOID_{n + 1} a owl:Class ; rdfs:label "disease {n}" ; obo:IAO_0000115 "A disease that {signs}." .',
            f"obo:DOID_{n + 1} rdfs:subClassOf obo:DOID_{n} ." * bool(n),
        ]
    Path("doid.ttl").write_text("\n".join(lines))


def long_network(size: int) -> None:
    _network([[n - 1] if n else [] for n in range(size)], [3] * size)


def wide_table(size: int) -> None:
    _network([[0] if n else [] for n in range(size)], [2] * size)


def many_states(size: int) -> None:
    _network([[], [0], [0, 1], [1]], [5, size, 20, 20])


def _network(parents: list[list[int]], sizes: list[int]) -> None:
    rng = np.random.default_rng(0)
    variables = tuple(
        Variable(
            id=f"V{n}",
            label=f"V{n}",
            states=tuple(f"s{state}" for state in range(sizes[n])),
            parents=tuple(f"V{up}" for up in own),
            table=rng.dirichlet(np.ones(sizes[n]), [sizes[up] for up in own]),
        )
        for n, own in enumerate(parents)
    )
    ontobn.convert(Network(variables), "model.json", "model.bif")
    ontobn.convert(Network(tuple(replace(one, table=None) for one in variables)), "skeleton.json")
    ontobn.save(ontobn.sample("model.json", ROWS), "cases.csv")
    Path("utilities.csv").write_text("choice,V1,utility\nwait,s0,-1\nact,s1,-2\n")


def long_stays(size: int) -> None:
    ontobn.convert(chains(4), "model.json")
    cohort = ontobn.sample("model.json", 20, slices=size)
    ontobn.save(cohort, "complete.csv")
    ontobn.save(cohort.drop(columns=["H1", "H2", "H3"]), "cases.csv")
