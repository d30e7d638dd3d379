"""The plan check beside its rivals, by `evaluate` in five folds, on real plans and on two synthetic cohorts.

Each figure is the mean over three seeds, which change the folds, the errors and any synthetic cohort.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import ontobn
from benchmarks.harness import DATA
from ontobn.probability.checking.catches import Catches

HEADER = (
    "| Cohort and network | Clean flagged | Error | Caught | Frequency | Nearest neighbours | Isolation forest |\n"
    "|---|---|---|---|---|---|---|"
)
_SEEDS, _PLANS = range(3), 550
_KINDS = ("prescription", "doubled", "high")
_RADONC = ("Anatomic Site", "T Stage", "Total Dose", "Fractions", "Dose per Fraction")
_ARCS = (("T Stage", "Stage"), ("N Stage", "Stage"), ("Stage", "Chemo"), ("Stage", "Dose"), ("Chemo", "Dose"))
_SCHEDULES = {
    "early": {54: 0.45, 60: 0.35, 55: 0.2},
    "radiotherapy alone": {55: 0.55, 66: 0.25, 45: 0.2},
    "with chemotherapy": {60: 0.45, 66: 0.4, 45: 0.15},
}
"""Illustrative: each group's common doses in Gy, and their shares."""


def _patients(rng: np.random.Generator) -> tuple[pd.DataFrame, list[dict[int, float]]]:
    """Their findings, and the common doses of each one's group."""
    t, n = (
        rng.choice([1, 2, 3, 4], _PLANS, p=[0.22, 0.36, 0.16, 0.26]),
        rng.choice(4, _PLANS, p=[0.4, 0.06, 0.34, 0.2]),
    )
    stage = np.select([(n == 3) | (t == 4), n == 2, (n == 1) | (t == 3)], ["IIIB", "IIIA", "II"], "I")
    chemo = rng.random(_PLANS) < np.select([stage == "I", stage == "II"], [0.05, 0.35], 0.75)
    groups = np.select([chemo, stage == "I"], ["with chemotherapy", "early"], "radiotherapy alone")
    findings = {"T Stage": [f"T{one}" for one in t], "N Stage": [f"N{one}" for one in n], "Stage": stage}
    return pd.DataFrame({**findings, "Chemo": np.where(chemo, "yes", "no")}), [
        _SCHEDULES[one] for one in groups
    ]


def _common_dose(schedule: dict[int, float], rng: np.random.Generator) -> float:
    return float(rng.choice(list(schedule), p=list(schedule.values())))


def many_doses(seed: int) -> pd.DataFrame:
    """Some 70 different doses. Two plans in three have a common one, and the others a whole number of fractions."""
    rng = np.random.default_rng(seed)
    patients, schedules = _patients(rng)
    doses = np.array([_common_dose(one, rng) for one in schedules])
    sizes = rng.choice([1.5, 1.8, 2, 2.4, 2.75], _PLANS)
    own = (rng.normal(doses, 7) / sizes).round() * sizes
    return patients.assign(Dose=np.where(rng.random(_PLANS) < 2 / 3, doses, own).round(2))


def all_different(seed: int) -> pd.DataFrame:
    """As delivered, not as prescribed: each dose lies about 1.5% from a common one, and none occurs twice."""
    rng = np.random.default_rng(seed)
    patients, schedules = _patients(rng)
    doses = np.array([_common_dose(one, rng) for one in schedules]) * rng.normal(1, 0.015, _PLANS)
    return patients.assign(Dose=doses.round(6))


def rows(folder: Path, only: str = "") -> Iterator[str]:
    real, arcs = (
        DATA / "tables" / "oropharynx-plans.csv",
        DATA.parent / "cases" / "plans" / "oropharynx-arcs.csv",
    )
    skeleton, drawn = ontobn.load("example:radonc").extract(_RADONC), nx.DiGraph(_ARCS)
    different = np.mean([many_doses(seed)["Dose"].nunique() for seed in _SEEDS])
    jobs: dict[str, tuple[Any, Callable[[int], Any], bool]] = {
        "Oropharynx, drawn arcs, `--refine`": (arcs, lambda _: real, True),
        "Oropharynx, `example:radonc`": (skeleton, lambda _: real, False),
        "Oropharynx, `example:radonc`, `--refine`": (skeleton, lambda _: real, True),
        f"Synthetic, {different:.0f} different doses": (drawn, many_doses, False),
        "Synthetic, all doses differ": (drawn, all_different, False),
    }
    for title, (network, cohort, refine) in jobs.items():
        if only in title and (title.startswith("Synthetic") or real.exists()):
            runs = [
                ontobn.evaluate(network, cohort(seed), kinds=_KINDS, refine=refine, seed=seed)
                for seed in _SEEDS
            ]
            yield from _lines(title, [one.caught for one in runs if one.caught])


def _lines(title: str, runs: list[Catches]) -> Iterator[str]:
    start = f"{title} | {np.mean([one.false_alarms.share for one in runs]):.1%}"
    for name in runs[0].kinds:
        own = (one.kinds[name] for one in runs)
        shares = np.mean(
            [[one.check.share, *(rival.share for rival in one.rivals.values())] for one in own], axis=0
        )
        yield f"| {start} | {name.capitalize()} | {' | '.join(map('{:.1%}'.format, shares))} |"
        start = "|"
