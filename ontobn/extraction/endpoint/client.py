"""One SELECT query and its reply, within a deadline and a size limit."""

import json
import math
import time
import urllib.request
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from copy import copy
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from http.client import HTTPException
from threading import TIMEOUT_MAX, Thread
from typing import NamedTuple
from urllib.parse import quote, urljoin

from pyoxigraph import BlankNode, Literal, NamedNode
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from ontobn.errors import LimitError, OntobnError
from ontobn.extraction.endpoint import virtuoso
from ontobn.extraction.endpoint.access import (
    HOW_TO_SIGN_IN,
    EndpointError,
    authorization,
    is_loopback,
    origin,
    shown,
    without_secrets,
)
from ontobn.ontology.concepts import is_true
from ontobn.runtime import progress

MAX_REPLY_BYTES = 1 << 28
ATTEMPTS = 5
FIRST_PAUSE = 0.5

Term = NamedNode | BlankNode | Literal
Row = tuple[Term | None, ...]

_BUSY = (429, 502, 503, 504)
_MOVED = (301, 302, 303, 307, 308)


class _Reply(NamedTuple):
    status: int
    headers: Message
    body: bytearray


class Client:
    """Asks an endpoint about the merge of `graphs`, or else about its default graph."""

    def __init__(self, url: str, *, graphs: Sequence[str], timeout: float) -> None:
        if not 0 < timeout < TIMEOUT_MAX:
            raise OntobnError(f"The timeout must be a positive number of seconds, not {timeout}.")
        _, host, _ = origin(url)
        for graph in graphs:
            try:
                NamedNode(graph)
            except ValueError as error:
                raise OntobnError(
                    f"A graph is named by a full IRI, and {graph!r} is none: {error}."
                ) from error
        self.url = url
        self._graphs = sorted(set(graphs))
        self._timeout = timeout
        self._authorization = authorization(url)
        # SPARQLWrapper's own opener would carry the credentials along any redirect.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler({} if is_loopback(host) else None))
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        self._lasting_blanks: dict[str, BlankNode] = defaultdict(BlankNode)

    @cached_property
    def is_virtuoso(self) -> bool:
        answers = self._rows(virtuoso.PROBE, ["answer"], defaultdict(BlankNode))
        return any(answer is not None and is_true(answer.value) for (answer,) in answers)

    def within(self, graphs: Sequence[str]) -> "Client":
        """A client of the same endpoint, for other graphs."""
        other = copy(self)
        other._graphs, other.is_virtuoso = list(graphs), self.is_virtuoso
        return other

    def select(self, query: str, variables: Sequence[str]) -> list[Row]:
        """The rows of one reply, which may be cut short. Only Virtuoso's replies share blank nodes."""
        if self.is_virtuoso and not self._graphs:
            query = virtuoso.WITHOUT_SYSTEM_GRAPHS + query
        return self._rows(
            query, variables, self._lasting_blanks if self.is_virtuoso else defaultdict(BlankNode)
        )

    def _rows(self, query: str, variables: Sequence[str], blanks: Mapping[str, BlankNode]) -> list[Row]:
        reply = self._answer(query)
        try:
            return [
                tuple([_term(row[name], blanks) if name in row else None for name in variables])
                for row in json.loads(reply.body)["results"]["bindings"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            kind = reply.headers.get_content_type()
            if "html" in kind or reply.body[:200].lstrip().lower().startswith((b"<!doctype html", b"<html")):
                reason = (
                    "it answers with a web page. Give the URL that takes queries, often /sparql or /query."
                )
            else:
                reason = f"its reply cannot be read as SPARQL JSON ({self._quoted(f'{kind}: {error}')})."
            raise EndpointError(self.url, reason) from None

    def _answer(self, query: str) -> _Reply:
        url = self.url
        for attempt in range(1, ATTEMPTS + 1):
            try:
                reply = self._exchange(self._request(url, query))
            except TimeoutError:
                reason = f"no complete reply within {self._timeout:g} seconds. Try a longer timeout."
                raise EndpointError(self.url, reason) from None
            except (ConnectionError, HTTPException) as error:
                fault, pause = f"the connection broke ({self._quoted(str(error))})", None
            except (OSError, ValueError) as error:
                cause = self._quoted(str(getattr(error, "reason", error)))
                raise EndpointError(self.url, f"it cannot be reached: {cause}.") from None
            else:
                if reply.status in _MOVED:
                    url, fault = self._redirected(url, reply), "it keeps redirecting"
                    continue
                if reply.status not in _BUSY:
                    return self._accepted(reply)
                fault, pause = f"it is busy (HTTP {reply.status})", _asked_pause(reply.headers)
            if pause is None:
                pause = min(FIRST_PAUSE * 2 ** (attempt - 1), self._timeout)
            if pause > self._timeout:
                reason = (
                    f"{fault} and asks for a wait of {pause:.0f} seconds. Try later, or a longer timeout."
                )
                raise EndpointError(self.url, reason)
            if attempt < ATTEMPTS:
                progress.info("Waiting %.1f s for the endpoint: %s", pause, fault)
                time.sleep(pause)
        raise EndpointError(self.url, f"{fault}, after {ATTEMPTS} attempts. Try later.")

    def _request(self, url: str, query: str) -> urllib.request.Request:
        wrapper = SPARQLWrapper(quote(url, safe="%/:?#[]@!$&'()*+,;="), returnFormat=JSON, agent="ontobn")
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.queryString = query  # setQuery guesses the kind of query, and may take it for an update.
        for graph in self._graphs:
            wrapper.addParameter("default-graph-uri", graph)
        if self._authorization:
            wrapper.addCustomHttpHeader("Authorization", self._authorization)
        request: urllib.request.Request = wrapper._createRequest()
        return request

    def _exchange(self, request: urllib.request.Request) -> _Reply:
        """A socket's timeout bounds only silence. Waiting on a thread also bounds a trickle of headers."""
        outcome: Future[_Reply] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._read(request))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=work, daemon=True).start()
        return outcome.result(self._timeout)

    def _read(self, request: urllib.request.Request) -> _Reply:
        deadline = time.monotonic() + self._timeout
        body = bytearray()
        with self._opener.open(request, timeout=self._timeout) as reply:
            while len(body) + (reply.length or 0) <= MAX_REPLY_BYTES:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if not (piece := reply.read1(1 << 20)):
                    if reply.length:
                        raise ConnectionError("the reply was cut short")
                    return _Reply(reply.status, reply.headers, body)
                body += piece
        raise LimitError(
            f"A reply from {shown(self.url)}",
            limit=MAX_REPLY_BYTES,
            unit="bytes",
            way_out="Choose fewer graphs, or load the hub from a file.",
        )

    def _redirected(self, url: str, reply: _Reply) -> str:
        location = reply.headers.get("Location", "")
        try:
            target = urljoin(url, location)
            if origin(target) == origin(self.url):
                return target
        except (ValueError, EndpointError):
            pass
        where = self._quoted(shown(location))
        raise EndpointError(
            self.url, f"it redirects to {where}. If you trust that address, give it as the hub."
        )

    def _accepted(self, reply: _Reply) -> _Reply:
        if reply.status in (401, 403):
            advice = "Check the credentials." if self._authorization else HOW_TO_SIGN_IN
            raise EndpointError(self.url, f"access is refused (HTTP {reply.status}). {advice}")
        if reply.status != 200:
            is_page = "html" in reply.headers.get_content_type()
            text = virtuoso.from_error(reply.body.decode(errors="replace"))
            words = "Check the URL." if is_page else self._quoted(text)
            raise EndpointError(self.url, f"it refuses the query (HTTP {reply.status}). {words}".strip())
        if "X-SQL-State" in reply.headers:  # Virtuoso's mark of a query that it gave up on.
            raise EndpointError(
                self.url, "it ran out of time and sent a partial result. Load a file instead."
            )
        return reply

    def _quoted(self, words: str) -> str:
        start = without_secrets(words, self._authorization)[:300]
        return "".join(letter if letter.isprintable() else " " for letter in start).strip()


def _asked_pause(headers: Message) -> float | None:
    """Retry-After holds seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, math.ceil(mktime_tz(date) - time.time())) if date and date[0] < 10_000 else None


def _term(cell: Mapping[str, str], blanks: Mapping[str, BlankNode]) -> Term:
    kind, value = cell["type"], cell["value"]
    if kind == "bnode" or (kind == "uri" and value.startswith(virtuoso.BLANK)):
        return blanks[value]
    if kind == "uri":
        return NamedNode(value)  # Validated, and so safe to put in a later query.
    if language := cell.get("xml:lang"):
        return Literal(value, language=language)
    return Literal(value, datatype=NamedNode(cell["datatype"]) if "datatype" in cell else None)
