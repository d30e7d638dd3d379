"""A large document as many small ones, so that memory does not grow with its size.

Each part has the document's head. The cuts are made where writers usually end a statement. One in any other place,
such as a quoted text, leaves a part that cannot be read; the document must then be read whole.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from ontobn.ontology.syntax.detect import detect_syntax

Texts = Callable[[], Iterator[str]]
"""Gives a document's text from its start, in pieces."""

PART = 1 << 20
"""About how many characters a part has."""
_LONGEST = 64 << 20
_XML_HEAD = re.compile(r"""(?s).*?<((?:\w+:)?RDF)\s(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_XML_CHILD = re.compile(r"\n([ \t]*)<(?=\w)")
_TURTLE_HEAD = re.compile(r"""(?i)(?:\s|#[^\n]*+|@?(?:prefix\s+[^\s<]*|base)\s*<[^>]*>\s*\.?)*+""")
_TURTLE_DIRECTIVE = re.compile(r"(?i)(?:prefix\s+[^\s<]*|base)\s*<")
_TURTLE_END = re.compile(r"\.[ \t]*\n(?=[^ \t])(?!#.*\n?\Z)")  # A last comment alone would be no document.
_AXIOM = re.compile(r"\n(?=(?:Declaration|AnnotationAssertion|SubClassOf|EquivalentClasses)\()")
_STANZA = re.compile(r"\n(?=[ \t]*\[)")
_RELATION = re.compile(r"(?ims)^[ \t]*\[[ \t]*Typedef.*?(?=^[ \t]*\[|\Z)")


class IndivisibleError(Exception):
    """The parts so far do not count."""


class Part(NamedTuple):
    """The labels of its blank nodes mean the same in all parts that have its `scope`."""

    text: str
    scope: int = 0


def parts_of(texts: Texts, name: str) -> Iterator[Part]:
    head = next(texts(), "")
    match detect_syntax(head.encode(), name):
        case "rdfxml":
            return map(Part, _xml_parts(head, texts()))
        case "turtle" | "ntriples":
            return map(Part, _turtle_parts(head, texts()))
        case "obo":
            return (Part(text, number) for number, text in enumerate(_obo_parts(texts)))
        case "functional":
            return (Part(text, number) for number, text in enumerate(_functional_parts(texts())))
        case _:
            raise IndivisibleError


def _xml_parts(start: str, texts: Iterator[str]) -> Iterator[str]:
    """The root's children are told by their indentation."""
    if not ((head := _XML_HEAD.match(start)) and (child := _XML_CHILD.search(start, head.end()))):
        raise IndivisibleError
    boundary = re.compile(rf"\n(?={child[1]}<\w)")
    return _framed(_cut(texts, boundary, child.end()), head[0], f"</{head[1]}>")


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


def _obo_parts(texts: Texts) -> Iterator[str]:
    """Each also has all the relations, which say what the names in a term stand for."""
    others = [found for text in _cut(texts(), _STANZA) for found in _RELATION.findall(text)]
    parts = _cut(texts(), _STANZA)
    header, *first = _STANZA.split("\n" + _RELATION.sub("", next(parts)), maxsplit=1)
    for terms in chain(first or [""], parts):
        yield "\n".join([header, *others, _RELATION.sub("", terms)])


def _functional_parts(texts: Iterator[str]) -> Iterator[str]:
    parts = _cut(texts, _AXIOM)
    first = next(parts)
    prefixes = "".join(re.findall(r"(?m)^Prefix\(.*\n", first.partition("\nOntology(")[0] + "\n"))
    return _framed(chain([first], parts), f"{prefixes}Ontology(", ")")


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
