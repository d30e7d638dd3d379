"""The descriptions of OBO terms in their usual form, without making triples of them.

Any other stanza is left to the general reader, which alone knows OBO's slips and rarer tags. So is the first stanza
with each `Form` of line: from that, the index learns which properties the document uses, dependencies among them.
"""

import re
from collections.abc import Callable, Collection

from ontobn.ontology.concepts import DECLARED, DEPRECATED, LABELS, OBSOLETE, Description, ranked
from ontobn.ontology.syntax.obo.clauses import PLAIN_ID
from ontobn.ontology.syntax.obo.lines import stanzas_of, unescaped
from ontobn.ontology.syntax.parts import STANZA
from ontobn.ontology.terms import OBO

Form = tuple[str | None, ...]
"""A line's tag, and all else that decides which properties its triples have."""

_PREDEFINED = ("owl", "rdf", "rdfs", "xsd")
_CURIE = r"[A-Za-z][A-Za-z0-9_]*+:[A-Za-z0-9_][A-Za-z0-9_.-]*+"
_NAME = rf"(?:{_CURIE}|[A-Za-z][A-Za-z0-9_-]*+)"
_URL = r"https?://[A-Za-z][A-Za-z0-9.-]*+/[A-Za-z0-9_./-]*+(?:#[A-Za-z0-9_./-]*+)?"
_ESCAPE = r'\\[n":,!(){}\[\]]'
_TEXT = rf'(?:[^\x00-\x1f"\\]++|{_ESCAPE})*+'
_FREE_TEXT = rf"(?=\S)(?:[^\x00-\x1f!{{}}\\]++|{_ESCAPE})++"
_XREF = rf"(?:{_CURIE}(?=[\s,\]]|$)|(?=[!-~]++(?: |$))(?!\S*\\[^:,]){PLAIN_ID})"
_CAPTION = r'(?: "[^\x00-\x1f"\\\[\]!{}]*+"())?'
_XREFS = rf"\[(?:{_XREF}(){_CAPTION}(?:, {_XREF}{_CAPTION})*+)?\]"
_KEY = r"(?:source|xref|comment|is_inferred|evidence)"
_QUALIFIER = rf'{_KEY}="[^\x00-\x1f"\\]*+"'
_END = rf"(?: \{{({_QUALIFIER}(?:, {_QUALIFIER})*+)\}})?(?: ! .*+(?<!\\))?"
_KEYS = re.compile(rf'({_KEY})="[^"]*"')
_VALUES = {
    "name comment created_by": rf"({_FREE_TEXT})",
    "def": rf'"({_TEXT})" {_XREFS}',
    "synonym": rf'"({_TEXT})" (EXACT|BROAD|NARROW|RELATED)(?: ({_NAME}))? {_XREFS}',
    "xref": rf"({_XREF}){_CAPTION}",
    "is_a disjoint_from alt_id replaced_by consider": rf"({_CURIE})",
    "relationship": rf"(?=\S++ ({_CURIE}))({_NAME}) {_CURIE}",
    "intersection_of": rf"(?=(?:{_NAME} )?({_CURIE}))(?:({_NAME}) )?{_CURIE}(?! \{{)",
    "namespace subset": rf"({_NAME})",
    "creation_date": r"([0-9][0-9A-Z:.+-]*+)",
    "is_obsolete": "()(true|false)",
    "property_value": rf'()({_URL}|{_NAME}) (?:"{_TEXT}" (xsd:[A-Za-z]++)|{_URL}|{_CURIE})',
}
"""The first group is the value, and the others belong to the form."""
_LINES = {tag: re.compile(value + _END).fullmatch for tags, value in _VALUES.items() for tag in tags.split()}
_OPENING = re.compile(rf"\[Term\]\nid: ({_CURIE})(?:\n|\Z)")
_TEXTS = {"name": "label", "def": "definition", "synonym": "synonym", "xref": "xref", "alt_id": "xref"}
_AXIOMS = ("is_a", "intersection_of", "relationship", "disjoint_from")
_RANK = ranked("", LABELS[0], None)


class _UnusualError(Exception):
    """The stanza is for the general reader."""


