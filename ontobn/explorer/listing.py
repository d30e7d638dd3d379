"""Tables of plain text, and statements as their rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from nicegui import ui

from ontobn.explorer.widgets import table
from ontobn.reasoning.structure import Support

Row = dict[str, Any]
STATEMENT_COLUMNS = {
    "cause": "Cause",
    "effect": "Effect",
    "level": "Level",
    "year": "Year",
    "cited": "Citations",
}


def listing(rows: Iterable[Row], columns: Mapping[str, str], *, name: str, page: int = 10) -> ui.table:
    """A named table whose cells may have several lines, with a pager only if it needs one."""
    shown = table(list(rows), columns, per_page=page).classes("c-table").props("role=region")
    for column in shown.columns:
        column.update(classes=f"c-{column['name']}", sortable=bool(column["label"]))
    shown.props.update({"aria-label": name, "hide-bottom": len(shown.rows) <= page})
    return shown


def without_empty(
    columns: Mapping[str, str], rows: Sequence[Row], optional: Collection[str]
) -> dict[str, str]:
    """The columns, but for those `optional` ones that no row fills."""
    return {
        key: heading
        for key, heading in columns.items()
        if key not in optional or any(row[key] not in (None, "") for row in rows)
    }


def statement_row(step: Support) -> Row:
    """The ends as the axiom names them, with the heir for which it holds here."""
    cause, effect = (
        stated.label + (f"\n(inherited by {used.label})" if used != stated else "")
        for stated, used in ((step.cause, step.source), (step.effect, step.target))
    )
    return {
        "cause": cause,
        "effect": effect + "\n(one step later)" * step.lag,
        "level": step.level,
        "year": step.year,
        "cited": "\n".join(step.citations) or "No citation",
    }
