"""Where in a text the letters of a name stand.

A name's key is the keys of its words run together. One set holds each key and each beginning of one, so the search
goes word by word from those words of a text that begin a name, and its time does not depend on the number of names.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, compress, count

from ontobn.translators.prose.spelling import WordKeys, beginnings, pieces_of
from ontobn.translators.prose.term_names import Name

Span = tuple[int, int, bool]
"""A start, an end, and whether it is only the beginning of a name, which may go on after "and" or "or"."""
CONJUNCTIONS = frozenset({"and", "or"})
END = "\0"
"""A word that is put after a text, and with which no name goes on."""


class NameIndex:
    def __init__(self, names: Iterable[Name]) -> None:
        self.keys = WordKeys()
        self.beginnings: set[str] = set()
        self.names: dict[str, list[Name]] = {}
        word_beginnings = cache(beginnings)
        for name in (one for one in names if END not in one.text):
            key = ""
            for word in filter(None, map(self.keys.__getitem__, pieces_of(name.text))):
                for part in word_beginnings(word):
                    self.beginnings.add(key + part)
                key += word
                self.beginnings.add(key)
            self.names.setdefault(key, []).append(name)

    def key_of(self, phrase: str) -> str:
        return "".join(map(self.keys.__getitem__, pieces_of(phrase)))

    def spans_in(self, text: str) -> Iterator[Span]:
        """In the order of their starts, and the longest first.

        >>> list(NameIndex([Name(0, "renal failure", "x")]).spans_in("renal or renal failure"))
        [(0, 5, True), (9, 22, False)]
        """
        pieces = pieces_of(text)
        keys = [*map(self.keys.__getitem__, pieces), END]
        letters = [0, *accumulate(map(len, pieces))]  # Piece number n starts at letters[n] + n.
        for first in compress(count(), map(self.beginnings.__contains__, keys)):
            start, key, last = letters[first] + first, keys[first], first
            spans = []
            while True:
                end, following = letters[last + 1] + last, last + 1
                if key in self.names:
                    spans.append((start, end, False))
                while not keys[following]:
                    following += 1
                if key + keys[following] not in self.beginnings:
                    break
                key, last = key + keys[following], following
            if following > last + 1 or keys[following] in CONJUNCTIONS:
                spans.append((start, end, True))
            yield from reversed(spans)
