"""The text of a cell or a heading, however it is spelt; and the marks that people put for a blank."""

import re
import unicodedata
from collections.abc import Sequence

from ontobn.errors import OntobnError

_BLANK_MARKS = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a",
        "n. a",
        "n/d",
        "k.a",
        "k. a",
        "n.v.t",
        "nvt",
        "nan",
        "nat",
        "?",
        "??",
        ".",
        "..",
        "\\n",
    }
    | {"null", "(null)", "<null>", "[null]", "<na>", "(blank)", "<missing>", "(missing)", "not available"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]"}
)
_SPREADSHEET_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d][\w/]*[!?]|n/[abd]|nv|i/t|н/д|yok|brak)|err:\d+")
"""In any language: #DIV/0!, #WERT!, #N/A, #NV."""
_SAS_BLANK = re.compile(r"\.[a-z]")
_SPACED_UNIT = re.compile(
    r"(?<=\d) (?=[^\W\d])|(?<=[<>≤≥=]) (?=\d)|(?<=\d) (?=\+)|(?<=\d \+) |(?<=\d\+) (?=\d)"
)
_SIGN = re.compile(r"[+<>≤≥%]|(?<=\S)[-−](?=$|[)\]/,;])|(?<=\w)[-−](?= )|(?<=\d)[\W_]+(?=\d)")


class ColumnError(OntobnError):
    """A column cannot be read without a guess.

    If a `key` of the mapping settles that, `problem` is the message without the `way_out`, which names the key.
    """

    def __init__(self, column: str, reason: str, *, key: str | None = None, way_out: str = "") -> None:
        self.column, self.key = column, key
        self.problem = f"Column '{column}': {reason}"
        super().__init__(f"{self.problem} {way_out}".rstrip())


def tidy(text: str) -> str:
    """Without padding, and without the apostrophe that keeps a cell from being a formula."""
    if _is_bare(text):
        return str(text)
    text = " ".join(unicodedata.normalize("NFC", text).replace("\0", " ").split())
    return text[1:] if text[:1] == "'" and text[1:2] in tuple("=+-@") else text


def key(text: str) -> str:
    """What all spellings of a name share.

    >>> key("IMRT ") == key("imrt"), key("6 MV") == key("6mv"), key("T1_a") == key("T1 A")
    (True, True, True)
    """
    if not text.strip("0123456789.-"):  # Most of a long column is like this.
        return text
    if _is_bare(text):
        return text.lower()
    text = unicodedata.normalize("NFKC", tidy(text)).casefold().replace("_", " ").replace("−", "-")
    text = _SPACED_UNIT.sub("", " ".join(text.split()))
    return text[:-1] if text[-1:] == "." and text[-2:-1].isalpha() else text


def name_key(text: str) -> str:
    """What all spellings of a heading share. Signs stay, since they tell names apart.

    >>> name_key("In-hospital_death") == name_key("in hospital\\ndeath")
    True
    >>> [name_key(text) for text in ("ER+", "ER-", "ER", "V2.0", "V20")]
    ['er+', 'er-', 'er', 'v2.0', 'v20']
    """
    if _is_bare(text):
        return text.lower()
    text = unicodedata.normalize("NFKD", text).casefold().strip()
    pieces, end = [], 0
    for match in _SIGN.finditer(text):
        sign = match[0].replace("−", "-")
        is_between_digits = (
            text[match.start() - 1 : match.start()].isdecimal() and text[match.end() :][:1].isdecimal()
        )
        pieces += [re.sub(r"[\W_]", "", text[end : match.start()]), "." if is_between_digits else sign]
        end = match.end()
    return "".join(pieces) + re.sub(r"[\W_]", "", text[end:])


def _is_bare(text: str) -> bool:
    return text.isascii() and text.isalnum()


def headings(cells: Sequence[str]) -> list[str]:
    return [tidy(cell.replace("\ufeff", "")) for cell in cells]


def is_blank_mark(spelt: str) -> bool:
    """Of a `key`.

    >>> [is_blank_mark(key(text)) for text in ("n.a.", "#NV", "#WERT!", "None", "NX", "#1")]
    [True, True, True, False, False, False]
    """
    return spelt in _BLANK_MARKS or bool(_SPREADSHEET_ERROR.fullmatch(spelt) or _SAS_BLANK.fullmatch(spelt))
