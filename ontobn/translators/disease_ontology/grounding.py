"""From a phrase to the terms that it names, or to the reason why it is no name."""

import re
from typing import NamedTuple

from ontobn.translators.disease_ontology.lexicon import Category, Lexicon, is_effect
from ontobn.translators.prose.clauses import ListItem, trimmed
from ontobn.translators.prose.findings import is_clinical, is_finding_word, names_a_finding
from ontobn.translators.prose.phrases import (
    INTRODUCTION,
    has_open_list,
    is_adjective,
    is_fragment,
    needs_object,
)
from ontobn.translators.prose.qualifiers import Reading, readings, without_degree
from ontobn.translators.prose.term_names import is_abbreviation
from ontobn.translators.prose.words import BODY_PARTS, words_of

FRAGMENT = "a fragment, not a whole name"
NO_FINDING = "not known as a finding"

# With a place, these mean something else: "respiratory depression", "congestion of the lungs".
_TWO_SENSES = {"depression", "congestion", "wasting", "gas", "shock", "cramp", "high blood pressure"}
# What every body does causes no disease until we hear what is wrong with it.
_NORMAL_PROCESS = re.compile(
    r"(\S+ )?(?:repair|metabolism|(?:bio)?synthesis|transport|signall?ing|replication)"
)
_STATE = re.compile(r"(?:[ae]nc[ey]|ism|ity|tion)\b")
_MANNER = re.compile(r"(\w+al)ly (?=(?:from|by|through|via|during) )")
_PASSAGE = re.compile(r"(?:mother|parent|person|human|animal) to \w+")


class Grounding(NamedTuple):
    """With no `term` and no `fault`, the phrase is a new name."""

    phrase: str
    term: str | None = None
    qualifier: str = ""
    fault: str | None = None


def groundings(item: ListItem, lexicon: Lexicon, category: Category) -> list[Grounding]:
    """One, or one for each place that makes a term of its own: "bleeding from the mouth and nose"."""
    return [
        Grounding(one.phrase)
        if is_effect(category) and one.term and _is_far_synonym(one.phrase, one.term, lexicon)
        else one
        for one in _by_name(item, lexicon, category)
    ]


def _by_name(item: ListItem, lexicon: Lexicon, category: Category) -> list[Grounding]:
    if term := lexicon.find(item.text, category):
        # "Cells that make bone" are not the class of all cells.
        is_cut_short = needs_object(item.text) and lexicon.kind[term] not in (
            "symptom",
            "transmission",
            "other",
        )
        return [Grounding(item.text, fault=FRAGMENT) if is_cut_short else Grounding(item.text, term)]
    phrase, times = _as_route(item.text) if category == "Transmission" else item.text, []
    while (opening := INTRODUCTION.search(phrase)) and (rest := trimmed(phrase.replace(opening[0], "", 1))):
        # "Recurrent episodes of fever" are a recurrent fever.
        named = (lexicon.find(f"{word} {rest}", category) for word in (opening["how"] or "").split())
        if term := next(filter(None, named), None):
            return [Grounding(phrase, term)]
        phrase = rest
        times += [opening["time"].removesuffix(" of")] if opening["time"] not in (None, "onset of") else []
    if term := lexicon.find(phrase, category) or _named_aside(item, lexicon, category):
        return [Grounding(phrase, term, ", ".join(times))]
    for reading in readings(phrase) if is_effect(category) else ():
        if terms := _terms(phrase, reading, lexicon):
            return [Grounding(phrase, term, ", ".join((*times, *reading.qualifiers))) for term in terms]
    is_whole = not (is_fragment(phrase) or _is_normal_process(phrase)) and not (
        is_effect(category) and " ".join(words_of(phrase)) in BODY_PARTS
    )
    return [Grounding(phrase, None, ", ".join(times), None if is_whole else FRAGMENT)]


def _as_route(phrase: str) -> str:
    """After "transmitted", the noun is often left out.

    >>> _as_route("sexually through blood"), _as_route("mother to child")
    ('sexual transmission through blood', 'transmission from mother to child')
    """
    if manner := _MANNER.match(phrase):
        return f"{manner[1]} transmission {phrase[manner.end() :]}"
    return f"transmission from {phrase}" if _PASSAGE.match(phrase) else phrase


def _is_normal_process(phrase: str) -> bool:
    """
    >>> _is_normal_process("DNA repair"), _is_normal_process("defective repair")
    (True, False)
    """
    found = _NORMAL_PROCESS.fullmatch(phrase)
    return bool(found) and not is_adjective(phrase.split()[0])


def as_finding(found: Grounding, lexicon: Lexicon) -> Grounding:
    """Prose with no token lists much else, so a new name must look like a finding's."""
    if found.fault or (found.term and lexicon.is_finding(found.term)):
        return found
    name, qualifiers, _ = without_degree(found.phrase)
    if not found.term and is_new_finding(name, lexicon) and not has_open_list(name):
        return Grounding(name, qualifier=", ".join(filter(None, (found.qualifier, *qualifiers))))
    return Grounding(found.phrase, fault=NO_FINDING)


def _is_far_synonym(phrase: str, term: str, lexicon: Lexicon) -> bool:
    """A disease often has its chief sign among its synonyms, but other diseases have that sign too."""
    if lexicon.kind[term] != "disease" or is_abbreviation(phrase):
        return False
    label = words_of(lexicon.concepts[term].label)
    # "Hay fever" has not the form of a sign, and "nephropathy" is the learned word for kidney disease.
    is_sign = any(map(is_finding_word, words_of(phrase))) or _STATE.search(phrase)
    if not is_sign or (phrase.endswith("pathy") and label[-1:] == ("disease",)):
        return False
    return not any(
        word[:4] == own[:4] or (len(word) > 4 and word in own) for word in words_of(phrase) for own in label
    )


def is_new_finding(phrase: str, lexicon: Lexicon) -> bool:
    if names_a_finding(phrase):
        return True
    general = is_clinical(phrase) and lexicon.general(words_of(phrase), "Symptom")
    return bool(general and lexicon.is_finding(general))


def _named_aside(item: ListItem, lexicon: Lexicon, category: Category) -> str | None:
    """ "Lassa virus (Mammarenavirus lassaense)" gives the same thing's other name."""
    cited = filter(None, map(lexicon.named, item.asides))
    others = filter(None, (lexicon.find(aside, category) for aside in item.asides))
    return next(cited, None) or next(
        (iri for iri in others if lexicon.kind[iri] in ("taxon", "symptom")), None
    )


def _terms(phrase: str, reading: Reading, lexicon: Lexicon) -> list[str]:
    """A place that makes a more specific term is not dropped: swelling of the lower legs is leg swelling."""
    core = lexicon.find(reading.core, "Symptom")
    if not reading.places:
        # So does a time: sweating at night is night sweats.
        timed = core and lexicon.find(f"{phrase.rpartition(' ')[2]} {reading.core}", "Symptom")
        return [timed or core] if core else []
    placed = [lexicon.at_place(reading.core, place) for place in reading.places]
    # A disease in another place is often another disease: ocular hypertension is no hypertension.
    if core and (lexicon.kind[core] == "disease" or reading.core in _TWO_SENSES):
        core = None
    # "Stomach pain" is more than pain: it lies beneath abdominal pain.
    if core and lexicon.paraphrased(words_of(phrase)):
        return []
    terms = [term or core for term in placed]
    return list(dict.fromkeys(filter(None, terms))) if all(terms) else []
