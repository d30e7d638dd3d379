"""Uncertain findings, explanations, sensitivity and intervals, in a browser and over HTTP."""

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from playwright.sync_api import expect

import ontobn
from ontobn.explorer import json_api
from ontobn.explorer.models.evidence import percent
from tests.browser import downloaded, upload
from tests.explorer.models_tab import button, card, choose, models_tab, saved

WARD = """
node Flu { states = ("no" "yes"); }
node Fever { states = ("absent" "present"); }
node Cough { label = "<b>Cough</b>"; states = ("none" "dry"); }
potential (Flu) { data = (0.8 0.2); experience = 100; }
potential (Fever | Flu) { data = ((0.9 0.1) (0.2 0.8)); experience = (80 20); }
potential (Cough | Flu) { data = ((0.7 0.3) (0.4 0.6)); }
"""
GIVEN = {"Fever": {"absent": 1, "present": 9}}


@pytest.fixture
def ward(tmp_path):
    (tmp_path / "ward.net").write_text(WARD)
    return tmp_path / "ward.net"


def test_the_questions_in_the_evidence_panel(page, ward, tmp_path):
    upload(models_tab(page), "Upload a network", ward)
    button(page, "Uncertain evidence on Fever").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("present").fill("-9")
    button(dialog, "Use").click()
    expect(dialog.get_by_role("alert")).to_contain_text("from 0 up")
    dialog.get_by_label("present").fill("9")
    button(dialog, "Use").click()
    page.get_by_text("95% intervals").click()
    answer = ontobn.query(ward, GIVEN, interval=0.95)
    low, high = map(percent, answer.intervals["Flu"]["yes"])
    expect(card(page, "Flu")).to_contain_text(f"{percent(answer['Flu']['yes'])}{low} to {high}")
    expect(page.get_by_text("There is no interval for Cough")).to_be_visible()

    button(page, "Most probable explanation").click()
    expect(dialog).to_contain_text(f"probability of {ontobn.mpe(ward, GIVEN).probability:.3g}")
    expect(dialog.get_by_role("cell", name="<b>Cough</b>")).to_be_visible()
    page.wait_for_timeout(500)
    button(dialog, "Close").click()
    expect(dialog).to_have_count(0)

    button(page, "What a result depends on").click()
    choose(page, "Target", "Flu")
    expect(dialog.get_by_role("img", name="Flu = yes has a probability of 50.7%")).to_be_visible()
    found = ontobn.sensitivity(ward, GIVEN, target="Flu", state="yes")
    assert downloaded(page, button(dialog, "CSV")) == saved(found, tmp_path / "sensitivity.csv")
    button(dialog, "Close").click()
    button(page, "Remove Fever (absent: 1, present: 9)").click()
    expect(card(page, "Flu").locator(".m-number")).to_have_text(["80.0%", "20.0%"])


def test_the_questions_over_http(ward):
    app, model = FastAPI(), ontobn.load_network(ward)
    json_api.mount(app, hubs={}, models={"ward": model})

    def post(call, **keys):
        return TestClient(app).post(f"/api/{call}", json={"model": "ward", "given": GIVEN, **keys}).json()

    ends = model.query(GIVEN, interval=0.9, seed=2).intervals["Flu"]["yes"]
    assert post("query", interval=0.9, seed=2)["intervals"]["Flu"]["yes"] == list(ends)
    assert post("mpe", targets=["Flu"])["states"] == {"Flu": "yes"}
    first = model.sensitivity(GIVEN, target="Flu").parameters[0]
    assert post("sensitivity", target="Flu")["parameters"][0]["derivative"] == first.derivative
    assert "no weight for present" in post("mpe", given={"Fever": {"absent": 1}})["message"]
    assert "intervention has no interval" in post("query", do={"Cough": "dry"}, interval=0.9)["message"]
