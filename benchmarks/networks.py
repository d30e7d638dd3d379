"""Reading the two largest public BIF files, in one process and without the time of imports."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyagrum
from pgmpy.readwrite import BIFReader

import ontobn
from benchmarks.harness import DATA, Row, call
from ontobn.files import read_bytes


def rows(folder: Path) -> Iterator[Row]:
    for name in ("munin", "pathfinder"):
        path = folder / f"{name}.bif"
        path.write_bytes(read_bytes(DATA / "networks" / f"{name}.bif.gz"))
        job, ours = f"Read {path.name}", call(partial(ontobn.load_network, path), repeats=5)
        yield Row(job, ours, "pgmpy", call(partial(_pgmpy, path), repeats=1), 10)
        yield Row(job, ours, "pyAgrum", call(partial(pyagrum.loadBN, str(path)), repeats=5), 2)


def _pgmpy(path: Path) -> object:
    return BIFReader(str(path)).get_model()
