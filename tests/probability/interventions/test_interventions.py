"""Named cases of intervention, as users meet them."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.models import as_model
from ontobn.probability.network import Network, Variable
from ontobn.reasoning.pruning.removal import without_nodes
from ontobn.reasoning.structure import Arc, HiddenCause, Node, Structure
from tests.hubs import sketch
from tests.probability.interventions import worlds

WARD = """net {}
node Sick { states = ("no" "yes"); } node Drug { states = ("no" "yes"); } node Death { states = ("no" "yes"); }
potential (Sick) { data = (0.5 0.5); }
potential (Drug | Sick) { data = (0.9 0.1  0.1 0.9); }
potential (Death | Drug Sick) { data = (0.9 0.1  0.4 0.6  0.95 0.05  0.6 0.4); }
"""
SHAPES = {
    "back door": ("ZXY", ["ZX", "ZY", "XY"], ["ZY"]),
    "front door": ("XMY", ["XM", "MY"], ["XY"]),
    "napkin": ("WRXY", ["WR", "RX", "XY"], ["WX", "WY"]),
    "nested napkin": ("VWRXMY", ["VW", "WR", "RX", "XM", "MY"], ["WX", "WY", "VY"]),
    "only confounded": ("XY", [], ["XY"]),
}
BOW = ("PXY", ["PX", "XY"], ["XY"])


@pytest.fixture
def ward(file):
    return ontobn.load_network(file(WARD, "ward.net"))


def values(answer, name):
    return list(answer[name].values())


def with_skeleton(model, **changes):
    return replace(model, skeleton=replace(model.structure, **changes))


def marked(model, cause, effect, **mark):
    arcs = (
        replace(arc, **mark) if (arc.cause, arc.effect) == (cause, effect) else arc
        for arc in model.structure.arcs
    )
    return with_skeleton(model, arcs=tuple(arcs))


def test_a_drug_for_the_sick_seems_to_kill_and_helps(run, file):
    def death(*options):
        outcome = run("query", file(WARD, "ward.net"), *options, "--target", "Death", "--json")
        return round(json.loads(outcome.out)["Death"]["yes"], 9)

    assert (death("--given", "Drug=no"), death("--given", "Drug=yes")) == (0.15, 0.365)
    assert (death("--do", "Drug=no"), death("--do", "Drug=yes")) == (0.35, 0.225)
    assert death("--do", "Drug=no", "--do", "Sick=yes") == 0.6


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("suffix", ["json", "net"])
def test_a_saved_model_gives_the_true_effect(shape, suffix, tmp_path):
    world = worlds.world(*SHAPES[shape])
    (path,) = ontobn.save(as_model(worlds.observed_model(world)), tmp_path / f"model.{suffix}")
    found = ontobn.query(path, targets="Y", do={"X": "b"})
    assert values(found, "Y") == pytest.approx(worlds.enumerated(world, {"X": "b"}, {}, "Y"))


def test_a_refusal_names_the_cause_and_the_rest_is_answered():
    model = worlds.observed_model(worlds.world(*BOW))
    with pytest.raises(ontobn.NotIdentifiedError, match="'U0' is a hidden common cause of X, Y"):
        ontobn.query(model, targets="Y", do={"X": "a"})
    found = ontobn.query(model, do={"X": "a"})
    assert (list(found), list(found.not_identified)) == (["P"], ["Y"])
    assert "The effect on Y cannot be identified" in found.notes[-1]


def test_connecting_arcs_alone_still_warn_of_a_confounded_arc():
    model = with_skeleton(worlds.observed_model(worlds.world(*BOW)), hidden_causes=())
    with pytest.raises(ontobn.NotIdentifiedError, match="connecting arc P -> Y"):
        ontobn.query(model, targets="Y", do={"X": "a"})


def test_a_learnt_arc_is_not_followed(ward):
    model = marked(ward, "Drug", "Death", learnt=True)
    found = ontobn.query(model, do={"Drug": "no"})
    assert found["Death"] == ontobn.query(ward)["Death"]
    assert "does not follow Drug -> Death" in found.notes[0]


def test_a_refusal_names_the_learnt_arc_that_brought_it_about():
    model = worlds.observed_model(worlds.world("CXMY", ["CM", "XM", "MY", "CY"], ["CX"]))
    assert "Y" in ontobn.query(model, do={"X": "a"})
    with pytest.raises(ontobn.NotIdentifiedError, match=r"'U0' is a hidden .* The learnt arc C -> M"):
        ontobn.query(marked(model, "C", "M", learnt=True), targets="Y", do={"X": "a"})


def test_a_weak_cause_confounds_unless_it_is_assumed_away(ward, run, tmp_path):
    model = with_skeleton(ward, weak_causes=(HiddenCause("urn:f", "Frailty", ("Death", "Drug")),))
    question = "query", ontobn.save(model, tmp_path / "m.json")[0], "--do", "Drug=no", "--target", "Death"
    refused, assumed = run(*question), run(*question, "--ignore-weak-causes")
    assert (bool(refused.code), refused.out) == (True, "")
    assert "--ignore-weak-causes" in refused.err
    assert "0.35" in assumed.out
    assert "assumes no confounding by Frailty" in assumed.err


@pytest.mark.parametrize("options", [{"hidden": "Sick"}, {"prune_missing": True}])
def test_a_confounder_with_no_data_proves_nothing(ward, options):
    model = ontobn.fit(ward, ontobn.sample(ward, 200).drop(columns="Sick"), **options)
    with pytest.raises(ontobn.NotIdentifiedError, match="Sick"):
        ontobn.query(model, targets="Death", do={"Drug": "no"})
    with pytest.raises(ontobn.OntobnError, match="Sick"):
        ontobn.query(model, do={"Sick": "no"})


def test_pruning_keeps_a_causal_path_beside_a_learnt_arc():
    arcs = Arc("A", "H", 1), Arc("H", "B", 1), Arc("A", "B", None, learnt=True)
    pruned = without_nodes(Structure(nodes=tuple(Node(name, "", name) for name in "ABH"), arcs=arcs), "H")
    assert [arc.causal for arc in pruned.arcs] == [True]
    assert [cause.effects for cause in pruned.hidden_causes] == [("A", "B")]


@pytest.mark.parametrize(("prior", "words"), [(0, "has the probability 0"), (None, "no case was in")])
def test_a_stratum_in_which_nobody_went_untreated(ward, prior, words):
    cases = ontobn.sample(ward, 400).query("Sick == 'no' or Drug == 'yes'")
    model = ontobn.fit(ward, cases, prior=prior)
    with pytest.raises(ontobn.NotIdentifiedError, match=f"{words}, such as Drug=no, Sick=yes"):
        ontobn.query(model, targets="Death", do={"Drug": "no"})
    assert "Death" in ontobn.query(model, do={"Drug": "yes"})
    frame = ontobn.predict(model, pd.DataFrame({"Sick": ["no", "yes"]}), "Death", do={"Drug": "no"})
    assert frame["probability"].isna().tolist() == [False, False, True, True]
    lack = "is not identified" if prior == 0 else "cannot be estimated, for want of cases"
    assert frame["note"].tolist()[1:3] == ["", f"the effect on Death {lack}"]


def test_a_stated_mechanism_holds_where_it_never_comes_into_play(file):
    always = file(WARD.replace("0.1 0.9)", "0 1)"), "always.net")
    assert ontobn.query(always, do={"Drug": "no"})["Death"]["yes"] == pytest.approx(0.35)


def test_a_row_is_no_evidence_of_what_the_intervention_changes(ward):
    rows = pd.DataFrame({"Sick": ["yes", None, None], "Drug": ["yes", "yes", "no"], "Death": "yes"})
    frame = ontobn.predict(ward, rows, "Death", do={"Drug": "no"})
    assert frame.query("state == 'yes'")["probability"].tolist() == pytest.approx([0.6, 0.35, 0.35])
    assert "values of Drug are not used" in " ".join(frame.attrs["notes"])


def test_each_row_gets_what_a_query_gives():
    refused = 0
    for seed in range(25):
        world = worlds.random_world(seed)
        model, (cause, *_, target) = worlds.observed_model(world), world.measured[1:] * 2
        rows = ontobn.sample(model, 12, seed=seed).mask(
            np.random.default_rng(seed).random((12, len(world.measured))) < 0.5
        )
        rows[target] = "a"
        later = {cause, target, *(name for name in world.measured if _reaches(world, cause, name))}
        cases = [row.dropna().drop(later, errors="ignore").to_dict() for _, row in rows.iterrows()]
        expected = [
            worlds.enumerated(world, {cause: "a"}, case, target)[0]
            if worlds.is_identified(world, [cause], case, target)
            else np.nan
            for case in cases
        ]
        try:
            found = ontobn.predict(model, rows, target, do={cause: "a"}).query("state == 'a'")["probability"]
        except ontobn.NotIdentifiedError:
            found, refused = [np.nan] * 12, refused + 1
        assert list(found) == pytest.approx(expected, nan_ok=True)
    assert 0 < refused < 15


def _reaches(world, cause, effect):
    return cause == effect or any(_reaches(world, one, effect) for own, one in world.arcs if own == cause)


def test_likelihood_evidence_goes_with_an_intervention(ward):
    found = ontobn.query(ward, {"Sick": {"no": 1, "yes": 3}}, do={"Drug": "no"})
    assert (list(found), found["Death"]["yes"]) == (["Sick", "Death"], pytest.approx(0.475))


def test_a_wide_district_needs_no_joint():
    """A front door behind which one hidden cause reaches 60 nodes, in a chain of connecting arcs."""
    names = ["X", "M", *(f"S{number}" for number in range(60))]
    parents = {name: (before,) for before, name in pairwise(names[2:])}
    parents |= {"X": (), "M": ("X",), "S0": ("M", "X")}
    rng = np.random.default_rng(0)
    tables = {name: rng.dirichlet([1, 1], [2] * len(own)) for name, own in parents.items()}
    model = as_model(
        Network(
            tuple(
                Variable(id=one, label=one, states=("a", "b"), parents=parents[one], table=tables[one])
                for one in names
            )
        )
    )
    model = with_skeleton(
        marked(model, "X", "S0", connecting=True), hidden_causes=(HiddenCause("", "U", ("X", *names[2:])),)
    )
    found = ontobn.query(model, do={"X": "a"})
    assert len(found) == 61
    assert values(found, "S0") == pytest.approx(
        np.einsum("m,x,mxs->s", tables["M"][0], tables["X"], tables["S0"])
    )


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"do": {"Drug": "maybe"}}, "no state 'maybe'"),
        ({"do": {"Drug": None}}, "cannot be set"),
        ({"do": {"Drug": {"no": 1, "yes": 2}}}, "cannot be set"),
        ({"do": {"Drug": "no"}, "given": {"drug": "no"}}, "both set and observed"),
        ({"do": {"Drug": "no"}, "interval": 0.95}, "no interval"),
    ],
)
def test_bad_questions(ward, question, words):
    with pytest.raises(ontobn.OntobnError, match=words):
        ontobn.query(ward, **question)


def test_a_dynamic_model_is_refused():
    with pytest.raises(ontobn.OntobnError, match="dynamic model is not supported"):
        ontobn.query("example:vap-dynamic", do={"VAP_0": "no"})


@pytest.mark.parametrize(
    ("hub", "at_fault"),
    [
        ("Sick>Drug:4 Sick>Death:1 Drug>Death:4", "Sick -> Death"),
        ("Sick>Drug:1 Sick>Death:1 Drug>Death:4", "Sick -> Death, Sick -> Drug"),
        ("Sick>Drug:4 Sick>Death:4 Drug>Death:1", "Drug -> Death"),
        ("Sick>Drug:4 Sick>Sepsis:1 Sepsis>Death:4 Drug>Death:4", "Sick -> Death"),
    ],
)
def test_an_arc_below_the_level_that_would_change_the_answer(ward, tmp_path, hub, at_fault):
    skeleton = sketch(hub).extract(list(ward.by_id), min_level=3)
    (graph,) = ontobn.save(skeleton, tmp_path / "skeleton.graphml")
    model = ontobn.fit(graph, ontobn.sample(ward, 2000))
    for suffix in "json", "net":
        (path,) = ontobn.save(model, tmp_path / f"model.{suffix}")
        with pytest.raises(ontobn.NotIdentifiedError, match=f"weaker than level 3: {at_fault}[.]"):
            ontobn.query(path, targets="Death", do={"Drug": "yes"})
        assumed = ontobn.query(path, targets="Death", do={"Drug": "yes"}, ignore_weak_causes=True)
        assert any("weaker than level 3 count as absent" in note for note in assumed.notes)


def test_an_arc_below_the_level_into_what_is_set_does_no_harm(ward):
    skeleton = sketch("Sick>Drug:1 Sick>Death:4 Drug>Death:4").extract(list(ward.by_id), min_level=3)
    answer = ontobn.query(
        ontobn.fit(skeleton, ontobn.sample(ward, 20000)), targets="Death", do={"Drug": "no"}
    )
    assert answer["Death"]["yes"] == pytest.approx(0.35, abs=0.02)


def test_an_arc_below_the_level_outlasts_the_pruning_of_its_end(ward):
    hub = sketch("Sick>Drug:4 Sick>Sepsis:1 Sepsis>Death:4 Drug>Death:4")
    skeleton = hub.extract([*ward.by_id, "Sepsis"], min_level=3)
    model = ontobn.fit(skeleton, ontobn.sample(ward, 2000), prune_missing=True)
    with pytest.raises(ontobn.NotIdentifiedError, match="Sick -> Sepsis"):
        ontobn.query(model, targets="Death", do={"Drug": "yes"})


@pytest.mark.parametrize(
    ("hub", "more", "at_fault"),
    [
        ("U>Drug:4 U>Death:4 Drug>Death:1", [], "Drug -> Death"),
        ("U>Drug:4 U>Death:4 Drug>Sick:4 Sick>Death:4 Drug>Death:1", ["Sick"], "Drug -> Death"),
        ("U>Drug:1 U>Sepsis:4 Sepsis>Death:1 Drug>Death:4", ["Sepsis"], "Sepsis -> Death"),
        ("U>Drug:4 U>Sepsis:4 Sepsis>Death:1 Drug>Death:4", ["Sepsis"], "Sepsis -> Death"),
    ],
    ids=["beside a connecting arc", "past the front door", "from an unconnected node", "from a pruned node"],
)
def test_an_arc_below_the_level_near_a_hidden_cause(ward, hub, more, at_fault):
    skeleton = sketch(hub).extract(["Drug", "Death", *more], min_level=3, hidden_causes="connect")
    model = ontobn.fit(skeleton, ontobn.sample(ward, 2000), prune_missing=True)
    with pytest.raises(ontobn.NotIdentifiedError, match=at_fault):
        ontobn.query(model, targets="Death", do={"Drug": "yes"})
