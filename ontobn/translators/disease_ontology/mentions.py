"""What a definition says: a mention for each thing that a relation token, or a cue of findings, governs."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ontobn.translators.disease_ontology.frequency import holds_of_some
from ontobn.translators.disease_ontology.grounding import Grounding, as_finding, groundings
from ontobn.translators.disease_ontology.lexicon import CATEGORY_OF, Lexicon, is_effect
from ontobn.translators.disease_ontology.lists import completed, items_of
from ontobn.translators.disease_ontology.tokens import Token, explains_a_symptom, tokens_in
from ontobn.translators.prose.claims import is_denied, is_hedged
from ontobn.translators.prose.clauses import Clause, ListItem, clause_of
from ontobn.translators.prose.phrases import has_preposition, is_fragment
from ontobn.translators.prose.sentences import sentence_spans
from ontobn.translators.prose.words import PREPOSITIONS, words_of

TOKENED, UNTOKENED, HEDGED = 4, 3, 2
"""How strongly a definition says a thing. A token is the curators' own markup, and as strong as their axioms."""

RESTATES = "only says again what the disease is"

_GENUS = re.compile(r" (?:syndrome|disease|disorder)$")
_ABSENCE = re.compile(r"(?:\w+ )?absence of (?:the |an? )?")


class Mention(NamedTuple):
    """A phrase and the term that it names, if any. `fault` tells why it was not understood.

    `token` counts the definition's tokens from 1, and is 0 after a `cue` such as "characterized by". Mentions of one
    `group` are alternatives. The `qualifier` has the words of the phrase that the term leaves out.
    """

    token: int
    relation: str
    phrase: str
    term: str | None = None
    asides: tuple[str, ...] = ()
    group: int = 0
    fault: str | None = None
    qualifier: str = ""
    strength: int = TOKENED
    sentence: str = ""
    cue: str = ""


class _Listed(NamedTuple):
    """A mention, after a `joiner`, in the text of the token or cue that has this `place` in the definition."""

    mention: Mention
    joiner: str
    place: int


def mentions_in(definition: str, lexicon: Lexicon) -> list[Mention]:
    """At least one mention for each token and each cue, in their order."""
    found: list[_Listed] = []
    places, numbers = count(), count(1)
    text = " ".join(definition.split())
    for sentence in (text[start:end] for start, end in sentence_spans(text)):
        tokens = tokens_in(sentence)
        blanks = [
            Mention(0, one.relation, "", sentence=sentence, cue=one.spelt, strength=UNTOKENED)
            if one.is_cue
            else Mention(next(numbers), one.relation, "", sentence=sentence)
            for one in tokens
        ]
        found += _read(tokens, [_Listed(blank, "", next(places)) for blank in blanks], lexicon)
    return _told_apart(_grouped(found), lexicon)


def _read(tokens: list[Token], blanks: list[_Listed], lexicon: Lexicon) -> list[_Listed]:
    """The mentions of one sentence. Each token's blank has what its mentions share."""
    found: list[_Listed] = []
    joiner = ""
    carried: list[_Listed] = []
    for index, blank in enumerate(blanks):
        token = tokens[index]
        if index + 1 < len(tokens) and _runs_on(token, following := tokens[index + 1], lexicon):
            tokens[index + 1] = token._replace(text=f"{token.text} {following.text}", relation=following.relation,
                                               is_cue=following.is_cue)  # fmt: skip
            carried += [] if token.is_cue else [blank]
            continue
        token = token._replace(is_aside=token.is_aside or explains_a_symptom(tokens, index))
        clause = clause_of(token.text)
        items = _items(clause, token, lexicon)
        if found and (found[-1].mention.relation != token.relation or token.is_cue):
            joiner = ""
        elif found and joiner and items:
            items[0] = completed(items[0], found[-1].mention.phrase, lexicon, CATEGORY_OF[token.relation])
        if not items:
            fault = f"no noun phrase follows: {token.spelt} {token.text[:60]}"
            found.append(blank._replace(mention=blank.mention._replace(fault=fault)))
        first = len(found) - (not items)
        if len(items) == 1 and _is_genus(tokens, index, lexicon):
            blank = blank._replace(mention=blank.mention._replace(fault=RESTATES))
        for place, (item, position) in enumerate(zip(items, _positions(items, token.text), strict=True)):
            for more, one in enumerate(_mentions(blank.mention, token, item, position, lexicon)):
                found.append(_Listed(one, "," if more else item.joiner if place else joiner, blank.place))
        found += [
            _Listed(found[first].mention._replace(token=earlier.mention.token), ",", earlier.place)
            for earlier in carried
        ]
        joiner, carried = clause.joiner, []
    return found


def _runs_on(token: Token, following: Token, lexicon: Lexicon) -> bool:
    """Whether the next token interrupts a phrase, as in "has_symptom chest has_symptom pain"."""
    if following.is_cue:
        return False
    if not token.text:
        return True
    if (
        token.relation != following.relation
        or not (clause := clause_of(token.text)).open
        or not clause.pieces
    ):
        return False
    after = clause_of(following.text).pieces
    joined = f"{clause.pieces[-1].text} {after[0].text}" if after else ""
    return token.text.split()[-1] in PREPOSITIONS or bool(lexicon.find(joined, CATEGORY_OF[token.relation]))


def _is_genus(tokens: list[Token], index: int, lexicon: Lexicon) -> bool:
    """In "has_material_basis_in a contiguous gene syndrome caused by a deletion", the deletion is the cause."""
    text = tokens[index].text
    return (
        [CATEGORY_OF[one.relation] for one in tokens[index : index + 2]] == ["Cause", "Cause"]
        and bool(_GENUS.search(text))
        and not lexicon.find(text, "Cause")
    )


