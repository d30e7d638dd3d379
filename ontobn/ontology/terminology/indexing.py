"""Writing a terminology's index: its parts are read on all cores, and their digests go into one SQLite file."""

import json
import sqlite3
import sys
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, Quad

from ontobn.errors import FileError, LimitError
from ontobn.ontology.concepts import DECLARED, NOT_CONCEPTS, USED, subsumptions, unranked
from ontobn.ontology.expressions import LINKS, Expressions, grouped
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.parts import IndivisibleError, Part, parts_of
from ontobn.ontology.syntax.prefixes import declared_prefixes
from ontobn.ontology.syntax.triples import in_turtle
from ontobn.ontology.syntax.workers import read_parts
from ontobn.ontology.terminology.digesting import Digest, digest_of, digest_of_part, encoded
from ontobn.ontology.terminology.index import INDEXES, TABLES, Summary
from ontobn.ontology.terminology.obo_terms import Form
from ontobn.runtime import progress

_QUADS = 50_000
_SETS = (
    *("classes", "unplaced", "undeclared", "referenced", "deprecated"),
    *("predicates", "restricted", "mentioned", "outlined", "outline"),
)
_INSERTS = (
    "INSERT INTO said SELECT key + ?, json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)",
    *(
        f"INSERT INTO {table} SELECT one.value, row.key + ? FROM json_each(?) row, json_each(row.value) one"
        for table in ("names", "halves", "parents")
    ),
)


def write_index(document: Document, path: Path) -> None:
    """A document that cannot be read in parts is read whole, which also finds the place of any fault."""
    name = Path(document.name).name
    try:
        prefixes = declared_prefixes(next(document.texts(), ""))
        with closing(_digests(parts_of(document.texts, name), name)) as digests:
            _write(digests, path, name, prefixes)
    except (IndivisibleError, UnicodeError, FileError, LimitError):
        path.unlink(missing_ok=True)
        quads, prefixes = document.content
        _write(_digests_of_whole(quads), path, name, prefixes)


def _digests(parts: Iterator[Part], name: str) -> Generator[Digest, None, None]:
    known: set[Form] = set()
    with closing(read_parts(digest_of_part, parts, name, lambda: [frozenset(known)])) as digests:
        for digest in digests:
            known.update(digest.forms)
            yield digest


def _digests_of_whole(quads: Sequence[Quad]) -> Iterator[Digest]:
    return (digest_of(quads[start : start + _QUADS]) for start in range(0, len(quads), _QUADS))


def _write(digests: Iterable[Digest], path: Path, name: str, prefixes: Mapping[str, str]) -> None:
    whole, links, blanks = Digest(), [list[Any]() for _ in LINKS], dict[str, int]()

    def resource(written: str) -> str | int:
        """A blank node is a negative number, as in a store."""
        return (
            blanks.setdefault(written, -1 - len(blanks)) if written[0] == "_" else sys.intern(written[1:-1])
        )

    def store(digest: Digest) -> None:
        for statement, table in zip(_INSERTS, digest.tables, strict=True):
            database.execute(statement, (whole.rows, table))
        whole.rows += digest.rows
        for key in _SETS:
            getattr(whole, key).update(getattr(digest, key))
        for kind, subject, target in digest.links:
            links[kind].append((resource(subject), resource(target)))

    with closing(sqlite3.connect(path)) as database:
        database.executescript(TABLES)
        for digest in digests:
            store(digest)
            progress.info("Indexing %s: %s classes", name, f"{len(whole.classes):,}")
        blanks.clear()
        undeclared = (whole.referenced - whole.classes) | (whole.referenced & whole.undeclared)
        store(Digest().take({iri: {"is": [DECLARED]} for iri in sorted(undeclared)}))
        implied = grouped(subsumptions(Expressions(dict(zip(LINKS, links, strict=True)).__getitem__)))
        store(Digest().take({iri: {"parent": above} for iri, above in implied.items()}))
        store(Digest().take({iri: {"is": [USED]} for iri in sorted(whole.unplaced - whole.classes)}))
        progress.info("Sorting the names of %s", name)
        database.executescript(INDEXES)
        summary = Summary(
            whole.rows,
            len((whole.classes | whole.unplaced) - whole.deprecated - NOT_CONCEPTS),
            "".join(sorted({*whole.outline, *_labels(database, whole.outlined | whole.restricted)})),
            sorted(whole.predicates),
            sorted(whole.restricted),
            sorted(whole.mentioned - whole.classes),
            sorted(whole.deprecated),
            prefixes,
        )
        database.execute("INSERT INTO summary VALUES (?)", [encoded(summary)])
        database.commit()


def _labels(database: sqlite3.Connection, iris: Iterable[str]) -> Iterator[str]:
    """As Turtle, and ranked as they were."""
    for iri in iris:
        for (said,) in database.execute("SELECT description FROM said WHERE iri = ?", [iri]):
            for text, predicate, language in map(unranked, json.loads(said).get("label", ())):
                yield f"{in_turtle(iri)} <{predicate}> {Literal(text, language=language)} .\n"
