"""A document's own triples, as text that can be edited, compared and written again.

Terms are spelt as in N-Triples: `<iri>`, `_:label` or `"text"`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

import pyoxigraph

from ontobn.graphs import reachable
from ontobn.ontology.terms import OWL, RDF, RDFS

Pair = tuple[str, str]
"""A predicate and an object."""
Triple = tuple[str, str, str]
_UNFIT = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def node(iri: str) -> str:
    return f"<{iri}>"


def in_turtle(iri: str) -> str:
    r"""Real files hold IRIs that are not quite valid.

    >>> print(in_turtle("x:a>b"))
    <x:a\u003Eb>
    """
    return "<" + _UNFIT.sub(lambda found: f"\\u{ord(found[0]):04X}", iri) + ">"


def text(value: str, datatype: str | None = None) -> str:
    """
    >>> print(text('say "hi"'))
    "say \\"hi\\""
    """
    if not datatype and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    return str(pyoxigraph.Literal(value, datatype=pyoxigraph.NamedNode(datatype) if datatype else None))


def value_of(term: str) -> str:
    """The IRI or the text of a term."""
    if term.startswith("<") or "\\" not in term:
        return term[1:-1] if term.startswith("<") else term[1 : term.rindex('"')]
    (quad,) = pyoxigraph.parse(f"_:s <a:p> {term} .", pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    return str(quad.object.value)


def is_blank(term: str) -> bool:
    return term[0] == "_"


TYPE, FIRST, REST, NIL = (node(RDF + name) for name in ("type", "first", "rest", "nil"))
LABEL, SUBCLASS_OF, SUBPROPERTY_OF = (node(RDFS + name) for name in ("label", "subClassOf", "subPropertyOf"))
CLASS, ONTOLOGY, AXIOM, RESTRICTION = (
    node(OWL + name) for name in ("Class", "Ontology", "Axiom", "Restriction")
)
OBJECT_PROPERTY, ANNOTATION_PROPERTY = node(f"{OWL}ObjectProperty"), node(f"{OWL}AnnotationProperty")
EQUIVALENT, IMPORTS, UNION_OF = (node(OWL + name) for name in ("equivalentClass", "imports", "unionOf"))
ON_PROPERTY, SOME = node(f"{OWL}onProperty"), node(f"{OWL}someValuesFrom")
SOURCE, RELATION, TARGET = (node(f"{OWL}annotated{name}") for name in ("Source", "Property", "Target"))


def restriction_pairs(property_: str, filler: str) -> tuple[Pair, ...]:
    return (TYPE, RESTRICTION), (ON_PROPERTY, property_), (SOME, filler)


def annotation_pairs(subject: str, predicate: str, target: str) -> tuple[Pair, ...]:
    """What makes a blank node stand for a triple."""
    return (TYPE, AXIOM), (SOURCE, subject), (RELATION, predicate), (TARGET, target)


class Triples:
    """A set of triples, by subject."""

    def __init__(self) -> None:
        self.by_subject: dict[str, dict[Pair, None]] = defaultdict(dict)
        self._numbers = count()

    @classmethod
    def of(cls, quads: Iterable[pyoxigraph.Quad]) -> "Triples":
        triples = cls()
        triples.merge(quads)
        return triples

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        return ((subject, *pair) for subject, pairs in self.by_subject.items() for pair in pairs)

    def merge(self, quads: Iterable[pyoxigraph.Quad]) -> None:
        """Add another document, keeping its blank nodes apart."""
        mark = f"_:d{next(self._numbers)}x"
        by_subject = self.by_subject
        for subject, predicate, target, _ in quads:
            left, right = str(subject), str(target)
            if right[0] == "_":
                right = mark + right[2:]
            by_subject[mark + left[2:] if left[0] == "_" else left][str(predicate), right] = None

    def copy(self) -> "Triples":
        twin = Triples()
        twin.by_subject.update((subject, pairs.copy()) for subject, pairs in self.by_subject.items())
        twin._numbers = self._numbers
        return twin

    def changed_since(self, earlier: "Triples") -> list[str]:
        """The named subjects that have gained or lost a triple."""
        now, then = self.by_subject, earlier.by_subject
        return [one for one in {*now, *then} if one[0] == "<" and now.get(one, {}) != then.get(one, {})]

    def iris(self) -> set[str]:
        """Those of the subjects and objects."""
        terms = {target for pairs in self.by_subject.values() for _, target in pairs}.union(self.by_subject)
        return {term[1:-1] for term in terms if term[0] == "<"}

    def quads(self) -> Iterator[pyoxigraph.Quad]:
        return quads_of(self)

    def pairs(self, subject: str) -> Iterable[Pair]:
        return self.by_subject.get(subject, ())

    def objects(self, subject: str, predicate: str) -> list[str]:
        return [target for key, target in self.pairs(subject) if key == predicate]

    def having(self, predicate: str, target: str) -> list[str]:
        pair = predicate, target
        return [subject for subject, pairs in self.by_subject.items() if pair in pairs]

    def add(self, subject: str, *pairs: Pair) -> str:
        self.by_subject[subject].update(dict.fromkeys(pairs))
        return subject

    def blank(self, *pairs: Pair) -> str:
        return self.add(f"_:n{next(self._numbers)}", *pairs)

    def listing(self, members: Sequence[str]) -> str:
        """A new RDF list."""
        cell = NIL
        for member in reversed(members):
            cell = self.blank((FIRST, member), (REST, cell))
        return cell

    def members(self, head: str) -> list[str]:
        """The items of an RDF list."""
        cells = reachable([head], lambda cell: self.objects(cell, REST))
        return [member for cell in cells for member in self.objects(cell, FIRST)]

    def restriction(self, property_: str, fillers: Sequence[str]) -> str:
        """`property some filler`, or some of the union of several."""
        filler = fillers[0]
        if len(fillers) > 1:
            filler = self.blank((TYPE, CLASS), (UNION_OF, self.listing(fillers)))
        return self.blank(*restriction_pairs(property_, filler))

    def annotate(self, subject: str, predicate: str, target: str, notes: Iterable[Pair]) -> None:
        """Put annotations on an axiom, and declare their properties as OWL asks."""
        pairs = list(notes)
        self.blank(*annotation_pairs(subject, predicate, target), *pairs)
        for key, _ in pairs:
            self.declare(key, ANNOTATION_PROPERTY)

    def declare(self, subject: str, kind: str) -> None:
        if not subject.startswith(f"<{RDFS}") and (TYPE, kind) not in self.by_subject[subject]:
            self.add(subject, (TYPE, kind))

    def annotated(self) -> Iterator[tuple[str, str, str, str]]:
        """Each `owl:Axiom` node, with the subject, predicate and object that it annotates."""
        for subject, pairs in list(self.by_subject.items()):
            if (TYPE, AXIOM) in pairs and (parts := dict(iter(pairs))).keys() >= {SOURCE, RELATION, TARGET}:
                yield subject, parts[SOURCE], parts[RELATION], parts[TARGET]

    def beneath(self, *terms: str) -> list[str]:
        """The blank nodes among some terms, and all those inside them."""
        return reachable(
            filter(is_blank, terms), lambda blank: [o for _, o in self.pairs(blank) if o[0] == "_"]
        )

    def inside(self, term: str) -> Iterator[Pair]:
        """Every pair within an expression."""
        return (pair for blank in self.beneath(term) for pair in self.pairs(blank))

    def remove(self, unwanted: Callable[[str, str, str], object]) -> None:
        """Remove the triples that fit a test, with their annotations and the blank nodes that only they held."""
        gone = [triple for triple in self if not is_blank(triple[0]) and unwanted(*triple)]
        self.drop([axiom for axiom, *triple in self.annotated() if unwanted(*triple)], gone)

    def drop(self, subjects: Iterable[str], triples: Iterable[tuple[str, str, str]] = ()) -> None:
        """Remove all about some subjects, some further triples, and the blank nodes that only these held."""
        loose = [target for subject in subjects for _, target in self.by_subject.pop(subject, ())]
        for subject, predicate, target in triples:
            self.by_subject[subject].pop((predicate, target), None)
            loose.append(target)
        if candidates := set(self.beneath(*loose)):
            held = (o for s, pairs in self.by_subject.items() if s not in candidates for _, o in pairs)
            for blank in candidates.difference(self.beneath(*candidates.intersection(held))):
                self.by_subject.pop(blank, None)


def quads_of(triples: Iterable[tuple[str, str, str]]) -> Iterator[pyoxigraph.Quad]:
    lines = "".join([f"{subject} {predicate} {target} .\n" for subject, predicate, target in triples])
    return pyoxigraph.parse(lines, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
