"""What a page shows, as the query of its address."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from ontobn.api.hubs import Hub
from ontobn.errors import OntobnError
from ontobn.explorer.shelf import Opened
from ontobn.ontology.terms import local_name
from ontobn.reasoning.recipe import Recipe, Veto

ORIGINAL = "none"
"""As the `copy`: an offered hub without the visitor's edits."""
FIRST_VIEW = "Network"
_NUMBERS = ("min_level", "until", "max_steps")
_SWITCHES = ("keep_unconnected", "break_cycles", "static")
_PLACE = {"hub", "copy", "of", "view", "model", "exposure", "outcome", "adjust", "unmeasured"}
_LONGEST = 7000
"""Proxies refuse longer addresses. The workspace has the recipe too."""


class Study(NamedTuple):
    """The question in the Adjust tab, by name: what is ticked to `adjust` for, and what is marked as `unmeasured`."""

    exposure: str = ""
    outcome: str = ""
    adjust: tuple[str, ...] = ()
    unmeasured: tuple[str, ...] = ()


def study_of(query: QueryParams) -> Study:
    ticks, marks = (tuple(query.getlist(key)) for key in ("adjust", "unmeasured"))
    return Study(query.get("exposure", ""), query.get("outcome", ""), ticks, marks)


def query_of(opened: Opened, recipe: Recipe, view: str, model: str | None, study: Study = Study()) -> str:  # noqa: B008
    def short(iri: str) -> str:
        fits = opened.hub.names.candidates(local_name(iri))
        return local_name(iri) if [one.iri for one in fits] == [iri] else iri

    copy = opened.entry.id if opened.entry else ORIGINAL if opened.original else None
    place = {
        "hub": opened.name,
        "copy": copy,
        "of": opened.entry and opened.offered,
        "view": view != FIRST_VIEW and view,
        "model": model,
    }
    short_study = study if len(urlencode(study._asdict(), doseq=True)) <= _LONGEST // 2 else Study(*study[:2])
    parts = {**place, **short_study._asdict()}
    head = urlencode({key: value for key, value in parts.items() if value}, doseq=True, safe=":")
    settings = [(key, value) for key in (*_NUMBERS, "where") if (value := getattr(recipe, key))]
    settings += [(key, 1) for key in _SWITCHES if getattr(recipe, key)]
    settings += [("hidden_causes", recipe.hidden_causes)] * (recipe.hidden_causes != "report")
    settings += [("s", short(iri)) for iri in recipe.select[:_LONGEST]]
    settings += [("category", short(iri)) for iri in recipe.categories]
    settings += [("avoid", short(iri)) for iri in recipe.avoid]
    settings += [("veto", f"{short(cause)}>{short(effect)}>{why}") for cause, effect, why in recipe.vetoes]
    whole = f"{head}&{urlencode(settings, safe=':')}"
    return whole if settings and len(whole) <= _LONGEST else head


def has_recipe(query: QueryParams) -> bool:
    return not _PLACE.issuperset(query)


def recipe_of(query: QueryParams, hub: Hub) -> tuple[Recipe, Sequence[str]]:
    """The recipe, and the names in the address that pick out no one concept of the hub."""
    vetoes = [text.split(">", 2) for text in query.getlist("veto")]
    if any(len(parts) != 3 for parts in vetoes):
        raise OntobnError("A veto in the address must have a cause, an effect and a reason.")
    names = [name for key in ("s", "category", "avoid") for name in query.getlist(key)]
    names += [end for parts in vetoes for end in parts[:2]]
    iris = {name: fits[0].iri for name in names if len(fits := hub.names.candidates(name)) == 1}
    try:
        level, year, steps = (int(query[key]) if key in query else None for key in _NUMBERS)
    except ValueError as error:
        raise OntobnError("The level, the year and the most steps in the address must be numbers.") from error

    def concepts(key: str) -> tuple[str, ...]:
        return tuple(sorted({iris[name] for name in query.getlist(key) if name in iris}))

    recipe = Recipe(
        select=concepts("s"),
        categories=concepts("category"),
        vetoes=tuple(
            sorted({Veto(iris[a], iris[b], why) for a, b, why in vetoes if a in iris and b in iris})
        ),
        min_level=level,
        until=year,
        where=query.get("where", "").strip() or None,
        avoid=concepts("avoid"),
        max_steps=steps,
        hidden_causes=query.get("hidden_causes", "report"),  # type: ignore[arg-type]
        **{key: query.get(key) == "1" for key in _SWITCHES},  # type: ignore[arg-type]
    )
    return recipe, [name for name in dict.fromkeys(names) if name not in iris]
