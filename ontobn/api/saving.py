"""Writing a result in the format that a file's suffix names."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import ClassVar, Protocol

from ontobn.files import check_target, write_whole
from ontobn.runtime import collector_paused, progress


class Savable(Protocol):
    """A result that can be written. `_files` gives the content for a path, and for any file that goes beside it."""

    SUFFIXES: ClassVar[Collection[str]]

    def _files(self, path: Path) -> Mapping[Path, str | bytes]: ...


@collector_paused()
def save(result: Savable, *paths: str | os.PathLike[str]) -> list[Path]:
    """Write a result to one or more files, and list them. If any format cannot hold it, no file is touched."""
    contents: dict[Path, str | bytes] = {}
    for path in [check_target(path, suffixes=result.SUFFIXES) for path in paths]:
        progress.info("Writing %s", path.name)
        contents.update(result._files(path))
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)
