"""New classes for the phrases that name no existing term."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from ontobn.ontology.terms import MINTED
from ontobn.translators.disease_ontology.lexicon import (
    CATEGORY_OF,
    RANKS,
    Category,
    Lexicon,
    is_effect,
)
from ontobn.translators.disease_ontology.mentions import Mention
from ontobn.translators.prose.phrases import Words, head_of, is_fragment
from ontobn.translators.prose.words import BODY_PARTS, loose_key, strict_key, words_of

_FAMILY = 3
"""So many phrases with one head, such as "mutation in ...", get a class for that head."""
_NO_HEADS = RANKS | {"mellitus", "insipidus", "vision", "stature"}
"""A rank, a Latin adjective or a faculty comes last in a name, but is not what the name is a kind of."""
_ROUTE_NOUNS = ("mosquito", "tick", "flea", "fomite", "insect")


class Minted(NamedTuple):
    iri: str
    label: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]
    is_effect: bool


def minted_iri(words: Words, category: Category) -> str:
    """The same in every release and for every variant of a phrase. Causes and effects are kept apart."""
    key = f"effect {loose_key(words)}" if is_effect(category) else f"cause {strict_key(words)}"
    return MINTED + sha256(key.encode()).hexdigest()[:12]


def mint(mentions: Iterable[Mention], lexicon: Lexicon) -> Iterator[Minted]:
    """A class for each phrase, beneath its category and the more general term that it holds."""
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    categories: dict[str, set[Category]] = defaultdict(set)
    other_names: dict[str, set[str]] = defaultdict(set)

    def add(phrase: str, category: Category) -> str:
        iri = minted_iri(words_of(phrase), category)
        variants[iri][phrase] += 1
        categories[iri].add(category)
        return iri

    for mention in mentions:
        other_names[add(mention.phrase, CATEGORY_OF[mention.relation])].update(mention.asides)
    phrases = [(_label(variants[iri]), category) for iri in variants for category in categories[iri]]
    for head, category in _shared_heads(phrases, lexicon):
        if minted_iri(words_of(head), category) not in variants:
            add(head, category)

    roots = {category: _root(category, lexicon) for category in set().union(*categories.values())}
    yield from (root for root in roots.values() if root.iri.startswith(MINTED))
    for iri, spellings in variants.items():
        label = _label(spellings)
        parents = set()
        for category in categories[iri]:

            def known(span: Words, category: Category = category, own: str = iri) -> str | None:
                other = minted_iri(span, category)
                return other if other != own and category in categories.get(other, ()) else None

            general = lexicon.general(words_of(label), category, known) or _route(
                label, other_names[iri], category, lexicon
            )
            parents.update([general] if general else [])
            if not (general and general.startswith(MINTED)):
                parents.add(roots[category].iri)
        synonyms = tuple(sorted(spellings.keys() - {label}))
        yield Minted(iri, label, synonyms, tuple(sorted(parents)), any(map(is_effect, categories[iri])))


def distinct_labels(minted: Sequence[Minted], existing: Iterable[str]) -> dict[str, str]:
    """A second class with one label would make that name ambiguous, so it gains its role."""
    taken = {label.lower() for label in existing}
    labels = {}
    for one in sorted(minted, key=lambda one: (not one.is_effect, one.iri)):
        role = "effect" if one.is_effect else "cause"
        labels[one.iri] = f"{one.label} (as {role})" if one.label.lower() in taken else one.label
        taken.add(one.label.lower())
    return labels


def _label(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda phrase: (-spellings[phrase], len(phrase), phrase))


def _shared_heads(phrases: list[tuple[str, Category]], lexicon: Lexicon) -> list[tuple[str, Category]]:
    """Each in the shortest spelling that a phrase gives it, so that no word is made up."""
    heads: dict[tuple[Words, Category], list[str]] = defaultdict(list)
    for phrase, category in phrases:
        words = words_of(phrase)
        core = words[: head_of(words) + 1]
        if is_effect(category) and core[-1] in BODY_PARTS:  # Dry skin is no kind of skin.
            continue
        if len(core) == len(words) or words[len(core)] != "of" or len(core) > 1:
            for part in {core, core[-1:]} - {words}:
                if (spelt := _as_written(part, phrase)) and _is_head(spelt):
                    heads[part, category].append(spelt)
    named = (
        (min(spellings, key=lambda one: (len(one), one.swapcase())), category)
        for (_, category), spellings in heads.items()
        if len(spellings) >= _FAMILY
    )
    return sorted(head for head in named if not lexicon.find(*head))


def _as_written(part: Words, phrase: str) -> str | None:
    spelt = phrase.split()
    spans = (
        " ".join(spelt[start:end]).rstrip(",")
        for start in range(len(spelt))
        for end in range(start + 1, min(start + len(part), len(spelt)) + 1)
    )
    return next((span for span in spans if words_of(span) == part), None)


def _is_head(text: str) -> bool:
    last = text.split()[-1]
    return len(text) > 3 and last.isalpha() and last not in _NO_HEADS and not is_fragment(text)


def _route(phrase: str, asides: Iterable[str], category: Category, lexicon: Lexicon) -> str | None:
    """For a transmission, the kind of carrier named anywhere in it: "Ixodes species of ticks"."""
    if category != "Transmission":
        return None
    carriers = (noun for text in (phrase, *sorted(asides)) for noun in words_of(text) if noun in _ROUTE_NOUNS)
    return next(filter(None, (lexicon.find(noun, category) for noun in carriers)), None)


def _root(category: Category, lexicon: Lexicon) -> Minted:
    """A second class labelled "symptom" would make that name ambiguous, so an existing one serves."""
    existing = (iri for iri, concept in lexicon.concepts.items() if concept.label.lower() == category.lower())
    return Minted(next(existing, f"{MINTED}{category}"), category, (), (), is_effect(category))
