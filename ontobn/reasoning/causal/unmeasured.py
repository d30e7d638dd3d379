"""A causal question in which some variables are taken as not measured, and all else stays as it is."""

from collections.abc import Collection
from dataclasses import replace

from ontobn.reasoning.causal.criterion import Effect
from ontobn.reasoning.causal.question import Question


def with_unmeasured(question: Question, names: Collection[str]) -> Question:
    """The variables go by their names in the diagram, and are latent at all times."""
    diagram, size = question.effect.diagram, question.cited.size
    numbers = [diagram.number[name] % size for name in names if name in diagram.number]
    hidden = {one for number in numbers for one in range(number, len(diagram.names), size)}
    diagram = replace(diagram, latent=diagram.latent | hidden.difference(question.effect.ends))
    return replace(
        question,
        cited=replace(question.cited, diagram=diagram),
        effect=Effect(diagram, *question.effect.ends),
        under=lambda strength: with_unmeasured(question.under(strength), names),
        measuring=None,
        in_full=question.in_full and with_unmeasured(question.in_full, names),
    )
