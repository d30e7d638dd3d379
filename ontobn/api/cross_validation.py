"""Fitting a network to each fold of a table, through the `fit` that users run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ontobn.api.cases import Data, MappingSource, open_mapping, open_table
from ontobn.api.learning import fit
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.folds import split
from ontobn.probability.data.names import expected_names
from ontobn.probability.data.table import Table
from ontobn.probability.learning.fitting import MissingColumnsError, prepared, training_mapping
from ontobn.probability.model import BayesianNetwork
from ontobn.runtime import stage


class Fold(NamedTuple):
    """A `model`, cases that are `new` to it, and those that it `learnt` from, if they are at hand."""

    model: BayesianNetwork
    new: Data
    learnt: Table | None = None


class Cohort(NamedTuple):
    """The rows that pass the mapping's filter, of so many in `total`."""

    table: Table
    total: int


def read_cohort(
    network: BayesianNetwork,
    data: Data,
    mapping: MappingSource | None,
    extra: Sequence[str] = (),
    *,
    keeps_blank_rows: bool = False,
) -> Cohort:
    """The columns that `fit` would read, and any `extra` ones. With blank rows, rows count as in `flag`."""
    given = None if mapping is None else open_mapping(mapping, network.aliases)
    settings = training_mapping(network, given, ())
    table = open_table(data, [*expected_names(network.aliases, settings), *extra])
    table.keeps_blank_rows = keeps_blank_rows
    binding = Binding(table, network, network.aliases, settings, training=True)
    columns, total = prepared(binding, extra)
    if not columns:
        raise MissingColumnsError(list(network.by_id), binding)
    return Cohort(table, total)


def fitted_folds(
    network: BayesianNetwork, table: Table, folds: int, seed: int, options: Mapping[str, Any]
) -> Iterator[Fold]:
    """`options` are those of `fit`. Arcs that were learnt before may have seen any fold, so they are learnt anew."""
    is_refined = any(arc.learnt for arc in network.structure.arcs)
    options = {**options, "refine": options["refine"] or is_refined}
    for number, (learnt, new) in enumerate(split(table, folds, seed), 1):
        with stage(f"Fitting fold {number} of {folds}"):
            model = fit(network, table.part(learnt), seed=seed, **options)
        yield Fold(model, table.part(new), table.part(learnt))
