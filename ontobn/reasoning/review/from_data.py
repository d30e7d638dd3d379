"""An arc that data show, as a suggestion for a hub."""

from collections.abc import Sequence
from math import sqrt
from pathlib import PurePath

from ontobn.ontology.rejections import FROM_DATA
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.reasoning.wording import counted, listed


def data_suggestion(
    cause: Term,
    effect: Term,
    source: str,
    *,
    rows: int,
    bits: float,
    p: float,
    given: Sequence[str],
    note: str = "",
) -> Suggestion:
    """`source` names the data set, and `given` has the labels of what the test held fixed.

    The score is Linfoot's: the correlation that two normal variables would need to share so many bits.

    >>> one = data_suggestion(Term("", "Dose"), Term("", "Pain"), "a.csv", rows=90, bits=0.5, p=1e-9, given=["Age"])
    >>> one.citation, one.score, one.sentence[:67]
    ('Data: a.csv', 0.707, 'In 90 cases, Dose and Pain share 0.5 bits, given Age (p = 1e-09). D')
    """
    fixed = f", given {listed(given, 10)}" if given else ""
    chance = f"p = {p:.2g}" if p > 1e-99 else "p < 1e-99"
    sentence = (
        f"In {counted(rows, 'case')}, {cause.label} and {effect.label} share {bits:.2g} bits{fixed} ({chance}). "
        "Data seldom tell the direction, and a common cause would show the same."
    )
    return Suggestion(
        cause,
        effect,
        FROM_DATA + PurePath(source).name,  # It is the same data in any folder.
        round(sqrt(1 - 4**-bits), 3),
        f"{sentence} This arc: {note}." if note else sentence,
        cause_words=cause.label,
        effect_words=effect.label,
    )
