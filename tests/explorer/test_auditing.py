import numpy as np
from playwright.sync_api import expect

import ontobn
from tests.browser import downloaded, upload
from tests.explorer.models_tab import button, models_tab, run, saved, tab


def test_an_audit_is_downloaded_and_its_missing_arc_is_reviewed(page, tmp_path):
    rng = np.random.default_rng(0)
    age, psa = rng.random((2, 4000)) < 0.5
    gleason = rng.random(4000) < 0.1 + 0.4 * age + 0.4 * psa
    rows = np.where([age, psa, gleason, np.arange(4000) % 2], "high", "low").T
    (data := tmp_path / "cases.csv").write_text(
        "Age,QOL,Gleason,bNED\n" + "".join(",".join(row) + "\n" for row in rows)
    )
    (arcs := tmp_path / "arcs.csv").write_text("cause,effect\nAge,Gleason\nQOL,bNED\n")
    upload(models_tab(page), "Upload a network", arcs)
    tab(page, "Audit")
    upload(page, "Upload cases", data)
    run(page)
    expect(page.get_by_text("Arcs: 1 missing, 1 not needed, 0 undecided, 1 supported")).to_be_visible()
    expect(page.get_by_role("row", name="QOL → Gleason")).to_contain_text("fits better this way if")
    found = ontobn.audit(arcs, data=data)
    assert downloaded(page, button(page, "CSV")) == saved(found, tmp_path / "audit.csv")
    button(page, "Review the missing arcs").click()
    expect(page.get_by_text("Data seldom tell the direction")).to_be_visible()
