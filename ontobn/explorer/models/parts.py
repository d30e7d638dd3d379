"""What the panels of the Models tab share."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from nicegui import ui

from ontobn.api.models import Model
from ontobn.explorer.models.wording import in_controls, worded
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, empty_state, hint, table, upload
from ontobn.files import MemoryFile

Result = TypeVar("Result")
Field = TypeVar("Field", ui.select, ui.input)
Changed = Callable[[], Awaitable[None]]

_THREE_DIGITS = "p => p == null ? '' : p == 0 ? '0' : p < 0.001 ? p.toExponential(1) : p.toPrecision(3)"
_REVEAL = """setTimeout(() => {
  const pane = getHtmlElement(%d), top = pane?.getBoundingClientRect().top;
  if (top < 100 || top > innerHeight / 2) pane.scrollIntoView();
}, 100)"""
_TAKE_TYPED = """(event) => {
  const select = getElement(%d), inner = select.$refs.qRef, typed = event.target.value?.trim().toLowerCase();
  const marked = select.filteredOptions[inner.getOptionIndex()];
  if (event.key != "Enter" || !typed || (marked && marked.value != inner.modelValue?.value)) return;
  const holding = select.options.filter((one) => String(one.label).toLowerCase().includes(typed));
  const same = holding.filter((one) => String(one.label).toLowerCase() == typed);
  const [meant, rival] = same.length ? same : holding;
  if (!meant || rival || meant.value == inner.modelValue?.value) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  inner.toggleOption(meant);
}"""
"""Enter takes the one option that the typed text names. Quasar would go back to the option before."""


class ResultPane(ui.column):
    """The place for a result or a fault. It never shows those of settings that have since changed."""

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.classes("w-full gap-2 m-outcome")
        self._visit = visit
        self._turn = 0
        self._working = asyncio.Lock()

    async def of(self, work: Callable[[], Result]) -> Result | None:
        """Do the work in a thread, and make room for its result. None, if it failed or was overtaken."""
        turn = self._turn = self._turn + 1
        self.classes("m-stale")
        await asyncio.sleep(0)  # Fields that are set together cost one run.
        async with self._working:
            if turn != self._turn:
                return None
            try:
                result, fault = await self._visit.task(work), None
            except Exception as error:
                result, fault = None, worded(self._visit, error)
        if turn != self._turn or self.is_deleted:
            return None
        self._reset()
        if fault:
            self.fault(fault)
        return result

    def fault(self, text: str) -> ui.row:
        """Gives a row for the ways out."""
        with self._reset(), ui.column().classes("m-fault gap-1").props("role=alert"):
            ui.label(text)
            return ui.row().classes("gap-2 m-outcome")

    def empty(self, icon: str, title: str, text: str) -> None:
        with self._reset():
            empty_state(icon, title, text)

    def forget(self) -> None:
        """What it shows, or is working on, no longer holds."""
        self._reset()

    def reveal(self) -> None:
        """Not while a menu is open, which would be carried off."""
        self.client.run_javascript(f"if (!document.querySelector('.q-menu')) {{ {_REVEAL % self.id} }}")

    def _reset(self) -> "ResultPane":
        self._turn += 1
        return self.clear().classes(remove="m-stale")


class OptionalFile:
    """An upload that can be taken back."""

    def __init__(self, visit: Visit, label: str, suffixes: Collection[str], changed: Changed) -> None:
        self.path: MemoryFile | None = None
        self._changed = changed
        upload(visit, label, suffixes, self._take)
        self._chip = chip("", lambda: self._take(None))
        self._chip.visible = False

    async def _take(self, path: MemoryFile | None) -> None:
        self.path = path
        self._chip.text, self._chip.visible = path.name if path else "", bool(path)
        self._chip.props["aria-label"] = f"Remove {self._chip.text}"
        await self._changed()


class RulesBox(ui.checkbox):
    def __init__(self, network: Model) -> None:
        self._at_first = not network.mapping or network.mapping.find_rules
        super().__init__("Keep arithmetic as rules", value=self._at_first)

    @property
    def option(self) -> bool | None:
        """For `find_rules`. Ticked as it was, the box leaves the choice to a mapping file."""
        return None if self.value and self._at_first else bool(self.value)


def chip(text: str, remove: Changed) -> ui.button:
    made = button(text, remove).props("icon-right=close").classes("m-chip")
    made.props["aria-label"] = f"Remove {text}"
    return made


def field(element: Field, changed: Callable[[], Any] | None = None) -> Field:
    element.props("dense outlined" + (" options-dense" if isinstance(element, ui.select) else ""))
    if element.props.get("use-input"):
        element.on("keydown.capture", js_handler=_TAKE_TYPED % element.id)
    if changed:
        element.on_value_change(changed)
    return element.classes("m-field")


def chart_image(svg: str | bytes, description: str) -> None:
    image = ui.element("img").classes("w-full")
    content = svg.encode() if isinstance(svg, str) else svg
    image.props.update(src=f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}", alt=description)


def run_bar(action: Changed) -> ui.row:
    """It stays in sight beneath a long list. It is hidden until there is a table."""
    with ui.row().classes("m-run") as bar:
        ui.button("Run", icon="play_arrow", on_click=action).props("unelevated no-caps")
    bar.visible = False
    return bar


def show_notes(notes: Iterable[str], warning: str = "") -> ui.row:
    """With a `warning` above them, they stand out. Gives a row for the ways out."""
    with ui.column().classes("gap-1 m-warning" if warning else "gap-1 m-outcome") as box:
        if warning:
            box.props("role=alert")
            ui.label(warning).classes("m-title")
        for note in notes:
            hint(in_controls(note))
        return ui.row().classes("gap-2 m-outcome")


def probability_table(
    rows: Sequence[Mapping[str, Any]],
    headings: Mapping[str, str],
    *,
    numbers: Collection[str] = ("probability",),
) -> ui.table:
    """The `numbers` are rounded for the eye only, so they sort as they should."""
    made = table(rows, headings, per_page=10)
    rounded = {":format": _THREE_DIGITS, "align": "right", "classes": "!pr-6", "headerClasses": "!pr-6"}
    made.columns = [{**one, **rounded} if one["name"] in numbers else one for one in made.columns]
    return made
