"""Writing a data frame of results or cases."""

import io
import re
from typing import IO, Any

from ontobn.translators.tables.cells import to_cell
from ontobn.translators.tables.writing import Worksheet, to_delimited, to_workbook

_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def with_named_index(frame: Any) -> Any:
    """An index that has a name, such as the patients' ids, is a column like any other."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def frame_content(frame: Any, suffix: str) -> bytes:
    if suffix == ".xlsx":
        cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        rows = [[str(cell).lower() if isinstance(cell, bool) else cell for cell in row] for row in cells]
        return to_workbook([Worksheet("results", list(map(str, frame.columns)), rows)])
    stream = io.BytesIO()
    if suffix == ".parquet":
        frame.to_parquet(stream, index=False)
    else:
        write_delimited(frame, suffix, stream)
    return stream.getvalue()


def write_delimited(frame: Any, suffix: str, stream: IO[bytes], *, with_header: bool = True) -> None:
    import pandas as pd
    import pyarrow as pa
    from pyarrow import csv

    separator = "\t" if suffix == ".tsv" else ","
    arrays, plain = [], True
    for _, series in frame.items():
        if series.dtype.kind in "biuf":
            arrays.append(pa.array(series, from_pandas=True))
            continue
        codes, values = pd.factorize(series)
        texts = [
            text if text[:1].isalnum() or _NUMBER.fullmatch(text) else to_cell(text)
            for text in map(str, values.tolist())
        ]
        plain = plain and not re.search(f'["\r\n{separator}]', "".join(texts))
        arrays.append(
            pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), pa.array(texts, pa.string()))
        )
    if with_header:
        stream.write(to_delimited(list(map(str, frame.columns)), [], separator=separator).encode())
    options = csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="none" if plain else "needed"
    )
    csv.write_csv(pa.table(arrays, names=[str(place) for place in range(len(arrays))]), stream, options)
