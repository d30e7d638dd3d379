"""Dependencies as plain triples, with what any reification says of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ontobn.extraction.annotations import Notes, read_notes
from ontobn.extraction.patterns import REIFICATIONS
from ontobn.extraction.statements import Claim, annotations_of
from ontobn.ontology.concepts import NOT_CONCEPTS, is_true
from ontobn.ontology.expressions import grouped
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import ONTOBN, local_name


class Text(NamedTuple):
    """A literal, as opposed to an IRI."""

    value: str


End = str | Text | None
"""An IRI, a literal, or else a blank node or nothing."""


class Triple(NamedTuple):
    """It stands for `subject SubClassOf: property some object`, and so is inherited unless it says otherwise."""

    subject: End
    property: str
    object: End
    notes: Notes = Notes()
    heritable: bool = True

    def claim(self) -> Claim | None:
        """There is one if both ends can be concepts."""
        subject, value = self.subject, self.object
        if isinstance(subject, str) and isinstance(value, str) and NOT_CONCEPTS.isdisjoint((subject, value)):
            return subject, self.property, value, self.heritable
        return None


def reified_properties(store: Store) -> list[tuple[Resource, str]]:
    """Each reification, with the property of its triple."""
    return [
        (note, iri) for _, key, _ in REIFICATIONS for note, iri in store.links(key) if isinstance(iri, str)
    ]


def asserted_triples(store: Store, properties: Iterable[str]) -> list[Triple]:
    return [Triple(_end(subject), iri, value) for iri in properties for subject, value in _values(store, iri)]


def described_triples(
    store: Store, properties: Collection[str], labels: Mapping[Resource, list[str]]
) -> list[Triple]:
    """A triple comes once for each reification of it, or else once. Many graphs reify a triple in its place."""
    reified = list(_reified(store, properties, labels)) if properties else []
    covered = {one[:3] for one in reified}
    origins = {iri: store.origins_of_links(iri) for iri in properties}
    return reified + [
        one._replace(notes=Notes(origins=origins[one.property].get((one.subject, one.object), ())))
        for one in asserted_triples(store, properties)
        if one[:3] not in covered
    ]


def _reified(
    store: Store, properties: Collection[str], labels: Mapping[Resource, list[str]]
) -> Iterator[Triple]:
    wanted = grouped((note, iri) for note, iri in reified_properties(store) if iri in properties)

    def said(keys: Iterable[str]) -> dict[Resource, list[Any]]:
        return grouped((note, end) for key in keys for note, end in _values(store, key) if note in wanted)

    subjects, objects = (said(form[place] for form in REIFICATIONS) for place in (0, 2))
    flags = said([f"{ONTOBN}heritable"])
    # The Biolink model says with `negated` that a triple does not hold.
    denials = [iri for iri in store.predicates if local_name(iri) == "negated"]
    denied = said(denials)
    annotations = grouped(annotations_of(store, wanted, labels))
    named = {
        link[0]: found for _, key, _ in REIFICATIONS for link, found in store.origins_of_links(key).items()
    }
    for note, iris in wanted.items():
        notes = read_notes(one for one in annotations.get(note, ()) if one[0] not in denials)
        notes = notes._replace(origins=notes.origins or named.get(note) or store.origins_of(note))
        if any(is_true(text_of(flag)) for flag in denied.get(note, ())):
            notes = notes._replace(fault="it is negated")
        heritable = all(is_true(text_of(flag)) for flag in flags.get(note, ()))
        for triple in product(subjects.get(note, [None]), iris, objects.get(note, [None])):
            yield Triple(*triple, notes, heritable)


def text_of(end: End) -> str:
    return end.value if isinstance(end, Text) else end or "(unnamed)"


def _values(store: Store, predicate: str) -> Iterator[tuple[Resource, End]]:
    yield from ((subject, _end(value)) for subject, value in store.links(predicate))
    yield from ((subject, Text(text)) for subject, text, _ in store.literals(predicate))


def _end(resource: Resource) -> End:
    return resource if isinstance(resource, str) else None
