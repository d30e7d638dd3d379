"""Showing any input as the table that the other calls see."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontobn.api.cases import Data, MappingSource, mapping_in, open_database, open_table
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.names import expected_names
from ontobn.probability.model import BayesianNetwork

if TYPE_CHECKING:
    import pandas as pd


def cases(
    data: Data,
    *more: Data,
    id: str | None = None,
    time: str | None = None,
    slice: str | float | None = None,
    summary: str | None = None,
    dates: str | None = None,
    mapping: MappingSource | None = None,
    table: str | None = None,
    query: str | None = None,
) -> pd.DataFrame:
    """Tables, DICOM plans and folders of them, stacked or joined by `id`; or a database's `table` or `query`.

    Marks of a blank become blanks, and a column of numbers holds numbers. A `mapping` renames, recodes, derives and
    filters as for `fit`. `attrs["notes"]` names all that was skipped, or had no partner.

    With `id` and `time`, a long table gives a row for each patient and `slice`, and a column for each parameter.
    The slices are cut and summed up as by `fit`. For a table with one measurement a row, both columns are guessed.
    """
    from ontobn.probability.temporal.long_tables import with_timing

    if not (id and time) and any(one is not None for one in (time, slice, summary)):
        raise OntobnError(Message("Slices need both ", Setting("id"), " and ", Setting("time"), "."))
    settings = DataMapping() if mapping is None else mapping_in(mapping)
    settings = with_timing(BayesianNetwork(()), settings, slice, None, dates, summary)
    data = [data, *more] if more else data
    with open_database(data, table=table, query=query) as whole:
        if whole is not None:
            from ontobn.translators.tables.batches.cutting import Batcher

            data = Batcher(whole, lambda: None, None, by_patient=False)
        return frame_of_cases(data, (), settings, id, time)


def frame_of_cases(
    data: Data, expected: Iterable[str], mapping: DataMapping, id: str | None, time: str | None = None
) -> pd.DataFrame:
    """`expected` are further names that a header may hold."""
    from ontobn.probability.data.showing import Shown, shown
    from ontobn.probability.temporal.showing import series_timing, shown_slices
    from ontobn.translators.frames.cases import case_frame

    names = [*expected, *filter(None, [time]), *mapping.nodes, *expected_names({}, mapping)]
    table = open_table(data, names, mapping, id=id)
    if id and time:
        return case_frame(shown_slices(table, mapping, id=id, time=time))
    if guessed := series_timing(table, mapping, id):
        columns, notes = shown_slices(table, mapping, id=guessed[0], time=guessed[1])
        said = f"The table has one measurement a row. It is shown in slices, by {' and '.join(guessed)}."
        return case_frame(Shown(columns, [said, *notes]))
    ids = [table.column_named(name) or "" for name in filter(None, (id, *mapping.id))]
    return case_frame(shown(table, mapping, ids))
