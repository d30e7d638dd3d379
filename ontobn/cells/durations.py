"""Times that count from the start of a stay, such as 37:15."""

import math
import re

_DURATION = re.compile(
    r"""(?:(\d+)[ ]?days?,?[ ]?|1900-01-([0-3]\d)[ t]?|1899-12-3[01][ t]?|(-)|\+)?
        (?:(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?)?""",
    re.VERBOSE,
)
"""A spreadsheet that shows a duration as a date counts its days from the start of 1900."""


def elapsed_days(spelt: str) -> float:
    """Of a `key`, or NaN. Two numbers are hours and minutes.

    >>> [elapsed_days(text) for text in ("36:00", "1day, 12:00:00", "1900-01-01t12:00:00", "-6:00", "8:00pm")]
    [1.5, 1.5, 1.5, -0.25, nan]
    """
    if not (match := _DURATION.fullmatch(spelt)) or not any(match.group(1, 2, 4)):
        return math.nan
    days, date, sign, hours, minutes, seconds = match.groups()
    total = int(hours or 0) * 3600 + int(minutes or 0) * 60 + float((seconds or "0").replace(",", "."))
    return (int(days or date or 0) + round(total, 1) / 86400) * (-1 if sign else 1)


def elapsed_text(days: float) -> str:
    """
    >>> elapsed_text(0), elapsed_text(1.5), elapsed_text(-0.25)
    ('00:00', '36:00', '-06:00')
    """
    hours, minutes = divmod(round(abs(days) * 1440), 60)
    return f"{'-' if days < 0 else ''}{hours:02}:{minutes:02}"
