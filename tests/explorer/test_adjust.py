import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import downloaded, open_hub, upload
from tests.explorer.steps import pick, press, tab

SHEET = """cause,effect,level,citation
Severity,Drug,4,Synthetic source <b>one</b>
Severity,Death,2,
Drug,Recovery,3,
Recovery,Death,4,
Region,Drug,3,
Region,Clinic,3,
Frailty,Clinic,3,
Frailty,Death,3,
"""


def test_from_a_question_to_an_estimate(page, tmp_path, server_temp):
    (hub := tmp_path / "study.csv").write_text(SHEET)
    page.goto("/")
    open_hub(page, hub)
    expect(page.get_by_role("button", name="Open a hub")).to_contain_text("study")
    tab(page, "Adjust")
    pick(page, "Exposure", "Drug")
    pick(page, "Outcome", "Death")
    verdict, paths = page.locator(".a-verdict"), page.get_by_role("group", name="Paths", exact=True)
    expect(verdict).to_contain_text("biased, by 1 open path")
    paths.get_by_text("Drug ← Severity → Death").click()
    expect(paths.get_by_text("Synthetic source <b>one</b>")).to_be_visible()
    expect(page.locator(".a-list")).to_contain_text("lost confounders: Severity")

    page.get_by_role("checkbox", name="Severity").check()
    expect(verdict).to_have_text("Adjusting for Severity is valid.")
    expect(page.locator(".a-picture .arc.closed")).to_have_count(2)
    page.get_by_role("checkbox", name="Clinic").check()
    expect(verdict).to_contain_text(
        "opened the path Drug ← Region → Clinic ← Frailty → Death, at the collider Clinic"
    )
    page.locator(".a-picture [data-node=Recovery]").click()
    expect(verdict).to_contain_text("Recovery is a mediator")
    press(page, "Severity is not measured")
    expect(verdict).to_contain_text("Measure Severity as well")

    page.reload()
    expect(verdict).to_contain_text("Adjusting for Clinic, Recovery is not valid")
    expect(page.get_by_role("checkbox", name="Severity")).to_be_disabled()
    press(page, "Severity is not measured")
    press(page, "Minimal: Severity")
    expect(verdict).to_have_text("Adjusting for Severity is valid.")
    assert b"adjusted" in downloaded(page, page.get_by_role("button", name="DAGitty"))

    counts = {
        (0, 0, 0): 81,
        (0, 0, 1): 9,
        (0, 1, 0): 19,
        (0, 1, 1): 1,
        (1, 0, 0): 4,
        (1, 0, 1): 6,
        (1, 1, 0): 60,
    }
    rows = np.repeat([*counts, (1, 1, 1)], [*counts.values(), 40], axis=0)
    frame = pd.DataFrame(rows, columns=["Severity", "Drug", "Death"]).assign(Name="Synthetic patient")
    frame.to_csv(table := tmp_path / "patients.csv", index=False)
    upload(page, "Upload patients", table)
    expect(page.get_by_role("region", name="Effects")).to_contain_text("-0.125")
    expect(page.locator(".a-effects")).to_contain_text("Columns not used: Name")
    page.get_by_role("checkbox", name="Main effects").click()
    expect(page.locator(".a-effects")).to_contain_text("nobody to compare in their stratum: 0 of 220")
    saved = json.loads(downloaded(page, page.get_by_role("button", name="JSON")))
    assert (saved["effects"]["adjusted_for"], saved["checked"]["valid"]) == (["Severity"], True)
    assert not [
        one for one in server_temp.rglob("*") if one.is_file() and b"Synthetic patient" in one.read_bytes()
    ]

    frame.rename(columns={"Drug": "rx", "Severity": "apache"}).to_csv(table, index=False)
    upload(page, "Upload patients", table)
    expect(page.locator(".a-effects")).to_contain_text("has no values for Drug")
    pick(page, "Column for Drug", "rx")
    expect(page.locator(".a-effects")).to_contain_text("no adjusted effect")
    pick(page, "Column for Severity", "apache")
    expect(page.locator(".a-effects")).to_contain_text("Severity (from 'apache')")
    expect(page.get_by_role("region", name="Effects")).to_contain_text("Adjusted")
