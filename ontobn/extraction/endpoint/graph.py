"""The dependency graph of an endpoint. It is never cached, since nothing tells when an endpoint changes."""

from collections.abc import Sequence

from ontobn.extraction.construct import construct
from ontobn.extraction.endpoint.access import EndpointError
from ontobn.extraction.endpoint.mirror import mirror
from ontobn.extraction.endpoint.query import run_construct
from ontobn.extraction.files import ExtractionOptions
from ontobn.extraction.graph import DependencyGraph
from ontobn.extraction.queries import read_constructed
from ontobn.messages import Message, Setting
from ontobn.ontology.store import Store
from ontobn.runtime import collector_paused


@collector_paused()
def graph_of_endpoint(
    url: str, options: ExtractionOptions, *, graphs: Sequence[str], timeout: float, skip_imports: bool
) -> tuple[DependencyGraph, tuple[str, ...]]:
    """The graph, and the IRIs of the imports that the endpoint does not hold."""
    constructed = None
    if options.query is not None:
        constructed = read_constructed(run_construct(url, options.query, graphs=graphs, timeout=timeout))
    named = constructed.iris if constructed else ()
    copy = mirror(url, graphs=graphs, timeout=timeout, rules=options.rules, also=named)
    if copy.missing_imports and not skip_imports:
        raise EndpointError(
            url,
            Message(
                f"the hub imports {', '.join(copy.missing_imports)}, which may hold statements but is not there. ",
                "Load it into the endpoint and name its graph with ",
                Setting("graphs"),
                ", or go on with ",
                Setting("imports", "skip"),
                ".",
            ),
        )
    with Store([copy.quads]) as store:
        graph = construct(store, prefixes={}, rules=options.rules, constructed=constructed)
    return graph, tuple(copy.missing_imports)
