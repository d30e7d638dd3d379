"""Writing a curator's decisions into an ontology, and taking a rejection back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ontobn.errors import OntobnError
from ontobn.ontology.records import Statement, lacking
from ontobn.ontology.rejections import REJECTED_CAUSE, Rejection, rejections_of
from ontobn.ontology.syntax.triples import ANNOTATION_PROPERTY, Triples, node, text, value_of
from ontobn.reasoning.editing.adding import bare_of, property_of, state
from ontobn.reasoning.editing.edits import Edit, EditedOntology
from ontobn.reasoning.review.decisions import bearing_rows, decided, refuse_cycles
from ontobn.reasoning.review.resolving import ReviewError
from ontobn.reasoning.review.sources import is_same_source
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term

_REJECTED = node(REJECTED_CAUSE)
_NOT_STORED = ("score", "cause_words", "effect_words", "standing", "hub_statement")


def plain_rows(suggestions: Iterable[Suggestion]) -> dict[str, Any]:
    """The arguments of `add_reviewed`, as a journal can store them."""
    numbered = [one._replace(row=one.row or place) for place, one in enumerate(suggestions, 1)]
    defaults = Suggestion._field_defaults
    return {
        "rows": [
            {
                key: value
                for key, value in one._asdict().items()
                if key not in _NOT_STORED and (key not in defaults or value != defaults[key])
            }
            for one in bearing_rows(numbered)
        ],
        "undecided": [one.row for one in numbered if one.accept is None],
    }


def add_reviewed(
    ontology: EditedOntology, *, rows: Sequence[Mapping[str, Any]], undecided: Sequence[int]
) -> Edit:
    hub = ontology.graph
    decisions = decided(hub, list(map(_suggestion, rows)))
    outcomes = {**decisions.outcomes, "undecided": undecided}
    statements, rejections = decisions.statements, (*decisions.rejections, *decisions.withdrawn)
    if not (statements or rejections):
        return Edit(hub, hub, outcomes=outcomes)
    ontology.focus(
        {*(getattr(one, one.stated_on) for one in statements), *(one.effect for one in rejections)}
    )
    _state_all(ontology, list(statements))
    for one in decisions.rejections:
        ontology.triples.add(node(one.effect), (_REJECTED, text(one.text)))
        ontology.triples.declare(_REJECTED, ANNOTATION_PROPERTY)
    _withdraw(ontology.triples, decisions.withdrawn)
    after = ontology.outcome()
    if unread := lacking(statements, after.statements):
        raise ReviewError(
            {statements[one]: "this hub would not read the statement as given." for one in unread}
        )
    refuse_cycles(hub, after, statements)
    return Edit(hub, after, ontology.named(), outcomes=outcomes)


def remove_rejection(ontology: EditedOntology, cause: str, effect: str, *, citation: str | None) -> Edit:
    hub = ontology.graph
    first, second = hub.names.resolve([cause, effect])
    link = f"{first.label} -> {second.label}"
    chosen = [
        one
        for one in rejections_of(second)
        if one.cause == first.iri and (citation is None or is_same_source(citation, one.citation))
    ]
    if not chosen:
        raise OntobnError(
            f"No suggestion of {link}{f' from {citation}' if citation else ''} has been rejected."
        )
    ontology.focus([second.iri])
    _withdraw(ontology.triples, chosen)
    after = ontology.outcome()
    if set(chosen).intersection(rejections_of(after.concepts[second.iri])):
        raise OntobnError(f"Nothing was changed: an import holds the rejection of {link}. Edit that file.")
    return Edit(hub, after, {second.iri})


def _suggestion(row: Mapping[str, Any]) -> Suggestion:
    fields: dict[str, Any] = {key: tuple(one) if isinstance(one, list) else one for key, one in row.items()}
    fields.update(cause=Term(*row["cause"]), effect=Term(*row["effect"]), score=None)
    return Suggestion(**fields)


def _state_all(ontology: EditedOntology, statements: Sequence[Statement]) -> None:
    """A bare statement would be read as a copy of an annotated one, and so take its date. It is marked to stay."""
    bare = set(map(bare_of, statements))
    links = {one[:2] for one in bare}
    twins = [one for one in ontology.graph.statements if one[:2] in links and bare_of(one) in bare]
    at_risk = bare.difference(lacking(bare, twins))
    at_risk -= {bare_of(one) for one in twins if one.citations and one.heritable and not one.lag}
    kinds = {(one.stated_on, one.level): one for one in statements}
    properties = {kind: property_of(ontology, kinds[kind]) for kind in sorted(kinds)}
    for one in (*statements, *at_risk):
        state(ontology.triples, one, properties[one.stated_on, one.level], marked=True)


def _withdraw(triples: Triples, rejections: Iterable[Rejection]) -> None:
    if texts := {(node(one.effect), one.text) for one in rejections}:
        triples.remove(lambda s, p, o: p == _REJECTED and o[0] == '"' and (s, value_of(o).strip()) in texts)
