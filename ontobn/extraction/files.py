"""The dependency graph of a file, from the cache if the file and its imports are unchanged."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ontobn.extraction import cache
from ontobn.extraction.graph import DependencyGraph
from ontobn.extraction.packing import packed, unpacked
from ontobn.ontology.imports import Document, Imports, gather
from ontobn.ontology.prefixes import declared_prefixes
from ontobn.runtime import collector_paused, progress


@collector_paused()
def graph_of_file(path: Path, *, imports: Imports = "local") -> tuple[DependencyGraph, tuple[str, ...]]:
    """The graph, and the IRIs of the imports that were skipped."""
    progress.info("Reading %s", path.name)
    closure = gather(
        path,
        imports=imports,
        known_imports=partial(cache.recall, "imports"),
        known_names=partial(cache.recall, "names"),
    )
    digests = [document.digest for document in closure.documents]
    if (kept := cache.recall("graph", *digests)) is not None:
        return unpacked(kept), tuple(closure.skipped)
    graph = graph_of_documents(closure.documents)
    for document in closure.documents:
        cache.remember(document.imports, "imports", document.digest)
        cache.remember(document.names, "names", document.digest)
    cache.remember(packed(graph), "graph", *digests)
    return graph, tuple(closure.skipped)


def graph_of_documents(documents: Sequence[Document]) -> DependencyGraph:
    from ontobn.extraction.construct import construct
    from ontobn.ontology.store import Store

    progress.info("Loading the ontology")
    with Store(document.triples for document in documents) as store:
        progress.info("Finding its dependencies")
        return construct(store, prefixes=declared_prefixes(documents[0].stored))
