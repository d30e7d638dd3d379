"""Where suggestions come from, and where the decisions go."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import get_args

from nicegui import ui

import ontobn
from ontobn.api.reviewing import Review
from ontobn.api.saving import contents_of
from ontobn.explorer.following import Follower, hub_of
from ontobn.explorer.picker import ConceptPicker
from ontobn.explorer.review.card import Card
from ontobn.explorer.review.queue import Queue
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, confirmed, download, empty_state, hint, upload, upload_many
from ontobn.files import MemoryFile
from ontobn.reasoning.review.resolving import ReviewError
from ontobn.reasoning.review.suggestions import Standing
from ontobn.reasoning.wording import counted
from ontobn.translators.literature.reading import SUFFIXES
from ontobn.translators.review_folder import ReviewFolder
from ontobn.translators.tables.sheets import SHEET_SUFFIXES

_STANDINGS = {"": "any", **{one: one for one in get_args(Standing)}}


def review_view(visit: Visit) -> None:
    _Reviewing(visit)


async def start_review(visit: Visit, review: Review, notes: Iterable[str] = ()) -> None:
    """Make a review the open hub's queue, and turn to it. Any tab may call this. `notes` are shown above the queue."""
    folder = _folder_of(visit)

    def kept() -> None:
        visit.workspace.make()
        (content,) = contents_of(review, Path("review.csv")).values()
        folder.keep(content, [*notes, *review.doubts])

    if await _may_close(visit, "Replace"):
        await visit.run(kept)
        await visit.go("Review")


def _folder_of(visit: Visit) -> ReviewFolder:
    """An offered hub and the visitor's copy of it have the same review."""
    assert visit.opened is not None
    return ReviewFolder(visit.workspace.path, visit.opened.offered or visit.opened.key)


def _queue_of(visit: Visit) -> Queue | None:
    sheet = _folder_of(visit).sheet()
    return Queue(sheet, hub_of(visit)) if sheet else None


async def _may_close(visit: Visit, action: str) -> bool:
    queue = await visit.attempt(partial(_queue_of, visit))
    if not (queue and queue.pending):
        return True
    question = f"{action} the review? It has {counted(len(queue.pending), 'decision')} that the hub has not taken in."
    return await confirmed(visit, question, action)


