import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import ontobn
from ontobn.explorer.models.evidence import clashing, percent
from tests.browser import downloaded, serving, upload, visitor
from tests.explorer.models_tab import button, card, choose, model_file, models_tab, run, saved, tab

SCRIPT = "<script>alert(1)</script>"
IMAGE = "<img src=x onerror=alert(1)>"
LAMP = f"""
node Switch {{ label = "{SCRIPT}"; states = ("{IMAGE}" "off"); }}
node Lamp {{ states = ("lit" "dark"); }}
node Rain {{ states = ("no" "yes"); }}
potential (Switch) {{ data = (0.3 0.7); }}
potential (Lamp | Switch) {{ data = ((0.9 0.1) (0 1)); }}
potential (Rain) {{ data = (0.5 0.5); }}
"""


@pytest.fixture
def page(page):
    return models_tab(page)


@pytest.fixture
def file(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


def test_evidence_from_the_keyboard_moves_the_bars(page):
    button(page, "A made-up radiotherapy clinic").press("Enter")
    finding = page.get_by_role("combobox", name="Finding for Histology")
    finding.press_sequentially("H002")
    expect(page.get_by_role("option")).to_have_count(1)
    finding.press("ArrowDown")
    finding.press("Enter")
    for given in {"Histology": "H002"}, {}:
        doses = ontobn.query("example:clinic", given)["Total_Dose"]
        best = sorted(doses.values(), reverse=True)[:6]
        expect(card(page, "Total Dose").locator(".m-number")).to_have_text(list(map(percent, best)))
        if given:
            button(page, "Remove Histology = H002").press("Enter")
    button(page, "323 other states").press("Enter")
    state = min(doses, key=lambda state: (-len(state), state))
    page.get_by_label("Find a state").fill(state)
    expect(page.get_by_role("dialog").get_by_role("cell", name=state, exact=True)).to_be_visible()


def test_a_bad_upload_impossible_findings_and_markup(page, file):
    upload(page, "Upload a network", file("bad.net", "node {"))
    expect(page.get_by_role("alert").filter(has_text="bad.net")).not_to_contain_text("ontobn-visit")
    upload(page, "Upload a network", network := file("lamp.net", LAMP))
    expect(card(page, SCRIPT)).to_contain_text(f"{IMAGE}30.0%")
    for label, state in ("Rain", "yes"), (SCRIPT, "off"), ("Lamp", "lit"):
        choose(page, f"Finding for {label}", state)
    expect(page.get_by_role("alert")).to_contain_text(f"holds {SCRIPT} = off and Lamp = lit to be impossible")
    button(page, f"Leave out {SCRIPT}").click()
    expect(card(page, SCRIPT).locator(".m-number")).to_have_text(["100%", "0%"])
    given = {"Rain": "no", "Lamp": "lit", "Switch": "off"}
    assert list(clashing(ontobn.load_network(network), given)) == ["Lamp", "Switch"]

    tab(page, "Check plans")
    upload(page, "Upload plans", file("bad.xlsx", "no workbook"))
    run(page)
    expect(page.get_by_role("alert")).to_contain_text("bad.xlsx")
    upload(page, "Upload plans", file("plans.csv", f"Plan,Switch,Lamp\n{IMAGE},off,{SCRIPT}\n"))
    expect(page.get_by_role("group", name=f"Node {SCRIPT}")).to_contain_text("off → off")
    run(page)
    flags, unchecked = (page.get_by_role("table").nth(place).get_by_role("row").last for place in (0, 1))
    expect(flags).to_contain_text(f"{IMAGE}Lamp{SCRIPT}")
    expect(unchecked).to_contain_text(f"{IMAGE}flaggedRain")
    assert b"<script" not in downloaded(page, button(page, "Report"))


def test_fitting_with_its_ways_out(page, file, tmp_path):
    arcs = file("arcs.csv", "cause,effect\nIntent,Dose\nDose,Fractions\n")
    data = file("cases.csv", "Intent,Rx,Fractions\n" + "cure,70,35\nease,30,10\ncure,70,33\n" * 5)
    mapping = file("mapping.toml", '[nodes.Dose]\ncolumn = "Rx"\n')

    def check(**options):
        model = ontobn.fit(arcs, data, **options)
        expect(page.get_by_text(f"{len(model.variables)} nodes · ")).not_to_contain_text("no tables")
        assert model_file(page, ".json") == saved(model, tmp_path / "model.json")
        return model

    upload(page, "Upload a network", arcs)
    upload(page, "Upload data", data)
    run(page)
    button(page, "Prune Dose").click()
    check(prune_missing=True)
    run(page)
    button(page, "Learn Dose as hidden").click()
    expect(page.get_by_role("cell", name="hidden, 2 states")).to_be_visible()
    check(hidden="Dose")
    button(page, "Show the columns").click()
    upload(page, "Add a mapping file", mapping)
    expect(page.get_by_role("combobox", name="Column for Dose")).to_have_value("Rx")
    run(page)
    expect(page.get_by_role("cell", name="Rx")).to_be_visible()
    tab(page, "Evidence")
    expect(card(page, "Dose")).to_contain_text("70")
    model = check(mapping=mapping)
    for suffix in ".net", ".xdsl", ".svg":
        assert model_file(page, suffix) == saved(model, tmp_path / f"model{suffix}")


def test_the_current_network_is_fitted_and_checks_plans(page, tmp_path):
    button(page, "Use the current network").click()
    button(page, "Try synthetic data").click()
    run(page)
    expect(page.get_by_text("Learnt 6 tables from 2,000 rows")).to_be_visible()
    expect(page.get_by_text("6 nodes · ")).not_to_contain_text("no tables")
    (model := tmp_path / "model.json").write_bytes(model_file(page, ".json"))
    tab(page, "Check plans")
    button(page, "Try synthetic plans").click()
    run(page)
    expect(page.get_by_text("of 40 plans flagged")).to_be_visible()
    (plans := tmp_path / "synthetic-plans.csv").write_bytes(downloaded(page, button(page, "Download it")))
    choose(page, "False alarms", "20% of plans")
    expect(page.get_by_text("of 40 plans flagged")).to_contain_text("20%")
    choose(page, "Given", "Gleason", stays_open=True)
    page.keyboard.press("Escape")
    flags = ontobn.flag(model, plans, given="Gleason", false_alarms=0.2)
    count = flags.loc[flags["flagged"], "row"].nunique()
    expect(page.get_by_text(f"{count} of 40 plans flagged, given Gleason")).to_contain_text("20%")
    assert downloaded(page, button(page, "CSV")) == saved(flags, tmp_path / "flags.csv")
    flags.attrs["source"] = plans.name
    assert downloaded(page, button(page, "Report")) == saved(flags, tmp_path / "report.html")


def test_a_dynamic_network_is_fitted_and_follows_a_patient(page, file, tmp_path):
    arcs = file("arcs.csv", "cause,effect,lag\nIll,Ill,1\nIll,Fever,0\n")
    rows = [
        f"{who},{day},{ill},{ill}" for who in ("A", SCRIPT) for day, ill in enumerate(["no", "no", "yes"])
    ]
    ward = file("ward.csv", "\n".join(["patient,day,Ill,Fever", *rows, f"{SCRIPT},3,,yes"]))
    upload(page, "Upload a network", arcs)
    upload(page, "Upload data", ward)
    run(page)
    expect(page.get_by_text("of 2 patients")).to_be_visible()
    tab(page, "Over time")
    upload(page, "Upload stays", ward)
    choose(page, "Follow", "Ill")
    run(page)
    model = ontobn.fit(arcs, ward, id="patient", time="day")
    for view, kind, options in (
        ("The whole stay", "smoothed", {"smooth": True}),
        ("The past, forecasting 1", "forecast", {"forecast": 1}),
    ):
        choose(page, "Judge each slice on", view)
        expect(page.get_by_role("cell", name=kind).first).to_be_visible()
        frame = ontobn.monitor(model, ward, id="patient", time="day", targets="Ill", **options)
        assert downloaded(page, button(page, "All patients")) == saved(frame, tmp_path / "courses.csv")
    choose(page, "Patient shown", SCRIPT)
    expect(page.get_by_role("img", name=f"patient {SCRIPT}")).to_be_visible()
    assert downloaded(page, button(page, "SVG")) == saved(frame[frame["id"] == SCRIPT], tmp_path / "one.svg")


def test_synthetic_stays_hide_the_diagnosis(page):
    button(page, "day by day").click()
    tab(page, "Over time")
    button(page, "Try synthetic stays").click()
    run(page)
    expect(page.get_by_role("img", name="probability of VAP")).to_be_visible()
    assert "VAP" not in pd.read_csv(io.BytesIO(downloaded(page, button(page, "Download it"))))


def test_a_served_model_answers_in_the_page_and_as_json(browser, file):
    network = file("lamp.net", LAMP)
    with serving("--model", network) as address, visitor(browser, address) as page:
        page.goto("/")
        expect(button(page, "Open a hub")).to_contain_text("example:radonc")
        tab(page, "Models")
        choose(page, "Model", "lamp.net")
        expect(card(page, "Lamp").locator(".m-number")).to_have_text(["27.0%", "73.0%"])
        answer = page.request.post("/api/query", data={"model": "lamp.net", "given": {"Lamp": "dark"}})
        assert answer.json()["probabilities"] == ontobn.query(network, {"Lamp": "dark"})
        page.goto("/api/docs")
        expect(page.get_by_role("heading", name="/api/flag")).to_be_visible()


def test_learnt_arcs_go_to_the_review(page, file):
    arcs = file("arcs.csv", "cause,effect\nIntent,Fractions\nTechnique,Fractions\n")
    rows = "cure,IMRT,35\nease,3D,10\ncure,IMRT,10\nease,3D,35\n" * 20
    upload(page, "Upload a network", arcs)
    upload(page, "Upload data", file("cases.csv", "Intent,Technique,Fractions\n" + rows))
    page.get_by_role("checkbox", name="Add arcs that the data show missing").click()
    run(page)
    expect(page.get_by_role("row", name="Learnt")).to_contain_text("Intent → Technique")
    assert b"Data: cases.csv" in downloaded(page, button(page, "Review sheet"))
    button(page, "Review the learnt arcs").click()
    expect(page.get_by_text("In 80 cases, Intent and Technique share")).to_be_visible()
