import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.errors import OntobnError
from tests.cuts import strong_cuts, without


def simulated(arcs, rows=4000, nodes=""):
    """Each node is likelier with each parent that is present."""
    graph, rng, cases = network(arcs, nodes), np.random.default_rng(7), {}
    for node in nx.lexicographical_topological_sort(graph):
        parents = [cases[one] for one in graph.predecessors(node)]
        cases[node] = rng.random(rows) < (0.1 + 0.8 * np.mean(parents, axis=0) if parents else 0.5)
    return pd.DataFrame({node: np.where(values, "yes", "no") for node, values in cases.items()}, dtype=object)


def network(arcs, nodes=""):
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted({*nodes, *arcs} - {" "}))
    graph.add_edges_from(arcs.split())
    return graph


def audited(arcs, cases, **options):
    found = ontobn.audit(network(arcs, cases.columns), data=cases, **options).data
    return {arc.cause + arc.effect: arc for arc in found.arcs}


def missing(arcs):
    return {name: arc.direction for name, arc in arcs.items() if arc.verdict == "missing"}


@pytest.mark.parametrize(
    ("truth", "stated", "expected"),
    [
        ("AB BC CD", "AB BC CD", {}),
        ("AB BC CD DE", "AB CD DE", {"BC": "favoured"}),
        ("AC BC", "AC", {"BC": "favoured"}),
        ("AB", "", {"AB": "either"}),
        ("AB BC AC", "AB BC", {"AC": "forced"}),
        ("BA CA DA", "", {"BA": "favoured", "CA": "favoured", "DA": "favoured"}),
    ],
)
def test_the_arc_is_named_and_not_each_pair_that_shows_it(truth, stated, expected):
    assert missing(audited(stated, simulated(truth))) == expected


def test_not_needed_takes_enough_rows():
    assert audited("AB", simulated("", 20_000, "AB"))["AB"].verdict == "not needed"
    arc = audited("AB", simulated("", 60, "AB"))["AB"]
    assert (arc.verdict, arc.doubt) == ("undecided", "few rows")


def test_a_stand_in_for_a_missing_arc_is_not_needed():
    arcs = audited("AB AC", simulated("AB BC", 20_000))
    assert {name: arc.verdict for name, arc in arcs.items()} == {
        "BC": "missing",
        "AB": "supported",
        "AC": "not needed",
    }


def test_copies_leave_each_other_undecided():
    cases = simulated("AC").assign(B=lambda frame: frame.A)
    arcs = audited("AB AC BC", cases)
    assert [arcs[name].doubt for name in ("AB", "AC", "BC")] == [None, "determined", "determined"]
    assert audited("AB", cases)["AC"].rivals


def test_a_latent_node_implies_fewer_independences():
    cases = simulated("HA HB HC AB CD DE").drop(columns="H")
    arcs = audited("HA HB HC AB CD", cases)
    assert list(missing(arcs)) == ["DE"]
    assert [arcs[name].doubt for name in ("HA", "AB", "CD")] == ["latent", "confounded", None]


def test_the_hidden_causes_of_a_skeleton_are_honoured(tmp_path):
    (hub := tmp_path / "hub.csv").write_text("cause,effect\nH,A\nH,B\nB,C\n")
    found = ontobn.audit(
        ontobn.load(hub).extract(["A", "B", "C"]), data=simulated("HA HB BC").drop(columns="H")
    )
    assert not found.data.missing
    assert "allowing for 1 hidden cause" in str(found)


def test_blanks_that_follow_a_common_effect_make_no_arc():
    cases = simulated("AC BC", 20_000)
    cases.loc[(cases.C == "yes") & (np.arange(len(cases)) % 10 > 0), "A"] = None
    arcs = audited("AC BC", cases)
    assert not missing(arcs)
    assert [arc.about for arc in arcs.values() if arc.doubt == "blanks"] == [("A",)]


def test_a_sparse_column_hides_no_arc_and_is_named():
    cases = simulated("AB", nodes="C")
    cases.loc[30:, "C"] = None
    found = ontobn.audit(network("", "ABC"), data=cases)
    assert [(*arc[:2], arc.rows) for arc in found.data.missing] == [("A", "B", 4000)]
    assert found.data.untested["C"] == ("A", "B")
    assert "Too few rows to test 4" in str(found)


@pytest.mark.parametrize("name", ["alarm", "child"])
def test_five_strong_arcs_are_found_among_seven(name, data):
    truth = ontobn.load_network(data / "networks" / f"{name}.bif.gz")
    cases = ontobn.sample(truth, 5000, seed=11)
    assert len(ontobn.audit(truth, data=cases).data.missing) <= 1
    for cut in strong_cuts(truth, cases, 11).values():
        named = ontobn.audit(without(truth, cut), data=cases).data.missing
        found = {arc[:2] for arc in named} | {arc[1::-1] for arc in named if arc.direction == "either"}
        assert found >= set(cut)
        assert len(named) <= 7
        assert nx.is_directed_acyclic_graph(
            nx.DiGraph([*without(truth, cut).arcs, *(arc[:2] for arc in named)])
        )


