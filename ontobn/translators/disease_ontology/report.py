"""The account of a conversion: every token, and where prose and axioms disagree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ontobn.reasoning.wording import counted, listed
from ontobn.translators.tables.writing import to_delimited

Source = Literal["text", "axiom", "both"]
Status = Literal["grounded", "minted", "not understood", "curated"]
_OUTCOMES: tuple[Status, ...] = ("grounded", "minted", "not understood")
_DISAGREEMENTS_SHOWN = 10


class ReportRow(NamedTuple):
    """One thing that a definition or an axiom says. Diseases and terms are CURIEs.

    `token` counts the definition's relation tokens from 1. A row has none if it comes from an axiom alone, or from
    prose after a `cue` such as "characterized by". The `qualifier` has the words that the term leaves out.
    `parents` has the labels of what a minted term lies beneath.
    """

    disease: str
    relation: str
    phrase: str
    term: str
    source: Source
    status: Status
    token: int | None
    disease_label: str
    term_label: str
    note: str = ""
    level: int | None = None
    qualifier: str = ""
    cue: str = ""
    parents: str = ""


class Disagreement(NamedTuple):
    """What only the prose, or only the axioms, say of a relation that both speak of."""

    disease: str
    label: str
    relation: str
    only_in_prose: tuple[str, ...]
    only_in_axioms: tuple[str, ...]


def to_report_csv(rows: Iterable[ReportRow]) -> str:
    return to_delimited(ReportRow._fields, rows)


def token_statuses(rows: Iterable[ReportRow]) -> Counter[Status]:
    """Each token once, by the best that became of its phrases."""
    statuses = defaultdict(list)
    for row in rows:
        if row.token:
            statuses[row.disease, row.token].append(row.status)
    return Counter(min(each, key=_OUTCOMES.index) for each in statuses.values())


def disagreements(rows: Iterable[ReportRow]) -> list[Disagreement]:
    """Those with the most differences first. Curators often leave a relation out whole, which is none."""
    sides: dict[tuple[str, str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        if row.term:
            sides[row.disease, row.disease_label, row.relation][row.source].add(row.term_label)
    found = [
        Disagreement(*key, tuple(sorted(terms["text"])), tuple(sorted(terms["axiom"])))
        for key, terms in sides.items()
        if sum(bool(terms[source]) for source in ("text", "axiom", "both")) > 1
    ]
    return sorted(found, key=lambda one: (-len(one.only_in_prose) - len(one.only_in_axioms), one))


def _outcomes(statuses: Counter[Status]) -> str:
    return ", ".join(f"{statuses[status]:,} {status}" for status in _OUTCOMES)


def summary_lines(rows: Sequence[ReportRow]) -> Iterator[str]:
    tokens = token_statuses(rows)
    diseases = counted(len({row.disease for row in rows if row.token}), "definition")
    yield f"{counted(tokens.total(), 'relation token')} in {diseases}: {_outcomes(tokens)}"
    if cued := [row for row in rows if row.cue]:
        statuses = Counter(row.status for row in cued)
        diseases = counted(len({row.disease for row in cued}), "definition")
        yield (f"{counted(len(cued), 'phrase')} with no token in {diseases}: {_outcomes(statuses)}")
    links = Counter(
        (relation, source)
        for _, relation, _, source in {(r.disease, r.relation, r.term, r.source) for r in rows if r.term}
    )
    yield f"  {'':<24}{'prose only':>12}{'both':>8}{'axiom only':>12}"
    for relation in sorted({relation for relation, _ in links}):
        counts = [links[relation, source] for source in ("text", "both", "axiom")]
        yield f"  {relation:<24}{counts[0]:>12,}{counts[1]:>8,}{counts[2]:>12,}"
    if differing := disagreements(rows):
        yield f"Prose and axioms disagree in {counted(len(differing), 'place')}, most of all here:"
    for one in differing[:_DISAGREEMENTS_SHOWN]:
        yield f"  {one.label} ({one.disease}) {one.relation}"
        for side, labels in (("prose", one.only_in_prose), ("axioms", one.only_in_axioms)):
            if labels:
                yield f"      only in {side}: {listed(labels, 6)}"
