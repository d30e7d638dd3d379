"""OBO Graphs JSON as triples, by the reverse of the format's own mapping from OWL (its README-owlmapping.md).

A key that the format does not have is refused, since it may hold edges. In a `meta`, it becomes an annotation.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from pyoxigraph import Quad

from ontobn.errors import FileError
from ontobn.ontology.syntax import triples
from ontobn.ontology.syntax.detect import BASE
from ontobn.ontology.syntax.triples import (
    ANNOTATION_PROPERTY,
    CLASS,
    EQUIVALENT,
    IMPORTS,
    LABEL,
    OBJECT_PROPERTY,
    ON_PROPERTY,
    ONTOLOGY,
    RESTRICTION,
    SOME,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
    TYPE,
    Pair,
    Triple,
    in_turtle,
    node,
    quads_of,
)
from ontobn.ontology.terms import OBO, OBO_IN_OWL, OWL, PREFIXES, RDFS, XSD

Json = Mapping[str, Any]

AXIOMS = (
    *("edges", "allValuesFromEdges", "equivalentNodesSets"),
    *("logicalDefinitionAxioms", "domainRangeAxioms", "propertyChainAxioms"),
)
"""The lists of a graph beside its nodes. What they mean depends on which nodes are no classes."""

_INDIVIDUAL = node(f"{OWL}NamedIndividual")
_TYPES = {"CLASS": CLASS, "INDIVIDUAL": _INDIVIDUAL, "PROPERTY": OBJECT_PROPERTY}
_PROPERTY_TYPES = {
    "OBJECT": OBJECT_PROPERTY,
    "ANNOTATION": ANNOTATION_PROPERTY,
    "DATA": node(f"{OWL}DatatypeProperty"),
}
_INVERSE_OF, _VERSION, _XREF = (
    node(f"{OWL}inverseOf"),
    node(f"{OWL}versionIRI"),
    node(f"{OBO_IN_OWL}hasDbXref"),
)
_RELATIONS = {
    **dict.fromkeys(["is_a", "subClassOf"], SUBCLASS_OF),
    **{"subPropertyOf": SUBPROPERTY_OF, "inverseOf": _INVERSE_OF, "type": TYPE},
}
_IN_OWL = tuple(f"<{PREFIXES[prefix]}" for prefix in ("rdf", "rdfs", "owl"))
_SUBSET, _SYNONYM_TYPE = node(f"{OBO_IN_OWL}inSubset"), node(f"{OBO_IN_OWL}hasSynonymType")
_META = {
    "definition": node(f"{OBO}IAO_0000115"),
    "comments": node(f"{RDFS}comment"),
    "synonyms": node(f"{OBO_IN_OWL}hasRelatedSynonym"),
    "xrefs": _XREF,
    "subsets": _SUBSET,
    "synonymType": _SYNONYM_TYPE,
    "version": _VERSION,
    "deprecated": node(f"{OWL}deprecated"),
    "lbl": LABEL,
}
_REPLACED_BY = node(f"{OBO}IAO_0100001")
_LINKS = {*_RELATIONS.values(), EQUIVALENT, IMPORTS, _VERSION, _SUBSET, _SYNONYM_TYPE, _REPLACED_BY}
"""The format does not tell an IRI from a text. The values of these are IRIs."""
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:/|urn:|mailto:")


class _MalformedError(Exception):
    """Its text says what is wrong."""


def quads_of_graphs(text: str, name: str | Path) -> list[Quad]:
    """All the graphs of a document together.

    >>> edge = '{"graphs": [{"edges": [{"sub": "GO:2", "pred": "is_a", "obj": "GO:1"}]}]}'
    >>> quads_of_graphs(edge, "go.json")[-1].object.value
    'http://purl.obolibrary.org/obo/GO_1'
    """
    opening = "not readable as OBO Graphs JSON"
    try:
        return list(quads_of(_Reader(json.loads(text, object_pairs_hook=_object)).triples))
    except json.JSONDecodeError as error:
        reason = error.msg if text[error.pos :].strip() else "the file is cut short"
        raise FileError(name, f"{opening}: {reason}.", line=error.lineno) from error
    except (_MalformedError, ValueError, SyntaxError) as error:
        raise FileError(name, f"{opening}: {error}.") from error


def _object(pairs: Sequence[tuple[str, Any]]) -> Json:
    """Writers differ in whether they leave out what is empty."""
    if len(found := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise _MalformedError(f"one object has the key '{max(found, key=keys.count)}' twice")
    return {key: value for key, value in pairs if value or value == 0}


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) < 200 else f"{text[:200]}..."


def _checked(value: Any, *keys: str) -> Json:
    """An object with no other keys than these and `meta`."""
    if not isinstance(value, dict):
        raise _MalformedError(f"{_shown(value)} stands where an object must")
    if unknown := value.keys() - {*keys, "meta"}:
        raise _MalformedError(
            f"the key '{min(unknown)}' is none of {', '.join(keys)} and meta, in {_shown(value)}"
        )
    return value


def _listed(owner: Json, key: str) -> list[Any]:
    value = owner.get(key, [])
    return value if isinstance(value, list) else [value]


class _Reader:
    def __init__(self, document: Json) -> None:
        self.triples: list[Triple] = []
        self._numbers = count()
        self._kinds: dict[str, set[str]] = {}
        self._context: Json = {}
        _checked(document, "graphs", "@context", "$schema")
        keys = "id", "lbl", "nodes", *AXIOMS, "imports", "@context"
        graphs = [_checked(one, *keys) for one in _listed(document, "graphs")]
        ontologies = set()
        for graph in self._each(document, graphs):
            ontologies.add(self._header(graph, document))
            for one in _listed(graph, "nodes"):
                self._node(one)
        readers = self._edge, self._universal, self._equivalents, self._definition, self._ends, self._chain
        for graph in self._each(document, graphs):
            for key, read in zip(AXIOMS, readers, strict=True):
                for axiom in _listed(graph, key):
                    read(axiom)
        # A graph that is in the file need not be looked for.
        self.triples = [one for one in self.triples if one[1] != IMPORTS or one[2] not in ontologies]

    def _each(self, document: Json, graphs: Sequence[Json]) -> Iterator[Json]:
        """Each graph, while its context holds."""
        for graph in graphs:
            contexts = [*_listed(document, "@context"), *_listed(graph, "@context")]
            if not all(isinstance(one, dict) for one in contexts):
                raise _MalformedError(
                    "it names a remote @context, which is never fetched. Put the context in the file"
                )
            self._context = {
                key: iri.get("@id") if isinstance(iri, dict) else iri
                for one in (PREFIXES, *contexts)
                for key, iri in one.items()
            }
            yield graph

    def _header(self, graph: Json, document: Json) -> str:
        ontology = self._named(graph, "id") if "id" in graph else node(BASE)
        if "id" in graph:
            self.triples.append((ontology, TYPE, ONTOLOGY))
        self.triples += [(ontology, IMPORTS, self._iri(one)) for one in _listed(graph, "imports")]
        self._describe(ontology, graph)
        self._describe(ontology, document)
        return ontology

    def _node(self, given: Any) -> None:
        subject = self._named(_checked(given, "id", "lbl", "type", "propertyType"), "id")
        if "type" in given or "propertyType" in given:
            key, kinds = ("propertyType", _PROPERTY_TYPES) if "propertyType" in given else ("type", _TYPES)
            if not (kind := kinds.get(str(given[key]))):
                raise _MalformedError(f"the {key} must be one of {', '.join(kinds)}, in {_shown(given)}")
            self._kinds.setdefault(subject, set()).add(kind)
            self.triples.append((subject, TYPE, kind))
        self._describe(subject, given)

    def _edge(self, edge: Any) -> None:
        subject, relation, target = self._parts(edge)
        if relation == SUBCLASS_OF and self._is_property(subject):
            relation = SUBPROPERTY_OF
        elif not (relation.startswith(_IN_OWL) or self._is_property(subject) or self._is_individual(subject)):
            form = node(f"{OWL}hasValue") if self._is_individual(target) else SOME
            relation, target = SUBCLASS_OF, self._restriction(relation, form, target)
        self._state((subject, relation, target), edge)

    def _universal(self, edge: Any) -> None:
        subject, relation, target = self._parts(edge)
        self._state(
            (subject, SUBCLASS_OF, self._restriction(relation, node(f"{OWL}allValuesFrom"), target)), edge
        )

    def _parts(self, edge: Any) -> Triple:
        """The format's own examples have both `sub` and `subj`."""
        key = "subj" if isinstance(edge, dict) and "subj" in edge else "sub"
        subject = self._named(_checked(edge, key, "pred", "obj"), key)
        return (
            subject,
            _RELATIONS.get(str(edge.get("pred"))) or self._named(edge, "pred"),
            self._named(edge, "obj"),
        )

    def _equivalents(self, axiom: Any) -> None:
        _checked(axiom, "nodeIds", "representativeNodeId")
        members = dict.fromkeys(
            map(self._iri, _listed(axiom, "representativeNodeId") + _listed(axiom, "nodeIds"))
        )
        for one, other in pairwise(members):
            kind = "equivalentProperty" if self._is_property(one) else "equivalentClass"
            self._state((one, node(OWL + ("sameAs" if self._is_individual(one) else kind)), other), axiom)

    def _definition(self, axiom: Any) -> None:
        """A writer leaves a gap for what the format cannot hold. The rest is then necessary, but not sufficient."""
        subject = self._named(_checked(axiom, "definedClassId", "genusIds", "restrictions"), "definedClassId")
        members, is_whole = [self._iri(one) for one in _listed(axiom, "genusIds")], True
        for one in _listed(axiom, "restrictions"):
            if one:
                relation = self._named(_checked(one, "propertyId", "fillerId"), "propertyId")
                filler = self._named(one, "fillerId") if "fillerId" in one else self._blank((TYPE, CLASS))
                members.append(self._restriction(relation, SOME, filler))
            is_whole = is_whole and bool(one) and "fillerId" in one
        if len(members) > 1:
            members = [self._blank((TYPE, CLASS), (node(f"{OWL}intersectionOf"), self._listing(members)))]
        elif axiom.get("genusIds"):  # A lone genus, which would otherwise also lie beneath the class.
            is_whole = False
        for expression in members:
            self._state((subject, EQUIVALENT if is_whole else SUBCLASS_OF, expression), axiom)

    def _ends(self, axiom: Any) -> None:
        _checked(axiom, "predicateId", "domainClassIds", "rangeClassIds", "allValuesFromEdges")
        for end in ("domain", "range"):
            for one in _listed(axiom, f"{end}ClassIds"):
                self._state((self._named(axiom, "predicateId"), node(RDFS + end), self._iri(one)), axiom)
        for edge in _listed(axiom, "allValuesFromEdges"):
            self._universal(edge)

    def _chain(self, axiom: Any) -> None:
        subject = self._named(_checked(axiom, "predicateId", "chainPredicateIds"), "predicateId")
        chain = self._listing([self._iri(one) for one in _listed(axiom, "chainPredicateIds")])
        self._state((subject, node(f"{OWL}propertyChainAxiom"), chain), axiom)

    def _state(self, triple: Triple, owner: Json) -> None:
        """A triple, annotated with the `meta` of its owner."""
        self.triples.append(triple)
        if "meta" in owner:
            self._describe(self._blank(*triples.annotation_pairs(*triple)), owner)

    def _describe(self, subject: str, owner: Json) -> None:
        """With the owner's label, and all of its `meta`."""
        self._note(subject, {"lbl": owner["lbl"]} if "lbl" in owner else {})
        for meta in _listed(owner, "meta"):
            if not isinstance(meta, dict):
                raise _MalformedError(f"a meta must be an object, in {_shown(owner)}")
            self._note(subject, meta)

    def _note(self, subject: str, meta: Json) -> None:
        for key in meta:
            for given in _listed(meta, key):
                self._note_value(subject, key, given if isinstance(given, dict) else {"val": given})

    def _note_value(self, subject: str, key: str, given: Json) -> None:
        """What it has beside `pred` and `val`, such as a definition's xrefs, is said of the annotation itself."""
        if key == "basicPropertyValues":
            predicate = self._named(given, "pred")
        elif "pred" in given:
            predicate = self._iri(given["pred"], OBO_IN_OWL)
        else:
            predicate = _META.get(key) or self._iri(key, OBO_IN_OWL)
        value = given.get("val", "")
        if isinstance(value, bool):
            target = triples.text(json.dumps(value), f"{XSD}boolean")
        elif predicate in _LINKS and value:
            target = self._iri(value)
        else:
            target = triples.text(value if isinstance(value, str) else json.dumps(value))
        self.triples.append((subject, predicate, target))
        if notes := {key: given[key] for key in given if key not in ("pred", "val")}:
            axiom = self._blank(*triples.annotation_pairs(subject, predicate, target))
            self._describe(axiom, {"meta": notes.pop("meta", [])})
            self._note(axiom, notes)

    def _restriction(self, relation: str, form: str, filler: str) -> str:
        return self._blank((TYPE, RESTRICTION), (ON_PROPERTY, relation), (form, filler))

    def _listing(self, members: Sequence[str]) -> str:
        cell = triples.NIL
        for member in reversed(members):
            cell = self._blank((triples.FIRST, member), (triples.REST, cell))
        return cell

    def _blank(self, *pairs: Pair) -> str:
        blank = f"_:n{next(self._numbers)}"
        self.triples += [(blank, *pair) for pair in pairs]
        return blank

    def _is_individual(self, term: str) -> bool:
        return self._kinds.get(term) == {_INDIVIDUAL}

    def _is_property(self, term: str) -> bool:
        return term in self._kinds and self._kinds[term].isdisjoint((CLASS, _INDIVIDUAL))

    def _named(self, owner: Json, key: str) -> str:
        if key not in owner:
            raise _MalformedError(f"'{key}' is missing in {_shown(owner)}")
        return self._iri(owner[key])

    def _iri(self, name: Any, base: str = BASE) -> str:
        """An IRI, a CURIE or a bare name. A prefix that no context has is one of the OBO Foundry."""
        if not isinstance(name, str) or not (name := name.strip()):
            raise _MalformedError(f"{_shown(name)} stands where an identifier must")
        if _ABSOLUTE.match(name):
            return in_turtle(name)
        prefix, colon, local = name.partition(":")
        if not colon:
            return in_turtle(str(self._context.get(name) or base + name))
        return in_turtle(f"{self._context.get(prefix) or f'{OBO}{prefix}_'}{local}")
