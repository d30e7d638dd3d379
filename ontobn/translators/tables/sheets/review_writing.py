"""From suggestions to the review sheet."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ontobn.ontology.records import LEVELS, Scale
from ontobn.ontology.terms import curie
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.reasoning.wording import support_lines
from ontobn.translators.tables.sheets.hub_columns import REVIEW, REVIEW_HINTS
from ontobn.translators.tables.sheets.hub_files import worksheet_content
from ontobn.translators.tables.sheets.hub_writing import own_columns
from ontobn.translators.tables.writing import Cell, Verbatim, Worksheet

_ANSWERS = {True: "yes", False: "no", None: None}


def review_content(suggestions: Sequence[Suggestion], path: Path, scale: Scale) -> str | bytes:
    """What a curator reads and types comes first, and what only the program needs comes last."""
    short = cache(curie)
    worded = cache(lambda statement: support_lines(statement)[0] if statement else None)
    links = [one.first_link or one.link for one in suggestions]
    cells: dict[str, Sequence[Cell]] = {
        "cause": [_name_of(one.cause, one) for one in suggestions],
        "effect": [_name_of(one.effect, one) for one in suggestions],
        "sign": [one.sign and Verbatim(one.sign) for one in suggestions],
        "accept": [_ANSWERS[one.accept] for one in suggestions],
        "level": [one.level for one in suggestions],
        "sentence": [" ".join(one.sentence.split()) for one in suggestions],
        "score": [None if one.score is None else round(float(one.score), 3) for one in suggestions],
        "standing": [one.standing for one in suggestions],
        "hub_statement": [worded(one.hub_statement) for one in suggestions],
        "citation": [one.citation for one in suggestions],
        "year": [one.year for one in suggestions],
        "reference": [one.reference for one in suggestions],
        "cause_words": [one.cause_words for one in suggestions],
        "effect_words": [one.effect_words for one in suggestions],
        "cause_id": [short(cause) for cause, _ in links],
        "effect_id": [short(effect) for _, effect in links],
    }
    rare: dict[str, Sequence[Cell]] = {
        "lag": [one.lag or None for one in suggestions],
        "stated_on": ["cause" if one.stated_on == "cause" else None for one in suggestions],
        "probability": [one.probability for one in suggestions],
        "count": [one.count for one in suggestions],
    }
    cells |= {key: column for key, column in rare.items() if set(column) - {None}}
    cells |= own_columns(suggestions, REVIEW, cells)
    hints = {**REVIEW_HINTS, "level": f"The evidence level, 1 to 4: {scale}. Empty means the weakest."}
    rows = list(zip(*cells.values(), strict=True))
    choices: dict[str, Sequence[Cell]] = {"accept": ("yes", "no"), "level": LEVELS}
    return worksheet_content(
        Worksheet("review", list(cells), rows, hints, choices, wrapped=["sentence"]), path
    )


def _name_of(end: Term, suggestion: Suggestion) -> str:
    """Labels cannot show that a link between two namesakes was reversed."""
    is_hidden = suggestion.first_link and suggestion.cause.label == suggestion.effect.label
    return curie(end.iri) if is_hidden else end.label
