"""Finding the relation tokens in a sentence, however they are spelt, and the cues of findings that have no token."""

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
_SIGNS = (
    r"(?:symptoms?|signs|manifestations|(?:clinical|presenting|key|common|other|additional|main) features)"
)
_ARE = r"(?:are|is)(?! (?:\w+ly )?(?:\w+ed|not|more|similar|like|due|present|absent)\b)"
_CUES = {
    "has_symptom": r"(?:characteri[sz]ed|marked|manifested|typified)(?: \w+ly| in \w+)?[ _]by"
    r"|(?:presents?|presenting|manifests?|manifesting)(?: \w+ly)? (?:with|as)"
    rf"|{_SIGNS}(?: of (?:\w+ ){{0,2}}\w+)?(?: may| can| might| also| often| \w+ly)* "
    rf"(?:includes?|involves?|consists? of|{_ARE})",
    "results_in": r"(?:(?<=that )|(?<=which )|(?<=and )|(?<=it )|(?<=also ))(?:causes|leads to)"
    r"|(?:can|may) (?:cause|lead to)",
}
_FORMS = [
    *(f"(?P<{name}>{form})" for name, form in _RELATIONS.items()),
    *(f"(?P<cue_{name}>{form})(?![a-z])" for name, form in _CUES.items()),
]
_TOKEN = re.compile(rf"{_START}(?:that_|_)?(?:{'|'.join(_FORMS)})_*", re.IGNORECASE)
_SPELLING = re.compile(
    r"\bh?has[ _]+(?P<symptom>[a-z]{5,9})(?![a-z])(?![ _]+ba)|\bh?has[ _]+(?P<material>[a-z]{6,10})(?=[ _]+ba)"
    r"|(?<=material[ _])(?P<basis>[a-z]{4,6})(?=[ _]in)|\b(?P<verb>[a-z]{5,12})(?=_(?:by|in)\b)|\b(?P<has>hhas)(?=_)"
)
_MEANT = {"symptom": ("symptom",), "material": ("material",), "basis": ("basis",), "has": ("has",)}
_VERBS = ("results", "transmitted", "caused")
# The words that can deny or hedge a token: "is not directly", "is thought to be", "possibly".
_LEAD = re.compile(r"(?:\b(?!(?:that|which|and|but)\b)[\w'’]+ ){0,5}$")
_OWN_CLAUSE = re.compile(r"(?:[,;]|\b(?:and|or|is|are|be|being))(?: (?:\w+ly|often|also|not))*$")


class Token(NamedTuple):
    """A relation, with its `lead` before it and all the `text` up to the next token."""

    relation: str
    spelt: str
    text: str
    lead: str = ""
    is_aside: bool = False
    is_cue: bool = False


def tokens_in(sentence: str) -> list[Token]:
    """
    >>> [(token.relation, token.text) for token in tokens_in("It has sypmtoms fever and is caused by fleas.")]
    [('has_symptom', 'fever and is'), ('caused_by', 'fleas.')]
    """
    text = _SPELLING.sub(_respelt, " ".join(unicodedata.normalize("NFKC", sentence).split()))
    matches = list(_TOKEN.finditer(text))
    tokens: list[Token] = []
    for index, match in enumerate(matches):
        start = matches[index - 1].end() if index else 0
        end = matches[index + 1].start() if index + 1 < len(matches) else len(text)
        relation = str(match.lastgroup).removeprefix("cue_")
        is_cue = relation != match.lastgroup
        before = text[max(start, match.start() - 60) : match.start()]
        lead = found[0] if (found := _LEAD.search(before)) else ""
        if tokens and tokens[-1].relation == relation and before.endswith((" or ", " nor ")):
            lead = tokens[-1].lead  # "may be caused by soot or caused by smoke"
        governed = text[match.end() : end].strip(" :")
        tokens.append(Token(relation, match[0], governed, lead, before.endswith("("), is_cue))
    return tokens


def explains_a_symptom(tokens: list[Token], index: int) -> bool:
    """A bare "caused by" tells of the last of several symptoms, if the sentence gives the disease a cause of its own.

    >>> explains_a_symptom(tokens_in("It has_symptom rash and pain caused by wax, has_material_basis_in soot."), 1)
    True
    """
    return (
        index > 0
        and (tokens[index - 1].relation, tokens[index].relation) == ("has_symptom", "caused_by")
        and " and " in tokens[index - 1].text
        and not _OWN_CLAUSE.search(tokens[index - 1].text[-60:])
        and any(one.relation == "has_material_basis_in" for one in tokens)
    )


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
