"""The probability that a curator would record a link, given the paper's evidence.

Where the branches give the direction, boosted trees weigh all the evidence, and that includes what seven logistic
regressions make of the clues. Where a sentence gives it, or says that the cause prevents the effect, one logistic
regression weighs what is said. `benchmarks/train_scorer.py` makes their numbers, which are in `scorer.json`.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.translators.literature import THRESHOLD
from ontobn.translators.literature.clues import Clues, PaperClues, clues_in
from ontobn.translators.literature.evidence import Evidence, Pair
from ontobn.translators.literature.features import Numbers, claimed_features, oriented_features
from ontobn.translators.literature.rivals import Odds

Floats = NDArray[np.float64]
SCORER_FILE = Path(__file__).with_name("scorer.json")
CLUE_UNIT = 1000
"""The clues' weights are whole thousandths, so that their sum is the same in any order."""
_ROWS_AT_ONCE = 500


class Trees(NamedTuple):
    """Full binary trees of one depth, a row for each. Node `n` has the children `2n + 1` and `2n + 2`."""

    start: float
    features: NDArray[np.intp]
    cuts: Floats
    leaves: Floats

    def log_odds(self, rows: Floats) -> Floats:
        count, inner = self.features.shape
        features, cuts, values = self.features.ravel(), self.cuts.ravel(), rows.ravel()
        trees, offsets = np.arange(count), np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), count), np.intp)
        for _ in range(inner.bit_length()):
            at = nodes + trees * inner
            nodes = 2 * nodes + 1 + (values[offsets + features[at]] > cuts[at])
        return np.asarray(self.start + self.leaves[trees, nodes - inner].sum(axis=1))


class Regression(NamedTuple):
    start: float
    weights: Floats

    def log_odds(self, rows: Floats) -> Floats:
        return np.asarray(self.start + (rows * self.weights).sum(axis=1))


class Scorer(NamedTuple):
    """`clues` has the weights for each part of `PaperClues`. In each, the empty clue's is the intercept."""

    clues: Sequence[Mapping[str, int]]
    oriented: Trees
    claimed: Regression

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Scorer":
        trees, claimed = saved["oriented"], saved["claimed"]
        return cls(
            saved["clues"],
            Trees(trees["start"], *(np.array(trees[name]) for name in Trees._fields[1:])),
            Regression(claimed["start"], np.array(claimed["weights"])),
        )

    def scores(
        self, papers: Sequence[Evidence], ancestors: Callable[[str], frozenset[str]]
    ) -> list[tuple[Evidence, Pair, float]]:
        """Each pair of each paper. A plain claim reaches the default threshold, whatever else the paper says."""
        oriented: list[tuple[Evidence, Pair, Numbers]] = []
        claimed: list[tuple[Evidence, Pair, Numbers]] = []
        for evidence in papers:
            if pairs := list(filter(is_for_trees, evidence.pairs)):
                rows = oriented_features(evidence, pairs, odds_of(clues_in(evidence), self.clues), ancestors)
                oriented += zip(repeat(evidence), pairs, rows)
            claimed += [
                (evidence, pair, claimed_features(evidence, pair))
                for pair in evidence.pairs
                if not is_for_trees(pair)
            ]
        return [
            (evidence, pair, max(score, THRESHOLD) if any(one.is_plain for one in pair.support) else score)
            for model, cases in ((self.oriented, oriented), (self.claimed, claimed))
            for (evidence, pair, _), score in zip(
                cases, _probabilities(model, [one[2] for one in cases]), strict=True
            )
        ]


def is_for_trees(pair: Pair) -> bool:
    """The trees have learnt from links that raise their effect."""
    return pair.is_oriented and pair.sign == "+"


def odds_of(clues: PaperClues, weights: Sequence[Mapping[str, int]]) -> Odds:
    parts: Sequence[Mapping[Any, list[Clues]]] = clues
    return Odds._make(map(_odds, parts, weights))


def _odds(clues: Mapping[Any, list[Clues]], weights: Mapping[str, int]) -> dict[Any, list[float]]:
    return {
        key: [sum(map(weights.get, one, repeat(0)), weights[""]) / CLUE_UNIT for one in own]
        for key, own in clues.items()
    }


def _probabilities(model: Trees | Regression, rows: Sequence[Numbers]) -> list[float]:
    found: list[float] = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        log_odds = model.log_odds(np.array(rows[start : start + _ROWS_AT_ONCE], float))
        found += np.round(1 / (1 + np.exp(-log_odds)), 3).tolist()
    return found


@cache
def shipped_scorer() -> Scorer:
    return Scorer.from_json(json.loads(SCORER_FILE.read_bytes()))
