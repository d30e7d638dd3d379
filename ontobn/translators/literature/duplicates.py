"""Which records are copies of one paper."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontobn.ontology.expressions import grouped
from ontobn.translators.literature.records import Record


class Identity(NamedTuple):
    """What is kept in memory of a record. One with no PMID has its `title`, and with no DOI its `reference`."""

    pmid: str
    doi: str
    title: str
    reference: str
    has_abstract: bool
    is_retracted: bool
    is_notice: bool


def identity_of(record: Record) -> Identity:
    reference = "" if record.pmid or record.doi else record.reference.casefold()
    title = "" if record.pmid else "".join(filter(str.isalnum, record.title.casefold()))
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
    pmid_of = {one.doi: one.pmid for one in reversed(records) if one.doi and one.pmid}
    papers: dict[str, list[int]] = {}
    for number, one in enumerate(records):
        papers.setdefault(one.pmid or pmid_of.get(one.doi) or one.doi or one.reference, []).append(number)
    return [copies for numbers in papers.values() for copies in _by_title(numbers, records)]


def _by_title(numbers: list[int], records: Sequence[Identity]) -> Iterable[list[int]]:
    """All abstracts of a conference may have the DOI of its supplement. A retraction changes a title, too."""
    copies = [records[number] for number in numbers]
    if any(one.pmid or not one.title or one.is_retracted or one.is_notice for one in copies):
        return [numbers]
    return grouped((records[number].title, number) for number in numbers).values()
