"""Telling a list of things from one thing with a list inside it.

"fever, chills and rash" is three symptoms; "bleeding from the mouth, nose or eyes" is one, and
"muscle and bone pain" is two that share a word. Known terms decide where they can.
"""

import re
from collections.abc import Sequence

from ontobn.translators.disease_ontology.grounding import is_new_finding
from ontobn.translators.disease_ontology.lexicon import Category, Lexicon, is_effect
from ontobn.translators.prose.clauses import ListItem
from ontobn.translators.prose.findings import is_finding_word
from ontobn.translators.prose.phrases import (
    INTRODUCTION,
    has_open_list,
    has_preposition,
    head_of,
    is_adjective,
    is_body_part,
    is_symbol,
    needs_object,
)
from ontobn.translators.prose.qualifiers import is_place
from ontobn.translators.prose.words import PREPOSITIONS, words_of

_DEGREES = {"severe", "mild", "high", "acute", "chronic", "sudden", "intense", "low", "very", "moderate"}
_TYPE = re.compile(r"\d+\w?|[A-Z]{1,2}\d{0,2}")
_START = re.compile(r".*? (?:of|in|on|from|into)(?: the)? |.* (?=\S+$)")
_ACTION = re.compile(r"[a-z]+(?:tion|sion|ment)s?")
_PREPOSITION = re.compile(f" (?:{'|'.join(sorted(PREPOSITIONS))}) ")
_ORGANISMS = re.compile(r"bacteria|viruses|fungi|parasites|protozoa|worms")
_PARTICIPLE = re.compile(r"\w+ly \w+ing")
_LESSENED = re.compile(
    r"(?:abnormal|decreased|delayed|reduced|diminished|poor|absent|impaired|(?:lack|loss) of|\w*sensitivity to) "
)
_CAN_BE_NORMAL = frozenset({"weight gain", "sweating", "salivation", "tearing", "thirst", "pain"})
# A faculty is no symptom until it is lessened.
_FACULTY = re.compile(
    r"(?:(?:wound|color|muscle|motor|visual|language|speech) )?(?:healing|function|development|growth|perception"
    r"|sensation|vision|hearing|speech|memory|concentration|coordination|tone|reflexes|appetite|acuity|balance|strength)"
)
_ASPECT = re.compile(r"(?:structure|function|size|shape|number|amount|activity|production) of ")
_OF_ANY_PART = frozenset({"swelling", "stiffness", "weakness", "wasting", "tenderness"})
_SPELT = {"and": " and ", "or": " or ", ",": ", "}
_LONGEST_ITEM = 400
"""An item of more characters takes in no further piece, since each would have it all read again."""


def items_of(pieces: Sequence[ListItem], lexicon: Lexicon, category: Category) -> list[ListItem]:
    """The things that some pieces name, each with the joiner before it."""
    splitter = _Splitter(lexicon, category)
    items: list[ListItem] = []
    pieces = _with_shared_objects(pieces, lexicon, category)
    list_end = max((place for place, piece in enumerate(pieces) if piece.joiner != ","), default=-1)
    for place, piece in enumerate(pieces):
        if items and len(items[-1].text) <= _LONGEST_ITEM:
            # "Presence of" introduces the whole list, so its "of" takes no later piece as an object.
            opening = found[0] if (found := INTRODUCTION.match(items[-1].text)) else ""
            last = items[-1]._replace(text=items[-1].text.removeprefix(opening))
            first, *second = splitter.joined(last, piece, is_list=place <= list_end)
            items[-1:] = [first._replace(text=opening + first.text), *second]
        else:
            items.append(piece)
    return items


