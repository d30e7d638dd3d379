"""The explorer in Chromium: from a click or a key to the painted result, as the median of several."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import ontobn
from benchmarks.harness import Cost, Row, call
from benchmarks.loading import DOID
from ontobn.explorer.address import FIRST_VIEW, Study, query_of
from ontobn.explorer.shelf import Opened
from tests.browser import chromium, serving, visitor

_TIMED = """async ([watched, control, text]) => {
  const element = document.querySelector(control), start = performance.now();
  const changed = new Promise((done) =>
    new MutationObserver(done).observe(document.querySelector(watched), { childList: true }));
  if (text) { element.value = text; element.dispatchEvent(new InputEvent("input")); } else element.click();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def linked(hub: ontobn.Hub, size: int) -> list[str]:
    """Both ends of statements drawn at random, so that each concept is a node."""
    chosen: dict[str, None] = {}
    for statement in random.Random(0).sample(hub.statements, len(hub.statements)):
        chosen.update(dict.fromkeys(statement[:2]))
    return list(chosen)[:size]


def confounded(hub: ontobn.Hub) -> Study:
    """Of 30 statements drawn at random, the ends of the one with the most confounders."""
    answers = (
        ontobn.adjust(hub, exposure=one.cause, outcome=one.effect, break_cycles=True)
        for one in random.Random(0).sample(hub.statements, 30)
    )
    busiest = max(answers, key=lambda one: len(one.confounders))
    return Study(busiest.exposure, busiest.outcome)


def _timed(page: Any, *arguments: str) -> float:
    page.wait_for_timeout(500)
    return float(page.evaluate(_TIMED, list(arguments)))


def _workspace_rows(title: str, hub: ontobn.Hub, source: str | Path, folder: Path) -> Iterator[Row]:
    """Each edit is on the disk when its call returns."""
    workspace, numbers = ontobn.Workspace(folder), count()
    statements = iter(random.Random(0).sample(hub.statements, 6))

    def add_concept(copy: ontobn.WorkingCopy) -> ontobn.Change:
        return ontobn.add_concept(copy, f"New concept {next(numbers)}")

    def add_statement(copy: ontobn.WorkingCopy) -> ontobn.Change:
        return ontobn.add_statement(
            copy, "New concept 0", next(statements).effect, citations="Synthetic source"
        )

    def remove_statement(copy: ontobn.WorkingCopy) -> ontobn.Change:
        return ontobn.remove_statement(copy, *next(statements)[:2])

    first = call(lambda: workspace.edit_copy(hub, source, add_concept, title), repeats=1)
    yield Row(f"{title}: the first edit, which copies it to a workspace", first)
    for edit in (add_concept, add_statement, remove_statement):
        yield Row(f"{title}: `{edit.__name__}` in a workspace", call(partial(workspace.edit, title, edit)))


def rows(folder: Path) -> Iterator[Row]:
    ontobn.convert_do(DOID, path := folder / "doid.owl")
    hubs = {"doid.owl": ontobn.load(path), "example:radonc": ontobn.load("example:radonc")}
    titles = {"doid.owl": "Disease Ontology", "example:radonc": "example:radonc"}
    for name, source in (("example:radonc", "example:radonc"), ("doid.owl", path)):
        yield from _workspace_rows(titles[name], hubs[name], source, folder / f"kept-{len(name)}")
    with (
        serving(path, "--workspace", folder / "served") as address,
        chromium() as browser,
        visitor(browser, address) as page,
    ):
        for name, concepts, words in (
            ("example:radonc", 30, "d dose re tum"),
            ("doid.owl", 30, "h fev hepat pox"),
            ("doid.owl", 300, ""),
        ):
            recipe = ontobn.Recipe(select=tuple(linked(hubs[name], concepts + 3)), break_cycles=True)
            page.goto(f"/?{query_of(Opened(hubs[name], name), recipe, FIRST_VIEW, None)}")
            page.locator(".x-checklist input").first.wait_for()
            click = median(_timed(page, ".x-view", ".x-checklist input") for _ in range(5))
            size = page.locator(".x-counts").inner_text().partition(", mean")[0]
            yield Row(f"{titles[name]}: click to redrawn network, {concepts} concepts ({size})", Cost(click))
            if words:
                key = median(_timed(page, ".x-rows", ".x-card input", text) for text in words.split())
                yield Row(f"{titles[name]}: keystroke to search result", Cost(key))
        for name, hub in hubs.items():
            recipe = ontobn.Recipe(break_cycles=True)
            page.goto(f"/?{query_of(Opened(hub, name), recipe, 'Adjust', None, confounded(hub))}")
            page.locator(tick := ".a-variables input:enabled").first.wait_for()
            click = median(_timed(page, ".a-picture .x-view", tick) for _ in range(5))
            yield Row(f"{titles[name]}: tick to redrawn paths, in the Adjust tab", Cost(click))
