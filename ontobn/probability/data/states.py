"""Choosing a variable's states from its column, and pointing out what is suspect in it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.numbers import number_text, rounded
from ontobn.cells.values import ColumnError, key
from ontobn.ontology.lookalikes import lookalikes
from ontobn.probability.data.cells import Hints, Values
from ontobn.probability.data.intervals import Interval, intervals
from ontobn.probability.data.mapping import NodeMapping
from ontobn.probability.data.ranges import BLANK_NUMBERS
from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import summed
from ontobn.reasoning.wording import counted, listed

MAX_STATES = 10_000
_FEW = 10


class Choice(NamedTuple):
    """`treatment` says in words what was done."""

    states: tuple[str, ...]
    node: NodeMapping
    treatment: str


def choose_states(values: Values, counts: Array) -> Choice:
    """Measurements are binned; doses stay as prescribed; any other value is a state."""
    node, hints = values.node, values.hints
    levels, weights = levels_of(values.numbers, counts)
    spellings: dict[object, Counter[str]] = defaultdict(Counter)
    for place in np.flatnonzero(np.isnan(values.numbers) & (counts > 0)).tolist():
        if values.texts[place]:
            spellings[values.ranges.get(place, values.keys[place])][values.texts[place]] += counts[place]
    words = {one: _commonest(texts) for one, texts in spellings.items()}
    words = dict(sorted(words.items(), key=lambda pair: _natural(key(pair[1]))))

    # However often some means repeat, the next patient may have one between them.
    is_mean = node.summary == "mean" and (len(levels) > _FEW or bool((levels % 1).any()))
    if node.bins or (
        node.bins is None
        and len(words) <= len(levels)
        and (is_mean or _is_measurement(levels, weights, hints))
    ):
        if not len(levels):
            raise ColumnError(values.column, "it holds no numbers to put in bins.")
        edges = list(node.bins) if isinstance(node.bins, tuple) else _chosen_edges(values, counts)
        texts = list(map(number_text, edges))
        bins = (f"<{texts[0]}", *(f"{low} to <{high}" for low, high in pairwise(texts)), f">={texts[-1]}")
        others = (word for one, word in words.items() if not _lies_in_a_bin(one, bins))
        return Choice((*bins, *others), node, f"binned at {', '.join(texts)}")

    groups: dict[float, list[float]] = defaultdict(list)
    for level in levels.tolist():
        groups[rounded(level) if hints.dose or not (level.is_integer() or hints.counted) else level].append(
            level
        )
    meant = {
        level: number_text(short if len(group) > 1 else level)
        for short, group in groups.items()
        for level in group
    }
    states = (*dict.fromkeys(meant.values()), *words.values())
    if len(states) > MAX_STATES:
        raise ColumnError(
            values.column,
            f"it has {len(states):,} values, past the limit of {MAX_STATES:,} states. Recode or bin it.",
        )
    merged = _merged_numbers(values, counts, meant)
    merged += [
        f"'{text}' as '{words[one]}'"
        for one, texts in spellings.items()
        for text in texts
        if text != words[one]
    ]
    treatment = counted(len(states), "state") + (f"; read {listed(sorted(merged), 4)}" if merged else "")
    if values.is_coded and values.code:
        treatment += f"; codes such as '{values.code}' are kept as written"
    return Choice(states, replace(node, rounded=hints.dose), treatment)


def levels_of(found: Array, counts: Array) -> tuple[Array, Array]:
    """The distinct numbers in rising order, and the cases of each."""
    numeric = ~np.isnan(found) & (counts > 0)
    levels, place_of = np.unique(found[numeric], return_inverse=True)
    return levels, summed(place_of, counts[numeric], len(levels))


def _merged_numbers(values: Values, counts: Array, meant: Mapping[float, str]) -> list[str]:
    """Those that share their state with another spelling, or are in another unit."""
    written = defaultdict(set)
    for place in np.flatnonzero(~np.isnan(values.numbers) & (counts > 0)).tolist():
        text = re.sub(r",(?=\d\d?$)", ".", values.texts[place])  # In a list, a decimal comma would confuse.
        written[meant[values.numbers[place]]].add(text.removesuffix(".0"))
    return [
        f"{text} as {state}"
        for state, texts in written.items()
        for text in texts
        if text != state
        and (len(texts) > 1 or (text[-1].isalpha() and re.split(r"[^\d.]", text)[0] != state))
    ]


def _lies_in_a_bin(value: object, bins: Sequence[str]) -> bool:
    if not isinstance(value, Interval):
        return False
    ends = np.array([value.least, value.greatest])
    return any(one and one.holds(ends).all() for one in intervals(bins))


def _chosen_edges(values: Values, counts: Array) -> list[float]:
    """A censored value counts at its limit, and unless it is rare, no edge cuts it in two."""
    found, censored = values.numbers.copy(), Counter[Interval]()
    for place, one in values.ranges.items():
        if math.isinf(one.low) or math.isinf(one.high):
            found[place] = one.greatest if math.isinf(one.low) else one.least
            censored[one] += counts[place]
    levels, weights = levels_of(found, counts)
    asked = values.node.bins
    if values.node.fine_bins and type(asked) is not int:
        asked = int(np.clip(weights.sum() // 20, 5, 20))
    edges = np.array(_edges(levels, weights, asked if type(asked) is int else None))
    for one in (one for one, count in censored.items() if count > weights.sum() / 50):
        if math.isinf(one.high):
            edges = np.minimum(edges, one.low)
        elif not one.has_high:
            edges = np.maximum(edges, one.high)
        elif levels[-1] > one.high:
            edges = np.maximum(edges, levels[levels > one.high][0])
    return sorted({float(number_text(edge)) for edge in edges.tolist()})


def suspicions(states: tuple[str, ...], filled: float, rows: float, *, binned: bool) -> Iterator[str]:
    """What a person should look at before trusting a column, of whose `rows` so many are `filled`."""
    blank = 1 - filled / rows
    if len(states) == 1:
        yield (
            f"it is '{states[0]}' or blank; if blank means something, give it a state in the mapping"
            if blank
            else "it is constant"
        )
    elif blank > 0.5:
        yield f"{blank:.0%} of it is blank"
    if len(states) > max(20, filled / 2):
        yield "most values occur once: is it an identifier, a date or free text?"
    if not binned and (pairs := _alike(states[:2000])):
        yield f"these may be one value: {pairs}"


@lru_cache(maxsize=64)  # Many columns have the same states.
def _alike(states: tuple[str, ...]) -> str:
    pairs = lookalikes(state for state in states if not state[0].isdigit())
    return listed([f"{one!r} and {other!r}" for one, other in pairs], 3) if pairs else ""


def suspect_numbers(values: Values, counts: Array, filled: NDArray[np.bool_]) -> Iterator[str]:
    """The same for its numbers. `filled` marks the values that are not blank, and that a row holds."""
    found, weights = levels_of(values.numbers, counts)
    if len(found) > _FEW or 2 * weights.sum() > counts[filled].sum():
        texts = {values.texts[place] for place in np.flatnonzero(filled & np.isnan(values.numbers))}
        if words := sorted(texts.intersection(values.states) - {values.node.blank}):
            yield f"among its numbers are {listed([repr(word) for word in words], 4)}, kept as states"
    if len(found) > _FEW:
        low, high = found[0], found[-1]
        for mark, apart in ((low, low < 0 <= found[1]), (high, high > 1.5 * found[-2] > 0)):
            if mark in BLANK_NUMBERS and apart:
                yield f"{number_text(mark)} may mark a missing value; if so, list it under missing"


def _is_measurement(levels: Array, weights: Array, hints: Hints) -> bool:
    if len(levels) <= _FEW:
        return False
    # Prescribed values repeat; measured ones seldom do.
    repeats = len(levels) <= max(60, min(weights.sum() / 4, 1000))
    if hints.dose:
        return not repeats
    if hints.measured:
        return True
    if hints.counted:
        return not repeats
    order = np.argsort(-weights, kind="stable")[:5]
    is_spiky = weights[order].sum() > 0.6 * weights.sum() and np.ptp(order) > 2 * len(order)
    return not (repeats and is_spiky)


def _edges(levels: Array, weights: Array, asked: int | None) -> list[float]:
    """Round numbers near the quantiles, with more bins for more cases."""
    total = weights.sum()
    bins = int(np.clip(round(total ** (1 / 3) / 2), 3, 6)) if asked is None else asked
    if len(levels) == 1:
        return [float(levels[0])]
    above = np.searchsorted(np.cumsum(weights), total * np.arange(1, bins) / bins) + 1
    edges = []
    for place in np.unique(np.clip(above, 1, len(levels) - 1)).tolist():
        # The shortest number that moves no more than a tenth of a bin's cases across the edge.
        for digits in range(2, 16):
            edge = float(f"{levels[place]:.{digits}g}")
            moved = np.searchsorted(levels, edge)
            if (
                0 < moved < len(levels)
                and weights[min(moved, place) : max(moved, place)].sum() <= total / bins / 10
            ):
                break
        edges.append(edge)
    return sorted(set(edges))


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda text: (-spellings[text], len(text), text))


def _natural(text: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", text)]
