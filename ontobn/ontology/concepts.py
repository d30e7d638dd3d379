"""Reading the concepts of a store, with their names and hierarchy."""

from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from ontobn.ontology.expressions import Expressions, grouped
from ontobn.ontology.listing import split_states
from ontobn.ontology.records import Concept
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OBO, OBO_IN_OWL, ONTOBN, OWL, RDFS, SKOS, local_name, squeezed

NOT_CONCEPTS = frozenset({f"{OWL}Thing", f"{OWL}Nothing", f"{RDFS}Resource", f"{OBO_IN_OWL}ObsoleteClass"})

# An OBO typedef with an xref takes that term's IRI, and keeps its own id as a shorthand.
LABELS = (f"{RDFS}label", f"{SKOS}prefLabel", f"{OBO_IN_OWL}shorthand")
SYNONYMS = (f"{OBO_IN_OWL}hasExactSynonym", f"{SKOS}altLabel")
XREFS = (f"{OBO_IN_OWL}hasDbXref", f"{OBO_IN_OWL}hasAlternativeId", f"{SKOS}exactMatch")
DEFINITIONS = (f"{OBO}IAO_0000115", f"{SKOS}definition")

# The dissertation's annotation properties (section 4.4.2) match by name, in any namespace.
_XREF_NAMES = {"nciid": "NCIT", "ncitid": "NCIT", "snomedid": "SNOMEDCT", "icd10id": "ICD10"}
_DEFINITION_NAMES = {"definition", "ncidefinition", "ncitdefinition", "snomeddefinition"}


def read_labels(store: Store) -> dict[Resource, list[str]]:
    """Each resource's labels, the best first: English, then untagged, then any other language."""
    rows = [
        (_language_rank(language), rank, text, subject)
        for rank, iri in enumerate(LABELS)
        for subject, raw, language in store.select(
            "?subject ?text (LANG(?text) AS ?language)", f"?subject <{iri}> ?text"
        )
        if (text := raw.strip())
    ]
    rows.sort(key=lambda row: row[:3])
    return grouped((subject, text) for _, _, text, subject in rows)


def best_label(iri: str, labels: Mapping[Resource, list[str]]) -> str:
    return labels[iri][0] if iri in labels else unquote(local_name(iri)).replace("_", " ")


def read_deprecated(store: Store) -> set[str]:
    flags = store.select("?class ?flag", "?class owl:deprecated ?flag")
    retired = store.select(
        "?class", "{ ?class a owl:DeprecatedClass } UNION { ?class rdfs:subClassOf oboInOwl:ObsoleteClass }"
    )
    flagged = {iri for iri, flag in flags if str(flag).strip().lower() in ("true", "1")}
    return {iri for iri in flagged | {iri for (iri,) in retired} if isinstance(iri, str)}


def read_declared(store: Store) -> set[str]:
    rows = store.select("?class", "{ ?class a owl:Class } UNION { ?class a rdfs:Class }")
    return {iri for (iri,) in rows if isinstance(iri, str)}


def read_concepts(
    store: Store,
    expressions: Expressions,
    *,
    labels: Mapping[Resource, list[str]],
    deprecated: Collection[str],
    also: Iterable[str],
) -> list[Concept]:
    """The classes in the hierarchy, and `also`; sorted by IRI."""
    parents = grouped(_subsumptions(expressions))
    iris = set(also)
    iris.update(parents, *parents.values())
    iris.difference_update(NOT_CONCEPTS, deprecated)

    custom = {
        iri: squeezed(local_name(iri))
        for (iri,) in store.select("?property", "?property a owl:AnnotationProperty")
        if isinstance(iri, str)
    }
    synonyms = _texts(store, SYNONYMS)
    definitions = _texts(store, {*DEFINITIONS, *(iri for iri in custom if custom[iri] in _DEFINITION_NAMES)})
    xrefs = _texts(store, XREFS)
    states, remarks, node_ids = (_texts(store, [ONTOBN + name]) for name in ("states", "remark", "nodeId"))
    for iri, name in custom.items():
        if name in _XREF_NAMES:
            for subject, codes in _texts(store, [iri]).items():
                full = (code if ":" in code else f"{_XREF_NAMES[name]}:{code}" for code in codes)
                xrefs[subject] = _ordered([*xrefs.get(subject, ()), *full])

    return [
        Concept(
            iri,
            label := best_label(iri, labels),
            _live_parents(iri, parents, deprecated),
            _ordered([other for other in labels.get(iri, ()) if other != label]),
            synonyms.get(iri, ()),
            xrefs.get(iri, ()),
            definitions.get(iri, ()),
            tuple(dict.fromkeys(split_states("; ".join(states[iri])))) if iri in states else (),
            remarks.get(iri, ()),
            node_ids.get(iri, [None])[0],
        )
        for iri in sorted(iris)
    ]


def _subsumptions(expressions: Expressions) -> Iterable[tuple[str, str]]:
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


def _live_parents(iri: str, parents: Mapping[str, list[str]], deprecated: Collection[str]) -> tuple[str, ...]:
    """A deprecated class is no concept, but what lies beneath it still lies beneath its parents."""
    found = {iri}
    pending = [iri]
    while pending:
        for parent in parents.get(pending.pop(), ()):
            if parent in deprecated and parent not in found:
                pending.append(parent)
            found.add(parent)
    return _ordered([up for up in found if up != iri and up not in deprecated and up not in NOT_CONCEPTS])


def _texts(store: Store, properties: Iterable[str]) -> dict[Resource, tuple[str, ...]]:
    rows = (row for iri in properties for row in store.select("?subject ?text", f"?subject <{iri}> ?text"))
    texts = grouped((subject, text) for subject, raw in rows if type(raw) is str and (text := raw.strip()))
    return {subject: _ordered(values) for subject, values in texts.items()}


def _ordered(texts: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)) if len(texts) > 1 else texts)


def _language_rank(language: str) -> int:
    return 0 if language == "en" or language.startswith("en-") else 2 if language else 1
