"""Reading DAGitty graphs."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from ontobn.errors import LimitError
from ontobn.reasoning.structure import Arc, HiddenCause, Node, Structure
from ontobn.translators.drafts import Draft
from ontobn.translators.notes import Note, Reading
from ontobn.translators.scanner import Scanner
from ontobn.translators.structures import reading_of

MAX_EDGES = 5_000_000
_MAX_DEPTH = 50
_POINTS_PER_UNIT = 200
_EDGE = "[<@]?-{1,2}[>@]?"
_ROLES = ("exposure", "outcome", "adjusted", "selected")


@dataclass
class _Graph:
    """Dictionaries stand for ordered sets."""

    nodes: dict[str, Draft] = field(default_factory=dict)
    arcs: dict[tuple[str, str], None] = field(default_factory=dict)
    hidden: dict[tuple[str, str], None] = field(default_factory=dict)
    edges: int = 0


def from_dagitty(data: bytes, file: str | Path) -> Reading:
    """The causal diagram in a DAGitty text. Each `<->` becomes a hidden cause of its two ends.

    >>> from_dagitty(b"dag { A -> {B C} <- D }", "a.dagitty").network.arcs
    (('A', 'B'), ('D', 'B'), ('A', 'C'), ('D', 'C'))
    """
    scanner = Scanner(data, file, word=rf"-?[\d.]+(?![\w.])|[\w.]+|{_EDGE}", comment="(?!)")
    if scanner.peek() in ("pdag", "mag", "pag", "graph"):
        scanner.fail(f"a {scanner.take()} leaves directions open. Give a dag.")
    scanner.expect("dag")
    if scanner.peek() != "{":
        scanner.name("'{'")
    scanner.expect("{")
    graph = _Graph()
    _statements(scanner, graph, 0)
    scanner.expect("")
    nodes = graph.nodes.values()
    structure = Structure(
        nodes=tuple(map(_node, nodes)),
        arcs=tuple(Arc(cause, effect, None) for cause, effect in graph.arcs),
        hidden_causes=tuple(HiddenCause("", f"Cause of {' and '.join(ends)}", ends) for ends in graph.hidden),
    )
    places = {one.id: one.place(one.properties["pos"]) for one in nodes if "pos" in one.properties}
    return reading_of(
        structure,
        file,
        notes=[
            Note("left-out", f"The mark '{role}' on {one.id} is not kept.", one.id)
            for one in nodes
            for role in _ROLES
            if role in one.properties
        ],
        lines={one.id: one.line or 0 for one in nodes},
        positions={name: (x * _POINTS_PER_UNIT, y * _POINTS_PER_UNIT) for name, (x, y) in places.items()},
    )


def _node(draft: Draft) -> Node:
    noted = draft.properties.get("ontobn_states")
    states = tuple(map(unquote, noted.split("|"))) if noted else ()
    return Node(draft.id, "", draft.id, not {"latent", "unobserved"} & set(draft.properties), states=states)


def _statements(scanner: Scanner, graph: _Graph, depth: int) -> list[str]:
    """Read up to the closing brace, and give the nodes that were named on the way."""
    if depth > _MAX_DEPTH:
        scanner.fail(f"groups are nested more than {_MAX_DEPTH} deep. Write the arcs one by one.")
    named: list[str] = []
    while not scanner.skip("}"):
        if scanner.skip(";") or scanner.skip(","):
            continue
        ends = _operand(scanner, graph, depth)
        named += ends
        if scanner.peek() == "[":
            attributes = _attributes(scanner)
            for name in ends:
                graph.nodes[name].properties.update(attributes)
        while _is_edge(scanner.peek()):
            edge, starts = scanner.take(), ends
            ends = _operand(scanner, graph, depth)
            named += ends
            _join(scanner, graph, starts, edge, ends)
            if scanner.peek() == "[":
                _attributes(scanner)
    return list(dict.fromkeys(named))


def _operand(scanner: Scanner, graph: _Graph, depth: int) -> list[str]:
    if scanner.skip("{"):
        return _statements(scanner, graph, depth + 1)
    if _is_edge(scanner.peek()):
        scanner.unexpected(scanner.take(), "a node")
    name = scanner.name("a node or '}'")
    if scanner.skip("="):  # An attribute of the graph, such as its bounding box.
        scanner.name("a value")
        return []
    if name not in graph.nodes:
        graph.nodes[name] = Draft(scanner.file, name, scanner.line)
    return [name]


def _is_edge(token: str) -> bool:
    return "-" in token and not token.strip("<@->")


def _join(scanner: Scanner, graph: _Graph, starts: list[str], edge: str, ends: list[str]) -> None:
    if edge not in ("->", "<-", "<->"):
        scanner.fail(f"'{edge}' is not an arc. Use ->, <- or <->, and put a name with a hyphen in quotes.")
    if not (starts and ends):
        scanner.fail(f"'{edge}' needs a node at each end.")
    graph.edges += len(starts) * len(ends)
    if graph.edges > MAX_EDGES:
        raise LimitError(str(scanner.file), limit=MAX_EDGES, unit="edges", way_out="Split the graph.")
    for start, end in product(starts, ends):
        if edge != "<->":
            graph.arcs[(start, end) if edge == "->" else (end, start)] = None
        elif start == end:
            scanner.fail(f"'<->' joins {start} to itself. Remove it.")
        else:
            graph.hidden[min(start, end), max(start, end)] = None


def _attributes(scanner: Scanner) -> dict[str, str]:
    attributes = {}
    scanner.expect("[")
    while not scanner.skip("]"):
        if not (scanner.skip(",") or scanner.skip(";")):
            key = scanner.name("an attribute or ']'")
            attributes[key] = scanner.name("a value") if scanner.skip("=") else ""
    return attributes
