"""Work lasts: through reloads, cuts, restarts and kills. Patients' rows do not."""

import json
import re
import shutil
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import ontobn
from ontobn.explorer.offer import ServedHubs
from tests.browser import downloaded, open_hub, server_process, serving, upload, visitor
from tests.explorer.models_tab import model_file
from tests.explorer.steps import downloaded_hub, pick, press, start, state, tab
from tests.hubs import some
from tests.proxy import relaying, self_signed

BODY = f":Ash a owl:Class . :Cold a owl:Class . :Burn a owl:Class ; rdfs:subClassOf {some(':dependsOn2', ':Ash')} ."
TOKEN = "a token for the tests"


def hub_button(page):
    return page.get_by_role("button", name="Open a hub")


def edit_once(page):
    start(page, "Curate")
    state(page, "Gleason", "QOL", "Made up (2020)")
    has_edits(page, 1)


def has_edits(page, count):
    expect(page.get_by_role("status").filter(has_text=f"{count} edit")).to_be_visible()


def entry(page, name):
    return page.get_by_role("group", name=name, exact=True)


def rename(page, old, new):
    entry(page, old).get_by_role("button", name="Rename").click()
    page.get_by_role("dialog").get_by_label("Name").fill(new)
    page.keyboard.press("Enter")


def test_an_edit_outlasts_a_reload_another_hub_back_and_a_new_tab(page, tmp_path):
    edit_once(page)
    page.reload()
    has_edits(page, 1)
    hub_button(page).click()
    press(page, "example:vap")
    expect(hub_button(page)).to_contain_text("example:vap")
    page.wait_for_url(re.compile("hub=example:vap"))
    page.go_back()
    has_edits(page, 1)
    tab(page, "Network")
    expect(page.locator("#arc-Gleason-QOL")).to_have_count(1)
    page.goto("/")
    expect(page.locator("#arc-Gleason-QOL")).to_have_count(1)
    page.goto("/?hub=example:radonc&view=Curate")
    expect(page.get_by_text("This is your own copy of example:radonc")).to_be_visible()
    hub_button(page).click()
    press(page, "Without my edits")
    expect(hub_button(page)).to_contain_text("example:radonc")
    page.wait_for_url(re.compile("copy=none"))
    page.reload()
    assert downloaded_hub(page, tmp_path).statements == ontobn.load("example:radonc").statements


@pytest.mark.parametrize("seconds", [3, 100])
def test_an_edit_outlasts_a_lost_connection(browser, address, seconds):
    with relaying(address) as proxy, visitor(browser, proxy.address, cut_off=True) as page:
        edit_once(page)
        proxy.cut = True
        expect(page.locator("#popup")).to_have_attribute("aria-hidden", "false")
        page.wait_for_timeout(seconds * 1000)
        proxy.cut = False
        expect(page.locator("#popup")).to_have_attribute("aria-hidden", "true")
        page.wait_for_timeout(1000)
        has_edits(page, 1)
        state(page, "T Stage", "QOL")
        has_edits(page, 2)


@pytest.mark.skipif(not shutil.which("openssl"), reason="there is no openssl to make a certificate")
def test_behind_a_proxy_with_tls(browser, address, turtle, tmp_path):
    with (
        relaying(address, tls=self_signed(tmp_path)) as proxy,
        visitor(browser, proxy.address, ignore_https_errors=True) as page,
    ):
        start(page, "Curate")
        open_hub(page, turtle(BODY))
        expect(hub_button(page)).to_contain_text("hub.ttl")
        state(page, "Burn", "Cold")
        has_edits(page, 1)
        page.reload()
        assert len(downloaded_hub(page, tmp_path).statements) == 2
        assert page.url.startswith("https:")


