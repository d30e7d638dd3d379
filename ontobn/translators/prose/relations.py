"""What a sentence says of the terms in it: which brings about which, with what sign, and how firmly."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Literal, NamedTuple

from ontobn.ontology.records import Sign
from ontobn.translators.prose.claims import denied_spans, is_asked, is_denied, is_hedged
from ontobn.translators.prose.cues import CUES, Cue, Form, Kind
from ontobn.translators.prose.noun_phrases import (
    EXPOSURES,
    OUTCOMES,
    Head,
    follows_people,
    heads_from,
    nearest_before,
    subject_before,
)
from ontobn.translators.prose.tagging import OCCURRING, Tagged, tagged

Stance = Literal["asserted", "hedged", "denied", "asked"]

_GOOD = re.compile(
    r"surviv|control|function|quality|response|remission|recovery|cure|health|memory|cogniti|performance|outcome"
    r"|adherence|fertility|growth|healing|sleep\b|coverage|accuracy|fitness|expectancy|well-?being|prognosis",
    re.IGNORECASE,
)
_BAD = re.compile(
    r"dys|mal|poor|loss|impair|disorder|defici|fail|declin|retard|infert|disease|apn|(?:tumou?r |cancer |over)grow"
    r"|inflamm|allerg|stress|adverse|uncontrol|disturb|inabil|deteriorat|decreas|reduc|damage|injur|lack",
    re.IGNORECASE,
)
ENDPOINTS = ("mortality", "survival", "death", "deaths")
"""Of two things that go together, such a one is the effect."""
_PHRASE = re.compile("[dnTpr]*")
_PASSIVE = ("is", "are", "was", "were", "be")
_EXPOSED = frozenset(
    {
        "treated with",
        "receiving",
        "received",
        "given",
        "taking",
        "after",
        "following",
        "on",
        "exposed",
        "underwent",
    }
)
_NOTHING_THERE = re.compile(
    r"no |none |without |absence |free |.* not (?:\w+ )?(?:seen|found|observe|noted|detect|occur)"
)


_AMONG_THE_TREATED = Cue("association", "participle", backward=True)
"""In "Y in patients treated with X", Y is not what was treated."""


class Relation(NamedTuple):
    """Between two terms, given by their numbers. Of a mere association, either may be the `cause`.

    It is `stated` if the sentence says it with a verb, and does not take it as known, as "X-induced Y" does.
    """

    cause: int
    effect: int
    kind: Kind
    sign: Sign
    stance: Stance
    form: Form
    stated: bool
    has_sign: bool
    """The `sign` is only presumed in "X affects Y" and "X is associated with Y"."""

    @property
    def is_affirmed(self) -> bool:
        return self.stance in ("asserted", "hedged")

    @property
    def is_directed(self) -> bool:
        return self.kind in ("cause", "sequence")


def _may_gain_direction(cue: Cue) -> bool:
    """Not "affects" or "the effect of", which give no sign."""
    return cue.kind == "association" and cue.form in ("participle", "preposition", "comparison")


def _key_words(is_wanted: Callable[[Cue], bool]) -> frozenset[str]:
    """The longest word of each such cue."""
    return frozenset(
        max((word for word in phrase if word not in ("patients", "significantly")), key=len).split("-")[-1]
        for phrase, cue in CUES.items()
        if is_wanted(cue)
    )


_DIRECTING = _key_words(lambda cue: cue.kind in ("cause", "sequence") or cue.judges)
_OPENING = _key_words(lambda cue: cue.kind in ("cause", "sequence") and cue.form in ("noun", "frame"))
_ASSOCIATING = _key_words(_may_gain_direction) | {"treated"}
_MARKING = EXPOSURES | OUTCOMES | {*ENDPOINTS, *(word.split()[0] for word in _EXPOSED)}
_LETTERS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalpha() else 32 for code in range(256))


def may_direct(before: str, between: str, sentence: str) -> bool:
    """A quick test that a sentence must pass to give a direction, from the text before and between its terms.

    >>> may_direct("", " causes ", "X causes Y."), may_direct("", " and ", "X and Y cause pain.")
    (True, False)
    """
    words = _split(between)
    if not _DIRECTING.isdisjoint(words) or not _OPENING.isdisjoint(_split(before)):
        return True
    return not _ASSOCIATING.isdisjoint(words) and not _MARKING.isdisjoint(_split(sentence))


def _split(text: str) -> list[str]:
    return text.encode(errors="replace").translate(_LETTERS).decode().split()


def relations_in(masked: list[str], names: Sequence[str]) -> list[Relation]:
    """`masked` is a sentence's `masked_words`, and `names` has the words of each term in it.

    >>> (found,) = relations_in("§ is prevented by § .".split(), ["Stroke", "aspirin"])
    >>> found.cause, found.effect, found.sign, found.stance
    (1, 0, '-', 'asserted')
    """
    sentence = tagged(masked)
    relations = []
    for place, cue in sentence.cues.items():
        if sentence.words[place] == "treated with" and follows_people(sentence, place):
            cue = _AMONG_THE_TREATED
        before, after, stated = _arguments(sentence, place, cue)
        if before and after:
            stances = _stances(sentence, place, cue, stated)
            for first in before:
                for second in after:
                    stance = "denied" if {first.term, second.term} & stances[1] else stances[0]
                    cause, effect = (second, first) if cue.backward else (first, second)
                    if not _gives_no_sign(sentence, place, cue, cause, effect, names[effect.term]):
                        relations.append(_relation(cue, cause, effect, names, stance, stated))
    return relations


def is_good(name: str) -> bool:
    """Whether more of it is better.

    >>> is_good("overall survival"), is_good("growth retardation")
    (True, False)
    """
    return bool(_GOOD.search(name)) and not _BAD.search(name)


def _gives_no_sign(sentence: Tagged, place: int, cue: Cue, cause: Head, effect: Head, name: str) -> bool:
    """As "survival after X", "X is a predictor of survival" and "Y after the cessation of X" give none.

    In "W gave worse survival after X", what is worse is due to W.
    """
    if (cause.is_stopped or effect.is_stopped) and (cue.kind == "treatment" or cue.backward):
        return True
    if cue.form != "preposition" and (cue.kind, cue.form) != ("sequence", "noun"):
        return False
    if effect.less or effect.worse or effect.better:
        return cue.form == "preposition" and sentence.tags[:place].rstrip("dnTKrcp").endswith("C")
    return is_good(name)


def _relation(
    cue: Cue, cause: Head, effect: Head, names: Sequence[str], stance: Stance, stated: bool
) -> Relation:
    kind = cue.kind
    if _may_gain_direction(cue):  # "The risk of" marks an effect, and "the use of" a cause.
        forward, backward = effect.outcome + cause.exposure, cause.outcome + effect.exposure
        if not (forward or backward) and (cue.form == "comparison" or not cue.backward):
            forward, backward = (names[one.term].lower().endswith(ENDPOINTS) for one in (effect, cause))
        if bool(forward) != bool(backward):
            kind = "sequence"
            cause, effect = (cause, effect) if forward else (effect, cause)
    lowers = cue.lowers ^ cause.less ^ effect.less
    if is_good(names[effect.term]):
        kind = "cause" if cue.judges else kind
        lowers ^= cue.judges or effect.worse
    else:
        lowers ^= effect.better
    is_graded = cue.form == "comparison" or cue.lowers or cause.is_graded or effect.is_graded
    has_sign = kind != "association" or (is_graded and cue.form not in ("verb", "noun"))
    return Relation(cause.term, effect.term, kind, "-" if lowers else "+", stance, cue.form, stated, has_sign)


def _arguments(sentence: Tagged, place: int, cue: Cue) -> tuple[list[Head], list[Head], bool]:
    """The terms before a cue, those after it, and whether it is the verb of a clause."""
    words, tags = sentence.words, sentence.tags
    if cue.form == "frame":
        link = next(
            (one for one in range(place + 2, min(len(words), place + 12)) if words[one] in cue.links), 0
        )
        if not link:
            return [], [], False
        first, second = heads_from(sentence, place + 1, link), heads_from(sentence, link + 1, len(words) - 1)
        return first, second, False
    if cue.form == "verb" and words[place].endswith("ed") and _is_no_active_verb(sentence, place):
        return [], [], False
    after = _first_term(sentence, place) if cue.form == "comparison" else heads_from(sentence, place + 1)
    if not after and cue.kind == "treatment":  # "Used to treat patients with Y"
        after = _first_term(sentence, place)
    if not after:
        return [], [], False
    if cue.form == "compound":
        modifiers = [place - 1]
        while words[modifiers[-1] - 2 : modifiers[-1]] in (["-", "and"], ["-", "or"], ["-", ","]):
            modifiers.append(modifiers[-1] - 3)
        causes = [Head(sentence.terms[one]) for one in modifiers if tags[one] == "T"]
        is_in_list = tags[modifiers[-1] - 1] in ",c"
        effects = heads_from(sentence, place + 1, len(tags) - 1)
        return (
            causes,
            list(takewhile(lambda one: not one.is_explained, after[:1] if is_in_list else effects)),
            False,
        )
    if cue.form == "onset":
        return list(_exposures(sentence, place)), after, True
    before, stated = _before(sentence, place, cue)
    if cue.kind == "treatment" and cue.backward and not before:  # "Patients with Y were treated with"
        term = tags.rfind("T", max(0, place - 5), place)
        return [Head(sentence.terms[term])] if term > 0 and words[term - 1] == "with" else [], after, stated
    if cue.form == "noun" and not before:  # "A common cause of Y is X"
        verb = _PHRASE.match(tags, place + 1, place + 9).end()  # type: ignore[union-attr]
        if tags[verb] == "a" or words[verb].startswith("includ") or words[verb] == ":":
            return heads_from(sentence, verb + 1), heads_from(sentence, place + 1, verb), True
    return before, after, stated


def _is_no_active_verb(sentence: Tagged, place: int) -> bool:
    """As in "was increased", and in "but increased Y was seen"."""
    before, tags = sentence.words[place - 1], sentence.tags
    if before in ("and", "but"):
        return tags[place + 1 :].lstrip("dnTr").startswith("a")
    return before in _PASSIVE


def _before(sentence: Tagged, place: int, cue: Cue) -> tuple[list[Head], bool]:
    words, tags = sentence.words, sentence.tags
    end = place
    if cue.form == "noun":
        while tags[end - 1] in "dnr" or tags[end - 2 : end + 1] == "ncn":
            end -= 1
        if words[end - 1] in ("as", ":", ",") or tags[end - 1] == "c":
            end -= tags[end - 1] != "c"
        elif tags[end - 1] != "a":
            return [], False
    elif cue.form == "preposition":
        if near := nearest_before(sentence, _past_time(sentence, place)):
            return [one for one in near if not (one.exposure or one.is_explained)], False
        while tags[end - 1] in "dnrp":
            end -= 1
        if words[end - 1] not in OCCURRING:
            return [], False
        end -= 1
    verb_end = end
    while tags[end - 1] in "ar":
        end -= 1
    has_verb = "a" in tags[end:verb_end] or cue.form == "preposition"
    is_gerund = words[place].partition(" ")[0].endswith("ing")
    if tags[end - 1] == "w":
        return nearest_before(sentence, end - 1 - (tags[end - 2] == ",")), True
    if tags[end - 1] == "c" or words[end - 1] == "but":
        return _shared_subject(sentence, end - 1), True
    if has_verb or (cue.form == "verb" and not is_gerund):
        return subject_before(sentence, end), True
    return nearest_before(sentence, end - (tags[end - 1] == "," and not is_gerund)), False


def _past_time(sentence: Tagged, place: int) -> int:
    """In "Y three days after X", where the time begins."""
    words, tags = sentence.words, sentence.tags
    if words[place - 1].removesuffix("s") not in ("minute", "hour", "day", "week", "month", "year"):
        return place
    while tags[place - 1] == "n":
        place -= 1
    return place - (words[place - 1] == "within")


def _shared_subject(sentence: Tagged, end: int) -> list[Head]:
    """In "X is cheap and prevents Y", the subject of the clause's first verb."""
    tags = sentence.tags
    for place in range(tags.rfind("s", 0, end) + 1, end):
        cue = sentence.cues.get(place)
        if tags[place] in "av" or (cue and cue.form == "verb"):
            is_passive = tags[place] == "a" and tags[place:end].lstrip("ar").startswith("v")
            is_same = "w" not in tags[place - 1 : end] and not (is_passive and tags[end + 1] == "C")
            return subject_before(sentence, place) if is_same else []
    return []


