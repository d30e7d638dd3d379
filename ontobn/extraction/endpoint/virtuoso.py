"""What is different about Virtuoso, which most public endpoints run."""

import re

from pyoxigraph import Literal

from ontobn.ontology.terms import OWL, XSD

PROBE = 'SELECT (isBlank(IRI("nodeID://b1")) AS ?answer) {}'
"""True only there. A proxy may hide the header that names the server."""

BLANK = "nodeID://"
"""How the lasting name of a blank node starts. Some replies pass it off as an IRI."""

SYSTEM_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/ns/ldp#",
    OWL,
    "http://localuriqaserver/sparql",
    "http://localhost:8890/sparql",
    "http://localhost:8890/DAV/",
    "urn:core:services:sparql",
    "urn:activitystreams-owl:map",
)
"""Its default graph is the merge of all graphs, these too, whose classes are no concepts of the hub."""

WITHOUT_SYSTEM_GRAPHS = "".join(f"DEFINE input:default-graph-exclude <{iri}>\n" for iri in SYSTEM_GRAPHS)

_ERROR = re.compile(r"Virtuoso \w{5} Error")
_FLOAT = f"{XSD}float"
_ALTERED = (f"{XSD}double", _FLOAT, f"{XSD}boolean")


def from_error(reply: str) -> str:
    """A refusal from its reason on. One that comes in mid-query follows the rows so far."""
    return reply[found.start() :] if (found := _ERROR.search(reply)) else reply


def full_text(variable: str) -> str:
    """SPARQL for the text of a value that a reply alters: it has six digits of a number, and 1 for true."""
    return f'IF(isNumeric(?{variable}), STR(?{variable}), "")'


def restored(value: Literal, text: str) -> Literal:
    """A value of a reply, mended with its `full_text`."""
    if not text or value.datatype.value not in _ALTERED:
        return value
    # A float has 32 bits, so its further digits were never written.
    return Literal(f"{float(text):.7g}" if value.datatype.value == _FLOAT else text, datatype=value.datatype)
