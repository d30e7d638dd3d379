"""Where merged hubs disagree. What one hub says against itself is left to the checks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from operator import attrgetter
from typing import Any, NamedTuple

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.cross_references import identifier_of_xref
from ontobn.ontology.editing.authoring import DEFAULT_BASE
from ontobn.ontology.expressions import grouped
from ontobn.ontology.grounding import is_among
from ontobn.ontology.listing import joined_values
from ontobn.ontology.records import Concept, Statement
from ontobn.reasoning.checks.disagreements import link_name, opposed
from ontobn.reasoning.checks.findings import Fault
from ontobn.reasoning.checks.loops import beneath_each_other, joint_cycles
from ontobn.reasoning.merging.pooling import is_labelled
from ontobn.reasoning.wording import listed, sign_in_words

Said = tuple[str, Statement]
"""A hub's name, and one of its statements."""
_Links = Mapping[tuple[str, str, int], Sequence[Said]]
_FIELDS: dict[str, Callable[[Any], str]] = {
    "sign": sign_in_words,
    "level": "level {}".format,
    "probability": "probability {}".format,
}


class Conflict(NamedTuple):
    """`kind` is one of those in docs/updating.md, and `subjects` are IRIs in the merged hub."""

    kind: str
    subjects: tuple[str, ...]
    message: str


def statement_conflicts(merged: DependencyGraph, hubs: Mapping[str, DependencyGraph]) -> Iterator[Conflict]:
    """The `hubs` have the merged one's IRIs and scale."""
    links = grouped(
        ((one.cause, one.effect, one.lag), (name, one))
        for name, hub in hubs.items()
        for one in hub.statements
    )
    shared = {link: said for link, said in links.items() if said[0][0] != said[-1][0]}
    directions = list(_directions(merged, links))
    yield from directions
    for field, in_words in _FIELDS.items():
        value = attrgetter(field)
        for link, said in shared.items():
            if sides := _sides((name, value(one)) for name, one in said if value(one) is not None):
                yield Conflict(field, link[:2], f"{link_name(merged, *link)}: {_worded(sides, in_words)}.")
    for link, said in shared.items():
        counted = ((text, (name, one.content)) for name, one in said if one.count for text in one.citations)
        if twice := sorted(text for text, found in grouped(counted).items() if _sides(found)):
            yield Conflict(
                "count",
                link[:2],
                f"{link_name(merged, *link)} has several counts from {listed(twice, 3)}, which are added up. "
                "If they are of the same observations, remove one.",
            )
    told = {one.subjects for one in directions}
    yield from (
        Conflict("cycle", *fault) for fault in joint_cycles(merged, hubs.values()) if fault[0] not in told
    )
    if found := list(_hierarchy_cycles(merged)):
        old = {iris for hub in hubs.values() for iris, _ in _hierarchy_cycles(hub)}
        yield from (Conflict("hierarchy-cycle", *fault) for fault in found if fault[0] not in old)


def concept_conflicts(pooled: Concept, members: Sequence[tuple[str, Concept]]) -> Iterator[Conflict]:
    """Each member comes with the name of its hub."""
    if sides := _sides((name, one.states) for name, one in members if one.states):
        yield Conflict(
            "states",
            (pooled.iri,),
            f"'{pooled.label}' has the states {_worded(sides, lambda states: repr(joined_values(states)))}. "
            f"It keeps '{joined_values(pooled.states)}', and the others as a remark.",
        )
    # Such an IRI is only a name, so other identifiers are the one sign that two things were meant.
    if (minted := [pair for pair in members if is_minted(pair[1].iri)])[1:]:
        for (first, one), (second, other) in combinations(minted, 2):
            if one.iri == other.iri and _are_unlike(one, other):
                yield Conflict(
                    "name",
                    (pooled.iri,),
                    f"'{one.label}' in {first} and '{other.label}' in {second} were joined, since their sheets made "
                    "one IRI for both. If they are two, build each with a base of its own.",
                )
                break
        keys = ((identifier_of_xref(xref), name) for name, one in minted for xref in one.xrefs)
        for source, codes in sorted(
            grouped((key.source, (name, key.code)) for key, name in keys if key).items()
        ):
            if (sides := _sides(codes)) and all(len(names) == 1 for names in sides.values()):
                yield Conflict(
                    "identifier",
                    (pooled.iri,),
                    f"'{pooled.label}' was joined by its name, but its {source} code is {_worded(sides, str)}.",
                )


def is_minted(iri: str) -> bool:
    """Whether a sheet made it of a name or a bare number. One that was made of a CURIE keeps the colon."""
    return iri.startswith(DEFAULT_BASE) and ":" not in iri.removeprefix(DEFAULT_BASE)


def _are_unlike(one: Concept, other: Concept) -> bool:
    names = (other.label, *other.other_labels, *other.synonyms)
    is_shared = any(is_among(name, names) for name in (one.label, *one.other_labels, *one.synonyms))
    return is_labelled(one) and is_labelled(other) and not is_shared


def _directions(merged: DependencyGraph, links: _Links) -> Iterator[Conflict]:
    ends = {
        (cause, effect)
        for (cause, effect, lag), said in links.items()
        if not lag and (back := links.get((effect, cause, 0)))
        if {name for name, _ in said}.isdisjoint(name for name, _ in back)
    }
    statements = (one for one in merged.statements if one[:2] in ends)
    return (Conflict("direction", *fault) for fault in opposed(merged, statements))


def _hierarchy_cycles(graph: DependencyGraph) -> Iterator[Fault]:
    for iris in beneath_each_other(graph, graph.concepts):
        names = listed([f"'{graph.concepts[iri].label}'" for iri in iris])
        yield iris, f"{names} now lie beneath each other, and so inherit each other's statements."


def _sides(said: Iterable[tuple[str, Any]]) -> dict[Any, list[str]]:
    """The hubs that give each value; nothing, if one hub gives them all."""
    pairs = set(said)
    values = {value for _, value in pairs}
    if len(values) < 2 or any(len(own) == len(values) for own in grouped(pairs).values()):
        return {}
    return grouped((value, name) for name, value in sorted(pairs, key=lambda pair: pair[0]))


def _worded(sides: Mapping[Any, Sequence[str]], in_words: Callable[[Any], str]) -> str:
    return "; ".join(f"{in_words(value)} in {listed(sides[value])}" for value in sorted(sides))
