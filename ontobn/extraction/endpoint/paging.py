"""All the rows of a query, whatever the endpoint's cap on a reply.

Pages are ranges of a hash, so they need neither OFFSET nor ORDER BY, which servers ignore or refuse.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from pyoxigraph import Literal

from ontobn.errors import LimitError
from ontobn.extraction.endpoint import virtuoso
from ontobn.extraction.endpoint.access import EndpointError, shown
from ontobn.extraction.endpoint.client import Client, Row
from ontobn.ontology.terms import XSD
from ontobn.runtime import progress

PAGE_ROWS = 250_000
MAX_ROWS = 10_000_000
READINGS = 3

Result = TypeVar("Result")

_HASHES = 1 << 48


class PagedQuery(NamedTuple):
    """A SELECT query that gives `columns`. Rows that agree on `together` come in one reply.

    `checked` are the columns that are the same in each evaluation. Both default to all the columns.
    `values` are those that may hold literals as they were stored.
    """

    subject: str
    columns: Sequence[str]
    select: str
    prologue: str
    together: Sequence[str] = ()
    checked: Sequence[str] = ()
    values: Sequence[str] = ()


class _Tally(NamedTuple):
    rows: int
    checksum: str


class _Inconsistent(Exception):
    """Two replies disagree."""


def hash_number(text: str) -> str:
    """SPARQL for a number drawn from a text. A sum of these does not depend on their order."""
    return f'<{XSD}integer>(CONCAT("0", SUBSTR(REPLACE(SUBSTR(MD5({text}), 1, 16), "[a-f]+", ""), 1, 9)))'


class Reader:
    """Reads tables whole, and remembers their tallies to tell whether they changed meanwhile."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.may_repeat_blanks = False
        """Whether one blank node may have come as several, in different pages."""
        self._tallies: list[tuple[PagedQuery, _Tally]] = []

    def rows(self, table: PagedQuery) -> list[Row]:
        progress.info("Reading %s from the endpoint", table.subject)
        tally = self._tally(table)
        self._tallies.append((table, tally))
        self.expect(sum(known.rows for _, known in self._tallies))
        if not tally.rows:
            return []
        rows = self._page(table, "")
        if 0 < len(rows) < tally.rows:
            if self._tally(table) != tally:
                raise _Inconsistent(table.subject)
            rows = self._in_pages(table, total=tally.rows, cap=len(rows))
        if len(rows) != tally.rows:
            raise _Inconsistent(table.subject)
        return rows

    def expect(self, rows: int) -> None:
        """Refuses too many, before they take memory."""
        if rows > MAX_ROWS:
            way_out = "Choose fewer graphs."
            raise LimitError(shown(self.client.url), limit=MAX_ROWS, unit="rows", way_out=way_out)

    def confirm(self) -> None:
        progress.info("Checking that the endpoint's data did not change")
        for table, tally in self._tallies:
            if self._tally(table) != tally:
                raise _Inconsistent(table.subject)

    def _in_pages(self, table: PagedQuery, *, total: int, cap: int) -> list[Row]:
        self.may_repeat_blanks = not self.client.is_virtuoso
        pages = 3 * total // (2 * cap) + 1
        pending = list(pairwise(_HASHES * step // pages for step in range(pages + 1)))
        rows: list[Row] = []
        while pending and len(rows) <= total:
            low, high = pending.pop()
            within = (
                f"BIND (MD5({self._text(table.together or table.columns)}) AS ?ontobn_hash) "
                f'FILTER (?ontobn_hash >= "{low:012x}" && ?ontobn_hash < "{high - 1:012x}g")'
            )
            page = self._page(table, within)
            # A cap may be on bytes or time, so a page well under the first reply's size is counted too.
            expected = self._tally(table, within).rows
            if len(page) == expected:
                rows += page
                progress.info("Reading %s from the endpoint: %d of %d rows", table.subject, len(rows), total)
            elif not 0 < len(page) < expected <= total:
                raise _Inconsistent(table.subject)
            elif high - low > 1:
                pending += pairwise((low, (low + high) // 2, high))
            else:
                raise EndpointError(
                    self.client.url,
                    f"it cuts replies at {len(page)} rows, but {expected} rows of {table.subject} must come "
                    f"in one reply (near {page[0][0]}). Raise the server's cap, or load the hub from a file.",
                )
        return rows

    def _page(self, table: PagedQuery, within: str) -> list[Row]:
        columns = " ".join(f"?{name}" for name in table.columns)
        texts = {f"ontobn_text_{name}": name for name in table.values if self.client.is_virtuoso}
        columns += "".join(f" ({virtuoso.full_text(name)} AS ?{text})" for text, name in texts.items())
        query = f"{table.prologue}\nSELECT {columns} {{ {{ {table.select} }} {within} }} LIMIT {PAGE_ROWS}"
        rows = self.client.select(query, [*table.columns, *texts])
        return [_restored(row, table) for row in rows] if texts else rows

    def _tally(self, table: PagedQuery, within: str = "") -> _Tally:
        number = "0" if within else hash_number(self._text(table.checked or table.columns))
        reply = self.client.select(
            f"{table.prologue}\nSELECT (COUNT(*) AS ?ontobn_rows) (SUM({number}) AS ?ontobn_sum) "
            f"{{ {{ {table.select} }} {within} }}",
            ("ontobn_rows", "ontobn_sum"),
        )
        match [[cell.value for cell in row if cell is not None] for row in reply]:
            case [[rows, checksum]] if rows.isdecimal():
                return _Tally(int(rows), checksum)
            case [[rows]] if rows == "0" or (within and rows.isdecimal()):
                return _Tally(int(rows), "0")  # Virtuoso leaves a sum of nothing, or of a constant, unbound.
        raise EndpointError(self.client.url, f"it does not count {table.subject}. SPARQL 1.1 is needed.")

    def _text(self, columns: Sequence[str]) -> str:
        """SPARQL for a row as text, without blank nodes whose names differ from reply to reply."""
        cell = "STR(?{0})" if self.client.is_virtuoso else 'IF(isBlank(?{0}), "", STR(?{0}))'
        cells = (f'COALESCE({cell.format(name)}, ""), " ", COALESCE(LANG(?{name}), "")' for name in columns)
        return f"CONCAT({', '.join(cells)})"


def consistently(client: Client, read: Callable[[Reader], Result]) -> Result:
    """The result of a reading during which nothing that it read changed."""
    for _ in range(READINGS):
        reader = Reader(client)
        try:
            result = read(reader)
            reader.confirm()
        except _Inconsistent as error:
            subject = str(error)
        else:
            return result
    raise EndpointError(
        client.url,
        f"its replies on {subject} disagreed in {READINGS} readings: the data keeps changing, or the server "
        "drops rows. Try when nobody is editing, or load the hub from a file.",
    )


def _restored(row: Row, table: PagedQuery) -> Row:
    """A row of Virtuoso's, without the full texts of its values that follow its columns."""
    cells = list(row[: len(table.columns)])
    for name, text in zip(table.values, row[len(cells) :], strict=True):
        place = table.columns.index(name)
        if isinstance(value := cells[place], Literal) and text is not None:
            cells[place] = virtuoso.restored(value, text.value)
    return tuple(cells)
