"""Adding a statement or a concept to an ontology."""

from collections.abc import Iterable

import pyoxigraph

from ontobn.errors import OntobnError
from ontobn.extraction.years import earliest_year, year_of_date
from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.ontology.editing import authoring
from ontobn.ontology.editing.conventions import namespace_for, property_for
from ontobn.ontology.names import folded
from ontobn.ontology.records import LEVELS, Concept, End, Statement, lacking
from ontobn.ontology.syntax.triples import LABEL, SUBCLASS_OF, TYPE, Triples, node, text
from ontobn.ontology.terms import ONTOBN, XSD
from ontobn.ontology.vocabulary import Meaning
from ontobn.reasoning.checks.loops import refuse_new_cycle
from ontobn.reasoning.editing.edits import Edit, EditedOntology

Texts = str | Iterable[str]


def add_statement(
    ontology: EditedOntology,
    cause: str,
    effect: str,
    *,
    level: int | None,
    citations: Texts,
    year: int | None,
    lag: int,
    stated_on: End,
) -> Edit:
    if level not in (None, *LEVELS) or lag not in (0, 1) or stated_on not in ("cause", "effect"):
        raise OntobnError("The level must be 1 to 4, the lag 0 or 1, and stated_on 'cause' or 'effect'.")
    if year is not None and year_of_date(str(year)) != year:
        raise OntobnError(f"{year} is not a year of publication. Give four digits, such as 2015.")
    cited = tuple(sorted(_cleaned(citations)))
    hub = ontology.graph
    first, second = hub.names.resolve([cause, effect])
    if first == second and not lag:
        raise OntobnError(
            Message(f"'{first.label}' can cause itself only one step later. Add ", Setting("lag", 1), ".")
        )
    new = Statement(first.iri, second.iri, level or hub.scale.strength(1), cited, year, int(lag), stated_on)
    twins = [
        one for one in hub.statements if one[:3] == new[:3] and one.stated_on == stated_on and one.heritable
    ]
    for one in twins:
        if one.lag == lag and set(cited) <= set(one.citations) and year in (None, one.year):
            return Edit(hub, hub, already_there=one)
    ontology.focus([getattr(new, stated_on)])
    meaning = Meaning(stated_on, new.level)
    property_ = property_for(ontology.triples, ontology.imported.values(), meaning, hub.scale)
    _state(ontology.triples, new, property_, marked=bool(twins))
    # A citation completes a bare statement, but a lagged statement must not take its place.
    bare = Statement(*new[:3], stated_on=stated_on)
    if lag and not lacking([bare], twins):
        _state(ontology.triples, bare, property_, marked=True)
    after = ontology.outcome()
    if lacking([new._replace(year=year or earliest_year(set(cited)))], after.statements):
        raise OntobnError(
            f"Nothing was changed: with {property_}, this hub would not read the statement as given."
        )
    refuse_new_cycle(hub, after, [new], heir=getattr(new, stated_on))
    return Edit(hub, after, ontology.named())


