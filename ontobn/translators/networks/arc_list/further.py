"""Signs, probabilities, counts, origins and own columns in a list of arcs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ontobn.ontology.listing import split_values
from ontobn.ontology.records import Sign
from ontobn.reasoning.structure import ArcSign
from ontobn.translators.networks.arc_list.write import FURTHER_COLUMNS
from ontobn.translators.tables.sheets.further_columns import ANY_ORIGIN, heading_of, reading_of
from ontobn.translators.tables.sheets.hub_cells import OWN, Sheet, ordered
from ontobn.translators.tables.sheets.hub_columns import FURTHER


class Further(NamedTuple):
    """What a row says of its arc's sign, and of its statement. The rows of one statement share a `number`."""

    arc_sign: ArcSign | None = None
    number: str = ""
    remarks: tuple[str, ...] = ()
    sign: Sign | None = None
    probability: float | None = None
    count: int | None = None  # type: ignore[assignment]  # It hides the method of a tuple.
    origin: tuple[str, ...] = ()


def further_of_rows(sheet: Sheet) -> tuple[list[Further], list[str]]:
    """With the headings that were used.

    In a list that names the statements behind its arcs, a plain `count` would be that of no one statement, and
    is not read. Elsewhere a column counts only if all its values fit, as in a hub's sheet.
    """
    table = sheet.rows
    names_statements = "statement_cause" in table.columns
    used: list[str] = []
    plain: dict[str, Sequence[Any]] = {}
    for name in ("sign",) if names_statements else FURTHER:
        if heading := heading_of(name, table.columns):
            values, misfits = _read(name, heading, table.column(heading))
            if not misfits:
                plain[name] = values
                used.append(heading)
    stated: dict[str, Sequence[Any]] = {}
    if names_statements and "statement_number" in table.columns:
        own = [heading for heading in table.columns if heading.startswith(OWN)]
        stated = _of_statements(sheet, own)
        used += [*FURTHER_COLUMNS[1:], *own]
    if not used:
        return [Further()] * len(table), used

    def of_row(place: int, is_stated: str) -> Further:
        fields = {key: cells[place] for key, cells in (stated if is_stated else plain).items()}
        if fields.get("sign") == "mixed":
            del fields["sign"]
        arc_sign = plain["sign"][place] if "sign" in plain else None
        return Further(arc_sign, **{key: value for key, value in fields.items() if value is not None})

    return [of_row(*row) for row in enumerate(table.column("statement_cause"))], used


def _of_statements(sheet: Sheet, own: Sequence[str]) -> dict[str, Sequence[Any]]:
    table = sheet.rows
    columns: dict[str, Sequence[Any]] = {"number": table.column("statement_number")}
    for name in FURTHER:
        cells = table.column(heading := f"statement_{name}")
        columns[name], misfits = _read(name, ANY_ORIGIN if name == "origin" else heading, cells)
        faults = {cell: f"the {heading} is '{cell}', but must be {what}." for cell, what in misfits.items()}
        sheet.refuse(cells, faults.get)
    if own:
        columns["remarks"] = [
            ordered(
                f"{heading.removeprefix(OWN)}: {text}"
                for heading, cell in zip(own, cells, strict=True)
                for text in split_values(cell)
            )
            for cells in zip(*map(table.column, own), strict=True)
        ]
    return columns


def _read(name: str, heading: str, cells: Sequence[str]) -> tuple[list[Any], Mapping[str, str]]:
    """The values, and for each cell that does not fit what it should be."""
    values, misfits = reading_of(name, heading, cells)
    if name == "sign" and "mixed" in misfits:
        del misfits["mixed"]
        values["mixed"] = "mixed"
    return list(map(values.get, cells)), misfits
