"""Trains the scorer of `suggest` on the training set of BioCreative V, and on nothing else.

`python -m benchmarks.train_scorer` writes ontobn/translators/literature/scorer.json. All its chance is seeded.
With `--validate` it writes nothing, and prints F at each threshold by five-fold cross-validation within that set.
Run it after any change to the features, or to how terms and relations are found. It needs scikit-learn.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.biocreative import CHEMICAL, DISEASE, Answer, accuracy, read_corpus
from ontobn.translators.literature.clues import FAINT, PaperClues, clues_in
from ontobn.translators.literature.evidence import Evidence, PaperReader
from ontobn.translators.literature.features import (
    CLAIMED_FEATURES,
    ORIENTED_FEATURES,
    claimed_features,
    oriented_features,
)
from ontobn.translators.literature.scorer import CLUE_UNIT, SCORER_FILE, Scorer, is_for_trees, odds_of

CREDIT = (
    "Learnt from the training set of the BioCreative V CDR corpus (public domain), whose curators marked the "
    "chemicals, the diseases and their relations. Made by benchmarks/train_scorer.py."
)
FOLDS = 5
SHUFFLES = 3
"""The papers are dealt into folds so many times, which evens out the luck of one deal."""
DEPTH = 4
LEAST_PAPERS = 3
"""A clue must occur in so many papers."""
LEAST_WEIGHT = 10
LOOSENESS = {
    "causes": 0.1,
    "effects": 0.1,
    "pairs": 0.1,
    "whole_causes": 0.03,
    "whole_effects": 0.03,
    "cause_names": 0.1,
    "effect_names": 0.4,
}
"""scikit-learn's `C`, for each part of the clues."""


def train(papers: Sequence[Evidence], answers: set[Answer], reader: PaperReader) -> dict[str, Any]:
    """The trees learn from the odds that the clues give to papers which their weights have not seen."""
    clues = [clues_in(evidence) for evidence in papers]
    rows, labels = [], []
    for seed, fold in product(range(SHUFFLES), range(FOLDS)):
        order = np.random.default_rng(seed).permutation(len(papers))
        seen = others(order, fold)
        weights = clue_weights([papers[one] for one in seen], [clues[one] for one in seen], answers)
        for one in order[fold::FOLDS]:
            evidence, pairs = papers[one], list(filter(is_for_trees, papers[one].pairs))
            if pairs:
                rows += oriented_features(evidence, pairs, odds_of(clues[one], weights), reader.ancestors)
                labels += [(evidence.paper.citation, *pair[:2]) in answers for pair in pairs]
    return {
        "credit": CREDIT,
        "claimed": regression(papers, answers),
        "oriented": trees(boosted(np.array(rows, float), np.array(labels))),
        "clues": clue_weights(papers, clues, answers),
    }


def others(items: Sequence[Any], fold: int) -> list[Any]:
    return [item for place, item in enumerate(items) if place % FOLDS != fold]


def clue_weights(
    papers: Sequence[Evidence], clues: Sequence[PaperClues], answers: set[Answer]
) -> list[dict[str, int]]:
    """For each part of `PaperClues`. The mentions of one concept together count as one case."""
    right = {(citation, key) for citation, *link in answers for key in (*link, tuple(link))}
    found = []
    for part, name in enumerate(PaperClues._fields):
        cases = [
            (evidence.paper.citation, key, one, 1 if name == "pairs" else 1 / len(sets))
            for evidence, own in zip(papers, clues, strict=True)
            for key, sets in own[part].items()
            for one in sets
        ]
        counts = Counter(clue for _, clue in {(case[0], clue) for case in cases for clue in case[2]})
        scale = {clue: 0.5 if clue[0] == FAINT else 1 for clue in counts if counts[clue] >= LEAST_PAPERS}
        columns = DictVectorizer()
        table = columns.fit_transform(
            {clue: scale[clue] for clue in sorted(case[2] & scale.keys())} for case in cases
        )
        model = LogisticRegression(C=LOOSENESS[name], max_iter=1000)
        model.fit(table, [case[:2] in right for case in cases], sample_weight=[case[3] for case in cases])
        weights = {
            clue: round(CLUE_UNIT * scale[clue] * weight)
            for clue, weight in zip(columns.feature_names_, model.coef_[0], strict=True)
        }
        kept = {clue: weight for clue, weight in weights.items() if abs(weight) >= LEAST_WEIGHT}
        found.append({"": round(CLUE_UNIT * model.intercept_[0]), **kept})
    return found


