"""The columns that name the plan or the patient and hold the time, and how time is cut into slices."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nicegui import ui

from ontobn.api.column_matching import ColumnMatch
from ontobn.api.models import Model
from ontobn.explorer.models.parts import ResultPane, field
from ontobn.ontology.listing import severities
from ontobn.probability.data.mapping import SUMMARIES, DataMapping


class ColumnRole:
    """A column that is no node's. A guess is shown as one, and a person's own choice outlasts the table."""

    def __init__(self, label: str, changed: Callable[[], Any], *, optional: bool = False) -> None:
        self._guess: str | None = None
        self._select = field(ui.select([], label=label, with_input=True, clearable=optional), changed)
        self._select.on_value_change(self._mark)

    @property
    def column(self) -> str | None:
        column: str | None = self._select.value
        return column

    def offer(self, columns: Sequence[str], guess: str | None) -> None:
        is_own = self.column in columns and self.column != self._guess
        self._guess = None if is_own else guess
        self._select.set_options(list(columns), value=self.column if is_own else guess)
        self._mark()

    def _mark(self) -> None:
        is_guess = self.column == self._guess
        self._select.props["hint"] = (
            "None chosen" if not self.column else "A guess" if is_guess else "Your choice"
        )


class Timing:
    """How a long table is cut into slices."""

    def __init__(self, model: Model, changed: Callable[[], Any], *, for_fit: bool) -> None:
        self._beneath = DataMapping() if for_fit else model.mapping or DataMapping()
        self._id, self._time = ColumnRole("Patient column", changed), ColumnRole("Time column", changed)
        self._slice = field(ui.input("Slice length"), changed).props(
            "stack-label hint='Such as 1, 12h or 1d'"
        )
        self._summary = field(
            ui.select({one: one.capitalize() for one in SUMMARIES}, label="Value of a slice", clearable=True),
            changed,
        )
        self._summary.props("hint='For nodes with none of their own'")
        self._severity = field(ui.input("Worst value, for ties"), changed)
        self._severity.props("stack-label hint='Fever=no;yes | CRP=highest'")

    @property
    def columns(self) -> list[str | None]:
        return [self._id.column, self._time.column]

    def offer(self, match: ColumnMatch) -> None:
        self._id.offer(match.columns, match.guesses.patient)
        self._time.offer(match.columns, match.guesses.time)
        self._show_defaults(match.mapping)

    def ready(self, outcome: ResultPane) -> bool:
        if not (chosen := len(set(self.columns) - {None}) == 2):
            outcome.fault("Choose two different columns, under “Patient column” and “Time column”.")
        return chosen

    def options(self) -> dict[str, Any]:
        """For the run itself."""
        return {"id": self._id.column, "time": self._time.column, "slice": self._length}

    def for_mapping(self) -> dict[str, Any]:
        """A mapping cannot change the slice that a model was fitted with."""
        return {
            "slice": None if self._beneath.slice else self._length,
            "summary": self._summary.value,
            "severity": severities(filter(str.strip, (self._severity.value or "").split("|"))),
        }

    @property
    def _length(self) -> str | None:
        return (self._slice.value or "").strip() or None

    def _show_defaults(self, mapping: Mapping[str, Any]) -> None:
        """What holds while the fields are empty."""
        orders = {name: node.severity for name, node in self._beneath.nodes.items()}
        orders |= {name: node["severity"] for name, node in mapping["nodes"].items() if "severity" in node}
        self._slice.props["placeholder"] = mapping.get("slice") or self._beneath.slice or "1, or 1d for dates"
        self._severity.props["placeholder"] = " | ".join(
            f"{name}={';'.join(order)}" for name, order in orders.items() if order
        )
