"""What grounded concepts inherit through the hierarchy that their terms bring."""

from collections.abc import Iterable
from typing import NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.ontology.grounding import Grounding


class Inheritance(NamedTuple):
    """The number of `heirs`, and by label an example: the link from `cause` to `effect` also leads to `heir`."""

    heirs: int
    cause: str
    effect: str
    heir: str


def inheritance_in(graph: DependencyGraph, groundings: Iterable[Grounding]) -> Inheritance | None:
    """For statements that are all stated on their effects, and inherited."""
    if not (grounded := {one.terms[0].iri for one in groundings if one.is_grounded}):
        return None
    causes = grouped((one.effect, one.cause) for one in graph.statements)
    examples = {}
    for heir in sorted(grounded):
        above = reachable([heir], lambda iri: graph.concepts[iri].parents)[1:]
        links = ((cause, up, heir) for up in above for cause in causes.get(up, ()) if cause != heir)
        if link := next(links, None):
            examples[heir] = link
    if not examples:
        return None
    # A link that no row states shows best what inheritance adds.
    example = min(examples.values(), key=lambda link: link[0] in causes.get(link[2], ()))
    return Inheritance(len(examples), *(graph.concepts[iri].label for iri in example))
