"""A document in our own layout, as blocks of text that can be read and replaced one by one.

A block is a named subject with the blank nodes that follow it. In this layout a term has only one spelling, so a
search of the text finds every use of it.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import pyoxigraph

from ontobn.errors import FileError
from ontobn.ontology.expressions import grouped
from ontobn.ontology.syntax.detect import Syntax
from ontobn.ontology.syntax.prefixes import declared_prefixes
from ontobn.ontology.syntax.triples import TYPE, quads_of
from ontobn.ontology.syntax.writing import RDF_FORMATS, rdf_document


class _Layout(NamedTuple):
    """`opening` begins a block, from the line end before it, and has the spelling of its subject as a group.

    `stub` says something of a subject so spelt. `element` finds a term's other spelling, if it has one.
    """

    header: bytes
    opening: bytes
    blank: bytes
    stub: bytes
    footer: bytes = b""
    element: bytes | None = None


_LAYOUTS: dict[Syntax, _Layout] = {
    "rdfxml": _Layout(
        header=rb"<\?xml [^>]*>\n<rdf:RDF [^>]*>\n",
        opening=rb'\n\t<[^ >]+(?: xmlns:[^ >]+)? rdf:about=("[^"]*")',
        blank=rb'rdf:nodeID="[^"]*"',
        stub=b"<rdf:Bag rdf:about=%s/>",
        footer=b"</rdf:RDF>\n",
        element=rb"\n\t(<(?!rdf:Description )[^ >]+)",
    ),
    "turtle": _Layout(
        header=rb"(?:@prefix [^\n]*\n)++",
        opening=rb"\n(<[^>]*> |[^\t_<][^ ]* )",
        blank=rb"_:\S+",
        stub=b"%s a <a:b> .\n",
    ),
    "ntriples": _Layout(
        header=rb"(?=<)", opening=rb"\n(<[^>]*> ).*(?:\n\1.*)*+", blank=rb"_:\S+", stub=b"%s a <a:b> .\n"
    ),
}
_LAST_COMMENT = re.compile(rb"(?:#[^\n]*|<!--[^<>\n]*-->)\n")
_ENDING = re.compile(rb"[^#/:]*$")
_MANY_TERMS = 20


class Blocks:
    """The blocks of a document, by number. `subjects` has the term that each begins with."""

    def __init__(self, data: bytes, syntax: Syntax, header: bytes) -> None:
        self._data, self._header, self._layout = data, header, _LAYOUTS[syntax]
        self.syntax = syntax
        self.prefixes = declared_prefixes(header.decode())
        # The first block of N-Triples has no line end before it.
        text, shift = (data, 1) if header else (b"\n" + data, 0)
        openings = list(re.compile(self._layout.opening).finditer(text, len(header) - shift))
        self._bounds = [
            len(header),
            *(opening.start() + shift for opening in openings[1:]),
            len(data) - len(self._layout.footer),
        ]
        stubs = b"".join([header, *(self._layout.stub % one[1] for one in openings), self._layout.footer])
        form = RDF_FORMATS["turtle" if syntax == "ntriples" else syntax]
        self.subjects = [str(quad.subject) for quad in pyoxigraph.parse(stubs, form, lenient=True)] or [""]

    @classmethod
    def of(cls, data: bytes, *, checked: bool = False) -> "Blocks | None":
        """The blocks of a document that is in our layout, but for its line ends and a last line of comment.

        It is so if writing its triples as they come gives the same bytes. That may be `checked` already.
        """
        data = data.replace(b"\r\n", b"\n")
        last_line = data.rfind(b"\n", 0, -1) + 1
        if _LAST_COMMENT.fullmatch(data, last_line):
            data = data[:last_line]
        for syntax, layout in _LAYOUTS.items():
            if header := re.match(layout.header, data):
                with suppress(SyntaxError, ValueError, OSError, FileError):
                    if checked or _is_as_we_write(data, syntax, header[0]):
                        return cls(data, syntax, header[0])
        return None

    @cached_property
    def leading(self) -> range:
        """The blocks after which the subjects are in order. Only the ontology's header should be among them."""
        subjects = self.subjects
        return range(next((n for n in range(len(subjects) - 1, 0, -1) if subjects[n - 1] >= subjects[n]), 0))

    def about(self, term: str) -> list[int]:
        """The block of a subject, unless it is a `leading` one."""
        number = bisect_left(self.subjects, term, len(self.leading))
        return [number] if self.subjects[number : number + 1] == [term] else []

    def mentioning(self, *terms: str) -> set[int]:
        """All blocks that use any of some terms, and perhaps others. Many of one namespace take one search."""
        spellings = {spelling for term in terms for spelling in self._spellings(term)}
        found: set[int] = set()
        for start, alike in grouped((_ENDING.sub(b"", one), one) for one in spellings).items():
            if len(alike) < _MANY_TERMS or not start:
                found.update(*map(self._holding, alike))
            else:
                found.update(self._holding_any(start, set(alike)))
        return found

    def examples_of(self, predicate: str) -> set[int]:
        """A block for each object that a predicate has."""
        spelling = self._spellings(predicate)[-1]
        lines = set(re.compile(re.escape(spelling) + rb".*\n").findall(self._data, len(self._header)))
        return {next(self._holding(line)) for line in lines}

    def joined_to(self, numbers: Iterable[int]) -> set[int]:
        """Some blocks, and all that share blank nodes with them."""
        found = set(numbers)
        while True:
            inside = self._blanks_in(self.document(found))
            shared = [blank for blank, uses in inside.items() if uses < self._blanks[blank]]
            if not shared:
                return found
            found.update(*map(self._holding, shared))

    def clashing(self, numbers: Collection[int], document: bytes) -> set[int]:
        """The blocks, other than some, that have a blank node under the same label as in another document."""
        fresh = self._blanks_in(document).keys() - self._blanks_in(self.document(numbers)).keys()
        return {number for blank in fresh if blank in self._blanks for number in self._holding(blank)}

    def document(self, numbers: Iterable[int]) -> bytes:
        """Some blocks as a document of their own."""
        return b"".join([self._header, *(self._text(n, n + 1) for n in sorted(numbers)), self._layout.footer])

    def replaced(self, numbers: Collection[int], document: bytes) -> bytes:
        """The whole document, with the blocks of another for some of its own, which include the `leading` ones."""
        new = Blocks(document, self.syntax, self._header)
        first = len(self.leading)
        placed = [
            (0 if n in new.leading else bisect_left(self.subjects, subject, first), new._text(n, n + 1))
            for n, subject in enumerate(new.subjects)
        ]
        parts, done = [self._header], 0
        for place, block in sorted([*placed, *((number, None) for number in numbers)], key=itemgetter(0)):
            parts += [self._text(done, place), block or b""]
            done = max(done, place + (block is None))
        return b"".join([*parts, self._text(done, len(self.subjects)), self._layout.footer])

    def _text(self, start: int, stop: int) -> bytes:
        return self._data[self._bounds[start] : self._bounds[stop]]

    def _holding(self, text: bytes) -> Iterator[int]:
        place, end = self._bounds[0], self._bounds[-1]
        while (place := self._data.find(text, place, end)) >= 0:
            following = bisect_right(self._bounds, place)
            yield following - 1
            place = self._bounds[following]

    def _holding_any(self, start: bytes, texts: set[bytes]) -> Iterator[int]:
        """Of texts that all have this `start`."""
        data, lengths = self._data, set(map(len, texts))
        place, end = self._bounds[0] - 1, self._bounds[-1]
        while (place := data.find(start, place + 1, end)) >= 0:
            for length in lengths:
                if data[place : place + length] in texts:
                    yield bisect_right(self._bounds, place) - 1

    def _spellings(self, term: str) -> list[bytes]:
        example = b"\n" + rdf_document(quads_of([(term, TYPE, term)]), self.syntax, term, self.prefixes)
        patterns = filter(None, (self._layout.opening, self._layout.element))
        return [found[1] for one in patterns if (found := re.compile(one).search(example, len(self._header)))]

    @cached_property
    def _blanks(self) -> Counter[bytes]:
        return self._blanks_in(self._data)

    def _blanks_in(self, text: bytes) -> Counter[bytes]:
        return Counter(re.findall(self._layout.blank, text))


def _is_as_we_write(data: bytes, syntax: Syntax, header: bytes) -> bool:
    prefixes = declared_prefixes(header.decode())
    if not rdf_document(quads_of([(TYPE, TYPE, TYPE)]), syntax, "", prefixes).startswith(header):
        return False
    quads = pyoxigraph.parse(data, RDF_FORMATS[syntax], lenient=True)
    return rdf_document(quads, syntax, "", prefixes) == data
