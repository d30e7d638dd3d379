"""The namespaces in use, and the short forms of an IRI."""

import re

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
ONTOBN = "urn:ontobn:vocabulary#"
MINTED = "urn:ontobn:minted#"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "dc": DC,
    "dcterms": DCTERMS,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "ontobn": ONTOBN,
    "minted": MINTED,
}

_OBO_TERM = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_([^/#]+)")


def local_name(iri: str) -> str:
    """What follows the namespace.

    >>> local_name("http://example.org/hub#T_Stage"), local_name("http://example.org/hub/Dose/")
    ('T_Stage', 'Dose')
    """
    iri = iri.rstrip("/#")
    return iri[(max(iri.rfind("#"), iri.rfind("/")) + 1) or (iri.rfind(":") + 1) :]


def curie(iri: str) -> str:
    """The compact form of an OBO or minted term's IRI. Any other IRI is given back as it is.

    >>> curie("http://purl.obolibrary.org/obo/DOID_8659")
    'DOID:8659'
    """
    match = _OBO_TERM.fullmatch(iri)
    return f"{match[1]}:{match[2]}" if match else iri.replace(MINTED, "minted:")


def squeezed(name: str) -> str:
    """A property's name without case and separators.

    >>> squeezed("Depends on 2") == squeezed("dependsOn2")
    True
    """
    return re.sub(r"[\s_-]+", "", name).lower()
