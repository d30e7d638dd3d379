"""Writing a hub from a sheet or a network over files that may hold more than it does."""

from pathlib import Path

from ontobn.api.hub import SHEET_SUFFIXES, Hub
from ontobn.api.loading import load
from ontobn.errors import FileError, OntobnError
from ontobn.files import format_suffix, read_bytes
from ontobn.ontology.authoring import commonest_base, ontology_of
from ontobn.ontology.canonical import facts
from ontobn.ontology.patching.patch import patched
from ontobn.ontology.syntax import parse
from ontobn.ontology.terms import OWL
from ontobn.ontology.triples import TYPE, Triples
from ontobn.ontology.writing import check_reads_back, serialized, syntax_for
from ontobn.reasoning.hub_diff import LinkChange, hub_changes, in_new_terms, successors

_WAY_OUT = "Write to another file, change it with 'add' and 'remove', or replace it with --force."


def owl_document(hub: Hub, path: Path) -> bytes:
    """py-horned-owl merges the copies of an axiom, so all but one are appended to its text."""
    syntax, base = syntax_for(path), commonest_base(hub.concepts)
    single = {(*one[:3], one.stated_on): one for one in hub.statements if one.heritable}
    first = ontology_of(hub.concepts.values(), list(single.values()), hub.scale, base=base)
    data = serialized(first, syntax, path, prefixes={})
    if len(single) < len(hub.statements):
        whole = _triples(hub)
        data = patched(data.decode(), first, whole, syntax, path, prefixes={}).encode()
        check_reads_back(data, whole, syntax, path)
    return data


def links_lost(hub: Hub, path: Path) -> list[LinkChange]:
    """The links that would lose a statement if a hub replaced a file. One with other axioms is refused."""
    if not (path.is_file() and path.stat().st_size):
        return []
    try:
        old = load(path, imports="skip")
        held = None if format_suffix(path) in SHEET_SUFFIXES else Triples.of(parse(read_bytes(path), path))
    except OntobnError as error:
        raise FileError(
            path, "exists, and cannot be read as a hub. Write to another file, or use --force."
        ) from error
    if held is not None:
        others = facts(held).keys() - facts(_triples(old)).keys()
        if any(predicate != TYPE or not kind.startswith(f"<{OWL}") for _, predicate, kind in others):
            raise FileError(path, f"has axioms or annotations that a sheet does not hold. {_WAY_OUT}")
    moved = successors(old, hub)
    changes = hub_changes(in_new_terms(old, hub, moved), hub, moved)
    return [link for link in changes.links if link.removed]


def _triples(hub: Hub) -> Triples:
    return ontology_of(hub.concepts.values(), hub.statements, hub.scale, base=commonest_base(hub.concepts))
