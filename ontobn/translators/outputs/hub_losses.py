"""What a sheet or an ontology would lose if a hub were written over it."""

from collections.abc import Callable
from contextvars import Context
from pathlib import Path

from ontobn.errors import OntobnError, Refusal
from ontobn.extraction.graph import DependencyGraph
from ontobn.files import format_suffix, read_bytes
from ontobn.ontology.syntax.canonical import facts
from ontobn.ontology.syntax.reading import parse
from ontobn.ontology.syntax.triples import TYPE, Triples
from ontobn.ontology.terms import OWL
from ontobn.reasoning.hub_diff import hub_changes, in_new_terms, successors
from ontobn.reasoning.own_part import own_part
from ontobn.reasoning.wording import listed
from ontobn.translators.hub_documents import hub_files, triples_of
from ontobn.translators.outputs.checksums import without_checksum
from ontobn.translators.outputs.origins import Origin, origin_of
from ontobn.translators.outputs.replacing import refusal_for
from ontobn.translators.tables.sheets import SHEET_SUFFIXES

Reader = Callable[[Path], DependencyGraph]


def loss_of(
    hub: DependencyGraph, kind: str, read: Reader, target: Path, file: Path, origin: Origin
) -> Refusal | None:
    """Nothing is lost if a file is just as we would write it, and is either marked as ours or all within the hub.

    The `file` is the `target`, or the sheet of concepts that goes beside it.
    """
    refusal = refusal_for(file, origin, kind)
    try:
        old = read(target)
        replaceable = _is_within(old, hub) or (kind in origin.kinds and _keeps_concepts(old, hub))
        if replaceable and not origin.changed and _is_as_written(old, target, file):
            return None
        if file != target:
            return refusal
        if _has_other_axioms(old, file):
            detail = "It has axioms or annotations that a sheet does not hold."
        elif links := _links_lost(old, hub):
            detail = f"Statements would be lost; these would be gone or changed: {links}."
        else:
            return refusal
    except OntobnError:
        return refusal
    return refusal._replace(reason=f"{refusal.reason} {detail}")


def links_replaced(hub: DependencyGraph, kind: str, read: Reader, path: Path) -> str:
    """Those links of our own earlier output that a hub would change, in words."""

    def compared() -> str:
        if not (path.is_file() and kind in origin_of(path).kinds):
            return ""
        return _links_lost(read(path), hub)

    try:
        return Context().run(compared)  # What is read here is no input of the command.
    except OntobnError:
        return ""


def _links_lost(old: DependencyGraph, new: DependencyGraph) -> str:
    new = own_part(new)
    moved = successors(old, new)
    changes = hub_changes(in_new_terms(old, new, moved), new, moved)
    links = [f"{link.cause.label} -> {link.effect.label}" for link in changes.links if link.removed]
    return listed(links, most=10) if links else ""


def _is_within(old: DependencyGraph, new: DependencyGraph) -> bool:
    if old.statements and old.scale != new.scale:
        return False
    return set(old.statements) <= set(new.statements) and old.concepts.items() <= new.concepts.items()


def _keeps_concepts(old: DependencyGraph, new: DependencyGraph) -> bool:
    """A label or definition may have been typed into the file. A concept that goes with its statements was not."""
    ends = {iri for one in old.statements for iri in (one.cause, one.effect)}
    return all(
        new.concepts[iri] == one if iri in new.concepts else iri in ends for iri, one in old.concepts.items()
    )


def _is_as_written(old: DependencyGraph, target: Path, file: Path) -> bool:
    content = hub_files(old, target)[file]
    written = content.encode() if isinstance(content, str) else content
    # Line ends may differ, through git or because a line was put after the last.
    return without_checksum(read_bytes(file), format_suffix(file)).splitlines() == written.splitlines()


def _has_other_axioms(old: DependencyGraph, path: Path) -> bool:
    if format_suffix(path) in SHEET_SUFFIXES:
        return False
    others = facts(Triples.of(parse(read_bytes(path), path))).keys() - facts(triples_of(old)).keys()
    return any(predicate != TYPE or not kind.startswith(f"<{OWL}") for _, predicate, kind in others)
