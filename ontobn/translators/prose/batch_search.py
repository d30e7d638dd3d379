"""The search of `NameIndex.spans_in`, for many texts at once.

Arrow splits and numbers the words, and all names are followed together, a word further in each round.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ontobn.translators.prose.name_index import CONJUNCTIONS, END, NameIndex, Span
from ontobn.translators.prose.spelling import blanked

_WORDS_TO_A_CONJUNCTION = 12


def spans_in_all(index: NameIndex, texts: Sequence[str]) -> Iterator[Iterable[Span]]:
    """Those of each text. A beginning of a name with no conjunction in sight is left out."""
    lists = pc.split_pattern(pa.array([f"{blanked(text)} {END}" for text in texts], pa.large_string()), " ")
    pieces = lists.flatten().dictionary_encode()
    keys = list(map(index.keys.__getitem__, pieces.dictionary.to_pylist()))
    codes = pieces.indices.to_numpy()
    # Each piece is followed by one character, so this is one past its end, counted through all texts.
    stops = np.cumsum((pc.utf8_length(pieces.dictionary).to_numpy() + 1)[codes])
    places = np.flatnonzero(np.fromiter(map(bool, keys), bool)[codes])
    firsts, lasts, is_open = _walk(index, keys, codes[places], places)
    order = np.lexsort((~is_open, -lasts, firsts))
    firsts, lasts = places[firsts[order]], places[lasts[order]]
    starts, text_firsts = np.concatenate([[0], stops]), lists.offsets.to_numpy()
    bounds = np.searchsorted(firsts, text_firsts)
    origins = np.repeat(starts[text_firsts[:-1]], np.diff(bounds))
    columns = starts[firsts] - origins, stops[lasts] - 1 - origins, is_open[order]
    spans = list(zip(*(column.tolist() for column in columns), strict=True))
    return (spans[start:end] for start, end in pairwise(bounds.tolist()))


def _walk(index: NameIndex, keys: list[str], words: NDArray[Any], places: NDArray[Any]) -> list[NDArray[Any]]:
    """The first and last word of each span, and whether it is open. `words` number the `keys`."""
    is_conjunction = _among(keys, CONJUNCTIONS)[words]
    conjunctions = np.append(np.flatnonzero(is_conjunction), len(words) + _WORDS_TO_A_CONJUNCTION)
    first = last = np.flatnonzero(_among(keys, index.beginnings)[words])
    states, state = keys, words[first]
    found = [(first[:0], last[:0], np.zeros(0, bool))]
    while len(first):
        is_name = _among(states, index.names)[state]
        found.append((first[is_name], last[is_name], np.zeros(is_name.sum(), bool)))
        steps = pa.array(state.astype(np.int64) * len(keys) + words[last + 1]).dictionary_encode()
        before, word = np.divmod(steps.dictionary.to_numpy(), len(keys))
        longer = [
            states[one] + keys[other] for one, other in zip(before.tolist(), word.tolist(), strict=True)
        ]
        is_known, step = _among(longer, index.beginnings), steps.indices.to_numpy()
        goes_on = is_known[step]
        is_open = ~goes_on & (is_conjunction[last + 1] | (places[last + 1] > places[last] + 1))
        ends = last[is_open]
        is_open[is_open] = (
            conjunctions[np.searchsorted(conjunctions, ends + 1)] - ends <= _WORDS_TO_A_CONJUNCTION
        )
        found.append((first[is_open], last[is_open], np.ones(is_open.sum(), bool)))
        states, state = list(compress(longer, is_known.tolist())), (np.cumsum(is_known) - 1)[step[goes_on]]
        first, last = first[goes_on], last[goes_on] + 1
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def _among(keys: list[str], known: Collection[str]) -> NDArray[np.bool_]:
    return np.fromiter(map(known.__contains__, keys), bool, len(keys))
