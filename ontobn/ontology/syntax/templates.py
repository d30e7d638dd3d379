"""The text that pyoxigraph writes for a subject, several times as fast.

A large hub has few shapes of description. So pyoxigraph writes each shape once, with slots for its terms.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from ontobn.ontology.syntax.detect import Syntax
from ontobn.ontology.syntax.triples import TYPE, Pair, Triple, quads_of, value_of
from ontobn.ontology.syntax.writing import rdf_document
from ontobn.ontology.terms import XSD

_SLOT = re.compile(r'(?:[<"]~:|_:slot)(\d{9})(?:~[>"])?')
_SLOT_SPELT = re.compile(r'(?:[<>"]~:|slot)(\d{9})(?:~[<>"])?')
_BARE_NUMBER = re.compile(rf'"(?:(\d+)"\^\^<{XSD}integer>|([\d.]+e[+-]\d+)"\^\^<{XSD}double>)')

Template = tuple[str, Callable[[Sequence[str]], tuple[str, ...]]]
"""A `text` and an `order`, to be filled as `text % order(values)`. That takes half the time of `str.format`."""


class Templates:
    """For RDF/XML, Turtle or N-Triples. A document is the `header`, some descriptions and the `footer`."""

    def __init__(self, syntax: Syntax, name: Path, prefixes: Mapping[str, str]) -> None:
        self._syntax, self._name, self._prefixes = syntax, name, prefixes
        stub = self._document([(slot("<", 0), TYPE, TYPE)])
        self.header = stub[: stub.rfind("\n", 0, stub.rindex("~:")) + 1]
        self.footer = "</rdf:RDF>\n" if syntax == "rdfxml" else ""
        self._iris: dict[str, str] = {}
        self._shapes: dict[tuple[object, ...], Template] = {}

    def learn(self, iris: Iterable[str]) -> None:
        """The spellings of some IRIs. Many at once take far less time than one by one."""
        if terms := list(set(iris).difference(self._iris)):
            before, after = self.template(slot("<", 0), [(TYPE, TYPE)])[0].split("%s")
            body = self._body((term, TYPE, TYPE) for term in terms)
            spellings = body.removeprefix(before).removesuffix(after).split(after + before)
            self._iris.update(zip(terms, spellings, strict=True))

    def spelt(self, term: str) -> str:
        if term[0] == "<":
            if term not in self._iris:
                self.learn([term])
            return self._iris[term]
        return term[2:] if term[0] == "_" else self._literal(term)

    def description(self, subject: str, pairs: Sequence[Pair]) -> str:
        """Of a subject, with its pairs in this order."""
        shape = subject[0], *[(p, o if p == TYPE else o[0]) for p, o in pairs]
        if shape not in self._shapes:
            slots = [(p, o if p == TYPE else slot(o[0], n)) for n, (p, o) in enumerate(pairs, 1)]
            self._shapes[shape] = self.template(slot(subject[0], 0), slots)
        text, order = self._shapes[shape]
        return text % order([self.spelt(subject), *[self.spelt(o) for _, o in pairs]])

    def template(self, subject: str, pairs: Sequence[Pair]) -> Template:
        """Of a description. It takes a spelling for each `slot` among its terms."""
        return template_of(self._body((subject, *pair) for pair in pairs), _SLOT_SPELT)

    def _literal(self, term: str) -> str:
        if self._syntax == "ntriples":
            return term
        _, _, tail = term.rpartition('"')
        if self._syntax == "rdfxml":
            kind = tail and (f' xml:lang="{tail[1:]}"' if tail[0] == "@" else f' rdf:datatype="{tail[3:-1]}"')
            value = value_of(term).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            return kind + ">" + value.replace('"', "&quot;").replace("'", "&apos;") + "<"
        if not tail.startswith("^^"):
            return term
        if number := _BARE_NUMBER.fullmatch(term):
            return number[1] or number[2]
        if term == f'"true"^^<{XSD}boolean>':
            return "true"
        return term.removesuffix(tail[2:]) + self.spelt(tail[2:])

    def _body(self, triples: Iterable[Triple]) -> str:
        return self._document(triples).removeprefix(self.header).removesuffix(self.footer)

    def _document(self, triples: Iterable[Triple]) -> str:
        return rdf_document(quads_of(triples), self._syntax, self._name, self._prefixes).decode()


def slot(kind: str, number: int) -> str:
    """A term that stands for any that begins with `kind`."""
    return f"_:slot{number:09}" if kind == "_" else f"{kind}~:{number:09}~{'>' if kind == '<' else kind}"


def template_of(text: str, slots: re.Pattern[str] = _SLOT) -> Template:
    """Of some text with slots in it."""
    return slots.sub("%s", text.replace("%", "%%")), itemgetter(*map(int, slots.findall(text)))
