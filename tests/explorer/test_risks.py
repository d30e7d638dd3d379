"""Learning for a target, and its calibration, on synthetic stays."""

from playwright.sync_api import expect

from tests.browser import upload
from tests.explorer.models_tab import choose, models_tab, run, tab
from tests.probability.learning.test_targeted import echoes


def test_a_risk_is_learnt_and_cross_validated_by_patient(page, tmp_path):
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nDeath,a\nDeath,b\nSex,b\n")
    (mapping := tmp_path / "mapping.toml").write_text(
        "[nodes.Death]\nconstant = true\n[nodes.Sex]\nconstant = true\n"
    )
    stays = echoes(60, 0).rename_axis("Patient").reset_index().assign(Day=1, Sex=["f", "m"] * 30)
    stays.melt(["Patient", "Day", "Death", "Sex"], ["a", "b"], "Parameter", "Value").to_csv(
        data := tmp_path / "stays.csv", index=False
    )
    upload(models_tab(page), "Upload a network", arcs)
    upload(page, "Upload data", data)
    upload(page, "Add a mapping file", mapping)
    choose(page, "Learn to predict", "Death")
    run(page)
    expect(page.get_by_text("The tables around Death were then learnt anew")).to_be_visible(timeout=60_000)
    tab(page, "Over time")
    upload(page, "Upload stays", data)
    expect(page.get_by_role("combobox", name="Follow")).to_have_value("Death")
    tab(page, "Evaluate")
    upload(page, "Upload past cases", data)
    choose(page, "Predict", "Death")
    run(page)
    expect(page.get_by_role("columnheader", name="Calibration slope")).to_be_visible(timeout=90_000)
    expect(page.get_by_role("row").filter(has_text="boosted trees")).to_contain_text("60")
