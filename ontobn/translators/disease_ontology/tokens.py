"""Finding the relation tokens in a definition, however they are spelt, and the text that each governs."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

_GAP = r"[ _]*"
_START = r"(?<![a-z])"
# Where a token is fused with the next word, these words keep their "in": "has_material_basis_insufficient".
_IN_WORDS = "sufficien|herit|fect|flam|activ|creas|jur|halat|gest|adequa|stabil|sert|complet|tra|ter"
_IN = rf"(?:[ _]*in\b|_in(?!{_IN_WORDS}))"
_RELATIONS = {
    "has_symptom": rf"(?:ha(?:s|ve){_GAP}symptoms?(?![a-z])|has_symptom|_symptom)"
    r"(?: (?:of|including|such as|like|that include)\b)?",
    "has_material_basis_in": rf"(?:(?:ha(?:s|ve)|with){_GAP}(?:a |its )?(?:material|physical){_GAP}basis"
    rf"|material_basis){_IN}?",
    "results_in_formation_of": rf"results?{_GAP}in{_GAP}(?:the )?formation(?:{_GAP}of|_)",
    "results_in": rf"results{_GAP}in(?![a-z])|results_in(?!{_IN_WORDS})|results_(?=in)|result_in",
    "transmitted_by": rf"transmitted{_GAP}(?:by|through|via)(?![a-z])|transmi(?:tted|ssion)_by",
    "caused_by": rf"caused{_GAP}by(?![a-z])|caused_by",
}
_TOKEN = re.compile(
    _START + "(?:that_|_)?(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _RELATIONS.items()) + ")_*",
    re.IGNORECASE,
)
_SPELLING = re.compile(
    r"\bh?has[ _]+(?P<symptom>[a-z]{5,9})(?![a-z])(?![ _]+ba)|\bh?has[ _]+(?P<material>[a-z]{6,10})(?=[ _]+ba)"
    r"|(?<=material[ _])(?P<basis>[a-z]{4,6})(?=[ _]in)|\b(?P<verb>[a-z]{5,12})(?=_(?:by|in)\b)|\b(?P<has>hhas)(?=_)"
)
_MEANT = {"symptom": ("symptom",), "material": ("material",), "basis": ("basis",), "has": ("has",)}
_VERBS = ("results", "transmitted", "caused")
_NEGATED = re.compile(
    r"(?:\b(?:not|never|nor|neither|cannot)|n't)(?: (?:\w+ly|be|been|known to be|thought to be))* $"
)


class Token(NamedTuple):
    """A relation, with all the text up to the next token."""

    relation: str
    spelt: str
    text: str
    negated: bool = False
    bracketed: bool = False


def tokens_in(definition: str) -> list[Token]:
    """
    >>> [(token.relation, token.text) for token in tokens_in("It has sypmtoms fever and is caused by fleas.")]
    [('has_symptom', 'fever and is'), ('caused_by', 'fleas.')]
    """
    text = _SPELLING.sub(_respelt, " ".join(unicodedata.normalize("NFKC", definition).split()))
    matches = list(_TOKEN.finditer(text))
    ends = [match.start() for match in matches[1:]] + [len(text)]
    return [
        Token(
            str(match.lastgroup),
            match[0],
            text[match.end() : end].strip(" :"),
            negated=bool(_NEGATED.search(text, max(0, match.start() - 40), match.start())),
            bracketed=text.endswith("(", 0, match.start()),
        )
        for match, end in zip(matches, ends, strict=False)
    ]


def _respelt(match: re.Match[str]) -> str:
    slot = str(match.lastgroup)
    word = _nearest(match[slot], _MEANT.get(slot, _VERBS))
    return match.string[match.start() : match.start(slot)].replace("hhas", "has") + word


@cache
def _nearest(word: str, meant: tuple[str, ...]) -> str:
    if word.startswith(meant):
        return word
    return next(
        iter(get_close_matches(word.removesuffix("s") if "symptom" in meant else word, meant, 1, 0.8)), word
    )
