"""A real `ontobn serve`, and pages in Chromium that fail on a console error or a request to another host."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
"""The first takes half the time."""
FIREFOX = os.environ.get("ONTOBN_TEST_FIREFOX")
"""The path of a Firefox, to be used in place of Chromium."""
LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 820, "height": 1180}
expect.set_options(timeout=30_000)


@contextmanager
def serving(*arguments, **environment):
    """Gives the address that the command prints."""
    with server_process(*arguments, **environment) as (_, address):
        yield address


@contextmanager
def server_process(*arguments, **environment):
    command = [sys.executable, "-m", "ontobn", "serve", "--port", "0", *map(str, arguments)]
    # NiceGUI changes its ways if it sees that pytest is running.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=inherited | environment) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(20)
            finally:
                server.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@contextmanager
def firefox():
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)


@contextmanager
def visitor(browser, address, *, viewport=LAPTOP, cut_off=False, **options):
    """A page with cookies of its own, on which `goto("/")` opens the explorer. If `cut_off`, requests may fail."""
    faults = []
    own = re.compile(rf"(blob:)?{re.escape(address.partition('?')[0])}|data:")
    with browser.new_context(base_url=address, viewport=viewport, **options) as context:
        context.route(
            lambda url: not own.match(url), lambda route: (faults.append(route.request.url), route.abort())
        )
        if "?token=" in address:
            context.request.get(address, max_redirects=0)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(f"a script ran: {dialog.message}"), dialog.dismiss()))
        yield page
    faults = [one for one in faults if not (cut_off and re.search("ERR_|[Cc]onnection|fetch", one))]
    faults = [
        one for one in faults if "font-family" not in one
    ]  # Firefox reports a font that a reload cuts off.
    assert not faults, faults


def upload(page, label, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=label).click()
    chooser.value.set_files(path)


def open_hub(page, path, *, label="Upload an ontology or sheet"):
    page.get_by_role("button", name="Open a hub").click()
    upload(page, label, path)


def downloaded(page, control):
    """The bytes that a click on a control gives."""
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_bytes()
