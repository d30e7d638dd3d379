"""What `fit` tells of the arithmetic that it found."""

from typing import NamedTuple

from ontobn.reasoning.wording import counted


class PastRule(NamedTuple):
    """An `equation`, and the `rule` that allows for rounding. Of the `rows` that have its values, some are `broken`.

    `broken_rows` numbers these from 1, unless they are in a database, and `examples` has the first in words.
    """

    equation: str
    rule: str
    rows: int
    broken: int
    broken_rows: tuple[int, ...]
    examples: tuple[str, ...]


class Arithmetic(NamedTuple):
    """`notes` say where the search was cut short."""

    rules: tuple[PastRule, ...] = ()
    notes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        lines = []
        for one in self.rules:
            share = f"{one.rows - one.broken:,} of" if one.broken else "all"
            lines += [f"Found that {one.equation}, in {share} {counted(one.rows, 'row')}."]
            lines += [f"  It is kept as a rule for checking plans: {one.rule}"]
            lines += [f"  Check: it is broken in {example}" for example in one.examples]
            if rest := one.broken - len(one.examples):
                rows = counted(rest, "more row" if one.examples else "row")
                lines += [f"  Check: it is broken in {rows}. To list them, flag the past plans."]
        return lines
