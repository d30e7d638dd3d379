"""What the text of a cell means: a number, a date, an interval, or a name however it is spelt."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ontobn.errors import OntobnError

MISSING_MARKS = frozenset(
    {"", "na", "n/a", "nan", "null", "?", ".", "<na>", "nat", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)

_NUMBER = re.compile(r"([+-]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[+-]?\d+)?) ?(?:gy)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_SIMPLE = re.compile(r"-?\d{1,99}(?:\.(?:\d\d?|\d{4,}))?")
"""A number that no setting would read otherwise."""
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ t]\d\d:\d\d:\d\d(?:\.\d{1,6})?)?")
_SPACED_UNIT = re.compile(r"(?<=\d) (?=[^\W\d])")
_DATE = re.compile(
    r"(\d{1,4})[-./ ]+(\d{1,2}|[a-z]{3,9})[-./, ]+(\d{1,4})"
    r"(?:[ t,]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?.*)?"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_EPOCH = datetime.datetime(1970, 1, 1)


class ColumnError(OntobnError):
    """A column cannot be read without a guess."""

    def __init__(self, column: str, reason: str) -> None:
        super().__init__(f"Column '{column}': {reason}")
        self.column = column


def tidy(text: str) -> str:
    """Without padding, and without the apostrophe that keeps a cell from being a formula."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("\0", " ").split())
    return text[1:] if text[:1] == "'" and text[1:2] in tuple("=+-@") else text


def key(text: str) -> str:
    """What all spellings of a name share.

    >>> key("IMRT ") == key("imrt"), key("6 MV") == key("6mv"), key("T1_a") == key("T1 A")
    (True, True, True)
    """
    if not text.strip("0123456789.-"):  # Most of a long column is like this.
        return text
    text = unicodedata.normalize("NFKC", tidy(text)).casefold().replace("_", " ").replace("−", "-")
    text = _SPACED_UNIT.sub("", " ".join(text.split()))
    return text[:-1] if text[-1:] == "." and text[-2:-1].isalpha() else text


def name_key(text: str) -> str:
    """What all spellings of a heading share.

    >>> name_key("In-hospital_death") == name_key("in hospital\\ndeath")
    True
    """
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


def number_text(value: float) -> str:
    return f"{value + 0.0:.{17 if value % 1 == 0 else 12}g}"


def derived_text(value: float, *, truth: bool) -> str:
    """A derived column's value, which is that of a condition if `truth`."""
    return "" if value != value else ("yes" if value else "no") if truth else number_text(value)


def numbers(
    keys: Sequence[str], column: str, *, decimal: str | None = None, usual: str | None = None
) -> list[float]:
    """Each key's number, or NaN. The column as a whole tells whether a comma is a decimal mark.

    Where it cannot, as in "1,234", the user's `decimal` decides, or else the mark that is `usual` for the file.

    >>> numbers(["2", "2.0", "2,0", "70gy", "1.234,5", "x"], "dose")
    [2.0, 2.0, 2.0, 70.0, 1234.5, nan]
    """
    readings = list(map(_readings, keys))
    doubtful = [
        text.removesuffix("gy")
        for text, (point, comma) in zip(keys, readings, strict=True)
        if point != comma and None not in (point, comma)
    ]
    mark = decimal
    if doubtful and not mark:
        proven = {
            "." if comma is None else "," for point, comma in readings if (point is None) != (comma is None)
        }
        commas = [text for text in doubtful if "," in text]
        # Among decimal commas "7.000" is seven thousand, as often as "2.125" is a fraction.
        thousands = usual == "," and all(text.endswith("0") for text in doubtful)
        mark = proven.pop() if len(proven) == 1 else usual if commas else None if thousands else "."
        if mark is None:
            raise ColumnError(
                column,
                f"in '{doubtful[0]}' the mark may be a decimal one or may group thousands. "
                'Put decimal = "," or decimal = "." in a mapping file.',
            )
    ordered = (pair[::-1] if mark == "," else pair for pair in readings)
    return [
        first if first is not None else second if second is not None else math.nan
        for first, second in ordered
    ]


def _readings(text: str) -> tuple[float | None, float | None]:
    """With a decimal point, and with a decimal comma."""
    if _SIMPLE.fullmatch(text):
        value = _plain(text)
        return value, None if "." in text else value
    match = _NUMBER.fullmatch(text)
    return (_read(match[1].strip(), "."), _read(match[1].strip(), ",")) if match else (None, None)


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


def compact_day(number: float) -> float:
    """A date in DICOM's form as days since 1970, or NaN.

    >>> compact_day(19700201), compact_day(19701301)
    (31.0, nan)
    """
    if 19000000 < number < 21000000 and number % 1 == 0:
        with suppress(ValueError):
            return float((datetime.datetime.fromisoformat(str(int(number))) - _EPOCH).days)
    return math.nan


