"""Guesses at columns from their headings. They are offered, and never taken."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from ontobn.cells.values import name_key
from ontobn.probability.data.binding import Known
from ontobn.probability.data.matching import near_misses
from ontobn.runtime import progress

_MOST_COMPARED = 50_000
_NUMBER = "(?: ?(?:id|uid|no|nr|num|number|name|label|code|key))"
_PATIENT = (
    f"(?:patient|pat|pt|subject|person){_NUMBER}?|mrn|pid",
    f"(?:stay|admission|encounter|record|case){_NUMBER}?",
    "id",
    r".*\b(?:patient|subject|stay)\b.*\b(?:id|no|nr|number)|.* id",
)
_PLAN = (f"(?:rt ?)?plan{_NUMBER}?", *_PATIENT)
_TIME = (
    "(?:date ?)?time(?: ?stamp)?|date|day|hour|week|taken|datum|zeit|fecha",
    r"(?!.*\b(?:birth|death|admission|discharge)\b).*\b(?:(?:chart)?time|timestamp|dttm|date|day|days|hour|hours|week|taken)\b.*",
)


class Guesses(NamedTuple):
    """The columns that seem to name the plan and the patient, and to hold the time."""

    plan: str | None = None
    patient: str | None = None
    time: str | None = None


def guesses_among(columns: Sequence[str], *, is_long: bool) -> Guesses:
    """A long table has patients and times, and any other has plans.

    >>> guesses_among(["Birth date", "RecordID", "Chart time"], is_long=True)
    Guesses(plan=None, patient='RecordID', time='Chart time')
    >>> guesses_among(["Plan dose", "MRN", "Plan No."], is_long=False).plan
    'Plan No.'
    """
    words = {one: re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", one).strip().lower() for one in columns}

    def first(patterns: Sequence[str]) -> str | None:
        return next(
            (one for pattern in patterns for one in columns if re.fullmatch(pattern, words[one])), None
        )

    return Guesses(patient=first(_PATIENT), time=first(_TIME)) if is_long else Guesses(plan=first(_PLAN))


def offered_columns(known: Known, nodes: Sequence[str], spare: Sequence[str]) -> dict[str, str]:
    """Near misses for some nodes. Each of the `spare` columns is offered to the one node that is most like it.

    >>> offered_columns({name: [name] for name in ("Dose", "Total Dose")}, ["Dose", "Total Dose"], ["Totl Dose"])
    {'Total Dose': 'Totl Dose'}
    """

    def likeness(pair: tuple[str, str]) -> float:
        names, column = known[pair[0]][:2], name_key(pair[1])
        return max(difflib.SequenceMatcher(None, name_key(name), column).ratio() for name in names)

    pairs: list[tuple[str, str]] = []
    for done, node in enumerate(nodes[: _MOST_COMPARED // max(1, len(spare))]):
        progress.info("Looking for near misses: %s of %s nodes", f"{done:,}", f"{len(nodes):,}")
        pairs += near_misses(known, [node], spare).items()
    owners = {column: node for node, column in sorted(pairs, key=likeness)}
    return {node: column for column, node in owners.items()}
