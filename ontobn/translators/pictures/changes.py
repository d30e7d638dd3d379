"""Which marks stand for the differences between two skeletons."""

from collections import Counter
from collections.abc import Sequence

from ontobn.ontology.records import Scale
from ontobn.reasoning.arc_diff import ArcChange
from ontobn.reasoning.structure import ArcSign
from ontobn.reasoning.wording import sign_in_words
from ontobn.translators.pictures.drawing import Box, Drawing, Key, Line, LineStyle, Tag
from ontobn.translators.pictures.signs import head_keys, signed
from ontobn.translators.pictures.skeleton import (
    BLUE,
    DASHES,
    GREEN,
    GREY,
    LAG_MARK,
    SELECTED,
    SLATE,
    VERMILION,
)

_KEYS = {
    "added": Key("Added", LineStyle(GREEN, 2.6), "+"),
    "removed": Key("Removed", LineStyle(VERMILION, 1.8, DASHES, hollow=True), "−"),
    "changed": Key("Changed", LineStyle(BLUE, 1.8), "~"),
    "same": Key("The same", LineStyle(GREY, 0.9)),
}


def drawing_of_changes(changes: Sequence[ArcChange], scale: Scale, *, title: str) -> Drawing:
    """Both skeletons as one. An arc's mark tells if it came or went, so its sign is left to its head."""
    terms = sorted({term for change in changes for term in change[:2]}, key=lambda term: term[::-1])
    names = {term.iri: f"n{number}" for number, term in enumerate(terms)}
    boxes = [
        Box(
            names[iri], label, SELECTED, Tag(f"node-{names[iri]}", "node", f"{label}\n{iri}", (("iri", iri),))
        )
        for iri, label in terms
    ]
    lines = []
    for number, change in enumerate(changes):
        key = _KEYS[change.kind]
        levels = "→".join(
            dict.fromkeys(str(level) for level in (change.old_level, change.new_level) if level)
        )
        mark = (
            (key.mark if change.kind != "changed" else "") + levels + (f", {LAG_MARK}" if change.lag else "")
        )
        tag = Tag(
            f"arc-{number}",
            f"arc {change.kind}",
            f"{change.cause.label} -> {change.effect.label}: {key.text}",
        )
        ends = names[change.cause.iri], names[change.effect.iri]
        assert isinstance(key.sample, LineStyle)
        style = signed(key.sample, _drawn_sign(change))
        lines.append(Line(*ends, style, tag, mark, _sign_note(change), loose=bool(change.lag)))
    counts = Counter(change.kind for change in changes)
    keys = [
        key._replace(mark="1→2") if kind == "changed" else key for kind, key in _KEYS.items() if counts[kind]
    ]
    tally = ", ".join(f"{counts[kind]:,} {key.text.lower()}" for kind, key in _KEYS.items())
    caption = (f"{title}: {tally}.", f"Numbers are evidence levels; {scale}.")
    heads = head_keys(set(map(_drawn_sign, changes)), LineStyle(SLATE, 1.4))
    groups = tuple(tuple(group) for group in (keys, heads) if group)
    return Drawing(boxes=tuple(boxes), lines=tuple(lines), keys=groups, caption=caption)


def _drawn_sign(change: ArcChange) -> ArcSign | None:
    return change.old_sign if change.kind == "removed" else change.new_sign


def _sign_note(change: ArcChange) -> str:
    if change.kind != "changed" or change.old_sign == change.new_sign:
        return ""
    return " → ".join(
        sign_in_words(sign) if sign else "no sign" for sign in (change.old_sign, change.new_sign)
    )
