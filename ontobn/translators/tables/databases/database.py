"""Cases that stay in a database. Its engine counts them; values are cleaned here, as those of a file are."""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import ibis
import numpy as np
from numpy.typing import NDArray

from ontobn.cells.expressions import Expression
from ontobn.cells.numbers import derived_text
from ontobn.cells.values import headings
from ontobn.errors import LimitError
from ontobn.probability.data.source import Lookup, NumberColumns, ReadyOperands, Source
from ontobn.probability.inference.codes import BLANK, Codes, distinct
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.learning.counting import Tally
from ontobn.probability.learning.smoothing import Counts
from ontobn.probability.sampling import code_type
from ontobn.runtime import progress
from ontobn.translators.tables.databases.connections import DatabaseError, explained
from ontobn.translators.tables.databases.sql_lookups import NULL, looked_up, seconds
from ontobn.translators.tables.typed import value_text

MAX_CELLS = 20_000_000
MAX_TEXTS = 20_000
_AT_ONCE = 32
"""So many countings share a query."""
_DAY = 86400
_PRIME = 2**31 - 1


class _Column(NamedTuple):
    """The column named `key` holds text that is never null, or else a double. `unit` of it make 1 in an expression."""

    key: str
    spelt: Callable[[Any], str]
    unit: float = 1