def _first_term(sentence: Tagged, place: int) -> list[Head]:
    """After "higher in": the term that marks the group, as in "patients who had X"."""
    term = sentence.tags.find("T", place, place + 7)
    between = sentence.words[place + 1 : term]
    if term < 0 or {"than", ",", "without", "not", "non", "no", "compared"} & set(between):
        return []
    return [Head(sentence.terms[term], exposure=not _EXPOSED.isdisjoint(between))]


def _exposures(sentence: Tagged, place: int) -> Iterator[Head]:
    """In "rats given X developed Y" and "X users had less Y", what was given."""
    if sentence.words[place - 1] in ("users", "group") and place - 2 in sentence.terms:
        yield from heads_from(sentence, place - 3 + (sentence.tags[place - 3] != "n"), place - 1)
        return
    for one in range(place - 1, max(0, place - 15), -1):
        if sentence.words[one] in _EXPOSED:
            yield from heads_from(sentence, one + 1 + (sentence.words[one + 1] == "to"), place)
            return
    start = len(sentence.tags[:place].rstrip("dnTr"))
    is_compared = " " in sentence.words[place]
    if is_compared and sentence.words[start - 1] == "with" and follows_people(sentence, start - 1):
        yield from heads_from(sentence, start, place)


def _stances(sentence: Tagged, place: int, cue: Cue, stated: bool) -> tuple[Stance, set[int]]:
    """The stance at a cue, and the terms that are denied apart from it: "X, but not Y", "causes no Y"."""
    text = " ".join(sentence.words)
    starts = [0, *accumulate(len(word) + 1 for word in sentence.words)]
    at = starts[place]
    is_known = not stated and cue.kind != "association" and cue.form in ("compound", "participle")
    if cue.form == "participle" and not sentence.words[place].endswith(" by") and is_asked(text, at):
        return "asked", set()
    if is_known:  # "Z did not prevent X-induced Y" leaves it standing.
        absent = any(
            start <= at < end
            and _NOTHING_THERE.match(text[start:end].lstrip(". "))
            and not _denies_another_claim(sentence, place)
            for start, end in denied_spans(text)
        )
        return "denied" if absent else "asked" if "?" in text else "asserted", set()
    if is_asked(text, at):
        return "asked", set()
    if is_denied(text, at):
        return "denied", set()
    if cue.form == "frame" and cue.kind == "association" and not cue.lowers:
        return "asked", set()  # "The effect of X on Y" only names a subject.
    denied = {term for one, term in sentence.terms.items() if is_denied(text, starts[one])}
    return "hedged" if is_hedged(text, at) else "asserted", denied


def _denies_another_claim(sentence: Tagged, place: int) -> bool:
    """Whether "no" belongs to another claim, as in "no effect on X-induced Y"."""
    return any(
        word.startswith(("effect", "influence", "change", "difference")) for word in sentence.words[:place]
    )
