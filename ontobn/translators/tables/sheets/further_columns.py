"""The sign, probability, count and origin of statements. A column counts as one of these only if its values fit."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from ontobn.ontology.listing import joined_values, split_values
from ontobn.translators.tables.rows import per_value, plain_heading
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.hub_cells import Sheet, ordered, resembled
from ontobn.translators.tables.sheets.hub_columns import FURTHER
from ontobn.translators.tables.sheets.hub_values import count_in, probability_in, sign_in

ANY_ORIGIN = "origin (hub)"
"""The heading for origins that are not plainly the names of hubs."""
_HUB_NAME = re.compile(
    r"example:\w+|.+\.(?:owl|rdf|ttl|nt|jsonld|json|owx|ofn|omn|obo|csv|tsv|xlsx?|ods)(?:\.gz)?"
)
_WANTED = {
    "sign": "+ or -",
    "probability": "a number from 0 to 1, or a percentage",
    "count": "a whole number, 0 or more",
    "origin": "the name of a hub's file",
}


class Reading(NamedTuple):
    """The `values` of a column's distinct cells, and for each of its `misfits` what it should be."""

    values: dict[str, Any]
    misfits: dict[str, str]


def take_further_columns(sheet: Sheet, *, meant: Collection[str] = ()) -> tuple[list[list[Any]], list[str]]:
    """The values of each of `FURTHER`, with notes on the columns that stay the curator's own.

    In a column that is known to be `meant` as one of these, a value that does not fit is a fault.
    """
    columns, notes = [], []
    for name in FURTHER:
        nothing = () if name == "origin" else None
        values = [nothing] * len(sheet.rows)
        if heading := heading_of(name, sheet.own):
            cells = sheet.own[heading]
            read, misfits = reading_of(name, heading, cells)
            if misfits and name not in meant:
                place = next(place for place, cell in enumerate(cells) if cell in misfits)
                notes.append(
                    f"The column '{heading}' is kept as one of your own, and gives no statement its {name}: "
                    f"'{cells[place]}' in row {sheet.rows.numbers[place]} is not {misfits[cells[place]]}."
                )
            else:
                faults = {
                    cell: f"the {name} is '{cell}', but must be {what}." for cell, what in misfits.items()
                }
                sheet.refuse(cells, faults.get)
                values = per_value(lambda cell: read.get(cell, nothing), sheet.own.pop(heading))  # noqa: B023
        else:
            notes += [
                f"The column '{key}' is kept as one of your own. If it is the {name}, name it '{name}'."
                for key in sheet.own
                if plain_heading(key) == name or resembled(key, [name])
            ]
        columns.append(values)
    return columns, notes


def heading_of(name: str, headings: Iterable[str]) -> str | None:
    """The heading that means a further column. Of `Count (men)` and `Count (women)`, neither does.

    >>> heading_of("count", ["Count (n)", "country"]), heading_of("count", ["Count (men)", "count"])
    ('Count (n)', 'count')
    """
    alike = [heading for heading in headings if plain_heading(heading) == name]
    if len(alike) > 1:
        alike = [heading for heading in alike if heading in (name, ANY_ORIGIN)]
    return max(alike, default=None)


def reading_of(name: str, heading: str, cells: Sequence[str]) -> Reading:
    value_in: Callable[[str], Any] = {
        "sign": sign_in,
        "probability": probability_in
        if "%" not in heading
        else lambda cell: probability_in(as_percentage(cell)),
        "count": count_in,
        "origin": _origins_in if heading == ANY_ORIGIN else _hubs_in,
    }[name]
    read = {cell: value_in(cell) for cell in set(cells) if cell}
    values = {cell: value for cell, value in read.items() if value is not None}
    unread = (cell for cell in read if cell not in values and (name == "origin" or not slips.is_blank(cell)))
    misfits = dict.fromkeys(unread, _WANTED[name])
    if name == "count" and all(re.fullmatch(r"\d{1,3}\.000", cell) for cell in values):
        misfits |= dict.fromkeys(values, "written so that thousands can be told from decimals")
    return Reading(values, misfits)


def as_percentage(cell: str) -> str:
    """A number beneath a heading such as `Probability (%)`."""
    return f"{cell}%" if cell[-1:].isdigit() else cell


def _origins_in(cell: str) -> tuple[str, ...]:
    return ordered(split_values(cell))


def _hubs_in(cell: str) -> tuple[str, ...] | None:
    """Any text could be an origin, so only what we would have written is taken for one."""
    origins = _origins_in(cell)
    return origins if joined_values(origins) == cell and all(map(_HUB_NAME.fullmatch, origins)) else None
