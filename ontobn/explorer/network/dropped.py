"""The arcs that were dropped to break cycles, each beside the arcs that it lost to."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from ontobn.explorer.network.details import arc_title, paged_steps, statements_of
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import button, heading, hint
from ontobn.reasoning.pruning.cycles import opposing_arcs
from ontobn.reasoning.structure import Arc, Structure, Support
from ontobn.translators.reports.text import drop_lines

_AT_ONCE = 5
_RULE = (
    "In a cycle the arc with the weakest level goes, and of those the one with least support. "
    "A link's support is its summed count, or else its number of citations."
)


class Drop(NamedTuple):
    arc: Arc
    lines: list[str]


def drops(structure: Structure, start: int = 0) -> list[Drop]:
    """The next few. This is slow work, so it is not done for all at once."""
    return [
        Drop(arc, list(drop_lines(arc, structure))) for arc in structure.dropped[start : start + _AT_ONCE]
    ]


def dropped_list(
    visit: Visit, structure: Structure, first: Sequence[Drop], picked: Callable[[Arc], Any]
) -> None:
    async def add_more(start: int, control: ui.button) -> None:
        control.disable()
        found = await visit.run(partial(drops, structure, start))
        if not box.is_deleted:
            control.delete()
            add(found, start + len(found))

    def add(found: Sequence[Drop], end: int) -> None:
        with box:
            for arc, lines in found:
                with ui.element().classes("x-step x-dropped"):
                    for line in lines:
                        ui.label(line.strip().replace(" -> ", " → ").replace("  ", ": ")).classes(
                            "x-hint" if line.startswith("    ") else ""
                        )
                    evidence = button("Both sides' statements", partial(picked, arc))
                    evidence.props["aria-label"] = f"Why {arc_title(structure, arc)} was dropped"
            if left := len(structure.dropped) - end:
                more = button(f"Show more ({left:,} left)", lambda: add_more(end, more))

    heading(f"Dropped to break cycles ({len(structure.dropped):,})")
    box = ui.column().classes("w-full gap-2")
    add(first, len(first))


def sides_of(dropped: Arc, structure: Structure, *, whole: bool) -> list[tuple[Arc, list[Support]]]:
    """The arc and then those that it lost to, each with its statements. This is slow work."""
    arcs = dropped, *opposing_arcs(dropped, structure)
    return [(arc, [one for group in statements_of(arc, whole=whole) for one in group]) for arc in arcs]


def drop_details(structure: Structure, sides: Sequence[tuple[Arc, Sequence[Support]]]) -> None:
    hint(_RULE)
    for place, (arc, statements) in enumerate(sides):
        heading(f"{'Kept' if place else 'Dropped'}: {arc_title(structure, arc)}").classes("mt-2")
        hint(f"Level {arc.level} ({structure.scale}), support {arc.weight or 0:,}.")
        paged_steps(statements, at_once=_AT_ONCE)
