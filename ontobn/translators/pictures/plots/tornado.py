"""What a result depends on: a bar for each finding, above a tornado of the model's numbers."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ontobn.probability.inference.sensitivity import Sensitivities
from ontobn.translators.pictures.plots.style import COLOURS, chart, short
from ontobn.translators.reports import sensitivity as words

_MOST_BARS = 20


def tornado_chart(found: Sensitivities, suffix: str) -> bytes:
    counts = {_findings: len(found.findings), _parameters: len(found.parameters)}
    heights = {panel: 1.0 + 0.38 * min(count, _MOST_BARS) for panel, count in counts.items() if count}

    def draw(figure: Figure) -> None:
        figure.suptitle(textwrap.fill(short(words.headline(found), 200), 100), fontsize=11)
        if not heights:
            figure.text(0.5, 0.3, words.parameters_heading(found), ha="center")
            return
        panels = figure.subplots(len(heights), squeeze=False, height_ratios=list(heights.values()))
        for panel, axes in zip(heights, panels[:, 0], strict=True):
            axes.use_sticky_edges = False
            panel(axes, found)

    return chart(draw, suffix, size=(10, sum(heights.values()) + 0.8))


def _findings(axes: Axes, found: Sensitivities) -> None:
    shown = found.findings[:_MOST_BARS]
    colours = [COLOURS[0] if one.change > 0 else COLOURS[1] for one in shown]
    axes.barh(range(len(shown)), [-one.change for one in shown], 0.6, found.probability, color=colours)
    title = f"The result without each finding{_of(len(shown), len(found.findings))}"
    _finish(axes, found, title, list(map(words.finding_name, shown)), ("Speaks for it", "Speaks against it"))


def _parameters(axes: Axes, found: Sensitivities) -> None:
    shown, now = found.parameters[:_MOST_BARS], found.probability
    ends = [one.result_at_high for one in shown], [one.result_at_low for one in shown]
    for results, colour in zip(ends, COLOURS, strict=False):
        axes.barh(range(len(shown)), [result - now for result in results], 0.6, now, color=colour)
    labels = [
        f"{short(words.parameter_name(one), 108)} ({words.precise_percent(one.value)})" for one in shown
    ]
    title = f"The result if one number of the model were off{_of(len(shown), found.parameter_count)}"
    _finish(axes, found, title, labels, (f"Its odds × {found.factor:g}", f"Its odds ÷ {found.factor:g}"))


def _of(shown: int, count: int) -> str:
    return f" (top {shown} of {count:,})" if shown < count else ""


def _finish(axes: Axes, found: Sensitivities, title: str, labels: list[str], keys: tuple[str, str]) -> None:
    axes.set_yticks(
        range(len(labels)), [textwrap.fill(short(label, 120), 64) for label in labels], fontsize=8
    )
    axes.set(title=title, ylim=(len(labels) - 0.4, -0.6))
    axes.set_xlabel(short(f"Probability of {found.target} = {found.state}", 70))
    axes.axvline(found.probability, color="black", linewidth=1)
    low, high = axes.get_xlim()
    axes.set_xlim(max(low, 0), min(high, 1))
    axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    handles = [Patch(color=colour, label=key) for colour, key in zip(COLOURS, keys, strict=False)]
    axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1))
