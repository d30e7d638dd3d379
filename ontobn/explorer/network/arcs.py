"""The table of arcs."""

from typing import Any

from nicegui import ui

from ontobn.explorer.following import hub_of
from ontobn.explorer.listing import without_empty
from ontobn.explorer.network.details import is_large, statements_of
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import empty_state, hint, table
from ontobn.ontology.listing import joined_names
from ontobn.reasoning.structure import Arc, Structure
from ontobn.reasoning.wording import counted, sign_in_words

_MOST_ARCS = 5000
_MOST_CITATIONS = 10
_HEADINGS = {
    "cause": "Cause",
    "effect": "Effect",
    "level": "Level",
    "sign": "Sign",
    "kind": "Kind",
    "via": "Via",
    "year": "Year",
    "citations": "Citations",
}


async def arcs_view(visit: Visit) -> None:
    search = ui.input(placeholder="Find in the arcs").classes("w-80 max-w-full bg-white")
    search.props("dense outlined clearable aria-label='Find in the arcs'")
    body = ui.column().classes("w-full gap-2")

    async def refresh() -> None:
        skeleton = visit.skeleton
        whole = not is_large(hub_of(visit))
        rows = await visit.run(lambda: _rows(skeleton, whole=whole)) if skeleton else []
        search.visible = bool(rows)
        with body.clear():
            if not (skeleton and rows):
                empty_state("table_rows", "There are no arcs yet", "Select concepts in the Network tab.")
                return
            headings = without_empty(_HEADINGS, rows, ["sign"])
            search.bind_value_to(table(rows, headings).classes("x-arcs"), "filter")
            text = f"{str(skeleton.scale).capitalize()}. The year is the latest on the arc's strongest path."
            if not whole:
                text += " In a hub of this size, only that path's citations are listed."
            if len(skeleton.arcs) > _MOST_ARCS:
                text += f" These are the first {_MOST_ARCS:,} arcs; the CSV download has all."
            if left_out := len(skeleton.vetoed) + len(skeleton.dropped):
                text += f" Not listed: {counted(left_out, 'arc')} vetoed or dropped to break cycles."
            hint(text)

    visit.on_change(refresh)
    await refresh()


def _kind(arc: Arc) -> str:
    kinds = {"connecting": arc.connecting, "learnt": arc.learnt, "deduced": arc.deduced}
    kind = next((name for name, holds in kinds.items() if holds), "stated")
    return f"{kind}, lagged" if arc.lag else kind


def _citations(arc: Arc, *, whole: bool) -> str:
    on_path, others = statements_of(arc, whole=whole)
    found = list(dict.fromkeys(text for step in (*on_path, *others) for text in step.citations))
    more = len(found) - _MOST_CITATIONS
    return "\n".join(
        found[:_MOST_CITATIONS] + ([f"and {more:,} more, in the arc's details"] if more > 0 else [])
    )


def _rows(structure: Structure, *, whole: bool) -> list[dict[str, Any]]:
    return [
        {
            "cause": structure.titles[arc.cause],
            "effect": structure.titles[arc.effect],
            "level": arc.level,
            "sign": sign_in_words(arc.sign) if arc.sign else "",
            "kind": _kind(arc),
            "via": joined_names(term.label for term in arc.via),
            "year": max((step.year for step in arc.support if step.year), default=None),
            "citations": _citations(arc, whole=whole),
        }
        for arc in structure.arcs[:_MOST_ARCS]
    ]
