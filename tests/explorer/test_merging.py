"""Merging hubs, and stating a sign and numbers, in a browser."""

from playwright.sync_api import expect

from tests.browser import upload
from tests.explorer.steps import downloaded_hub, press, start, state


def test_an_offer_is_accepted_and_the_merged_hub_is_edited(page, tmp_path):
    (sheet := tmp_path / "mine.csv").write_text("cause,effect,level\nbNED,Gleason,2\nParking,QOL,1\n")
    start(page, "Merge")
    upload(page, "Upload another hub", sheet)
    expect(page.get_by_text("The hubs do not disagree.")).to_be_visible()
    for name in "bNED", "Gleason":
        (box := page.get_by_role("checkbox", name=f"Join {name} and {name}")).click()
        expect(box).to_be_checked()
    expect(page.get_by_role("region", name="Conflicts")).to_contain_text("opposes")
    press(page, "Keep and open")
    press(page, "Save")
    expect(page.get_by_role("region", name="Statements")).to_contain_text("from example:radonc")

    page.get_by_role("combobox", name="Sign").click()
    page.get_by_role("option", name="Lowers").click()
    for label, text in ("Probability", "0.25"), ("Count", "many"), ("Own columns", "species = rat"):
        page.get_by_label(label).fill(text)
    state(page, "Parking", "bNED")
    expect(page.get_by_text("'many' does not fit 'Count'")).to_be_visible()
    page.get_by_label("Count").fill("12")
    press(page, "Add statement")
    expect(page.get_by_role("region", name="Statements")).to_contain_text("count 12")
    statements = downloaded_hub(page, tmp_path).statements
    assert [one.content[-4:] for one in statements if one.count] == [(("species: rat",), "-", 0.25, 12)]
    assert sum(one.origins == ("mine.csv",) for one in statements) == 2
