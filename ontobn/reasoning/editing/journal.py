"""Edits as plain data, so that they can be stored, and made again on a file that has changed since."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, cast

from ontobn.ontology.records import Concept, Statement, lacking
from ontobn.reasoning.editing import adding, citing, removing, reviewed
from ontobn.reasoning.editing.edits import Edit, EditedOntology

Action = Literal[
    "add_statement",
    "add_concept",
    "remove_statement",
    "remove_concept",
    "add_reviewed",
    "remove_rejection",
    "cite",
]
_ACTIONS: dict[Action, Callable[..., Edit]] = {
    "add_statement": adding.add_statement,
    "add_concept": adding.add_concept,
    "remove_statement": removing.remove_statement,
    "remove_concept": removing.remove_concept,
    "add_reviewed": reviewed.add_reviewed,
    "remove_rejection": reviewed.remove_rejection,
    "cite": citing.cite,
}
_MOST_CLASSES = 2000
"""The excerpt for more would be so much of a document that it is quicker to take the whole."""


class RecordedEdit(NamedTuple):
    """What was asked, and what it did: its `summary`, the IRI of a concept `minted`, and the statements `removed`.

    `replaced` has the concepts that it changed or removed, as they were before.
    """

    action: Action
    arguments: Mapping[str, Any]
    summary: str = ""
    minted: str | None = None
    removed: tuple[Mapping[str, Any], ...] = ()
    replaced: tuple[Mapping[str, Any], ...] = ()

    @property
    def is_local(self) -> bool:
        """Whether an excerpt of the document is enough for it."""
        effects = {tuple(row["effect"]) for row in self.arguments.get("rows", ())}
        return self.action not in ("remove_concept", "cite") and len(effects) <= _MOST_CLASSES

    def make(self, ontology: EditedOntology) -> Edit:
        arguments = dict(self.arguments)
        if only := arguments.get("only"):
            arguments["only"] = _statement(only)
        return _ACTIONS[self.action](ontology, **arguments)

    def with_outcome(self, edit: Edit, summary: str) -> "RecordedEdit":
        minted = next((one.iri for one in edit.added_concepts), None)
        changed = (*edit.changed_concepts, *edit.removed_concepts) if self._edits_concepts else ()
        replaced = (edit.before.concepts.get(one.iri, one) for one in changed)
        return self._replace(
            summary=summary,
            minted=minted,
            removed=() if edit.cited else tuple(map(_plain, edit.removed)),
            replaced=tuple(map(_plain, replaced)),
        )

    def with_iris(self, now: Mapping[str, str]) -> "RecordedEdit":
        """The same edit, for a file in which new concepts were given other IRIs."""

        def renamed(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {key: renamed(one) for key, one in value.items()}
            if isinstance(value, list):
                return list(map(renamed, value))
            return now.get(value, value) if isinstance(value, str) else value

        return self._replace(
            arguments=renamed(self.arguments),
            removed=tuple(map(renamed, self.removed)),
            replaced=tuple(map(renamed, self.replaced)),
        )

    def unforeseen(self, removed: Iterable[Statement]) -> set[Statement]:
        """Of the statements that it would now remove, those that it did not at first."""
        if self.action == "cite":  # It only adds to them.
            return set()
        return set(lacking(removed, map(_statement, self.removed)))

    def harms(self, old: Concept, new: Concept | None) -> bool:
        """Whether turning one concept into another would now take away something that it did not at first."""
        only_adds = self.action == "add_concept" and new is not None and old.states in ((), new.states)
        return self._edits_concepts and not only_adds and _plain(old) not in self.replaced

    @property
    def _edits_concepts(self) -> bool:
        return self.action not in ("add_reviewed", "remove_rejection")


def recorded(edit: "partial[Edit]") -> RecordedEdit:
    return RecordedEdit(
        cast(Action, edit.func.__name__), {key: _plain(one) for key, one in edit.keywords.items()}
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Statement | Concept):
        # The edits that an earlier version stored have no such field.
        value = {
            key: one for key, one in value._asdict().items() if one or key not in ("rejected", "constant")
        }
    if isinstance(value, Mapping):
        return {key: _plain(one) for key, one in value.items()}
    return list(map(_plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _statement(values: Mapping[str, Any]) -> Statement:
    fields: dict[str, Any] = {
        key: tuple(one) if isinstance(one, list) else one for key, one in values.items()
    }
    return Statement(**fields)
