"""The steps of an identified formula, carried out on tables.

A *kernel* is the distribution of some variables when all others are set: Tian's Q. Here each is a small Bayesian
network, so the whole formula is one too, and the usual engine answers it. A variable that is summed out stays in
that network, out of sight. Only a step that divides makes new tables, each over the variables that it needs.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.engine import Engine
from ontobn.probability.interventions.positivity import Basis, Derived, summed_product, with_open_rows
from ontobn.probability.learning.smoothing import normalised
from ontobn.probability.network import Network, Variable


@dataclass(frozen=True, eq=False)
class Kernel:
    """`tables` has parents first. Those that are no `members` are summed out, and a parent with no table is set.

    `variables` are all those of the model.
    """

    tables: Mapping[str, Variable]
    members: frozenset[str]
    variables: Mapping[str, Variable]
    basis: Callable[[Variable], Array | None]

    def marginal(self, members: Iterable[str]) -> "Kernel":
        """With all other members summed out."""
        return Kernel(self.tables, frozenset(members), self.variables, self.basis)

    def district(self, members: Collection[str]) -> "Kernel":
        """With all other members set: the product of each member's distribution, given those before it."""
        tables: dict[str, Variable] = {}
        for name in members:
            if name in tables:
                continue
            tied = self._tied(name, self.members)
            if all(one in members for one in tied if one in self.members):
                tables |= {one: self.tables[one] for one in tied}
            else:
                tables[name] = self._conditional(name)
        ordered = {name: tables[name] for name in sorted(tables, key=self._place.__getitem__)}
        return Kernel(ordered, frozenset(members), self.variables, self.basis)

    @cached_property
    def _place(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.tables)}

    @cached_property
    def _summed_into(self) -> Mapping[str, list[str]]:
        return grouped((parent, name) for name in self.tables for parent in self._summed_parents(name))

    def _summed_parents(self, name: str) -> list[str]:
        return [one for one in self.tables[name].parents if one in self.tables and one not in self.members]

    def _tied(self, member: str, among: Iterable[str]) -> list[str]:
        """The tables that share a sum with a member's, in the marginal of some members."""
        if not self._summed_parents(member):
            return [member]
        needed = set(reachable(among, self._summed_parents))

        def neighbours(name: str) -> list[str]:
            return [
                *self._summed_parents(name),
                *filter(needed.__contains__, self._summed_into.get(name, ())),
            ]

        return reachable([member], neighbours)

    def _conditional(self, member: str) -> Variable:
        """Its distribution given the members before it, with nothing left to sum out."""
        place = self._place
        tied = self._tied(member, (one for one in self.members if place[one] <= place[member]))
        if tied == [member]:
            return self.tables[member]
        tables = [self.tables[name] for name in sorted(tied, key=place.__getitem__)]
        named = dict.fromkeys(name for one in tables for name in (*one.parents, one.id))
        parents = [name for name in named if name != member and (name in self.members or name not in tied)]
        roots = [as_set(self.variables[name]) for name in parents if name not in tied]
        bases = list(map(self.basis, tables))
        engine = Engine(Network((*map(with_open_rows, tables, bases), *roots)))
        axes = [engine.index[name] for name in (*parents, member)]
        schedule = engine.scheduled(range(len(tables)), frozenset(), (), keep=tuple(axes))
        joint, scale = summed_product(engine, schedule, axes)
        totals, whole = joint.sum(axis=-1), engine.tables

        def share(kinds: Sequence[Basis]) -> Array:
            """Of each row, what rests on nothing but rows of these kinds."""
            kept = [
                table if basis is None else table * basis[..., kinds].sum(axis=-1, keepdims=True)
                for table, basis in zip(whole, bases, strict=False)
            ]
            engine.set_tables(kept)
            part, own_scale = summed_product(engine, schedule, axes)
            found: Array = part.sum(axis=-1) * np.exp(own_scale - scale) / np.where(totals > 0, totals, 1)
            return found.round(12).clip(0, 1)

        basis = None
        if not totals.all() or any(one is not None for one in bases):
            known, possible = share([Basis.KNOWN]), share([Basis.KNOWN, Basis.NO_CASES])
            basis = np.stack([known, np.maximum(possible - known, 0), 1 - possible], axis=-1)
        states = self.variables[member].states
        return Derived(
            id=member,
            label=member,
            states=states,
            parents=tuple(parents),
            table=normalised(joint),
            basis=basis,
        )


def as_set(variable: Variable) -> Variable:
    """With no parent, and every state possible. A finding then sets it."""
    size = len(variable.states)
    return Variable(id=variable.id, label=variable.id, states=variable.states, table=np.full(size, 1 / size))
