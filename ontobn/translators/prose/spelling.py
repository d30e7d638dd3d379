"""The ways in which running text may write a name: its plurals, spellings, hyphens and case."""

import re
import string
import unicodedata
from collections.abc import Iterator

from ontobn.translators.prose.words import singular

HYPHENS = "-‐‑–−"
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu sigma tau omega".split()
_GREEK = dict(zip("αβγδεζηθκλμστω", _GREEK_NAMES, strict=True))
_SPELT_OUT = str.maketrans(_GREEK | {"æ": "ae", "œ": "oe", "ø": "o", "ß": "beta"})
_SAME_WORD = {"the": "", "I": "1", "ii": "2", "iii": "3", "iv": "4"}
_ENDINGS = {
    **{"isation": "ization", "ised": "ized", "ising": "izing", "fibre": "fiber", "goitre": "goiter"},
    **{
        "stase": "stasis",
        "iase": "iasis",
        "lyse": "lysis",
        "these": "thesis",
        "ose": "osis",
        "itide": "itis",
    },
    **{"omata": "oma", "thrombi": "thrombus", "emboli": "embolus", "calculi": "calculus", "nevi": "nevus"},
}
_OTHER_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")
_ASCII_MARKS = (string.punctuation + string.whitespace).encode()
_BLANKS = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))
_OTHER_MARK = re.compile(r"[^\x00-\x7f](?<![\w\u0300-\u036f\xad])")
_POSSESSIVE = re.compile(r"['’][sS]\b")
_PREFIX = re.compile(r"non|anti|pre|post|hyper|intra|extra|inter|peri|poly|multi|sub|over|co|re")
_JOINT = re.compile(rf"(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?<=...o)(?=...)|(?=(?:{'|'.join(_GREEK_NAMES)})$)")
_MOST_WORDS_KEPT = 500_000


def pieces_of(text: str) -> list[str]:
    """The words, and an empty piece for each further character between two, so that their places can be counted.

    >>> pieces_of("Crohn's (ileal) disease")
    ['Crohn', '', '', '', 'ileal', '', 'disease']
    """
    return blanked(text).split(" ")


def blanked(text: str) -> str:
    """With a space for each character that is in no word."""
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("  ", text)
    if not text.isascii():
        text = _OTHER_MARK.sub(" ", text)
    return text.encode().translate(_BLANKS).decode()


class WordKeys(dict[str, str]):
    """The key under which the forms of each word meet. That of "the" is empty.

    >>> [WordKeys()[word] for word in ("Tumours", "TNFα", "MIs", "II", "Sjögren", "metastases")]
    ['tumor', 'tnfalpha', 'mi', '2', 'sjogren', 'metastasis']
    """

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_WORDS_KEPT:
            self.clear()
        self[word] = key = _word_key(word)
        return key


def _word_key(word: str) -> str:
    if word.endswith("s") and len(word) > 2 and word[:-1].isupper():
        word = word[:-1]
    plain = word.lower()
    if not plain.isascii():
        plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", plain))).translate(_SPELT_OUT)
    if (same := _SAME_WORD.get(word, _SAME_WORD.get(plain))) is not None:
        return same
    key = singular(plain).replace("sulph", "sulf")
    if (ending := _OTHER_ENDING.search(key)) and (key != plain or not ending[0].endswith(("se", "de"))):
        return key[: ending.start()] + _ENDINGS[ending[0]]
    return key


def beginnings(key: str) -> list[str]:
    """The first parts of a word after which some writers put a hyphen.

    >>> beginnings("preeclampsia"), beginnings("il6"), beginnings("cardiotoxicity")
    (['pre'], ['il'], ['cardio', 'cardioto'])
    """
    prefix = _PREFIX.match(key)
    return [
        *([prefix[0]] if prefix else []),
        *(key[: one.start()] for one in _JOINT.finditer(key) if one.start()),
    ]


def is_spaced_alike(first: str, second: str, keys: WordKeys) -> bool:
    """Of two phrases with the same letters. A hyphen may stand for a space or for nothing, but a space parts words.

    >>> [is_spaced_alike(*pair, WordKeys()) for pair in (("IL 6", "IL6"), ("a trophy", "atrophy"), ("1-2", "12"))]
    [True, False, False]
    """
    ours, theirs = dict(_gaps(first, keys)), dict(_gaps(second, keys))
    return not any((ours | theirs)[place] for place in ours.keys() ^ theirs.keys())


def _gaps(phrase: str, keys: WordKeys) -> Iterator[tuple[int, bool]]:
    """For each gap between words, the number of letters before it, and whether it cannot be closed."""
    place = letters = 0
    previous = ""
    for piece in pieces_of(phrase):
        if key := keys[piece]:
            if previous:
                digits = previous[-1].isdigit() + key[0].isdigit()
                is_joint = phrase[place - 1] in HYPHENS or previous == "non" or key in _GREEK_NAMES
                yield letters, digits == 2 or not (digits or is_joint)
            previous, letters = key, letters + len(key)
        place += len(piece) + 1
