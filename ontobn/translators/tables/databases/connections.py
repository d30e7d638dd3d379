"""Opening a table or query at a URL, for reading only, and without showing a password."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ontobn.errors import FileError, OntobnError
from ontobn.files import as_path, inputs_read
from ontobn.messages import Message, Setting

_DIALECTS = {"duckdb": "duckdb", "postgres": "postgres", "postgresql": "postgres", "pyspark": "spark"}
_POSTGRES_TYPES = {
    **dict.fromkeys(("int2", "int4", "int8"), "int64"),
    **dict.fromkeys(("timestamp", "timestamptz"), "timestamp"),
    **{"float4": "float32", "float8": "float64", "numeric": "decimal", "date": "date", "bool": "boolean"},
}


class DatabaseError(OntobnError):
    """A database cannot be reached, or refuses a query."""


def is_url(data: object) -> bool:
    return isinstance(data, str) and bool(re.match(r"[A-Za-z][\w+:-]+://", data))


def is_ibis_table(data: object) -> bool:
    return any(
        kind.__module__.startswith("ibis.") and kind.__name__ == "Table" for kind in type(data).__mro__
    )


def secrets_of(url: str) -> list[str]:
    """
    >>> secrets_of("postgresql://ann:p%40ss@db/clinic?sslpassword=key&sslmode=require")
    ['p%40ss', 'p@ss', 'key']
    """
    found = re.findall(r"^[^/]*//[^:/]*:(.*)@", url, re.S)
    found += re.findall(r"(?i)[?&][^=&]*(?:password|secret|token|key)[^=&]*=([^&]*)", url)
    return sorted({form for one in found for form in (one, unquote(one))} - {""}, key=len, reverse=True)


@contextmanager
def explained(failure: str, secrets: Sequence[str] = ()) -> Iterator[None]:
    """Drivers have no error in common. Their later lines repeat the SQL, which holds values of cells."""
    try:
        yield
    except OntobnError:
        raise
    except Exception as error:
        cause: BaseException = error
        while type(cause).__name__ == "InvalidCursorName" and cause.__context__:
            cause = cause.__context__  # Closing a cursor fails too, and hides why it did not open.
        reason = str(cause)
        for secret in secrets:
            reason = reason.replace(secret, "***")
        raise DatabaseError(f"{failure}: {reason.strip().partition(chr(10))[0][:300]}") from None


@contextmanager
def connected(url: str, *, table: str | None, query: str | None) -> Iterator[Any]:
    """Gives an Ibis table."""
    scheme = url.partition("://")[0].lower()
    if (dialect := _DIALECTS.get(scheme)) is None:
        raise DatabaseError(
            "A database's URL starts with duckdb://, postgresql:// or pyspark://. "
            "For another engine, give ontobn.fit an Ibis table."
        )
    if (table is None) == (query is None):
        raise DatabaseError(
            Message("With a database, give either ", Setting("table"), " or ", Setting("query"), ".")
        )
    secrets = secrets_of(url) if dialect != "duckdb" else []
    with ExitStack() as stack:
        with explained("The table or query cannot be read", secrets), _installed(dialect):
            sql = _selection(table, query, dialect)
        with explained("The database cannot be opened", secrets), _installed(dialect):
            backend = {"duckdb": _duckdb, "postgres": _postgres, "spark": _spark}[dialect](url, stack)
        with explained("The table or query cannot be read", secrets):
            found = backend.sql(sql, schema=_schema(backend, sql))
        yield found


@contextmanager
def literal_text(table: Any) -> Iterator[None]:
    """Spark would otherwise replace ${name} in a query, even within a cell's value."""
    with explained("The table cannot be read"):
        backend = table.get_backend()
    with ExitStack() as stack:
        if backend.name == "pyspark":
            settings, name = backend._session.conf, "spark.sql.variable.substitute"
            stack.callback(settings.set, name, settings.get(name))
            settings.set(name, "false")
        yield


