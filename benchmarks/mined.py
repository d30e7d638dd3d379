"""A million synthetic statements, shaped like those that are mined from abstracts."""

import csv
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import ONTOBN, Row, command

STATEMENTS = 1_000_000
SCRIPT = Path(__file__).with_name("peers") / "mined_script.py"
_SIGNS = {"CAUSES": "+", "PREDISPOSES": "+", "AFFECTS": "", "PREVENTS": "-", "INHIBITS": "-"}


def write_table(path: Path, size: int) -> None:
    """A few concepts are in most statements, and most statements have a small count."""
    rng = random.Random(0)
    names = [f"concept {number}" for number in range(size // 20)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(names))))
    ends = zip(*(rng.choices(names, cum_weights=weights, k=2 * size) for _ in range(2)), strict=True)
    pairs = (pair for pair in ends if pair[0] != pair[1])
    with path.open("w", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["source", "target", "level", "citation", "year", "sign", "count", "predicate"])
        for number, pair in zip(range(size), pairs, strict=False):
            predicate = rng.choice(list(_SIGNS))
            facts = rng.randint(1, 4), f"Synthetic record {number}", rng.randint(1990, 2025)
            table.writerow([*pair, *facts, _SIGNS[predicate], int(rng.paretovariate(1)), predicate])


def rows(folder: Path) -> Iterator[Row]:
    table, hub, saved, cache = (folder / name for name in ("mined.csv", "hub.owl", "network.json", "cache"))
    names = [f"concept {number}" for number in range(10, 410, 20)]
    extract = (*ONTOBN, "extract", hub, *(word for name in names for word in ("-s", name)), "--break-cycles")
    for size in (STATEMENTS // 10, STATEMENTS):
        write_table(table, size)
        title = f"{size:,} mined statements"
        yield Row(
            f"{title}: `build`",
            command(*ONTOBN, "build", table, "-o", hub, "--force", cache=cache, repeats=1),
        )
        for least, steps in ((100, 0), (10, 0), (2, 2)):
            condition = f"count >= {least} and predicate = 'CAUSES'"
            ours = (
                *extract,
                "--where",
                condition,
                *(("--max-steps", str(steps)) if steps else ()),
                "-o",
                saved,
            )
            theirs = (sys.executable, SCRIPT, table, str(least), str(steps), *names)
            job = f"{title}: `extract` where {condition}" + (f", in {steps} steps" if steps else "")
            if least == 100:
                yield Row(f"{job}, with no cache", command(*ours, repeats=1))
            cost = command(*ours, cache=cache)
            _compare(saved, subprocess.check_output(theirs, text=True))
            yield Row(f"{job}, cached", cost, "pandas and networkx", command(*theirs), 2)


def _compare(saved: Path, printed: str) -> None:
    skeleton = json.loads(saved.read_text())
    label = {node["id"]: node["label"] for node in skeleton["nodes"]}
    arcs = skeleton["arcs"] + skeleton["dropped"]
    if {f"{label[arc['cause']]},{label[arc['effect']]},{arc['level']}" for arc in arcs} != set(
        printed.splitlines()
    ):
        raise AssertionError("the script finds other arcs")
