"""From a dependency graph to its sheets of statements and concepts."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.editing.authoring import DEFAULT_BASE, iri_for
from ontobn.ontology.listing import joined_values
from ontobn.ontology.names import folded
from ontobn.ontology.records import LEVELS, Concept, Scale, Statement
from ontobn.ontology.rejections import ACCORDING_TO, with_causes_renamed
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.translators.tables.rows import Columns, known_names, per_value, plain_heading
from ontobn.translators.tables.sheets.further_columns import ANY_ORIGIN, heading_of, reading_of
from ontobn.translators.tables.sheets.hub_cells import OWN, is_numbered, places_of, resembled
from ontobn.translators.tables.sheets.hub_columns import (
    CONCEPT_HINTS,
    CONCEPTS,
    FURTHER,
    STATEMENT_HINTS,
    STATEMENTS,
    XREF_PREFIXES,
)
from ontobn.translators.tables.sheets.hub_concepts import are_flags
from ontobn.translators.tables.sheets.slips import NO_CONCEPT, is_error, is_odd
from ontobn.translators.tables.sheets.unreviewed import review_marks
from ontobn.translators.tables.writing import MAX_CELL_TEXT, Cell, Verbatim, Worksheet

_ALWAYS = 7
"""So many of a sheet's first columns are written even if they are empty."""
_Cells = dict[str, Sequence[Cell]]


def worksheets_of(graph: DependencyGraph) -> tuple[Worksheet, Worksheet]:
    """Concepts go by label, or by IRI where two share one."""
    uses = Counter(folded(concept.label) for concept in graph.concepts.values())
    names = {
        iri: concept.label
        if folded(concept.label) and uses[folded(concept.label)] == 1 and concept.label not in graph.concepts
        else iri
        for iri, concept in graph.concepts.items()
    }
    statements = sorted(
        graph.statements, key=lambda one: (names[one.cause].casefold(), names[one.effect].casefold())
    )
    ordered = sorted(graph.concepts.values(), key=lambda concept: concept.label.casefold())
    rows = [_concept_cells(concept, names) for concept in ordered]
    concepts = _numbered("definition", [concept.definitions for concept in ordered])
    concepts |= _numbered("rejected_causes", [_rejected_cells(concept, names) for concept in ordered])
    concepts |= {key: [row[key] for row in rows] for key in CONCEPTS.known if key not in concepts}
    concepts["constant"] = ["yes" if concept.constant else None for concept in ordered]
    choices: dict[str, Sequence[Cell]] = {"level": LEVELS, "lag": (0, 1), "stated_on": ("effect", "cause")}
    return (
        Worksheet(
            "statements",
            *_table(_statement_columns(statements, names, graph.scale), statements, STATEMENTS, _ALWAYS),
            STATEMENT_HINTS,
            choices,
        ),
        Worksheet("concepts", *_table(concepts, ordered, CONCEPTS, _ALWAYS + 1), CONCEPT_HINTS),
    )


def _statement_columns(statements: Sequence[Statement], names: Mapping[str, str], scale: Scale) -> _Cells:
    origins = per_value(joined_values, [one.origins for one in statements])
    return {
        "cause": [names[one.cause] for one in statements],
        "effect": [names[one.effect] for one in statements],
        "level": [one.level for one in statements],
        **_numbered("citation", [one.citations for one in statements]),
        "year": [one.year for one in statements],
        "lag": [one.lag or None for one in statements],
        "stated_on": ["cause" if one.stated_on == "cause" else None for one in statements],
        "inherited": [None if one.heritable else "no" for one in statements],
        "strongest_level": [1 if scale.strongest == 1 else None] * len(statements),
        "take_as_is": ["yes" if one.cause == one.effect and not one.lag else None for one in statements],
        "sign": per_value(lambda sign: sign and Verbatim(sign), [one.sign for one in statements]),
        "probability": per_value(_exact, [one.probability for one in statements]),
        "count": per_value(_exact, [one.count for one in statements]),
        ANY_ORIGIN if reading_of("origin", "origin", origins).misfits else "origin": origins,
    }


def _exact(number: float | None) -> Cell:
    """As text, if it has more digits than a spreadsheet keeps."""
    return number if number is None or float(f"{number:.15g}") == number < 1e15 else repr(number)


