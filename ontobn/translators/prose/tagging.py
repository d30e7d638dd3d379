"""A sentence as a row of tokens, each with a letter for its part of speech.

| `T` a term | `C` a cue | `K` a cue within a compound, as "-induced" | `n` a noun, adjective or number |
| `d` a determiner | `a` an auxiliary | `v` another verb | `r` an adverb, or a phrase such as "known to" |
| `p` a preposition | `c` "and" or "or" | `,` a comma | `w` a relative pronoun | `s` the edge of a clause |

The small closed classes of English are listed, and all other words are told by their ending and their neighbours.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ontobn.translators.prose.claims import Span
from ontobn.translators.prose.cues import CUES, Cue
from ontobn.translators.prose.words import ARTICLES, PREPOSITIONS

TERM = "§"
OCCURRING = frozenset(
    "occur occurs occurred occurring develop develops developed developing appeared appears appearing arose "
    "observed seen noted reported described found detected documented recorded diagnosed began emerged".split()
)
REPORTING = frozenset(
    "show shows showed shown suggest suggests suggested indicate indicates indicated demonstrate demonstrates "
    "demonstrated conclude concluded confirm confirms confirmed found find reveal reveals revealed believe".split()
)
_TOKEN = re.compile(r"-?\w+(?:(?:[-'’]|(?<=\d)[.,/](?=\d)|(?<=g)/)\w+)*%?|[^\s\w]")
_CLASSES = {
    "d": " ".join(ARTICLES)
    + " this these those his her our any no both either neither each such several all",
    "a": "is are was were be been being has have had do does did can could may might will would should must cannot "
    "plays play exerts remains remain remained "
    "become becomes became represents constitutes doesn't didn't don't",
    "v": " ".join(OCCURRING | REPORTING)
    + " include includes including report describe present presents presenting "
    "receive receives receiving taking undergoing using given having involving requiring require requires "
    "exhibit exhibits underwent took gave made makes compared mimicking involves affecting",
    "r": "not also often never still sometimes always thus therefore then further even well now alone itself first "
    "however here too again long worldwide later overall helps helped",
    "p": " ".join(PREPOSITIONS) + " against among versus vs despite about towards toward regarding",
    "c": "and or nor plus / & +",
    ",": ",",
    "w": "which who that",
    "s": "; : . ? ! but although though whereas while because if whether when since where how why unless until",
    "n": "anomaly family italy elderly early daily weekly monthly assembly supply hundred red bed",
}
_TAG_OF = {word: tag for tag, words in _CLASSES.items() for word in words.split()}
_SAID_TO = (
    "known shown found reported thought believed demonstrated observed suggested considered proven proved said "
    "appear appears appeared seem seems seemed tend tends tended likely unlikely able unable failed fails fail "
    "suspected"
)
_PHRASES: dict[tuple[str, ...], Cue | str] = {
    **CUES,
    **{(word, "to"): "r" for word in _SAID_TO.split()},
    **{(word, "as"): "a" for word in "identified recognized recognised established regarded emerged".split()},
    ("as", "well", "as"): "c",
    ("but", "also"): "c",
    ("and", "/", "or"): "c",
    ("such", "as"): "p",
    ("in", "turn"): "r",
    ("one", "of"): "d",
    **{(time, "later"): "r" for time in ("hours", "days", "weeks", "months", "years", "decades")},
    **{
        (degree, word): "r" for degree in ("most", "more", "very") for word in ("often", "commonly", "likely")
    },
}
_NEXT_WORDS: dict[str, set[str]] = {}
for _phrase in _PHRASES:
    _NEXT_WORDS.setdefault(_phrase[0], set()).update(_phrase[1:2])
_PREDICATES = {
    phrase[0] for phrase, cue in _PHRASES.items() if cue == "r" or getattr(cue, "form", "") == "verb"
}
_OF_TIME = ("delayed", "prolonged", "slow")
"""In a list these are adjectives: "fits and delayed recovery"."""
_OF_AN_EFFECT = (
    "decrease",
    "reduction",
    "prevention",
    "attenuation",
    "improvement",
    "risk",
    "incidence",
    "model",
)
_LONGEST = max(map(len, _PHRASES))
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_TERM_TAG = re.compile("T")


class Tagged(NamedTuple):
    """`tags` has a letter for each of the `words`. `terms` and `cues` give, by place, a term's number and the cue.

    The first and the last token are edges. Whatever stood in brackets is gone.
    """

    words: list[str]
    tags: str
    terms: dict[int, int]
    cues: dict[int, Cue]


def masked_words(sentence: str, spans: Sequence[Span]) -> list[str]:
    """In lower case, with `TERM` for each of the spans, which are in order and do not overlap.

    >>> masked_words("Lead-induced Anaemia.", [(0, 4), (13, 20)])
    ['§', '-induced', '§', '.']
    """
    edges = [0, *(edge for span in spans for edge in span), len(sentence)]
    between = (
        sentence[edges[place] : edges[place + 1]].replace(TERM, " ") for place in range(0, len(edges), 2)
    )
    text = f" {TERM} ".join(between).lower()
    return _TOKEN.findall(
        text if text.isascii() else text.replace("‐", "-").replace("‑", "-").replace("–", "-")
    )


def tagged(masked: list[str]) -> Tagged:
    """
    >>> tagged("§ is known to cause severe § ( n = 3 ) in rats".split()).tags
    'sTarCnTpns'
    """
    masked, numbers = _without_asides(masked)
    plain = list(map(_plain_tag, masked))
    words, tags = ["."], ["s"]
    cues: dict[int, Cue] = {}
    done = 0
    for place in [place for place, tag in enumerate(plain) if not tag]:
        if place < done:
            continue
        words += masked[done:place]
        tags += plain[done:place]
        size, word, tag, cue = _token(masked, place, words, tags)
        if cue:
            cues[len(words)] = cue
        if size > 2 and TERM in masked[place : place + size]:
            first = tags.count("T")
            del numbers[first : first + masked[place : place + size].count(TERM)]
        words.append(word)
        tags.append(tag)
        done = place + size
    letters = "".join([*tags, *plain[done:], "s"])
    terms = dict(zip([found.start() for found in _TERM_TAG.finditer(letters)], numbers, strict=True))
    return Tagged([*words, *masked[done:], "."], letters, terms, cues)


def _without_asides(masked: list[str]) -> tuple[list[str], list[int]]:
    """The words outside brackets, and the numbers of the terms among them."""
    if _BRACKETS.keys().isdisjoint(masked):
        return masked, list(range(masked.count(TERM)))
    kept, numbers = [], []
    depth = number = 0
    for word in masked:
        if word in _BRACKETS:
            depth = max(0, depth + _BRACKETS[word])
        elif not depth:
            kept.append(word)
            if word == TERM:
                numbers.append(number)
        number += word == TERM
    return kept, numbers


@lru_cache(maxsize=1 << 16)
def _plain_tag(word: str) -> str:
    """Empty if it depends on the word's neighbours."""
    if word in _NEXT_WORDS or word == "that" or word.endswith("ed"):
        return ""
    return "T" if word == TERM else _TAG_OF.get(word) or _open_tag(word, "", "s")


