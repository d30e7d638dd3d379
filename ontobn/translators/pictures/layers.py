"""A plain layered layout in near-linear time, for graphs on which Graphviz would take minutes."""

from collections.abc import Sequence
from math import sqrt

from ontobn.graphs import components
from ontobn.translators.pictures.shapes import Point

Pair = tuple[int, int]


def ranks_of(count: int, pairs: Sequence[Pair]) -> list[int]:
    """For each of `count` boxes, the length of the longest path to it. A cycle is cut somewhere.

    >>> ranks_of(3, [(0, 1), (1, 2), (0, 2)])
    [0, 1, 2]
    """
    heads: list[list[int]] = [[] for _ in range(count)]
    for tail, head in pairs:
        heads[tail].append(head)
    ranks = [0] * count
    done = set()
    for group in reversed(components(range(count), heads.__getitem__)):
        for tail in group:
            done.add(tail)
            for head in heads[tail]:
                if head not in done:
                    ranks[head] = max(ranks[head], ranks[tail] + 1)
    return ranks


def in_rows(
    sizes: Sequence[Point], pairs: Sequence[Pair], ranks: Sequence[int], *, gap: Point
) -> list[Point]:
    """Centres, rank under rank, each box near its neighbours. A long rank is dealt out over several rows."""
    layers: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for box, rank in enumerate(ranks):
        layers[rank].append(box)
    _untangle(layers, pairs)
    cells = [size + gap for size in sizes]
    page = 1.5 * sqrt(sum(cell.real * cell.imag for cell in cells))
    centres = [0j] * len(sizes)
    top = 0.0
    for layer in layers:
        rows = min(len(layer), 1 + int(sum(cells[box].real for box in layer) / page))
        for row in (layer[start::rows] for start in range(rows)):
            width = sum(cells[box].real for box in row)
            height = max(cells[box].imag for box in row)
            stretch = max(1, min(2.5, page / width))
            left = -width * stretch / 2
            for box in row:
                centres[box] = complex(left + cells[box].real * stretch / 2, top + height / 2)
                left += cells[box].real * stretch
            top += height
        top += gap.imag * (rows - 1)
    return centres


def _untangle(layers: list[list[int]], pairs: Sequence[Pair]) -> None:
    """Sort each layer by the mean place of each box's neighbours, a few times down and up."""
    place = {box: (index + 0.5) / len(layer) for layer in layers for index, box in enumerate(layer)}
    near = {box: [box] for box in place}
    for tail, head in pairs:
        near[tail].append(head)
        near[head].append(tail)
    for layer in (layers + layers[::-1]) * 4:
        layer.sort(key=lambda box: sum(map(place.__getitem__, near[box])) / len(near[box]))
        place.update((box, (index + 0.5) / len(layer)) for index, box in enumerate(layer))
