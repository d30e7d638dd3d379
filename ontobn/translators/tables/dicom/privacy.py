"""Keeping a patient's name and birth date out of what is shown. Exports put them into file names and labels too."""

import re
import unicodedata
from collections.abc import Collection

from ontobn.translators.tables.dicom.attributes import Item, code, text

HIDDEN = "***"
_WORD = re.compile(r"[^\W\d_]{2,}")
_STAND_IN = re.compile(r"\d|\b(anon\w*|patient|phantom|test|plan|boost|qa)\b")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe", "æ": "ae"})


def private_words(file: Item) -> set[str]:
    """The parts of the name in lower case, and the usual spellings of the birth date.

    With no birth date, a name such as Patient 3 is a stand-in. So is one that repeats a numbered patient's id.
    """
    name, born = text(file, "PatientName").lower(), code(file, "PatientBirthDate").replace(".", "")
    if not born and _STAND_IN.search(name):
        return set()
    if (id := text(file, "PatientID").lower()) in name.split("^") and _STAND_IN.search(id):
        name = name.replace(id, "")
    if not name.isascii():
        bare = "".join(one for one in unicodedata.normalize("NFD", name) if not unicodedata.combining(one))
        name = f"{name} {name.translate(_UMLAUTS)} {bare}"
    words = set(_WORD.findall(name))
    if len(born) == 8:
        year, month, day = born[:4], born[4:6], born[6:]
        orders = (year, month, day), (day, month, year), (month, day, year)
        words.update([mark.join(order) for order in orders for mark in ("", "-", ".", "_", "/")])
    return words


def without(words: Collection[str], shown: str) -> str:
    """A short name is hidden only where it is a word of its own.

    >>> without({"li", "smith", "19500131"}, "LiSmith_19500131/pelvis Li.dcm")
    '******_***/pelvis ***.dcm'
    """
    if not words:
        return shown
    spelt = shown if shown.isascii() else unicodedata.normalize("NFC", shown)
    lower = spelt.lower()
    if not (present := [word for word in words if word in lower]):
        return shown
    patterns = (
        f"(?i:{re.escape(word)})" if len(word) > 3 or not word.isascii() else _as_a_word(word)
        for word in sorted(present, key=len, reverse=True)
    )
    return re.sub("|".join(patterns), HIDDEN, spelt)


def _as_a_word(word: str) -> str:
    return f"(?:(?<![A-Za-z])(?i:{word})|{word.title()})(?![a-z])"
