"""`fit` and `flag` on synthetic plans in PostgreSQL, local Spark and DuckDB: `databases:PLANS:ENGINE` chooses.

The memory is that of our process, which holds DuckDB, but neither PostgreSQL's server nor Spark's Java.
"""

import io
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pyarrow as pa
from pyarrow import csv, parquet

import ontobn
from benchmarks.harness import ONTOBN, Row, command

PLANS_IN_A_FILE = 1_000_000


def write_plans(folder: Path, count: int) -> None:
    """Parquet files, with an id for each plan, and numbers as numbers."""
    folder.mkdir()
    for seed, start in enumerate(range(0, count, PLANS_IN_A_FILE)):
        plans = ontobn.sample("example:clinic", min(PLANS_IN_A_FILE, count - start), seed=seed)
        kinds = {name: float if "Dose" in name else int for name in plans if plans[name][0][0].isdigit()}
        plans = plans.astype(kinds).assign(Plan=plans.index + start + 1)
        parquet.write_table(pa.table(plans), folder / f"{seed:03}.parquet", store_schema=False)


@contextmanager
def postgres(plans: Path) -> Iterator[tuple[str, ...]]:
    """A throw-away server, which stops when its input is closed."""
    script = Path(__file__).resolve().parents[1] / ".ci" / "with-postgres"
    waiting = script, "sh", "-c", 'echo "$ONTOBN_TEST_POSTGRES"; cat'
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().strip() if server.stdout else ""
        kinds = {"string": "text", "double": "double precision", "int64": "bigint"}
        columns = [
            f'"{one.name}" {kinds[str(one.type)]}' for one in parquet.read_schema(min(plans.iterdir()))
        ]
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE UNLOGGED TABLE plans ({', '.join(columns)})")
            for file in sorted(plans.iterdir()):
                csv.write_csv(parquet.read_table(file), text := io.BytesIO())
                with connection.cursor().copy("COPY plans FROM STDIN (FORMAT csv, HEADER)") as copy:
                    copy.write(text.getvalue())
            connection.execute("VACUUM ANALYZE plans")
        yield url, "--table", "plans"


@contextmanager
def spark(plans: Path) -> Iterator[tuple[str, ...]]:
    yield "pyspark://", "--query", f"SELECT * FROM parquet.`{plans}`"


@contextmanager
def duckdb(plans: Path) -> Iterator[tuple[str, ...]]:
    yield "duckdb://", "--query", f"SELECT * FROM '{plans}/*.parquet'"


ENGINES = {"postgres": postgres, "spark": spark, "duckdb": duckdb}


def rows(folder: Path, count: str = "1000000", *engines: str) -> Iterator[Row]:
    write_plans(plans := folder / "plans", int(count))
    labels = [one.label for one in ontobn.synthetic_clinic().variables]
    (skeleton,) = ontobn.save(ontobn.load("example:radonc").extract(labels), folder / "skeleton.json")
    model, flags, report = (folder / name for name in ("model.json", "flags.csv", "report.html"))
    jobs = {
        "`fit`": ("fit", skeleton, "-o", model),
        "`flag`, all lines as CSV, and the report": (
            "flag",
            model,
            "--id",
            "Plan",
            "-o",
            flags,
            "-o",
            report,
        ),
    }
    for engine in engines or ENGINES:
        with ENGINES[engine](plans) as data:
            for job, (name, network, *options) in jobs.items():
                cost = command(*ONTOBN, name, network, *data, *options, repeats=1)
                yield Row(f"{job}, {int(count):,} plans, {engine}", cost)
        flags.unlink()
