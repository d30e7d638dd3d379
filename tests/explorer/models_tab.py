"""Steps on the Models tab, with clicks and keys."""

from playwright.sync_api import expect

import ontobn
from tests.browser import downloaded


def models_tab(page):
    page.goto("/")
    expect(button(page, "Open a hub")).to_contain_text("example:radonc")
    tab(page, "Models")
    return page


def button(place, name):
    return place.get_by_role("button", name=name)


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def run(page):
    page.get_by_role("button", name="Run", exact=True).click()


def choose(page, label, option, *, stays_open=False):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    # A menu that is still fading may have the next one's option too.
    expect(page.get_by_role("listbox")).to_have_count(int(stays_open))


def card(page, label):
    return page.get_by_role("region", name=label, exact=True)


def saved(result, path):
    return ontobn.save(result, path)[0].read_bytes()


def model_file(page, suffix):
    button(page, "Download model").click()
    content = downloaded(page, page.get_by_text(f"({suffix})"))
    expect(page.get_by_text(f"({suffix})")).to_be_hidden()
    return content
