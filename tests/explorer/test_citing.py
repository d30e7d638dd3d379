"""Completing a hub's PMIDs, in a browser."""

from playwright.sync_api import expect

from tests.browser import upload
from tests.explorer.steps import downloaded_hub, press, start, state
from tests.papers import medline


def test_uploaded_papers_date_a_statement_until_that_is_undone(page, file, tmp_path):
    start(page, "Curate")
    state(page, "Gleason", "QOL", "PMID:1")
    expect(page.locator(".c-note")).to_contain_text("Added")
    press(page, "Cite papers")
    upload(page, "Upload papers", file("To do", "notes.txt"))
    expect(page.locator(".c-refused")).to_contain_text("is not in PubMed's format")
    upload(page, "Upload papers", file(medline(1, 1998, title="<b>Synthetic</b>."), "papers.nbib"))
    expect(page.locator(".c-note")).to_contain_text("Gave 1 statement a year")
    expect(page.get_by_text("reference: Doe J. <b>Synthetic</b>.")).to_be_visible()
    hub = downloaded_hub(page, tmp_path)
    assert [one.year for one in hub.statements if one.citations == ("PMID:1",)] == [1998]
    press(page, "Undo")
    expect(page.get_by_text("reference: Doe J.")).to_have_count(0)
