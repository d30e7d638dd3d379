"""Synthetic hubs of any size."""

import random

from ontobn import Concept, Hub, Statement
from ontobn.extraction.graph import statement_order

NS = "http://example.org/synthetic#"


def layered_hub(size: int, statements: int, *, span: int = 2000, seed: int = 0) -> Hub:
    """Families of ten (a class and nine subclasses), and statements that lead up to `span` concepts on.

    A tenth of the statements' ends are classes, so these are inherited. There is no cycle.
    """
    rng = random.Random(seed)
    iris = [f"{NS}C{number:07}" for number in range(size)]
    concepts = {
        iri: Concept(iri, f"concept {number}", (iris[number - number % 10],) if number % 10 else ())
        for number, iri in enumerate(iris)
    }
    found = set()
    while len(found) < statements:
        cause = rng.randrange(size - 10)
        effect = rng.randrange(cause - cause % 10 + 10, min(size, cause + span))
        year = rng.randint(1990, 2025)
        citations = (f"Synthetic source {rng.randrange(5000)} ({year})",)
        end = rng.choice(("effect", "effect", "cause"))
        found.add(Statement(iris[cause], iris[effect], rng.randint(1, 4), citations, year, 0, end))
    return Hub(concepts=concepts, statements=tuple(sorted(found, key=statement_order)))


def some_concepts(hub: Hub, count: int, *, seed: int = 0) -> list[str]:
    return random.Random(seed).sample(list(hub.concepts), count)
