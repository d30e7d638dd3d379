"""A two-slice network as a process: its variables, its forward interface, and the plan of one step."""

from collections.abc import Iterable
from functools import lru_cache

from ontobn.graphs import reachable
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.inference.engine import Engine
from ontobn.probability.inference.factors import Schedule, Tables
from ontobn.probability.network import Network
from ontobn.probability.temporal.slices import SLICES, completed, is_later, node_in, variable_of
from ontobn.probability.temporal.unrolling import laid_out


class Process(Tables):
    """Variables go by their place in `names`. `old` and `new` give the places of their `_0` and `_t` copies.

    The `interface` holds those that affect the next slice. A belief over it is all that a step needs of the past.
    """

    def __init__(self, network: Network) -> None:
        super().__init__(completed(network))
        self.names = [variable_of(one.id) for one in self.network.variables if is_later(one.id)]
        self.old, self.new = ([self.index[node_in(name, time)] for name in self.names] for time in SLICES)
        self.constants = [
            variable for variable, place in enumerate(self.new) if self.network.variables[place].constant
        ]
        looked_at = {parent for table in self.new for parent in self.families[table]}
        self.interface = tuple(variable for variable, place in enumerate(self.old) if place in looked_at)
        self.step = lru_cache(maxsize=512)(self._step)
        self.unrolled = lru_cache(maxsize=16)(self._unrolled)
        self.transition = lru_cache(maxsize=512)(self._transition)

    def unobserved(self, fixed: Iterable[int]) -> Scope:
        """The scope of the belief after a slice that observes these variables."""
        known = set(fixed)
        return tuple(variable for variable in self.interface if variable not in known)

    def _unrolled(self, slices: int) -> Engine:
        return Engine(laid_out(self.network, slices))

    def _transition(self, fixed: frozenset[int], soft: frozenset[int]) -> Schedule:
        """A later slice as a matrix, from the interface before it to its own. The slice before observes the same."""
        both = (self.old, self.new)
        return self.scheduled(
            self.new,
            frozenset(places[variable] for places in both for variable in fixed),
            (self.new[variable] for variable in soft),
            keep=tuple(places[variable] for places in both for variable in self.unobserved(fixed)),
            message=(),
        )

    def _step(self, held: Scope | None, fixed: frozenset[int], soft: frozenset[int], every: bool) -> Schedule:
        """From a belief over `held`, or from nothing in the first slice. Unless `every`, idle tables are left out."""
        own = self.old if held is None else self.new
        mine = set(own)
        asked = [own[variable] for variable in (*self.interface, *fixed, *soft)]
        tables = own if every else reachable(asked, lambda table: mine.intersection(self.families[table]))
        known = {own[variable] for variable in fixed}
        known |= {
            self.old[variable] for variable in self.interface if held is not None and variable not in held
        }
        return self.scheduled(
            tables,
            frozenset(known),
            (own[variable] for variable in soft),
            keep=tuple(own[variable] for variable in self.unobserved(fixed)),
            message=tuple(self.old[variable] for variable in held or ()),
        )
