"""The verbal and numerical scale (Charitos and others, Figure 4), and answers given on it."""

import re
from typing import NamedTuple

from ontobn.errors import OntobnError


class Answer(NamedTuple):
    """A probability, and the range that the answer may stand for. Only a word has a range."""

    value: float
    low: float
    high: float


class Anchor(NamedTuple):
    word: str
    mark: int
    answer: Answer


# A word reaches half way to its neighbours. The ends stop short of 0 and 1, so that no finding is impossible.
SCALE = (
    Anchor("(almost) certain", 100, Answer(0.99, 0.925, 0.999)),
    Anchor("probable", 85, Answer(0.85, 0.8, 0.925)),
    Anchor("expected", 75, Answer(0.75, 0.625, 0.8)),
    Anchor("fifty-fifty", 50, Answer(0.5, 0.375, 0.625)),
    Anchor("uncertain", 25, Answer(0.25, 0.2, 0.375)),
    Anchor("improbable", 15, Answer(0.15, 0.075, 0.2)),
    Anchor("(almost) impossible", 0, Answer(0.01, 0.001, 0.075)),
)
WORDS = tuple(anchor.word for anchor in SCALE)

_NUMBER = re.compile(r"((?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e-\d+)?) ?(%|per ?cent)?")
_COUNT = r"([1-9]\d{0,2}(?:[., ]\d{3}){1,3}|\d{1,12})"
# Only 1 may stand before a slash: 40/60 could be odds.
_FREQUENCY = re.compile(rf"{_COUNT} (?:in|of|out of) {_COUNT}|(1) ?/ ?{_COUNT}")


class AnswerError(OntobnError):
    """A text is no answer, or could be either of two."""


def answer_of(text: str) -> Answer:
    """A bare number below 1 is a probability, and one above 1 a percentage.

    >>> [answer_of(text).value for text in ("Probable", "0,85", "85", "85 %", "17 in 20", "certain")]
    [0.85, 0.85, 0.85, 0.85, 0.85, 0.99]
    """
    plain = " ".join(text.casefold().split())
    word = "fiftyfifty" if re.fullmatch(r"50 ?[-–/:] ?50", plain) else re.sub(r"[\s().\-‐‑–]", "", plain)
    for anchor in SCALE:
        bare = anchor.word.removeprefix("(almost) ").replace("-", "")
        if word == bare or ("almost" in anchor.word and word in (f"almost{bare}", f"{bare}almost")):
            return anchor.answer
    if number := _NUMBER.fullmatch(plain):
        value = float(number[1].replace(",", "."))
        if value == 1 and not number[2]:
            raise AnswerError(f"'{text}' may be 1% or 100%. Write '1 percent', '100 percent' or 'certain'.")
        value = float(f"{value / 100:.15g}") if number[2] or value > 1 else value
    elif frequency := _FREQUENCY.fullmatch(plain):
        some, among = (int(re.sub(r"\D", "", count)) for count in filter(None, frequency.groups()))
        value = some / among if among else 2
    else:
        raise AnswerError(
            f"'{text}' is neither a number, such as 85% or 1 in 20, nor one of: {', '.join(WORDS)}."
        )
    if value > 1:
        raise AnswerError(f"'{text}' is not between 0 and 100%.")
    return Answer(value, value, value)


def is_bare_number(text: str) -> bool:
    """Whether only its size tells a percentage from a probability."""
    number = _NUMBER.fullmatch(text)
    return bool(number and not number[2])
