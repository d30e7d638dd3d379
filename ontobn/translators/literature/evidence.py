"""The pairs of concepts that a paper may link, and what its sentences say of each."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from ontobn.graphs import reachable
from ontobn.ontology.records import Concept, Sign
from ontobn.translators.literature.records import Paper
from ontobn.translators.prose.claims import Span, is_asked, is_denied
from ontobn.translators.prose.relations import ENDPOINTS, Relation, is_good, may_direct, relations_in
from ontobn.translators.prose.roles import (
    is_countered,
    is_lacking,
    stand_together,
    tells_of_a_survey,
    tells_of_dosing,
    tells_of_harm,
)
from ontobn.translators.prose.sentences import sentence_spans
from ontobn.translators.prose.tagging import masked_words
from ontobn.translators.prose.terms import Match, TermFinder

Link = tuple[str, str]
MOST_PAIRS = 2_500
"""A text with more pairs than this is no abstract, and only those pairs count that one of its sentences links."""
MOST_WORDS = 500
"""A sentence with more words and marks than this is read for its terms only."""
_MOST_MENTIONS = 30
_BACKGROUND = 2
"""So many sentences after the title tend to tell what was believed before."""
_HEADING = re.compile(r"[A-Z][A-Z ,/&]{2,40}: ")


class Sentence(NamedTuple):
    """One that has terms. The title has the `number` 0. `masked` is as `masked_words` gives it, if it was read."""

    number: int
    text: str
    terms: list[Match]
    masked: list[str]


class Mention(NamedTuple):
    """The term of a sentence that has this `number`."""

    sentence: Sentence
    number: int

    @property
    def words(self) -> str:
        start, end, _ = self.sentence.terms[self.number]
        return self.sentence.text[start:end]

    @property
    def span(self) -> Span:
        return self.sentence.terms[self.number][:2]

    @property
    def is_doubted(self) -> bool:
        text, start = self.sentence.text, self.sentence.terms[self.number].start
        return is_denied(text, start) or is_asked(text, start)

    @property
    def is_countered(self) -> bool:
        return is_countered(self.sentence.text, *self.span)

    @property
    def is_lacking(self) -> bool:
        return is_lacking(self.sentence.text, self.sentence.terms[self.number].end)


class Claim(NamedTuple):
    """What one sentence says of a pair."""

    sentence: Sentence
    relation: Relation

    @property
    def is_support(self) -> bool:
        return self.relation.is_affirmed and self.relation.is_directed

    @property
    def is_plain(self) -> bool:
        """As in "X causes Y": said outright, with no hedge."""
        relation = self.relation
        return relation.kind == "cause" and relation.stance == "asserted" and relation.stated


class Pair(NamedTuple):
    """`claims` are all that is said of it, and `support` those that affirm it with its sign, the best first.

    If the branches tell which of the two is the cause, it `is_oriented`, and may have no support.
    """

    cause: str
    effect: str
    sign: Sign
    claims: Sequence[Claim]
    support: Sequence[Claim]
    is_oriented: bool

    @property
    def stated_sign(self) -> Sign | None:
        """None where `sign` is only presumed, for the sake of the score."""
        return self.sign if any(one.relation.has_sign for one in self.support) else None


class Evidence(NamedTuple):
    """What a paper has to offer. `last` is the number of its last sentence.

    `causes` and `effects` are the concepts in it that lie in just one of two branches.
    """

    paper: Paper
    last: int
    mentions: Mapping[str, list[Mention]]
    claims: Mapping[Link, list[Claim]]
    causes: list[str]
    effects: list[str]
    pairs: list[Pair]


class PaperReader:
    """Reads papers for links from some `causes` to some `effects`, of which None means any concept."""

    def __init__(
        self,
        concepts: Mapping[str, Concept],
        causes: Collection[str] | None = None,
        effects: Collection[str] | None = None,
    ) -> None:
        self.concepts = concepts
        self._finder = TermFinder(concepts)
        self._causes = frozenset(concepts if causes is None else causes)
        self._effects = frozenset(concepts if effects is None else effects)
        self._only_causes, self._only_effects = self._causes - self._effects, self._effects - self._causes
        self.ancestors = cache(self._ancestors)

    def _ancestors(self, iri: str) -> frozenset[str]:
        """With the concept itself."""
        return frozenset(
            reachable([iri], lambda one: self.concepts[one].parents if one in self.concepts else ())
        )

    def evidence_in(self, papers: Sequence[Paper]) -> Iterator[Evidence]:
        """Of those that have a pair to offer."""
        texts = [f"{paper.title}\n{paper.abstract}" for paper in papers]
        return filter(None, map(self._evidence, papers, texts, self._finder.find_all(texts)))

    def _evidence(self, paper: Paper, text: str, matches: list[Match]) -> Evidence | None:
        found = dict.fromkeys([iri for match in matches for iri in match.iris])
        if len(found) < 2 or self._causes.isdisjoint(found) or self._effects.isdisjoint(found):
            return None
        causes = list(filter(self._only_causes.__contains__, found))
        effects = list(filter(self._only_effects.__contains__, found))
        if not 0 < len(causes) * len(effects) <= MOST_PAIRS:
            causes = effects = []
        start = len(paper.title) + 1
        spans = [
            (0, start - 1),
            *[(start + first, start + end) for first, end in sentence_spans(paper.abstract)],
        ]
        groups = _by_sentence(spans, matches)
        read = _read(text, spans, groups if causes else _likely(text, spans, groups), self.concepts)
        if not causes:
            # Most papers end here. Of the others, each sentence is read that might deny one of their links.
            stated = {link for _, own in read.values() for link, claim in own if claim.is_support}
            if not stated:
                return None
            rest = {number: own for number, own in groups.items() if number not in read}
            rest = {number: own for number, own in rest.items() if _has_any(own, stated)}
            read |= _read(text, spans, rest, self.concepts)
        mentions: dict[str, list[Mention]] = defaultdict(list)
        claims: dict[Link, list[Claim]] = defaultdict(list)
        for number, own in groups.items():
            sentence, said = read.get(number) or (_sentence(text, number, spans[number], own), ())
            for term, match in enumerate(own):
                for iri in match.iris:
                    mentions[iri].append(Mention(sentence, term))
            for link, claim in said:
                claims[link].append(claim)
        links = dict.fromkeys([*((cause, effect) for cause in causes for effect in effects), *claims])
        evidence = Evidence(paper, len(spans) - 1, dict(mentions), dict(claims), causes, effects, [])
        pairs = list(filter(None, (self._pair(evidence, *link) for link in links)))
        harmful = {one.cause for one in pairs if one.support and one.sign == "+"}
        evidence.pairs.extend(one for one in pairs if one.support or _is_implied(evidence, one, harmful))
        return evidence if evidence.pairs else None

    def _pair(self, evidence: Evidence, cause: str, effect: str) -> Pair | None:
        """None where the paper's words rule the link out, whatever its score would be."""
        if cause not in self._causes or effect not in self._effects:
            return None
        if cause in self.ancestors(effect) or effect in self.ancestors(cause):
            return None
        is_oriented = bool(evidence.causes) and cause in self._only_causes and effect in self._only_effects
        claims = evidence.claims.get((cause, effect), [])
        affirmed = [one for one in claims if one.relation.is_affirmed]
        support = [one for one in claims if one.is_support]
        if not support:
            opposite = evidence.claims.get((effect, cause), ())
            if not is_oriented or any(
                one.relation.kind == "cause" and one.relation.is_affirmed for one in opposite
            ):
                return None
            if any(one.relation.kind == "treatment" for one in claims):
                return None
            support = affirmed
        if _is_refuted(claims, support):
            return None
        if not support:
            may_raise = _may_raise(evidence.mentions[cause], evidence.mentions[effect], bool(claims))
            return Pair(cause, effect, "+", claims, (), is_oriented) if may_raise else None
        support.sort(key=lambda one: _weight(one, evidence.last), reverse=True)
        sign = support[0].relation.sign
        return Pair(
            cause, effect, sign, claims, [one for one in support if one.relation.sign == sign], is_oriented
        )


