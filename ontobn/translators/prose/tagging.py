"""A sentence as a row of tokens, each with a letter for its part of speech.

| `T` a term | `C` a cue | `K` a cue within a compound, as "-induced" | `n` a noun, adjective or number |
| `d` a determiner | `a` an auxiliary | `v` another verb | `r` an adverb, or a phrase such as "known to" |
| `p` a preposition | `c` "and" or "or" | `,` a comma | `w` a relative pronoun | `s` the edge of a clause |

The small closed classes of English are listed, and all other words are told by their ending and their neighbours.
"""

import re
from collections.abc import Sequence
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
    "remains remain remained become becomes became represents constitutes doesn't didn't don't",
    "v": " ".join(OCCURRING | REPORTING)
    + " include includes including report describe present presents presenting "
    "receive receives receiving taking undergoing using given having involving requiring require requires plays "
    "play exerts exhibit exhibits underwent took gave made makes compared mimicking involves affecting",
    "r": "not also often never still sometimes always thus therefore then further even well now alone itself first "
    "however here too again long",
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
}
_LENGTHS: dict[str, list[int]] = {}
for _first, _length in sorted({(phrase[0], len(phrase)) for phrase in _PHRASES}, reverse=True):
    _LENGTHS.setdefault(_first, []).append(_length)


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
    words, tags = ["."], ["s"]
    terms: dict[int, int] = {}
    cues: dict[int, Cue] = {}
    place = depth = number = 0
    while place < len(masked):
        word = masked[place]
        length, tag = 1, ""
        if word in "([":
            depth += 1
        elif word in ")]":
            depth = max(0, depth - 1)
        elif word == TERM:
            if not depth:
                terms[len(words)], tag = number, "T"
            number += 1
        elif not depth:
            tag = _TAG_OF.get(word, "")
            for size in _LENGTHS.get(word, ()):
                if found := _PHRASES.get(tuple(masked[place : place + size])):
                    length, word = size, " ".join(masked[place : place + size])
                    following = masked[place + size] if place + size < len(masked) else "."
                    tag = found if isinstance(found, str) else _cue_tag(found, word, words, tags, following)
                    if isinstance(found, Cue) and tag in "CK":
                        cues[len(words)] = found
                    break
            if word == "that" and not (tags[-1] in "Tn," and _opens_predicate(masked[place + 1 : place + 3])):
                tag = "s"
            tag = tag or _open_tag(word, words[-1], tags[-1])
        if tag:
            words.append(word)
            tags.append(tag)
        place += length
    return Tagged([*words, "."], "".join(tags) + "s", terms, cues)


def _opens_predicate(words: list[str]) -> bool:
    first = words[0] if words else "."
    return _TAG_OF.get(first) in ("a", "r") or first in _LENGTHS or first.endswith("ly")


def _cue_tag(cue: Cue, phrase: str, words: list[str], tags: list[str], following: str) -> str:
    """Many cues are also adjectives or nouns: "an increased risk", "the increase in"."""
    if cue.form == "compound":
        return "K" if tags[-1] == "T" else "n"
    if cue.form != "verb" or " " in phrase:
        return "C"
    before = next(tag for tag in reversed(tags) if tag != "r")
    if _TAG_OF.get(following) in ("p", "s", ","):
        return "v" if phrase.endswith("ed") else "n"
    if before in "dsvCK" or (before == "p" and words[-1] != "to" and not phrase.endswith("ing")):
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
