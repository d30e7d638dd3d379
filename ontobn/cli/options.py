"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import ontobn
from ontobn.cli.console import note

if TYPE_CHECKING:
    from ontobn import Hub

_PROBLEMS_SHOWN = 5

HubSource = Annotated[
    str, Argument(metavar="HUB", help="An ontology file in any syntax, gzipped or not, or example:NAME.")
]
Name = Annotated[
    str, Argument(metavar="NAME", help="A concept's label, synonym, IRI, CURIE or cross-reference.")
]
Outputs = Annotated[
    list[Path] | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write a file; repeat for more. The suffix picks the format: "
        ".json .net .xdsl .bif .xmlbif .dagitty .graphml .dot .csv .svg .png .pdf",
    ),
]
MinLevel = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Leave out statements weaker than this evidence level. "
        "Level 4 is the strongest, unless the hub declares the reverse.",
    ),
]
Until = Annotated[
    int | None, Option(metavar="YEAR", help="Leave out statements dated after this year. Undated ones stay.")
]
FetchImports = Annotated[bool, Option("--fetch-imports", help="Download imports that have no local copy.")]
SkipImports = Annotated[bool, Option("--skip-imports", help="Go on without imports that have no local copy.")]


def open_hub(source: str, fetch_imports: bool, skip_imports: bool) -> "Hub":
    """Load a hub, and tell of all in it that gave no statement."""
    if fetch_imports and skip_imports:
        raise ontobn.OntobnError("Give either --fetch-imports or --skip-imports, not both.")
    hub = ontobn.load(source, imports="fetch" if fetch_imports else "skip" if skip_imports else "local")
    for iri in hub.skipped_imports:
        note(f"Note: the import {iri} was skipped, with any statements that it holds.")
    for problem in hub.problems[:_PROBLEMS_SHOWN]:
        note(f"Note: {problem.message}")
    if len(hub.problems) > _PROBLEMS_SHOWN:
        note(
            f"Note: {len(hub.problems) - _PROBLEMS_SHOWN:,} more axioms give no statement; see Hub.problems."
        )
    return hub


def write(result: object, outputs: list[Path] | None) -> None:
    if outputs:
        ontobn.save(result, *outputs)
        note(f"Wrote {', '.join(map(str, outputs))}")
