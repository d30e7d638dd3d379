"""What a curator has turned down. A hub keeps each as a text annotation of the effect, so it is no axiom of logic."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ontobn.ontology.records import Concept
from ontobn.ontology.terms import ONTOBN

REJECTED_CAUSE = f"{ONTOBN}rejectedCause"
ACCORDING_TO = " according to "
FROM_DATA = "Data: "
"""How the citation of a data set begins."""


class Rejection(NamedTuple):
    """One source's claim of a link between two IRIs, with whatever sign.

    >>> Rejection("x:rain", "x:flu", "PMID:1").text
    'x:rain according to PMID:1'
    """

    cause: str
    effect: str
    citation: str = ""

    @property
    def text(self) -> str:
        """As its effect has it."""
        return f"{self.cause}{ACCORDING_TO}{self.citation}" if self.citation else self.cause


def rejections_in(texts: Iterable[str], effect: str) -> list[Rejection]:
    parts = (text.partition(ACCORDING_TO) for text in texts)
    return [Rejection(cause, effect, citation) for cause, _, citation in parts]


def rejections_of(effect: Concept) -> list[Rejection]:
    return rejections_in(effect.rejected, effect.iri)


def with_causes_renamed(texts: Iterable[str], renamed: Callable[[str], str]) -> tuple[str, ...]:
    """A concept's `rejected`, for a hub whose concepts go by other names."""
    return tuple(sorted({one._replace(cause=renamed(one.cause)).text for one in rejections_in(texts, "")}))
