"""What `cite` left for the curator to look at, in words."""

from collections.abc import Iterator, Mapping, Sequence

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.records import Statement
from ontobn.reasoning.checks.findings import worded
from ontobn.reasoning.editing.citing import CitedPaper, completed, pmids_cited
from ontobn.reasoning.wording import counted, listed

_MOST_PMIDS, _MOST_STATEMENTS = 200, 5


def citation_lines(
    hub: DependencyGraph,
    changed: Sequence[Statement],
    unchanged: Sequence[Statement],
    papers: Mapping[str, CitedPaper],
    *,
    not_found: Sequence[str],
    retracted: Sequence[str],
) -> Iterator[str]:
    """The `changed` statements are given as they are now."""

    def named(statements: Sequence[Statement]) -> str:
        more = len(statements) - _MOST_STATEMENTS
        lines = [worded(hub, one) for one in statements[:_MOST_STATEMENTS]]
        return "".join(f"\n  {line}" for line in ([*lines, f"and {more:,} more"] if more > 0 else lines))

    citing = [(one, *pmids_cited([one])) for one in (*changed, *unchanged) if one.citations]
    if not any(bare for _, bare, _ in citing):
        yield "No statement cites a bare PMID, such as PMID:123."
    if not_found:
        yield f"{counted(len(not_found), 'PMID')} not found in these files: {listed(not_found, _MOST_PMIDS)}."
    if undated := [one for one, bare, _ in citing if not one.year and not bare.isdisjoint(papers)]:
        yield f"Left undated, since the year of one of its papers is not known:{named(undated)}"
    if late := [
        one for one, _, _ in citing if one.year and completed(one, papers, keeps_year=False).year != one.year
    ]:
        yield f"Kept its year, though a paper that it cites is older:{named(late)}"
    if left := [one for one in unchanged if one.citations and completed(one, papers, keeps_year=True) != one]:
        yield f"Left as it is, since it is in an import or would become the copy of another:{named(left)}"
    resting: dict[str, list[Statement]] = {pmid: [] for pmid in retracted}
    for one, _, every in citing:
        for pmid in every & resting.keys():
            resting[pmid].append(one)
    for pmid, statements in resting.items():
        yield f"Retracted: PMID:{pmid}, which is cited by:{named(statements)}"
