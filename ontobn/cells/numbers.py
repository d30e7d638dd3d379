"""Numbers as people write them: with a decimal point or comma, and with marks between the thousands."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from ontobn.cells.values import ColumnError

_NUMBER = re.compile(r"[+-]?(?:\d[\d.,'’ ]*|[.,]\d+)(?:e[+-]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_SIMPLE = re.compile(r"-?\d{1,99}(?:\.(?:\d\d?|\d{4,}))?")
"""A number that no setting would read otherwise."""

Readings = tuple[float | None, float | None]
"""With a decimal point, and with a decimal comma."""


def number_text(value: float) -> str:
    return f"{value + 0.0:.{17 if value % 1 == 0 else 12}g}"


def derived_text(value: float, *, truth: bool) -> str:
    """A derived column's value, which is that of a condition if `truth`."""
    return "" if value != value else ("yes" if value else "no") if truth else unmistakable(number_text(value))


def numbers(
    keys: Sequence[str],
    column: str,
    *,
    decimal: str | None = None,
    usual: str | None = None,
    known: Sequence[float] = (),
) -> list[float]:
    """Each key's number, or NaN. The column as a whole tells whether a mark is a decimal one.

    Where its spelling cannot, as in "1,234", the user's `decimal` decides. Or else the size of its other numbers,
    or of those `known` from before, must agree with the mark that is `usual` for the file.

    >>> numbers(["2", "2.0", "2,0", "1.234,5", "x"], "dose")
    [2.0, 2.0, 2.0, 1234.5, nan]
    >>> numbers(["7,000", "6600"], "dose")
    [7000.0, 6600.0]
    """
    found = [_plain(text) if _SIMPLE.fullmatch(text) else None for text in keys]
    others = {text: _readings(text) for text, number in zip(keys, found, strict=True) if number is None}
    doubtful = _doubtful(others)
    mark = decimal
    if doubtful and not mark:
        simple = next(([text] for text in keys if "." in text and text not in others), [])
        mark = _proven([*others.values(), *map(_readings, simple)])
        if mark == "," and usual == ".":  # One cell from elsewhere must not make thousands of all the others.
            proofs = sum(point is None and comma is not None for point, comma in others.values())
            mark = (
                "."
                if 5 * proofs <= len(doubtful) or (known and _likely(doubtful, known, None) == ".")
                else mark
            )
        if not mark:
            sure = [
                *filter(None, found),
                *(point for point, comma in others.values() if point and point == comma),
            ]
            mark = _likely(doubtful, sure or known, usual)
        if mark is None:
            raise _ambiguous(next(iter(doubtful)), column)
    chosen = {
        text: next((one for one in (pair[::-1] if mark == "," else pair) if one is not None), math.nan)
        for text, pair in others.items()
    }
    return [chosen[text] if number is None else number for text, number in zip(keys, found, strict=True)]


def proven_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark, if some of the texts can have only that.

    >>> proven_mark(["1,8", "7.000"]), proven_mark(["7.000"])
    (',', None)
    """
    return _proven(map(_readings, texts))


def refuse_unproven_mark(texts: Iterable[str], column: str) -> None:
    """Raise if a text is one number with a decimal point and another with a comma, and no other text decides."""
    readings = {text: _readings(text) for text in texts}
    if (doubtful := _doubtful(readings)) and not _proven(readings.values()):
        raise _ambiguous(next(iter(doubtful)), column)


def _doubtful(readings: Mapping[str, Readings]) -> dict[str, tuple[float, float]]:
    return {
        text: (point, comma)
        for text, (point, comma) in readings.items()
        if point != comma and point is not None and comma is not None
    }


def _ambiguous(text: str, column: str) -> ColumnError:
    return ColumnError(
        column,
        f"in '{text}' the mark may be a decimal one or may group thousands.",
        key="decimal",
        way_out='Put decimal = "," or decimal = "." in a mapping file.',
    )


def _proven(readings: Iterable[Readings]) -> str | None:
    marks = {"." if comma is None else "," for point, comma in readings if (point is None) != (comma is None)}
    return marks.pop() if len(marks) == 1 else None


def _likely(doubtful: dict[str, tuple[float, float]], sure: Sequence[float], usual: str | None) -> str | None:
    sizes = [abs(number) for number in sure if number and math.isfinite(number)]
    least, most = min(sizes, default=math.inf) / 10, max(sizes, default=0) * 10
    fitting = [
        mark
        for place, mark in enumerate(".,")
        if 2 * sum(least <= abs(pair[place]) <= most for pair in doubtful.values()) > len(doubtful)
    ]
    has_commas = any("," in text for text in doubtful)
    # A comma between cells rules out a decimal comma only where it is not quoted, and these were.
    expected = None if has_commas and usual == "." else usual
    if len(fitting) == 1:
        (mark,) = fitting
        is_plain = mark == "." and not has_commas  # As the point in a 2.125 among 2 and 3.
        return mark if mark == expected or is_plain or (has_commas and not expected) else None
    if has_commas or usual == ".":
        return expected
    # Elsewhere "7.000" is seven thousand, as often as "2.125" is a fraction.
    return None if all(text.endswith("0") for text in doubtful) or (usual and sizes) else "."


def _readings(text: str) -> Readings:
    if _SIMPLE.fullmatch(text):
        value = _plain(text)
        return value, None if "." in text else value
    return (
        (_read(text, "."), _read(text, ",")) if len(text) < 100 and _NUMBER.fullmatch(text) else (None, None)
    )


def _read(text: str, mark: str) -> float | None:
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^\d{mark}+-]", "", text)
    elif ("," if mark == "." else ".") in text:
        return None
    text = text.replace(",", ".")
    return _plain(text) if re.fullmatch(_PLAIN, text) and math.isfinite(float(text)) else None


def _plain(text: str) -> float:
    """Programs write 78.165 as 78.16499999999999, or read it so."""
    value = float(text)
    return value if len(text) < 13 or value.is_integer() else float(f"{value:.12g}")


def unmistakable(text: str) -> str:
    """A typed number's text, such that no `decimal` setting takes its point to group thousands.

    >>> unmistakable("2.125"), unmistakable("2.12")
    ('2.1250', '2.12')
    """
    return text + "0" if text[-4:-3] == "." and _GROUPED[","].fullmatch(text) else text


def rounded(value: float) -> float:
    """A dose as prescribed: three digits, if that moves it by no more than rounding would.

    >>> [rounded(dose) for dose in (69.96, 70.2, 1.8, 2.333, 2.125, 6996)]
    [70.0, 70.2, 1.8, 2.33, 2.125, 7000.0]
    """
    short = float(f"{value:.3g}")
    return short if abs(short - value) <= 0.002 * abs(value) else value
