"""Which statements pass a condition on their columns. As in SQL, a blank makes a comparison unknown."""

import math
import operator
from collections.abc import Callable, Collection
from functools import partialmethod
from itertools import chain, compress, count
from typing import Any, NamedTuple

from ontobn.cells.dates import days
from ontobn.cells.expressions import Expression, ExpressionError
from ontobn.cells.numbers import numbers, refuse_unproven_mark
from ontobn.cells.values import ColumnError, is_blank_mark, key, name_key
from ontobn.extraction.graph import DependencyGraph
from ontobn.extraction.statement_table import Column
from ontobn.ontology.terms import curie
from ontobn.reasoning.wording import counted, listed

_FIELDS = {
    **{name: name for name in ("cause", "effect", "level", "year", "lag", "sign", "probability", "count")},
    **{"citation": "citations", "origin": "origins", "stated_on": "stated_on", "inherited": "heritable"},
}
_UNKNOWN, _TRUE, _FALSE = 0, 1, 2
_NUMERIC = ("level", "year", "lag", "probability", "count")


class UnknownColumnError(ExpressionError):
    """The condition names a `column` that is not among the `known` ones."""

    def __init__(self, text: str, column: str, known: list[str]) -> None:
        super().__init__(text, f"the statements have no column '{column}'. They have: {listed(known, 100)}.")
        self.column, self.known = column, tuple(known)


class Passing(NamedTuple):
    """The numbers of the statements that pass, and `notes` on what may not be meant."""

    rows: list[int]
    notes: tuple[str, ...]


def column_names(graph: DependencyGraph) -> list[str]:
    """Those that a condition may use, the curator's own last."""
    return list(dict.fromkeys([*_FIELDS, *graph.table.headings()]))


def passing(graph: DependencyGraph, condition: str) -> Passing:
    expression, operands = Expression(condition, condition=True, exact_zero=True), _Operands(graph, condition)
    true, false = expression.evaluate(operands)
    if unknown := len(graph.table) - (true | false).bit_count():
        columns = " or ".join(expression.names)
        operands.notes.append(
            f"{counted(unknown, 'statement')} left out for lack of a value under {columns}."
        )
    return Passing(list(compress(count(), true.to_bytes(len(graph.table)))), tuple(operands.notes))


class _Truth(NamedTuple):
    """For each row a byte in two integers, which tell if the condition is true and if it is false."""

    true: int
    false: int

    @classmethod
    def of(cls, column: Column) -> "_Truth":
        cells = column.as_bytes()
        true, false = (bytes(bool(value & bit) for value in range(256)) for bit in (_TRUE, _FALSE))
        return cls(int.from_bytes(cells.translate(true)), int.from_bytes(cells.translate(false)))

    def __and__(self, other: "_Truth") -> "_Truth":
        return _Truth(self.true & other.true, self.false | other.false)

    def __or__(self, other: "_Truth") -> "_Truth":
        return _Truth(self.true | other.true, self.false & other.false)

    def __invert__(self) -> "_Truth":
        return _Truth(self.false, self.true)


class _Numbers:
    """A column of numbers, with NaN for a blank."""

    def __init__(self, column: Column) -> None:
        self.column = column

    def combined(self, function: Callable[[float, float], float], other: "_Numbers | float") -> "_Numbers":
        if not isinstance(other, _Numbers):
            return _Numbers(self.column.mapped(lambda own: function(own, other)))
        cells = list(map(function, self.column.cells(), other.column.cells()))
        return _Numbers(Column(cells, range(len(cells))))

    def compared(self, function: Callable[[float, float], bool], other: float) -> _Truth:
        return _Truth.of(
            self.column.mapped(
                lambda own: _UNKNOWN if math.isnan(own) else _TRUE if function(own, other) else _FALSE
            )
        )

    def __abs__(self) -> "_Numbers":
        return _Numbers(self.column.mapped(abs))

    __neg__ = partialmethod(combined, operator.mul, -1)
    __add__ = __radd__ = partialmethod(combined, operator.add)
    __mul__ = __rmul__ = partialmethod(combined, operator.mul)
    __sub__ = partialmethod(combined, operator.sub)
    __rsub__ = partialmethod(combined, lambda own, other: other - own)
    __lt__, __le__ = partialmethod(compared, operator.lt), partialmethod(compared, operator.le)
    __gt__, __ge__ = partialmethod(compared, operator.gt), partialmethod(compared, operator.ge)


