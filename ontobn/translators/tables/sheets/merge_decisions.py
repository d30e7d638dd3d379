"""A sheet that says which pairs of concepts are the same, and which are not."""

from pathlib import Path

from ontobn.files import read_bytes
from ontobn.translators.tables.rows import Columns, RowFault, SheetError, read_rows

_DECISIONS = Columns(("first", "second", "accept"))
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
Pairs = list[tuple[str, str]]


def read_decisions(path: Path) -> tuple[Pairs, Pairs]:
    """The pairs accepted, and those declined. A blank decides nothing."""
    decided: dict[bool, Pairs] = {True: [], False: []}
    faults = []
    for number, cells, fault in read_rows(read_bytes(path), path, _DECISIONS):
        pair, answer = (cells["first"], cells["second"]), cells["accept"].lower()
        if fault:
            faults.append(RowFault(number, fault))
        elif answer and not (answer in _ANSWERS and all(pair)):
            faults.append(RowFault(number, "give two concepts, and yes or no under 'accept'."))
        elif answer:
            decided[_ANSWERS[answer]].append(pair)
    if faults:
        raise SheetError(path, faults)
    return decided[True], decided[False]
