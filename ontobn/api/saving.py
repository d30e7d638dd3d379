"""Writing a result in the format that a file's suffix names."""

import os
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any

from ontobn.files import check_target, format_suffix, write_whole
from ontobn.probability.network import Network
from ontobn.reasoning.structure import Structure
from ontobn.runtime import collector_paused, progress

# Each writer is imported when it is used, to keep start-up short.
_NETWORK_WRITERS = {
    ".net": "hugin.write:to_hugin",
    ".xdsl": "xdsl.write:to_xdsl",
    ".bif": "bif.write:to_bif",
    ".xmlbif": "xmlbif.write:to_xmlbif",
    ".bifxml": "xmlbif.write:to_xmlbif",
}
_STRUCTURE_WRITERS = {
    ".json": "skeleton_json:to_json",
    ".csv": "arc_list:to_arc_csv",
    ".dagitty": "dagitty:to_dagitty",
    ".graphml": "graphml:to_graphml",
    ".dot": "pictures:to_dot",
    ".gv": "pictures:to_dot",
}
_PICTURES = (".svg", ".png", ".pdf")
SUFFIXES = (*_STRUCTURE_WRITERS, *_NETWORK_WRITERS, *_PICTURES)


@collector_paused()
def save(result: Structure, *paths: str | os.PathLike[str]) -> None:
    """Write a skeleton to one or more files. If any format cannot hold it, no file is touched."""
    targets = [check_target(path, suffixes=SUFFIXES) for path in paths]
    forms = _Forms(result)
    contents = []
    for path in targets:
        progress.info("Writing %s", path.name)
        contents.append(forms.content(format_suffix(path)))
    for path, content in zip(targets, contents, strict=True):
        write_whole(path, content)


class _Forms:
    """One result in any format, laid out once."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure

    def content(self, suffix: str) -> str | bytes:
        if suffix in _NETWORK_WRITERS:
            return _translator(_NETWORK_WRITERS[suffix])(self._network)
        if suffix in _PICTURES:
            return _translator("pictures:to_picture")(self._structure, suffix[1:])
        return _translator(_STRUCTURE_WRITERS[suffix])(self._structure)

    @cached_property
    def _network(self) -> Network:
        from ontobn.probability.from_structure import check_writable, network_of
        from ontobn.translators.pictures import positions

        structure = self._structure
        check_writable(structure)
        labels = {node.id: node.label for node in structure.nodes}
        arcs = [(arc.cause, arc.effect) for arc in structure.arcs if not arc.lag]
        return network_of(structure, positions=positions(labels, arcs))


def _translator(address: str) -> Callable[..., str | bytes]:
    module, name = address.split(":")
    function: Any = getattr(import_module(f"ontobn.translators.{module}"), name)
    return function  # type: ignore[no-any-return]
