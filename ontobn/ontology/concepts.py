"""What documents say about each class, and the concept that this comes to.

A `Description` is the same whether it comes from a store or from a terminology's index, and those of several
documents add up. So a concept does not depend on where its parts are stated.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ontobn.ontology.expressions import Expressions
from ontobn.ontology.listing import split_states
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import DCTERMS, OBO, OBO_IN_OWL, ONTOBN, OWL, RDFS, SKOS, local_name, squeezed

if TYPE_CHECKING:
    from ontobn.ontology.store import Resource, Store

Description = dict[str, list[str]]
"""Texts under the keys of `key_of`, IRIs under "parent", and any of the marks below under "is"."""
DECLARED, USED, DEPRECATED = "declared", "used", "deprecated"
Describe = Callable[[Any], Description | None]

OBSOLETE = f"{OBO_IN_OWL}ObsoleteClass"
NOT_CONCEPTS = frozenset({f"{OWL}Thing", f"{OWL}Nothing", f"{RDFS}Resource", OBSOLETE})
MARKS_OF_TYPES = {f"{OWL}Class": DECLARED, f"{RDFS}Class": DECLARED, f"{OWL}DeprecatedClass": DEPRECATED}

# An OBO typedef with an xref takes that term's IRI, and keeps its own id as a shorthand.
LABELS = (f"{RDFS}label", f"{SKOS}prefLabel", f"{OBO_IN_OWL}shorthand")
SYNONYMS = (f"{OBO_IN_OWL}hasExactSynonym", f"{SKOS}altLabel")
XREFS = (f"{OBO_IN_OWL}hasDbXref", f"{OBO_IN_OWL}hasAlternativeId", f"{SKOS}exactMatch")
DEFINITIONS = (f"{OBO}IAO_0000115", f"{SKOS}definition")
_KEYS = {
    **dict.fromkeys(LABELS, "label"),
    **dict.fromkeys(SYNONYMS, "synonym"),
    **dict.fromkeys(XREFS, "xref"),
    **dict.fromkeys(DEFINITIONS, "definition"),
    f"{OBO}IAO_0100001": "replacement",
    f"{DCTERMS}isReplacedBy": "replacement",
    **{ONTOBN + name: name for name in ("states", "remark", "nodeId", "rejectedCause", "constant")},
}

# The dissertation's annotation properties (section 4.4.2) match by name, in any namespace.
_XREF_NAMES = {"nciid": "NCIT", "ncitid": "NCIT", "snomedid": "SNOMEDCT", "icd10id": "ICD10"}
_DEFINITION_NAMES = {"definition", "ncidefinition", "ncitdefinition", "snomeddefinition"}


def key_of(predicate: str) -> str | None:
    """Under which a description has the texts of a predicate. One that is known only by its name is its own key."""
    name = squeezed(local_name(predicate))
    return _KEYS.get(predicate) or (predicate if name in _XREF_NAMES or name in _DEFINITION_NAMES else None)


def ranked(text: str, predicate: str, language: str | None) -> str:
    """A label behind a digit by which the best sorts first: English, then untagged, then any other language."""
    rank = 1 if not language else 0 if language == "en" or language.startswith("en-") else 2
    return f"{3 * rank + LABELS.index(predicate)}{text}"


def unranked(label: str) -> tuple[str, str, str | None]:
    """A text, a predicate and a language that `ranked` would give this for."""
    language, predicate = divmod(int(label[0]), 3)
    return label[1:], LABELS[predicate], ("en", None, "und")[language]


def overlaid(said: Description, more: Description) -> Description:
    """Both descriptions. The labels of the second rank before those of the first."""
    if "label" in more:
        said = said | {"label": [ranked(label[1:], LABELS[-1], "und") for label in said.get("label", ())]}
    return {key: [*said.get(key, ()), *more.get(key, ())] for key in said | more}


def is_true(flag: object) -> bool:
    return str(flag).strip().lower() in ("true", "1")


class Labels(Mapping["Resource", list[str]]):
    """Each resource's labels, the best first. They can be looked up, and not listed."""

    def __init__(self, describe: Describe) -> None:
        self._describe = describe

    def __getitem__(self, resource: "Resource") -> list[str]:
        return [text[1:] for text in sorted((self._describe(resource) or {})["label"])]

    def __iter__(self) -> Iterator["Resource"]:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError


def best_label(iri: str, labels: Mapping["Resource", list[str]]) -> str:
    return found[0] if (found := labels.get(iri)) else unlabelled_name(iri)


def unlabelled_name(iri: str) -> str:
    return unquote(local_name(iri)).replace("_", " ")


