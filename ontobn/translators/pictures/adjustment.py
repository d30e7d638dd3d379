"""The paths between an exposure and an outcome: which are causal, which bias the estimate, and which are closed."""

from ontobn.reasoning.causal.analysis import Analysis
from ontobn.reasoning.causal.answers import SetCheck
from ontobn.reasoning.wording import counted, listed, support_lines
from ontobn.translators.pictures.drawing import Box, BoxStyle, Drawing, Key, Line, LineStyle, Tag
from ontobn.translators.pictures.skeleton import (
    BLUE,
    DASHES,
    GREEN,
    GREY,
    HIDDEN,
    MOST_TOOLTIP_LINES,
    SELECTED,
    SLATE,
    VERMILION,
)

_BOXES = {
    "exposure": Key("Exposure", BoxStyle("#c9eedf", GREEN)),
    "outcome": Key("Outcome", BoxStyle("#cfe6f5", BLUE)),
    "adjusted": Key("Adjusted for", BoxStyle("#ffe9b3", SLATE)),
    "latent": Key("Not measured", HIDDEN),
    "measured": Key("Measured", SELECTED),
}
_LINES = {
    "closed": Key("On a closed path", LineStyle(GREY, 0.9, DASHES)),
    "causal": Key("On a causal path", LineStyle(GREEN, 1.6)),
    "open": Key("On an open path that biases", LineStyle(VERMILION, 2.6, hollow=True)),
}


def adjustment_drawing(analysis: Analysis, check: SetCheck) -> Drawing:
    """A box's tag has the variable's name as `node`. An arc on paths of several kinds shows the gravest."""
    cited = analysis.question.cited
    names, latent = cited.diagram.names, cited.diagram.latent
    kinds = [
        *(("closed", one.path) for one in (*check.closed_paths, *check.causal_paths) if one.closed_by),
        *(("causal", one.path) for one in check.forbidden if one.role != "mediator"),
        *(("causal", one.path) for one in check.causal_paths if not one.closed_by),
        *(("open", one.path) for one in check.open_paths),
    ]
    links = {link: kind for kind, path in kinds for link in path.links}
    boxes = {node: "latent" if node in latent else "measured" for link in links for node in link}
    boxes |= dict.fromkeys(cited.diagram.numbers(check.adjusted), "adjusted")
    boxes |= dict(zip(analysis.question.effect.ends, ("exposure", "outcome"), strict=True))

    def box(node: int, kind: str) -> Box:
        key = _BOXES[kind]
        assert isinstance(key.sample, BoxStyle)
        tag = Tag(f"node-{node}", f"node {kind}", f"{names[node]}\n{key.text}", (("node", names[node]),))
        return Box(str(node), names[node], key.sample, tag)

    def line(cause: int, effect: int, kind: str) -> Line:
        arc, style = cited.arc(cause, effect), _LINES[kind].sample
        assert isinstance(style, LineStyle)
        tooltip = [
            f"{names[cause]} -> {names[effect]}",
            *(text for step in arc.support for text in support_lines(step)),
        ]
        ends = ("cause", names[cause]), ("effect", names[effect])
        tag = Tag(f"arc-{cause}-{effect}", f"arc {kind}", "\n".join(tooltip[:MOST_TOOLTIP_LINES]), ends)
        return Line(str(cause), str(effect), style, tag, str(arc.level or ""))

    lines = tuple(line(*link, kind) for link, kind in sorted(links.items()))
    caption = [
        f"Adjusted for {listed(check.adjusted) or 'nothing'}: {'valid' if check.valid else 'not valid'}."
    ]
    if check.open_paths:
        count = counted(len(check.open_paths), "open path")
        caption.append(f"The shortest {count} are drawn." if check.more_open_paths else f"{count}.")
    if check.forbidden:
        caption.append(f"Must not be adjusted for: {listed([one.name for one in check.forbidden])}.")
    if any(one.mark for one in lines):
        caption.append(f"Numbers are evidence levels; {cited.scale}.")
    keys = (
        tuple(key for kind, key in _BOXES.items() if kind in boxes.values()),
        tuple(key for kind, key in _LINES.items() if kind in links.values())[::-1],
    )
    return Drawing(
        boxes=tuple(box(*entry) for entry in sorted(boxes.items())),
        lines=lines,
        keys=tuple(filter(None, keys)),
        caption=tuple(caption),
    )
