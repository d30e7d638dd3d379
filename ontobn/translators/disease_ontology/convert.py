"""Adding to an ontology the axioms that its definitions state in prose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ontobn.errors import FileError
from ontobn.extraction.construct import Construction
from ontobn.graphs import reachable
from ontobn.ontology.concepts import DEFINITIONS
from ontobn.ontology.expressions import grouped
from ontobn.ontology.relations import INHERITANCE_PATTERNS, PROSE_RELATIONS
from ontobn.ontology.store import Store
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.merging import merged
from ontobn.ontology.syntax.triples import (
    ANNOTATION_PROPERTY,
    CLASS,
    EQUIVALENT,
    LABEL,
    OBJECT_PROPERTY,
    ON_PROPERTY,
    SOME,
    SUBCLASS_OF,
    TYPE,
    Pair,
    Triples,
    is_blank,
    node,
    text,
)
from ontobn.ontology.syntax.writing import serialized, syntax_for
from ontobn.ontology.terms import MINTED, OBO, OBO_IN_OWL, ONTOBN, XSD, curie, local_name
from ontobn.runtime import progress
from ontobn.translators.disease_ontology import trimming
from ontobn.translators.disease_ontology.lexicon import CATEGORY_OF, Lexicon
from ontobn.translators.disease_ontology.mentions import Mention, mentions_in
from ontobn.translators.disease_ontology.minting import distinct_labels, mint, minted_iri
from ontobn.translators.disease_ontology.report import ReportRow, Status
from ontobn.translators.disease_ontology.sentences import token_sentences
from ontobn.translators.prose.words import words_of

_RELATION_OF = {iri: name for name, (_, iris) in PROSE_RELATIONS.items() for iri in iris}
_SYNONYM = node(f"{OBO_IN_OWL}hasExactSynonym")
_REMARK = node(f"{ONTOBN}remark")
_SOURCES = {"hasDbXref", "source", "IAO_0000119"}


def convert(triples: Triples, *, text_only: bool = False, abridged: bool = False) -> list[ReportRow]:
    """Add the axioms to `triples`, and give the report. Converting the result again changes nothing."""
    trimming.undo_conversion(triples)
    known = _construction(triples)
    if text_only:
        trimming.without_dependencies(triples, known.graph, known.properties)
    curated = {
        (owner, _RELATION_OF[iri], filler): iri
        for owner, iri, filler, _ in sorted(claim for claim in known.claims if claim[1] in _RELATION_OF)
        if not text_only and isinstance(iri, str) and {owner, filler} <= known.graph.concepts.keys()
    }
    progress.info("Reading the definitions")
    concepts = {iri: concept for iri, concept in known.graph.concepts.items() if not iri.startswith(MINTED)}
    lexicon = Lexicon(concepts, known.graph.children)
    mentions = {
        iri: found for iri in concepts if _may_be_disease(iri, lexicon) and (found := _mentions(iri, lexicon))
    }

    labels = {iri: concept.label for iri, concept in known.graph.concepts.items()}
    ungrounded = (one for found in mentions.values() for one in found if (one.term or "").startswith(MINTED))
    minted = [one for one in mint(ungrounded, lexicon) if one.iri not in labels]
    for one in minted:
        names = ((_SYNONYM, text(name)) for name in one.synonyms)
        triples.add(node(one.iri), (TYPE, CLASS), *names, *((SUBCLASS_OF, node(up)) for up in one.parents))
        if one.synonyms:
            triples.declare(_SYNONYM, ANNOTATION_PROPERTY)
    writer = _AxiomWriter(triples, curated)
    for iri, found in mentions.items():
        writer.write(iri, found, token_sentences(concepts[iri].definitions))
    if abridged:
        progress.info("Abridging")
        trimming.abridge(triples, _construction(triples))
    # Labels come last, since abridging may free a name.
    in_use = [label for iri, label in labels.items() if triples.pairs(node(iri))]
    for iri, label in distinct_labels(minted, in_use).items():
        labels[iri] = label
        if triples.pairs(node(iri)):
            triples.add(node(iri), (LABEL, text(label)))
    return sorted(_rows(mentions, curated, labels), key=lambda row: (row.disease, row.token or 1 << 30))


def _construction(triples: Triples) -> Construction:
    with Store([triples.quads()]) as store:
        return Construction(store, prefixes={})


def _may_be_disease(iri: str, lexicon: Lexicon) -> bool:
    """A user's own class may be one. The definitions of imported terms are not ours to convert."""
    return lexicon.kind[iri] == "disease" or (lexicon.kind[iri] == "other" and not iri.startswith(OBO))


def _mentions(iri: str, lexicon: Lexicon) -> list[Mention]:
    """A disease's mentions, each with the IRI of an existing or a minted term."""
    found = mentions_in(". ".join(lexicon.concepts[iri].definitions), lexicon)
    if any(one.term and lexicon.kind[one.term] == "disease" for one in found):
        # "A viral hepatitis that results_in hepatitis" says what the disease is, not what it leads to.
        ancestry = set(
            reachable([iri], lambda up: lexicon.concepts[up].parents if up in lexicon.concepts else ())
        )
        found = [one._replace(term=None) if one.term in ancestry else one for one in found]
    return [
        one._replace(
            term=None
            if one.fault
            else one.term or minted_iri(words_of(one.phrase), CATEGORY_OF[one.relation])
        )
        for one in found
    ]


