"""A list of the errors that a table of plans is known to have."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import OntobnError
from ontobn.probability.checking.plans import Plans
from ontobn.probability.data.names import resolved
from ontobn.probability.data.omissions import unused_notes
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK

ERROR_COLUMNS = ("row", "variable", "severity", "kind")
Marks = NDArray[np.bool_]
"""(checked variables, plans)."""


class KnownError(NamedTuple):
    """`row` counts from 0. `groups` are "all", and any kind and severity. `where` names the entry of the list."""

    row: int
    variable: str
    groups: tuple[str, ...]
    where: str


def listed_errors(table: Table, rows: int, kept: NDArray[np.intp]) -> tuple[list[KnownError], list[str]]:
    """Those of a list with the columns row and variable, and notes. Of the plans' `rows`, a filter has `kept` some."""
    headings = {part: table.column(part) for part in ("row", "variable")}
    headings |= {part: found for part in ("kind", "severity") if (found := table.column_named(part))}
    table.fetch(headings.values())
    errors = []
    for at in range(table.rows):
        entry = {
            part: table.values(name)[table.columns[name].codes[at]].strip() for part, name in headings.items()
        }
        row, name, where = entry.pop("row"), entry.pop("variable"), f"Error {at + 1} of {table.title}"
        if not (row.isdecimal() and 1 <= int(row[:18]) <= rows):
            raise OntobnError(f"{where} is in row '{row}', but the plans are numbered 1 to {rows}.")
        if int(row) - 1 not in kept:
            raise OntobnError(f"{where} is in row {row}, which the filter leaves out. Leave it out too.")
        groups = ("all", *(f"{part} {value}" for part, value in entry.items() if value))
        errors.append(KnownError(int(row) - 1, name, groups, where))
    if not errors:
        raise OntobnError(f"{table.title} lists no errors.")
    unused = [name for name in table.names if name and name not in headings.values()]
    notes = [*table.omissions.notes(), *unused_notes(unused)]
    return errors, [f"In the list of errors: {note}" for note in notes]


def marks_of(plans: Plans, errors: Sequence[KnownError]) -> dict[str, Marks]:
    """The wrong cells of each group. The plans may be a fold, which has only some of the errors."""
    model, cases, checked = plans.model, plans.cases, plans.checker.checked
    known = {name: [*own, cases.columns.get(name, name)] for name, own in model.aliases.items()}
    places = {row: place for place, row in enumerate(cases.table.places.tolist())}
    groups = sorted({group for error in errors for group in error.groups})
    marks = {group: np.zeros((len(checked), cases.table.rows), bool) for group in groups}
    for error in (error for error in errors if error.row in places):
        (name,) = resolved(known, error.variable)
        variable, place = model.engine.index[name], places[error.row]
        if variable not in checked or cases.codes[variable, place] == BLANK:
            raise OntobnError(
                f"{error.where} is in {name}, which is given or blank there, so not checked. Leave it out."
            )
        for group in error.groups:
            marks[group][checked.index(variable), place] = True
    return marks
