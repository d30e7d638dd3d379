"""The pathway explorer: all that lies between two concepts (dissertation, section 5.3.5)."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from nicegui import ui

from ontobn.api.skeletons import Paths
from ontobn.cells.expressions import ExpressionError
from ontobn.errors import OntobnError
from ontobn.explorer.following import Follower, hub_of
from ontobn.explorer.listing import STATEMENT_COLUMNS, Row, listing, statement_row, without_empty
from ontobn.explorer.network.filters import Filters, faulty_condition
from ontobn.explorer.picker import ConceptPicker
from ontobn.explorer.visit import DRAWING, Visit
from ontobn.explorer.widgets import Picture, button, download, empty_state, hint
from ontobn.ontology.listing import joined_names
from ontobn.ontology.names import ConceptNameError
from ontobn.reasoning.structure import Support
from ontobn.reasoning.wording import counted, filters_in_words, sign_in_words
from ontobn.translators.reports.text import paths_lines

_MOST_ROWS = 5000
_OPTIONAL = {"sign": "Sign", "probability": "Probability", "count": "Count"}
_COLUMNS = {
    **{key: STATEMENT_COLUMNS[key] for key in ("cause", "effect", "level")},
    **_OPTIONAL,
    **STATEMENT_COLUMNS,
}


def pathways_view(visit: Visit) -> None:
    _Pathways(visit)


class _Pathways:
    def __init__(self, visit: Visit) -> None:
        self._visit, self._turn = visit, 0
        with ui.column().classes("c-view"):
            with ui.row().classes("c-bar") as bar:
                self._ends = [
                    ConceptPicker(
                        label, partial(hub_of, visit), lambda: visit.recipe.named_nodes
                    ).on_value_change(self._draw)
                    for label in ("Between", "And")
                ]
            self._filters = Filters(visit, bar)
            self._body = ui.column().classes("c-view")
        Follower(visit, self._refresh)

    async def _refresh(self) -> None:
        for end in self._ends:
            end.suggest()
        await self._filters.refresh()
        await self._draw()

    async def _draw(self) -> None:
        turn = self._turn = self._turn + 1
        hub, recipe, chosen = hub_of(self._visit), self._visit.recipe, self._visit.recipe.named_nodes
        first, second = (end.value for end in self._ends)

        def find() -> tuple[Paths, str | None, list[Row]]:
            paths = hub.paths(
                first,
                second,
                selected=chosen,
                min_level=recipe.min_level,
                until=recipe.until,
                where=recipe.where,
                avoid=recipe.avoid,
                max_steps=recipe.max_steps,
            )
            place = {node.id: index for index, node in enumerate(paths.nodes)}
            arcs = sorted(paths.arcs, key=lambda arc: (place[arc.cause], place[arc.effect]))
            with DRAWING:
                svg = paths._repr_svg_()
            steps = (step for arc in arcs for step in arc.statements)
            return paths, svg, list(map(_row, islice(steps, _MOST_ROWS + 1)))

        show: Callable[[], object] = partial(
            empty_state,
            "route",
            "How does one concept lead to another?",
            "Choose two concepts, in either order, to see every path between them and the citations behind it.",
        )
        if first and second:
            try:
                show = partial(self._show, *await self._visit.run(find))
            except ConceptNameError as error:
                show = partial(empty_state, "search_off", "Which concept?", self._visit.message(error))
            except ExpressionError:
                show = faulty_condition
            except OntobnError as error:
                show = partial(empty_state, "link_off", "No pathway", self._visit.message(error))
        if turn == self._turn:
            self._body.clear()
            with self._body:
                show()

    def _show(self, paths: Paths, svg: str | None, rows: list[Row]) -> None:
        outside = [node.iri for node in paths.nodes if not node.selected]
        with ui.row().classes("c-bar"):
            ui.label(next(paths_lines(paths))).classes("x-heading grow").props("role=status")
            if outside:
                button(
                    f"Select the {counted(len(outside), 'shaded concept')}",
                    partial(self._visit.select, *outside),
                    icon="add",
                )
            for form in "csv", "svg":
                button(
                    form.upper(), partial(download, self._visit, paths, f"pathways.{form}"), icon="download"
                )
        if filters := filters_in_words(paths):
            hint(f"Only statements {filters}.")
        with ui.element().classes("c-route"):
            with ui.column().classes("gap-2"):
                if svg:
                    Picture("The pathways", self._clicked, pickable=".unselected").classes("c-figure").show(
                        svg
                    )
                    hint("Shaded concepts are outside your selection. Click one to add it.").visible = bool(
                        outside
                    )
                else:
                    hint("These paths are too many to draw. “More filters” can narrow them.")
                if len(rows) > _MOST_ROWS:
                    hint(f"The table has the first {_MOST_ROWS:,} statements; the CSV download has all.")
            listing(
                rows[:_MOST_ROWS], without_empty(_COLUMNS, rows, _OPTIONAL), name="Statements on the paths"
            )

    async def _clicked(self, data: dict[str, str]) -> None:
        if data.get("iri") in hub_of(self._visit).concepts:
            await self._visit.select(data["iri"])


def _row(step: Support) -> Row:
    row = statement_row(step)
    origins = [f"From {joined_names(step.origins, ' and ')}"] if step.origins else []
    return row | {
        "sign": sign_in_words(step.sign) if step.sign else "",
        "probability": step.probability,
        "count": step.count,
        "cited": "\n".join([row["cited"], *origins, *step.remarks]),
    }
