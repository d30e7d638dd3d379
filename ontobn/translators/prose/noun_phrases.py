"""Which terms a noun phrase is about: "high doses of X", "X therapy", "the risk of X, Y or Z"."""

import re
from typing import NamedTuple

from ontobn.translators.prose.tagging import REPORTING, Tagged


def _words(text: str) -> frozenset[str]:
    return frozenset(form for word in text.split() for form in (word, word + "s"))


EXPOSURES = _words(
    "use usage therapy treatment pretreatment administration exposure intake consumption ingestion injection infusion "
    "re-exposure co-administration coadministration "
    "dose dosage overdose overdosage abuse application supplementation chemotherapy monotherapy regimen anesthesia "
    "anaesthesia prophylaxis medication poisoning intoxication bolus course initiation instillation inhalation"
)
OUTCOMES = _words("risk incidence odds development occurrence onset likelihood probability hazard chance")
_STOPPING = _words("cessation abstinence quitting omission avoidance")
_LESS = _STOPPING | _words(
    "decrease reduction fall drop decline loss lack deficiency deficit depletion low lower lowered reduced decreased "
    "diminished less fewer shorter reducing lowering decreasing insufficient inadequate insufficiency deprivation"
)
_MORE = _words("more high higher greater increase increased elevated raised excess longer")
_WORSE = _words("poor poorer worse impaired inferior")
_BETTER = _words("better improved")
_CARRIERS = (
    EXPOSURES
    | OUTCOMES
    | _LESS
    | _words(
        "rate frequency prevalence severity level concentration amount degree duration number episode case form type "
        "sign symptom attack event increase rise elevation excess presence history combination formation progression "
        "recurrence appearance infection evidence series variety model mortality death susceptibility worsening "
        "hydrochloride sulfate sulphate acetate sodium toxicity activity expression"
    )
)
"""These nouns leave a phrase about the term that they go with."""
_CARRYING = frozenset({"of", "in", "to", "with", "for", "from"})
_RELIEF = _words("resolution recovery remission relief improvement reversal regression survival outcome free")
_PEOPLE = _words(
    "patient child children woman women man men adult infant subject people person those rat mice boy girl"
)
_OPPOSITES = frozenset(
    "anti non pre post omitting stopping avoiding withholding discontinuing treating preventing blocking "
    "inhibiting removing".split()
)
_ENDING = _words("discontinuation withdrawal cessation removal interruption effect change")
_LOW_KINDS = ("dos", "concentration", "grade", "back", "limb", "extremit", "urinary", "respiratory")
_RUN = re.compile(r"[dr]*[nTKr]*")
_SUBJECT_TAGS = "dnTKrpc"
_REACH = 40
"""No phrase is followed for more tokens than this, so the work grows no faster than the sentence."""


class Head(NamedTuple):
    """A term, by its number. It may be spoken of as `less`, `worse`, `better`, an `exposure` or an `outcome`."""

    term: int
    less: bool = False
    worse: bool = False
    better: bool = False
    exposure: bool = False
    outcome: bool = False
    is_explained: bool = False
    """As the Y of "X-induced Y" is."""
    is_stopped: bool = False
    """As in "smoking cessation", which is also `less`."""
    more: bool = False

    @property
    def is_graded(self) -> bool:
        return self.less or self.more or self.worse or self.better


def heads_from(sentence: Tagged, start: int, end: int | None = None) -> list[Head]:
    """The terms of the phrase, or the list of phrases, that begins at `start`. With no `end`, it is an object."""
    words, tags = sentence.words, sentence.tags
    limit = min(len(tags) - 1, start + _REACH) if end is None else end
    heads: list[Head] = []
    unsure: list[Head] = []  # After a comma, until "and" shows that this is a list.
    carried: list[str] = []
    joiner = ""
    while start < limit:
        stop = _RUN.match(tags, start, limit).end()  # type: ignore[union-attr]
        run = [words[place] for place in range(start, stop) if tags[place] == "n"]
        if stop == start and words[start] not in ("developing", "having"):
            break
        if joiner and end is None and _is_finite(sentence, stop):
            break
        head = _head(sentence, start, stop, carried + run)
        if stop == start or (not head and run and run[-1] in _CARRIERS and _carries(run[-1], words[stop])):
            carried, start = carried + run, stop + 1
            continue
        unsure += [head] if head else []
        if joiner != ",":
            heads, unsure = heads + unsure, []
        if tags[stop] == "," and joiner == "c":
            break
        if tags[stop] not in ",c" and words[stop] not in ("such as", "including"):
            break
        start = stop + (
            2 if tags[stop : stop + 2] == ",c" or words[stop + 1] in ("such as", "including") else 1
        )
        joiner = "c" if tags[start - 1] == "c" else "," if tags[start - 1] == "," else ""
    return heads


def _carries(noun: str, preposition: str) -> bool:
    if preposition == "in":
        return noun in _LESS or noun.startswith(("increase", "rise", "elevation"))
    if preposition in ("with", "to"):
        return noun.startswith(("exposure", "re-exposure", "suscept", "infection")) or (
            preposition == "with" and noun in EXPOSURES
        )
    if noun.startswith(("treatment", "therapy", "prophylaxis", "medication", "chemotherapy")):
        return False
    return preposition == "of" or (
        preposition in _CARRYING and noun.startswith(("risk", "death", "mortality"))
    )


