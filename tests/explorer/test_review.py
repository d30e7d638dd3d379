"""Reviewing suggestions from made-up abstracts, in a browser."""

from playwright.sync_api import expect

import ontobn
from tests.browser import downloaded, upload
from tests.explorer.steps import downloaded_hub, press, start, tab
from tests.papers import medline


def test_a_sheet_is_decided_by_keys_survives_a_reload_and_enters_the_hub(page, file, tmp_path):
    sheet = file(
        "cause,effect,citation,sentence,accept\n"
        "Age,QOL,PMID:1,<img src=x onerror=alert(1)> Age lowers QOL.,\n"
        "QOL,Gleason,PMID:2,,\nIntent,Age,PMID:3,,\nAge,Gleason,PMID:4,,\n"
    )
    start(page, "Review")
    upload(page, "Upload a review sheet", sheet)
    card = page.get_by_role("region", name="Suggestion")
    expect(card.locator("blockquote")).to_contain_text("<img src=x")
    expect(card.locator("blockquote mark")).to_have_text(["Age", "QOL"])
    (field := page.get_by_role("combobox", name="Causes under")).press_sequentially("ar")
    field.blur()
    page.keyboard.type("3-avaru")
    expect(card).to_contain_text("2 accepted, 0 rejected")
    expect(card).to_contain_text("contradictsAge → Intent")
    page.keyboard.type("a")
    press(page, "Add 3 decisions")
    expect(page.get_by_role("alert").filter(has_text="row 3: it would close a cycle")).to_be_visible()
    page.keyboard.type("r")
    expect(card).to_contain_text("2 accepted, 1 rejected")

    page.reload()
    expect(card).to_contain_text("4 of 4")
    press(page, "Add 3 decisions")
    expect(page.get_by_text("4 rows: 2 added, 1 rejected, 1 undecided.")).to_be_visible()
    saved = ontobn.MemoryFile("r.xlsx", downloaded(page, page.get_by_role("button", name="Sheet (.xlsx)")))
    assert [one.accept for one in ontobn.read_review(saved)] == [True, True, False, None]
    tab(page, "Curate")
    hub = downloaded_hub(page, tmp_path)
    added = [one for one in hub.statements if one.citations in (("PMID:1",), ("PMID:2",))]
    assert [(hub.label_of(one.cause), one.level, one.sign) for one in added] == [
        ("Age", 3, "-"),
        ("Gleason", 1, None),
    ]
    assert sorted(one.citation for one in ontobn.rejections(hub)) == ["PMID:2", "PMID:3"]
    page.keyboard.type("a")
    tab(page, "Review")
    expect(card).to_contain_text("1 undecided")


def test_what_was_rejected_is_not_offered_again(page, file):
    said = "Rectal toxicity was caused by smoking. Smoking causes rectal toxicity."
    papers = file(medline(11, abstract=said), "papers.nbib")
    start(page, "Review")
    page.get_by_role("button", name="Open a hub").click()
    upload(page, "Upload an ontology or sheet", file("cause,effect\nsmoking,cough\ndose,rectal toxicity\n"))
    expect(page.get_by_role("button", name="Open a hub")).to_contain_text("t.csv")
    tab(page, "Review")
    upload(page, "Upload abstracts", papers)
    expect(page.get_by_role("region", name="Suggestion")).to_contain_text("PMID:11")
    press(page, "Reject R")
    press(page, "Add 1 decision")
    expect(page.get_by_text("1 row: 1 rejected.")).to_be_visible()
    upload(page, "Upload abstracts", papers)
    expect(page.get_by_text("Left out 1 that a curator has rejected.")).to_be_visible()


def test_a_queue_is_filtered_a_pair_is_decided_at_once_and_a_lag_breaks_a_cycle(page, file, tmp_path):
    rows = "Age,QOL,PMID:1,rain\nIntent,Age,PMID:2,\nAge,QOL,PMID:3,rain\nAge,QOL,PMID:4,snow\nQOL,Age,PMID:5,rain\n"
    start(page, "Review")
    upload(
        page,
        "Upload a review sheet",
        file("cause,effect,citation,sentence,accept\n" + rows.replace("\n", ",\n")),
    )
    card, words = page.get_by_role("region", name="Suggestion"), page.get_by_label("Filter by words")
    press(page, "Accept all 3")
    expect(card).to_contain_text("3 accepted")
    press(page, "Undo U")
    words.fill("hail")
    expect(page.get_by_text("0 of 5 shown")).to_be_visible()
    words.fill("RAIN qol")
    press(page, "Reject all 2")
    expect(card).to_contain_text("5 of 5 suggestions0 accepted, 2 rejected, 3 undecided")
    words.fill("")
    expect(page.get_by_text("of 5 shown")).to_have_count(0)
    page.get_by_role("button", name="PMID:2").click()
    page.keyboard.type("la")
    expect(card).to_contain_text("1 accepted")
    page.reload()
    press(page, "Add 3 decisions")
    expect(page.get_by_text("5 rows: 1 added, 2 rejected, 2 undecided.")).to_be_visible()
    page.get_by_label("Standing").click()
    page.get_by_role("option", name="supports").click()
    expect(page.get_by_text("of 5 shown")).to_be_visible()
    tab(page, "Curate")
    assert [one.lag for one in downloaded_hub(page, tmp_path).statements if "PMID:2" in one.citations] == [1]
