"""What to adjust for, by name: the sets, the roles of other variables, and what it all rests on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import filterfalse, islice

from ontobn.errors import OntobnError
from ontobn.reasoning.causal import efficiency
from ontobn.reasoning.causal.answers import CausalPath, Covariate, LevelChange, PathState, Role, SetCheck
from ontobn.reasoning.causal.open_paths import biasing_paths, causal_paths, closers
from ontobn.reasoning.causal.question import Question
from ontobn.reasoning.causal.roles import Roles, Trail
from ontobn.reasoning.causal.separators import minimal_sets, smallest_set
from ontobn.reasoning.structure import Node
from ontobn.runtime import collector_paused

MOST_SETS = 1000
MOST_PATHS = 20
LARGE = 2000
"""With more ancestors than this, what takes several further searches is done only on request."""
_ADDITIONS_TRIED = 5


class Analysis:
    """Variables are named by their labels. All but the minimal sets is worked out when it is first asked for."""

    def __init__(self, question: Question, *, max_sets: int = MOST_SETS) -> None:
        self.question, self.max_sets = question, max_sets
        self._effect, self._diagram = question.effect, question.effect.diagram
        self._roles = Roles(question.effect)
        self._others: dict[int, Analysis] = {}
        self.exposure, self.outcome = (self._diagram.names[end] for end in question.effect.ends)

    @cached_property
    def minimal_sets(self) -> list[list[str]]:
        """The valid sets with nothing to spare, smallest first. `[[]]`: none is needed. `[]`: none exists."""
        return self._sets[: self.max_sets]

    @property
    def more_sets(self) -> bool:
        """Whether there are more than `max_sets`."""
        return len(self._sets) > self.max_sets

    @cached_property
    def smallest_set(self) -> list[str] | None:
        """A valid set with the fewest members. Where there are `more_sets`, those listed need not hold one."""
        if self.more_sets:
            return self._named(smallest_set(self._effect))
        return next(iter(self.minimal_sets), None)

    @property
    def has_effect(self) -> bool:
        """Whether any causal path leads from the exposure to the outcome."""
        return bool(self._effect.causal)

    @cached_property
    def is_reversed(self) -> bool:
        """Whether the outcome is a cause of the exposure instead."""
        return not self.has_effect and self._effect.outcome in self._diagram.ancestors(
            [self._effect.exposure]
        )

    @property
    def is_large(self) -> bool:
        return len(self._effect.ancestors) > LARGE

    @cached_property
    def is_wide(self) -> bool:
        """Whether the ancestors have many descendants, among which colliders would have to be sought."""
        seen = set(self._effect.ancestors)
        for node in (queue := list(seen)):
            if len(seen) > LARGE:
                return True
            queue += (new := [one for one in self._diagram.children[node] if one not in seen])
            seen.update(new)
        return False

    @property
    def best_set(self) -> list[str] | None:
        """The valid set that gives the most precise estimate, if the graph alone settles which that is."""
        return self._named(self._efficient.optimal) if self._efficient and self.optimality == "best" else None

    @property
    def optimality(self) -> efficiency.Optimality | None:
        """`best` if there is a best set, `depends` if that depends on the strengths, `unsettled` past a limit."""
        return self._efficient.optimality if self._efficient else None

    @cached_property
    def best_minimal_set(self) -> list[str] | None:
        """The most precise of the minimal sets."""
        return self._named(efficiency.best_minimal_set(self._effect)) if self._efficient else None

    @property
    def recommended_set(self) -> list[str] | None:
        """The best set, or else the best minimal one, or else the first. None if no set is valid."""
        if self.best_set is not None:
            return self.best_set
        return self.best_minimal_set or next(iter(self.minimal_sets), None)

    @cached_property
    def confounders(self) -> list[Covariate]:
        """Every common cause of exposure and outcome, measured or not."""
        return self._covariates("confounder", self._roles.confounders)

    @cached_property
    def mediators(self) -> list[Covariate]:
        return self._covariates("mediator", self._roles.mediators)

    @cached_property
    def colliders(self) -> list[Covariate]:
        """Each would open a path, if it alone were adjusted for."""
        found = filterfalse(self.question.cited.unmeasurable.__contains__, self._roles.colliders())
        return self._covariates("collider", found)

    @cached_property
    def outcome_descendants(self) -> list[Covariate]:
        return self._covariates(
            "outcome descendant", self._is_descendant.difference(self.question.cited.unmeasurable)
        )

    @cached_property
    @collector_paused()
    def to_measure(self) -> list[str]:
        """If no set is valid: further variables with which one would be, none to spare. Empty if nothing helps."""
        if self.minimal_sets:
            return []
        question = self.question.in_full or self.question
        effect, size = question.effect, question.cited.size
        among = (effect.is_ancestor & effect.diagram.latent).difference(
            question.cited.unmeasurable, effect.causal, effect.ends
        )
        additions = minimal_sets(effect, MOST_SETS, among=among, given=effect.candidates)
        smallest = sorted(({one % size for one in nodes} for nodes in additions), key=len)[:_ADDITIONS_TRIED]
        return next(
            (sorted(effect.diagram.names[one] for one in more) for more in _sufficient(question, smallest)),
            [],
        )

    @cached_property
    def obstacle(self) -> CausalPath | None:
        """If no set is valid: a shortest path that stays open when all that may be adjusted for is."""
        paths = () if self.minimal_sets else biasing_paths(self._effect, self._effect.candidates)
        return next(map(self._path, paths), None)

    @cached_property
    def without_weak(self) -> list[LevelChange]:
        """What changes as the statements of each level are dropped, from the weakest up."""
        changes, last = [], self
        for strength in self.question.strengths[1:]:
            if change := self._change(last, last := self._under(strength), strength):
                changes.append(change)
        return changes

    @cached_property
    def with_weak(self) -> LevelChange | None:
        """What changes with the statements that `min_level` hides. Its `confounders` are those that only they show."""
        return self._change(self, self._under(1), 1) if self.question.least > 1 else None

    def variable(self, name: str) -> tuple[Node, int]:
        """The record behind a name, `selected` if it is measured, and its time steps before the outcome."""
        number = self._diagram.number[name]
        back, own = divmod(number, self.question.cited.size)
        return replace(self.question.cited.node(own), selected=number not in self._diagram.latent), back

    @cached_property
    def candidates(self) -> list[str]:
        """The measured variables that are linked to the exposure or the outcome by arcs or common causes."""
        linked = self._diagram.descendants(self._effect.ancestors)
        return self._named(linked.difference(self._diagram.latent, self._effect.ends))

    @collector_paused()
    def _checked(self, given: set[int], most: int) -> SetCheck:
        effect = self._effect
        if not given.isdisjoint(effect.ends):
            raise OntobnError(
                "Neither the exposure nor the outcome can be adjusted for. Leave it out of the set."
            )
        opened = self._diagram.ancestors(given)
        biasing = list(islice(biasing_paths(effect, given), most + 1))
        usual = list(islice(biasing_paths(effect, ()), most)) if given else []
        closed = [trail for trail in usual if closers(trail, given, opened)]

        def states(trails: Iterable[Trail]) -> tuple[PathState, ...]:
            return tuple(
                PathState(self._path(trail), tuple(self._named(closers(trail, given, opened))))
                for trail in trails
            )

        return SetCheck(
            adjusted=tuple(self._named(given)),
            unmeasured=tuple(self._named(given & self._diagram.latent)),
            forbidden=tuple(self._forbidden(given & effect.forbidden if given else ())),
            open_paths=states(biasing[:most]),
            more_open_paths=len(biasing) > most,
            closed_paths=states(closed),
            causal_paths=states(islice(causal_paths(effect), most)),
        )

    @cached_property
    @collector_paused()
    def _sets(self) -> list[list[str]]:
        found = map(self._named, minimal_sets(self._effect, self.max_sets + 1))
        return sorted(found, key=lambda names: (len(names), names))

    @cached_property
    @collector_paused()
    def _efficient(self) -> efficiency.Efficient | None:
        return efficiency.efficient_set(self._effect) if self.minimal_sets and not self.is_reversed else None

    def _named(self, nodes: Iterable[int]) -> list[str]:
        return sorted(map(self._diagram.names.__getitem__, nodes))

    def _path(self, trail: Trail) -> CausalPath:
        return CausalPath(
            tuple(map(self._diagram.names.__getitem__, trail.nodes)), trail, self.question.cited
        )

    def _covariates(self, role: Role, nodes: Iterable[int]) -> list[Covariate]:
        names, latent, find = self._diagram.names, self._diagram.latent, partial(self._strongest_path, role)
        with collector_paused():
            return [
                Covariate(names[one], role, one not in latent, find)
                for one in sorted(nodes, key=names.__getitem__)
            ]

    def _forbidden(self, nodes: Collection[int]) -> Iterator[Covariate]:
        for one in sorted(nodes, key=self._diagram.names.__getitem__):
            role: Role = "outcome descendant" if one in self._is_descendant else "mediator descendant"
            yield from self._covariates("mediator" if one in self._effect.causal else role, [one])

    def _strongest_path(self, role: Role, name: str) -> CausalPath:
        for strength in () if self.is_large else self.question.strengths[:0:-1]:
            if path := self._under(strength)._path_of(role, name):
                return path
        path = self._path_of(role, name)
        assert path
        return path

    def _path_of(self, role: Role, name: str) -> CausalPath | None:
        roles, node = self._roles, self._diagram.number.get(name)
        ways: dict[Role, tuple[Callable[[int], bool], Callable[[int], Trail | None]]] = {
            "confounder": (lambda one: one in self._is_confounder, roles.confounding),
            "mediator": (lambda one: one in self._effect.causal, roles.mediation),
            "collider": (lambda _: True, roles.collision),
            "outcome descendant": (lambda one: one in self._is_descendant, roles.descent),
            "mediator descendant": (lambda one: one in self._effect.forbidden, roles.forbidding),
        }
        holds, trail_of = ways[role]
        trail = trail_of(node) if node is not None and holds(node) else None
        return self._path(trail) if trail else None

    @cached_property
    def _is_confounder(self) -> frozenset[int]:
        return frozenset(self._roles.confounders)

    @cached_property
    def _is_descendant(self) -> frozenset[int]:
        return frozenset(self._roles.descendants)

    def _under(self, strength: int) -> "Analysis":
        if strength not in self._others:
            self._others[strength] = Analysis(self.question.under(strength), max_sets=self.max_sets)
        return self._others[strength]

    def _change(self, before: "Analysis", after: "Analysis", strength: int) -> LevelChange | None:
        richer, poorer = (after, before) if strength < self.question.least else (before, after)

        def only_in_richer(these: Sequence[Covariate], those: Sequence[Covariate]) -> tuple[Covariate, ...]:
            names = {one.name for one in those}
            return tuple(one for one in these if one.name not in names)

        change = LevelChange(
            level=self.question.cited.scale.strength(strength),
            minimal_sets=after.minimal_sets,
            sets_differ=after.minimal_sets != before.minimal_sets,
            effect_differs=after.has_effect != before.has_effect,
            confounders=only_in_richer(richer.confounders, poorer.confounders),
            mediators=only_in_richer(richer.mediators, poorer.mediators),
        )
        return (
            change
            if change.sets_differ or change.effect_differs or change.confounders or change.mediators
            else None
        )


def _sufficient(question: Question, additions: Sequence[set[int]]) -> Iterator[set[int]]:
    """A measured concept stands for its subtypes, which may spare them, or open new paths. So each is tried."""
    for more in additions:
        beneath = {low for top in more for low in question.subtypes(top)}
        if not (question.measuring and beneath):
            yield more
            continue
        for nodes in dict.fromkeys(map(frozenset, (more - beneath, more, more | beneath))):
            if minimal_sets(question.measuring(nodes).effect, 1):
                yield set(nodes)