def _head(sentence: Tagged, start: int, stop: int, others: list[str]) -> Head | None:
    words, tags = sentence.words, sentence.tags
    place = tags.rfind("T", start, stop)
    if place < 0 or any(tags[one] != "r" and words[one] not in _CARRIERS for one in range(place + 1, stop)):
        return None
    if (
        not _OPPOSITES.isdisjoint(others)
        or not _RELIEF.isdisjoint(others)
        or {"dose", "reduction"} <= {*others}
    ):
        return None
    return Head(
        sentence.terms[place],
        less=sum(word in _LESS for word in others) % 2 == 1 and not _is_a_low_kind(others),
        worse=not _WORSE.isdisjoint(others),
        better=not _BETTER.isdisjoint(others),
        exposure=not EXPOSURES.isdisjoint(others),
        outcome=not OUTCOMES.isdisjoint(others),
        is_explained="K" in tags[start:place],
        is_stopped=not _STOPPING.isdisjoint(others),
        more=not _MORE.isdisjoint(others),
    )


def _is_a_low_kind(words: list[str]) -> bool:
    """A low dose of a thing is still that thing, and so is low grade fever or low back pain."""
    return ("low" in words or "lower" in words) and any(word.startswith(_LOW_KINDS) for word in words)


def _is_finite(sentence: Tagged, place: int) -> bool:
    """Whether a verb stands here, which makes the phrase before it a subject."""
    cue = sentence.cues.get(place)
    is_verb = cue.form in ("verb", "onset") if cue else sentence.tags[place] in "av"
    word = sentence.words[place].partition(" ")[0]
    return is_verb and not word.endswith("ing") and word != "compared"


def subject_before(sentence: Tagged, end: int) -> list[Head]:
    """The terms of the subject that ends before `end`."""
    words, tags = sentence.words, sentence.tags
    if tags[end - 1] == ",":  # "X, a new drug, causes"
        opening = tags.rfind(",", max(0, end - _REACH), end - 1)
        if opening < 0 or "a" in tags[tags.rfind("s", 0, opening) : opening]:
            return []
        end = opening
    start = _chain_start(sentence, end)
    while tags[start - 1] == "," and "c" in tags[start:end] and end - start < _REACH:
        earlier = _chain_start(sentence, start - 1)
        if set(tags[earlier : start - 1]) - set("dnTK") or tags[earlier - 1] not in "s,":
            break
        start = earlier
    if words[start - 1] == "but" and words[start] == "not":
        return subject_before(sentence, start - 1)
    is_question = tags[start - 2 : start] == "sa"
    if (
        tags[start - 1] in "vaC" and words[start - 1] not in REPORTING and not is_question
    ):  # "A causes B and C causes D"
        start = tags.rfind("c", start, end) + 1 or end
    return heads_from(sentence, start + (tags[start] == "c"), end)


def _chain_start(sentence: Tagged, end: int) -> int:
    """Where a phrase begins, with all that hangs on it: "the risk of X in rats given Y"."""
    start = end
    while end - start < _REACH and (
        sentence.tags[start - 1] in _SUBJECT_TAGS or _hangs_on(sentence, start - 1)
    ):
        start -= 1
    return start


def _hangs_on(sentence: Tagged, place: int) -> bool:
    cue = sentence.cues.get(place)
    if not cue:
        return sentence.words[place] in ("receiving", "taking", "undergoing", "given", "including")
    return cue.form in ("noun", "frame") or (
        cue.form in ("participle", "preposition") and sentence.tags[place - 1] in "Tn"
    )


def nearest_before(sentence: Tagged, end: int) -> list[Head]:
    """The terms of the phrase that ends before `end`, passing over "in rats" and "in a patient with X"."""
    words, tags = sentence.words, sentence.tags
    for _ in range(4):
        start = _list_start(sentence, end)
        if tags[start - 1] == "p" and (words[start - 2] in _RELIEF or words[start - 2] in _ENDING):
            return []
        if (
            (cue := sentence.cues.get(start - 1))
            and cue.form in ("preposition", "frame")
            and cue.kind != "cause"
        ):
            return []  # In "Y after X prevented by Z", it is not X that is prevented.
        describes_people = (
            words[start - 1] == "with" and words[start - 2] in _PEOPLE and "in" in words[start - 6 : start]
        )
        if "T" in tags[start:end] and not describes_people:
            while (
                tags[start - 1] == "p"
                and words[start - 2] in _CARRIERS
                and _carries(*words[start - 2 : start])
            ):
                start = _list_start(sentence, start - 1, "dnTKr")
            return heads_from(sentence, start, end)
        if words[start - 1] not in ("in", "among") and not describes_people:
            return []
        end = start - 1
    return []


def follows_people(sentence: Tagged, place: int) -> bool:
    return sentence.words[place - 1] in _PEOPLE


def _list_start(sentence: Tagged, end: int, allowed: str = "dnTKrc") -> int:
    tags, start = sentence.tags, end
    while end - start < _REACH and (
        tags[start - 1] in allowed or (tags[start - 2 : start] == "T," and "c" in tags[start - 1 : end])
    ):
        start -= 1
    return start + (tags[start] == "c")
