"""Every number equals enumeration in the true model, and every refusal has a hedge."""

from collections import Counter

import numpy as np
import pytest

import ontobn
from ontobn.probability.interventions.effects import Confounded, EmptyStratum
from tests.probability.interventions import worlds


def outcomes(seeds, *, zeros=False, learnt=False):
    counts = Counter()
    for seed in seeds:
        world = worlds.random_world(seed, zeros=zeros)
        model = worlds.observed_model(world, learnt=list(world.hidden)[::2] if learnt else ())
        do, given = worlds.random_question(world, seed)
        targets = [name for name in world.measured if name not in do | given]
        try:
            answer, obstacles = ontobn.query(model, given, targets, do=do), {}
        except ontobn.NotIdentifiedError as error:
            answer, obstacles = error.identified, error.obstacles
        except ontobn.ImpossibleEvidenceError:
            assert np.isnan(worlds.enumerated(world, do, given, targets[0])).all(), seed
            continue
        for target in targets:
            obstacle = obstacles.get(target)
            is_confounded = isinstance(obstacle, Confounded)
            assert worlds.is_identified(world, do, given, target) != is_confounded, seed
            assert not is_confounded or obstacle.confounders, seed
            assert zeros or not isinstance(obstacle, EmptyStratum), seed
            truth = worlds.enumerated(world, do, given, target)
            if obstacle is None and np.isnan(truth).all():
                counts["findings that only the intervention makes impossible"] += 1
                continue
            if obstacle is None:
                assert list(answer[target].values()) == pytest.approx(truth, abs=1e-9), seed
            counts[type(obstacle).__name__ if obstacle is not None else "number"] += 1
    return counts


@pytest.mark.parametrize("learnt", [False, True], ids=["hidden causes", "variables with no data"])
def test_numbers_and_refusals(learnt):
    counts = outcomes(range(150), learnt=learnt)
    assert counts["number"] > 200
    assert counts["Confounded"] > 30


def test_tables_with_zeros_give_the_true_number_or_none():
    counts = outcomes(range(150), zeros=True)
    assert counts["number"] > 100
    assert counts["EmptyStratum"] > 5
