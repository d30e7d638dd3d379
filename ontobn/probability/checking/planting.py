"""Planting errors in the columns of clean plans (dissertation, section 3.2.3)."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.data.table import Column

KINDS = {
    "value": "another row's value",
    "digit": "a slipped digit",
    "prescription": "another prescription",
    "doubled": "a dose doubled",
    "high": "a dose 10% high",
}
FACTORS = {"doubled": 2, "high": 1.1}
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_DRAWS = 100


class Planted(NamedTuple):
    """`wrong` is (columns, rows)."""

    columns: list[Column]
    wrong: NDArray[np.bool_]


def planted(
    columns: Sequence[Column],
    meanings: Sequence[NDArray[np.intp]],
    prescription: Collection[int],
    kind: str,
    rate: float | None,
    rng: np.random.Generator,
) -> Planted:
    """A copy with errors in a share `rate` of the cells that can take this kind, or of the prescriptions.

    With no rate, each row gets one error. `meanings` numbers each column's distinct values, alike where they mean the
    same and below zero for a blank. An error always changes the meaning, and a blank stays blank.
    """
    meant = np.array([meaning[column.codes] for column, meaning in zip(columns, meanings, strict=True)])
    if kind == "prescription":
        return _swapped(columns, meant, sorted(prescription), rate, rng)
    if kind == "value":
        able = (meant >= 0) & np.array([[len(np.unique(own[own >= 0])) > 1] for own in meant])
    else:
        able = (meant >= 0) & np.array([column.through(_are_numbers(column)) for column in columns])
    lots = np.array([rng.random(len(own), np.float32) for own in able])
    if rate is None:
        wrong = able & (np.arange(len(able))[:, None] == np.where(able, lots, 1).argmin(axis=0))
    else:
        wrong = able & (lots < rate)
    changed = [
        _with_other_values(column, own, rows, rng) if kind == "value" else _with_slips(column, rows, rng)
        for column, own, rows in zip(columns, meant, map(np.flatnonzero, wrong), strict=True)
    ]
    return Planted(changed, wrong)


def rewritten(
    columns: Sequence[Column], place: int, texts: Sequence[str], rate: float | None, rng: np.random.Generator
) -> Planted:
    """A copy in which a share of one column's cells, or all, have their value's counterpart, if `texts` has one."""
    values, codes = columns[place]
    wrong = np.zeros((len(columns), len(codes)), bool)
    wrong[place] = np.array(list(map(bool, texts)))[codes] & (rng.random(len(codes)) < (rate or 1))
    changed = Column([*values, *texts], codes + len(values) * wrong[place].astype(np.intp))
    return Planted([*columns[:place], changed, *columns[place + 1 :]], wrong)


def _swapped(
    columns: Sequence[Column],
    meant: NDArray[np.intp],
    places: list[int],
    rate: float | None,
    rng: np.random.Generator,
) -> Planted:
    """The other row has a different prescription, and all of it that this row has."""
    own, count = meant[places], meant.shape[1]
    donors, waiting = np.arange(count), np.flatnonzero(rng.random(count) < (rate or 1))
    for _ in range(_DRAWS):
        drawn = rng.integers(count, size=len(waiting))
        filled = own[:, waiting] >= 0
        differs = (filled & (own[:, drawn] != own[:, waiting])).any(axis=0)
        fits = differs & ~(filled & (own[:, drawn] < 0)).any(axis=0)
        donors[waiting[fits]], waiting = drawn[fits], waiting[~fits]
    wrong = np.zeros(meant.shape, bool)
    wrong[places] = (own >= 0) & (own[:, donors] != own)
    changed = [
        Column(values, np.where(marks, codes[donors], codes))
        for (values, codes), marks in zip(columns, wrong, strict=True)
    ]
    return Planted(changed, wrong)


def _with_other_values(
    column: Column, own: NDArray[np.intp], rows: NDArray[np.intp], rng: np.random.Generator
) -> Column:
    """By row, as common values are the ones that get copied: draw from all but the row's own run."""
    order = np.flatnonzero(own >= 0)[np.argsort(own[own >= 0], kind="stable")]
    start, end = np.searchsorted(own[order], [own[rows], own[rows] + 1])
    drawn = rng.integers(len(order) - (end - start))
    codes = column.codes.copy()
    codes[rows] = codes[order[drawn + (drawn >= start) * (end - start)]]
    return Column(column.values, codes)


def _are_numbers(column: Column) -> NDArray[np.bool_]:
    return np.array([bool(_NUMBER.fullmatch(text.strip())) for text in column.values])


def _with_slips(column: Column, rows: NDArray[np.intp], rng: np.random.Generator) -> Column:
    values, codes = column.values, column.codes.astype(np.intp)
    slips = [slipped(values[code].strip(), rng) for code in codes[rows].tolist()]
    codes[rows] = len(values) + np.arange(len(rows))
    return Column([*values, *slips], codes)


def slipped(number: str, rng: np.random.Generator) -> str:
    """One digit is one too high or too low, or has changed places with the next."""
    places = [at for at, letter in enumerate(number) if letter.isdigit()]
    at = places[rng.integers(len(places))]
    digit, following = number[at], number[at + 1 : at + 2]
    slips = [
        number[:at] + str(other) + number[at + 1 :]
        for other in (int(digit) - 1, int(digit) + 1)
        if 0 <= other <= 9
    ]
    if following.isdigit() and following != digit:
        slips.append(number[:at] + following + digit + number[at + 2 :])
    return slips[rng.integers(len(slips))]
