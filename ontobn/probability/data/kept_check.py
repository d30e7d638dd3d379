"""What `fit` keeps for the plan check: counts, weights and quantiles, and no case."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ontobn.reasoning.wording import counted, listed


@dataclass(frozen=True, kw_only=True)
class UsualNumbers:
    """The numbers of a variable: its rising `levels`, with the `states` that they lie in and their `counts`.

    A binned variable's numbers count as one if they agree to a `step` of the leading digit. They are also counted
    `by` the states of some neighbours, with blank as a last state: those are the `cells` of a flat table, and their
    `cases`. Each neighbour's counts lean on those without it, which count as its `weights` in cases.

    A level with n cases lends the share `lent` + `discount` / n of its probability to the numbers around it, over
    a relative `width`. `grain` is the last digit that the column's numbers have. Some `shares` of the levels
    are multiples of some fraction `sizes`.
    """

    levels: tuple[float, ...]
    states: tuple[int, ...]
    counts: tuple[int, ...]
    step: float = 0.0
    grain: float = 0.0
    width: float = 0.05
    lent: float = 0.0
    discount: float = 0.0
    sizes: tuple[float, ...] = ()
    shares: tuple[float, ...] = ()
    by: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    cells: tuple[int, ...] = ()
    cases: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class DoseRegression:
    """The log-odds of groups of prescriptions, as a sum over a patient's findings.

    The groups are the `common` numbers of the `doses`, and then bands of the first dose, which meet at `edges`.
    They had these `counts`. The `weights` have a row for each of the `findings` in one of its `states`, and a last
    row for all plans. Beside the network, the regression counts by the share `weight`.
    """

    doses: tuple[str, ...]
    common: tuple[tuple[float, ...], ...] = ()
    edges: tuple[float, ...] = ()
    counts: tuple[int, ...]
    findings: tuple[str, ...]
    states: tuple[int, ...]
    weights: tuple[tuple[float, ...], ...]
    weight: float = 0.5


@dataclass(frozen=True, kw_only=True)
class CleanScores:
    """How so many clean `plans` fared. The `certain` ones are flagged at any threshold.

    Of the others, counted from the worst, those at some `ranks` had these `scores`.
    """

    plans: int
    certain: int
    ranks: tuple[int, ...]
    scores: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class KeptCheck:
    """`clean` is from cross-validation. It all holds only for the tables that have this `checksum`."""

    checksum: float
    clean: CleanScores
    numbers: Mapping[str, UsualNumbers] = field(default_factory=dict)
    regression: DoseRegression | None = None

    def __str__(self) -> str:
        plans, certain = self.clean.plans, self.clean.certain
        text = f"Thresholds for checking plans were cross-validated on {counted(plans, 'row')}"
        text += f", of which {certain:,} would be flagged at any threshold." if certain else "."
        return text + (
            f" That check takes these as numbers: {listed(list(self.numbers))}." if self.numbers else ""
        )