class _Reviewing:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._loading = visit, asyncio.Lock()
        self._is_showing = False
        hub = partial(hub_of, visit)
        ui.add_css(Path(__file__).with_name("review.css"))
        with ui.column().classes("c-view"):
            with ui.row().classes("c-bar"):
                self._causes = ConceptPicker("Causes under (optional)", hub)
                self._effects = ConceptPicker("Effects under (optional)", hub)
                upload_many(visit, "Upload abstracts", SUFFIXES, self._suggest)
                upload(visit, "Upload a review sheet", SHEET_SUFFIXES, self._read)
            self._empty = empty_state(
                "rule",
                "Nothing to review",
                "Upload abstracts as PubMed (.nbib, .xml) or RIS files, and ontobn suggests statements between this "
                "hub's concepts. To narrow them to two branches, name these first.\n"
                "Nothing enters the hub until you accept it.",
            )
            self._notes = hint("").classes("c-text r-notes")
            with ui.row().classes("c-bar") as self._filter:
                self._words = ui.input("Filter by words", on_change=self._narrow).props(
                    "outlined dense clearable debounce=250"
                )
                self._standing = ui.select(_STANDINGS, label="Standing", value="", on_change=self._narrow)
                self._standing.props("outlined dense").classes("w-40")
                self._matches = hint("")
            self._card = Card(self._show, visit.tell)
            with ui.row().classes("c-bar") as self._foot:
                self._add = ui.button(icon="playlist_add_check", on_click=self._apply).props(
                    "unelevated no-caps"
                )
                for suffix in ".xlsx", ".csv":
                    button(f"Sheet ({suffix})", partial(self._download, f"review{suffix}"), icon="download")
                button("Close review", self._close, icon="close")
            self._note = ui.label().classes("c-box c-text").props("role=alert")
        self._say("")
        self._show()
        self._empty.visible = False
        Follower(visit, self._refresh)
        visit.on_go(self._refresh)

    async def _refresh(self) -> None:
        visit = self._visit
        async with self._loading:
            if visit.view != "Review":
                return
            old, sheet = self._card.queue, _folder_of(visit).sheet()
            if not (old and old.sheet == sheet and old.hub is visit.hub):
                self._causes.suggest()
                self._effects.suggest()
                self._card.is_locked = True
                self._card.queue = new = await visit.attempt(partial(_queue_of, visit))
                self._card.is_locked = False
                if old and new and old.sheet == new.sheet:
                    new.resume(old)
                self._say("")
            self._show()

    def _show(self) -> None:
        queue = self._card.queue
        self._card.show()
        self._card.visible = self._foot.visible = self._filter.visible = bool(queue and queue.rows)
        self._empty.visible = not self._card.visible
        self._is_showing = True
        self._words.value, self._standing.value = (queue.words, queue.standing) if queue else ("", "")
        self._is_showing = False
        is_narrowed = queue and (queue.words or queue.standing)
        self._matches.text = (
            f"{len(queue.shown):,} of {len(queue.rows):,} shown" if queue and is_narrowed else ""
        )
        self._notes.text = "\n".join(queue.notes) if queue else ""
        self._notes.visible = bool(self._notes.text)
        pending = len(queue.pending) if queue else 0
        self._add.text = (
            f"Add {counted(pending, 'decision')} to the hub" if pending else "No decisions to add"
        )
        self._add.enabled = bool(pending)

    def _narrow(self) -> None:
        if self._card.queue and not self._is_showing:
            self._card.queue.narrow(self._words.value or "", self._standing.value)
            self._show()

    async def _suggest(self, files: list[MemoryFile]) -> None:
        visit, hub = self._visit, hub_of(self._visit)
        causes, effects = self._causes.value or None, self._effects.value or None
        found = await visit.attempt(partial(ontobn.suggest, hub, files, causes=causes, effects=effects))
        if found is not None and self._is_still(hub):
            await start_review(visit, found, str(found).splitlines())

    async def _read(self, file: MemoryFile) -> None:
        visit, hub = self._visit, hub_of(self._visit)
        found = await visit.attempt(partial(ontobn.read_review, file, hub))
        if found is not None and self._is_still(hub):
            await start_review(visit, found, [f"{counted(len(found), 'row')} from {file.name}."])

    def _is_still(self, hub: ontobn.Hub) -> bool:
        if self._visit.hub is not hub:
            self._visit.tell("The hub has changed meanwhile. Upload again.")
        return self._visit.hub is hub

    def _as_kept(self) -> Review:
        """With what has been decided in other windows too."""
        assert self._card.queue is not None
        return Queue(self._card.queue.sheet, self._card.queue.hub).review()

    async def _apply(self) -> None:
        visit, opened, queue = self._visit, self._visit.opened, self._card.queue
        if not (opened and queue) or self._card.is_locked:
            return

        def edit(copy: ontobn.WorkingCopy) -> ontobn.Change:
            numbered = [one._replace(row=place) for place, one in enumerate(self._as_kept(), 1)]
            return ontobn.add_reviewed(copy, numbered)

        self._card.is_locked = True
        try:
            after, change = await visit.task(partial(visit.shelf.edited, opened, edit), saves=True)
        except Exception as error:
            if isinstance(error, ReviewError):
                queue.go(min(error.faults) - 1)
            self._say(visit.message(error), refused=True)
            self._show()
            return
        finally:
            self._card.is_locked = False
        if visit.opened and visit.opened.key == opened.key:
            await visit.open(after)
            await self._refresh()
        self._say(
            f"{change.summary}\nYour edits are in {after.name}. Undo, save or download them under Curate."
        )

    async def _download(self, name: str) -> None:
        await download(self._visit, self._as_kept, name)

    async def _close(self) -> None:
        if await _may_close(self._visit, "Close"):
            _folder_of(self._visit).discard()
            await self._refresh()

    def _say(self, text: str, *, refused: bool = False) -> None:
        self._note.text, self._note.visible = text.replace(" -> ", " → "), bool(text)
        self._note.classes(remove="c-refused", add="c-refused" if refused else None)
