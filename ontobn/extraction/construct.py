"""Constructing the dependency graph of a store."""

from collections.abc import Mapping

from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.properties import read_meanings, read_scale
from ontobn.extraction.statements import StatementReader
from ontobn.ontology.concepts import best_label, read_concepts, read_deprecated, read_labels
from ontobn.ontology.expressions import Expressions
from ontobn.ontology.store import Store
from ontobn.ontology.vocabulary import built_in


def construct(store: Store, *, prefixes: Mapping[str, str]) -> DependencyGraph:
    """Query a store for its concepts and statements."""
    labels = read_labels(store)
    deprecated = read_deprecated(store)
    scale = read_scale(store)
    expressions = Expressions(store)
    meanings = read_meanings(store, built_in(scale), labels)
    found = StatementReader(
        store, expressions, meanings=meanings, labels=labels, deprecated=deprecated, scale=scale
    )
    linked = {iri for statement in found.statements for iri in statement[:2]}
    concepts = read_concepts(store, expressions, labels=labels, deprecated=deprecated, also=linked)
    return DependencyGraph(
        concepts={concept.iri: concept for concept in concepts},
        statements=tuple(sorted(found.statements, key=statement_order)),
        scale=scale,
        problems=tuple(sorted(found.problems)),
        deprecated={iri: best_label(iri, labels) for iri in sorted(deprecated)},
        prefixes=prefixes,
    )
