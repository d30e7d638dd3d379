"""The flows of the main view, in a browser."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import ontobn
from ontobn.explorer.network.downloads import FORMATS
from tests.browser import downloaded, open_hub, serving, visitor

PAIR = "/?hub=example:radonc&s=T_Stage&s=Disease_Free_Survival"
EVIL = "<script>alert(1)</script><img src=x onerror=alert(2)>`${alert(3)}`{{7*7}}"
RADONC = ontobn.load("example:radonc")


def counts(page):
    return page.locator(".x-counts")


def tick(page, label):
    page.get_by_role("group", name="Concepts", exact=True).get_by_role("checkbox", name=label).first.click()


def drawn_arcs(page):
    return sorted(
        page.locator(".arc").evaluate_all("all => all.map(g => [g.dataset.cause, g.dataset.effect])")
    )


def saved(page, label):
    page.get_by_role("button", name="Download", exact=True).click()
    content = downloaded(page, page.get_by_role("menuitem", name=label))
    expect(page.get_by_role("menuitem", name=label)).to_be_hidden()
    return content


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, name="mine.csv"):
        (tmp_path / name).write_text("\n".join(["cause,effect,level,citation", *rows]))
        return tmp_path / name

    return write


def test_selecting_filtering_and_reloading(page):
    page.goto("/?hub=example:radonc")
    expect(page.get_by_text("Select two concepts or more")).to_be_visible()
    expect(page.get_by_role("checkbox", name="T Stage")).to_have_count(0)
    page.get_by_role("button", name="Subclasses of Clinical Layer").click()
    tick(page, "T Stage")
    page.get_by_label("Find a concept").fill("free surv")
    tick(page, "Disease Free Survival")
    expect(counts(page)).to_have_text("2 nodes, 1 arc, mean evidence level 1.00")
    page.get_by_label("Until the year").fill("2004")
    expect(page.get_by_text("none is left with the year 2004")).to_be_visible()
    page.get_by_label("Until the year").fill("2015")
    page.get_by_role("button", name="Add Primary Tumor").first.click()
    expect(counts(page)).to_contain_text("3 nodes")
    page.get_by_role("slider").locator("[tabindex='0']").or_(page.get_by_role("slider")).last.press(
        "ArrowRight"
    )
    expected = RADONC.extract(["T Stage", "Disease Free Survival", "Primary Tumor"], min_level=2, until=2015)
    expect(counts(page)).to_contain_text(f"mean evidence level {expected.mean_level:.2f}")
    page.wait_for_url("**min_level=2&until=2015**")
    page.reload()
    expect(page.get_by_label("Until the year")).to_have_value("2015")
    expect(page.locator(".arc")).to_have_count(len(expected.arcs))
    assert drawn_arcs(page) == sorted([arc.cause, arc.effect] for arc in expected.arcs)


def test_details_zoom_and_the_table_from_the_keyboard(page):
    page.goto(f"{PAIR}&s=QOL&s=Rectal_DVH")
    side = page.get_by_label("Details")
    page.locator("#arc-T_Stage-Disease_Free_Survival").press("Enter")
    expect(side).to_contain_text("Makarov, DV et al. Urology 69.6 (2007)")
    page.locator("#node-T_Stage").click()
    expect(side).to_contain_text("Identifier:")
    picture = page.locator(".x-view svg")
    whole = picture.get_attribute("viewBox")
    for key in ("+", "ArrowLeft"):
        page.locator(".x-view").press(key)
        assert picture.get_attribute("viewBox") != whole
        page.locator(".x-view").press("0")
        assert picture.get_attribute("viewBox") == whole
    page.get_by_role("tab", name="Arcs").press("Enter")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("columnheader", name="Level").click()
    expect(page.locator("tbody tr").first).to_contain_text("T Stage")
    page.get_by_label("Find in the arcs").fill("rectal")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_downloads_equal_the_python_api(page, tmp_path):
    page.goto(PAIR)
    expect(counts(page)).to_contain_text("1 arc")
    skeleton = RADONC.extract(["T Stage", "Disease Free Survival"])
    for suffix in FORMATS:
        (path,) = ontobn.save(skeleton, tmp_path / f"network{suffix}")
        assert saved(page, f"({suffix})") == path.read_bytes(), suffix
    assert b"Makarov, DV et al." in saved(page, "Citations")
    for label, name in ("The ontology", "hub.ttl"), ("as a sheet", "hub.xlsx"):
        (tmp_path / name).write_bytes(saved(page, label))
        assert not ontobn.diff(RADONC, tmp_path / name)


def test_markup_stays_text_and_a_cycle_has_ways_out(page, sheet):
    page.goto("/?hub=mine.csv&s=A&s=B")
    expect(page.get_by_role("alert")).to_contain_text("Upload it")
    page.get_by_role("button", name="Close").click()
    open_hub(page, sheet(f"A,B,4,{EVIL}", f"B,{EVIL},3,", f"{EVIL},A,1,"))
    expect(page.get_by_text("These arcs form a cycle")).to_be_visible()
    expect(page.locator(".x-step").get_by_text(EVIL).first).to_be_visible()
    page.get_by_role("button", name="Drop the weakest arcs").click()
    expect(page.locator(".x-dropped")).to_contain_text("B → A")
    page.get_by_role("button", name=f"Add {EVIL}").click()
    expect(counts(page)).to_contain_text("3 nodes, 2 arcs")
    page.locator(".node", has_text="script").click()
    expect(page.get_by_role("heading", name=EVIL)).to_be_visible()
    page.get_by_role("tab", name="Arcs").click()
    expect(page.get_by_role("cell", name=EVIL)).to_have_count(2)
    assert page.locator("main script, main img").count() == 0


def test_a_bad_upload_ends_nothing_and_reads_no_file(page, sheet, tmp_path):
    (secret,) = ontobn.save(ontobn.load(sheet("Secret,Other,1,")), tmp_path / "secret.ttl")
    page.goto(f"/?hub={secret}")
    expect(page.get_by_role("alert")).to_contain_text("Upload it")
    page.get_by_role("button", name="Close").click()
    open_hub(page, sheet("A,B,9,"))
    expect(page.get_by_role("alert")).to_contain_text("mine.csv")
    expect(page.get_by_role("alert")).not_to_contain_text("ontobn-visit")
    page.get_by_role("button", name="Close").click()
    (own,) = ontobn.save(ontobn.load(sheet("A,B,1,")), tmp_path / "own.nt")
    own.write_text(
        own.read_text() + f"<x:own> <http://www.w3.org/2002/07/owl#imports> <{secret.as_uri()}> .\n"
    )
    open_hub(page, own)
    page.get_by_role("button", name="Go on without imports").click()
    expect(page.get_by_text("2 concepts, 1 statement")).to_be_visible()
    expect(page.get_by_text("Imports were skipped")).to_be_visible()


def test_converting_a_disease_ontology(page, tmp_path):
    (tmp_path / "do.ttl").write_text("""@prefix obo: <http://purl.obolibrary.org/obo/> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        obo:DOID_1 a owl:Class ; rdfs:label "pox" ; obo:IAO_0000115 "It has_symptom fever." .
        obo:SYMP_1 a owl:Class ; rdfs:label "fever" .""")
    page.goto("/")
    open_hub(page, tmp_path / "do.ttl", label="Convert a Disease Ontology")
    assert b"DOID:1,has_symptom,fever,SYMP:1" in downloaded(
        page, page.get_by_role("button", name="the report")
    )
    page.get_by_role("button", name="Close").click()
    tick(page, "pox")
    tick(page, "fever")
    expect(counts(page)).to_contain_text("2 nodes, 1 arc")
    (tmp_path / "hub.owl").write_bytes(saved(page, "The ontology"))
    assert len(ontobn.load(tmp_path / "hub.owl").statements) == 1


def test_ten_visitors_at_once_each_get_their_own(browser, address, sheet):
    with ExitStack() as stack:
        pages = [stack.enter_context(visitor(browser, address)) for _ in range(10)]
        for number, page in enumerate(pages):
            page.goto(f"/?hub=mine.csv&s=Cause{number}&s=Effect{number}", wait_until="commit")
        for number, page in enumerate(pages):
            rows = sheet(f"Cause{number},Effect{number},{number % 4 + 1},").read_bytes()
            field = page.locator("[data-upload^=Upload] input").first
            field.set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": rows})
        for number, page in enumerate(pages):
            expect(counts(page)).to_have_text(f"2 nodes, 1 arc, mean evidence level {number % 4 + 1}.00")
            assert drawn_arcs(page) == [[f"Cause{number}", f"Effect{number}"]]


def test_a_served_hub_a_token_and_the_removal_of_uploads(browser, sheet, tmp_path):
    (temp := tmp_path / "temp").mkdir()
    options = {"TMPDIR": str(temp), "ONTOBN_TOKEN": "a long secret; with=signs"}
    with serving(sheet("A,B,2,", name="served.csv"), **options) as address, visitor(browser, address) as page:
        page.goto(f"{address}&hub=served.csv&s=A&s=B")
        assert json.loads(saved_when_drawn(page))["arcs"][0]["level"] == 2
        assert "token" not in page.url
        open_hub(page, sheet("C,D,1,", name="served.csv"))
        page.wait_for_url("**hub=served.csv&copy=*")
        expect(page.get_by_role("checkbox", name="C")).to_be_visible()
        assert list(temp.rglob("*.csv")) == []


def saved_when_drawn(page):
    expect(counts(page)).to_contain_text("arc")
    return saved(page, "(.json)")


def test_a_common_cause_below_the_level_is_offered(page):
    names = ["Gleason", "bNED", "Disease Free Survival"]
    weak = ontobn.load("example:radonc").extract(names, min_level=2).weak_causes
    page.goto("/?hub=example:radonc&" + "".join(f"s={name}&" for name in names) + "min_level=2")
    details = page.get_by_label("Details")
    expect(details).to_contain_text("Common causes with evidence weaker than level 2")
    expect(details).to_contain_text(weak[0].label)