def _token(
    masked: list[str], place: int, words: list[str], tags: list[str]
) -> tuple[int, str, str, Cue | None]:
    """The number of words in the token at a place, its text and tag, and the cue if it is one."""
    word = masked[place]
    if word == "induced" and _lacks_its_hyphen(masked, place):
        return (1, "-induced", "K", CUES["-induced",]) if tags[-1] == "T" else (1, "-induced", "n", None)
    if tags[-1] in "ar" and (size := _split_passive(masked, place)):
        return size, f"{word} by", "C", CUES[word, "by"]
    if size := _split_protection(masked, place):
        return size, f"{word} against", "C", CUES[word, "against"]
    goes_on = place + 1 < len(masked) and masked[place + 1] in _NEXT_WORDS.get(word, ())
    for size in range(_LONGEST if goes_on else 1, 0, -1):
        if place + size <= len(masked) and (found := _PHRASES.get(tuple(masked[place : place + size]))):
            phrase = " ".join(masked[place : place + size])
            if isinstance(found, str):
                return size, phrase, found, None
            tag = _cue_tag(
                found, phrase, words, tags, masked[place + size] if place + size < len(masked) else "."
            )
            return size, phrase, tag, found if tag in "CK" else None
    if word == "that" and not (tags[-1] in "Tn," and _opens_predicate(masked[place + 1 : place + 3])):
        return 1, word, "s", None
    return 1, word, _TAG_OF.get(word) or _open_tag(word, words[-1], tags[-1]), None