class Database(Source):
    """An Ibis table. `secrets` are kept out of the engine's messages."""

    def __init__(self, table: Any, title: str, secrets: Sequence[str] = ()) -> None:
        super().__init__(title, headings(table.columns), ".")
        self._table = table
        self._secrets = secrets
        self._conditions: list[Any] = []
        self._columns: dict[str, _Column] = {}
        self._keys: dict[str, list[Any]] = {}
        self._texts: dict[str, list[str]] = {}
        self._counts: dict[str, Array] = {}

    def fetch(self, names: Iterable[str]) -> None:
        table = self._table
        own = {name: keyed(table[table.columns[self.names.index(name)]]) for name in sorted(names)}
        for name, (_, spelt, unit) in own.items():
            self._columns[name] = _Column(f"c{len(self._columns)}", spelt, unit)
        if own:
            self._table = table.select(**{self._columns[name].key: key for name, (key, _, _) in own.items()})

    def values(self, name: str) -> Sequence[str]:
        if name not in self._texts:
            for other, found in self._value_counts(self._texts):
                # The engine's order is chance. A null comes last.
                keys = sorted(found, key=lambda key: (key is None, key))
                spelt = self._columns[other].spelt
                self._keys[other] = keys
                self._texts[other] = ["" if key is None else spelt(key) for key in keys]
                self._counts[other] = np.array([found[key] for key in keys], np.float64)
        return self._texts[name]

    def counts(self, name: str) -> Array:
        self.values(name)
        if name not in self._counts:
            for other, found in self._value_counts(self._counts):
                self._counts[other] = np.array([found.pop(key, 0) for key in self._keys[other]], np.float64)
                if found:
                    raise self._changed()
        return self._counts[name]

    def looked_up(self, name: str, results: NDArray[Any]) -> Any:
        column = self._columns[name]
        return self._through(name, self._table[column.key], results.astype(np.float64), column.unit)

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        """As in memory, where PostgreSQL and Spark would stop at a zero."""
        above, below = (
            (ibis.literal(one) if isinstance(one, float) else one).cast("float64")
            for one in (dividend, divisor)
        )
        return (below == 0).ifelse(above.nullif(0) * math.inf, above / below.nullif(0))

    def floor(self, operand: Any) -> Any:
        if isinstance(operand, float):
            return super().floor(operand)
        return (operand.abs() < 1e15).ifelse(operand.floor().cast("float64"), NULL)

    def derive(self, name: str, operand: Any) -> None:
        truth, key = operand.type().is_boolean(), f"c{len(self._columns)}"
        # In two steps, so that the SQL holds the expression once.
        table = self._table.mutate(**{key: (operand.cast("int32") if truth else operand).cast("float64")})
        self._table = table.mutate(**{key: (table[key].abs() < math.inf).ifelse(table[key], NULL)})
        self._columns[name] = _Column(key, lambda value: derived_text(value, truth=truth))

    def keep(self, condition: Any) -> None:
        for name in self._columns:  # As in a file, the rows that go still tell how a column is spelt.
            self.values(name)
        self._conditions.append(condition)
        self._counts.clear()

    def tally(self, lookups: Sequence[Lookup], families: Sequence[Scope], sizes: Sequence[int]) -> Tally:
        seen = {f"v{place}": one for place, one in enumerate(lookups) if one}
        coded = self._coded(seen)
        gappy = [name for name, (column, codes) in seen.items() if self.counts(column)[codes < 0].any()]
        hidden = len(seen) < len(lookups)
        lowest = ibis.least(*(coded[name] for name in gappy), 0)

        complete = [Counts.of(np.zeros(0))] * len(families)
        if not hidden:
            complete = self._families(coded.filter(lowest >= 0) if gappy else coded, families, sizes)
        patterns, weights = np.zeros((len(lookups), 0), code_type(max(sizes))), np.zeros(0)
        if hidden or gappy:
            found = self._run(_grouped(coded if hidden else coded.filter(lowest < 0)))
            blank = np.full(found.num_rows, BLANK)
            patterns = np.array(
                [found[f"v{place}"].to_numpy() if one else blank for place, one in enumerate(lookups)],
                patterns.dtype,
            )
            order, _ = distinct(patterns)  # That of a file's patterns, so that EM adds up alike.
            patterns, weights = patterns[:, order], found["n"].to_numpy().astype(np.float64)[order]
        totals = {self.counts(column).sum() for column, _ in seen.values()}
        if len(totals | {one.counts.sum() + weights.sum() for one in complete}) > 1:
            raise self._changed()
        return Tally(complete, patterns, weights)

    def how_many(
        self,
        numbers: NumberColumns,
        tests: Sequence[Expression],
        *,
        different: bool = False,
        among_first: int | None = None,
    ) -> list[int]:
        plain = {f"v{place}": one for place, one in enumerate(numbers.values())}
        keys = self._rows({name: column for name, (column, _) in plain.items()}).limit(among_first)
        rows = keys.select(
            **{
                name: self._through(column, keys[name], own, self._columns[column].unit)
                for name, (column, own) in plain.items()
            }
        )
        rows = rows.distinct() if different else rows
        operands = ReadyOperands({name: rows[key] for name, key in zip(numbers, plain, strict=True)})
        counts = {f"n{at or ''}": rows.count(where=test.evaluate(operands)) for at, test in enumerate(tests)}
        return [int(column[0].as_py() or 0) for column in self._run(rows.aggregate(**counts)).columns]

    def sample(self, lookups: Sequence[Lookup], most: int) -> Codes:
        """The engine counts each combination of states. Of a long table, it keeps a rare one only by lot.

        The lot is a hash of the states, so a fit gives the same model each time.
        """
        seen = {f"v{place}": one for place, one in enumerate(lookups) if one}
        groups = _grouped(self._coded(seen))
        each = max(1.0, float(self.counts(next(iter(seen.values()))[0]).sum()) / most)
        if each > 1:
            factors = np.random.default_rng(0).integers(_PRIME, size=len(seen)).tolist()
            mixed = (
                sum((groups[name] + 2) * factor for name, factor in zip(seen, factors, strict=True)) % _PRIME
            )
            groups = groups.filter(groups["n"] * (_PRIME / each) > mixed * mixed % _PRIME)
        found = self._run(groups)
        blank = np.full(found.num_rows, BLANK)
        codes = np.array(
            [found[f"v{at}"].to_numpy() if one else blank for at, one in enumerate(lookups)], np.int32
        )
        return codes.repeat(np.maximum(1, np.round(found["n"].to_numpy() / each)).astype(np.intp), axis=1)

    def _coded(self, seen: dict[str, tuple[str, NDArray[np.signedinteger]]]) -> Any:
        keys = self._rows({name: column for name, (column, _) in seen.items()})
        return keys.select(
            **{
                name: self._through(column, keys[name], np.maximum(codes, BLANK)).cast("int64")
                for name, (column, codes) in seen.items()
            }
        )

    def _families(self, coded: Any, families: Sequence[Scope], sizes: Sequence[int]) -> list[Counts]:
        def cells(family: Scope) -> Any:
            cell = coded[f"v{family[0]}"]
            for variable in family[1:]:
                cell = cell * int(sizes[variable]) + coded[f"v{variable}"]
            return {"cell": cell}

        counts = []
        for found in self._counted(coded, list(map(cells, families))):
            ordered = found.sort_by("cell")
            counts.append(
                Counts(ordered["cell"].to_numpy().astype(np.intp), ordered["n"].to_numpy().astype(np.float64))
            )
        return counts

    def _value_counts(self, done: Iterable[str]) -> Iterator[tuple[str, dict[Any, int]]]:
        """Of all columns that are not done, since the others will be asked for next."""
        names = sorted(self._columns.keys() - done)
        rows = self._rows({f"v{place}": name for place, name in enumerate(names)})
        keys = [rows[name] for name in rows.columns]
        sides = ["text" if key.type().is_string() else "number" for key in keys]
        parts = [{side: key} for key, side in zip(keys, sides, strict=True)]
        for name, side, found in zip(names, sides, self._counted(rows, parts), strict=True):
            yield name, dict(zip(found[side].to_pylist(), found["n"].to_pylist(), strict=True))

    def _rows(self, columns: dict[str, str]) -> Any:
        """The keys of the rows that are kept, under plain names."""
        table = self._table.filter(*self._conditions) if self._conditions else self._table
        return table.select(**{name: self._columns[column].key for name, column in columns.items()})

    def _through(self, name: str, key: Any, results: NDArray[Any], unit: float | None = None) -> Any:
        if key.type().is_string() and len(results) > MAX_TEXTS:
            raise LimitError(
                f"The text column '{name}'",
                limit=MAX_TEXTS,
                unit="different values",
                way_out="If they are numbers or dates, cast them in a query.",
            )
        return looked_up(key, self._keys[name], results, unit)

    def _counted(self, rows: Any, parts: Sequence[dict[str, Any]]) -> Iterator[Any]:
        """For each part, which names some values of a row, its different values and how often (`n`) they occur.

        Each row is repeated for each part, so one pass over the table serves them all.
        """
        if rows.get_backend().name == "postgres":  # Or else it works out all values anew for each repeat.
            rows = rows.limit(1 << 62)
        for start in range(0, len(parts), _AT_ONCE):
            batch = parts[start : start + _AT_ONCE]
            progress.info("Counting in the database")
            repeated = rows.mutate(part=ibis.literal(list(range(len(batch))), "array<int32>").unnest())
            chosen = {
                name: repeated["part"].cases(
                    *((at, one[name]) for at, one in enumerate(batch) if name in one)
                )
                for name in sorted({name for one in batch for name in one})
            }
            found = self._run(_grouped(repeated.select("part", **chosen)))
            yield from (found.filter(found["part"].to_numpy() == at) for at in range(len(batch)))

    def _run(self, counts: Any) -> Any:
        most = MAX_CELLS // len(counts.columns)
        with explained(f"Counting {self.title} failed", self._secrets):
            found = counts.limit(most + 1).to_pyarrow()
        if found.num_rows > most:
            raise LimitError(
                f"A count of {self.title}",
                limit=most,
                unit="groups",
                way_out="In a query, round the times and measurements, or select fewer rows.",
            )
        return found

    def _changed(self) -> DatabaseError:
        return DatabaseError(
            f"The rows of {self.title} changed while they were counted. Fit from a fixed copy."
        )


def _grouped(table: Any) -> Any:
    return table.group_by(list(table.columns)).aggregate(n=table.count())


def keyed(column: Any) -> tuple[Any, Callable[[Any], str], float]:
    """Its key, and the rest of a `_Column`."""
    kind = column.type()
    if kind.is_boolean():
        return column.cast("int32").cast("float64"), lambda key: value_text(bool(key)), 1
    if kind.is_numeric():
        # Widened directly, a single-precision 1.8 would be 1.79999995.
        number = (column.cast("string") if kind.is_float32() else column).cast("float64")
        return number.nullif(math.nan) if kind.is_floating() else number, value_text, 1
    if kind.is_date() or kind.is_timestamp():
        return seconds(column), lambda key: _moment_text(key, timed=kind.is_timestamp()), _DAY
    # Joining makes plain text of an enum, which Ibis takes to need no cast.
    return column.cast("string").concat("").fill_null(""), str, 1


def _moment_text(key: float, *, timed: bool) -> str:
    try:
        moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=round(key * 1000))
    except OverflowError:
        return "a date out of range"
    return value_text(moment if timed else moment.date())
