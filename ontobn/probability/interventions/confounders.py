"""A model's causal diagram, with the reason for each of its latent nodes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.probability.model import BayesianNetwork
from ontobn.reasoning.causal.diagram import Diagram, implied_causes
from ontobn.reasoning.causal.identification import Hedge
from ontobn.reasoning.structure import Arc, HiddenCause


class Kind(Enum):
    HIDDEN_CAUSE = auto()
    WEAK_CAUSE = auto()
    """One that only statements below the recipe's level give."""
    LATENT_VARIABLE = auto()
    """One that was learnt with no data."""
    CONNECTING_ARC = auto()
    """One that no listed hidden cause accounts for."""
    LEARNT_ARC = auto()


class Confounder(NamedTuple):
    """`name` is a label, a variable's id, or an arc as `A -> B`."""

    kind: Kind
    name: str
    effects: tuple[str, ...]


class CausalModel(NamedTuple):
    """The diagram's first nodes are the model's variables, in their order. `confounders` has each latent node."""

    diagram: Diagram
    confounders: Mapping[int, Confounder]
    learnt: Sequence[Arc]

    def at_fault(self, hedge: Hedge) -> list[Confounder]:
        """Those that join a node that is set to another of the hedge, each with its effects there.

        The learnt arcs within the hedge follow, since to accept one is easier than to measure a cause.
        """
        diagram, latent = self.diagram, self.diagram.latent
        found = []
        above = reachable(sorted(hedge.set), lambda node: sorted(latent.intersection(diagram.parents[node])))
        learnt = [node for node, one in self.confounders.items() if one.kind is Kind.LEARNT_ARC]
        for cause in dict.fromkeys([*filter(latent.__contains__, above), *learnt]):
            below = reachable([cause], lambda node: diagram.children[node] if node in latent else ())
            if len(effects := sorted(hedge.nodes.intersection(below))) > 1:
                found.append(
                    self.confounders[cause]._replace(effects=tuple(diagram.names[n] for n in effects))
                )
        return found


def causal_model(model: BayesianNetwork, *, weak: bool) -> CausalModel:
    """Only causal arcs are arcs here. With `weak`, common causes with weak evidence count like any other."""
    skeleton = model.skeleton
    marked = {(arc.cause, arc.effect): arc for arc in (skeleton.arcs if skeleton else ()) if not arc.causal}
    settings = model.mapping.nodes if model.mapping else {}
    latent = [name for name in model.by_id if name in settings and settings[name].hidden]
    hidden = list(_hidden(model, weak=weak))
    diagram = Diagram.of(
        model.by_id,
        (ends for ends in model.arcs if ends not in marked),
        hidden=(one.effects for one in hidden),
        latent=latent,
    )
    confounders = dict(enumerate(hidden, len(model.variables)))
    confounders |= {diagram.number[name]: Confounder(Kind.LATENT_VARIABLE, name, ()) for name in latent}
    return CausalModel(diagram, confounders, [arc for arc in marked.values() if arc.learnt])


def _hidden(model: BayesianNetwork, *, weak: bool) -> Iterator[Confounder]:
    if not (skeleton := model.skeleton):
        return
    yield from _listed(Kind.HIDDEN_CAUSE, skeleton.hidden_causes, model.by_id)
    if weak:
        yield from _listed(Kind.WEAK_CAUSE, skeleton.weak_causes, model.by_id)
    for arc, cause in implied_causes(skeleton).items():
        kind = Kind.LEARNT_ARC if arc.learnt else Kind.CONNECTING_ARC
        yield Confounder(kind, f"{arc.cause} -> {arc.effect}", cause.effects)


def _listed(kind: Kind, causes: Sequence[HiddenCause], variables: Collection[str]) -> Iterator[Confounder]:
    """An unrolled network lists a cause once for each slice, though it may well be the same in all."""
    same = grouped(((one.iri, one.label), effect) for one in causes for effect in one.effects)
    for (_, label), effects in same.items():
        yield Confounder(kind, label, tuple(name for name in dict.fromkeys(effects) if name in variables))
