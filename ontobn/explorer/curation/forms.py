"""The forms of edits. Each gives a function that brings it up to date with the hub."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from nicegui import ui

import ontobn
from ontobn.api.hubs import Hub
from ontobn.errors import OntobnError
from ontobn.explorer.picker import ConceptPicker
from ontobn.explorer.shelf import Edit
from ontobn.explorer.widgets import hint
from ontobn.ontology.records import LEVELS
from ontobn.reasoning.editing.adding import columns_of
from ontobn.reasoning.wording import counted

Apply = Callable[[Edit], Awaitable[bool]]
_FIELD = "outlined dense"
_SIGNS = {"": "None", "+": "Raises", "-": "Lowers"}


def statement_form(
    hub: Callable[[], Hub], selected: Callable[[], Iterable[str]], apply: Apply
) -> Callable[[], None]:
    cause, effect = (ConceptPicker(end, hub, selected).classes("w-full") for end in ("Cause", "Effect"))
    with ui.row().classes("w-full no-wrap gap-2"):
        level = ui.select({}, label="Evidence").props(_FIELD).classes("grow")
        year = ui.input("Year").props(f"{_FIELD} mask=#### inputmode=numeric").classes("w-24")
    with ui.row().classes("w-full no-wrap gap-2"):
        sign = ui.select(_SIGNS, value="", label="Sign").props(_FIELD).style("flex: 1 0 118px")
        probability = ui.input("Probability").props(f"{_FIELD} inputmode=decimal").style("flex: 1 1 104px")
        count = ui.input("Count").props(f"{_FIELD} inputmode=numeric").style("flex: 1 1 76px")
    citations = ui.textarea("Citations, one to a line").props(f"{_FIELD} autogrow").classes("w-full")
    columns = ui.textarea("Own columns, as name = text").props(f"{_FIELD} autogrow").classes("w-full")
    lag = ui.checkbox("The effect comes one time step later").props("dense")
    on_cause = ui.checkbox("Kinds of the cause inherit it, not kinds of the effect").props("dense")

    async def add() -> None:
        if not _filled(cause, effect):
            return
        try:
            numbers = {"probability": _number(probability, float), "count": _number(count, int)}
            own = columns_of((columns.value or "").splitlines())
        except OntobnError as error:
            ui.notify(str(error))
            return
        edit = partial(
            ontobn.add_statement,
            cause=cause.value,
            effect=effect.value,
            level=level.value,
            citations=(citations.value or "").splitlines(),
            year=int(year.value) if year.value else None,
            lag=int(bool(lag.value)),
            stated_on="cause" if on_cause.value else "effect",
            sign=sign.value or None,
            columns=own,
            **numbers,
        )
        await _applied(apply, edit, citations, year, sign, probability, count, columns)

    def refresh() -> None:
        scale, ends = hub().scale, {1: " (weakest)", 4: " (strongest)"}
        levels = {one: f"Level {one}{ends.get(scale.strength(one), '')}" for one in LEVELS}
        if levels != level.options:
            level.set_options(levels, value=scale.strength(1))
        cause.suggest()
        effect.suggest()

    ui.button("Add statement", icon="add", on_click=add).props("unelevated no-caps")
    return refresh


def concept_form(
    hub: Callable[[], Hub], selected: Callable[[], Iterable[str]], apply: Apply
) -> Callable[[], None]:
    name = ui.input("Name").props(_FIELD).classes("w-full")
    parent = ConceptPicker("A kind of (optional)", hub, selected).props("clearable").classes("w-full")
    definition = ui.textarea("Definition").props(f"{_FIELD} autogrow").classes("w-full")
    states = ui.textarea("States, one to a line").props(f"{_FIELD} autogrow").classes("w-full")
    constant = ui.checkbox("Constant over a stay, as age is").props("dense")
    iri = ui.input("IRI (optional)").props(_FIELD).classes("w-full")

    async def add() -> None:
        if not (_filled(name) and (not parent.value or _filled(parent))):
            return
        edit = partial(
            ontobn.add_concept,
            label=name.value or "",
            parents=parent.value or (),
            definition=definition.value,
            states=(states.value or "").splitlines(),
            constant=constant.value or None,
            iri=(iri.value or "").strip() or None,
        )
        await _applied(apply, edit, name, definition, states, constant, iri)

    ui.button("Add concept", icon="add", on_click=add).props("unelevated no-caps")
    return parent.suggest


def removal_form(
    hub: Callable[[], Hub], selected: Callable[[], Iterable[str]], apply: Apply
) -> Callable[[], None]:
    concept = ConceptPicker("Concept to remove", hub, selected).classes("w-full")

    def foresee() -> None:
        losses.text = "Its statements go with it, and its kinds move up to its parents."
        if (iri := concept.value) in hub().concepts:
            statements = counted(sum(iri in one[:2] for one in hub().statements), "statement")
            losses.text += f" It has {statements} and {counted(len(hub().children.get(iri, ())), 'kind')}."

    async def remove() -> None:
        if _filled(concept):
            await apply(partial(ontobn.remove_concept, name=concept.value))

    def refresh() -> None:
        concept.suggest()
        foresee()

    concept.on_value_change(foresee)
    ui.button("Remove concept", icon="delete_outline", on_click=remove).props("unelevated no-caps")
    losses = hint("")
    return refresh


async def _applied(apply: Apply, edit: Edit, *fields: ui.input | ui.select | ui.checkbox) -> None:
    """Then empty the fields, but not one that has been typed in since."""
    used = [field.value for field in fields]
    if await apply(edit):
        for field, value in zip(fields, used, strict=True):
            if field.value == value:
                field.value = False if isinstance(field, ui.checkbox) else ""


def _number(field: ui.input, read: Callable[[str], Any]) -> Any:
    """None if the field is empty. A number field of the browser's would give that for a slip too."""
    text = (field.value or "").strip()
    try:
        return read(text) if text else None
    except ValueError:
        field.run_method("focus")
        raise OntobnError(
            f"'{text}' does not fit '{field.label}'. Give a number such as 0.25, or a count such as 12."
        ) from None


def _filled(*fields: ui.input | ConceptPicker) -> bool:
    """If one is empty or may mean several concepts, say so and put the cursor there."""
    for field in fields:
        several = isinstance(field, ConceptPicker) and len(field.meanings) > 1
        if several or not field.value:
            ambiguous = f"'{field.value}' is ambiguous. Choose one from the list under '{field.label}'."
            ui.notify(ambiguous if several else f"Fill in '{field.label}' first.")
            field.run_method("focus")
            return False
    return True
