"""The command that completes the PMIDs of a hub."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import ontobn
from ontobn.cli import console
from ontobn.cli.editing import Output
from ontobn.cli.options import FetchImports, Force, SkipImports, import_policy, note_skipped


def cite(
    source: Annotated[str, Argument(metavar="HUB", help="An ontology file or a statement sheet.")],
    abstracts: Annotated[
        list[Path],
        Argument(metavar="ABSTRACTS...", help="PubMed, PubMed XML or RIS files, or folders of them."),
    ],
    output: Output = None,
    fetch_imports: FetchImports = False,
    skip_imports: SkipImports = False,
    force: Force = False,
) -> None:
    """Give each bare PMID in a hub its year and reference."""
    imports = import_policy(fetch_imports, skip_imports)
    change = ontobn.cite(source, abstracts, output=output, imports=imports, force=force)
    note_skipped(change.skipped_imports)
    console.show(change.summary)
    if change.written:
        console.note_written(change.written)
