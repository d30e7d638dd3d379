"""Which column of a visitor's table holds each variable of a question."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from nicegui import ui

from ontobn.api.adjusting import Adjustment
from ontobn.api.hubs import Hub
from ontobn.explorer.models.parts import field
from ontobn.probability.effects.columns import Cohort


class ColumnChoices(ui.element):
    """The fields stay in place from one reading of a table to the next, so that no typed text is wiped."""

    def __init__(self, changed: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self._changed = changed
        self._chosen: dict[str, str] = {}
        self._selects: dict[str, ui.select] = {}
        self._is_showing = self.visible = False
        self.classes("a-columns").props("role=group aria-label=Columns")

    def among(self, hub: Hub) -> dict[str, str]:
        """The chosen headings by IRI, less those that were chosen for another hub's concepts."""
        return {iri: column for iri, column in self._chosen.items() if iri in hub.concepts}

    def forget(self) -> None:
        self._chosen, self._selects = {}, {}
        self.clear()

    def show(self, cohort: Cohort | None, adjustment: Adjustment, names: Iterable[str]) -> None:
        """With no cohort the fields stay as they are, since a choice may be what kept it from being read."""
        if cohort:
            nodes = (adjustment.variable(one)[0] for one in (adjustment.exposure, adjustment.outcome, *names))
            labels = {node.iri: node.label for node in nodes if node.iri}
            columns = {cohort.concepts.by_id[name].iri: column for name, column in cohort.columns.items()}
            headings = list(dict.fromkeys([*cohort.table.names, *columns.values()]))
            self._is_showing = True
            for iri in self._selects.keys() - labels.keys() - self._chosen.keys():
                self._selects.pop(iri).delete()
            for iri, label in labels.items():
                if iri not in self._selects:
                    with self:
                        select = ui.select(
                            headings, label=f"Column for {label}", with_input=True, clearable=True
                        )
                        self._selects[iri] = field(select, partial(self._choose, iri))
            for iri, select in self._selects.items():
                select.set_options(headings, value=columns.get(iri) or self._chosen.get(iri))
            self._is_showing = False
        self.visible = bool(self._selects)

    def _choose(self, iri: str, event: Any) -> Awaitable[None] | None:
        """A column leaves the concept that had it. A field that is cleared goes by the headings again."""
        if self._is_showing:
            return None
        self._chosen = {one: own for one, own in self._chosen.items() if one != iri and own != event.value}
        if event.value:
            self._chosen[iri] = event.value
        return self._changed()
