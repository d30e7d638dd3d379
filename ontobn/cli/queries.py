"""The commands that ask a model: query, predict, flag, monitor, rank and sample."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ontobn
from ontobn.cli import console
from ontobn.cli.model_options import (
    DatabaseQuery,
    DatabaseTable,
    DataOrDatabase,
    DateOrder,
    Evidence,
    Findings,
    IdColumn,
    IgnoreWeakCauses,
    Interventions,
    Likelihoods,
    ModelFile,
    NewDataMapping,
    Seed,
    SeverityOrders,
    SliceLength,
    SliceSummary,
    TableOutputs,
    Targets,
    data_of,
    evidence,
    note_all,
    open_model,
    put_batches,
    put_table,
)
from ontobn.cli.options import Force, check_outputs, outputs_option, write
from ontobn.files import as_path, check_target, locked
from ontobn.ontology.listing import severities
from ontobn.translators.outputs import kinds

app = Typer()


@app.command()
def query(
    model: ModelFile,
    given: Evidence = None,
    likelihoods: Likelihoods = None,
    do: Interventions = None,
    ignore_weak_causes: IgnoreWeakCauses = False,
    targets: Targets = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every digit.")] = False,
    interval: Annotated[
        float | None,
        Option(metavar="LEVEL", help="Add intervals, such as 0.95, from the cases behind the model."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Show the probabilities for one case."""
    from ontobn.translators.reports.posteriors import posterior_lines

    found = ontobn.query(
        open_model(model),
        evidence(given, likelihoods),
        targets=targets or (),
        do=evidence(do),
        ignore_weak_causes=ignore_weak_causes,
        interval=interval,
        seed=seed,
    )
    note_all(found.notes)
    plain = {"probabilities": found, "intervals": found.intervals} if interval else found
    console.show(json.dumps(plain, indent=1) if as_json else list(posterior_lines(found, interval)))


@app.command()
def predict(
    model: ModelFile,
    data: DataOrDatabase,
    targets: Targets = None,
    do: Interventions = None,
    ignore_weak_causes: IgnoreWeakCauses = False,
    id: IdColumn = None,
    mapping: NewDataMapping = None,
    table: DatabaseTable = None,
    query: DatabaseQuery = None,
    outputs: TableOutputs = None,
    force: Force = False,
) -> None:
    """Give the probabilities of some variables for each case."""
    check_outputs(outputs, (), kinds.PREDICTIONS, force=force)
    batches = ontobn.in_batches(
        ontobn.predict,
        open_model(model),
        data_of(data),
        table=table,
        query=query,
        targets=targets or (),
        do=evidence(do),
        ignore_weak_causes=ignore_weak_causes,
        id=id,
        mapping=mapping,
    )
    put_batches(batches, outputs, force=force)


@app.command()
def flag(
    model: ModelFile,
    data: DataOrDatabase,
    given: Findings = None,
    threshold: Annotated[
        float | None, Option(metavar="P", help="Flag each value less probable than this.")
    ] = None,
    false_alarms: Annotated[
        float | None,
        Option(metavar="RATE", help="Or set thresholds that flag this share of clean plans. [default: 0.05]"),
    ] = None,
    held_out: Annotated[
        list[str] | None,
        Option(
            metavar="DATA",
            help="Clean plans to set them on, not those of the fit; repeat for several inputs.",
        ),
    ] = None,
    id: IdColumn = None,
    mapping: NewDataMapping = None,
    held_out_mapping: Annotated[
        Path | None, Option(metavar="FILE.toml", help="How the clean plans differ, if not as --mapping says.")
    ] = None,
    table: DatabaseTable = None,
    query: DatabaseQuery = None,
    held_out_query: Annotated[
        str | None, Option(metavar="SQL", help="If --held-out is a database's URL: a SELECT that gives them.")
    ] = None,
    skip_passed: Annotated[
        bool, Option("--skip-passed", help="Write no lines for the plans that passed. The totals count them.")
    ] = False,
    outputs: Annotated[
        list[Path] | None, outputs_option(".csv .tsv .xlsx .parquet, or .html for a report")
    ] = None,
    force: Force = False,
) -> None:
    """Flag the improbable values of treatment plans."""
    check_outputs(outputs, (), kinds.FLAGS, force=force)
    batches = ontobn.in_batches(
        ontobn.flag,
        open_model(model),
        data_of(data),
        table=table,
        query=query,
        skip_passed=skip_passed,
        given=given or (),
        threshold=threshold,
        false_alarms=false_alarms,
        held_out=data_of(held_out),
        held_out_mapping=held_out_mapping,
        held_out_query=held_out_query,
        id=id,
        mapping=mapping,
    )
    write(batches, outputs, force=force)
    lines = batches.flag_lines()
    note_all(batches.attrs["notes"])
    console.show(lines)


