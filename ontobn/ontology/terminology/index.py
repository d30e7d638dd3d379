"""A terminology's index, which is an SQLite file that never changes."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ontobn.graphs import reachable
from ontobn.ontology.concepts import NOT_CONCEPTS, Description
from ontobn.ontology.expressions import grouped

_MOST_WORDS = 50
TABLES = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA threads = 2; PRAGMA cache_size = -32000;
CREATE TABLE said (row INTEGER PRIMARY KEY, iri TEXT, description TEXT);
CREATE TABLE names (key TEXT, row INTEGER);
CREATE TABLE halves (half TEXT, row INTEGER);
CREATE TABLE parents (parent TEXT, row INTEGER);
CREATE TABLE summary (json TEXT);
"""
INDEXES = """
CREATE INDEX by_iri ON said (iri);
CREATE INDEX by_key ON names (key);
CREATE INDEX by_parent ON parents (parent);
"""


class Summary(NamedTuple):
    """The `outline` is the header and the properties, as Turtle. `predicates` are all that the document uses.

    `restricted` are the properties of its restrictions, and `mentioned` what its axioms name beside its own classes.
    """

    rows: int
    concepts: int
    outline: str
    predicates: Sequence[str]
    restricted: Sequence[str]
    mentioned: Sequence[str]
    deprecated: Sequence[str]
    prefixes: Mapping[str, str]


class Terminology:
    """What one document says about its classes. `digest` is the document's. Any thread may ask.

    Unless it `is_imported`, it is the very file that was opened.
    """

    def __init__(self, path: Path, digest: str, *, is_imported: bool) -> None:
        self.digest, self.is_imported = digest, is_imported
        self._connect(path)
        self._asking = threading.RLock()
        self.summary = Summary(*json.loads(self._rows("SELECT json FROM summary")[0][0]))

    def uses(self, properties: Collection[object]) -> bool:
        """Whether any of these is a predicate in it, or the property of a restriction. An unnamed one may be."""
        used = {*self.summary.restricted, *self.summary.predicates}
        return any((one if isinstance(one, str) else "") in used for one in properties)

    def descriptions(self, iri: str) -> list[Description]:
        return [json.loads(text) for (text,) in self._rows("SELECT description FROM said WHERE iri = ?", iri)]

    def beneath(self, iri: str) -> list[str]:
        """The classes that have it as a parent, deprecated ones too."""
        return self._iris("parents", "parent = ?", iri)

    def named(self, key: str) -> list[str]:
        """The classes that have this among their `lookup_keys`."""
        return self._iris("names", "key = ?", key)

    def with_halves(self, halves: Collection[str]) -> list[str]:
        """The classes of which a label has any of these `halves`. To sort them would cost more than it saves."""
        return self._iris("halves", "half IN (SELECT value FROM json_each(?))", json.dumps(list(halves)))

    def holding(self, words: Sequence[str], most: int = -1) -> list[str]:
        """The classes of which one key holds all these words, once for each such key. Of very many, the first count."""
        words = words[:_MOST_WORDS]
        condition = " AND ".join(["instr(key, ?)"] * len(words)) or "1"
        return self._iris("names", f"{condition} LIMIT {most}", *words)

    def keys(self, shortest: int, longest: int) -> list[str]:
        return [
            key
            for (key,) in self._rows(
                "SELECT key FROM names WHERE length(key) BETWEEN ? AND ?", shortest, longest
            )
        ]

    @cached_property
    def tops(self) -> list[str]:
        """The classes with no live parent, and all that lie only beneath a circle."""
        unfit = NOT_CONCEPTS.union(self.summary.deprecated)
        links = self._rows("SELECT iri, parent FROM parents CROSS JOIN said USING (row)")
        below = grouped((parent, iri) for iri, parent in links if parent not in unfit)
        every = self.iris()
        parentless = every.difference(*below.values())
        return sorted(parentless | every.difference(reachable(parentless, lambda up: below.get(up, ()))))

    def iris(self) -> set[str]:
        """All that it says anything of."""
        return {iri for (iri,) in self._rows("SELECT iri FROM said")}

    def sample(self) -> list[str]:
        """A few hundred of those, from all through the document."""
        rows = list(range(0, self.summary.rows, self.summary.rows // 200 + 1))
        query = "SELECT iri FROM said WHERE row IN (SELECT value FROM json_each(?))"
        return [iri for (iri,) in self._rows(query, json.dumps(rows))]

    def everything(self) -> Iterator[tuple[str, Description]]:
        for start in range(0, self.summary.rows, 10_000):
            rows = self._rows("SELECT iri, description FROM said WHERE row >= ? LIMIT 10000", start)
            descriptions = json.loads(f"[{','.join(text for _, text in rows)}]")
            yield from zip((iri for iri, _ in rows), descriptions, strict=True)

    def _connect(self, path: Path) -> None:
        address = f"{path.absolute().as_uri()}?immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._disconnect = weakref.finalize(self, self._database.close)

    def _iris(self, table: str, condition: str, *values: str) -> list[str]:
        return [
            iri
            for (iri,) in self._rows(
                f"SELECT iri FROM {table} CROSS JOIN said USING (row) WHERE {condition}", *values
            )
        ]

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        with self._asking:
            try:
                return self._database.execute(query, values).fetchall()
            except UnicodeEncodeError:  # No document has half of a surrogate pair.
                return []