def test_after_a_kill_during_an_edit_it_is_whole_or_absent(browser, tmp_path):
    folder, before = ("--workspace", tmp_path / "kept"), set(ontobn.load("example:radonc").statements)
    with server_process(*folder) as (server, address), visitor(browser, address, cut_off=True) as page:
        edit_once(page)
        kept = set((tmp_path / "kept" / "files").iterdir())
        state(page, "T Stage", "QOL", "Made up too (2021)")
        end = time.monotonic() + 30
        while set((tmp_path / "kept" / "files").iterdir()) == kept and time.monotonic() < end:
            pass
        server.kill()
        server.wait()
        with serving(*folder, "--port", urlsplit(address).port):
            page.reload()
            new = [one.citations for one in set(downloaded_hub(page, tmp_path).statements) ^ before]
            assert sorted(new) in ([("Made up (2020)",)], [("Made up (2020)",), ("Made up too (2021)",)])
            has_edits(page, len(new))


def test_no_visitor_sees_the_workspace_of_another(page, browser, address):
    edit_once(page)
    with visitor(browser, address) as other:
        other.goto(page.url)
        expect(other.get_by_role("alert")).to_contain_text("not in your workspace. This is example:radonc")
        tab(other, "Workspace")
        expect(other.get_by_text("None yet.")).to_have_count(3)


def test_entries_are_listed_renamed_downloaded_opened_and_deleted(page, tmp_path):
    edit_once(page)
    tab(page, "Network")
    press(page, "Save recipe")
    page.get_by_role("dialog").get_by_label("Name").fill(name := "<b>prostate</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"{name} is in your workspace")).to_be_visible()
    tab(page, "Workspace")
    rename(page, "radonc-edited", "Ours")
    expect(hub_button(page)).to_contain_text("Ours")
    rename(page, name, "Ours")
    expect(page.get_by_text("already has a hub 'Ours'")).to_be_visible()
    for kept, file in ("Ours", "hub.ttl"), (name, "recipe.json"):
        (tmp_path / file).write_bytes(
            downloaded(page, entry(page, kept).get_by_role("button", name="Download"))
        )
    again = ontobn.load(tmp_path / "hub.ttl").extract(recipes=tmp_path / "recipe.json")
    assert ("Gleason", "QOL") in [(arc.cause, arc.effect) for arc in again.arcs]
    page.goto("/?hub=example:vap&view=Workspace")
    entry(page, name).get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("#arc-Gleason-QOL")).to_be_attached()
    tab(page, "Workspace")
    entry(page, "Ours").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("with its 1 edit")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(hub_button(page)).to_contain_text("example:radonc")
    expect(page.get_by_role("group")).to_have_count(1)


def test_an_uploaded_recipe_and_the_address_keep_vetoes_and_categories(page, turtle, tmp_path):
    kinds = "".join(
        f":{one} rdfs:subClassOf :Site, {some(':dependsOn', ':Ash')} . " for one in ("Arm", "Leg")
    )
    hub = ontobn.load(path := turtle(f"{BODY} :Site a owl:Class . {kinds}"))
    wanted = hub.extract(["Ash"], leaves_of="Burn", categories="Site", vetoes=[("Ash", "Burn", "a > b & c")])
    start(page, "Workspace")
    open_hub(page, path)
    expect(hub_button(page)).to_contain_text("hub.ttl")
    upload(page, "Upload a recipe", *ontobn.save(wanted, tmp_path / "burns.json"))
    entry(page, "burns").get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".node", has_text="Site")).to_be_visible()
    page.reload()
    expect(page.locator(".arc")).to_have_count(1)
    page.get_by_role("button", name="Download", exact=True).click()
    found = json.loads(downloaded(page, page.get_by_role("menuitem", name="(.json)")))
    assert [(one["cause"], one["effect"]) for one in found["arcs"]] == [("Ash", "Site")]
    assert found["recipe"]["vetoes"][0]["reason"] == "a > b & c"


