"""The commands that edit an ontology file: add and remove; and the list of what was rejected."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

import ontobn
from ontobn.cli import console
from ontobn.cli.options import FetchImports, Force, SkipImports, import_policy, note_skipped

if TYPE_CHECKING:
    from ontobn import Change

app = Typer()

File = Annotated[str, Argument(metavar="HUB", help="An ontology file in any syntax, gzipped or not.")]
Cause = Annotated[str | None, Option(metavar="NAME", help="The statement's cause.")]
Effect = Annotated[str | None, Option(metavar="NAME", help="The statement's effect.")]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Leave HUB as it is, and write here. The suffix picks the syntax.",
    ),
]


@app.command()
def add(
    source: File,
    cause: Cause = None,
    effect: Effect = None,
    level: Annotated[
        int | None,
        Option(
            metavar="N",
            help="The evidence level; the weakest by default. 4 is the strongest, unless reversed.",
        ),
    ] = None,
    citation: Annotated[list[str] | None, Option(metavar="TEXT", help="A source; repeat for more.")] = None,
    year: Annotated[int | None, Option(metavar="Y", help="By default, the earliest citation's.")] = None,
    lag: Annotated[int | None, Option(metavar="1", help="The effect follows one time slice later.")] = None,
    stated_on: Annotated[
        Literal["cause", "effect"] | None,
        Option(help="The end whose subclasses inherit it; the effect by default."),
    ] = None,
    sign: Annotated[
        Literal["+", "-"] | None, Option(help="Whether the cause raises the effect (+) or lowers it (-).")
    ] = None,
    probability: Annotated[
        float | None, Option(metavar="P", help="That the cause, when present, brings the effect about.")
    ] = None,
    count: Annotated[int | None, Option(metavar="N", help="The number of supporting observations.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME=TEXT", help="A column of your own; repeat for more.")
    ] = None,
    concept: Annotated[str | None, Option(metavar="LABEL", help="Add a concept, or add to one.")] = None,
    parent: Annotated[list[str] | None, Option(metavar="NAME", help="Its parent; repeat for more.")] = None,
    definition: Annotated[str | None, Option(metavar="TEXT", help="Its definition.")] = None,
    synonym: Annotated[list[str] | None, Option(metavar="TEXT", help="Its synonym; repeat for more.")] = None,
    xref: Annotated[
        list[str] | None, Option(metavar="ID", help="Its cross-reference; repeat for more.")
    ] = None,
    state: Annotated[list[str] | None, Option(metavar="TEXT", help="Its states; repeat for each.")] = None,
    constant: Annotated[
        bool | None, Option("--constant/--changing", help="Whether it keeps one value over a stay.")
    ] = None,
    iri: Annotated[
        str | None, Option("--iri", metavar="IRI", help="By default, in the hub's namespace.")
    ] = None,
    sheet: Annotated[
        Path | None,
        Option(
            "--sheet",
            metavar="SHEET",
            help="A review sheet: add its accepted rows, and remember the rejected. HUB may be a sheet too.",
        ),
    ] = None,
    output: Output = None,
    fetch_imports: FetchImports = False,
    skip_imports: SkipImports = False,
    force: Force = False,
) -> None:
    """Add a statement, a concept or the rows of a review sheet to an ontology."""
    from ontobn.reasoning.editing.adding import columns_of

    imports = import_policy(fetch_imports, skip_imports)
    of_statement = _given(level=level, citations=citation, year=year, lag=lag, stated_on=stated_on)
    of_statement |= _given(
        sign=sign, probability=probability, count=count, columns=column and columns_of(column)
    )
    of_concept = _given(
        parents=parent,
        definition=definition,
        synonyms=synonym,
        xrefs=xref,
        states=state,
        constant=constant,
        iri=iri,
    )
    if sheet is not None:
        if _given(cause=cause, effect=effect, concept=concept, **of_statement, **of_concept):
            raise ontobn.OntobnError(
                "With --sheet, the rows say all. Leave out the options of a statement or concept."
            )
        review = ontobn.read_review(sheet)
        for doubt in review.doubts:
            console.note(doubt)
        _report(ontobn.add_reviewed(source, review, output=output, imports=imports, force=force))
    elif concept is not None and not _given(cause=cause, effect=effect, **of_statement):
        _report(
            ontobn.add_concept(source, concept, **of_concept, output=output, imports=imports, force=force)
        )
    elif cause and effect and not _given(concept=concept, **of_concept):
        _report(
            ontobn.add_statement(
                source, cause, effect, **of_statement, output=output, imports=imports, force=force
            )
        )
    else:
        raise _one_or_the_other()


@app.command()
def remove(
    source: File,
    cause: Cause = None,
    effect: Effect = None,
    level: Annotated[int | None, Option(metavar="N", help="Only statements at this level.")] = None,
    citation: Annotated[
        str | None, Option(metavar="TEXT", help="Only those with this citation; '' for those with none.")
    ] = None,
    lag: Annotated[int | None, Option(metavar="0|1", help="Only those with this lag.")] = None,
    sign: Annotated[Literal["+", "-"] | None, Option(help="Only those with this sign.")] = None,
    concept: Annotated[
        str | None, Option(metavar="NAME", help="Remove a concept and its statements.")
    ] = None,
    rejection: Annotated[
        bool,
        Option(
            "--rejection", help="Remove the link's rejections instead, so that it may be suggested again."
        ),
    ] = False,
    output: Output = None,
    fetch_imports: FetchImports = False,
    skip_imports: SkipImports = False,
    force: Force = False,
) -> None:
    """Remove a statement, a concept or a rejection from an ontology."""
    imports = import_policy(fetch_imports, skip_imports)
    filters = _given(level=level, citation=citation, lag=lag, sign=sign)
    if rejection:
        if not (cause and effect) or _given(concept=concept, level=level, lag=lag, sign=sign):
            raise ontobn.OntobnError("With --rejection, give --cause and --effect, and at most --citation.")
        _report(
            ontobn.remove_rejection(
                source, cause, effect, **filters, output=output, imports=imports, force=force
            )
        )
    elif concept is not None and not _given(cause=cause, effect=effect, **filters):
        _report(ontobn.remove_concept(source, concept, output=output, imports=imports, force=force))
    elif cause and effect and concept is None:
        _report(
            ontobn.remove_statement(
                source, cause, effect, **filters, output=output, imports=imports, force=force
            )
        )
    else:
        raise _one_or_the_other()


@app.command()
def rejections(
    source: Annotated[str, Argument(metavar="HUB", help="An ontology, a statement sheet or an endpoint.")],
    concept: Annotated[
        str | None, Option(metavar="NAME", help="Only those with this cause or effect.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="SHEET", help="Write them as a review sheet: .csv .tsv .xlsx"),
    ] = None,
    fetch_imports: FetchImports = False,
    skip_imports: SkipImports = False,
    force: Force = False,
) -> None:
    """List the suggestions that a hub has rejected."""
    from ontobn.translators.reports.edits import rejection_lines

    hub = ontobn.load(source, imports=import_policy(fetch_imports, skip_imports))
    note_skipped(hub.skipped_imports)
    found = ontobn.rejections(hub, concept=concept)
    if output:
        console.note_written(*ontobn.save(found, output, force=force))
    console.show(rejection_lines(found, each=not output))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _one_or_the_other() -> Exception:
    return ontobn.OntobnError(
        "Give either --cause and --effect with a statement's options, or --concept with a concept's. See --help."
    )


def _report(change: "Change") -> None:
    note_skipped(change.skipped_imports)
    console.show(change.summary)
    if change.written:
        console.note_written(change.written)
