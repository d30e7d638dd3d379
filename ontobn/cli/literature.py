"""The command that reads the literature: suggest."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ontobn
from ontobn.cli import console
from ontobn.cli.options import Force, HubSource, Loader, check_outputs, loads_hubs, write
from ontobn.translators.literature import THRESHOLD
from ontobn.translators.outputs import kinds

app = Typer()


@app.command()
@loads_hubs
def suggest(
    load: Loader,
    source: HubSource,
    abstracts: Annotated[
        list[Path],
        Argument(
            metavar="ABSTRACTS...", help="Exports from PubMed (.nbib, .xml), RIS files, or folders of these."
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="SHEET", help="The review sheet: a .xlsx, .csv or .tsv file.")
    ],
    causes: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only causes at or beneath this concept; repeat for more."),
    ] = None,
    effects: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only effects at or beneath this concept; repeat for more."),
    ] = None,
    threshold: Annotated[float, Option(metavar="P", help="The least score, from 0 to 1.")] = THRESHOLD,
    force: Force = False,
) -> None:
    """Propose statements from abstracts, in a sheet to review."""
    check_outputs([output], ontobn.Review.SUFFIXES, kinds.REVIEW, force=force)
    found = ontobn.suggest(load(source), abstracts, causes=causes, effects=effects, threshold=threshold)
    write(found, [output], force=force)
    console.show(str(found))
