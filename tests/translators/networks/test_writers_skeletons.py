"""Skeletons as networks, graphs, JSON and CSV."""

import csv
import io
import json
from dataclasses import fields, replace

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.base import DAG

from ontobn.errors import FileError, LimitError, OntobnError
from ontobn.ontology.records import Scale
from ontobn.probability.from_structure import check_writable, network_of
from ontobn.reasoning.recipe import Recipe, Veto
from ontobn.reasoning.structure import Arc, HiddenCause, KnownEvidence, Node, Structure, Support, Term
from ontobn.translators.networks.arc_list.write import to_arc_csv
from ontobn.translators.networks.dagitty import to_dagitty
from ontobn.translators.networks.graphml import to_graphml
from ontobn.translators.networks.networkx import to_networkx
from ontobn.translators.networks.skeleton_json import from_json, to_json
from ontobn.translators.tables.cells import from_cell, to_cell

pytestmark = pytest.mark.filterwarnings("ignore::pyparsing.PyparsingDeprecationWarning")  # From pgmpy.

ODD = '=β <&> "x",\r\ny'


def term(name):
    return Term(f"urn:{name}", f"the {name}")


def node(name, **more):
    return Node(name, *term(name), **more)


def step(cause, effect, level, **more):
    return Support(term(cause), term(effect), term(cause), term(effect), level, **more)


def skeleton(*arcs):
    names = dict.fromkeys(name for arc in arcs for name in arc[:2])
    return Structure(nodes=tuple(map(node, names)), arcs=tuple(Arc(a, b, 1, *lag) for a, b, *lag in arcs))


FIRST = replace(step("Top", "M", 3, citations=(ODD, "Made up 2007"), year=2007), source=term("A"))
SECOND = replace(step("M", "Kind", 2), target=term("Subkind"), rolled_up=(term("Subkind"),))
WEAKER = step("A", "B", 1, citations=("Made up 2001",), year=2001)
RICH = Structure(
    nodes=(node("B", states=("low", "high", "β")), Node("A", "urn:A", ODD), node("C", selected=False)),
    arcs=(
        Arc("A", "B", 2, evidence=KnownEvidence((FIRST, SECOND), (FIRST, SECOND, WEAKER))),
        Arc("C", "B", None, connecting=True),
    ),
    hidden_causes=(HiddenCause(*term("H"), ("B", "C")),),
    unconnected=(node("U"),),
    dropped=(Arc("B", "A", 1, evidence=KnownEvidence((step("B", "A", 1),))),),
    recipe=Recipe(
        select=("urn:A",),
        leaves_of=("urn:L",),
        all=True,
        exclude=("urn:X",),
        categories=("urn:K",),
        vetoes=(Veto("urn:A", "urn:B", 'A "reason"'),),
        min_level=2,
        until=2015,
        hidden_causes="connect",
        keep_unconnected=True,
        break_cycles=True,
        static=True,
        where="count > 1",
        avoid=("urn:V",),
        max_steps=3,
    ),
    scale=Scale(1),
)
FEEDBACK = skeleton(("A", "B"), ("A", "B", 1), ("B", "A", 1))
TWO_SLICES = {("A_0", "B_0"), ("A_t", "B_t"), ("A_0", "B_t"), ("B_0", "A_t")}


def test_a_network_has_parents_first_and_keeps_what_is_known():
    network = network_of(RICH, positions={"B": (1, 2)})
    assert [variable.id for variable in network.variables] == ["A", "C", "B"]
    b = network.by_id["B"]
    assert (b.label, b.iri, b.states, b.position) == ("the B", "urn:B", ("low", "high", "β"), (1, 2))
    assert (b.parents, b.table) == (("A", "C"), None)


