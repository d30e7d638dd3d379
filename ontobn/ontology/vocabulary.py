"""Which properties state a dependency, in which direction, and how strongly."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from ontobn.ontology.records import LEVELS, End, Scale, Sign
from ontobn.ontology.relations import (
    CAUSAL_BRANCH,
    INHERITANCE_PATTERNS,
    NEWER_DISEASE_RELATIONS,
    NOT_CAUSAL,
    PROSE_RELATIONS,
    SIGNED,
)
from ontobn.ontology.terms import OBO, local_name, squeezed


class Meaning(NamedTuple):
    """What `X property some Y` says. X is the effect or the cause, as `stated_on` tells.

    Fillers whose IRI starts with one of `except_under` give no statement. If `is_plain`, the triple
    `X property Y` says the same.
    """

    stated_on: End
    level: int
    except_under: tuple[str, ...] = ()
    sign: Sign | Literal[""] = ""
    is_plain: bool = False

    def inverse(self) -> "Meaning":
        return self._replace(stated_on="cause" if self.stated_on == "effect" else "effect")


IGNORED = Meaning("effect", 0)


class Rule(NamedTuple):
    """A user's meaning for a property, given by IRI, CURIE, local name or label.

    With no `stated_on` the property is ignored, and with no `level` it is the weakest.
    """

    property: str
    stated_on: End | None
    level: int | None = None
    sign: Sign | None = None

    def meaning(self, scale: Scale) -> Meaning:
        if not self.stated_on:
            return IGNORED
        return Meaning(self.stated_on, self.level or scale.strength(1), sign=self.sign or "", is_plain=True)


def plain_properties(meanings: Mapping[Any, Iterable[Meaning]]) -> set[str]:
    """The IRIs of those whose plain triples are statements."""
    return {
        iri for iri, found in meanings.items() if isinstance(iri, str) and any(one.is_plain for one in found)
    }


class Vocabulary(NamedTuple):
    """Meanings by a property's IRI, and by its squeezed local name or label in any namespace."""

    by_iri: Mapping[str, Meaning]
    by_name: Mapping[str, Meaning]


_NAMES: dict[str, End] = {"dependson": "effect", "causalfactorof": "cause", "casualfactorof": "cause"}


def is_dependency_name(word: str) -> bool:
    """Whether a word, as it stands, is the name or the CURIE of a built-in dependency property.

    >>> [is_dependency_name(word) for word in ("dependsOn2", "has_symptom", "RO:0002452", "part_of")]
    [True, True, True, False]
    """
    by_iri, by_name = built_in(Scale())
    meaning = by_name.get(squeezed(word)) or by_iri.get(OBO + word.replace(":", "_"), IGNORED)
    return bool(meaning.level) or word.lower() in PROSE_RELATIONS


def built_in(scale: Scale) -> Vocabulary:
    """The standard vocabulary. What states no level is the weakest, the Disease Ontology's aside."""
    weakest = scale.strength(1)
    by_name = {}
    for name, end in _NAMES.items():
        by_name[name] = Meaning(end, weakest)
        by_name.update({f"{name}{level}": Meaning(end, level) for level in LEVELS})
    by_iri = {iri: Meaning(end, weakest) for end, iris in CAUSAL_BRANCH.items() for iri in iris}
    by_iri |= {iri: by_iri[iri]._replace(sign=sign) for sign, iris in SIGNED.items() for iri in iris}
    for end, iris in (*PROSE_RELATIONS.values(), *NEWER_DISEASE_RELATIONS.items()):
        by_iri.update(dict.fromkeys(iris, Meaning(end, scale.strongest, (INHERITANCE_PATTERNS,))))
    by_iri.update(dict.fromkeys(NOT_CAUSAL, IGNORED))
    return Vocabulary(by_iri, by_name)


def meanings_of(
    iri: str | int,
    vocabulary: Vocabulary,
    *,
    labels: Mapping[str | int, Iterable[str]],
    broader: Mapping[str | int, Iterable[tuple[str | int, bool]]],
) -> set[Meaning]:
    """The meanings of a property's nearest listed ancestors, itself included.

    `broader` gives each property's superproperties, equivalents and inverses; the flag marks an inverse.

    >>> broader = {"x:worsens": [("x:causalFactorOf3", False)]}
    >>> meanings_of("x:worsens", built_in(Scale()), labels={}, broader=broader)
    {Meaning(stated_on='cause', level=3, except_under=(), sign='', is_plain=False)}
    """

    def listed(candidate: str | int) -> set[Meaning]:
        if isinstance(candidate, int):
            return set()
        own = vocabulary.by_iri.get(candidate) or vocabulary.by_name.get(squeezed(local_name(candidate)))
        named = (vocabulary.by_name.get(squeezed(label)) for label in labels.get(candidate, ()))
        return {own} if own else {meaning for meaning in named if meaning}

    layer = {(iri, False)}
    seen = set(layer)
    while layer:
        found = {meaning.inverse() if flip else meaning for item, flip in layer for meaning in listed(item)}
        if found:
            return {meaning for meaning in found if meaning.level}
        layer = {(up, flip != turn) for item, flip in layer for up, turn in broader.get(item, ())} - seen
        seen |= layer
    return set()
