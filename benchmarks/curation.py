"""How build, check, diff and merge grow from 10,000 to 100,000 statements."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import ontobn
from benchmarks.harness import ONTOBN, Row, command
from benchmarks.synthetic import layered_hub


def rows(folder: Path) -> Iterator[Row]:
    for size in (10_000, 100_000):
        hub = layered_hub(size // 3, size)
        sheet, later, built = folder / "hub.csv", folder / "later.ttl", folder / "hub.ttl"
        ontobn.save(hub, sheet)
        ontobn.save(replace(hub, statements=hub.statements[size // 100 :]), later)
        jobs = {"build": (sheet, "-o", built, "--force"), "check": (built,), "diff": (built, later)}
        jobs["merge"] = built, later, "-o", folder / "merged.ttl", "--force"
        for name, arguments in jobs.items():
            yield Row(
                f"`{name}`, {size:,} statements, first run", command(*ONTOBN, name, *arguments, repeats=1)
            )
