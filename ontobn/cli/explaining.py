"""The commands that explain one case: mpe and sensitivity."""

from pathlib import Path
from typing import Annotated

from typer import Option

import ontobn
from ontobn.cli import console
from ontobn.cli.model_options import Evidence, Likelihoods, ModelFile, Targets, evidence, note_all, open_model
from ontobn.cli.options import Force, check_outputs, outputs_option, write
from ontobn.translators.outputs import kinds


def mpe(
    model: ModelFile,
    given: Evidence = None,
    likelihoods: Likelihoods = None,
    targets: Targets = None,
    outputs: Annotated[list[Path] | None, outputs_option(".csv .tsv .xlsx .json")] = None,
    force: Force = False,
) -> None:
    """Show the most probable explanation of the findings."""
    check_outputs(outputs, ontobn.Explanation.SUFFIXES, kinds.EXPLANATION, force=force)
    found = ontobn.mpe(open_model(model), evidence(given, likelihoods), targets or ())
    note_all(found.notes)
    write(found, outputs, force=force)
    console.show(str(found))


def sensitivity(
    model: ModelFile,
    targets: Annotated[list[str], Option("--target", metavar="X", help="The variable to ask about.")],
    state: Annotated[
        str | None, Option(metavar="x", help="Its state; by default, the most probable one.")
    ] = None,
    given: Evidence = None,
    likelihoods: Likelihoods = None,
    factor: Annotated[
        float, Option(metavar="F", help="Divide and multiply the odds of each number by this.")
    ] = 2.0,
    top: Annotated[int, Option(metavar="N", min=1, help="List this many of the model's numbers.")] = 10,
    outputs: Annotated[
        list[Path] | None, outputs_option(".csv .tsv .xlsx .json, or .svg .png .pdf for a tornado chart")
    ] = None,
    force: Force = False,
) -> None:
    """Show which findings and which of the model's numbers a result depends on."""
    if len(targets) > 1:
        raise ontobn.OntobnError("Name one target at a time.")
    check_outputs(outputs, ontobn.Sensitivity.SUFFIXES, kinds.SENSITIVITY, force=force)
    found = ontobn.sensitivity(
        open_model(model),
        evidence(given, likelihoods),
        target=targets[0],
        state=state,
        factor=factor,
        top=top,
    )
    note_all(found.notes)
    write(found, outputs, force=force)
    console.show(str(found))
