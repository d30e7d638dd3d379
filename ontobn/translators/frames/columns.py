"""Columns that several kinds of result have."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ontobn.probability.data.cases import Cases


def sparse_texts(texts: Mapping[int, str], count: int) -> Any:
    """A column of text that is empty but in a few places."""
    levels = {text: code for code, text in enumerate(dict.fromkeys(["", *texts.values()]))}
    codes = np.zeros(count, np.int8 if len(levels) < 127 else np.int32)
    codes[list(texts)] = [levels[text] for text in texts.values()]
    return pd.Categorical.from_codes(codes, list(levels))


def finished(
    frame: pd.DataFrame,
    cases: Cases,
    rows: Any,
    id: str | None,
    notes: Sequence[str],
    later: Mapping[str, Any] = {},
) -> pd.DataFrame:
    """With the id column copied, under its own heading unless a result has that; the `later` columns; and the notes.

    A DICOM plan always has its file, which is its id unless another is given.
    """
    file = cases.table.plans.file if cases.table.plans else None
    if id := id or file:
        column = cases.table.column(id)
        heading = f"{column}_id" if column in frame or column in later else column
        frame[heading] = cases.texts(column).take(rows)
        frame.attrs["id"] = heading
    for name, values in later.items():
        frame[name] = values
    if file and file not in frame:
        frame[file] = cases.texts(file).take(rows)
    frame.attrs["notes"] = [*cases.notes, *notes]
    return frame
