"""The effects in a visitor's table, which stays in memory."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui

from ontobn.api.adjusting import CheckedSet
from ontobn.api.estimating import estimate
from ontobn.explorer.adjusting.columns import ColumnChoices
from ontobn.explorer.listing import listing
from ontobn.explorer.models.parts import OptionalFile
from ontobn.explorer.models.tables import CaseFiles
from ontobn.explorer.models.wording import in_controls
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import heading, hint
from ontobn.probability.effects.columns import Cohort, NoValuesError
from ontobn.probability.effects.results import Effects
from ontobn.translators.reports.effects import adjustment_lines, data_lines, effects_table, effects_title


class Estimates(ui.column):
    """`reread` is called when the table or its mapping changes, and `redo` when what is compared does."""

    def __init__(
        self, visit: Visit, reread: Callable[[], Awaitable[None]], redo: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._visit, self._redo = visit, redo
        self._chosen: dict[str, str] = {}

        async def start_anew() -> None:
            self.columns.forget()
            await reread()

        with self.classes("x-card a-effects"):
            with ui.row().classes("c-bar"):
                heading("The effect in your data")
                self.table = CaseFiles(visit, "Upload patients", start_anew, what="patients", optional=True)
                self.mapping = OptionalFile(visit, "Upload their mapping", [".toml"], start_anew)
                self._main_effects = ui.checkbox("Main effects", value=False, on_change=redo)
                self._main_effects.tooltip("Estimate by a regression, where strata are too small to compare")
            self.columns = ColumnChoices(reread)
            self._body = ui.column().classes("w-full gap-2")

    def forget_choices(self) -> None:
        self._chosen = {}

    def worked_out(self, cohort: Cohort, check: CheckedSet) -> Effects:
        """On the ticked set if that is valid, and else on the best that the rows can serve."""
        return estimate(
            check.adjustment,
            cohort,
            check if check.valid else None,
            self._chosen.get("reference"),
            self._chosen.get("outcome_state"),
            main_effects=bool(self._main_effects.value),
        )

    def show(self, found: Effects | Exception | None, *, is_ticked: bool = False) -> None:
        self._main_effects.visible = found is not None
        with self._body.clear():
            if found is None:
                hint(
                    "Give a table with a row for each patient, and choose the concepts' columns. "
                    "Those with a column then count as measured. The rows stay in memory, and are never saved."
                )
            elif isinstance(found, NoValuesError):
                ui.label(f"{found.problem} Choose the columns above.").classes("x-fault").props("role=alert")
            elif isinstance(found, Exception):
                self.forget_choices()
                ui.label(self._visit.message(found)).classes("x-fault").props("role=alert")
            else:
                self._effects(found, is_ticked)

    def _effects(self, effects: Effects, is_ticked: bool) -> None:
        with ui.row().classes("c-bar"):
            self._select("reference", "Compare with", [one.level for one in effects.crude], effects.reference)
            if effects.outcome_state is not None:
                self._select("outcome_state", "Risk of", list(effects.outcome_states), effects.outcome_state)
        if effects.adjusted and not is_ticked:
            hint("The ticked set is not valid, so these figures use one that is.")
        first, *others = adjustment_lines(effects)
        ui.label(first).classes("x-heading" if effects.adjusted else "x-fault")
        if others:
            hint("\n".join(map(in_controls, others)))
        ui.label(effects_title(effects))
        headings, *rows = effects_table(effects)
        keys = [f"e{place}" for place in range(len(headings))]
        cells = [dict(zip(keys, row, strict=True)) for row in rows]
        listing(cells, dict(zip(keys, headings, strict=True)), name="Effects", page=len(cells))
        hint("\n".join(map(in_controls, data_lines(effects))))

    def _select(self, setting: str, label: str, options: list[str], value: str) -> None:
        async def chosen(event: Any) -> None:
            self._chosen[setting] = event.value
            await self._redo()

        ui.select(options, label=label, value=value, on_change=chosen).props("dense outlined options-dense")