def _items(clause: Clause, token: Token, lexicon: Lexicon) -> list[ListItem]:
    items = items_of(clause.pieces, lexicon, CATEGORY_OF[token.relation])
    if clause.place and items:
        items = _located(items, clause.place, token, lexicon)
    if token.relation == "has_symptom":
        items += [more for item in items for more in _companions(item.text, lexicon)]
        # The prose is freer after "followed by" and the like, so there a token vouches only for a known symptom.
        items += [
            item
            for item in _further(clause.sequel, lexicon)
            if token.is_cue or lexicon.holds_term(item.text, "Symptom")
        ]
    return items


def _located(items: list[ListItem], place: str, token: Token, lexicon: Lexicon) -> list[ListItem]:
    """What follows `located_in` belongs to names that are not whole without it, or qualifies a known result."""
    category = CATEGORY_OF[token.relation]
    is_needed = any(is_fragment(item.text) or words_of(item.text) == ("lesion",) for item in items)
    # After a list of findings, the place is as likely to be the disease's.
    last = None if token.is_cue and len(items) > 1 else items[-1]

    def located(item: ListItem) -> ListItem:
        longer = item._replace(text=f"{item.text} in {place}")
        if item.text.endswith("infection") and is_effect(category) and item is last:
            # That there is an infection goes without saying, so its place is the news.
            is_short = item.text == "infection" and not re.search(r",| (?:and|or|of|in) ", place)
            return item._replace(text=f"{' '.join(words_of(place))} infection") if is_short else longer
        if lexicon.find(item.text, category):
            fits = item is last and groundings(longer, lexicon, category)[0].term
            return longer if fits else item
        return longer if is_fragment(item.text) or (is_needed and not has_preposition(item.text)) else item

    return list(map(located, items))


def _further(text: str, lexicon: Lexicon) -> list[ListItem]:
    items = items_of(clause_of(text).pieces, lexicon, "Symptom") if text else []
    return [item._replace(joiner=item.joiner or "and") for item in items]


def _companions(phrase: str, lexicon: Lexicon) -> list[ListItem]:
    """The further symptoms in "papules with hair loss and itching"."""
    rest = "" if lexicon.find(phrase, "Symptom") else phrase.partition(" with ")[2]
    return [item for item in _further(rest, lexicon) if lexicon.find(item.text, "Symptom")]


def _positions(items: list[ListItem], text: str) -> Iterator[int]:
    """Where each begins. An item may have taken words from its neighbours, and then its last word tells."""
    start = 0
    for item in items:
        tries = (text.find(item.text, start), text.find(item.text), text.find(item.text.split()[0], start),
                 text.find(item.text.split()[-1], start))  # fmt: skip
        start = next((at for at in tries if at >= 0), start)
        yield start


def _mentions(
    blank: Mention, token: Token, item: ListItem, position: int, lexicon: Lexicon
) -> Iterator[Mention]:
    category = CATEGORY_OF[token.relation]
    text, at = f"{token.lead}{token.spelt} {token.text}", len(token.lead) + len(token.spelt) + 1 + position
    # The absence of a symptom denies it, but the absence of teeth is one.
    absence = _ABSENCE.match(item.text)
    is_lack = absence and not lexicon.holds_term(item.text[absence.end() :], "Symptom")
    if blank.fault:
        found = [Grounding(item.text, fault=blank.fault)]
    elif token.is_aside:
        found = [Grounding(item.text, fault="an aside about something else")]
    elif is_denied(text, at - 1) or (not is_lack if absence else is_denied(text, at)):
        found = [Grounding(item.text, fault="negated")]
    else:
        found = groundings(item, lexicon, category)
    is_unsure = is_hedged(text, at) or holds_of_some(text, at)
    for one in found:
        phrase, term, qualifier, fault = as_finding(one, lexicon) if token.is_cue else one
        yield blank._replace(
            phrase=phrase, term=term, asides=item.asides, fault=fault, qualifier=qualifier,
            strength=HEDGED if is_unsure else blank.strength,
        )  # fmt: skip


def _grouped(found: list[_Listed]) -> list[Mention]:
    """In "A, B or C" all three are alternatives; in "A, B or C, and D" only B and C.

    An "or" within one token's text does not reach back to earlier tokens.
    """
    group = 0
    grouped = []
    reach: int | None = None  # The first token whose commas the latest "or" governs.
    later: _Listed | None = None
    for index in reversed(range(len(found))):
        mention, joiner, place = found[index]
        earlier = found[index - 1].place
        grouped.append((place, index, mention._replace(group=group)))
        if joiner == "or":
            within = earlier == place
            goes_on = later and later.joiner in (",", "and") and (not within or later.place == place)
            reach = None if goes_on else place if within else 0
        elif joiner != "," or reach is None or earlier < reach:
            reach = None
            group += 1
        later = found[index]
    return [mention for *_, mention in sorted(grouped)]


def _told_apart(mentions: list[Mention], lexicon: Lexicon) -> list[Mention]:
    """Beside "nosebleeds", "bleeding from wounds" is not just bleeding: there the qualifier is part of the name."""
    terms = {one.term for one in mentions if one.term}

    def has_rival(one: Mention) -> bool:
        return bool(one.term and not lexicon.find(one.phrase, "Symptom")) and any(
            lexicon.is_kind_of(other, str(one.term)) for other in terms
        )

    return [
        one._replace(term=None, qualifier="") if one.qualifier and has_rival(one) else one for one in mentions
    ]
