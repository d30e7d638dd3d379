"""From a review sheet, as curators and spreadsheets leave it, to suggestions."""

from itertools import repeat

from ontobn.errors import FileError
from ontobn.files import File, path_of, read_bytes
from ontobn.reasoning.references import pmids_in
from ontobn.reasoning.review.suggestions import Standing, Suggestion
from ontobn.reasoning.structure import Term
from ontobn.runtime import collector_paused, progress
from ontobn.translators.tables.rows import SheetError, per_value, read_rows, records
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.hub_cells import Sheet, conversion_message, is_numbered, resembled
from ontobn.translators.tables.sheets.hub_columns import REVIEW
from ontobn.translators.tables.sheets.hub_values import (
    FLAGS,
    count_in,
    level_in,
    probability_in,
    sign_in,
    year_in,
)

_ANSWERS = FLAGS | {"accept": True, "accepted": True, "reject": False, "rejected": False}
_STANDINGS: dict[str, Standing] = {"supports": "supports", "contradicts": "contradicts"}
_ONE_SOURCE = "give each source a row of its own."


@collector_paused()
def read_suggestions(file: File) -> tuple[list[Suggestion], list[str]]:
    """With notes on what else the file holds. Each term has the label and the identifier that its row gives."""
    path = path_of(file)
    progress.info("Reading %s", path.name)
    rows = read_rows(read_bytes(file), path, REVIEW)
    sheet, column = Sheet(rows, REVIEW), rows.column
    for key in sheet.own:
        if is_numbered(key, "citation", REVIEW):
            raise FileError(path, f"has a column '{key}'. Instead, {_ONE_SOURCE}")
        if near := resembled(key, [name for name in ("level", "citation") if not any(column(name))]):
            raise FileError(path, f"the column '{key}' looks like '{near}'. Name it so, or less like it.")
    sheet.refuse_errors()
    sheet.refuse(column("accept"), _answer_fault)
    sheet.refuse(column("sign"), _sign_fault)
    sheet.refuse(column("citation"), _citation_fault)
    sheet.refuse(column("inherited"), _inheritance_fault)
    sheet.refuse(column("strongest_level"), _scale_fault)
    for end in ("cause", "effect"):
        for place in (place for place, label in enumerate(column(end)) if not label):
            sheet.fail(place, f"the {end} is missing.")
    # Alone, the references are the sources, as in any statement sheet.
    cited = "citation" if "citation" in rows.columns else "reference"
    fields = {
        "cause": map(Term, column("cause_id"), column("cause")),
        "effect": map(Term, column("effect_id"), column("effect")),
        "citation": sheet.cleared(column(cited)),
        "score": per_value(probability_in, column("score")),
        **{key: column(key) for key in ("sentence", "reference", "cause_words", "effect_words")},
        "sign": per_value(sign_in, column("sign")),
        "year": sheet.values("year", year_in, None, "have four digits, as in 2007"),
        "level": sheet.values("level", level_in, None, "be 1, 2, 3 or 4"),
        "standing": [_STANDINGS.get(cell, "new") for cell in column("standing")],
        "accept": [_ANSWERS.get(cell.lower()) for cell in column("accept")],
        "hub_statement": repeat(None, len(rows)),
        "first_link": repeat(None, len(rows)),
        "row": rows.numbers,
        "lag": map(int, sheet.flags("lag", default=False)),
        "stated_on": sheet.values(
            "stated_on", {"cause": "cause", "effect": "effect"}.get, "effect", "be 'cause' or 'effect'"
        ),
        "probability": sheet.values("probability", probability_in, None, "be a number from 0 to 1"),
        "count": sheet.values("count", count_in, None, "be a whole number, 0 or more"),
        "remarks": sheet.remarks(),
    }
    if sheet.faults:
        raise SheetError(path, sheet.faults)
    return records(Suggestion, [fields[key] for key in Suggestion._fields]), rows.notes()


def _answer_fault(cell: str) -> str | None:
    if cell.lower() in _ANSWERS or slips.is_error(cell):
        return None
    return f"accept is '{cell}', but must be yes or no, or empty if you have not decided."


def _sign_fault(cell: str) -> str | None:
    if sign_in(cell) or slips.is_blank(cell) or slips.is_error(cell):
        return None
    return f"the sign is '{cell}', but must be + or -."


def _inheritance_fault(cell: str) -> str | None:
    if FLAGS.get(cell.lower()) or slips.is_blank(cell):
        return None
    return f"inherited is '{cell}', but a reviewed statement is always inherited. To agree, delete that."


def _scale_fault(cell: str) -> str | None:
    if slips.is_blank(cell):
        return None
    return "a review's levels are on the scale of the hub. See that they are, and delete strongest_level."


def _citation_fault(cell: str) -> str | None:
    if slips.ROUNDED_NUMBER.fullmatch(cell):
        return conversion_message(cell, "citation")
    if len(set(pmids_in(cell))) > 1:
        return f"the citation names several papers. Instead, {_ONE_SOURCE}"
    return None
