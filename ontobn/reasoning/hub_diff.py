"""What changed between two hubs, by meaning: syntax, order and blank nodes do not count."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept, Statement, lacking
from ontobn.ontology.rejections import with_causes_renamed
from ontobn.ontology.terminology.layers import LayeredConcepts
from ontobn.reasoning.structure import Term


class ConceptChange(NamedTuple):
    """One field of a concept, before and after. Parents are given by label."""

    concept: Term
    field: str
    old: Any
    new: Any


class LinkChange(NamedTuple):
    """The statements that one link lost and gained. If it has both, they were changed."""

    cause: Term
    effect: Term
    removed: tuple[Statement, ...]
    added: tuple[Statement, ...]

    @property
    def kind(self) -> str:
        return "changed" if self.removed and self.added else "added" if self.added else "removed"


@dataclass(frozen=True, kw_only=True)
class HubChanges:
    added_concepts: tuple[Term, ...] = ()
    removed_concepts: tuple[Term, ...] = ()
    changed_concepts: tuple[ConceptChange, ...] = ()
    links: tuple[LinkChange, ...] = ()


def where_they_differ(old: DependencyGraph, new: DependencyGraph) -> tuple[DependencyGraph, DependencyGraph]:
    """Two hubs with the same terminologies, less the concepts that neither touches. Others come as they are."""
    first, second = old.concepts, new.concepts
    if not (isinstance(first, LayeredConcepts) and isinstance(second, LayeredConcepts)):
        return old, new
    if (touched := first.beyond(second)) is None:
        return old, new
    iris = sorted(
        reachable(
            touched, lambda low: [up for one in (first, second) if low in one for up in one[low].parents]
        )
    )
    return (
        replace(old, concepts={iri: first[iri] for iri in iris if iri in first}),
        replace(new, concepts={iri: second[iri] for iri in iris if iri in second}),
    )


def joined_into(hub: DependencyGraph, iris: Iterable[str]) -> dict[str, str]:
    """For each IRI that a hub lacks, the one concept that keeps it as an xref, as a merge leaves it."""
    joined = {}
    for iri in iris:
        if iri not in hub.concepts and iri not in hub.deprecated:
            keepers = {one.iri for one in hub.names.citing(iri) if iri in one.xrefs}
            if len(keepers) == 1:
                joined[iri] = keepers.pop()
    return joined


def successors(old: DependencyGraph, new: DependencyGraph) -> dict[str, str]:
    """The new IRI of each concept that was joined into a new one, or else kept a label that no other has."""
    gone = {iri for iri in old.concepts if iri not in new.concepts}
    come = {iri for iri in new.concepts if iri not in old.concepts}
    # The xrefs of the new concepts are few, where an index of all would be large.
    kept = gone.intersection(xref for iri in come for xref in new.concepts[iri].xrefs)
    heirs = grouped((now, was) for was, now in joined_into(new, sorted(kept)).items() if now in come)
    joined = {iris[0]: now for now, iris in heirs.items() if len(iris) == 1}
    before, after = (
        grouped((folded(hub.concepts[iri].label), iri) for iri in sorted(iris))
        for hub, iris in ((old, gone.difference(joined)), (new, come.difference(joined.values())))
    )
    return joined | {
        iris[0]: after[key][0] for key, iris in before.items() if len(iris) == len(after.get(key, ())) == 1
    }


def in_new_terms(old: DependencyGraph, new: DependencyGraph, moved: Mapping[str, str]) -> DependencyGraph:
    """The old hub with the new one's IRIs and order of levels, so that the two can be compared."""
    if not moved and old.scale == new.scale:
        return old

    def now(iri: str) -> str:
        return moved.get(iri, iri)

    concepts: Mapping[str, Concept] | None = None
    if isinstance(old.concepts, LayeredConcepts):
        concepts = old.concepts.renamed(moved)
    if concepts is None:
        renamed = (
            one._replace(
                iri=now(one.iri),
                parents=tuple(sorted(map(now, one.parents))),
                rejected=with_causes_renamed(one.rejected, now),
            )
            for one in old.concepts.values()
        )
        concepts = {one.iri: one for one in sorted(renamed)}
    statements = (
        one._replace(
            cause=now(one.cause),
            effect=now(one.effect),
            level=new.scale.strength(old.scale.strength(one.level)),
        )
        for one in old.statements
    )
    return DependencyGraph(
        concepts=concepts,
        statements=tuple(sorted(statements, key=statement_order)),
        scale=new.scale,
    )


def concepts_of_either(old: DependencyGraph, new: DependencyGraph) -> Mapping[str, Concept]:
    """Those that both have are as in the new hub."""
    first, second = old.concepts, new.concepts
    if isinstance(first, LayeredConcepts) and isinstance(second, LayeredConcepts):
        return second.with_those_of(first) or {**first, **second}
    return {**first, **second}


def hub_changes(old: DependencyGraph, new: DependencyGraph, moved: Mapping[str, str]) -> HubChanges:
    """`old` is given `in_new_terms`."""
    every = {**old.concepts, **new.concepts}

    def term(iri: str) -> Term:
        return Term(iri, every[iri].label)

    def name(iri: str) -> str:
        """A rejected cause may have been removed since."""
        return every[iri].label if iri in every else iri

    def terms(iris: Iterable[str]) -> tuple[Term, ...]:
        return tuple(sorted(map(term, iris), key=lambda one: (one.label.casefold(), one)))

    changed = [ConceptChange(term(after), "iri", before, after) for before, after in moved.items()]
    for iri in old.concepts.keys() & new.concepts.keys():
        if old.concepts[iri] != new.concepts[iri]:
            for field, before, after in zip(
                Concept._fields, old.concepts[iri], new.concepts[iri], strict=True
            ):
                if before != after:
                    values: list[Any] = [before, after]
                    if field == "parents":
                        values = [tuple(one.label for one in terms(iris)) for iris in values]
                    elif field == "rejected":
                        values = [with_causes_renamed(texts, name) for texts in values]
                    changed.append(ConceptChange(term(iri), field, *values))

    removed, added = (
        grouped((one[:2], one) for one in lacking(own.statements, other.statements))
        for own, other in ((old, new), (new, old))
    )
    links = [
        LinkChange(term(ends[0]), term(ends[1]), tuple(removed.get(ends, ())), tuple(added.get(ends, ())))
        for ends in removed.keys() | added.keys()
    ]
    return HubChanges(
        added_concepts=terms(new.concepts.keys() - old.concepts.keys()),
        removed_concepts=terms(old.concepts.keys() - new.concepts.keys()),
        changed_concepts=tuple(
            sorted(changed, key=lambda one: (one.concept.label, one.concept.iri, one.field))
        ),
        links=tuple(
            sorted(links, key=lambda link: (link.cause.label, link.effect.label, link.cause, link.effect))
        ),
    )
