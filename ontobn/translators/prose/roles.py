"""Whether the words beside a term speak against its being a harm that something present has raised."""

import re

_BEFORE = re.compile(
    r"""\b(?:
    (?: prevent(?:s|ed|ing|ion\ of)? | prophylaxis\ (?:of|against|for) | protect\w*\ (?:\w+\ )?(?:against|from)
        | treat(?:ing)? | (?:treatment|therapy|management|relief)\ (?:of|for|in) | reliev\w+
        | (?:approved|indicated|prescribed|used|given)\ for | efficacy\ of\ (?:[\w-]+\ ){1,3}in
        | less | fewer | lower | reduc(?:e[sd]?|ing|tion\ (?:in|of)) | improve[sd]? | better
    )\ (?:(?!induc|caus|result|develop|associated|(?:due|after|but)\ )[\w-]+\ ){0,3}
    | (?:patients|people|adults|children|men|women)\ with\ (?:\w+\ ){0,2}
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER = re.compile(
    r" (?:prevention|prophylaxis|relief|responded|fell|declined|improved|patients|survivors)\b"
    r"|(?: \w+){0,3} (?:was|were|is|are) (?:\w+ly )?(?:less|lower|reduced|inversely|negatively)\b",
    re.IGNORECASE,
)
_LACKING = re.compile(
    r"[ -](?:deficien|insufficien|deplet|depriv|cessation|resistant|refractory|free\b)", re.IGNORECASE
)
_REACH = 80


def is_countered(text: str, start: int, end: int) -> bool:
    """Whether the term is what is treated, prevented or lessened, or what the patients had to begin with.

    >>> text = "In patients with gout, it prevented new falls but caused rash."
    >>> [word for word in ("gout", "falls", "rash") if is_countered(text, at := text.index(word), at + len(word))]
    ['gout', 'falls']
    """
    return bool(_AFTER.match(text, end) or _BEFORE.search(text, max(0, start - _REACH), start))


def is_lacking(text: str, end: int) -> bool:
    """Whether the term that ends here is missing or does not act, as in "iron deficiency" and "drug-resistant"."""
    return bool(_LACKING.match(text, end))
