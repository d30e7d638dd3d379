"""Patients' courses as a data frame, with a row for each patient, slice and state."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ontobn.probability.data.sums import Summed
from ontobn.probability.temporal.monitoring import Courses, MonitorOptions
from ontobn.reasoning.wording import counted, listed


def course_frame(courses: Courses, options: MonitorOptions) -> pd.DataFrame:
    line, variables = courses.line, courses.targets
    cohort = line.cohort
    sizes = [len(variable.states) for variable in variables]
    patients, steps = np.repeat(np.arange(len(line.ids)), cohort.lengths), cohort.steps
    rows, which = np.divmod(np.arange(len(steps) * sum(sizes)), sum(sizes))
    targets = np.repeat(np.arange(len(sizes)), sizes)[which]
    states: dict[str, int] = {}
    numbers = np.array(
        [states.setdefault(state, len(states)) for variable in variables for state in variable.states]
    )
    ahead = steps >= cohort.lengths[patients] - options.forecast
    columns = {
        "id": pd.Categorical.from_codes(patients[rows], list(line.ids), validate=False),
        "time": line.clock.times(line.firsts[patients] + steps)[rows],
        "variable": _named(targets, tuple(variable.id for variable in variables)),
        "state": _named(numbers[which], tuple(states)),
        "probability": np.concatenate(courses.marginals).T.ravel(),
        "kind": _named(
            ahead[rows].astype(np.int8), ("smoothed" if options.smooth else "filtered", "forecast")
        ),
    }
    if courses.window:
        columns["error"] = courses.window.errors[targets, rows]
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs.update(kind="courses", withheld=list(line.withheld), notes=list(_notes(courses, options)))
    if courses.window:
        frame.attrs["window"] = courses.window.window
    if courses.window_errors is not None:
        frame.attrs["window_errors"] = courses.window_errors
    return frame


def _named(codes: Any, names: tuple[str, ...]) -> Any:
    return pd.Categorical.from_codes(codes, dtype=_categories(names), validate=False)


@lru_cache(maxsize=64)  # To make them takes as long as to follow one patient.
def _categories(names: tuple[str, ...]) -> Any:
    return pd.CategoricalDtype(list(names))


def _notes(courses: Courses, options: MonitorOptions) -> Iterator[str]:
    yield from courses.notes
    if courses.new:
        yield Summed("new", _started_anew, courses.new)
    if courses.window:
        length, _, errors = courses.window
        yield Summed("window", partial(_window_error, length), [errors.max()], errors.sum(), errors.size)
    if options.shortcut:
        yield Summed("shortcut", _spared, courses.skipped, int(courses.line.cohort.starts[-1]))
    if courses.impossible:
        yield Summed("impossible", _impossible, courses.impossible)


def _started_anew(patients: list[str]) -> str:
    return f"A stay starts anew for {listed(patients)}, of whom there is no saved belief."


def _window_error(length: int, largest: list[float], total: float, count: int) -> str:
    return (
        f"A window of {counted(length, 'slice')} errs by at most {max(largest):.3g} "
        f"in relative entropy (nats), and by {total / count:.3g} on average."
    )


def _spared(skipped: int, slices: int) -> str:
    return f"The shortcut spared {skipped:,} of {counted(slices, 'slice')}."


def _impossible(patients: list[str]) -> str:
    return (
        f"The findings of {listed(patients)} are impossible under the model, so some probabilities are empty."
    )
