"""Setting a variable by intervention, on its card in the evidence panel."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from nicegui import ui

import ontobn
from ontobn.api.models import Model
from ontobn.explorer.models.wording import in_controls
from ontobn.probability.inference.queries import Posteriors
from ontobn.probability.network import Variable


def answer_after(
    model: Model, values: Mapping[str, Any], intervened: Collection[str], targets: Sequence[str]
) -> Posteriors:
    """The `values` are findings, but for those of the `intervened`. A target may be `not_identified`."""
    given = {name: value for name, value in values.items() if name not in intervened}
    do = {name: value for name, value in values.items() if name in intervened}
    try:
        return ontobn.query(model, given, targets, do=do)
    except ontobn.NotIdentifiedError as error:
        return error.identified


class InterventionControls:
    """The choice between observing and setting, and the reason why a card has no bars."""

    def __init__(self, variable: Variable, box: ui.element, state: ui.select) -> None:
        self._box, self._state = box, state
        self.tick = (
            ui.checkbox("Set by intervention").props("dense size=xs color=deep-orange-9").classes("m-do")
        )
        self.tick.props["aria-label"] = f"Set {variable.label} by intervention"
        self.tick.on_value_change(self._mark)
        self._reason = ui.label().classes("m-reason")

    def _mark(self) -> None:
        self._state.label = "Set to" if self.tick.value else "Finding"
        self._box.classes(**{"add" if self.tick.value else "remove": "m-set"})

    def refuse(self, reason: str | None) -> None:
        self._reason.text = f"The effect cannot be identified. {in_controls(reason)}" if reason else ""
        self._box.classes(**{"add" if reason else "remove": "m-unidentified"})
