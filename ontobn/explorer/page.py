"""The page: a header, and a tab for each view."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nicegui import ui
from starlette.datastructures import QueryParams

from ontobn.explorer.address import query_of, recipe_of
from ontobn.explorer.bundle import bundle_view
from ontobn.explorer.curation import compare_view, curation_view
from ontobn.explorer.models.view import models_view
from ontobn.explorer.network.arcs import arcs_view
from ontobn.explorer.network.view import network_view
from ontobn.explorer.opening import HubChoice
from ontobn.explorer.pathways import pathways_view
from ontobn.explorer.visit import Offer, Opened, Visit
from ontobn.explorer.widgets import hint
from ontobn.reasoning.recipe import Recipe
from ontobn.reasoning.wording import listed

VIEWS: dict[str, Callable[[Visit], Any]] = {
    "Network": network_view,
    "Arcs": arcs_view,
    "Pathways": pathways_view,
    "Whole hub": bundle_view,
    "Curate": curation_view,
    "Compare": compare_view,
    "Models": models_view,
}
"""Each is built when its tab is first shown, with a hub open. It may be a coroutine function."""

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="#1f5f8b" stroke="#1f5f8b" stroke-width="3">'
    '<path d="M7 8l9 17 9-17" fill="none"/><circle cx="7" cy="7" r="4"/><circle cx="25" cy="7" r="4"/>'
    '<circle cx="16" cy="25" r="4"/></svg>'
)
_FIRST_SIGHT = QueryParams(
    [
        ("hub", "example:radonc"),
        *(
            ("s", name)
            for name in (
                "T Stage",
                "Gleason",
                "PTV dose general",
                "Rectal DVH",
                "Disease Free Survival",
                "QOL",
            )
        ),
    ]
)
_THEME = (Path(__file__).parent / "theme.css").read_text(encoding="utf-8")


async def page(offer: Offer, query: QueryParams) -> None:
    ui.add_css(_THEME)
    ui.colors(primary="#1f5f8b", negative="#b3261e")
    visit = Visit(offer)
    ui.on_exception(visit.tell)
    if "hub" not in query:
        query = QueryParams({"hub": next(iter(offer.hubs))}) if offer.hubs else _FIRST_SIGHT
    waiting = [query]

    async def chosen(opened: Opened) -> None:
        """The address's recipe goes to the first hub that is opened, which may have to be uploaded again."""
        asked = waiting.pop() if waiting else QueryParams()
        recipe, lost = await visit.attempt(lambda: recipe_of(asked, opened.hub)) or (Recipe(), ())
        if lost:
            visit.tell(f"The address names concepts that {opened.name} does not have: {listed(lost)}")
        await visit.open(opened, recipe)
        await show()

    async def show() -> None:
        if visit.opened and (panel := unbuilt.pop(tabs.value, None)):
            with panel:
                if inspect.isawaitable(pending := VIEWS[tabs.value](visit)):
                    await pending
        for name, panel in panels.items():
            panel.visible = name == tabs.value

    def changed() -> None:
        if opened := visit.opened:
            current.text = opened.name
            # An upload must not pass for the served hub of its name when the address is opened again.
            name = "uploaded " * (opened.data is not None and opened.name in offer.hubs) + opened.name
            address = json.dumps(f"?{query_of(name, opened.hub, visit.recipe)}")
            ui.run_javascript(f"history.replaceState(history.state, '', {address})")

    choice = HubChoice(visit, chosen)
    with ui.element("header").classes("x-header"):
        ui.label("ontobn").classes("x-brand").props("role=heading aria-level=1")
        current = ui.button("Open a hub", icon="folder_open", on_click=choice.open).classes("x-hub")
        current.props("outline no-caps dense no-wrap aria-label='Open a hub'")
        with ui.tabs().props("dense no-caps align=left active-color=primary") as tabs:
            for name in VIEWS:
                ui.tab(name)
        tabs.value = "Network"
        tabs.on_value_change(show)
        ui.link("JSON API", "/api/docs", new_tab=True).classes("x-hint x-api")
    with ui.element("main").classes("x-main"):
        panels = {name: ui.column().classes("x-panel") for name in VIEWS}
    unbuilt = dict(panels)
    visit.on_change(changed)

    await visit.client.connected()
    if query["hub"] in offer.hub_names():
        await choice.offered(query["hub"])
    else:
        with choice.outcome:
            hint(f"This address is for '{query['hub']}'. Upload it, and its selection is restored.").props(
                "role=alert"
            )
        choice.open()
