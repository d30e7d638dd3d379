"""A network as concepts and statements."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote

from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.years import publication_year
from ontobn.identifiers import identifier
from ontobn.ontology.editing.authoring import DEFAULT_BASE, iri_for
from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept, Scale, Statement
from ontobn.probability.network import Network
from ontobn.probability.temporal.slices import folded_in_time, is_dynamic, is_later, slice_of, variable_of
from ontobn.reasoning.matching import NodeMatch
from ontobn.reasoning.pruning.grounds import grounds_of
from ontobn.reasoning.structure import Arc, Node, Structure


def concepts_of(nodes: Sequence[Node], matches: Sequence[NodeMatch]) -> dict[str, Concept]:
    """Each node's concept: the one that it matches, or a new one."""
    uses = Counter(folded(node.label) for node in nodes)
    concepts = {}
    for node, match in zip(nodes, matches, strict=True):
        unique = uses[folded(node.label)] == 1
        own = iri_for(node.label) if unique else DEFAULT_BASE + quote(node.id, safe="")
        plain = identifier(node.id)
        node_id = None if unique and identifier(node.label) == plain else plain
        new = Concept(
            node.iri or own, node.label, states=node.states, node_id=node_id, constant=node.constant
        )
        concepts[node.id] = Concept(*match.concept[:2]) if match.concept else new
    return concepts


def graph_of_network(
    network: Network,
    structure: Structure,
    concepts: Mapping[str, Concept],
    scale: Scale,
    *,
    source: str,
    citation: str | None,
    level: int | None,
    year: int | None,
) -> DependencyGraph:
    """The `structure` has the evidence for the network's arcs. A statement with no citation cites the `source`."""
    added = {citation} if citation else set()
    arcs = _arcs_by_link(network, structure)
    statements = []
    for cause, effect, lag in folded_in_time(network)[1]:
        arc = arcs.get((cause, effect, lag), Arc(cause, effect, None, lag))
        for ground in grounds_of(arc, structure):
            statements.append(
                Statement(
                    concepts[cause].iri,
                    concepts[effect].iri,
                    level or scale.strength(ground.strength),
                    tuple(sorted({*ground.citations, *added})) or (source.strip(),),
                    year or ground.year or publication_year(citation or ""),
                    lag,
                    remarks=ground.remarks,
                    sign=ground.sign,
                    probability=ground.probability,
                    count=ground.count,
                    origins=ground.origins,
                )
            )
    return DependencyGraph(
        concepts={concept.iri: concept for concept in sorted(concepts.values(), key=lambda one: one.iri)},
        statements=tuple(sorted(_distinct(statements), key=statement_order)),
        scale=scale,
    )


def _distinct(statements: Iterable[Statement]) -> set[Statement]:
    """Those that differ in nothing but their count are one, so that two counts of 5 are not taken for one."""
    alike = grouped((one._replace(count=None), one.count) for one in statements)
    return {
        one._replace(count=sum(filter(None, counts))) if set(counts) != {None} else one
        for one, counts in alike.items()
    }


def _arcs_by_link(network: Network, structure: Structure) -> dict[tuple[str, str, int], Arc]:
    """A file may hold a dynamic skeleton as its two slices. Of an arc's two copies, the later one counts."""
    if structure.dynamic or not is_dynamic(network):
        return {(arc.cause, arc.effect, arc.lag): arc for arc in structure.arcs}
    return {
        (
            variable_of(arc.cause),
            variable_of(arc.effect),
            int(slice_of(arc.cause) != slice_of(arc.effect)),
        ): arc
        for arc in sorted(structure.arcs, key=lambda arc: (arc.level is not None, is_later(arc.effect)))
    }
