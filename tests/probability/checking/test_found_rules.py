"""The arithmetic that `fit` finds. All plans are synthetic."""

import ibis
import numpy as np
import pandas as pd
import pytest

import ontobn
from tests.probability.learning.test_fitting import bare

PRODUCT = "dose = fractions × each"


def schedules(count=200, seed=0):
    """Doses per fraction are rounded to two decimals, as 70 Gy in 33 fractions gives 2.12."""
    known = np.array([(70, 35), (70, 33), (66, 30), (60, 30), (50.4, 28), (30, 10), (20, 5), (55, 20)])
    dose, fractions = known[np.random.default_rng(seed).integers(len(known), size=count)].T
    return pd.DataFrame({"dose": dose, "fractions": fractions, "each": (dose / fractions).round(2)})


def fitted(frame, data=None, **options):
    return ontobn.fit(bare(**dict.fromkeys(frame, "")), frame if data is None else data, **options)


def equations(frame, **options):
    return [one.equation for one in fitted(frame, **options).summary.arithmetic.rules]


def broken(model, frame):
    flags = ontobn.flag(model, frame, threshold=0)
    return sorted(set(flags["row"][flags["reason_kind"] == "rule"]))


def test_the_rule_is_kept_and_names_the_plans_that_break_it(tmp_path):
    past = schedules()
    past.loc[[4, 90], "dose"] *= [2, 100]
    model = fitted(past)
    (rule,) = model.summary.arithmetic.rules
    assert (rule.equation, rule.broken_rows) == (PRODUCT, (5, 91))
    assert "198 of 200 rows" in str(model.summary) and "broken in row 91" in str(model.summary)
    new = pd.DataFrame({"dose": [70, 69.96, 71, 60], "fractions": [33, 33, 33, 35], "each": [2.12] * 3 + [2]})
    for path in ontobn.save(model, tmp_path / "m.json", tmp_path / "m.net"):
        assert broken(path, new) == [3, 4]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda f: f.assign(dose=f["dose"] * 100), "dose = 100 × fractions × each"),
        (lambda f: f.assign(each=(f["each"] * 100).round()), "dose = 0.01 × fractions × each"),
        (lambda f: f.assign(dose=f["dose"] * 100, each=(f["each"] * 100).round()), PRODUCT),
        (lambda f: f.assign(each=f["each"].round(1)), PRODUCT),
        (lambda f: f.assign(each=f["dose"] / f["fractions"]), PRODUCT),
        (lambda f: f.assign(dose=f["dose"].mask(f.index % 2 == 0, f["dose"].round())), PRODUCT),
        (lambda f: f.assign(each=f["each"].mask(f.index % 3 > 0)), PRODUCT),
        (lambda f: f[f["each"] % 1 == 0], PRODUCT),
    ],
)
def test_units_and_rounding_are_allowed_for(change, expected):
    past = change(schedules()).dropna(how="all").reset_index(drop=True)
    model = fitted(past)
    assert [(one.equation, one.broken) for one in model.summary.arithmetic.rules] == [(expected, 0)]
    complete = past.dropna()
    assert len(broken(model, complete.assign(dose=complete["dose"] * 1.1))) == len(complete)


@pytest.mark.parametrize(("factor", "expected"), [(1, "primary + boost"), (100, "primary + 0.01 × boost")])
def test_a_sum_is_found_though_most_have_no_boost(factor, expected):
    rng = np.random.default_rng(0)
    primary, boost = rng.choice([45, 50, 50.4, 40.05], 300), rng.choice([0] * 12 + [10, 16, 5.4], 300)
    frame = pd.DataFrame({"total": (primary + boost).round(2), "primary": primary, "boost": boost * factor})
    assert equations(frame) == [f"total = {expected}"]


def coincidences():
    rng = np.random.default_rng(0)
    dose, one, two = rng.integers(20, 70, 300), *rng.integers(1, 3, (2, 300))
    yield {"a": dose, "b": 2 * dose, "c": 2}
    yield {"a": dose, "b": dose, "c": rng.random(300) < 0.02, "d": 1 + (rng.random(300) < 0.02)}
    yield {"a": dose, "b": dose, "c": one}
    yield {"a": one, "b": two, "c": one * two, "d": one + two}
    yield {"a": 10 * one, "b": one + 2, "c": 10 * one * (one + 2)}
    yield {f"c{n}": rng.choice([1, 2, 3, 10], 300, p=[0.94, 0.03, 0.02, 0.01]) for n in range(20)}
    yield {f"c{n}": rng.integers(1, 13, 12) for n in range(40)}
    yield {"a": dose, "b": one + 3, "c": (dose * (one + 3) * rng.normal(1, 0.05, 300)).round()}


@pytest.mark.parametrize("columns", list(coincidences()))
def test_a_coincidence_is_no_rule(columns):
    assert equations(pd.DataFrame(columns).astype(float)) == []


def test_a_rule_is_found_among_many_columns():
    noise = pd.DataFrame(np.random.default_rng(0).uniform(1, 80, (200, 30)).round(1)).add_prefix("c")
    assert equations(pd.concat([noise, schedules()], axis=1)) == [PRODUCT]


@pytest.mark.parametrize(
    "options",
    [
        {"find_rules": False},
        {"mapping": {"find_rules": False}},
        {"mapping": {"rules": ["abs(dose / fractions - each) < 0.1"]}},
        {"mapping": {"derived": {"gap": "dose - fractions * each"}, "rules": ["abs(gap) < 1"]}},
        {"mapping": {"derived": {"each": "dose / fractions"}}},
    ],
)
def test_what_is_declined_or_stated_is_not_found(options):
    model = fitted(schedules(), **options)
    assert model.mapping.found_rules == ontobn.fit(model, schedules()).mapping.found_rules == ()


def test_refitting_finds_the_rules_anew():
    model = fitted(schedules())
    assert len(ontobn.fit(model, schedules(seed=1)).mapping.found_rules) == 1
    assert ontobn.fit(model, schedules().assign(each=schedules(seed=1)["each"])).mapping.found_rules == ()


def test_a_found_rule_asks_nothing_of_a_table():
    model, plain = fitted(schedules()), fitted(schedules(), find_rules=False)
    new = schedules(5).astype(object)
    for table in (new.drop(columns="each"), new.assign(dose=">60"), new.assign(fractions=None)):
        assert list(ontobn.flag(model, table)["reason"]) == list(ontobn.flag(plain, table)["reason"])
    stated = fitted(schedules(), schedules().assign(age=50), mapping={"rules": ["age > 0"]})
    assert len(ontobn.probabilities(stated, new)) == 5
    converted = new.assign(dose=new["dose"] * 100).rename(columns={"dose": "dose (cGy)"})
    assert broken(model, converted) == []


def test_a_database_gives_the_same_rule():
    past = schedules().assign(age=np.arange(200) % 50 + 30.0)
    past.loc[[4, 5], ["dose", "each"]] = [[7, 2], [60, np.nan]]
    mapping = {"filter": "age < 75"}
    table = ibis.memtable(past)
    (own,), (counted,) = (
        fitted(past, data, mapping=mapping).summary.arithmetic.rules for data in (past, table)
    )
    assert own.broken == 1 and counted == own._replace(broken_rows=(), examples=())


def test_a_few_odd_rows_hide_no_rule_in_a_database():
    past = schedules()
    past.loc[:3, "dose"] = 1e-9
    assert equations(past, data=ibis.memtable(past)) == equations(past) == [PRODUCT]


def test_a_name_that_no_rule_can_hold_is_passed_over():
    assert equations(schedules().rename(columns={"dose": "patient`s dose"})) == []