def _by_sentence(spans: list[Span], matches: list[Match]) -> dict[int, list[Match]]:
    starts = [start for start, _ in spans]
    groups: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        groups[bisect_right(starts, match.start) - 1].append(match)
    return groups


def _has_two_concepts(terms: list[Match]) -> bool:
    return len(terms) > 1 and len({one.iris for one in terms}) > 1


def _has_any(terms: list[Match], links: set[Link]) -> bool:
    iris = {iri for one in terms for iri in one.iris}
    return len(iris) > 1 and not links.isdisjoint(permutations(iris, 2))


def _likely(text: str, spans: list[Span], groups: dict[int, list[Match]]) -> dict[int, list[Match]]:
    """The sentences that might give a link its direction."""
    return {
        number: own
        for number, own in groups.items()
        if _has_two_concepts(own)
        and may_direct(
            text[spans[number][0] : own[0].start],
            text[own[0].end : own[-1].start],
            text[slice(*spans[number])],
        )
    }


def _read(
    text: str, spans: list[Span], groups: dict[int, list[Match]], concepts: Mapping[str, Concept]
) -> dict[int, tuple[Sentence, list[tuple[Link, Claim]]]]:
    read = {}
    for number, own in groups.items():
        sentence = _sentence(text, number, spans[number], own)
        sentence.masked.extend(masked_words(sentence.text, [one[:2] for one in sentence.terms]))
        read[number] = sentence, list(_claims(sentence, concepts))
    return read