class OboTerms:
    """Reads some `stanzas` under a `head`, which has the header and the relations.

    It gives the `described` terms, the classes that their axioms name (`referenced`), and the `rest` of the stanzas.
    `forms` are those in the rest that are not `known` from before. `is_kept` tells the properties that an index keeps.
    """

    def __init__(
        self, head: str, stanzas: str, name: str, *, known: Collection[Form], is_kept: Callable[[str], object]
    ) -> None:
        self._is_kept, self._known = is_kept, set(known)
        self._namespaces: dict[str, str | None] = dict.fromkeys(_PREDEFINED)
        self._renamed: set[str] = set()
        self._annotations: set[str] = set()
        self._read_head(head, name)
        self.described: dict[str, Description] = {}
        self.referenced: set[str] = set()
        self.rest: list[str] = []
        *others, last = STANZA.split(stanzas)
        for stanza in others:
            if not self._take(stanza):
                self.rest.append(stanza)
        # The general reader tells by the last line whether a file is cut short.
        if self.rest or not self._take(last):
            self.rest.append(last)
        self.forms = self._known.difference(known)

    def _read_head(self, head: str, name: str) -> None:
        header, *relations = stanzas_of(head, name)
        for prefix, iri, *_ in (f"{one.value} - -".split() for one in header.clauses if one.tag == "idspace"):
            is_plain = prefix not in self._namespaces and re.fullmatch(_URL, iri)
            self._namespaces[unescaped(prefix)] = iri if is_plain else None
        for relation in relations:
            tags = {one.tag for one in relation.clauses}
            named = (one for one in relation.clauses if one.tag == "id" or one.tag.startswith("xref"))
            names = {unescaped(word) for one in named for word in re.split(r"[\s!{]", one.value)[:1]}
            if len(names) > 1:
                self._renamed |= names
            if not tags.isdisjoint(("is_metadata_tag", "is_class_level")):
                self._annotations |= names

    def _take(self, stanza: str) -> bool:
        try:
            iri, said, referenced, forms = self._read(stanza)
            if not self._known.issuperset(forms):
                for form in forms:
                    self._check(*form)
                self._known.update(forms)
                return False
        except _UnusualError:
            return False
        if iri in self.described:
            return False
        self.described[iri] = said
        self.referenced.update(referenced)
        return True

    def _read(self, stanza: str) -> tuple[str, Description, list[str], list[Form]]:
        if not (opening := _OPENING.match(stanza)):
            raise _UnusualError
        said: Description = {"is": [DECLARED]}
        referenced, forms = [], list[Form]([("id",)])
        for line in filter(None, stanza[opening.end() :].split("\n")):
            tag, _, value = line.partition(": ")
            if not (tag in _LINES and (found := _LINES[tag](value))):
                raise _UnusualError
            value, *details, qualifiers = found.groups()
            forms.append((tag, *details, *_KEYS.findall(qualifiers)) if qualifiers else (tag, *details))
            if tag in _TEXTS:
                text = (unescaped(value) if "\\" in value else value).strip()
                if text and (tag != "synonym" or details[0] == "EXACT"):
                    said.setdefault(_TEXTS[tag], []).append(_RANK + text if tag == "name" else text)
            elif tag in _AXIOMS:
                referenced.append(iri := self._iri(value))
                if tag == "is_a" or (tag == "intersection_of" and not details[0]):
                    said.setdefault("parent", []).append(iri)
            elif tag == "replaced_by":
                said.setdefault("replacement", []).append(self._iri(value))
            elif tag == "is_obsolete" and details[0] == "true":
                said["is"].append(DEPRECATED)
        return self._iri(opening[1]), said, referenced, forms

    def _check(self, tag: str | None, name: str | None = None, *_: str | None) -> None:
        """A relation must give a restriction, and a property's value must be of no use to the index."""
        if tag in ("relationship", "intersection_of") and name in self._annotations:
            raise _UnusualError
        if tag == "property_value" and name:
            iri = name if "/" in name else self._iri(name) if ":" in name else f"{OBO}own#{name}"
            if name in self._renamed or self._is_kept(iri):
                raise _UnusualError

    def _iri(self, curie: str) -> str:
        prefix, _, local = curie.partition(":")
        namespace = self._namespaces.get(prefix, f"{OBO}{prefix}_")
        if namespace is None or (iri := namespace + local) == OBSOLETE:
            raise _UnusualError
        return iri
