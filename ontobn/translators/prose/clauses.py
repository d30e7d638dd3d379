"""Cutting the rest of a sentence, after a verb, down to the noun phrases that the verb governs."""

import re
from typing import NamedTuple

# Brackets that are part of a name, as in "t(4;19)(q35;q13)" or "poly(A)", and conjunctions that join no two things.
_WHOLE = re.compile(
    r"""\b[A-Za-z]{1,3}(?:\([^()\s]+\))+ | (?<=\w)\((?!s\))[^()\s]{1,2}\) | \([^()\s]+\)(?=-?\w)
    | \bbetween\ (?:[\w.-]+,?\ ){1,5}?and\b
    | \b(?:one|two|three|\d+|during|before|with|first|second|third|\d+(?:st|nd|rd|th))\ (?:or|and)\ (?=more|both|after
        |without|two|three|second|third|fourth|\d+(?:st|nd|rd|th))
    | \b(?:hour|day|week|month)s?\ or\ (?=(?:day|week|month|year)s?\b)
    | \b(?:infancy|childhood|adolescence|birth)\ or\ (?=(?:early\ |in\ )?(?:infancy|childhood|adolescence|adulthood))
    """,
    re.VERBOSE,
)
_MARKS, _STAND_INS = "();, ", "\ue001\ue002\ue003\ue004\ue005"
_HIDDEN, _SHOWN = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_ASIDE = (
    "\ue000"  # A private character stands for each aside, so that nothing inside one ends or splits a phrase.
)
_VERBS = (
    r"is|are|was|were|has|have|may|can|does|do|will|causes|affects?|involves?|occurs?|targets|leads?|includes?"
    r"|presents?|develops?|produces?|appears?|progress(?:es)?|becomes?|results?|manifests?|arises?|derives?|spreads"
    r"|consists?|encodes?|begins?|maps|impairs|makes?|tends?|it|they|there"
)
_END = re.compile(
    rf"""[.!?]\W*$ | [;:](?:\s|$)
    | [(\[)\]]
    | \b[a-z]*_[a-z_]+  # another relation: located_in, derives_from
    | (?<!-)\b(?:which|that|who|whose|where|when|whereas|while|although|because|but|if|and\ then|rather\ than
        |located\ in|due\ to|followed\ by|accompanied\ by|associated\ with|in\ association\ with|secondary\ to
        |characteri[sz]ed|described\ as|known\ as|called|composed\ of|derived\ from|resulting|leading|causing
        |affecting|involving|including|progressing|arising|occurring|characteri[sz]ing|such\ as|respectively
        |especially|particularly|except|unless|as\ an?\ (?:\w+\ )?(?:result|consequence)
        |{_VERBS})\b(?!-)
    | ,\s(?:a|an)\s(?:sub)?(?:type|species|member|strain|form)\b
    | ,\s(?:through|via|in|on|at|with|without|after|before|first
        |usually|often|sometimes|typically|mainly|primarily|most)\b
    | \s\d+(?:-\d+|\ to\ \d+)?\ (?:hours|hrs|days|weeks)\ after\b
    """,
    re.VERBOSE,
)
_SEQUEL = re.compile(
    r"(?:which (?:is|are|may be) )?(?:followed by|accompanied by|leading to|including|such as)"
    r"|(?:which (?:\w+ly )?progress(?:es)?|progressing) (?:in)?to"
)
_LOCATED = re.compile(
    r"(?:,? (?:and |or )?|^)located[ _]in (?:the )?"
    r"([\w'-]+(?: (?!(?:and|or|that|which|where|with|due|along|caused|located)\b|has|\w*_)[\w'-]+)*"
    r"(?:(?:, [a-z]+){1,9},? (?:and|or) [a-z]+(?=[,.]))?)"  # "skin of the hand, foot, or face"
)
_LEAD = re.compile(
    r"^(?:(?:in (?:some|rare|severe|most|many) (?:cases|patients|individuals)"
    r"|and/or|and|or|an?|the|some|its|either|both|also|by|through|via|in|on|of|from|with"
    r"|and-or|ultimately|then|later|sometimes|often|usually"
    r"|rarely|occasionally|possibly|eventually|mainly|primarily|frequently|commonly|typically|mostly|generally"
    r"|especially|particularly|predominantly|additionally|(?:less|more) (?:commonly|frequently|often)|variably)"
    r"\b(?!-)[\s,]*|[,\s]+)+",
)
_TRAILING_WORD = re.compile(
    r"and|or|nor|an?|the|not|also|both|either|then|often|sometimes|be|being|such|etc|usually|typically|occasionally"
    r"|primarily|of|in|on|to|with|by|from|at|as|for|before|after|during|between"
    r"|(?!\w*(?:aly|fly|bly|lly|yly|ily)$)\w+ly"
)
_SEPARATOR = re.compile(r"(,? (?:and/ ?or|and|or|as well as|along with) | ?, |(?<=[a-z]),(?=[a-z]))")
_JOINER = re.compile(r"(?:\b(and/\s?or|or)|\b(and)|(,))(?:\s+(?:is|are|which|that|it|also|by))*\s*$")


