"""Patients' courses as a data frame, with a row for each patient, slice and state."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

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
        yield f"A stay starts anew for {listed(courses.new)}, of whom there is no saved belief."
    if courses.window:
        length, _, errors = courses.window
        yield (
            f"A window of {counted(length, 'slice')} errs by at most {errors.max():.3g} "
            f"in relative entropy (nats), and by {errors.mean():.3g} on average."
        )
    if options.shortcut:
        slices = counted(int(courses.line.cohort.starts[-1]), "slice")
        yield f"The shortcut spared {courses.skipped:,} of {slices}."
    if courses.impossible:
        patients = listed(courses.impossible)
        yield f"The findings of {patients} are impossible under the model, so some probabilities are empty."
