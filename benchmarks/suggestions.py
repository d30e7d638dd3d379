"""How often `suggest` agrees with the curators of BioCreative V, on abstracts that its scorer has not learnt from.

The command itself is run, on a PubMed export and a hub of the names that were marked, and its sheet is scored.
"""

import csv
import subprocess
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.biocreative import CHEMICAL, DISEASE, Answer, accuracy, read_corpus, write_corpus
from benchmarks.harness import ONTOBN
from ontobn.translators.literature import THRESHOLD

HEADER = "| Threshold | Rows | Precision | Recall | F |\n|---|---|---|---|---|"
_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def rows(folder: Path, part: str = "Development") -> Iterator[str]:
    """Every row counts as a prediction, and every pair that the curators marked as an answer."""
    corpus, sheet = read_corpus(part), folder / "review.csv"
    branches = "--causes", CHEMICAL, "--effects", DISEASE
    subprocess.run(
        [*ONTOBN, "suggest", *write_corpus(corpus, folder), *branches, "--threshold", "0", "-o", sheet],
        check=True,
        capture_output=True,
    )
    with sheet.open(encoding="utf-8-sig", newline="") as lines:
        table = list(csv.DictReader(lines))
    scores: dict[Answer, float] = {
        (row["citation"], row["cause_id"], row["effect_id"]): float(row["score"]) for row in table
    }
    raising = {key: scores[key] for key, row in zip(scores, table, strict=True) if row["sign"] != "-"}
    for name, own, threshold in (
        ("0.1", scores, 0.1),
        (f"{THRESHOLD}, the default", scores, THRESHOLD),
        (f"{THRESHOLD}, without the rows of sign -", raising, THRESHOLD),
        ("0.5", scores, 0.5),
        ("0.7", scores, 0.7),
    ):
        given = [key for key, score in own.items() if score >= threshold]
        yield "| {} | {:,} | {:.3f} | {:.3f} | {:.3f} |".format(
            name, len(given), *accuracy(given, corpus.answers)
        )
    yield from _calibration([(score, key in corpus.answers) for key, score in raising.items()])


def _calibration(cases: list[tuple[float, bool]]) -> Iterator[str]:
    yield "\n| Score | Rows, but for the sign - | Mean score | Share that the curators marked |\n|---|---|---|---|"
    for band, (low, high) in enumerate(pairwise(_BANDS), 1):
        if own := [case for case in cases if bisect_right(_BANDS[:-1], case[0]) == band]:
            scores, marks = zip(*own, strict=True)
            yield f"| {low} to {high} | {len(own):,} | {fmean(scores):.2f} | {fmean(marks):.2f} |"
    share = fmean(is_marked for _, is_marked in cases)
    brier = fmean((score - is_marked) ** 2 for score, is_marked in cases)
    yield f"\nBrier score {brier:.3f}; one score for all rows would have {share * (1 - share):.3f}."