def test_a_dynamic_skeleton_has_two_slices_everywhere():
    network = network_of(FEEDBACK, positions={"A": (0, 0), "B": (500, 80)})
    assert set(network.arcs) == TWO_SLICES
    assert network.by_id["B_0"].position[0] < network.by_id["A_t"].position[0]
    assert set(to_networkx(FEEDBACK).edges) == TWO_SLICES
    assert set(DAG.from_dagitty(to_dagitty(FEEDBACK)).edges) == TWO_SLICES
    graph = nx.parse_graphml(to_graphml(FEEDBACK))
    assert {edge for edge, values in graph.edges.items() if values["lag"]} == {("A_0", "B_t"), ("B_0", "A_t")}


@pytest.mark.parametrize("call", [check_writable, network_of])
def test_cycles_and_crowded_nodes_are_refused(call):
    with pytest.raises(OntobnError, match=r"through A, B,.*break_cycles=True"):
        call(skeleton(("Z", "A"), ("A", "B"), ("B", "A")))
    with pytest.raises(OntobnError, match="through A,"):
        call(skeleton(("A", "A")))
    call(skeleton(*((f"P{i}", "Hub") for i in range(23))))
    with pytest.raises(LimitError, match=r"Hub, with 24 parents.*`exclude`"):
        call(skeleton(*((f"P{i}", "Hub") for i in range(24))))
    with pytest.raises(LimitError, match="cells in all tables"):
        call(skeleton(*((f"P{i}", f"Hub{j}") for i in range(23) for j in range(5))))


def test_dagitty_has_hidden_pairs_and_no_connecting_arcs():
    assert to_dagitty(RICH).splitlines() == [
        "dag {",
        'B [ontobn_states="low|high|%CE%B2"]',
        "A",
        "C [latent]",
        "A -> B",
        "B <-> C",
        "}",
    ]
    graph = DAG.from_dagitty(to_dagitty(RICH))
    assert "C" in graph.latents
    assert set(graph.predecessors("B")) & set(graph.predecessors("C"))
    assert '"T \\"stage\\"" -> node_' in to_dagitty(skeleton(('T "stage"', "node")))


def test_too_many_hidden_pairs_are_refused():
    names = tuple(f"N{i}" for i in range(4000))
    wide = Structure(nodes=tuple(map(node, names)), arcs=(), hidden_causes=(HiddenCause(*term("H"), names),))
    with pytest.raises(LimitError, match="Select 'the H'"):
        to_dagitty(wide)


def test_graphml_loads_in_networkx():
    graph = nx.parse_graphml(to_graphml(replace(RICH, nodes=(*RICH.nodes, Node("D", "urn:D", "\x01")))))
    assert set(graph.edges) == {("A", "B"), ("C", "B")}
    assert graph.nodes["A"]["label"] == ODD.replace("\r", "")
    assert (graph.nodes["C"]["iri"], graph.nodes["C"]["selected"]) == ("urn:C", False)
    edge = graph.edges["A", "B"]
    assert (edge["level"], edge["deduced"], json.loads(edge["citations"])) == (2, True, [ODD, "Made up 2007"])
    assert "level" not in graph.edges["C", "B"]
    assert json.loads(graph.graph["hidden_causes"])[0]["effects"] == ["B", "C"]


@pytest.mark.parametrize("structure", [RICH, FEEDBACK, Structure(nodes=(), arcs=())])
def test_json_gives_back_an_equal_skeleton(structure):
    text = to_json(structure)
    for saved in (text, "\ufeff" + text, text.encode("utf-8-sig"), text.encode("utf-16")):
        back = from_json(saved, "s.json")
        assert back == structure
        assert [a.support for a in back.arcs + back.dropped] == [
            a.support for a in structure.arcs + structure.dropped
        ]
        assert to_json(back) == text


def test_the_round_trip_covers_every_field_of_a_recipe():
    assert all(getattr(RICH.recipe, field.name) != field.default for field in fields(Recipe))


