"""Loading a hub from wherever it is."""

import os
from pathlib import Path

from ontobn.api.hub import Hub
from ontobn.errors import OntobnError
from ontobn.extraction.files import graph_of_file
from ontobn.ontology.imports import Imports

_EXAMPLES = Path(__file__).parent.parent / "examples"


def examples() -> list[str]:
    """The shipped hubs, as `load` takes them."""
    return sorted(f"example:{path.stem}" for path in _EXAMPLES.glob("*.ttl"))


def load(source: str | os.PathLike[str], *, imports: Imports = "local") -> Hub:
    """Load an ontology file in any syntax, gzipped or not, or `example:NAME`.

    An import with no local copy is an error, unless `imports` is "fetch" or "skip".

    >>> load("example:radonc")["t_stage"].label
    'T Stage'
    """
    graph, skipped = graph_of_file(hub_path(source), imports=imports)
    return Hub(**vars(graph), skipped_imports=skipped)


def hub_path(source: str | os.PathLike[str]) -> Path:
    if not (isinstance(source, str) and source.lower().startswith("example:")):
        return Path(source).expanduser()
    if source.lower() not in examples():
        raise OntobnError(f"There is no {source}. The examples are: {', '.join(examples())}.")
    return _EXAMPLES / f"{source.lower().removeprefix('example:')}.ttl"
