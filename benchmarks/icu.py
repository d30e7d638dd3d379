"""Death in hospital on PhysioNet 2012, from the two files as they are: the risks, and the cost of a fit."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import ontobn
from benchmarks.harness import DATA, ONTOBN, command, cost_text

HEADER = (
    "| Folds' seed | Model | AUC | Brier score | Calibration slope | Intercept |\n|---|---|---|---|---|---|"
)
FILES = [DATA / "tables" / f"physionet-2012-{name}" for name in ("series.csv.gz", "outcomes.csv")]
_SEEDS = (0, 1, 2)


def rows(folder: Path, only: str = "") -> Iterator[str]:
    """`only` is "risks" or "cost"."""
    if only != "cost":
        for seed in _SEEDS:
            yield from _risks(seed, "network")
        yield from _risks(0, "network with counted tables", counted=True, rivals=False)
    if only != "risks":
        yield ""
        for times in (1, 10):
            files = FILES if times == 1 else _repeated(folder, times)
            options = ("--id", "RecordID", "--time", "Time", "-o", folder / "model.json")
            before = sum(os.times()[2:4])
            cost = command(*ONTOBN, "fit", "example:physionet", *files, *options, repeats=1)
            cost = cost._replace(seconds=sum(os.times()[2:4]) - before)
            yield f"- CPU time and memory of `fit`, {2000 * times:,} stays: {cost_text(cost)}"


def _risks(seed: int, title: str, *, counted: bool = False, rivals: bool = True) -> Iterator[str]:
    found = ontobn.evaluate(
        "example:physionet",
        FILES,
        targets="Death",
        id="RecordID",
        time="Time",
        counted=counted,
        rivals=rivals,
        seed=seed,
    ).targets["Death"]
    own = found.states["yes"]
    last = found.slices[1]._replace(auc=own.auc, brier=found.brier, calibration=own.calibration)
    for name, one in {title: last, f"{title}, first day": found.slices[1], **found.rivals}.items():
        figures = (
            f"{one.auc:.3f} | {one.brier:.3f} | {one.calibration.slope:.2f} | {one.calibration.intercept:.2f}"
        )
        yield f"| {seed} | {name} | {figures} |"


def _repeated(folder: Path, times: int) -> list[Path]:
    """Each stay several times, under new identifiers. That serves for timing only."""
    files = [folder / "series.csv", folder / "outcomes.csv"]
    series = pd.read_csv(FILES[0], dtype=str, keep_default_na=False)
    for copy in range(times):
        again = series.assign(RecordID=series["RecordID"] + str(copy))
        again.to_csv(files[0], mode="a", header=not copy, index=False)
    _synthetic_outcomes(times).to_csv(files[1], index=False)
    return files


def _synthetic_outcomes(times: int) -> pd.DataFrame:
    """Drawn by the share of deaths at each SAPS-I score. Copied ones would reward learning the stays by heart."""
    real, death = pd.read_csv(FILES[1]), "In-hospital_death"
    shares = np.tile(real.groupby("SAPS-I")[death].transform("mean"), times)
    ids = [f"{one}{copy}" for copy in range(times) for one in real["RecordID"]]
    return pd.DataFrame({"RecordID": ids, death: np.random.default_rng(0).binomial(1, shares)})
