"""Whether the words beside a term speak for or against its being a harm that something present has raised."""

import re
from functools import lru_cache

_BEFORE = re.compile(
    r"""\b(?:
    (?: prevent(?:s|ed|ing|ion\ of)? | prophylaxis\ (?:of|against|for) | protect\w*\ (?:\w+\ )?(?:against|from)
        | treat(?:ing)? | (?:treatment|therapy|management|relief)\ (?:of|for|in) | reliev\w+
        | (?:approved|indicated|prescribed|used|given)\ for | effective\ against | efficacy\ of\ (?:[\w-]+\ ){1,3}in
        | less | fewer | lower | reduc(?:e[sd]?|ing|tion\ (?:in|of)) | improve[sd]? | better
    )\ (?:(?!induc|caus|result|develop|associated|(?:due|after|but)\ )[\w-]+\ ){0,3}
    | (?:patients|people|adults|children|men|women)\ with\ (?:\w+\ ){0,2}
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER = re.compile(
    r" (?:prevention|prophylaxis|relief|responded|fell|declined|improved|patients|survivors)\b"
    r"| (?:vaccin|pandemic|outbreak|screening)"
    r"|(?: \w+){0,3} (?:was|were|is|are) (?:\w+ly )?(?:less|lower|reduced|inversely|negatively)\b",
    re.IGNORECASE,
)
_LACKING = re.compile(
    r"[ -](?:deficien|insufficien|deplet|depriv|cessation|resistant|refractory|free\b)", re.IGNORECASE
)
_HARM = re.compile(
    r"""\b(?: adverse\ (?:effect|event|reaction|drug) | side.effect | tolerated | occurred | experienced
    | (?<!we\ )(?<!was\ )(?<!were\ )developed(?!\ by) | produce[sd] | provoked | elicited | evoked
    | (?:was|were)\ (?:common|frequent|seen|observed|noted)
    | a\ case(?!-) | case\ report | cases\ of | year-old | we\ (?:report|describe)\b ) | toxicit""",
    re.VERBOSE,
)
_DOSING = re.compile(r"\bmg\b|g/kg|\b(?:inject|infus|discontinu|withdraw|overdos|rats?\b|mice\b)")
_SURVEY = re.compile(r"risk factor|questionnaire|survey|cross-sectional|pandemic|adjust")
_MODIFYING = re.compile(
    r"[ -](?:(?!(?:of|in|by|after|with|from|during|following|on|to|under|for)\b)\w+(?<!ed) )?"
)
_LISTING = re.compile(r"(?:, [\w-]+(?: [\w-]+)?)*(?:,? (?:and|or) |, )")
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


@lru_cache(maxsize=64)
def tells_of_harm(sentence: str) -> bool:
    """As a report of side effects, of a case or of an experiment's result does."""
    return bool(_HARM.search(sentence.lower()))


@lru_cache(maxsize=64)
def tells_of_dosing(sentence: str) -> bool:
    """Whether something is given or stopped in it, to people or to animals."""
    return bool(_DOSING.search(sentence.lower()))


@lru_cache(maxsize=1)
def tells_of_a_survey(text: str) -> bool:
    """Such a paper names many things that it does not link, and says outright which it does."""
    return bool(_SURVEY.search(text.lower()))


def stand_together(text: str, cause: tuple[int, int], effect: tuple[int, int]) -> bool:
    """Whether two terms are members of one list, or the effect only says which kind of the cause is meant.

    >>> stand_together("measles vaccination", (8, 19), (0, 7)), stand_together("rash after it", (11, 13), (0, 4))
    (True, False)
    """
    between = min(cause[1], effect[1]), max(cause[0], effect[0])
    return bool(
        _LISTING.fullmatch(text, *between) or (effect < cause and _MODIFYING.fullmatch(text, *between))
    )
