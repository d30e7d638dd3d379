"""Faults and notes in words about this tab's controls."""

from ontobn.cells.values import ColumnError
from ontobn.explorer.controls import as_control
from ontobn.explorer.visit import Visit
from ontobn.messages import rendered
from ontobn.probability.temporal.timeline import TieError

_WAYS_OUT = {
    "column": "Choose one in the list of nodes.",
    "recode": "In the list of nodes, click such a value to say what it means.",
    "dates": "Say which under “Dates”.",
    "decimal": "Say which under “Decimal mark”.",
}


def in_controls(note: str) -> str:
    return rendered(note, as_control)


def worded(visit: Visit, error: Exception) -> str:
    """Where a mapping file is the way out elsewhere, a control is here."""
    if isinstance(error, ColumnError) and error.key in _WAYS_OUT:
        return f"{error.problem} {_WAYS_OUT[error.key]}"
    if isinstance(error, TieError):
        return (
            f"{error.problem} Under “Worst value, for ties”, list its states from best to worst, as in "
            f"{error.variable}=a;b;c. For numbers, write {error.variable}=highest or lowest. "
            "Or choose another “Value of a slice”, such as the last."
        )
    return visit.message(error)
