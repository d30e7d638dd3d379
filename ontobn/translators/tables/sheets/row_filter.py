"""The rows of another's table that pass its mapping's filter. Cells are read as those of cases are."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ontobn.cells.expressions import Expression, ExpressionError
from ontobn.cells.numbers import refuse_unproven_mark
from ontobn.cells.values import ColumnError, key
from ontobn.errors import FileError
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.table import Column, Table
from ontobn.probability.data.units import without_unit
from ontobn.probability.network import Network
from ontobn.reasoning.wording import counted, listed
from ontobn.translators.tables.rows import Rows, per_value
from ontobn.translators.tables.sheets.hub_values import count_in


def filtered(
    rows: Rows, condition: str, table: Path, mapping: str | Path, *, counts: str | None, decimal: str
) -> tuple[Rows, list[str]]:
    """With notes on what may not be meant. The column of `counts` is read as the statements will read it.

    A fault in a row's layout stays, since its cells may have shifted.
    """
    if not rows:
        return rows, []
    expression, operands = Expression(condition, condition=True), _Operands(rows, table.name, counts, decimal)
    try:
        operands.prepare([], [expression])
    except ExpressionError as error:
        raise FileError(mapping, f"{error} It has: {listed(list(rows.columns), 50)}.") from error
    try:
        truth = expression.evaluate(operands)
    except ColumnError as error:
        raise FileError(table, str(error)) from error
    notes = [*operands.unmatched, *operands.unreadable_notes()]
    if unknown := int(truth.isna().sum()):
        blank = [name for name in expression.names if operands.blanks(name).any()] or expression.names
        notes.append(
            f"The filter leaves out {counted(unknown, 'row')} for lack of a value under {' or '.join(blank)}. "
            f"To keep such rows, add: or `{blank[0]}` = ''"
        )
    kept = truth.to_numpy(bool, na_value=False).tolist()
    if not any(kept):
        raise FileError(mapping, " ".join([f"the filter keeps none of {counted(len(rows), 'row')}.", *notes]))
    columns = {heading: list(compress(cells, kept)) for heading, cells in rows.columns.items()}
    return replace(rows, columns=columns, numbers=list(compress(rows.numbers, kept))), notes


class _Table(Table):
    """Its rows go by their lines in the file."""

    def __init__(self, rows: Rows, title: str, counts: str | None) -> None:
        def column(name: str) -> Column:
            cells = rows.columns[name]
            return Column.of(
                per_value(lambda cell: str(count_in(cell) or cell), cells) if name == counts else cells
            )

        usual = {",": ".", ";": ","}.get(rows.separator)
        super().__init__(title, list(rows.columns), usual, lambda names: ([*map(column, names)], len(rows)))
        self._lines = rows.numbers

    def first_row(self, name: str, place: int) -> int:
        return self._lines[super().first_row(name, place) - 1]


class _Operands(Binding):
    """As in a condition on statements, the empty text fits a blank. `unmatched` tells of texts that no row has."""

    def __init__(self, rows: Rows, title: str, counts: str | None, decimal: str) -> None:
        super().__init__(_Table(rows, title, counts), Network(()), {}, DataMapping(decimal=decimal or None))
        self.unmatched: list[str] = []

    def numbers(self, name: str) -> Any:
        """The sizes of counts and scores vary too much to tell what a mark means."""
        if not self.mapping.decimal:
            values = self._operand(name)
            refuse_unproven_mark([without_unit(one)[0] for one in values.keys], values.column)
        return super().numbers(name)

    def among(self, name: str, texts: Collection[str]) -> Any:
        values, wanted = self._operand(name), set(map(key, texts))
        self.unmatched += [
            f"No row has '{text}' under {name}. There is: {listed(sorted(set(values.texts) - {''})) or 'nothing'}."
            for text in texts
            if key(text) and key(text) not in values.keys
        ]
        fits = [one in wanted or (False if one else np.nan) for one in values.keys]
        return self.source.looked_up(values.column, np.array(fits)) > 0
