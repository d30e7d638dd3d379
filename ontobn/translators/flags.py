"""The result of a plan check, as text."""

from collections.abc import Iterator
from typing import Any

from ontobn.reasoning.wording import counted


def headline(frame: Any) -> str:
    given = ", ".join(frame.attrs["given"]) or "all other values"
    flagged = frame.loc[frame["flagged"], "row"].nunique()
    plans = counted(frame.attrs["plans"], "plan")
    return f"{flagged:,} of {plans} flagged, given {given}, with {frame.attrs['basis']}."


def flag_lines(frame: Any, *, most: int | None = None) -> Iterator[str]:
    """Up to `most` flags, the least probable first."""
    yield headline(frame)
    flags = frame[frame["flagged"]].sort_values("probability", kind="stable")
    for cell in flags.iloc[:most].to_dict("records"):
        plan = f"row {cell['row']}" + (f" ({cell[frame.attrs['id']]})" if "id" in frame.attrs else "")
        yield f"  {plan}: {cell['variable']} = {cell['value']}, p = {cell['probability']:.2g}, {cell['reason']}"
        yield from (f"      {part}: {cell[part]}" for part in ("expected", "against") if cell[part])
    if most is not None and len(flags) > most:
        yield f"  and {len(flags) - most:,} more flags"
