"""DuckDB, PostgreSQL and Spark give the model that the same rows give in a CSV file."""

import datetime
import importlib.util
import os
import re
import shutil
import sys
from collections import namedtuple

import duckdb
import ibis
import numpy as np
import pandas as pd
import psycopg
import pytest

import ontobn
from ontobn.translators.tables.batches import wholes
from ontobn.translators.tables.databases import database, fetching
from ontobn.translators.tables.databases.connections import connected

Engine = namedtuple("Engine", "url source")
SITE, DOSE = "Site \"x\"; -- 100%s `y` 'z'", "Rx.dose (Gy)"
SITES = ["lung", "Lung ", "o'brien", "a\\'b\\", "${env:HOME}", '%s "); --', "têt", "NA", "", None]
TYPES = {
    SITE: "text",
    DOSE: "real",
    "n": "integer",
    "Age": "double precision",
    "weight": "numeric(5,1)",
    "start": "date",
    "end": "timestamp",
    "chemo": "boolean",
    "written": "text",
    "same": "text",
}
ARCS = "cause,effect\nSite,Dose\nDose,n\nAge,Dose\nchemo,duration\nn,duration\nweight,each\nSite,old\nsame,written\n"
MAPPING = {
    "missing": [-1, "9999-12-31"],
    "filter": "start >= '2020-01-10' and not Site in ('têt') and (Dose / n < 9 or -(-n) = 0) and written > 0.5",
    "derived": {
        "duration": "abs(end - start)",
        "each": "round(10 * (Dose / n)) / (2 * 5)",
        "old": "Age - (weight - 70) >= 65",
    },
    "nodes": {
        "Site": {"column": SITE, "recode": {"o'brien": "brain"}},
        "Dose": {"column": DOSE},
        "n": {"recode": {"33": "35"}},
        "chemo": {"blank": "false"},
        "weight": {"bins": [60.1, 80]},
    },
}


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    random, size = np.random.default_rng(5), 600

    def drawn(values):
        return [values[place] for place in random.integers(len(values), size=size)]

    first = datetime.datetime(2020, 1, 1)
    days = [(first + datetime.timedelta(day)).date() for day in range(90)]
    columns = [
        drawn(SITES),
        drawn([69.96, 70.0, 30.0, 20.1, 0.0, None]),
        drawn([35, 33, 10, 5, 0, -1, None]),
        drawn([*random.normal(65, 10, 300).round(3).tolist(), -1.0, None]),
        drawn([*random.normal(70, 10, 99).round(1).tolist(), 60.1]),
        drawn([*days, None, datetime.date(9999, 12, 31), datetime.date(2040, 3, 1)]),
        drawn([first + datetime.timedelta(seconds=int(one) / 2) for one in random.integers(10**8, size=300)]),
        drawn([True, False, None]),
        drawn(["1,8", "2", "2,0", "2.0", " 3 Gy", "0,2", "?"]),
        ["x"] * size,
    ]
    path = tmp_path_factory.mktemp("cases")
    frame = pd.DataFrame(dict(zip(TYPES, columns, strict=True)), dtype=object)
    frame.assign(chemo=frame.chemo.map({True: "true", False: "false"})).to_csv(
        path / "plans.csv", index=False
    )
    frame.to_pickle(path / "plans.pickle")
    (path / "arcs.csv").write_text(ARCS)
    return path


def load(connection, folder, mark):
    columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name, kind in TYPES.items())
    connection.execute(f'CREATE TABLE "my plans" ({columns})')
    rows = pd.read_pickle(folder / "plans.pickle").to_numpy().tolist()
    values = ", ".join([f"({', '.join([mark] * len(TYPES))})"] * len(rows))
    connection.execute(f'INSERT INTO "my plans" VALUES {values}', [cell for row in rows for cell in row])


@pytest.fixture(scope="module")
def duck(folder):
    with duckdb.connect(folder / "clinic.duckdb") as connection:
        load(connection, folder, "?")
        connection.execute(f"COPY \"my plans\" TO '{folder / 'plans.parquet'}'")
    return Engine(f"duckdb://{folder / 'clinic.duckdb'}", {"table": "my plans"})


@pytest.fixture(scope="module")
def postgres(folder):
    url, schema = os.environ.get("ONTOBN_TEST_POSTGRES"), f"test_{os.getpid()}"
    require(url, "no PostgreSQL server is named in ONTOBN_TEST_POSTGRES; .ci/with-postgres starts one")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            f"CREATE SCHEMA {schema}; SET search_path = {schema}; CREATE TYPE one AS ENUM ('x')"
        )
        load(connection, folder, "%s")
        connection.execute('ALTER TABLE "my plans" ALTER same TYPE one USING same::one')
        yield Engine(url, {"table": f"{schema}.my plans"})
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(scope="module")
def spark(folder, duck):
    require(
        importlib.util.find_spec("pyspark") and shutil.which("java"), "Spark needs ontobn[spark] and Java"
    )
    return Engine("pyspark://", {"query": f"SELECT * FROM parquet.`{folder / 'plans.parquet'}`;"})


def without_row_numbers(summary):
    """A file's summary says where an odd cell is, and a database's in how many rows."""

    def counted(found):
        return f"' in {int(found[1]) + 1} rows" if found[1] else "' in 1 row"

    return re.sub(r"(?:\.0)?' in row \d+ \(line \d+\)(?: and (\d+) more)?", counted, str(summary))


def assert_same(model, expected):
    assert model.mapping == expected.mapping
    assert str(model.summary) == without_row_numbers(expected.summary)
    for one, other in zip(model.variables, expected.variables, strict=True):
        assert one.states == other.states
        np.testing.assert_array_equal(one.table, other.table)


