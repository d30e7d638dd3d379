"""The words around a term, as clues to whether it is a cause or an effect that the paper reports.

A clue is a short text: `<of` says that "of" stands just before the term, and `lGIVE` that a word such as "dose" or
"injected" stands shortly before it. The terms themselves are masked. The words of a concept's names are weighed apart,
and for that concept alone, so no clue is about a particular pair.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ontobn.translators.literature.evidence import MOST_WORDS, Evidence, Sentence
from ontobn.translators.prose.relations import Relation
from ontobn.translators.prose.tagging import TERM, Tagged, tagged
from ontobn.translators.prose.words import singular

FAINT = "~"
"""This marks a clue from anywhere in the sentence, which training trusts less."""
_NEAR = 4
_MOST_WORDS = 150
"""Clues are sought no further from a term than this."""
_MOST_MENTIONS = 30
_FAMILIES = {
    "OCCUR": """occurred occur occurs occurring developed develop developing develops experienced experience suffered
        observed seen noted appeared presented presenting manifested exhibited showed reported encountered sustained
        emerged""",
    "HARM": """adverse side side-effects side-effect toxicity toxicities toxic complication complications reaction
        reactions events sequelae safety tolerated dose-limiting grade""",
    "CAUSE": """induced -induced induce induces inducing induction caused cause causes causing produced produce produces
        elicited evoked provoked resulted resulting leading led due secondary attributed -associated -related triggered
        precipitated""",
    "LOWER": """prevent prevented prevents prevention preventing protect protects protected protective protection
        attenuated attenuates attenuate ameliorated ameliorates reversed reverse blocked inhibited inhibits suppressed
        abolished antagonized antagonised reduced improved improvement relieved""",
    "TREAT": """treat treating efficacy effective management response remission refractory resistant advanced metastatic
        recurrent diagnosed diagnosis history underlying known pre-existing preexisting""",
    "MEASURE": """levels level serum plasma concentration concentrations urinary excretion clearance content activity
        release synthesis expression metabolism uptake turnover""",
    "MECHANISM": """receptor receptors antagonist antagonists agonist agonists synthase channel channels blocker
        inhibitor transporter system neurons""",
    "GIVE": """administration administered injection injected injections infusion given received receiving taking took
        therapy dose doses exposure exposed ingestion use users using intravenous oral started starting""",
    "STOP": """discontinuation discontinued withdrawal withdrawn cessation stopped stopping resolved disappeared
        subsided rechallenge reversible recovered""",
    "PEOPLE": "patients patient children women men subjects adults infants woman man boy girl",
    "ANIMAL": "rats rat mice mouse dogs rabbits animals monkeys",
    "RISK": "risk incidence odds ratio frequency rate rates",
    "CASE": "case cases report describe present rare",
    "DEGREE": "severe mild moderate acute transient fatal marked serious profound life-threatening",
    "NO": "no not none neither nor without absence failed",
    "AIM": """investigated investigate determine examined examine evaluate evaluated assess assessed studied aim purpose
        measured""",
}
_FAMILY_OF = {word: family for family, words in _FAMILIES.items() for word in words.split()}

Clues = set[str]


class PaperClues(NamedTuple):
    """The clues at each mention of a cause and of an effect, and in each sentence that a pair shares.

    The others have one set for each concept: the clues of all its mentions, or the words of its names.
    """

    causes: Mapping[str, list[Clues]]
    effects: Mapping[str, list[Clues]]
    pairs: Mapping[tuple[str, str], list[Clues]]
    whole_causes: Mapping[str, list[Clues]]
    whole_effects: Mapping[str, list[Clues]]
    cause_names: Mapping[str, list[Clues]]
    effect_names: Mapping[str, list[Clues]]


class _Words(NamedTuple):
    """A sentence's `stems` with `C` for a cause and `E` for any other term, their `families`, and the terms' places."""

    stems: list[str]
    families: list[str]
    places: list[int]
    grammar: Tagged


def clues_in(evidence: Evidence) -> PaperClues:
    causes = set(evidence.causes)
    said: dict[tuple[int, object], Clues] = defaultdict(set)
    for link, claims in evidence.claims.items():
        for sentence, relation in claims:
            said[sentence.number, link].add(_wording(relation))
            for end, iri in enumerate(link):
                said[sentence.number, iri].add(f"{end}{_wording(relation)}")
    words: dict[int, _Words] = {}
    places: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    around: dict[str, list[Clues]] = defaultdict(list)
    for iri in (*evidence.causes, *evidence.effects):
        for sentence, term in evidence.mentions[iri][:_MOST_MENTIONS]:
            number = sentence.number
            if number not in words:
                words[number] = _words_of(sentence, causes)
            places[number][iri].append(place := words[number].places[term])
            part = number if number < 2 else "last" if number == evidence.last else 2 * number > evidence.last
            found = {f"@{part}", *_around(words[number], place), *_governing(words[number].grammar, term)}
            around[iri].append(found.union(said.get((number, iri), ())))
    pairs: dict[tuple[str, str], list[Clues]] = defaultdict(list)
    for number, own in places.items():
        for link in (
            (cause, effect) for cause in own if cause in causes for effect in own if effect not in causes
        ):
            for place in own[link[1]]:
                _, nearest = min((abs(one - place), one) for one in own[link[0]])
                pairs[link].append({*_between(words[number], nearest, place), *said.get((number, link), ())})
    return PaperClues(
        {iri: around[iri] for iri in evidence.causes},
        {iri: around[iri] for iri in evidence.effects},
        pairs,
        {iri: [set().union(*around[iri])] for iri in evidence.causes},
        {iri: [set().union(*around[iri])] for iri in evidence.effects},
        {iri: [_name_clues(evidence, iri)] for iri in evidence.causes},
        {iri: [_name_clues(evidence, iri)] for iri in evidence.effects},
    )


def _name_clues(evidence: Evidence, iri: str) -> Clues:
    names = {one.words for one in evidence.mentions[iri][:_MOST_MENTIONS]}
    return set().union(*map(_parts_of_name, names))


@lru_cache(maxsize=1 << 14)
def _parts_of_name(name: str) -> tuple[str, ...]:
    """Its words and their stems, and how it ends."""
    words = [singular(word) for word in name.lower().replace("-", " ").split()]
    return *words, *(f"{word[:5]}-" for word in words), *(f"-{word[-4:]}" for word in words[-1:])


def _wording(relation: Relation) -> str:
    return f"{relation.kind}{relation.sign}{'' if relation.is_affirmed else '?'}"


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return "0" if word[0].isdigit() else word[:6]


def _words_of(sentence: Sentence, causes: set[str]) -> _Words:
    masked = ["^", "^", *sentence.masked, "$", "$"]
    stems = list(map(_stem, masked))
    places = [place for place, word in enumerate(masked) if word == TERM]
    for place, term in zip(places, sentence.terms, strict=True):
        stems[place] = "E" if causes.isdisjoint(term.iris) else "C"
    return _Words(
        stems, [_FAMILY_OF.get(word, "") for word in masked], places, tagged(sentence.masked[:MOST_WORDS])
    )


def _marked(mark: str, words: list[str]) -> list[str]:
    return [mark + word for word in words if word]


def _around(words: _Words, place: int) -> Iterator[str]:
    stems, families = words.stems, words.families
    near, far = max(0, place - _NEAR), max(0, place - _MOST_WORDS)
    before, after = stems[place - 1], stems[place + 1]
    yield from (f"<{before}", f">{after}", f"<{stems[place - 2]} {before}", f">{after} {stems[place + 2]}")
    yield f"={before} {after}"
    yield from _marked("l", stems[near:place] + families[near:place])
    yield from _marked("r", stems[place + 1 : place + 1 + _NEAR] + families[place + 1 : place + 1 + _NEAR])
    yield from _marked("L", families[far:place]) + _marked("R", families[place : place + _MOST_WORDS])
    yield from _marked(FAINT, stems[far : place + _MOST_WORDS])
    # The terms of one list share the words around it.
    listing, first, last = (stems[place], ",", "and", "or"), place, place
    while stems[first - 1] in listing:
        first -= 1
    while stems[last + 1] in listing:
        last += 1
    yield from _marked("[", [stems[first - 1], families[first - 1], f"{stems[first - 2]} {stems[first - 1]}"])
    yield from _marked("]", [stems[last + 1], families[last + 1]])


def _governing(sentence: Tagged, term: int) -> list[str]:
    """What stands at either end of the term's noun phrase, and the nearest verbs."""
    words, tags = sentence.words, sentence.tags
    place = next((place for place, number in sentence.terms.items() if number == term), None)
    if place is None:
        return ["%aside"]
    before = len(tags[:place].rstrip("dnTKrc,")) - 1
    after = len(tags) - len(tags[place:].lstrip("nTKrc,"))
    verbs = tags.replace("C", "v")
    nearest = {"%v": verbs.rfind("v", 0, place), "%w": verbs.find("v", place)}
    return [
        *(f"%l{words[before]}", f"%r{words[after]}", f"%l{_stem(words[before - 1])} {words[before]}"),
        *(f"%t{tags[place - 1]}{tags[place + 1]}", f"%T{tags[before]}{tags[after]}"),
        *(mark + words[verb] for mark, verb in nearest.items() if verb >= 0),
    ]


def _between(words: _Words, cause: int, effect: int) -> Iterator[str]:
    """`+` marks the clues of a cause that comes first, and `-` those of one that follows."""
    stems, families = words.stems, words.families
    order, first, last = ("+", cause, effect) if cause < effect else ("-", effect, cause)
    yield f"{order}#{(last - first).bit_length()}"
    if last - first > _MOST_WORDS:
        return
    far, between = max(0, first - _MOST_WORDS), stems[first + 1 : last]
    yield from _marked(
        order, [*between, *families[first:last], f"<{stems[first - 1]}", f">{stems[last + 1]}"]
    )
    yield from _marked(order, [f"[{stems[first + 1]}", f"]{stems[last - 1]}"]) + _marked("b", between)
    yield from _marked("L", families[far:first]) + _marked("R", families[last : last + _MOST_WORDS])
    yield from _marked(f"{FAINT}l", stems[far:first]) + _marked(
        f"{FAINT}r", stems[last + 1 : last + _MOST_WORDS]
    )
