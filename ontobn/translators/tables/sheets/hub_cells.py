"""The cells of one of a hub's sheets, read by column, so that each distinct value is checked once."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from itertools import compress, count, filterfalse

from ontobn.translators.tables.rows import Columns, Result, RowFault, Rows, per_value
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.hub_values import FLAGS

OWN = "own: "
"""In front of a heading, it says that the column is the curator's own, whatever it is called."""
_OR_KEEP = "If it is meant, say yes in a column take_as_is."


class Sheet:
    """Collects all that is wrong with some rows. Those that are taken `as_is`, given by place, have no slips.

    `own` has the filled columns that are not known, until they are taken from it.
    """

    def __init__(self, rows: Rows, columns: Columns, *, as_is: Iterable[int] = ()) -> None:
        self.rows, self._columns = rows, columns
        self.faults = [RowFault(*fault) for fault in rows.faults.items()]
        self.own = {
            key: cells for key, cells in rows.columns.items() if key not in columns.known and any(cells)
        }
        self.as_is: set[int] = set()
        self.as_is = {*as_is, *compress(count(), self.flags("take_as_is", default=False))}

    def fail(self, place: int, message: str) -> None:
        self.faults.append(RowFault(self.rows.numbers[place], message))

    def refuse(
        self, cells: Sequence[str], fault_of: Callable[[str], str | None], *, slip: bool = False
    ) -> None:
        """Fail each row whose cell is filled and has a fault. A `slip` is none in a row that is taken as it is."""
        faults = {cell: fault for cell in set(cells) if cell and (fault := fault_of(cell))}
        for place in places_of(cells, faults):
            if not (slip and place in self.as_is):
                self.fail(place, faults[cells[place]])

    def cleared(self, cells: list[str], is_nothing: Callable[[str], bool] = slips.is_blank) -> list[str]:
        """Without the marks that people put for nothing, but in the rows that are taken as they are."""
        if not (marks := set(filter(is_nothing, set(cells) - {""}))):
            return cells
        return ["" if cell in marks and place not in self.as_is else cell for place, cell in enumerate(cells)]

    def texts(self, column: str) -> list[str]:
        """As they are written, and empty where there is a mark for nothing that cannot be a word."""
        return self.cleared(
            self.rows.column(column), lambda cell: slips.is_blank(cell) and not cell.isalpha()
        )

    def values(
        self, column: str, value_in: Callable[[str], Result | None], default: Result, wanted: str
    ) -> list[Result]:
        """What the cells say in lower case. If `value_in` gives None, the fault says what is `wanted`."""

        cells = self.rows.columns.get(column, [])
        read = {
            cell: value_in(cell.lower()) if cell and not slips.is_blank(cell) else default
            for cell in set(cells)
        }
        unread = {cell for cell, value in read.items() if value is None and cell and not slips.is_blank(cell)}
        for place in places_of(cells, unread):
            if place in self.as_is or not slips.is_error(cells[place]):  # `refuse_errors` names the others.
                self.fail(place, f"the {column} is '{cells[place]}', but must {wanted}.")
        values = {cell: default if value is None else value for cell, value in read.items()}
        return list(map(values.__getitem__, cells)) or [default] * len(self.rows)

    def flags(self, column: str, *, default: bool) -> list[bool]:
        return self.values(column, FLAGS.get, default, "be yes or no")

    def numbered(self, column: str) -> list[tuple[str, ...]]:
        """Each row's values of `citation`, `citation 2` and so on, under any of the column's names."""
        more = [self.own.pop(key) for key in list(self.own) if is_numbered(key, column, self._columns)]
        return gathered([self.cleared(cells) for cells in (self.rows.column(column), *more)])

    def remarks(self) -> list[tuple[str, ...]]:
        """Each row's cells in the own columns that are left, as `heading: text`."""

        def headed(heading: str, cells: list[str]) -> list[str]:
            heading = heading.removeprefix(OWN).replace(": ", " ")
            return per_value(lambda cell: cell and f"{heading}: {cell}", cells)

        return gathered([headed(*column) for column in self.own.items()]) or [()] * len(self.rows)

    def refuse_errors(self, columns: Iterable[str] | None = None) -> None:
        """Refuse what a spreadsheet wrote in place of a value, in some columns or in all."""
        for column in self.rows.columns if columns is None else columns:
            if slips.may_hold_error("\n".join(cells := self.rows.column(column))):
                said = "the spreadsheet has put the error '{}' under {}. Type the value, or clear the cell."
                faults = {cell: said.format(cell, column) for cell in set(cells) if slips.is_error(cell)}
                self.refuse(cells, faults.get, slip=True)

    def refuse_misspelt_columns(self) -> None:
        self.faults += misspelt_columns(self.rows, self._columns)

    def check_ends(self, causes: list[str], effects: list[str], is_declared: Callable[[str], bool]) -> None:
        """Refuse a cause or an effect that is no name, unless the sheet of concepts has it."""
        names = set(filterfalse(is_declared, {*causes, *effects}))
        odd = set(filter(slips.is_odd, names))
        for role, cells in (("cause", causes), ("effect", effects)) if odd else ():
            self.refuse(cells, {name: _no_name(name, role) for name in odd}.get, slip=True)
        for place in places_of(effects, {name for name in names if slips.is_figure(name)}):
            cause, effect = causes[place], effects[place]
            if place not in self.as_is and slips.is_total(cause, effect):
                said = f"'{cause}' and '{effect}' look like a total, not a link. Delete the row. {_OR_KEEP}"
                self.fail(place, said)