def _with_shared_objects(pieces: Sequence[ListItem], lexicon: Lexicon, category: Category) -> list[ListItem]:
    """ "Narrowing and thickening of the arteries" and "deletion or duplication of a gene" are one name each."""
    joined = list(pieces[-1:])
    for place in reversed(range(len(pieces) - 1)):
        piece, following = pieces[place], joined[-1]
        is_action = not is_effect(category) and _ACTION.fullmatch(piece.text) and following.joiner != ","
        # In "loss of movement, sensation or function of a nerve", the sensation is what is lost.
        is_object = place and has_preposition(pieces[place - 1].text) and not is_finding_word(piece.text)
        if (
            (is_action or (needs_object(piece.text) and not is_object))
            and has_preposition(following.text)
            and len(following.text) <= _LONGEST_ITEM
            and not lexicon.find(piece.text, category)
            and not lexicon.find(following.text, category)
        ):
            joined[-1] = _as_one(piece, following)
        else:
            joined.append(piece)
    return joined[::-1]


def _as_one(first: ListItem, second: ListItem) -> ListItem:
    return ListItem(
        first.text + _SPELT[second.joiner] + second.text, first.asides + second.asides, first.joiner
    )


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
        one = _as_one(last, piece)
        if self._known(one.text):
            return [one]
        if shared := self._with_shared_place(last, piece):
            return [shared, piece]
        if types := self._two_types(last, piece):
            return types
        start = _START.match(last.text)
        is_unknown_effect = is_effect(self._category) and not self._known(piece.text)
        if is_unknown_effect and start and has_preposition(last.text) and self._known(start[0] + piece.text):
            return [last, piece._replace(text=start[0] + piece.text)]  # "bleeding from the nose or gums"
        if piece.joiner == "or" and " " not in last.text and last.text.endswith("ful") and " " in piece.text:
            # "painful or difficult swallowing"
            return [last._replace(text=f"{last.text} {piece.text.partition(' ')[2]}"), piece]
        if not self._known(last.text) or last.text.endswith("ful"):  # "Painful" is known, as pain.
            if shared := self._with_shared_head(last, piece):
                return [shared, piece]
            if _is_modifier(last.text, piece.text):
                return [one]
        if sibling := self._with_shared_start(last, piece):
            return [last, sibling]
        if self._is_one_name(last, piece):
            return [one]
        if is_unknown_effect and is_body_part(piece.text):
            if piece.joiner == "," and not has_preposition(last.text):
                return [last, piece]  # "skin rashes, throat and eye irritation"
            if start and (not has_preposition(last.text) or self._known(last.text)):
                # "bleeding from the mouth or eyes", "swollen conjunctiva and eyelids"
                shares = has_preposition(last.text) or is_place(words_of(last.text)[-1])
                return [last, piece._replace(text=start[0] + piece.text) if shares else piece]
            return [one] if has_preposition(last.text) else [last, piece]
        if not is_list and (
            not is_effect(self._category) or (is_symbol(piece.text) and is_unknown_effect)
        ):  # "bank vole, Myodes glareolus"
            return [last._replace(asides=(*last.asides, piece.text, *piece.asides))]
        if has_preposition(last.text) and not self._known(last.text) and not self._stands_alone(last, piece):
            return [one]
        return [last, piece]

    def _two_types(self, last: ListItem, piece: ListItem) -> list[ListItem] | None:
        """In "influenza A and B viruses" each takes words from the other."""
        (*start, first), (second, *head) = last.text.split(), piece.text.split()
        if not (start and head and _TYPE.fullmatch(first) and _TYPE.fullmatch(second)):
            return None
        names = [" ".join([*start, one, *head]) for one in (first, second)]
        if not any(map(self._known, names)):
            return None
        return [last._replace(text=names[0]), piece._replace(text=names[1])]

    def _with_shared_start(self, last: ListItem, piece: ListItem) -> ListItem | None:
        """The second half of "adenovirus 3 or 7", "abdominal cramps and pain" or "muscle weakness and atrophy"."""
        if (lessened := _LESSENED.match(last.text)) and _FACULTY.fullmatch(piece.text):
            return piece._replace(text=lessened[0] + piece.text)  # "poor memory and concentration"
        before = last.text.split()
        if " " in piece.text or len(before) < 2:
            return None
        sibling = piece._replace(text=" ".join([*before[:-1], piece.text]))
        is_plain = not has_preposition(last.text)
        if is_plain and _TYPE.fullmatch(piece.text) and _TYPE.fullmatch(before[-1]):
            return sibling
        if piece.joiner == ",":
            return None
        wants_place = needs_object(piece.text) or piece.text in _OF_ANY_PART
        if wants_place and is_plain and is_place(before[-2]):
            return sibling
        return sibling if before[0] not in _DEGREES and self._known(sibling.text) else None

    def _is_one_name(self, last: ListItem, piece: ListItem) -> bool:
        """ "Mutation in IDH1 or IDH2" is; so is "decreased height and weight gain", where no weight is gained."""
        if self._known(last.text):
            return False
        if piece.joiner != "," and piece.text in _CAN_BE_NORMAL and _LESSENED.match(last.text):
            return True
        if " of " in last.text and _ASPECT.match(piece.text):
            return True  # "loss of function or structure of neurons"
        return (
            is_symbol(last.text.split()[-1])
            and is_symbol(piece.text.split()[0])
            and not self._known(piece.text)
        )

    def _with_shared_head(self, last: ListItem, piece: ListItem) -> ListItem | None:
        """The first half of "muscle and bone pain" or of "maculopapular or petechial rash"."""
        after = piece.text.split()
        if piece.joiner == "," or len(after) < 2 or has_preposition(last.text):
            return None
        whole = " ".join([last.text, *after[1:]])
        return last._replace(text=whole) if self._known(whole) else None

    def _with_shared_place(self, last: ListItem, piece: ListItem) -> ListItem | None:
        """The first half of "papules or nodules in the mouth"."""
        place = re.search(r" (?:in|on|of) .*", piece.text)
        if (
            piece.joiner == ","
            or last.joiner
            or not place
            or self._known(piece.text)
            or is_adjective(last.text)
        ):
            return None
        return last._replace(text=last.text + place[0]) if self._known(last.text + place[0]) else None

    def _stands_alone(self, last: ListItem, piece: ListItem) -> bool:
        """Whether a piece is a new item, rather than one more object of the last one's preposition."""
        words, earlier = words_of(piece.text), words_of(last.text)
        if not words or not earlier:
            return False
        if words[head_of(words)] == earlier[head_of(earlier)]:
            return True
        if self._category == "Transmission" and not has_preposition(piece.text):
            return False  # In "contact with rodents or ticks", the ticks are touched.
        if self._is_second_organism(last, piece):
            return False
        if self._lexicon.holds_term(piece.text, self._category):
            return True
        return is_effect(self._category) and (
            (len(words) > 1 and not is_adjective(words[-1]) and not has_open_list(last.text))
            or is_new_finding(piece.text, self._lexicon)
        )

    def _is_second_organism(self, last: ListItem, piece: ListItem) -> bool:
        """In "growth of bacteria or viruses within cells", the viruses grow too."""
        if self._category != "Cause" or self._lexicon.holds_term(last.text, "Cause"):
            return False
        names = _PREPOSITION.split(last.text)[-1].rpartition(", ")[2], _PREPOSITION.split(piece.text)[0]
        terms = (self._lexicon.find(name, "Cause") for name in names)
        return all(
            self._lexicon.kind[term] == "taxon" if term else _ORGANISMS.fullmatch(name)
            for name, term in zip(names, terms, strict=True)
        )

    def _known(self, text: str) -> bool:
        return self._lexicon.find(text, self._category) is not None


def _is_modifier(text: str, following: str) -> bool:
    """Whether words only describe a noun that comes later: "large, tender lumps", "throat and eye irritation"."""
    before, after = text.split(), following.split()
    if is_adjective(before[-1]) or _PARTICIPLE.fullmatch(text):
        return len(after) > 1 or is_adjective(after[0])
    if needs_object(text) and _ACTION.fullmatch(text) and _ACTION.fullmatch(after[0]):
        return len(after) > 1 and not has_preposition(following)  # "formation or resorption defects"
    return is_body_part(text) and not has_preposition(text) and len(after) > 1 and is_place(after[0])
