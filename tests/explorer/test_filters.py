"""The condition, concepts to avoid and most steps; signs; and dropped arcs, in a browser."""

import json

import pytest
from playwright.sync_api import expect
from starlette.datastructures import QueryParams

import ontobn
from ontobn.explorer.address import recipe_of
from tests.browser import open_hub
from tests.explorer.steps import pick, press, tab
from tests.explorer.test_evidence import click_arc
from tests.explorer.test_network import EVIL, RADONC, counts, drawn_arcs, saved

SHEET = f"""cause,effect,level,citation,sign,count,probability,kind of link
Drug,Enzyme,3,Vane 1971,-,300,0.25,{EVIL}
Enzyme,Pain,3,PMID:2,+,90,,direct
Pain,Rest,2,PMID:3,+,276,,direct
Rest,Pain,2,PMID:4,-,22,,mined
"""


@pytest.fixture
def signed(page, file):
    page.goto("/?hub=t.csv&s=Drug&s=Pain&s=Rest&break_cycles=1")
    press(page, "Close")
    open_hub(page, file(SHEET))
    expect(counts(page)).to_contain_text("2 arcs")
    return page


def enter(page, field, text):
    page.get_by_role("textbox", name=field).fill(text)
    page.keyboard.press("Enter")


def test_signs_and_dropped_arcs_are_explained(signed):
    page = signed
    expect(page.locator(".x-dropped")).to_contain_text("Rest → Pain: level 2; support 22; lowers")
    expect(page.locator(".x-dropped")).to_contain_text("kept: Pain → Rest: level 2; support 276")
    press(page, "Why Rest → Pain was dropped")
    for text in "Dropped: Rest → Pain", "PMID:4", "Kept: Pain → Rest", "count 276":
        expect(page.get_by_label("Details")).to_contain_text(text)
    details = click_arc(page, "Drug", "Pain")
    for text in "the cause lowers the effect", "lowers, probability 0.25, count 300", f"kind of link: {EVIL}":
        expect(details).to_contain_text(text)
    press(page, "Avoid Enzyme")
    expect(counts(page)).to_contain_text("1 arc")
    press(page, "Remove the filter: Avoid Enzyme")
    expect(counts(page)).to_contain_text("2 arcs")
    page.locator("#node-Rest").click()
    press(page, "Avoid it")
    expect(page.get_by_text("Selected (2)")).to_be_visible()
    tab(page, "Arcs")
    expect(page.get_by_role("cell", name="lowers")).to_be_visible()


def test_filters_hold_in_the_address_the_recipe_and_the_pathways(signed):
    page = signed
    press(page, "More filters")
    expect(page.get_by_text("Columns:")).to_contain_text("`kind of link`")
    enter(page, "Condition", "cuont > 3")
    expect(page.get_by_role("alert").filter(has_text="no column 'cuont'")).to_be_visible()
    condition = "count < 100 and `kind of link` != '<b>&x</b>'"
    enter(page, "Condition", condition)
    expect(page.get_by_text("No statement has '<b>&x</b>' under")).to_be_visible()
    expect(page.get_by_text("keeps 2 of 4 statements")).to_be_visible()
    enter(page, "Most steps", "1")
    pick(page, "Avoid", "Enzyme")
    expect(page.locator("svg.ontobn")).to_contain_text("not about Enzyme")
    page.reload()
    expect(counts(page)).to_contain_text("1 arc")
    assert drawn_arcs(page) == [["Rest", "Pain"]]
    recipe = json.loads(saved(page, "ontobn, with the recipe"))["recipe"]
    assert (recipe["where"], len(recipe["avoid"]), recipe["max_steps"]) == (condition, 1, 1)

    tab(page, "Pathways")
    pick(page, "Between", "Drug")
    pick(page, "And", "Pain")
    expect(
        page.get_by_text(f"the condition “{condition}” and “Avoid” Enzyme and “Most steps” 1")
    ).to_be_visible()
    for name in "Where", "Avoid", "Up to":
        press(page, f"Remove the filter: {name}")
    expect(page.get_by_role("cell", name="300", exact=True)).to_be_visible()


@pytest.mark.parametrize("steps", ["0", "-1", "two"])
def test_bad_steps_in_an_address_are_refused(steps):
    with pytest.raises(ontobn.OntobnError, match="most steps"):
        recipe_of(QueryParams(f"max_steps={steps}"), RADONC)
