"""Bars for the share of wrong plans that a check and its rivals catch."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ontobn.probability.checking.catches import Catches, RivalShare, Share
from ontobn.translators.pictures.plots.style import COLOURS, GREY
from ontobn.translators.reports.catches import CHECK

_RIVAL_COLOURS = ("#e69f00", "#8fd0b8", "#c8c8c8")


def draw_catches(axes: Axes, found: Catches) -> None:
    bars: dict[str, list[Share | RivalShare]] = {CHECK: [one.check for one in found.kinds.values()]}
    bars |= {name: [one.rivals[name] for one in found.kinds.values()] for name in found.rivals}
    width, middles = 0.8 / max(len(bars), 2), np.arange(len(found.kinds))
    for place, (name, own) in enumerate(bars.items()):
        shares, ends = np.array([one.share for one in own]), np.array([one.interval for one in own]).T
        drawn = axes.bar(
            middles + width * (place - (len(bars) - 1) / 2),
            shares,
            width * 0.92,
            yerr=np.abs(ends - shares),
            label=name,
            color=(COLOURS[0], *_RIVAL_COLOURS)[place],
            error_kw={"linewidth": 0.8, "ecolor": "#333333"},
        )
        axes.bar_label(drawn, [f"{100 * share:.0f}" for share in shares], fontsize=8, padding=2)
    alarms = found.false_alarms.share
    axes.axhline(alarms, color=GREY, linestyle=":", label=f"clean plans flagged, {alarms:.1%}")
    axes.set(title="Plans caught, with one error in each", ylim=(0, 1.1), xlim=(-0.6, len(middles) - 0.4))
    axes.set_xticks(middles, list(found.kinds))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=5)
