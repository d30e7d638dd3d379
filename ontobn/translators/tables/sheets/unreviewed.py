"""Keeping the rows of a review sheet from being taken for statements."""

from collections.abc import Sequence

from ontobn.errors import FileError
from ontobn.translators.tables.reader import TableReader
from ontobn.translators.tables.rows import plain_heading
from ontobn.translators.tables.sheets.hub_values import FLAGS

_OF_ANY_REVIEW = {"accept", "score", "sentence", "standing"}
_ONLY_OURS = {"causewords", "effectwords", "hubstatement"}


def review_marks(headings: Sequence[str]) -> list[str]:
    """The headings of a review sheet, if there are enough to suggest one. `accept` alone may be a curator's own."""
    marks = [one for one in headings if plain_heading(one) in {*_OF_ANY_REVIEW, *_ONLY_OURS}]
    return marks if len(marks) > 2 else []


def refuse_review_sheet(table: TableReader) -> None:
    headings = list(map(plain_heading, table.header))
    if not (marks := review_marks(table.header)):
        return
    if _ONLY_OURS.intersection(headings) or (
        "accept" in headings and _has_answers(table, headings.index("accept"))
    ):
        raise FileError(
            table.name,
            "is a review sheet, whose rows are only suggestions. Put those that are accepted into a hub with 'add'. "
            f"If all rows are statements, write 'own: ' in front of the headings {', '.join(marks)}.",
        )


def answers_note(heading: str, cells: Sequence[str]) -> list[str]:
    """For a column of a statement sheet that looks as if it were meant to choose among the rows."""
    if plain_heading(heading) != "accept" or all(FLAGS.get(cell.lower()) for cell in cells):
        return []
    return [
        f"The column '{heading}' is kept as one of your own, and every row is a statement, whatever it says there. "
        "To take only the rows with a yes, 'add' the sheet to a hub."
    ]


def _has_answers(table: TableReader, column: int) -> bool:
    cells = ["".join(cells[column : column + 1]).strip().lower() for _, cells in table.beneath]
    return 2 * sum(not cell or cell in FLAGS for cell in cells) >= len(cells)
