"""Following patients over time with a dynamic model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from ontobn.errors import LimitError, OntobnError
from ontobn.messages import Message, Setting
from ontobn.probability.data.sums import Summed
from ontobn.probability.data.table import Table
from ontobn.probability.inference.contraction import Array
from ontobn.probability.limits import check_result
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Variable
from ontobn.probability.targets import target_notes
from ontobn.probability.temporal.beliefs import CohortBeliefs
from ontobn.probability.temporal.cohort import Cohort, ends_in_stays
from ontobn.probability.temporal.long_tables import sliced_cases
from ontobn.probability.temporal.passes import Passes
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.timeline import MAX_SLICES, Timeline
from ontobn.probability.temporal.transitions import by_transitions
from ontobn.probability.temporal.windows import Windowed, smallest_window, windowed
from ontobn.reasoning.wording import listed


@dataclass(frozen=True)
class MonitorOptions:
    """As for `monitor`. Any `beliefs` are gone on from, and brought up to date."""

    smooth: bool = False
    forecast: int = 0
    window: int | None = None
    accuracy: float | None = None
    shortcut: float | None = None
    beliefs: CohortBeliefs | None = None

    def __post_init__(self) -> None:
        if self.forecast < 0 or (self.window is not None and self.window < 1):
            raise OntobnError("A forecast and a window are numbers of slices, from 1.")
        if self.forecast > MAX_SLICES:
            raise LimitError("The forecast", limit=MAX_SLICES, unit="slices", way_out="Look less far ahead.")
        if any(value is not None and not 0 < value < np.inf for value in (self.accuracy, self.shortcut)):
            raise OntobnError("An accuracy and a shortcut are small numbers above 0, such as 0.001.")
        chosen = [name for name, value in vars(self).items() if value]
        if len(chosen) > 1 and (
            alone := [name for name in chosen if name in ("smooth", "window", "accuracy")]
        ):
            other = next(name for name in (*alone, *chosen) if name != alone[0])
            raise OntobnError(Message(Setting(alone[0]), " does not go with ", Setting(other), "."))


class Courses(NamedTuple):
    """`marginals` has (states, slices) for each target, over the `line`, which ends with any forecast.

    `window_errors` has the largest error of each window that was tried, and `skipped` counts what a shortcut spared.
    Some patients may be `new` to the saved beliefs, and the findings of some `impossible`.
    """

    line: Timeline
    targets: list[Variable]
    marginals: list[Array]
    window: Windowed | None
    window_errors: dict[int, float] | None
    skipped: int
    new: list[str]
    impossible: list[str]
    notes: list[str]


def monitored(
    process: Process,
    row: BayesianNetwork,
    table: Table,
    targets: Sequence[str],
    options: MonitorOptions,
    *,
    id: str,
    time: str,
    ignoring: Collection[str] = (),
) -> Courses:
    """`row` is the model's `one_slice`, by which the table is read."""
    beliefs, forecast = options.beliefs, options.forecast
    known = beliefs.patients if beliefs else {}
    if beliefs:
        beliefs.check(process)
    after = {name: last for name, (last, _) in known.items()} if beliefs else None
    line, notes, *_ = sliced_cases(
        row, table, id=id, time=time, ignoring=ignoring, targets=targets, after=after
    )
    if beliefs:
        beliefs.check(process, line.clock)
    starting = [known[name][1] if name in known else None for name in line.ids] if known else None
    observed = line.cohort._replace(beliefs=starting)
    if starting:
        notes += _take_saved_constants(process, observed, line.ids, targets)
    notes += _unchanging_targets(process, table, observed, targets)
    variables = [row.by_id[name] for name in targets]
    slices = int(observed.starts[-1]) + forecast * len(line.ids)
    check_result(slices * sum(len(one.states) for one in variables))

    cohort = observed.extended(forecast) if forecast else observed
    cohort.carry_on(process.constants if forecast else ())
    places = [process.names.index(name) for name in targets]
    keep = beliefs is not None and not forecast
    is_plain = not (keep or starting or options.shortcut)
    course = (by_transitions(process, cohort, places, smooth=options.smooth) if is_plain else None) or Passes(
        process, cohort, places, smooth=options.smooth, shortcut=options.shortcut, keep_beliefs=keep
    ).run()
    window, window_errors = None, None
    if options.window is not None:
        window = windowed(process, cohort, places, course.marginals, options.window)
    elif options.accuracy is not None:
        window, window_errors = smallest_window(process, cohort, places, course.marginals, options.accuracy)
    new = [name for name in line.ids if name not in known] if known else []
    if beliefs:
        ends = course.beliefs if keep else Passes(process, observed, keep_beliefs=True).run().beliefs
        beliefs.update(process, line, ends)
    return Courses(
        line._replace(cohort=cohort),
        variables,
        window.marginals if window else course.marginals,
        window,
        window_errors,
        course.skipped,
        new,
        list(compress(line.ids, np.isneginf(course.log_likelihood))),
        [*notes, *target_notes(row, targets)],
    )


def _saved_value_counts(name: str, patients: list[str]) -> str:
    return f"{name} is constant, so its saved value counts, and not the new one, for {listed(patients)}."


def _unchanging_targets(
    process: Process, table: Table, cohort: Cohort, targets: Sequence[str]
) -> Iterator[str]:
    """A note on each that is its own evidence, though it looks like an outcome. A single day does not show that."""
    for name in targets:
        lowest, highest = ends_in_stays(cohort.codes[process.names.index(name)], cohort.starts[:-1])
        lowest, highest = lowest[highest >= 0], highest[highest >= 0]
        own = int((cohort.lengths > 1).sum()), int((lowest < highest).sum()), np.unique(highest).tolist()
        if not (totals := table.totals(("changes", name), *own)):
            continue
        long_stays, changing, states = totals
        if long_stays and not changing and len(set(states)) > 1:
            yield Message(
                f"The result only repeats the column of {name}, which changes in no stay. If it is an outcome, give ",
                Setting("ignore", name),
                ", or fit it as a constant.",
            )


def _take_saved_constants(
    process: Process, cohort: Cohort, ids: Sequence[str], targets: Sequence[str]
) -> list[str]:
    """A constant keeps the value that a saved belief has taken in. Gives notes on tables that say otherwise."""
    notes: list[str] = []
    for variable in process.constants:
        name, row = process.names[variable], cohort.codes[variable]
        saved = np.array([belief.codes[variable] if belief else -1 for belief in cohort.beliefs or ()])
        if name in targets and (saved >= 0).any():
            raise OntobnError(
                f"The saved belief of patient {ids[int(np.argmax(saved >= 0))]} has taken in {name} as evidence, "
                "so it can no longer be a target. Monitor the whole stays anew."
            )
        today = np.maximum.reduceat(row, cohort.starts[:-1])
        if others := list(compress(ids, (saved >= 0) & (today >= 0) & (today != saved))):
            notes.append(Summed(("saved", name), partial(_saved_value_counts, name), others))
        saved = np.repeat(saved, cohort.lengths)
        row[saved >= 0] = saved[saved >= 0]
    return notes