def test_a_served_hub_is_saved_in_place_with_what_others_wrote_meanwhile(browser, turtle, tmp_path):
    path = turtle(BODY)
    with serving(path, "--workspace", tmp_path / "kept") as address, visitor(browser, address) as page:
        page.goto("/?view=Curate")
        state(page, "Burn", "Cold")
        has_edits(page, 1)
        ontobn.add_statement(path, "Cold", "Ash")
        press(page, "Save to hub.ttl")
        page.get_by_role("dialog").get_by_role("button", name="Save").click()
        expect(page.locator(".c-refused")).to_contain_text("cycle")
        expect(page.locator(".c-refused")).not_to_contain_text(str(tmp_path))
        ontobn.remove_statement(path, "Cold", "Ash")
        ontobn.add_statement(path, "Ash", "Cold")
        press(page, "Save to hub.ttl")
        page.get_by_role("dialog").get_by_role("button", name="Save").click()
        expect(page.locator(".c-note")).to_contain_text("Saved 1 edit to hub.ttl")
        expect(page.get_by_text("3 statements;")).to_be_visible()
        assert len(ontobn.load(path).statements) == 3
        answer = page.request.post("/api/extract", data={"hub": "hub.ttl", "all": True})
        assert len(answer.json()["arcs"]) == 3


@pytest.mark.parametrize("flags", [[], ["--visitors-save"]])
def test_under_a_token_saving_in_place_must_be_allowed(browser, turtle, flags):
    with serving(turtle(BODY), *flags, ONTOBN_TOKEN=TOKEN) as address, visitor(browser, address) as page:
        page.goto("/?view=Curate")
        state(page, "Burn", "Cold")
        has_edits(page, 1)
        expect(page.get_by_role("button", name="Save to")).to_have_count(len(flags))


def test_plain_triples_are_uploaded_with_their_vocabulary(page, turtle, tmp_path):
    (sheet := tmp_path / "ours.csv").write_text("property,direction\nleadsTo,causes")
    start(page, "Curate")
    open_hub(page, [turtle(":Burn :leadsTo :Scar, :Pain, 'fear' ."), sheet])
    expect(page.get_by_role("alert")).to_contain_text("'Burn leadsTo fear' gives no statement")
    expect(page.get_by_text("2 statements;")).to_be_visible()


def test_a_hub_is_uploaded_with_its_imports(page, turtle):
    hub = turtle(
        f"<x:/hub> owl:imports <x:/part>, <x:/more> . :Scar rdfs:subClassOf {some(':dependsOn', ':Burn')} ."
    )
    start(page, "Curate")
    open_hub(page, [turtle(BODY, "part.ttl"), hub])
    expect(page.get_by_role("alert")).to_contain_text("x:/more")
    upload(
        page, "Add its imports", turtle(f":Cold rdfs:subClassOf {some(':dependsOn', ':Ash')} .", "more.ttl")
    )
    expect(page.get_by_text("3 statements;")).to_be_visible()
    state(page, "Cold", "Scar")
    has_edits(page, 1)
    page.reload()
    expect(page.get_by_text("4 statements;")).to_be_visible()


def test_the_converter_takes_term_files(page, turtle):
    diseases = turtle('obo:DOID_1 a owl:Class ; rdfs:label "pox" ; obo:IAO_0000115 "It has_symptom fever." .')
    start(page, "Curate")
    hub_button(page).click()
    page.get_by_text("Settings of the conversion").click()
    upload(page, "Add term files", turtle('obo:SYMP_1 a owl:Class ; rdfs:label "fever" .', "symp.ttl"))
    expect(page.get_by_role("button", name="Remove symp.ttl")).to_be_visible()
    upload(page, "Convert a Disease Ontology", diseases)
    assert b"fever,SYMP:1" in downloaded(page, page.get_by_role("button", name="the report"))


