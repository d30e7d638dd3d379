"""Many chains over time that only constants tie together, as when each of 40 laboratory values follows its last.

With blanks, a joint belief over all of them would be far too large. But the network that is unrolled over a short stay
has only small cliques, so that one is asked instead.
"""

from collections.abc import Sequence
from math import prod

import numpy as np

from ontobn.graphs import components
from ontobn.probability.inference.codes import Codes
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.inference.engine import Engine
from ontobn.probability.temporal.cohort import Cohort, Places
from ontobn.probability.temporal.process import Process
from ontobn.probability.temporal.slices import node_in
from ontobn.runtime import stage

MAX_UNROLLED_SLICES = 200
"""Filtering asks one network for each slice, so its time grows as the square of this."""
_SMALL_BELIEF, _GAIN = 1 << 16, 1 << 8
"""A belief of more cells is avoided, if it is so many times as large as that of any one chain."""


def has_loose_chains(process: Process, cohort: Cohort, held: Scope) -> bool:
    """`held` are the variables that a belief would have to hold."""
    changing = set(held).difference(process.constants)

    def cells(variables: Sequence[int] | set[int]) -> int:
        return prod(process.sizes[process.new[one]] for one in changing.intersection(variables))

    if cells(changing) <= _SMALL_BELIEF or not 0 < cohort.lengths.max(initial=0) <= MAX_UNROLLED_SLICES:
        return False
    variable = {place: one for places in (process.old, process.new) for one, place in enumerate(places)}
    near: dict[int, set[int]] = {one: set() for one in range(len(process.names))}
    for family in process.families:
        members = {variable[place] for place in family}.difference(process.constants)
        for one in members:
            near[one] |= members
    return cells(changing) > _GAIN * max(map(cells, components(near, near.__getitem__)))


def unrolled_marginals(
    process: Process, cohort: Cohort, targets: Sequence[int], *, smooth: bool
) -> tuple[list[Array], Array]:
    """For each target, (states, columns); and each patient's log-likelihood."""
    lengths, firsts = cohort.lengths, cohort.starts[:-1]
    marginals = [np.empty((process.sizes[process.new[target]], cohort.starts[-1])) for target in targets]
    likelihoods = np.zeros(len(lengths))
    for length in np.unique(lengths).tolist() if smooth else range(1, int(lengths.max()) + 1):
        patients = np.flatnonzero(lengths == length if smooth else lengths >= length)
        engine, places, _ = _unrolled(process, length)
        steps = list(range(length)) if smooth else [length - 1]
        asked = sorted(set(places[np.ix_(targets, steps)].ravel().tolist()))
        with stage(f"slice {length:,} of {lengths.max():,}", within="Following patients"):
            found = engine.posteriors(_findings(cohort, patients, places), asked)
        likelihoods[patients] = found.log_likelihood
        by_place = dict(zip(asked, found.marginals, strict=True))
        for target, own in zip(targets, marginals, strict=True):
            for step in steps:
                own[:, firsts[patients] + step] = by_place[places[target, step]]
    return marginals, likelihoods


def add_unrolled_counts(process: Process, cohort: Cohort, counts: Sequence[Array], weights: Array) -> Array:
    """Add the cases that each of the process's tables expects. Gives each patient's log-likelihood."""
    likelihoods = np.zeros(len(cohort.lengths))
    for length in np.unique(cohort.lengths).tolist():
        patients = np.flatnonzero(cohort.lengths == length)
        engine, places, sources = _unrolled(process, length)
        expected = engine.expectation(_findings(cohort, patients, places), weights[patients], 1)
        found, likelihoods[patients] = expected()
        for source, own in zip(sources, found, strict=True):
            np.add(counts[source], own, out=counts[source])
    return likelihoods


def _unrolled(process: Process, slices: int) -> tuple[Engine, Places, list[int]]:
    """With the place of each variable in each slice, and for each place the process's table."""
    engine = process.unrolled(slices)
    places = np.zeros((len(process.names), slices), np.intp)
    sources = [0] * len(engine.tables)
    for variable, name in enumerate(process.names):
        is_constant = variable in process.constants
        for step in range(slices):
            places[variable, step] = place = engine.index[name if is_constant else node_in(name, step)]
            sources[place] = (process.old if is_constant or not step else process.new)[variable]
    engine.set_tables([process.tables[source] for source in sources])
    return engine, places, sources


def _findings(cohort: Cohort, patients: Places, places: Places) -> Codes:
    """A constant has its code of the last of these slices."""
    codes: Codes = np.empty((places.max() + 1, len(patients)), cohort.codes.dtype)
    for step, own in enumerate(places.T):
        codes[own] = cohort.codes[:, cohort.starts[patients] + step]
    return codes
