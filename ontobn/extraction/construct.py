"""Constructing the dependency graph of a store."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ontobn.errors import OntobnError
from ontobn.extraction.assertions import Assertions
from ontobn.extraction.graph import DependencyGraph, layered_graph, statement_order
from ontobn.extraction.properties import read_meanings, read_scale
from ontobn.extraction.statements import StatementReader, distinct
from ontobn.extraction.triples import reified_properties
from ontobn.ontology import concepts
from ontobn.ontology.expressions import Expressions
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terminology.index import Terminology
from ontobn.ontology.terminology.layers import Deprecated, LayeredConcepts, Replacements
from ontobn.ontology.terms import OWL, RDF
from ontobn.ontology.vocabulary import Rule

if TYPE_CHECKING:
    from ontobn.extraction.queries import Constructed


class NoTerminologyError(Exception):
    """In this hub, a `terminology` uses a dependency property. So it must be read whole."""

    def __init__(self, terminology: Terminology) -> None:
        self.terminology = terminology


class Construction:
    """The `graph` of a store, with the `claims` behind it and the IRIs of its dependency `properties`.

    The `obsolete` would be statements but for a deprecated end. `constructed` is what a user's own query gave.
    The store must hold the outline of each of the `terminologies`.
    """

    def __init__(
        self,
        store: Store,
        *,
        prefixes: Mapping[str, str],
        rules: Sequence[Rule] = (),
        constructed: "Constructed | None" = None,
        terminologies: Sequence[Terminology] = (),
    ) -> None:
        expressions = Expressions(store.links)
        own = concepts.read_descriptions(store, expressions)
        given, described = constructed or ([], {})
        for iri, said in described.items():
            own[iri] = concepts.overlaid(own.get(iri, {}), said)
        named_by_use = concepts.read_annotation_properties(store)
        layers = LayeredConcepts(own, terminologies, named_by_use)
        labels = concepts.Labels(layers.describe if terminologies else own.get)
        deprecated = Deprecated(layers)
        scale = read_scale(store)
        used = {iri for one in terminologies for iri in one.summary.predicates}
        queried = {one.property for one in given}
        reified = {iri for _, iri in reified_properties(store)} if rules else set()
        meanings, problems = read_meanings(
            store, scale, labels, rules=rules, prefixes=prefixes, also=queried | used | reified
        )
        if unknown := queried - meanings.keys():
            raise OntobnError(
                f"The query constructs {min(unknown)}, which is no dependency property. "
                "Construct triples such as '?effect ontobn:dependsOn2 ?cause'."
            )
        # An index does not tell which properties its document reifies.
        telling = {*meanings, f"{RDF}predicate"} if rules else meanings
        for one in terminologies:
            # Any document may add a citation to an axiom that has a name.
            if one.uses(telling) or any(
                type(axiom) is str for axiom, _ in store.links(f"{OWL}annotatedSource")
            ):
                raise NoTerminologyError(one)
        assertions = Assertions(
            store,
            meanings,
            labels=labels,
            is_class=lambda iri: isinstance(iri, str) and concepts.is_concept(iri, layers.describe(iri)),
            queried=given if constructed else None,
        )
        triples = [(claim, one.notes) for one in (*given, *assertions.counted) if (claim := one.claim())]
        found = StatementReader(
            store,
            expressions,
            meanings=meanings,
            labels=labels,
            deprecated=deprecated,
            replacements=Replacements(layers, deprecated),
            scale=scale,
            triples=triples,
        )
        for iri in {iri for statement in found.statements for iri in statement[:2]}:
            own.setdefault(iri, {}).setdefault("is", []).append(concepts.USED)
        if triples:
            _declare(
                own, {iri for (subject, _, value, _), _ in triples for iri in (subject, value)}, described
            )
        self.claims = found.claims
        self.obsolete = sorted(distinct(found.obsolete), key=statement_order)
        self.meanings = found.meanings
        self.properties = {iri for iri in meanings if isinstance(iri, str)}
        self.graph = layered_graph(
            LayeredConcepts(
                {iri: own[iri] for iri in own if isinstance(iri, str)}, terminologies, named_by_use
            ),
            statements=tuple(sorted(found.statements, key=statement_order)),
            scale=scale,
            problems=tuple(sorted({*problems, *found.problems, *assertions.problems(found.claims)})),
            prefixes=prefixes,
        )


def _declare(
    own: dict[Resource, concepts.Description], ends: set[str], described: Iterable[Resource]
) -> None:
    """Only OWL asks for declarations, so the concepts that come from other RDF do not lack one."""
    is_owl = any(concepts.has_mark(own[iri], concepts.DECLARED) for iri in own.keys() - set(described))
    for iri in {*ends, *described} if is_owl else own:
        if concepts.is_concept(iri, said := own.get(iri, {})):
            said.setdefault("is", []).append(concepts.DECLARED)


def construct(
    store: Store,
    *,
    prefixes: Mapping[str, str],
    rules: Sequence[Rule] = (),
    constructed: "Constructed | None" = None,
) -> DependencyGraph:
    return Construction(store, prefixes=prefixes, rules=rules, constructed=constructed).graph
