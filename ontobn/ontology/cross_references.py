"""What an IRI or a cross-reference identifies, however it is spelt."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ontobn.ontology.terms import local_name

_SOURCES = {
    "ncit": r"nci(t|thesaurus|\d.*)?",
    "snomedct": r"snomed.*|sctid|sct",
    "mesh": r"(mesh|msh)\d*",
    "umls": r"umls(cui)?",
    "omim": r"o?mim",
    "orphanet": r"orpha(net)?|ordo",
    "icd10": r"icd10(cm|who)?(20\d\d)?",
    "icd9": r"icd9(cm)?(20\d\d)?",
    "hp": r"hpo?",
    "meddra": r"meddra|mdr",
    "ncbitaxon": r"ncbitaxon|taxonomy",
}
"""The spellings of a source, in lower case and without punctuation."""
_LITERATURE = re.compile(r"pmid|pubmed|pmc(id)?|doi|isbn\d*|issn|arxiv|orcid|goc|url|www|wiki(pedia)?(en)?")
_PAGE = re.compile(
    r"doi\.org/|pubmed|/pmc/|wikipedia\.org/|orcid\.org/|\.(html?|pdf|php|aspx?)\b", re.IGNORECASE
)
_NAMESPACES = {
    r"purl\.obolibrary\.org/obo/(?P<source>[A-Za-z][A-Za-z0-9]*)_": "",
    r"(?:identifiers\.org|bioregistry\.io|n2t\.net)/(?P<source>[\w.]+)[:/](?:(?i:(?P=source)):)?": "",
    r"purl\.bioontology\.org/ontology/(?P<source>[\w-]+)/": "",
    r"(?:orpha\.net/ORDO|ebi\.ac\.uk/efo)/(?P<source>[A-Za-z]+)_": "",
    r"ncicb\.nci\.nih\.gov/xml/owl/EVS/Thesaurus\.owl#": "ncit",
    r"snomed\.info/id/": "snomedct",
    r"id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?": "mesh",
    r"linkedlifedata\.com/resource/umls/id/": "umls",
    r"omim\.org/entry/": "omim",
    r"wikidata\.org/(?:entity|wiki)/": "wikidata",
}
"""Each with its source, unless the IRI spells that."""
_IRIS = [
    (re.compile(rf"https?://(?:www\.)?{namespace}(?P<code>[^/#]+)"), source)
    for namespace, source in _NAMESPACES.items()
]
_CURIE = re.compile(r"([A-Za-z][\w. -]*): ?([^\s/]\S*)")
_SCHEMES = ("http://", "https://", "urn:", "file:")


class Identifier(NamedTuple):
    """The `source` is a terminology's usual prefix in lower case, or else a namespace."""

    source: str
    code: str

    @property
    def is_curie(self) -> bool:
        return ":" not in self.source


def identifier_of_iri(iri: str) -> Identifier:
    """
    >>> identifier_of_iri("http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#C3262")
    Identifier(source='ncit', code='C3262')
    """
    for pattern, source in _IRIS if iri.startswith("http") else ():
        if found := pattern.fullmatch(iri):
            return Identifier(source or _source(found["source"]), found["code"])
    start = iri.rfind(local_name(iri))
    return Identifier(iri[:start], iri[start:])


def identifier_of_xref(xref: str) -> Identifier | None:
    """None for a publication, a web page, and a code with no source: none of them stands for a concept.

    >>> identifier_of_xref("SNOMEDCT_US_2020_09_01:22253000"), identifier_of_xref("PMID:123")
    (Identifier(source='snomedct', code='22253000'), None)
    """
    if xref.startswith(_SCHEMES):
        found = None if _PAGE.search(xref) else identifier_of_iri(xref)
    else:
        parts = _CURIE.fullmatch(xref)
        found = Identifier(_source(parts[1]), parts[2]) if parts else None
    # A sheet's empty cell may have been filled with a dash.
    is_code = found and found.code.lower() not in ("-", "?", "na", "n/a", "none", "tbd", "unknown")
    return found if found and is_code and not _LITERATURE.fullmatch(found.source) else None


def expanded(xref: str, prefixes: Mapping[str, str]) -> str | None:
    """The IRI for which a CURIE stands, if its prefix is declared."""
    prefix, _, code = xref.partition(":")
    return prefixes[prefix] + code if code and prefix in prefixes and not xref.startswith(_SCHEMES) else None


@lru_cache(maxsize=1024)
def _source(prefix: str) -> str:
    plain = re.sub(r"[\W_]", "", prefix.lower())
    return next((source for source, spellings in _SOURCES.items() if re.fullmatch(spellings, plain)), plain)
