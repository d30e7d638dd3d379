"""What stands in a sheet's cells but is not meant: blank marks, a spreadsheet's errors and dates, and totals."""

import re

from ontobn.cells.values import is_blank_mark, key

ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+")
NO_CONCEPT = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum:?|[\W_]+", re.IGNORECASE)
"""What people put in a row that sums up a table or rules it off."""

_FURTHER_ERRORS = re.compile(
    r"#{3,}|#[^\W\d]/[^\W\d]|#[^\W\d]{4,}|(?:Err|Fehler|Erreur|Errore|Erro|Fout): ?5\d\d"
)
_DASHES = re.compile(r"[-–—−_.?*=]+")
_WORDS_FOR_NOTHING = {"n.d", "nd", "none", "unknown"}
_NULLS = ("NA", "NaN", "nan", "NULL", "null")
_MONTH = "jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sept?|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    r"(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/(?:\d\d){1,2}|\d\d?[.-]\d\d?[.-](?:19|20)\d\d)(?:[T ]\d\d?:[\d:.]+)?"
    rf"|\d\d?(?:-|\. )(?:{_MONTH})(?:-\d{{2,4}})?|(?-i:(?![A-Z]{{2}}))(?:{_MONTH})-\d\d",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?:n ?= ?)?\d[\d.,' ]*(?:%|(?:arc|edge|link|row|statement)s?)?", re.IGNORECASE)


def may_hold_error(text: str) -> bool:
    """A quick look at many cells at once. If it is false, `is_error` is false of each."""
    return "#" in text or ":5" in text or ": 5" in text


def is_error(text: str) -> bool:
    """Whether a spreadsheet, in any language, wrote this in place of a value.

    >>> [is_error(text) for text in ("#N/A", "#WERT!", "#HIÁNYZIK", "Err:502", "#1", "#ref", "n/a")]
    [True, True, True, True, False, False, False]
    """
    if text[:1] != "#":
        return text[-3:-2] == "5" and bool(_FURTHER_ERRORS.fullmatch(text))
    return is_blank_mark(key(text)) or (text == text.upper() and bool(_FURTHER_ERRORS.fullmatch(text)))


def is_blank(text: str) -> bool:
    """Whether a level, year, citation or code is one of the marks that people put for nothing."""
    if len(text) > len("not available.") or text[-1:].isdigit():
        return False
    spelt = key(text)
    return (
        is_blank_mark(spelt) or spelt in _WORDS_FOR_NOTHING or bool(_DASHES.fullmatch(text))
    ) and not is_error(text)


def is_blank_name(text: str) -> bool:
    """As `is_blank`, where a plain word may be meant: Na is sodium.

    >>> [is_blank_name(text) for text in ("n.a.", "-", "?", "NA", "Na", "Unknown")]
    [True, True, True, True, False, False]
    """
    return text in _NULLS or (not text.isalpha() and is_blank(text))


def is_date(text: str) -> bool:
    """A spreadsheet makes a date of a name such as SEPT2.

    >>> [is_date(text) for text in ("2020-09-02", "2-Sep", "Sep-02", "SEPT2", "OCT-04", "1.1.1.1")]
    [True, True, True, False, False, False]
    """
    return bool(_DATE.fullmatch(text))


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def is_total(cause: str, effect: str) -> bool:
    """Whether two cells are a word such as Total and its number."""
    if not is_figure(effect) or is_figure(cause):
        return False
    from ontobn.translators.tables.totals import is_summary_label  # It needs numpy, which few sheets do.

    return is_summary_label(cause)


def is_odd(text: str) -> bool:
    """Whether some cell with this text would not be read as it stands, unless its row says `take_as_is`."""
    return bool(text) and (
        is_error(text) or is_blank(text) or is_date(text) or bool(ROUNDED_NUMBER.fullmatch(text))
    )
