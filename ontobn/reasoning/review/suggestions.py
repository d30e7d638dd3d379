"""A statement that a program proposes."""

from typing import Literal, NamedTuple

from ontobn.ontology.records import Sign
from ontobn.reasoning.structure import Term

Standing = Literal["new", "supports", "contradicts"]


class Suggestion(NamedTuple):
    """What one source says of one link. It enters a hub only when a person accepts it.

    `citation` names the source, as `PMID:123`, and `reference` describes it. `sentence` is the evidence, in which
    `cause_words` and `effect_words` name the two concepts. `standing` tells how it stands to the hub's statements.
    `accept` is None until someone has decided, and a `level` of None is the hub's weakest.
    """

    cause: Term
    effect: Term
    citation: str
    score: float
    sentence: str
    sign: Sign | None = None
    year: int | None = None
    level: int | None = None
    reference: str = ""
    cause_words: str = ""
    effect_words: str = ""
    standing: Standing = "new"
    accept: bool | None = None
