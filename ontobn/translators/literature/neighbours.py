"""Which cause each mention of an effect stands by, and which terms are listed together.

A reader takes a side effect to be that of the drug last named, and the drugs of one regimen to share the blame.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from ontobn.translators.literature.evidence import Evidence, Link, Sentence

_JOINER = re.compile(r"(?: ?\([^()]*\))?(?:,? (?:and|or|plus) |, |/|-| ?\+ ?)(?:\w+ )?")
_LONGEST_LIST = 30


class Neighbours(NamedTuple):
    """Of a pair. A `fellow` is a concept that stands in a list with the cause, or with the effect."""

    cause_last_named: float
    share_last_named: float
    share_nearest: float
    effect_sentences_shared: float
    cause_sentences_shared: float
    effect_sentences_next: float
    cause_with_fellow: float
    cause_fellow_mentions: float
    effect_with_fellow: float
    effect_fellows: float


def neighbours(evidence: Evidence, links: Sequence[Link]) -> Iterator[Neighbours]:
    mentions = {iri: evidence.mentions[iri] for iri in (*evidence.causes, *evidence.effects)}
    by_number = {one.sentence.number: one.sentence for own in mentions.values() for one in own}
    sentences = [by_number[number] for number in sorted(by_number)]
    numbers = {iri: {one.sentence.number for one in own} for iri, own in mentions.items()}
    last_named, nearest = _attachments(sentences, set(evidence.causes))
    fellows = _fellows(sentences)
    most = max(len(mentions[iri]) for iri in evidence.causes)
    listed = {iri: max(fellows[iri].values(), default=0) / len(own) for iri, own in mentions.items()}
    company = {
        iri: max((len(evidence.mentions[one]) for one in fellows[iri]), default=0) / most
        for iri in evidence.causes
    }
    for cause, effect in links:
        count, own = len(mentions[effect]), numbers[effect]
        shared = len(own & numbers[cause])
        yield Neighbours(
            cause_last_named=last_named[cause, effect],
            share_last_named=last_named[cause, effect] / count,
            share_nearest=nearest[cause, effect] / count,
            effect_sentences_shared=shared / len(own),
            cause_sentences_shared=shared / len(numbers[cause]),
            effect_sentences_next=len(own.intersection([one + 1 for one in numbers[cause]])) / len(own),
            cause_with_fellow=listed[cause],
            cause_fellow_mentions=company[cause],
            effect_with_fellow=listed[effect],
            effect_fellows=len(fellows[effect]),
        )


def _attachments(sentences: list[Sentence], causes: set[str]) -> tuple[Counter[Link], Counter[Link]]:
    """How often a cause is the last named before a term, and how often it is the nearest in the term's sentence."""
    last_named: list[Link] = []
    nearest: list[Link] = []
    latest: tuple[str, ...] = ()
    for sentence in sentences:
        own = [term for term in sentence.terms if not causes.isdisjoint(term.iris)]
        passed = 0
        for term in sentence.terms:
            if not causes.isdisjoint(term.iris):
                latest, passed = term.iris, passed + 1
                continue
            last_named += product(latest, term.iris)
            if beside := own[max(0, passed - 1) : passed + 1]:
                _, iris = min((abs(one.start - term.start), one.iris) for one in beside)
                nearest += product(iris, term.iris)
    return Counter(last_named), Counter(nearest)


def _fellows(sentences: list[Sentence]) -> dict[str, Counter[str]]:
    """For each concept, how many lists it shares with each other."""
    fellows: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        lists: list[list[str]] = []
        end = 0
        for term in sentence.terms:
            if not lists or not _JOINER.fullmatch(sentence.text, end, term.start):
                lists.append([])
            lists[-1] += term.iris
            end = term.end
        for members in lists:
            for one, other in permutations(set(members[:_LONGEST_LIST]), 2):
                fellows[one][other] += 1
    return fellows
