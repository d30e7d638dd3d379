"""One page's state: its hub, recipe and network, and where it is."""

import asyncio
import inspect
import json
import logging
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from nicegui import ui

from ontobn.api.hubs import Hub
from ontobn.api.skeletons import Skeleton
from ontobn.api.workspaces import Workspace
from ontobn.errors import OntobnError
from ontobn.explorer.address import FIRST_VIEW, Study, query_of
from ontobn.explorer.controls import as_control
from ontobn.explorer.offer import Offer
from ontobn.explorer.shelf import Opened, Shelf
from ontobn.explorer.work import CancelledError, Worker
from ontobn.messages import rendered
from ontobn.ontology.terms import local_name
from ontobn.reasoning.recipe import Recipe
from ontobn.reasoning.rerunning import flattened
from ontobn.reasoning.wording import listed

Result = TypeVar("Result")

DRAWING = threading.Lock()
"""Graphviz and matplotlib each keep state for the whole process."""


class Visit:
    """The `recipe` on the `opened` hub gives a `skeleton`, or a `fault`; with under two concepts, neither.

    Views call `select`, `change`, `open` and `choose`, and `on_change` tells them all when the result is there.
    They call `go` for another `view` or `model`, or after a change to the workspace, and `on_go` tells of that.
    """

    def __init__(self, offer: Offer, workspace: Workspace) -> None:
        self.offer, self.workspace, self.shelf = offer, workspace, Shelf(offer, workspace)
        self.opened: Opened | None = None
        self.recipe = self._lost = Recipe()
        self.skeleton: Skeleton | None = None
        self.fault: Exception | None = None
        self.view = FIRST_VIEW
        self.model: str | None = None
        self.study = Study()
        self.client = ui.context.client
        self._change_listeners: list[Callable[[], Any]] = []
        self._go_listeners: list[Callable[[], Any]] = []
        self._extracting = asyncio.Lock()
        self._worker = Worker()

    @property
    def hub(self) -> Hub | None:
        return self.opened.hub if self.opened else None

    def on_change(self, listener: Callable[[], Any]) -> None:
        """The listener may be a coroutine function."""
        self._change_listeners.append(listener)

    def on_go(self, listener: Callable[[], Any]) -> None:
        self._go_listeners.append(listener)

    async def go(self, view: str | None = None, *, model: str | None = None) -> None:
        self.view, self.model = view or self.view, model or self.model
        self._note_address()
        await self._tell_all(self._go_listeners)

    def ask(self, study: Study) -> None:
        self.study = study
        self._note_address()

    async def choose(self, opened: Opened, recipe: Recipe | None = None) -> None:
        """Turn to a hub, with the recipe that it last had if none is given. Back leads to the hub before."""
        if self.opened and self.opened.key != opened.key:
            self.client.run_javascript("history.pushState(null, '')")
        if recipe is None:
            recipe = (await self.run(self.workspace.recent)).get(opened.key, Recipe())
        asked = {*recipe.select, *recipe.leaves_of, *recipe.categories, *recipe.avoid}
        if lost := sorted(map(local_name, (iri for iri in asked if iri not in opened.hub.concepts))):
            self.tell(
                f"The recipe has concepts that {opened.name} does not, which are left out: {listed(lost)}"
            )
        await self.open(opened, await self.run(lambda: flattened(recipe, opened.hub.flow)))

    async def open(self, opened: Opened, recipe: Recipe | None = None) -> None:
        """Show the hub as it is now. A concept that an edit takes from the recipe is back when the edit is undone."""
        self.opened, known = opened, opened.hub.concepts
        if recipe is None:
            select, categories, avoid = (
                tuple(sorted({*getattr(self.recipe, key), *getattr(self._lost, key)}))
                for key in ("select", "categories", "avoid")
            )
            recipe = replace(self.recipe, select=select, categories=categories, avoid=avoid)
        self._lost = recipe.with_concepts(lambda iris: (iri for iri in iris if iri not in known))
        self.recipe = recipe.with_concepts(lambda iris: filter(known.__contains__, iris))
        await self.change()
        await self.go()

    async def select(self, *iris: str, selected: bool = True) -> None:
        chosen = {*self.recipe.select, *iris} if selected else set(self.recipe.select) - set(iris)
        await self.change(select=tuple(sorted(chosen)))

    async def change(self, **settings: Any) -> None:
        """Set fields of the recipe. Changes that pile up during slow work are worked out once."""
        self.recipe = recipe = replace(self.recipe, **settings)
        async with self._extracting:
            if recipe is not self.recipe or not (opened := self.opened):
                return
            self._note_address()

            def extracted() -> Skeleton | None:
                self.workspace.note_recent(opened.key, recipe)
                return opened.hub.extract(recipes=recipe) if len(recipe.named_nodes) > 1 else None

            try:
                found, fault = await self.task(extracted), None
            except Exception as error:
                found, fault = None, error
            if recipe is self.recipe:
                self.skeleton, self.fault = found, fault
                await self._tell_all(self._change_listeners)

    async def run(self, work: Callable[[], Result]) -> Result:
        """Do a view's own work in a thread, showing its stage if it takes a while. Its errors are raised."""
        return await self._worker.run(work)

    async def task(self, work: Callable[[], Result], *, saves: bool = False) -> Result:
        """As `run`, for work that the visitor asked for and can cancel, which raises an error."""
        return await self._worker.run(work, can_cancel=True, saves=saves)

    async def attempt(self, work: Callable[[], Result], *, saves: bool = False) -> Result | None:
        """As `task`, but an error is shown, and gives None."""
        try:
            return await self.task(work, saves=saves)
        except Exception as error:
            self.tell(error)
            return None

    def say(self, text: str) -> None:
        with self.client:
            ui.notify(text, multi_line=True, timeout=8000, classes="x-lines")

    def tell(self, error: Exception | str) -> None:
        text = error if isinstance(error, str) else self.message(error)
        if isinstance(error, CancelledError):
            self.say(text)
            return
        with self.client:
            ui.notify(
                text,
                type="negative",
                multi_line=True,
                close_button="Close",
                timeout=20_000,
                classes="x-lines",
            )

    def message(self, error: Exception) -> str:
        """Without the server's folders. An error that is not one of ours is logged by its kind and place only."""
        if not isinstance(error, OntobnError):
            logging.getLogger(__name__).error(
                "Unexpected %s", type(error).__name__, exc_info=(Exception, Exception(), error.__traceback__)
            )
            return f"That did not work ({type(error).__name__}). Nothing was changed."
        text = rendered(error.message, as_control).replace(str(self.workspace.path), "Workspace")
        for folder in sorted(self.offer.folders(), reverse=True):
            text = text.replace(f"{folder}{os.sep}", "") if folder.name else text
        return text

    def _note_address(self) -> None:
        if self.opened:
            address = json.dumps(f"?{query_of(self.opened, self.recipe, self.view, self.model, self.study)}")
            self.client.run_javascript(f"history.replaceState(history.state, '', {address})")

    async def _tell_all(self, listeners: Iterable[Callable[[], Any]]) -> None:
        for listener in list(listeners):
            with self.client:
                if inspect.isawaitable(pending := listener()):
                    await pending
