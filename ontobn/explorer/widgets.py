"""Buttons, uploads, downloads and pictures, as all views use them."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from nicegui import events, ui

from ontobn.api.saving import contents_of
from ontobn.explorer.guard import MAX_UPLOAD_BYTES
from ontobn.explorer.visit import DRAWING, Visit
from ontobn.files import MemoryFile, plain_name, zipped
from ontobn.reasoning.structure import Structure
from ontobn.translators.networks.losses import collected_losses
from ontobn.translators.networks.notes import Note
from ontobn.translators.pictures import to_picture


def button(label: str, action: Callable[..., Any] | None = None, *, icon: str | None = None) -> ui.button:
    return ui.button(label, on_click=action, icon=icon).props("flat no-caps dense").classes("x-button")


def heading(text: str) -> ui.label:
    return ui.label(text).classes("x-heading").props("role=heading aria-level=2")


def hint(text: str) -> ui.label:
    return ui.label(text).classes("x-hint")


def empty_state(icon: str, title: str, text: str) -> ui.column:
    with ui.column().classes("x-empty") as box:
        ui.icon(icon, size="40px", color="blue-grey-4")
        heading(title)
        hint(text)
    return box


def table(rows: Sequence[Mapping[str, Any]], headings: Mapping[str, str], *, per_page: int = 25) -> ui.table:
    """Sortable, and searchable through its `filter`. Cells are text."""
    columns = [
        {"name": key, "field": key, "label": label, "sortable": True, "align": "left"}
        for key, label in headings.items()
    ]
    numbered = [{**row, "_key": place} for place, row in enumerate(rows)]
    found = ui.table(rows=numbered, columns=columns, row_key="_key", pagination=per_page)
    return found.props("flat bordered dense wrap-cells").classes("w-full")


def upload(
    visit: Visit, label: str, suffixes: Collection[str], received: Callable[[MemoryFile], Awaitable[Any]]
) -> ui.button:
    """A button that takes one file, which stays in memory. Its hidden input is named by the label."""
    return upload_many(visit, label, suffixes, lambda files: received(files[0]), multiple=False)


def upload_many(
    visit: Visit,
    label: str,
    suffixes: Collection[str],
    received: Callable[[list[MemoryFile]], Awaitable[Any]],
    *,
    multiple: bool = True,
) -> ui.button:
    """With no `suffixes`, it takes any file."""

    async def take(event: events.MultiUploadEventArguments) -> None:
        files = [MemoryFile(plain_name(one.name), await one.read()) for one in event.files]
        field.reset()
        await received(files)

    def refuse(event: events.GenericEventArguments) -> None:
        for name, is_of_kind in event.args:
            why = (
                f"Give at most {MAX_UPLOAD_BYTES >> 20} MiB at a time."
                if is_of_kind
                else f"“{label}” takes files that end in {' '.join(suffixes)}, also with .gz."
            )
            visit.tell(f"{plain_name(name)} was left out. {why}")

    field = ui.upload(
        multiple=multiple,
        on_multi_upload=take,
        auto_upload=True,
        max_total_size=MAX_UPLOAD_BYTES,
    )
    told = "all => emit(all.map(one => [one.file.name, one.failedPropValidation != 'accept']))"
    field.on("rejected", refuse, js_handler=told)
    field.classes("hidden").props["data-upload"] = label
    if suffixes:
        field.props["accept"] = ",".join([*suffixes, ".gz"])
    # In the browser, since it opens a file chooser only in answer to a click.
    pick = f"() => runMethod({field.id}, 'pickFiles', [])"
    return button(label, icon="upload").on("click", js_handler=pick)


async def asked_name(visit: Visit, title: str, suggestion: str) -> str | None:
    """None, if the visitor gives none."""
    with visit.client.content, ui.dialog() as dialog, ui.card().classes("w-96 gap-3"):
        heading(title)
        field = ui.input("Name", value=suggestion).props("outlined dense autofocus").classes("w-full")
        field.on("focus", js_handler="event => event.target.select()")
        field.on(
            "keydown.enter", lambda event: dialog.submit(event.args), js_handler="e => emit(e.target.value)"
        )
        _answers(dialog, "Save", lambda: field.value)
    return (await _answer_to(dialog) or "").strip() or None


async def confirmed(visit: Visit, question: str, action: str) -> bool:
    with visit.client.content, ui.dialog() as dialog, ui.card().classes("w-96 gap-3"):
        ui.label(question).classes("x-lines x-wrapped")
        _answers(dialog, action, lambda: True)
    return bool(await _answer_to(dialog))


def _answers(dialog: ui.dialog, action: str, value: Callable[[], object]) -> None:
    with ui.row().classes("self-end items-center gap-2"):
        button("Cancel", dialog.close)
        ui.button(action, on_click=lambda: dialog.submit(value())).props("unelevated no-caps")


async def _answer_to(dialog: ui.dialog) -> Any:
    answer = await dialog
    dialog.delete()
    return answer


async def download(visit: Visit, result: Any, name: str = "") -> None:
    """Anything that `ontobn.save` takes, or bytes, or a file, or a function that gives any. Several come zipped."""

    def made() -> tuple[bytes, str]:
        own = result() if callable(result) else result
        if isinstance(own, MemoryFile):
            return own.stored, own.name
        if isinstance(own, bytes):
            return own, name
        if Path(name).suffix in (".svg", ".png", ".pdf"):
            with DRAWING:
                files = contents_of(own, Path(name))
        else:
            files = contents_of(own, Path(name))
        if len(files) == 1:
            (content,) = files.values()
            return content.encode() if isinstance(content, str) else content, name
        return zipped(
            MemoryFile(path.name, content) for path, content in files.items()
        ), f"{Path(name).stem}.zip"

    def made_with_losses() -> tuple[tuple[bytes, str], list[Note]]:
        with collected_losses() as losses:
            return made(), losses

    if found := await visit.attempt(made_with_losses):
        file, losses = found
        visit.client.download(*file)
        with visit.client:
            for loss in losses:
                ui.notify(loss.message, multi_line=True)


def drawn(structure: Structure) -> str:
    """Its picture as SVG. This is slow work."""
    with DRAWING:
        return to_picture(structure, "svg").decode()


class Picture(ui.element, component="picture.js"):
    """One of our own SVGs, with zoom and pan. `picked` gets the `id`, `classes` and data of a group.

    A group can be picked, by click or keyboard, if it matches the selector `pickable`.
    """

    def __init__(
        self,
        label: str,
        picked: Callable[[dict[str, str]], Any] | None = None,
        *,
        pickable: str = ".node, .arc, .hidden-cause",
    ) -> None:
        super().__init__()
        self.props.update(label=label, svg="", pickable=pickable if picked else ":not(*)")
        if picked:
            self.on("pick", lambda event: picked(event.args))

    def show(self, svg: str) -> None:
        self.props["svg"] = svg
