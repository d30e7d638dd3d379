"""Writing a disease's mentions as axioms, each with its level, its words and its sources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ontobn.ontology.concepts import DEFINITIONS
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.ontology.relations import PROSE_RELATIONS
from ontobn.ontology.syntax.triples import (
    EQUIVALENT,
    LABEL,
    OBJECT_PROPERTY,
    ON_PROPERTY,
    SOME,
    SUBCLASS_OF,
    Pair,
    Triples,
    is_blank,
    node,
    text,
)
from ontobn.ontology.terms import ONTOBN, OWL, XSD, local_name
from ontobn.translators.disease_ontology import trimming
from ontobn.translators.disease_ontology.curated import Curated
from ontobn.translators.disease_ontology.mentions import TOKENED, Mention

_REMARK = node(f"{ONTOBN}remark")
_LEVEL = node(f"{ONTOBN}level")
_NOTHING = f"{OWL}Nothing"
_SOURCES = {"hasDbXref", "source", "IAO_0000119"}


def with_shared_strength(mentions: Sequence[Mention]) -> list[Mention]:
    """Alternatives are one axiom, and so have one level: that of the weakest."""
    groups = grouped((one.group, one.strength) for one in mentions)
    return [one._replace(strength=min(groups[one.group])) for one in mentions]


class AxiomWriter:
    def __init__(self, triples: Triples, curated: Curated, scale: Scale) -> None:
        self._scale = scale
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
        self._properties = {
            name: node(
                min(iris, key=lambda iri: (iri not in curated.properties, not triples.pairs(node(iri))))
            )
            for name, (_, iris) in PROSE_RELATIONS.items()
        }

    def write(self, disease: str, mentions: Sequence[Mention]) -> None:
        owner = node(disease)
        for (relation, terms), found in grouped(self._axioms(disease, mentions)).items():
            notes = self._notes(owner, found)
            if len(terms) == 1 and (iri := self._curated.axiom(disease, relation, terms[0])):
                self._cite_curated(owner, node(iri), node(terms[0]), notes)
                continue
            if (strength := max(one.strength for one in found)) < TOKENED:
                notes.append((_LEVEL, text(str(self._scale.strength(strength)), f"{XSD}integer")))
            name = self._properties[relation]
            if not self._triples.pairs(name):
                self._triples.add(name, (LABEL, text(relation)))
            self._triples.declare(name, OBJECT_PROPERTY)
            restriction = self._triples.restriction(name, [node(term) for term in terms])
            self._triples.add(owner, (SUBCLASS_OF, restriction))
            self._triples.annotate(owner, SUBCLASS_OF, restriction, notes)

    def _axioms(
        self, disease: str, mentions: Sequence[Mention]
    ) -> Iterator[tuple[tuple[str, tuple[str, ...]], Mention]]:
        """Each mention with its relation and its terms. What the curators state is no mere alternative."""
        for (relation, _), members in groupby(mentions, lambda one: (one.relation, one.group)):
            group = list(members)
            is_new = {one.term: not self._curated.axiom(disease, relation, one.term) for one in group}
            # Of "A or B", A is not inherited even if B gives no new statement. `Nothing` holds B's place.
            terms = tuple(sorted({term if term and is_new[term] else _NOTHING for term in is_new}))
            for one in group:
                if one.term:
                    yield (relation, terms if is_new[one.term] else (one.term,)), one

    def _notes(self, owner: str, found: Sequence[Mention]) -> list[Pair]:
        remarks = {
            "sentence": " ".join(dict.fromkeys(one.sentence for one in found)),
            "qualifier": "; ".join(dict.fromkeys(one.qualifier for one in found if one.qualifier)),
        }
        return [
            *((trimming.PHRASE, text(phrase)) for phrase in sorted({one.phrase for one in found})),
            *((_REMARK, text(f"{heading}: {words}")) for heading, words in remarks.items() if words),
            *self._sources.get(owner, ()),
        ]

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
