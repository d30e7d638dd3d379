"""What the distinct values of a column mean: blanks, names, codes, or numbers in one unit."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from ontobn.cells.numbers import numbers, proven_mark
from ontobn.cells.values import ColumnError, is_blank_mark, key, tidy
from ontobn.probability.data.intervals import Interval, bounds, intervals
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.units import (
    GRAY,
    Unit,
    dose_unit,
    heading_unit,
    unit_named,
    usual_unit,
    without_unit,
)
from ontobn.probability.inference.contraction import Array
from ontobn.reasoning.wording import listed

_DASHES = {"-", "--", "---", "–", "—"}
NO_NUMBER = {
    "unknown",
    "unk",
    "nk",
    "missing",
    "not known",
    "not done",
    "not recorded",
    "not measured",
    "unbekannt",
}
"""Blanks among numbers. Among names they may be a category."""
_CODE = re.compile(r"0\d+(?:\.\d+)?|[a-z]\d\d+\.\d+|[ev]\d\d\d?|\d{16,}", re.IGNORECASE)
"""A leading zero, a code of the ICD, or more digits than a number holds."""
_MEASURED = re.compile(
    r"\b(age|duration|days?|weeks?|months?|years?|time|length|weight|height|bmi|volume|size|interval)\b"
)
_DOSE = re.compile(r"\b(doses?|c?gy|dpf|rx|prescri\w+)\b")
_COUNTED = re.compile(
    r"\b(fractions?|fx|energy|beams?|n?fields?|stage|grade|code|icd\w*|site|histology|class|type|category)\b"
)


class Hints:
    """What the names of a variable and its column say of its numbers."""

    def __init__(self, names: Iterable[str]) -> None:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", " ".join(names)).lower()
        self.words = words
        self.dose = bool(_DOSE.search(words))
        self.measured = bool(_MEASURED.search(words))
        self.counted = bool(_COUNTED.search(words))
        self.age = "age" in words.split()
        named = re.findall(r"\b(?:days|weeks|months|years|hours)\b", words) or re.findall("fractions$", words)
        is_lifetime = self.age and not re.search("gestation|natal", words)
        self.unit = None if self.dose else unit_named(named[0] if named else "years" if is_lifetime else "")


class Values:
    """A column's distinct values after recoding: `texts`, with "" for a blank, and their `keys` and `numbers`.

    A declared state is never taken for a mark of a missing value. `names` are those of the variable, and `usual` is
    the decimal mark to expect. A `unit` that the file's format fixes counts as one in the heading.
    """

    def __init__(
        self,
        raw: Sequence[str],
        column: str,
        node: NodeMapping,
        mapping: DataMapping,
        *,
        states: Sequence[str] = (),
        names: Sequence[str] = (),
        usual: str | None = None,
        unit: str | None = None,
    ) -> None:
        self._heading_unit = unit_named(unit) if unit else heading_unit(column)
        self.column, self.node, self.states = column, node, states
        self.hints = Hints([*names, column])
        self._names, self._decimal, self._usual = names, mapping.decimal, usual
        self.texts, self.keys = list(raw), list(raw)
        self._worded = {
            place for place, text in enumerate(raw) if text.strip("0123456789") != "." or text == "."
        }
        """The places of all but plain fractions, which a long column is made of."""
        for place in self._worded:
            self.texts[place] = tidy(raw[place])
            self.keys[place] = key(self.texts[place])
        self.code = self._first_code()
        """A value that shows the column to hold codes, in which 011 is not 11."""
        self.is_coded = bool(self.code) if node.codes is None else node.codes
        empty = [place for place in self._worded if not self.keys[place]]
        self._recode(dict.fromkeys([*node.missing, *mapping.missing], "") | dict(node.recode))
        marks = self._blank_marks().difference(map(key, [*states, *node.recode.values()]))
        self._set({place: "" for place in self._worded if self.keys[place] in marks})
        self._set({place: node.blank for place in empty if node.blank and not self.texts[place]})

    def under(self, states: Sequence[str], node: NodeMapping) -> "Values":
        """The same values, once a fit has settled the states."""
        other = copy(self)
        other.states, other.node = states, node
        other.__dict__.pop("state_numbers", None)
        other.__dict__.pop("state_intervals", None)
        return other

    @cached_property
    def numbers(self) -> Array:
        """In the `unit`, and NaN for what is none."""
        found = np.array(self._amounts)
        for place in np.flatnonzero(self._factors != 1).tolist():
            found[place] = float(f"{found[place] * self._factors[place]:.12g}")
        return found

    def converted(self, place: int) -> str:
        """A number in the variable's unit, if it was written in another."""
        is_converted = self._factors[place] != 1 and self.numbers[place] == self.numbers[place]
        return f"{self.numbers[place]:.4g} {self.unit.name}" if is_converted and self.unit else ""

    @cached_property
    def ranges(self) -> dict[int, Interval]:
        """By place, the values that are censored or a range, such as <3 and 10-20."""
        places = [] if self.is_coded else np.flatnonzero(np.isnan(self._amounts)).tolist()
        texts = [self._parts[0][place] for place in places]
        found = bounds(texts, self.column, decimal=self._decimal or self._mark_in_use(), usual=self._usual)
        return {
            place: one.scaled(self._factors[place])
            for place, one in zip(places, found, strict=True)
            if one and not math.isnan(self._factors[place])
        }

    @cached_property
    def state_numbers(self) -> list[float]:
        return numbers(
            [without_unit(key(state))[0] for state in self.states], "states", decimal=self._state_mark
        )

    @cached_property
    def state_intervals(self) -> list[Interval | None]:
        return intervals(self.states)

    @cached_property
    def unit(self) -> Unit | None:
        """That of the variable if it has one, or else the one that its name or the column shows."""
        if own := self._own_unit():
            return own
        heading, written = self._heading_unit, self._parts[1]
        if not (heading or written):
            return None
        pairs = enumerate(self._amounts)
        plain = self._known or [
            amount for place, amount in pairs if amount == amount and place not in written
        ]
        if heading and not self._known:
            return heading
        units = [heading] if heading else list(written.values())
        if not plain:
            return GRAY if GRAY.quantity in (unit.quantity for unit in units) else usual_unit(units)
        if self.hints.unit and not (heading and self.hints.age):
            return self.hints.unit
        if any(unit.quantity == GRAY.quantity for unit in units) or (self.hints.dose and self.node.fitted):
            return dose_unit(plain)
        if self.hints.dose and not self._known and len(written) < len(plain):
            return dose_unit(plain)
        if heading or self._known or len(written) < len(plain):
            return heading
        if len(names := sorted({unit.name for unit in units})) > 1:
            raise ColumnError(
                self.column,
                f"it has the units {listed(names)}, and it is not known which one a plain number is in. "
                f'Put unit = "{names[0]}", or another, under its node in a mapping file.',
            )
        return units[0]

    @cached_property
    def taken_as_written(self) -> list[int]:
        """The places of the values that have a unit, where the variable has none and they all have the same."""
        written = self._parts[1]
        return list(written) if not self.unit and len(set(written.values())) == 1 else []

    @property
    def is_converted(self) -> bool:
        """Whether the heading gives all values another unit than the variable has, so that 60 is not the state 60."""
        heading = self._heading_unit
        return bool(heading and self.unit and heading != self.unit and not self.is_coded)

    @cached_property
    def _parts(self) -> tuple[list[str], dict[int, Unit]]:
        """Each key without its unit, and by place the units that are written."""
        if self.is_coded:
            return [""] * len(self.keys), {}
        texts, units = list(self.keys), {}
        for place in self._worded:
            texts[place], unit = without_unit(self.keys[place])
            if unit:
                units[place] = unit
        if (
            units
            and not self.states
            and 2 * sum(one[:1].isalpha() for one in self.keys) > sum(map(bool, self.keys))
        ):
            return self.keys, {}  # Among names, one such as 10 mg is a name too.
        return texts, units

    @cached_property
    def _amounts(self) -> list[float]:
        known = () if self._heading_unit else self._known
        return numbers(self._parts[0], self.column, decimal=self._decimal, usual=self._usual, known=known)

    @cached_property
    def _factors(self) -> Array:
        """What brings each value to the `unit`; NaN if it measures something else."""
        heading, unit = self._heading_unit, self.unit
        if heading and unit and heading.quantity != unit.quantity:
            reason = (
                f"it is in {heading.name}, but its variable is in {unit.name}. Give a column in that unit."
            )
            raise ColumnError(self.column, reason)

        def factor(own: Unit) -> float:
            return own.size / unit.size if unit and own.quantity == unit.quantity else math.nan

        factors = np.full(len(self.keys), factor(heading) if heading else 1.0)
        factors[list(self._parts[1])] = list(map(factor, self._parts[1].values()))
        factors[self.taken_as_written] = 1
        return factors

    @cached_property
    def _known(self) -> list[float]:
        """Numbers that the variable is known to take."""
        ends = (end for one in self.state_intervals if one for end in one[:2])
        return [number for number in (*self.state_numbers, *ends) if math.isfinite(number)]

    @property
    def _state_mark(self) -> str:
        """No setting reaches a network's own states, and few of them group thousands."""
        return "," if any("," in state and "." not in state for state in self.states) else "."

    def _mark_in_use(self) -> str | None:
        return proven_mark(self._parts[0][:1000])

    def _own_unit(self) -> Unit | None:
        units = (
            unit_named(self.node.own_unit or ""),
            *(without_unit(key(state))[1] for state in self.states),
            *map(heading_unit, self._names),
        )
        return next(filter(None, units), None)

    def _first_code(self) -> str | None:
        """Later data is read as the variable's states were."""
        if self.node.bins or self.node.span or self.node.unit:
            return None
        codes = [text for text in self.states or self.texts if _CODE.fullmatch(text)]
        if codes and (self.hints.dose or self.hints.measured) and not self.hints.counted:
            return None  # Fixed-width exports pad their numbers with zeros.
        return min(codes, default=None)

    def _recode(self, changes: dict[str, str]) -> None:
        if not changes:
            return
        written = list(map(key, changes))
        by_key = dict(zip(written, changes.values(), strict=True))
        amounts = numbers([without_unit(one)[0] for one in written], self.column, decimal=".")
        by_number = dict(zip(amounts, changes.values(), strict=True))  # "2" also recodes "2.0".
        by_number.pop(math.nan, None)
        own = self._amounts if by_number else [math.nan] * len(self.keys)
        meant = (by_key.get(one, by_number.get(number)) for one, number in zip(self.keys, own, strict=True))
        self._set({place: text for place, text in enumerate(meant) if text is not None})

    def _blank_marks(self) -> set[str]:
        """A dash is a value beside a plus, as in a receptor's status."""
        words = {self.keys[place] for place in self._worded}
        marks = set(filter(is_blank_mark, words))
        if not any(text.strip("+/-") == "" and "+" in text for text in (*words, *self.states)):
            marks |= _DASHES
        if vague := words & NO_NUMBER:
            others = list(map(key, self.states)) or set(self.keys) - marks - vague
            if others and all(one.lstrip("<>≤≥=+-.[( ")[:1].isdecimal() for one in others):
                marks |= vague
        return marks

    def _set(self, texts: Mapping[int, str]) -> None:
        for place, text in texts.items():
            self.texts[place], self.keys[place] = text, key(text)
        self._worded.update(texts)
        for name in ("_parts", "_amounts"):
            self.__dict__.pop(name, None)
