"""Equal rows are one statement."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ontobn.extraction.graph import statement_order
from ontobn.ontology.records import Statement

Repeat = tuple[int, int]
"""The line of a row, and that of an earlier one which it equals."""


def pooled(
    statements: Sequence[Statement], numbers: Sequence[int], iris: Iterable[str]
) -> tuple[tuple[Statement, ...], list[Repeat]]:
    """The distinct statements in sorted order, from those of the rows on some lines; and the repeats.

    `iris` are those of all the concepts, in order.
    Rows are sorted by a number for their link, so that only those of one link are ever compared.
    """
    rank = {iri: place for place, iri in enumerate(iris)}
    links = [rank[one.cause] * len(rank) + rank[one.effect] for one in statements]
    distinct: list[Statement] = []
    repeats: list[Repeat] = []
    for _, group in groupby(sorted(range(len(links)), key=links.__getitem__), links.__getitem__):
        places = [*group]
        if len(places) == 1:
            distinct.append(statements[places[0]])
        else:
            rows = ((statements[place], numbers[place]) for place in places)
            distinct += sorted(_without_repeats(rows, repeats), key=statement_order)
    return tuple(distinct), sorted(repeats)


def _without_repeats(rows: Iterable[tuple[Statement, int]], repeats: list[Repeat]) -> Iterable[Statement]:
    """Counts add up, as those of a link's other rows do. Else 5 and 5 would be less support than 5 and 1."""
    first: dict[Statement, int] = {}
    totals: dict[Statement, int] = {}
    for one, number in rows:
        if (earlier := first.setdefault(one, number)) != number:
            repeats.append((number, earlier))
            if one.count:
                totals[one] = totals.get(one, one.count) + one.count
    sums = [(one._replace(count=total), first.pop(one)) for one, total in totals.items()]
    for one, number in sums:
        while one in first:  # The sum equals yet another row.
            number, later = sorted((number, first.pop(one)))
            repeats.append((later, number))
            one = one._replace(count=2 * (one.count or 0))
        first[one] = number
    return first