def test_what_the_data_found_goes_back_into_the_hub(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hub.csv").write_text("cause,effect\nA,C\nB,D\n")
    (tmp_path / "columns.toml").write_text('[nodes.A]\ncolumn = "Other"\n')
    simulated("AC BC BD").rename(columns={"A": "Other"}).to_csv("cases.csv", index=False)
    line = "audit hub.csv --hub hub.csv --data cases.csv --mapping columns.toml -o a.csv -o a.json --review r.csv"
    run(*line.split())
    rows = (
        pd.read_csv("a.csv", keep_default_na=False)[["cause", "effect", "verdict", "data"]]
        .to_numpy()
        .tolist()
    )
    assert rows == [["A", "C", *["supported"] * 2], ["B", "D", *["supported"] * 2], ["B", "C", "", "missing"]]
    assert json.loads((tmp_path / "a.json").read_text())["data"]["rows"] == 4000
    (suggestion,) = ontobn.read_review("r.csv", "hub.csv")
    assert "cases.csv" in suggestion.citation
    ontobn.add_reviewed("hub.csv", [suggestion._replace(accept=False)])
    again = ontobn.audit("hub.csv", "hub.csv", data="cases.csv", mapping="columns.toml")
    assert (len(again.data.missing), len(again.review)) == (1, 0)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (network("AB"), {}, "or both"),
        (network("AB"), {"data": simulated("AX", 9)}, "none for B"),
        (network("AB"), {"data": "duckdb://clinic.duckdb"}, "does not run in a database"),
        (network("AB"), {"data": simulated("AB", 9), "until": 2000}, "go with `hub`"),
        ("example:vap-dynamic", {"data": simulated("AB", 9)}, "dynamic network"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(OntobnError, match=message):
        ontobn.audit(model, **options)


def test_an_arc_that_fits_either_way_takes_the_hubs_direction(file):
    for arc in ("AB", "BA"):
        hub = file(f"cause,effect\n{','.join(arc)}\n", f"{arc}.csv")
        found = ontobn.audit(network("", "AB"), hub, data=simulated("AB"))
        assert [one.cause + one.effect for one in found.data.missing] == [arc]


@pytest.mark.parametrize("line", ["audit n.csv --data cases.csv", "fit n.csv cases.csv --refine"])
def test_the_review_does_not_replace_the_other_output(line, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "n.csv").write_text("cause,effect\nA,B\n")
    simulated("AB", 50).to_csv("cases.csv", index=False)
    code, _, error = run(*line.split(), "-o", "new.csv", "--review", str(tmp_path / "new.csv"), "--force")
    assert code and "the same file" in error and not (tmp_path / "new.csv").exists()


def test_a_vetoed_arc_is_shown_but_not_offered(file):
    hub = ontobn.load(file("cause,effect\nA,B\nA,C\nC,B\n"))
    found = ontobn.audit(hub.extract(list("ABC"), vetoes=[("A", "B", "No")]), data=simulated("AB AC CB"))
    assert (len(found.data.missing), len(found.review)) == (1, 0) and "vetoed" in found.review.doubts[0]


@pytest.mark.parametrize("ends", ["AB", "BA"])
def test_a_rejected_arc_is_not_offered_again_either_way_round(ends, file, tmp_path):
    hub, cases = file("cause,effect\nA,C\nB,D\n"), simulated("AB AC BD")
    ontobn.save(ontobn.load(hub).extract(list("ABCD")), before := tmp_path / "before.json")
    (offer,) = ontobn.audit(before, hub, data=cases).review
    if offer.cause.label != ends[0]:
        offer = offer._replace(cause=offer.effect, effect=offer.cause)
    ontobn.add_reviewed(hub, [offer._replace(accept=False)])
    ontobn.save(ontobn.load(hub).extract(list("ABCD")), after := tmp_path / "after.json")
    other_hub = file("cause,effect\nRain,Mud\n", "other.csv")
    for sources in [after], [before, hub], [hub], [after, other_hub]:
        found = ontobn.audit(*sources, data=cases)
        assert [(*arc[:2], arc.refused) for arc in found.data.missing] == [(*ends, "rejected")]
        assert not len(found.review) and "the hub has rejected it" in str(found)


def test_no_direction_is_claimed_next_to_a_latent_cause():
    cases = simulated("HA HB CA DA").drop(columns="H")
    assert list(missing(audited("HA HB DA", cases)).values()) == ["either"]
