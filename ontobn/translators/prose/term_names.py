"""The names by which a concept is looked for in text, and whether a phrase with the same letters is one of them."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ontobn.ontology.records import Concept
from ontobn.translators.prose.spelling import WordKeys, is_spaced_alike, pieces_of
from ontobn.translators.prose.words import ARTICLES, PREPOSITIONS

FUNCTION_WORDS = frozenset(
    """all also am and any are be because been being both but can could did do does each either few had has
    have he her here him his how however if is it many may me might more most much must my neither no none
    nor not off once one only or other our out same she should so such that then there these they this those
    thus too two until up us very was we were what when where whether which while who whom why will would
    yes yet you""".split()
).union(ARTICLES, PREPOSITIONS)
# Terminologies have classes with these labels, but in prose the word alone names no cause or effect.
_VAGUE = frozenset(
    """acute affected application bilateral borderline central chronic diffuse distal evidence excluded finding
    focal frequent generalized group healthy intermittent lateral left localized mild moderate patient
    periodic peripheral profound progressive prolonged proximal recurrent refractory result right role
    severe stable study subacute transient unaffected unilateral""".split()
)
# These head a hub's branches. Alone, each names a kind of thing, and no particular cause or effect.
_HEADINGS = frozenset(
    form
    for word in """agent cause cell chemical condition disease disorder drug event exposure factor gene intake
    intervention onset outcome phenotype process protein sign symptom syndrome therapy treatment""".split()
    for form in (word, word + "s")
)
# As a synonym, each of these is far more often meant in its everyday sense.
_EVERYDAY = frozenset(
    """act add age aid aim arm bad base best big care case change charge child common complete condition
    control data day early effect end face fact fast find first fit form good high increase large last late
    lead level light line long low major man map mass mean men minor net new normal old onset open part
    point present rate rest risk see set short show sign small state term test time total trial type use
    value week well year""".split()
)
# Abstracts use these without defining them, for statistics, routes, times and places.
_STOCK_ABBREVIATIONS = frozenset(
    "CI OR HR RR SD SE SEM SMD MD NS AUC IQR ROC OS PFS DFS CR PR IV IM IP SC PO II III VI AM PM US USA UK".split()
)
_TAG = re.compile(
    r"(?:,? NOS|, unspecified| [(\[](?:disorder|disease|finding|morphologic abnormality|substance|ambiguous)[)\]])+$"
)
_NOT_INVERTED = re.compile(r"\b(?:and|or|with|without|due)\b|, (?:of|in(?! situ)|not) |[(\[]", re.IGNORECASE)
_MARKS = frozenset(",;:.()[]!?/=<>\n")
_LONGEST_ABBREVIATION = 5


class Rank(IntEnum):
    """Of the concepts that share a name, those with the lowest rank are meant."""

    LABEL = 0
    SYNONYM = 1
    REWORDED = 2


class Name(NamedTuple):
    rank: Rank
    text: str
    iri: str


def names_of(concept: Concept, *, is_in_capitals: bool = False) -> Iterator[Name]:
    """If the hub `is_in_capitals`, then capitals do not make a label an abbreviation.

    >>> [name.text for name in names_of(Concept("x", "Failure, Renal", synonyms=("can", "b", "uremia NOS")))]
    ['Failure, Renal', 'Renal Failure', 'uremia NOS', 'uremia']
    """
    label = concept.label
    if label.isupper() and label.isalpha() and len(label) > (3 if is_in_capitals else _LONGEST_ABBREVIATION):
        label = label.lower()
    rank = Rank.LABEL
    for text in (label, *concept.other_labels, *concept.synonyms):
        if len(text) > 12 or _is_telling(text, rank):
            yield Name(rank, text, concept.iri)
            if "," in text or text.endswith((")", "]", "NOS")):
                yield from (Name(Rank.REWORDED, other, concept.iri) for other in _reworded(text))
        rank = Rank.SYNONYM


def is_written_as(name: str, phrase: str, keys: WordKeys) -> bool:
    """Whether a phrase with a name's key is that name, by its capitals, punctuation and spaces."""
    if phrase == name:
        return True
    words, written = (list(filter(None, pieces_of(one))) for one in (name, phrase))
    if is_abbreviation(name):
        return "".join(words) in ("".join(written), "".join(written).removesuffix("s")) and _is_parted_alike(
            name, phrase, keys
        )
    if len(written) == 1 and (phrase.lower() in FUNCTION_WORDS or phrase in _STOCK_ABBREVIATIONS):
        return False
    if (
        "the" in written[1:]
        and "the" not in words
        and written[written.index("the", 1) - 1] not in PREPOSITIONS
    ):
        return False
    if not name.isupper() and any(_is_acronym(word) and word.lower() in written for word in words):
        return False
    return _is_parted_alike(name, phrase, keys)


def _is_parted_alike(name: str, phrase: str, keys: WordKeys) -> bool:
    return _MARKS.intersection(phrase).issubset(name) and is_spaced_alike(name, phrase, keys)


def is_abbreviation(name: str) -> bool:
    """Such as ALL, 5-FU, NaCl and Mg, but not HEART FAILURE."""
    words = list(filter(None, pieces_of(name)))
    letters = "".join(words)
    if len(letters) <= 2 or letters.isupper():
        return len(words) == 1 or max(map(len, words), default=0) <= 3
    return len(letters) <= _LONGEST_ABBREVIATION and not all(word[1:] == word[1:].lower() for word in words)


def _is_acronym(word: str) -> bool:
    """One that in small letters is another word, as in "hepatitis A" and "SHORT syndrome"."""
    return word.isupper() and any(word.lower() in words for words in (FUNCTION_WORDS, _VAGUE, _EVERYDAY))


def _is_telling(text: str, rank: Rank) -> bool:
    words = list(filter(None, pieces_of(text)))
    letters = "".join(words)
    if len(letters) < 2 or letters.isdigit():
        return False
    if letters.isupper():
        return rank is Rank.LABEL or text not in _STOCK_ABBREVIATIONS
    plain = {word.lower() for word in words} - FUNCTION_WORDS
    if len(plain) != 1:
        return bool(plain)
    if len(words) > 1 and words[-1].isupper():  # As in "group A".
        return True
    if plain <= _VAGUE or plain <= _HEADINGS:
        return False
    return rank is Rank.LABEL or plain.isdisjoint(_EVERYDAY)


def _reworded(text: str) -> Iterator[str]:
    """Without a terminology's tag, and with an inverted name turned round. A list is not turned."""
    bare = _TAG.sub("", text)
    if bare != text and _is_telling(bare, Rank.REWORDED):
        yield bare
    parts = bare.split(", ")
    if 2 <= len(parts) <= 3 and not _NOT_INVERTED.search(bare):
        yield " ".join(reversed(parts))
        if len(parts) == 3:
            yield " ".join([*parts[1:], parts[0]])
