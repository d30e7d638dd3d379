"""Each line in the strict form. A slip in a line that decides nothing is kept as an annotation."""

import re
from pathlib import Path

from ontobn.errors import FileError
from ontobn.ontology.syntax.detect import BASE
from ontobn.ontology.syntax.obo.lines import (
    ID,
    QUOTED,
    OboClause,
    Qualifiers,
    escaped,
    in_quotes,
    parts_of,
    qualifiers_of,
    tag_meant,
)
from ontobn.ontology.terms import OBO, OBO_IN_OWL, RDFS

Strict = tuple[str, str, Qualifiers]
"""A tag, its value and its qualifiers."""

_URL_PART = r"(?:[A-Za-z0-9_.~/?:@&=+;()-]|%[0-9A-Fa-f]{2})*+"
_URL = rf"[a-z]++://[A-Za-z][A-Za-z0-9.-]*+(?:[/?]{_URL_PART})?(?:#{_URL_PART})?"
PLAIN_ID = rf'(?:{_URL}|(?![\w+.-]+://|:)(?:[^\s\\"!{{}}<>\[\],|^`]|\\.)++)'
_REFERENCE = rf"{PLAIN_ID}(?:\s+{QUOTED})?"
_REFERENCES = re.compile(rf"(?:{_REFERENCE}(?:\s*,\s*{_REFERENCE})*+)?")
_FLAG = "true|false"

_REQUIRED = {
    tag: (re.compile(shape), wanted)
    for tags, shape, wanted in (
        ("id is_a union_of equivalent_to inverse_of ontology", ID, "one identifier"),
        ("relationship", rf"{ID}\s+{ID}", "two identifiers"),
        ("intersection_of", rf"{ID}(?:\s+{ID})?", "one or two identifiers"),
        ("is_obsolete is_metadata_tag", _FLAG, "true or false"),
        ("idspace", rf"{ID}\s+{ID}(?:\s+{QUOTED})?", "a prefix and an IRI"),
    )
    for tag in tags.split()
}
_ANYWHERE = {
    "namespace subset replaced_by consider": PLAIN_ID,
    "xref": _REFERENCE,
}
_OPTIONAL = {
    kind: {tag: re.compile(shape) for tags, shape in shapes.items() for tag in tags.split()}
    for kind, shapes in {
        "": {
            "format-version default-namespace": PLAIN_ID,
            "subsetdef": rf"{PLAIN_ID}\s+{QUOTED}",
            "synonymtypedef": rf"{PLAIN_ID}\s+{QUOTED}(?:\s+(?:EXACT|BROAD|NARROW|RELATED))?",
        },
        "Term": _ANYWHERE | {"disjoint_from": PLAIN_ID},
        "Instance": _ANYWHERE | {"instance_of": PLAIN_ID},
        "Typedef": _ANYWHERE
        | {
            "is_reflexive is_symmetric is_asymmetric is_transitive": _FLAG,
            "is_functional is_inverse_functional": _FLAG,
            "domain range transitive_over": ID,
        },
    }.items()
}
_FREE_TEXT = ("name", "comment", "created_by", "remark")
_OLD_TAGS = {"xref_analog": "xref", "xref_unk": "xref", "xref_unknown": "xref", "use_term": "consider"}
# Left as it is, an alt_id would deprecate a live term with that id.
_PROPERTIES = {"alt_id": "hasAlternativeId", "xref": "hasDbXref", "namespace": "hasOBONamespace"}
_ANNOTATIONS = (*_PROPERTIES, "equivalent_to_chain")
_SYNONYM = re.compile(r"(?:(exact|broad|narrow|related)_)?synonym")
_AFTER_TEXT = r'\s*+([^"\[]*+)(?:\[(.*?)\]?)?'
_TEXTS = [re.compile(text + _AFTER_TEXT) for text in (r'"((?:[^"\\]|\\.)*+)"', '"(.*)"', r'"?([^\[]*+)')]
_PROPERTY_VALUE = re.compile(rf"{PLAIN_ID}\s+(?:{PLAIN_ID}|{QUOTED}\s+{PLAIN_ID})")


