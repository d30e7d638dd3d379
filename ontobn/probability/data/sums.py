"""Notes that count or list something, and so add up over the batches of a table."""

from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any, Self

from ontobn.messages import Message
from ontobn.probability.data.omissions import Omissions
from ontobn.reasoning.wording import counted


class Summed(Message):
    """A note that `words` makes of some `amounts`: numbers or lists.

    Notes of the same `topic` add up, and keep the words of the one whose example is in the earliest `row`.

    >>> first, second = (Summed("odd", "{} rows are odd.".format, rows) for rows in (2, 3))
    >>> notes_of_all([first, "No doses.", second, "No doses."])
    ['5 rows are odd.', 'No doses.']
    """

    topic: Hashable
    words: Callable[..., str]
    amounts: tuple[Any, ...]
    row: int

    def __new__(cls, topic: Hashable, words: Callable[..., str], *amounts: Any, row: int = 0) -> Self:
        note = super().__new__(cls, words(*amounts))
        note.topic, note.words, note.amounts, note.row = topic, words, amounts, row
        return note

    def plus(self, other: "Summed") -> "Summed":
        sums = (own + more for own, more in zip(self.amounts, other.amounts, strict=True))
        first = other if other.row < self.row else self
        return Summed(self.topic, first.words, *sums, row=first.row)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts  # Its words cannot be pickled.


class Cells(dict[str, tuple[int | None, int]]):
    """Some values of a column, each with its first row, from 1, if rows have an order; and its number of rows."""

    def __add__(self, other: "Cells") -> "Cells":
        both = dict(self)
        for text, (row, count) in other.items():
            first, earlier = both.get(text, (row, 0))
            both[text] = min(filter(None, (first, row)), default=None), earlier + count
        return Cells(sorted(both.items(), key=lambda cell: cell[1][0] or 0))

    def in_words(self, omissions: Omissions, most: int = 5, *, values: int = 0) -> str:
        """They may be only the first of so many `values`."""
        cells = []
        for text, (row, count) in islice(self.items(), most):
            where = omissions.place_of(row) if row else counted(count, "row")
            more = f" and {count - 1:,} more" if row and count > 1 else ""
            cells.append(f"'{text.strip()}' in {where}{more}")
        others = max(values, len(self)) - most
        return "; ".join(cells) + (f"; and {others:,} more values" if others > 0 else "")


def notes_of_all(notes: Iterable[str]) -> list[str]:
    """The notes of several batches, as those of one table."""
    found: dict[Hashable, str] = {}
    for note in notes:
        key = (Summed, note.topic) if isinstance(note, Summed) else note
        earlier = found.get(key)
        found[key] = earlier.plus(note) if isinstance(earlier, Summed) and isinstance(note, Summed) else note
    return list(found.values())
