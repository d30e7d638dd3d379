"""Whether a definition gives a member of a list as true of some cases only."""

import re

from ontobn.translators.prose.claims import is_occasional

_OFTEN = re.compile(
    r"(?:(?<=\band )|(?<=\band, )|(?<=\bor )|(?<=\bthat )|(?<=\bwhich )|(?<=\bis )|(?<=, )|^)"
    r"(?:(?:most )?(?:often|frequently|commonly|usually)"
    r"|in (?:many|most|certain) (?:cases|patients|individuals))\b(?!-)"
)
# These reach no further than their own member: "fever, sometimes rash, cough", "risk of stroke and palsy, cough".
_CLOSED = re.compile(
    r"(?<=, )(?:sometimes|occasionally|rarely|variably)(?= [^,]+, )"
    r"|\brisk (?:of|for)(?= [^,]+ (?:and|or) (?:(?!of |in )[\w-]+ ){0,3}[\w-]+, (?!including|especially|such as))"
)


def holds_of_some(text: str, start: int) -> bool:
    """Whether the words that begin at `start` are not said of every case.

    >>> text = "marked by risk of stroke and palsy, cough, and in many patients rash"
    >>> [word for word in ("palsy", "cough", "rash") if holds_of_some(text, text.index(word))]
    ['palsy', 'rash']
    """
    before = _CLOSED.sub("", _OFTEN.sub("sometimes", text[:start]))
    return is_occasional(before + text[start:], len(before))
