"""Differences as text and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import Scale, Statement
from ontobn.reasoning.arc_diff import ArcChange
from ontobn.reasoning.hub_diff import HubChanges, LinkChange
from ontobn.reasoning.structure import Support
from ontobn.reasoning.wording import sign_in_words, support_lines

FORMAT = "ontobn-diff/1"
_STEP_FIELDS = (
    *("level", "citations", "year", "lag", "inherited"),
    *("remarks", "sign", "probability", "count", "origins"),
)
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def diff_text(hub: HubChanges, arcs: Sequence[ArcChange] | None, scale: Scale) -> str:
    lines: list[str] = []
    if hub != HubChanges():
        lines += hub_lines(hub, scale)
    if arcs is not None:
        lines += arc_lines(arcs, scale)
    return "\n".join(lines) or "The two hubs mean the same."


def hub_lines(changes: HubChanges, scale: Scale) -> Iterator[str]:
    added, removed = len(changes.added_concepts), len(changes.removed_concepts)
    changed = len({change.concept for change in changes.changed_concepts})
    yield (f"Concepts: {added:,} added, {removed:,} removed, {changed:,} changed")
    yield from (f"  + {term.label}" for term in changes.added_concepts)
    yield from (f"  - {term.label}" for term in changes.removed_concepts)
    for concept, field, old, new in changes.changed_concepts:
        yield f"  ~ {concept.label}, {field.replace('_', ' ')}: {_change(old, new, ordered=field == 'states')}"
    yield f"Links: {_tally([link.kind for link in changes.links])} ({scale})"
    for link in changes.links:
        yield f"  {_SIGNS[link.kind]} {link.cause.label} -> {link.effect.label}"
        yield from (f"      - {statement_in_words(one)}" for one in link.removed)
        yield from (f"      + {statement_in_words(one)}" for one in link.added)


def arc_lines(changes: Sequence[ArcChange], scale: Scale) -> Iterator[str]:
    kinds = [change.kind for change in changes]
    yield f"Arcs: {_tally(kinds)}, {kinds.count('same'):,} the same ({scale})"
    for change in changes:
        if change.kind == "same":
            continue
        yield f"  {_SIGNS[change.kind]} {change.cause.label} -> {change.effect.label} ({_arc_facts(change)})"
        reasons = (
            ("new", change.added),
            ("gone", change.removed),
            ("by a change of hierarchy or of nodes", change.rerouted),
        )
        for why, steps in reasons:
            for head, *citations in map(support_lines, steps):
                yield from (f"      {why}: {head}", *(f"      {line}" for line in citations))


def _arc_facts(change: ArcChange) -> str:
    sides = [
        side for side in ((change.old_level, change.old_sign), (change.new_level, change.new_sign)) if side[0]
    ]
    facts = ["level " + " to ".join(dict.fromkeys(str(level) for level, _ in sides))]
    if any(sign for _, sign in sides):
        facts.append(
            " to ".join(dict.fromkeys(sign_in_words(sign) if sign else "no sign" for _, sign in sides))
        )
    if change.lag:
        facts.append("one step later")
    return ", ".join(facts)


def to_diff_json(hub: HubChanges, arcs: Sequence[ArcChange] | None, scale: Scale) -> str:
    document = {
        "format": FORMAT,
        "strongest_level": scale.strongest,
        "concepts": {
            "added": [term._asdict() for term in hub.added_concepts],
            "removed": [term._asdict() for term in hub.removed_concepts],
            "changed": [
                {**one.concept._asdict(), "field": one.field, "old": one.old, "new": one.new}
                for one in hub.changed_concepts
            ],
        },
        "links": [_link_fields(link) for link in hub.links],
        "arcs": None if arcs is None else [_arc_fields(arc) for arc in arcs if arc.kind != "same"],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _link_fields(link: LinkChange) -> dict[str, Any]:
    sides = {"removed": link.removed, "added": link.added}
    statements = {
        side: [dict(zip(Statement._fields[2:], one[2:], strict=True)) for one in found]
        for side, found in sides.items()
    }
    return {"change": link.kind, "cause": link.cause._asdict(), "effect": link.effect._asdict(), **statements}


def _arc_fields(arc: ArcChange) -> dict[str, Any]:
    return {
        "change": arc.kind,
        **arc._asdict(),
        **{end: getattr(arc, end)._asdict() for end in ("cause", "effect")},
        **{
            why: [_step_fields(step) for step in getattr(arc, why)]
            for why in ("added", "removed", "rerouted")
        },
    }


def _step_fields(step: Support) -> dict[str, Any]:
    ends = {"cause": step.cause._asdict(), "effect": step.effect._asdict()}
    return ends | {name: getattr(step, name) for name in _STEP_FIELDS}


def _tally(kinds: Sequence[str]) -> str:
    counts = Counter(kinds)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in _SIGNS)


def sign_and_numbers(one: Statement) -> Iterator[str]:
    """A probability is not rounded, so that any change of it shows."""
    if one.sign:
        yield sign_in_words(one.sign)
    if one.probability is not None:
        yield f"probability {one.probability}"
    if one.count is not None:
        yield f"count {one.count}"


def statement_in_words(one: Statement) -> str:
    facts = {
        f"level {one.level}": True,
        **dict.fromkeys(sign_and_numbers(one), True),
        str(one.year): one.year,
        "one step later": one.lag,
        "stated on the cause": one.stated_on == "cause",
        "not inherited": not one.heritable,
    }
    texts = [", ".join(fact for fact, holds in facts.items() if holds), *one.citations, *one.remarks]
    return " ".join("; ".join(texts).split())


def _change(old: Any, new: Any, *, ordered: bool) -> str:
    if isinstance(old, bool):
        return "no to yes" if new else "yes to no"
    if ordered or not isinstance(old, tuple):
        return " to ".join(repr(joined_names(side, "; ") if ordered else side) for side in (old, new))
    return ", ".join([*(f"-{v!r}" for v in old if v not in new), *(f"+{v!r}" for v in new if v not in old)])
