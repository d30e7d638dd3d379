"""Giving a statement that cites a bare PMID the paper's year and reference.

The citation stays as it is, and the reference is a column of the statement's own, so a paper still counts once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ontobn.errors import OntobnError
from ontobn.extraction.annotations import role_of
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.editing.authoring import Copies, notes_of
from ontobn.ontology.editing.removal import notes_on
from ontobn.ontology.records import Statement
from ontobn.ontology.syntax.triples import ANNOTATION_PROPERTY, ON_PROPERTY, Pair, node
from ontobn.reasoning.checks.findings import worded
from ontobn.reasoning.editing.edits import Edit, EditedOntology
from ontobn.reasoning.editing.removing import evidence_of, notes_in
from ontobn.reasoning.references import bare_pmids, has_reference, pmids_in, reference_remark


class CitedPaper(NamedTuple):
    year: int | None
    reference: str


def pmids_cited(statements: Iterable[Statement]) -> tuple[set[str], set[str]]:
    """Those that are bare, and all."""
    citations = {citation for one in statements for citation in one.citations}
    bare = {pmid for citation in citations for pmid in bare_pmids(citation)}
    return bare, bare.union(*map(pmids_in, citations))


def pmids_wanted(statements: Iterable[Statement]) -> set[str]:
    """The bare ones whose statement lacks a year, or their reference."""
    wanted = set()
    for one in statements:
        pmids = {pmid for citation in one.citations for pmid in bare_pmids(citation)}
        is_only_source = len(pmids) == len(one.citations) == 1
        for pmid in pmids:
            if not (one.year and has_reference(one.remarks, pmid, "", is_only_source=is_only_source)):
                wanted.add(pmid)
    return wanted


def completed(statement: Statement, papers: Mapping[str, CitedPaper], *, keeps_year: bool) -> Statement:
    """It is dated only if all its PMIDs are known, since a missing paper might be the earliest.

    >>> completed(Statement("a", "b", 1, ("PMID:12",)), {"12": CitedPaper(2001, "Doe J.")}, keeps_year=False)[3:9]
    (('PMID:12',), 2001, 0, 'effect', True, ('reference: Doe J.',))
    """
    pmids = list(dict.fromkeys(pmid for citation in statement.citations for pmid in bare_pmids(citation)))
    is_only_source = len(pmids) == len(statement.citations) == 1
    remarks, year = list(statement.remarks), statement.year
    for pmid in filter(papers.__contains__, pmids):
        reference = papers[pmid].reference
        if reference and not has_reference(remarks, pmid, reference, is_only_source=is_only_source):
            remarks.append(reference_remark(remarks, reference, None if is_only_source else pmid))
    years = [paper.year for pmid in pmids if (paper := papers.get(pmid)) and paper.year]
    if pmids and len(years) == len(pmids) and not (year and keeps_year):
        year = min([*years, year] if year else years)
    return statement._replace(year=year, remarks=tuple(sorted(remarks)))


def completions(hub: DependencyGraph, papers: Mapping[str, CitedPaper]) -> dict[Statement, Statement]:
    """What becomes of each statement that changes, in a hub that has no axioms to tell where a year came from."""
    taken = {one.content for one in hub.statements}
    pairs = ((one, completed(one, papers, keeps_year=True)) for one in hub.statements if one.citations)
    return {old: new for old, new in pairs if _takes_its_place(old, new, taken)}


def cite(ontology: EditedOntology, papers: Mapping[str, Sequence[Any]]) -> Edit:
    """`papers` has the year and the reference of each PMID. The annotations go on the axioms that are there."""
    hub, known = ontology.graph, {pmid: CitedPaper(*one) for pmid, one in papers.items()}
    wanted = [
        one for one in hub.statements if one.citations and completed(one, known, keeps_year=False) != one
    ]
    if not wanted:
        return Edit(hub, hub)
    triples, taken = ontology.triples, {one.content for one in hub.statements}
    now: dict[Statement, Statement] = {}
    for axiom, notes, statements in list(_axioms(ontology, wanted)):
        is_dated = any(role_of(key[1:-1], True) == "date" for key, _ in notes)
        pairs = {one: now.get(one) or completed(one, known, keeps_year=is_dated) for one in statements}
        if all(old in now or _takes_its_place(old, new, taken) for old, new in pairs.items()):
            now |= pairs
            for pair in _further_notes(statements[0], pairs[statements[0]]):
                triples.add(axiom, pair)
                triples.declare(pair[0], ANNOTATION_PROPERTY)
    if not now:
        return Edit(hub, hub)
    after = ontology.outcome()
    _check(hub, after, now)
    return Edit(hub, after, ontology.named(), cited=list(now.items()))


def _takes_its_place(old: Statement, new: Statement, taken: set[tuple[object, ...]]) -> bool:
    """Two statements that became equal would be one, and the count of the other would be lost."""
    if new == old or (new.count and new.content in taken):
        return False
    taken.add(new.content)
    return True


def _axioms(
    ontology: EditedOntology, wanted: Iterable[Statement]
) -> Iterator[tuple[str, list[Pair], list[Statement]]]:
    """The annotated axioms of the hub's own document that give any of these, with their notes and those statements."""
    triples = ontology.triples
    by_ends: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    for one in wanted:
        ends = node(one.cause), node(one.effect)
        by_ends[ends if one.stated_on == "cause" else ends[::-1]].append(one)
    owners = {owner for owner, _ in by_ends}
    for axiom, left, _, right in triples.annotated():
        if left not in owners and right not in owners:
            continue
        links = [
            (property_, term)
            for part in triples.beneath(left, right)
            for property_ in triples.objects(part, ON_PROPERTY)
            for _, term in triples.inside(part)
        ]
        read = notes_in(notes := notes_on(triples, axiom))
        found = [
            one
            for property_, filler in links
            if (meaning := ontology.meanings.get(property_[1:-1]))
            for one in by_ends.get((left if left in owners else right, filler), ())
            if (meaning.stated_on, read.level or meaning.level) == (one.stated_on, one.level)
            and evidence_of(one) == evidence_of(read)
        ]
        if found:
            yield axiom, notes, found


def _further_notes(old: Statement, new: Statement) -> list[Pair]:
    remarks = tuple(one for one in new.remarks if one not in old.remarks)
    further = Statement("", "", year=new.year if new.year != old.year else None, remarks=remarks)
    return notes_of(further, Copies(()))


def _check(hub: DependencyGraph, after: DependencyGraph, now: Mapping[Statement, Statement]) -> None:
    expected = {now.get(one, one).content: one for one in hub.statements}
    found = {one.content: one for one in after.statements}
    if wrong := [(expected | found)[key] for key in expected.keys() ^ found.keys()][:1]:
        raise OntobnError(
            f"Nothing was changed: {worded(hub, wrong[0])} is also stated in an import, or in an axiom that would "
            "not read back as meant. Remove the copy, or give it a year in an ontology editor."
        )
