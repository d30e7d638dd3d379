"""What the scorers know of a pair, as numbers: how it stands in the paper, and what is said of it.

They are about the paper's English, and none is about a particular pair.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import log1p
from typing import NamedTuple

from ontobn.translators.literature.evidence import Claim, Evidence, Pair
from ontobn.translators.literature.neighbours import Neighbours, neighbours
from ontobn.translators.literature.rivals import VAGUE, Odds, Rivalry, Wording, rivalries, wordings

_MOST_MENTIONS = 30
_FAR = 600
"""Letters between two terms that share no sentence."""
Numbers = tuple[float, ...]


class Place(NamedTuple):
    """How a concept stands in a paper, beside its rivals in the same branch."""

    mentions: float
    share_of_most: float
    rank: float
    rivals: float
    in_title: float
    rival_in_title: float
    in_last: float
    first: float
    last: float
    order: float
    has_narrower: float
    has_longer: float
    has_shorter: float
    doubted: float
    listed: float
    raising: float
    lowering: float
    rival_raising: float


class Naming(NamedTuple):
    """The form of a concept's names in a paper. A `vague` one ends in a word such as "damage"."""

    vague: float
    adjective: float
    abbreviated: float
    plural: float
    words: float
    letters: float
    names: float


class Said(NamedTuple):
    """What the sentences that link a pair say of it."""

    causal: float
    sequences: float
    associations: float
    plain: float
    compounds: float
    hedged: float
    against: float
    said_in_title: float
    said_last: float
    only_background: float


class Together(NamedTuple):
    """How near two concepts come, and how that compares with the other pairs that either is in."""

    shared: float
    shared_title: float
    shared_last: float
    sentences_apart: float
    letters_apart: float
    share_of_cause: float
    share_of_effect: float
    other_causes: float
    other_effects: float


class Prominence(NamedTuple):
    """How much a paper is about a pair. It needs no branches."""

    cause_mentions: float
    effect_mentions: float
    cause_in_title: float
    effect_in_title: float
    concepts: float


ORIENTED_FEATURES = (
    *(
        f"{end}_{name}"
        for end in ("cause", "effect")
        for name in (*Place._fields, *Naming._fields, *Wording._fields)
    ),
    *Said._fields,
    *Together._fields,
    *Rivalry._fields,
    *Neighbours._fields,
)
CLAIMED_FEATURES = (*Said._fields, *Prominence._fields)


def claimed_features(evidence: Evidence, pair: Pair) -> Numbers:
    """For a pair that a sentence links. They are the same for either sign."""
    cause, effect = evidence.mentions[pair.cause], evidence.mentions[pair.effect]
    prominence = Prominence(
        log1p(len(cause)),
        log1p(len(effect)),
        cause[0].sentence.number == 0,
        effect[0].sentence.number == 0,
        log1p(len(evidence.mentions)),
    )
    return (*_said(evidence, pair), *prominence)


def oriented_features(
    evidence: Evidence, pairs: Sequence[Pair], odds: Odds, ancestors: Callable[[str], frozenset[str]]
) -> Iterator[Numbers]:
    """For pairs of a concept in the branch of causes, and one in that of effects."""
    raising, lowering = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    for link, claims in evidence.claims.items():
        for claim in claims:
            if claim.relation.is_affirmed and claim.relation.kind != "association":
                (raising if claim.relation.sign == "+" else lowering).update(enumerate(link))
    alone = {
        iri: (*place, *_naming(evidence, iri), *wording)
        for end, own in enumerate(
            [
                (odds.causes, odds.whole_causes, odds.cause_names),
                (odds.effects, odds.whole_effects, odds.effect_names),
            ]
        )
        for (iri, place), wording in zip(
            _places(evidence, end, raising, lowering, ancestors), wordings(*own), strict=True
        )
    }
    starts = {iri: _starts(evidence, iri) for iri in alone}
    shared = {link: starts[link[0]].keys() & starts[link[1]].keys() for link in odds.pairs}
    most = Counter[str]()
    for link, numbers in shared.items():
        for iri in link:
            most[iri] = max(most[iri], len(numbers))
    linked = Counter(iri for one in pairs if one.support for iri in one[:2])
    links = [(one.cause, one.effect) for one in pairs]
    for pair, rivalry, near in zip(
        pairs, rivalries(evidence, links, odds), neighbours(evidence, links), strict=True
    ):
        cause, effect = pair.cause, pair.effect
        both = shared.get((cause, effect), set())
        together = Together(
            shared=len(both),
            shared_title=0 in both,
            shared_last=evidence.last in both,
            sentences_apart=0 if both else _least_apart(list(starts[cause]), list(starts[effect])),
            letters_apart=min(
                (_least_apart(starts[cause][one], starts[effect][one]) for one in both), default=_FAR
            ),
            share_of_cause=(len(both) + 0.5) / (most[cause] + 0.5),
            share_of_effect=(len(both) + 0.5) / (most[effect] + 0.5),
            other_causes=linked[effect] - bool(pair.support),
            other_effects=linked[cause] - bool(pair.support),
        )
        yield (*alone[cause], *alone[effect], *_said(evidence, pair), *together, *rivalry, *near)


