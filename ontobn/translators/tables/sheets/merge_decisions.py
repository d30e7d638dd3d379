"""A sheet that says which pairs of concepts are the same, and which are not."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ontobn.files import read_bytes
from ontobn.reasoning.merging.merge import Decision
from ontobn.translators.tables.rows import Columns, RowFault, SheetError, read_rows

_DECISIONS = Columns(("first", "second", "accept"))
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}


class DecisionSheet(NamedTuple):
    """The decision in each row that has one, by its line; and the `faults` of the rows that cannot be read."""

    path: Path
    rows: Mapping[int, Decision]
    faults: list[RowFault]

    def pairs(self, *, same: bool) -> list[tuple[str, str]]:
        return [one[:2] for one in self.rows.values() if one.is_same == same]

    def refuse_faults(self, unfit: Mapping[Decision, str]) -> None:
        """All at once: its own, and those of its decisions that are `unfit` for the hubs."""
        faults = self.faults + [RowFault(row, unfit[one]) for row, one in self.rows.items() if one in unfit]
        if faults:
            raise SheetError(self.path, faults)


def read_decisions(path: Path) -> DecisionSheet:
    """A blank decides nothing."""
    rows, faults = {}, []
    for number, cells, fault in read_rows(read_bytes(path), path, _DECISIONS):
        pair, answer = (cells["first"], cells["second"]), cells["accept"].lower()
        if fault:
            faults.append(RowFault(number, fault))
        elif answer and not (answer in _ANSWERS and all(pair)):
            faults.append(RowFault(number, "give two concepts, and yes or no under 'accept'."))
        elif answer:
            rows[number] = Decision(*pair, _ANSWERS[answer])
    return DecisionSheet(path, rows, faults)
