"""A large document as many small ones, so that memory does not grow with its size.

Each part has the document's head. The cuts are made where writers usually end a statement. One in any other place,
such as a quoted text, leaves a part that cannot be read; the document must then be read whole.
"""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from ontobn.ontology.syntax.detect import detect_syntax
from ontobn.ontology.syntax.json_stream import JsonStream
from ontobn.ontology.syntax.obographs import AXIOMS

Texts = Callable[[], Iterator[str]]
"""Gives a document's text from its start, in pieces."""

PART = 1 << 20
"""About how many characters a part has."""
_LONGEST = 64 << 20
_XML_HEAD = re.compile(r"""(?s).*?<((?:\w+:)?RDF)\s(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_XML_CHILD = re.compile(r"\n([ \t]*)<(?=\w)")
_TURTLE_HEAD = re.compile(r"""(?i)(?:\s|#[^\n]*+|@?(?:prefix\s+[^\s<]*|base)\s*<[^>]*>\s*\.?)*+""")
_TURTLE_DIRECTIVE = re.compile(r"(?i)(?:prefix(?:\s|#.*+)++[^\s<#]*+|base)(?:\s|#.*+)*+<")
_TURTLE_END = re.compile(r"\.[ \t]*\n(?=[^ \t])(?!#.*\n?\Z)")  # A last comment alone would be no document.
_AXIOM = re.compile(r"\n(?=(?:Declaration|AnnotationAssertion|SubClassOf|EquivalentClasses)\()")
STANZA = re.compile(r"\n(?=[ \t]*\[)")
_RELATION = re.compile(r"(?s)\n[ \t]*+\[[ \t]*+(?i:Typedef).*?(?=\n[ \t]*\[|\Z)")


class IndivisibleError(Exception):
    """The parts so far do not count."""


class Part(NamedTuple):
    """The labels of its blank nodes mean the same in all parts that have its `scope`.

    In OBO, the `text` has the header and the relations, and the other `stanzas` follow it.
    """

    text: str
    scope: int = 0
    stanzas: str | None = None


def parts_of(texts: Texts, name: str) -> Iterator[Part]:
    head = next(texts(), "")
    match detect_syntax(head.encode(), name):
        case "rdfxml":
            return map(Part, _xml_parts(head, texts()))
        case "turtle" | "ntriples":
            return map(Part, _turtle_parts(head, texts()))
        case "obo":
            return _obo_parts(texts)
        case "functional":
            return (Part(text, number) for number, text in enumerate(_functional_parts(texts())))
        case "obographs":
            return (Part(text, number) for number, text in enumerate(_graph_parts(texts())))
        case _:
            raise IndivisibleError


def _xml_parts(start: str, texts: Iterator[str]) -> Iterator[str]:
    """The root's children are told by their indentation."""
    if not ((head := _XML_HEAD.match(start)) and (child := _XML_CHILD.search(start, head.end()))):
        raise IndivisibleError
    boundary = re.compile(rf"\n(?={child[1]}<\w)")
    for part in _framed(_cut(texts, boundary, child.end()), head[0], f"</{head[1]}>"):
        if (
            part.count(f"</{head[1]}") > 1
        ):  # Files were joined, and the next root has its own base and prefixes.
            raise IndivisibleError
        yield part


def _turtle_parts(start: str, texts: Iterator[str]) -> Iterator[str]:
    head = (_TURTLE_HEAD.match(start) or [""])[0]
    for part in _framed(_cut(texts, _TURTLE_END, len(head)), head, ""):
        lowered = part[len(head) :].lower()
        if any(
            _TURTLE_DIRECTIVE.match(lowered, found.start())
            for word in ("prefix", "base")
            for found in re.finditer(word, lowered)
        ):
            raise IndivisibleError
        yield part


def _obo_parts(texts: Texts) -> Iterator[Part]:
    """Each also has all the relations, which say what the names in a term stand for."""
    others = [found for text in _cut(texts(), STANZA) for found in _RELATION.findall(f"\n{text}")]
    parts = _cut(texts(), STANZA)
    header, *first = STANZA.split(_RELATION.sub("", f"\n{next(parts)}"), maxsplit=1)
    head = "".join([header, *others])
    for number, terms in enumerate(chain(first or [""], parts)):
        yield Part(head, number, _RELATION.sub("", f"\n{terms}")[1:])


def _functional_parts(texts: Iterator[str]) -> Iterator[str]:
    parts = _cut(texts, _AXIOM)
    first = next(parts)
    prefixes = "".join(re.findall(r"(?m)^Prefix\(.*\n", first.partition("\nOntology(")[0] + "\n"))
    return _framed(chain([first], parts), f"{prefixes}Ontology(", ")")


def _graph_parts(texts: Iterator[str]) -> Iterator[str]:
    """Of a document that has nothing but one graph."""
    stream = JsonStream(texts)
    try:
        for place, key in enumerate(stream.members()):
            if place or key != "graphs":
                raise IndivisibleError
            number = -1
            for number, _ in enumerate(stream.items()):
                if number:
                    raise IndivisibleError
                yield from ('{"graphs": [{' + members + "}]}" for members in _graph_members(stream))
        if stream.peek() or number < 0:
            raise IndivisibleError
    except ValueError as error:
        raise IndivisibleError from error


def _graph_members(stream: JsonStream) -> Iterator[str]:
    """Each run of axioms also has the types of the nodes that are no classes, so the nodes must come first."""
    header, keys, classes, others = [], set[str](), set[str](), list[Any]()
    for key in stream.members():
        if key in keys or key == "@context" or (key == "nodes" and not keys.isdisjoint(AXIOMS)):
            raise IndivisibleError
        keys.add(key)
        if key not in ("nodes", *AXIOMS) or stream.peek() != "[":
            header.append(f"{json.dumps(key)}: {stream.value()[1]}")
            continue
        opening = '"nodes": [' if key == "nodes" else f'"nodes": {json.dumps(others)}, "{key}": ['
        run, size = [], 0
        for _ in stream.items():
            value, text = stream.value()
            if key == "nodes" and isinstance(value, dict):
                if value.get("type") == "CLASS":
                    classes.add(str(value.get("id")))
                else:
                    others.append({name: value.get(name) for name in ("id", "type", "propertyType")})
            run.append(text)
            if (size := size + len(text)) > max(PART, len(opening)):
                yield f"{opening}{','.join(run)}]"
                run, size = [], 0
        if run:
            yield f"{opening}{','.join(run)}]"
        if any(str(one["id"]) in classes for one in others):
            raise IndivisibleError
    yield ", ".join(header)


def _framed(parts: Iterator[str], opening: str, closing: str) -> Iterator[str]:
    """The first part has its own opening, and the last its own closing."""
    part = next(parts)
    for later in parts:
        yield part + closing
        part = opening + later
    yield part


def _cut(texts: Iterator[str], boundary: re.Pattern[str], skipped: int = 0) -> Iterator[str]:
    """The same text in parts, each of which ends at a boundary. None lies in the first `skipped` characters."""
    rest, start = "", max(PART, skipped)
    for text in texts:
        rest += text
        while found := boundary.search(rest, start):
            yield rest[: found.end()]
            rest, start = rest[found.end() :], PART
        if len(rest) > _LONGEST:
            raise IndivisibleError
        start = max(start, len(rest) - 100)
    yield rest
