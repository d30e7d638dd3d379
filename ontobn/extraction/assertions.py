"""Which of a hub's plain triples are statements, and a problem for the others."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from ontobn.extraction.statements import Claim
from ontobn.extraction.triples import End, Triple, asserted_triples, described_triples, text_of
from ontobn.ontology.concepts import best_label
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Problem
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OWL
from ontobn.ontology.vocabulary import Meaning, plain_properties

_PLAIN = (
    "it is a plain assertion; write it as 'SubClassOf: property some Class', "
    "or list the property in a vocabulary sheet"
)
_NOT_QUERIED = "it is a plain assertion, and the query gives nothing between its ends"
_NO_CONCEPTS = "both its ends must be concepts with an IRI"
_INDIVIDUALS = "this hub uses the property between classes, and not both of these are classes"
_MOST_LISTED = 3


class Assertions:
    """The `counted` triples are those of the properties that a vocabulary names.

    There are two exceptions. A query that constructs a property has chosen among its triples. And where a hub has
    restrictions on a property, its triples between individuals are data, such as a patient's.
    """

    def __init__(
        self,
        store: Store,
        meanings: Mapping[Resource, set[Meaning]],
        *,
        labels: Mapping[Resource, list[str]],
        is_class: Callable[[End], bool],
        queried: Sequence[Triple] | None,
    ) -> None:
        self._labels = labels
        self.properties = plain_properties(meanings) - {one.property for one in queried or ()}
        self._is_brief = bool(self.properties) or queried is not None
        restricted = {iri for _, iri in store.links(f"{OWL}onProperty")} if self.properties else set()
        self.counted: list[Triple] = []
        self._left_out: list[tuple[Triple, str]] = []
        for one in described_triples(store, self.properties, labels):
            if not one.claim():
                self._left_out.append((one, _NO_CONCEPTS))
            elif one.property in restricted and not (is_class(one.subject) and is_class(one.object)):
                self._left_out.append((one, _INDIVIDUALS))
            else:
                self.counted.append(one)
        others = [iri for iri in store.predicates if iri in meanings and iri not in self.properties]
        linked = {frozenset((one.subject, one.object)) for one in queried or ()}
        self._left_out += [
            (one, _PLAIN if queried is None else _NOT_QUERIED)
            for one in asserted_triples(store, others)
            if frozenset((one.subject, one.object)) not in linked
        ]

    def problems(self, claims: Collection[Claim]) -> Iterator[Problem]:
        """For the triples that say more than the `claims`. A graph may have millions, so those are summed up."""
        kinds = grouped(
            ((one.property, why), one[:3]) for one, why in self._left_out if one.claim() not in claims
        )
        for (iri, why), triples in kinds.items():
            worded = sorted(
                (self._worded(*one), one[0] if isinstance(one[0], str) else "") for one in set(triples)
            )
            if self._is_brief and len(worded) > _MOST_LISTED:
                text, subject = worded[0]
                others = f"The same goes for {len(worded) - 1:,} more triples of {self._name(iri)}."
                yield Problem(subject, f"'{text}' gives no statement: {why}. {others}")
            else:
                yield from (
                    Problem(subject, f"'{text}' gives no statement: {why}.") for text, subject in worded
                )

    def _worded(self, subject: End, iri: str, value: End) -> str:
        return (
            f"{self._name(subject) if subject else 'An unnamed class'} {self._name(iri)} {self._name(value)}"
        )

    def _name(self, end: End) -> str:
        return best_label(end, self._labels) if isinstance(end, str) else text_of(end)
