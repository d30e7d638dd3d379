"""Pooling the open hub with others, and deciding which of their concepts are the same."""

from functools import partial

from nicegui import events, ui

import ontobn
from ontobn.api.hubs import Hub
from ontobn.api.merging import MergedHub
from ontobn.api.uploads import UploadedHub
from ontobn.errors import OntobnError
from ontobn.explorer.following import Follower, hub_of
from ontobn.explorer.listing import listing
from ontobn.explorer.opening import HUB_SUFFIXES
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import asked_name, button, download, empty_state, heading, hint, upload_many
from ontobn.files import MemoryFile
from ontobn.ontology.terms import curie
from ontobn.reasoning.merging.joining import Match, Pair
from ontobn.reasoning.wording import counted, listed
from ontobn.translators.reports.merges import matches_to_review, merge_notes, why

_MOST = 1000
_TOGGLE = """
<q-td :props="props" auto-width><q-checkbox dense :model-value="props.row.joined"
  :aria-label="'Join ' + props.row.name" @update:model-value="$parent.$emit('decide', props.row._key)" /></q-td>
"""


def merge_view(visit: Visit) -> None:
    _Merging(visit)


class _Merging:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._turn = visit, 0
        self._hub: Hub | None = None
        self._decisions: dict[Pair, bool] = {}
        self._rows: dict[Pair, Match] = {}
        """In the order and the words in which they first came, so that a row stays put when it is decided."""
        self._page = 1
        with ui.column().classes("c-view"):
            with ui.row().classes("c-bar"):
                self._others = ui.select({}, multiple=True, label="Merge with", on_change=self._start)
                self._others.props("outlined dense")
                upload_many(visit, "Upload another hub", HUB_SUFFIXES, self._received)
            self._body = ui.column().classes("c-view")
        self._others.on("focus", self._list_hubs)
        Follower(visit, self._refresh)

    async def _refresh(self) -> None:
        await self._list_hubs()
        if self._hub is not hub_of(self._visit):
            self._hub = hub_of(self._visit)
            await self._start()

    async def _list_hubs(self) -> None:
        visit = self._visit
        entries = await visit.run(partial(visit.workspace.entries, "hub"))
        names = {name: name for name in visit.offer.sources} | {one.id: one.name for one in entries}
        names.pop(visit.opened.key if visit.opened else "", None)
        if names != self._others.options:
            self._others.set_options(names, value=[key for key in self._others.value or () if key in names])

    async def _received(self, files: list[MemoryFile]) -> None:
        def kept() -> tuple[str, UploadedHub]:
            upload = ontobn.load_files(files)
            return self._visit.workspace.add_hub(upload).id, upload

        if found := await self._visit.attempt(kept, saves=True):
            key, upload = found
            if upload.unused:
                self._visit.tell(f"{upload.files[0].name} does not import {listed(upload.unused)}.")
            await self._list_hubs()
            if key in self._others.options:
                self._others.value = list(dict.fromkeys([*self._others.value, key]))

    async def _start(self) -> None:
        self._decisions, self._rows, self._page = {}, {}, 1
        await self._draw(self._decisions)

    async def _draw(self, decisions: dict[Pair, bool]) -> None:
        """A decision that cannot hold is refused, and the page stays as it was."""
        turn = self._turn = self._turn + 1
        merged = None
        if self._others.value:
            try:
                merged = await self._visit.task(partial(self._merged, list(self._others.value), decisions))
            except OntobnError as error:
                self._visit.tell(error)
                if decisions is not self._decisions:
                    return
        if turn == self._turn:
            self._decisions = decisions
            with self._body.clear():
                if merged is None:
                    empty_state(
                        "merge",
                        "Pool this hub with others",
                        "Choose or upload them. Concepts join by IRI or by a shared identifier.",
                    )
                else:
                    self._show(merged)

    def _merged(self, keys: list[str], decisions: dict[Pair, bool]) -> MergedHub:
        shelf, offered = self._visit.shelf, self._visit.offer.sources
        others = (shelf.offered(key, original=True) if key in offered else shelf.kept(key) for key in keys)
        return ontobn.merge(
            *({one.name: one.hub} for one in (self._visit.opened, *others) if one),
            same=[pair for pair, joined in decisions.items() if joined],
            apart=[pair for pair, joined in decisions.items() if not joined],
        )

    def _show(self, merged: MergedHub) -> None:
        visit, report = self._visit, merged.report
        with ui.row().classes("c-bar"):
            size = (
                f"{counted(len(merged.concepts), 'concept')}, {counted(len(merged.statements), 'statement')}"
            )
            ui.label(f"Together: {size} ({merged.scale})").classes("x-heading grow").props("role=status")
            button("Report", partial(download, visit, report, "merge.json"), icon="download")
            button("Decisions", partial(download, visit, report, "decisions.csv"), icon="download")
            ui.button("Keep and open", icon="merge", on_click=partial(self._keep, merged)).props(
                "unelevated no-caps"
            )
        notes = (
            *merge_notes(report),
            "The result has concepts, hierarchy and statements, and no other axioms.",
        )
        ui.label("\n".join(notes)).classes("c-box c-text")
        if merged.skipped_imports:
            ui.label(
                f"These imports were skipped, with any statements that they hold: {listed(merged.skipped_imports, 3)}."
            ).classes("x-fault")
        self._show_matches(merged)
        heading(f"Conflicts ({len(report.conflicts):,})")
        hint("Both sides are kept." if report.conflicts else "The hubs do not disagree.")
        if report.conflicts:
            rows = (
                {
                    "change": one.kind.replace("-", " ").capitalize(),
                    "what": one.message.replace(" -> ", " → "),
                }
                for one in report.conflicts[:_MOST]
            )
            listing(rows, {"change": "Kind", "what": "Conflict"}, name="Conflicts")
        if len(report.conflicts) > _MOST:
            hint(f"These are the first {_MOST:,}. The report has all.")

    def _show_matches(self, merged: MergedHub) -> None:
        report = merged.report
        now = {one[:2]: one for one in matches_to_review(report)}
        self._rows |= {pair: one for pair, one in now.items() if pair not in self._rows}
        pairs = [pair for pair in self._rows if pair in now]
        if not pairs:
            return
        joined = {one[:2] for one in report.joins}

        async def decide(event: events.GenericEventArguments) -> None:
            pair, self._page = pairs[event.args], table.pagination.get("page", 1)
            await self._draw(self._decisions | {pair: pair not in joined})

        heading(f"Concepts that may be the same ({len(pairs):,})")
        hint("Those that are ticked are joined. A likeness of names joins nothing until you tick it.")
        rows = (
            {
                "joined": pair in joined,
                "name": " and ".join(report.labels[iri] for iri in pair),
                "first": f"{report.labels[pair[0]]}\n{curie(pair[0])}",
                "second": f"{report.labels[pair[1]]}\n{curie(pair[1])}",
                "why": why(self._rows[pair]),
            }
            for pair in pairs[:_MOST]
        )
        table = listing(
            rows, {"joined": "Join", "first": "One", "second": "The other", "why": "Why"}, name="Matches"
        )
        table.pagination = {**table.pagination, "page": self._page}
        table.add_slot("body-cell-joined", _TOGGLE)
        table.on("decide", decide)
        if len(pairs) > _MOST:
            hint(f"These are the first {_MOST:,}. The sheet of decisions has all, for the command line.")

    async def _keep(self, merged: MergedHub) -> None:
        visit = self._visit
        name = await asked_name(visit, "Keep the merged hub", "merged")
        if name and (opened := await visit.attempt(partial(visit.shelf.added, merged, name), saves=True)):
            self._others.value = []
            await visit.choose(opened)
            await visit.go("Curate")
