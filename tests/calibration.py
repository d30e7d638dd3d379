"""How often intervals hold the true posterior, on cohorts that are simulated from a known model."""

from itertools import count

import numpy as np

import ontobn
from ontobn.api.models import as_model
from ontobn.probability.learning.smoothing import normalised
from ontobn.probability.network import Network, Variable


def many_causes(sizes=(6, 3, 2, 2, 6), states=2, interaction=0.5, seed=0):
    """Independent causes of Y. Its log odds are their main effects, plus noise of this size in each row."""
    rng, causes = np.random.default_rng(seed), []
    logs = np.linspace(0, -1.5, states) + rng.normal(0, interaction / 2**0.5, (*sizes, states))

    def node(name, table, parents=()):
        names = tuple(map(str, range(table.shape[-1])))
        return Variable(id=name, label=name, states=names, parents=parents, table=table)

    for axis, size in enumerate(sizes):
        causes.append(node(f"C{axis}", rng.dirichlet(np.full(size, 5))))
        logs += np.expand_dims(rng.normal(0, 0.4, (size, states)), tuple(set(range(len(sizes))) - {axis}))
    return as_model(Network((*causes, node("Y", normalised(np.exp(logs)), tuple(one.id for one in causes)))))


def covered(truth, size, cohorts, *, questions=1, about=None, blank=0.0, reloaded=lambda model: model):
    """For each question, whether its 95% interval holds the true answer, and the interval's width.

    A question is about a random state of a random variable, given 0 to 4 values of a new case. One whose true
    answer is 0 or 1 is drawn again. All are `about` one variable, if it is named.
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
                if about:
                    target, known = about, [name for name in known if name != about]
                given, state = {name: patient[name] for name in known}, rng.choice(truth.by_id[target].states)
                true = ontobn.query(truth, given, target)[target][state]
            low, high = ontobn.query(model, given, target, interval=0.95, seed=next(seeds)).intervals[target][
                state
            ]
            yield low <= true <= high, high - low
