"""What a merge did, as text, as JSON, and as a sheet on which to decide its matches."""

import json
from collections.abc import Iterator, Sequence
from textwrap import indent

from ontobn.ontology.expressions import grouped
from ontobn.ontology.terms import curie
from ontobn.reasoning.merging.joining import Match
from ontobn.reasoning.merging.merge import Account
from ontobn.reasoning.wording import counted, listed

_COLUMNS = ("first_label", "second_label", "why", "accept", "first", "second")


def merge_notes(account: Account) -> Iterator[str]:
    """All but the offers and the conflicts."""
    yield "Merged " + ", ".join(
        f"{name} ({counted(n, 'statement')})" for name, n in account.statements.items()
    )
    decided = sum(one.ground == "decision" for one in account.joins)
    yield (
        f"Joined: {account.same_iri:,} by IRI, {len(account.joins) - decided:,} by identifier, "
        f"{decided:,} by your decision"
    )
    if account.minted:
        yield (
            f"Of those by IRI, {len(account.minted):,} only have the same name, from which a sheet makes an IRI: "
            f"{listed(account.minted, 5)}."
        )
    if account.ambiguous:
        yield f"These join nothing, since several concepts of one hub have them: {listed(account.ambiguous, 5)}."
    if account.counted_once:
        yield (
            f"Not added up: the counts of {counted(account.counted_once, 'statement')} that another hub has too, "
            "with the same count, citations and columns."
        )
    for name in account.rescaled:
        yield f"The levels of {name} were turned round, since there level 1 is the strongest."
    for name, number in account.left_out.items():
        yield f"Left out {counted(number, 'concept')} that {name} imports, and that no statement bears on."


def merge_lines(account: Account, *, most: int) -> Iterator[str]:
    yield from merge_notes(account)
    for title, matches in (
        ("Joined, though no name is the same", account.unlike),
        ("Not joined, but perhaps the same", account.offers),
    ):
        pairs = [
            f"{account.labels[one.first]} = {account.labels[one.second]} ({why(one)})"
            for one in matches[:most]
        ]
        yield from _section(title, pairs, len(matches))
    for kind, messages in grouped((one.kind, one.message) for one in account.conflicts).items():
        yield from _section(f"Conflict: {kind}", messages[:most], len(messages))


def matches_to_review(account: Account) -> list[Match]:
    """Those that most need a look come first."""
    return list(dict.fromkeys((*account.unlike, *account.offers, *account.declined, *account.joins)))


def why(match: Match) -> str:
    return {
        "decision": "decided",
        "identifier": f"both have {curie(match.shared)}",
        "label": "the same label",
        "synonym": f"the synonym '{match.shared}'",
        "spelling": "spelt alike",
    }[match.ground]


def to_merge_json(account: Account) -> str:
    def matches(found: Sequence[Match]) -> list[dict[str, str]]:
        labels = account.labels
        return [
            {**one._asdict(), "first_label": labels[one.first], "second_label": labels[one.second]}
            for one in found
        ]

    document = {"format": "ontobn-merge/1", **vars(account)}
    document |= {name: matches(getattr(account, name)) for name in ("joins", "unlike", "offers", "declined")}
    document["conflicts"] = [one._asdict() for one in account.conflicts]
    del document["labels"]
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def to_review_sheet(account: Account) -> str:
    """Only a person's answers stand under `accept`, so a blank row goes on as it would with no sheet."""
    from ontobn.translators.tables.writing import to_delimited

    joined = set(account.joins)

    def row(one: Match) -> tuple[str, ...]:
        answer = "" if one.ground != "decision" else "yes" if one in joined else "no"
        state = "joined" if one in joined else "not joined"
        return account.labels[one.first], account.labels[one.second], f"{state}: {why(one)}", answer, *one[:2]

    rows = list(map(row, matches_to_review(account)))
    return to_delimited(_COLUMNS, rows)


def _section(title: str, shown: Sequence[str], total: int) -> Iterator[str]:
    if total:
        yield f"{title} ({total:,})"
        yield from (indent(text, "  ") for text in shown)
    if total > len(shown):
        yield f"  and {total - len(shown):,} more; a report lists all"