class _AxiomWriter:
    def __init__(self, triples: Triples, curated: Mapping[tuple[str, str, str], str]) -> None:
        self._triples = triples
        self._curated = curated
        definitions = set(map(node, DEFINITIONS))
        self._sources: dict[str, list[Pair]] = defaultdict(list)
        self._annotated = set()
        for axiom, owner, link, target in triples.annotated():
            if link in definitions:
                self._sources[owner] += [
                    (p, o) for p, o in triples.pairs(axiom) if local_name(p[1:-1]) in _SOURCES
                ]
            elif is_blank(target):
                self._annotated.add((owner, self._restrictions(target)))
        # Each relation takes the IRI that this release uses, else one that it declares, else the newest.
        used = set(curated.values())
        self._properties = {
            name: node(min(iris, key=lambda iri: (iri not in used, not triples.pairs(node(iri)))))
            for name, (_, iris) in PROSE_RELATIONS.items()
        }

    def write(self, disease: str, mentions: Sequence[Mention], sentences: Sequence[str]) -> None:
        """`sentences` has the sentence of each token."""
        axioms: dict[tuple[str, tuple[str, ...]], set[Mention]] = defaultdict(set)
        for (relation, _), group in groupby(
            (one for one in mentions if one.term), lambda one: (one.relation, one.group)
        ):
            by_term = grouped((str(one.term), one) for one in group)
            for term in by_term:
                if (disease, relation, term) in self._curated:
                    axioms[relation, (term,)].update(by_term[term])
            if any((disease, relation, term) not in self._curated for term in by_term):
                axioms[relation, tuple(sorted(by_term))].update(*by_term.values())
        owner = node(disease)
        for (relation, terms), found in axioms.items():
            quoted = dict.fromkeys(sentences[token - 1] for token in sorted(one.token for one in found))
            notes = [
                *((trimming.PHRASE, text(phrase)) for phrase in sorted({one.phrase for one in found})),
                (_REMARK, text(f"sentence: {' '.join(quoted)}")),
                *self._sources.get(owner, ()),
            ]
            if len(terms) == 1 and (iri := self._curated.get((disease, relation, terms[0]))):
                self._cite_curated(owner, node(iri), node(terms[0]), notes)
                continue
            name = self._properties[relation]
            if not self._triples.pairs(name):
                self._triples.add(name, (LABEL, text(relation)))
            self._triples.declare(name, OBJECT_PROPERTY)
            restriction = self._triples.restriction(name, [node(term) for term in terms])
            self._triples.add(owner, (SUBCLASS_OF, restriction))
            self._triples.annotate(owner, SUBCLASS_OF, restriction, notes)

    def _restrictions(self, expression: str) -> frozenset[Pair]:
        return frozenset(pair for pair in self._triples.inside(expression) if pair[0] in (ON_PROPERTY, SOME))

    def _cite_curated(self, owner: str, name: str, filler: str, notes: list[Pair]) -> None:
        """The curators' axiom gains the notes, unless it has its own, or has other restrictions that would too."""
        wanted = frozenset({(ON_PROPERTY, name), (SOME, filler)})
        for link in SUBCLASS_OF, EQUIVALENT:
            for target in self._triples.objects(owner, link):
                if self._restrictions(target) == wanted and (owner, wanted) not in self._annotated:
                    mark = trimming.CURATED, text("true", f"{XSD}boolean")
                    self._triples.annotate(owner, link, target, [*notes, mark])
                    return


def _rows(
    mentions: Mapping[str, list[Mention]],
    curated: Mapping[tuple[str, str, str], str],
    labels: Mapping[str, str],
) -> Iterator[ReportRow]:
    def row(disease: str, one: Mention, source: str, status: Status) -> ReportRow:
        term = one.term or ""
        note = "an inheritance pattern, which is no cause" if term.startswith(INHERITANCE_PATTERNS) else ""
        return ReportRow(
            curie(disease), one.relation, one.phrase, curie(term), source, status, one.token or None,  # type: ignore[arg-type]
            labels[disease], labels.get(term, ""), one.fault or note,
        )  # fmt: skip

    stated = set()
    for disease, found in mentions.items():
        for one in found:
            stated.add(key := (disease, one.relation, one.term))
            status: Status = (
                "not understood" if not one.term else "minted" if one.term.startswith(MINTED) else "grounded"
            )
            yield row(disease, one, "both" if key in curated else "text", status)
    for disease, relation, term in curated:
        if (disease, relation, term) not in stated and not term.startswith(INHERITANCE_PATTERNS):
            yield row(disease, Mention(0, relation, "", term), "axiom", "curated")


def converted(
    documents: Sequence[Document], target: Path, *, text_only: bool = False, abridged: bool = False
) -> tuple[bytes, tuple[ReportRow, ...]]:
    """The hub in the syntax that `target` names, and the rows of the report."""
    triples = merged(documents)
    rows = convert(triples, text_only=text_only, abridged=abridged)
    if not any(row.token for row in rows):
        raise FileError(
            documents[0].name,
            "no definition holds a relation such as has_symptom, so there is nothing to convert.",
        )
    progress.info("Writing %s", target.name)
    prefixes = documents[0].prefixes
    return serialized(triples, syntax_for(target), target, prefixes=prefixes), tuple(rows)
