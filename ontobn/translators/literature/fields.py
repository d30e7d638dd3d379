"""What the formats share: tagged lines, identifiers, years, references and the signs of a retraction."""

import re
from collections.abc import Collection, Iterable, Sequence

from ontobn.reasoning.references import dois_in
from ontobn.translators.literature.records import MalformedRecord, Record

_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_PMID = re.compile(r"0*([1-9][0-9]{0,8})")
_RETRACTED_TYPES = frozenset({"retracted publication", "retracted article", "retracted", "tombstone"})
_NOTICE_TYPES = frozenset({"retraction of publication", "retraction notice", "retraction"})
# A title such as "Retraction of the eyelid" or "Retracted nipples" is neither.
_RETRACTED_TITLE = re.compile(r"\[?(?:retracted(?: article)?|withdrawn)\s*[:\]]|.*[(\[]retracted article\b")
_NOTICE_TITLE = re.compile(
    r"\[?(?:retraction(?: not(?:ic)?e)?(?: (?:to|for|of))?\s*(?::|\.?$|[\"“'‘])|retraction not(?:ic)?e\b"
    r"|(?:notice|statement) of retraction\b)|.*\(retraction of vol"
)


def tagged_fields(text: str, tag: re.Pattern[str]) -> dict[str, list[str]]:
    """The values under each tag. A line with no tag belongs to the one before."""
    fields: dict[str, list[str]] = {}
    parts = iter(tag.split(f"\n{text}")[1:])
    for name, value in zip(parts, parts, strict=True):
        fields.setdefault(name, []).append(value)
    return fields


def first_of(fields: dict[str, list[str]], *tags: str) -> str:
    for tag in tags:
        for value in fields.get(tag, ()):
            if text := one_line(value):
                return text
    return ""


def one_line(text: str) -> str:
    """With single spaces, and no control characters."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(_CONTROL.sub(" ", text).split())


def year_in(date: str) -> int | None:
    """
    >>> year_in("1998 Dec-1999 Jan"), year_in("Winter 2004"), year_in("in press")
    (1998, 2004, None)
    """
    return int(found[0]) if (found := _YEAR.search(date)) else None


def doi_in(texts: Iterable[str]) -> str:
    return next((doi for text in texts for doi in dois_in(text)), "")


def as_pmid(text: str) -> str:
    """Empty if it is none."""
    return found[1] if (found := _PMID.fullmatch(text.strip())) else ""


def source_of(journal: str, year: int | None, volume: str, issue: str, pages: str) -> str:
    """
    >>> source_of("J Example", 2001, "12", "3", "45-9")
    'J Example. 2001;12(3):45-9'
    """
    place = volume + (f"({issue})" if issue else "") + (f":{pages}" if pages else "")
    date = f"{year or ''};{place}".strip(";").replace(";:", ":")
    return f"{journal.rstrip('.')}. {date}".strip(". ")


def record_of(
    *,
    pmid: str,
    doi: str,
    title: str,
    abstract: str,
    year: int | None,
    authors: Sequence[str],
    source: str,
    types: Collection[str],
    has_retraction: bool = False,
    retracts: Sequence[str] = (),
) -> Record:
    """`types` are the publication types. `has_retraction` says that the record points to its retraction."""
    if not (title or abstract):
        raise MalformedRecord(f"{f'PMID {pmid}' if pmid else 'the record'} has neither title nor abstract")
    names = ", ".join(map(one_line, authors[:3])) + (", et al" if len(authors) > 3 else "")
    parts = [
        part if part.endswith((".", "?", "!")) else f"{part}." for part in (names, title, source) if part
    ]
    if not (pmid or doi or parts):
        raise MalformedRecord("the record has nothing by which to cite it")
    kinds, heading = (
        {one.strip().lower() for one in types},
        title.lower().removeprefix("erratum: "),
    )  # As Embase has it.
    is_suspect = "retract" in heading or "withdrawn" in heading
    is_retracted = has_retraction or not kinds.isdisjoint(_RETRACTED_TYPES)
    is_retracted |= is_suspect and bool(_RETRACTED_TITLE.match(heading))
    is_notice = bool(retracts) or not kinds.isdisjoint(_NOTICE_TYPES)
    is_notice |= is_suspect and bool(_NOTICE_TITLE.match(heading))
    return Record(pmid, doi, title, abstract, year, " ".join(parts), is_retracted, is_notice, tuple(retracts))
