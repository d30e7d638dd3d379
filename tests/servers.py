"""SPARQL servers on loopback: a real one, and a mock whose faults a test chooses."""

import json
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, quote

import pyoxigraph

from tests.hubs import TURTLE


@contextmanager
def oxigraph():
    """The address of an empty `oxigraph serve`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("oxigraph"), "serve", "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while True:
                assert process.poll() is None, "oxigraph did not start"
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def upload(address, content, *, graph=None, kind="text/turtle"):
    """Replaces a graph of a real server."""
    url = f"{address}/store?{f'graph={quote(graph)}' if graph else 'default'}"
    request = urllib.request.Request(url, content, {"Content-Type": kind}, method="PUT")
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


class Mock(ThreadingHTTPServer):
    """Cuts replies at `cap` rows, refuses OFFSET and renames blank nodes in each reply.

    `before(handler)` runs first, and gives True if it has answered the request itself.
    """

    def __init__(self, body="", *, cap=None, before=lambda handler: False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.store = pyoxigraph.Store()
        self.store.load(TURTLE + body, pyoxigraph.RdfFormat.TURTLE)
        self.cap, self.before, self.requests = cap, before, []
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        (self.query,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"]
        self.server.requests.append(self)
        with suppress(ConnectionError):
            if not self.server.before(self):
                self.answer()

    def answer(self):
        if re.search(r"\bOFFSET\b", self.query):
            self.send(500, "Deep pages are refused")
            return
        reply = json.loads(
            self.server.store.query(self.query).serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        )
        rows = reply["results"]["bindings"] = reply["results"]["bindings"][: self.server.cap]
        names = {}
        for cell in (cell for row in rows for cell in row.values() if cell["type"] == "bnode"):
            cell["value"] = names.setdefault(cell["value"], f"nodeID://b{len(names)}")
        self.send(200, json.dumps(reply), {"Content-Type": "application/sparql-results+json"})

    def send(self, status, text="", headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())
        return True

    def log_message(self, *_):
        pass
