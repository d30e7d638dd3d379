"""Which arcs came, went or changed level or sign between two skeletons, and why (dissertation, section 6.3)."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ontobn.ontology.expressions import grouped
from ontobn.ontology.records import Scale
from ontobn.reasoning.hub_diff import LinkChange
from ontobn.reasoning.pruning.flow import Flow
from ontobn.reasoning.pruning.prune import prune
from ontobn.reasoning.recipe import Recipe
from ontobn.reasoning.structure import Arc, ArcSign, Structure, Support, Term, pooled_sign


class ArcChange(NamedTuple):
    """An arc with its level and sign before and after; None where it is absent.

    `added` and `removed` are the statements behind it that only one side has. If there are none, the
    change lies in the hierarchy or in which concepts are nodes, and `rerouted` holds the path that this
    opened or closed.
    """

    cause: Term
    effect: Term
    lag: int
    old_level: int | None
    new_level: int | None
    added: tuple[Support, ...] = ()
    removed: tuple[Support, ...] = ()
    rerouted: tuple[Support, ...] = ()
    old_sign: ArcSign | None = None
    new_sign: ArcSign | None = None

    @property
    def kind(self) -> str:
        if (self.old_level, self.old_sign) == (self.new_level, self.new_sign):
            return "same"
        return "added" if self.old_level is None else "removed" if self.new_level is None else "changed"


class _Version:
    """A skeleton's arcs by their concepts, and the statements that its filters let through."""

    def __init__(self, flow: Flow, recipe: Recipe) -> None:
        # A cycle on either side is no reason not to compare; and connecting arcs rest on no statement.
        treatment = "keep" if recipe.hidden_causes == "keep" else "report"
        self.structure: Structure = prune(flow, replace(recipe, break_cycles=True, hidden_causes=treatment))  # type: ignore[arg-type]
        nodes = self.structure.by_id
        self.labels = {node.iri: node.label for node in nodes.values()}
        self.arcs = {
            (nodes[arc.cause].iri, nodes[arc.effect].iri, arc.lag): arc
            for arc in (*self.structure.arcs, *self.structure.dropped)
        }
        flow = flow.where(recipe.where)
        strengths = flow.strengths(recipe)
        self.stated = grouped(
            ((*one[:6], one.sign), (one.stated_on, one.heritable))
            for one, kept in zip(flow.graph.statements, strengths, strict=False)
            if kept
        )

    def lacking(self, other: "_Version", arc: Arc | None) -> tuple[Support, ...]:
        """The statements behind the other side's arc that this side does not have, or passes on otherwise."""
        steps: Iterable[Support] = arc.statements if arc else ()

        def lacks(step: Support) -> bool:
            key = step.cause.iri, step.effect.iri, step.level, step.citations, step.year, step.lag, step.sign
            return key not in self.stated or not set(other.stated.get(key, ())) <= set(self.stated[key])

        return tuple(filter(lacks, steps))


def arc_changes(old: tuple[Flow, Recipe], new: tuple[Flow, Recipe]) -> list[ArcChange]:
    """Every arc of either skeleton, the unchanged ones too."""
    before, after = _Version(*old), _Version(*new)
    labels = before.labels | after.labels
    strength = after.structure.scale.strength
    changes = []
    for key in before.arcs.keys() | after.arcs.keys():
        was, now = before.arcs.get(key), after.arcs.get(key)
        cause, effect = (Term(iri, labels[iri]) for iri in key[:2])
        change = ArcChange(cause, effect, key[2], was.level if was else None, now.level if now else None)
        change = change._replace(old_sign=was.sign if was else None, new_sign=now.sign if now else None)
        if change.kind != "same":
            change = change._replace(added=before.lacking(after, now), removed=after.lacking(before, was))
            if not (change.added or change.removed):
                stronger = max(filter(None, (was, now)), key=lambda arc: strength(arc.level or 0))
                change = change._replace(rerouted=stronger.support)
        changes.append(change)
    return sorted(changes, key=lambda one: (one.cause.label, one.effect.label, *one[:3]))


def as_arc_change(link: LinkChange, scale: Scale) -> ArcChange:
    """A changed link, at its strongest level on either side."""
    old, new = (
        scale.strength(max(scale.strength(one.level) for one in side)) if side else None
        for side in (link.removed, link.added)
    )
    lag = max(one.lag for one in link.removed + link.added)
    old_sign, new_sign = pooled_sign(link.removed), pooled_sign(link.added)
    return ArcChange(link.cause, link.effect, lag, old, new, old_sign=old_sign, new_sign=new_sign)
