"""Which probabilities to ask for. Each question is one cell of a table; a gate needs only a few of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Literal, NamedTuple

from ontobn.errors import LimitError, OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.from_structure import check_sizes
from ontobn.probability.network import Network, Variable
from ontobn.probability.temporal.slices import (
    first_node,
    is_dynamic,
    is_later,
    repeats,
    slice_of,
    variable_of,
)
from ontobn.reasoning.wording import listed

MAX_QUESTIONS = 5000
DEFAULT_STATES = ("no", "yes")
_ABSENT = ("no", "false", "absent", "none", "negative", "normal", "never", "off", "0")

Form = Literal["table", "noisy-OR", "OR"]
Given = tuple[tuple[str, str], ...]


class Cell(NamedTuple):
    """The probability that `node` is in `state`, `given` a state of each parent."""

    node: str
    state: str
    given: Given


class Gate(NamedTuple):
    """`at_rest` has the node and each of its parents in the state that means 'absent'."""

    form: Form
    at_rest: Cell


@dataclass(frozen=True)
class Topic:
    """The questions about one table. Its `twin` in the first slice gets the same answers."""

    variable: Variable
    cells: tuple[Cell, ...]
    gate: Gate | None
    twin: str | None

    @property
    def form(self) -> Form:
        return self.gate.form if self.gate else "table"


def with_states(network: Network) -> Network:
    return Network(
        tuple(one if one.states else replace(one, states=DEFAULT_STATES) for one in network.variables),
        network.name,
    )


def absent_state(variable: Variable) -> str | None:
    """
    >>> absent_state(Variable(id="Pain", label="Pain", states=("severe", "mild", "None")))
    'None'
    """
    found = [state for state in variable.states if state.casefold() in _ABSENT]
    return found[0] if len(found) == 1 else None


def gate_of(network: Network, node: str, form: Form, absent: Mapping[str, str]) -> Gate:
    """`absent` names the resting state of nodes whose states do not tell."""
    variable = network.by_id[node]
    if len(variable.states) != 2:
        raise OntobnError(f"{node} has {len(variable.states)} states, but {form} is for nodes with two.")
    resting = []
    for one in map(network.by_id.__getitem__, (node, *variable.parents)):
        state = absent.get(one.id) or absent_state(one)
        if state not in one.states:
            raise OntobnError(
                Message(
                    f"The {form} of {node} needs the state of {one.id} that means 'absent': one of ",
                    f"{listed(one.states)}. Name it with ",
                    Setting("absent", {one.id: "STATE"}),
                    ".",
                )
            )
        resting.append((one.id, state))
    return Gate(form, Cell(*resting[0], tuple(resting[1:])))


def twins_of(network: Network) -> dict[str, str]:
    """For each `X_t` whose table can serve `X_0` too, that `X_0`."""
    if not is_dynamic(network):
        return {}

    def family(one: Variable) -> dict[tuple[str, bool], tuple[str, ...]]:
        return {
            (variable_of(name), slice_of(name) == slice_of(one.id)): network.by_id[name].states
            for name in (*one.parents, one.id)
        }

    return {
        one.id: first.id
        for one in network.variables
        if is_later(one.id)
        and (first := network.by_id.get(first_node(variable_of(one.id))))
        and family(one) == family(first)
    }


def topics_of(network: Network, gates: Mapping[str, Gate]) -> tuple[Topic, ...]:
    """The questions for a network whose variables all have states. Too many are refused before any is made."""
    twins = twins_of(network)
    copies = set(twins.values())
    asked = [one for one in network.variables if one.id not in copies and not repeats(one)]
    if is_dynamic(network):  # A variable's first step and its later ones are best judged together.
        order = {
            name: place
            for place, name in enumerate(dict.fromkeys(variable_of(one.id) for one in network.variables))
        }
        asked.sort(key=lambda one: (order[variable_of(one.id)], one.id))
    states = {one.id: [network.by_id[name].states for name in one.parents] for one in asked}
    counts = {one.id: _count(one, states[one.id], gates.get(one.id)) for one in asked}
    if (total := sum(counts.values())) > MAX_QUESTIONS:
        largest = [f"{name} ({counts[name]:,})" for name in sorted(counts, key=lambda name: -counts[name])]
        raise LimitError(
            f"A questionnaire of {total:,}",
            limit=MAX_QUESTIONS,
            unit="questions",
            way_out=Message(
                f"Most are about {listed(largest, 5)}. Cut them with ",
                Setting("noisy_or"),
                " or ",
                Setting("logical_or"),
                ", ",
                "declare fewer states, or extract fewer parents with ",
                Setting("exclude"),
                " or ",
                Setting("min_level"),
                ".",
            ),
        )
    check_sizes({one.id: [*map(len, states[one.id]), len(one.states)] for one in asked})
    return tuple(
        Topic(
            one, tuple(_cells(one, states[one.id], gates.get(one.id))), gates.get(one.id), twins.get(one.id)
        )
        for one in asked
    )


def _asked_states(variable: Variable, gate: Gate | None) -> Sequence[str]:
    """Of two states, one settles the other. People judge a presence more readily than an absence."""
    if len(variable.states) > 2:
        return variable.states
    left_out = gate.at_rest.state if gate else absent_state(variable) or variable.states[-1]
    return [state for state in variable.states if state != left_out]


def _count(variable: Variable, parents: Sequence[Sequence[str]], gate: Gate | None) -> int:
    if gate:
        return 0 if gate.form == "OR" else 1 + sum(len(states) - 1 for states in parents)
    return prod(map(len, parents)) * len(_asked_states(variable, gate))


def _cells(variable: Variable, parents: Sequence[Sequence[str]], gate: Gate | None) -> Iterator[Cell]:
    """A table's cells in its own order; for a noisy-OR, the leak and then each cause alone."""
    asked = _asked_states(variable, gate)
    if not gate and asked:
        for *row, state in product(*parents, asked):
            yield Cell(variable.id, state, tuple(zip(variable.parents, row, strict=True)))
    elif gate and gate.form == "noisy-OR":
        rest = gate.at_rest.given
        yield Cell(variable.id, asked[0], rest)
        for axis, (name, absent) in enumerate(rest):
            for state in parents[axis]:
                if state != absent:
                    yield Cell(variable.id, asked[0], (*rest[:axis], (name, state), *rest[axis + 1 :]))
