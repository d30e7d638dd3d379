"""The results of several batches, as those of one table."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

from ontobn.probability.data.sums import notes_of_all


def joined_attrs(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """All but the notes and the number of plans is the same for each batch."""
    attrs = {**earlier, **later, "notes": notes_of_all([*earlier.get("notes", ()), *later["notes"]])}
    if "plans" in later:
        attrs["plans"] += earlier.get("plans", 0)
    return attrs


def joined_frames(frames: Sequence[pd.DataFrame], attrs: Mapping[str, Any]) -> pd.DataFrame:
    """Categories stay categories, which `pandas.concat` would make into text."""

    def column(parts: list[Any]) -> Any:
        if not isinstance(parts[0].dtype, pd.CategoricalDtype):
            return pd.concat(parts, ignore_index=True)
        return union_categoricals([part.array for part in parts if len(part)] or parts[:1])

    frame = pd.DataFrame({name: column([one[name] for one in frames]) for name in frames[0]}, copy=False)
    frame.attrs.update(attrs)
    return frame


def some_lines(frame: pd.DataFrame, chosen: Any) -> pd.DataFrame:
    """Without the categories that only other lines have, such as their ids."""
    some = frame[chosen]
    loose = [name for name, kind in some.dtypes.items() if kind == "category" and not kind.ordered]
    return some.assign(**{name: some[name].cat.remove_unused_categories() for name in loose})
