"""Finding a hub's terms in text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ontobn.ontology.records import Concept
from ontobn.runtime import collector_paused
from ontobn.translators.prose.abbreviations import Abbreviation, abbreviations_in, places_of
from ontobn.translators.prose.name_index import NameIndex, Span
from ontobn.translators.prose.spelling import HYPHENS, pieces_of
from ontobn.translators.prose.term_names import FUNCTION_WORDS, Name, Rank, is_written_as, names_of
from ontobn.translators.prose.words import BODY_PARTS

# After one of these, a term is the end of another word, which means something else.
_PREFIX = re.compile(r"\b(?:non|anti|pre|pseudo|para|hypo|hyper)$", re.IGNORECASE)
# Phrases that hold a common term and are not about it.
_IDIOMS = (
    "tumor necrosis factor|heat shock|heat stroke|stroke volume|tumor suppressor|shock wave|mm Hg|lead to"
)
_FURTHER_MODIFIERS = re.compile(r"-?((?:, [\w-]+){0,4}),? (?:and/or|and|or) ((?:type )?[\w-]+) (?=\w)")
_FURTHER_KIND = re.compile(r"(?:,|,? and|,? or| and/or) ([A-Z]|[IVX]+)\b(?![.-]\s?[a-z])")
_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|iac|ary|ory|ar|ous|ive|ian|ine)$|(?:type )?\d+$|acute$")
_DEGREES = ("mild", "moderate", "severe", "major", "minor", "overall", "adjuvant")
_GOES_ON = re.compile(r" ?\w")
_MOST_INITIALS = 5
_NEARBY_TERMS = 100
"""An undefined abbreviation is looked up among so many of a text's first terms."""
_BATCH, _FEWEST_IN_A_BATCH = 2000, 200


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
        names = (name for one in listed for name in names_of(one, is_in_capitals=is_in_capitals))
        self._index = NameIndex(
            chain(names, (Name(Rank.REWORDED, idiom, "") for idiom in _IDIOMS.split("|")))
        )
        self._meaning = lru_cache(1 << 17)(self._meaning_of)

    def find(self, text: str) -> list[Match]:
        """The terms in order. None overlaps another: of two that would, the first and then the longer is taken.

        Give a whole abstract, since an abbreviation holds throughout the text that defines it.
        Of "renal and hepatic failure", the first term's match is just "renal".
        """
        return self._matches(text, self._index.spans_in(text))

    def find_all(self, texts: Iterable[str]) -> Iterator[list[Match]]:
        """What `find` gives for each, but sooner if they are many. It takes the texts a batch at a time."""
        supply = iter(texts)
        while batch := list(islice(supply, _BATCH)):
            if len(batch) < _FEWEST_IN_A_BATCH:
                yield from map(self.find, batch)
            else:
                from ontobn.translators.prose.batch_search import spans_in_all

                yield from map(self._matches, batch, spans_in_all(self._index, batch))

    def _matches(self, text: str, spans: Iterable[Span]) -> list[Match]:
        matches: list[Match] = []
        done = 0
        for start, end, is_open in spans:
            if start < done:
                continue
            if is_open:
                others = _FURTHER_MODIFIERS.match(text, end)
                iris = self._with_shared_end(text[start:end], others) if others else None
            else:
                iris = self._meaning(phrase := text[start:end])
                if ", " in phrase and _is_in_a_list(phrase, text, end):
                    continue
            if iris is None or (text[start - 1] in HYPHENS and _PREFIX.search(text, start - 8, start - 1)):
                continue
            if text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end):
                end += 1
            matches.append(Match(start, end, iris))
            if text[end - 1].isupper():
                matches += self._with_shared_start(text, start, end)
            done = matches[-1].end
        defined: dict[str, Abbreviation] = {}
        if "(" in text or "[" in text:
            for one in abbreviations_in(text):
                defined.setdefault(one.short, one)
        if defined:
            matches = _with_abbreviations(matches, text, defined)
        for place, (start, end, _) in enumerate(matches):
            if (
                end - start <= _MOST_INITIALS
                and (short := text[start:end]).isupper()
                and short not in defined
            ):
                matches[place] = _undefined(matches[place], matches, text)
        return [match for match in matches if match.iris]

    def _meaning_of(self, phrase: str) -> tuple[str, ...] | None:
        """None if the phrase is no name after all, and no concepts if it is an idiom."""
        names = self._index.names.get(self._index.key_of(phrase), ())
        fitting = [name for name in names if is_written_as(name.text, phrase, self._index.keys)]
        if not fitting:
            return None
        best = min(name.rank for name in fitting)
        return tuple(sorted({name.iri for name in fitting if name.rank == best and name.iri}))

    def _with_shared_end(self, phrase: str, others: re.Match[str]) -> tuple[str, ...] | None:
        """The meaning of the "renal" in "renal and hepatic failure"."""
        index = self._index
        key, head, found = index.key_of(phrase), "", None
        for word in pieces_of(others.string[others.end() : others.end() + 60]):
            head, key = f"{head} {word}", key + index.keys[word]
            if not word or key not in index.beginnings:
                break
            if key in index.names and (iris := self._meaning(phrase + head)):
                modifiers = [*others[1].split(", ")[1:], others[2]]
                if all(self._can_modify(one, head) for one in modifiers):
                    found = iris
        return found

    def _can_modify(self, word: str, head: str) -> bool:
        if word in FUNCTION_WORDS:
            return False
        return word in BODY_PARTS or bool(_ADJECTIVE.match(word)) or bool(self._meaning(word + head))

    def _with_shared_start(self, text: str, start: int, end: int) -> Iterator[Match]:
        """The "C" of "hepatitis B and C"."""
        stem, _, kind = text[start:end].rpartition(" ")
        while stem and len(kind) <= 3 and (other := _FURTHER_KIND.match(text, end)):
            phrase, end = f"{stem} {other[1]}", other.end()
            if iris := self._meaning(phrase):
                yield Match(other.start(1), end, iris)


