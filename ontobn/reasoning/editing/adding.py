"""Adding a statement or a concept to an ontology."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import pyoxigraph

from ontobn.cells.values import name_key
from ontobn.errors import OntobnError
from ontobn.extraction.years import earliest_year, year_of_date
from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.ontology.editing import authoring
from ontobn.ontology.editing.conventions import namespace_for, property_for
from ontobn.ontology.names import folded
from ontobn.ontology.records import BOTH_SIGNS, LEVELS, Concept, End, Sign, Statement, lacking
from ontobn.ontology.syntax.triples import LABEL, SUBCLASS_OF, TYPE, Triples, node, text
from ontobn.ontology.terms import ONTOBN, XSD
from ontobn.ontology.vocabulary import Meaning
from ontobn.reasoning.checks.findings import worded
from ontobn.reasoning.checks.loops import refuse_new_cycle
from ontobn.reasoning.editing.edits import Edit, EditedOntology

Texts = str | Iterable[str]
_BUILT_IN_COLUMNS = {name_key(name) for name in (*Statement._fields, "citation", "origin", "inherited")} - {
    "remarks"
}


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
    sign: Sign | None = None,
    probability: float | None = None,
    count: int | None = None,
    columns: Mapping[str, object] | None = None,
) -> Edit:
    """The edits that an earlier version stored lack the arguments that have defaults."""
    if fault := fault_of_values(level, year, lag, stated_on, sign, probability, count):
        raise OntobnError(fault)
    cited = tuple(sorted(_cleaned(citations)))
    hub = ontology.graph
    first, second = hub.names.resolve([cause, effect])
    if first == second and not lag:
        raise OntobnError(
            Message(f"'{first.label}' can cause itself only one step later. Add ", Setting("lag", 1), ".")
        )
    new = Statement(first.iri, second.iri, level or hub.scale.strength(1), cited, year, int(lag), stated_on)
    new = new._replace(
        remarks=_remarks(columns or {}),
        sign=sign,
        probability=None if probability is None else abs(float(probability)),
        count=None if count is None else int(count),
    )
    twins = [
        one for one in hub.statements if one[:3] == new[:3] and one.stated_on == stated_on and one.heritable
    ]
    for one in twins:
        if _says_all(one, new):
            return Edit(hub, hub, already_there=one)
    for one in twins if count and cited else ():
        is_same_finding = (one.citations, one.lag, one.remarks) == (cited, lag, new.remarks)
        if one.count and is_same_finding and {one.sign, sign} != set(BOTH_SIGNS):
            raise OntobnError(
                f"Nothing was changed: {worded(hub, one)} has this citation, and the two counts would be added up. "
                "Remove that statement first."
            )
    ontology.focus([getattr(new, stated_on)])
    property_ = property_of(ontology, new)
    state(ontology.triples, new, property_, marked=bool(twins) or _may_hide(ontology.triples, new))
    # An annotation completes a bare statement, but a lagged statement must not take its place.
    bare = bare_of(new)
    if lag and not lacking([bare], twins):
        state(ontology.triples, bare, property_, marked=True)
    after = ontology.outcome()
    if lacking([new._replace(year=year or earliest_year(set(cited)))], after.statements):
        raise OntobnError(
            f"Nothing was changed: with {property_}, this hub would not read the statement as given."
        )
    refuse_new_cycle(hub, after, [new], heir=getattr(new, stated_on))
    return Edit(hub, after, ontology.named())


def fault_of_values(
    level: object, year: object, lag: object, stated_on: object, sign: object, probability: Any, count: Any
) -> str | None:
    if level not in (None, *LEVELS) or lag not in (0, 1) or stated_on not in ("cause", "effect"):
        return "The level must be 1 to 4, the lag 0 or 1, and stated_on 'cause' or 'effect'."
    if year is not None and year_of_date(str(year)) != year:
        return f"{year} is not a year of publication. Give four digits, such as 2015."
    if sign not in (None, *BOTH_SIGNS):
        return f"The sign must be + (raises) or - (lowers), not {sign!r}."
    if probability is not None and not (isinstance(probability, Real) and 0 <= float(probability) <= 1):
        return f"The probability must be a number from 0 to 1, not {probability!r}."
    if count is not None and not (isinstance(count, Integral) and 0 <= int(count) < 10**18):
        return f"The count must be a whole number, 0 or more, not {count!r}."
    return None


def property_of(ontology: EditedOntology, statement: Statement) -> str:
    """The IRI of the one with which the hub would state it. If there is none, it is declared."""
    schemas = (one.schema for one in ontology.imported.values())
    meaning = Meaning(statement.stated_on, statement.level)
    return property_for(ontology.triples, schemas, meaning, ontology.graph.scale)


def columns_of(lines: Iterable[str]) -> dict[str, str]:
    """
    >>> columns_of(["species = rat", "", "dose=LD=50"])
    {'species': 'rat', 'dose': 'LD=50'}
    """
    columns: dict[str, str] = {}
    for line in _cleaned(lines):
        heading, equals, cell = map(str.strip, line.partition("="))
        if not equals or heading in columns:
            raise OntobnError(f"Give each column once, as NAME=TEXT. '{line}' does not fit.")
        columns[heading] = cell
    return columns


def _says_all(old: Statement, new: Statement) -> bool:
    """Whether a statement has all that is given of another, of the same link and level."""
    return (
        old.lag == new.lag
        and set(new.citations) <= set(old.citations)
        and set(new.remarks) <= set(old.remarks)
        and all(
            getattr(new, name) in (None, getattr(old, name))
            for name in ("year", "sign", "probability", "count")
        )
    )


def _remarks(columns: Mapping[str, object]) -> tuple[str, ...]:
    """An empty cell gives none, as in a sheet."""
    remarks = set()
    for name, cell in columns.items():
        heading, value = " ".join(name.split()), "" if cell is None else str(cell).strip()
        if not heading or ": " in heading:
            raise OntobnError(f"'{name}' cannot head a column. Give a name with no colon.")
        if name_key(heading) in _BUILT_IN_COLUMNS:
            raise OntobnError(f"Every statement has the column '{heading}'. Give your own another name.")
        if value:
            remarks.add(f"{heading}: {value}")
    return tuple(sorted(remarks))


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
    constant: bool | None = None,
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
    is_turned = constant is not None and constant != old.constant
    new = new._replace(constant=is_turned and not old.constant)
    if old.iri in hub.concepts and old.iri not in hub.undeclared and not (is_turned or any(new[2:])):
        return Edit(hub, hub, already_there=old)
    ontology.focus([new.iri])
    if is_turned:
        ontology.triples.remove(lambda s, p, _: (s, p) == (node(new.iri), node(f"{ONTOBN}constant")))
    _describe(ontology, new)
    after = ontology.outcome()
    if is_turned and after.concepts[new.iri].constant != constant:
        raise OntobnError(f"Nothing was changed: an import makes '{old.label}' constant. Edit that file.")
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


def state(triples: Triples, statement: Statement, property_: str, *, marked: bool) -> None:
    """A bare axiom is `marked` where it would otherwise be read as a copy of an annotated one."""
    authoring.add_statements(triples, [statement], {(statement.stated_on, statement.level): property_})
    if marked and statement == bare_of(statement):
        owner = node(getattr(statement, statement.stated_on))
        mark = node(f"{ONTOBN}uncited"), text("true", f"{XSD}boolean")
        triples.annotate(owner, SUBCLASS_OF, triples.objects(owner, SUBCLASS_OF)[-1], [mark])


def _may_hide(triples: Triples, statement: Statement) -> bool:
    """Whether an axiom about its two concepts has a level of its own, and so may have any level's property."""
    ends = {node(statement.cause), node(statement.effect)}
    return any(
        triples.objects(axiom, node(f"{ONTOBN}level"))
        and ends <= {owner, *(term for _, term in triples.inside(target))}
        for axiom, owner, _, target in triples.annotated()
    )


def bare_of(statement: Statement) -> Statement:
    """With no annotation."""
    return Statement(*statement[:3], stated_on=statement.stated_on)


def _cleaned(texts: Texts) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, [texts] if isinstance(texts, str) else texts))))
