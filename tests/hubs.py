"""Small hubs for tests: written in a line, or drawn at random."""

import random
import re

from ontobn import Concept, Hub, Statement
from ontobn.extraction.graph import statement_order
from ontobn.ontology.records import Scale

NS = "http://example.org/hub#"
TURTLE = f"""
@prefix : <{NS}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix oboInOwl: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix ontobn: <urn:ontobn:vocabulary#> .
"""


def some(name, filler):
    return f"[ a owl:Restriction ; owl:onProperty {name} ; owl:someValuesFrom {filler} ]"


def cited(owner, expression, notes, relation="rdfs:subClassOf"):
    """An axiom, and its annotations on a copy of its expression."""
    return (
        f"{owner} {relation} {expression} . [] a owl:Axiom ; owl:annotatedSource {owner} ; "
        f"owl:annotatedProperty {relation} ; owl:annotatedTarget {expression} ; {notes} .\n"
    )


def reified(triple, notes, *, form="rdf", name="[]"):
    """Notes on a triple, which is not itself asserted."""
    keys = {
        "rdf": ("rdf:subject", "rdf:predicate", "rdf:object"),
        "owl": ("owl:annotatedSource", "owl:annotatedProperty", "owl:annotatedTarget"),
    }[form]
    return f"{name} {' ; '.join(map(' '.join, zip(keys, triple.split(), strict=True)))} ; {notes} .\n"


def hub_of(statements, parents=(), names=(), scale=4):
    """A hub from statements and (child, parent) pairs over short names."""
    above = {name: set() for name in names}
    for child, parent in parents:
        above.setdefault(child, set()).add(NS + parent)
        above.setdefault(parent, set())
    for statement in statements:
        above.setdefault(statement.cause, set())
        above.setdefault(statement.effect, set())
    full = {s._replace(cause=NS + s.cause, effect=NS + s.effect) for s in statements}
    return Hub(
        concepts={NS + n: Concept(NS + n, n, tuple(sorted(above[n]))) for n in sorted(above)},
        statements=tuple(sorted(full, key=statement_order)),
        scale=Scale(scale),
    )


def sketch(text, **options):
    """`A>B:3` is B dependsOn3 A; `A!B` is A causalFactorOf B; `A~B` has a lag; `A<B` puts A beneath B."""
    statements, parents = [], []
    for left, sign, right, level in re.findall(r"(\w+)([>!~<])(\w+)(?::(\d))?", text):
        if sign == "<":
            parents.append((left, right))
        else:
            end = "cause" if sign == "!" else "effect"
            statements.append(Statement(left, right, int(level or 1), lag=int(sign == "~"), stated_on=end))
    return hub_of(statements, parents, **options)


def arcs_of(skeleton):
    return {f"{arc.cause}{'~' if arc.lag else '>'}{arc.effect}:{arc.level}" for arc in skeleton.arcs}


def random_hub(seed, *, lags=False):
    """Multiple inheritance, both properties, unions and years; a third have cycles."""
    rng = random.Random(seed)
    names = [f"C{index}" for index in range(rng.randint(3, 16))]
    rng.shuffle(names)
    tangled = seed % 3 == 0

    def pair(may_turn):
        first, second = sorted(rng.sample(range(len(names)), 2))
        return (
            (names[second], names[first])
            if may_turn and rng.random() < 0.25
            else (names[first], names[second])
        )

    parents = [pair(tangled) for _ in range(rng.choice([0, 1, 2, len(names) // 2, len(names)]))]
    statements = [
        Statement(
            *pair(tangled),
            level=rng.randint(1, 4),
            citations=(f"source {index}",),
            year=rng.choice([None, 2000, 2005, 2010]),
            lag=int(lags and rng.random() < 0.15),
            stated_on=rng.choice(["cause", "effect"]),
            heritable=rng.random() < 0.85,
        )
        for index in range(rng.randint(1, 2 * len(names)))
    ]
    selected = rng.sample(names, rng.randint(2, max(2, 2 * len(names) // 3)))
    filters = {"min_level": rng.choice([None, None, 2, 3]), "until": rng.choice([None, None, 2004, 2005])}
    return hub_of(statements, parents, names), selected, filters
