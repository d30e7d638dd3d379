"""Models side by side: Brier scores, and the curves of Figures 6 to 8 in Charitos and others."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ontobn.probability.checking.evaluation import THRESHOLDS
from ontobn.probability.temporal.comparison import FALSE_POSITIVE_RATES, Benchmark
from ontobn.translators.pictures.plots.calibration import calibration_plot
from ontobn.translators.pictures.plots.curves import roc_axes
from ontobn.translators.pictures.plots.style import COLOURS, chart, series, short, unit_square


def benchmark_chart(benchmark: Benchmark, suffix: str) -> bytes:
    def draw(figure: Figure) -> None:
        brier, accuracy, risks, curves, courses = figure.subplot_mosaic("abc;dee").values()
        calibration_plot(
            risks,
            "Calibration",
            [
                (short(name), one.calibration, series(at))
                for at, (name, one) in enumerate(benchmark.models.items())
            ],
        )
        _brier(brier, benchmark)
        unit_square(accuracy, "Accuracy by threshold", "Threshold of probability", "Accuracy")
        roc_axes(curves, "Averaged ROC curves, with 95% bands")
        for place, (name, one) in enumerate(benchmark.models.items()):
            accuracy.plot(THRESHOLDS, one.accuracy, **series(place))
            if one.roc:
                mean, low, high = np.transpose(one.roc)
                label = f"AUC {one.auc.value:.3f}: {short(name)}"
                curves.plot([0, *FALSE_POSITIVE_RATES], [0, *mean], label=label, **series(place))
                curves.fill_between(FALSE_POSITIVE_RATES, low, high, color=COLOURS[place], alpha=0.15, lw=0)
                curves.legend(loc="lower right", handlelength=3)
        accuracy.legend(accuracy.lines, map(short, benchmark.models), loc="lower right", handlelength=3)
        _courses(courses, benchmark)

    return chart(draw, suffix, size=(13.4, 8.6))


def _brier(axes: Axes, benchmark: Benchmark) -> None:
    for place, one in enumerate(benchmark.models.values()):
        value, low, high = one.brier
        axes.bar(place, value, width=0.5, color=COLOURS[place], alpha=0.6)
        axes.plot([place, place], [low, high], color="black", marker="_", markersize=10)
        axes.annotate(f"{value:.3f}", (place + 0.27, value), va="center")
    axes.set_xticks(range(len(benchmark.models)), list(map(short, benchmark.models)))
    axes.set(title="Brier score, with 95% intervals", ylabel="From 0 (best) to 2", box_aspect=1)
    axes.set_xlim(-0.7, len(benchmark.models) - 0.3)


def _courses(axes: Axes, benchmark: Benchmark) -> None:
    state = short(benchmark.state, 14)
    for place, (name, one) in enumerate(benchmark.models.items()):
        for means, end, fill in zip(
            one.courses, (f"patients who end as {state}", "the others"), (None, "white"), strict=True
        ):
            label = f"{short(name)}: {end}"
            axes.plot(-np.arange(len(means)), means, marker="o", ms=4, mfc=fill, label=label, **series(place))
    axes.set(
        title=f"Mean probability of {short(benchmark.target, 18)} = {state}",
        xlabel="Slices before the last scored one",
        ylim=(-0.01, 1.01),
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    axes.legend(handlelength=3)
