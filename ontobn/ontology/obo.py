"""Checking and mending OBO around py-horned-owl, which skips any line that it cannot read."""

import difflib
import re
from pathlib import Path

from pyoxigraph import NamedNode, Quad

from ontobn.errors import FileError
from ontobn.ontology.detect import BASE
from ontobn.ontology.terms import OBO, OBO_IN_OWL, OWL, RDFS

_ID = r'(?:[^\s\\"!{]|\\.)++'
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_XREFS = rf'\[(?:{_QUOTED}|[^\]"\\]|\\.)*+\]'
_TEXT = r"(?:[^\\!{]|\\.)++"
_FLAGS = """is_anonymous is_obsolete builtin is_anti_symmetric is_cyclic is_reflexive is_symmetric
    is_asymmetric is_transitive is_functional is_inverse_functional is_metadata_tag is_class_level"""
_LINKS = """id namespace alt_id subset is_a union_of equivalent_to disjoint_from replaced_by consider
    domain range inverse_of transitive_over disjoint_over instance_of"""
_FORMS = [
    (_FLAGS, "true|false", "true or false"),
    (_LINKS, _ID, "one identifier"),
    ("relationship holds_over_chain equivalent_to_chain", rf"{_ID}\s+{_ID}", "two identifiers"),
    ("intersection_of", rf"{_ID}(?:\s+{_ID})?", "one or two identifiers"),
    ("name comment created_by creation_date", _TEXT, "text, with \\ before any {"),
    ("def expand_assertion_to expand_expression_to", rf"{_QUOTED}\s*{_XREFS}", '"text" [references]'),
    (
        "synonym",
        rf"{_QUOTED}\s*(?:EXACT|BROAD|NARROW|RELATED)(?:\s+(?!\[){_ID})?\s*{_XREFS}",
        '"text" SCOPE [references]',
    ),
    ("xref", rf"{_ID}(?:\s+{_QUOTED})?", 'an identifier, with \\ before any space, then an optional "text"'),
    ("property_value", rf"{_ID}\s+(?:{_ID}(?:\s+{_ID})?|{_QUOTED}\s+{_ID})", "a property and its value"),
]
_TAIL = rf'\s*(?:\{{(?P<qualifiers>(?:{_QUOTED}|[^"}}])*+)\}})?\s*(?:!.*)?'
_SHAPES = {
    tag: (re.compile(f"(?P<value>{shape}){_TAIL}"), wanted)
    for tags, shape, wanted in _FORMS
    for tag in tags.split()
}
_OLD_TAGS = {"xref_analog": "xref", "xref_unk": "xref", "xref_unknown": "xref", "use_term": "consider"}
# Left as they are, an alt_id would deprecate a live term with that id, and a loose date would vanish.
_AS_ANNOTATIONS = {"alt_id": "hasAlternativeId", "creation_date": "creation_date"}
_FREE_TEXT = ("name", "comment", "created_by")
_OLD_SYNONYM = re.compile(r"(exact|broad|narrow|related)_synonym")
_QUALIFIER = re.compile(rf"([^\s,=]+)\s*=\s*({_QUOTED})")
_STAND_IN = f"{BASE}intersection"
_QUALIFIER_PROPERTIES = {
    f"{OBO_IN_OWL}comment": NamedNode(f"{RDFS}comment"),
    f"{OBO_IN_OWL}xref": NamedNode(f"{OBO_IN_OWL}hasDbXref"),
}


