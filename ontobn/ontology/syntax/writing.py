"""Writing triples in any syntax, without losing any."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

import pyoxigraph
from pyoxigraph import RdfFormat

from ontobn.errors import FileError
from ontobn.files import format_suffix
from ontobn.ontology.syntax.canonical import canonical, facts
from ontobn.ontology.syntax.detect import Syntax
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.triples import ANNOTATION_PROPERTY, LABEL, SOURCE, TYPE, Triple, Triples, quads_of
from ontobn.ontology.terms import OBO, OBO_IN_OWL, PREFIXES

SYNTAX_OF_SUFFIX: dict[str, Syntax] = {
    ".owl": "rdfxml",
    ".rdf": "rdfxml",
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".jsonld": "jsonld",
    ".owx": "owlxml",
    ".ofn": "functional",
    ".omn": "manchester",
    ".obo": "obo",
}
RDF_FORMATS = {
    "rdfxml": RdfFormat.RDF_XML,
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
}
HORNED_FORMATS: dict[Syntax, Literal["owx", "ofn", "omn", "obo"]] = {
    "owlxml": "owx",
    "functional": "ofn",
    "manchester": "omn",
    "obo": "obo",
}
_RESERVED_PREFIXES = ("rdf", "xml", "its", "oxprefix")
_NOT_XML = bytes({*range(32)} - {*b"\t\n\r"})


class LossyWriteError(FileError):
    """A syntax cannot hold all of an ontology. `subjects` are those whose axioms would change."""

    def __init__(self, path: str | Path, syntax: Syntax, subjects: list[str]) -> None:
        super().__init__(
            path,
            f"was not written, because in {syntax} syntax it would not read back the same "
            f"(at {', '.join(subjects[:3])}). Write it as Turtle (.ttl) instead.",
        )
        self.subjects = tuple(subjects)


def syntax_for(path: Path) -> Syntax:
    if format_suffix(path) not in SYNTAX_OF_SUFFIX:
        raise FileError(
            path, f"the suffix names no ontology syntax. Use one of: {' '.join(SYNTAX_OF_SUFFIX)}"
        )
    return SYNTAX_OF_SUFFIX[format_suffix(path)]


def serialized(triples: Triples, syntax: Syntax, name: str | Path, *, prefixes: Mapping[str, str]) -> bytes:
    """The bytes of a document. The OWL syntaxes hold less than RDF does, so these are read back first."""
    if syntax in HORNED_FORMATS:
        written = through_horned(triples, syntax, name)
        check_reads_back(written.encode(), triples, syntax, name)
        return written.encode()
    return rdf_document(quads_of(canonical(triples)), syntax, name, prefixes)


def rdf_document(
    quads: Iterable[pyoxigraph.Quad], syntax: Syntax, name: str | Path, prefixes: Mapping[str, str]
) -> bytes:
    """Triples in one of the RDF syntaxes, in the order in which they come."""
    names = {**PREFIXES, **{key: iri for key, iri in prefixes.items() if key not in _RESERVED_PREFIXES}}
    data = pyoxigraph.serialize(quads, format=RDF_FORMATS[syntax], prefixes=names) or b""
    if syntax == "rdfxml":
        data = fit_for_xml(data, name)
    return data if data.endswith(b"\n") else data + b"\n"


def fit_for_xml(data: bytes, name: str | Path) -> bytes:
    """Some RDF/XML, which pyoxigraph writes with any character in it."""
    if len(data.translate(None, _NOT_XML)) < len(data):
        raise LossyWriteError(name, "rdfxml", ["a control character"])
    return data.replace(b"\r", b"&#13;")  # A bare one would be read as a line feed.


def through_horned(triples: Triples, syntax: Syntax, name: str | Path) -> str:
    """Triples in one of the OWL syntaxes, unchecked."""
    import pyhornedowl

    rdf = serialized(triples, "rdfxml", name, prefixes={}).decode()
    try:
        return pyhornedowl.open_ontology_from_string(rdf, "rdf").save_to_string(HORNED_FORMATS[syntax])
    except ValueError as error:
        raise LossyWriteError(name, syntax, [str(error)]) from error


def check_reads_back(data: bytes, triples: Triples, syntax: Syntax, name: str | Path) -> Document:
    """Refuse bytes that say less than the triples do, or more, declarations aside. Gives what was read."""
    document = Document(str(name), None, data)
    try:
        read = Triples.of(document.triples)
    except FileError as error:
        raise LossyWriteError(name, syntax, [error.reason]) from error
    found, meant = facts(read), facts(triples)
    changes = [(triples, meant[fact]) for fact in meant.keys() - found.keys()]
    changes += [(read, found[fact]) for fact in found.keys() - meant.keys() if fact[1] != TYPE]
    changed = {
        subject or next(iter(holder.objects(target, SOURCE)), "an unnamed axiom")
        for holder, (subject, predicate, target) in changes
        if not (syntax == "obo" and is_implied_by_obo((subject, predicate, target)))
    }
    if changed:
        raise LossyWriteError(name, syntax, sorted(changed))
    return document


def is_implied_by_obo(triple: Triple) -> bool:
    """Reading OBO gives each stanza an id and a namespace, and declares and labels annotation properties."""
    subject, predicate, target = triple
    return (
        predicate in (f"<{OBO_IN_OWL}id>", f"<{OBO_IN_OWL}hasOBONamespace>")
        or target == ANNOTATION_PROPERTY
        or (predicate == LABEL and subject.startswith((f"<{OBO_IN_OWL}", f"<{OBO}IAO_")))
    )