def _is_in_a_list(phrase: str, text: str, end: int) -> bool:
    """In "pain, abdominal swelling and fever" there is no "Pain, Abdominal"."""
    return phrase.rpartition(", ")[2].isalpha() and bool(_GOES_ON.match(text, end))


def _undefined(short: Match, matches: list[Match], text: str) -> Match:
    """An abbreviation means what the text spells out. If it spells out nothing, one with two meanings has none."""
    letters = text[short.start : short.end]
    spelt = [one for one in matches[:_NEARBY_TERMS] if one.end - one.start > _MOST_INITIALS]
    if named := {iri for one in spelt for iri in one.iris}.intersection(short.iris):
        return short._replace(iris=tuple(sorted(named)))
    for start, end, iris in spelt if len(letters) > 2 else ():
        if "".join(word[:1] for word in pieces_of(text[start:end])).upper() == letters:
            return short._replace(iris=iris)
    return short if len(short.iris) == 1 else short._replace(iris=())


def _long_form_meaning(long_form: Abbreviation, term: Match | None, text: str) -> tuple[str, ...]:
    """That of the term in which it ends. A last word alone will do only after adjectives, as in "ischemic stroke"."""
    if not term:
        return ()
    if text[term.start : term.end].isalpha():
        before = text[long_form.start : term.start].lower().split()
        if not all(word in _DEGREES or _ADJECTIVE.match(word) for word in before):
            return ()
    return term.iris


def _with_abbreviations(matches: list[Match], text: str, long_forms: dict[str, Abbreviation]) -> list[Match]:
    """Each defined abbreviation means what its long form does, or else nothing."""
    ending_at = {match.end: match for match in matches}
    written = {text[start:end]: iris for start, end, iris in matches}
    defined: list[Match] = []
    for short, long_form in long_forms.items():
        if short.isalnum() or not _is_a_pair(short, {*long_forms, *written}):
            term = ending_at.get(long_form.end)
            is_synonym = term and term.iris == written.get(short)
            iris = written[short] if is_synonym else _long_form_meaning(long_form, term, text)
            defined += [Match(*span, iris) for span in places_of(short, text)]
    kept, done = [], 0
    for match in sorted(defined + matches, key=lambda one: (one.start, -one.end)):
        if match.start >= done:
            kept.append(match)
            done = match.end
    return kept


def _is_a_pair(short: str, known: set[str]) -> bool:
    """Whether it is two known abbreviations, as in "CPA/EE"."""
    return known.issuperset(re.split("[/+-]", short))
