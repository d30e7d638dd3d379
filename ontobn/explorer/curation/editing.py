"""Adding and removing statements and concepts in the visitor's own copy of the hub."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from nicegui import events, ui

import ontobn
from ontobn.api.curation import Findings
from ontobn.api.hubs import Hub
from ontobn.errors import OntobnError
from ontobn.explorer.curation.citing import citation_form
from ontobn.explorer.curation.findings import show_findings
from ontobn.explorer.curation.forms import concept_form, removal_form, statement_form
from ontobn.explorer.following import Follower, hub_of
from ontobn.explorer.listing import STATEMENT_COLUMNS, listing, statement_row, without_empty
from ontobn.explorer.shelf import Edit, Opened
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, confirmed, download, hint
from ontobn.ontology.names import folded
from ontobn.ontology.records import Statement
from ontobn.reasoning.checks.findings import support_of
from ontobn.reasoning.wording import counted
from ontobn.translators.reports.diffs import sign_and_numbers

_MOST = 200
_REMOVE = """
<q-td :props="props" auto-width><q-btn flat round dense size="sm" icon="delete_outline"
  :aria-label="'Remove ' + props.row.cause + ' → ' + props.row.effect"
  @click="$parent.$emit('remove', props.row._key)" /></q-td>
"""


def curation_view(visit: Visit) -> None:
    _Desk(visit)


class _Desk:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._busy = visit, False
        self._shown: Hub | None = None
        self._noted: Opened | None = None
        hub, chosen = partial(hub_of, visit), lambda: visit.recipe.select
        with ui.column().classes("c-view"):
            with ui.row().classes("c-bar"):
                self._status = ui.label().classes("x-heading grow").props("role=status")
                self._undo = button("Undo", self._take_back, icon="undo")
                self._save = button("", self._save_in_place, icon="save")
                button("Sheet", lambda: download(visit, visit.hub, "hub.xlsx"), icon="download")
                ui.button("Download hub", icon="download", on_click=self._download).props(
                    "unelevated no-caps"
                )
            with ui.element().classes("c-desk"):
                with ui.column().classes("c-box"):
                    forms: dict[str, Callable[..., Callable[[], None]]] = {
                        "New statement": statement_form,
                        "New concept": concept_form,
                        "Remove a concept": removal_form,
                        "Cite papers": partial(citation_form, visit),
                    }
                    self._forms = _tabbed(forms, hub, chosen, self._apply)
                with ui.column():
                    self._note = ui.label().classes("c-box c-text c-note").props("role=alert")
                    with ui.column().classes("c-box"):
                        self._filter = ui.input(
                            "Find statements by concept or citation", on_change=self._list
                        )
                        self._filter.props("outlined dense clearable debounce=200").classes("w-full")
                        self._statements = ui.column().classes("w-full gap-2")
                    self._checks = ui.column().classes("c-box c-checks")
        Follower(visit, self._refresh)

    @property
    def _opened(self) -> Opened:
        assert self._visit.opened is not None
        return self._visit.opened

    async def _refresh(self) -> None:
        opened = self._opened
        for refresh in self._forms:
            refresh()
        self._status.text = (
            f"{counted(len(opened.edits), 'edit')} in your own copy, which is kept in your workspace."
            if opened.edits
            else "Edits go to your own copy, in your workspace."
        )
        self._undo.enabled = bool(opened.entry and opened.entry.can_undo)
        self._save.text = f"Save to {opened.offered}"
        self._save.visible = bool(opened.edits) and self._visit.offer.can_save(opened.offered)
        if (hub := opened.hub) is not self._shown:
            self._shown = hub
            if not self._noted or self._noted.hub is not hub:
                self._say(f"Last edit: {opened.edits[-1].summary}" if opened.edits else "")
            await self._list()
            if not all(one.is_imported for one in hub.terminologies):
                with self._checks.clear():
                    hint("The checks read all of this terminology, which takes a while.")
                    button("Run the checks", partial(self._check, hub), icon="fact_check")
            else:
                await self._check(hub)

    async def _check(self, hub: Hub) -> None:
        findings = await self._visit.run(partial(ontobn.check, hub))
        if hub is self._shown:
            self._show_checks(findings)

    def _show_checks(self, findings: Findings) -> None:
        self._checks.clear()
        with self._checks:
            with ui.row().classes("c-bar"):
                ui.label("Checks").classes("x-heading grow")
                button("JSON", partial(download, self._visit, findings, "findings.json"), icon="download")
            show_findings(findings)

    async def _list(self) -> None:
        opened, text = self._opened, self._filter.value
        hub, shelf = opened.hub, self._visit.shelf
        found = await self._visit.run(lambda: _matching(hub, text or "", shelf.before_edits(opened)))
        if (hub, text) != (hub_of(self._visit), self._filter.value):
            return
        self._statements.clear()
        with self._statements:
            more = f", of which the first {_MOST} are listed" if len(found) > _MOST else ""
            hint(f"{counted(len(found), 'statement')}{more}; {hub.scale}.")
            if found:
                rows = [
                    statement_row(support_of(hub, one)) | {"more": _details(one)} for one in found[:_MOST]
                ]
                columns = without_empty(STATEMENT_COLUMNS | {"more": "Details", "remove": ""}, rows, ["more"])
                table = listing(rows, columns, name="Statements", page=5)
                table.add_slot("body-cell-remove", _REMOVE)
                table.on("remove", partial(self._remove, found))

    async def _remove(self, found: list[Statement], event: events.GenericEventArguments) -> None:
        one = found[event.args]
        await self._apply(partial(ontobn.remove_statement, cause=one.cause, effect=one.effect, only=one))

    async def _apply(self, edit: Edit) -> bool:
        def edited(opened: Opened) -> tuple[Opened, str, bool]:
            after, change = self._visit.shelf.edited(opened, edit)
            return after, change.summary, bool(change)

        return await self._change(edited)

    async def _take_back(self) -> None:
        def undone(opened: Opened) -> tuple[Opened, str, bool]:
            after, summary = self._visit.shelf.undone(opened)
            return after, f"Undid this edit:\n{summary}", True

        await self._change(undone)

    async def _save_in_place(self) -> None:
        def saved(opened: Opened) -> tuple[Opened, str, bool]:
            return self._visit.shelf.saved(opened), f"Saved {edits} to {opened.offered}.", True

        edits = counted(len(self._opened.edits), "edit")
        question = (
            f"Make your {edits} in {self._opened.offered}, for all who use that file? "
            "Your copy is then closed, and Undo ends."
        )
        if await confirmed(self._visit, question, "Save"):
            await self._change(saved)

    async def _change(self, work: Callable[[Opened], tuple[Opened, str, bool]]) -> bool:
        """The work gives the hub as it then is, a note, and whether anything changed."""
        if self._busy:
            self._visit.say("The last edit is still being made. Try again in a moment.")
            return False
        before, self._busy = self._opened, True
        self._say("Working on your copy…")
        try:
            after, note, changed = await self._visit.task(partial(work, before), saves=True)
        except Exception as error:
            self._say(self._visit.message(error), refused=True)
            await self._catch_up(before)
            return False
        finally:
            self._busy = False
        if self._opened.key == before.key:
            self._say(note)
            self._noted = after
            await self._visit.open(after)
        else:
            self._say("")
            self._visit.say(f"In {after.name}: {note}")
        return changed

    async def _catch_up(self, before: Opened) -> None:
        """A refusal may come of what another tab did."""
        with suppress(OntobnError):
            now = await self._visit.run(partial(self._visit.shelf.latest_of, before))
            if self._opened is before and (now.hub, now.entry) != (before.hub, before.entry):
                self._noted = now
                await self._visit.open(now)

    async def _download(self) -> None:
        opened = self._opened
        if opened.edits and opened.entry and opened.entry.rebuilt:
            self._visit.say(
                "This file holds the hub's concepts, hierarchy and statements, and no other axioms."
            )
        await download(self._visit, partial(self._visit.shelf.document, opened))

    def _say(self, text: str, *, refused: bool = False) -> None:
        self._note.text, self._note.visible = text.replace(" -> ", " → "), bool(text)
        self._note.classes(remove="c-refused", add="c-refused" if refused else None)


def _tabbed(
    forms: dict[str, Callable[..., Callable[[], None]]], *arguments: object
) -> list[Callable[[], None]]:
    choice = (
        ui.toggle(list(forms), value=next(iter(forms)))
        .props("no-caps unelevated spread padding=6px")
        .classes("w-full c-forms")
    )
    made = []
    for name, form in forms.items():
        with ui.column().classes("w-full gap-3").bind_visibility_from(choice, "value", value=name):
            made.append(form(*arguments))
    return made


def _details(one: Statement) -> str:
    return "\n".join([*sign_and_numbers(one), *one.remarks, *(f"from {origin}" for origin in one.origins)])


def _matching(hub: Hub, text: str, original: Hub) -> list[Statement]:
    """The statements with all the words of a text; the visitor's own come first."""
    words, old = folded(text).split(), set(original.statements)

    def labels(one: Statement) -> str:
        return f"{hub.concepts[one.cause].label} {hub.concepts[one.effect].label}".casefold()

    def fits(one: Statement) -> bool:
        whole = folded(" ".join([labels(one), *one.citations, *one.remarks, *one.origins]))
        return all(word in whole for word in words)

    return sorted(
        filter(fits, hub.statements) if words else hub.statements, key=lambda one: (one in old, labels(one))
    )
