"""What to ask an expert about a model, and the model that the answers make."""

from collections.abc import Iterator, Mapping, Sequence

from ontobn.errors import OntobnError
from ontobn.probability.data.names import Names, resolved
from ontobn.probability.elicitation.questions import (
    Cell,
    Form,
    Topic,
    gate_of,
    topics_of,
    twins_of,
    with_states,
)
from ontobn.probability.elicitation.scale import is_bare_number
from ontobn.probability.elicitation.tables import AnswerProblem, Reply, contradictions, with_tables
from ontobn.probability.from_structure import parents_first
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network
from ontobn.probability.temporal.slices import first_node, folded_in_time, is_dynamic, later_node, repeats
from ontobn.reasoning.wording import listed


def to_elicit(model: BayesianNetwork) -> Network:
    """The network that the questions are about: each variable has states."""
    parents_first({one.id: one.parents for one in model.variables})  # Nobody should answer for a cycle.
    return with_states(model)


def topics_for(
    model: BayesianNetwork, shaped: Network, noisy_or: Names, logical_or: Names, absent: Mapping[str, str]
) -> tuple[Topic, ...]:
    """`shaped` is as `to_elicit` gives it, and the other arguments are those of `elicit`."""
    resting = {node: state for name, state in absent.items() for node in _nodes(model, name)}
    forms: dict[str, Form] = {}
    later = {first: name for name, first in twins_of(shaped).items()}
    choices: dict[Form, Names] = {"noisy-OR": noisy_or, "OR": logical_or}
    for form, names in choices.items():
        for name in [names] if isinstance(names, str) else names:
            nodes = [later.get(node, node) for node in _nodes(model, name) if shaped.by_id[node].parents]
            if not nodes:
                raise OntobnError(f"'{name}' has no parents, so {form} has nothing to combine.")
            if any(forms.setdefault(node, form) != form for node in nodes):
                raise OntobnError(f"'{name}' cannot be both a noisy-OR and an OR. Choose one.")
    gates = {node: gate_of(shaped, node, form, resting) for node, form in forms.items()}
    return topics_of(shaped, gates)


def answered(
    shaped: Network, topics: Sequence[Topic], replies: Mapping[Cell, Reply], faults: Sequence[AnswerProblem]
) -> tuple[Network, tuple[AnswerProblem, ...]]:
    """The network with a table for each node that has no problem; and the sheet's `faults` with all contradictions."""
    problems = [*faults, *(problem for topic in topics for problem in contradictions(topic, replies))]
    faulty = {problem.node for problem in problems}
    filled = with_tables(shaped, [topic for topic in topics if topic.variable.id not in faulty], replies)
    return filled, tuple(sorted(problems, key=lambda problem: (not problem.rows, problem.rows)))


def state_notes(model: BayesianNetwork) -> Iterator[str]:
    if bare := [one.label for one in folded_in_time(model)[0] if not one.states]:
        yield f"With no declared states, these are taken as no or yes (absent or present): {listed(bare, 30)}."


def answer_notes(network: Network, replies: Mapping[Cell, Reply]) -> Iterator[str]:
    def rows(some: Sequence[Reply]) -> str:
        places = listed([str(reply.row) for reply in sorted(some)])
        return f"rows {places}" if len(some) > 1 else f"row {places}"

    if ends := [reply for reply in replies.values() if reply.answer.value in (0, 1)]:
        yield f"Exactly 0 or 100% makes some findings impossible ({rows(ends)}). The scale's end words do not."
    bare = [reply for reply in replies.values() if is_bare_number(reply.text) and reply.answer.value]
    small = [reply for reply in bare if float(reply.text.replace(",", ".")) < 1]
    if 0 < len(small) < len(bare):
        yield f"Among percentages, bare numbers below 1 were read as probabilities: 0.5 is 50% ({rows(small)})."
    moved = []
    for (node, state, given), reply in replies.items():
        if (table := network.by_id[node].table) is not None:
            place = tuple(network.by_id[name].states.index(value) for name, value in (*given, (node, state)))
            if abs(table[place] - reply.answer.value) > 0.01:
                moved.append(reply)
    if moved:
        yield f"Some answers moved by more than 1%, so that a node's states make 100% together ({rows(moved)})."


def _nodes(model: BayesianNetwork, name: str) -> list[str]:
    """In a dynamic network, a name without its slice means both."""
    if name in model.by_id or not is_dynamic(model):
        return resolved(model.aliases, name)
    row = BayesianNetwork(tuple(folded_in_time(model)[0]), skeleton=model.skeleton)
    (base,) = resolved(row.aliases, name)
    return [
        node
        for node in (first_node(base), later_node(base))
        if node in model.by_id and not repeats(model.by_id[node])
    ]
