"""The checks by name and grade, and those that take only a few lines."""

import difflib
from collections.abc import Callable, Collection, Iterable, Iterator

from ontobn.errors import OntobnError
from ontobn.extraction.graph import DependencyGraph
from ontobn.graphs import components
from ontobn.ontology.expressions import grouped
from ontobn.ontology.lookalikes import lookalikes
from ontobn.ontology.names import folded
from ontobn.ontology.records import ProblemKind
from ontobn.ontology.terms import curie
from ontobn.reasoning.checks.findings import Fault, Finding, Grade, linked, worded
from ontobn.reasoning.checks.inherited import already_inherited
from ontobn.reasoning.checks.loops import cycles
from ontobn.reasoning.own_part import imported_layers
from ontobn.reasoning.wording import listed

Check = Callable[[DependencyGraph], Iterable[Fault]]


def _problems(kind: ProblemKind) -> Check:
    return lambda graph: (
        ((one.subject,) if one.subject else (), one.message) for one in graph.problems if one.kind == kind
    )


def _no_statements(graph: DependencyGraph) -> Iterator[Fault]:
    if not graph.statements:
        yield (
            (),
            "The hub has no statements. Add some, or name its own causal properties in a vocabulary sheet.",
        )


def _opposite_directions(graph: DependencyGraph) -> Iterator[Fault]:
    links = {one[:2]: one for one in graph.statements if not one.lag}
    for (cause, effect), one in links.items():
        if cause < effect and (other := links.get((effect, cause))):
            yield (
                one[:2],
                f"{worded(graph, one)} opposes {worded(graph, other)}. Remove one, or give it a lag.",
            )


def _self_links(graph: DependencyGraph) -> Iterator[Fault]:
    for one in graph.statements:
        if one.cause == one.effect and not one.lag and one.cause not in graph.children:
            yield (one.cause,), f"{worded(graph, one)} gives no arc. Give it a lag, or remove it."


def _two_levels(graph: DependencyGraph) -> Iterator[Fault]:
    links = grouped(((one.cause, one.effect, one.lag), one.level) for one in graph.statements)
    for (cause, effect, _), levels in links.items():
        if len(distinct := sorted(set(levels))) > 1:
            yield (
                (cause, effect),
                f"{graph.concepts[cause].label} -> {graph.concepts[effect].label} is stated at levels "
                f"{' and '.join(map(str, distinct))} ({graph.scale}). Remove one, unless the evidence grew.",
            )


def _no_citation(graph: DependencyGraph) -> Iterator[Fault]:
    for one in graph.statements:
        if not one.citations:
            yield one[:2], f"{worded(graph, one)} has no citation. Add its source."


def _no_year(graph: DependencyGraph) -> Iterator[Fault]:
    for one in graph.statements:
        if one.citations and not one.year:
            yield (
                one[:2],
                f"{worded(graph, one)} has no year, so a limit by year never leaves it out. Add it.",
            )


def _undeclared(graph: DependencyGraph) -> Iterator[Fault]:
    layers = imported_layers(graph)
    for iri in graph.undeclared if layers is None else filter(graph.undeclared.__contains__, layers.own_iris):
        yield (
            (iri,),
            f"{curie(iri)} is used but not declared. Mend its spelling, declare it, or import its ontology.",
        )


def _doubled_labels(graph: DependencyGraph) -> Iterator[Fault]:
    groups = grouped((folded(graph.concepts[iri].label), iri) for iri in _own(graph))
    layers = imported_layers(graph)
    for iris in groups.values() if layers is None else sorted(map(layers.labelled, groups)):
        if len(iris) > 1:
            names = listed([curie(iri) for iri in iris])
            yield (
                tuple(iris),
                f"'{graph.concepts[iris[0]].label}' is the label of {names}. Rename or merge them.",
            )


def _no_definition(graph: DependencyGraph) -> Iterator[Fault]:
    for iri in sorted(linked(graph)):
        if not graph.concepts[iri].definitions:
            yield (iri,), f"'{graph.concepts[iri].label}' has no definition. Add one."


def _beneath_each_other(graph: DependencyGraph) -> Iterator[Fault]:
    own = set(_own(graph))
    groups = components(own, lambda iri: graph.concepts[iri].parents)
    for iris in sorted(sorted(group) for group in groups if len(group) > 1 and not own.isdisjoint(group)):
        names = listed([f"'{graph.concepts[iri].label}'" for iri in iris])
        yield tuple(iris), f"{names} lie beneath each other. Unless they are equivalent, remove a parent."


def _lookalike_names(graph: DependencyGraph) -> Iterator[Fault]:
    ends, layers = linked(graph), imported_layers(graph)
    labels = (graph.concepts[iri].label for iri in ends)
    near = graph.concepts.values() if layers is None else layers.spelt_like(labels)
    iris = {one.label: one.iri for one in near}
    for first, second in lookalikes(iris):
        if not ends.isdisjoint(pair := (iris[first], iris[second])):
            yield pair, f"'{first}' and '{second}' look like one concept misspelt. If so, merge them."


def _own(graph: DependencyGraph) -> Collection[str]:
    """The concepts to find fault with. Those that only an imported terminology speaks of are not the curator's."""
    layers = imported_layers(graph)
    return graph.concepts.keys() if layers is None else layers.own_iris


CHECKS: dict[str, tuple[Grade, Check]] = {
    "inconsistent": ("error", _problems("inconsistent")),
    "unsatisfiable": ("error", _problems("unsatisfiable")),
    "cycle": ("error", cycles),
    "opposite-directions": ("error", _opposite_directions),
    "unreadable-axiom": ("error", _problems("unreadable-axiom")),
    "near-miss-property": ("error", _problems("near-miss-property")),
    "deprecated-concept": ("error", _problems("deprecated-concept")),
    "no-statements": ("error", _no_statements),
    "undeclared-concept": ("warning", _undeclared),
    "unused-rule": ("warning", _problems("unused-rule")),
    "self-link": ("warning", _self_links),
    "two-levels": ("warning", _two_levels),
    "no-citation": ("warning", _no_citation),
    "doubled-label": ("warning", _doubled_labels),
    "lookalike-names": ("warning", _lookalike_names),
    "beneath-each-other": ("warning", _beneath_each_other),
    "no-year": ("info", _no_year),
    "already-inherited": ("info", already_inherited),
    "no-definition": ("info", _no_definition),
}


def run_checks(graph: DependencyGraph, *, skip: Collection[str] = ()) -> list[Finding]:
    """All findings, the gravest first."""
    for name in skip:
        if name not in CHECKS:
            near = "".join(f" Did you mean '{one}'?" for one in difflib.get_close_matches(name, CHECKS, 1))
            raise OntobnError(f"No check is called '{name}'.{near} The checks are: {', '.join(CHECKS)}.")
    return [
        Finding(name, grade, *fault)
        for name, (grade, check) in CHECKS.items()
        if name not in skip
        for fault in check(graph)
    ]
