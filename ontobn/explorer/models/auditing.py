"""Holding a network's arcs against a visitor's data."""

from functools import partial

from nicegui import ui

import ontobn
from ontobn.api.auditing import Audit
from ontobn.api.column_matching import ColumnMatch
from ontobn.api.models import Model
from ontobn.explorer.models.columns import ColumnPicker
from ontobn.explorer.models.node_rows import Purpose
from ontobn.explorer.models.parts import ResultPane, probability_table, run_bar, show_notes
from ontobn.explorer.models.reviewing import offer_review
from ontobn.explorer.models.samples import training_cases
from ontobn.explorer.models.tables import Inputs, table_choice
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, download
from ontobn.translators.reports import data_audits

_PURPOSE = Purpose(for_fit=True, unmatched="With no column, it counts as latent.")
_HEADINGS = {
    "arc": "Arc",
    "verdict": "The data say",
    "bits": "Bits",
    "q": "q",
    "rows": "Rows",
    "note": "Note",
}


class AuditPanel:
    def __init__(self, visit: Visit, network: Model) -> None:
        self._visit, self._network = visit, network
        table_choice(visit, network, "cases", training_cases, self._take)
        self._picker = ColumnPicker(visit, network, _PURPOSE, "cases", self._changed, self._started)
        self._run = run_bar(self._audit)
        self._outcome = ResultPane(visit)
        self._outcome.empty(
            "rule",
            "Test the arcs against your data",
            "Give a table with a row for each case, to see which arcs it supports and which are missing.",
        )

    async def _take(self, file: Inputs) -> None:
        self._run.visible = False
        await self._picker.take(file)

    def _changed(self) -> None:
        self._outcome.forget()

    def _started(self, match: ColumnMatch) -> None:
        self._run.visible = True

    async def _audit(self) -> None:
        match, data = await self._picker.settled(), self._picker.file
        if not (match and data):
            return
        found = await self._outcome.of(partial(ontobn.audit, self._network, data=data, mapping=match.mapping))
        if found:
            self._picker.unfold(False)
            with self._outcome:
                self._show(found)
        self._outcome.reveal()

    def _show(self, found: Audit) -> None:
        data = found.data
        assert data
        ui.label(data_audits.headline(data)).classes("m-title").props("role=status")
        with show_notes([*data_audits.coverage(data), *data.notes]):
            if data.missing:
                button("Review the missing arcs", partial(self._review, found), icon="rule")
                button(
                    "Review sheet",
                    partial(download, self._visit, found.review, "review.csv"),
                    icon="download",
                )
            button("CSV", partial(download, self._visit, found, "audit.csv"), icon="download")
        label = {name: one.label for name, one in self._network.by_id.items()}
        rows = [
            {
                "arc": f"{label[arc.cause]} → {label[arc.effect]}",
                "verdict": arc.verdict,
                "bits": None if arc.bits is None else round(arc.bits, 3),
                "q": arc.q,
                "rows": f"{arc.rows:,}",
                "note": data_audits.note_on(arc).replace(" -> ", " → "),
            }
            for arc in data_audits.by_verdict(data)
        ]
        probability_table(rows, _HEADINGS, numbers=["bits", "q"])

    async def _review(self, found: Audit) -> None:
        await offer_review(self._visit, self._network, found.review, "Arcs that the data show missing.")
