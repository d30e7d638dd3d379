"""The part of a document that an edit needs. The rest is neither parsed nor written again."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pyoxigraph import Quad

from ontobn.ontology.syntax.blocks import Blocks
from ontobn.ontology.syntax.reading import parse
from ontobn.ontology.syntax.triples import (
    ANNOTATION_PROPERTY,
    IMPORTS,
    OBJECT_PROPERTY,
    ON_PROPERTY,
    ONTOLOGY,
    SUBPROPERTY_OF,
    Triples,
    node,
)
from ontobn.ontology.syntax.writing import check_reads_back, serialized
from ontobn.ontology.terms import ONTOBN, OWL

_HEADER = (ONTOLOGY, IMPORTS, node(f"{OWL}versionIRI"))
_BETWEEN_PROPERTIES = (SUBPROPERTY_OF, node(f"{OWL}equivalentProperty"), node(f"{OWL}inverseOf"))
_SCHEMA = (
    *(ONTOLOGY, OBJECT_PROPERTY, ANNOTATION_PROPERTY, node(f"{ONTOBN}strongestLevel")),
    *_BETWEEN_PROPERTIES,
)


class Excerpt:
    """Some blocks of a document: their `original` triples, and the `triples` that an edit changes.

    It always has the header, all that is said of properties, and one restriction on each property that has any.
    Of each term `in_focus` it has every use. It shares no blank node with the rest.
    """

    def __init__(self, blocks: Blocks, name: Path) -> None:
        self.blocks = blocks
        self.original, self.triples = Triples(), Triples()
        self.in_focus: set[str] = set()
        self._name = name
        self._taken: set[int] = set()
        # Axioms about no named subject follow the last block, and an edit may leave that one empty.
        last = range(len(blocks.subjects))[-2:]
        self._take({*blocks.leading, *last}.union(*map(blocks.mentioning, _SCHEMA)))
        self._take(blocks.examples_of(ON_PROPERTY))
        self._describe(self._properties())

    def __len__(self) -> int:
        """The number of its blocks, which only grows."""
        return len(self._taken)

    def focus(self, terms: Iterable[str]) -> None:
        """Take in every use of some terms, and the blocks of all that their own axioms name."""
        fresh = set(terms) - self.in_focus
        self._take(self.blocks.mentioning(*fresh))
        self.in_focus |= fresh
        named = []
        for term in self.in_focus:
            for _, target in self.triples.pairs(term):
                named += [target, *(inner for _, inner in self.triples.inside(target))]
        self._describe([*named, *self._properties()])

    def focus_on_changes(self) -> None:
        self.focus(self.triples.changed_since(self.original))

    def header(self) -> bytes:
        """A document with all that names the ontology and its imports."""
        return self.blocks.document(set().union({0}, *map(self.blocks.mentioning, _HEADER)))

    def rest(self) -> list[Quad]:
        """All other triples of the document."""
        others = set(range(len(self.blocks.subjects))) - self._taken
        return parse(self.blocks.document(others), self._name) if others else []

    def whole_document(self, name: Path) -> bytes:
        """The document with the changed triples, if these read back the same."""
        blocks = self.blocks
        self.focus_on_changes()
        while True:
            own = serialized(self.triples, blocks.syntax, name, prefixes=blocks.prefixes)
            if not self._take(blocks.clashing(self._taken, own)):
                check_reads_back(own, self.triples, blocks.syntax, name)
                return blocks.replaced(self._taken, own)

    def _properties(self) -> Iterator[str]:
        for _, predicate, target in self.triples:
            yield predicate
            if predicate == ON_PROPERTY or predicate in _BETWEEN_PROPERTIES:
                yield target

    def _describe(self, terms: Iterable[str]) -> None:
        self._take({number for term in set(terms) for number in self.blocks.about(term)})

    def _take(self, numbers: set[int]) -> bool:
        """Tell if any of them was new."""
        if numbers <= self._taken:
            return False
        fresh = self.blocks.joined_to(numbers - self._taken) - self._taken
        self._taken |= fresh
        read = Triples.of(parse(self.blocks.document(fresh), self._name))
        for subject, pairs in read.by_subject.items():
            self.original.add(subject, *pairs)
            self.triples.add(subject, *pairs)
        return True
