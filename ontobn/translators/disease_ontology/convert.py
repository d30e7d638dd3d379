"""Adding to an ontology the axioms that its definitions state in prose."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ontobn.errors import FileError
from ontobn.extraction.construct import Construction
from ontobn.ontology.records import Scale
from ontobn.ontology.relations import INHERITANCE_PATTERNS
from ontobn.ontology.store import Store
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.merging import merged
from ontobn.ontology.syntax.triples import (
    ANNOTATION_PROPERTY,
    CLASS,
    LABEL,
    SUBCLASS_OF,
    TYPE,
    Triples,
    node,
    text,
)
from ontobn.ontology.syntax.writing import serialized, syntax_for
from ontobn.ontology.terms import MINTED, OBO, OBO_IN_OWL, curie
from ontobn.runtime import progress
from ontobn.translators.disease_ontology import trimming
from ontobn.translators.disease_ontology.axioms import AxiomWriter, with_shared_strength
from ontobn.translators.disease_ontology.curated import DIRECTION_OF, Curated
from ontobn.translators.disease_ontology.grounding import NO_FINDING
from ontobn.translators.disease_ontology.lexicon import CATEGORY_OF, Lexicon, is_effect
from ontobn.translators.disease_ontology.mentions import RESTATES, TOKENED, Mention, mentions_in
from ontobn.translators.disease_ontology.minting import distinct_labels, mint, minted_iri
from ontobn.translators.disease_ontology.report import ReportRow, Source, Status
from ontobn.translators.disease_ontology.restatements import nature_of, restates
from ontobn.translators.prose.phrases import is_fragment
from ontobn.translators.prose.words import words_of

_SYNONYM = node(f"{OBO_IN_OWL}hasExactSynonym")


def convert(triples: Triples, *, text_only: bool = False, abridged: bool = False) -> list[ReportRow]:
    """Add the axioms to `triples`, and give the report. Converting the result again changes nothing."""
    trimming.undo_conversion(triples)
    known = _construction(triples)
    if text_only:
        trimming.without_dependencies(triples, known.graph, known.properties)
    progress.info("Reading the definitions")
    concepts = {iri: concept for iri, concept in known.graph.concepts.items() if not iri.startswith(MINTED)}
    lexicon = Lexicon(concepts, known.graph.children)
    curated = Curated(() if text_only else known.claims, known.meanings, lexicon, known.graph.scale)
    mentions = {
        iri: found
        for iri in concepts
        if _may_be_disease(iri, lexicon) and (found := _mentions(iri, lexicon, curated))
    }

    labels = {iri: concept.label for iri, concept in known.graph.concepts.items()}
    ungrounded = (one for found in mentions.values() for one in found if (one.term or "").startswith(MINTED))
    minted = [one for one in mint(ungrounded, lexicon) if one.iri not in labels]
    for one in minted:
        names = ((_SYNONYM, text(name)) for name in one.synonyms)
        triples.add(node(one.iri), (TYPE, CLASS), *names, *((SUBCLASS_OF, node(up)) for up in one.parents))
        if one.synonyms:
            triples.declare(_SYNONYM, ANNOTATION_PROPERTY)
    writer = AxiomWriter(triples, curated, known.graph.scale)
    for iri, found in mentions.items():
        writer.write(iri, found)
    if abridged:
        progress.info("Abridging")
        trimming.abridge(triples, _construction(triples))
    # Labels come last, since abridging may free a name.
    in_use = [label for iri, label in labels.items() if triples.pairs(node(iri))]
    for iri, label in distinct_labels(minted, in_use).items():
        labels[iri] = label
        if triples.pairs(node(iri)):
            triples.add(node(iri), (LABEL, text(label)))
    parents = {curie(one.iri): "; ".join(sorted(labels[up] for up in one.parents)) for one in minted}
    rows = (
        row._replace(parents=parents.get(row.term, ""))
        for row in _rows(mentions, curated, labels, known.graph.scale)
    )
    return sorted(rows, key=lambda row: (row.disease, row.token or 1 << 30))


def _construction(triples: Triples) -> Construction:
    with Store([triples.quads()]) as store:
        return Construction(store, prefixes={})


def _may_be_disease(iri: str, lexicon: Lexicon) -> bool:
    """A user's own class may be one. The definitions of imported terms are not ours to convert."""
    return lexicon.kind[iri] == "disease" or (lexicon.kind[iri] == "other" and not iri.startswith(OBO))


