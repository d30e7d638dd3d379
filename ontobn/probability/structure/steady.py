"""Missing arcs that only a test pooled over the strata shows, as for one more risk factor of an outcome with many."""

from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.findings import Direction
from ontobn.probability.structure.implied import Implied
from ontobn.probability.structure.pooled import best_pooled
from ontobn.probability.structure.search import Arcs, Found, Search
from ontobn.reasoning.causal.diagram import Diagram

_SHARE_OF_LEVEL = 0.2
"""This second try at each independence may add a fifth to the chance of a false discovery."""


def steady_arcs(search: Search, cases: CodedCases, diagram: Diagram, added: Arcs) -> list[Found]:
    """The strongest is added and the tests are repeated, so that its stand-ins are not named too."""
    found = list[Found]()
    while failed := [
        (test.p, cause, effect, given, test)
        for cause, effect, given in search.diluted(added)
        if (test := best_pooled(cases, cause, effect, given)) and test.p < _SHARE_OF_LEVEL * search.level
    ]:
        _, cause, effect, given, test = min(failed)
        direction: Direction = "forced" if Implied(diagram).leads(cause, effect) else "either"
        found.append(Found(cause, effect, given, (), test, direction, ()))
        added |= {(cause, effect)}
    return found
