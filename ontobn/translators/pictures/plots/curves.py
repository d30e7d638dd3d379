"""ROC curves (dissertation, Figure 3.5), and accuracy by threshold."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ontobn.probability.checking.evaluation import THRESHOLDS, Detection, Metrics, Prediction
from ontobn.translators.pictures.plots.calibration import calibration_plot
from ontobn.translators.pictures.plots.catches import draw_catches
from ontobn.translators.pictures.plots.style import COLOURS, GREY, chart, series, short, unit_square
from ontobn.translators.reports.evaluation import commonest, corners

_RIVAL_LOOKS: tuple[dict[str, Any], ...] = (
    {"color": "black", "linestyle": ":", "linewidth": 1.1},
    {"color": GREY, "linestyle": "-.", "linewidth": 1.1},
)


def metrics_chart(card: Metrics, suffix: str) -> bytes:
    if card.caught:
        return chart(partial(_with_catches, card), suffix, size=(10, 9.2))
    down, across = len(card.targets) or 1, 3 if card.targets else 2

    def draw(figure: Figure) -> None:
        panels = figure.subplots(down, across, squeeze=False)
        if card.cells:
            _detection(panels[0, 0], "Values", card.cells)
            _detection(panels[0, 1], "Plans", card.plans)
        for (left, middle, right), (name, target) in zip(
            panels[: len(card.targets)], card.targets.items(), strict=True
        ):
            _prediction(left, right, short(name), target)
            _risks(left, middle, target)

    return chart(draw, suffix, size=(14 if card.targets else 10, 5 * down))


def _with_catches(card: Metrics, figure: Figure) -> None:
    assert card.caught
    grid = figure.add_gridspec(2, 1, height_ratios=(4.2, 5))
    above, below = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    draw_catches(above.subplots(), card.caught)
    values, plans = below.subplots(1, 2)
    _detection(values, "Values", card.cells)
    _detection(plans, "Plans", card.plans)


def roc_axes(axes: Axes, title: str) -> None:
    unit_square(axes, title, "False-positive rate (1 − specificity)", "True-positive rate (sensitivity)")
    axes.plot([0, 1], [0, 1], color="#c8c8c8", linewidth=0.8)


def _detection(axes: Axes, title: str, groups: Mapping[str, Detection]) -> None:
    roc_axes(axes, title)
    whole = groups["all"]
    for place, (name, one) in enumerate(list(groups.items())[: len(COLOURS)]):
        label = f"{short(name if place else 'all errors')}, AUC {one.auc:.3f}"
        axes.plot(*corners(one.roc), label=label, linewidth=1.2 if place else 2.2, **series(place))
    label = f"plain frequency, AUC {whole.baseline_auc:.3f}"
    axes.plot(*corners(whole.baseline_roc), color=GREY, linestyle=":", label=label)
    axes.plot(
        whole.false_alarms, whole.sensitivity, "o", color="black", mec="white", ms=7, label="as flagged"
    )
    axes.legend(loc="lower right", handlelength=3)


def _prediction(left: Axes, right: Axes, name: str, target: Prediction) -> None:
    roc_axes(left, f"{name}: each state against the rest")
    unit_square(
        right,
        f"Accuracy by threshold (Brier score {target.brier:.3f})",
        "Threshold of probability",
        "Accuracy",
    )
    for place, (state, one) in enumerate(commonest(target, len(COLOURS)).items()):
        left.plot(*corners(one.roc), label=f"AUC {one.auc:.3f}: {short(state)}", **series(place))
        right.plot(THRESHOLDS, one.accuracy, **series(place))


def _risks(left: Axes, middle: Axes, target: Prediction) -> None:
    """A rival has one look in both panels, as has the network's state of interest."""
    if target.state is None or target.state not in target.states:
        middle.set_axis_off()
        return
    shown = list(commonest(target, len(COLOURS)))
    look = series(shown.index(target.state) if target.state in shown else 0)
    curves = [("network", target.states[target.state].calibration, look)]
    for (name, one), look in zip(target.rivals.items(), _RIVAL_LOOKS, strict=False):
        left.plot(*corners(one.roc), label=f"AUC {one.auc:.3f}: {short(target.state)}, by {name}", **look)
        curves.append((name, one.calibration, look))
    left.legend(loc="lower right", handlelength=3)
    calibration_plot(middle, f"Calibration of the risk of '{short(target.state)}'", curves)
