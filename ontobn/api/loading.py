"""Loading a hub from wherever it is."""

import os
from pathlib import Path
from typing import get_args

from ontobn.api.hub import Hub
from ontobn.errors import OntobnError
from ontobn.extraction.files import Reading, graph_of_file
from ontobn.files import read_bytes
from ontobn.ontology.imports import Imports

Source = str | os.PathLike[str]

_EXAMPLES = Path(__file__).parent.parent / "examples"


def examples() -> list[str]:
    """The shipped hubs, as `load` takes them."""
    return sorted(f"example:{path.stem}" for path in _EXAMPLES.glob("*.ttl"))


def load(
    source: Source,
    *,
    imports: Imports = "local",
    vocabulary: Source | None = None,
    query: Source | None = None,
) -> Hub:
    """Load an ontology file in any syntax, gzipped or not, or `example:NAME`.

    An import with no local copy is an error, unless `imports` is "fetch" or "skip". `vocabulary` names
    a sheet of further dependency properties, and `query` a file with a CONSTRUCT query for other shapes.

    >>> load("example:radonc")["t_stage"].label
    'T Stage'
    """
    if imports not in get_args(Imports):
        raise OntobnError(f"imports must be 'local', 'fetch' or 'skip', not {imports!r}.")
    graph, skipped = graph_of_file(hub_path(source), imports, _reading(vocabulary, query))
    return Hub(**vars(graph), skipped_imports=skipped)


def hub_path(source: Source) -> Path:
    if not (isinstance(source, str) and source.lower().startswith("example:")):
        return Path(source).expanduser()
    if source.lower() not in examples():
        raise OntobnError(f"There is no {source}. The examples are: {', '.join(examples())}.")
    return _EXAMPLES / f"{source.lower().removeprefix('example:')}.ttl"


def _reading(vocabulary: Source | None, query: Source | None) -> Reading:
    reading = Reading()
    if vocabulary is not None:
        from ontobn.translators.sheets.vocabulary import read_rules

        reading = Reading(tuple(read_rules(read_bytes(Path(vocabulary)), Path(vocabulary))))
    if query is not None:
        from ontobn.translators.sheets.grid import decoded

        reading = reading._replace(query=decoded(read_bytes(Path(query)), Path(query)))
    return reading
