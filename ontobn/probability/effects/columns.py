"""A cohort's columns, read as `fit` reads them, but with measurements kept as numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontobn.cells.expressions import Expression
from ontobn.errors import OntobnError
from ontobn.graphs import reachable
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.summary import ColumnSummary
from ontobn.probability.data.table import Table
from ontobn.probability.data.training import observed_variable
from ontobn.probability.effects.results import Blanks
from ontobn.probability.from_structure import bare_variables
from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.fitting import prepared, training_mapping
from ontobn.probability.model import BayesianNetwork
from ontobn.reasoning.structure import Node, Structure
from ontobn.reasoning.wording import listed

_NAMED_ROWS = 5


class NoValuesError(OntobnError):
    """Concepts that an estimate needs lack a column. `problem` names them, without the way out."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"{problem} Name the column in a mapping file. "
            "The exposure, the outcome and each concept that you name as measured need one."
        )
        self.problem = problem


@dataclass(frozen=True, eq=False)
class Variable:
    """Each row's place among the `states`, or -1 for a blank.

    A measurement has `numbers`, whose rows all have the state "". Its other states are words that stand among them.
    """

    label: str
    states: tuple[str, ...]
    codes: NDArray[np.intp]
    numbers: Array | None = None

    def within(self, rows: NDArray[np.bool_]) -> "Variable":
        return replace(
            self, codes=self.codes[rows], numbers=None if self.numbers is None else self.numbers[rows]
        )

    def compacted(self) -> "Variable":
        """Without the states that no row has. There must be no blanks."""
        is_held = np.bincount(self.codes, minlength=len(self.states)) > 0
        states = tuple(state for state, held in zip(self.states, is_held, strict=True) if held)
        return replace(self, states=states, codes=(np.cumsum(is_held) - 1)[self.codes])


@dataclass(frozen=True, eq=False)
class Column:
    """A column under the states that `fit` would give it and, if it holds numbers, as `measured`.

    Its states are `ordered` if they are numbers or ranges, and `binned` if they are ranges. They are `stated` if the
    hub or the mapping gave them, and `graded` if the name is like that of a stage, a grade or a site. `censored` rows
    have a limit or a range in place of their number.
    """

    stated_as: Variable
    measured: Variable | None
    summary: ColumnSummary
    ordered: bool
    binned: bool
    stated: bool
    graded: bool
    censored: int


def unlinked(nodes: Sequence[Node]) -> BayesianNetwork:
    structure = Structure(nodes=tuple(nodes), arcs=())
    return BayesianNetwork(bare_variables(structure), skeleton=structure)


class Cohort:
    """A table bound to some concepts, which are the variables of a network without arcs.

    `columns` has the heading of each that has values. Only those that are asked for are interpreted.
    """

    def __init__(self, table: Table, concepts: BayesianNetwork, mapping: DataMapping | None = None) -> None:
        self.table, self.concepts = table, concepts
        settings = training_mapping(concepts, mapping, ())
        self.binding = Binding(table, concepts, concepts.aliases, settings, training=True)
        columns, total = prepared(self.binding, ())
        self.columns: Mapping[str, str] = columns
        self.filtered = total - table.rows
        self._read: dict[str, Column] = {}

    @cached_property
    def filtered_on(self) -> set[str]:
        """The concepts by whose columns the filter has left out rows, also through derived columns."""
        binding, derived = self.binding, self.binding.mapping.derived

        def inputs(text: str | None) -> list[str]:
            if not text:
                return []
            expression = Expression(text)
            return [binding.column_for(name, expression) for name in expression.names]

        used = reachable(inputs(binding.mapping.filter), lambda column: inputs(derived.get(column)))
        return {name for name, column in self.columns.items() if column in used and self.filtered}

    def require(self, names: Iterable[str]) -> None:
        if lacking := [name for name in dict.fromkeys(names) if name not in self.columns]:
            empty = [f"{name} (its column is empty)" for name in lacking if name in self.binding.columns]
            absent = self.binding.with_near_misses(
                [name for name in lacking if name not in self.binding.columns]
            )
            raise NoValuesError(f"{self.table.title} has no values for {listed(empty + absent, 20)}.")

    def label(self, name: str) -> str:
        return self.concepts.by_id[name].label

    def __getitem__(self, name: str) -> Column:
        if name not in self._read:
            self._read[name] = self._column(name, self.binding)
        return self._read[name]

    def in_bins(self, name: str) -> Column:
        """Numbers in bins, even where they repeat so often that `fit` keeps each. Codes and given states stay."""
        column, settings, values = self[name], self.binding.mapping, self.binding.values(name)
        if (
            not column.measured
            or column.stated
            or column.graded
            or values.is_coded
            or values.node.bins is not None
        ):
            return column
        nodes = {**settings.nodes, name: replace(values.node, column=values.column, bins=True)}
        binding = Binding(
            self.table, self.concepts, self.concepts.aliases, replace(settings, nodes=nodes), training=True
        )
        return self._column(name, binding)

    def blanks(self, variable: Variable) -> Blanks:
        rows = np.flatnonzero(variable.codes < 0)
        return Blanks(variable.label, len(rows), tuple(map(self.table.place_of, rows[:_NAMED_ROWS].tolist())))

    def _column(self, name: str, binding: Binding) -> Column:
        trained = observed_variable(self.concepts.by_id[name], binding)
        assert trained.lookup
        label, states, (heading, codes) = self.label(name), trained.variable.states, trained.lookup
        column, values = self.table.columns[heading], binding.values(name)
        counts = np.where(codes >= 0, self.table.counts(heading), 0)
        numbers = values.numbers.copy()
        is_exact = ~np.isnan(numbers)
        for place, (low, high, *_) in values.ranges.items():
            numbers[place] = np.mean([end for end in (low, high) if np.isfinite(end)] or [np.nan])
        is_number = ~np.isnan(numbers) & (codes >= 0)
        measured = None
        if 2 * counts[is_exact].sum() > counts.sum():
            words = np.where(is_number, 0, np.where(codes < 0, -1, codes.astype(np.intp) + 1))
            numbers[~is_number] = np.median(numbers[is_number])
            measured = Variable(label, ("", *states), column.through(words), column.through(numbers))
        settled = values.under(states, values.node)
        binned = not values.is_coded and 2 * sum(map(bool, settled.state_intervals)) > len(states)
        return Column(
            Variable(label, states, column.through(codes).astype(np.intp)),
            measured,
            trained.summary._replace(node=label),
            ordered=binned or measured is not None,
            binned=binned,
            stated=bool(values.states or values.node.bins),
            graded=values.hints.counted,
            censored=int(counts[is_number & ~is_exact].sum()),
        )
