"""Tables whose cells have types: data frames and Parquet files."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np

from ontobn.cells.numbers import unmistakable
from ontobn.cells.values import headings
from ontobn.errors import FileError
from ontobn.files import File, MemoryFile, path_of
from ontobn.probability.data.table import Column, Table
from ontobn.probability.sampling import code_type
from ontobn.runtime import in_parallel
from ontobn.translators.tables.frames import with_named_index
from ontobn.translators.tables.grid import cell_text


def read_frame(frame: Any) -> Table:
    """A pandas data frame, or anything that pandas makes one of."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        frame = frame.to_pandas() if hasattr(frame, "to_pandas") else pd.DataFrame(frame)
    frame = with_named_index(frame)
    names = headings([str(name) for name in frame.columns.tolist()])

    def column(name: str) -> Column:
        series = frame.iloc[:, names.index(name)]
        if isinstance(series.dtype, pd.CategoricalDtype):
            codes, values = series.array.codes, series.array.categories
        else:
            is_plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub"
            codes, values = pd.factorize(series.to_numpy() if is_plain else series)
        return _column(values.to_numpy() if values.dtype.kind == "f" else values.tolist(), codes)

    table = Table(
        "the data frame", names, ".", lambda wanted: (in_parallel(column, wanted, len(frame)), len(frame))
    )
    table.durations = [name for name, kind in zip(names, frame.dtypes, strict=True) if kind.kind == "m"]
    return table


def read_parquet(file: File) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as parquet

    path = path_of(file)
    source = pa.py_buffer(file.stored) if isinstance(file, MemoryFile) else file
    try:
        schema, rows = parquet.read_schema(source), parquet.read_metadata(source).num_rows
    except (OSError, pa.ArrowException) as error:
        raise FileError(path, f"cannot be read as Parquet ({error})") from error
    names = headings(schema.names)

    def column(name: str) -> Column:
        own = schema.names[names.index(name)]
        try:
            read = parquet.read_table(source, columns=[own], read_dictionary=[own], use_threads=False).column(
                0
            )
            array = read.dictionary_encode().unify_dictionaries().combine_chunks()
        except (OSError, pa.ArrowException) as error:
            raise FileError(path, f"the column '{name}' cannot be read ({error})") from error
        values = (
            array.dictionary.to_numpy()
            if pa.types.is_floating(array.dictionary.type)
            else array.dictionary.to_pylist()
        )
        return _column(values, array.indices.fill_null(-1).to_numpy())

    table = Table(str(path), names, ".", lambda wanted: (in_parallel(column, wanted, rows), rows))
    table.durations = [
        name for name, kind in zip(names, schema.types, strict=True) if pa.types.is_duration(kind)
    ]
    return table


def value_text(value: object) -> str:
    """
    >>> [value_text(value) for value in (2.0, np.float32(1.8), np.True_, None, float("nan"))]
    ['2', '1.8', 'true', '', '']
    """
    if type(value) in (str, int):
        return cell_text(value)
    if isinstance(value, np.generic):
        value = float(str(value)) if isinstance(value, np.floating) else value.item()
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    if value is None or repr(value) == "<NA>" or value != value:  # pandas' NA refuses to be compared.
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    return unmistakable(cell_text(value)) if isinstance(value, float | Decimal) else cell_text(value)


def _column(values: Iterable[object], codes: Any) -> Column:
    """A code of -1 is a null."""
    texts = [value_text(value) for value in values]
    codes = codes.astype(code_type(len(texts) + 1), copy=False)
    if codes.min(initial=0) < 0:
        codes = np.where(codes < 0, codes.dtype.type(len(texts)), codes)
        texts.append("")
    return Column(texts, codes)