def strict(clause: OboClause, kind: str, name: str | Path) -> Strict | None:
    """A clause of a stanza of some kind, or None if it says nothing."""
    tag = _OLD_TAGS.get(clause.tag, clause.tag)
    value, braced = parts_of(clause.value, free_text=tag in _FREE_TEXT)
    if not value:
        return None
    qualifiers = qualifiers_of(braced)
    if qualifiers is None:
        if tag in ("relationship", "intersection_of"):
            raise FileError(name, 'the braces must hold qualifiers, as in {source="text"}.', line=clause.line)
        qualifiers = [("comment", in_quotes(braced))]
    if tag in _FREE_TEXT and (tag == "remark") == (not kind):
        return tag, escaped(value, "{}"), qualifiers
    if not value.isascii():  # A no-break space would join two identifiers.
        value = re.sub(rf"({QUOTED})|\s", lambda piece: piece[1] or " ", value)
    if tag in _REQUIRED:
        shape, wanted = _REQUIRED[tag]
        value = value.lower() if shape.pattern == _FLAG else value
        if not shape.fullmatch(value):
            raise FileError(name, f"'{tag}' must be followed by {wanted}.", line=clause.line)
        return tag, value, qualifiers
    if tag == "import":
        return tag, _import_iri(value), []
    if tag == "property_value":
        return tag, _property_value(value), qualifiers
    if kind and (tag == "def" or _SYNONYM.fullmatch(tag)):
        return _with_references(tag, value, qualifiers)
    if tag in _OPTIONAL[kind]:
        if _OPTIONAL[kind][tag].fullmatch(value):
            return tag, value, qualifiers
    elif tag not in _ANNOTATIONS and (meant := tag_meant(tag)) not in (None, tag):
        raise FileError(name, f"'{tag}' is no OBO tag. Did you mean '{meant}'?", line=clause.line)
    return annotation(tag, value, qualifiers)


def annotation(tag: str, value: str, qualifiers: Qualifiers) -> Strict:
    if tag == "xref" and (described := re.fullmatch(rf'([^"]*[^"\s])\s+({QUOTED})', value)):
        value, qualifiers = described[1], [*qualifiers, (f"{RDFS}label", described[2])]
    key = OBO_IN_OWL + _PROPERTIES.get(tag, tag)
    return "property_value", f"{key} {in_quotes(value)} xsd:string", qualifiers


def _with_references(tag: str, value: str, qualifiers: Qualifiers) -> Strict:
    """A definition or synonym. Its text may hold stray quotes or lack its own, and its references be loose."""
    text, words, references = next(filter(None, (form.fullmatch(value) for form in _TEXTS))).groups("")
    if not _REFERENCES.fullmatch(references := references.strip()):
        loose = re.findall(rf"(?:{QUOTED}|\{{[^{{}}]*+\}}|\\.|[^,])++", references)
        names = (re.sub(rf"\s+(?:{QUOTED}|\{{[^{{}}]*+\}})", "", one).strip() for one in loose)
        references, qualifiers = "", [*qualifiers, *(("xref", in_quotes(one)) for one in names if one)]
    if not (synonym := _SYNONYM.fullmatch(tag)):
        text = f"{text} {words.strip()}" if words.strip() else text
        return tag, f"{in_quotes(text)} [{references}]", qualifiers
    types = words.split()
    scope = (synonym[1] or "related").upper()
    if types and types[0].upper() in ("EXACT", "BROAD", "NARROW", "RELATED"):
        scope = types.pop(0).upper()
    if types and not re.fullmatch(PLAIN_ID, " ".join(types)):
        types, qualifiers = [], [*qualifiers, ("comment", in_quotes(" ".join(types)))]
    return "synonym", " ".join([in_quotes(text), scope, *types, f"[{references}]"]), qualifiers


def _property_value(value: str) -> str:
    if _PROPERTY_VALUE.fullmatch(value):
        return value
    if not (parts := re.fullmatch(rf'({PLAIN_ID})\s+(?:"(.*)"|(.+?))(?:\s+(xsd:\w+))?', value)):
        return annotation("property_value", value, [])[1]
    return f"{parts[1]} {in_quotes(parts[2] or parts[3] or '')} {parts[4] or 'xsd:string'}"


def _import_iri(value: str) -> str:
    """An import is an IRI, a file's relative path, or the short name of an OBO Foundry ontology."""
    target = value.replace("\\:", ":").replace("\\ ", " ").replace(" ", "%20")
    if ":" in target:
        return target
    return BASE + target if "." in target else f"{OBO}{target}.owl"
