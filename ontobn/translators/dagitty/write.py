"""Writing DAGitty graphs."""

from itertools import combinations
from math import comb
from urllib.parse import quote

from ontobn.errors import LimitError
from ontobn.identifiers import identifier
from ontobn.probability.from_structure import unrolled
from ontobn.reasoning.structure import Node, Structure

MAX_HIDDEN_PAIRS = 5_000_000


def to_dagitty(structure: Structure) -> str:
    """A skeleton as a causal diagram, with `<->` between the effects of each hidden cause.

    Connecting arcs are left out: DAGitty would take them for causes, and `<->` says what they stand for.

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
    names = {node.id: _name(node.id) for node in flat.nodes}
    lines = [names[node.id] + _attributes(node) for node in flat.nodes]
    lines += [f"{names[arc.cause]} -> {names[arc.effect]}" for arc in flat.arcs if not arc.connecting]
    lines += [f"{names[one]} <-> {names[other]}" for one, other in _hidden_pairs(flat)]
    return "\n".join(["dag {", *lines, "}", ""])


def _attributes(node: Node) -> str:
    """DAGitty has no states, so they go in an attribute of our own, as the notes of network files do."""
    marks = [] if node.selected else ["latent"]
    if node.states:
        marks.append(f'ontobn_states="{"|".join(quote(state, safe="") for state in node.states)}"')
    return f" [{','.join(marks)}]" if marks else ""


def _name(text: str) -> str:
    if identifier(text) == text:
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _hidden_pairs(structure: Structure) -> list[tuple[str, str]]:
    causes = structure.hidden_causes
    if sum(comb(len(cause.effects), 2) for cause in causes) > MAX_HIDDEN_PAIRS:
        widest = max(causes, key=lambda cause: len(cause.effects))
        raise LimitError(
            "The DAGitty graph",
            limit=MAX_HIDDEN_PAIRS,
            unit="pairs with a hidden cause",
            way_out=f"Select '{widest.label}', which gives the most, or use --hidden-causes keep.",
        )
    return sorted({pair for cause in causes for pair in combinations(sorted(cause.effects), 2)})
