"""The findings of one case, as a network's states."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ontobn.errors import OntobnError
from ontobn.probability.data.binding import Known
from ontobn.probability.data.cells import Values
from ontobn.probability.data.encoding import Doubt, doubt_words, encoding_of
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.names import resolved
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.network import Network
from ontobn.reasoning.wording import listed


class Observations(NamedTuple):
    """The values that were `given`, as the `codes` of one case."""

    given: Mapping[str, object]
    codes: Codes
    notes: list[str]


def evidence_of(
    network: Network,
    known: Known,
    mapping: DataMapping,
    given: Mapping[str, object],
    text_of: Callable[[object], str],
) -> Observations:
    """One case. Values are read as those of the model's data were, so a number finds its bin."""
    codes, notes = np.full((len(network.variables), 1), BLANK, np.int32), []
    index = {name: place for place, name in enumerate(network.by_id)}
    names = resolved(known, given)
    if twice := [name for name in names if names.count(name) > 1]:
        raise OntobnError(f"{twice[0]} is given twice, under different names. Give it once.")
    for name, value in zip(names, given.values(), strict=True):
        states, node = network.by_id[name].states, mapping.nodes.get(name, NodeMapping())
        if isinstance(value, str) and value in states and not node.span:
            codes[index[name]] = states.index(value)
            continue
        values = Values(
            [text_of(value)], name, node, mapping, states=states, names=known[name][:2], usual="."
        )
        encoding = encoding_of(values)
        if encoding.doubts[0] >= Doubt.UNREADABLE:
            raise OntobnError(f"{name} has no state '{value}'. Its states are {listed(states, 20)}.")
        if encoding.doubts[0]:
            notes.append(f"{name} '{value}' {doubt_words(values, encoding, 0)}.")
        codes[index[name]] = max(encoding.evidence[0], BLANK)
    return Observations(given, codes, notes)
