"""Writing a network in other formats, with an account of what each could not hold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ontobn.api import dynamic, formats
from ontobn.api.models import Model, as_model
from ontobn.api.saving import save
from ontobn.errors import FileError
from ontobn.files import as_path, check_target, format_suffix
from ontobn.probability.network import Network
from ontobn.probability.slices import is_dynamic
from ontobn.reasoning.structure import Structure
from ontobn.reasoning.wording import counted, listed
from ontobn.translators.notes import Note

_PICTURES = (*formats.PICTURES, ".dot", ".gv")
_HOLDS = {
    ".csv": ("labels", "states", "evidence levels", "citations"),
    ".dagitty": ("states", "hidden causes", "latent marks", "nodes without arcs"),
    ".graphml": (
        "labels",
        "IRIs",
        "states",
        "evidence levels",
        "citations",
        "hidden causes",
        "latent marks",
        "nodes without arcs",
    ),
    **dict.fromkeys(
        formats.NETWORK_WRITERS, ("tables", "labels", "IRIs", "states", "positions", "nodes without arcs")
    ),
}


@dataclass(frozen=True)
class Converted:
    """The files that were `written`. `notes` has those of reading, and then those of each file."""

    model: Model
    written: tuple[Path, ...]
    notes: tuple[Note, ...]


def convert(
    network: Network | Structure | str | os.PathLike[str],
    *outputs: str | os.PathLike[str],
    unroll: int | None = None,
) -> Converted:
    """Write a network, or the one in a file, to each output. If one format cannot hold it, no file is touched.

    With `unroll`, a dynamic network is written as a plain one of that many slices.
    """
    paths = [check_target(output, suffixes=Model.SUFFIXES) for output in outputs]
    model = as_model(network) if unroll is None else dynamic.unroll(network, unroll)
    if isinstance(network, str | os.PathLike):
        for path in paths:
            if path.is_file() and as_path(network).exists() and path.samefile(as_path(network)):
                raise FileError(path, "is the file to be converted. Write to another file.")
    written = save(model, *paths)
    notes = [
        note._replace(message=f"{path.name}: {note.message}")
        for path in paths
        for note in _notes(model, format_suffix(path))
    ]
    return Converted(model, tuple(written), (*model.notes, *notes))


def _notes(model: Model, suffix: str) -> Iterator[Note]:
    if suffix == ".json":
        return
    held = _held(model)
    if suffix in _PICTURES:
        lost = ["tables"] if "tables" in held else []
    else:
        lost = [part for part in held if part not in _HOLDS[suffix]]
    if suffix == ".dagitty" and any(arc.connecting for arc in model.structure.arcs):
        lost.append("connecting arcs")
    if lost:
        yield Note(
            "left-out",
            f"this format cannot hold the {listed(lost, most=len(lost))}. A .json keeps everything.",
        )
    if suffix in formats.NETWORK_WRITERS:
        yield from _changes(model, suffix)


def _held(model: Model) -> list[str]:
    variables, structure = model.variables, model.structure
    joined = {end for arc in model.arcs for end in arc}
    parts = {
        "tables": any(one.table is not None for one in variables),
        "states": any(one.states for one in variables),
        "labels": any(node.label != node.id for node in structure.nodes),
        "IRIs": any(one.iri for one in variables),
        "positions": any(one.position for one in variables),
        "evidence levels": any(arc.level for arc in structure.arcs),
        "citations": any(step.citations for arc in structure.arcs for step in arc.support),
        "hidden causes": structure.hidden_causes,
        "latent marks": not all(node.selected for node in structure.nodes),
        "nodes without arcs": len(joined) < len(variables),
    }
    return [part for part, present in parts.items() if present]


def _changes(model: Model, suffix: str) -> Iterator[Note]:
    """What other programs will see differently. Our own readers undo it all."""
    if suffix == ".xdsl" and is_dynamic(model):
        from ontobn.translators.xdsl.write import plate_of

        if not plate_of(model):
            yield Note(
                "first-slice",
                "a plate cannot hold the first slice, so each node X is written as X_0 and X_t.",
            )
    entries = formats.entries(model, suffix)
    for entry in entries:
        real = entry.table.variable.id
        if entry.id != real:
            yield Note("renamed", f"the node {real!r} is written as {entry.id}.", real)
        pairs = zip(entry.table.states, entry.states, strict=True)
        if renames := [f"{state!r} as {shown}" for state, shown in pairs if state != shown]:
            yield Note("renamed", f"states of {real} are written otherwise: {', '.join(renames)}.", real)
    if suffix in (".net", ".oobn", ".xdsl") and (
        count := sum(bool(entry.exact_position()) for entry in entries)
    ):
        yield Note(
            "rounded", f"whole points are shown for {counted(count, 'position')}; notes keep the exact ones."
        )
    if empty := [entry.table.variable.id for entry in entries if entry.table.variable.table is None]:
        yield Note("no-table", f"uniform placeholders stand for the tables of {listed(empty, most=5)}.")
