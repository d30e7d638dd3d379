"""Smoothing must not shrink the effect of an intervention."""

import numpy as np
import pandas as pd
import pytest

import ontobn

ARCS = "cause,effect\nA,X\nB,X\nC,X\nA,Y\nB,Y\nC,Y\nX,Y\nX,Z\n"


@pytest.fixture
def arcs(file):
    return file(ARCS, "arcs.csv")


def cohort(seed, count=900, blank=0.0, sizes=(2, 3, 4)):
    """Synthetic. X lowers the risk of Y by 0.1."""
    rng = np.random.default_rng(seed)
    a, b, c = (rng.integers(0, size, count) for size in sizes)
    x = rng.random(count) < 0.3 + 0.2 * a / sizes[0] + 0.2 * c / sizes[2]
    y = rng.random(count) < 0.2 + 0.1 * a / sizes[0] + 0.2 * b / sizes[1] + 0.5 * c / sizes[2] - 0.1 * x
    cases = pd.DataFrame({"A": a, "B": b, "C": c, "X": x * 1, "Y": y * 1, "Z": rng.integers(0, 2, count)})
    return cases.astype(str).assign(Y=lambda frame: frame.Y.mask(rng.random(count) < blank))


def effect(model):
    treated, untreated = (ontobn.query(model, targets="Y", do={"X": x})["Y"]["1"] for x in "10")
    return treated - untreated


def standardised(cases):
    risks = (cases.Y == "1").groupby([cases.A, cases.B, cases.C, cases.X]).mean().unstack()
    return ((risks["1"] - risks["0"]) * cases.value_counts(["A", "B", "C"], normalize=True)).sum()


@pytest.mark.parametrize("refine", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_effect_is_that_of_plain_standardisation(arcs, seed, refine):
    cases = cohort(seed)
    assert effect(ontobn.fit(arcs, cases, refine=refine)) == pytest.approx(standardised(cases), abs=0.01)


@pytest.mark.parametrize("blank", [0, 0.1])
def test_a_saved_model_gives_the_same_effect_and_keeps_its_tables(arcs, tmp_path, blank):
    model = ontobn.fit(arcs, cases := cohort(0, blank=blank))
    table = model.by_id["Y"].table.copy()
    ontobn.save(model, tmp_path / "model.json")
    assert effect(tmp_path / "model.json") == pytest.approx(effect(model))
    assert effect(model) == pytest.approx(standardised(cases.dropna()), abs=0.02)
    assert (model.by_id["Y"].table == table).all()


def test_a_prior_of_the_users_counts(arcs):
    assert abs(effect(ontobn.fit(arcs, cohort(0), prior=1000))) < 0.005
    earlier = ontobn.fit(arcs, cohort(0), prior=0.01)
    later = ontobn.fit(earlier, cohort(1), prior_cases=1e6)
    assert effect(later) == pytest.approx(effect(earlier), abs=1e-3)


def test_a_hugin_file_gives_the_same_effect_and_so_do_findings(arcs, tmp_path):
    model = ontobn.fit(arcs, cohort(0))
    (path,) = ontobn.save(model, tmp_path / "model.net")
    assert effect(path) == pytest.approx(effect(model), abs=1e-6)
    stratum = {"A": "1", "B": "0", "C": "2"}
    seen = ontobn.query(path, {**stratum, "X": "1"}, "Y")["Y"]
    assert ontobn.query(model, stratum, "Y", do={"X": "1"})["Y"] == pytest.approx(seen, abs=1e-6)


@pytest.mark.parametrize("blank", [0.2, 0.5])
def test_blanks_do_not_shrink_the_effect(arcs, blank):
    cohorts = [cohort(seed, count=3000, blank=blank) for seed in range(3)]
    found = [effect(ontobn.fit(arcs, cases)) - effect(ontobn.fit(arcs, cases, prior=0)) for cases in cohorts]
    assert np.abs(found).max() < 0.005


def test_a_lack_of_cases_is_called_so(arcs):
    with pytest.raises(ontobn.NotIdentifiedError, match=r"for want of cases.*adjust"):
        effect(ontobn.fit(arcs, cohort(0, count=60)))
