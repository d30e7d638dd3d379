"""A small hub that imports a large synthetic terminology, beside pyoxigraph loading that into a store."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ONTOBN, Cost, Row, command
from benchmarks.terminology_files import write_hub, write_terminology

_LOAD = "import sys, pyoxigraph; pyoxigraph.Store().load(path=sys.argv[1], format=pyoxigraph.RdfFormat.{})"
_SYNTAXES = {
    ".owl": ("RDF/XML", "RDF_XML"),
    ".ttl": ("Turtle", "TURTLE"),
    ".obo": ("OBO", None),
    ".json": ("OBO Graphs JSON", None),
}


def rows(folder: Path) -> Iterator[Row]:
    for size in (30_000, 300_000):
        for suffix, (title, form) in _SYNTAXES.items():
            (own := folder / f"{size}{suffix}").mkdir()
            terms = write_terminology(own / f"syn{suffix}", size)
            if form:  # pyoxigraph reads neither form of OBO, so there its time for Turtle stands in.
                peer = (
                    f"pyoxigraph, {title}",
                    command(sys.executable, "-c", _LOAD.format(form), terms, repeats=1),
                )
            for job, cost, target in _costs(own, write_hub(own / "hub.ttl", size)):
                yield Row(
                    f"{size:,} classes in {title}: {job}", cost, *peer, target if size > 30_000 else None
                )
            terms.unlink()


def _costs(folder: Path, names: list[str]) -> Iterator[tuple[str, Cost, float]]:
    hub, cache = folder / "hub.ttl", folder / "cache"
    selection = [word for name in names[::3] for word in ("-s", name)]
    extract = (*ONTOBN, "extract", hub, *selection, "--break-cycles", "-o", folder / "network.json")
    yield "`extract`, first run", command(*extract, cache=cache, repeats=1), 1.5
    yield "cached", command(*extract, cache=cache), 20
    add = (*ONTOBN, "add", hub, "--cause", names[-2], "--effect", names[-1], "--citation", "Synthetic (2020)")
    both = [command(*one, cache=cache, repeats=1) for one in (add, extract)]
    yield (
        "`add` and the next `extract`",
        Cost(sum(one[0] for one in both), max(one[1] or 0 for one in both)),
        10,
    )
