"""Names that look like one name misspelt."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice

from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import folded

_SHORTEST_WORD = 5
"""A shorter word that differs by a letter is most often another word: "T Stage" and "N Stage"."""
_CROWD = 6
"""So many names that differ in one place are a series, not mistakes."""
_LONGEST_NAME = 120
_UNSTEADY = re.compile(r"[\Ws]+")
"""What a key may lack beside one letter: punctuation, and the s of plurals."""


def lookalikes(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs that differ in punctuation, a plural, or one letter added, changed or swapped.

    Names meet under keys with a letter left out, so no two are ever compared.

    >>> lookalikes(["Xerostomia", "Xerostomai", "T Stage", "N Stage", "T-Stage", "Dose 10", "Dose 11"])
    [('T Stage', 'T-Stage'), ('Xerostomai', 'Xerostomia')]
    """
    wholes = ((next(_keys(folded(name))), name) for name in set(names))
    by_length = grouped((len(whole), (whole, name)) for whole, name in wholes)
    pairs: set[tuple[str, str]] = set()
    for length in {
        *by_length,
        *(length - 1 for length in by_length),
    }:  # One length at a time, to spare memory.
        longer = by_length.get(length + 1, ())
        cut = ((key, name) for _, name in longer for key in islice(_keys(folded(name)), 1, None))
        first: dict[str, str] = {}
        keys = chain(by_length.get(length, ()), cut)
        for key, others in grouped(pair for pair in keys if first.setdefault(*pair) != pair[1]).items():
            if len(group := {first[key], *others}) <= _CROWD:
                pairs.update(combinations(sorted(group), 2))
    return sorted(pair for pair in pairs if folded(pair[0]) != folded(pair[1]))


def halves(name: str) -> tuple[str, str]:
    """Two texts under which an index lists a name. One letter more or less leaves one of them as it is."""
    letters = _UNSTEADY.sub("", folded(name))
    return _halves(letters, len(letters))


def halves_near(name: str) -> set[str]:
    """Whatever name meets this one under a key has one of these among its `halves`."""
    near = {_UNSTEADY.sub("", key) for key in _keys(folded(name))}
    return {half for letters in near for more in (0, 1) for half in _halves(letters, len(letters) + more)}


def _halves(letters: str, length: int) -> tuple[str, str]:
    half = max(0, length - 1) // 2
    return f"{letters[:half]}<{length}", f"{length}>{letters[len(letters) - half :]}"


def _keys(name: str) -> Iterator[str]:
    words = [
        word.removesuffix("s") if len(word) > 3 else word
        for word in re.findall(r"\d+(?:\.\d+)*|[^\W\d]+|[+<>]|-$", name)
    ]
    whole = "".join(word if word.isalpha() else f"{word}/" for word in words)
    yield whole
    start = 0
    for word in words if len(whole) <= _LONGEST_NAME else ():
        if word.isalpha() and len(word) >= _SHORTEST_WORD:
            yield from (whole[:at] + whole[at + 1 :] for at in range(start, start + len(word)))
        start += len(word) + (not word.isalpha())
