"""Signs, probabilities, counts, origins and own columns, out to each format and back into a hub."""

import csv
import io
import random
from dataclasses import replace

import networkx as nx
import pytest

import ontobn
from ontobn.ontology.records import Statement
from ontobn.reasoning.wording import filters_in_words
from ontobn.translators.networks.arc_list import to_arc_csv
from tests.hubs import hub_of, sketch

REMARKS = ("level: =high; or | not", "sentence: one", "sentence: two")
DIRECT = Statement("A", "B", 3, ("x", "y"), 2001, 0, "effect", True, REMARKS, "-", 0.1, 276, ("a; b", "c"))
HUB = hub_of(
    [
        DIRECT,
        Statement("B", "H", 2, ("p",), sign="-", probability=0.5, count=7, origins=("o",), remarks=("k: v",)),
        Statement("H", "C", 4, ("q",), sign="-", count=9),
        Statement("A", "D", 2, ("r",), sign="+", count=5),
        Statement("A", "D", 1, ("s",), sign="-", count=0),
    ]
)
WITH_ROOM = [".json", ".csv", ".graphml", ".net", ".oobn", ".xdsl", ".bif", ".xmlbif", "networkx"]


def through(form, skeleton, folder):
    if form == "networkx":
        return skeleton.to_networkx()
    ontobn.save(skeleton, folder / f"s{form}", force=True)
    return folder / f"s{form}"


def signs(structure):
    return {(arc.cause, arc.effect, arc.lag): arc.sign for arc in structure.arcs}


def by_link(hub):
    found = {}
    for one in hub.statements:
        found.setdefault(hub.concepts[one.cause].label + hub.concepts[one.effect].label, []).append(one)
    return found


@pytest.mark.parametrize("form", WITH_ROOM)
def test_fields_come_back_and_a_chain_has_no_count(form, tmp_path):
    skeleton = HUB.extract(list("ABCD"))
    saved = through(form, skeleton, tmp_path)
    back = ontobn.load_network(saved).skeleton
    assert signs(back) == signs(skeleton) == {("A", "B", 0): "-", ("A", "D", 0): "mixed", ("B", "C", 0): "+"}
    assert [step.count for arc in back.arcs if arc.deduced for step in arc.support] == [7, 9]
    imported = ontobn.import_network(saved)
    (direct,), (chain,) = by_link(imported)["AB"], by_link(imported)["BC"]
    assert direct[8:] == DIRECT[8:]
    assert chain[8:] == (("derived: from B -> H; H -> C",), "+", None, None, ("o",))
    assert signs(imported.extract(all=True)) == signs(skeleton)


@pytest.mark.parametrize("form", [".json", ".csv", ".graphml", ".net", ".xdsl", "networkx"])
def test_a_dynamic_skeleton_keeps_its_signs(form, tmp_path):
    hub = hub_of([Statement("A", "B", sign="-", count=3), Statement("B", "A", lag=1, sign="+", count=4)])
    imported = ontobn.import_network(through(form, hub.extract(all=True), tmp_path))
    assert [(one.lag, one.sign, one.count) for one in imported.statements] == [(0, "-", 3), (1, "+", 4)]


@pytest.mark.parametrize("seed", range(12))
def test_an_arc_list_gives_back_every_count_once(seed, tmp_path):
    rng = random.Random(seed)
    statements = [
        Statement(
            *sorted(rng.sample("ABCDE", 2)),
            rng.randint(1, 2),
            tuple(sorted(rng.sample("xyz", rng.randint(1, 3)))),
            stated_on=rng.choice(["cause", "effect"]),
            sign=rng.choice("+-"),
            count=rng.choice([5, 5, None]),
        )
        for _ in range(25)
    ]
    hub = hub_of(statements)
    skeleton = hub.extract(list("ABDE"))
    imported = ontobn.import_network(through(".csv", skeleton, tmp_path), level=2)

    def totals(hub):
        sums = {link: sum(one.count or 0 for one in found) for link, found in by_link(hub).items()}
        return {link: total for link, total in sums.items() if total and "C" not in link}

    assert totals(imported) == totals(hub)
    assert signs(imported.extract(all=True)) == signs(skeleton)


def test_an_arc_list_has_further_columns_only_if_it_needs_them_and_its_counts_add_up():
    assert to_arc_csv(sketch("A>B").extract(all=True)).splitlines()[0].endswith(",effect_states")
    rows = list(csv.DictReader(io.StringIO(to_arc_csv(HUB.extract(["A", "B"])))))
    assert [(row["citation"], row["statement_count"]) for row in rows] == [("x", "276"), ("y", "")]


def test_a_plain_list_has_signs_and_counts_if_they_fit(file):
    text = "cause,effect,Sign,count,probability\nA,B,inhibits,5,high\nA,B,inhibits,5,low\nB,C,,,\n"
    imported = ontobn.import_network(file(text))
    assert [(one.sign, one.count) for one in imported.statements] == [("-", 10), (None, None)]
    assert ["probability" in said for said in imported.doubts] == [True]


def test_a_spoilt_count_in_our_list_is_refused(file):
    text = to_arc_csv(HUB.extract(["A", "B"])).replace(",276,", ",many,")
    with pytest.raises(ontobn.FileError, match="row 2: the statement_count is 'many'"):
        ontobn.load_network(file(text))


def test_the_weights_and_signs_of_other_programs_graphs():
    graph = nx.DiGraph([("A", "B", {"weight": 0.7, "sign": -1}), ("B", "C", {"weight": 3, "sign": "fever"})])
    model = ontobn.load_network(graph)
    assert [(arc.sign, arc.weight) for arc in model.skeleton.arcs] == [("-", None), (None, None)]
    assert "The sign of B -> C is not read" in str(model.notes[0])


def test_other_programs_graphml_may_have_a_support_of_its_own(tmp_path):
    nx.write_graphml(nx.DiGraph([("A", "B", {"support": "strong", "sign": -1})]), tmp_path / "a.graphml")
    assert signs(ontobn.load_network(tmp_path / "a.graphml").skeleton) == {("A", "B", 0): "-"}


def test_an_edited_sign_outranks_the_statements():
    graph = HUB.extract(["A", "B"]).to_networkx()
    graph.edges["A", "B"]["sign"] = "+"
    assert [(one.sign, one.count) for one in ontobn.import_network(graph).statements] == [("+", None)]


def test_dagitty_says_what_it_drops(tmp_path):
    notes = ontobn.convert(through(".json", HUB.extract(["A", "B"]), tmp_path), tmp_path / "s.dagitty").notes
    assert "signs" in str(notes[0]) and "further columns" in str(notes[0])


def test_avoided_concepts_go_by_their_labels_after_saving(tmp_path):
    concepts = {iri: one._replace(label=f"the {one.label}") for iri, one in HUB.concepts.items()}
    skeleton = replace(HUB, concepts=concepts).extract(["A", "B"], avoid="H")
    back = ontobn.load_network(through(".json", skeleton, tmp_path)).skeleton
    assert filters_in_words(back) == filters_in_words(skeleton) == "not about the H"
