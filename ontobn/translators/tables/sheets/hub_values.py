"""What a cell of a statement says, as people type it and spreadsheets save it. None means that it does not fit."""

import re
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

from ontobn.extraction.years import year_of_date
from ontobn.ontology.records import Sign

_YES, _NO = ("1", "1.0", "1,0", "yes", "true", "y", "x"), ("0", "0.0", "0,0", "no", "false", "n")
FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)

_LEVEL = re.compile(r"(?:level|depends ?on)?\s*(?:([1-4])(?:[.,]0+)?(?:e\+0+)?|(i{1,3}|iv))")
_MINUSES = str.maketrans("−–—‐‑‒－＋", "-------+")
_ONE = r"1(?:[.,]0+)?(?:e\+0+)?"
_ENDING = r"(?:e|es|ed|ing|ion)"
_RAISES = re.compile(
    rf"\+|\+?{_ONE}|↑|plus|pos(?:itive)?|up|(?:increas|rais|promot|activat|stimulat|up[- ]?regulat){_ENDING}"
)
_LOWERS = re.compile(
    rf"-|-{_ONE}|↓|minus|neg(?:ative)?|down|(?:decreas|reduc|down[- ]?regulat){_ENDING}"
    r"|(?:lower|inhibit|prevent)(?:s|ed|ing|ion)?"
)
_DECIMAL = re.compile(r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?)\s*(%?)", re.IGNORECASE)
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]0+)?")
_FORMATTED = re.compile(r"\d+[.,]0|[1-9]\d{0,2}(?:[.,'’\s]\d{3})+")
_LARGEST_COUNT = 10**18 - 1


@lru_cache(maxsize=256)
def level_in(cell: str) -> int | None:
    """
    >>> level_in("level 2"), level_in("iii"), level_in("high")
    (2, 3, None)
    """
    if not (match := _LEVEL.fullmatch(cell)):
        return None
    return int(match[1]) if match[1] else ["i", "ii", "iii", "iv"].index(match[2]) + 1


@lru_cache(maxsize=1024)
def year_in(cell: str) -> int | None:
    """A spreadsheet may have given it a thousands mark."""
    year = year_of_date(re.sub(r"^(\d)[., ](\d{3})$", r"\1\2", cell))
    return year if year and year <= 2200 else None


def sign_in(cell: str) -> Sign | None:
    """
    >>> [sign_in(cell) for cell in ("−", "Increases", "negative", "+1", "fever")]
    ['-', '+', '-', '+', None]
    """
    text = cell.lower().translate(_MINUSES)
    return "+" if _RAISES.fullmatch(text) else "-" if _LOWERS.fullmatch(text) else None


def probability_in(cell: str) -> float | None:
    """
    >>> [probability_in(cell) for cell in ("0,25", "25 %", "2.5E-01", "25")]
    [0.25, 0.25, 0.25, None]
    """
    if not (match := _DECIMAL.fullmatch(normalize("NFKC", cell))):
        return None
    number = Decimal(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return float(number) if number <= 1 else None


def count_in(cell: str) -> int | None:
    """A count is whole, so a mark before three digits groups thousands.

    >>> [count_in(cell) for cell in ("1,200", "1.200", "1 200,00", "1.2E+03", "12.0", "1.5")]
    [1200, 1200, 1200, 1200, 12, None]
    """
    if grouped := _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", grouped[1])
    if not (match := _DECIMAL.fullmatch(cell)) or match[2]:
        return None
    number = Decimal(match[1].replace(",", "."))
    return int(number) if number <= _LARGEST_COUNT and number == int(number) else None


def plain_code(cell: str) -> str:
    """A code without the marks that a program gave it when it took it for a number.

    >>> plain_code("57.0"), plain_code("12,345,678"), plain_code("E11.0")
    ('57', '12345678', 'E11.0')
    """
    return str(count_in(cell) or cell) if _FORMATTED.fullmatch(cell) else cell
