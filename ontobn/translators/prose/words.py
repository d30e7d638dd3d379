"""Keys under which the variants of one phrase meet."""

import re
import unicodedata
from functools import lru_cache

ARTICLES = frozenset({"a", "an", "the", "some", "its", "their"})
PREPOSITIONS = frozenset(
    "of in on at to from with without by for into within during after before under over around behind between "
    "through throughout via near across along upon like than as per onto beneath".split()
)
BODY_PARTS = frozenset(
    """abdomen ankle anus area arm artery back bladder bone brain breast buttock cheek chest conjunctiva cornea ear
    elbow extremity eye eyelid face finger foot forearm gland groin gum hair hand head heart hip intestine jaw joint
    kidney knee leg limb lip liver lung membrane meninge mouth mucosa muscle nail neck nerve node nose organ palate palm
    pancrea pelvis penis pharynx rectum region scalp shoulder sinus skin skull sole spine spleen stomach thigh throat
    tissue toe tongue tooth torso tract trunk vagina vein vessel wrist
    body fold orifice part roof side surface""".split()
)

_BRITISH = re.compile(
    r"(?<=[hn])ae(?=m)|ae(?=mi|sthe|c[ae]|di|na\b)|oe(?=dem|soph|a\b|al\b|t[au])|(?<=[imld])ou(?=r)"
)
_IRREGULAR = {"feet": "foot", "teeth": "tooth", "lice": "louse", "mice": "mouse", "fungi": "fungus"}
_LATIN_PLURALS = {
    **{"bacteria": "bacterium", "protozoa": "protozoan", "viruses": "virus", "nuclei": "nucleus"},
    **{"feces": "feces", "faeces": "feces", "pareses": "paresis", "paralyses": "paralysis"},
}

# Words that say the same in a symptom's name: a lay word and a learned one, or an adjective and its noun.
_SAME = """
    pain painful ache aching achy soreness | swelling swollen enlarged enlargement | bleeding hemorrhage
    hemorrhagic | inflammation inflamed | blood bloody | stool feces fecal | red redness reddening reddened
    | stiff stiffness | weak weakness | itch itching itchy | cough coughing | cramp cramping | sweat sweating sweaty
    | flush flushed flushing | bruise bruising | vomit vomiting | tender tenderness | ulcer ulceration
    | difficulty difficult trouble | disturbance disturbed | alteration altered
    | impairment impaired | abnormal abnormality | blurred blurry blurring | vision visual
    | hiccough hiccup | drowsiness sleepiness sleepy | pruritus pruritis | tearing lacrimation | speech speaking
    | neck cervical | rectum rectal | testis testicle testicular | pelvis pelvic | excess excessive
    | concentration concentrating | consciousness conscious | behavior behavioral | neurologic neurological
    | sensitivity sensitive | urine urinary | abdomen abdominal | face facial | nose nasal | mouth oral | eye ocular
    | eyelid palpebral | skin cutaneous dermal | muscle muscular | kidney renal | liver hepatic | lung pulmonary
    | intestine intestinal | conjunctiva conjunctival | gum gingival | vagina vaginal | pharynx pharyngeal
    | scrotum scrotal | cornea corneal | spleen splenic | node gland | multiple multi | limb extremity
    | distention distension distended | lymphadenopathy adenopathy | breathing respiratory respiration
    | shiver shivering | scar scarring | gasp gasping | wheeze wheezing | spasm spasmodic | decreased reduced diminished
"""
_STANDS_FOR = {word: group.split()[0] for group in _SAME.split("|") for word in group.split()}

# Compound words are taken apart, so that "splenomegaly" meets "enlarged spleen".
_ROOTS = {
    **{
        "hepato": "liver",
        "spleno": "spleen",
        "cardio": "heart",
        "my": "muscle",
        "myo": "muscle",
        "arthr": "joint",
    },
    **{"ot": "ear", "cephal": "head", "hemat": "blood", "protein": "protein", "leuko": "white blood cell"},
    **{"thrombocyto": "platelet", "lympho": "lymphocyte"},
    **{word: word for word in ("back", "head", "ear", "tooth", "stomach", "nose", "multi", "non")},
}
_ENDINGS = {
    **{"megaly": "swelling", "algia": "pain", "uria": "urine", "penia": "low count", "bleed": "bleeding"},
    **{word: word for word in ("ache", "organ", "productive", "necrosis")},
}
_COMPOUNDS = re.compile(rf"\b({'|'.join(_ROOTS)})({'|'.join(_ENDINGS)})\b")
_FILLERS = ARTICLES | {"of", "in", "on", "from", "to", "into"}


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """
    >>> [singular(word) for word in "rashes headaches petechiae mosquitoes abscess flies ecchymoses".split()]
    ['rash', 'headache', 'petechia', 'mosquito', 'abscess', 'fly', 'ecchymosis']
    """
    word = _BRITISH.sub(lambda match: "o" if match[0] == "ou" else "e", word) if len(word) > 4 else word
    if irregular := _IRREGULAR.get(word) or _LATIN_PLURALS.get(word):
        return irregular
    if len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    for plural, single in (("ae$", "a"), ("ies$", "y"), ("(?<=[mrtc]o)ses$", "sis"), ("(?<=ss|sh|[tr]o)es$", ""),
                           ("(?<=[tn]ch)es$", ""), ("(?<=x)es$", ""), ("s$", "")):  # fmt: skip
        stem, found = re.subn(plural, single, word)
        if found:
            return stem
    return word


@lru_cache(maxsize=1 << 16)
def words_of(text: str) -> tuple[str, ...]:
    """Lower case and singular, without articles, accents or punctuation. A letter that names a type stays.

    >>> words_of("a mutation in the Hepatitis A viruses")
    ('mutation', 'in', 'hepatitis', 'a', 'virus')
    """
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    found = re.findall(r"[^\W_]+(?:\.\d+)*", text.replace("'s", ""))
    return tuple(
        word.lower() if word.isupper() else singular(word.lower())
        for place, word in enumerate(found)
        if word.lower() not in ARTICLES or (word == "A" and place) or (place and place == len(found) - 1)
    )


def strict_key(words: tuple[str, ...]) -> str:
    """The words in order; "in the VCP gene" is "in VCP"."""
    return " ".join(words if PREPOSITIONS.isdisjoint(words) else (word for word in words if word != "gene"))


def loose_key(words: tuple[str, ...]) -> str:
    """For symptoms: the words in any order and form.

    >>> loose_key(words_of("swelling of the face")) == loose_key(words_of("swollen face"))
    True
    """
    text = _COMPOUNDS.sub(lambda match: f"{_ROOTS[match[1]]} {_ENDINGS[match[2]]}", " ".join(words))
    # A sore throat hurts, but a mouth sore is a lesion.
    text = re.sub(r"^sore (?!in |on |of )", "pain ", text)
    # Bleeding from the urinary tract is urinary bleeding.
    parts = re.sub(r"(?:(?<=al)|(?<=ry)) (?:tract|cavity)\b", "", text).split()
    return " ".join(sorted(_STANDS_FOR.get(word, word) for word in parts if word not in _FILLERS))
