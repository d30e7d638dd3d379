"""The concepts that the rows of a sheet of concepts declare."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import chain, compress
from urllib.parse import quote

from ontobn.identifiers import identifier
from ontobn.ontology.editing.authoring import iri_for
from ontobn.ontology.expressions import grouped
from ontobn.ontology.listing import split_states, split_values
from ontobn.ontology.names import folded, is_short
from ontobn.ontology.records import Concept
from ontobn.translators.tables.rows import per_value, records
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.further_columns import heading_of
from ontobn.translators.tables.sheets.hub_cells import Sheet, conversion_fault, ordered
from ontobn.translators.tables.sheets.hub_columns import XREF_PREFIXES
from ontobn.translators.tables.sheets.hub_values import FLAGS

ANY_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]+")
_STATES = "the states must be two or more, all different, with semicolons between them."


def concepts_in(sheet: Sheet, base: str) -> list[Concept]:
    """One for each row, as yet without its parents, and with its rejected causes by name."""
    sheet.refuse_errors()
    sheet.refuse_misspelt_columns()
    for column in ("concept", "synonyms", "other_labels"):
        sheet.refuse(sheet.rows.column(column), partial(conversion_fault, role=column), slip=True)
    labels, node_ids = sheet.rows.column("concept"), sheet.texts("node_id")
    sheet.refuse(node_ids, _node_id_fault)
    constant = _constant(sheet)
    columns = (
        _iris(sheet, base),
        labels,
        [()] * len(labels),
        per_value(_listed, sheet.texts("other_labels")),
        per_value(_listed, sheet.texts("synonyms")),
        _xrefs(sheet),
        sheet.numbered("definition"),
        _states(sheet),
        sheet.remarks(),
        [node_id or None for node_id in node_ids],
        per_value(lambda cells: ordered(chain(*map(split_values, cells))), sheet.numbered("rejected_causes")),
        constant,
    )
    return records(Concept, columns)


def _iris(sheet: Sheet, base: str) -> list[str]:
    labels = sheet.rows.column("concept")
    givens = sheet.texts("iri")
    twins = set() if all(givens) else _twins(filter(is_short, set(labels)))
    iris: list[str] = []
    seen = set()
    for place, (label, given) in enumerate(zip(labels, givens, strict=True)):
        iri = given or (base + quote(label, safe="") if label in twins else iri_for(label, base))
        if not (label.replace("_", " ").strip() or (label and place in sheet.as_is)):
            sheet.fail(place, "the concept's name is missing.")
        elif not ANY_IRI.fullmatch(iri):
            sheet.fail(place, f"'{iri}' is not an IRI.")
        elif iri in seen:
            sheet.fail(place, f"'{label}' has a row already. Merge the two, or give each its own iri.")
        seen.add(iri)
        iris.append(iri)
    return iris


def _twins(short: Iterable[str]) -> set[str]:
    """The short names, such as CO and Co, that only their case tells apart. Their IRIs must keep it."""
    cases = grouped((folded(name), name) for name in short)
    return {
        name for names in cases.values() if len(names) > 1 and any(map(str.isupper, names)) for name in names
    }


def _listed(cell: str) -> tuple[str, ...]:
    return ordered(split_values(cell))


def _node_id_fault(cell: str) -> str | None:
    return (
        None
        if identifier(cell) == cell
        else f"the node_id '{cell}' must be a letter, then letters, digits or _."
    )


def _states(sheet: Sheet) -> list[tuple[str, ...]]:
    cells = sheet.texts("states")
    states = {cell: split_states(cell) for cell in set(cells)}
    sheet.refuse(cells, lambda cell: _STATES if len(states[cell]) == 1 else None, slip=True)
    sheet.refuse(cells, lambda cell: _STATES if len(set(states[cell])) < len(states[cell]) else None)
    return [states[cell] for cell in cells]


def _constant(sheet: Sheet) -> list[bool]:
    """A column of this name that says anything but yes or no stays the curator's own."""
    heading = heading_of("constant", sheet.own)
    if not (heading and are_flags(sheet.own[heading])):
        return [False] * len(sheet.rows)
    return [bool(FLAGS.get(cell.lower())) for cell in sheet.own.pop(heading)]


def are_flags(cells: Iterable[str]) -> bool:
    return all(not cell or cell.lower() in FLAGS or slips.is_blank(cell) for cell in set(cells))


def _xrefs(sheet: Sheet) -> list[tuple[str, ...]]:
    xrefs = per_value(_listed, sheet.texts("xrefs"))
    for column, prefix in XREF_PREFIXES.items():
        cells = sheet.rows.column(column)
        for place, cell in compress(enumerate(cells), cells):
            codes = [code for value in split_values(cell) for code in re.split(r",\s+", value)]
            codes = [code for code in codes if place in sheet.as_is or not slips.is_blank(code)]
            if any(map(slips.ROUNDED_NUMBER.fullmatch, codes)):
                said = f"the spreadsheet has rounded the {column} id. Format the column as text, and type it again."
                sheet.fail(place, said)
            if column == "snomed":
                codes = list(map(_digits, codes))
            xrefs[place] = ordered(
                [*xrefs[place], *(code if ":" in code else f"{prefix}:{code}" for code in codes)]
            )
    return xrefs


def _digits(code: str) -> str:
    """A SNOMED id without the marks that a spreadsheet puts in a number.

    >>> _digits("254,837,009"), _digits("254837009.0")
    ('254837009', '254837009')
    """
    number = re.fullmatch(r"(\d{1,3}(?:[.,'\s]\d{3})+|\d+)(?:[.,]0{1,2})?", code)
    return re.sub(r"\D", "", number[1]) if number else code
