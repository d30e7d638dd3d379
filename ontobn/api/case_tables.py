"""Showing any input as the table that the other calls see."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontobn.api.cases import Data, MappingSource, mapping_in, open_database, open_table
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.names import expected_names

if TYPE_CHECKING:
    import pandas as pd


def cases(
    data: Data,
    *more: Data,
    id: str | None = None,
    mapping: MappingSource | None = None,
    table: str | None = None,
    query: str | None = None,
) -> pd.DataFrame:
    """Tables, DICOM plans and folders of them, stacked or joined by `id`; or a database's `table` or `query`.

    Marks of a blank become blanks, and a column of numbers holds numbers. A `mapping` renames, recodes, derives and
    filters as for `fit`. `attrs["notes"]` names all that was skipped, or had no partner.
    """
    settings = DataMapping() if mapping is None else mapping_in(mapping)
    data = [data, *more] if more else data
    with open_database(data, table=table, query=query) as whole:
        if whole is not None:
            from ontobn.translators.tables.batches.cutting import Batcher

            data = Batcher(whole, lambda: None, None, by_patient=False)
        return frame_of_cases(data, (), settings, id)


def frame_of_cases(data: Data, expected: Iterable[str], mapping: DataMapping, id: str | None) -> pd.DataFrame:
    """`expected` are further names that a header may hold."""
    from ontobn.probability.data.showing import shown
    from ontobn.translators.frames.cases import case_frame

    names = [*expected, *mapping.nodes, *expected_names({}, mapping)]
    table = open_table(data, names, mapping, id=id)
    ids = [table.column_named(name) or "" for name in filter(None, (id, *mapping.id))]
    return case_frame(shown(table, mapping, ids))