def _starts(evidence: Evidence, iri: str) -> dict[int, list[int]]:
    """Where a concept's terms start, by sentence."""
    starts: dict[int, list[int]] = {}
    for sentence, term in evidence.mentions[iri]:
        starts.setdefault(sentence.number, []).append(sentence.terms[term].start)
    return starts


def _naming(evidence: Evidence, iri: str) -> Naming:
    written = [one.words for one in evidence.mentions[iri]]
    names = [words.lower() for words in written]
    return Naming(
        vague=sum(bool(VAGUE.search(name)) for name in names) / len(names),
        adjective=sum(name.endswith(("ic", "ive", "al", "ed", "ous")) for name in names) / len(names),
        abbreviated=sum(map(str.isupper, written)) / len(names),
        plural=names[0].endswith("s") and not names[0].endswith(("is", "us", "ss")),
        words=names[0].count(" "),
        letters=len(names[0]),
        names=len(set(names)),
    )


def _said(evidence: Evidence, pair: Pair) -> Said:
    if not pair.claims:
        return _NOTHING_SAID
    relations = [one.relation for one in pair.support]
    numbers = {one.sentence.number for one in pair.support}
    return Said(
        causal=log1p(sum(one.kind == "cause" for one in relations)),
        sequences=log1p(sum(one.kind == "sequence" for one in relations)),
        associations=log1p(sum(one.relation.kind == "association" for one in pair.claims)),
        plain=any(one.is_plain for one in pair.support),
        compounds=any(one.form == "compound" for one in relations),
        hedged=bool(relations) and all(one.stance == "hedged" for one in relations),
        against=any(_is_against(one, pair) for one in pair.claims),
        said_in_title=0 in numbers,
        said_last=evidence.last in numbers,
        only_background=numbers == {1} and evidence.last > 1,
    )


_NOTHING_SAID = Said(*[0.0] * len(Said._fields))


def _is_against(claim: Claim, pair: Pair) -> bool:
    return claim.relation.stance == "denied" or claim.relation.sign != pair.sign


def _places(
    evidence: Evidence,
    end: int,
    raising: Counter[tuple[int, str]],
    lowering: Counter[tuple[int, str]],
    ancestors: Callable[[str], frozenset[str]],
) -> Iterator[tuple[str, Place]]:
    """Of the causes if `end` is 0, and else of the effects."""
    branch = evidence.effects if end else evidence.causes
    mentions = {iri: evidence.mentions[iri] for iri in branch}
    counts = sorted(map(len, mentions.values()), reverse=True)
    names = {iri: own[0].words.lower() for iri, own in mentions.items()}
    broader = {above for iri in branch for above in ancestors(iri) if above != iri}
    nested = [
        (one, other) for one in branch for other in branch if one != other and names[one] in names[other]
    ]
    shorter, longer = {one for one, _ in nested}, {other for _, other in nested}
    in_title = sum(own[0].sentence.number == 0 for own in mentions.values())
    all_raising = sum(raising[end, iri] for iri in branch)
    for order, (iri, own) in enumerate(mentions.items()):
        first, last = own[0].sentence.number, own[-1].sentence.number
        yield (
            iri,
            Place(
                mentions=len(own),
                share_of_most=len(own) / counts[0],
                rank=counts.index(len(own)),
                rivals=len(branch) - 1,
                in_title=first == 0,
                rival_in_title=in_title > (first == 0),
                in_last=last == evidence.last,
                first=first / (evidence.last or 1),
                last=last / (evidence.last or 1),
                order=order,
                has_narrower=iri in broader,
                has_longer=iri in shorter,
                has_shorter=iri in longer,
                doubted=sum(one.is_doubted for one in own) / len(own),
                listed=min(len(one.sentence.terms) for one in own),
                raising=raising[end, iri],
                lowering=lowering[end, iri],
                rival_raising=all_raising - raising[end, iri],
            ),
        )


def _least_apart(first: Sequence[int], second: Sequence[int]) -> int:
    return min(abs(one - other) for one in first[:_MOST_MENTIONS] for other in second[:_MOST_MENTIONS])
