"""What fitting did, for the person who must trust it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ontobn.probability.arithmetic.results import Arithmetic
from ontobn.probability.data.kept_check import KeptCheck
from ontobn.probability.data.omissions import Omissions
from ontobn.probability.structure.added import Additions
from ontobn.reasoning.wording import counted, listed


class ColumnSummary(NamedTuple):
    """`marks` are the values that were taken for blanks, and `doubts` what looks suspect."""

    node: str
    column: str | None
    treatment: str
    blanks: int = 0
    marks: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class FitSummary:
    """`objective` is the log-likelihood plus the log of the prior before each pass of EM, once the prior has settled.

    `omissions` has the rows that were no cases, and `unused` the columns. `notes` says both in words.
    `added` has the arcs that the fit gave the network, and `arithmetic` the rules that it found.
    """

    rows: int
    filtered: int
    incomplete: int
    columns: tuple[ColumnSummary, ...]
    pruned: tuple[str, ...]
    prior: float | None
    objective: tuple[float, ...]
    prior_cases: float | None = None
    passes: int = 0
    patients: int | None = None
    omissions: Omissions = field(default_factory=Omissions)
    unused: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    added: Additions = field(default_factory=Additions)
    arithmetic: Arithmetic = field(default_factory=Arithmetic)
    check: KeptCheck | None = None

    def __repr__(self) -> str:
        return "\n".join([*self.lines(), *self.notes])

    def lines(self) -> list[str]:
        lines = [f"Learnt {counted(len(self.columns), 'table')} from {counted(self.rows, 'row')}"]
        lines[0] += f" of {counted(self.patients, 'patient')}" if self.patients else ""
        lines[0] += f" ({self.filtered:,} more filtered out)." if self.filtered else "."
        lines[0] += (
            " Smoothing was chosen by held-out likelihood."
            if self.prior is None
            else f" The prior is {self.prior:g} for each cell."
        )
        if self.prior_cases:
            lines.append(
                f"Where the network had a table, that counted instead, as {self.prior_cases:g} cases in each row."
            )
        if self.incomplete:
            lines.append(
                f"{counted(self.incomplete, 'patient' if self.patients else 'row')} with blanks "
                f"took part by EM, in {self.passes} passes."
            )
        if self.pruned:
            lines.append(f"Pruned by deduction, for want of values: {listed(self.pruned, 50)}")
        if self.check:
            lines.append(str(self.check))
        width = max(len(one.node) for one in self.columns)
        for node, column, treatment, blanks, marks, doubts in self.columns:
            origin = f"from '{column}': " if column not in (None, node) else ""
            gaps = f"; {blanks:,} blank" + (f" (with {listed(list(map(repr, marks)), 4)})" if marks else "")
            lines.append(f"  {node:<{width}}  {origin}{treatment}{gaps if blanks else ''}")
            lines += [f"  {'':<{width}}  Check: {doubt}" for doubt in doubts]
        return lines + self.added.lines() + self.arithmetic.lines()
