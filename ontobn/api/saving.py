"""Writing a result in the format that a file's suffix names."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from ontobn.extraction.graph import DependencyGraph
from ontobn.files import check_target
from ontobn.ontology.objects import is_ontology_object
from ontobn.runtime import collector_paused, progress
from ontobn.translators.networks.network_files import is_library_graph
from ontobn.translators.outputs.replacing import Output, check_outputs, write_outputs
from ontobn.translators.outputs.results import Savable, outputs_of, savable


def contents_of(result: Savable | Any, name: Path) -> Mapping[Path, bytes]:
    """What `save` would write under a name."""
    return {path: output.stored(path) for path, output in outputs_of(savable(result), name).items()}


@collector_paused()
def outputs_for(result: Savable | Any, names: Iterable[str | os.PathLike[str]]) -> dict[Path, Output]:
    if is_library_graph(result):
        from ontobn.api.models import as_model

        result = as_model(result)
    elif is_ontology_object(result):
        from ontobn.api.hubs import load

        result = load(result)
    result = savable(result)
    outputs: dict[Path, Output] = {}
    for path in [check_target(name, suffixes=result.SUFFIXES) for name in names]:
        progress.info("Writing %s", path.name)
        outputs.update(outputs_of(result, path))
    return outputs


def save(result: Savable | Any, *paths: str | os.PathLike[str], force: bool = False) -> list[Path]:
    """Write a result to one or more files, and list them. If any format cannot hold it, no file is touched.

    A data frame, such as that of `flag`, can be written too, and so can a networkx graph or a pgmpy model.
    `Batches` are written as they are worked out. An existing file is replaced if it is untouched
    output of the same kind; any other only with `force`. See docs/outputs.md.
    """
    if hasattr(type(result), "_outputs"):
        targets = check_outputs(paths, result.SUFFIXES, cast(Any, result)._kind, force=force)
        with cast(Any, result)._outputs(targets) as outputs:
            progress.info("Writing %s", ", ".join(path.name for path in outputs))
            write_outputs(outputs, force=force)
        return list(outputs)
    contents = write_outputs(outputs_for(result, paths), force=force)
    if isinstance(result, DependencyGraph):
        from ontobn.translators.hub_documents import remember_written

        remember_written(result, contents)
    return list(contents)
