"""Other people's networks: audit and import."""

import json

import pytest

import ontobn
from ontobn.identifiers import identifier
from tests.hubs import sketch

DISCRETE = """CajamarDBNExpanded.net agrum-test2.net alarm.bif.gz alarm.net asia.bif.gz asia.net benefits.xdsl
child.bif.gz dog.bifxml hepar2.bif.gz lungcancer.net lungcancer.oobn munin.bif.gz pathfinder.bif.gz""".split()


@pytest.fixture
def arcs(tmp_path):
    def write(text):
        (tmp_path / "n.csv").write_text("cause,effect\n" + text.replace(">", ",").replace(";", "\n"))
        return tmp_path / "n.csv"

    return write


def test_each_verdict(arcs):
    hub = sketch("A>M:3 M>B:2 B>C C>D H>A H>E")
    audit = ontobn.audit(arcs("A>B;C>B;A>D;A>E;Z>A"), hub)
    assert [(f"{one.cause}>{one.effect}", one.verdict, one.level, one.note) for one in audit.findings] == [
        ("A>B", "supported", 2, ""),
        ("A>D", "unknown", None, "the hub links them only through other nodes of this network"),
        ("A>E", "unknown", None, "they have a common cause, H"),
        ("C>B", "reversed", 1, ""),
        ("Z>A", "unknown", None, "Z not matched"),
        ("C>D", "missing", 1, ""),
    ]


def test_matching_suggestions_and_a_mapping(arcs, run, tmp_path):
    network = arcs("T category>DiseaseFreeSurvival;Tx Intent>total_dose")
    matches = {match.label: match for match in ontobn.audit(network, "example:radonc").matches}
    assert "T Stage" in [concept.label for concept in matches["T category"].suggestions]
    assert [matches[name].by for name in ("Tx Intent", "DiseaseFreeSurvival")] == ["synonym", "label"]
    (tmp_path / "m.csv").write_text("Node;Concept\nt category;T Stage\n")
    run(
        "audit",
        network,
        "--hub",
        "example:radonc",
        "--mapping",
        tmp_path / "m.csv",
        "-o",
        tmp_path / "a.json",
    )
    report = json.loads((tmp_path / "a.json").read_text())
    assert [arc["verdict"] for arc in report["arcs"]][:2] == ["supported", "supported"]
    assert "Makarov, DV et al. Urology 69.6 (2007)" in report["arcs"][0]["citations"]
    with pytest.raises(ontobn.OntobnError, match="no such node"):
        ontobn.audit(network, "example:radonc", mapping={"N class": "T Stage"})


@pytest.mark.parametrize("suffix", [".net", ".json", ".xdsl"])
def test_our_own_skeletons_are_wholly_supported(tmp_path, suffix):
    for hub in (ontobn.load("example:radonc"), sketch("A~A A>B B~C")):
        skeleton = (
            hub.extract(all=True)
            if hub.flow.lagged
            else hub.extract(["T Stage", "Gleason", "bNED", "QOL", "Total Dose"])
        )
        (path,) = ontobn.save(skeleton, tmp_path / f"s{suffix}")
        assert [one.verdict for one in ontobn.audit(path, hub).findings] == ["supported"] * len(skeleton.arcs)


@pytest.mark.parametrize("name", DISCRETE)
def test_an_imported_network_gives_back_its_own_arcs(data, run, tmp_path, name):
    network = ontobn.load_network(data / "networks" / name)
    assert (
        run(
            "import", data / "networks" / name, "--citation", "An example (2020)", "-o", tmp_path / "h.owl"
        ).code
        == 0
    )
    skeleton = ontobn.load(tmp_path / "h.owl").extract(all=True, keep_unconnected=True)
    assert {(arc.cause, arc.effect) for arc in skeleton.arcs} == {
        tuple(map(identifier, arc)) for arc in network.arcs
    }
    assert {node.id: node.states for node in skeleton.nodes} == {
        identifier(one.id): one.states for one in network.variables
    }
    assert {(step.citations, step.year) for arc in skeleton.arcs for step in arc.support} == {
        (("An example (2020)",), 2020)
    }


def test_import_into_a_hubs_terms(arcs, run):
    outcome = run("import", arcs("Tx Intent>Something new"), "--hub", "example:radonc", "--level", 2)
    assert outcome.out.splitlines()[1] == "Intent,Something new,2,The network n.csv,,,"
