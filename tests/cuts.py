"""Networks that lack five strong arcs, by several meanings of strong."""

from dataclasses import replace

import numpy as np

from ontobn.probability.network import Network

STRONG_BITS = 0.05


def without(network, arcs):
    return Network(
        tuple(
            replace(
                one, parents=tuple(name for name in one.parents if (name, one.id) not in arcs), table=None
            )
            for one in network.variables
        )
    )


def shared_bits(cases, cause, effect, given=()):
    """The plain conditional mutual information in a sample."""

    def entropy(*names):
        keys = np.zeros(len(cases), np.int64)
        for name in names:
            keys = keys * len(cases[name].cat.categories) + cases[name].cat.codes.to_numpy()
        shares = np.unique(keys, return_counts=True)[1] / len(cases)
        return -shares @ np.log2(shares)

    return entropy(cause, *given) + entropy(effect, *given) - entropy(cause, effect, *given) - entropy(*given)


def strong_cuts(network, cases, seed):
    """The five arcs to take out, for each meaning. A random cut is of those with over `STRONG_BITS`."""
    rng, arcs = np.random.default_rng(seed), network.arcs
    plain = {arc: shared_bits(cases, *arc) for arc in arcs}
    given = {
        arc: shared_bits(cases, *arc, sorted(set(network.by_id[arc[1]].parents) - {arc[0]})) for arc in arcs
    }
    strong = [arcs[at] for at in rng.permutation(len(arcs)) if given[arcs[at]] > STRONG_BITS]
    into = {effect: [arc for arc in strong if arc[1] == effect] for _, effect in strong}
    return {
        "most information": sorted(arcs, key=plain.get)[-5:],
        "most, given the other parents": sorted(arcs, key=given.get)[-5:],
        "random": strong[:5],
        "into the same nodes": [
            arc for own in sorted(into.values(), key=lambda own: len(own) < 2) for arc in own
        ][:5],
    }
