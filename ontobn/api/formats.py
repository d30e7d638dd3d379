"""The writers of skeletons and networks, by suffix. Each is imported when used, to keep start-up short."""

from importlib import import_module
from typing import Any

from ontobn.probability.network import Network
from ontobn.reasoning.structure import Structure

NETWORK_WRITERS = {
    ".net": "hugin.write:to_hugin",
    ".xdsl": "xdsl.write:to_xdsl",
    ".bif": "bif.write:to_bif",
    ".xmlbif": "xmlbif.write:to_xmlbif",
    ".bifxml": "xmlbif.write:to_xmlbif",
}
STRUCTURE_WRITERS = {
    ".json": "skeleton_json:to_json",
    ".csv": "arc_list:to_arc_csv",
    ".dagitty": "dagitty:to_dagitty",
    ".graphml": "graphml:to_graphml",
    ".dot": "pictures:to_dot",
    ".gv": "pictures:to_dot",
}
PICTURES = (".svg", ".png", ".pdf")
SUFFIXES = (*STRUCTURE_WRITERS, *NETWORK_WRITERS, *PICTURES)


def structure_content(structure: Structure, suffix: str) -> str | bytes:
    if suffix in NETWORK_WRITERS:
        return _written(NETWORK_WRITERS[suffix], _laid_out(structure))
    if suffix in PICTURES:
        return _written("pictures:to_picture", structure, suffix[1:])
    return _written(STRUCTURE_WRITERS[suffix], structure)


def _laid_out(structure: Structure) -> Network:
    from ontobn.probability.from_structure import check_writable, network_of
    from ontobn.translators.pictures import positions

    check_writable(structure)
    labels = {node.id: node.label for node in structure.nodes}
    arcs = [(arc.cause, arc.effect) for arc in structure.arcs if not arc.lag]
    return network_of(structure, positions=positions(labels, arcs))


def _written(address: str, *arguments: Any) -> str | bytes:
    module, name = address.split(":")
    content: str | bytes = getattr(import_module(f"ontobn.translators.{module}"), name)(*arguments)
    return content
