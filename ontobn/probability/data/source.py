"""Where cases come from. All cleaning is done on a column's distinct values, so a source only counts and looks up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.contraction import Array
from ontobn.probability.data.encoding import Values
from ontobn.probability.data.expressions import Expression, ExpressionError
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.values import ColumnError, compact_day, days, key, name_key
from ontobn.probability.elimination import Scope
from ontobn.probability.tallying import Tally
from ontobn.reasoning.wording import listed

Lookup = tuple[str, NDArray[np.signedinteger]] | None
"""A column, and the state of each of its distinct values; None for a hidden variable."""


@lru_cache(maxsize=4)
def _spelt(headings: tuple[str, ...]) -> list[tuple[Callable[[str], str], dict[str, list[str]]]]:
    """Ever looser spellings, each with the headings that it gives."""
    found = []
    spellings: list[Callable[[str], str]] = [
        str,
        key,
        name_key,
        lambda text: name_key(text.partition("(")[0].partition("[")[0]),
    ]
    for spelling in spellings:
        columns: dict[str, list[str]] = {}
        for heading in filter(spelling, headings):
            columns.setdefault(spelling(heading), []).append(heading)
        found.append((spelling, columns))
    return found


class Source(ABC):
    """A table with the columns `names`. `usual` is the decimal mark to expect, if the file's form tells."""

    def __init__(self, title: str, names: Sequence[str], usual: str | None) -> None:
        self.title = title
        self.names = list(names)
        self.usual = usual

    @abstractmethod
    def fetch(self, names: Iterable[str]) -> None:
        """Get ready to use these columns, and no others."""

    @abstractmethod
    def values(self, name: str) -> Sequence[str]:
        """A column's distinct values as text, with "" for a null. Some may occur in no row."""

    @abstractmethod
    def counts(self, name: str) -> Array:
        """How many rows hold each of the `values`."""

    @abstractmethod
    def looked_up(self, name: str, results: NDArray[Any]) -> Any:
        """For each row, the result that stands at its value's place, as an operand. NaN is unknown."""

    @abstractmethod
    def derive(self, name: str, operand: Any) -> None:
        """Add a column."""

    @abstractmethod
    def keep(self, condition: Any) -> None:
        """Drop the rows for which an operand is not true."""

    @abstractmethod
    def tally(self, lookups: Sequence[Lookup], families: Sequence[Scope], sizes: Sequence[int]) -> Tally: ...

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        """Of operands or constants. Over zero it is infinite, but 0 / 0 is unknown."""
        return dividend / divisor

    def floor(self, operand: Any) -> Any:
        return operand // 1

    def column_named(self, *names: str) -> str | None:
        """The column that one of some names means: as written, in any spelling, or with a unit in brackets."""
        for spelling, columns in _spelt(tuple(self.names)):
            for name in names:
                found = columns.get(spelling(name), [])
                if len(found) > 1:
                    raise ColumnError(
                        name,
                        f"the headings {listed(list(map(repr, found)))} all fit. Rename one, or give it in a mapping.",
                    )
                if found:
                    return found[0]
        return None


class Sheet:
    """A source as expressions see it, under a mapping. `columns` gives the column of each node, by any of its names."""

    def __init__(
        self, source: Source, mapping: DataMapping, columns: Mapping[str, tuple[str, NodeMapping]]
    ) -> None:
        self.source = source
        self._mapping = mapping
        self._nodes = {name_key(name): found for name, found in columns.items()}

    def column_for(self, name: str, expression: Expression) -> str:
        column = self.source.column_named(name) or self._nodes.get(name_key(name), [None])[0]
        if column is None:
            raise ExpressionError(expression.text, f"{self.source.title} has no column '{name}'.")
        return column

    def prepare(self, columns: Iterable[str], conditions: Iterable[Expression]) -> None:
        """Fetch some columns and those that some conditions use, and derive any that are made from others."""
        derived = {name: Expression(text) for name, text in self._mapping.derived.items()}
        wanted = {*columns, *(self.column_for(name, one) for one in conditions for name in one.names)}
        order = list(derived)
        for place, name in reversed(list(enumerate(order))):
            if name in wanted:
                inputs = {self.column_for(used, derived[name]) for used in derived[name].names}
                if not inputs.isdisjoint(order[place:]):
                    raise ExpressionError(derived[name].text, "a derived column can use only those above it.")
                wanted |= inputs
        self.source.fetch(wanted - derived.keys())
        for name in filter(wanted.__contains__, order):
            self.source.derive(name, derived[name].evaluate(self))

    def numbers(self, name: str) -> Any:
        values = self._values(name)
        found = np.array(values.numbers)
        filled = np.array([bool(text) for text in values.texts], bool)
        if np.isnan(found[filled]).any():
            dates = np.array(days(values.keys, values.column, order=self._mapping.dates))
            found = dates if np.isnan(dates).sum() < np.isnan(found).sum() else found
        elif (found > 19000000).any():  # As numbers, 20200201 - 20200131 would be 70.
            dates = np.array(list(map(compact_day, found.tolist())))
            found = dates if np.isnan(dates[filled]).mean() < 0.5 else found
        if len(odd := np.flatnonzero(np.isnan(found) & filled & (self.source.counts(values.column) > 0))):
            self.unreadable(values.column, [values.texts[place] for place in odd])
        return self.source.looked_up(values.column, found)

    def among(self, name: str, texts: Collection[str]) -> Any:
        values = self._values(name)
        keys = set(map(key, texts))
        return (
            self.source.looked_up(
                values.column, np.array([one in keys if one else np.nan for one in values.keys])
            )
            > 0
        )

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        return self.source.quotient(dividend, divisor)

    def floor(self, operand: Any) -> Any:
        return self.source.floor(operand)

    def unreadable(self, column: str, texts: Sequence[str]) -> None:
        shown = listed(sorted(map(repr, texts)), 4)
        raise ColumnError(
            column,
            f"an expression needs its numbers or dates, but it holds {shown}. List these under missing, or mend them.",
        )

    def _values(self, name: str) -> Values:
        column = self.source.column_named(name) or self._nodes[name_key(name)][0]
        node = next((node for own, node in self._nodes.values() if own == column), NodeMapping())
        return Values(self.source.values(column), column, node, self._mapping, (), self.source.usual)
