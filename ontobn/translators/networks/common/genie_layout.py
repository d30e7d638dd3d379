"""Where GeNIe shows the nodes of an XDSL file and its temporal plate. Its page has no negative positions."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

HALF_WIDTH, HALF_HEIGHT = 50, 20
MARGIN, PANEL_WIDTH = 20, 120
"""GeNIe shows a panel at each side of the plate, so the nodes lie between these."""
_GRID_COLUMNS = 8

Point = tuple[int, int]


class GenieLayout(NamedTuple):
    """All `centres` were moved by the `offset`, and some are `made_up`. The plate ends at the `corner`."""

    centres: list[Point]
    made_up: list[bool]
    offset: Point
    corner: Point | None


def genie_layout(positions: Sequence[tuple[float, float] | None], inside: Sequence[bool]) -> GenieLayout:
    """A node that is not `inside` the plate, but would lie on it or off the page, is put beneath it."""
    places = [(round(one[0]), round(one[1])) if one else _on_grid(at) for at, one in enumerate(positions)]
    left, top = (2 * MARGIN + PANEL_WIDTH, 3 * MARGIN) if any(inside) else (0, 0)
    anchors = list(compress(places, inside)) or places
    right = max([0, *(left + HALF_WIDTH - x for x, _ in anchors)])
    down = max([0, *(top + HALF_HEIGHT - y for _, y in anchors)])
    centres, made_up = [(x + right, y + down) for x, y in places], [not one for one in positions]
    if not any(inside):
        return GenieLayout(centres, made_up, (right, down), None)
    end = max(x for x, _ in compress(centres, inside)) + HALF_WIDTH + MARGIN + PANEL_WIDTH
    bottom = max(y for _, y in compress(centres, inside)) + HALF_HEIGHT + MARGIN
    misplaced = [
        at
        for at, (x, y) in enumerate(centres)
        if not inside[at]
        and (x < HALF_WIDTH or y < HALF_HEIGHT or (x - HALF_WIDTH < end and y - HALF_HEIGHT < bottom))
    ]
    for number, at in enumerate(misplaced):
        x, y = _on_grid(number)
        centres[at], made_up[at] = (x, y + bottom), True
    return GenieLayout(centres, made_up, (right, down), (end, bottom))


def _on_grid(index: int) -> Point:
    """Every node that GeNIe saves has a position."""
    row, column = divmod(index, _GRID_COLUMNS)
    return 80 + 140 * column, 50 + 80 * row