class _Operands:
    def __init__(self, graph: DependencyGraph, condition: str) -> None:
        self._graph, self._condition = graph, condition
        self.notes: list[str] = []

    def numbers(self, name: str) -> _Numbers:
        field, headings = self._named(name)
        if field in _NUMERIC and not headings:
            return _Numbers(self._graph.table.column(field).mapped(lambda n: math.nan if n is None else n))
        column = self._texts(name)
        keys = [key(texts[0]) if len(texts) == 1 else "" for texts in column.values]
        try:
            if any("," in text for text in keys):  # The sizes of counts vary too much to tell what it means.
                refuse_unproven_mark(keys, name)
            found = numbers(keys, name, usual=".")
            if all(map(math.isnan, found)):
                found = days(keys, name)
        except ColumnError as error:
            raise ExpressionError(self._condition, f"{error.problem} Spell it plainly in the hub.") from error
        if any(keys) and all(map(math.isnan, found)):
            raise ExpressionError(self._condition, f"{name} holds text. Compare it with a text in quotes.")
        return _Numbers(Column(found, column.codes))

    def among(self, name: str, texts: Collection[str]) -> _Truth:
        """The empty text fits a blank. Of a statement with several sources, it may be both true and false:
        so one source can be asked for, or ruled out, without losing what the others say.
        """
        column, wanted = self._texts(name), set(map(key, texts))
        keys = column.mapped(lambda own: [key(text) for text in own])
        there = set(chain.from_iterable(keys.values))
        for text in texts:
            if text.strip() and key(text) not in there:
                known = sorted({own[0] for own in column.values if own})
                self.notes.append(
                    f"No statement has '{text}' under {name}. There is: {listed(known) or 'nothing'}."
                )

        are_spellings = self._named(name)[0] in ("cause", "effect")

        def fits(own: list[str]) -> int:
            if not wanted.isdisjoint(own):
                return _TRUE if are_spellings or wanted.issuperset(own) else _TRUE | _FALSE
            return (_TRUE if "" in wanted else _UNKNOWN) if all(map(is_blank_mark, own)) else _FALSE

        return _Truth.of(keys.mapped(fits))

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        if isinstance(dividend, _Numbers):
            return dividend.combined(_divided, divisor)
        if isinstance(divisor, _Numbers):
            return divisor.combined(lambda own, other: _divided(other, own), dividend)
        return _divided(dividend, divisor)

    def floor(self, operand: Any) -> Any:
        return operand.combined(operator.floordiv, 1) if isinstance(operand, _Numbers) else operand // 1

    def _named(self, name: str) -> tuple[str | None, list[str]]:
        """The field and the curator's headings that a name means. Merged hubs may spell a heading in two ways."""
        field = next((field for known, field in _FIELDS.items() if name_key(known) == name_key(name)), None)
        headings = [one for one in self._graph.table.headings() if name_key(one) == name_key(name)]
        if not (field or headings):
            raise UnknownColumnError(self._condition, name, column_names(self._graph))
        return field, headings

    def _texts(self, name: str) -> Column:
        """Each cell is a tuple. A column of the curator's fills the blanks in a field of the same name."""
        table, (field, headings) = self._graph.table, self._named(name)
        columns = [table.column(field).mapped(lambda cell: self._spelt(field, cell))] if field else []
        columns += map(table.own_column, headings)
        if len(columns) == 1:
            return columns[0]
        rows = zip(*(column.cells() for column in columns), strict=True)
        return Column.of(next(filter(None, cells), ()) for cells in rows)

    def _spelt(self, field: str, cell: Any) -> tuple[str, ...]:
        if field in ("cause", "effect"):
            return self._graph.concepts[cell].label, cell, curie(cell)
        if isinstance(cell, bool):
            return ("yes" if cell else "no",)
        return cell if isinstance(cell, tuple) else () if cell is None else (str(cell),)


def _divided(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else math.nan
