"""Which records are copies of one paper."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ontobn.ontology.expressions import grouped
from ontobn.translators.literature.records import Record

_ALIKE = 0.9
"""Databases spell out Greek letters, or leave them out, so the titles of one paper need only be this alike."""


class Identity(NamedTuple):
    """What memory holds of a record. One with a DOI has its `title`, and one with no identifier its `reference`."""

    pmid: str
    doi: str
    title: str
    reference: str
    has_abstract: bool
    is_retracted: bool
    is_notice: bool


def identity_of(record: Record) -> Identity:
    reference = "" if record.pmid or record.doi else record.reference.casefold()
    title = "".join(filter(str.isalnum, record.title.casefold())) if record.doi else ""
    return Identity(
        record.pmid,
        record.doi,
        title,
        reference,
        bool(record.abstract),
        record.is_retracted,
        record.is_notice,
    )


def copies_among(records: Sequence[Identity]) -> list[list[int]]:
    """The numbers of each paper's records. Two PMIDs are two papers even if they share a DOI, as letters often do."""
    with_pmid = grouped((one.doi, one) for one in records if one.doi and one.pmid)
    papers = grouped(
        (one.pmid or _pmid_among(with_pmid.get(one.doi, ()), one) or one.doi or one.reference, number)
        for number, one in enumerate(records)
    )
    return [copies for numbers in papers.values() for copies in _by_title(numbers, records)]


def _pmid_among(others: Sequence[Identity], record: Identity) -> str:
    """That of the record with its DOI and its title. One of the two may lack the subtitle."""
    if not others:
        return ""
    pmids = {one.title: one.pmid for one in reversed(others)}
    titles = get_close_matches(record.title, pmids, 1, _ALIKE) or [
        one.title
        for one in others
        if one.title.startswith(record.title)
        or record.title.startswith(one.title)
        or _is_retitled(one)
        or _is_retitled(record)
    ]
    return pmids[titles[0]] if titles else ""


def _by_title(numbers: list[int], records: Sequence[Identity]) -> list[list[int]]:
    """All abstracts of a conference may have the DOI of its supplement."""
    copies = [records[number] for number in numbers]
    if any(one.pmid or not one.title or _is_retitled(one) for one in copies):
        return [numbers]
    return list(grouped((records[number].title, number) for number in numbers).values())


def _is_retitled(record: Identity) -> bool:
    """A retraction changes a title."""
    return record.is_retracted or record.is_notice
