"""A statement's own column `reference`, which describes a paper that it cites.

One with several sources has `reference 2` and so on, as in a sheet, and each then ends with its PMID.
"""

import re
from collections.abc import Collection, Iterable
from itertools import count

_REFERENCE = re.compile(r"(reference(?: \d+)?): (.*?)(?: \[PMID:(\d+)\])?", re.DOTALL)


def reference_remark(remarks: Iterable[str], reference: str, pmid: str | None) -> str:
    """
    >>> reference_remark(["reference: Doe J. [PMID:12]"], "Roe K.", "13")
    'reference 2: Roe K. [PMID:13]'
    """
    taken = {found[1] for found in map(_REFERENCE.fullmatch, remarks) if found}
    headings = (f"reference {number}" if number > 1 else "reference" for number in count(1))
    heading = next(one for one in headings if one not in taken)
    return f"{heading}: {reference} [PMID:{pmid}]" if pmid else f"{heading}: {reference}"


def has_reference(remarks: Iterable[str], pmid: str, reference: str, *, is_only_source: bool) -> bool:
    """The reference of a statement's only source may be in any words."""
    return any(
        found[3] == pmid or found[2] == reference or (is_only_source and not found[3])
        for found in map(_REFERENCE.fullmatch, remarks)
        if found
    )


def is_reference_of(remark: str, citations: Collection[str]) -> bool:
    """Whether it names the PMID of one of these."""
    found = _REFERENCE.fullmatch(remark)
    return bool(found and found[3] and any(found[3] in re.findall(r"\d+", one) for one in citations))
