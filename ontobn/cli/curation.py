"""The commands for keeping a hub: build, sheet, diff, audit and import."""

from contextvars import Context
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import ontobn
from ontobn.cli import console
from ontobn.cli.models import open_model
from ontobn.cli.options import (
    HubOutput,
    Loader,
    MinLevel,
    Recipes,
    Selected,
    Until,
    check_outputs,
    loads_hubs,
    note_doubts,
    outputs_option,
    write,
)
from ontobn.files import as_path, turn_at

if TYPE_CHECKING:
    from ontobn import Hub

app = Typer()

NetworkFile = Annotated[
    Path, Argument(metavar="NETWORK", help="A network in any format, or a cause,effect sheet.")
]
MappingFile = Annotated[
    Path | None, Option(metavar="FILE", help="A sheet with the columns node and concept.")
]

Force = Annotated[bool, Option("--force", help="Replace the output, whatever it holds.")]


def _write_hub(hub: "Hub", outputs: list[Path], *, force: bool, may_lose: bool) -> None:
    """Rows do leave a sheet, so `build` only tells of lost statements; the others refuse to lose any."""
    from ontobn.api.building import links_lost
    from ontobn.reasoning.wording import listed

    check_outputs(outputs, hub.SUFFIXES)
    notes = []
    with turn_at(*map(as_path, outputs)):
        for path in () if force else map(as_path, outputs):
            # What is read here is no input of the command.
            if lost := Context().run(links_lost, hub, path):
                links = listed([f"{link.cause.label} -> {link.effect.label}" for link in lost], most=10)
                if not may_lose:
                    way_out = "Write to another file, or use --force."
                    raise ontobn.FileError(path, f"has statements that would be lost: {links}. {way_out}")
                notes.append(
                    f"Note: these statements of the earlier {path.name} are gone or changed: {links}."
                )
        write(hub, outputs)
    for note in notes:
        console.note(note)


def _size(hub: "Hub") -> str:
    return f"{len(hub.concepts):,} concepts, {len(hub.statements):,} statements ({hub.scale})"


@app.command()
def build(
    sheet: Annotated[Path, Argument(metavar="SHEET", help="A sheet of statements: .csv, .tsv or .xlsx.")],
    output: HubOutput,
    concepts: Annotated[
        Path | None,
        Option(metavar="FILE", help="A sheet of concepts, if not NAME.concepts.csv or a worksheet."),
    ] = None,
    base: Annotated[str | None, Option(metavar="IRI", help="The start of new concepts' IRIs.")] = None,
    force: Force = False,
) -> None:
    """Make an ontology from a spreadsheet."""
    hub = ontobn.read_sheet(sheet, concepts=concepts, base=base)
    note_doubts(hub)
    _write_hub(hub, [output], force=force, may_lose=True)
    console.show(_size(hub))


@app.command()
@loads_hubs
def sheet(
    load: Loader,
    output: Annotated[Path, Option("--output", "-o", metavar="SHEET", help="A .xlsx, .csv or .tsv file.")],
    source: Annotated[
        str | None, Argument(metavar="[HUB]", help="Leave it out for a blank template.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a hub as a spreadsheet, or a blank one to fill in."""
    check_outputs([output], (".csv", ".tsv", ".xlsx"))
    if source is None:
        console.note_written(*ontobn.write_template(output))
        return
    hub = load(source)
    _write_hub(hub, [output], force=force, may_lose=False)
    console.show(_size(hub))


@app.command()
@loads_hubs
def diff(
    load: Loader,
    old: Annotated[str, Argument(metavar="OLD", help="A hub.")],
    new: Annotated[
        str | None, Argument(metavar="[NEW]", help="A later version. With --years, it can be left out.")
    ] = None,
    select: Selected = None,
    recipes: Recipes = None,
    years: Annotated[
        tuple[int, int] | None, Option(metavar="OLD NEW", help="Compare the skeletons as of two years.")
    ] = None,
    min_level: MinLevel = None,
    outputs: Annotated[list[Path] | None, outputs_option(".json .svg .png .pdf")] = None,
) -> None:
    """Show what changed between two hubs, or between their skeletons."""
    hubs = load(old), None if new is None else load(new)
    found = ontobn.diff(*hubs, select=select or (), recipes=recipes or (), years=years, min_level=min_level)
    write(found, outputs)
    console.show(str(found))


@app.command()
@loads_hubs
def audit(
    load: Loader,
    network: NetworkFile,
    hub: Annotated[str, Option("--hub", metavar="HUB", help="The hub to hold it against.")],
    mapping: MappingFile = None,
    min_level: MinLevel = None,
    until: Until = None,
    outputs: Annotated[list[Path] | None, outputs_option(".json .csv")] = None,
) -> None:
    """Check a network's arcs against a hub."""
    found = ontobn.audit(open_model(network), load(hub), mapping=mapping, min_level=min_level, until=until)
    write(found, outputs)
    console.show(str(found))


@app.command("import")
@loads_hubs
def import_(
    load: Loader,
    network: NetworkFile,
    outputs: Annotated[
        list[Path] | None, outputs_option("an ontology's (.owl .ttl ...) or a sheet's (.csv .xlsx)")
    ] = None,
    citation: Annotated[
        str | None, Option(metavar="TEXT", help="Its source; by default the file's name.")
    ] = None,
    level: Annotated[
        int | None, Option(metavar="N", help="The evidence level; by default the weakest.")
    ] = None,
    year: Annotated[int | None, Option("--year", metavar="YEAR", help="By default, the citation's.")] = None,
    hub: Annotated[
        str | None, Option("--hub", metavar="HUB", help="Use this hub's concepts for the nodes that match.")
    ] = None,
    mapping: MappingFile = None,
    force: Force = False,
) -> None:
    """Turn a network's arcs into cited statements. With no -o, print them as a sheet."""
    known = None if hub is None else load(hub)
    found = ontobn.import_network(
        network, citation=citation, level=level, year=year, hub=known, mapping=mapping
    )
    note_doubts(found)
    _write_hub(found, outputs or [], force=force, may_lose=False)
    console.show(_size(found) if outputs else found.to_csv().rstrip("\n"))