@app.command()
def monitor(
    model: ModelFile,
    data: DataOrDatabase,
    id: Annotated[str, Option("--id", metavar="COL", help="The column that names the patient.")],
    time: Annotated[
        str, Option("--time", metavar="COL", help="The column of times: numbers, dates, or such as 37:15.")
    ],
    targets: Targets = None,
    smooth: Annotated[bool, Option("--smooth", help="Judge each slice on later evidence too.")] = False,
    forecast: Annotated[int, Option(metavar="N", help="Go on for this many slices after the last.")] = 0,
    window: Annotated[
        int | None, Option(metavar="N", help="Use only the last N slices, and show the error.")
    ] = None,
    accuracy: Annotated[
        float | None, Option(metavar="EPS", help="Take the shortest window within this relative entropy.")
    ] = None,
    shortcut: Annotated[
        float | None,
        Option(metavar="EPS", help="Skip slices like the last, once the belief is this near its limit."),
    ] = None,
    slice: SliceLength = None,
    severity: SeverityOrders = None,
    summary: SliceSummary = None,
    dates: DateOrder = None,
    mapping: NewDataMapping = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="X", help="Do not use this variable's column as evidence.")
    ] = None,
    beliefs: Annotated[
        Path | None,
        Option(metavar="FILE.json", help="Go on from the beliefs in this file, and bring it up to date."),
    ] = None,
    patients: Annotated[
        list[str] | None, Option("--patient", metavar="ID", help="Show only this patient; repeat for more.")
    ] = None,
    table: DatabaseTable = None,
    query: DatabaseQuery = None,
    outputs: Annotated[
        list[Path] | None, outputs_option(".csv .tsv .xlsx .parquet, or .svg .png .pdf for a plot")
    ] = None,
    force: Force = False,
) -> None:
    """Follow patients over time with a dynamic model."""
    check_outputs(outputs, (), kinds.COURSES, force=force)
    updated = [check_target(beliefs, suffixes=ontobn.Beliefs.SUFFIXES)] if beliefs else []
    with locked(*updated):
        state = None
        if beliefs:
            if as_path(beliefs).exists():
                state = ontobn.Beliefs.load(beliefs)
            else:
                console.note(f"Note: there is no {beliefs} yet, so every patient starts anew.")
                state = ontobn.Beliefs()
        batches = ontobn.in_batches(
            ontobn.monitor,
            open_model(model),
            data_of(data),
            table=table,
            query=query,
            patients=patients or (),
            id=id,
            time=time,
            targets=targets or (),
            smooth=smooth,
            forecast=forecast,
            window=window,
            accuracy=accuracy,
            shortcut=shortcut,
            slice=slice,
            severity=severities(severity),
            summary=summary,
            dates=dates,
            ignore=ignore or (),
            beliefs=state,
            mapping=mapping,
        )
        try:
            put_batches(batches, outputs, force=force)
        except ontobn.LimitError as error:
            if error.unit != "patients":
                raise
            way_out = "Choose some with --patient."
            raise ontobn.LimitError(
                error.subject, limit=error.limit, unit=error.unit, way_out=way_out
            ) from error
        if beliefs:
            write(state, [beliefs], force=True)  # It is new, or was just read as a whole file of beliefs.


@app.command()
def rank(
    model: ModelFile,
    utilities: Annotated[
        Path,
        Argument(metavar="UTILITIES", help="A table: choice, the states of some variables, and utility."),
    ],
    given: Evidence = None,
    likelihoods: Likelihoods = None,
    outputs: TableOutputs = None,
    force: Force = False,
) -> None:
    """Rank choices, such as therapies, by expected utility."""
    frame = ontobn.rank(open_model(model), utilities, given=evidence(given, likelihoods))
    note_all(frame.attrs["notes"])
    write(frame, outputs, force=force)
    console.show([f"{value:>10.6g}  {choice}" for choice, value in frame.itertuples(index=False)])


@app.command()
def sample(
    model: ModelFile,
    n: Annotated[int, Option("-n", metavar="N", min=0, help="How many.")],
    slices: Annotated[
        int | None, Option(metavar="N", help="Follow each patient of a dynamic model for N slices.")
    ] = None,
    outputs: TableOutputs = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Draw synthetic cases from a model."""
    check_outputs(outputs, (), kinds.SAMPLE, force=force)
    put_table(ontobn.sample(open_model(model), n, slices=slices, seed=seed), outputs, force=force)
