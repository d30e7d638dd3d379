"""How the clues for a pair compare with those for the paper's other causes and effects.

Curators record the main drug rather than each one given, and "renal failure" rather than "toxicity".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import exp, sqrt
from typing import NamedTuple

from ontobn.translators.literature.evidence import Evidence, Link

VAGUE = re.compile(
    r"(?:toxic|toxicity|toxicitie|injury|injurie|damage|disorder|disease|dysfunction|death|complication|abnormality"
    r"|abnormalitie|impairment|lesion|deficit|symptom|effect)s?$"
)
_NONE = -3.0
"""The log odds that stand in where there is no mention to give any."""
_STEM = re.compile(r"(\w{3,5})\w*")


class Odds(NamedTuple):
    """The log odds that each set of `PaperClues` gives."""

    causes: Mapping[str, Sequence[float]]
    effects: Mapping[str, Sequence[float]]
    pairs: Mapping[Link, Sequence[float]]
    whole_causes: Mapping[str, Sequence[float]]
    whole_effects: Mapping[str, Sequence[float]]
    cause_names: Mapping[str, Sequence[float]]
    effect_names: Mapping[str, Sequence[float]]


class Wording(NamedTuple):
    """The log odds at a concept's mentions, from the `whole` of them, and from the words of its `name`."""

    best_odds: float
    mean_odds: float
    worst_odds: float
    first_odds: float
    pooled_odds: float
    odds_behind_rival: float
    whole_odds: float
    whole_behind_rival: float
    name_odds: float
    name_behind_rival: float
    whole_and_name_odds: float


class Rivalry(NamedTuple):
    """Of a pair. An effect that is `akin` to its own shares a word with it."""

    best_between: float
    mean_between: float
    both_odds: float
    share_among_causes: float
    effect_with_cause: float
    effect_with_no_cause: float
    other_cause_ahead: float
    other_effect_ahead: float
    akin_odds: float
    akin_mentions: float
    definite_rival_odds: float
    expected_rivals: float


def wordings(
    odds: Mapping[str, Sequence[float]],
    wholes: Mapping[str, Sequence[float]],
    names: Mapping[str, Sequence[float]],
) -> Iterator[Wording]:
    means = list(map(_mean, odds.values()))
    best, best_whole = max(means), max(whole for (whole,) in wholes.values())
    best_name = max(name for (name,) in names.values())
    for own, mean, (whole,), (name,) in zip(
        odds.values(), means, wholes.values(), names.values(), strict=True
    ):
        pooled = mean * sqrt(len(own))
        yield Wording(
            max(own),
            mean,
            min(own),
            own[0],
            pooled,
            mean - best,
            whole,
            whole - best_whole,
            name,
            name - best_name,
            whole + name,
        )


def rivalries(evidence: Evidence, links: Sequence[Link], odds: Odds) -> Iterator[Rivalry]:
    mentions = evidence.mentions
    means = {iri: _mean(own) for iri, own in (*odds.causes.items(), *odds.effects.items())}
    weights = {iri: len(mentions[iri]) * _probability(means[iri]) for iri in odds.causes}
    total = sum(weights.values())
    sentences = {iri: {one.sentence.number for one in mentions[iri]} for iri in odds.causes}
    with_a_cause = set[int]().union(*sentences.values())
    among_effects = dict(_among_effects(evidence, means))
    best = {link: max(own) for link, own in odds.pairs.items()}
    leaders: dict[str, list[tuple[float, Link]]] = {}
    for link in sorted(best, key=best.__getitem__, reverse=True):
        for iri in link:
            leaders.setdefault(iri, []).append((best[link], link))

    def ahead(iri: str, link: Link) -> float:
        return next((value for value, other in leaders.get(iri, ()) if other != link), _NONE) - best.get(
            link, _NONE
        )

    for link in links:
        cause, effect = link
        # The clues are of the first mentions only.
        places = list(
            zip((one.sentence.number for one in mentions[effect]), odds.effects[effect], strict=False)
        )
        yield Rivalry(
            best.get(link, _NONE),
            _mean(odds.pairs.get(link, [_NONE])),
            means[cause] + means[effect],
            weights[cause] / total,
            max((value for number, value in places if number in sentences[cause]), default=_NONE),
            max((value for number, value in places if number not in with_a_cause), default=_NONE),
            ahead(effect, link),
            ahead(cause, link),
            *among_effects[effect],
        )


def _among_effects(
    evidence: Evidence, means: Mapping[str, float]
) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    """The last four fields of a `Rivalry`, which do not depend on the cause."""
    names = {iri: [one.words.lower() for one in evidence.mentions[iri]] for iri in evidence.effects}
    stems = {iri: set(_STEM.findall(" ".join(own))) for iri, own in names.items()}
    definite = [iri for iri, own in names.items() if not VAGUE.search(own[0])]
    expected = sum(_probability(means[iri]) for iri in names)
    for iri in names:
        akin = [other for other in names if other != iri and not stems[iri].isdisjoint(stems[other])]
        akin_odds = max((means[other] for other in akin), default=_NONE)
        akin_mentions = max((len(names[other]) for other in akin), default=0) / len(names[iri])
        definite_odds = max((means[other] for other in definite if other != iri), default=_NONE)
        yield iri, (akin_odds, akin_mentions, definite_odds, expected - _probability(means[iri]))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _probability(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
