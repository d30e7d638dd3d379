"""From answers to tables, with every gap and contradiction listed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from ontobn.probability.elicitation.questions import Cell, Gate, Topic
from ontobn.probability.elicitation.scale import Answer
from ontobn.probability.from_structure import repeating
from ontobn.probability.inference.contraction import Array
from ontobn.probability.network import Network
from ontobn.probability.temporal.slices import later_node, repeats, variable_of

_ROUNDING = 0.005
"""How far each number may be off, so that 33, 33 and 33 make a whole."""


class AnswerProblem(NamedTuple):
    """A gap or contradiction. `rows` are those of the sheet, and none if a question's row is missing."""

    kind: Literal["gap", "unreadable", "conflict", "sum", "leak", "stranger"]
    node: str | None
    rows: tuple[int, ...]
    message: str

    def __str__(self) -> str:
        place = f"row{'s' * (len(self.rows) > 1)} {', '.join(map(str, self.rows))}" if self.rows else "no row"
        return f"{place}{f' ({self.node})' if self.node else ''}: {self.message}"


class Reply(NamedTuple):
    """An answer, as written in a row of the sheet and as understood."""

    row: int
    text: str
    answer: Answer


def contradictions(topic: Topic, replies: Mapping[Cell, Reply]) -> Iterator[AnswerProblem]:
    """Among the answers that there are, so that a gap hides no other problem."""
    node, size = topic.variable.id, len(topic.variable.states)
    if topic.form == "noisy-OR" and (leak := replies.get(topic.cells[0])):
        for cause in filter(None, map(replies.get, topic.cells[1:])):
            if cause.answer.value < leak.answer.value:
                message = (
                    f"'{cause.text}' with a cause is less than '{leak.text}' with none. A noisy-OR cause cannot "
                    "protect: change an answer, or ask for this node's whole table."
                )
                yield AnswerProblem("leak", node, (cause.row, leak.row), message)
    for _, cells in groupby(topic.cells if size > 2 else (), key=lambda cell: cell.given):
        row = [replies[cell] for cell in cells if cell in replies]
        slack = _ROUNDING * size + 1e-9
        low, high = sum(one.answer.low for one in row), sum(one.answer.high for one in row)
        if low > 1 + slack or (len(row) == size and high < max(1 - slack, 0.5)):
            texts, total = " + ".join(f"'{one.text}'" for one in row), sum(one.answer.value for one in row)
            message = f"{texts} make {100 * total:.4g}%, but the states together must make 100%."
            yield AnswerProblem("sum", node, tuple(one.row for one in row), message)


def with_tables(network: Network, topics: Sequence[Topic], replies: Mapping[Cell, Reply]) -> Network:
    """The tables of some fully answered topics. All other variables are left without."""
    tables: dict[str, Array] = {}
    for topic in topics:
        one = topic.variable
        answers = [replies[cell].answer for cell in topic.cells]
        table = _gated(network, topic, topic.gate, answers) if topic.gate else _whole(network, topic, answers)
        tables[one.id] = table
        if topic.twin:
            axes = [
                one.parents.index(later_node(variable_of(name))) for name in network.by_id[topic.twin].parents
            ]
            tables[topic.twin] = table.transpose(*axes, len(axes)).copy()
    return Network(
        tuple(
            repeating(one)
            if repeats(one)
            else replace(one, table=tables.get(one.id), experience=None, estimate=None, seen=None)
            for one in network.variables
        ),
        network.name,
    )


def balanced(answers: Sequence[Answer]) -> Array:
    """A row that sums to 1. Words give way first, each by the same share of its range; numbers are only rounded.

    >>> balanced([Answer(0.7, 0.7, 0.7), Answer(0.25, 0.2, 0.375), Answer(0.0, 0.0, 0.0)]).round(3).tolist()
    [0.7, 0.3, 0.0]
    """
    value, low, high = np.array(answers).T
    lack = 1 - value.sum()
    room = (high if lack > 0 else low) - value
    if room.any():
        value = value + room * min(1, lack / room.sum())
    row: Array = value / value.sum()
    return row


def _whole(network: Network, topic: Topic, answers: Sequence[Answer]) -> Array:
    states = topic.variable.states
    shape = [len(network.by_id[name].states) for name in topic.variable.parents]
    if len(states) == 1:
        return np.ones((*shape, 1))
    if len(states) == 2:
        asked = np.array([answer.value for answer in answers]).reshape(shape)
        return _binary(asked, states.index(topic.cells[0].state))
    rows = [balanced(answers[at : at + len(states)]) for at in range(0, len(answers), len(states))]
    return np.array(rows).reshape(*shape, len(states))


def _gated(network: Network, topic: Topic, gate: Gate, answers: Sequence[Answer]) -> Array:
    """The effect is absent only if the leak and each cause all fail.

    An answer about one cause includes the leak, as the cases that an expert has seen do: the cause itself
    fails with (1 - answer) / (1 - leak).
    """
    spared = 1 - answers[0].value if answers else 1.0
    alone = iter(answers[1:])
    absent = np.array(spared)
    for name, resting in gate.at_rest.given:
        fails = [
            1.0 if state == resting else (1 - next(alone).value) / spared if answers and spared else 0.0
            for state in network.by_id[name].states
        ]
        absent = np.multiply.outer(absent, fails)
    return _binary(absent, topic.variable.states.index(gate.at_rest.state))


def _binary(one: Array, place: int) -> Array:
    # Rounding keeps 1 - 0.85 from being saved as 0.15000000000000002.
    other = np.round(1 - one, 15)
    return np.stack([other, one] if place else [one, other], axis=-1)
