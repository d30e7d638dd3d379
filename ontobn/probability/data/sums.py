"""Notes that count or list something, and so add up over the batches of a table."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Self

from ontobn.messages import Message


class Summed(Message):
    """A note that `words` makes of some `amounts`: numbers or lists.

    Notes of the same `topic` add up, and keep the first one's words, with any example in them.

    >>> first, second = (Summed("odd", "{} rows are odd.".format, rows) for rows in (2, 3))
    >>> notes_of_all([first, "No doses.", second, "No doses."])
    ['5 rows are odd.', 'No doses.']
    """

    topic: Hashable
    words: Callable[..., str]
    amounts: tuple[Any, ...]

    def __new__(cls, topic: Hashable, words: Callable[..., str], *amounts: Any) -> Self:
        note = super().__new__(cls, words(*amounts))
        note.topic, note.words, note.amounts = topic, words, amounts
        return note

    def plus(self, other: "Summed") -> "Summed":
        sums = (own + more for own, more in zip(self.amounts, other.amounts, strict=True))
        return Summed(self.topic, self.words, *sums)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts  # Its words cannot be pickled.


def notes_of_all(notes: Iterable[str]) -> list[str]:
    """The notes of several batches, as those of one table."""
    found: dict[Hashable, str] = {}
    for note in notes:
        key = (Summed, note.topic) if isinstance(note, Summed) else note
        earlier = found.get(key)
        found[key] = earlier.plus(note) if isinstance(earlier, Summed) and isinstance(note, Summed) else note
    return list(found.values())
