"""The words of place, time and degree that can leave a finding's name without changing what it is.

Only listed words can. So "loss of", "absent", "decreased" and "painless" stay, and so does a word that names a kind,
as in "focal seizure" or "watery diarrhea".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontobn.translators.prose.words import BODY_PARTS, words_of

_DEGREE = frozenset(
    """associated borderline characteristic considerable debilitating disabling intense intractable marked mild
    minimal minor moderate possible predominant profound prominent pronounced serious severe significant slight subtle
    variable""".split()
)
# These may belong to a name, as in "multiple sclerosis".
_EXTENT = frozenset(
    """complete easy excessive extensive extreme fatal lethal life-threatening massive multiple numerous partial
    profuse refractory very""".split()
)
_TIME = re.compile(
    r"abrupt|acute|brief|chronic|congenital|constant|continuous|early|episodic|eventual|fluctuating|frequent|gradual"
    r"|initial|intermittent|late|later|lifelong|long-term|long-lasting|neonatal|nocturnal|occasional|paroxysmal"
    r"|periodic|permanent|relapsing"
    r"|persistent|(?:pre|post)natal|(?:non-?)?progressive|prolonged|rapid|recurrent|recurring|repeated|subacute"
    r"|subsequent|sudden|temporary|transient|worsening|infantile|childhood|juvenile|adult|(?:[a-z]+-)*onset"
)
_SIDE = frozenset(
    "bilateral unilateral ipsilateral contralateral left right upper lower distal proximal both".split()
)
_ADVERBS = frozenset(
    "slowly rapidly gradually moderately mildly severely extremely often usually typically".split()
)
_LINKS = frozenset({"to", "or", "and", "and/or"})
_ANATOMICAL = frozenset(
    """abdominal anal axillary bronchopulmonary cervical conjunctival corneal cutaneous facial gastrointestinal
    genital genitourinary hepatic inguinal intestinal lumbar lumbosacral mucosal muscular nasal ocular oral palmar
    pelvic perianal perineal pharyngeal plantar pubic pulmonary rectal renal scrotal urinary vaginal vulval
    vulvar""".split()
)
# These only lead to the place: "the lining of the nose", "the groin area".
_SITES = frozenset(
    "area cavity fold membrane mucosa part region side site surface tissue tract quadrant".split()
)
_PARTS_OF_ANYTHING = frozenset({"back", "head", "neck", "body", "side"})
_PERIOD = (
    r"(?:second|minute|hour|hr|day|night|week|month|year|decade|morning|evening|birth|infancy|childhood|adolescence"
    r"|adulthood|life|age|puberty|pregnancy|period|stage|rest|exertion|exercise|sleep|onset"
    r"|infant|child|children|adult|newborn|neonate|male|female|men|women|human|patient|case|individual)s?"
)
_WHEN = re.compile(
    rf"(?:for|at|in|on|within|from|by|over|since|until|between|around|lasting|(?:beginning|starting|presenting) \w+)"
    rf"(?: \S+){{0,6}} {_PERIOD}(?: (?:of|after) .*)?"
    r"|(?:during|after|before|following|upon|with|without) .+|(?:above|below|over) \d.*"
    r"|of (?:\w+ )?(?:severity|degrees?|duration|onset)"
)
_WHERE = re.compile(r"(?:in|on|of|at|around|behind|between|from|into|over|under|throughout|near) (.+)")
_LONGEST = 40


class Reading(NamedTuple):
    """A phrase as a `core` and its `qualifiers`. `places` has the body parts among these, one word for each."""

    core: str
    qualifiers: tuple[str, ...]
    places: tuple[str, ...] = ()


def readings(phrase: str) -> Iterator[Reading]:
    """Each way to take qualifiers off a phrase, the longest core first. A degree always goes.

    >>> next(readings("severe headache for three days"))
    Reading(core='headache for three days', qualifiers=('severe',), places=())
    >>> list(readings("severe rash on the hands and feet"))[-1]
    Reading(core='rash', qualifiers=('severe', 'on the hands and feet'), places=('hand', 'foot'))
    >>> list(readings("decreased sweating"))
    []
    """
    words = phrase.split()
    found = sorted(
        (start - end, -end, _reading(words, start, end, (*before, *after)))
        for end, after in _endings(words)
        for start, before in _beginnings(words[:end])
    )
    yield from (reading for *_, reading in found if reading.qualifiers)


def without_degree(phrase: str) -> Reading:
    """A name that no ontology knows, without its degree and what follows it of time or company.

    >>> without_degree("mild to moderate retinal atrophy in childhood")
    Reading(core='retinal atrophy', qualifiers=('mild to moderate', 'in childhood'), places=())
    """
    words = phrase.split()
    # In "loss of contact with reality", the company is that of the contact.
    ends = (end for end, places in _endings(words) if not places)
    end = min(
        (end for end in ends if words[end : end + 1] != ["with"] or "of" not in words[end - 2 : end]),
        default=0,
    )
    start, _ = next(_beginnings(words[:end]), (0, ()))
    return _reading(words, start, end, ())


def _reading(words: list[str], start: int, end: int, places: tuple[str, ...]) -> Reading:
    qualifiers = tuple(filter(None, (" ".join(words[:start]), " ".join(words[end:]))))
    return Reading(" ".join(words[start:end]), qualifiers, places)


def _beginnings(words: list[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where the core can begin, each with the places before it."""
    places: tuple[str, ...] = ()
    for start, spelt in enumerate(words[:_LONGEST]):
        word = spelt.lower().rstrip(",")
        is_degree = (
            word in _DEGREE or word in _ADVERBS or all(part in _DEGREE | _LINKS for part in word.split("-"))
        )
        # "Acute or chronic inflammation" is no chronic inflammation.
        is_alternative = start > 0 and words[start - 1] in _LINKS
        if not (is_degree or is_alternative or word in _LINKS):
            yield start, places
        if is_place(word):
            places += (word,)
        elif not (is_degree or word in _EXTENT or word in _SIDE or word in _LINKS or _TIME.fullmatch(word)):
            return


def _endings(words: list[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where the core can end, each with the places after it."""
    yield len(words), ()
    if len(words) > _LONGEST:
        return
    places: tuple[str, ...] = ()
    last = len(words)
    for end in range(len(words) - 1, 0, -1):
        part = " ".join(words[end:last])
        where = _WHERE.fullmatch(part)
        if where and (named := _places(where[1])):
            # Pain in the back of the neck is neck pain, and no back pain.
            is_within = places and words[last] == "of" and words[last - 1] in _PARTS_OF_ANYTHING
            places, last = places if is_within else named, end
            if words[end] == "of" and words[end - 1] in _PARTS_OF_ANYTHING:
                continue
        elif _WHEN.fullmatch(part) or _WHEN.fullmatch(" ".join(words[end:])):
            places, last = (), end
        else:
            continue
        if words[end - 1] not in _LINKS:
            yield end, places


def _places(text: str) -> tuple[str, ...]:
    """Nothing, unless the text is about parts of the body. In a list, an unknown one stands as it is."""
    members = [words for part in re.split(r",? (?:and/or|and|or) |, ", text) if (words := words_of(part))]
    if "heart muscle" in text:  # It is no muscle in a symptom's sense.
        return ()
    if not any(words[-1] in BODY_PARTS or words[-1] in _SITES for words in members):
        return ()
    named = (next((word for word in reversed(words) if word not in _SITES), words[-1]) for words in members)
    return tuple(word for word in named if word not in _SIDE) or (members[-1][-1],)


def is_place(word: str) -> bool:
    return word in _ANATOMICAL or word in BODY_PARTS
