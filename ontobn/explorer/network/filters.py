"""The recipe's condition, concepts to avoid and most steps, which the network and the pathways share."""

from functools import partial
from typing import Any, NamedTuple

from nicegui import events, ui

from ontobn.api.hubs import Hub
from ontobn.cells.expressions import ExpressionError, as_typed
from ontobn.explorer.following import hub_of
from ontobn.explorer.network.selecting import set_avoided
from ontobn.explorer.picker import ConceptPicker
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, empty_state, hint
from ontobn.reasoning.pruning.where import column_names
from ontobn.reasoning.wording import counted, listed

_MOST_COLUMNS = 40


class _Outcome(NamedTuple):
    """What a condition does to the hub's statements."""

    summary: str = ""
    notes: tuple[str, ...] = ()
    fault: ExpressionError | None = None


class Filters(ui.column):
    """The fields fold away, but whatever is in force, and any doubt about it, stays in sight."""

    def __init__(self, visit: Visit, bar: ui.element) -> None:
        """The button that unfolds the fields goes into `bar`."""
        super().__init__()
        self._visit = visit
        self._shown: dict[str, Any] = {"where": None, "max_steps": None}
        with bar:
            self._switch = button("More filters", self._fold, icon="filter_alt").props("aria-expanded=false")
        with self.classes("x-filters"):
            with ui.element().classes("x-filter-fields") as self._fields:
                self._where = ui.input("Condition", placeholder="level >= 2 and year > 2000").classes(
                    "x-where"
                )
                self._steps = ui.input("Most steps").props("mask=### inputmode=numeric").classes("x-steps")
                self._avoid = ConceptPicker("Avoid", partial(hub_of, visit)).on_value_change(
                    self._avoid_chosen
                )
                self._columns = hint("").classes("w-full")
            self._in_force = ui.element().classes("x-in-force")
        for field, settled in (self._where, self._where_settled), (self._steps, self._steps_settled):
            field.props("dense outlined autocomplete=off spellcheck=false bg-color=white")
            # The text comes with the event, since the field's own value may reach the server later.
            for event in "keydown.enter", "focusout":
                field.on(event, settled, js_handler="event => emit(event.target.value)")
        self._fields.visible = self.visible = False

    async def _fold(self) -> None:
        self._fields.visible = not self._fields.visible
        self._switch.props["aria-expanded"] = str(self._fields.visible).lower()
        await self.refresh()

    def _where_settled(self, event: events.GenericEventArguments) -> Any:
        return self._set("where", event.args.strip() or None)

    def _steps_settled(self, event: events.GenericEventArguments) -> Any:
        steps = int(event.args) if event.args.isdecimal() else None
        if steps == 0:
            self._steps.value = str(self._visit.recipe.max_steps or "")
            return self._visit.tell(
                "A path has 1 step or more. Leave “Most steps” empty for paths of any length."
            )
        return self._set("max_steps", steps)

    def _set(self, name: str, value: object) -> Any:
        """Only a text that was edited counts: the other view's fields may have changed the recipe since."""
        if value == self._shown[name]:
            return None
        self._shown[name] = value
        return self._visit.change(**{name: value})

    async def _avoid_chosen(self) -> None:
        if concept := self._avoid.concept:
            self._avoid.value = None
            await set_avoided(self._visit, concept.iri, True)

    async def refresh(self) -> None:
        visit = self._visit
        hub, recipe = hub_of(visit), visit.recipe
        for name, field in ("where", self._where), ("max_steps", self._steps):
            # Only a value that was set elsewhere replaces the text, which may be half typed.
            if (value := getattr(recipe, name)) != self._shown[name]:
                self._shown[name], field.value = value, str(value or "")
        if self._fields.visible:
            names = await visit.run(partial(column_names, hub))
            self._columns.text = (
                f"Columns: {listed(list(map(as_typed, names)), _MOST_COLUMNS)}. "
                "Put text in 'quotes', and press Enter."
            )
        outcome = await visit.run(partial(_outcome, hub, recipe.where)) if recipe.where else _Outcome()
        if recipe is not visit.recipe:
            return
        self.visible = bool(self._fields.visible or recipe.where or recipe.avoid or recipe.max_steps)
        with self._in_force.clear():
            if recipe.where:
                _chip(f"Where {recipe.where}", partial(visit.change, where=None))
            for iri in recipe.avoid:
                _chip(f"Avoid {hub.concepts[iri].label}", partial(set_avoided, visit, iri, False))
            if recipe.max_steps:
                _chip(f"Up to {counted(recipe.max_steps, 'step')}", partial(visit.change, max_steps=None))
            if outcome.fault:
                ui.label(visit.message(outcome.fault)).classes("x-fault").props("role=alert")
            elif outcome.summary:
                hint(outcome.summary).props("role=status")
            for note in outcome.notes:
                ui.label(note).classes("x-step")


def faulty_condition() -> None:
    """In place of a result. The `Filters` above it tell what is wrong."""
    empty_state(
        "filter_alt_off", "The condition cannot be used", "Correct it under “More filters”, or remove it."
    )


def _outcome(hub: Hub, condition: str) -> _Outcome:
    try:
        flow = hub.flow.where(condition)
    except ExpressionError as error:
        return _Outcome(fault=error)
    return _Outcome(
        f"The condition keeps {flow.stated:,} of {counted(len(hub.statements), 'statement')}.", flow.notes
    )


def _chip(text: str, remove: Any) -> None:
    chip = button(text, remove).props("icon-right=close").classes("x-chip")
    chip.props["aria-label"] = f"Remove the filter: {text}"
