"""Synthetic cohorts whose true effects are known, since each patient's outcome can be drawn at every level."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

Columns = dict[str, np.ndarray]


class Design(NamedTuple):
    """`patients` draws the variables to adjust for. `exposure` gives the log odds of each level but the first, and
    `outcome` the risk or, with a `noise`, the mean at one level."""

    patients: Callable[[np.random.Generator, int], Columns]
    exposure: Callable[[Columns], list[np.ndarray]]
    outcome: Callable[[Columns, np.ndarray | int], np.ndarray]
    noise: Callable[[np.random.Generator, np.ndarray], np.ndarray] | None = None

    def cohort(self, random: np.random.Generator, rows: int) -> Columns:
        columns = self.patients(random, rows)
        odds = np.column_stack([np.zeros(rows), *self.exposure(columns)])
        levels = (odds + random.gumbel(size=odds.shape)).argmax(axis=1)
        mean = self.outcome(columns, levels)
        outcome = mean + self.noise(random, levels) if self.noise else 1 * (random.random(rows) < mean)
        return {**columns, "X": levels, "Y": outcome}

    def truth(self, patients: int = 2_000_000) -> list[float]:
        """The risk or mean if everybody had each level."""
        columns = self.patients(np.random.default_rng(0), patients)
        return [
            float(self.outcome(columns, level).mean()) for level in range(1 + len(self.exposure(columns)))
        ]


def _categories(**sizes: int) -> Callable[[np.random.Generator, int], Columns]:
    return lambda random, rows: {name: random.integers(size, size=rows) for name, size in sizes.items()}


def _ages(random: np.random.Generator, rows: int) -> Columns:
    return {"Age": random.normal(60, 10, rows).round(1), "A": random.integers(2, size=rows)}


def _markers(random: np.random.Generator, rows: int) -> Columns:
    columns = _ages(random, rows)
    return {**columns, "Marker": np.exp(0.4 * _age(columns) + random.normal(size=rows)).round(3) + 0.001}


def _age(columns: Columns) -> np.ndarray:
    return (columns["Age"] - 60) / 10


DESIGNS = {
    "One strong confounder": Design(
        _categories(A=2),
        lambda c: [4.4 * c["A"] - 2.2],
        lambda c, x: 0.1 + 0.5 * c["A"] - x * (0.05 + 0.15 * c["A"]),
    ),
    "Three confounders that interact": Design(
        _categories(A=2, B=3, C=2),
        lambda c: [c["A"] + 0.5 * c["B"] - c["C"] * c["A"] - 0.7],
        lambda c, x: expit(-1.5 + c["A"] * c["B"] - c["C"] + x * (0.8 - c["A"])),
    ),
    "24 small strata": Design(
        _categories(A=4, B=3, C=2),
        lambda c: [0.3 * c["A"] - 0.4 * c["C"] - 0.2],
        lambda c, x: expit(-1.5 + 0.5 * c["A"] + 0.4 * c["B"] - c["C"] + 0.5 * x),
    ),
    "A rare outcome, of 1% to 2%": Design(
        _categories(A=2, B=2),
        lambda c: [1.2 * c["A"] + 0.5 * c["B"] - 1],
        lambda c, x: expit(-5.3 + c["A"] + 0.5 * c["B"] + 0.6 * x),
    ),
    "Three levels of exposure": Design(
        _categories(A=3),
        lambda c: [0.5 * c["A"] - 0.5, c["A"] - 1.5],
        lambda c, x: expit(-2 + 0.8 * c["A"] + 0.4 * x),
    ),
    "Age as a confounder": Design(
        _ages,
        lambda c: [_age(c) + 0.5 * c["A"] - 0.3],
        lambda c, x: expit(-1 + 1.2 * _age(c) + 0.5 * c["A"] - 0.5 * x),
    ),
    "Age, with a U-shaped risk": Design(
        _ages,
        lambda c: [np.abs(_age(c)) + 0.3 * _age(c) - 0.8],
        lambda c, x: expit(-2 + 0.7 * _age(c) ** 2 + 0.3 * c["A"] + 0.4 * x),
    ),
    "Age and a skewed marker": Design(
        _markers,
        lambda c: [0.5 * _age(c) + 0.6 * np.log(c["Marker"])],
        lambda c, x: expit(-1.5 + 0.6 * _age(c) + 0.7 * np.log(c["Marker"]) + 0.4 * c["A"] - 0.5 * x),
    ),
    "Age, and a rare outcome": Design(
        _ages, lambda c: [0.7 * _age(c)], lambda c, x: expit(-4.5 + 0.8 * _age(c) + 0.4 * c["A"] + 0.5 * x)
    ),
    "A numeric outcome in small strata": Design(
        _categories(A=4, B=3),
        lambda c: [0.4 * c["A"] - 0.6],
        lambda c, x: 2.0 * c["A"] + c["B"] * (c["A"] + x) + x,
        lambda random, x: random.normal(size=len(x)) * (2 + 2 * x),
    ),
    "A skewed numeric outcome, and age": Design(
        _ages,
        lambda c: [0.8 * _age(c) + 0.5 * c["A"]],
        lambda c, x: 20 + 4 * _age(c) + _age(c) ** 2 + 2 * c["A"] + x * (_age(c) - 2),
        lambda random, x: 4 * random.exponential(size=len(x)) - 4,
    ),
}


def _sparse(random: np.random.Generator, rows: int) -> Columns:
    """180 strata, and a category of D that is rare enough to lack a level by chance."""
    rare = random.choice(3, rows, p=[0.7, 0.28, 0.02])
    return {**_ages(random, rows), **_categories(B=5, C=3, E=2)(random, rows), "D": rare}


def _sparse_exposure(c: Columns) -> list[np.ndarray]:
    return [0.6 * c["A"] + 0.25 * c["B"] - 0.3 * c["C"] + 0.4 * c["D"] + 0.4 * _age(c) - 1.2]


def _sparse_sum(c: Columns) -> np.ndarray:
    return 0.7 * c["A"] + 0.3 * c["B"] - 0.4 * c["C"] + 0.6 * c["D"] + 0.3 * c["E"] + 0.5 * _age(c)


SPARSE_DESIGNS = {
    "Main effects: a risk": Design(
        _sparse, _sparse_exposure, lambda c, x: expit(_sparse_sum(c) - 1.8 + 0.5 * x)
    ),
    "Main effects: a mean, with an effect that varies": Design(
        _sparse,
        _sparse_exposure,
        lambda c, x: 2 * _sparse_sum(c) + x * (1 + 2 * c["A"] - 0.5 * c["B"]),
        lambda random, x: random.normal(size=len(x)) * (2 + x),
    ),
    "Main effects, wrongly: two confounders interact": Design(
        _sparse,
        lambda c: [_sparse_exposure(c)[0] + 1.5 * (c["A"] == c["E"]) - 0.75],
        lambda c, x: expit(_sparse_sum(c) + 1.5 * (c["A"] == c["E"]) - 2.5 + 0.5 * x),
    ),
}
