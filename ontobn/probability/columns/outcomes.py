"""What the values of one column become."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ontobn.cells.numbers import number_text
from ontobn.cells.values import tidy
from ontobn.probability.data.cells import Values
from ontobn.probability.data.encoding import Doubt, Encoding
from ontobn.probability.inference.codes import BLANK
from ontobn.probability.inference.contraction import Array

MOST_VALUES = 200
"""Of each outcome, so many are listed."""

_DOUBTS = {
    Doubt.BETWEEN_BINS: "between two bins",
    Doubt.UNKNOWN_UNIT: "its unit may be another",
    Doubt.OUTSIDE: "outside the range",
    Doubt.FAR_OUTSIDE: "far outside the range",
    Doubt.SEVERAL_BINS: "in no single bin",
    Doubt.UNREADABLE: "unreadable as a number",
}


class Outcome(StrEnum):
    UNKNOWN = "unknown"
    NEW_STATE = "new state"
    STATE = "state"
    BIN = "bin"
    MISSING = "missing"


class ValueMatch(NamedTuple):
    """A value as it is `written` in so many `rows`. If it could be made a state, `as_state` is its name.

    A number that is written in another unit is also given `converted`.
    """

    written: str
    rows: int
    outcome: Outcome
    state: str | None = None
    doubt: str = ""
    as_state: str = ""
    converted: str = ""


def outcomes_of(
    raw: Sequence[str], counts: Array, values: Values, encoding: Encoding, new: Collection[str]
) -> tuple[tuple[ValueMatch, ...], Mapping[Outcome, int]]:
    """The commonest values of each outcome, and the rows of each. `new` are the states that the network lacks."""
    codes = encoding.evidence
    of_state = [
        Outcome.NEW_STATE if state in new else Outcome.BIN if interval else Outcome.STATE
        for state, interval in zip(values.states, values.state_intervals, strict=True)
    ]
    kinds = np.array([list(Outcome).index(one) for one in of_state])[np.maximum(codes, 0)]
    kinds[codes < 0] = list(Outcome).index(Outcome.UNKNOWN)
    kinds[codes == BLANK] = list(Outcome).index(Outcome.MISSING)
    found: dict[str, ValueMatch] = {}
    totals = {}
    for kind, outcome in enumerate(Outcome):
        if not len(places := np.flatnonzero((kinds == kind) & (counts > 0))):
            continue
        totals[outcome] = int(counts[places].sum())
        doubtful_first = np.lexsort((-counts[places], encoding.doubts[places] == Doubt.NONE))
        for place in places[doubtful_first[:MOST_VALUES]].tolist():
            written = tidy(raw[place])
            found[written] = ValueMatch(
                written,
                int(counts[place]) + (found[written].rows if written in found else 0),
                outcome,
                values.states[codes[place]] if codes[place] >= 0 else None,
                _DOUBTS.get(Doubt(encoding.doubts[place]), ""),
                _as_state(values, place) if encoding.doubts[place] >= Doubt.UNREADABLE else "",
                values.converted(place)
                if outcome is Outcome.BIN or any(one == one for one in values.state_numbers)
                else "",
            )
    return tuple(found.values()), totals


def _as_state(values: Values, place: int) -> str:
    """Among numbers it is one in the variable's unit, as the other states are."""
    number = values.numbers[place]
    has_numbers = any(one == one for one in values.state_numbers)
    return number_text(number) if has_numbers and number == number else values.texts[place]
