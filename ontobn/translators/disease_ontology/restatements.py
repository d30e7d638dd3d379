"""Telling what a disease is from what it leads to: cystitis does not cause inflammation of the bladder."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ontobn.translators.prose.phrases import Words, head_of
from ontobn.translators.prose.words import PREPOSITIONS, loose_key, words_of

_GENUS_END = re.compile(
    r"[,.]| (?:that|which|characteri[sz]ed|caused|resulting|involving|located|is|has)(?![a-z])"
)
# "Capitis" is Latin for "of the head".
_INFLAMED = re.compile(r"(?<!cap)itis\b|inflammat|pneumonia|pleurisy")
_INFECTIOUS = re.compile(r"infecti|infestation|mycosis|iasis\b(?<!psoriasis)(?<!lithiasis)")
_NEOPLASTIC = re.compile(r"(?<!\bc)(?<!glauc)(?<!trach)oma\b|cancer|tumou?r|neoplasm")
_GROWTHS = frozenset({"tumor", "neoplasm", "cancer", "growth", "malignancy", "mass"})
_FAULTS = frozenset({"defect", "abnormality", "anomaly", "malformation", "disease", "disorder"})
_HOSTS = frozenset("human people individual host patient animal rodent bird cattle infant children".split())
# An infection that comes on top of the disease, or keeps coming back, is another one.
_ANOTHER = frozenset({"secondary", "recurrent", "opportunistic"})
_UNTELLING = PREPOSITIONS | frozenset(
    """acute and bacterial bacterium benign bilateral chronic complex congenital contagious fungal isolated lower
    malignant microbial mild milder multiple or parasitic progressive severe upper viral""".split()
)


class Nature(NamedTuple):
    """What a disease is: its `names`, the `genus` that its definition opens with, and the labels of its `kinds`."""

    names: tuple[str, ...]
    genus: str
    kinds: str


def nature_of(names: Iterable[str], definition: str, ancestors: Iterable[str]) -> Nature:
    """The first name is the label."""
    genus = _GENUS_END.split(definition, maxsplit=1)[0].lower()
    return Nature(tuple(names), genus, "; ".join(ancestors).lower())


def restates(phrase: str, disease: Nature, *, is_defining: bool) -> bool:
    """Whether a finding or result only says again what the disease is.

    A phrase `is_defining` if it is in the definition's first list of effects. There the inflammation of an -itis is its
    own, but a later one may be elsewhere.

    >>> pox = nature_of(["pox"], "A viral infectious disease that ...", [])
    >>> [restates(one, pox, is_defining=False) for one in ("viral infection", "skin infection")]
    [True, False]
    """
    words, label = words_of(phrase), disease.names[0].lower()
    if not words or not words_of(label):
        return False
    head, own = words[head_of(words)], f"{label}; {disease.genus}"
    named = set(loose_key(words_of(own)).split())
    # A syndrome often has its chief sign among its synonyms.
    names = disease.names[:1] if label.endswith("syndrome") else disease.names
    if loose_key(words) in {loose_key(words_of(name)) for name in (*names, disease.genus)}:
        return True
    if head == "inflammation":
        return is_defining and bool(_INFLAMED.search(label))
    if head == "infection" and _ANOTHER.isdisjoint(words) and _INFECTIOUS.search(f"{own}; {disease.kinds}"):
        without_host = words if _HOSTS.isdisjoint(words) else words[: head_of(words) + 1]
        return is_defining or _telling(without_host) <= named | {head}
    adds_nothing = _telling(words) <= named | {loose_key((head,))}
    if (head in _GROWTHS or words[:2] == ("mass", "lesion")) and _NEOPLASTIC.search(label):
        return adds_nothing or is_defining
    if head in _FAULTS:
        # The "multiple anomalies" of a syndrome are among its effects.
        return adds_nothing and (len(_telling(words)) > 1 or phrase.endswith(head))
    return adds_nothing and head == _kind_named(label)


def _telling(words: Words) -> set[str]:
    return set(loose_key(tuple(word for word in words if word not in _UNTELLING)).split())


def _kind_named(label: str) -> str | None:
    """A name that lists several signs is no kind of the last, and "Q fever" is more than a fever."""
    words = words_of(label)
    head = words[head_of(words)]
    return None if head == "fever" or re.search(r",| and | with ", label) else head
