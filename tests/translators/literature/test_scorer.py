import json

import numpy as np

from benchmarks import train_scorer
from benchmarks.biocreative import CHEMICAL, DISEASE, accuracy, read_corpus
from ontobn import Concept
from ontobn.translators.literature import THRESHOLD
from ontobn.translators.literature.evidence import PaperReader
from ontobn.translators.literature.features import CLAIMED_FEATURES, ORIENTED_FEATURES
from ontobn.translators.literature.neighbours import neighbours
from ontobn.translators.literature.records import Paper
from ontobn.translators.literature.scorer import SCORER_FILE, Trees
from ontobn.translators.literature.suggesting import Search, suggestions_from


def test_the_shipped_scorer_was_trained_on_these_features():
    saved = json.loads(SCORER_FILE.read_bytes())
    assert tuple(saved["oriented"]["names"]) == ORIENTED_FEATURES
    assert tuple(saved["claimed"]["names"]) == CLAIMED_FEATURES


def test_an_effect_stands_by_the_cause_last_named_and_a_list_makes_fellows():
    causes, effects = ["alphine", "betine", "gammine"], ["rash"]
    reader = PaperReader({name: Concept(name, name) for name in causes + effects}, causes, effects)
    paper = Paper("PMID:1", "Alphine and betine.", "Rash occurred. With gammine there was rash too.")
    (evidence,) = reader.evidence_in([paper])
    found = list(neighbours(evidence, [(cause, "rash") for cause in causes]))
    assert [(one.share_last_named, one.share_nearest, one.cause_with_fellow) for one in found] == [
        (0, 0, 1),
        (0.5, 0, 1),
        (0.5, 0.5, 0),
    ]


def test_trees_predict_as_scikit_learn_does():
    from threadpoolctl import threadpool_limits

    chance = np.random.default_rng(0)
    rows = np.hstack([chance.normal(size=(400, 3)).round(3), chance.integers(3, size=(400, 3))])
    with threadpool_limits(1):
        model = train_scorer.boosted(rows, rows[:, 0] * rows[:, 4] + chance.normal(size=400) > 0)
        expected = model.decision_function(rows)
    saved = train_scorer.trees(model)
    trees = Trees(saved["start"], *(np.array(saved[name]) for name in Trees._fields[1:]))
    assert np.allclose(trees.log_odds(rows), expected, atol=0.005)


def test_agreement_with_curators_on_abstracts_that_it_has_not_learnt_from(data):
    corpus = read_corpus("Development")
    search = Search(corpus.concepts, corpus.branch(CHEMICAL), corpus.branch(DISEASE), THRESHOLD)
    found = suggestions_from(corpus.papers, len(corpus.papers), search)
    assert accuracy(((one.citation, *one.link) for one in found), corpus.answers).f >= 0.6
