"""The dependency graph of a file, from the cache if the file and its imports are unchanged."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ontobn.extraction import cache
from ontobn.extraction.graph import DependencyGraph
from ontobn.extraction.packing import packed, unpacked
from ontobn.ontology.imports import Closure, Document, Imports, gather
from ontobn.ontology.prefixes import declared_prefixes
from ontobn.ontology.vocabulary import Rule
from ontobn.runtime import collector_paused, progress


class Reading(NamedTuple):
    """What a user adds to the built-in way of finding dependencies."""

    rules: tuple[Rule, ...] = ()
    query: str | None = None


def closure_of(path: Path, imports: Imports) -> Closure:
    progress.info("Reading %s", path.name)
    return gather(
        path,
        imports=imports,
        known_imports=partial(cache.recall, "imports"),
        known_names=partial(cache.recall, "names"),
    )


@collector_paused()
def graph_of_file(path: Path, imports: Imports, reading: Reading) -> tuple[DependencyGraph, tuple[str, ...]]:
    """The graph, and the IRIs of the imports that were skipped."""
    documents, skipped = closure_of(path, imports)
    key = ("graph", repr(reading), *(document.digest for document in documents))
    if (kept := cache.recall(*key)) is not None:
        return unpacked(kept), skipped
    graph = graph_of_documents(documents, reading)
    for document in documents:
        cache.remember(document.imports, "imports", document.digest)
        cache.remember(document.names, "names", document.digest)
    cache.remember(packed(graph), *key)
    return graph, skipped


def graph_of_documents(documents: Sequence[Document], reading: Reading) -> DependencyGraph:
    from ontobn.extraction.construct import construct
    from ontobn.ontology.store import Store

    prefixes = declared_prefixes(documents[0].stored)
    progress.info("Loading the ontology")
    with Store(document.triples for document in documents) as store:
        progress.info("Finding its dependencies")
        constructed = []
        if reading.query is not None:
            from ontobn.extraction.queries import claims_of, run_locally, with_prefixes

            constructed = claims_of(run_locally(store, with_prefixes(reading.query, prefixes)))
        return construct(store, prefixes=prefixes, rules=reading.rules, constructed=constructed)
