"""A vocabulary sheet, which gives further properties a direction, a level and a sign."""

from pathlib import Path

from ontobn.ontology.records import LEVELS, End, Sign
from ontobn.ontology.terms import squeezed
from ontobn.ontology.vocabulary import Rule
from ontobn.translators.tables.rows import Columns, RowFault, SheetError, read_rows
from ontobn.translators.tables.sheets.hub_cells import misspelt_columns
from ontobn.translators.tables.sheets.slips import is_blank, is_blank_name, is_error

_COLUMNS = Columns(
    ("property", "direction"), ("level", "sign"), {"relation": "property", "evidence level": "level"}
)
_DIRECTIONS: dict[str, End | None] = {
    "causes": "cause",
    "forward": "cause",
    "dependson": "effect",
    "causedby": "effect",
    "backward": "effect",
    "ignore": None,
}
_SIGNS: dict[str, Sign | None] = {"": None, "+": "+", "-": "-", "\N{MINUS SIGN}": "-"}


def read_rules(data: bytes, name: str | Path) -> tuple[list[Rule], list[str]]:
    """With notes on what the sheet holds besides.

    >>> read_rules(b"Property;Direction;Level\\nworsens;causes;3", "ours.csv")[0]
    [Rule(property='worsens', stated_on='cause', level=3, sign=None)]
    """
    rules: dict[str, Rule] = {}
    rows = read_rows(data, name, _COLUMNS)
    faults = misspelt_columns(rows, _COLUMNS)
    levels = {"": None} | {spelling: n for n in LEVELS for spelling in (f"{n}", f"{n}.0", f"{n},0")}
    for number, cells, fault in rows:
        level = "" if is_blank(cells["level"]) else cells["level"]
        sign = cells["sign"].strip()
        direction = squeezed(cells["direction"])
        if is_blank_name(cells["property"]) or is_error(cells["property"]):
            fault = "the property is missing."
        elif direction not in _DIRECTIONS:
            fault = f"the direction '{cells['direction']}' must be 'causes', 'depends on' or 'ignore'."
        elif level not in levels:
            fault = f"the level '{cells['level']}' must be 1, 2, 3 or 4."
        elif sign not in _SIGNS:
            fault = f"the sign '{sign}' must be + or -."
        elif not fault:
            rule = Rule(cells["property"], _DIRECTIONS[direction], levels[level], _SIGNS[sign])
            if rules.setdefault(rule.property, rule) != rule:
                fault = f"an earlier row gives '{rule.property}' another meaning."
        if fault:
            faults.append(RowFault(number, fault))
    if faults:
        raise SheetError(name, faults)
    return list(rules.values()), [f"In {name}: {note}" for note in rows.notes(used=_COLUMNS.known)]
