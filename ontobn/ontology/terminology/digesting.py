"""What the index keeps of some of a terminology's triples."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontobn.ontology import concepts
from ontobn.ontology.concepts import DECLARED, DEPRECATED, MARKS_OF_TYPES, OBSOLETE, Description
from ontobn.ontology.expressions import LINKS
from ontobn.ontology.lookalikes import halves
from ontobn.ontology.names import lookup_keys
from ontobn.ontology.records import Scale
from ontobn.ontology.syntax.parts import Part
from ontobn.ontology.syntax.reading import parse_text
from ontobn.ontology.syntax.triples import in_turtle
from ontobn.ontology.terminology.obo_terms import Form, OboTerms
from ontobn.ontology.terms import OBO_IN_OWL, ONTOBN, OWL, RDF, RDFS
from ontobn.ontology.vocabulary import built_in, meanings_of
from ontobn.runtime import collector_paused

_ROLES = {
    **dict.fromkeys(LINKS, "link"),
    f"{RDF}type": "type",
    f"{RDFS}subClassOf": "parent",
    f"{OWL}deprecated": "deprecated",
    f"{OWL}onProperty": "onProperty",
    f"{OBO_IN_OWL}id": "id",
    **{
        OWL + name: "mention"
        for name in ("someValuesFrom", "allValuesFrom", "onClass", "hasValue", "disjointWith")
    },
    **dict.fromkeys([f"{OWL}complementOf", f"{RDFS}domain", f"{RDFS}range", f"{RDFS}seeAlso"], "mention"),
    **dict.fromkeys([f"{RDFS}subPropertyOf", f"{ONTOBN}strongestLevel"], "outline"),
    **{OWL + name: "outline" for name in ("equivalentProperty", "inverseOf", "imports", "versionIRI")},
}
_OF_ANY_NODE = {"link", "onProperty", "outline", "mention"}
_SPECIAL = {"label", "type", "parent", "deprecated", "id"}
_OUTLINED_TYPES = {OWL + name for name in ("Ontology", "ObjectProperty", "AnnotationProperty")}
_BUILT_IN = built_in(Scale())
encoded = json.JSONEncoder(separators=(",", ":"), check_circular=False, ensure_ascii=False).encode


class HasStatementsError(Exception):
    """The document uses a dependency property, so it is no terminology."""


@dataclass
class Digest:
    """`tables` has the descriptions, lookup keys, halves of labels and parents of some `rows`, each as one JSON text.

    The `outline` has what bears on other documents, as Turtle, about the `outlined`.
    `links` are of class expressions, in which a
    blank node starts with `_:`. `unplaced` are the parents that are not among these `classes`. `restricted` are the
    properties of restrictions, with "" for an unnamed one, and `mentioned` the IRIs that axioms name.

    OBO declares each class that an axiom names. These are `referenced`, so that the index need not have a row for
    each use. `forms` are those of the OBO lines whose properties this digest is the first to tell.
    """

    rows: int = 0
    tables: tuple[str, ...] = ()
    classes: set[str] = field(default_factory=set)
    unplaced: set[str] = field(default_factory=set)
    undeclared: set[str] = field(default_factory=set)
    referenced: set[str] = field(default_factory=set)
    forms: set[Form] = field(default_factory=set)
    deprecated: set[str] = field(default_factory=set)
    predicates: set[str] = field(default_factory=set)
    restricted: set[str] = field(default_factory=set)
    mentioned: set[str] = field(default_factory=set)
    outlined: set[str] = field(default_factory=set)
    outline: set[str] = field(default_factory=set)
    links: list[tuple[int, str, str]] = field(default_factory=list)

    def take(self, described: Mapping[str, Description]) -> "Digest":
        rows = list(described.items())
        parents = [said.get("parent", ()) for _, said in rows]
        self.rows = len(rows)
        keys = [lookup_keys(*row) for row in rows]
        spellings = [[half for label in concepts.labels_in(*row) for half in halves(label)] for row in rows]
        self.tables = tuple(map(encoded, (rows, keys, spellings, parents)))
        self.classes = {iri for iri, said in rows if "is" in said or "parent" in said}
        self.unplaced = set().union(*parents) - self.classes
        self.undeclared = {iri for iri in self.classes if DECLARED not in described[iri].get("is", ())}
        self.deprecated = {iri for iri, said in rows if DEPRECATED in said.get("is", ())}
        return self


@collector_paused()
def digest_of_part(part: Part, name: str, known: Collection[Form] = ()) -> Digest:
    """`known` are the `forms` of earlier digests."""
    if part.stanzas is None:
        return digest_of(parse_text(part.text, name), part.scope)
    terms = OboTerms(part.text, part.stanzas, name, known=known, is_kept=_role_of)
    quads = parse_text("\n".join([part.text, *terms.rest]), name) if terms.rest or not known else ()
    digest = digest_of(quads, part.scope, terms.described)
    digest.referenced, digest.forms = terms.referenced - terms.described.keys(), terms.forms
    return digest


def digest_of(
    quads: Iterable[Quad], scope: int = 0, described: dict[str, Description] | None = None
) -> Digest:
    """The triples add to what is `described` already."""
    digest, roles, described = Digest(), _Roles(), described or {}
    last, said = None, Description()
    for quad in quads:
        target: Any = quad.object
        if type(target) is Triple:  # The store that takes the outline refuses it, as in any document.
            digest.outline.add(f"{quad.triple} .\n")
            continue
        if (key := roles[quad.predicate]) is None:
            continue
        if key in _OF_ANY_NODE:
            _note(digest, key, quad, scope)
            continue
        if type(subject := quad.subject) is not NamedNode:
            continue
        if type(target) is not Literal and type(target) is not NamedNode:
            if key == "parent":
                _note(digest, "link", quad, scope)
            continue
        if subject != last:
            last, said = subject, described.setdefault(subject.value, {})
        text = target.value.strip()
        if key in _SPECIAL:
            if type(target) is (Literal if key in ("type", "parent") else NamedNode):
                continue
            if key == "label":
                text = text and concepts.ranked(text, quad.predicate.value, getattr(target, "language", None))
            elif key == "type":
                if text in _OUTLINED_TYPES:
                    _note(digest, "outline", quad, scope)
                key, text = "is", MARKS_OF_TYPES.get(text, "")
            elif key == "deprecated":
                key, text = "is", DEPRECATED if concepts.is_true(text) else ""
            elif key == "id":  # Only a property's short name matters, which is no CURIE.
                if ":" not in text:
                    _note(digest, "outline", quad, scope)
                continue
            elif text == OBSOLETE:
                said.setdefault("is", []).append(DEPRECATED)
        if text:
            said.setdefault(key, []).append(text)
    digest.predicates = {predicate.value for predicate in roles}
    return digest.take({iri: said for iri, said in described.items() if said})


class _Roles(dict[NamedNode, str | None]):
    """What each predicate is to us: a role, a key of descriptions, or nothing."""

    def __missing__(self, predicate: NamedNode) -> str | None:
        _refuse_dependency(predicate.value)
        role = self[predicate] = _role_of(predicate.value)
        return role


def _role_of(predicate: str) -> str | None:
    return _ROLES.get(predicate) or concepts.key_of(predicate)


def _note(digest: Digest, role: str, quad: Quad, scope: int) -> None:
    def plain(term: Any) -> str:
        return f"_:part{scope}x{term.value}" if type(term) is BlankNode else f"<{term.value}>"

    def written(term: Any) -> str:
        return (
            in_turtle(term.value)
            if type(term) is NamedNode
            else plain(term)
            if type(term) is BlankNode
            else str(term)
        )

    target = quad.object
    if role == "outline":
        digest.outlined.add(quad.subject.value)  # type: ignore[union-attr]
        digest.outline.add(f"{written(quad.subject)} {quad.predicate} {written(target)} .\n")
    elif role == "onProperty":
        iri = target.value if type(target) is NamedNode else ""
        if not (iri and iri in digest.restricted):
            _refuse_dependency(iri)
            digest.restricted.add(iri)
            digest.outline.add(f"[] {quad.predicate} {written(target)} .\n")
    elif type(target) is NamedNode or type(target) is BlankNode:
        if type(target) is NamedNode:
            digest.mentioned.add(target.value)
        if role == "link":
            digest.links.append((LINKS.index(quad.predicate.value), plain(quad.subject), plain(target)))


def _refuse_dependency(iri: str) -> None:
    """This only spares work. Whether a property is a dependency in some hub is told when that hub is loaded."""
    if meanings_of(iri, _BUILT_IN, labels={}, broader={}):
        raise HasStatementsError
