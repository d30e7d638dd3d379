"""The PMIDs and DOIs in a citation; and a statement's own column `reference`, which describes a paper that it cites.

One with several sources has `reference 2` and so on, as in a sheet, and each then ends with its PMID.
"""

import re
from collections.abc import Collection, Iterable
from itertools import count
from urllib.parse import unquote

_REFERENCE = re.compile(r"(reference(?: \d+)?): (.*?)(?: \[PMID:(\d+)\])?", re.DOTALL)
_LABEL = r"(?:\b(?:pmid|pubmed)s?[\s:#]*|(?:https?://)?[\w.]*(?:ncbi\.nlm\.nih\.gov|identifiers\.org)/(?:pubmed[/:])?)"
_PMID = re.compile(rf"{_LABEL}0*(\d{{1,9}})\b", re.IGNORECASE)
_ONLY_PMIDS = re.compile(
    rf"(?:{_LABEL}|(?=\d{{6}}))\d{{1,9}}(?:[\s,;/]+(?:{_LABEL}|(?=\d{{6}}))\d{{1,9}})*[/.]?", re.IGNORECASE
)
_DOI = re.compile(r"(?<!\d)10\.\d{4,9}/\S+")
_OPENING = {")": "(", "]": "[", ">": "<", "}": "{"}


def bare_pmids(citation: str) -> list[str]:
    """Those of a citation that says nothing else. A number alone is one if it has six digits or more.

    >>> [bare_pmids(one) for one in ("PMID:12", "pmid 12; PMID 13", "9500320", "2015", "Doe 2001. PMID: 12")]
    [['12'], ['12', '13'], ['9500320'], [], []]
    """
    return re.findall(r"[1-9]\d*", citation) if _ONLY_PMIDS.fullmatch(citation) else []


def pmids_in(citation: str) -> list[str]:
    """Bare, or among other words."""
    return bare_pmids(citation) or _PMID.findall(citation)


def dois_in(text: str) -> list[str]:
    """In small letters, without the marks around them. A DOI may have brackets of its own.

    >>> dois_in("Doe (https://doi.org/10.1000%2FA(1)B). Roe [DOI: 10.1000/c(2)]")
    ['10.1000/a(1)b', '10.1000/c(2)']
    """
    return [_unwrapped(doi.lower()) for doi in _DOI.findall(unquote(text))]


def _unwrapped(doi: str) -> str:
    while (last := doi[-1]) in ".,;/\"'”’" or (
        last in _OPENING and doi.count(last) > doi.count(_OPENING[last])
    ):
        doi = doi[:-1]
    return doi


def references_in(remarks: Iterable[str]) -> list[tuple[str | None, str]]:
    """Each after the PMID that it names, if any."""
    return [(found[3], found[2]) for found in map(_REFERENCE.fullmatch, remarks) if found]


def reference_remark(remarks: Iterable[str], reference: str, pmid: str | None) -> str:
    """
    >>> reference_remark(["reference: Doe J. [PMID:12]"], "Roe K.", "13")
    'reference 2: Roe K. [PMID:13]'
    """
    taken = {found[1] for found in map(_REFERENCE.fullmatch, remarks) if found}
    headings = (f"reference {number}" if number > 1 else "reference" for number in count(1))
    heading = next(one for one in headings if one not in taken)
    return f"{heading}: {reference} [PMID:{pmid}]" if pmid else f"{heading}: {reference}"


def has_reference(remarks: Iterable[str], pmid: str, reference: str, *, is_only_source: bool) -> bool:
    """The reference of a statement's only source may be in any words."""
    return any(
        named == pmid or text == reference or (is_only_source and not named)
        for named, text in references_in(remarks)
    )


def is_reference_of(remark: str, citations: Collection[str]) -> bool:
    """Whether it names the PMID of one of these."""
    found = _REFERENCE.fullmatch(remark)
    return bool(found and found[3] and any(found[3] in re.findall(r"\d+", one) for one in citations))
