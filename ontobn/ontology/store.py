"""An ontology and its imports in an owlready2 world of their own."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, Self

import owlready2
from pyoxigraph import Quad

from ontobn.ontology.syntax.columns import Columns, columns_of
from ontobn.ontology.terms import OWL, PREFIXES

Resource = str | int
"""An IRI, or the negative number of a blank node."""

_PROLOGUE = "".join(f"PREFIX {prefix}: <{namespace}>\n" for prefix, namespace in PREFIXES.items())
_AT_ONCE = 998
"""Values in one INSERT. Older releases of SQLite take no more."""
# Every built-in pattern names its predicate, so one sorted table does the work of owlready2's table and three indexes.
# Blank nodes are numbered downwards, so most rows come in this order. A join needs a subject on one side to be quick.
_BY_PREDICATE = """
    DROP TABLE objs;
    CREATE TABLE objs (c INTEGER, s INTEGER, p INTEGER, o INTEGER, PRIMARY KEY (p, s DESC, o DESC)) WITHOUT ROWID;
"""


class Store:
    """Holds the triples of some documents, and answers SPARQL about them.

    owlready2's own loader fetches imports, runs modules that the file names and drops some
    triples, so the triples are parsed elsewhere and put straight into its quadstore.

    Literals are looked up by predicate, with `literals`. Unless the store must be `whole`, as for a user's query,
    SPARQL sees only those that are cardinalities. `origins` names some of the documents, by their place.
    """

    def __init__(
        self,
        documents: Iterable[Iterable[Quad] | Columns],
        *,
        whole: bool = False,
        origins: Mapping[int, str] | None = None,
    ) -> None:
        self.world = owlready2.World()
        self.ontology = self.world.get_ontology("urn:ontobn:loaded#")
        self._whole, self._origins = whole, origins or {}
        self._documents = [one if isinstance(one, Columns) else columns_of(one) for one in documents]
        self._literals: dict[str, list[tuple[list[Resource], list[str], str | None]]] = defaultdict(list)
        self._blanks_so_far: list[int] = []
        self._iris = self._fill()
        self._linking = {predicate for one in self._documents for predicate in one.links}
        self.predicates = self._linking | self._literals.keys()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.world.close()

    def select(self, variables: str, pattern: str) -> list[Any]:
        """The rows of a SELECT query: IRIs and literals as text, blank nodes as numbers.

        Keep `*` and `+` out of the pattern: between two variables, owlready2 gets them wrong.
        """
        query = self.world.prepare_sparql(f"{_PROLOGUE}SELECT {variables} {{ {pattern} }}", False)
        raw = zip(*query.execute_raw(), strict=True)
        kinds = iter(query.column_types)
        iri = self._iris.get
        columns: list[Iterable[Any]] = []
        for values in raw:
            if next(kinds) == "objs":
                columns.append(map(iri, values, values))
            else:  # A second column holds each value's datatype, or "o" for a resource.
                next(kinds)
                pairs = zip(values, next(raw), strict=True)
                columns.append([iri(value, value) if kind == "o" else value for value, kind in pairs])
        return list(zip(*columns, strict=True))

    def literals(self, predicate: str) -> Iterator[tuple[Resource, str, str | None]]:
        """The subjects of a predicate, each with a literal and its language."""
        return chain.from_iterable(
            zip(subjects, texts, repeat(language))
            for subjects, texts, language in self._literals.get(predicate, ())
        )

    def texts(self, predicate: str) -> list[tuple[Resource, str, str | None]]:
        """As `literals`, with IRIs too."""
        return [
            *self.literals(predicate),
            *((s, o, None) for s, o in self.links(predicate) if type(o) is str),
        ]

    def links(self, predicate: str) -> list[Any]:
        """The subjects and objects of a predicate, where these are no literals."""
        if predicate not in self._linking:
            return []
        return self.select(
            "?subject ?object", f"?subject <{predicate}> ?object . FILTER (!isLiteral(?object))"
        )

    def origins_of(self, restriction: Resource) -> tuple[str, ...]:
        """Those of the documents that describe it. Only a named one can be in several."""
        if not self._origins:
            return ()
        if isinstance(restriction, str):
            return self._named_restrictions.get(restriction, ())
        origin = self._origins.get(bisect_left(self._blanks_so_far, -restriction))
        return (origin,) if origin else ()

    def origins_of_links(self, predicate: str) -> dict[tuple[object, object], tuple[str, ...]]:
        """By the subject and object of each of its triples that has any. Only IRIs are of use as keys."""
        found: dict[tuple[object, object], tuple[str, ...]] = {}
        for place, origin in self._origins.items():
            terms, links, _ = self._documents[place]
            ends = map(terms.__getitem__, links.get(predicate, ()))
            for link in zip(ends, ends, strict=True):
                found[link] = tuple(sorted({origin, *found.get(link, ())}))
        return found

    @cached_property
    def _named_restrictions(self) -> dict[object, tuple[str, ...]]:
        return {term: found for (term, _), found in self.origins_of_links(f"{OWL}onProperty").items()}

    def _fill(self) -> dict[int, str]:
        database, context = self.world.graph.db, self.ontology.graph.c
        (last,) = database.execute("SELECT current_resource FROM store").fetchone()
        known = database.execute("SELECT iri, storid FROM resources")
        numbers: dict[str, int] = defaultdict(count(last + 1).__next__, known)
        if not self._whole:
            database.executescript(_BY_PREDICATE)
        blanks = 0
        for terms, links, literals in self._documents:
            supply = count(-blanks - 1, -1)
            resources: list[Resource] = [one if type(one) is str else next(supply) for one in terms]
            self._blanks_so_far.append(blanks := -next(supply) - 1)
            number_of = [numbers[one] if type(one) is str else one for one in resources].__getitem__
            for predicate, pairs in links.items():
                self._insert("objs", f"({context}, ?, {numbers[predicate]}, ?)", list(map(number_of, pairs)))
            for (predicate, language, datatype), (subjects, texts) in literals.items():
                self._literals[predicate].append(
                    (list(map(resources.__getitem__, subjects)), texts, language)
                )
                if self._whole or predicate.endswith("Cardinality"):
                    kind = f"@{language}" if language else numbers[datatype]
                    database.executemany(
                        f"INSERT OR IGNORE INTO datas VALUES ({context}, ?, {numbers[predicate]}, ?, ?)",
                        zip(map(number_of, subjects), texts, repeat(kind)),
                    )
        iris = {number: iri for iri, number in numbers.items()}
        self._insert("resources", "(?, ?)", list(chain.from_iterable(iris.items())))
        database.execute("UPDATE store SET current_resource = ?, current_blank = ?", (max(iris), blanks + 1))
        # A union takes its columns' types from its first part, and the original would turn "007" into 7.
        database.execute("DROP VIEW quads2")
        database.execute("CREATE VIEW quads2 AS SELECT * FROM datas UNION ALL SELECT *, 'o' FROM objs")
        if self._whole:
            self.world.graph.analyze()
        else:  # owlready2 looks up each query's predicates as subjects. With statistics, that takes no full scan.
            database.execute("ANALYZE objs")
        return iris

    def _insert(self, table: str, row: str, pairs: Sequence[object]) -> None:
        """Two values in turn fill a `row`. Many rows in one statement take a third of the time."""
        for start in range(0, len(pairs), _AT_ONCE):
            values = pairs[start : start + _AT_ONCE]
            rows = ",".join([row] * (len(values) // 2))
            self.world.graph.db.execute(f"INSERT OR IGNORE INTO {table} VALUES {rows}", values)
