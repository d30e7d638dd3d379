"""An exposure and an outcome, and the paths between them, which close as variables are ticked."""

import asyncio
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from ontobn.api.adjusting import Adjustment, adjust
from ontobn.api.estimating import measured_in, open_cohort
from ontobn.cells.expressions import ExpressionError
from ontobn.errors import OntobnError
from ontobn.explorer.address import Study
from ontobn.explorer.adjusting.contents import Overview, Verdict, overview_of, verdict_of, weak_text
from ontobn.explorer.adjusting.estimates import Estimates
from ontobn.explorer.following import Follower, hub_of
from ontobn.explorer.network.filters import Filters, faulty_condition
from ontobn.explorer.picker import ConceptPicker
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import Picture, button, download, empty_state, heading, hint
from ontobn.explorer.work import CancelledError
from ontobn.probability.effects.columns import Cohort
from ontobn.probability.effects.results import Effects
from ontobn.reasoning.causal.analysis import MOST_PATHS
from ontobn.reasoning.pruning.cycles import CycleError
from ontobn.reasoning.wording import listed

_STYLE = Path(__file__).with_name("adjusting.css")
_FILTERS = ("min_level", "until", "where", "avoid", "max_steps", "break_cycles", "static")
_DOWNLOADS = {"JSON": "json", "DAGitty": "dagitty", "SVG": "svg", "PNG": "png"}


class _Variables(ui.element, component="variables.js"):
    pass


class _Paths(ui.element, component="paths.js"):
    pass


def adjust_view(visit: Visit) -> None:
    _Adjust(visit)