@pytest.mark.filterwarnings("ignore:::pyspark", "ignore:::ibis", "ignore:The .* is deprecated")
@pytest.mark.parametrize("name", ["duck", "postgres", "spark"])
def test_the_same_model_and_flags_as_from_a_file(request, folder, monkeypatch, name):
    url, source = request.getfixturevalue(name)
    expected = ontobn.fit(folder / "arcs.csv", folder / "plans.csv", mapping=MAPPING)
    assert 0 < expected.summary.incomplete < expected.summary.rows and expected.summary.filtered
    monkeypatch.setattr(fetching, "_CELLS_AT_ONCE", 2000)
    monkeypatch.setattr(fetching, "_PARTITION_CELLS", 5000)
    monkeypatch.setattr(wholes, "_CELLS_KEPT", 0)
    with connected(url, **{"table": None, "query": None} | source):  # So that Spark starts only once.
        assert_same(ontobn.fit(folder / "arcs.csv", url, mapping=MAPPING, **source), expected)
        batches = ontobn.in_batches(ontobn.flag, expected, url, threshold=0.1, rows=300, **source)
        found, whole = batches.to_frame(), ontobn.flag(expected, folder / "plans.csv", threshold=0.1)
        for flags in (found, whole):  # The file has 70.0 for 70, and 2.125 for 2.1250.
            flags["value"] = flags["value"].str.replace(r"\.0$|(?<=\.\d{3})0$", "", regex=True)
        pd.testing.assert_frame_equal(found, whole, check_categorical=False)
        if name != "spark":
            assert next(iter(batches))["row"].max() == 300  # A loop may be left halfway.


@pytest.mark.parametrize("hidden", [(), ("Dose",)])
def test_an_ibis_table_with_only_counts_travelling(folder, duck, monkeypatch, tmp_path, hidden):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nDose,Age\nDose,weight\n")
    options = {"mapping": {"nodes": {"Dose": {"column": DOSE}}}, "hidden": hidden}
    queries, run = [], database.Database._run
    monkeypatch.setattr(database.Database, "_run", lambda self, one: queries.append(one) or run(self, one))
    table = ibis.duckdb.connect().read_parquet(folder / "plans.parquet")
    assert_same(ontobn.fit(arcs, table, **options), ontobn.fit(arcs, folder / "plans.csv", **options))
    *counts, sample = queries  # The last tells up to 150 levels of each number apart, for the plan check.
    assert len(counts) <= 4 and all("n" in one.columns for one in queries)
    assert all(len(ibis.to_sql(one)) < 8000 for one in counts) and len(ibis.to_sql(sample)) < 25_000


@pytest.mark.parametrize("name", ["duck", "postgres"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "either --table"),
        (("--table", 'no"; DROP TABLE x; --'), "does not exist"),
        (("--query", 'DROP TABLE "my plans"'), "one SELECT"),
        (("--query", "SELECT 1; SELECT 2"), "one SELECT"),
        (("--query", "SELECT (1 FROM"), "cannot be read"),
        (("--query", "SELECT 1 AS a"), "no values for b"),
        (("--query", "SELECT 1 AS a, 'x' AS b WHERE false"), "has no rows"),
        (
            ("--query", "SELECT 1 AS a, CAST(c AS int) AS b FROM (VALUES ('x'), ('y')) t(c)"),
            "Counting the query",
        ),
    ],
)
def test_faults_are_named(request, run, tmp_path, name, arguments, message):
    (tmp_path / "arcs.csv").write_text("cause,effect\na,b\n")
    url = request.getfixturevalue(name).url
    outcome = run("fit", tmp_path / "arcs.csv", url, *arguments, "-o", tmp_path / "model.json")
    assert outcome.code == 2 and message in outcome.err


def test_a_password_is_never_shown_and_nothing_is_written(postgres, run, tmp_path):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nchemo,same\n")
    output, password = tmp_path / "model.json", re.findall(r"//\w+:(.*)@", postgres.url)[0]
    outcome = run("fit", arcs, postgres.url, "--table", postgres.source["table"], "-o", output)
    assert outcome.code == 0 and password not in outcome.out + outcome.err + output.read_text()
    for wrong in ("hunter2", "hunter2%zz", "x@hunter2", "hunter2/x"):
        url = postgres.url.replace(password, wrong)
        for command in (
            ("fit", arcs, url, "--table", "t", "-o", output),
            ("predict", output, url, "--target", "same", "--table", "t"),
            ("flag", output, postgres.url, "--table", "t", "--held-out", url, "--held-out-query", "SELECT 1"),
            ("evaluate", output, url),
        ):
            outcome = run(*command)
            assert outcome.code == 2 and "hunter2" not in outcome.err
    model = ontobn.fit(
        arcs, postgres.url, query="SELECT 1 AS chemo, current_setting('transaction_read_only') AS same"
    )
    assert model.by_id["same"].states == ("on",)


def test_duckdb_neither_spills_nor_downloads(duck, tmp_path):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\na,b\n")
    query = """SELECT 'in' || current_setting('temp_directory') AS a,
        current_setting('autoinstall_known_extensions') || current_setting('access_mode') AS b"""
    assert [one.states for one in ontobn.fit(arcs, duck.url, query=query).variables] == [
        ("in",),
        ("falseread_only",),
    ]
    with pytest.raises(ontobn.OntobnError, match="no such database"):
        ontobn.fit(arcs, f"duckdb://{tmp_path / 'absent.duckdb'}", table="t")


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "ibis", None)
    with pytest.raises(ontobn.OntobnError, match=r"ontobn\[databases\]"):
        ontobn.fit(folder / "arcs.csv", "duckdb://", table="t")
