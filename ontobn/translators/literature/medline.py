"""PubMed's own text format, which it saves as .nbib or .txt, and which is also called MEDLINE."""

import re
from collections.abc import Iterator

from ontobn.translators.literature.fields import (
    as_pmid,
    doi_in,
    first_of,
    record_of,
    source_of,
    tagged_fields,
    year_in,
)
from ontobn.translators.literature.records import MalformedRecord, Record

SIGN = re.compile(r"^PMID ?-", re.MULTILINE)
BOUNDARY = re.compile(r"\n(?=PMID ?-)")
_TAG = re.compile(r"\n([A-Z]{2,4})(?: {1,2}-|(?<=[A-Z]{4})-)")
_TITLE = "\nTI  -"
_RETRACTED_PMID = re.compile(r"PMID:\s*(\d+)")


def records_in(text: str) -> Iterator[str]:
    """The text from one PMID to the next holds a further record if that has lost its PMID."""
    second = text.find(_TITLE, text.find(_TITLE) + 1)
    while second > 0:
        gap = text.rfind("\n\n", text.find(_TITLE), second)
        yield text[: (cut := gap if gap > 0 else second)]
        text = text[cut:]
        second = text.find(_TITLE, text.find(_TITLE) + 1)
    if _TITLE in text or SIGN.search(text):
        yield text


def is_cut_short(last: str, previous: str) -> bool:
    """PubMed ends each article's record with its source. That of a book has none."""
    return "\nSO  -" in previous and "\nSO  -" not in last and "\nBTI -" not in last


def read_record(text: str) -> Record:
    fields = tagged_fields(text.replace(" \n      ", " ").replace("\n      ", " "), _TAG)
    written = first_of(fields, "PMID")
    if not (pmid := as_pmid(written)):
        raise MalformedRecord(f"'{written[:40]}' is no PMID" if written else "the record has no PMID")
    year = year_in(first_of(fields, "DP", "DEP"))
    journal = first_of(fields, "TA", "JT", "BTI" if "TI" in fields else "PB")
    identifiers = (*fields.get("LID", ()), *fields.get("AID", ()))
    return record_of(
        pmid=pmid,
        doi=doi_in(one for one in identifiers if "[doi]" in one),
        title=first_of(fields, "TI", "BTI", "TT"),
        abstract=first_of(fields, "AB", "OAB"),
        year=year,
        authors=fields.get("AU") or fields.get("FAU") or fields.get("CN", ()),
        source=source_of(
            journal, year, first_of(fields, "VI"), first_of(fields, "IP"), first_of(fields, "PG")
        ),
        types=fields.get("PT", ()),
        has_retraction="RIN" in fields,
        retracts=[one for value in fields.get("ROF", ()) for one in _RETRACTED_PMID.findall(value)],
    )
