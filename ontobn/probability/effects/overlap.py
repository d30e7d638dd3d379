"""Where a cohort has nobody to compare: strata, or stretches of a measurement, that lack a level of the exposure."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontobn.cells.numbers import number_text
from ontobn.probability.effects.columns import Variable
from ontobn.probability.effects.results import Gap
from ontobn.probability.effects.standardising import Codes, Covariates
from ontobn.probability.inference.contraction import Array

MOST_GAPS = 50
LEAST_STRETCH = 30
"""Rows. Shorter stretches without a level are found at the ends of any measurement that sways the exposure."""
_BY_CHANCE = 1e-3
_ANY_BY_CHANCE = 0.05
"""How often chance alone may have some category refused."""


def empty_strata(exposure: Variable, variables: Sequence[Variable], strata: Codes) -> tuple[list[Gap], int]:
    """The largest few, and the number of all."""
    cells = _cells(exposure, strata)
    sizes, lacking = cells.sum(axis=1), np.argwhere(cells == 0)
    largest = lacking[np.argsort(-sizes[lacking[:, 0]], kind="stable")[:MOST_GAPS]]
    gaps = [
        Gap(
            ", ".join(_states(variables, np.argmax(strata == stratum))),
            int(sizes[stratum]),
            exposure.states[level],
        )
        for stratum, level in largest
    ]
    return gaps, len(lacking)


def rows_uncompared(exposure: Variable, strata: Codes) -> int:
    cells = _cells(exposure, strata)
    return int(cells[(cells == 0).any(axis=1)].sum())


def empty_categories(exposure: Variable, variables: Sequence[Variable]) -> tuple[list[Gap], list[Gap]]:
    """The categories of single variables that lack a level: beyond chance, and by chance. Largest first."""
    tables = [_cells(exposure, one.codes) for one in variables]
    tests = len(exposure.states) * sum(int(cells.any(axis=1).sum()) for cells in tables if len(cells) > 1)
    rows, beyond, by_chance = len(exposure.codes), list[Gap](), list[Gap]()
    for one, cells in zip(variables, tables, strict=True):
        sizes, totals = cells.sum(axis=1), cells.sum(axis=0)
        for code, level in np.argwhere((cells == 0) & (sizes > 0)[:, None]):
            chance = np.prod(1 - totals[level] / (rows - np.arange(sizes[code])))
            gap = Gap(
                f"{one.label} = {one.states[code] or 'a number'}", int(sizes[code]), exposure.states[level]
            )
            (beyond if chance * tests < _ANY_BY_CHANCE or not totals[level] else by_chance).append(gap)
    return sorted(beyond, key=lambda gap: -gap.rows), sorted(by_chance, key=lambda gap: -gap.rows)


def empty_stretches(exposure: Variable, variables: Sequence[Variable], covariates: Covariates) -> list[Gap]:
    """For each level, the longest stretches without it, in the whole cohort or else in a stratum. Largest first."""
    measured = [one for one in variables if one.numbers is not None]
    order = np.argsort(covariates.strata, kind="stable")
    strata = np.split(order, np.cumsum(np.bincount(covariates.strata))[:-1]) if measured else []
    strata = [rows for rows in strata if LEAST_STRETCH < len(rows) < len(order)]
    gaps = []
    for code, level in enumerate(exposure.states):
        has_level = exposure.codes == code
        found: list[Gap] = []
        for one in measured:
            assert one.numbers is not None
            own = [
                Gap(f"{one.label} {ends}", size, level) for ends, size in _stretches(one.numbers, has_level)
            ]
            found += own or [
                Gap(", ".join([*_states(variables, rows[0]), f"{one.label} {ends}"]), size, level)
                for rows in strata
                for ends, size in _stretches(one.numbers[rows], has_level[rows])
            ]
        if len(measured) > 1:
            design = np.column_stack([np.ones(len(order)), *covariates.lines])
            tendency = design @ np.linalg.lstsq(design, 1.0 * has_level)[0]
            name = f"an extreme of {', '.join(one.label for one in measured[:-1])} and {measured[-1].label} together"
            longest = max((size for _, size in _stretches(tendency, has_level)), default=0)
            if longest > max((gap.rows for gap in found), default=0):
                found.append(Gap(name, longest, level))
        gaps += found
    return sorted(gaps, key=lambda gap: -gap.rows)


def _cells(exposure: Variable, strata: Codes) -> Codes:
    """The rows of each stratum at each level."""
    levels = len(exposure.states)
    return np.bincount(strata * levels + exposure.codes, minlength=(strata.max() + 1) * levels).reshape(
        -1, levels
    )


def _states(variables: Sequence[Variable], row: np.intp) -> list[str]:
    return [f"{one.label} = {state}" for one in variables if (state := one.states[one.codes[row]])]


def _stretches(numbers: Array, has_level: np.ndarray) -> Iterator[tuple[str, int]]:
    """Runs of values with nobody of a level, which are too long for its rarity alone to explain."""
    ordered, held = np.sort(numbers), np.unique(numbers[has_level])
    starts = np.append(0, np.searchsorted(ordered, held, side="right"))
    stops = np.append(np.searchsorted(ordered, held), len(ordered))
    sizes = stops - starts
    chance = len(sizes) * (1 - sizes / len(ordered)) ** has_level.sum()
    for place in np.flatnonzero((sizes >= LEAST_STRETCH) & (chance < _BY_CHANCE * len(sizes) ** 0.5)):
        low, high = (number_text(float(f"{ordered[end]:.4g}")) for end in (starts[place], stops[place] - 1))
        yield f"from {low} to {high}", int(sizes[place])
