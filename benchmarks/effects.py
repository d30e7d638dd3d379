"""How often the 95% intervals of `adjust --data` hold the true effect, in synthetic cohorts."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.cohorts import DESIGNS, SPARSE_DESIGNS, Design
from ontobn.probability.effects.columns import Cohort
from ontobn.probability.effects.estimating import Candidate, effects_of
from ontobn.probability.effects.results import Choice, Effects
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Variable
from ontobn.translators.tables.typed import read_frame

HEADER = "| Cohort | Rows | Refused | Risk or mean | Difference | Ratio | Crude difference |\n|" + "---|" * 7
_SIZES = {"A rare outcome, of 1% to 2%": (1000, 5000), "Age, and a rare outcome": (1000, 5000)}


class Coverage(NamedTuple):
    """The share of cohorts that were refused; and among the others, the shares of intervals that hold the truth."""

    refused: float
    mean: float
    difference: float
    ratio: float | None
    crude: float


def estimated(frame: pd.DataFrame, *, main_effects: bool = False) -> Effects:
    """The effect of X on Y, adjusted for all other columns."""
    concepts = BayesianNetwork(tuple(Variable(id=name, label=name) for name in frame))
    others = [name for name in frame if name not in ("X", "Y")]
    return effects_of(
        Cohort(read_frame(frame), concepts),
        "X",
        "Y",
        [Candidate(others, Choice.GIVEN)],
        main_effects=main_effects,
    )


def coverage(
    design: Design,
    size: int,
    cohorts: int,
    seed: int,
    patients: int = 2_000_000,
    *,
    main_effects: bool = False,
) -> Coverage:
    truth, random = design.truth(patients), np.random.default_rng([seed, size])
    found = [
        estimated(pd.DataFrame(design.cohort(random, size)), main_effects=main_effects)
        for _ in range(cohorts)
    ]
    served = [one for one in found if one.adjusted]
    levels = [(level, truth[int(level.level)]) for one in served for level in one.adjusted]
    crude = [(level, truth[int(level.level)]) for one in served for level in one.crude]

    def share(pairs: list) -> float:
        held = [estimate.low <= true <= estimate.high for estimate, true in pairs if estimate]
        return sum(held) / len(held)

    return Coverage(
        1 - len(served) / cohorts,
        share([(level.mean, true) for level, true in levels]),
        share([(level.difference, true - truth[0]) for level, true in levels]),
        None if design.noise else share([(level.ratio, true / truth[0]) for level, true in levels]),
        share([(level.difference, true - truth[0]) for level, true in crude]),
    )


def rows(folder: Path, cohorts: str = "1000", seed: str = "2") -> Iterator[str]:
    for name, design in DESIGNS.items():
        for size in _SIZES.get(name, (300, 2000)):
            yield _row(name, size, coverage(design, size, int(cohorts), int(seed)))
    yield from sparse_rows(int(cohorts) // 2, int(seed))


def sparse_rows(cohorts: int, seed: int) -> Iterator[str]:
    for name, design in SPARSE_DESIGNS.items():
        yield _row(name, 300, coverage(design, 300, cohorts, seed, main_effects=True))


def _row(name: str, size: int, shares: Coverage) -> str:
    cells = " | ".join("" if share is None else f"{share:.1%}" for share in shares)
    return f"| {name} | {size:,} | {cells} |"
