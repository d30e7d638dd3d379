"""How a table's columns become a network's variables: what the user says, and what fitting settles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ontobn.errors import OntobnError
from ontobn.probability.data.kept_check import KeptCheck
from ontobn.probability.data.units import heading_unit, unit_named

MOST_FREQUENT = "most frequent"
SUMMARIES = (MOST_FREQUENT, "lowest", "highest", "first", "last", "mean")
"""What may stand for the measurements of a slice."""


@dataclass(frozen=True, kw_only=True)
class NodeMapping:
    """`bins` is a number of bins, their edges, or False for none. `blank` is the state that an empty cell means.

    Numbers are in the `unit`, unless they are `codes`, which None leaves to the values to show. A fit adds the
    `new_states` to those that the node has. If it chooses the bins, it takes more for `fine_bins`.

    Once `fitted`, it holds the `column`, whether values are `rounded` as doses, the `span` of its numbers,
    and the declared states that are `absent` from the data.
    """

    column: str | None = None
    recode: Mapping[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    blank: str | None = None
    bins: bool | int | tuple[float, ...] | None = None
    fine_bins: bool = False
    states: tuple[str, ...] = ()
    new_states: tuple[str, ...] = ()
    unit: str | None = None
    codes: bool | None = None
    hidden: bool = False
    severity: tuple[str, ...] = ()
    summary: str | None = None
    constant: bool | None = None
    """Over a stay. None leaves it to the network."""
    steady: bool = False
    """Whether the fit never saw it change within a stay, though it is not `constant`."""
    rounded: bool = False
    span: tuple[float, ...] = ()
    absent: tuple[str, ...] = ()
    fitted: bool = False

    @property
    def own_unit(self) -> str | None:
        """The `unit`, or else that in the heading that it was fitted on."""
        unit = heading_unit(self.column) if self.fitted and self.column else None
        return self.unit or (unit and unit.name)

    def updated(self, other: "NodeMapping") -> "NodeMapping":
        """With what `other` says of reading a column. What made the tables stays."""
        if self.own_unit and other.unit and unit_named(self.own_unit) != unit_named(other.unit):
            raise OntobnError(
                f"The model has '{self.column}' in {self.own_unit}, which a mapping cannot change to {other.unit}. "
                f"Put the unit in the column's heading instead: ({other.unit})."
            )
        if self.summary and other.summary and self.summary != other.summary:
            raise OntobnError(
                f"The model was learnt from the {self.summary} value of '{self.column}', not the {other.summary}. "
                "Fit it anew."
            )
        return replace(
            self,
            column=other.column or self.column,
            recode={**self.recode, **other.recode},
            missing=(*self.missing, *other.missing),
            blank=other.blank or self.blank,
            unit=self.own_unit or other.unit,
            codes=self.codes if other.codes is None else other.codes,
            hidden=other.hidden or (self.hidden and not other.column),
            severity=other.severity or self.severity,
            summary=self.summary or other.summary,
            constant=self.constant if other.constant is None else other.constant,
            fitted=self.fitted and not other.column,
        )


@dataclass(frozen=True, kw_only=True)
class DataMapping:
    """`derived`, `filter` and `rules` are expressions. The filter picks the rows to learn from, and no others.

    `units` are those of the columns that expressions use, and that are no node's. A model is `dated` if it was learnt
    from dates with no `slice`, and so by the day. Each fit renews the `found_rules`, if it may `find_rules`.
    It learns the tables so as to predict the `target`, if there is one.
    """

    nodes: Mapping[str, NodeMapping] = field(default_factory=dict)
    id: tuple[str, ...] = ()
    """The names of the column by which several tables are joined."""
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    dates: str | None = None
    derived: Mapping[str, str] = field(default_factory=dict)
    filter: str | None = None
    rules: tuple[str, ...] = ()
    find_rules: bool = True
    found_rules: tuple[str, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)
    slice: str | None = None
    dated: bool = False
    target: str | None = None
    elapsed: bool = False
    """Whether a time such as 08:30 counts from the start of the stay."""
    parameter: str | None = None
    value: str | None = None
    """In a table with one measurement a row: the columns that say what was measured, and hold the result."""
    summary: str | None = None
    """For the nodes that have none of their own."""
    check: KeptCheck | None = None
    """What a fit has learnt for the plan check."""

    def updated(self, other: "DataMapping") -> "DataMapping":
        """With what `other` says of reading a table, and with its rules."""
        if self.slice and other.slice and self.slice != other.slice:
            raise OntobnError(
                f"The model was learnt with slices of {self.slice}, not {other.slice}. Fit it anew."
            )
        nodes = {
            name: self.nodes.get(name, NodeMapping()).updated(node) for name, node in other.nodes.items()
        }
        return replace(
            self,
            nodes={**self.nodes, **nodes},
            id=other.id or self.id,
            missing=(*self.missing, *other.missing),
            decimal=other.decimal or self.decimal,
            dates=other.dates or self.dates,
            derived={**self.derived, **other.derived},
            rules=tuple(dict.fromkeys([*self.rules, *other.rules])),
            units={**self.units, **other.units},
            slice=self.slice or other.slice,
            elapsed=self.elapsed or other.elapsed,
            parameter=other.parameter or self.parameter,
            value=other.value or self.value,
            summary=other.summary or self.summary,
        )
