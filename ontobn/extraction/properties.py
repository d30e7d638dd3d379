"""Finding the properties of a store that state dependencies."""

from collections.abc import Mapping

from ontobn.errors import OntobnError
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.vocabulary import Meaning, Vocabulary, meanings_of


def read_scale(store: Store) -> Scale:
    """The order of levels that the ontology declares with `ontobn:strongestLevel`."""
    declared = {str(level).strip() for _, level in store.select("?hub ?n", "?hub ontobn:strongestLevel ?n")}
    if declared not in (set(), {"1"}, {"4"}):
        raise OntobnError(
            f"The ontology and its imports declare ontobn:strongestLevel {' and '.join(sorted(declared))}. "
            "It must be either 1 or 4 throughout."
        )
    return Scale(strongest=1 if declared == {"1"} else 4)


def read_meanings(
    store: Store, vocabulary: Vocabulary, labels: Mapping[Resource, list[str]]
) -> dict[Resource, set[Meaning]]:
    """The dependency properties in use, each with the meanings of its nearest listed ancestors."""
    links = [(narrow, (broad, False)) for narrow, broad in store.select("?p ?q", "?p rdfs:subPropertyOf ?q")]
    for relation, inverse in (("owl:equivalentProperty", False), ("owl:inverseOf", True)):
        for left, right in store.select("?p ?q", f"?p {relation} ?q"):
            links += [(left, (right, inverse)), (right, (left, inverse))]
    broader = grouped(links)
    used = store.select("DISTINCT ?property", "?restriction owl:onProperty ?property")
    meanings = {
        iri: meanings_of(iri, vocabulary, labels=labels, broader=broader)
        for iri in {iri for (iri,) in used} | store.predicates
    }
    return {iri: found for iri, found in meanings.items() if found}