def test_long_work_shows_its_progress_and_is_cancelled(page, data):
    start(page, "Workspace")
    open_hub(
        page, data / "disease-ontology" / "HumanDO-2015-03-27.obo.gz", label="Convert a Disease Ontology"
    )
    expect(page.get_by_role("progressbar", name="Progress")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("Cancelled. Nothing was changed.")
    page.reload()
    expect(page.get_by_text("None yet.")).to_have_count(3)


def test_a_fitted_model_outlasts_a_reload_and_no_row_is_written(browser, tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "temp").mkdir()
    cases = ontobn.sample("example:vap-static", 12_000)
    cases.insert(0, "Patient", [f"secret-{number}" for number in range(len(cases))])
    cases.to_csv(table := tmp_path / "cases.csv", index=False)
    assert table.stat().st_size > 1 << 20  # Past this, a web server writes an upload to its temp folder.
    places = {name: str(home / name) for name in ("ONTOBN_WORKSPACE", "ONTOBN_CACHE", "ONTOBN_STATE")}
    with (
        server_process(TMPDIR=str(home / "temp"), **places) as (server, address),
        visitor(browser, address) as page,
    ):
        page.goto("/?view=Models&model=example:vap-static")
        tab(page, "Fit")
        untouched = (home / "temp").stat().st_mtime_ns  # A file that came and went would change this.
        upload(page, "Upload data", table)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.get_by_text("fitted to cases.csv")).to_be_visible()
        tab(page, "Check plans")
        upload(page, "Upload plans", table)
        expect(page.get_by_role("button", name="Run", exact=True)).to_be_visible()
        assert (home / "temp").stat().st_mtime_ns == untouched
        opened = [path for path in Path(f"/proc/{server.pid}/fd").glob("*") if path.is_file()]
        written = [path for path in home.rglob("*") if path.is_file()]
        assert any(path.name.endswith("model.json") for path in written)
        assert [
            path
            for path in written + opened
            if home in path.resolve().parents and b"secret-" in path.read_bytes()
        ] == []
        page.reload()
        expect(page.get_by_text("fitted to cases.csv")).to_be_visible()
        (tmp_path / "kept.json").write_bytes(model_file(page, ".json"))
        assert ontobn.query(tmp_path / "kept.json") == ontobn.fit("example:vap-static", table).query()
        tab(page, "Workspace")
        rename(page, "example:vap-static, fitted to cases.csv", "Our ward")
        entry(page, "Our ward").get_by_role("button", name="Open", exact=True).click()
        expect(page.get_by_role("tab", name="Evidence")).to_be_visible()
        expect(page.locator(".m-models").get_by_text("Our ward")).to_be_visible()


def test_errors_speak_of_the_screen(page):
    start(page, "Curate")
    state(page, "Gleason", "Gleason")
    expect(page.locator(".c-refused")).to_have_text(re.compile("Add “one time step later”.$"))
    press(page, "New concept")
    page.get_by_label("Name", exact=True).fill("Travel")
    page.get_by_label("States, one to a line").fill("far")
    press(page, "Add concept")
    expect(page.locator(".c-refused")).to_contain_text("two or more with “States, one to a line”")
    page.goto("/?hub=example:radonc&s=T Stage&s=Disease Free Survival&until=2004")
    expect(page.get_by_text("with the year 2004")).to_be_visible()


def test_a_tab_undoes_only_what_it_has_shown_and_outlives_the_copy(page):
    edit_once(page)
    second = page.context.new_page()
    second.goto(page.url)
    state(second, "T Stage", "QOL")
    has_edits(second, 2)
    press(page, "Undo")
    expect(page.locator(".c-refused")).to_contain_text("edited elsewhere")
    has_edits(page, 2)
    press(page, "Undo")
    has_edits(page, 1)
    press(page, "Undo")
    expect(hub_button(page)).to_contain_text("example:radonc")
    press(second, "Add statement")
    has_edits(second, 1)


def test_undo_selects_a_removed_concept_again_and_models_tells_of_the_change(page):
    start(page, "Models")
    press(page, "Use the current network")
    expect(page.get_by_text("The current network", exact=True)).to_be_visible()
    tab(page, "Curate")
    press(page, "Remove a concept")
    pick(page, "Concept to remove", "Gleason")
    press(page, "Remove concept")
    has_edits(page, 1)
    tab(page, "Models")
    expect(page.get_by_text("The network has changed since you took it")).to_be_visible()
    tab(page, "Curate")
    press(page, "Undo")
    page.wait_for_url(re.compile("hub=example:radonc.*s=gleason", re.IGNORECASE))