def test_json_says_what_follows_from_the_skeleton():
    saved = json.loads(to_json(RICH))
    assert (saved["strongest_level"], saved["mean_level"], saved["unconnected"]) == (1, 2, ["U"])
    arc = saved["arcs"][0]
    assert (arc["deduced"], arc["via"]) == (True, [{"iri": "urn:M", "label": "the M"}])
    assert (arc["support"][0]["cause_iri"], arc["support"][0]["inherited"]) == ("urn:Top", True)


def test_the_minimal_json_form():
    support = {"cause_iri": "urn:A", "effect_iri": "urn:B", "level": 2, "citations": ["x"], "year": 2007}
    saved = {
        "format": "ontobn-skeleton/1",
        "recipe": {},
        "nodes": [{"id": name, "iri": f"urn:{name}", "label": f"the {name}"} for name in "AB"],
        "arcs": [{"cause": "A", "effect": "B", "level": 2, "lag": 0, "support": [support]}],
        "hidden_causes": [{"iri": "urn:H", "label": "H", "effects": ["A", "B"]}],
        "unconnected": ["U"],
    }
    structure = from_json(json.dumps(saved), "s.json")
    assert structure.arcs[0].support == (step("A", "B", 2, citations=("x",), year=2007),)
    assert structure.unconnected[0].id == "U"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("skeleton/1", "skeleton/2", "format must be"),
        ('"nodes": [', '"nodes" [', r"line \d+: this is not valid JSON"),
        ('"arcs"', '"arks"', "arcs is missing"),
        ('"dropped"', '"arcs"', 'the key "arcs" twice'),
        ('"cause": "A"', '"cause": "Q"', r'arcs\[0\].cause names "Q"'),
        ('"cause": "C"', '"cause": "A"', "repeats the arc A -> B"),
        ('"id": "A"', '"id": "B"', r"nodes\[1\].id"),
        ('"level": 3', '"level": 7', r"arcs\[0\].support\[0\].level must be one of 1, 2, 3, 4, not 7"),
        ('"lag": 0', '"lag": true', "lag must be a whole number, not true"),
        ('"until"', '"untill"', "recipe.untill is not known"),
        ('"the B"', '"\\ud800"', "surrogate"),
        ('"until": 2015', '"until": ' + "[" * 100_000, "cannot be read as JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_json_is_explained(old, new, message):
    with pytest.raises(FileError, match=f"^s.json.*{message}"):
        from_json(to_json(RICH).replace(old, new, 1), "s.json")


def test_any_wrong_value_gives_a_message_or_a_skeleton_that_can_be_written():
    saved = json.loads(to_json(RICH))
    pending, refused = [saved], 0
    for holder in pending:
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            right = holder[key]
            if isinstance(right, dict | list):
                pending.append(right)
            for holder[key] in (None, -1, 1.5, True, "", "x", [], [[]], {}):
                try:
                    structure = from_json(json.dumps(saved), "s.json")
                except FileError:
                    refused += 1
                else:
                    assert all(write(structure) for write in (to_json, to_dagitty, to_arc_csv, network_of))
            holder[key] = right
    assert refused > 500


def test_the_csv_has_a_row_for_every_citation_statement_and_arc():
    text = to_arc_csv(RICH)
    assert text.startswith("cause,effect,level,")
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    columns = "cause", "level", "statement_cause", "statement_level", "year", "citation", "on_strongest_path"
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("A", "2", "the Top", "3", "2007", f"'{ODD}", "true"),
        ("A", "2", "the Top", "3", "2007", "Made up 2007", "true"),
        ("A", "2", "the M", "2", "", "", "true"),
        ("A", "2", "the A", "1", "2001", "Made up 2001", "false"),
        ("C", "", "", "", "", "", ""),
    ]
    assert (rows[0]["inherited_by"], rows[2]["rolled_up"]) == ("the A", "the Subkind")
    assert (from_cell(rows[0]["cause_label"]), rows[0]["strongest_level"]) == (ODD, "1")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("'=+-@ \t\ra1", max_size=5))
def test_a_cell_is_never_a_formula_and_comes_back_unchanged(text):
    cell = to_cell(text)
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert from_cell(cell) == text
