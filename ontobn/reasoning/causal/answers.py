"""The records in which the answers to a causal question come."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from ontobn.reasoning.causal.cited import CitedDiagram
from ontobn.reasoning.causal.roles import Trail
from ontobn.reasoning.structure import Arc, Support

Role = Literal["confounder", "mediator", "collider", "outcome descendant", "mediator descendant"]


@dataclass(frozen=True, repr=False)
class CausalPath:
    """A path in a causal diagram, which prints as `Chemo <- Stage -> Dysphagia`."""

    names: tuple[str, ...]
    trail: Trail
    cited: CitedDiagram = field(compare=False)

    @property
    def links(self) -> list[tuple[int, int]]:
        """The cause and effect of each step, by their numbers in the diagram."""
        steps = zip(pairwise(self.trail.nodes), self.trail.forward, strict=True)
        return [(one, other) if forward else (other, one) for (one, other), forward in steps]

    @property
    def arcs(self) -> list[Arc]:
        """One for each step, between two of the `names`."""
        names, found = self.cited.diagram.names, []
        for cause, effect in self.links:
            own = self.cited.arc(cause, effect)
            found.append(
                Arc(names[cause], names[effect], own.level, own.lag, evidence=_Borrowed(own), sign=own.sign)
            )
        return found

    @property
    def support(self) -> tuple[Support, ...]:
        """The statements, with their citations."""
        return tuple(step for link in self.links for step in self.cited.arc(*link).support)

    @property
    def level(self) -> int | None:
        """That of its weakest step, if all have one."""
        levels = [self.cited.arc(*link).level or 0 for link in self.links]
        return min(levels, key=self.cited.scale.strength) if all(levels) else None

    def __repr__(self) -> str:
        steps = zip(self.trail.forward, self.names[1:], strict=True)
        return self.names[0] + "".join(f" {'->' if forward else '<-'} {name}" for forward, name in steps)


class _Borrowed(NamedTuple):
    """The evidence of another arc, which may need that arc's own ends to find it."""

    original: Arc

    def strongest_path(self, arc: Arc) -> tuple[Support, ...]:
        return self.original.support

    def all_statements(self, arc: Arc) -> tuple[Support, ...]:
        return self.original.statements


@dataclass(frozen=True, slots=True)
class Covariate:
    """A variable with a role between the exposure and the outcome."""

    name: str
    role: Role
    measured: bool
    _find: Callable[[str], CausalPath] = field(repr=False, compare=False)

    @property
    def path(self) -> CausalPath:
        """One that gives it the role, from the strongest statements that do."""
        return self._find(self.name)


class PathState(NamedTuple):
    """A path is `closed_by` the adjusted nodes that it passes, and by the colliders that nothing opens."""

    path: CausalPath
    closed_by: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SetCheck:
    """Whether a set is valid, and why not. Each list of paths has the shortest.

    `open_paths` are not causal, and so bias the estimate. `closed_paths` would, without the set.
    `forbidden` are those of the set that lie on a causal path or follow from one.
    """

    adjusted: tuple[str, ...]
    unmeasured: tuple[str, ...]
    forbidden: tuple[Covariate, ...]
    open_paths: tuple[PathState, ...]
    more_open_paths: bool
    closed_paths: tuple[PathState, ...]
    causal_paths: tuple[PathState, ...]

    @property
    def valid(self) -> bool:
        return not (self.unmeasured or self.forbidden or self.open_paths)


@dataclass(frozen=True, kw_only=True)
class LevelChange:
    """The answer from only the statements that are at least as strong as `level`.

    `confounders` and `mediators` have that role only by the weaker statements.
    """

    level: int
    minimal_sets: list[list[str]]
    sets_differ: bool
    effect_differs: bool
    confounders: tuple[Covariate, ...]
    mediators: tuple[Covariate, ...]
