"""Telling a clinical finding from the other things that free prose lists: cells, genes, mechanisms and ages."""

import re

from ontobn.translators.prose.phrases import head_of, is_adjective, is_fragment
from ontobn.translators.prose.words import BODY_PARTS, PREPOSITIONS, words_of

_LEARNED = re.compile(
    r".{2,}(?:itis|[ai]sis|osis|emia|uria|pathy|plasia|trophy|tonia|cephaly|megaly|penia|algia|plegia|paresis|dactyly"
    r"|spermia|opia|phagia|phasia|praxia|kinesia|reflexia|thermia|rrhea|rrhage|pnea|gnathia|dontia|melia|phthalmia"
    r"|thalmos|cardia|derma|cele|gyria|genesis|ectasia|philia|telorism|gonadism|thyroidism|morphism|lepsy|somnia"
    r"|esthesia|glossia|stomia|chromia|spondyly|cornea|mastia|otia|osmia|phobia)|atrophy|(?:hyper|hypo)\w{4,}"
)
_HEADS = frozenset(
    """abnormality alopecia anomaly atresia bossing calcification chorea cleft contracture cyst decline defect deficit
    deformity degeneration delay dementia deterioration difficulty dilatation dilation disability discoloration
    dislocation distress disturbance dwarfism dysfunction enlargement facies failure fracture hirsutism impairment
    infection insufficiency intolerance laxity lesion loss macule malformation nodule obstruction opacity palsy
    parkinsonism patch pigmentation plaque polyp regression retardation rigidity scar shortening spasm stature
    stiffness strabismus swelling tenderness thickening thinning ulcer ulceration vesicle wasting weakness""".split()
)
_SHAPES = frozenset(
    """absent arched bowed brittle broad cleft coarse dry enlarged flat flattened fragile large long loose low-set
    narrow pointed prominent protruding scaly short small sparse stiff swollen thick thickened thin underdeveloped
    webbed wide wrinkled""".split()
)
# "Small intestine" and "large vessels" are no findings.
_TOO_WIDE = frozenset(
    "area artery intestine membrane nerve organ part region side surface tissue tract vein vessel".split()
)
_NOT_CLINICAL = re.compile(
    r"\b(?:\w*(?:cell|cyte|blast|plasm|plasmic|stroma|stromal|cellular)|nucle\w+|mito[st]\w+|gene|genetic|mutation"
    r"|chromosom\w+|allele|protein|enzyme|receptor|pathway|dna|rna|expression|inheritance|differentiation|histolog\w+"
    r"|morpholog\w+|pattern|component|matrix|apoptosis|(?:patho|onco|hemato|myelo)(?:genesis|poiesis)|diagnosis"
    r"|prognosis|basis|homeostasis|metastasis|\w*synthesis|analysis|phagocytosis|hypothesis|onset|course|phenotype"
    r"|other|various|variety|range|spectrum|combination|some|certain|normal|no|not"
    r"|pleomorphism|atypia|hyperchromasia|having|being|individual|patient|about|dynein"
    r"|additional|histone|flagell\w+|progenitor)\b"
)
_LONGEST = 7


def names_a_finding(phrase: str) -> bool:
    """Whether an unknown phrase has the form of a symptom's or a sign's whole name.

    >>> phrases = "retinal dystrophy", "short neck", "loss of teeth", "spindle cells", "poor prognosis", "loss"
    >>> list(filter(names_a_finding, phrases))
    ['retinal dystrophy', 'short neck', 'loss of teeth']
    """
    words = words_of(phrase)
    if not is_clinical(phrase):
        return False
    head = words[head_of(words)]
    if head in BODY_PARTS:
        return head not in _TOO_WIDE and not _SHAPES.isdisjoint(words) and PREPOSITIONS.isdisjoint(words)
    return is_finding_word(head) and words not in (("lesion",), ("deformity",), ("malformation",))


def is_finding_word(word: str) -> bool:
    return word in _HEADS or (bool(_LEARNED.fullmatch(word)) and not is_adjective(word))


def is_clinical(phrase: str) -> bool:
    """Whether a phrase is whole and short, and has no word of the laboratory."""
    words = words_of(phrase)
    if not 0 < len(words) <= _LONGEST or is_adjective(words[-1]):
        return False
    return not is_fragment(phrase) and not _NOT_CLINICAL.search(" ".join(words))
