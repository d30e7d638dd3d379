"""Going through JSON value by value, without holding all of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

_LONGEST = 64 << 20
_MARK = re.compile(r"[^ \t\n\r]")
_decoded = json.JSONDecoder().raw_decode


class JsonStream:
    """Over a text in pieces. It raises `ValueError` where the text is not as expected.

    >>> stream = JsonStream(iter(['{"a": [1', '2, {}], "b": []}']))
    >>> [(key, [stream.value()[0] for _ in stream.items()]) for key in stream.members()]
    [('a', [12, {}]), ('b', [])]
    """

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts, self._text, self._place = texts, "", 0

    def members(self) -> Iterator[str]:
        """The keys of an object. Each one's value must be read before the next."""
        for _ in self._listed("{", "}"):
            if not isinstance(key := self.value()[0], str):
                raise ValueError("no key")
            self._expect(":")
            yield key

    def items(self) -> Iterator[None]:
        """Stops before each item of an array, which must then be read."""
        return self._listed("[", "]")

    def value(self) -> tuple[Any, str]:
        """The next value, with its text."""
        self.peek()
        while True:
            try:
                value, end = _decoded(self._text, self._place)
            except (ValueError, RecursionError) as error:
                if not self._read_on():
                    raise ValueError("no JSON value") from error
                continue
            if end < len(self._text) or not self._read_on():  # A number may go on in the next piece.
                start, self._place = self._place, end
                return value, self._text[start:end]

    def peek(self) -> str:
        """The next mark, or "" at the end."""
        while not (found := _MARK.search(self._text, self._place)):
            if not self._read_on():
                return ""
        self._place = found.start()
        return found[0]

    def _listed(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._expect(",")
                yield
        self._expect(closing)

    def _expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"no {mark}")
        self._place += 1

    def _read_on(self) -> bool:
        if len(self._text) - self._place > _LONGEST or not (piece := next(self._texts, "")):
            return False
        self._text, self._place = self._text[self._place :] + piece, 0
        return True
