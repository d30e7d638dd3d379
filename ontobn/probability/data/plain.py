"""Columns that need no cleaning: the states are names, and each cell is one of them as it stands, or is empty."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ontobn.probability.data.cells import Values
from ontobn.probability.data.encoding import Encoding
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.units import heading_unit
from ontobn.probability.inference.codes import BLANK
from ontobn.probability.sampling import code_type

_MOST_STATES = 1000


def plain_encoding(
    raw: Sequence[str], column: str, node: NodeMapping, mapping: DataMapping, states: tuple[str, ...]
) -> Encoding | None:
    """What `encoding_of` would give after all cleaning, or None if the column is not plain."""
    has_settings = (
        mapping.missing or node.missing or node.recode or node.blank or node.span or node.new_states
    )
    if has_settings or not 0 < len(states) <= _MOST_STATES or not (places := _places(states)):
        return None
    if not places.keys() >= set(raw) or heading_unit(column):
        return None
    return Encoding(
        np.array([places[text] for text in raw], code_type(len(states))), np.zeros(len(raw), np.int8)
    )


@lru_cache(maxsize=256)
def _places(states: tuple[str, ...]) -> dict[str, int] | None:
    """Each text's code, if no state can be read as a number, an interval, a code or a blank."""
    if not all(state[:1].isalpha() for state in states):
        return None
    values = Values(states, "", NodeMapping(), DataMapping(), states=states)
    is_numeric = any(values.state_intervals) or not np.isnan(values.state_numbers).all()
    if is_numeric or values.is_coded or tuple(values.texts) != states:
        return None
    return {"": BLANK, **{state: code for code, state in enumerate(states)}}
