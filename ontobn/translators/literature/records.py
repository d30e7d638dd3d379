"""A paper, as a bibliographic export describes it, and the account of the records that were read."""

from collections.abc import Iterable
from typing import NamedTuple


class Paper(NamedTuple):
    """`citation` is `PMID:123`, else `doi:...`, else the `reference`, which gives authors, title, journal and year.

    After a PMID, the reference ends with any DOI, by which another export may know the paper.
    A notice of retraction is no evidence either, so it too is `retracted`.
    """

    citation: str
    title: str
    abstract: str = ""
    year: int | None = None
    reference: str = ""
    retracted: bool = False


class Record(NamedTuple):
    """One file's copy of a paper. A notice `retracts` the papers with these PMIDs."""

    pmid: str
    doi: str
    title: str
    abstract: str
    year: int | None
    reference: str
    is_retracted: bool = False
    is_notice: bool = False
    retracts: tuple[str, ...] = ()


class SkippedRecord(NamedTuple):
    """A malformed record, by the line on which it starts."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}"


class RecordCounts(NamedTuple):
    """What became of the `records`: each is counted in just one of the next six fields.

    `other_files` lay in a folder, and are no exports.
    """

    records: int = 0
    with_abstract: int = 0
    without_abstract: int = 0
    retracted: int = 0
    notices: int = 0
    duplicates: int = 0
    skipped: tuple[SkippedRecord, ...] = ()
    other_files: tuple[str, ...] = ()

    def lines(self) -> Iterable[str]:
        """
        >>> print(*RecordCounts(5, with_abstract=3, duplicates=2).lines())
        Read 5 records: 3 with an abstract, 2 repeated.
        """
        kinds = {
            "with an abstract": self.with_abstract,
            "with no abstract": self.without_abstract,
            "retracted": self.retracted,
            "announcing a retraction": self.notices,
            "repeated": self.duplicates,
            "malformed": len(self.skipped),
        }
        parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
        yield f"Read {self.records:,} record{'s' * (self.records != 1)}{': ' if parts else ''}{parts}."
        yield from (f"Skipped {one}" for one in self.skipped)
        yield from (f"Left out {name}, which is no export of papers." for name in self.other_files)


class MalformedRecord(Exception):
    """Its argument says what is wrong. The record is skipped."""
