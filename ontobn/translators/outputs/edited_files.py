"""Writing an edited ontology, in its own syntax and layout as far as may be."""

import gzip
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ontobn.errors import FileError
from ontobn.extraction.files import ExtractionOptions, graph_of_documents, remember_graph
from ontobn.extraction.graph import DependencyGraph
from ontobn.files import format_suffix, read_stored, unpacked, write_whole
from ontobn.messages import Message, Setting
from ontobn.ontology.editing.patching.patch import patched
from ontobn.ontology.syntax.detect import Syntax, detect_syntax
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.prefixes import prefixes_of
from ontobn.ontology.syntax.writing import HORNED_FORMATS, check_reads_back, serialized, syntax_for
from ontobn.reasoning.editing.edits import Edit, EditedExcerpt, EditedOntology
from ontobn.runtime import progress
from ontobn.translators.outputs import checksums, kinds
from ontobn.translators.outputs.replacing import Output, write_outputs


class EditedDocument(NamedTuple):
    """The new `data`, and the `graph` that loading it gives. It has the same `imports` and `names` as its `like`.

    It `is_ours` if it is known to be in our own layout.
    """

    data: bytes
    graph: DependencyGraph
    like: Document
    is_ours: bool


def edited_document(ontology: EditedOntology, edit: Edit, target: Path, *, in_place: bool) -> EditedDocument:
    """The changed triples as a document, if they read back the same."""
    root, path, graph = ontology.root, ontology.path, edit.after
    progress.info("Writing %s", target.name)
    original = unpacked(root.stored, path)

    def marked(data: bytes, *, same_syntax: bool) -> bytes:
        if in_place and checksums.checksum_in(original):  # So that `build` does not undo the edit.
            data = checksums.with_checksum(data, kinds.EDITED, format_suffix(path))
        if same_syntax and b"\r" in original and original.count(b"\r\n") * 2 > original.count(b"\n"):
            data = data.replace(b"\n", b"\r\n")
        return data

    if isinstance(ontology, EditedExcerpt):
        data, like = marked(ontology.excerpt.whole_document(target), same_syntax=True), root
    else:
        data, own, syntax = _rewritten(ontology, target, in_place=in_place)
        data = marked(data, same_syntax=syntax == own)
        like = check_reads_back(data, ontology.triples, syntax, target)
        if syntax in HORNED_FORMATS:  # These may read back with more declarations.
            graph = graph_of_documents([like, *ontology.imports], ExtractionOptions())
    if (prefixes := prefixes_of(data)) != graph.prefixes:
        graph = replace(graph, prefixes=prefixes)
    return EditedDocument(data, graph, like, isinstance(ontology, EditedExcerpt))


def keeps_syntax(path: Path, target: Path, *, in_place: bool) -> bool:
    return in_place or format_suffix(target) == format_suffix(path)


def _rewritten(ontology: EditedOntology, target: Path, *, in_place: bool) -> tuple[bytes, Syntax, Syntax]:
    """The whole document, with the syntax that it had and the one that it has."""
    path, triples, prefixes = ontology.path, ontology.triples, ontology.prefixes
    text = checksums.without_checksum(ontology.root.text().encode(), format_suffix(path))
    own = detect_syntax(text, path)
    syntax = own if keeps_syntax(path, target, in_place=in_place) else syntax_for(target)
    if syntax == "obographs":
        way_out = Message(
            "Write the edited ontology in another syntax, as with ", Setting("output", "hub.ttl"), "."
        )
        raise FileError(path, Message("is OBO Graphs JSON, which ontobn reads but does not write. ", way_out))
    if syntax == own and own in HORNED_FORMATS:
        data = patched(text.decode(), ontology.original, triples, own, target, prefixes=prefixes).encode()
    else:
        data = serialized(triples, syntax, target, prefixes=prefixes)
    return data, own, syntax


def write_edited(
    ontology: EditedOntology, edit: Edit, target: Path, *, in_place: bool, force: bool = False
) -> None:
    """Write a copy, or replace the ontology's own file if nothing else has written to that. Cache its graph."""
    edited = edited_document(ontology, edit, target, in_place=in_place)
    if in_place:
        written = edited.data
        replace_document(ontology.root.stored, ontology.path, target, written)
    else:
        output = Output(edited.data, kinds.EDITED_COPY)
        write_outputs({target: output}, force=force)
        written = output.stored(target)
    # The file is written, so nothing may fail now. It is read again since it may have been compressed.
    with suppress(FileError):
        if unpacked(stored := read_stored(target), target) == written:
            like = edited.like
            root = Document(str(target), target, stored, lambda _: like.imports, lambda _: like.names)
            remember_graph([root, *ontology.imports], ExtractionOptions(), edited.graph)


def replace_document(stored: bytes, path: Path, target: Path, data: bytes) -> None:
    """Replace a file that must still hold what was `stored` in it. The `target` may be another name for it."""
    if unpacked(stored, path) != stored and target.suffix.lower() != ".gz":
        data = gzip.compress(data, mtime=0)
    if read_stored(path) != stored:
        raise FileError(path, "was changed by another program meanwhile, so it was left alone. Try again.")
    write_whole(target, data)