def _concept_cells(concept: Concept, names: Mapping[str, str]) -> dict[str, Cell]:
    codes: dict[str, list[str]] = {column: [] for column in (*XREF_PREFIXES, "xrefs")}
    columns = {prefix: column for column, prefix in XREF_PREFIXES.items()}
    for xref in concept.xrefs:
        prefix, _, code = xref.partition(":")
        if prefix in columns and (code if prefix == "SNOMEDCT" else code.replace(".", "")).isalnum():
            codes[columns[prefix]].append(code)
        else:
            codes["xrefs"].append(xref)
    return {
        "concept": concept.label,
        "parents": joined_values(names[iri] for iri in concept.parents),
        "synonyms": joined_values(concept.synonyms),
        "states": joined_values(concept.states),
        **{column: joined_values(values) for column, values in codes.items()},
        "other_labels": joined_values(concept.other_labels),
        "node_id": concept.node_id,
        "iri": None if concept.iri == iri_for(concept.label, DEFAULT_BASE) else concept.iri,
        "take_as_is": "yes" if len(concept.states) == 1 or NO_CONCEPT.fullmatch(concept.label) else None,
    }


def _rejected_cells(concept: Concept, names: Mapping[str, str]) -> list[str]:
    """As many as it takes, since a spreadsheet's cell has a limit."""

    def named(iri: str) -> str:
        return iri if ACCORDING_TO in f"{names.get(iri)} " else names.get(iri, iri)

    cells: list[str] = []
    for text in with_causes_renamed(concept.rejected, named) if concept.rejected else ():
        value = joined_values([text])
        if cells and len(cells[-1]) + len(value) + 2 <= MAX_CELL_TEXT:
            cells[-1] += f"; {value}"
        else:
            cells.append(value)
    return cells


def _numbered(column: str, values: Sequence[Sequence[str]]) -> _Cells:
    return {
        f"{column} {place + 1}" if place else column: [
            some[place] if place < len(some) else None for some in values
        ]
        for place in range(max(map(len, values), default=0) or 1)
    }


def _remarks(remarks: Iterable[str]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for remark in remarks:
        heading, colon, value = remark.partition(": ")
        heading, value = (heading, value) if colon else ("remark", remark)
        cells[f"{heading} {len(cells) + 1}" if heading in cells else heading] = value
    return cells


def own_columns(
    records: Sequence[Statement | Concept | Suggestion], columns: Columns, filled: Collection[str]
) -> _Cells:
    """One that would be read as something else, or be refused as misspelt, is marked as the curator's own."""
    rows = per_value(_remarks, [one.remarks for one in records])
    headings = sorted(set(chain.from_iterable(rows)))
    unused = [key for key in columns.optional if key not in filled]
    numbered = "citation" if columns is STATEMENTS else "definition"

    def is_mistaken(heading: str, cells: list[str]) -> bool:
        if columns is STATEMENTS and (name := plain_heading(heading)) in FURTHER:
            return name in map(plain_heading, filled) or (
                heading_of(name, headings) == heading and not reading_of(name, heading, cells).misfits
            )
        if columns is CONCEPTS and plain_heading(heading) == "constant":
            return "constant" in filled or are_flags(cells)
        is_known = known_names([heading], columns)[0] in columns.known
        return is_known or is_numbered(heading, numbered, columns) or bool(resembled(heading, unused))

    own = {heading: [row.get(heading, "") for row in rows] for heading in headings}
    marks = review_marks(headings) if columns is STATEMENTS else ()
    return {
        OWN + key if key in marks or is_mistaken(key, cells) else key: cells for key, cells in own.items()
    }


def _table(
    cells: _Cells, records: Sequence[Statement | Concept], columns: Columns, always: int
) -> tuple[list[str], list[tuple[Cell, ...]]]:
    """The header and the rows. A row with a text that would be taken for a slip says that it is meant."""
    filled = {key: column for key, column in cells.items() if set(column) - {None, ""}}
    own = own_columns(records, columns, filled)
    as_is = list(cells["take_as_is"])
    for key, column in (filled | own).items():
        is_slip = is_error if key in own or plain_heading(key) in FURTHER else is_odd
        for place in places_of(column, {one for one in set(column) if isinstance(one, str) and is_slip(one)}):
            as_is[place] = "yes"
    cells = {**cells, **own, "take_as_is": as_is}
    used = {*filled, *own, *(["take_as_is"] if any(as_is) else [])}
    known = (*columns.known, *((*FURTHER, ANY_ORIGIN) if columns is STATEMENTS else ()))
    header = [
        *known[:always],
        *(key for key in known[always:] if key in used),
        *sorted(used.difference(known)),
    ]
    return header, list(zip(*(cells[key] for key in header), strict=True))
