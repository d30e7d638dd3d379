"""What the curators' own axioms say, so that prose which says the same adds no second cause or effect."""

from collections.abc import Iterable, Mapping

from ontobn.extraction.statements import Claim
from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.ontology.relations import PROSE_RELATIONS
from ontobn.ontology.store import Resource
from ontobn.ontology.vocabulary import Meaning
from ontobn.translators.disease_ontology.grounding import FRAGMENT, NO_FINDING
from ontobn.translators.disease_ontology.lexicon import Lexicon
from ontobn.translators.disease_ontology.mentions import Mention
from ontobn.translators.prose.words import strict_key, words_of

DIRECTION_OF = {name: end for name, (end, _) in PROSE_RELATIONS.items()}
_RELATION_OF = {iri: name for name, (_, iris) in PROSE_RELATIONS.items() for iri in iris}


class Curated:
    """Axioms by disease, direction and term, whichever relation they use."""

    def __init__(
        self, claims: Iterable[Claim], meanings: Mapping[Resource, Meaning], lexicon: Lexicon, scale: Scale
    ) -> None:
        self._lexicon = lexicon
        stated = sorted(
            (owner, iri, filler)
            for owner, iri, filler, _ in claims
            if isinstance(iri, str) and owner in lexicon.concepts and filler in lexicon.concepts
        )
        self.properties = {iri for _, iri, _ in stated}
        self.of_prose_relations = list(
            dict.fromkeys(
                (owner, _RELATION_OF[iri], filler) for owner, iri, filler in stated if iri in _RELATION_OF
            )
        )
        # A weaker axiom, such as one with "causally influenced by", does not stand in for the prose.
        self._axioms = {
            (owner, meanings[iri].stated_on, filler): iri
            for owner, iri, filler in stated
            if meanings[iri].level == scale.strongest and not meanings[iri].sign
        }
        self._fillers = grouped(((owner, meanings[iri].stated_on), filler) for owner, iri, filler in stated)

    def axiom(self, disease: str, relation: str, term: str | None) -> str | None:
        """The property with which the curators link the two in the relation's direction."""
        return self._axioms.get((disease, DIRECTION_OF[relation], term or ""))

    def namesake(self, disease: str, mention: Mention) -> str | None:
        """The term that the curators use for a mention, in an axiom of the disease or of one above it."""
        if mention.fault not in (None, FRAGMENT, NO_FINDING):
            return None
        owners = (disease, *sorted(self._lexicon.ancestors(disease)))
        end = DIRECTION_OF[mention.relation]
        fillers = [filler for owner in owners for filler in self._fillers.get((owner, end), ())]
        if not fillers or mention.term in fillers:
            return None
        names = {
            _key(mention.phrase),
            *([_key(self._lexicon.concepts[mention.term].label)] if mention.term else []),
        }
        concepts = (self._lexicon.concepts[filler] for filler in fillers)
        return next(
            (one.iri for one in concepts if not names.isdisjoint(map(_key, (one.label, *one.synonyms)))), None
        )


def _key(name: str) -> str:
    return strict_key(words_of(name))
