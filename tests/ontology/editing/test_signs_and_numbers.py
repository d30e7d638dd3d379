"""A statement's sign, probability, count and own columns, through edits and diffs."""

import json

import pytest

import ontobn
from ontobn import Statement
from tests.hubs import hub_of, sketch

GIVEN = {"sign": "-", "probability": 0.25, "count": 0, "columns": {"species": "rat", "blank": ""}}
KEPT = ("species: rat",), "-", 0.25, 0


def details(source):
    return [(one.remarks, one.sign, one.probability, one.count) for one in ontobn.load(source).statements]


@pytest.fixture
def path(tmp_path):
    return ontobn.save(sketch("", names="AB"), tmp_path / "hub.ttl")[0]


@pytest.mark.parametrize("suffix", [".ttl", ".ofn"])
def test_they_are_added_and_outlast_a_citation(tmp_path, suffix):
    (path,) = ontobn.save(sketch("A>B"), tmp_path / f"hub{suffix}")
    assert ontobn.add_statement(path, "A", "B", citations=["One", "Two"], **GIVEN)
    assert not ontobn.add_statement(path, "A", "B", sign="-", columns={"species": "rat"})
    ontobn.remove_statement(path, "A", "B", citation="One")
    assert details(path) == [KEPT]


def test_the_commands(run, path):
    link = path, "--cause", "A", "--effect", "B"
    told = run(
        "add", *link, "--sign", "-", "--probability", "0.25", "--count", "0", "--column", "species=rat"
    ).out
    assert "lowers, probability 0.25, count 0)\n    species: rat" in told
    assert run("add", *link, "--sign", "+").code == run("add", *link).code == 0
    assert len(details(path)) == 2
    run("remove", *link, "--sign", "+")
    assert details(path) == [KEPT]
    for bad in ("--probability", "nan"), ("--count", "-1"), ("--column", "rat"), ("--column", "Level=2"):
        assert run("add", *link, *bad).code == 2


def test_one_source_is_not_counted_twice(path):
    ontobn.add_statement(path, "A", "B", citations="One", count=5)
    with pytest.raises(ontobn.OntobnError, match="would be added up"):
        ontobn.add_statement(path, "A", "B", citations="One", count=5, sign="+")
    assert ontobn.add_statement(path, "A", "B", citations="One", count=5, columns={"sex": "female"})


def test_stored_edits_are_replayed_with_them(path, tmp_path):
    workspace = ontobn.Workspace(tmp_path / "workspace")
    entry, _ = workspace.edit_copy(
        ontobn.load(path), path, lambda copy: ontobn.add_statement(copy, "A", "B", **GIVEN), "mine"
    )
    assert workspace.copies_of(path, ontobn.load(path))  # The second time, the hub comes from the cache.
    (twin,) = workspace.edit(
        entry, lambda copy: ontobn.add_statement(copy, "A", "B", **GIVEN | {"count": 1})
    ).added
    workspace.edit(entry, lambda copy: ontobn.remove_statement(copy, "A", "B", only=twin))
    ontobn.add_concept(path, "Meanwhile")
    ontobn.Workspace(workspace.path).save_in_place("mine", path)
    assert details(path) == [KEPT]


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ({"sign": "-"}, "+ level 1, lowers"),
        ({"probability": 0.12345}, "probability 0.12345"),
        ({"count": 0}, "count 0"),
        ({"remarks": ("species: rat",)}, "species: rat"),
    ],
)
def test_diff_shows_each_change(new, words):
    old = hub_of([Statement("A", "B")])
    assert words in str(ontobn.diff(old, hub_of([Statement("A", "B", **new)])))
    assert not ontobn.diff(old, hub_of([Statement("A", "B", origins=("elsewhere",))]), select=["A", "B"])


def test_diff_shows_the_changed_sign_of_an_arc(tmp_path):
    old, new = (hub_of([Statement("A", "B", sign="-"), Statement("B", "C", sign=sign)]) for sign in "+-")
    found = ontobn.diff(old, new, select=["A", "C"])
    assert "~ A -> C (level 1, lowers to raises)\n      new: B -> C (level 1, lowers)" in str(found)
    (arc,) = json.loads(ontobn.save(found, tmp_path / "diff.json")[0].read_text())["arcs"]
    assert (arc["old_sign"], arc["new_sign"], arc["added"][0]["sign"]) == ("-", "+", "-")