class ListItem(NamedTuple):
    """Text between separators, with any asides from its brackets. `joiner` is what came before: "and", "or" or ","."""

    text: str
    asides: tuple[str, ...] = ()
    joiner: str = ""


class Clause(NamedTuple):
    """`joiner` links it to the next token within a sentence. It is `open` if that token comes in mid-phrase.

    `sequel` is the text after words such as "followed by", and `place` what follows "located in".
    """

    pieces: tuple[ListItem, ...]
    joiner: str
    open: bool
    sequel: str
    place: str


def clause_of(text: str) -> Clause:
    """
    >>> [piece.text for piece in clause_of("a rash (often red), S. aureus and fever, which lasts 1.5 days.").pieces]
    ['rash', 'S. aureus', 'fever']
    """
    asides: list[str] = []
    text = _WHOLE.sub(lambda name: name[0].translate(_HIDDEN), text)
    while match := _BRACKETS.search(text):
        inner = match[1].count(_ASIDE)
        before = text.count(_ASIDE, 0, match.start())
        asides[before : before + inner] = [match[1].replace(_ASIDE, "").translate(_SHOWN).strip()]
        text = text[: match.start()] + _ASIDE + text[match.end() :]
    end = _END.search(text)
    parts = _SEPARATOR.split(text[: end.start()] if end else text)
    supply = iter(asides)
    pieces = []
    for separator, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        own = tuple(next(supply) for _ in range(part.count(_ASIDE)))
        if words := trimmed(part.replace(_ASIDE, " ").translate(_SHOWN)):
            pieces.append(ListItem(words, own, _joiner(separator)))
    joiner = _joiner(text)
    if not end:
        return Clause(tuple(pieces), joiner, not joiner, "", "")
    rest = text[end.start() :].replace(_ASIDE, "").translate(_SHOWN)
    sequel = _SEQUEL.match(rest)
    return Clause(tuple(pieces), joiner, False, rest[sequel.end() :] if sequel else "", _place(rest))


def _place(text: str) -> str:
    """
    >>> _place("located_in the skin or located_in nail bed, has_symptom itch")
    'skin or nail bed'
    """
    place, at = "", 0
    while found := _LOCATED.match(text, at):
        place += found[0].partition("located")[0] + trimmed(found[1])
        at = found.end()
    return re.sub(r",(?= (?:and|or) )", "", place)


def trimmed(text: str) -> str:
    """Without the small words at either end.

    >>> trimmed("and rarely the hepatomegaly of")
    'hepatomegaly'
    """
    parts = re.split(r"([ ,/.]+)", _LEAD.sub("", " ".join(text.split())))
    while parts and (not parts[-1] or _TRAILING_WORD.fullmatch(parts[-1])):
        del parts[-2:]
    return "".join(parts)


def _joiner(text: str) -> str:
    match = _JOINER.search(re.sub("as well as|along with", "and", text[-40:]))
    return "" if not match else "or" if match[1] else "and" if match[2] else ","
