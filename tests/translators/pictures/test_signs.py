"""Signs in each kind of picture."""

import xml.etree.ElementTree as ET

import pytest

import ontobn
from ontobn.ontology.records import Statement
from ontobn.translators.pictures import to_dot, to_picture
from tests.hubs import hub_of, sketch

SIGNED = [
    Statement("A", "B", 4, sign="+"),
    Statement("B", "C", 3, sign="-"),
    Statement("C", "D", 2, lag=1, sign="+"),
    Statement("C", "D", 2, lag=1, sign="-"),
    Statement("D", "E", 1),
]


def groups(svg):
    return {group.get("id"): group for group in ET.fromstring(svg).findall("{*}g")}


def words(group):
    return [text.text for text in group.findall("{*}text")]


def corners(group):
    return len(group.find("{*}polygon").get("points").split())


def test_a_sign_is_in_the_mark_the_head_and_the_legend():
    skeleton = hub_of(SIGNED).extract(all=True)
    found = groups(to_picture(skeleton, "svg"))
    arcs = ["arc-A-B", "arc-B-C", "arc-C-D-lag", "arc-D-E"]
    assert [words(found[f"mark-{arc}"]) for arc in arcs] == [["4+"], ["3−"], ["2±, t+1"], ["1"]]
    assert [corners(found[arc]) for arc in arcs] == [3, 4, 4, 3]
    assert "lowers" in found["arc-B-C"].get("class").split()
    assert {"Raises", "Lowers", "Mixed signs"} < set(words(found["legend"]))
    assert "1 arc of unknown sign" in " ".join(words(found["legend"]))
    assert all(f"arrowhead={head}" in to_dot(skeleton) for head in ("normal", "tee", "odiamond"))


def test_with_no_signs_nothing_speaks_of_them():
    hub = sketch("A>B B>C")
    assert "sign" not in to_dot(hub.extract(all=True)) + ontobn.bundle(hub).to_svg()


@pytest.mark.parametrize(("other", "sign"), [("-", "-"), ("+", "mixed"), (None, None)])
def test_a_line_of_the_bundle_has_a_sign_only_if_all_its_links_do(other, sign):
    statements = [Statement("A", f"B{n}", sign="-") for n in range(6)] + [Statement("A", "B6", sign=other)]
    hub = hub_of(statements, [(f"B{n}", "B") for n in range(7)], names=["X", "Y"])
    bundle = ontobn.bundle(hub, most=4)
    assert max(bundle.strands, key=lambda strand: len(strand.statements)).sign == sign
    assert sign != "-" or "Lowers" in bundle.to_svg()


def test_a_comparison_shows_a_change_of_sign():
    turned = [SIGNED[0]._replace(sign="-"), *SIGNED[1:]]
    diff = ontobn.diff(hub_of(SIGNED), hub_of(turned), select=["A", "C"])
    (change,) = (arc for arc in diff.arcs if arc.kind == "changed")
    assert (change.old_sign, change.new_sign, [step.sign for step in change.added]) == ("-", "+", ["-"])
    assert "lowers → raises" in words(groups(diff._repr_svg_())["mark-arc-0"])
