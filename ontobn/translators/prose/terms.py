"""Finding a hub's terms in text.

A name's key is the keys of its words run together. One table holds each key and each beginning of one, so the search
goes word by word from those few words of a text that begin a name, and its time does not depend on the hub's size.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import compress, count
from operator import itemgetter
from typing import NamedTuple

from ontobn.ontology.records import Concept
from ontobn.runtime import collector_paused
from ontobn.translators.prose.abbreviations import abbreviations_in, places_of
from ontobn.translators.prose.spelling import HYPHENS, WordKeys, beginnings, pieces_of
from ontobn.translators.prose.term_names import FUNCTION_WORDS, Name, Rank, is_written_as, names_of
from ontobn.translators.prose.words import BODY_PARTS

# After one of these, a term is the end of another word, which means something else.
_PREFIXES = frozenset({"non", "anti", "pre", "pseudo", "para", "hypo", "hyper"})
# Phrases that hold a common term and are not about it.
_IDIOMS = ("tumor necrosis factor", "heat shock", "tumor suppressor", "shock wave", "mm Hg", "lead to")
_CONJUNCTIONS = frozenset({"and", "or"})
_NO_WORD_OF_A_NAME = _CONJUNCTIONS | {""}
_END = " "
"""A piece that no text has, and with which no name goes on."""
_FURTHER_MODIFIERS = re.compile(r"-?((?:, [\w-]+){0,4}),? (?:and/or|and|or) ((?:type )?[\w-]+) (?=\w)")
_FURTHER_KIND = re.compile(r"(?:,|,? and|,? or| and/or) ([A-Z]|[IVX]+)\b(?![.-]\s?[a-z])")
_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|iac|ary|ory|ar|ous|ive|ian|ine)$|(?:type )?\d+$|acute$")
_GOES_ON = re.compile(r" ?\w")


class Match(NamedTuple):
    """`text[start:end]` names these concepts: several, in order, only if they share the name."""

    start: int
    end: int
    iris: tuple[str, ...]


class TermFinder:
    """Finds concepts by their labels and synonyms.

    >>> finder = TermFinder([Concept("x:1", "Failure, Renal"), Concept("x:2", "tumor"), Concept("x:3", "failure")])
    >>> text = "Tumours cause renal failure (RF), and RF kills."
    >>> [(text[start:end], *iris) for start, end, iris in finder.find(text)]
    [('Tumours', 'x:2'), ('renal failure', 'x:1'), ('RF', 'x:1'), ('RF', 'x:1')]
    """

    @collector_paused()
    def __init__(self, concepts: Iterable[Concept] | Mapping[str, Concept]) -> None:
        listed = list(concepts.values() if isinstance(concepts, Mapping) else concepts)
        is_in_capitals = 2 * sum(one.label.isupper() for one in listed) > len(listed) and any(
            one.label.isupper() and len(one.label) > 6 for one in listed
        )
        self._keys = WordKeys()
        self._beginnings: set[str] = set()
        self._first_keys = WordKeys(only=self._beginnings)
        self._names: dict[str, list[Name]] = {}
        self._meaning = lru_cache(1 << 17)(self._meaning_of)
        word_beginnings = cache(beginnings)
        names = (name for one in listed for name in names_of(one, is_in_capitals=is_in_capitals))
        for name in (*names, *(Name(Rank.REWORDED, idiom, "") for idiom in _IDIOMS)):
            key = ""
            for word in filter(None, map(self._keys.__getitem__, pieces_of(name.text))):
                for part in word_beginnings(word):
                    self._beginnings.add(key + part)
                key += word
                self._beginnings.add(key)
            self._names.setdefault(key, []).append(name)

    def find(self, text: str) -> list[Match]:
        """The terms in order. None overlaps another: of two that would, the first and then the longer is taken.

        Give a whole abstract, since an abbreviation holds throughout the text that defines it.
        Of "renal and hepatic failure", the first term's match is just "renal".
        """
        matches = list(self._named(text))
        if "(" in text or "[" in text:
            matches = _with_abbreviations(matches, text)
        return [match for match in matches if match.iris]

    def _named(self, text: str) -> Iterator[Match]:
        pieces = pieces_of(text)
        pieces += [_END, _END]
        keys, known, names = self._keys, self._beginnings, self._names
        counted = start = done = 0
        for first in self._starts(pieces):
            start += len("".join(pieces[counted:first])) + first - counted
            counted = first
            if start < done:
                continue
            key, end, place = keys[pieces[first]], start + len(pieces[first]), first + 1
            found = None
            while True:
                if key in names:
                    iris = self._meaning(key, phrase := text[start:end])
                    if iris is not None and not (", " in phrase and _is_in_a_list(phrase, text, end)):
                        found = end, iris
                reach = end
                while not (following := keys[pieces[place]]):
                    reach, place = reach + 1 + len(pieces[place]), place + 1
                if (longer := key + following) not in known:
                    break
                key, end, place = longer, reach + 1 + len(pieces[place]), place + 1
            if (reach > end or following in _CONJUNCTIONS) and (
                others := _FURTHER_MODIFIERS.match(text, end)
            ):
                found = self._with_shared_end(key, text[start:end], others) or found
            if not found or (text[start - 1] in HYPHENS and keys[pieces[first - 1]] in _PREFIXES):
                continue
            done, iris = found
            if text[done : done + 1] == ")" and text.count("(", start, done) > text.count(")", start, done):
                done += 1
            yield Match(start, done, iris)
            if text[done - 1].isupper():
                for other in self._with_shared_start(text, start, done):
                    yield other
                    done = other.end

    def _starts(self, pieces: list[str]) -> list[int]:
        """Where a name may start. This rules out most places by one look, and most of the rest by a second."""
        keys, known, names = self._keys, self._beginnings, self._names
        firsts = itemgetter(*pieces)(self._first_keys)
        return [
            place
            for place in compress(count(), firsts)
            if (following := keys[pieces[place + 1]]) in _NO_WORD_OF_A_NAME
            or firsts[place] in names
            or firsts[place] + following in known
        ]

    def _meaning_of(self, key: str, phrase: str) -> tuple[str, ...] | None:
        """None if the phrase is no name after all, and no concepts if it is an idiom."""
        fitting = [name for name in self._names.get(key, ()) if is_written_as(name.text, phrase, self._keys)]
        if not fitting:
            return None
        best = min(name.rank for name in fitting)
        return tuple(sorted({name.iri for name in fitting if name.rank == best and name.iri}))

    def _key_of(self, phrase: str) -> str:
        return "".join(map(self._keys.__getitem__, pieces_of(phrase)))

    def _with_shared_end(
        self, key: str, phrase: str, others: re.Match[str]
    ) -> tuple[int, tuple[str, ...]] | None:
        """The end and the meaning of the "renal" in "renal and hepatic failure"."""
        head, found = "", None
        for word in pieces_of(others.string[others.end() : others.end() + 60]):
            head, key = f"{head} {word}", key + self._keys[word]
            if not word or key not in self._beginnings:
                break
            if key in self._names and (iris := self._meaning(key, phrase + head)):
                modifiers = [*others[1].split(", ")[1:], others[2]]
                if all(self._can_modify(one, head) for one in modifiers):
                    found = others.start(), iris
        return found

    def _can_modify(self, word: str, head: str) -> bool:
        if word in FUNCTION_WORDS:
            return False
        return word in BODY_PARTS or bool(_ADJECTIVE.match(word)) or self._key_of(word + head) in self._names

    def _with_shared_start(self, text: str, start: int, end: int) -> Iterator[Match]:
        """The "C" of "hepatitis B and C"."""
        stem, _, kind = text[start:end].rpartition(" ")
        while stem and len(kind) <= 3 and (other := _FURTHER_KIND.match(text, end)):
            phrase, end = f"{stem} {other[1]}", other.end()
            if iris := self._meaning(self._key_of(phrase), phrase):
                yield Match(other.start(1), end, iris)


def _is_in_a_list(phrase: str, text: str, end: int) -> bool:
    """In "pain, abdominal swelling and fever" there is no "Pain, Abdominal"."""
    return phrase.rpartition(", ")[2].isalpha() and bool(_GOES_ON.match(text, end))


def _with_abbreviations(matches: list[Match], text: str) -> list[Match]:
    """Each defined abbreviation means the term that its long form ends in, or else nothing."""
    meanings: dict[str, tuple[str, ...]] = {}
    ending_at = {match.end: match.iris for match in matches}
    for short, _, end in abbreviations_in(text):
        meanings.setdefault(short, ending_at.get(end, ()))
    if not meanings:
        return matches
    # "CPA/EE" is two abbreviations, if each is known.
    known = {text[start:end] for start, end, _ in matches}.union(meanings)
    meanings = {short: iris for short, iris in meanings.items() if not _is_a_pair(short, known)}
    spans = {(start, end): iris for start, end, iris in matches}
    spans |= {span: iris for short, iris in meanings.items() for span in places_of(short, text)}
    kept: list[Match] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1].end:
            kept.append(Match(start, end, spans[start, end]))
    return kept


def _is_a_pair(short: str, known: set[str]) -> bool:
    return not short.isalnum() and len(parts := re.split("[/+-]", short)) > 1 and known.issuperset(parts)
