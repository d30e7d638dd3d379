"""What an edit needs to know of an import, taken from its columns so that it is not parsed again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.ontology.syntax.columns import Columns
from ontobn.ontology.syntax.triples import ON_PROPERTY, Triples, node, text
from ontobn.ontology.terms import OWL, RDF, RDFS, XSD

_BETWEEN_PROPERTIES = (f"{RDFS}subPropertyOf", f"{OWL}equivalentProperty", f"{OWL}inverseOf")


class ImportedTriples:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns

    @cached_property
    def schema(self) -> Triples:
        """All that is said of what may be a property or the ontology, and one restriction on each that has any."""
        terms, links, _ = self._columns
        classes = set(self._columns.subjects(f"{RDF}type", f"{OWL}Class"))
        others = self._numbers(term for term in terms if isinstance(term, str) and term not in classes)
        restricted = set(links.get(f"{OWL}onProperty", ())[1::2])
        triples = self._about(others.union(restricted, *(links.get(key, ()) for key in _BETWEEN_PROPERTIES)))
        for number in restricted:
            triples.blank((ON_PROPERTY, self._term(number)))
        return triples

    def axioms_of(self, iris: Collection[str]) -> Triples:
        """All that is said of some classes, with the expressions and annotated axioms that touch them."""
        if not (numbers := self._numbers(iris)):
            return Triples()
        blanks = grouped(self._links_to_blanks())
        return self._about(set(reachable(numbers, lambda number: blanks.get(number, ()))))

    def describes(self, iri: str) -> bool:
        _, links, literals = self._columns
        subjects = [*(pairs[::2] for pairs in links.values()), *(own for own, _ in literals.values())]
        return any(number in column for number in self._numbers([iri]) for column in subjects)

    def uses(self, iri: str) -> bool:
        terms, links, literals = self._columns
        return iri in terms or iri in links or any(kind.predicate == iri for kind in literals)

    def _numbers(self, iris: Iterable[str]) -> set[int]:
        wanted = set(iris)
        return {number for number, term in enumerate(self._columns.terms) if term in wanted}

    def _links_to_blanks(self) -> Iterator[tuple[int, int]]:
        """Each blank node after every term that it shares a triple with."""
        is_blank = [isinstance(term, bytes) for term in self._columns.terms]
        for pairs in self._columns.links.values():
            for subject, target in _paired(pairs):
                if is_blank[target]:
                    yield subject, target
                if is_blank[subject]:
                    yield target, subject

    def _about(self, subjects: set[int]) -> Triples:
        triples = Triples()
        for predicate, pairs in self._columns.links.items():
            for subject, target in _paired(pairs):
                if subject in subjects:
                    triples.add(self._term(subject), (node(predicate), self._term(target)))
        for (predicate, language, datatype), (own, texts) in self._columns.literals.items():
            kind = f"@{language}" if language else "" if datatype == f"{XSD}string" else f"^^{node(datatype)}"
            for subject, value in zip(own, texts, strict=True):
                if subject in subjects:
                    triples.add(self._term(subject), (node(predicate), text(value) + kind))
        return triples

    def _term(self, number: int) -> str:
        term = self._columns.terms[number]
        return node(term) if isinstance(term, str) else f"_:i{number}"


def _paired(pairs: Sequence[int]) -> Iterator[tuple[int, int]]:
    return zip(pairs[::2], pairs[1::2], strict=True)
