"""A selection of concepts with its filters."""

from dataclasses import dataclass
from typing import Literal

HiddenCauses = Literal["report", "keep", "connect"]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """All that is needed to get a skeleton from a hub again. Concepts are given by IRI.

    The selection is `select`, plus the leaves beneath each of `leaves_of`, or everything if
    `all` is set, less `exclude`.
    """

    select: tuple[str, ...] = ()
    leaves_of: tuple[str, ...] = ()
    all: bool = False
    exclude: tuple[str, ...] = ()
    min_level: int | None = None
    until: int | None = None
    hidden_causes: HiddenCauses = "report"
    keep_unconnected: bool = False
    break_cycles: bool = False
    static: bool = False
