"""Building a synthetic hub of 200,000 statements with cycles, and working with it, beside the first release."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import ontobn
from benchmarks.harness import ONTOBN, RELEASED, Row, command, released
from benchmarks.synthetic import layered_hub
from ontobn.extraction.graph import statement_order

STATEMENTS = 200_000
_UNCACHED = "the same with an empty cache"


def hub_with_cycles(size: int) -> ontobn.Hub:
    """One statement in twenty is turned round."""
    hub, rng = layered_hub(size // 4, size), random.Random(0)
    turned = (
        one._replace(cause=one.effect, effect=one.cause) if rng.random() < 0.05 else one
        for one in hub.statements
    )
    return replace(hub, statements=tuple(sorted(turned, key=statement_order)))


def rows(folder: Path) -> Iterator[Row]:
    """Each release has its own files and its own cache, which the earlier commands fill, `build` too."""
    ontobn.save(hub_with_cycles(STATEMENTS), sheet := folder / "hub.csv")
    sides = {folder / "ours": ONTOBN, folder / "theirs": released(folder)}
    last = STATEMENTS // 4
    selection = [word for number in range(1001, last, last // 20) for word in ("-s", f"concept {number}")]
    extract = ("extract", "{}/hub.owl", *selection, "--break-cycles", "-o", "{}/network.json")
    add = (
        "add",
        "{}/hub.owl",
        "--cause",
        "concept 11",
        "--effect",
        f"concept {last - 5}",
        "-o",
        "{}/new.owl",
    )
    for job, arguments in (
        ("`build`", ("build", str(sheet), "-o", "{}/hub.owl")),
        ("the next `extract`, of 20 concepts", extract),
        ("the same again", extract),
        (_UNCACHED, extract),
        ("`add`", add),
        ("`diff` with the file before", ("diff", "{}/hub.owl", "{}/new.owl")),
    ):
        costs = []
        for own, program in sides.items():
            own.mkdir(exist_ok=True)
            cache = None if job == _UNCACHED else own / "cache"
            costs.append(command(*program, *(one.format(own) for one in arguments), cache=cache, repeats=1))
        yield Row(f"{STATEMENTS:,} statements with cycles: {job}", costs[0], RELEASED, costs[1], 5)