def test_an_address_for_another_hub_leaves_the_selection_of_this_one(page):
    start(page, "Network")
    page.goto("/?hub=other.ttl&s=Ash&s=Burn")
    press(page, "example:radonc")
    expect(page.locator(".node", has_text="Gleason")).to_be_visible()


def test_a_served_hub_follows_its_imports(turtle):
    part = turtle(BODY, "part.ttl")
    hubs = ServedHubs([str(turtle("<x:/hub> owl:imports <x:/part> ."))], ontobn.load)
    assert hubs["hub.ttl"] is hubs["hub.ttl"]
    ontobn.add_statement(part, "Burn", "Cold")
    assert len(hubs["hub.ttl"].statements) == 2


def test_a_recipe_whose_hub_is_gone_changes_nothing_and_clear_can_be_taken_back(page, turtle):
    start(page, "Network")
    open_hub(page, turtle(BODY))
    for name in "Ash", "Burn":
        page.get_by_role("checkbox", name=name).first.check()
    expect(page.locator(".arc")).to_have_count(1)
    press(page, "Save recipe")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    tab(page, "Workspace")
    entry(page, "hub.ttl").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("It is the hub of")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(hub_button(page)).to_contain_text("example:radonc")
    entry(page, "Ash, Burn").get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_text("is gone")).to_be_visible()
    press(page, "Use on the open hub")
    expect(page.get_by_text("has none of the concepts")).to_be_visible()
    tab(page, "Network")
    page.get_by_role("button", name="Clear", exact=True).last.click()
    press(page, "Restore")
    expect(page.locator(".node", has_text="Gleason")).to_be_visible()


def test_a_table_is_opened_with_its_mapping_and_kept(page, file):
    mapping = "columns = {cause = 'A', effect = 'B'}\nnames = {file = 'n.tsv', id = 'id', name = 'name'}"
    start(page, "Curate")
    open_hub(
        page, [file("A\tB\nE:1\tE:2\n", "links.txt"), file(mapping, "m.toml")], label="Build from a table"
    )
    expect(page.get_by_role("alert").filter(has_text="n.tsv")).to_be_visible()
    upload(page, "Add or replace files", file("id\tname\n1\tAsh\n", "n.tsv"))
    expect(page.get_by_text("1 row read: 1 statement")).to_be_visible()
    assert b"no name,E:2" in downloaded(page, page.get_by_role("button", name="Download the report"))
    page.reload()
    expect(hub_button(page)).to_contain_text("links-hub.csv")


def test_a_doubled_label_and_a_file_of_another_kind_are_named(page, turtle, file):
    start(page, "Curate")
    open_hub(page, file("", "scan.dcm"))
    expect(page.get_by_text("scan.dcm was left out. “Upload an ontology or sheet” takes")).to_be_visible()
    page.reload()
    open_hub(page, turtle(f"{BODY} :C1 a owl:Class ; rdfs:label 'Cold' ."))
    expect(hub_button(page)).to_contain_text("hub.ttl")
    pick(page, "Effect", "Burn")
    page.get_by_role("combobox", name="Cause").fill("Cold")
    page.keyboard.press("Tab")
    press(page, "Add statement")
    expect(page.get_by_text("'Cold' is ambiguous")).to_be_visible()


def test_the_token_can_be_typed_in(browser, address):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address.partition("?")[0])
        page.get_by_label("Enter the token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(hub_button(page)).to_contain_text("example:radonc")


def test_a_value_gets_a_new_name_in_a_fit(page, file):
    start(page, "Models")
    upload(page, "Upload a network", file("cause,effect\nFever,Death\n", "arcs.csv"))
    upload(page, "Upload data", file("Fever,Death\nyes,1\nno,0\nyes,0\n"))
    page.get_by_text("1 → 1").click()
    page.get_by_label("Or give it a new name").fill("died")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 → died")).to_be_visible()
