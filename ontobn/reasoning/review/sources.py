"""When two citations name one paper: by the PMID if both have one, else by the DOI, else by their words.

Two PMIDs are two papers even if they share a DOI. A paper that is cited by its PMID has its DOI in its reference.
"""

from collections.abc import Iterator
from functools import lru_cache

from ontobn.ontology.records import Statement
from ontobn.reasoning.references import bare_pmids, dois_in, pmids_in, references_in

_BESIDE_PMID = "with a PMID: "


def with_doi(citation: str, reference: str) -> str:
    """All that identifies a source, in one text.

    >>> with_doi("PMID:12", "Doe J. 2001. doi:10.1000/X"), with_doi("Doe 2001", "")
    ('PMID:12 doi:10.1000/x', 'Doe 2001')
    """
    dois = dois_in(reference) if "10." in reference and len(bare_pmids(citation)) == 1 else ()
    return f"{citation} doi:{dois[0]}" if len(dois) == 1 else citation


def citation_and_reference(source: str) -> tuple[str, str]:
    """The reverse of `with_doi`."""
    citation, label, doi = source.partition(" doi:")
    return (citation, f"doi:{doi}") if label and bare_pmids(citation) else (source, "")


def sources_of(statement: Statement) -> Iterator[str]:
    yield from statement.citations or [""]
    for pmid, reference in references_in(statement.remarks):
        if pmid or len(statement.citations) == 1:
            yield with_doi(f"PMID:{pmid}" if pmid else statement.citations[0], reference)


@lru_cache(maxsize=1 << 16)
def stored_keys(source: str) -> frozenset[str]:
    """Those under which to file a source."""
    pmids, dois = _identifiers(source)
    return frozenset([*pmids, *(_BESIDE_PMID + doi for doi in dois)] if pmids else dois or [_folded(source)])


@lru_cache(maxsize=1 << 16)
def sought_keys(source: str) -> frozenset[str]:
    """Those under which the same paper may be filed."""
    pmids, dois = _identifiers(source)
    return frozenset([*(pmids or (_BESIDE_PMID + doi for doi in dois)), *dois] or [_folded(source)])


def is_same_source(first: str, second: str) -> bool:
    """
    >>> [is_same_source("PMID:1 doi:10.1000/x", other) for other in ("pmid 1", "10.1000/X", "PMID:2 doi:10.1000/x")]
    [True, True, False]
    """
    return not sought_keys(first).isdisjoint(stored_keys(second))


def _identifiers(source: str) -> tuple[list[str], list[str]]:
    citation = citation_and_reference(source)[0]
    return [f"pmid:{number}" for number in pmids_in(_folded(citation))], dois_in(source)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
