"""Units in cells and headings. Only known ones count, since 3D, 5FU and 6 MV are names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from ontobn.cells.values import key


class Unit(NamedTuple):
    """Units of one `quantity` convert by their `size`."""

    name: str
    quantity: str
    size: float = 1


GRAY, CENTIGRAY = Unit("Gy", "dose"), Unit("cGy", "dose", 0.01)

_MOST_GRAYS = 170
"""Doses with no unit are in cGy if their median is higher."""
_SIZES: dict[str, dict[str, float]] = {
    "dose": {"Gy gray grays gye cge gy(rbe) gyrbe": 1, "cGy centigray rad rads": 0.01, "mGy": 0.001},
    "mass": {"kg": 1e3, "g": 1, "mg": 1e-3, "µg ug mcg": 1e-6, "ng": 1e-9, "pg": 1e-12, "lb lbs": 453.59237},
    "length": {"m": 1, "cm": 0.01, "mm": 0.001},
    "area": {"m2": 1, "cm2": 1e-4, "mm2": 1e-6},
    "volume": {"L": 1, "dL": 0.1, "mL cc ccm cm3": 1e-3, "µL ul mm3": 1e-6, "nL": 1e-9, "fL": 1e-15},
    "amount": {"mol": 1, "mmol": 1e-3, "µmol umol": 1e-6, "nmol": 1e-9, "pmol": 1e-12},
    "equivalents": {"mEq": 1},
    "activity": {"U iu": 1, "mIU": 1e-3},
    "monitor units": {"MU": 1},
    "time": {
        "years year yr yrs y": 365.25,
        "months month mo": 365.25 / 12,
        "weeks week wk wks": 7,
        "days day d": 1,
        "hours hour hr hrs h": 1 / 24,
        "minutes minute min mins": 1 / 1440,
        "seconds second sec s": 1 / 86400,
    },
    "pressure": {"mmHg": 1, "kPa": 7.50062, "cmH2O": 0.735559},
    "fractions": {"fractions fraction fx fxs fr #": 1},
    "share": {"% percent": 1},
    "pulse": {"bpm": 1},
    "Celsius": {"°C": 1},
    "Fahrenheit": {"°F": 1},
    "energy": {"MV": 1},
    "electron energy": {"MeV": 1},
    "tube voltage": {"kV": 1},
}
_UNITS = {
    key(spelling): Unit(spellings.split()[0], quantity, size)
    for quantity, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
_NAMES_IN_CELLS = {"m", "d", "h", "s", "u", "l", "g", "y", "mv", "mev", "kv"}
"""After a number these make a name, such as 3D or 6 MV. In a heading they are units."""
_AMOUNT_AND_MORE = re.compile(r"[\d<>≤≥=+\-.,\[(].{,40}(?:\D|[a-z][23])")
_LONGEST = 300
_BRACKETS = re.compile(r"(.*?\S)\s*[(\[]([^()\[\]]*)[)\]]\s*")
_MEASURE = re.compile(r"n|#|(?i:no\.?|count|score|points?|units?|pack[- ]?years?)|.*(?:/|\d ?[-–=]).*")
"""What else a heading's brackets say of how its values are written: (n), (yes/no), (1-4)."""
_DOSE_WORD = re.compile(r"(?i)(?<![a-z\d])(?<!\d )(c?gy)(?![a-z])")


@lru_cache(maxsize=1024)
def unit_named(text: str) -> Unit | None:
    """
    >>> unit_named("cgy/fx"), unit_named("mg/dl").name, unit_named("planned")
    (Unit(name='cGy', quantity='dose', size=0.01), 'mg/dL', None)
    """
    above, _, below = (part.replace(" ", "") for part in key(text).removeprefix("in ").partition("/"))
    if not below:
        return _UNITS.get(above)
    one, per = _UNITS.get(above, None if above else Unit("", "count")), _UNITS.get(below)
    if above == "mu":  # In a concentration these are no monitor units.
        one = _UNITS["miu"]
    if one and one.quantity == "dose" and below in ("f", "fx", "fr", "fraction"):
        return one
    return (
        Unit(f"{one.name}/{per.name}", f"{one.quantity}/{per.quantity}", one.size / per.size)
        if one and per
        else None
    )


def without_unit(spelt: str) -> tuple[str, Unit | None]:
    """A cell's `key`, and the unit at its end.

    >>> without_unit("6000cgy")[0], without_unit("<5mg/l")[0], without_unit("3d")
    ('6000', '<5', ('3d', None))
    """
    for split in range(len(spelt) - 1, 0, -1) if _AMOUNT_AND_MORE.fullmatch(spelt) else ():
        if spelt[split - 1] in "0123456789+])" and not spelt[split].isdecimal():
            name = spelt[split:].strip()
            if name not in _NAMES_IN_CELLS and (unit := unit_named(name)):
                return spelt[:split], unit
    return spelt, None


def heading_unit(heading: str) -> Unit | None:
    """
    >>> [heading_unit(text) for text in ("Dose [cGy]", "dose_cgy", "V20 Gy")] == [CENTIGRAY, CENTIGRAY, None]
    True
    """
    if len(heading) < _LONGEST and (match := _BRACKETS.fullmatch(heading)):
        return None if match[2] == "M" else unit_named(match[2])  # Stage (M) is not in metres.
    return unit_named(match[1]) if (match := _DOSE_WORD.search(heading)) else None


def heading_without_unit(heading: str) -> str:
    """
    >>> [heading_without_unit(text) for text in ("Dose (Gy)", "Sex (m/f)", "Dose (planned)")]
    ['Dose', 'Sex', 'Dose (planned)']
    """
    match = len(heading) < _LONGEST and _BRACKETS.fullmatch(heading)
    return match[1] if match and (heading_unit(heading) or _MEASURE.fullmatch(match[2].strip())) else heading


def dose_unit(plain: Sequence[float]) -> Unit:
    """That of doses which were written with none."""
    return CENTIGRAY if plain and median(map(abs, plain)) > _MOST_GRAYS else GRAY


def usual_unit(written: Iterable[Unit]) -> Unit | None:
    """The commonest, of the quantity that most values have. With none, values such as 10 mg and 5 mL are names."""
    units = Counter(written)
    quantities = Counter(unit.quantity for unit in units.elements())
    quantity, count = quantities.most_common(1)[0]
    alike = [unit for unit in units if unit.quantity == quantity and 2 * count > quantities.total()]
    return min(alike, key=lambda unit: (-units[unit], unit.size), default=None)
