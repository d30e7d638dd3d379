"""`evaluate` plants errors as they would reach `flag`: in what is entered, and in all that is computed from it."""

import pandas as pd
import pytest

import ontobn
from tests.dicom import plan, stored

SCHEMES = [(60, 30), (66, 30), (70, 35), (77, 35), (20, 5), (22, 5), (30, 10), (33, 10)] * 6
HIGH = "a dose 10% high"


@pytest.fixture
def arcs(tmp_path):
    (path := tmp_path / "arcs.csv").write_text(
        "cause,effect\nFractions,Total Dose\nTotal Dose,Dose per Fraction\n"
    )
    return path


def exported(folder, schemes):
    folder.mkdir()
    for number, scheme in enumerate(schemes):
        (folder / f"{number}.dcm").write_bytes(stored(plan(f"{number}", *scheme)))
    return folder


def flagged(model, data):
    return ontobn.flag(model, data).drop_duplicates("row")["plan_flagged"].mean()


@pytest.mark.parametrize("per_gray", [1, 100])
def test_dicom_plans_are_caught_as_often_as_files_with_the_error(arcs, tmp_path, per_gray):
    past = pd.DataFrame([(dose * per_gray, n) for dose, n in SCHEMES], columns=["Total Dose", "Fractions"])
    past["Dose per Fraction"] = past["Total Dose"] / past["Fractions"]
    model = ontobn.fit(arcs, past)
    assert model.mapping.found_rules
    clean = exported(tmp_path / "clean", SCHEMES[:8])
    high = exported(tmp_path / "high", [(round(1.1 * dose, 2), n) for dose, n in SCHEMES[:8]])
    caught = ontobn.evaluate(model, clean, kinds="high").caught
    assert caught.false_alarms.share == flagged(model, clean) == 0
    assert caught.kinds[HIGH].check.share == flagged(model, high) == 0.5


def test_folds_of_dicom_plans_get_no_help_from_the_rule(arcs, tmp_path):
    plans = exported(tmp_path / "plans", SCHEMES * 2)
    caught = ontobn.evaluate(arcs, plans, kinds="high", folds=2, rivals=False).caught
    assert 0.5 <= caught.kinds[HIGH].check.share < 0.7
    with pytest.raises(ontobn.OntobnError, match="Dose per Fraction is computed"):
        ontobn.evaluate(arcs, plans, dose="Dose per Fraction", folds=2)


def test_a_rule_on_dicom_columns_that_are_no_variables_still_holds(tmp_path):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nTechnique,Fractions\n")
    plans = exported(tmp_path / "plans", SCHEMES[:8])
    model = ontobn.fit(
        arcs, plans, mapping={"rules": ["`Dose per Fraction` * Fractions < 1.001 * `Total Dose`"]}
    )
    caught = ontobn.evaluate(model, plans, kinds="value", threshold=0).caught
    assert caught.kinds["another row's value"].check.share == 0


def test_a_rule_on_a_derived_column_meets_the_error(tmp_path):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nFractions,Total Dose\n")
    past = pd.DataFrame(SCHEMES, columns=["Total Dose", "Fractions"])
    mapping = {"derived": {"size": "`Total Dose` / Fractions"}, "rules": ["size <= 2.1"]}
    model = ontobn.fit(arcs, past, mapping=mapping)
    caught = ontobn.evaluate(model, past[past["Total Dose"] == 60], kinds="high").caught
    assert (caught.false_alarms.share, caught.kinds[HIGH].check.share) == (0, 1)


def test_a_derived_number_is_not_read_by_the_tables_decimal_mark():
    table = pd.DataFrame({"Dose": ["17,0", "60,5"], "N": [8, 2]})
    shown = ontobn.cases(table, mapping={"decimal": ",", "derived": {"size": "Dose / N"}})
    assert shown["size"].tolist() == [2.125, 30.25]