def conversion_fault(text: str, role: str) -> str | None:
    """The fault of a text that a spreadsheet has made a number or a date of."""
    return (
        conversion_message(text, role)
        if slips.ROUNDED_NUMBER.fullmatch(text) or slips.is_date(text)
        else None
    )


def conversion_message(text: str, role: str) -> str:
    return (
        f"the spreadsheet has turned the {role} into '{text}'. Format the column as text, and type it "
        f"again. {_OR_KEEP}"
    )


def _no_name(name: str, role: str) -> str | None:
    if slips.is_blank_name(name):
        return f"the {role} is missing: '{name}' is no name. {_OR_KEEP}"
    return conversion_fault(name, role)


def is_numbered(heading: str, column: str, columns: Columns) -> bool:
    names = "|".join([column, *(alias for alias, key in columns.aliases.items() if key == column)])
    return bool(re.fullmatch(rf"(?i)(?:{names})[ _]?\d+", heading))


def misspelt_columns(rows: Rows, columns: Columns) -> list[RowFault]:
    """A column of the user's own is only a remark, so a misspelt `level` would make every statement the weakest."""
    # Nobody types `rejected_causes`, and many a heading resembles it.
    typed = (key for key in columns.optional if key != "rejected_causes")
    unused = [key for key in typed if not any(rows.columns.get(key, ()))]
    return [
        RowFault(
            next(compress(rows.numbers, cells)),
            f"the column '{key}' looks like '{near}'. Name it so, or less like it.",
        )
        for key, cells in rows.columns.items()
        if key not in columns.known and any(cells) and (near := resembled(key, unused))
    ]


def resembled(heading: str, names: Iterable[str]) -> str | None:
    """The name that a heading may be a misspelling of."""
    if heading[-1:].isdigit() or heading.startswith(OWN):
        return None
    return next(iter(get_close_matches(heading.lower(), list(names), n=1, cutoff=0.8)), None)


def places_of(cells: Sequence[object], wanted: Collection[object]) -> list[int]:
    return list(compress(count(), map(wanted.__contains__, cells))) if wanted else []


def gathered(columns: Sequence[list[str]]) -> list[tuple[str, ...]]:
    """The filled cells of each row, in sorted order."""
    if len(columns) == 1:
        return [(cell,) if cell else () for cell in columns[0]]
    return per_value(ordered, list(zip(*columns, strict=True)))


def ordered(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(values) - {""})) if values else ()
