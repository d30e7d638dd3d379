"""From a sheet of statements, and perhaps one of concepts, to a dependency graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.years import earliest_year, year_of_date
from ontobn.identifiers import identifier
from ontobn.ontology.authoring import iri_for
from ontobn.ontology.concepts import best_label
from ontobn.ontology.listing import split_states, split_values
from ontobn.ontology.lookalikes import lookalikes
from ontobn.ontology.names import folded
from ontobn.ontology.records import Concept, Scale, Statement
from ontobn.translators.sheets.hub_columns import CONCEPTS, STATEMENTS, XREF_PREFIXES
from ontobn.translators.sheets.rows import Columns, Row, RowFault

_IRI = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`]+")
_ANY_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]+")
_LEVEL = re.compile(r"(?:level|depends ?on)?\s*(?:([1-4])(?:[.,]0+)?|(i{1,3}|iv))")
_YES, _NO = {"1", "1.0", "1,0", "yes", "true", "y", "x"}, {"0", "0.0", "0,0", "no", "false", "n"}
_NOTHING = {"", "-", "–", "—", "n/a", "na", "n.d.", "nd", "none", "null", "unknown", "#n/a"}
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!)|\d[.,]\d+E\+\d+")


class Outcome(NamedTuple):
    """The graph is of use only if there are no faults. `doubts` name concepts that may be one."""

    graph: DependencyGraph
    statement_faults: list[RowFault]
    concept_faults: list[RowFault]
    doubts: list[str]


def graph_of_rows(statement_rows: Sequence[Row], concept_rows: Sequence[Row], *, base: str) -> Outcome:
    register = _Register(base)
    concept_faults = register.declare(concept_rows)
    faults = []
    scales = {row.cells["strongest_level"] for row in statement_rows} - {""}
    if scales not in (set(), {"1"}, {"4"}):
        faults.append(
            RowFault(statement_rows[0].number, "strongest_level must be either 1 or 4 in all rows.")
        )
    scale = Scale(1 if scales == {"1"} else 4)
    statements = set()
    for row in statement_rows:
        found = _Cells(row, STATEMENTS)
        statement = _statement(found, register, scale)
        faults += found.faults
        statements.add(statement)
    graph = DependencyGraph(
        concepts=register.concepts(), statements=tuple(sorted(statements, key=statement_order)), scale=scale
    )
    return Outcome(graph, faults, concept_faults, register.doubts())


class _Cells:
    """Reads one row, and collects all that is wrong with it."""

    def __init__(self, row: Row, columns: Columns) -> None:
        self.row = row
        self.cells = row.cells
        self.faults = [RowFault(row.number, row.fault)] if row.fault else []
        known = len(columns.required) + len(columns.optional)
        self._further = [(key, value) for key, value in list(row.cells.items())[known:] if value]

    def fail(self, message: str) -> None:
        self.faults.append(RowFault(self.row.number, message))

    def plain(self, column: str) -> str:
        """In lower case, and empty if it holds one of the marks that people use for nothing."""
        value = self.cells[column].lower()
        return "" if value in _NOTHING else value

    def flag(self, column: str, default: bool) -> bool:
        value = self.plain(column)
        if value and value not in _YES | _NO:
            self.fail(
                f"{column} is '{self.cells[column]}', but must be {'0 or 1' if column == 'lag' else 'yes or no'}."
            )
        return value in _YES if value else default

    def numbered(self, column: str) -> tuple[str, ...]:
        """The values of `citation`, `citation 2` and so on."""
        more = [pair for pair in self._further if re.fullmatch(rf"{column}[ _]?\d+", pair[0], re.IGNORECASE)]
        self._further = [pair for pair in self._further if pair not in more]
        return _ordered([self.cells[column], *(value for _, value in more)])

    def remarks(self) -> tuple[str, ...]:
        return _ordered(f"{key.replace(': ', ' ')}: {value}" for key, value in self._further)


def _statement(row: _Cells, register: "_Register", scale: Scale) -> Statement:
    cause, effect = (register.iri_of(row.cells[end], row, end) for end in ("cause", "effect"))
    level = scale.strength(1)
    if match := _LEVEL.fullmatch(row.plain("level")):
        level = int(match[1]) if match[1] else ["i", "ii", "iii", "iv"].index(match[2]) + 1
    elif row.plain("level"):
        row.fail(f"the level is '{row.cells['level']}', but must be 1, 2, 3 or 4.")
    citations = row.numbered("citation")
    if spoilt := [
        text
        for text in (*citations, row.cells["cause"], row.cells["effect"])
        if _SPREADSHEET_ERROR.fullmatch(text)
    ]:
        row.fail(
            f"the spreadsheet has turned some text into '{spoilt[0]}'. Format the column as text, and type it again."
        )
    year = earliest_year(citations)
    if written := row.plain("year"):
        year = year_of_date(re.sub(r"^(\d)[., ](\d{3})$", r"\1\2", written))
        if year is None or not 1000 <= year <= 2200:
            row.fail(f"the year is '{row.cells['year']}', but must have four digits, as in 2007.")
    lag = row.flag("lag", False)
    stated_on: Any = row.plain("stated_on") or "effect"
    if stated_on not in ("cause", "effect"):
        row.fail(f"stated_on is '{row.cells['stated_on']}', but must be 'cause' or 'effect'.")
    if cause and cause == effect and not lag and cause not in register.classes:
        row.fail(f"'{row.cells['cause']}' is its own cause. If it depends on its own past, give it lag 1.")
    return Statement(
        cause, effect, level, citations, year, int(lag), stated_on, row.flag("inherited", True), row.remarks()
    )


class _Register:
    """The concepts of the sheets. A name that no concept has yet makes a new one."""

    def __init__(self, base: str) -> None:
        self.classes: set[str] = set()
        self._base = base
        self._declared: dict[str, Concept] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._first_row: dict[str, int] = {}
        self._resolved: dict[str, str] = {}

    def declare(self, rows: Sequence[Row]) -> list[RowFault]:
        read = [_Cells(row, CONCEPTS) for row in rows]
        concepts = [self._concept(row) for row in read]
        for concept in self._declared.values():
            self._by_name[folded(concept.label)].append(concept.iri)
        labels = set(self._by_name)
        for concept in self._declared.values():
            for key in set(map(folded, (*concept.other_labels, *concept.synonyms))) - labels:
                self._by_name[key].append(concept.iri)
        for row, concept in zip(read, concepts, strict=True):
            names = split_values(row.cells["parents"])
            if len(names) == 1 and folded(names[0]) not in self._by_name:
                parts = [part.strip() for part in names[0].split(",")]
                names = parts if all(folded(part) in self._by_name for part in parts) else names
            parents = _ordered(self.iri_of(name, row, "parent") for name in names)
            if concept.iri in parents:
                row.fail(f"'{concept.label}' is its own parent.")
            self.classes.update(parents)
            self._declared[concept.iri] = concept._replace(parents=parents)
        return [fault for row in read for fault in row.faults]

    def iri_of(self, name: str, row: _Cells, role: str) -> str:
        if name not in self._resolved:
            known = [name] if name in self._declared else self._by_name.get(folded(name), [])
            if len(known) > 1:
                row.fail(f"the {role} '{name}' may be {' or '.join(known)}. Give the IRI instead.")
                return ""
            if not folded(name):
                row.fail(f"the {role} is missing.")
                return ""
            self._resolved[name] = (
                known[0] if known else name if _IRI.fullmatch(name) else iri_for(name, self._base)
            )
        iri = self._resolved[name]
        if iri not in self._declared:
            self._spellings[iri][" ".join(name.split())] += 1
            self._first_row.setdefault(iri, row.row.number)
        return iri

    def concepts(self) -> dict[str, Concept]:
        new = {iri: Concept(iri, self._label(iri)) for iri in self._spellings}
        return dict(sorted((new | self._declared).items()))

    def doubts(self) -> list[str]:
        """Two rows of the concept sheet are taken to be meant as two concepts."""
        rows = {self._label(iri): self._first_row[iri] for iri in self._spellings}
        pairs = lookalikes([*rows, *(concept.label for concept in self._declared.values())]) if rows else []
        return [
            " and ".join(f"'{name}'" + (f" (row {rows[name]})" if name in rows else "") for name in pair)
            + " may be one concept, misspelt. If they are two, list both in the sheet of concepts."
            for pair in pairs
            if not rows.keys().isdisjoint(pair)
        ]

    def _label(self, iri: str) -> str:
        """The commonest spelling; of equals, one with spaces and mixed case."""
        spellings = self._spellings[iri]
        best = min(
            spellings, key=lambda name: (-spellings[name], "_" in name, name.isupper(), name.islower(), name)
        )
        return best_label(iri, {}) if best == iri else best

    def _concept(self, row: _Cells) -> Concept:
        cells = row.cells
        label = cells["concept"]
        iri = cells["iri"] or iri_for(label, self._base)
        if not folded(label):
            row.fail("the concept's name is missing.")
        elif not _ANY_IRI.fullmatch(iri):
            row.fail(f"'{iri}' is not an IRI.")
        elif iri in self._declared:
            row.fail(f"'{label}' has a row already. Merge the two, or give each its own iri.")
        states = split_states(cells["states"])
        if len(states) == 1 or len(set(states)) < len(states):
            row.fail("the states must be two or more, all different, with semicolons between them.")
        if cells["node_id"] and identifier(cells["node_id"]) != cells["node_id"]:
            row.fail(f"the node_id '{cells['node_id']}' must be a letter, then letters, digits or _.")
        xrefs = split_values(cells["xrefs"])
        for column, prefix in XREF_PREFIXES.items():
            codes = [code for value in split_values(cells[column]) for code in re.split(r",\s+", value)]
            if any(map(_SPREADSHEET_ERROR.fullmatch, codes)):
                row.fail(
                    f"the spreadsheet has rounded the {column} id. Format the column as text, and type it again."
                )
            xrefs += [code if ":" in code else f"{prefix}:{code}" for code in codes]
        concept = Concept(
            iri,
            label,
            other_labels=_ordered(split_values(cells["other_labels"])),
            synonyms=_ordered(split_values(cells["synonyms"])),
            xrefs=_ordered(xrefs),
            definitions=row.numbered("definition"),
            states=states,
            remarks=row.remarks(),
            node_id=cells["node_id"] or None,
        )
        self._declared.setdefault(iri, concept)
        return concept


def _ordered(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(values) - {""}))