def labels_in(iri: str, said: Description) -> list[str]:
    """The best first. A class with none goes by its IRI's end."""
    return [text[1:] for text in sorted(said["label"])] if "label" in said else [unlabelled_name(iri)]


def read_labels(store: "Store") -> Labels:
    return Labels(_described(_label_rows(store)).get)


def read_descriptions(store: "Store", expressions: Expressions) -> dict["Resource", Description]:
    rows = list(_label_rows(store))
    for predicate in sorted(store.predicates):
        if (key := key_of(predicate)) and key != "label":
            rows += [(one, key, text) for one, raw, _ in store.texts(predicate) if (text := raw.strip())]
    for kind, mark in MARKS_OF_TYPES.items():
        rows += [(one, "is", mark) for (one,) in store.select("?class", f"?class a <{kind}>")]
    flags = store.texts(f"{OWL}deprecated")
    rows += [(one, "is", DEPRECATED) for one, flag, _ in flags if is_true(flag)]
    rows += [
        (one, "is", DEPRECATED) for (one,) in store.select("?class", f"?class rdfs:subClassOf <{OBSOLETE}>")
    ]
    links = list(subsumptions(expressions))
    rows += [(child, "parent", parent) for child, parent in links]
    rows += [(parent, "is", USED) for parent in {parent for _, parent in links}]
    return _described(rows)


def read_annotation_properties(store: "Store") -> list[str]:
    """Those that are known by their name, which count only if they are declared."""
    rows = store.select("?property", "?property a owl:AnnotationProperty")
    return sorted(iri for (iri,) in rows if isinstance(iri, str) and key_of(iri) == iri)


def subsumptions(expressions: Expressions) -> Iterable[tuple[str, str]]:
    for child, expression in expressions.axioms:
        if isinstance(child, str):
            for part, certain in expressions.parts(expression):
                if certain and isinstance(part, str):
                    yield child, part
    for whole, expression in expressions.equivalents:
        if isinstance(whole, str):
            yield from (
                (part, whole) for part in expressions.alternatives(expression) if isinstance(part, str)
            )


def has_mark(said: Description | None, mark: str) -> bool:
    return said is not None and mark in said.get("is", ())


def is_concept(iri: object, said: Description | None) -> bool:
    """A named class that is declared, in the hierarchy or in a statement, and is not deprecated."""
    if said is None or not isinstance(iri, str) or iri in NOT_CONCEPTS:
        return False
    return DEPRECATED not in said["is"] if "is" in said else "parent" in said


def concept_of(
    iri: str, said: Description, describe: Describe, annotation_properties: Collection[str]
) -> Concept:
    labels = labels_in(iri, said)
    xrefs, definitions = said.get("xref", []), said.get("definition", [])
    for key in annotation_properties:
        if key in said and (source := _XREF_NAMES.get(squeezed(local_name(key)))):
            xrefs = [*xrefs, *(code if ":" in code else f"{source}:{code}" for code in said[key])]
        elif key in said:
            definitions = [*definitions, *said[key]]
    states = split_states("; ".join(_ordered(said["states"]))) if "states" in said else ()
    return Concept(
        iri,
        labels[0],
        _live_parents(iri, said, describe),
        _ordered([other for other in labels if other != labels[0]]),
        _ordered(said.get("synonym", ())),
        _ordered(xrefs),
        _ordered(definitions),
        tuple(dict.fromkeys(states)),
        _ordered(said.get("remark", ())),
        min(said["nodeId"]) if "nodeId" in said else None,
        _ordered(said.get("rejectedCause", ())),
        any(text.lower() in ("true", "yes", "1") for text in said.get("constant", ())),
    )


def _live_parents(iri: str, said: Description, describe: Describe) -> tuple[str, ...]:
    """A deprecated class is no concept, but what lies beneath it still lies beneath its parents."""
    live, seen, pending = [], {iri}, [said]
    while pending:
        for parent in pending.pop().get("parent", ()):
            if parent not in seen:
                seen.add(parent)
                if (above := describe(parent)) and has_mark(above, DEPRECATED):
                    pending.append(above)
                elif parent not in NOT_CONCEPTS:
                    live.append(parent)
    return _ordered(live)


def _label_rows(store: "Store") -> Iterator[tuple["Resource", str, str]]:
    for iri in LABELS:
        for subject, raw, language in store.literals(iri):
            if text := raw.strip():
                yield subject, "label", ranked(text, iri, language)


def _described(rows: Iterable[tuple["Resource", str, str]]) -> dict["Resource", Description]:
    found: dict[Resource, Description] = defaultdict(dict)
    for subject, key, text in rows:
        found[subject].setdefault(key, []).append(text)
    return dict(found)


def _ordered(texts: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)) if len(texts) > 1 else texts)
