"""From the distinct values of a column to the numbers of a variable's states."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.contraction import Array
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.values import MISSING_MARKS, intervals, key, numbers, rounded, tidy
from ontobn.probability.inference import BLANK, UNSEEN
from ontobn.probability.sampling import code_type

_YES, _NO = ("yes", "true", "1", "y", "t", "present"), ("no", "false", "0", "n", "f", "absent")


class Values:
    """A column's distinct values after recoding: `texts`, with "" for a blank, and their `keys` and `numbers`.

    A declared state is never taken for a mark of a missing value.
    """

    def __init__(
        self,
        raw: Sequence[str],
        column: str,
        node: NodeMapping,
        mapping: DataMapping,
        states: Sequence[str],
        usual: str | None,
    ) -> None:
        self.column = column
        self._marks = mapping.decimal, usual
        self.texts = [tidy(text) for text in raw]
        self.keys = [key(text) for text in self.texts]
        if node.recode or node.missing or mapping.missing:
            spelt = [*node.recode, *node.missing, *mapping.missing]
            meant = [*node.recode.values(), *[""] * (len(spelt) - len(node.recode))]
            written = list(map(key, spelt))
            # Reversed, so that a recode wins over a mark; and "2" also recodes "2.0".
            changes: dict[object, str] = dict(
                zip([*written, *numbers(written, column, decimal=".")][::-1], (meant * 2)[::-1], strict=True)
            )
            changes.pop(math.nan, None)
            self._set(
                [
                    changes.get(one, changes.get(number, text))
                    for one, number, text in zip(self.keys, self.numbers, self.texts, strict=True)
                ]
            )
            marks = MISSING_MARKS.difference(map(key, meant))
        else:
            marks = MISSING_MARKS
        marks = marks.difference(map(key, states)) | {""}
        self._set(
            [
                node.blank or "" if not one else "" if one in marks else text
                for one, text in zip(self.keys, self.texts, strict=True)
            ]
        )

    @cached_property
    def numbers(self) -> list[float]:
        return numbers(self.keys, self.column, decimal=self._marks[0], usual=self._marks[1])

    def _set(self, texts: list[str]) -> None:
        changed = [
            place for place, (new, old) in enumerate(zip(texts, self.texts, strict=True)) if new != old
        ]
        for place in changed:
            self.keys[place] = key(texts[place])
        self.texts = texts
        if changed:
            self.__dict__.pop("numbers", None)


def lookup(values: Values, states: Sequence[str], node: NodeMapping) -> NDArray[np.signedinteger]:
    """Each value's state: by its text, by any spelling, as a number, within an interval, or as yes or no."""
    by_text = {state: code for code, state in enumerate(states)}
    keys = list(map(key, states))
    by_key = {one: code for code, one in reversed(list(enumerate(keys)))}
    for words, others in ((_YES, _NO), (_NO, _YES)):
        if len(keys) == 2 and (own := set(keys) & set(words)) and set(keys) & set(others):
            by_key = dict.fromkeys(words, by_key[own.pop()]) | by_key
    found = (
        by_text.get(text, by_key.get(one, UNSEEN)) if text else BLANK
        for text, one in zip(values.texts, values.keys, strict=True)
    )
    codes = np.fromiter(found, code_type(len(states)), len(values.texts))
    if len(open_places := np.flatnonzero(codes == UNSEEN)):
        codes[open_places] = _by_number(np.array(values.numbers)[open_places], states, by_key, node)
    return codes


def implausible(values: Values, node: NodeMapping) -> NDArray[np.bool_]:
    """The outer bins are open, so a number far outside all that training saw would otherwise pass."""
    if not node.span:
        return np.zeros(len(values.texts), bool)
    low, high = node.span
    found = np.array(values.numbers)
    return (found > high + (high - low) / 2) | (found < low - (high - low) / 2) | ((found < 0) & (low >= 0))


def _by_number(
    found: Array, states: Sequence[str], by_key: dict[str, int], node: NodeMapping
) -> NDArray[np.intp]:
    own = dict(
        zip(numbers(list(by_key), "states", usual=",")[::-1], list(by_key.values())[::-1], strict=True)
    )
    near = {rounded(number): code for number, code in own.items()}
    codes = np.full(len(found), UNSEEN)
    for code, interval in reversed(list(enumerate(intervals(states)))):
        if interval:
            above = found >= interval.low if interval.has_low else found > interval.low
            codes[above & (found <= interval.high if interval.has_high else found < interval.high)] = code
    if any(number == number for number in own):
        for place, number in enumerate(found.tolist()):
            loose = node.rounded or not number.is_integer()
            if number in own or (codes[place] == UNSEEN and loose and rounded(number) in near):
                codes[place] = own.get(number, near.get(rounded(number)))
    return codes
