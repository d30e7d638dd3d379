"""Choosing cases: uploaded tables and DICOM plans with a table to join, or a synthetic table."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nicegui import ui

from ontobn.api.case_tables import frame_of_cases
from ontobn.api.models import Model
from ontobn.api.saving import contents_of
from ontobn.cells.numbers import number_text
from ontobn.explorer.models.parts import OptionalFile, ResultPane, chip, field, show_notes
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, download, hint, table, upload_many
from ontobn.files import MemoryFile
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.names import expected_names
from ontobn.reasoning.wording import counted, listed
from ontobn.translators.tables.dicom.files import TABLE_SUFFIXES, parted

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN, _COLUMNS_SHOWN = 200, 60


class Inputs(tuple[MemoryFile, ...]):
    """Files that any call takes as its data, and the column that joins them, if the visitor named one."""

    id: str | None = None

    @property
    def name(self) -> str:
        """Without the names of DICOM files, which may be a patient's."""
        plans, tables = parted(self)
        return listed(
            [*([counted(len(plans), "DICOM file")] if plans else []), *(one.name for one in tables)], 3
        )


class CaseFiles:
    """Controls for a row. The visitor can look at the table that the files give, with `expected` names as a header."""

    def __init__(
        self,
        visit: Visit,
        label: str,
        changed: Callable[[], Awaitable[None]],
        expected: Iterable[str] = (),
        *,
        what: str,
        optional: bool = False,
    ) -> None:
        self.inputs: Inputs | None = None
        self._visit, self._changed, self._expected, self._is_optional = (
            visit,
            changed,
            list(expected),
            optional,
        )
        self._files: Sequence[MemoryFile] = ()
        upload_many(visit, label, (), self.take)  # DICOM files have any suffix, or none.
        self._chip = chip("", partial(self.take, ()))
        with ui.row().classes("items-center gap-2") as self._more:
            self._joined = OptionalFile(visit, f"Join a table to the {what}", TABLE_SUFFIXES, self._update)
            self._id = field(
                ui.input("Patient column, to join by", placeholder="The evident one"), self._update
            )
            self._id.props("stack-label debounce=600")
            button("Show the table", self._show, icon="table_view")
        self._chip.visible = self._more.visible = False

    async def take(self, files: Sequence[MemoryFile]) -> None:
        self._files = files
        await self._update()

    async def _update(self) -> None:
        inputs = Inputs([*self._files, *filter(None, [self._joined.path])] if self._files else [])
        self._id.visible = bool(self._joined.path) or (len(inputs) > 1 and bool(parted(inputs)[1]))
        inputs.id = (self._id.value or "").strip() or None if self._id.visible else None
        self.inputs, self._more.visible = inputs or None, bool(inputs)
        self._chip.text, self._chip.visible = Inputs(self._files).name, bool(inputs) and self._is_optional
        self._chip.props["aria-label"] = f"Remove {self._chip.text}"
        await self._changed()

    async def _show(self) -> None:
        if not (inputs := self.inputs):
            return
        with self._visit.client.content:
            dialog = ui.dialog(value=True)
            with dialog, ui.card().classes("w-full !max-w-screen-xl gap-2 m-models"):
                with ui.row().classes("w-full items-center"):
                    title = ui.label(inputs.name).classes("m-title flex-1 basis-56")
                    actions = ui.row()
                    button("Close", dialog.close)
                outcome = ResultPane(self._visit)
        dialog.on("hide", dialog.delete)
        frame = await outcome.of(partial(frame_of_cases, inputs, self._expected, DataMapping(), inputs.id))
        if frame is not None:
            title.text = f"{inputs.name}: {counted(len(frame), 'row')}"
            with actions:
                button(
                    "Download the table", partial(download, self._visit, frame, "cases.csv"), icon="download"
                )
            with outcome:
                _rows_of(frame)


def _rows_of(frame: pd.DataFrame) -> None:
    show_notes(frame.attrs["notes"])
    part = frame.iloc[:_ROWS_SHOWN, :_COLUMNS_SHOWN]
    if part.shape != frame.shape:
        hint(f"These are the first {len(part):,} rows and {part.shape[1]} columns. The download has all.")
    keys = [f"c{place}" for place in range(part.shape[1])]
    cells = part.astype(object).where(part.notna(), "").to_numpy().tolist()
    texts = ([number_text(cell) if isinstance(cell, float) else cell for cell in row] for row in cells)
    rows = [dict(zip(keys, row, strict=True)) for row in texts]
    table(rows, dict(zip(keys, part.columns, strict=True)), per_page=10).props(remove="wrap-cells")


def header_names(model: Model) -> list[str]:
    return expected_names(model.aliases, model.mapping or DataMapping())


def table_choice(
    visit: Visit,
    model: Model,
    what: str,
    sample: Callable[[Model], pd.DataFrame],
    chosen: Callable[[Inputs], Awaitable[None]],
) -> None:
    name = f"synthetic-{what}.csv"
    made: list[MemoryFile] = []

    async def changed() -> None:
        if files.inputs:
            saving.visible = files.inputs[0] in made
            await chosen(files.inputs)

    async def synthetic() -> None:
        if content := await visit.attempt(lambda: contents_of(sample(model), Path(name))[Path(name)]):
            made[:] = [MemoryFile(name, content)]
            await files.take(made)

    with ui.row().classes("items-center w-full gap-2"):
        files = CaseFiles(visit, f"Upload {what}", changed, header_names(model), what=what)
        button(f"Try synthetic {what}", synthetic, icon="science")
        saving = button("Download it", lambda: download(visit, partial(sample, model), name))
        saving.visible = False
