"""Which records are copies of one paper."""

from collections.abc import Sequence
from typing import NamedTuple

from ontobn.translators.literature.records import Record


class Identity(NamedTuple):
    """What is kept in memory of a record. Only one with no identifier has its `reference`."""

    pmid: str
    doi: str
    reference: str
    has_abstract: bool
    is_retracted: bool
    is_notice: bool


def identity_of(record: Record) -> Identity:
    reference = "" if record.pmid or record.doi else record.reference.casefold()
    return Identity(
        record.pmid, record.doi, reference, bool(record.abstract), record.is_retracted, record.is_notice
    )


def copies_among(records: Sequence[Identity]) -> list[list[int]]:
    """The numbers of each paper's records. Two PMIDs are two papers even if they share a DOI, as letters often do."""
    pmid_of = {one.doi: one.pmid for one in reversed(records) if one.doi and one.pmid}
    papers: dict[str, list[int]] = {}
    for number, one in enumerate(records):
        papers.setdefault(one.pmid or pmid_of.get(one.doi) or one.doi or one.reference, []).append(number)
    return list(papers.values())
