"""Which columns name a patient or a plan, and so can join two tables."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.values import ColumnError, is_blank_mark, key, name_key, tidy
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.matching import spellings_of
from ontobn.probability.data.table import Table
from ontobn.reasoning.wording import listed

_NUMBERED = "(id|identifier|number|num|no|nr|key|code)"
_PATIENT = re.compile(f"mrn|medicalrecord{_NUMBERED}|(patient|pat|pt|subject){_NUMBERED}?|pid")
_OTHER = re.compile(
    f"id|identifier|record{_NUMBERED}|(case|stay|icustay|admission|encounter|plan){_NUMBERED}?"
)
_ENDS_IN_ID = re.compile(r"(?i:[\W_]u?id)$|[a-z]U?I[dD]$")
_ROUNDED = re.compile(r"\s*\d[.,]\d+E\+\d+\s*")
_NO_IDENTIFIER = re.compile(r"unnamed\d*|index|row|line|.*(date|time|day|comments?|notes?|remarks?)")


def names_identifier(heading: str) -> bool:
    """
    >>> [names_identifier(one) for one in ("MRN", "RecordID", "hadm_id", "Patient no.", "Steroid")]
    [True, True, True, True, False]
    """
    spelt = name_key(heading)
    return bool(_PATIENT.fullmatch(spelt) or _OTHER.fullmatch(spelt) or _ENDS_IN_ID.search(heading))


def shared_columns(first: Table, second: Table) -> dict[str, str]:
    """Each heading of the first that the second has too, with its spelling there."""
    others = {name_key(name): name for name in second.names if name}
    return {name: others[name_key(name)] for name in first.names if name and name_key(name) in others}


def spare_columns(names: Collection[str], expected: Collection[str]) -> list[str]:
    """Those that are none of the `expected`, which are the variables' names."""
    wanted = {spellings_of(name)[-1] for name in expected}
    return [name for name in names if spellings_of(name)[-1] not in wanted]


def key_columns(
    first: Table, second: Table, ids: Sequence[str], expected: Collection[str]
) -> tuple[str, str]:
    """The column of each by which two tables are joined. `ids` are the names that the user gave for it."""
    named = [[table.column_named(name) for name in ids] for table in (first, second)]
    patients = [name for name in second.names if _PATIENT.fullmatch(name_key(name))]
    for own, other in zip(*named, strict=True):
        if (
            first.plans
            and own != first.plans.patient
            and own in first.identifiers
            and other
            and len(patients) == 1
        ):
            return first.plans.patient, patients[0]  # Two patients' plans may have the same label.
        if own and other:
            return own, other
    own, other = (next(filter(None, columns), None) for columns in named)
    if first.plans and other:
        return first.plans.patient, other
    if own and other:
        return own, other

    shared = shared_columns(first, second)
    evident = [(name, shared[name]) for name in shared if names_identifier(name)]
    if first.plans and patients:
        evident = [(first.plans.patient, name) for name in patients]
    if not evident and not first.plans:
        spare = spare_columns(shared, expected)
        evident = [(name, shared[name]) for name in spare if not _NO_IDENTIFIER.fullmatch(name_key(name))]
        evident = [pair for pair in evident if _is_unique(first, pair[0]) or _is_unique(second, pair[1])]
    if len(evident) == 1:
        return evident[0]
    if evident:
        cause = f"{listed([repr(name) for _, name in evident])} could each join them"
    elif shared:
        cause = f"none of those that they share ({listed(list(shared))}) is evidently an identifier"
    else:
        cause = f"they share none. The second has {listed([name for name in second.names if name], 20)}"
    raise OntobnError(
        Message(
            f"{first.title} and {second.title} have different columns, and {cause}. Name the identifier with ",
            Setting("id"),
            '. If it has two names, put both in a mapping file: id = ["MRN", "Patient"]. ',
            "To stack the tables instead, give them the same columns.",
        )
    )


def refuse_rounded(table: Table, name: str) -> None:
    """Long ids that a spreadsheet has made into 1.23457E+11."""
    values = table.values(name)
    rounded = (place for place, text in enumerate(values) if _ROUNDED.fullmatch(text))
    if (place := next((place for place in rounded if table.counts(name)[place]), None)) is not None:
        raise ColumnError(
            name,
            f"row {table.first_row(name, place)} has '{tidy(values[place])}', which a spreadsheet has rounded, "
            "so patients may be mixed up. Export the ids as text.",
        )


def id_numbers(table: Table, name: str, numbers: dict[str, int]) -> NDArray[np.intp]:
    """For each row, its identifier's place in `numbers`, which gains those that are new; -1 for a blank."""
    refuse_rounded(table, name)
    whole = table.plans.whole.get(name) if table.plans else None
    values, codes = (whole.values, whole.codes[table.places]) if whole else table.columns[name]
    ids = [
        -1 if is_blank_mark(key(text)) else numbers.setdefault(tidy(text), len(numbers)) for text in values
    ]
    return np.take(np.array(ids, np.intp), codes)


def _is_unique(table: Table, name: str) -> bool:
    table.fetch([name])
    return bool(table.counts(name).max(initial=0) == 1)
