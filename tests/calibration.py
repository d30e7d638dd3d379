"""How often intervals hold the true posterior, on cohorts that are simulated from a known model."""

from itertools import count

import numpy as np

import ontobn


def covered(truth, size, cohorts, *, questions=1, blank=0.0, reloaded=lambda model: model):
    """For each question, whether its 95% interval holds the true answer, and the interval's width.

    A question is about a random state of a random variable, given 0 to 4 values of a new case. One whose true
    answer is 0 or 1 is drawn again.
    """
    rng = np.random.default_rng(size)
    patients = iter(ontobn.sample(truth, 20 * cohorts * questions, seed=10**9).to_dict("records"))
    seeds = count(size * 10_000)
    for _ in range(cohorts):
        cases = ontobn.sample(truth, size, seed=next(seeds))
        model = reloaded(ontobn.fit(truth, cases.mask(rng.random(cases.shape) < blank) if blank else cases))
        for _ in range(questions):
            true = 0
            while not 1e-12 < true < 1 - 1e-12:
                patient = next(patients)
                target, *known = rng.permutation(list(patient))[: rng.integers(1, 6)].tolist()
                given, state = {name: patient[name] for name in known}, rng.choice(truth.by_id[target].states)
                true = ontobn.query(truth, given, target)[target][state]
            low, high = ontobn.query(model, given, target, interval=0.95, seed=next(seeds)).intervals[target][
                state
            ]
            yield low <= true <= high, high - low