def add_concept(
    ontology: EditedOntology,
    label: str,
    *,
    parents: Texts,
    definition: str | None,
    synonyms: Texts,
    xrefs: Texts,
    states: Texts,
    iri: str | None,
) -> Edit:
    label = " ".join(label.split())
    named_states = _cleaned(states)
    if not label:
        raise OntobnError("A concept needs a label.")
    if len(named_states) == 1:
        raise OntobnError(
            Message("One state makes no variable. Give two or more with ", Setting("states"), ".")
        )
    hub = ontology.graph
    above = tuple(one.iri for one in hub.names.resolve(_cleaned(parents)))
    old = _concept_meant(ontology, label, iri)
    for parent in sorted(set(above) - set(old.parents)):
        if old.iri in reachable([parent], lambda low: hub.concepts[low].parents):
            raise OntobnError(
                f"Nothing was changed: '{hub.concepts[parent].label}' is '{old.label}' or lies beneath it, "
                "so cannot be its parent."
            )
    wanted = {
        "parents": above,
        "synonyms": _cleaned(synonyms),
        "xrefs": _cleaned(xrefs),
        "definitions": _cleaned(definition or ()),
    }
    fresh = {
        key: tuple(one for one in values if one not in getattr(old, key)) for key, values in wanted.items()
    }
    new = Concept(old.iri, old.label, states=named_states if named_states != old.states else ())
    new = new._replace(**fresh)  # type: ignore[arg-type]
    if old.iri in hub.concepts and old.iri not in hub.undeclared and not any(new[2:]):
        return Edit(hub, hub, already_there=old)
    ontology.focus([new.iri])
    _describe(ontology, new)
    after = ontology.outcome()
    if new.states and after.concepts[new.iri].states != new.states:
        raise OntobnError(f"Nothing was changed: an import gives '{old.label}' other states. Edit that file.")
    ancestors = set(reachable(new.parents, lambda low: after.concepts[low].parents))
    gained = [one for one in after.statements if one.heritable and getattr(one, one.stated_on) in ancestors]
    refuse_new_cycle(hub, after, gained, heir=new.iri)
    return Edit(hub, after, ontology.named())


def _concept_meant(ontology: EditedOntology, label: str, iri: str | None) -> Concept:
    """The concept that has this name, or a new one."""
    hub = ontology.graph
    if iri and iri in hub.concepts:
        known = hub.concepts[iri]
        if known not in hub.names.candidates(label) and iri not in hub.undeclared:
            raise OntobnError(f"{iri} is already the IRI of '{known.label}'. Give another.")
        return known._replace(label=label) if iri in hub.undeclared else known
    if hub.names.candidates(label):
        if iri is None:
            return hub.names.resolve([label])[0]
        if any(folded(one.label) == folded(label) for one in hub.names.candidates(label)):
            raise OntobnError(
                Message(
                    f"'{label}' is already a concept's label. Leave out ",
                    Setting("iri"),
                    ", or give another label.",
                )
            )
    iri = iri or authoring.iri_for(
        label, namespace_for(ontology.own_classes(), ontology.header.names, ontology.prefixes.get(""))
    )
    try:
        pyoxigraph.NamedNode(iri)
    except ValueError as error:
        raise OntobnError(
            Message(f"'{iri}' is not an IRI ({error}). Give a whole one with ", Setting("iri"), ".")
        ) from error
    ontology.focus([iri])
    if ontology.triples.pairs(node(iri)) or ontology.import_describing(iri):
        raise OntobnError(
            Message(f"{iri} already names something in this hub. Give another IRI with ", Setting("iri"), ".")
        )
    return Concept(iri, label)


def _describe(ontology: EditedOntology, concept: Concept) -> None:
    subject, triples, hub = node(concept.iri), ontology.triples, ontology.graph
    if concept.states:
        triples.remove(lambda s, p, _: (s, p) == (subject, node(f"{ONTOBN}states")))
    added = Triples()
    authoring.add_concept(added, concept)
    known = concept.iri in hub.concepts and concept.iri not in hub.undeclared
    for term, predicate, target in added:
        if not (known and term == subject and predicate in (TYPE, LABEL)):
            triples.add(term, (predicate, target))


def _state(triples: Triples, statement: Statement, property_: str, *, marked: bool) -> None:
    """A bare axiom is `marked` where it would otherwise be read as a copy of an annotated one."""
    authoring.add_statements(triples, [statement], {(statement.stated_on, statement.level): property_})
    if marked and not (statement.citations or statement.year or statement.lag):
        owner = node(getattr(statement, statement.stated_on))
        mark = node(f"{ONTOBN}uncited"), text("true", f"{XSD}boolean")
        triples.annotate(owner, SUBCLASS_OF, triples.objects(owner, SUBCLASS_OF)[-1], [mark])


def _cleaned(texts: Texts) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, [texts] if isinstance(texts, str) else texts))))
