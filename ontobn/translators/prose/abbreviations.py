"""The abbreviations that a text defines, as in "acute renal failure (ARF)".

The long form is found by the method of Schwartz and Hearst (2003): the letters of the short form stand in it in order,
and the first begins a word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_IN_BRACKETS = re.compile(r" [(\[]((?=[^\s)\]]{0,9}[A-Z])\w[\w+/-]{1,9})(?:[)\]]|[;,] )")
_CLAUSE_END = re.compile(r".*(?:[.;:] | \()", re.DOTALL)
_NUMERAL = re.compile("[IVX]+")


class Abbreviation(NamedTuple):
    """`start` and `end` are those of the long form."""

    short: str
    start: int
    end: int


def abbreviations_in(text: str) -> Iterator[Abbreviation]:
    """
    >>> list(abbreviations_in("It gave acute renal failure (ARF) in some (Table)."))
    [Abbreviation(short='ARF', start=8, end=27)]
    """
    for found in _IN_BRACKETS.finditer(text):
        short, end = found[1], found.start()
        if short.endswith("s") and len(short) > 2 and short[-2].isupper():
            short = short[:-1]
        if not _NUMERAL.fullmatch(short) and (
            length := _long_form_length(short, text[max(0, end - 120) : end])
        ):
            yield Abbreviation(short, end - length, end)


def places_of(short: str, text: str) -> Iterator[tuple[int, int]]:
    """Where it stands as a word, in the singular or the plural."""
    start = text.find(short)
    while start >= 0:
        end = start + len(short)
        end += text.startswith("s", end)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(short, end)


def _long_form_length(short: str, before: str) -> int:
    if clause := _CLAUSE_END.match(before):
        before = before[clause.end() :]
    letters = [letter for letter in short.lower() if letter.isalnum()]
    words = before.split(" ")[-min(len(letters) + 5, 2 * len(letters)) :]
    initials = words[-len(letters) :]
    if [word[:1].lower() for word in initials] == letters:
        return len(" ".join(initials))
    phrase = " ".join(words).replace("İ", "I").lower()
    place = len(phrase)
    for letter in reversed(letters[1:]):
        if (place := phrase.rfind(letter, 0, place)) < 0:
            return 0
    place = phrase.rfind(letters[0], 0, place)
    while place > 0 and phrase[place - 1].isalnum():
        place = phrase.rfind(letters[0], 0, place)
    return len(phrase) - place if 0 <= place < len(phrase) - len(short) else 0
