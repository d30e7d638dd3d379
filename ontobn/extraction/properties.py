"""Finding the properties of a store that state dependencies."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ontobn.errors import OntobnError
from ontobn.graphs import reachable
from ontobn.ontology.concepts import best_label
from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import Names
from ontobn.ontology.records import Concept, Problem, Scale
from ontobn.ontology.relations import PROSE_RELATIONS
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OBO, OBO_IN_OWL, ONTOBN, curie, local_name, squeezed
from ontobn.ontology.vocabulary import Meaning, Rule, Vocabulary, built_in, meanings_of

_STEMS = {"dependson": "dependsOn", "causalfactorof": "causalFactorOf"}


def read_scale(store: Store) -> Scale:
    """The order of levels that the ontology declares with `ontobn:strongestLevel`."""
    declared = {level.strip() for _, level, _ in store.texts(f"{ONTOBN}strongestLevel")}
    if declared not in (set(), {"1"}, {"4"}):
        raise OntobnError(
            f"The ontology and its imports declare ontobn:strongestLevel {' and '.join(sorted(declared))}. "
            "It must be either 1 or 4 throughout."
        )
    return Scale(strongest=1 if declared == {"1"} else 4)


def read_meanings(
    store: Store,
    scale: Scale,
    labels: Mapping[Resource, list[str]],
    *,
    rules: Sequence[Rule] = (),
    prefixes: Mapping[str, str] | None = None,
    also: Iterable[str] = (),
) -> tuple[dict[Resource, set[Meaning]], list[Problem]]:
    """The dependency properties in use, each with the meanings of its nearest listed ancestors.

    The problems are the rules that fit no property, and the properties that look misspelt.
    """
    links = [(narrow, (broad, False)) for narrow, broad in store.select("?p ?q", "?p rdfs:subPropertyOf ?q")]
    for relation, inverse in (("owl:equivalentProperty", False), ("owl:inverseOf", True)):
        for left, right in store.select("?p ?q", f"?p {relation} ?q"):
            links += [(left, (right, inverse)), (right, (left, inverse))]
    broader = grouped(links)
    restricted = store.select("DISTINCT ?property", "?restriction owl:onProperty ?property")
    used = {iri for (iri,) in restricted} | store.predicates | set(also)

    vocabulary = built_in(scale)
    by_iri = dict(vocabulary.by_iri)
    problems = []
    if rules:
        known = (iri for iri in {*used, *broader, *(up for _, (up, _) in links)} if isinstance(iri, str))
        records = {
            iri: Concept(iri, best_label(iri, labels), synonyms=(*labels.get(iri, ()),)) for iri in known
        }
        names = Names(records, prefixes=prefixes)
        ruled: dict[str, Meaning] = {}
        for rule in rules:
            matches = names.candidates(rule.property)
            ruled.update((match.iri, rule.meaning(scale)) for match in matches)
            if not matches:
                near = "".join(f" Did you mean '{one.label}'?" for one in names.suggestions(rule.property, 1))
                problems.append(
                    Problem(
                        "",
                        f"The vocabulary's '{rule.property}' is not used in this hub.{near}",
                        "unused-rule",
                        rule.property,
                    )
                )
        for one, (other, inverse) in links:
            if inverse and one in ruled and other in by_iri:
                by_iri[str(other)] = ruled[str(one)].inverse()
        by_iri |= ruled
    vocabulary = vocabulary._replace(by_iri=by_iri)
    meanings = {iri: meanings_of(iri, vocabulary, labels=labels, broader=broader) for iri in used}
    unread = reachable(
        (iri for iri in used if not meanings[iri] and iri not in by_iri),
        lambda iri: [up for up, _ in broader.get(iri, ()) if up not in by_iri],
    )
    problems += _near_misses(unread, labels)
    meaningless = [iri for iri in used if isinstance(iri, str) and not meanings[iri] and iri not in by_iri]
    problems += _namesakes(meaningless, _dependency_names(store, vocabulary, labels, broader))
    return {iri: _agreeing_in_sign(found) for iri, found in meanings.items() if found}, problems


def _agreeing_in_sign(meanings: set[Meaning]) -> set[Meaning]:
    """A property beneath both a raising and a lowering one has no sign."""
    signs = {one.sign for one in meanings} - {""}
    sign = signs.pop() if len(signs) == 1 else ""
    return {one._replace(sign=sign) for one in meanings}


def _dependency_names(
    store: Store,
    vocabulary: Vocabulary,
    labels: Mapping[Resource, list[str]],
    broader: Mapping[Resource, list[tuple[Resource, bool]]],
) -> dict[str, str]:
    """The IRIs of dependency properties by their squeezed short names, which is how OBO files call them."""
    names = {squeezed(name): iris[0] for name, (_, iris) in PROSE_RELATIONS.items()}
    names |= {squeezed(local_name(iri)): iri for iri in vocabulary.by_iri if iri.startswith(f"{OBO}RO_")}
    properties = {iri for (iri,) in store.select("?p", "?p a owl:ObjectProperty")}
    for key in ("shorthand", "id"):
        names |= {
            squeezed(name): str(iri) for iri, name, _ in store.texts(OBO_IN_OWL + key) if iri in properties
        }
    return {
        name: iri
        for name, iri in names.items()
        if meanings_of(iri, vocabulary, labels=labels, broader=broader)
    }


def _namesakes(meaningless: Iterable[str], dependencies: Mapping[str, str]) -> Iterator[Problem]:
    for iri in meaningless:
        if meant := dependencies.get(squeezed(name := local_name(iri))):
            yield Problem(
                iri,
                f"The property '{name}' ({iri}) gives no statements, but is named like {curie(meant)}. Write "
                f"'SubClassOf: {curie(meant)} some Class' (in OBO, 'relationship: {curie(meant)} ID'), or say "
                "what it means in a vocabulary sheet.",
                "near-miss-property",
            )


def _near_misses(unread: Iterable[Resource], labels: Mapping[Resource, list[str]]) -> Iterator[Problem]:
    for iri in (iri for iri in unread if isinstance(iri, str)):
        for name in (local_name(iri), *labels.get(iri, ())):
            stem = squeezed(name).rstrip("0123456789").removesuffix("level")
            if near := difflib.get_close_matches(stem, _STEMS, 1, 0.85):
                meant = _STEMS[near[0]]
                yield Problem(
                    iri,
                    f"The property '{name}' gives no statements, but looks like {meant}. Rename it to {meant}1 "
                    f"to {meant}4, or say what it means in a vocabulary sheet.",
                    "near-miss-property",
                )
                break
