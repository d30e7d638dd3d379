"""The passes of EM that the estimate of a job's time assumes."""

import networkx as nx
import pandas as pd
import pytest

import ontobn
from ontobn.probability.inference.engine import Engine


@pytest.mark.parametrize(
    ("columns", "passes"),
    [
        ({"A": ["x", "y", None, None], "B": ["x", "y", "x", "y"]}, 50),
        ({"A": ["x", "y", None, None], "B": [None, None, "x", "y"]}, 98),
    ],
    ids=["scattered blanks", "never together"],
)
def test_nodes_with_values_are_not_taken_for_hidden(monkeypatch, columns, passes):
    assumed, expectation = [], Engine.expectation
    monkeypatch.setattr(
        Engine, "expectation", lambda *given: assumed.append(given[-1]) or expectation(*given)
    )
    ontobn.fit(nx.DiGraph([("A", "B")]), pd.DataFrame(columns))
    assert assumed == [passes]
