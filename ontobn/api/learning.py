"""Learning a model's tables from data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontobn.api.cases import Data, MappingSource, ModelSource, open_mapping, open_network, open_source
from ontobn.api.models import Model, as_model
from ontobn.api.skeletons import Skeleton
from ontobn.errors import OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.names import Names, expected_names
from ontobn.probability.learning.fitting import FitOptions, fitted, training_mapping
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.temporal.long_tables import Severity, one_slice, with_timing
from ontobn.probability.temporal.slices import is_dynamic
from ontobn.reasoning.restraints import Restraints, restraints_of

if TYPE_CHECKING:
    from ontobn.api.hubs import Hub, OntologySource


def fit(
    network: ModelSource,
    data: Data,
    *,
    table: str | None = None,
    query: str | None = None,
    mapping: MappingSource | None = None,
    prior: float | None = None,
    prior_cases: float | None = None,
    hidden: Names = (),
    prune_missing: bool = False,
    connect: bool = True,
    refine: bool = False,
    hub: Hub | OntologySource | None = None,
    id: str | None = None,
    time: str | None = None,
    slice: str | float | None = None,
    severity: Severity | None = None,
    dates: str | None = None,
    seed: int = 0,
) -> Model:
    """Learn the tables of a skeleton or any network. The model's `summary` tells what was done to each column.

    `prior` is a pseudo-count for each cell, and 0 gives maximum likelihood; by default the smoothing is chosen by
    held-out likelihood. `mapping` is a TOML file, or the same as a dictionary. A model keeps its own mapping.
    With `prior_cases`, each table that the network has, such as an elicited one, counts as that many cases per row.

    For the hidden common causes of a skeleton it adds the connecting arcs that the data support, unless `connect` is
    false. With `refine`, it also adds learnt arcs where the data clearly show one missing; the model's `review` offers
    them to a hub. None goes against the skeleton, nor against any statement of the `hub`. A skeleton that was just
    extracted knows its hub.

    `data` may be a database's URL, with a `table` or a `query`, or an Ibis table. Its rows are counted where they are.
    A dynamic network learns from a long table, with the columns `id` and `time`, sliced as by `monitor`.
    `dates` is "day first", "month first" or "year first", for a table that does not show which.
    """
    if prior is not None and not 0 <= prior < float("inf"):
        raise OntobnError(f"The prior must be a count of 0 or more, not {prior}.")
    if hub is not None and not refine:
        raise OntobnError(Message(Setting("hub"), " goes with ", Setting("refine", True), "."))
    model = open_network(network)
    timing = tuple(name for name in (id, time) if name is not None)
    if len(timing) == 1 or (not timing and (slice is not None or severity)):
        raise OntobnError(Message("A long table needs both ", Setting("id"), " and ", Setting("time"), "."))
    row = one_slice(model) if timing else model
    given = None if mapping is None else open_mapping(mapping, row.aliases)
    settings = with_timing(row, training_mapping(row, given, hidden), slice, severity, dates)
    options = FitOptions(
        prior, prior_cases, prune_missing, timing, seed, connect, _restraints(model, hub) if refine else None
    )
    expected = [*expected_names(row.aliases, settings), *timing]
    with open_source(data, expected, table=table, query=query) as source:
        return as_model(fitted(model, source, settings, options))


def _restraints(model: BayesianNetwork, hub: Hub | OntologySource | None) -> Restraints:
    if is_dynamic(model):
        raise OntobnError(
            Message("A dynamic network cannot be refined. Fit it without ", Setting("refine", True), ".")
        )
    if hub is None and isinstance(model.skeleton, Skeleton) and model.skeleton._flow:
        hub = model.skeleton._flow.graph  # type: ignore[assignment]
    if hub is None:
        return restraints_of(model.structure)
    from ontobn.api.hubs import as_hub

    return restraints_of(model.structure, as_hub(hub)._timeless_flow)
