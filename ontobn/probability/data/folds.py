"""Splitting a table for cross-validation."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import OntobnError
from ontobn.probability.data.identifiers import id_numbers
from ontobn.probability.data.table import Table
from ontobn.reasoning.wording import counted

FOLDS = 5
MAX_FOLDS = 100
Rows = NDArray[np.intp]


def patient_column(table: Table, id: str | None, variables: Collection[str]) -> str | None:
    """The one that the rows of a patient share, if any is known. The columns of `variables` are not."""
    if table.plans:
        return table.plans.patient
    names = [*filter(None, [id and table.column(id)]), *filter(table.identifiers.__contains__, table.names)]
    return next((name for name in names if name not in variables), None)


def groups_of(table: Table, name: str) -> Rows:
    """A number for each row, the same for those with the same identifier. A blank is like no other."""
    ids = id_numbers(table, name, {})
    return np.where(ids < 0, -1 - np.arange(table.rows), ids)


def split(table: Table, folds: int, seed: int, groups: Rows | None = None) -> Sequence[tuple[Rows, Rows]]:
    """For each fold, the rows to learn from and those held out. Rows of one of the `groups` stay together."""
    names, places = np.unique(np.arange(table.rows) if groups is None else groups, return_inverse=True)
    if not 2 <= folds <= MAX_FOLDS:
        raise OntobnError(f"Cross-validation takes from 2 to {MAX_FOLDS} folds, not {folds}.")
    if len(names) < folds:
        raise OntobnError(f"{table.title} has {counted(len(names), 'case')}, too few for {folds} folds.")
    numbers = (np.random.default_rng(seed).permutation(len(names)) % folds)[places]
    return [(np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold)) for fold in range(folds)]