@contextmanager
def _installed(dialect: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        extra = "spark" if dialect == "spark" else "databases"
        raise DatabaseError(f"This database needs more packages: pip install 'ontobn[{extra}]'") from None


def _selection(table: str | None, query: str | None, dialect: str) -> str:
    import sqlglot
    from sqlglot import exp

    if table is not None:
        parts = (exp.to_identifier(part, quoted=True).sql(dialect) for part in table.split("."))
        return f"SELECT * FROM {'.'.join(parts)}"
    statements = [
        one for one in sqlglot.parse(query or "", dialect) if one and not isinstance(one, exp.Semicolon)
    ]
    writing = exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into
    if len(statements) != 1 or not isinstance(statements[0], exp.Query) or statements[0].find(*writing):
        raise DatabaseError("The query must be one SELECT, which changes nothing.")
    return str(statements[0].sql(dialect, comments=False))


def _duckdb(url: str, stack: ExitStack) -> Any:
    import ibis

    place: Path | str = ":memory:"
    if (name := url.partition("://")[2]) not in ("", ":memory:"):
        place = as_path(name).absolute()
        if not place.is_file():
            raise FileError(name, "there is no such database file.")
        inputs_read.get([]).append(place)
    backend = ibis.duckdb.connect(
        place,
        read_only=isinstance(place, Path),
        temp_directory="",  # No row is ever spilt to disk.
        autoinstall_known_extensions=False,
        autoload_known_extensions=False,
    )
    stack.callback(backend.disconnect)
    backend.raw_sql("SET enable_progress_bar = false")
    return backend


def _postgres(url: str, stack: ExitStack) -> Any:
    import ibis
    import psycopg

    address = url.partition("://")[2]
    # A part of such a password would be taken for the host, and so be sent out and shown.
    if re.search("[@/?]", address.rpartition("@")[0]):
        raise DatabaseError(
            "Within the URL's name, password and settings, write @ as %40, / as %2F and ? as %3F."
        )
    settings: dict[str, Any] = {"connect_timeout": 15, "application_name": "ontobn"}
    settings |= psycopg.conninfo.conninfo_to_dict(f"postgresql://{address}")
    connection = psycopg.connect(**settings)
    stack.callback(connection.close)
    # One transaction that is never committed, so all counts are of the same rows.
    connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
    # Compiling a long CASE takes PostgreSQL far longer than running it.
    connection.execute("SET standard_conforming_strings = on; SET extra_float_digits = 1; SET jit = off")
    connection.execute("SET synchronize_seqscans = off")  # Or else a long table's rows may start anywhere.
    return ibis.postgres.from_connection(connection)


def _schema(backend: Any, sql: str) -> Any:
    """Left to itself, Ibis 12 creates a view in PostgreSQL, and calls a method that DuckDB 2 lacks."""
    import ibis
    import pyarrow as pa

    if backend.name == "pyspark":
        return None
    if backend.name == "duckdb":
        fields = backend.con.sql(sql).limit(0).to_arrow_table().schema
        # Ibis knows no such interval. As text, it is an elapsed time, such as 1 day 03:00:00.
        fields = [one.with_type(pa.string()) if pa.types.is_interval(one.type) else one for one in fields]
        return ibis.Schema.from_pyarrow(pa.schema(fields))
    columns = backend.con.execute(f"SELECT * FROM ({sql}) AS cases LIMIT 0").description
    kinds = {backend.con.adapters.types[name].oid: kind for name, kind in _POSTGRES_TYPES.items()}
    return {column.name: kinds.get(column.type_code, "string") for column in columns}


def _spark(url: str, stack: ExitStack) -> Any:
    import ibis
    from pyspark.sql import SparkSession

    if (session := SparkSession.getActiveSession()) is None:
        own = dict(parse_qsl(urlsplit(url).query))
        settings = {
            "spark.master": "local[*]",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",  # Its log repeats the queries.
        }
        if own.get("spark.master", "local").startswith("local"):
            settings |= {
                "spark.driver.bindAddress": "127.0.0.1",
                "spark.driver.host": "127.0.0.1",
                "spark.sql.shuffle.partitions": "4",
                "spark.sql.files.maxPartitionBytes": "8m",  # The driver holds a partition's rows, unpacked.
                "spark.io.encryption.enabled": "true",  # What it spills, nobody can read afterwards.
                "spark.sql.warehouse.dir": stack.enter_context(tempfile.TemporaryDirectory()),
            }
        session = SparkSession.builder.appName("ontobn").config(map={**settings, **own}).getOrCreate()
        stack.callback(session.stop)
    return ibis.pyspark.connect(session)