def regression(papers: Sequence[Evidence], answers: set[Answer]) -> dict[str, Any]:
    """From the pairs that a sentence links. The corpus marks no prevention, so it learns from the sign `+`."""
    cases = [(one, pair) for one in papers for pair in one.pairs if pair.support and pair.sign == "+"]
    model = LogisticRegression(C=0.3, max_iter=1000).fit(
        np.array([claimed_features(*case) for case in cases], float),
        [(evidence.paper.citation, *pair[:2]) in answers for evidence, pair in cases],
    )
    return {
        "names": CLAIMED_FEATURES,
        "start": round(model.intercept_[0], 3),
        "weights": model.coef_[0].round(3).tolist(),
    }


def boosted(rows: np.ndarray, labels: np.ndarray) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=600,
        learning_rate=0.02,
        max_depth=DEPTH,
        max_features=0.15,
        min_samples_leaf=15 * SHUFFLES,
        l2_regularization=5 * SHUFFLES,
        max_bins=32,
        early_stopping=False,
        random_state=0,
    ).fit(rows, labels)


def trees(model: HistGradientBoostingClassifier) -> dict[str, Any]:
    """scikit-learn has no public way to these trees, so a test compares what both predict."""
    saved: dict[str, Any] = {"features": [], "cuts": [], "leaves": []}
    for (tree,) in model._predictors:
        nodes = tree.nodes[list(full_tree(tree.nodes))]
        inner, leaves = nodes[: 2**DEPTH - 1], nodes[2**DEPTH - 1 :]
        saved["features"].append(inner["feature_idx"].tolist())
        # A cut may be a value that occurs, so it is rounded up.
        saved["cuts"].append((np.ceil(inner["num_threshold"] * 1e5) / 1e5).tolist())
        saved["leaves"].append(leaves["value"].round(5).tolist())
    return {"names": ORIENTED_FEATURES, "start": round(model._baseline_prediction.item(), 4), **saved}


def full_tree(nodes: np.ndarray) -> Iterator[int]:
    """Their numbers, level by level. An early leaf stands for both of its own children."""
    level = [0]
    for _ in range(DEPTH + 1):
        yield from level
        level = [
            one if nodes[one]["is_leaf"] else nodes[one][side] for one in level for side in ("left", "right")
        ]


def validate(papers: Sequence[Evidence], answers: set[Answer], reader: PaperReader) -> None:
    scored = []
    for fold in range(FOLDS):
        scorer = Scorer.from_json(train(others(papers, fold), answers, reader))
        scored += scorer.scores(papers[fold::FOLDS], reader.ancestors)
    print("| Threshold | Precision | Recall | F |\n|---|---|---|---|")
    for threshold in (0.2, 0.25, 0.3, 0.35, 0.4, 0.5):
        given = [(one.paper.citation, *pair[:2]) for one, pair, score in scored if score >= threshold]
        print(f"| {threshold} |", *(f"{figure:.3f} |" for figure in accuracy(given, answers)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.train_scorer", description=__doc__)
    parser.add_argument("--validate", action="store_true")
    is_validation = parser.parse_args().validate
    corpus = read_corpus("Training")
    reader = PaperReader(corpus.concepts, corpus.branch(CHEMICAL), corpus.branch(DISEASE))
    papers = list(reader.evidence_in(corpus.papers))
    if is_validation:
        validate(papers, corpus.answers, reader)
    else:
        saved = train(papers, corpus.answers, reader)
        SCORER_FILE.write_text(json.dumps(saved, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
