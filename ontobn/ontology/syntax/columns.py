"""A document's triples as columns of numbers, which take a tenth of the memory and pass quickly between processes."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ontobn.errors import OntobnError
from ontobn.ontology.syntax.detect import detect_syntax
from ontobn.ontology.syntax.parts import IndivisibleError, Part, Texts, parts_of
from ontobn.ontology.syntax.reading import parse_text
from ontobn.ontology.syntax.workers import read_parts
from ontobn.runtime import collector_paused, progress


class LiteralKind(NamedTuple):
    predicate: str
    language: str | None
    datatype: str


class Columns(NamedTuple):
    """The numbers are places in `terms`, which has IRIs as text and the labels of blank nodes as bytes.

    `links` has a subject and an object in turn, by predicate. `literals` has the subjects and their texts.
    """

    terms: list[str | bytes]
    links: dict[str, "array[int]"]
    literals: dict[LiteralKind, tuple["array[int]", list[str]]]

    def objects(self, predicate: str) -> list[str]:
        texts = (column for kind, (_, column) in self.literals.items() if kind.predicate == predicate)
        return [
            *self._texts(self.links.get(predicate, ())[1::2]),
            *(one for column in texts for one in column),
        ]

    def subjects(self, predicate: str, target: str) -> list[str]:
        pairs, terms = self.links.get(predicate, ()), self.terms
        return self._texts([s for s, o in zip(pairs[::2], pairs[1::2], strict=True) if terms[o] == target])

    def _texts(self, numbers: Sequence[int]) -> list[str]:
        return [one if isinstance(one, str) else one.decode() for one in map(self.terms.__getitem__, numbers)]


def columns_of(quads: Iterable[Quad]) -> Columns:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    links: dict[Any, list[int]] = defaultdict(list)
    literals: dict[Any, list[Any]] = defaultdict(list)
    for quad in quads:
        if type(target := quad.object) is Literal:
            literals[quad.predicate, target.language, target.datatype] += numbers[quad.subject], target.value
        else:
            links[quad.predicate] += numbers[quad.subject], numbers[target]
    return Columns(
        [term.value if type(term) is NamedNode else _label(term) for term in numbers],
        {predicate.value: array("i", pairs) for predicate, pairs in links.items()},
        {
            LiteralKind(predicate.value, language, datatype.value): (array("i", pairs[::2]), pairs[1::2])
            for (predicate, language, datatype), pairs in literals.items()
        },
    )


def _label(term: object) -> bytes:
    if type(term) is not BlankNode:
        raise OntobnError(f"The RDF 1.2 triple term {term} is not OWL. Use owl:Axiom instead.")
    return term.value.encode()


def columns_in_parts(texts: Texts, name: str) -> Columns:
    """Only RDF is cut. In OWL's own syntaxes, the triples of an axiom may depend on the rest of the document."""
    if detect_syntax(next(texts(), "").encode(), name) not in ("rdfxml", "turtle", "ntriples"):
        raise IndivisibleError
    with closing(read_parts(_columns_of_part, parts_of(texts, name), name)) as parts:
        return _joined(parts, name)


@collector_paused()
def _columns_of_part(part: Part, name: str) -> Columns:
    return columns_of(parse_text(part.text, name))


def _joined(parts: Iterator[Columns], name: str) -> Columns:
    numbers: dict[str | bytes, int] = defaultdict(count().__next__)
    whole, shared = Columns([], {}, {}), dict[str, str]()
    for part in parts:
        renumbered = list(map(numbers.__getitem__, part.terms)).__getitem__
        for predicate, pairs in part.links.items():
            whole.links.setdefault(predicate, array("i")).fromlist(list(map(renumbered, pairs)))
        for kind, (subjects, texts) in part.literals.items():
            all_subjects, all_texts = whole.literals.setdefault(kind, (array("i"), []))
            all_subjects.fromlist(list(map(renumbered, subjects)))
            all_texts += map(shared.setdefault, texts, texts)
        progress.info("Reading %s: %s terms", name, f"{len(numbers):,}")
    return whole._replace(terms=list(numbers))
