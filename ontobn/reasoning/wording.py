"""Statements and lists of names, in words."""

from collections.abc import Sequence

from ontobn.ontology.concepts import unlabelled_name
from ontobn.ontology.listing import joined_names
from ontobn.reasoning.recipe import Recipe
from ontobn.reasoning.structure import ArcSign, Structure, Support


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "arc"), counted(1200, "arc")
    ('1 arc', '1,200 arcs')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    return joined_names(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def filters_in_words(structure: Structure) -> str:
    """
    >>> recipe = Recipe(min_level=2, until=2015, avoid=("x:hub#Pain",))
    >>> filters_in_words(Structure(nodes=(), arcs=(), recipe=recipe))
    'at least as strong as level 2, and not dated after 2015, and not about Pain'
    """
    recipe, labels = structure.recipe, dict(structure.avoided)
    avoided = sorted(labels.get(iri) or unlabelled_name(iri) for iri in recipe.avoid)
    filters = {
        f"at least as strong as level {recipe.min_level}": recipe.min_level,
        f"not dated after {recipe.until}": recipe.until,
        f"where {recipe.where}": recipe.where,
        f"not about {listed(avoided)}": recipe.avoid,
        f"on paths of up to {counted(recipe.max_steps or 0, 'step')}": recipe.max_steps,
    }
    return ", and ".join(words for words, holds in filters.items() if holds)


def sign_in_words(sign: ArcSign) -> str:
    return {"+": "raises", "-": "lowers", "mixed": "mixed signs"}[sign]


def weak_causes_title(recipe: Recipe) -> str:
    return f"Common causes with evidence weaker than level {recipe.min_level}"


def support_lines(step: Support) -> list[str]:
    """A statement with its level, how it came to apply, and a line for each citation."""
    facts = [f"level {step.level}"]
    if step.sign:
        facts.append(sign_in_words(step.sign))
    if step.probability is not None:
        facts.append(f"probability {step.probability:.3g}")
    if step.count is not None:
        facts.append(f"count {step.count}")
    if step.year:
        facts.append(str(step.year))
    if step.lag:
        facts.append("one step later")
    if step.inherited_by:
        facts.append(f"inherited by {step.inherited_by.label}")
    if step.rolled_up:
        facts.append(f"{joined_names((term.label for term in step.rolled_up), ' and ')} rolled up")
    if step.origins:
        facts.append(f"from {joined_names(step.origins, ' and ')}")
    head = f"{step.cause.label} -> {step.effect.label} ({', '.join(facts)})"
    return [head, *(f"    {' '.join(citation.split())}" for citation in step.citations)]
