"""From a sheet of statements, and perhaps one of concepts, to a dependency graph."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, compress, count
from operator import eq
from typing import NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.extraction.years import earliest_year
from ontobn.ontology.grounding import Grounding, Terms, ground
from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import Concept, Scale, Statement
from ontobn.reasoning.wording import listed
from ontobn.translators.tables.rows import RowFault, Rows, per_value, records
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.further_columns import take_further_columns
from ontobn.translators.tables.sheets.hub_cells import OWN, Sheet, conversion_message, ordered
from ontobn.translators.tables.sheets.hub_columns import STATEMENTS
from ontobn.translators.tables.sheets.hub_values import FLAGS, level_in, year_in
from ontobn.translators.tables.sheets.inheritance import Inheritance, inheritance_in
from ontobn.translators.tables.sheets.register import Register
from ontobn.translators.tables.sheets.repeats import pooled
from ontobn.translators.tables.sheets.spellings import IRI, spellings_of
from ontobn.translators.tables.sheets.unreviewed import answers_note

ENDS = STATEMENTS.required


@dataclass(frozen=True)
class Mapped:
    """What a mapping adds to the rows of a table.

    `identifiers` has a column for each end that is given so, `names` the names of each identifier, and `iris` the IRIs
    of some. `meant` are the columns that the mapping names.
    `citations_in` reads a cell of citations that is not to be taken as it is.
    """

    identifiers: Mapping[str, list[str]] = field(default_factory=dict)
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    iris: Mapping[str, str] = field(default_factory=dict)
    meant: Collection[str] = ()
    citations_in: Callable[[str], Iterable[str]] | None = None
    keep_loops: bool = False


class SheetGraph(NamedTuple):
    """The graph is of use only if there are no faults.

    `notes` tell of what may be misread, and `lookalikes` of names that may be misspelt. `repeats` pairs the line
    of each row that equals an earlier one with the line of that.
    There is `inheritance` only if the rows say nothing of it.
    """

    graph: DependencyGraph
    statement_faults: list[RowFault]
    concept_faults: list[RowFault]
    notes: list[str]
    lookalikes: list[str]
    repeats: list[tuple[int, int]]
    groundings: Sequence[Grounding]
    inheritance: Inheritance | None


def graph_of_rows(
    rows: Rows, concept_rows: Rows, *, base: str, mapped: Mapped | None = None, terms: Sequence[Terms] = ()
) -> SheetGraph:
    register, sheet = Register(concept_rows, base), Sheet(rows, STATEMENTS)
    sheet.refuse_errors()
    if mapped is None:  # Other people's headings cannot be mended, and a mapping says what they mean.
        sheet.refuse_misspelt_columns()
    scale = _scale(sheet)
    causes, effects = _ends(sheet, register, mapped or Mapped())
    lags = sheet.values("lag", lambda cell: int(FLAGS[cell]) if cell in FLAGS else None, 0, "be 0 or 1")
    if not (mapped and mapped.keep_loops):
        way_out = " To keep all such rows, put keep_loops = true in the mapping." if mapped else ""
        for place in compress(count(), map(eq, causes, effects)):
            if causes[place] and not (
                lags[place] or place in sheet.as_is or causes[place] in register.classes
            ):
                name = rows.columns["cause"][place]
                said = f"'{name}' is its own cause. If it depends on its own past, give it lag 1.{way_out}"
                sheet.fail(place, said)
    concepts, groundings = register.concepts(), list[Grounding]()
    if terms and not (sheet.faults or register.faults):
        concepts, groundings = ground(concepts, terms, base=base)
        moved = {one.concept.iri: one.terms[0].iri for one in groundings if one.is_grounded}
        causes, effects = ([moved.get(iri, iri) for iri in iris] for iris in (causes, effects))
    citations = _citations(sheet, mapped.citations_in if mapped else None)
    further, notes = take_further_columns(sheet, meant=mapped.meant if mapped else ())
    notes += [note for column in sheet.own.items() for note in answers_note(*column)]
    columns: tuple[Iterable[object], ...] = (
        causes,
        effects,
        sheet.values("level", level_in, scale.strength(1), "be 1, 2, 3 or 4"),
        citations,
        _years(sheet, citations),
        lags,
        sheet.values("stated_on", {end: end for end in ENDS}.get, "effect", "be 'cause' or 'effect'"),
        sheet.flags("inherited", default=True),
        sheet.remarks(),
        *further,
    )
    split = _split_names(register.namesakes(), concepts) if mapped and mapped.identifiers else []
    faults, concept_faults = sheet.faults, register.faults + register.stray_rows()
    statements, repeats = ((), []) if faults else pooled(records(Statement, columns), rows.numbers, concepts)
    graph = DependencyGraph(concepts=concepts, statements=statements, scale=scale)
    is_chosen = any(any(rows.columns.get(key, ())) for key in ("stated_on", "inherited"))
    return SheetGraph(
        graph,
        faults,
        concept_faults,
        [*_idle_columns(sheet, any(citations), is_mapped=mapped is not None), *notes, *split],
        [] if faults else register.doubts(),
        repeats,
        groundings,
        None if is_chosen else inheritance_in(graph, groundings),
    )


def _scale(sheet: Sheet) -> Scale:
    ends = set(sheet.values("strongest_level", level_in, 0, "be 1 or 4")) - {0}
    if ends not in (set(), {1}, {4}):
        sheet.fail(0, "strongest_level must be either 1 or 4 in all rows.")
    return Scale(1 if ends == {1} else 4)


def _ends(sheet: Sheet, register: Register, mapped: Mapped) -> list[list[str]]:
    """The IRIs of the causes and of the effects. An identifier outranks a name."""
    identified = register.identify(mapped.names, mapped.iris) if mapped.names else {}
    names = {end: sheet.rows.column(end) for end in ENDS}
    if not mapped.identifiers:
        sheet.check_ends(names["cause"], names["effect"], register.is_declared)
        names = _with_iris(names, register)
        return [register.iris_of(names[end], range(len(sheet.rows)), sheet, end) for end in ENDS]
    codes = {end: mapped.identifiers.get(end) or [""] * len(sheet.rows) for end in ENDS}
    causes, effects = (
        [code or name for code, name in zip(codes[end], names[end], strict=True)] for end in ENDS
    )
    sheet.check_ends(causes, effects, register.is_declared)
    columns = [[identified.get(code, "") for code in codes[end]] for end in ENDS]
    for end, iris in zip(ENDS, columns, strict=True):
        places = [place for place, iri in enumerate(iris) if not iri]
        found = register.iris_of([names[end][place] for place in places], places, sheet, end)
        for place, iri in zip(places, found, strict=True):
            iris[place] = iri
    return columns


def _with_iris(names: dict[str, list[str]], register: Register) -> dict[str, list[str]]:
    """A name such as HP:2 gives way to its IRI, if other rows have that."""
    codes = [name for name in set(chain(*names.values())) if ":" in name]
    if not any(map(IRI.fullmatch, codes)):
        return names
    spelt = spellings_of((code for code in codes if not register.is_declared(code)), {})
    iris = {code: one.iri for code, one in spelt.items() if one.iri}
    return {end: [iris.get(name, name) for name in cells] for end, cells in names.items()}


def _citations(sheet: Sheet, citations_in: Callable[[str], Iterable[str]] | None) -> list[tuple[str, ...]]:
    citations = sheet.numbered("citation")
    if citations_in:
        citations = per_value(lambda cells: ordered(chain(*map(citations_in, cells))), citations)
    rounded = set(filter(slips.ROUNDED_NUMBER.fullmatch, chain.from_iterable(citations)))
    for place, cited in enumerate(citations) if rounded else ():
        for text in ordered(rounded.intersection(cited)) if place not in sheet.as_is else ():
            sheet.fail(place, conversion_message(text, "citation"))
    return citations


def _years(sheet: Sheet, citations: Sequence[tuple[str, ...]]) -> list[int | None]:
    years = sheet.values("year", year_in, 0, "have four digits, as in 2007")
    cited_in = lru_cache(1 << 16)(earliest_year)
    return [year or cited_in(cited) for cited, year in zip(citations, years, strict=True)]


def _split_names(namesakes: Sequence[Concept], concepts: Collection[str]) -> list[str]:
    """One that has been grounded is no longer among the `concepts`."""
    if not (names := sorted(f"'{one.label}'" for one in namesakes if one.iri in concepts)):
        return []
    return [
        f"These names have an identifier in some rows and none in others, and so are two concepts each: "
        f"{listed(names)}. If one is meant, list it in the sheet of concepts, with its identifier under xrefs."
    ]


def _idle_columns(sheet: Sheet, is_cited: bool, *, is_mapped: bool) -> list[str]:
    """Levels or citations may be under a heading that we do not know, such as `Grade` or `Source`."""
    filled = {"level": any(sheet.rows.column("level")), "citation": is_cited}
    lacking = [key for key, is_filled in filled.items() if not is_filled]
    if not (lacking and sheet.own):
        return []
    own = joined_names(sorted(key.removeprefix(OWN) for key in sheet.own))
    way_out = "name it in the mapping" if is_mapped else "rename it"
    said = f"No row has a {' or '.join(lacking)}, and these columns are kept only as remarks: {own}."
    return [f"{said} If one is meant as such, {way_out}."]
