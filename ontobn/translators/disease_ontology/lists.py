"""Telling a list of things from one thing with a list inside it.

"fever, chills and rash" is three symptoms; "bleeding from the mouth, nose or eyes" is one, and
"muscle and bone pain" is two that share a word. Known terms decide where they can.
"""

import re
from collections.abc import Sequence

from ontobn.translators.disease_ontology.clauses import ListItem
from ontobn.translators.disease_ontology.lexicon import Category, Lexicon, head_of, is_effect
from ontobn.translators.prose.words import BODY_PARTS, PREPOSITIONS, words_of

_ADJECTIVE = re.compile(
    r"(?:[a-z]{2}(?:al|ic|ous|ar|ed|ive|ful|less|ary|ory|ile|ant|ent|ible|able|oid|ish)|\b(?:itchy|scaly|bloody|watery"
    r"|dry|soft|hard|tender|swollen|severe|mild|moderate|acute|intense|red|white|large|small|upper|lower|high|low|raw"
    r"|prickling|de novo|partial|complete|thin|thick|short|long|left|right))$"
)
_NOUNS_LIKE_ADJECTIVES = re.compile(
    r"(?:ment|animal|mammal|rodent|agent|patient|infant|acid|fluid|material|chemical|metal|colic|bleed|seed|tic|scar"
    r"|withdrawal|bile|thyroid|steroid|amyloid|ovary|artery|memory|thrive|ear|cartilage|variant|signal|crystal)$"
)
_DEGREES = {"severe", "mild", "high", "acute", "chronic", "sudden", "intense", "low", "very", "moderate"}
_SPELT = {"and": " and ", "or": " or ", ",": ", "}
_LONGEST_ITEM = 400
"""An item of more characters takes in no further piece, since each would have it all read again."""


def items_of(pieces: Sequence[ListItem], lexicon: Lexicon, category: Category) -> list[ListItem]:
    """The things that some pieces name, each with the joiner before it."""
    splitter = _Splitter(lexicon, category)
    items: list[ListItem] = []
    list_end = max((place for place, piece in enumerate(pieces) if piece.joiner != ","), default=-1)
    for place, piece in enumerate(pieces):
        if items and len(items[-1].text) <= _LONGEST_ITEM:
            items[-1:] = splitter.joined(items[-1], piece, is_list=place <= list_end)
        else:
            items.append(piece)
    return items


def completed(item: ListItem, previous: str, lexicon: Lexicon, category: Category) -> ListItem:
    """A lone word that makes sense only with the previous item's start: "difficulty feeding, swallowing"."""
    whole = " ".join([*previous.split()[:-1], item.text])
    lone = " " not in item.text and not lexicon.find(item.text, category)
    return item._replace(text=whole) if lone and lexicon.find(whole, category) else item


class _Splitter:
    def __init__(self, lexicon: Lexicon, category: Category) -> None:
        self._lexicon = lexicon
        self._category = category

    def joined(self, last: ListItem, piece: ListItem, *, is_list: bool) -> list[ListItem]:
        """What the latest item and the next piece come to: one item, or two."""
        one = ListItem(last.text + _SPELT[piece.joiner] + piece.text, last.asides + piece.asides, last.joiner)
        before, after = last.text.split(), piece.text.split()
        if self._known(one.text):
            return [one]
        if shared := self._with_shared_place(last, piece):
            return [shared, piece]
        start = re.match(r".*? (?:of|in|on|from|into)(?: the)? |.* (?=\S+$)", last.text)
        is_place = is_effect(self._category) and not self._known(piece.text)
        if is_place and start and _has_preposition(last.text) and self._known(start[0] + piece.text):
            return [last, piece._replace(text=start[0] + piece.text)]  # "bleeding from the nose or gums"
        if not self._known(last.text):
            if shared := self._with_shared_head(last, piece):
                return [shared, piece]
            if _is_adjective(before[-1]) and (len(after) > 1 or _is_adjective(after[0])):
                return [one]
        if len(after) == 1 and len(before) > 1 and piece.joiner != ",":
            sibling = " ".join([*before[:-1], piece.text])  # "adenovirus 3 or 7", "abdominal cramps and pain"
            is_type = re.fullmatch(r"\d+\w?|[A-Z]{1,3}\d?", piece.text) and re.fullmatch(
                r"\d+\w?|[A-Z]{1,3}\d?", before[-1]
            )
            if is_type or (before[0] not in _DEGREES and self._known(sibling)):
                return [last, piece._replace(text=sibling)]
        if is_place and _is_body_part(piece.text):
            if start and (not _has_preposition(last.text) or self._known(last.text)):
                # "bleeding from the mouth or eyes", "swollen conjunctiva and eyelids"
                return [last, piece._replace(text=start[0] + piece.text)]
            return [one]
        if not is_list and not is_effect(self._category):  # "bank vole, Myodes glareolus"
            return [last._replace(asides=(*last.asides, piece.text, *piece.asides))]
        if _has_preposition(last.text) and not self._known(last.text) and not self._stands_alone(last, piece):
            return [one]
        return [last, piece]

    def _with_shared_head(self, last: ListItem, piece: ListItem) -> ListItem | None:
        """The first half of "muscle and bone pain" or of "maculopapular or petechial rash"."""
        after = piece.text.split()
        if piece.joiner == "," or len(after) < 2 or _has_preposition(last.text):
            return None
        whole = " ".join([last.text, *after[1:]])
        return last._replace(text=whole) if self._known(whole) else None

    def _with_shared_place(self, last: ListItem, piece: ListItem) -> ListItem | None:
        """The first half of "papules or nodules in the mouth"."""
        place = re.search(r" (?:in|on|of) .*", piece.text)
        if piece.joiner == "," or last.joiner or not place or self._known(piece.text):
            return None
        return last._replace(text=last.text + place[0]) if self._known(last.text + place[0]) else None

    def _stands_alone(self, last: ListItem, piece: ListItem) -> bool:
        """Whether a piece is a new item, rather than one more object of the last one's preposition."""
        words, earlier = words_of(piece.text), words_of(last.text)
        if not words or not earlier:
            return False
        if words[head_of(words)] == earlier[head_of(earlier)]:
            return True
        if self._category == "Transmission" and not _has_preposition(piece.text):
            return False  # In "contact with rodents or ticks", the ticks are touched.
        term = self._lexicon.find(piece.text, self._category) or self._lexicon.general(
            words, self._category, lambda _: None
        )
        return bool(term) or (is_effect(self._category) and len(words) > 1 and not _is_adjective(words[-1]))

    def _known(self, text: str) -> bool:
        return self._lexicon.find(text, self._category) is not None


def _has_preposition(text: str) -> bool:
    return not PREPOSITIONS.isdisjoint(text.split()[1:])


def _is_body_part(text: str) -> bool:
    """A bare one: "dry eyes" is a symptom."""
    words = words_of(text)
    head = head_of(words)
    is_finding = re.match(r"(?!\w*(?:al|ic|ar|ary|ous|er)\b)\w+ ", text) and words[0] not in BODY_PARTS
    return bool(words) and words[head] in BODY_PARTS and not (head and is_finding)


def _is_adjective(word: str) -> bool:
    return bool(_ADJECTIVE.search(word)) and not _NOUNS_LIKE_ADJECTIVES.search(word)
