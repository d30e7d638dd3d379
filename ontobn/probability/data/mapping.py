"""How a table's columns become a network's variables: what the user says, and what fitting settles."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class NodeMapping:
    """`bins` is a number of bins, their edges, or False for none. `blank` is the state that an empty cell means.

    Once `fitted`, it holds the `column`, whether values are `rounded` as doses, the `span` of a binned column's values,
    and the declared states that are `absent` from the data.
    """

    column: str | None = None
    recode: Mapping[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    blank: str | None = None
    bins: bool | int | tuple[float, ...] | None = None
    states: tuple[str, ...] = ()
    hidden: bool = False
    severity: tuple[str, ...] = ()
    rounded: bool = False
    span: tuple[float, ...] = ()
    absent: tuple[str, ...] = ()
    fitted: bool = False


@dataclass(frozen=True, kw_only=True)
class DataMapping:
    """`derived`, `filter` and `rules` are expressions. The filter picks the rows to learn from, and no others."""

    nodes: Mapping[str, NodeMapping] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    dates: str | None = None
    derived: Mapping[str, str] = field(default_factory=dict)
    filter: str | None = None
    rules: tuple[str, ...] = ()
    slice: str | None = None

    @property
    def is_needed(self) -> bool:
        """Whether later data would be read otherwise without it."""
        return bool(self.derived or self.rules or self.missing or self.slice) or any(
            node.recode or node.missing or node.blank or node.severity for node in self.nodes.values()
        )
