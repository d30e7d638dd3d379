"""A statement that a program proposes."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ontobn.ontology.records import End, Sign
from ontobn.reasoning.review.sources import with_doi
from ontobn.reasoning.structure import Support, Term

Standing = Literal["new", "supports", "contradicts"]
Outcome = Literal[
    "added",
    "already there",
    "differs",
    "rejected",
    "rejected before",
    "still stated",
    "repeated",
    "undecided",
]
"""Of a reviewed row. If the hub has its link from its source, a no is `still stated`, and a yes perhaps `differs`."""


class Suggestion(NamedTuple):
    """What one source says of one link. It enters a hub only when a person accepts it.

    `citation` names the source, as `PMID:123`, and `reference` describes it. `sentence` is the evidence, in which
    `cause_words` and `effect_words` name the two concepts. `standing` tells how it stands to the hub's statements.
    `accept` is None until someone has decided, and a `level` of None is the hub's weakest.

    `hub_statement` is the one that it supports or contradicts. `first_link` has the IRIs of the cause and the effect
    as they were suggested, if a curator has since changed them. `row` is its line, if it was read from a sheet.
    The other fields are as in a `Statement`.
    """

    cause: Term
    effect: Term
    citation: str
    score: float | None
    sentence: str
    sign: Sign | None = None
    year: int | None = None
    level: int | None = None
    reference: str = ""
    cause_words: str = ""
    effect_words: str = ""
    standing: Standing = "new"
    accept: bool | None = None
    hub_statement: Support | None = None
    first_link: tuple[str, str] | None = None
    row: int | None = None
    lag: int = 0
    stated_on: End = "effect"
    probability: float | None = None
    count: int | None = None  # type: ignore[assignment]  # It hides the method of a tuple.
    remarks: tuple[str, ...] = ()

    @property
    def link(self) -> tuple[str, str]:
        return self.cause.iri, self.effect.iri

    @property
    def source(self) -> str:
        """The citation, and after a PMID the DOI that the reference gives."""
        return with_doi(self.citation, self.reference)

    def reversed(self) -> "Suggestion":
        """The same claim, from the effect to the cause."""
        first_link = self.first_link or self.link
        return self._replace(
            cause=self.effect,
            effect=self.cause,
            cause_words=self.effect_words,
            effect_words=self.cause_words,
            first_link=None if first_link == self.link[::-1] else first_link,
        )


def in_review_order(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """All that is said of two concepts comes together, and the pair with the best score first.

    So a curator thinks about each pair once, and can stop anywhere. Rows of a sheet keep their order.
    """
    found = sorted(suggestions, key=lambda one: (one.row or 0, -(one.score or 0), *one[:3]))
    pairs: dict[frozenset[Term], int] = {}
    return sorted(found, key=lambda one: one.row or pairs.setdefault(frozenset(one[:2]), len(pairs)))
