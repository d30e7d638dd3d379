"""Which properties state a dependency, in which direction, and how strongly."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ontobn.ontology.records import LEVELS, End, Scale
from ontobn.ontology.terms import OBO, local_name, squeezed


class Meaning(NamedTuple):
    """What `X property some Y` says. X is the effect or the cause, as `stated_on` tells.

    Fillers whose IRI starts with one of `except_under` give no statement.
    """

    stated_on: End
    level: int
    except_under: tuple[str, ...] = ()

    def inverse(self) -> "Meaning":
        return self._replace(stated_on="cause" if self.stated_on == "effect" else "effect")


class Vocabulary(NamedTuple):
    """Meanings by a property's IRI, and by its squeezed local name or label in any namespace."""

    by_iri: Mapping[str, Meaning]
    by_name: Mapping[str, Meaning]


_NAMES: dict[str, End] = {"dependson": "effect", "causalfactorof": "cause", "casualfactorof": "cause"}

DISEASE_RELATIONS: dict[str, tuple[End, tuple[str, ...]]] = {
    "has_symptom": ("cause", ("RO_0002452", "doid#has_symptom")),
    "results_in": ("cause", ("doid#results_in",)),
    "results_in_formation_of": ("cause", ("doid#results_in_formation_of",)),
    "transmitted_by": ("effect", ("RO_0002451", "doid#transmitted_by")),
    "caused_by": ("effect", ("doid#caused_by",)),
    "has_material_basis_in": ("effect", ("IDO_0000664", "doid#has_material_basis_in")),
}
"""The Disease Ontology's relations, with each IRI that its releases have used, newest first."""

_INHERITANCE_PATTERNS = (f"{OBO}GENO_",)


def built_in(scale: Scale) -> Vocabulary:
    """The standard vocabulary. Bare properties are the weakest, the Disease Ontology's the strongest."""
    by_name = {}
    for name, end in _NAMES.items():
        by_name[name] = Meaning(end, scale.strength(1))
        by_name.update({f"{name}{level}": Meaning(end, level) for level in LEVELS})
    by_iri = {
        OBO + term: Meaning(end, scale.strongest, _INHERITANCE_PATTERNS if "basis" in name else ())
        for name, (end, terms) in DISEASE_RELATIONS.items()
        for term in terms
    }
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
    {Meaning(stated_on='cause', level=3, except_under=())}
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
            return found
        layer = {(up, flip != turn) for item, flip in layer for up, turn in broader.get(item, ())} - seen
        seen |= layer
    return set()
