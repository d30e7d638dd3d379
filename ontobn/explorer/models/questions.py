"""Further questions on the findings of the Evidence panel: uncertain findings, explanations and sensitivity."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from nicegui import ui

import ontobn
from ontobn.api.explaining import Sensitivity
from ontobn.api.models import Model
from ontobn.api.saving import contents_of
from ontobn.errors import OntobnError
from ontobn.explorer.models.parts import ResultPane, chart_image, field, show_notes
from ontobn.explorer.visit import DRAWING, Visit
from ontobn.explorer.widgets import button, download, heading, hint, table
from ontobn.probability.data.weights import weights_of
from ontobn.probability.inference.queries import Posteriors
from ontobn.probability.network import Variable
from ontobn.translators.reports import sensitivity as words
from ontobn.translators.reports.most_probable import explanation_heading, tie_words

Finding = str | Mapping[str, float]
"""A state, or a weight for each."""


@contextmanager
def _dialog(visit: Visit, title: str, width: str) -> Iterator[ui.dialog]:
    with (
        visit.client.content,
        ui.dialog(value=True) as dialog,
        ui.card().classes(f"{width} m-models m-question"),
    ):
        with ui.row().classes("w-full items-center justify-between !flex-nowrap"):
            heading(title)
            button("Close", dialog.close).classes("shrink-0")
        yield dialog
    dialog.on("hide", dialog.delete)


def ask_for_weights(
    visit: Visit, variable: Variable, now: Finding | None, use: Callable[[Finding], Awaitable[None]]
) -> None:
    async def accept() -> None:
        weights = {state: number.value for state, number in numbers.items() if number.value is not None}
        try:
            weights_of(variable, weights, variable.states.index)
        except OntobnError as error:
            problem.text = str(error)
            return
        dialog.close()
        await use(weights)

    with _dialog(visit, f"An uncertain finding for {variable.label}", "w-[28rem]") as dialog:
        hint(
            "For each state, how likely is what you saw if that state is the true one? Only the ratios matter."
        )
        numbers = {
            state: ui.number(state, value=now[state] if isinstance(now, Mapping) else 1, step=0.1)
            .props("dense outlined")
            .classes("w-full")
            for state in variable.states
        }
        problem = ui.label().classes("m-problem").props("role=alert")
        ui.button("Use", on_click=accept).props("unelevated no-caps").classes("self-end")


async def show_explanation(visit: Visit, model: Model, given: Mapping[str, Finding]) -> None:
    async def ask() -> None:
        names = list(targets.value or ())
        if not (found := await outcome.of(lambda: ontobn.mpe(model, given, names))):
            return
        with outcome:
            ui.label(explanation_heading(found)).classes("m-title")
            show_notes([*found.notes, *([tie_words(found)] if found.tied else [])])
            rows = [
                {"Variable": model.by_id[name].label, "State": state} for name, state in found.states.items()
            ]
            _table(rows)
            button("CSV", partial(download, visit, found, "explanation.csv"), icon="download")

    with _dialog(visit, "Most probable explanation", "w-[36rem]"):
        targets = ui.select(
            _unobserved(model, given), label="Only these variables", multiple=True, with_input=True
        )
        field(targets, ask).classes("w-full !max-w-none !flex-none")
        outcome = ResultPane(visit)
    await ask()


def show_sensitivity(visit: Visit, model: Model, given: Mapping[str, Finding]) -> None:
    async def choose() -> None:
        states = list(model.by_id[target.value].states)
        state.set_options(states, value=states[-1])
        await ask()

    async def ask() -> None:
        name, chosen = target.value, state.value

        def drawn() -> tuple[Sensitivity, str | bytes]:
            found = ontobn.sensitivity(model, given, target=name, state=chosen)
            with DRAWING:
                (svg,) = contents_of(found, Path("tornado.svg")).values()
            return found, svg

        if not (result := await outcome.of(drawn)):
            return
        found, svg = result
        with outcome:
            show_notes(found.notes)
            chart_image(svg, words.headline(found))
            _table(list(map(words.finding_cells, found.findings)))
            hint(words.parameters_heading(found))
            _table(list(map(words.parameter_cells, found.parameters)))
            with ui.row():
                for kind in ("csv", "svg"):
                    button(
                        kind.upper(), partial(download, visit, found, f"sensitivity.{kind}"), icon="download"
                    )

    with _dialog(visit, "What a result depends on", "w-[60rem]"):
        with ui.row().classes("m-fields"):
            target = field(ui.select(_unobserved(model, given), label="Target", with_input=True), choose)
            state = field(ui.select([], label="State", with_input=True), ask)
        outcome = ResultPane(visit)
        with outcome:
            hint("Choose a target, to see which findings and which of the model's numbers move it most.")


def with_intervals(model: Model, given: Mapping[str, Finding], targets: Sequence[str]) -> Posteriors:
    """If there can be none, the notes say why."""
    plain = ontobn.query(model, given, targets)
    try:
        return ontobn.query(model, given, targets, interval=0.95)
    except OntobnError as error:
        plain.notes = [*plain.notes, error.message]
        return plain


def _unobserved(model: Model, given: Mapping[str, Finding]) -> dict[str, str]:
    return {one.id: one.label for one in model.variables if not isinstance(given.get(one.id), str)}


def _table(rows: Sequence[Mapping[str, str]]) -> None:
    """The rows are in their order already, and their numbers are text, which would sort wrongly."""
    if rows:
        made = table(rows, {name: name for name in rows[0]}, per_page=10)
        made.columns = [{**column, "sortable": False} for column in made.columns]
