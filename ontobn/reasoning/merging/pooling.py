"""One concept from several that are joined, and one statement from several that are equal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from ontobn.ontology.concepts import unlabelled_name
from ontobn.ontology.cross_references import identifier_of_iri
from ontobn.ontology.expressions import grouped
from ontobn.ontology.listing import joined_values
from ontobn.ontology.records import Concept, Statement
from ontobn.ontology.rejections import with_causes_renamed
from ontobn.ontology.terms import curie
from ontobn.reasoning.merging.joining import iri_order


def pooled_concept(members: Sequence[Concept], new_iri: Callable[[str], str]) -> Concept:
    """The IRIs that it does not keep become xrefs, so they still name it, and join it in a later merge.

    It can have only one list of states and one node id, so any others become remarks.
    """
    parents = _union(map(new_iri, one.parents) for one in members)
    rejected = with_causes_renamed((text for one in members for text in one.rejected), new_iri)
    if len(members) == 1:
        return members[0]._replace(parents=parents, rejected=rejected)
    iri = new_iri(members[0].iri)
    labels = _by_rank((one.iri, one.label) for one in members if is_labelled(one))
    label = labels[0] if labels else min(members, key=lambda one: (iri_order(one.iri), one.label)).label
    states = [(one.iri, one.states) for one in members if one.states]
    kept_states = min(states, key=lambda pair: (iri_order(pair[0]), pair[1]), default=("", ()))[1]
    node_ids = _by_rank((one.iri, one.node_id) for one in members if one.node_id)
    displaced = [f"other states: {joined_values(own)}" for _, own in states if own != kept_states]
    displaced += [f"other node id: {one}" for one in node_ids[1:]]
    former = [name for one in members if one.iri != iri for name in (one.iri, curie(one.iri))]
    return Concept(
        iri,
        label,
        parents,
        tuple(one for one in _union([labels, *(one.other_labels for one in members)]) if one != label),
        _union(one.synonyms for one in members),
        _union([former, *(one.xrefs for one in members)]),
        _union(one.definitions for one in members),
        kept_states,
        _union([displaced, *(one.remarks for one in members)]),
        next(iter(node_ids), None),
        rejected,
        any(one.constant for one in members),
    )


def pooled_statements(hubs: Sequence[Sequence[Statement]]) -> Iterator[Statement]:
    """Of hubs that have the same IRIs and scale.

    Statements that differ only in their citations become one, unless every hub that has any has them all.
    So those of different years stay apart, and a limit by year hides just what it hid before. A count belongs to its
    citations: such statements stay apart too, and none is ever added to a copy of itself.
    """
    claims = grouped((_claim(one), (number, one)) for number, hub in enumerate(hubs) for one in hub)
    for found in claims.values():
        if len(found) == 1:
            yield found[0][1]
            continue
        alike = list(grouped((one.citations, one) for _, one in found).values())
        held = {(number, one.citations) for number, one in found}
        if len(held) < len(alike) * len({number for number, _ in held}):
            alike = [list(chain.from_iterable(alike))]
        for group in alike:
            yield group[0]._replace(
                citations=_union(one.citations for one in group), origins=_union(one.origins for one in group)
            )


def _claim(one: Statement) -> Statement:
    return one._replace(citations=() if one.count is None else one.citations, origins=())


def is_labelled(concept: Concept) -> bool:
    """A class that a hub only refers to is called by its identifier, and so is one that a table gives no name."""
    if concept.label in concept.xrefs:
        return False
    is_code = concept.label in (unlabelled_name(concept.iri), curie(concept.iri))
    return not (is_code and identifier_of_iri(concept.iri).is_curie)


def _by_rank(texts: Iterable[tuple[str, str]]) -> list[str]:
    """Different texts, in the order of the IRIs that they come with."""
    return list(dict.fromkeys(text for _, text in sorted((iri_order(iri), text) for iri, text in texts)))


def _union(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted(set(chain.from_iterable(groups))))
