"""What an audit against data finds, as records."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ontobn.graphs import reachable
from ontobn.ontology.expressions import grouped
from ontobn.probability.data.summary import ColumnSummary

Verdict = Literal["supported", "not needed", "missing", "undecided"]
Direction = Literal["favoured", "either", "forced", "unsettled"]
Doubt = Literal["latent", "confounded", "determined", "few rows", "blanks"]


class DataFinding(NamedTuple):
    """An arc of the network, or one that is not `stated` in it. Nodes go by their ids.

    Its ends share so many `bits`, `given` some nodes, in the `rows` that have them all. `q` is `p` corrected for the
    number of tests. `doubt` tells why an arc is undecided, and `about` names the nodes that are to blame.

    The `direction` of a missing arc is `favoured` by the data, fits `either` way, or is `forced`, since the other would
    close a cycle. It is `unsettled` if the other was not tried. Its `rivals` would do about as well.
    It was not tested given the effect's `sparse` parents.
    """

    cause: str
    effect: str
    verdict: Verdict
    stated: bool = True
    bits: float | None = None
    p: float | None = None
    q: float | None = None
    rows: int = 0
    given: tuple[str, ...] = ()
    doubt: Doubt | None = None
    about: tuple[str, ...] = ()
    direction: Direction | None = None
    rivals: tuple[tuple[str, str], ...] = ()
    sparse: tuple[str, ...] = ()


@dataclass(frozen=True)
class DataAudit:
    """The findings on the table `source`, of which so many `rows` were used and so many more `filtered` out.

    `tests` counts the independences that the network implies. The `untested` ones have too few rows: for each node,
    these are the others. `latent` nodes have no values. `columns` tells how the others were read.
    """

    source: str
    rows: int
    filtered: int
    arcs: tuple[DataFinding, ...]
    tests: int
    untested: Mapping[str, tuple[str, ...]]
    latent: tuple[str, ...]
    hidden_causes: int
    columns: tuple[ColumnSummary, ...]
    notes: tuple[str, ...]

    @property
    def missing(self) -> list[DataFinding]:
        return [arc for arc in self.arcs if arc.verdict == "missing"]

    def turned_to(self, known: Collection[tuple[str, str]]) -> "DataAudit":
        """A missing arc that fits either way takes its `known` direction, unless that closes a cycle."""
        arcs = list(self.arcs)
        for at, arc in enumerate(self.arcs):
            if arc.direction == "either" and (arc.effect, arc.cause) in known:
                effects = defaultdict(list, grouped(one[:2] for one in arcs if one is not arc))
                if arc.effect not in reachable([arc.cause], effects.__getitem__):
                    arcs[at] = arc._replace(cause=arc.effect, effect=arc.cause)
        return replace(self, arcs=tuple(arcs))
