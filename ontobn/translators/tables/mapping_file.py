"""A data mapping as TOML, and as the plain values that a model's JSON holds.

The settings are the fields of `DataMapping` and `NodeMapping`. Here is only what their types do not say.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, fields
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from ontobn.cells.dates import ORDERS
from ontobn.cells.expressions import Expression
from ontobn.cells.values import key
from ontobn.decoding import decoded
from ontobn.errors import FileError
from ontobn.ontology.listing import split_states
from ontobn.probability.data.mapping import SUMMARIES, DataMapping, NodeMapping
from ontobn.probability.data.units import unit_named
from ontobn.translators.tables.grid import cell_text
from ontobn.translators.validation import Constraint, UnknownKeyError, Validator

_Texts = tuple[str, ...]
_Numbers = tuple[float, ...]


def _as_text(value: Any) -> Any:
    return cell_text(value) if isinstance(value, str | int | float) else value


def _as_switch(value: Any) -> Any:
    return bool(value) if isinstance(value, int) and value in (0, 1) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_states(value: Any) -> Any:
    return split_states(value) if isinstance(value, str) else value


def _as_node(value: Any) -> Any:
    return {"column": value} if isinstance(value, str) else value


def _are_bins(bins: int | _Numbers) -> bool:
    if isinstance(bins, int):
        return isinstance(bins, bool) or 2 <= bins <= 1000
    return bool(bins) and all(low < high for low, high in pairwise(bins))


def _one_of(*choices: str) -> Any:
    return Annotated[str, Constraint(" or ".join(f'"{one}"' for one in choices), choices.__contains__)]


_Unit = Annotated[str, Constraint('a unit such as "Gy", "cGy", "kg", "months" or "mg/L"', unit_named)]
_States = Annotated[_Texts, Constraint(prepare=_as_states)]
_checked = Validator(
    DataMapping,
    instead={
        str: Annotated[str, Constraint(prepare=_as_text)],
        bool: Annotated[bool, Constraint(prepare=_as_switch)],
        _Texts: Annotated[_Texts, Constraint("a list of texts", prepare=_as_list)],
        Mapping[str, str]: Annotated[
            Mapping[str, str], Constraint('a table of texts (put a key such as "1.8" in quotes)')
        ],
        NodeMapping: Annotated[NodeMapping, Constraint(prepare=_as_node)],
        (NodeMapping, "bins"): Annotated[
            int | bool | _Numbers,
            Constraint("a number of bins, a rising list of edges, or false", _are_bins),
        ],
        (NodeMapping, "states"): Annotated[
            _States, Constraint("a list of different texts", lambda states: len(set(states)) == len(states))
        ],
        (NodeMapping, "new_states"): Annotated[
            _States,
            Constraint(
                "a list of different texts", lambda states: len({"", *map(key, states)}) > len(states)
            ),
        ],
        (NodeMapping, "severity"): _States,
        (NodeMapping, "summary"): _one_of(*SUMMARIES),
        (DataMapping, "summary"): _one_of(*SUMMARIES),
        (NodeMapping, "span"): Annotated[
            _Numbers, Constraint("two numbers", lambda span: len(span) in (0, 2))
        ],
        (NodeMapping, "unit"): _Unit,
        (DataMapping, "units"): Mapping[str, _Unit],
        (DataMapping, "decimal"): _one_of(".", ","),
        (DataMapping, "dates"): _one_of(*ORDERS),
    },
    closed=(DataMapping, NodeMapping),
)


def read_mapping(data: bytes, name: str | Path) -> DataMapping:
    try:
        return mapping_of(tomllib.loads(decoded(data, name)), name)
    except (ValueError, RecursionError) as error:
        raise FileError(name, f"is not TOML: {error}") from error


def mapping_of(values: Mapping[str, Any], name: str | Path, place: str = "") -> DataMapping:
    """
    >>> mapping_of({"nodes": {"Age": {"bins": [50, 70]}}}, "mapping").nodes["Age"].bins
    (50.0, 70.0)
    """
    try:
        mapping = _checked(values, name, place)
    except UnknownKeyError as error:
        if error.key not in {field.name for field in fields(DataMapping)}:
            raise
        raise FileError(name, f"{error.reason} Put {error.key} above the first [table].") from None
    for text in mapping.derived.values():
        Expression(text)
    for text in filter(None, (mapping.filter, *mapping.rules, *mapping.found_rules)):
        Expression(text, condition=True)
    return mapping


def plain_mapping(mapping: DataMapping) -> dict[str, Any]:
    """Without what is as it is by default."""

    def changed(record: Any) -> dict[str, Any]:
        defaults = asdict(type(record)())
        return {name: value for name, value in asdict(record).items() if value != defaults[name]}

    return changed(mapping) | {"nodes": {name: changed(node) for name, node in mapping.nodes.items()}}


def mapping_toml(mapping: DataMapping) -> str:
    """
    >>> mapping = mapping_of({"nodes": {"T Stage": {"recode": {"1": "T1"}}}, "dates": "day first"}, "")
    >>> print(mapping_toml(mapping), end="")
    # How the columns and values of a table become a network's nodes and states.
    dates = "day first"
    <BLANKLINE>
    [nodes."T Stage"]
    recode = { 1 = "T1" }
    """
    plain = plain_mapping(mapping)
    tables = {name: plain.pop(name, {}) for name in ("derived", "units")}
    tables |= {f"nodes.{_toml_key(name)}": node for name, node in plain.pop("nodes").items()}
    lines = [
        "# How the columns and values of a table become a network's nodes and states.",
        *_toml_pairs(plain),
    ]
    for title, values in tables.items():
        if values:
            lines += ["", f"[{title}]", *_toml_pairs(values)]
    return "\n".join(lines) + "\n"


def _toml_pairs(values: Mapping[str, Any]) -> list[str]:
    return [f"{_toml_key(name)} = {_toml_value(value)}" for name, value in values.items()]


def _toml_key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _toml_value(name)


def _toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_toml_pairs(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml_value, value))}]"
    if isinstance(value, float):
        return repr(value)
    # JSON's texts, whole numbers and truth values are TOML's too, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
