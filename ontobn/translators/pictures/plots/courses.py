"""Each patient's probabilities over time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ontobn.cells.durations import elapsed_days
from ontobn.errors import LimitError, OntobnError
from ontobn.translators.pictures.plots.style import GREY, chart, series, short

MAX_PANELS = 60
_MOST_LINES = 8
_ACROSS = 4
_COLUMNS = ("id", "time", "variable", "state", "probability", "kind")
_NEGATIVE = {"no", "false", "absent", "0", "normal", "negative", "none"}


def course_chart(frame: Any, suffix: str) -> bytes:
    """A panel for each patient. Of two states only one is drawn, and a forecast is shaded."""
    if lacking := [name for name in _COLUMNS if name not in frame]:
        raise OntobnError(
            f"A plot needs every column that 'monitor' gives, and these rows lack: {', '.join(lacking)}."
        )
    if frame.empty:
        raise OntobnError("There are no rows to plot.")
    frame = frame.astype({"variable": str, "state": str})  # A file that was read back may have numbers there.
    patients = list(dict.fromkeys(frame["id"]))
    if len(patients) > MAX_PANELS:
        way_out = "Keep only the rows of some patients."
        raise LimitError(
            f"A plot of {len(patients):,} patients", limit=MAX_PANELS, unit="patients", way_out=way_out
        )
    lines = _lines(frame)
    drawn = _likeliest(frame, lines)
    across = min(_ACROSS, len(patients))
    down = -(-len(patients) // across)

    def draw(figure: Figure) -> None:
        grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, patient in zip(grid, patients, strict=False):
            _panel(axes, frame[frame["id"] == patient], drawn)
            axes.set_title(f"Patient {short(str(patient))}")
        for axes in grid[len(patients) :]:
            axes.remove()
        figure.supylabel(
            "Probability, given " + ("the whole stay" if "smoothed" in set(frame["kind"]) else "the past"),
            size=9,
        )
        more = f"The {_MOST_LINES} likeliest of {len(lines)} states" if len(lines) > _MOST_LINES else None
        figure.legend(
            *grid[0].get_legend_handles_labels(),
            loc="outside lower center",
            ncols=min(across + 1, 4),
            title=more,
        )

    return chart(
        draw, suffix, size=(max(6.0, 2.6 * across), (3.0 if len(patients) == 1 else 1.9) * down + 0.6)
    )


def _lines(frame: Any) -> list[tuple[str, str]]:
    lines = []
    for variable, rows in frame.groupby("variable", observed=True, sort=False):
        states = list(dict.fromkeys(rows["state"]))
        if len(states) == 2 and _are_complements(rows):
            states = [states[0] if states[1].lower() in _NEGATIVE else states[1]]
        lines += [(variable, state) for state in states]
    return lines


def _are_complements(rows: Any) -> bool:
    """Not so in a selection of rows, where one state no longer tells the other."""
    slices = rows.dropna(subset="probability").groupby(["id", "time"], observed=True)["probability"]
    return bool((slices.size() == 2).all() and np.allclose(slices.sum(), 1))


def _likeliest(frame: Any, lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """As many as can be told apart. Each target has its turn, so that one with many states crowds out no other."""
    peaks = frame.groupby(["variable", "state"], observed=True)["probability"].max().loc[lines].fillna(0)
    turns = peaks.groupby("variable", observed=True).rank(method="first", ascending=False)
    chosen = set(turns.sort_values(kind="stable").index[:_MOST_LINES])
    return [line for line in lines if line in chosen]


def _panel(axes: Axes, rows: Any, lines: list[tuple[str, str]]) -> None:
    dated = rows["time"].dtype.kind not in "iuf"
    hours = 24 * np.array([elapsed_days(str(one)) for one in rows["time"]] if dated else [np.nan])
    is_elapsed = not np.isnan(hours).any()
    dated = dated and not is_elapsed
    rows = rows.assign(
        at=hours if is_elapsed else np.array(rows["time"].tolist(), "datetime64[m]" if dated else float)
    )
    rows = rows.sort_values("at", kind="stable")
    for place, (variable, state) in enumerate(lines):
        own = rows[(rows["variable"] == variable) & (rows["state"] == state)]
        marker = "os^D"[place % 4] if len(own) <= 40 else None
        axes.plot(
            own["at"].to_numpy(),
            own["probability"],
            marker=marker,
            markersize=3,
            label=f"{short(variable)} = {short(state)}",
            **series(place),
        )
    slices = rows.drop_duplicates("at")
    times = slices["at"].to_numpy()
    if ahead := int((slices["kind"] == "forecast").sum()):
        axes.axvspan(
            times[max(0, len(times) - ahead - 1)],
            times[-1],
            color=GREY,
            alpha=0.15,
            linewidth=0,
            label="Forecast",
        )
    axes.set_ylim(-0.03, 1.03)
    axes.grid(axis="y")
    if len(times) == 1:  # An axis around one date would span years.
        axes.set_xticks(times, [str(rows["time"].iloc[0])])
    elif dated:
        locator = AutoDateLocator(minticks=2, maxticks=5)  # type: ignore[no-untyped-call]
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif is_elapsed:
        axes.set_xticks(times[:: -(-len(times) // 6)])
        axes.set_xlabel("Start of the slice, in hours")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=rows["time"].dtype.kind != "f"))
        axes.set_xlabel("Time")
