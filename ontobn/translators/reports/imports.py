"""What the import of a network leaves out, joins or keeps apart."""

from collections.abc import Iterable, Iterator, Mapping

from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept
from ontobn.reasoning.structure import Structure
from ontobn.reasoning.wording import listed
from ontobn.translators.networks.notes import Note


def import_notes(
    notes: Iterable[Note], structure: Structure, concepts: Mapping[str, Concept]
) -> Iterator[str]:
    """`notes` are those of reading the network, and `concepts` has each node's."""
    yield from (note.message for note in notes if note.kind == "left-out")
    for nodes in grouped((concept.iri, node) for node, concept in concepts.items()).values():
        if len(nodes) > 1:
            yield (
                f"The nodes {_quoted(nodes)} became one concept, '{concepts[nodes[0]].label}'. If they differ, "
                "say what each is in a mapping."
            )
    for nodes in grouped((folded(one.label).rstrip("."), node) for node, one in concepts.items()).values():
        if len({concepts[node].iri for node in nodes}) > 1:
            yield f"The nodes {_quoted(nodes)} became separate concepts. If they are one, spell them alike."
    for cause in (*structure.hidden_causes, *structure.weak_causes):
        yield f"The hidden common cause of {listed(cause.effects, most=10)} is not imported. Add it as a concept."
    if connecting := [f"{arc.cause} -> {arc.effect}" for arc in structure.arcs if arc.connecting]:
        yield f"Arcs that only make up for a hidden cause are not imported: {listed(connecting)}."
    if learnt := [f"{arc.cause} -> {arc.effect}" for arc in structure.arcs if arc.learnt]:
        yield (
            f"Arcs that were learnt from data are not imported: {listed(learnt)}. "
            "Accept them in a review sheet, and add that."
        )


def _quoted(names: Iterable[str]) -> str:
    return " and ".join(f"'{name}'" for name in names)
