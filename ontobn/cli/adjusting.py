"""The command that plans a study: adjust."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import ontobn
from ontobn.cli import console
from ontobn.cli.model_options import JoinColumn, data_of
from ontobn.cli.options import (
    Avoid,
    Force,
    Loader,
    MaxSteps,
    MinLevel,
    Until,
    Where,
    check_outputs,
    loads_hubs,
    outputs_option,
    write,
)
from ontobn.translators.outputs import kinds

app = Typer()


@app.command()
@loads_hubs
def adjust(
    load: Loader,
    source: Annotated[
        str, Argument(metavar="HUB", help="A hub, as for extract; or a saved skeleton, or any network file.")
    ],
    exposure: Annotated[
        str | None, Option(metavar="NAME", help="The treatment or cause that is studied.")
    ] = None,
    outcome: Annotated[str | None, Option(metavar="NAME", help="What it may bring about.")] = None,
    measured: Annotated[
        list[str] | None,
        Option(
            "--select",
            "-s",
            metavar="NAME",
            help="A measured concept; repeat for each. Without any, all are.",
        ),
    ] = None,
    unmeasured: Annotated[
        list[str] | None, Option(metavar="NAME", help="A concept that is not measured; repeat for each.")
    ] = None,
    data: Annotated[
        list[str] | None,
        Option(
            "--data",
            metavar="DATA",
            help="Estimate the effect from this table; repeat to stack or join. Exits with 1 if it cannot be.",
        ),
    ] = None,
    id: JoinColumn = None,
    mapping: Annotated[
        Path | None, Option(metavar="FILE.toml", help="How to read the table's columns, as for fit.")
    ] = None,
    adjust_for: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Estimate with a valid set of your own; repeat for each member."),
    ] = None,
    reference: Annotated[
        str | None,
        Option(metavar="LEVEL", help="The level of the exposure that the others are compared with."),
    ] = None,
    outcome_state: Annotated[
        str | None, Option(metavar="STATE", help="The state of the outcome whose risk is estimated.")
    ] = None,
    main_effects: Annotated[
        bool,
        Option("--main-effects", help="Estimate by a regression, where strata are too small to compare."),
    ] = False,
    check: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Check a set of your own; repeat for each member. Exits with 1 if it is not valid.",
        ),
    ] = None,
    min_level: MinLevel = None,
    until: Until = None,
    where: Where = None,
    avoid: Avoid = None,
    max_steps: MaxSteps = None,
    break_cycles: Annotated[bool, Option("--break-cycles", help="Drop the weakest arcs of cycles.")] = False,
    static: Annotated[bool, Option("--static", help="Leave out statements that have a lag.")] = False,
    max_sets: Annotated[int, Option(metavar="N", help="List at most this many minimal sets.")] = 1000,
    explain: Annotated[bool, Option("--explain", help="Print every path with its statements.")] = False,
    full: Annotated[
        bool,
        Option("--full", help="Find colliders, cited paths and weak statements even in a large diagram."),
    ] = False,
    outputs: Annotated[list[Path] | None, outputs_option(".json .dagitty .svg .png .pdf")] = None,
    force: Force = False,
) -> None:
    """Find what to adjust for, to estimate the effect of an exposure on an outcome."""
    from ontobn.api.adjusting import is_network

    check_outputs(outputs, ontobn.Adjustment.SUFFIXES, kinds.ADJUSTMENT, force=force)
    result = ontobn.adjust(
        source if is_network(source) else load(source),
        exposure=exposure,
        outcome=outcome,
        measured=measured or None,
        unmeasured=unmeasured or (),
        data=data_of(data),
        id=id,
        mapping=mapping,
        adjust_for=adjust_for or None,
        reference=reference,
        outcome_state=outcome_state,
        main_effects=main_effects,
        min_level=min_level,
        until=until,
        where=where,
        avoid=avoid or (),
        max_steps=max_steps,
        break_cycles=break_cycles,
        static=static,
        max_sets=max_sets,
        full=full,
    )
    checked = result.check(check) if check else None
    write(checked or result, outputs, force=force)
    console.show(result.summary(explain=explain))
    if checked:
        console.show(f"\n{checked.summary(explain=explain)}")
        if not checked.valid:
            raise Exit(1)
    if result.effects and not result.effects.adjusted:
        raise Exit(1)
