"""The shape of a noun phrase: its head word, and whether it is a whole name or a fragment of one."""

import re

from ontobn.translators.prose.words import ARTICLES, BODY_PARTS, PREPOSITIONS, words_of

Words = tuple[str, ...]

# These only introduce the thing: "sudden onset of headache" is a headache.
INTRODUCTION = re.compile(
    r"^(?:(?:[\w-]+ ){1,3}inheritance (?:of|with)|(?:symptoms|signs) of"
    r"|(?:(?:early|late|subsequent|eventual|gradual|rapid|progressive|variable|multiple|frequent) )?"
    r"(?:formation|development|presence|eruption) of|(?:\w+ )?(?:triad|association|degrees?) of"
    r"|(?P<time>(?:[\w-]+ ){0,3}onset (?:(?:in|at|during|before|after|between) .{1,50} )?of(?! life| age)"
    r"|(?P<how>(?:\w+ (?:or|and) )?\w+ )?(?:episodes?|bouts?|attacks?|periods) of))\s+(?:an? |the )?"
    r"|(?<!bone)(?<!cell)(?<!tissue)(?<!tooth)(?<!enamel) formation$"  # These are meant to form.
)
_ADJECTIVE = re.compile(
    r"(?:[a-z]{2}(?:al|ic|ous|ar|ed|ive|ful|less|ary|ory|ile|ant|ent|ible|able|oid|ish|iform|-like)|[a-z]-$"
    r"|\b(?:itchy|scaly|bloody|watery|dry|soft|hard|tender|swollen|severe|mild|moderate|acute|intense|red|white|large"
    r"|small|upper|lower|high|low|raw|prickling|de novo|partial|complete|thin|thick|short|long|left|right|unknown"
    r"|benign|diffuse|sparse|brittle|flat|broad|narrow|wide|deep|slow|rapid|poor|fine|coarse|early|late|motor|cardiac"
    r"|anterior|posterior|multiple|single|rare|profound|firm|round|smooth|rough|dark|pale|yellow|brown|black|blue"
    r"|greasy|sudden|inner|outer|simple|solid|weak|stiff|loose|dense|onset|medium"
    r"|extra|missing|relapsing|recurring))$"
)
_NOUNS_LIKE_ADJECTIVES = re.compile(
    r"(?:ment|animal|mammal|rodent|agent|patient|infant|acid|fluid|material|chemical|metal|colic|bleed|seed|scar"
    r"|withdrawal|bile|thyroid|steroid|amyloid|ovary|artery|memory|thrive|variant|signal|crystal|interval|canal"
    r"|removal|arousal|reversal|survival|individual|component|content|event|plant|irritant|pollutant|sugar|history"
    r"|difficile|pigment|nutrient|[ -]onset|\b(?:tic|y?ear|tear|fear|cereal|meal|bed|nailbed))$"
)
# "Loss" says nothing until we hear of what.
_NEEDS_OBJECT = frozenset(
    """abnormality absence accumulation activation activity agenesis alteration amount anomaly aplasia appearance area
    atrophy attack bowing breakdown buildup cause cell change coarsening collection combination complication condition
    consequence consumption curvature damage decline decrease defect deficiency deficit degeneration delay deposit
    deposition destruction deterioration development difficulty dilatation dilation disease disorder displacement
    disruption disturbance dysfunction dysplasia effect elevation end enlargement episode evidence excess expansion
    exposure expression factor failure feature finding form formation function fusion gain group growth hardening
    hyperplasia hypertrophy hypoplasia impairment inability increase instability insufficiency involvement issue lack
    level loss maintenance manifestation mass mechanism narrowing number occurrence onset opening pattern presence
    pressure problem process production proliferation range reaction reduction release retardation sensation
    shortening sign size softening spectrum stiffening stretching structure symptom syndrome tear tendency tension
    thickening thinning tone triad type use variety widening""".split()
)
_VAGUE = frozenset(
    """abnormal acute additional all and any associated bilateral both broad certain characteristic chronic clinical
    common complete different distinct distinctive early few following frequent gradual late least less many mild
    moderate more most much multiple number numerous of one or other partial possible predominant premature
    progressive rare related same several severe similar specific such these this those three to two typical unclear
    unidentified unilateral unknown unspecified variable varied various varying wide""".split()
)
_SYMBOL = re.compile(r"[A-Z\d][A-Z\d./-]*|\d[\w.]*|\w{1,3}\(\S+\)|[a-z]")
_UNFINISHED = re.compile(
    r" (?:(?:of|in|the|an?) (?:one|two|three|first|other|most|some|same)|more|this|these|them|than)$|-$"
    r"| of (?:via|in|by|through) |^giving "
)


def head_of(words: Words) -> int:
    """The place of the word that says what a phrase is a kind of: the last before any preposition."""
    return next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words)) - 1


def has_preposition(text: str) -> bool:
    return not PREPOSITIONS.isdisjoint(text.split()[1:])


def has_open_list(text: str) -> bool:
    """Whether a list of objects has begun and not reached its "and": "defects of the heart, kidneys"."""
    before, comma, after = text.rpartition(", ")
    return bool(comma) and has_preposition(before) and not re.search(r"\b(?:and|or)\b", after)


def is_adjective(word: str) -> bool:
    return bool(_ADJECTIVE.search(word)) and not _NOUNS_LIKE_ADJECTIVES.search(word)


def is_symbol(text: str) -> bool:
    """Such as a gene's, a type's number or letter, or "t(4;19)"."""
    return bool(_SYMBOL.fullmatch(text))


def is_body_part(text: str) -> bool:
    """A bare one: "dry eyes" is a symptom."""
    words = words_of(text)
    head = head_of(words)
    is_finding = re.match(r"(?!\w*(?:al|ic|ar|ary|ous|er)\b)\w+ ", text) and words[0] not in BODY_PARTS
    return bool(words) and words[head] in BODY_PARTS and not (head and is_finding)


def needs_object(text: str) -> bool:
    """
    >>> [needs_object(text) for text in ("tears", "progressive thickening", "hair loss", "loss of hair")]
    [True, True, False, False]
    """
    words = words_of(text)
    return bool(words) and words[-1] in _NEEDS_OBJECT and all(word in _VAGUE for word in words[:-1])


def is_fragment(text: str) -> bool:
    """Whether some words name nothing when they stand alone.

    >>> [text for text in ("B", "unknown", "certain diseases", "fusion of two", "hair loss") if not is_fragment(text)]
    ['hair loss']
    """
    words, spelt = words_of(text), text.split()
    if _says_nothing(words) or all(len(word) < 3 or word.isdigit() for word in words):
        return True
    if (
        is_adjective(spelt[-1])
        and spelt[-1].islower()
        and (not has_preposition(text) or spelt[-2] in ARTICLES)
    ):
        return True
    return spelt[0] in PREPOSITIONS or bool(_UNFINISHED.search(text)) or text.count("(") != text.count(")")


def _says_nothing(words: Words) -> bool:
    """Two words that need an object may be each other's, as in "growth delay"."""
    nouns = [word for word in words if word not in _VAGUE and word not in PREPOSITIONS]
    is_compound = len(nouns) > 1 and nouns[-2:] == list(words[-2:])
    return _NEEDS_OBJECT.issuperset(nouns) and not is_compound and "growth" not in nouns[1:]
