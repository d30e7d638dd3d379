"""A two-slice network seen by variable, and laid out over any number of slices."""

from dataclasses import replace
from typing import NamedTuple

from ontobn.errors import LimitError, OntobnError
from ontobn.probability.network import Network, Variable
from ontobn.probability.temporal.slices import (
    completed,
    first_node,
    is_first,
    is_later,
    label_in,
    later_node,
    plain_label,
    slice_of,
    unrolled_node,
    variable_of,
)

MAX_UNROLLED_NODES = 1_000_000
_SLICE_GAP = 200.0


class Copies(NamedTuple):
    """One variable in the first slice, and in each later one."""

    first: Variable
    later: Variable

    @property
    def label(self) -> str:
        return plain_label(self.later.label)

    @property
    def lagged(self) -> list[str]:
        """The later copy's parents in the slice before."""
        return [parent for parent in self.later.parents if is_first(parent)]

    @property
    def alike(self) -> bool:
        """Whether both copies have the same parents within their own slice."""
        own = {variable_of(parent) for parent in self.later.parents if is_later(parent)}
        return own == {variable_of(parent) for parent in self.first.parents}


def copies_of(network: Network) -> dict[str, Copies]:
    """The two copies of each variable, by its name without `_0` or `_t`."""
    whole = completed(network).by_id
    names = dict.fromkeys(variable_of(one.id) for one in network.variables)
    found = {name: Copies(whole[first_node(name)], whole[later_node(name)]) for name in names}
    if unlike := [name for name, (first, later) in found.items() if first.states != later.states]:
        first, later = first_node(unlike[0]), later_node(unlike[0])
        raise OntobnError(f"Only one of {first} and {later} has states. Give them to both.")
    return found


def laid_out(network: Network, slices: int) -> Network:
    """The plain network with the nodes `X_0`, `X_1` and so on. The later slices share their tables.

    A constant is there once, under its plain name.
    """
    copies = copies_of(network)
    if slices < 1:
        raise OntobnError(f"A network is unrolled over 1 slice or more, not {slices}.")
    if slices * len(copies) > MAX_UNROLLED_NODES:
        raise LimitError(
            "The unrolled network", limit=MAX_UNROLLED_NODES, unit="nodes", way_out="Take fewer slices."
        )
    across = [first.position[0] for first, _ in copies.values() if first.position]
    shift = max(across, default=0) - min(across, default=0) + _SLICE_GAP

    constants = {name for name, pair in copies.items() if pair.first.constant}
    if clash := [name for name in constants if slice_of(name).isdecimal() and variable_of(name) in copies]:
        raise OntobnError(f"The constant {min(clash)} is named like a variable in one slice. Rename it.")

    def unrolled(node: str, time: int) -> str:
        return variable_of(node) if variable_of(node) in constants else unrolled_node(node, time)

    def placed(name: str, time: int) -> Variable:
        pair = copies[name]
        source, position = pair.later if time else pair.first, pair.first.position
        return replace(
            source,
            id=unrolled(source.id, time),
            label=pair.label if name in constants else label_in(pair.label, time),
            constant=False,
            parents=tuple(unrolled(parent, time) for parent in source.parents),
            position=position and (position[0] + time * shift, position[1]),
        )

    variables = (
        placed(name, time) for time in range(slices) for name in copies if not (time and name in constants)
    )
    return Network(tuple(variables), network.name)
