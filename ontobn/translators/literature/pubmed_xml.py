"""PubMed's XML.

Each article is parsed by itself, so a fault in one spoils no other. The DOCTYPE is thus never read: nothing is fetched,
and no entity that it declares is expanded.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from ontobn.translators.literature.fields import as_pmid, doi_in, one_line, record_of, source_of, year_in
from ontobn.translators.literature.records import MalformedRecord, Record

SIGN = re.compile(r"<Pubmed(?:Book)?Article(?:Set)?[\s>/]")
BOUNDARY = re.compile(r"<Pubmed(?:Book)?Article[\s>]")
_END = re.compile(r"</Pubmed(?:Book)?Article\s*>")
_PMID = re.compile(r"<PMID[^>]*>\s*(\d+)")
_WRAPPER = (
    '<x xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">{}</x>'
)
# These are most of a record, and nothing in them is needed.
_UNUSED = ("ReferenceList", "MeshHeadingList", "ChemicalList", "GrantList", "History")


def records_in(text: str) -> Iterator[str]:
    """The text from one start tag to the next holds a further record if that has lost its own."""
    start = 0
    for end in _END.finditer(text):
        yield text[start : end.end()]
        start = end.end()
    if not start and BOUNDARY.match(text):
        yield text


def is_cut_short(last: str, _previous: str) -> bool:
    return not _END.search(last)


def read_record(text: str) -> Record:
    record = _parsed(text)
    citation = _child(record, "MedlineCitation", "BookDocument")
    if not (pmid := as_pmid(citation.findtext("PMID", ""))):
        raise MalformedRecord("the record has no PMID")
    is_book = citation.tag == "BookDocument"
    article = citation if is_book else _child(citation, "Article")
    journal, book = _child(article, "Journal"), _child(article, "Book")
    issue = _child(journal, "JournalIssue")
    date = _child(book if is_book else issue, "PubDate")
    year = year_in(_text(date, "Year", "MedlineDate") or _text(_child(article, "ArticleDate"), "Year"))
    title, whole = _text(article, "ArticleTitle", "VernacularTitle"), _text(book, "BookTitle")
    name = _text(journal, "ISOAbbreviation", "Title") or (whole if title else "")
    pages = _text(_child(article, "Pagination"), "MedlinePgn", "StartPage")
    links = _child(citation, "CommentsCorrectionsList")
    identifiers = [*_child(_child(record, "PubmedData", "PubmedBookData"), "ArticleIdList"), *article]
    authors = article.find("AuthorList") if not is_book else article.find("AuthorList[@Type='authors']")
    return record_of(
        pmid=pmid,
        doi=doi_in(one.text or "" for one in identifiers if one.get("IdType", one.get("EIdType")) == "doi"),
        title=title or whole,
        abstract=_abstract(_child(article, "Abstract")) or _abstract(_child(citation, "OtherAbstract")),
        year=year,
        authors=[_author(one) for one in (_child(book, "AuthorList") if authors is None else authors)[:4]],
        source=source_of(name, year, _text(issue, "Volume"), _text(issue, "Issue"), pages),
        types=[one.text or "" for one in article.iter("PublicationType")],
        has_retraction=any(one.get("RefType") == "RetractionIn" for one in links),
        retracts=[
            other for one in links if one.get("RefType") == "RetractionOf" and (other := _text(one, "PMID"))
        ],
    )


def _parsed(text: str) -> Element:
    for tag in _UNUSED:
        if 0 <= (start := text.find(f"<{tag}>")) < (end := text.rfind(f"</{tag}>")):
            text = text[:start] + text[end + len(tag) + 3 :]
    try:
        return fromstring(_WRAPPER.format(text))[0]
    except ParseError as error:
        subject = f"PMID {pmid[1]}" if (pmid := _PMID.search(text)) else "the record"
        raise MalformedRecord(f"{subject} has bad XML ({ErrorString(error.code)})") from error


def _child(parent: Element, *tags: str) -> Element:
    """The first of these that is there, or else an empty element."""
    for tag in tags:
        if (child := parent.find(tag)) is not None:
            return child
    return Element("")


def _text(parent: Element, *tags: str) -> str:
    """Of the first of these that has any, without its inline markup."""
    for tag in tags:
        if (child := parent.find(tag)) is not None and (text := one_line("".join(child.itertext()))):
            return text
    return ""


def _abstract(abstract: Element) -> str:
    """Each section follows its heading, as in PubMed's text format."""
    sections = []
    for section in abstract.findall("AbstractText"):
        if text := one_line("".join(section.itertext())):
            label = section.get("Label", "UNLABELLED")
            sections.append(text if label in ("", "UNLABELLED") else f"{label}: {text}")
    return " ".join(sections)


def _author(author: Element) -> str:
    return _text(author, "CollectiveName") or f"{_text(author, 'LastName')} {_text(author, 'Initials')}"
