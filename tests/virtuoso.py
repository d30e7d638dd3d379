"""A Virtuoso server on loopback, with the limits that Debian's package sets."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

_SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
CaseMode = 2
SchedulerInterval = 0
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
MaxMemPoolSize = 200000000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
HTTPThreadSize = 280000
HTTPProxyEnabled = 0
Charset = UTF-8
[SPARQL]
ResultSetMaxRows = {cap}
MaxQueryCostEstimationTime = 400
MaxQueryExecutionTime = 60
"""


class Virtuoso:
    def __init__(self, folder, sql, http):
        self._folder, self._sql = folder, sql
        self.url = f"http://127.0.0.1:{http}/sparql"

    def run(self, *statements):
        # A new database has one account, dba, with its name as its password.
        command = ["isql-vt", f"127.0.0.1:{self._sql}", "dba", "dba"]
        script = "".join(f"{statement};\n" for statement in statements)
        done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr

    def upload(self, content, *, graph, kind="text/turtle"):
        """Replaces a graph. Virtuoso's own parsers read it."""
        (self._folder / "upload").write_bytes(content)
        loader = "TTLP" if kind == "text/turtle" else "RDF_LOAD_RDFXML"
        self.run(
            f"SPARQL CLEAR GRAPH <{graph}>",
            f"DB.DBA.{loader}(file_to_string_output('upload'), '', '{graph}')",
        )


@contextmanager
def virtuoso(folder, *, cap=10_000):
    """An empty server whose files are in `folder`, and which cuts replies at `cap` rows."""
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("Debian's virtuoso-opensource-7-bin is not installed")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        sql, http = one.getsockname()[1], two.getsockname()[1]
    (folder / "virtuoso.ini").write_text(_SETTINGS.format(sql=sql, http=http, cap=cap))
    log = folder / "output"
    command = ["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while "Server online at" not in (said := log.read_text()) or "HTTP" not in said:
                assert process.poll() is None, said
                assert time.monotonic() < deadline, said
                time.sleep(0.05)
            yield Virtuoso(folder, sql, http)
        finally:
            process.kill()
