"""Whether a sentence denies, hedges or only asks what some of its words say.

A cue such as "not" or "may" reaches forward to the end of its clause, and a few, such as "was ruled out", reach back.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

Span = tuple[int, int]

_CONTRAST = (
    r"[;:]|\.(?:\s|$)|\b(?:but|however|(?:al)?though|whereas|while|whilst|except|because|despite|instead|rather"
    r"|nevertheless|(?<!not )yet)\b|, (?:which|who|suggesting|indicating)\b"
)
_AUXILIARY = r"(?:is|are|was|were|ha[sd]|have|do|does|did|can|could|may|might|will)"
_VERB = (
    rf"(?:{_AUXILIARY}|(?:cause|induce|increase|reduce|produce)[sd]|prevent(?:s|ed)|results|leads|presents"
    r"|developed)(?![a-z])"
)
_CLAUSE_END = re.compile(
    rf"{_CONTRAST}|\band (?:that|it|they|we|this|{_VERB})(?![a-z])|, and (?:\w+ ){{1,3}}{_VERB}"
)
_PHRASE_END = re.compile(
    rf"{_CONTRAST}|\b(?:and|with|that|which|who|{_VERB})(?![a-z])|,(?!(?:[^,;.]{{1,30}},){{0,6}}[^,;.]{{0,30}} n?or )"
)
_BRACKETS = re.compile(r"\([^()]*\)")

_DENIAL = re.compile(
    r"""\b(?:
    (?P<clause>
        (?<!but\ )not(?!\ (?:only|just|merely|limited|uncommon|infrequent|surprising|always|all\b|(?:\w+\ )?
            (?:previously|been\ (?:previously\ )?(?:reported|described))))
        |\w+n['’]t|cannot(?!\ be\ (?:ruled|excluded))|never|neither|nor|none|unlikely|unrelated|unaffected
        |fail(?:s|ed)?\ to|unable\ to|ineffective|(?:no|little|insufficient|lack\ of)\ (?:\w+\ ){0,3}?
        (?:evidence|associations?|relation(?:ship)?s?|links?|correlations?|differences?|effects?|role|increased?
            |stud(?:y|ies)|trials?|data|proof))
    |(?P<phrase>no(?!\ (?:doubt|more\ than|less\ than))|(?<!with\ or\ )(?<!with\ and\ )without|absence\ of
        |(?<=but\ )not(?:(?:\ \w+ed)?\ (?:by|with))?
        |free\ (?:of|from)|negative\ for|rather\ than|instead\ of|independent(?:ly)?\ of)
    )\b(?!-)""",
    re.VERBOSE,
)
_DENIAL_AFTER = re.compile(
    r"\b(?:is|are|was|were|been) (?:\w+ly )?(?:absent|ruled out|excluded|refuted|unlikely"
    r"|not (?:\w+ly )?(?:seen|found|observed|noted|detected|present|significant|confirmed|shown|supported|evident))\b"
    r"|\b(?:are|were) (?:un|not (?:\w+ly )?)(?:associated|related|correlated|linked)\b(?! (?:with|to)\b)"
    r"|\b(?:(?:was|were) (?:similar|comparable|the same)|did not differ)\b"
)
_TAKEN_BACK = re.compile(
    r"\b(?:but|(?:al)?though|however) ?,? (?:(?:this|it|that|these|the) (?:\w+ )?)?"
    r"(?:(?:was |were |is )?(?:not |non-?|in)(?:statistically )?significant(?:ly)?(?: so)?"
    r"|(?:did not|failed to) reach (?:statistical )?significance)(?= ?[.,;(]|$)"
)
_OCCASION = re.compile(
    r"\b(?:can|sometimes|occasionally|rarely|variably|less (?:commonly|often|frequently)"
    r"|in (?:some|rare|severe) (?:cases|patients|individuals)|risk (?:of|for)|(?:predisposition|susceptibility) to)\b"
)
_HEDGE = re.compile(
    r"\b(?:may|might|could|possibl[ey]|probabl[ey]|perhaps|potential(?:ly)?|presum(?:ably|ed)|putative(?:ly)?"
    r"|apparently|suspected|(?<!more )(?<!less )likely|(?:appears?|appeared|seems?|seemed) to"
    r"|(?:thought|believed|proposed|postulated|hypothesi[sz]ed|suggested|speculated?) (?:to|that))\b(?!-)"
)
_STUDYING = (
    "(?:determin|investigat|assess|evaluat|examin|test|stud[yi]|compar|explor|clarif[yi]|elucidat|ascertain|estimat"
    "|analy[sz]|quantif[yi]|measur)"
)
_QUESTION = re.compile(
    rf"\b(?:whether|to {_STUDYING}e?|we (?:\w+ )?{_STUDYING}ed|(?:study|trial|review) {_STUDYING}e?[sd]|aim(?:s|ed)?"
    r"|(?:purpose|objective|goal)s? (?:of|was|is|were)|hypothesi[sz]ed?"
    r"|(?<!support the )(?<!supports the )(?:hypothesis|possibility) that|sought to|(?:unclear|unknown|known) if)\b"
)
_QUESTION_AFTER = re.compile(
    rf"\b(?:is|are|was|were|been|be|remains?) (?:\w+ly |not |still |also )?"
    rf"(?:{_STUDYING}ed|unclear|unknown|uncertain|controversial|debated)\b"
)
_ANSWER = re.compile(r";|\b(?:found|showed|show|shows|conclude|observed|demonstrated?) that\b|\band found\b")


def is_denied(text: str, start: int, end: int | None = None) -> bool:
    """Whether the text denies the words that begin at `start`.

    >>> text = "It causes fever without rash or cough, but does not cause pain."
    >>> [word for word in ("causes", "fever", "rash", "cough", "pain") if is_denied(text, text.index(word))]
    ['rash', 'cough', 'pain']
    """
    return _touches(denied_spans(text), start, end)


def is_hedged(text: str, start: int, end: int | None = None) -> bool:
    """Whether the text gives the words that begin at `start` as no more than possible.

    >>> text = "It causes fever and may cause rash; it causes pain."
    >>> [word for word in ("fever", "rash", "pain") if is_hedged(text, text.index(word))]
    ['rash']
    """
    return _touches(hedged_spans(text), start, end)


def is_asked(text: str, start: int, end: int | None = None) -> bool:
    """Whether the words that begin at `start` belong to a question or to the aim of a study.

    >>> is_asked("We tested whether it causes fever.", 21), is_asked("It causes fever.", 3)
    (True, False)
    """
    return _touches(asked_spans(text), start, end)


@lru_cache(maxsize=64)
def asked_spans(text: str) -> tuple[Span, ...]:
    """The stretches that ask, each with its cue."""
    plain = _plain(text)
    spans = [(cue.start(), _scope_end(plain, cue.end(), _ANSWER)) for cue in _QUESTION.finditer(plain)]
    spans += [(_clause_start(plain, cue.start()), cue.end()) for cue in _QUESTION_AFTER.finditer(plain)]
    return (*spans, (0, plain.rfind("?") + 1))


@lru_cache(maxsize=64)
def denied_spans(text: str) -> tuple[Span, ...]:
    """The stretches that are denied, each with its cue."""
    plain = _plain(text)
    spans = [
        (cue.start(), _scope_end(plain, cue.end(), _CLAUSE_END if cue["clause"] else _PHRASE_END))
        for cue in _DENIAL.finditer(plain)
    ]
    spans += [(_clause_start(plain, cue.start()), cue.end()) for cue in _DENIAL_AFTER.finditer(plain)]
    if "significan" in plain:
        spans += [(_clause_start(plain, cue.start()), cue.end()) for cue in _TAKEN_BACK.finditer(plain)]
    return tuple(spans)


def is_occasional(text: str, start: int) -> bool:
    """Whether the text gives the words that begin at `start` as true of some cases only.

    >>> text = "It causes fever and sometimes rash."
    >>> [word for word in ("fever", "rash") if is_occasional(text, text.index(word))]
    ['rash']
    """
    return _touches(_occasional_spans(text), start, None)


@lru_cache(maxsize=64)
def _occasional_spans(text: str) -> tuple[Span, ...]:
    plain = _plain(text)
    return tuple((cue.end(), _scope_end(plain, cue.end(), _CLAUSE_END)) for cue in _OCCASION.finditer(plain))


@lru_cache(maxsize=64)
def hedged_spans(text: str) -> tuple[Span, ...]:
    """The stretches that are hedged, each with its cue."""
    plain = _plain(text)
    return tuple((cue.start(), _scope_end(plain, cue.end(), _CLAUSE_END)) for cue in _HEDGE.finditer(plain))


def _plain(text: str) -> str:
    """In lower case, letter for letter. The underscores of `has_symptom` are spaces."""
    return text.replace("İ", "I").lower().replace("_", " ")


def _touches(spans: tuple[Span, ...], start: int, end: int | None) -> bool:
    return any(first < (end or start + 1) and start < last for first, last in spans)


def _scope_end(text: str, start: int, ending: re.Pattern[str]) -> int:
    """A cue within brackets ends with them, and one outside them passes over them."""
    for first, last in _stretches_outside_brackets(text, start):
        closing = text.find(")", first, last)
        found = ending.search(text, first, last if closing < 0 else closing)
        if found or closing >= 0:
            return found.start() if found else closing
    return len(text)


def _stretches_outside_brackets(text: str, start: int) -> Iterator[Span]:
    for aside in _BRACKETS.finditer(text, start):
        yield start, aside.start()
        start = aside.end()
    yield start, len(text)


def _clause_start(text: str, end: int) -> int:
    return max((found.start() for found in _CLAUSE_END.finditer(text, 0, end)), default=0)
