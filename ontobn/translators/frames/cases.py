"""A table of cases as a data frame."""

from typing import Any

import numpy as np
import pandas as pd

from ontobn.probability.data.showing import Shown
from ontobn.probability.data.table import Column
from ontobn.translators.outputs import kinds


def case_frame(found: Shown) -> pd.DataFrame:
    frame = pd.DataFrame({name: _series(column) for name, column in found.columns.items()})
    frame.attrs.update(kind=kinds.CASES, notes=found.notes)
    return frame


def _series(column: Column) -> Any:
    if not (column.values and isinstance(column.values[0], float)):
        return np.array([text or None for text in column.values], object)[column.codes]
    numbers = np.array(column.values)[column.codes]
    are_whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    return numbers.astype(np.int64) if are_whole else numbers
