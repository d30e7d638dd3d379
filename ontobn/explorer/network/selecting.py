"""The ticked concepts, of which some may be categories: one node each, with its subclasses as the states."""

from ontobn.explorer.visit import Visit


async def take_out(visit: Visit, iri: str) -> None:
    recipe = visit.recipe
    await visit.change(select=_without(recipe.select, iri), categories=_without(recipe.categories, iri))


async def set_category(visit: Visit, iri: str, on: bool) -> None:
    """Either way, the concept is then selected."""
    recipe = visit.recipe
    await visit.change(
        select=tuple(sorted({*recipe.select, iri})),
        categories=tuple(sorted({*recipe.categories, iri})) if on else _without(recipe.categories, iri),
    )


async def set_avoided(visit: Visit, iri: str, on: bool) -> None:
    """An avoided concept can have no arc, so it leaves the selection too."""
    recipe = visit.recipe
    if on:
        await visit.change(
            avoid=tuple(sorted({*recipe.avoid, iri})),
            select=_without(recipe.select, iri),
            categories=_without(recipe.categories, iri),
        )
    else:
        await visit.change(avoid=_without(recipe.avoid, iri))


def _without(iris: tuple[str, ...], iri: str) -> tuple[str, ...]:
    return tuple(one for one in iris if one != iri)
