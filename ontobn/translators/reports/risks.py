"""The calibration of a target's risks, and the scores of its rivals, as text."""

from collections.abc import Iterator
from typing import NamedTuple

from ontobn.probability.checking.evaluation import Prediction, RiskScore
from ontobn.probability.checking.reliability import Reliability
from ontobn.translators.reports.columns import aligned, with_interval

CALIBRATION_HEADINGS = ("calibration slope", "intercept")
CALIBRATION_KEY = (
    "Calibrated risks have a slope of 1 (less: too extreme) and an intercept of 0 (more: too low)."
)


def calibration_cells(found: Reliability) -> list[str]:
    return [
        with_interval(found.slope, found.slope_interval, ".2f"),
        with_interval(found.intercept, found.intercept_interval, ".2f"),
    ]


class RiskReport(NamedTuple):
    """Two tables of texts, each with its headings first, and remarks on the first."""

    title: str
    scores: list[list[str]]
    remarks: list[str]
    groups: list[list[str]]


def risk_report(name: str, target: Prediction) -> RiskReport | None:
    """None if no case has the state of interest."""
    if target.state is None or target.state not in target.states:
        return None
    own = target.states[target.state]
    whole = RiskScore(target.cases, target.brier, own.auc, own.auc_interval, own.calibration, own.roc)
    by_slice = {f"network at slice {step}": one for step, one in target.slices.items()}
    scores = [
        [
            title,
            f"{one.cases:,}",
            with_interval(one.auc, one.auc_interval),
            f"{one.brier:.3f}",
            *calibration_cells(one.calibration),
        ]
        for title, one in {"network": whole, **target.rivals, **by_slice}.items()
    ]
    gains = [
        f"The network's AUC less that of {rival}: {with_interval(own.auc - one.auc, one.auc_gain_interval)}"
        for rival, one in target.rivals.items()
        if one.auc_gain_interval
    ]
    groups = [
        [
            str(number),
            f"{one.cases:,}",
            f"{one.predicted:.1%}",
            with_interval(one.observed, one.observed_interval, ".1%"),
        ]
        for number, one in enumerate(own.calibration.groups, 1)
    ]
    return RiskReport(
        f"The risk that {name} is '{target.state}', with 95% intervals",
        [["", "cases", "AUC", "Brier", *CALIBRATION_HEADINGS], *scores],
        [*gains, CALIBRATION_KEY],
        [["group by risk", "cases", "predicted", "observed"], *groups],
    )


def risk_lines(name: str, target: Prediction) -> Iterator[str]:
    if report := risk_report(name, target):
        yield f"\n{report.title}"
        yield from aligned(report.scores)
        yield from (f"  {remark}" for remark in report.remarks)
        yield ""
        yield from aligned(report.groups)
