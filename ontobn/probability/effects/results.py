"""What a cohort says of an effect. These records need no numpy."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ontobn.probability.data.summary import ColumnSummary


class Estimate(NamedTuple):
    """A number with its 95% confidence interval."""

    value: float
    low: float
    high: float


class Level(NamedTuple):
    """One level of the exposure, which so many `rows` had. `mean` is the risk, or the mean of a numeric outcome.

    The reference level has no `difference` or `ratio`, and means have no `ratio` and no `events`.
    """

    level: str
    rows: int
    events: int | None
    mean: Estimate
    difference: Estimate | None = None
    ratio: Estimate | None = None


class Gap(NamedTuple):
    """A stratum of so many `rows`, in which nobody had one `level` of the exposure."""

    stratum: str
    rows: int
    level: str


class Refused(NamedTuple):
    """A valid set that the data cannot serve. `gaps` has the largest of its `gap_count` strata with nobody to compare.

    With no gaps, blanks in its columns cost too many rows. If `sparse`, a main-effects regression has no gaps.
    """

    variables: tuple[str, ...]
    gaps: tuple[Gap, ...] = ()
    gap_count: int = 0
    sparse: bool = False


class Blanks(NamedTuple):
    """How many rows have no value for a variable, and where the `first` few are."""

    variable: str
    rows: int
    first: tuple[str, ...]


class Choice(Enum):
    """Why a set was used."""

    GIVEN = "given"
    BEST = "best"
    MINIMAL = "minimal"


@dataclass(frozen=True, kw_only=True)
class Effects:
    """The `crude` and `adjusted` outcome at each level of the exposure, the `reference` first, on the same `rows`.

    They are risks of the `outcome_state`, or means if that is None. `adjusted` is empty, and `adjusted_for` None, if no
    valid set exists or all were `refused`. Of the variables adjusted for, the `continuous` ones entered as curves.
    `incomplete` rows were left out for their `blanks`, and `filtered` ones by the mapping. `matched` has the column of
    each measured concept, and `columns` tells how those in use were read. With `main_effects`, a regression stood in
    for the strata, and `uncompared` rows lie in a stratum that lacks a level.
    """

    exposure: str
    outcome: str
    reference: str
    outcome_state: str | None
    outcome_states: tuple[str, ...]
    crude: tuple[Level, ...]
    adjusted: tuple[Level, ...]
    adjusted_for: tuple[str, ...] | None
    choice: Choice | None
    continuous: tuple[str, ...]
    main_effects: bool
    uncompared: int
    refused: tuple[Refused, ...]
    rows: int
    incomplete: int
    filtered: int
    blanks: tuple[Blanks, ...]
    matched: tuple[tuple[str, str], ...]
    unused: tuple[str, ...]
    columns: tuple[ColumnSummary, ...]
    notes: tuple[str, ...]