def _sentence(text: str, number: int, span: Span, matches: list[Match]) -> Sentence:
    """Without a heading such as "RESULTS:", and not yet split into words."""
    start, end = span
    if (heading := _HEADING.match(text, start)) and heading.end() <= matches[0].start:
        start = heading.end()
    terms = [Match(first - start, last - start, iris) for first, last, iris in matches]
    return Sentence(number, text[start : max(end, matches[-1].end)], terms, [])


def _claims(sentence: Sentence, concepts: Mapping[str, Concept]) -> Iterator[tuple[Link, Claim]]:
    """A mere association is filed under both directions. An abbreviation is read as its concept's label."""
    terms = sentence.terms
    if len(sentence.masked) > MOST_WORDS or not _has_two_concepts(terms):
        return
    names = [
        concepts[iris[0]].label if (words := sentence.text[start:end])[-1].isupper() else words
        for start, end, iris in terms
    ]
    for relation in relations_in(sentence.masked, names):
        readings = [relation]
        if relation.kind == "association":
            readings.append(relation._replace(cause=relation.effect, effect=relation.cause))
        for one in readings:
            if terms[one.cause].iris != terms[one.effect].iris:
                for link in product(terms[one.cause].iris, terms[one.effect].iris):
                    yield link, Claim(sentence, one)


def _may_raise(causes: list[Mention], effects: list[Mention], is_spoken_of: bool) -> bool:
    """Whether the sign `+` can be presumed where no sentence states the link. It can for a harm only."""
    if is_good(name := effects[0].words) or name.lower().endswith(ENDPOINTS):
        return False
    if all(one.is_lacking or (is_spoken_of and one.is_doubted) for one in causes):
        return False
    numbers = {one.sentence.number for one in causes}
    beside = [one for one in effects if one.sentence.number in numbers]
    if any(
        cause.sentence is effect.sentence and stand_together(cause.sentence.text, cause.span, effect.span)
        for effect in beside[:_MOST_MENTIONS]
        for cause in causes[:_MOST_MENTIONS]
    ):
        return False
    return not beside or not all(one.is_countered for one in beside)


def _is_implied(evidence: Evidence, pair: Pair, harmful: set[str]) -> bool:
    """Whether the paper gives ground for a link that no sentence states. It says that the `harmful` raise something.

    The effect must be told of as something that befell, or else the cause as something that was given or did harm.
    Both must hold in a survey, and for an effect that is also told of as treated or prevented.
    """
    effects = evidence.mentions[pair.effect]
    texts = [one.sentence.text for one in effects if not (one.is_countered or one.is_doubted)]
    has_befallen = any(tells_of_harm(text) or "induced" in text or "caused" in text for text in texts)
    was_given = pair.cause in harmful or any(
        tells_of_harm(one.sentence.text) or tells_of_dosing(one.sentence.text)
        for one in evidence.mentions[pair.cause]
    )
    if any(one.is_countered for one in effects) or tells_of_a_survey(evidence.paper.abstract):
        return has_befallen and was_given
    return has_befallen or (was_given and bool(texts))


def _is_refuted(claims: Sequence[Claim], support: Sequence[Claim]) -> bool:
    """Whether the paper denies the link, and affirms it nowhere but in its opening sentences or with a hedge."""
    signs = {one.relation.sign for one in support}
    denials = [
        one.sentence.number
        for one in claims
        if one.relation.stance == "denied"
        and (not support or one.relation.kind == "association" or one.relation.sign in signs)
    ]
    return bool(denials) and all(
        one.sentence.number < denials[-1]
        and (0 < one.sentence.number <= _BACKGROUND or one.relation.stance == "hedged")
        for one in support
    )


def _weight(claim: Claim, last: int) -> tuple[int, ...]:
    """The best evidence is causal and unhedged, and comes from the conclusion or the title."""
    relation, number = claim.relation, claim.sentence.number
    is_finding = number == 0 or number > _BACKGROUND or number == last
    firmness = 2 * (relation.kind == "cause") + (relation.stance == "asserted") + relation.stated + is_finding
    return firmness, number == last, number == 0, -len(claim.sentence.text)


def best_mentions(evidence: Evidence, pair: Pair) -> tuple[Mention, Mention]:
    """Where the cause and the effect stand in the best evidence: one sentence, if any has both."""
    if pair.support:
        sentence, relation = pair.support[0]
        return Mention(sentence, relation.cause), Mention(sentence, relation.effect)
    causes, effects = evidence.mentions[pair.cause], evidence.mentions[pair.effect]
    numbers = [one.sentence.number for one in causes]

    def nearest(effect: Mention) -> tuple[Mention, Mention]:
        return causes[max(0, bisect_right(numbers, effect.sentence.number) - 1)], effect

    def merit(both: tuple[Mention, Mention]) -> tuple[int, ...]:
        first, second = (one.sentence.number for one in both)
        return not both[1].is_doubted, first == second, second in (0, evidence.last), second

    return max(map(nearest, effects), key=merit)