def days(keys: Sequence[str], column: str, *, order: str | None = None) -> list[float]:
    """Each key's date as days since 1970, or NaN. The column as a whole tells whether the day comes first.

    >>> days(["1970-01-03", "02/01/1970", "13.1.1970 12:00", "4 jan 1970"], "start")
    [2.0, 1.0, 12.5, 3.0]
    """
    readings = list(map(_day_readings, keys))
    doubtful = [
        text
        for text, (one, other) in zip(keys, readings, strict=True)
        if one != other and None not in (one, other)
    ]
    if doubtful and not order:
        proven = {
            "day first" if other is None else "month first"
            for one, other in readings
            if (one is None) != (other is None)
        }
        if len(proven) != 1 and not all("." in text[:3] for text in doubtful):
            raise ColumnError(
                column,
                f"in '{doubtful[0]}' the day or the month may come first. "
                'Put dates = "day first" or dates = "month first" in a mapping file.',
            )
        order = proven.pop() if len(proven) == 1 else "day first"
    place = order == "month first"
    return [math.nan if pair[place] is None else pair[place] for pair in readings]  # type: ignore[misc]


def _day_readings(text: str) -> tuple[float | None, float | None]:
    """With the day first, and with the month first."""
    if _ISO.fullmatch(text):
        try:
            day = (datetime.datetime.fromisoformat(text) - _EPOCH).total_seconds() / 86400
        except ValueError:
            return None, None
        return day, day
    text = re.sub(r"(?<=\d)(?=[a-z]{3})", " ", re.sub(r"^([a-z]{3,9})\.? (\d{1,2})\b,?", r"\2 \1", text))
    match = _DATE.fullmatch(text)
    return (_day(match, True), _day(match, False)) if match else (None, None)


def _day(match: re.Match[str], day_first: bool) -> float | None:
    first, middle, last, hour, minute, second, half = match.groups()
    if len(first) == 4:
        year, month, day = first, middle, last
    else:
        year, (day, month) = last, (first, middle) if day_first or middle.isalpha() else (middle, first)
    if len(year) not in (2, 4):
        return None
    with suppress(ValueError):
        number = _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
        hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
        # No record is from later than next year, so 55 is a birth in 1955.
        century = 0 if len(year) == 4 else 2000 if 1999 + int(year) <= datetime.date.today().year else 1900
        moment = datetime.datetime(century + int(year), number, int(day), hours, int(minute or 0))
        return ((moment - _EPOCH).total_seconds() + float(second or 0)) / 86400
    return None


def rounded(value: float) -> float:
    """A dose as prescribed: three digits, if that moves it by no more than rounding would.

    >>> [rounded(dose) for dose in (69.96, 70.2, 1.8, 2.333, 2.125, 6996)]
    [70.0, 70.2, 1.8, 2.33, 2.125, 7000.0]
    """
    short = float(f"{value:.3g}")
    return short if abs(short - value) <= 0.002 * abs(value) else value


class Interval(NamedTuple):
    low: float
    high: float
    has_low: bool = True
    has_high: bool = True


_N = r"(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
_OPEN = re.compile(rf"(<=?|>=?|≤|≥) ?{_N}|{_N} ?\+")
_CLOSED = re.compile(rf"([\[(]?){_N} ?(?:-|–|to|, |;|\.\.) ?(<?){_N}([\])]?)")


def intervals(states: Sequence[str]) -> list[Interval | None]:
    """The numbers that each state stands for. Where "0-24" meets "24-48", 24 belongs to the second.

    >>> intervals(["<5", "5-12", "12+", "none"])[1]
    Interval(low=5.0, high=12.0, has_low=True, has_high=False)
    """
    found = [_interval(tidy(state).lower()) for state in states]
    starts = {one.low for one in found if one and one.has_low}
    return [
        one._replace(has_high=False) if one and one.high in starts and one.low > -math.inf else one
        for one in found
    ]


def _interval(text: str) -> Interval | None:
    if match := _OPEN.fullmatch(text):
        sign, bound = match[1] or ">=", float(match[2] or match[3])
        strict = sign in "<>"
        return (
            Interval(-math.inf, bound, has_high=not strict)
            if sign[0] in "<≤"
            else Interval(bound, math.inf, not strict)
        )
    match = _CLOSED.fullmatch(text)
    if match and float(match[2]) < float(match[4]):
        return Interval(float(match[2]), float(match[4]), match[1] != "(", not match[3] and match[5] != ")")
    return None
