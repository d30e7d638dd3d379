"""What a skeleton and its hub have to say about arcs that only data suggest."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.ontology.expressions import grouped
from ontobn.reasoning.pruning.deduce import deduced_arcs
from ontobn.reasoning.pruning.flow import Flow
from ontobn.reasoning.pruning.prune import frame_of, rejections_among
from ontobn.reasoning.pruning.reach import sweeps
from ontobn.reasoning.recipe import Recipe
from ontobn.reasoning.structure import Node, Structure
from ontobn.reasoning.wording import filters_in_words, listed

Pair = tuple[str, str]
Refusal = Literal["vetoed", "rejected", "dropped"]


class Restraints(NamedTuple):
    """By node ids: the pairs that are `ordered` as cause and effect, and the arcs that someone has `refused`.

    `notes` tell what could not be checked.
    """

    ordered: Collection[Pair] = ()
    refused: Mapping[Pair, Refusal] = {}
    notes: tuple[str, ...] = ()

    def among(self, names: Collection[str]) -> "Restraints":
        """A path through other nodes orders its ends."""
        effects = grouped(self.ordered)

        def beyond(name: str) -> list[str]:
            return [] if name in names else effects.get(name, [])

        ordered = {
            (cause, effect)
            for cause in names
            for effect in reachable(effects.get(cause, ()), beyond)
            if effect in names
        }
        refused = {pair: why for pair, why in self.refused.items() if all(end in names for end in pair)}
        return Restraints(sorted(ordered), refused, self.notes)


def restraints_of(structure: Structure, flow: Flow | None = None) -> Restraints:
    """With the `flow` of its hub, every statement counts, whatever the skeleton's filters left out."""
    stated = (*structure.arcs, *structure.dropped, *structure.vetoed)
    ordered = {(arc.cause, arc.effect) for arc in stated if arc.causal and not arc.lag}
    ids = {node.iri or name: name for name, node in structure.by_id.items()}
    rejected, notes = structure.rejected, list[str]()
    if flow:
        nodes = _in_hub(structure, flow)
        ids |= {iri: node.id for iri, node in nodes.items()}
        recipe = Recipe(select=tuple(nodes))
        flow = flow.covering(recipe)
        numbered = {flow.number[iri]: node for iri, node in nodes.items()}
        ordered.update(
            (arc.cause, arc.effect) for arc in deduced_arcs(sweeps(frame_of(flow, recipe)), numbered)
        )
        known = {node.id for node in nodes.values()}
        unasked = (one for one in rejected if not known.issuperset(map(ids.get, one[:2])))
        rejected = (*rejections_among(flow, nodes), *unasked)
        if strangers := sorted({node.id for node in structure.nodes} - known):
            notes.append(
                f"The hub has no concept for {listed(strangers)}, so it was not asked about their arcs."
            )
    elif filters := filters_in_words(structure):
        notes.append(
            Message(
                f"Learnt arcs were checked only against statements {filters}. To check them against all, give ",
                Setting("hub"),
                ".",
            )
        )
    refused: dict[Pair, Refusal] = {(arc.cause, arc.effect): "dropped" for arc in structure.dropped}
    refused |= {(ids[a], ids[b]): "rejected" for a, b, _ in rejected if a in ids and b in ids}
    refused |= {(ids[a], ids[b]): "vetoed" for a, b, _ in structure.recipe.vetoes if a in ids and b in ids}
    return Restraints(ordered, refused, tuple(notes))


def _in_hub(structure: Structure, flow: Flow) -> dict[str, Node]:
    """The nodes by their concepts' IRIs. One whose IRI the hub lacks goes by its label, as in a review sheet."""
    graph, nodes = flow.graph, {}
    for node in structure.nodes:
        if node.iri in graph.concepts:
            nodes[node.iri] = node
        elif len(meanings := graph.names.meanings(node.label)) == 1:
            nodes.setdefault(meanings[0].iri, node)
    return nodes
