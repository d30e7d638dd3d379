"""The mark of an arc that was learnt from data travels with the network."""

import pytest

import ontobn
from ontobn.api.models import as_model
from ontobn.reasoning.pruning.removal import without_nodes
from ontobn.reasoning.structure import Arc, Node, Structure
from ontobn.translators.networks.skeleton_json import to_json

NODES = tuple(Node(name, "", name, states=("no", "yes")) for name in "ABC")
STRUCTURE = Structure(nodes=NODES, arcs=(Arc("A", "B", 3), Arc("B", "C", None, learnt=True)))


@pytest.fixture
def network(tmp_path):
    (tmp_path / "in.json").write_text(to_json(STRUCTURE))
    return ontobn.load_network(tmp_path / "in.json")


def learnt(structure):
    return [(arc.cause, arc.effect) for arc in structure.arcs if arc.learnt]


@pytest.mark.parametrize("suffix", ["json", "net", "oobn", "xdsl", "bif", "xmlbif", "graphml", "csv"])
def test_a_file_keeps_the_mark(network, tmp_path, suffix):
    ontobn.save(network.skeleton, tmp_path / f"out.{suffix}")
    assert learnt(ontobn.load_network(tmp_path / f"out.{suffix}").skeleton) == [("B", "C")]


def test_other_libraries_keep_the_mark(network):
    assert learnt(as_model(network.skeleton.to_networkx()).skeleton) == [("B", "C")]
    assert learnt(ontobn.from_pgmpy(network.to_pgmpy()).skeleton) == [("B", "C")]


def test_dagitty_gets_no_arrow_and_the_loss_is_told(network, tmp_path):
    with pytest.warns(ontobn.LossWarning, match="learnt arcs"):
        ontobn.save(network.skeleton, tmp_path / "out.dagitty")
    assert (tmp_path / "out.dagitty").read_text().endswith("A -> B\nB <-> C\n}\n")


def test_the_picture_and_the_report_tell_it_apart(network, tmp_path):
    ontobn.save(network.skeleton, tmp_path / "out.svg")
    assert 'class="arc learnt"' in (tmp_path / "out.svg").read_text()
    assert "B -> C  learnt from data" in str(network.skeleton)


def test_it_becomes_no_statement(network):
    hub = ontobn.import_network(network)
    assert "learnt from data are not imported: B -> C" in " ".join(hub.doubts)
    assert len(hub.statements) == 1


def test_a_chain_through_it_is_not_causal():
    assert learnt(without_nodes(STRUCTURE, ["B"])) == [("A", "C")]
