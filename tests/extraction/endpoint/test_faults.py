"""A faulty endpoint gives the whole hub or a clear error."""

import logging
import time

import pytest

from ontobn.errors import LimitError, OntobnError
from ontobn.extraction.endpoint import client
from ontobn.extraction.endpoint.access import PASSWORD, TOKEN, USER, EndpointError, authorization
from ontobn.extraction.endpoint.mirror import mirror
from tests.extraction.endpoint.test_endpoint import DEPENDS, EITHER, from_text, graph_of
from tests.hubs import NS, cited, some
from tests.servers import Mock

SMALL = f":X rdfs:subClassOf {DEPENDS} ; rdfs:label 'v0' ."


@pytest.fixture(autouse=True)
def no_credentials_or_pauses(monkeypatch):
    for name in (USER, PASSWORD, TOKEN):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(client, "FIRST_PAUSE", 0)


@pytest.mark.parametrize("fillers", [25, 1])
def test_25_cited_statements_on_one_class_behind_a_cap_of_10(fillers):
    body = "".join(
        cited(":X", some(":dependsOn", f":Y{n % fillers}"), f"dcterms:source 'Source {n}' , 'Review'")
        for n in range(25)
    )
    with Mock(body, cap=10) as server:
        found = graph_of(mirror(server.url).quads)
    assert len(found[1]) == 25
    assert found == from_text(body)


def test_25_compound_expressions_on_one_class_behind_a_cap_of_10():
    body = "".join(
        f":X rdfs:subClassOf {some(':dependsOn', f'[ owl:unionOf (:Y :Z{n}) ]')} ." for n in range(25)
    )
    with Mock(body, cap=10) as server:
        assert graph_of(mirror(server.url).quads) == from_text(body)


def test_an_expression_that_fits_no_reply():
    with Mock(f":X rdfs:subClassOf {EITHER} .", cap=5) as server, pytest.raises(EndpointError) as caught:
        mirror(server.url)
    assert "cuts replies at 5 rows" in str(caught.value)
    assert f"{NS}X" in str(caught.value)


def relabel(handler, text):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    old = f"{{ ?s {label} ?o }}"
    handler.server.store.update(f"DELETE {old} INSERT {{ ?s {label} '{text}' }} WHERE {old}")


def test_an_edit_that_keeps_the_count_is_noticed():
    def once(handler):
        if "?left" in handler.query:  # The labels have been read by now.
            relabel(handler, "v1")

    with Mock(SMALL, before=once) as server:
        assert graph_of(mirror(server.url).quads) == from_text(SMALL.replace("v0", "v1"))


def test_data_that_keeps_changing():
    with (
        Mock(SMALL, before=lambda handler: relabel(handler, len(handler.server.requests))) as server,
        pytest.raises(EndpointError, match="keeps changing"),
    ):
        mirror(server.url)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "web page"),
        ((200, '{"results": {"bindings": [{"p"'), "cannot be read"),
        ((200, '{"results": {"bindings": [{"p": {"type": "uri", "value": "a:> }"}}]}}'), "cannot be read"),
        ((200, '{"results": {"bindings": [{}]}}'), "does not count"),
        ((200, "{", {"Content-Length": "9"}), "cut short"),
        ((200, "{}", {"X-SQL-State": "S1TAT"}), "partial result"),
        ((401,), TOKEN),
        ((500, "Out of memory"), "HTTP 500.*Out of memory"),
        ((500, "{} " * 200 + "Virtuoso S1T00 Error: timed out"), "HTTP 500.*timed out"),
        ((503,), "busy.*5 attempts"),
        ((429, "", {"Retry-After": "3600"}), "wait of 3600 seconds"),
        ((302, "", {"Location": "/sparql"}), "keeps redirecting"),
    ],
)
def test_bad_replies(reply, message):
    with (
        Mock(before=lambda handler: handler.send(*reply)) as server,
        pytest.raises(EndpointError, match=message),
    ):
        mirror(server.url)


def test_busy_and_moved_then_success():
    replies = [
        (429, "", {"Retry-After": "0"}),
        (503, "", {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        (301, "", {"Location": "/other"}),
    ]
    with Mock(SMALL, before=lambda handler: replies and handler.send(*replies.pop())) as server:
        assert graph_of(mirror(server.url).quads) == from_text(SMALL)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX-Slow: "])
def test_a_reply_that_never_ends(start):
    def trickle(handler):
        handler.wfile.write(start)
        while handler.server.fileno() != -1:
            handler.wfile.write(b" ")
            time.sleep(0.01)
        return True

    with Mock(before=trickle) as server, pytest.raises(EndpointError, match=r"within 0\.2 seconds"):
        mirror(server.url, timeout=0.2)


def test_a_reply_that_is_too_large(monkeypatch):
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 1000)
    with Mock(before=lambda handler: handler.send(200, " " * 2000)) as server, pytest.raises(LimitError):
        mirror(server.url)


@pytest.mark.parametrize(
    ("settings", "header"),
    [({TOKEN: "hush\n"}, "Bearer hush"), ({USER: "me", PASSWORD: "hush"}, "Basic bWU6aHVzaA==")],
)
def test_credentials_go_to_the_endpoint_only(monkeypatch, caplog, settings, header):
    caplog.set_level(logging.DEBUG)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with Mock(SMALL) as server, Mock(SMALL) as other:
        mirror(server.url)
        assert {request.headers["Authorization"] for request in server.requests} == {header}
        for reply in ((307, "", {"Location": other.url}), (400, f"You sent {header}, hush")):
            server.before = lambda handler, reply=reply: handler.send(*reply)
            with pytest.raises(EndpointError) as caught:
                mirror(server.url)
            assert not any(word in f"{caught.value}{caplog.text}" for word in ("hush", header))
        assert not other.requests
    with pytest.raises(EndpointError, match="plain http"):
        authorization("http://hub.invalid/sparql")
    assert authorization("https://hub.invalid/sparql") == header


def test_bad_arguments_send_nothing():
    with Mock(SMALL) as server:
        with pytest.raises(EndpointError, match="do not belong in the URL") as caught:
            mirror(server.url.replace("//", "//me:hush@"))
        assert "hush" not in str(caught.value)
        with pytest.raises(OntobnError, match="positive"):
            mirror(server.url, timeout=0)
        assert not server.requests
