"""Rows of totals and averages among cases.

Total and subtotal are also kinds of resection, and a Plan Sum is a plan. So a word is not enough: the row's numbers
must bear it out, or the word must stand by itself where the other rows have their ids.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import numbers
from ontobn.cells.values import key
from ontobn.probability.data.table import Column
from ontobn.probability.data.units import without_unit
from ontobn.probability.inference.contraction import Array

_WORDS = {
    "sum": r"(?:grand |sub-?)?totals?|totale|totaal|totalt|sums?|(?:zwischen)?summe|gesamt\w*|insgesamt|ergebnis"
    r"|somme|somma|suma|σ|∑",
    "average": r"mean|average|avg|median|mittelwert|durchschnitt|moyenne|gemiddelde",
    "count": r"count|anzahl",
    "deviation": r"stdev|std\.? ?dev\w*|standard deviation",
    "other": r"all|overall|n|sd|std|min|minimum|max|maximum|range|iqr",  # Also names and diagnoses.
}
_LABEL = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _WORDS.items())})(?![\w-])"
)
_AFTERWORD = re.compile(r"[:= ]*(?:\(? ?n ?= ?\d+ ?\)?)?")
_FIGURE = re.compile(r"(?:n ?= ?)?[+-]?[.,]?\d[\d.,' ]{,30}(?:e[+-]?\d+)?")
_FILLER = re.compile(r"-+|#.*")
_CLOSE = 0.005


class _Candidate(NamedTuple):
    """A row that has only `figures`, by place, and at the place `label` a word of some `kind` or nothing.

    The word is `alone` if it is all of its cell.
    """

    row: int
    label: int
    kind: str | None
    alone: bool
    figures: list[int]


def summary_rows(
    ends: Mapping[int, Sequence[str]],
    named: Sequence[int],
    used: Collection[int],
    states: Collection[str],
    read: Callable[[Sequence[int]], Sequence[Column]],
) -> list[int]:
    """Of the first and last rows (`ends`), those that sum up the others; and if there are such, the subtotals.

    `read` gives the columns at some places. Those that are `named` have a heading. No row is one whose word, in a
    column that is `used`, is one of the `states`.
    """
    candidates = {row: _candidate(row, cells, named, used, states) for row, cells in ends.items()}
    trailing = list(takewhile(bool, (candidates[row] for row in sorted(ends, reverse=True) if row)))[::-1]
    found = [one for one in (candidates.get(0), *trailing) if one]
    if not found:
        return []
    places = sorted({place for one in found for place in (*one.figures, *([one.label] if one.kind else []))})
    columns = dict(zip(places, read(places), strict=True))
    amounts = {place: _amounts(columns[place]) for place in {at for one in found for at in one.figures}}
    is_case = np.ones(max(ends) + 1, bool)
    if found[-1].kind:
        is_case[_subtotals(columns[found[-1].label], amounts, len(is_case) - len(trailing))] = False
    rows = np.flatnonzero(~is_case).tolist()
    is_case[[one.row for one in found if one.kind]] = False
    for one in found:
        others = is_case.copy()
        others[[other.row for other in found if other.row >= one.row > 0] or [0]] = False
        if _sums_up(
            one, columns.get(one.label), amounts, others, one.row - 1 in rows[-1:], one.label in used
        ):
            rows.append(one.row)
    return sorted(set(rows))


def is_summary_label(text: str) -> bool:
    """Whether a cell has a word for a total, a count or an average."""
    return bool(_LABEL.search(key(text)))


def _candidate(
    row: int, cells: Sequence[str], named: Sequence[int], used: Collection[int], states: Collection[str]
) -> _Candidate | None:
    if len(named) < 2:
        return None
    keys: dict[int, str] = {}
    figures: list[int] = []
    words: list[int] = []
    for place, text in enumerate(map(key, cells)):
        if text and not _FILLER.fullmatch(text):
            keys[place] = text
            (figures if _FIGURE.fullmatch(without_unit(text)[0]) else words).append(place)
            if words and keys[words[-1]] != keys[words[0]]:
                return None
    if not words:  # As AutoSum leaves it.
        figures = [place for place in figures if place in used]
        return (
            _Candidate(row, named[0], None, False, figures)
            if row and figures and named[0] not in keys
            else None
        )
    text = keys[words[0]]
    if not (match := _LABEL.search(text)) or (words[0] in used and text in map(key, states)):
        return None
    alone = match.start() == 0 and bool(_AFTERWORD.fullmatch(text, match.end()))
    return _Candidate(row, words[0], match.lastgroup, alone, figures)


def _sums_up(
    one: _Candidate,
    labels: Column | None,
    amounts: Mapping[int, Array],
    others: NDArray[np.bool_],
    follows_one: bool,
    is_used: bool,
) -> bool:
    """`others` are the rows that are cases for sure."""
    other_labels = labels.codes[others] if labels and one.kind else np.zeros(0)
    recurs = bool(labels and one.kind and labels.codes[one.row] in other_labels)
    fits = [
        any(_is_statistic(one, reading[one.row], reading[others], recurs) for reading in amounts[place])
        for place in one.figures
    ]
    if not one.alone:
        return bool(fits) and all(fits)
    if any(fits):
        return True
    stands_for_an_id = not is_used and len(np.unique(other_labels)) == len(other_labels)
    return not recurs and one.row > 0 and (follows_one or (one.kind != "other" and stands_for_an_id))


def _is_statistic(one: _Candidate, figure: float, column: Array, recurs: bool) -> bool:
    """Counts and averages can agree by chance, so they tell only if the word and the figure are no other row's."""
    found = column[~np.isnan(column)]
    if len(found) < (2 if one.alone else 3):
        return False
    expected = []
    if one.kind in ("sum", "other", None) and found.sum() > found.max():
        expected.append(found.sum())
        if one.alone and one.kind == "sum" and figure >= max(0.8 * found.sum(), 3 * found.max()):
            return True  # Rows were deleted or added since it was worked out.
    if not recurs and one.alone and one.kind in ("count", "other"):
        expected += [len(column), len(found)]
    if not recurs and one.alone and one.kind in ("deviation", "other"):
        expected += [found.std(), found.std(ddof=1)]
    if not recurs and one.kind == "average":
        expected += [found.mean(), np.median(found), found.mean().round(), found.mean().round(1)]
    if one.kind is None and figure % 1 and figure not in found and np.isclose(figure, found.mean(), 1e-4):
        return True
    return bool(np.isclose(figure, expected, rtol=_CLOSE if one.alone else 1e-6).any())


def _amounts(column: Column) -> Array:
    """Each row's number, read with a decimal point and with a decimal comma."""
    texts = [without_unit(key(value))[0].removeprefix("n=") for value in column.values]
    return np.array([numbers(texts, "", decimal=mark) for mark in ".,"])[:, column.codes]


def _subtotals(labels: Column, amounts: Mapping[int, Array], trailing: int) -> NDArray[np.intp]:
    """The labelled rows, if each before the `trailing` ones is the sum of the rows since the last."""
    is_sum = [bool((match := _LABEL.search(key(value))) and match["sum"]) for value in labels.values]
    rows = np.flatnonzero(labels.through(np.array(is_sum, np.int8)))
    inner = np.count_nonzero(rows < trailing)
    if inner and np.diff(rows, prepend=-1).max() > 2:
        for reading in (reading for pair in amounts.values() for reading in pair):
            before = np.concatenate([[0], np.nancumsum(reading)])
            sums = before[rows] - before[np.concatenate([[0], rows[:-1] + 1])]
            fits = np.isclose(reading[rows], sums, rtol=_CLOSE) & (sums != 0)
            if fits[:inner].all() and fits.sum() > 1:
                return np.compress(fits, rows)
    return rows[:0]
