"""The diagram of a question as a structure with marks, for other programs."""

from collections.abc import Collection
from dataclasses import replace

from ontobn.identifiers import unique_identifiers
from ontobn.reasoning.causal.question import Question
from ontobn.reasoning.structure import Arc, HiddenCause, Structure


def marked_structure(question: Question, adjusted: Collection[int]) -> Structure:
    """The measured variables that are linked to the two ends, with all their causes. The arcs have no evidence."""
    cited, effect = question.cited, question.effect
    diagram, size = cited.diagram, cited.size
    linked = diagram.descendants(effect.ancestors) - diagram.latent
    numbers = sorted(diagram.ancestors([*effect.ends, *adjusted, *linked]))
    records = {one: cited.node(one % size) for one in numbers}
    named = [one for one in numbers if records[one].id or diagram.parents[one]]
    texts = [records[one].id if one < size else diagram.names[one] for one in named]
    ids = dict(
        zip(
            named,
            texts if len(set(texts)) == len(texts) and not cited.lagged else unique_identifiers(texts),
            strict=True,
        )
    )
    marks: dict[int, tuple[str, ...]] = dict.fromkeys(adjusted, ("adjusted",))
    marks |= {effect.exposure: ("exposure",), effect.outcome: ("outcome",)}
    return Structure(
        nodes=tuple(
            replace(
                records[one],
                id=name,
                label=diagram.names[one],
                selected=one not in diagram.latent,
                marks=marks.get(one, ()),
            )
            for one, name in ids.items()
        ),
        arcs=tuple(
            Arc(ids[cause], name, None)
            for one, name in ids.items()
            for cause in diagram.parents[one]
            if cause in ids
        ),
        hidden_causes=tuple(
            HiddenCause(
                records[one].iri, diagram.names[one], tuple(filter(None, map(ids.get, diagram.children[one])))
            )
            for one in numbers
            if one not in ids
        ),
        scale=cited.scale,
    )
