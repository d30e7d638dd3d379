"""Learning tables from a tally, by EM where cases have blanks (dissertation, section 3.2)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from ontobn.errors import OntobnError
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.inference.engine import Engine
from ontobn.probability.learning.counting import Tally, observed_counts
from ontobn.probability.learning.smoothing import NO_COUNTS, Counts, Estimate, leaning, normalised
from ontobn.probability.network import Network
from ontobn.runtime import stage

MAX_PASSES = 500
_TOLERANCE = 1e-7
"""EM stops when a pass gains less than this log-likelihood for each case."""
_USUAL_PASSES = 50
"""With scattered blanks, EM takes 10 to 90 passes. If no case observes a node, it tends to take all that it may."""
_STARTS, _TRIAL_PASSES = 4, 12
_LARGE_TABLE, _NEGLIGIBLE = 10_000, 1e-4

Expectation = Callable[[Sequence[Array]], tuple[list[Array], float]]
"""From tables to the expected counts of the incomplete cases, and their log-likelihood."""
Smoothing = Callable[[Counts, tuple[int, ...]], Estimate]


class Learnt(NamedTuple):
    """`objective` holds, for each pass of EM, the log-likelihood plus the log of the prior. It never falls."""

    network: Network
    objective: tuple[float, ...]


def families_of(network: Network) -> list[Scope]:
    index = {one.id: place for place, one in enumerate(network.variables)}
    return [tuple(index[name] for name in (*one.parents, one.id)) for one in network.variables]


def learn(
    network: Network,
    tally: Tally,
    *,
    prior: float | None = None,
    prior_cases: float | None = None,
    seed: int = 0,
    chosen: Smoothing = leaning,
) -> Learnt:
    """Tables for a network whose variables all have states. With no `prior`, the smoothing is `chosen`."""
    codes, weights = tally.incomplete, tally.weights
    if not len(weights):
        nothing = [NO_COUNTS] * len(tally.complete)
        return estimated(
            network, tally.complete, nothing, None, prior=prior, prior_cases=prior_cases, chosen=chosen
        )
    partly = [
        observed_counts(codes[list(family)], shape, weights)
        for family, shape in zip(families_of(network), shapes_of(network), strict=True)
    ]
    engine = Engine(_with_tables(network, [np.ones(shape) for shape in shapes_of(network)]))
    is_blind = any(
        not len(one.cells) + len(other.cells) for one, other in zip(tally.complete, partly, strict=True)
    )
    is_hidden = is_blind and (codes.max(axis=1) < 0).any()
    passes = (_STARTS * _TRIAL_PASSES if is_blind else 0) + (MAX_PASSES if is_hidden else _USUAL_PASSES)
    expected = engine.expectation(codes, weights, passes)

    def expect(tables: Sequence[Array]) -> tuple[list[Array], float]:
        engine.set_tables(tables)
        counts, likelihoods = expected()
        return counts, float(likelihoods @ weights)

    return estimated(
        network,
        tally.complete,
        partly,
        expect,
        prior=prior,
        prior_cases=prior_cases,
        seed=seed,
        chosen=chosen,
    )


def shapes_of(network: Network) -> list[tuple[int, ...]]:
    return [
        tuple(len(network.by_id[name].states) for name in (*one.parents, one.id)) for one in network.variables
    ]


def estimated(
    network: Network,
    complete: Sequence[Counts],
    partly: Sequence[Counts],
    expect: Expectation | None,
    *,
    prior: float | None,
    prior_cases: float | None = None,
    seed: int = 0,
    chosen: Smoothing = leaning,
) -> Learnt:
    """`partly` counts, for each table, the incomplete cases that do observe its whole family.

    The smoothing is chosen once, from the cases that observe each family, and then stays as EM's prior.
    With `prior_cases`, a table that the network has takes the smoothing's place, as that many cases in each row.
    """
    shapes = shapes_of(network)
    seen = [one.plus(other) for one, other in zip(complete, partly, strict=True)]
    estimates = [
        Estimate(counts, belief=belief)
        if belief is not None
        else chosen(counts, shape)
        if prior is None
        else Estimate(counts, prior=prior)
        for counts, shape, belief in zip(seen, shapes, _beliefs(network, prior_cases), strict=True)
    ]
    objective: list[float] = []
    if expect:
        smoothed = [estimate.smoothed(shape) for estimate, shape in zip(estimates, shapes, strict=True)]
        climb = _Climb(smoothed, partly, expect)
        unseen = [not len(counts.cells) for counts in seen]
        rng = np.random.default_rng(seed)
        # Equal rows are a fixed point of EM, so a table that no case observes starts at random, a few times.
        trials = [
            climb.run(_start(network, smoothed, unseen, rng, given=not trial), _TRIAL_PASSES)
            for trial in range(_STARTS if any(unseen) else 1)
        ]
        tables, _, objective = max(trials, key=lambda trial: trial[2][-1])
        _, inferred, rest = climb.run(tables, MAX_PASSES)
        objective += rest
        estimates = [
            replace(one, inferred=_sparse(more)) for one, more in zip(estimates, inferred, strict=True)
        ]
    variables = (
        replace(
            one,
            table=estimate.table(shape),
            experience=estimate.experience(shape),
            estimate=estimate,
            seen=estimate.seen,
        )
        for one, estimate, shape in zip(network.variables, estimates, shapes, strict=True)
    )
    return Learnt(Network(tuple(variables), network.name), tuple(objective))


def _beliefs(network: Network, cases: float | None) -> list[Array | None]:
    if cases is None:
        return [None] * len(network.variables)
    if not 0 < cases < np.inf:
        raise OntobnError(f"The prior cases must be a count above 0, not {cases}.")
    if all(one.table is None for one in network.variables):
        raise OntobnError("The network has no table to count as prior cases. Get some with 'elicit' first.")
    return [None if one.table is None else cases * one.table for one in network.variables]


class _Climb:
    def __init__(self, smoothed: Sequence[Array], partly: Sequence[Counts], expect: Expectation) -> None:
        self._smoothed = smoothed
        self._partly = partly
        self._expect = expect
        self._numbers = count(1)

    def run(self, tables: list[Array], passes: int) -> tuple[list[Array], list[Array], list[float]]:
        """The tables after some passes, the counts that EM added to make them, and the objective before each pass."""
        objective: list[float] = []
        for number in range(1, passes + 1):
            with stage(f"pass {next(self._numbers)}", within="Learning from the rows with blanks"):
                inferred, value = self._expect(tables)
            cases = max(1.0, float(inferred[0].sum()))
            for table, smoothed, partly, counts in zip(
                tables, self._smoothed, self._partly, inferred, strict=True
            ):
                logs = np.log(table, where=table > 0, out=np.zeros_like(table)).ravel()
                value += float(logs @ smoothed.ravel() - logs[partly.cells] @ partly.counts)
                counts.ravel()[partly.cells] -= partly.counts
                np.maximum(counts, 0, out=counts)
            objective.append(value)
            tables = [
                normalised(base + counts) for base, counts in zip(self._smoothed, inferred, strict=True)
            ]
            if number > 1 and value - objective[-2] < _TOLERANCE * cases:
                break
        return tables, inferred, objective


def _start(
    network: Network,
    smoothed: Sequence[Array],
    unseen: Sequence[bool],
    rng: np.random.Generator,
    *,
    given: bool,
) -> list[Array]:
    """No cell starts at zero, which EM could never leave. The first start uses any table that the network has."""
    tables = []
    for variable, counts, blind in zip(network.variables, smoothed, unseen, strict=True):
        if blind:
            noise = rng.random(counts.shape)
            known = variable.table if given and np.shape(variable.table) == counts.shape else None  # type: ignore[arg-type]
            counts = noise + (0.2 if known is None else 100 * known)
        tables.append(normalised(counts + 0.1 / counts.shape[-1]))
    return tables


def _sparse(counts: Array) -> Counts:
    return Counts.of(np.where(counts > (_NEGLIGIBLE if counts.size > _LARGE_TABLE else 1e-12), counts, 0))


def _with_tables(network: Network, tables: Sequence[Array]) -> Network:
    return Network(
        tuple(replace(one, table=table) for one, table in zip(network.variables, tables, strict=True))
    )
