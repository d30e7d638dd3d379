"""A selection of concepts with its filters."""

from dataclasses import dataclass
from typing import Literal, get_args

from ontobn.errors import OntobnError
from ontobn.ontology.records import LEVELS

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

    def __post_init__(self) -> None:
        if self.min_level not in (None, *LEVELS):
            raise OntobnError(f"The least level must be 1, 2, 3 or 4, not {self.min_level!r}.")
        if self.until is not None and self.until not in range(1000, 10000):
            raise OntobnError(f"The last year must have four digits, as in 2015, not {self.until!r}.")
        if self.hidden_causes not in get_args(HiddenCauses):
            raise OntobnError(
                f"Hidden causes take 'report', 'keep' or 'connect', not {self.hidden_causes!r}."
            )
