"""DAGitty's graph language."""

import re
from dataclasses import dataclass, field
from itertools import combinations, product
from math import comb
from pathlib import Path
from urllib.parse import quote, unquote

from ontobn.errors import LimitError
from ontobn.identifiers import identifier
from ontobn.messages import Message, Setting
from ontobn.probability.from_structure import unrolled
from ontobn.reasoning.causal.diagram import confounding
from ontobn.reasoning.structure import Arc, HiddenCause, Node, Structure
from ontobn.translators.networks.common.declarations import DeclaredNode
from ontobn.translators.networks.common.restoring import real_ids
from ontobn.translators.networks.common.scanner import Scanner
from ontobn.translators.networks.common.structures import parsed_structure
from ontobn.translators.networks.notes import ParsedNetwork

MAX_EDGES = 5_000_000
_MAX_DEPTH = 50
_POINTS_PER_UNIT = 200
_EDGE = "[<@]?-{1,2}[>@]?"
_SPELLINGS = {
    "latent": {"latent", "l", "unobserved", "u"},
    "exposure": {"exposure", "e", "source"},
    "outcome": {"outcome", "o", "target"},
    "adjusted": {"adjusted", "a"},
    "selected": {"selected", "s"},
}
_OF_A_NODE = {"pos", "ontobn_states"}.union(*_SPELLINGS.values())
MAX_HIDDEN_PAIRS = 5_000_000
# DAGitty refuses two words of its language, and stops at the names that every JavaScript object has.
_RESERVED = re.compile(
    "graph|node|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__[a-zA-Z]+__"
)


@dataclass
class _Graph:
    """Dictionaries stand for ordered sets."""

    nodes: dict[str, DeclaredNode] = field(default_factory=dict)
    arcs: dict[tuple[str, str], None] = field(default_factory=dict)
    hidden: dict[tuple[str, str], None] = field(default_factory=dict)
    edges: int = 0


def from_dagitty(data: bytes, file: str | Path) -> ParsedNetwork:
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
    if _has_graph_attributes(graph):
        del graph.nodes["graph"]
    nodes = graph.nodes.values()
    ids = real_ids({one.id: one.properties for one in nodes})
    pairs = [(ids[one], ids[other]) for one, other in graph.hidden]
    structure = Structure(
        nodes=tuple(_node(one, ids[one.id]) for one in nodes),
        arcs=tuple(Arc(ids[cause], ids[effect], None) for cause, effect in graph.arcs),
        hidden_causes=tuple(HiddenCause("", f"Cause of {' and '.join(ends)}", ends) for ends in pairs),
    )
    places = {ids[one.id]: one.place(one.properties["pos"]) for one in nodes if "pos" in one.properties}
    return parsed_structure(
        structure,
        file,
        lines={ids[one.id]: one.line or 0 for one in nodes},
        positions={name: (x * _POINTS_PER_UNIT, y * _POINTS_PER_UNIT) for name, (x, y) in places.items()},
    )


def _has_graph_attributes(graph: _Graph) -> bool:
    """`graph [bb="0,0,1,1"]` describes the diagram. With an arc or a mark, `graph` is a node like any other."""
    attributes = graph.nodes["graph"].properties if "graph" in graph.nodes else {}
    if not attributes or not _OF_A_NODE.isdisjoint(attributes):
        return False
    return not any("graph" in ends for ends in (*graph.arcs, *graph.hidden))


def _node(node: DeclaredNode, name: str) -> Node:
    noted = node.properties.get("ontobn_states")
    states = tuple(map(unquote, noted.split("|"))) if noted else ()
    marks = [mark for mark, spellings in _SPELLINGS.items() if not spellings.isdisjoint(node.properties)]
    label = node.properties.get("label") or name
    others = tuple(mark for mark in marks if mark != "latent")
    return Node(name, "", label, "latent" not in marks, states=states, marks=others)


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
        graph.nodes[name] = DeclaredNode(scanner.file, name, scanner.line)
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


def to_dagitty(structure: Structure) -> str:
    """A skeleton as a causal diagram, with `<->` between the effects of each hidden cause.

    Connecting and learnt arcs are no arrows, which DAGitty would take for causes: `<->` stands for them.

    >>> from ontobn.reasoning.structure import Arc, Node
    >>> nodes = Node("A", "urn:a", "A", selected=False), Node("B", "urn:b", "B")
    >>> print(to_dagitty(Structure(nodes=nodes, arcs=(Arc("A", "B", 4),))), end="")
    dag {
    A [latent]
    B
    A -> B
    }
    """
    flat = unrolled(structure)
    shown = _shown_ids(flat)
    names = {name: _quoted(text) for name, text in shown.items()}
    lines = [names[node.id] + _attribute_text(node, shown[node.id]) for node in flat.nodes]
    lines += [f"{names[arc.cause]} -> {names[arc.effect]}" for arc in flat.arcs if arc.causal]
    lines += [f"{names[one]} <-> {names[other]}" for one, other in _hidden_pairs(flat)]
    return "\n".join(["dag {", *lines, "}", ""])


def _shown_ids(structure: Structure) -> dict[str, str]:
    """The ids, but for those that DAGitty cannot read. It has no way to escape a backslash."""
    shown = {}
    taken = {node.id for node in structure.nodes}
    for node in structure.nodes:
        name = node.id
        if _RESERVED.fullmatch(name) or "\\" in name:
            name = identifier(name)
            while name in taken or _RESERVED.fullmatch(name):
                name += "_"
            taken.add(name)
        shown[node.id] = name
    return shown


def _attribute_text(node: Node, shown: str) -> str:
    """DAGitty has no states, so they go in an attribute of our own, as the notes of network files do."""
    marks = [] if node.selected else ["latent"]
    marks += map(_quoted, node.marks)
    if shown != node.id:
        marks.append(f'ontobn_id="{quote(node.id, safe="")}"')
    if node.states:
        marks.append(f'ontobn_states="{"|".join(quote(state, safe="") for state in node.states)}"')
    return f" [{','.join(marks)}]" if marks else ""


def _quoted(text: str) -> str:
    if identifier(text) == text:
        return text
    return '"' + text.replace('"', '\\"') + '"'


def _hidden_pairs(structure: Structure) -> list[tuple[str, str]]:
    causes = confounding(structure)
    if sum(comb(len(cause.effects), 2) for cause in causes) > MAX_HIDDEN_PAIRS:
        widest = max(causes, key=lambda cause: len(cause.effects))
        raise LimitError(
            "The DAGitty graph",
            limit=MAX_HIDDEN_PAIRS,
            unit="pairs with a hidden cause",
            way_out=Message(
                f"Select '{widest.label}', which gives the most, or use ",
                Setting("hidden_causes", "keep"),
                ".",
            ),
        )
    return sorted({pair for cause in causes for pair in combinations(sorted(cause.effects), 2)})
