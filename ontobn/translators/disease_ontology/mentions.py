"""What a definition says: a mention for each thing that a relation token governs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontobn.translators.disease_ontology.clauses import ListItem, clause_of, trimmed
from ontobn.translators.disease_ontology.lexicon import CATEGORY_OF, Lexicon
from ontobn.translators.disease_ontology.lists import completed, items_of
from ontobn.translators.disease_ontology.tokens import Token, tokens_in
from ontobn.translators.prose.words import PREPOSITIONS, words_of

# These only introduce the thing: "sudden onset of headache" is a headache.
_INTRODUCTION = re.compile(
    r"^(?:(?:[\w-]+ ){1,2}inheritance of|(?:\w+ )?(?:onset|episodes?|bouts?|attacks?|formation|development|presence"
    r"|eruption) of)\s+| formation$"
)
_DENIAL = re.compile(r"(?:no|not|neither|nor|never|none)\b(?!-)")


class Mention(NamedTuple):
    """A phrase and the term that it names, if any. `fault` tells why a token was not understood.

    `token` counts the definition's tokens from 1. Mentions of one `group` are alternatives.
    """

    token: int
    relation: str
    phrase: str
    term: str | None = None
    asides: tuple[str, ...] = ()
    group: int = 0
    fault: str | None = None


def mentions_in(definition: str, lexicon: Lexicon) -> list[Mention]:
    """At least one mention for each token."""
    tokens = tokens_in(definition)
    found: list[tuple[Mention, str]] = []
    joiner = ""
    carried: list[int] = []
    for index, token in enumerate(tokens):
        if index + 1 < len(tokens) and _runs_on(token, tokens[index + 1], lexicon):
            tokens[index + 1] = tokens[index + 1]._replace(text=f"{token.text} {tokens[index + 1].text}")
            carried.append(index)
            continue
        clause = clause_of(token.text)
        items = items_of(clause.pieces, lexicon, CATEGORY_OF[token.relation])
        if token.relation == "has_symptom":
            items += [more for item in items for more in _companions(item.text, lexicon)]
            items += _sequels(clause.sequel, lexicon)
        if found and found[-1][0].relation != token.relation:
            joiner = ""
        elif found and joiner and items:
            items[0] = completed(items[0], found[-1][0].phrase, lexicon, CATEGORY_OF[token.relation])
        for place, mention in enumerate(_mentions(index + 1, token, items, lexicon)):
            found.append((mention, items[place].joiner if place else joiner))
            if not place:
                found += [(mention._replace(token=earlier + 1), ",") for earlier in carried]
        joiner, carried = clause.joiner, []
    return sorted(_grouped(found), key=lambda mention: mention.token)


def _runs_on(token: Token, following: Token, lexicon: Lexicon) -> bool:
    """Whether the next token interrupts a phrase, as in "has_symptom chest has_symptom pain"."""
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


def _sequels(text: str, lexicon: Lexicon) -> list[ListItem]:
    """What follows "followed by" and the like. The prose is freer there, so it must hold a known symptom."""
    items = items_of(clause_of(text).pieces, lexicon, "Symptom") if text else []
    return [
        item._replace(joiner=item.joiner or "and")
        for item in items
        if lexicon.find(item.text, "Symptom")
        or lexicon.general(words_of(item.text), "Symptom", lambda _: None)
    ]


def _companions(phrase: str, lexicon: Lexicon) -> list[ListItem]:
    """The further symptoms in "papules with hair loss and itching"."""
    rest = "" if lexicon.find(phrase, "Symptom") else phrase.partition(" with ")[2]
    return [item for item in _sequels(rest, lexicon) if lexicon.find(item.text, "Symptom")]


def _mentions(number: int, token: Token, items: list[ListItem], lexicon: Lexicon) -> Iterator[Mention]:
    category = CATEGORY_OF[token.relation]
    if not items:
        yield Mention(
            number, token.relation, "", fault=f"no noun phrase follows: {token.spelt} {token.text[:60]}"
        )
    denied = False
    for text, asides, joiner in items:
        denied = bool(_DENIAL.match(text)) or (denied and joiner == "or")
        if token.negated or denied or token.bracketed:
            why = "an aside about something else" if token.bracketed else "negated"
            yield Mention(number, token.relation, text, fault=why)
            continue
        phrase = text if lexicon.find(text, category) else trimmed(_INTRODUCTION.sub("", text)) or text
        cited = (lexicon.named(aside) for aside in asides)
        term = lexicon.find(phrase, category) or next(filter(None, cited), None)
        # "Lassa virus (Mammarenavirus lassaense)" gives the same thing's other name.
        others = (lexicon.find(aside, category) for aside in asides)
        term = term or next(
            (iri for iri in others if iri and lexicon.kind[iri] in ("taxon", "symptom")), None
        )
        fault = None if words_of(phrase) else "no words"
        yield Mention(number, token.relation, phrase, term, asides, fault=fault)


def _grouped(found: list[tuple[Mention, str]]) -> Iterator[Mention]:
    """In "A, B or C" all three are alternatives; in "A, B or C, and D" only B and C.

    An "or" within one token's text does not reach back to earlier tokens.
    """
    group = 0
    groups = []
    reach: int | None = None  # The first token whose commas the latest "or" governs.
    later: tuple[Mention, str] | None = None
    for place in reversed(range(len(found))):
        mention, joiner = found[place]
        earlier = found[place - 1][0].token
        groups.append(group)
        if joiner == "or":
            within = earlier == mention.token
            goes_on = later and later[1] in (",", "and") and (not within or later[0].token == mention.token)
            reach = None if goes_on else mention.token if within else 0
        elif joiner != "," or reach is None or earlier < reach:
            reach = None
            group += 1
        later = mention, joiner
    return (
        mention._replace(group=group) for (mention, _), group in zip(found, reversed(groups), strict=True)
    )
