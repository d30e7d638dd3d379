"""A person's choices of columns and recodes, as a mapping."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ontobn.cells.values import ColumnError, key, name_key
from ontobn.errors import OntobnError
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.source import Source


def for_another_fit(mapping: DataMapping, table: Source) -> DataMapping:
    """A fitted model's mapping, without what held only for the table that it was fitted on."""
    nodes = {
        name: replace(
            node,
            column=node.column if _has(table, mapping.derived, node.column) else None,
            unit=node.own_unit,
            span=(),
            absent=(),
            steady=False,
            fitted=False,
        )
        for name, node in mapping.nodes.items()
    }
    return replace(mapping, nodes=nodes, found_rules=(), check=None)


def without_lost_columns(
    mapping: DataMapping, table: Source, beneath: DataMapping
) -> tuple[DataMapping, dict[str, str]]:
    """Gives also, by node, the columns that the mapping names and the table lacks. It adds to the one `beneath`."""
    lost = {
        name: node.column
        for name, node in mapping.nodes.items()
        if node.column
        and not node.hidden
        and not _has(table, {*mapping.derived, *beneath.derived}, node.column)
    }
    nodes = {name: replace(mapping.nodes[name], column=None) for name in lost}
    return replace(mapping, nodes={**mapping.nodes, **nodes}), lost


def with_columns(mapping: DataMapping, columns: Mapping[str, str | None]) -> DataMapping:
    """None stands for no column. A node loses a column that is given to another, unless the two shared it before."""
    nodes, owners = dict(mapping.nodes), dict[str, str]()
    for name, column in columns.items():
        node = nodes.get(name, NodeMapping())
        if column and not node.summary and owners.setdefault(column, name) != name:
            raise OntobnError(f"The column '{column}' cannot hold both {owners[column]} and {name}.")
        if column and not node.summary and name_key(column) != name_key(node.column or ""):
            nodes |= {
                other: replace(own, column=None)
                for other, own in nodes.items()
                if own.column
                and name_key(own.column) == name_key(column)
                and other not in columns
                and not own.summary
            }
        nodes[name] = replace(node, column=column, hidden=column is None)
    return replace(mapping, nodes=nodes)


def with_recodes(
    mapping: DataMapping, recodes: Mapping[str, Mapping[str, str | None]], beneath: DataMapping
) -> DataMapping:
    """None stands for a blank, and a value itself for no recode. Only a recode undoes what is said `beneath`."""
    nodes = dict(mapping.nodes)
    for name, changes in recodes.items():
        node, under = nodes.get(name, NodeMapping()), beneath.nodes.get(name, NodeMapping())
        keys = set(map(key, changes))
        inherited = set(map(key, [*under.recode, *under.missing, *beneath.missing, *mapping.missing]))
        recode = {old: new for old, new in node.recode.items() if key(old) not in keys}
        missing, blank = [old for old in node.missing if key(old) not in keys], node.blank
        for old, new in changes.items():
            if not key(old):
                blank = new or None
            elif key(old) in inherited or (new and new != old):
                recode[old] = new or ""
            elif not new:
                missing.append(old)
        nodes[name] = replace(node, recode=recode, missing=tuple(missing), blank=blank)
    return replace(mapping, nodes=nodes)


def with_new_states(mapping: DataMapping, states: Mapping[str, str | Iterable[str]]) -> DataMapping:
    nodes = dict(mapping.nodes)
    for name, new in states.items():
        node, spelt = nodes.get(name, NodeMapping()), dict[str, str]()
        for state in filter(key, (*node.new_states, *([new] if isinstance(new, str) else new))):
            spelt.setdefault(key(state), state)
        nodes[name] = replace(node, new_states=tuple(spelt.values()))
    return replace(mapping, nodes=nodes)


def _has(table: Source, derived: Collection[str], column: str | None) -> bool:
    try:
        return bool(column and (column in derived or table.column_named(column)))
    except ColumnError:  # Several fit, which the node's own line will say.
        return True
