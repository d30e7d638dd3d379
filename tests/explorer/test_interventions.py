"""Interventions in the Models tab, and in the JSON API."""

from fastapi import FastAPI
from fastapi.testclient import TestClient
from playwright.sync_api import expect

import ontobn
from ontobn.explorer import json_api
from ontobn.reasoning.structure import HiddenCause
from tests.browser import upload
from tests.explorer.models_tab import button, card, choose, models_tab
from tests.probability.interventions.test_interventions import WARD, with_skeleton


def confounded(file):
    model = ontobn.load_network(file(WARD, "ward.net"))
    return with_skeleton(model, hidden_causes=(HiddenCause("urn:f", "<b>Frailty", ("Death", "Drug")),))


def test_setting_is_not_observing(page, file, tmp_path):
    upload(models_tab(page), "Upload a network", file(WARD, "ward.net"))
    choose(page, "Finding for Drug", "no")
    expect(card(page, "Death").locator(".m-number")).to_have_text(["85.0%", "15.0%"])
    page.get_by_role("checkbox", name="Set Drug by intervention").click()
    expect(card(page, "Death").locator(".m-number")).to_have_text(["65.0%", "35.0%"])
    expect(button(page, "Remove Drug set to no")).to_be_visible()

    upload(page, "Upload a network", ontobn.save(confounded(file), tmp_path / "frail.json")[0])
    expect(button(page, "Remove Drug set to no")).to_be_hidden()
    page.get_by_role("checkbox", name="Set Drug by intervention").click()
    choose(page, "Finding for Drug", "no")
    expect(card(page, "Death")).to_contain_text("'<b>Frailty' is a hidden common cause")
    expect(card(page, "Death").locator(".m-number").first).to_be_hidden()
    button(page, "Remove Drug set to no").click()
    expect(card(page, "Death").locator(".m-number").first).to_be_visible()


def test_the_json_api_gives_what_is_identified(file):
    json_api.mount(app := FastAPI(), hubs={}, models={"ward": confounded(file)})
    request = {"model": "ward", "do": {"Drug": "no"}}
    with TestClient(app) as client:
        found = client.post("/api/query", json=request).json()
        refused = client.post("/api/query", json=request | {"targets": ["Death"]})
    assert (list(found["probabilities"]), list(found["not_identified"])) == (["Sick"], ["Death"])
    assert (refused.status_code, refused.json()["error"]) == (422, "NotIdentifiedError")
