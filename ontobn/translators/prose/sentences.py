"""Where the sentences of an abstract or a definition begin and end."""

import re

from ontobn.translators.prose.words import PREPOSITIONS

# Some definitions lack the space after a full stop.
_STOP = re.compile(r"""[.?!](?:["'”’)\]]*(?:\s+|$)|(?<=[a-z)]{2}\.)(?=[A-Z][a-z]))""")
_NEVER_LAST = frozenset("vs cf eg e.g ie i.e viz st dr drs mr mrs prof subsp ssp var approx ca syn".split())
_SELDOM_LAST = frozenset("al sp spp etc inc ltd co corp jr resp wt fig figs no nos ref vol pp".split())
_UNITS = frozenset("min hr hrs h sec wk mo yr yrs mg kg ml meq micrograms iv ip sc po".split())
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]")
_OPENER = re.compile(r"(?:The|It|Its|This|They|There|These|An?|In|If|Most|We|Our|However)\b(?![.-])")
_BEFORE_A_NAME = PREPOSITIONS | {"and", "or", "the", "a", "an", "is", "bacterium", "species", "serovar"}
_LONGEST_ASIDE = 300


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it.

    >>> text = "S. aureus (serovar b. 2) grew, as did E. coli. We gave 1.5 mg i.v. with vitamin D. Fever fell"
    >>> [text[start:end] for start, end in sentence_spans(text)]
    ['S. aureus (serovar b. 2) grew, as did E. coli.', 'We gave 1.5 mg i.v. with vitamin D.', 'Fever fell']
    """
    spans = []
    start, last = len(text) - len(text.lstrip()), len(text.rstrip())
    for stop in _STOP.finditer(text):
        mark, following = stop.span()
        if following < last and mark > start and _ends_sentence(text, start, mark, following):
            spans.append((start, mark + len(stop[0].rstrip())))
            start = following
    return [*spans, (start, last)] if start < last else spans


def _ends_sentence(text: str, start: int, mark: int, following: int) -> bool:
    if _is_in_brackets(text, start, following):
        return False
    if text[mark] != ".":
        return not text[following].islower()
    before, _, word = text[max(start, mark - 30) : mark].rpartition(" ")
    word = word.lstrip("([")
    plain = word.lower()
    if text[following].islower() and (plain in _UNITS or "/" in word or (len(word) == 1 and word.islower())):
        return False
    if len(word) > 6 and "." not in word:
        return True
    if word.isdigit() and len(word) == mark - start:  # It numbers the sentence.
        return False
    if _OPENER.match(text, following):
        return plain not in ("vs", "e.g", "i.e")
    if word.isupper() and len(word) > 1 and word.isalnum():
        return True
    if plain in _NEVER_LAST and word != "Ca":
        return False
    is_capital = text[following].isupper()
    if len(word) == 1 and word.isupper():
        return is_capital and not _is_initial(before)
    if _DOTTED.fullmatch(plain):
        return is_capital and word.islower()
    return is_capital or plain not in _SELDOM_LAST


def _is_initial(before: str) -> bool:
    """Whether a capital after these words begins a name, as in "by S. Typhi", or ends one, as in "vitamin D"."""
    word = re.split("[ _]", before)[-1]
    return not word or word.endswith((".", ",")) or word.lower() in _BEFORE_A_NAME


def _is_in_brackets(text: str, start: int, place: int) -> bool:
    """A bracket that is never closed does not count, nor one around whole sentences, as a translated title has."""
    for opening, closing in ("()", "[]"):
        opened = text.rfind(opening, max(start + 1, place - _LONGEST_ASIDE), place)
        if opened >= 0 and text.find(closing, opened, place) < 0:
            closed = text.find(closing, place, place + _LONGEST_ASIDE)
            if closed >= 0 and text.find(opening, place, closed) < 0:
                return True
    return False
