"""A selection of concepts with its filters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from ontobn.errors import OntobnError
from ontobn.ontology.records import LEVELS, Scale

HiddenCauses = Literal["report", "keep", "connect"]


class Veto(NamedTuple):
    """An arc that the modeller rejects, and why."""

    cause: str
    effect: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """All that is needed to get a skeleton from a hub again. Concepts are given by IRI.

    The selection is `select`, plus the leaves beneath each of `leaves_of`, or everything if `all`
    is set, less `exclude`. Each of `categories` is one node, whose states are its subclasses.

    Only statements count that pass `min_level`, `until` and the condition `where`, and that touch no concept at or
    beneath one of `avoid`; and only paths of up to `max_steps` statements.
    """

    select: tuple[str, ...] = ()
    leaves_of: tuple[str, ...] = ()
    all: bool = False
    exclude: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    vetoes: tuple[Veto, ...] = ()
    min_level: int | None = None
    until: int | None = None
    hidden_causes: HiddenCauses = "report"
    keep_unconnected: bool = False
    break_cycles: bool = False
    static: bool = False
    where: str | None = None
    avoid: tuple[str, ...] = ()
    max_steps: int | None = None

    def __post_init__(self) -> None:
        for name in ("select", "leaves_of", "exclude", "categories", "avoid"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, (one,))
        if self.min_level not in (None, *LEVELS):
            raise OntobnError(f"The least level must be 1, 2, 3 or 4, not {self.min_level!r}.")
        if self.until is not None and self.until not in range(1000, 10000):
            raise OntobnError(f"The last year must have four digits, as in 2015, not {self.until!r}.")
        if self.max_steps is not None and (type(self.max_steps) is not int or self.max_steps < 1):
            raise OntobnError(f"The most steps must be a whole number from 1 up, not {self.max_steps!r}.")
        if self.hidden_causes not in get_args(HiddenCauses):
            raise OntobnError(
                f"Hidden causes take 'report', 'keep' or 'connect', not {self.hidden_causes!r}."
            )
        if not all(veto.reason.strip() for veto in self.vetoes):
            raise OntobnError("A veto needs a reason, for whoever runs the recipe next.")

    def with_concepts(self, change: Callable[[tuple[str, ...]], Iterable[str]]) -> "Recipe":
        """The same recipe, with each list of concepts changed."""
        return replace(
            self,
            select=tuple(change(self.select)),
            leaves_of=tuple(change(self.leaves_of)),
            exclude=tuple(change(self.exclude)),
            categories=tuple(change(self.categories)),
            avoid=tuple(change(self.avoid)),
        )

    @property
    def named_nodes(self) -> list[str]:
        """The concepts that it picks by name, categories too."""
        return sorted({*self.select, *self.categories})

    @property
    def iris(self) -> set[str]:
        """All the concepts that it names."""
        vetoed = (iri for veto in self.vetoes for iri in veto[:2])
        return {*self.select, *self.leaves_of, *self.exclude, *self.categories, *self.avoid, *vetoed}


def merged(recipes: Sequence[Recipe], scale: Scale, *, wanted: set[str]) -> Recipe:
    """One recipe for all that some recipes select, which is `wanted` (dissertation, section 6.4).

    Where filters differ the loosest holds, so that no network loses a statement. Vetoes all hold.
    """

    def union(name: str) -> tuple[str, ...]:
        return tuple(sorted({iri for recipe in recipes for iri in getattr(recipe, name)}))

    levels = [recipe.min_level for recipe in recipes]
    years = [recipe.until for recipe in recipes]
    steps = [recipe.max_steps for recipe in recipes]
    conditions = sorted({recipe.where or "" for recipe in recipes})
    either = conditions[0] if len(conditions) == 1 else " or ".join(f"({one})" for one in conditions)
    treatments = {recipe.hidden_causes for recipe in recipes}
    return Recipe(
        select=tuple(iri for iri in union("select") if iri in wanted),
        leaves_of=union("leaves_of"),
        all=any(recipe.all for recipe in recipes),
        exclude=tuple(iri for iri in union("exclude") if iri not in wanted),
        categories=union("categories"),
        vetoes=tuple(sorted({veto for recipe in recipes for veto in recipe.vetoes})),
        min_level=None if None in levels else min(filter(None, levels), key=scale.strength),
        until=None if None in years else max(filter(None, years)),
        hidden_causes="keep" if "keep" in treatments else "connect" if "connect" in treatments else "report",
        keep_unconnected=any(recipe.keep_unconnected for recipe in recipes),
        break_cycles=any(recipe.break_cycles for recipe in recipes),
        static=all(recipe.static for recipe in recipes),
        where=either if all(conditions) else None,
        avoid=tuple(iri for iri in union("avoid") if all(iri in recipe.avoid for recipe in recipes)),
        max_steps=None if None in steps else max(filter(None, steps)),
    )
