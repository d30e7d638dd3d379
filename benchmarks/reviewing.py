"""Screening, writing and adding synthetic suggestions between the concepts of the converted Disease Ontology."""

import random
from collections.abc import Iterator
from pathlib import Path

import ontobn
from benchmarks.harness import ONTOBN, Row, call, command
from benchmarks.loading import DOID
from ontobn.reasoning.review.standing import against_hub
from ontobn.reasoning.structure import Term


def synthetic_suggestions(hub: ontobn.Hub, size: int, *, decided: bool) -> list[ontobn.Suggestion]:
    """From a chemical to a disease, so that none closes a cycle. If `decided`, every second one is accepted."""
    rng, terms = random.Random(0), [Term(one.iri, one.label) for one in hub.concepts.values()]
    effects = {one.effect for one in hub.statements}
    chemicals = [one for one in terms if "CHEBI_" in one.iri and one.iri not in effects]
    diseases = [one for one in terms if "DOID_" in one.iri]
    pairs = ((rng.choice(chemicals), rng.choice(diseases)) for _ in range(size))
    return [
        ontobn.Suggestion(
            cause,
            effect,
            f"PMID:{number}",
            rng.random(),
            f"In this synthetic sentence, {cause.label} is said to bring about {effect.label}.",
            year=2020,
            reference=f"A synthetic paper, number {number} (2020)",
            accept=bool(number % 2) if decided else None,
        )
        for number, (cause, effect) in enumerate(pairs)
    ]


def rows(folder: Path) -> Iterator[Row]:
    ontobn.convert_do(DOID, path := folder / "hub.owl")
    hub, sheet = ontobn.load(path), folder / "review.csv"
    many = synthetic_suggestions(hub, 100_000, decided=False)
    yield Row("100,000 suggestions: their standing", call(lambda: against_hub(hub, many)))
    yield Row("writing their sheet", call(lambda: ontobn.save(ontobn.Review(many), sheet), repeats=1))
    yield Row("reading it", call(lambda: ontobn.read_review(sheet, hub), repeats=1))
    command(*ONTOBN, "show", path, "asthma", cache=folder / "cache", repeats=1)
    for size in 50, 1000, 10_000:
        ontobn.save(ontobn.Review(synthetic_suggestions(hub, size, decided=True)), sheet, force=True)
        add = "add", path, "--sheet", sheet, "-o", folder / "new.owl"
        yield Row(f"`add --sheet`, {size:,} rows", command(*ONTOBN, *add, cache=folder / "cache", repeats=1))
