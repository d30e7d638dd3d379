"""A paper, as a bibliographic export describes it."""

from typing import NamedTuple


class Paper(NamedTuple):
    """`citation` is `PMID:123`, else `doi:...`, else the `reference`, which gives authors, title, journal and year."""

    citation: str
    title: str
    abstract: str = ""
    year: int | None = None
    reference: str = ""
    retracted: bool = False