def _lacks_its_hyphen(masked: list[str], place: int) -> bool:
    """As in "a decrease of X induced Y"."""
    return (
        place > 2
        and masked[place - 3] in _OF_AN_EFFECT
        and masked[place - 2] in ("of", "in")
        and _TAG_OF.get("".join(masked[place + 1 : place + 2])) is None
    )


def _split_passive(masked: list[str], place: int) -> int:
    """The number of words in "induced in male rats by" or "caused mainly by", or 0."""
    if (masked[place], "by") not in CUES:
        return 0
    following = "".join(masked[place + 1 : place + 2])
    if following != "in" and not following.endswith("ly"):
        return 0
    for size, word in enumerate(masked[place + 2 : place + 8], 3):
        if word == "by":
            return size
        if _TAG_OF.get(word, "d") != "d":
            break
    return 0


def _split_protection(masked: list[str], place: int) -> int:
    """The number of words in "protects the brain from", or 0."""
    if masked[place] in ("protect", "protects", "protected"):
        for size, word in enumerate(masked[place + 1 : place + 5], 2):
            if word in ("against", "from"):
                return size
            if _TAG_OF.get(word, "d") != "d":
                break
    return 0


def _opens_predicate(words: list[str]) -> bool:
    first = words[0] if words else "."
    return _TAG_OF.get(first) in ("a", "r") or first in _PREDICATES or first.endswith("ly")


def _cue_tag(cue: Cue, phrase: str, words: list[str], tags: list[str], following: str) -> str:
    """Many cues are also adjectives or nouns: "an increased risk", "the increase in"."""
    if cue.form == "compound":
        return "K" if tags[-1] == "T" else "n"
    if phrase == "for":
        return "C" if tags[-1] == "T" and following == TERM else "p"
    if cue.form != "verb" or " " in phrase:
        return "C"
    before = next(tag for tag in reversed(tags) if tag != "r")
    if _TAG_OF.get(following) in ("p", "s", ","):
        return "v" if phrase.endswith("ed") else "n"
    if phrase in _OF_TIME and (before in "c," or words[-1] == "but") and _TAG_OF.get(following) != "d":
        return "n"
    if words[-1] == "but" and phrase.endswith(("ed", "s")):
        return "C"
    if before in "dsvCK" or (before == "p" and words[-1] != "to"):
        return "n"
    is_adjective = phrase.endswith("ed") or phrase == "lower"
    return (
        "n"
        if is_adjective and words[-1] in ("had", "have") and following in ("risk", "rates", "odds")
        else "C"
    )


def _open_tag(word: str, before: str, tag_before: str) -> str:
    if word[0] == "-":
        return "n"
    if word.endswith("ly"):
        return "r"
    if (
        word.endswith("ed")
        and "-" not in word
        and (tag_before in "Taw" or before == "we" or before.endswith("ts"))
    ):
        return "v"
    return "n"
