"""A comparison of models on one cohort, as text and as JSON."""

import json
from collections.abc import Iterator

from ontobn.probability.checking.evaluation import THRESHOLDS
from ontobn.probability.temporal.comparison import FALSE_POSITIVE_RATES, Benchmark, Estimated
from ontobn.reasoning.wording import counted
from ontobn.translators.reports.columns import aligned, with_interval
from ontobn.translators.reports.evaluation import json_ready
from ontobn.translators.reports.risks import CALIBRATION_HEADINGS, calibration_cells


def benchmark_lines(benchmark: Benchmark) -> Iterator[str]:
    when = counted(benchmark.slices, "slice") + " of" if benchmark.every_slice else "the last known slice of"
    yield (
        f"{benchmark.target} in {when} {counted(len(benchmark.patients), 'patient')}; "
        f"it is '{benchmark.state}' in {benchmark.positives:,}. Intervals are 95%, over patients."
    )
    shown = slice(2, None, 4)
    first, *others = map("{:g}".format, THRESHOLDS[shown])
    rows = [
        [name, _text(one.brier), _text(one.auc), *map("{:.1%}".format, one.accuracy[shown])]
        for name, one in benchmark.models.items()
    ]
    yield from aligned([["", "Brier score (0 to 2)", "AUC", f"accuracy at {first}", *others], *rows])
    rows = [[name, *calibration_cells(one.calibration)] for name, one in benchmark.models.items()]
    yield from aligned([["", *CALIBRATION_HEADINGS], *rows])
    if benchmark.difference:
        (name, one), (rival, other) = benchmark.models.items()
        pairs = list(zip(one.by_patient, other.by_patient, strict=True))
        # Two routes to one probability differ in the last digits.
        lower, higher = sum(a < b - 1e-12 for a, b in pairs), sum(a > b + 1e-12 for a, b in pairs)
        yield f"Brier score of {name} less that of {rival}: {_text(benchmark.difference)}"
        yield f"It is lower for {counted(lower, 'patient')}, and higher for {higher:,}."


def benchmark_json(benchmark: Benchmark) -> str:
    scales = {"thresholds": THRESHOLDS.tolist(), "false_positive_rates": FALSE_POSITIVE_RATES.tolist()}
    return json.dumps(json_ready(vars(benchmark) | scales), indent=1) + "\n"


def _text(figure: Estimated) -> str:
    return with_interval(figure.value, (figure.low, figure.high))