class _Adjust:
    """The question is answered once. A tick only has its set checked and drawn, and the effects worked out."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._turn, self._working = visit, 0, asyncio.Lock()
        self._overview: Overview | None = None
        self._verdict: Verdict | None = None
        self._cohort: Cohort | Exception | None = None
        self._effects: Effects | None = None
        self._is_stale = self._is_unread = True
        ui.add_css(_STYLE)
        with ui.column().classes("c-view"):
            with ui.row().classes("c-bar") as bar:
                self._ends = [self._picker(label, self._ends_chosen) for label in ("Exposure", "Outcome")]
            self._filters = Filters(visit, bar)
            with bar, ui.row().classes("ml-auto gap-0") as self._downloads:
                for label, suffix in _DOWNLOADS.items():
                    button(label, partial(self._download, suffix), icon="download")
            self._notice = ui.column().classes("w-full items-center")
            with ui.element().classes("a-desk") as self._desk:
                self._build_desk()
            self._estimates = Estimates(visit, self._reread, self._update)
        self._desk.visible = self._downloads.visible = self._estimates.visible = False
        Follower(visit, self._refresh)

    def _picker(self, label: str, chosen: Callable[[], Any]) -> ConceptPicker:
        visit = self._visit
        return ConceptPicker(label, partial(hub_of, visit), lambda: visit.recipe.named_nodes).on_value_change(
            chosen
        )

    def _build_desk(self) -> None:
        self._banner = ui.column().classes("a-verdict").props("role=status")
        with ui.column().classes("x-card a-choices"):
            heading("Adjust for")
            self._sets = ui.column().classes("a-sets")
            self._variables = _Variables().on("tick", lambda event: self._tick(**event.args))
            self._variables.on("mark", lambda event: self._mark(**event.args)).props.update(
                rows=[], ticked=[]
            )
            self._other = self._picker("Another variable", self._other_chosen)
            self._more = hint("").classes("x-lines")
        with ui.column().classes("a-picture"):
            self._picture = Picture("The paths", self._clicked, pickable=".node.measured, .node.adjusted")
            self._picture.classes("c-figure")
            self._premises = hint("").classes("x-lines")
        with ui.column().classes("x-card a-list"):
            heading("Paths")
            self._paths_hint = hint("")
            self._paths = _Paths()
            self._weak_title = heading("Weak statements")
            self._weak = hint("").classes("x-lines")

    async def _refresh(self) -> None:
        """The hub or its filters have changed, or the tab is shown for the first time."""
        names, study = hub_of(self._visit).names, self._visit.study
        known = [name if len(names.candidates(name)) == 1 else "" for name in study[:2]]
        if lost := [name for name, kept in zip(study[:2], known, strict=True) if name and not kept]:
            self._visit.say(
                f"This hub has no one concept called {listed(lost)}, so the question starts anew."
            )
            self._visit.ask(Study(known[0], known[1]))
        for end, name in zip(self._ends, known, strict=True):
            if name and not (end.concept and end.concept in names.candidates(name)):
                end.value = name
            end.suggest()
        await self._filters.refresh()
        await self._reread()

    async def _ends_chosen(self) -> None:
        names, study = hub_of(self._visit).names, self._visit.study
        exposure, outcome = (names.name_of(end.concept) if end.concept else end.value for end in self._ends)
        if (exposure, outcome) != study[:2]:
            self._visit.ask(Study(exposure, outcome, (), study.unmeasured))
            await self._reread()

    async def _reread(self) -> None:
        self._is_stale = self._is_unread = True
        self._estimates.forget_choices()
        await self._update()

    async def _choose(self, names: Iterable[str]) -> None:
        self._visit.ask(self._visit.study._replace(adjust=tuple(sorted(names))))
        self._variables.props["ticked"] = list(self._visit.study.adjust)
        await self._update()

    async def _tick(self, name: str, on: bool) -> None:
        ticked = set(self._visit.study.adjust)
        await self._choose(ticked | {name} if on else ticked - {name})

    async def _mark(self, name: str, on: bool) -> None:
        marked = set(self._visit.study.unmeasured)
        self._visit.ask(
            self._visit.study._replace(unmeasured=tuple(sorted(marked | {name} if on else marked - {name})))
        )
        self._is_stale = True
        await self._tick(name, on=False)

    async def _clicked(self, data: dict[str, str]) -> None:
        await self._tick(data["node"], data["node"] not in self._visit.study.adjust)

    async def _other_chosen(self) -> None:
        if self._overview and (concept := self._other.concept):
            self._other.value = None
            adjustment = self._overview.adjustment
            if check := await self._visit.attempt(lambda: adjustment.check([concept], most=1)):
                await self._tick(check.adjusted[0], on=True)

    async def _update(self) -> None:
        """Changes that pile up during slow work are worked out once, and the last one is shown."""
        turn = self._turn = self._turn + 1
        async with self._working:
            if turn != self._turn:
                return
            study = self._visit.study
            if not (study.exposure and study.outcome):
                self._show_notice(None)
                return
            is_new, self._is_stale = self._is_stale or not self._overview, False
            try:
                if is_new:
                    self._overview = None
                    self._overview = await self._visit.task(partial(self._answered, study))
                    if self._overview and turn == self._turn:
                        study = self._without_strangers(self._overview)
                await self._judge(study, turn)
            except Exception as error:
                self._show_notice(error)

    def _answered(self, study: Study) -> Overview:
        hub, recipe, table = hub_of(self._visit), self._visit.recipe, self._estimates.table.inputs
        if self._is_unread:
            self._is_unread, self._cohort = False, None
            try:
                if table:
                    mapping, columns = self._estimates.mapping.path, self._estimates.columns.among(hub)
                    self._cohort = open_cohort(
                        hub, table, mapping, study[:2], table.id, columns=columns, strict=False
                    )
            except CancelledError:
                raise
            except OntobnError as error:
                self._cohort = error
        whole = adjust(
            hub,
            exposure=study.exposure,
            outcome=study.outcome,
            measured=measured_in(self._cohort, hub, study[:2]) if isinstance(self._cohort, Cohort) else None,
            **{name: getattr(recipe, name) for name in _FILTERS},
        )
        return overview_of(whole._without(_variables_among(study.unmeasured, whole)))

    def _without_strangers(self, overview: Overview) -> Study:
        """An address, another hub or another table may leave names that are no variables of this question."""
        study = self._visit.study
        ticks, marks = (
            _variables_among(names, overview.adjustment) for names in (study.adjust, study.unmeasured)
        )
        if lost := sorted({*study.adjust, *study.unmeasured} - {*ticks, *marks}):
            self._visit.say(f"Left out, since they are no further variables of this question: {listed(lost)}")
        self._visit.ask(study._replace(adjust=ticks, unmeasured=marks))
        return self._visit.study

    async def _judge(self, study: Study, turn: int) -> None:
        overview, cohort, run = self._overview, self._cohort, self._visit.run
        assert overview
        ticks, marks = (
            _variables_among(names, overview.adjustment) for names in (study.adjust, study.unmeasured)
        )
        verdict = await run(partial(verdict_of, overview, ticks, marks, has_table=isinstance(cohort, Cohort)))
        if turn != self._turn:
            return
        self._verdict, self._effects = verdict, None
        self._show(overview, verdict)
        self._estimates.classes("m-stale")
        names = [row["name"] for row in verdict.variables]
        self._estimates.columns.show(
            cohort if isinstance(cohort, Cohort) else None, overview.adjustment, names
        )
        found: Effects | Exception | None = None if isinstance(cohort, Cohort) else cohort
        if isinstance(cohort, Cohort):
            try:
                found = self._effects = await run(partial(self._estimates.worked_out, cohort, verdict.check))
            except OntobnError as error:
                found = error
        self._estimates.classes(remove="m-stale").show(found, is_ticked=verdict.check.valid)
        self._weak.text = await run(partial(weak_text, overview.adjustment))
        self._weak_title.visible = bool(self._weak.text)

    def _show(self, overview: Overview, verdict: Verdict) -> None:
        check = verdict.check
        self._notice.clear().visible = False
        self._desk.visible = self._downloads.visible = self._estimates.visible = True
        with self._banner.clear().classes("a-valid" * check.valid, remove="a-valid"):
            ui.label(verdict.headline).classes("x-heading")
            for warning in verdict.warnings:
                hint(warning)
        with self._sets.clear():
            for names, caption in overview.sets.items():
                choice = button(f"{caption}: {listed(names) or 'nothing'}", partial(self._choose, names))
                choice.props["aria-pressed"] = str(names == check.adjusted).lower()
        self._variables.props.update(rows=verdict.variables, ticked=list(check.adjusted))
        self._more.text = "\n".join(overview.more)
        self._picture.show(verdict.svg)
        self._premises.text = "\n".join(overview.premises)
        self._paths.props["paths"] = verdict.paths
        is_cut = MOST_PATHS in map(len, (check.open_paths, check.closed_paths, check.causal_paths))
        self._paths_hint.text = (
            "Click one for its statements and citations."
            + f" These are the {MOST_PATHS} shortest of each kind." * is_cut
            if verdict.paths
            else "No causal or open path joins the two."
        )

    def _show_notice(self, error: Exception | None) -> None:
        self._verdict = None
        self._desk.visible = self._downloads.visible = False
        self._notice.visible = True
        self._estimates.visible = bool(self._estimates.table.inputs)  # So that it can be taken back.
        self._estimates.show(None)
        self._estimates.columns.visible = False
        with self._notice.clear():
            if error is None:
                empty_state(
                    "rule",
                    "What must a study adjust for?",
                    "Choose an exposure, such as a treatment, and an outcome. "
                    "Then tick variables, and see the paths that bias their comparison close.",
                )
            elif isinstance(error, ExpressionError):
                faulty_condition()
            else:
                with empty_state("block", "No answer", self._visit.message(error)):
                    if isinstance(error, CycleError):
                        button("Break cycles", partial(self._visit.change, break_cycles=True))
                    elif isinstance(error, CancelledError):
                        button("Try again", self._reread)

    async def _download(self, suffix: str) -> None:
        if self._verdict:
            adjustment = copy(self._verdict.check.adjustment)
            adjustment.effects = self._effects
            await download(
                self._visit, replace(self._verdict.check, adjustment=adjustment), f"adjustment.{suffix}"
            )


def _variables_among(names: Iterable[str], adjustment: Adjustment) -> tuple[str, ...]:
    known, ends = adjustment.question.effect.diagram.number, (adjustment.exposure, adjustment.outcome)
    return tuple(name for name in names if name in known and name not in ends)
