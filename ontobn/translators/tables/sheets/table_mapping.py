"""A mapping file, which says how another's table becomes a sheet of statements."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from ontobn.decoding import decoded
from ontobn.errors import FileError
from ontobn.ontology.records import LEVELS
from ontobn.translators.tables.grid import cell_text
from ontobn.translators.tables.sheets.hub_cells import OWN, resembled
from ontobn.translators.tables.sheets.hub_columns import FURTHER, STATEMENTS
from ontobn.translators.tables.sheets.hub_values import sign_in
from ontobn.translators.tables.sheets.spellings import IRI
from ontobn.translators.validation import Constraint, UnknownKeyError, Validator

ROLES = ("cause", "effect", "cause_id", "effect_id", *STATEMENTS.optional, *FURTHER)
"""What a column of the table can hold."""
UNGRADED, UNSIGNED = "ungraded", "none"


def _as_text(value: Any) -> Any:
    return cell_text(value) if isinstance(value, str | int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


_Text = Annotated[str, Constraint("text or a number", prepare=_as_text)]
_Heading = Annotated[str, Constraint("a heading, or a column's number", str.strip, _as_text)]
_Headings = Annotated[tuple[_Heading, ...], Constraint(prepare=_as_list)]
_Level = Annotated[
    str, Constraint(f'1, 2, 3, 4 or "{UNGRADED}"', {*map(str, LEVELS), UNGRADED}.__contains__, _as_text)
]
_Sign = Annotated[
    str, Constraint(f'"+", "-" or "{UNSIGNED}"', lambda text: text == UNSIGNED or sign_in(text), _as_text)
]


@dataclass(frozen=True)
class NameFile:
    """A table with the `name` of each `id`. A `prefix` goes before those of its identifiers that lack it."""

    file: str
    id: _Heading
    name: _Heading
    header: bool = True
    prefix: str = ""


@dataclass(frozen=True)
class TableMapping:
    """docs/importing-tables.md explains each key."""

    header: bool = True
    keep_loops: bool = False
    filter: str = ""
    decimal: Annotated[str, Constraint('"." or ","', {"", ".", ","}.__contains__)] = ""
    own: _Headings = ()
    drop: _Headings = ()
    columns: Mapping[str, _Headings] = field(default_factory=dict)
    constants: Mapping[str, _Text] = field(default_factory=dict)
    levels: Mapping[str, _Level] = field(default_factory=dict)
    signs: Mapping[str, _Sign] = field(default_factory=dict)
    prefixes: Mapping[str, str] = field(default_factory=dict)
    namespaces: Mapping[
        str, Annotated[str, Constraint('an IRI such as "https://example.org/terms/"', IRI.fullmatch)]
    ] = field(default_factory=dict)
    separators: Mapping[str, Annotated[str, Constraint('a mark such as "|"', bool)]] = field(
        default_factory=dict
    )
    names: Annotated[tuple[NameFile, ...], Constraint(prepare=_as_list)] = ()


_checked = Validator(TableMapping, closed=(TableMapping, NameFile))
_KEYS = {"columns": ROLES, "prefixes": ("cause_id", "effect_id", "citation"), "separators": ("citation",)}
_TOP_KEYS = ("header", "keep_loops", "filter", "decimal", "own", "drop")


def read_table_mapping(data: bytes, name: str | Path) -> TableMapping:
    try:
        return table_mapping_of(tomllib.loads(decoded(data, name)), name)
    except (ValueError, RecursionError) as error:
        raise FileError(name, f"is not TOML: {error}") from error


def table_mapping_of(values: Mapping[str, Any], name: str | Path) -> TableMapping:
    """
    >>> table_mapping_of({"columns": {"cause": "FROM"}, "levels": {"high": 4}}, "mapping").levels
    {'high': '4'}
    """
    for table, keys in values.items():
        if isinstance(keys, Mapping) and table != "names" and (astray := set(_TOP_KEYS) & keys.keys()):
            raise FileError(
                name, f"{table}.{min(astray)} is not known. Put {min(astray)} above the first [table]."
            )
    try:
        mapping = _checked(values, name)
    except UnknownKeyError as error:
        if error.key in ROLES:
            raise FileError(name, f"{error.reason} Put {error.key} under [columns].") from None
        if error.key in _TOP_KEYS:
            raise FileError(name, f"{error.reason} Put {error.key} above the first [table].") from None
        raise
    for table, known in _KEYS.items():
        for key in getattr(mapping, table):
            if key not in known:
                raise FileError(name, f"{table}.{key} is not known. The keys here are: {', '.join(known)}.")
    for key in mapping.constants:
        if key not in ROLES and (near := resembled(key, ROLES)):
            raise FileError(
                name,
                f"constants.{key} looks like {near}. The known keys are: {', '.join(ROLES)}. "
                f'For a column of your own, write "{OWN}{key}".',
            )
    for role, headings in mapping.columns.items():
        if not headings or (len(headings) > 1 and role != "citation"):
            raise FileError(name, f"columns.{role} must be one heading.")
        if role in mapping.constants:
            raise FileError(name, f"{role} is under both [columns] and [constants]. Keep one.")
    return mapping