def prepared(text: str, name: str | Path) -> tuple[str, list[int]]:
    """OBO in which py-horned-owl skips nothing, and the source line of each of its lines."""
    lines: list[tuple[int, str]] = []
    if not re.search(r"^\s*ontology:", text, re.MULTILINE):
        lines.append((1, "ontology: unnamed"))  # The header of a nameless ontology is dropped.
    stanza = previous = ""
    cited: list[str] = []

    def end_stanza(number: int) -> None:
        # Qualifiers on intersection_of are dropped, so a stand-in carries them until `mended`.
        if cited:
            lines.append((number, f"equivalent_to: {_STAND_IN} {{{', '.join(cited)}}}"))
            cited.clear()

    number = 0
    for number, source in enumerate(text.split("\n"), 1):
        line = source.strip()
        if not line or line.startswith("!"):
            continue
        if line.startswith("["):
            end_stanza(number)
            stanza = previous = line
            lines.append((number, line))
            continue
        tag, colon, value = (part.strip() for part in line.partition(":"))
        if not colon:
            raise FileError(name, "an OBO line must be 'tag: value'.", line=number)
        if tag == "id" and not previous.startswith("["):
            raise FileError(name, "'id' must come straight after [Term] or [Typedef].", line=number)
        previous = tag
        if not stanza:
            if tag == "owl-axioms":
                reason = "OWL axioms inside OBO cannot be read. Use the ontology's OWL release."
                raise FileError(name, reason, line=number)
            lines.append((number, f"import: {_import_iri(value)}" if tag == "import" else line))
            continue
        if not value:
            continue
        tag, value = _modern(tag, value)
        if tag not in _FREE_TEXT and not value.isascii():  # A no-break space would join two identifiers.
            value = re.sub(rf"({_QUOTED})|\s", lambda piece: piece[1] or " ", value).strip()
        if tag not in _SHAPES:
            if meant := difflib.get_close_matches(tag.lower(), _SHAPES, n=1, cutoff=0.75):
                raise FileError(name, f"'{tag}' is no OBO tag. Did you mean '{meant[0]}'?", line=number)
            lines.append((number, _annotation(tag, value)))
            continue
        shape, wanted = _SHAPES[tag]
        if not (match := shape.fullmatch(value)):
            raise FileError(name, f"'{tag}' must be followed by {wanted}.", line=number)
        if (qualifiers := match["qualifiers"]) and tag in ("relationship", "intersection_of"):
            if not _says_some(dict(_QUALIFIER.findall(qualifiers))):
                reason = "all_only, a maximum or a cardinality of 0 cannot be read. Convert the file to OWL."
                raise FileError(name, reason, line=number)
            if tag == "intersection_of" and stanza.startswith("[Term]"):
                cited.append(qualifiers)
        if tag in _AS_ANNOTATIONS:
            text = _annotation(_AS_ANNOTATIONS[tag], match["value"].strip())
            lines.append((number, text + value[match.end("value") :]))
        else:
            lines.append((number, f"{tag}: {value}"))
    end_stanza(number)
    return "".join(f"{line}\n" for _, line in lines), [number for number, _ in lines]


def mended(quads: list[Quad]) -> list[Quad]:
    """Give qualifiers their usual properties, and put those of an intersection on its axiom."""
    stand_in = NamedNode(_STAND_IN)
    found: dict[str, dict[object, Quad]] = {f"{OWL}intersectionOf": {}, f"{OWL}annotatedSource": {}}
    equivalents, targets, kept = [], [], []
    for quad in quads:
        subject, predicate, target, _ = quad
        relation = predicate.value
        if target == stand_in or subject == stand_in:
            if relation == f"{OWL}annotatedTarget":
                targets.append(quad)
            continue
        if relation in found:
            found[relation][subject] = quad
        elif relation == f"{OWL}equivalentClass":
            equivalents.append(quad)
        usual = _QUALIFIER_PROPERTIES.get(relation)
        kept.append(Quad(subject, usual, target) if usual else quad)
    intersections, sources = found.values()
    defined: dict[object, Quad] = {quad.subject: quad for quad in equivalents if quad.object in intersections}
    return kept + [
        Quad(quad.subject, quad.predicate, defined[sources[quad.subject].object].object) for quad in targets
    ]


def _annotation(tag: str, value: str) -> str:
    quoted = re.sub(r'\\.|"', lambda mark: '\\"' if mark[0] == '"' else mark[0], value)
    return f'property_value: {OBO_IN_OWL}{tag} "{quoted}" xsd:string '


def _modern(tag: str, value: str) -> tuple[str, str]:
    """A line with OBO 1.0's tags replaced, and with the parts that it may omit filled in."""
    scope = "RELATED"
    if old := _OLD_SYNONYM.fullmatch(tag):
        tag, scope = "synonym", old[1].upper()
    if tag in ("def", "synonym") and (quoted := re.match(rf"({_QUOTED})\s*([^\[{{!]*)(.*)", value)):
        text, words, rest = quoted.groups()
        words = words or (scope if tag == "synonym" else "")
        value = " ".join(filter(None, (text, words.strip(), rest if rest.startswith("[") else f"[] {rest}")))
    elif tag == "property_value":
        value = re.sub(rf"^({_ID}\s+{_QUOTED})(?=\s*(?:[{{!]|$))", r"\1 xsd:string", value)
    return _OLD_TAGS.get(tag, tag), value


def _says_some(qualifiers: dict[str, str]) -> bool:
    """Whether a qualified relation implies `some`, which is how py-horned-owl reads them all."""
    least = qualifiers.get("cardinality") or qualifiers.get("minCardinality")
    if least:
        return least != '"0"'
    only = qualifiers.get("all_only") == '"true"' and qualifiers.get("all_some") != '"true"'
    return not only and "maxCardinality" not in qualifiers


def _import_iri(value: str) -> str:
    """An import is an IRI, a file's relative path, or the short name of an OBO Foundry ontology."""
    target = re.sub(r"\s+!.*", "", value).replace("\\:", ":").replace("\\ ", " ").replace(" ", "%20")
    if ":" in target:
        return target
    return BASE + target if "." in target else f"{OBO}{target}.owl"