def _mentions(iri: str, lexicon: Lexicon, curated: Curated) -> list[Mention]:
    """A disease's mentions, each with the IRI of an existing or a minted term, or with a fault."""
    definitions = (
        text if text.rstrip().endswith(".") else f"{text}." for text in lexicon.concepts[iri].definitions
    )
    definition = " ".join(definitions)
    mentions = mentions_in(definition, lexicon)
    restating = _restating(iri, definition, mentions, lexicon)
    found = []
    for one in mentions:
        if one.term and _is_own_kind(iri, one.term, lexicon, or_subtype=bool(one.cue)):
            # "Factor IX deficiency" is a name of hemophilia B and also its cause, which needs a class of its own.
            is_idle = one.cue or is_fragment(one.phrase)
            one = one._replace(term=None, qualifier="", fault=RESTATES if is_idle else None)
        elif term := curated.namesake(iri, one):
            one = one._replace(term=term, fault=None)
        elif one in restating and not curated.axiom(iri, one.relation, one.term):
            one = one._replace(term=None, qualifier="", fault=RESTATES)
        if not one.term and not one.fault:
            one = one._replace(term=minted_iri(words_of(one.phrase), CATEGORY_OF[one.relation]))
        found.append(one)
    return with_shared_strength(found)


def _restating(iri: str, definition: str, mentions: list[Mention], lexicon: Lexicon) -> set[Mention]:
    """Only prose with no token can: what the curators have marked as an effect is one."""
    effects = [one for one in mentions if is_effect(CATEGORY_OF[one.relation])]
    if not effects:
        return set()
    concept, first = lexicon.concepts[iri], effects[0]
    kinds = (lexicon.concepts[up].label for up in lexicon.ancestors(iri) if up in lexicon.concepts)
    nature = nature_of((concept.label, *concept.synonyms), definition, kinds)
    return {
        one
        for one in effects
        if one.fault in (None, NO_FINDING)
        and one.cue
        and restates(
            one.phrase,
            nature,
            is_defining=(one.token, one.cue, one.sentence) == (first.token, first.cue, first.sentence),
        )
    }


def _is_own_kind(disease: str, term: str, lexicon: Lexicon, *, or_subtype: bool) -> bool:
    return (
        term == disease
        or term in lexicon.ancestors(disease)
        or (or_subtype and disease in lexicon.ancestors(term))
    )


def _rows(
    mentions: Mapping[str, list[Mention]], curated: Curated, labels: Mapping[str, str], scale: Scale
) -> Iterator[ReportRow]:
    def row(disease: str, one: Mention, source: Source, status: Status) -> ReportRow:
        term = one.term or ""
        is_pattern = term.startswith(INHERITANCE_PATTERNS)
        return ReportRow(
            curie(disease), one.relation, one.phrase, curie(term), source, status, one.token or None,
            labels[disease], labels.get(term, ""),
            one.fault or ("an inheritance pattern, which is no cause" if is_pattern else ""),
            scale.strength(one.strength if source == "text" else TOKENED) if term and not is_pattern else None,
            one.qualifier, one.cue,
        )  # fmt: skip

    stated = set()
    for disease, found in mentions.items():
        for one in found:
            axiom = curated.axiom(disease, one.relation, one.term)
            stated.add((disease, DIRECTION_OF[one.relation], one.term))
            status: Status = (
                "not understood" if not one.term else "minted" if one.term.startswith(MINTED) else "grounded"
            )
            yield row(disease, one, "both" if axiom else "text", status)
    for disease, relation, term in curated.of_prose_relations:
        if (disease, DIRECTION_OF[relation], term) not in stated and not term.startswith(
            INHERITANCE_PATTERNS
        ):
            yield row(disease, Mention(0, relation, "", term), "axiom", "curated")


def converted(
    documents: Sequence[Document], target: Path, *, text_only: bool = False, abridged: bool = False
) -> tuple[bytes, tuple[ReportRow, ...]]:
    """The hub in the syntax that `target` names, and the rows of the report."""
    triples = merged(documents)
    rows = convert(triples, text_only=text_only, abridged=abridged)
    if not any(row.token or (row.cue and row.term) for row in rows):
        raise FileError(
            documents[0].name,
            'no definition holds a relation such as has_symptom, or findings after "characterized by", '
            "so there is nothing to convert.",
        )
    progress.info("Writing %s", target.name)
    prefixes = documents[0].prefixes
    return serialized(triples, syntax_for(target), target, prefixes=prefixes), tuple(rows)
