"""Finding the publication year in a citation."""

import re
from collections.abc import Iterable
from functools import lru_cache

_YEAR = r"(1[89]\d\d|20\d\d)"
_FOUR_DIGITS = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_NOT_YEARS = re.compile(
    r"""
      (?<![\w.-])(?:[a-z][\w.-]{0,40}:(?=[^\s\d]|\d+[^\s\d;,.)]|\d{5})|www\.|10\.\d{4,9}/)\S+  # links, CURIEs
    | \b(?-i:[A-Z][A-Z_\d]{1,40}):\d+
    | \b(?:pmid|pmcid|pubmed|isbn|issn|doi|arxiv|iso|rtog|nrg|swog|ecog|gog|calgb|nct|id
        |pp?|pages?|vol|volume|no|nr|number|issue|article|abstract|abstr)\b[\s.:\#-]{0,3}\d[\d.–-]*
    | \b(?:accessed|retrieved|viewed|(?<=\[)cited)\b[^;()\[\]]{0,30}?\b\d{4}\b
    | \b\d{4}\s?(?:c?gy|mg|ml|mu|patients|cases|men|women|subjects|participants|plans)\b
    | \bn\s?=\s?\d+
    | (?<=[\d)]):\s?[a-z]?\d+(?:\s?[-–—]+\s?[a-z]?\d+)?  # the pages after a volume
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ISO_DATE = re.compile(rf"\b{_YEAR}[-/](?:0[1-9]|1[0-2])(?:[-/][0-3]\d)?\b")
_DAY_FIRST = re.compile(rf"\b[0-3]?\d[./][0-3]?\d[./]{_YEAR}\b")
_RANGE = re.compile(r"\b\d+\s?[-–—]+\s?\d+\b")

# From the surest place to the least sure; the first that matches decides.
_BEFORE_VOLUME = re.compile(rf"\b{_YEAR}(?: [A-Z][a-z]{{2}}[a-z]*(?:[ -]\w+)?)?\s?;\s?\d")  # 2007 Jun;69
_IN_BRACKETS = re.compile(rf"[(\[](?:[A-Za-z]+\.? )?{_YEAR}[a-z]?(?:, [A-Za-z]+(?: \d+)?)?[)\]]")
_BEFORE_COMMAS = re.compile(rf"\b{_YEAR}, \d{{1,3}}\b")  # 2007, 69, 1995
_ALONE = re.compile(rf"(?<![\w/#-])(?<!\d\.){_YEAR}[a-z]?(?![\w/]|\.\d)")
_FUSED = re.compile(rf"(?:(?<=[a-z]{{2}})|(?<=\bv\d\.)){_YEAR}\b")  # Smith2007, v2.2019
_PAGE = re.compile(r"\b\d{1,3}(?: ?\(\d+\))?,? ?\b\d{4}\b")  # Only after a year: 57 1995; 30(16), 1995
# A year that is followed by another author's name ends one work of several.
_NEXT_WORK = re.compile(
    r"[;\n]\s*(?=[^\W\d])|(?:(?<=\d{4})|(?<=\d{4}\)))(?:,| and| &) (?=[A-Z][\w-]+(?: et al\.?)?,? \(?\d{4})"
)


@lru_cache(maxsize=1 << 16)
def publication_year(citation: str) -> int | None:
    """The year of a citation: never a page, an identifier or a span of years.

    >>> publication_year("Urology 12.3 (2007): 1995-2003"), publication_year("PMID:20031999")
    (2007, None)
    """
    if not _FOUR_DIGITS.search(citation):  # Mined tables cite millions of identifiers.
        return None
    text = _NOT_YEARS.sub(" ", citation)
    text = _RANGE.sub(" ", _DAY_FIRST.sub(r"\1", _ISO_DATE.sub(r"\1", _FUSED.sub(r" \1", text))))
    return min(filter(None, map(_year_of_work, _NEXT_WORK.split(text))), default=None)


def _year_of_work(text: str) -> int | None:
    for place in (_BEFORE_VOLUME, _IN_BRACKETS, _BEFORE_COMMAS):
        if years := place.findall(text):
            return min(map(int, years))
    if not (first := _ALONE.search(text)):
        return None
    # A year in a title comes before the year of publication.
    return int([first[1], *_ALONE.findall(_PAGE.sub(" ", text[first.end() :]))][-1])


def earliest_year(citations: Iterable[str]) -> int | None:
    return min(filter(None, map(publication_year, citations)), default=None)


@lru_cache(maxsize=1 << 12)
def year_of_date(date: str) -> int | None:
    """The year of a `dcterms:date`, however it is spelt.

    >>> [year_of_date(date) for date in ("2007", "2007-03-01", "01.03.2007", "March 2007", "20070301")]
    [2007, 2007, 2007, 2007, 2007]
    """
    match = re.search(r"(?<!\d)([12]\d{3})(?:[01]\d[0-3]\d)?(?!\d)", date)
    return int(match[1]) if match else None
