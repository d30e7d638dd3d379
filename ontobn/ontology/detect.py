"""Telling an ontology's syntax from its content, since a `.owl` file can hold any."""

import codecs
import re
from pathlib import Path
from typing import Literal

from ontobn.errors import FileError

Syntax = Literal["rdfxml", "owlxml", "turtle", "ntriples", "jsonld", "functional", "manchester", "obo"]

BASE = "https://ontobn.invalid/"
"""The base of relative IRIs in a file that sets none, so that triples never depend on its path."""

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_COMMENTS = re.compile(rb"(?:\s+|[#!][^\n]*)*+")
_XML_PROLOG = re.compile(
    rb"""(?:\s+|<\?.*?\?>|<!--.*?-->
          |<!DOCTYPE[^\[>]*+(?:\[(?:<!--.*?-->|"[^"]*"|'[^']*'|[^\]])*+\]\s*)?>)*+""",
    re.DOTALL | re.VERBOSE,
)
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_NODE = rb"(?:<[^>\n]*>|_:\S+)[ \t]*"
_OPENINGS: dict[Syntax, bytes] = {
    "jsonld": rb"\{|\[\s*\{",
    "functional": rb"(?:Prefix|Ontology)\s*\(",
    "manchester": rb"(?:Prefix|Ontology|Class|ObjectProperty|AnnotationProperty):(?:[\s<]|$)",
    "obo": rb"\[(?:Term|Typedef|Instance)\]|[a-z][\w-]*:[ \t]",
    "ntriples": rb'%s<[^>\n]*>[ \t]*(?:%s|"[^\n]*)\.[ \t]*(?:[\n#]|$)' % (_NODE, _NODE),
    "turtle": rb"@prefix|@base|(?i:prefix|base)\s|<[^\s>]*>\s*(?:<|a\s)|_:|\[\s*[\]<a]",
}


def as_utf8(data: bytes, name: str | Path) -> bytes:
    """A document in UTF-8 with LF line ends, whatever its byte-order mark or XML declaration says.

    >>> as_utf8("a\\r\\nb".encode("utf-16"), "hub.owl")
    b'a\\nb'
    """
    encoding = "utf-8"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif declared := _DECLARED.match(data):
        encoding = declared[1].decode().lower()
    if encoding != "utf-8":
        data = _transcoded(data, encoding, name)
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def as_text(data: bytes, name: str | Path) -> str:
    """UTF-8 as text, or an error that names the line of the first byte that is not."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(name, "the text is not UTF-8. Save it as UTF-8.", line=line) from error


def detect_syntax(data: bytes, name: str | Path) -> Syntax:
    """The syntax of a document. `name` is used only in errors.

    >>> detect_syntax(b"# A hub\\nOntology(<http://example.org/hub>)", "hub.owl")
    'functional'
    """
    data = as_utf8(data, name)
    start = _end(_COMMENTS, data)
    if start == len(data):
        raise FileError(name, "the file is empty.")
    if b"\0" in data[:4096]:
        raise FileError(
            name, "this is binary data, not an ontology in UTF-8. If it is an archive, unpack it."
        )
    root = _end(_XML_PROLOG, data)
    if _HTML.match(data, start) or _HTML.match(data, root):
        raise FileError(name, "this is an HTML page, not an ontology. Download the raw file instead.")
    if re.compile(rb"<(?:\w+:)?Ontology\s(?![^>]*:about\s*=)").match(data, root):
        return "owlxml"
    if re.compile(rb"<[?!]|<[\w:.-]+\s").match(data, start):
        return "rdfxml"
    for syntax, opening in _OPENINGS.items():
        if re.compile(opening).match(data, start):
            return syntax
    raise FileError(
        name,
        "this is not an ontology in RDF/XML, OWL/XML, Turtle, N-Triples, JSON-LD, functional, "
        "Manchester or OBO syntax.",
    )


def _transcoded(data: bytes, encoding: str, name: str | Path) -> bytes:
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise FileError(name, f"the text cannot be read as {encoding}. Save it as UTF-8.") from error
    return re.sub(r"""\A(\s*<\?xml[^>]*)\sencoding\s*=\s*["'][\w.-]+["']""", r"\1", text).encode()


def _end(pattern: re.Pattern[bytes], data: bytes) -> int:
    match = pattern.match(data)
    return match.end() if match else 0
