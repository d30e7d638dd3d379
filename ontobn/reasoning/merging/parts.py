"""The part of a hub that goes into a merge: all of it, but for the bulk of a large terminology."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ontobn.extraction.graph import DependencyGraph
from ontobn.graphs import reachable
from ontobn.ontology.cross_references import identifier_of_xref
from ontobn.reasoning.own_part import imported_layers, own_part


def parts_to_merge(hubs: Mapping[str, DependencyGraph], named: Iterable[str]) -> dict[str, DependencyGraph]:
    """Each one's own part, with the terms that are `named`, or that another hub has or refers to.

    A term keeps its ancestors, and its descendants if they may inherit a statement, so no arc is lost.
    """
    parts = {name: own_part(hub) for name, hub in hubs.items()}
    named = list(named)
    return {
        name: parts[name]
        if imported_layers(hub) is None
        else _widened(hub, parts[name], parts.values(), named)
        for name, hub in hubs.items()
    }


def _widened(
    hub: DependencyGraph, part: DependencyGraph, parts: Iterable[DependencyGraph], named: list[str]
) -> DependencyGraph:
    wanted, bequeathing = set(part.concepts), set(filter(hub.concepts.__contains__, named))
    for other in parts:
        if other is part:
            continue
        carriers = set(
            _beneath(other, (getattr(one, one.stated_on) for one in other.statements if one.heritable))
        )
        for iri, concept in other.concepts.items():
            if iri in hub.concepts:
                terms = [iri]
            else:
                names = filter(identifier_of_xref, (iri, *concept.xrefs))
                terms = [one.iri for name in names for one in hub.names.candidates(name)]
            (bequeathing if iri in carriers else wanted).update(terms)
    iris = reachable([*wanted, *_beneath(hub, bequeathing)], lambda low: hub.concepts[low].parents)
    return replace(part, concepts={iri: hub.concepts[iri] for iri in sorted(iris)})


def _beneath(hub: DependencyGraph, iris: Iterable[str]) -> list[str]:
    return reachable(iris, lambda up: hub.children.get(up, ()))
