"""Constructing the dependency graph of a store."""

from collections.abc import Mapping, Sequence

from ontobn.errors import OntobnError
from ontobn.extraction.annotations import Notes
from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.properties import read_meanings, read_scale
from ontobn.extraction.statements import Claim, StatementReader
from ontobn.ontology.concepts import best_label, read_concepts, read_declared, read_deprecated, read_labels
from ontobn.ontology.expressions import Expressions
from ontobn.ontology.store import Store
from ontobn.ontology.vocabulary import Rule


class Construction:
    """The `graph` of a store, with the `claims` behind it and the IRIs of its dependency `properties`.

    `constructed` holds further claims, from a user's own query.
    """

    def __init__(
        self,
        store: Store,
        *,
        prefixes: Mapping[str, str],
        rules: Sequence[Rule] = (),
        constructed: Sequence[tuple[Claim, Notes]] = (),
    ) -> None:
        labels = read_labels(store)
        deprecated = read_deprecated(store)
        scale = read_scale(store)
        expressions = Expressions(store)
        queried = {str(claim[1]) for claim, _ in constructed}
        meanings, problems = read_meanings(store, scale, labels, rules=rules, prefixes=prefixes, also=queried)
        if unknown := queried - meanings.keys():
            raise OntobnError(
                f"The query constructs {min(unknown)}, which is no dependency property. "
                "Construct triples such as '?effect ontobn:dependsOn2 ?cause'."
            )
        found = StatementReader(
            store,
            expressions,
            meanings=meanings,
            labels=labels,
            deprecated=deprecated,
            scale=scale,
            constructed=constructed,
        )
        linked = {iri for statement in found.statements for iri in statement[:2]}
        declared = read_declared(store)
        concepts = read_concepts(
            store, expressions, labels=labels, deprecated=deprecated, also=declared | linked
        )
        self.claims = found.claims
        self.meanings = found.meanings
        self.properties = {iri for iri in meanings if isinstance(iri, str)}
        self.graph = DependencyGraph(
            concepts={concept.iri: concept for concept in concepts},
            statements=tuple(sorted(found.statements, key=statement_order)),
            scale=scale,
            problems=tuple(sorted([*problems, *found.problems])),
            deprecated={iri: best_label(iri, labels) for iri in sorted(deprecated)},
            prefixes=prefixes,
            undeclared=tuple(concept.iri for concept in concepts if concept.iri not in declared),
        )


def construct(
    store: Store,
    *,
    prefixes: Mapping[str, str],
    rules: Sequence[Rule] = (),
    constructed: Sequence[tuple[Claim, Notes]] = (),
) -> DependencyGraph:
    return Construction(store, prefixes=prefixes, rules=rules, constructed=constructed).graph
