"""RIS, which has no tag for the PMID, so that each program puts it in another place."""

import html
import re
from collections.abc import Iterator

from ontobn.translators.literature.fields import (
    as_pmid,
    doi_in,
    first_of,
    one_line,
    record_of,
    source_of,
    tagged_fields,
    year_in,
)
from ontobn.translators.literature.records import MalformedRecord, Record

SIGN = re.compile(r"^TY {1,2}-", re.MULTILINE)
BOUNDARY = re.compile(r"\n(?=TY {1,2}-)")
_TAG = re.compile(r"\n([A-Z][A-Z0-9]) {1,2}-(?!\S)")
_CONTENT = re.compile(r"\n(?:TY|TI|T1|CT|BT|AB|N2|AU|A1) {1,2}-(?!\S)")
_END = re.compile(r"\nER {1,2}-")
# Only at the start of a line or note: "Comment in: ... PMID: 123" is about another paper.
_LABELLED_PMID = re.compile(
    r"^\s*(?:<p>)?(?:PMID|PubMed(?: ID)?|MEDLINE)\s*:\s*(\d+)", re.MULTILINE | re.IGNORECASE
)
_LINKED_PMID = re.compile(
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/(?:\?term=)?|europepmc\.org/a\w+/MED/|id=pmid:)(\d+)"
)
_PUBMED = re.compile(r"medline|pubmed(?! central)|^nlm$")
_MARKUP = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|inf|(p|br|h4))\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_COPYRIGHT = re.compile(r"(?:Copyright )?©.{0,250}$")


def records_in(text: str) -> Iterator[str]:
    """The text from one TY to the next holds a further record if that has lost its own.

    Ovid writes a line or two after the end of a record, which are none.
    """
    return (part for part in _with_ends(text) if _CONTENT.search(f"\n{part}"))


def is_cut_short(last: str, _previous: str) -> bool:
    return not _END.search(last)


def read_record(text: str) -> Record:
    fields = tagged_fields(text, _TAG)
    title = _plain(first_of(fields, "TI", "T1", "CT", "BT"))
    if "TY" not in fields or "ER" not in fields:
        subject = f"'{title[:60]}'" if title else "the record"
        raise MalformedRecord(f"{subject} has no {'ER' if 'TY' in fields else 'TY'} line")
    year = year_in(first_of(fields, "PY", "Y1")) or year_in(first_of(fields, "DA"))
    journal = first_of(fields, "J2", "JA", "JO", "T2", "JF", "PB")
    pages = "-".join(filter(None, [first_of(fields, "SP"), first_of(fields, "EP")]))
    notes = [line.strip() for note in fields.get("N1", ()) for line in note.split("\n")]
    types = [
        one for tag in ("M3", "PT") for value in fields.get(tag, ()) for one in re.split("[;,\n]", value)
    ]
    links = [one for one in fields.get("UR", ()) if "doi.org/" in one]
    abstract = _plain(one_line(" ".join(fields.get("AB", ()))) or first_of(fields, "N2"))
    return record_of(
        pmid=_pmid(fields),
        doi=doi_in([*fields.get("DO", ()), *fields.get("DI", ()), *fields.get("M3", ()), *links]),
        title=title,
        abstract=_COPYRIGHT.sub("", abstract).rstrip() if "©" in abstract else abstract,
        year=year,
        authors=[_author(one) for one in (fields.get("AU") or fields.get("A1", []))[:4] if one.strip()],
        source=source_of(journal, year, first_of(fields, "VL"), first_of(fields, "IS"), pages),
        types=[*types, *notes],
        has_retraction=any(note.lower().startswith("retraction in") for note in notes),
    )


def _with_ends(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        yield text[start : end.end()]
        start = end.end()
    yield text[start:]


def _pmid(fields: dict[str, list[str]]) -> str:
    """A bare number is one only where the record's database is known to put it. Embase's own look just the same."""
    database = " ".join(fields.get("DB", ())).strip().lower()
    places = ["PM"]
    if (
        "embase" in database
        or "embase.com" in " ".join(fields.get("UR", ()))
        or first_of(fields, "U2")[:1] == "L"
    ):
        places += ["C5"]
    elif "scopus" in database:
        places += ["C2"]
    elif _PUBMED.search(database or first_of(fields, "DP").lower()):
        places += ["AN", "ID"] if "ovid" in database else ["AN"]
    for tag in places:
        if pmid := as_pmid(first_of(fields, tag).partition(" ")[0]):
            return pmid
    for pattern, tags in (
        (_LABELLED_PMID, ("AN", "N1", "M1", "M2", "U1", "U2")),
        (_LINKED_PMID, ("UR", "L2", "LK")),
    ):
        for tag in tags:
            if found := pattern.search("\n".join(fields.get(tag, ()))):
                return as_pmid(found[1])
    return ""


def _plain(text: str) -> str:
    """Publishers' markup is often left in."""
    if "<" in text:
        text = one_line(_MARKUP.sub(lambda tag: " " if tag[1] else "", text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _author(name: str) -> str:
    """
    >>> _author("Doe, Jane A."), _author("Doe, JA"), _author("Doe J.A."), _author("Trial Group")
    ('Doe JA', 'Doe JA', 'Doe JA', 'Trial Group')
    """
    family, _, given = name.partition(",")
    initials = "".join(
        word if word.isupper() and len(word) < 4 else word[0] for word in re.findall(r"\w+", given)
    )
    return f"{family.strip().replace('.', '')} {initials}".strip()
