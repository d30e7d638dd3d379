"""Choosing a variable's states from its column, and pointing out what is suspect in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontobn.ontology.lookalikes import lookalikes
from ontobn.probability.contraction import Array
from ontobn.probability.data.encoding import Values
from ontobn.probability.data.mapping import NodeMapping
from ontobn.probability.data.values import ColumnError, number_text, rounded
from ontobn.probability.smoothing import summed
from ontobn.reasoning.wording import counted, listed

MAX_STATES = 10_000
_FEW = 10
_MEASURED = re.compile(
    r"\b(age|duration|days?|weeks?|months?|years?|time|length|weight|height|bmi|volume|size|interval)\b"
)
_DOSE = re.compile(r"\b(doses?|c?gy|dpf|rx|prescri\w+)\b")
_CODED = re.compile(
    r"\b(fractions?|fx|energy|beams?|n?fields?|stage|grade|code|icd\w*|site|histology|class|type|category)\b"
)
_SENTINELS = (-1, -9, -99, -999, -9999, 99, 999, 9999)


class Choice(NamedTuple):
    """`treatment` says in words what was done."""

    states: tuple[str, ...]
    node: NodeMapping
    treatment: str


def choose_states(values: Values, counts: Array, node: NodeMapping, names: Sequence[str]) -> Choice:
    """Measurements are binned; doses stay as prescribed; any other value is a state. `names` hint at which it is."""
    numbers = np.array(values.numbers)
    numeric = ~np.isnan(numbers) & (counts > 0)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for place in np.flatnonzero(np.isnan(numbers) & (counts > 0)).tolist():
        if values.texts[place]:
            spellings[values.keys[place]][values.texts[place]] += counts[place]
    words = tuple(_commonest(spellings[one]) for one in sorted(spellings, key=_natural))
    levels, place_of = np.unique(numbers[numeric], return_inverse=True)
    weights = summed(place_of, counts[numeric], len(levels))
    hint = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", " ".join(names)).lower()

    if node.bins or (
        node.bins is None and len(words) <= len(levels) and _is_measurement(levels, weights, hint)
    ):
        if not len(levels):
            raise ColumnError(values.column, "it holds no numbers to put in bins.")
        edges = list(node.bins) if isinstance(node.bins, tuple) else _edges(levels, weights, node.bins)
        texts = list(map(number_text, edges))
        bins = (f"<{texts[0]}", *(f"{low} to <{high}" for low, high in pairwise(texts)), f">={texts[-1]}")
        span = float(levels[0]), float(levels[-1])
        return Choice((*bins, *words), replace(node, span=span), f"binned at {', '.join(texts)}")

    is_dose = bool(_DOSE.search(hint))
    groups: dict[float, list[float]] = defaultdict(list)
    for level in levels.tolist():
        groups[
            rounded(level) if is_dose or not (level.is_integer() or _CODED.search(hint)) else level
        ].append(level)
    states = (
        *(number_text(short if len(group) > 1 else group[0]) for short, group in groups.items()),
        *words,
    )
    if len(states) > MAX_STATES:
        raise ColumnError(
            values.column,
            f"it has {len(states):,} values, past the limit of {MAX_STATES:,} states. Recode or bin it.",
        )
    merged = [
        f"{number_text(one)} as {number_text(short)}"
        for short, group in groups.items()
        for one in group
        if len(group) > 1 and one != short
    ]
    merged += [
        f"'{text}' as '{_commonest(texts)}'"
        for texts in spellings.values()
        for text in texts
        if text != _commonest(texts)
    ]
    treatment = counted(len(states), "state") + (f"; read {listed(sorted(merged), 4)}" if merged else "")
    return Choice(states, replace(node, rounded=is_dose), treatment)


def suspicions(values: Values, counts: Array, states: Sequence[str], *, binned: bool) -> Iterator[str]:
    """What a person should look at before trusting the column."""
    filled = np.array([bool(text) for text in values.texts]) & (counts > 0)
    blank = 1 - counts[filled].sum() / counts.sum()
    if len(states) == 1:
        yield (
            f"it is '{states[0]}' or blank; if blank means something, say so with blank = \"...\""
            if blank
            else "it is constant"
        )
    elif blank > 0.5:
        yield f"{blank:.0%} of it is blank"
    if len(states) > max(20, counts[filled].sum() / 2):
        yield "most values occur once: is it an identifier, a date or free text?"
    if pairs := lookalikes(state for state in states[:2000] if not state[0].isdigit()) if not binned else []:
        yield f"these may be one value: {listed([f'{one!r} and {other!r}' for one, other in pairs], 3)}"
    numbers = np.array(values.numbers)
    found = np.unique(numbers[filled & ~np.isnan(numbers)])
    if len(found) > _FEW:
        if words := sorted({values.texts[place] for place in np.flatnonzero(filled & np.isnan(numbers))}):
            yield f"among its numbers are {listed([repr(word) for word in words], 4)}, kept as states"
        low, high = found[0], found[-1]
        for mark, apart in ((low, low < 0 <= found[1]), (high, high > 1.5 * found[-2] > 0)):
            if mark in _SENTINELS and apart:
                yield f"{number_text(mark)} may mark a missing value; if so, list it under missing"


def _is_measurement(levels: Array, weights: Array, hint: str) -> bool:
    if len(levels) <= _FEW:
        return False
    # Prescribed values repeat; measured ones seldom do.
    repeats = len(levels) <= max(60, min(weights.sum() / 4, 1000))
    if _DOSE.search(hint):
        return not repeats
    if _MEASURED.search(hint):
        return True
    if _CODED.search(hint):
        return not repeats
    order = np.argsort(-weights, kind="stable")[:5]
    is_spiky = weights[order].sum() > 0.6 * weights.sum() and np.ptp(order) > 2 * len(order)
    return not (repeats and is_spiky)


def _edges(levels: Array, weights: Array, asked: int | None) -> list[float]:
    """Round numbers near the quantiles, with more bins for more cases."""
    total = weights.sum()
    bins = int(np.clip(round(total ** (1 / 3) / 2), 3, 6)) if asked is None or asked is True else asked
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
    return min(spellings, key=lambda text: (-spellings[text], text))


def _natural(text: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", text)]
